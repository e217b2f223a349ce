//! The cells of further columns, such as a trace's verdicts, which are kept in memory.

use foldhash::HashMap;

use super::roles::ends_with;
use super::sort::{Row, RowData};
use super::source::Record;
use crate::base::sheet::is_same_name;

/// The cells of one row that are not empty, each with the number of its column.
pub(crate) type Cells = Vec<(usize, Box<str>)>;

#[derive(Default)]
pub(crate) struct Remarks {
    wanted: &'static [&'static str],
    /// For each column that was met, its number if it is wanted.
    numbers: HashMap<String, Option<usize>>,
    pub columns: Vec<String>,
    pub(super) rows: RowData<Cells>,
    /// Those of the rows that have a session and no event, by the session's name.
    pub of_sessions: HashMap<String, Cells>,
}

impl Remarks {
    /// The columns that are `taken` for the session or the event are never wanted.
    pub(super) fn new<'t>(
        wanted: &'static [&'static str],
        taken: impl Iterator<Item = &'t str>,
    ) -> Self {
        Self { wanted, numbers: taken.map(|name| (name.into(), None)).collect(), ..Self::default() }
    }

    pub(super) fn add(&mut self, record: Record, row: Row) {
        if !self.wanted.is_empty() {
            let cells = self.cells(record);
            self.rows.push(row, cells);
        }
    }

    pub(super) fn add_to_session(&mut self, record: Record, session: &str) {
        if !self.wanted.is_empty() {
            let cells = self.cells(record);
            self.of_sessions.entry(session.into()).or_default().extend(cells);
        }
    }

    /// What is said of a session holds for each part that a pause has cut from it.
    pub(super) fn share(&mut self, session: &str, part: &str) {
        let cells = self.of_sessions.get(session).cloned();
        self.of_sessions.extend(cells.map(|cells| (part.into(), cells)));
    }

    /// Goes by a record's own keys, since a key that only failures have may come late in a log.
    fn cells(&mut self, record: Record) -> Cells {
        let filled = record.entries().into_iter().filter(|(_, text)| !text.is_empty());
        filled.filter_map(|(name, text)| Some((self.number(name)?, text.into()))).collect()
    }

    fn number(&mut self, name: &str) -> Option<usize> {
        if let Some(&known) = self.numbers.get(name) {
            return known;
        }
        let is_wanted = self.wanted.iter().any(|it| is_same_name(name, it) || ends_with(name, it));
        let number = is_wanted.then_some(self.columns.len());
        self.columns.extend(number.map(|_| name.to_owned()));
        *self.numbers.entry(name.into()).or_insert(number)
    }

    /// For each session, the cells of each of its steps.
    pub fn sessions(&self) -> impl Iterator<Item = Vec<&Cells>> {
        self.rows.sessions()
    }
}
