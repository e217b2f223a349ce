//! Signs that a session's id stands for several sessions.

use super::columns::Columns;
use super::faulty::FaultyRows;
use super::roles::{FILE, flag};
use super::source::Record;
use super::spans::hash;
use super::time::Form;
use super::warnings::is_rounded;
use crate::base::diagnostic::Diagnostic;

const MISSING: [&str; 9] =
    [r"\N", "null", "(null)", "none", "nil", "nan", "undefined", "-1", "(not set)"];

/// An id of this length is random, so a second user in its session is a login.
const RANDOM_ID_BYTES: usize = 20;

pub(super) struct SessionChecks<'c> {
    columns: &'c Columns,
    rows: usize,
    missing: FaultyRows,
    missing_id: Option<String>,
    rounded: FaultyRows,
    /// For each session, its file and the hash of its user, or 0.
    firsts: Vec<(u32, u32)>,
    of_other_files: FaultyRows,
    of_other_users: FaultyRows,
    lacks_users: bool,
    shares_start_time: bool,
}

impl<'c> SessionChecks<'c> {
    pub fn new(columns: &'c Columns) -> Self {
        let (rows, missing, missing_id, rounded, firsts) = Default::default();
        let (of_other_files, of_other_users, lacks_users, shares_start_time) = Default::default();
        #[rustfmt::skip]
        let checks = Self {
            columns, rows, missing, missing_id, rounded, firsts,
            of_other_files, of_other_users, lacks_users, shares_start_time,
        };
        checks
    }

    pub fn add(&mut self, record: Record, id: &str, session: usize) {
        let column = self.columns.session[0];
        let user = self
            .columns
            .owner
            .map(|it| record.text(it))
            .filter(|it| !is_missing(it) && !it.is_empty());
        let (file, user) = (record.file as u32, user.map_or(0, |it| (hash(it) as u32).max(1)));
        self.rows += 1;
        self.lacks_users |= user == 0;
        if session == self.firsts.len() {
            self.firsts.push((file, user));
        }
        if is_missing(id) {
            self.missing_id.get_or_insert_with(|| id.to_owned());
            return self.missing.add(|| record.place(column));
        }
        if self.columns.session.iter().any(|&it| is_rounded(record.text(it))) {
            self.rounded.add(|| record.place(column));
        }
        let first = &mut self.firsts[session];
        // A small number may start again in each file. Other ids go on where a log was rotated.
        if first.0 != file && self.columns.gap.is_none() && id.len() < RANDOM_ID_BYTES / 2 {
            self.of_other_files.add(|| record.place(column));
        }
        if first.1 == 0 {
            first.1 = user;
        } else if user != 0 && user != first.1 && id.len() < RANDOM_ID_BYTES {
            self.of_other_users.add(|| record.place(column));
            self.shares_start_time = self.shares_start_time || Form::of(id) == Form::UnixTime;
        }
    }

    /// Whether users share an id that is a time. GA4 and Amplitude make such ids from the start of
    /// the session, so they are unique only together with the user.
    pub fn needs_owner(&self) -> bool {
        self.shares_start_time && !self.lacks_users
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let (columns, label) = (self.columns, self.columns.session_label());
        let by_user = columns
            .owner
            .map(|owner| flag("session", &format!("{}+{label}", columns.names[owner])));
        let missing = self.missing_id.as_ref().and_then(|id| {
            let is_minor = 2 * self.missing.0 <= self.rows && columns.session.len() == 1;
            let help = match (is_minor, &by_user) {
                (true, _) => format!(
                    "leave those rows out with {}",
                    flag("where", &format!("{label}!={id}"))
                ),
                (false, Some(flag)) => format!("keep their users apart with {flag}"),
                (false, None) => "name another column with `--session`".into(),
            };
            let what = format!("a missing id such as `{id}` counts as one session");
            Some(self.missing.warning(&what)?.with_help(help))
        });
        let rounded = self.rounded.warning("ids seem to be rounded, which merges sessions");
        let users = self.of_other_users.warning("a session has rows of another user").zip(by_user);
        let files = self.of_other_files.warning("a session goes on in another file");
        let by_file = flag("session", &format!("{FILE}+{label}"));
        let warnings = [
            missing,
            rounded.map(|it| it.with_help("export the log again, with the ids as text")),
            users.map(|(it, flag)| {
                it.with_help(format!("if each user has ids of their own, add {flag}"))
            }),
            files.map(|it| it.with_help(format!("if each file has ids of its own, add {by_file}"))),
        ];
        warnings.into_iter().flatten()
    }
}

fn is_missing(id: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(id))
}
