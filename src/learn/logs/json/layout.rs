//! Which objects of a JSON file are its rows: the outermost, or those of a list within them.

use foldhash::HashSet;

use super::lists::{
    Rows, Table, choose, fits, has_event, is_payload, may_hold_events, named, tables,
};
use super::sample::{OTLP_PATH, sample};
use crate::base::diagnostic::{Diagnostic, some_of};
use crate::base::sheet::Input;
use crate::learn::logs::options::{Defaults, LogOptions};
use crate::learn::logs::roles;
use crate::learn::logs::span_columns::SpanColumns;

pub(in crate::learn::logs) struct Layout {
    /// The keys that lead to the rows. Any value on the way may be a list.
    pub path: Vec<String>,
    pub(super) rows: Rows,
    /// Whether the objects around the rows look like sessions, and not like one wrapper.
    pub has_sessions: bool,
    /// The lists beside the path, by their depth and key. They may be of any size.
    pub(super) others: HashSet<(usize, String)>,
    /// The key of a message that names its conversation.
    pub(super) conversation: Option<String>,
    pub(super) is_session_given: bool,
    pub(super) defaults: Defaults,
    /// About other lists that may be the log.
    pub(super) warning: Option<Diagnostic>,
}

impl Layout {
    pub fn find(input: &Input, options: &LogOptions) -> Result<Self, Diagnostic> {
        let tables = tables(&sample(input)?);
        let otlp = || OTLP_PATH.map(str::to_owned).to_vec();
        let path = match (options.defaults, &options.list) {
            (_, Some(list)) if list.eq_ignore_ascii_case("none") => Ok(Vec::new()),
            (Defaults::Current, Some(list)) => named(&tables, list),
            (Defaults::Earlier, _) => Ok(otlp()),
            _ if tables.keys().any(|path| *path == OTLP_PATH[..1]) => Ok(otlp()),
            _ => choose(&tables, options),
        };
        let path = path.map_err(|error| error.in_file(&input.label))?;
        let is_beside = |other: &&Vec<String>| {
            other.split_last().is_some_and(|(_, above)| path.starts_with(above))
                && !path.starts_with(other)
        };
        let others = tables.keys().filter(is_beside);
        let others = others.map(|it| (it.len() - 1, it[it.len() - 1].clone())).collect();
        let mut table = Table::default();
        tables.iter().filter(|it| fits(it.0, &path)).for_each(|it| table.add(it.1));
        let keys = Vec::from_iter(table.keys);
        // A span's own `events` are its details.
        let is_sure = options.list.is_some()
            || options.defaults == Defaults::Earlier
            || matches!(table.rows, Rows::Messages | Rows::RasaEvents)
            || SpanColumns::find(&keys).is_some();
        // Sessions have a `name` too, so rows with no better event may be sessions.
        let is_doubtful = !has_event(&keys, options);
        let is_rival = |it: &&Vec<String>| {
            let is_within = is_doubtful && it.starts_with(&path) && !is_payload(it);
            !path.starts_with(it) && it.last() != path.last() && (may_hold_events(it) || is_within)
        };
        let rivals: Vec<_> = tables.keys().filter(is_rival).map(|it| it.join(".")).collect();
        let warning = rivals.first().filter(|_| !is_sure).map(|first| {
            let message = format!("the events may be in {}", some_of(&rivals, rivals.len()));
            let help = format!("to read that list as the rows, add {}", roles::flag("list", first));
            Diagnostic::warning(message).in_file(&input.label).with_help(help)
        });
        // Messages that are rows of a plain log too stay that.
        let is_plain = path.is_empty() && has_event(&keys, options);
        let given = options.session.as_deref().and_then(|it| roles::called(&keys, it).pop());
        Ok(Self {
            rows: if is_plain { Rows::Events } else { table.rows },
            has_sessions: table.lists > 1,
            conversation: given.or(roles::conversation(&keys)).cloned(),
            is_session_given: options.session.is_some(),
            defaults: options.defaults,
            others,
            warning,
            path,
        })
    }

    pub fn has_turns(&self) -> bool {
        matches!(self.rows, Rows::Messages | Rows::RasaEvents)
    }

    pub(super) fn is_otlp(&self) -> bool {
        self.path.ends_with(&OTLP_PATH.map(str::to_owned))
    }
}
