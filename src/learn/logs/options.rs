//! What a user may say about a log.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::known::KnownEvents;
use super::time::DateOrder;

/// A model's events are named as the release that learned it read the log.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Defaults {
    #[default]
    Current,
    /// Those of 0.1.0: each span or outermost JSON object is a row, and fewer names are known.
    Earlier,
}

/// A column that is not named is found by its usual names.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogOptions {
    /// `A+B` joins columns, here and in `event`.
    pub session: Option<String>,
    pub event: Option<String>,
    /// `none` keeps the order of the file, and `DATE+TIME` joins two columns.
    pub time: Option<String>,
    /// A column of numbers, for [`super::Log::mean_value`].
    pub value: Option<String>,
    /// The columns of what was sent and of the reply, for [`super::Log::sample`].
    pub sent: Option<String>,
    pub reply: Option<String>,
    /// The names of columns that a log may have, for [`super::Log::remarks`].
    pub remarks: &'static [&'static str],
    pub filters: Vec<Filter>,
    pub dates: Option<DateOrder>,
    /// How times are spelt, as for `strptime`.
    pub time_format: Option<String>,
    /// A longer pause ends a session.
    pub gap: Option<Duration>,
    /// The JSON list that holds the rows, or `none`.
    pub list: Option<String>,
    /// Whether what was sent in each row is kept, for [`super::Log::said`].
    pub keeps_words: bool,
    /// The model that the log is read for.
    pub known: Option<Arc<KnownEvents>>,
    pub defaults: Defaults,
}

impl LogOptions {
    pub(super) fn ignores_time(&self) -> bool {
        self.time.as_ref().is_some_and(|time| time.eq_ignore_ascii_case("none"))
    }

    /// Every column that is asked for by name.
    pub(super) fn named(&self) -> impl Iterator<Item = &str> {
        let time = self.time.iter().filter(|_| !self.ignores_time());
        let joined =
            self.session.iter().chain(&self.event).chain(time).flat_map(|it| it.split('+'));
        let filtered = self.filters.iter().map(|filter| &filter.column);
        let named = [&self.value, &self.sent, &self.reply].into_iter().flatten();
        named.chain(filtered).map(String::as_str).chain(joined)
    }
}

/// `COLUMN=VALUE` or `COLUMN!=VALUE`.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(super) column: String,
    pub(super) value: String,
    pub(super) is_negated: bool,
}

impl FromStr for Filter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write COLUMN=VALUE or COLUMN!=VALUE";
        let (left, value) = text.split_once('=').ok_or(FORM)?;
        let column = left.trim_end_matches('!').trim();
        if column.is_empty() || column.ends_with(['<', '>']) {
            return Err(FORM);
        }
        let (column, value) = (column.to_owned(), value.trim().to_owned());
        Ok(Self { column, value, is_negated: left.ends_with('!') })
    }
}

/// All the filters of one column.
pub(super) struct Condition {
    pub column: String,
    pub any_of: Vec<String>,
    pub none_of: Vec<String>,
}

impl Condition {
    pub fn new(column: &str) -> Self {
        Self { column: column.into(), any_of: Vec::new(), none_of: Vec::new() }
    }

    pub fn add(&mut self, filter: &Filter) {
        if filter.is_negated { &mut self.none_of } else { &mut self.any_of }
            .push(filter.value.clone());
    }

    pub fn holds_for(&self, value: &str) -> bool {
        let is_in = |values: &[String]| values.iter().any(|other| other == value);
        (self.any_of.is_empty() || is_in(&self.any_of)) && !is_in(&self.none_of)
    }
}
