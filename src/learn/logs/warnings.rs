//! What is noted while a log is read, to warn of it afterwards.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::faulty::FaultyRows;
use super::source::Record;
use super::time::Time;
use crate::base::diagnostic::{Diagnostic, counted, excerpt};
use crate::base::format::number;
use crate::base::ordered::IndexSet;

/// How many of a column's values are remembered for a message.
const MAX_SEEN: usize = 1000;

/// A column's index, and its first distinct values.
pub(super) struct SeenValues(pub usize, pub IndexSet<String>);

impl SeenValues {
    pub fn text<'r>(&mut self, record: Record<'r>) -> &'r str {
        let text = record.text(self.0);
        if !text.is_empty() && self.1.len() < MAX_SEEN && !self.1.contains(text) {
            self.1.insert(excerpt(text, 100));
        }
        text
    }
}

/// Whether a number looks rounded by a spreadsheet, like `1.23457E+15`.
pub(super) fn is_rounded(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'e' | b'E', b'+', _, _]) && number::float(text).is_ok()
}

/// Whether a log runs backwards, which puts rows of equal time the wrong way round.
#[derive(Default)]
pub(super) struct Direction {
    /// How often the time falls and rises within a session, and at the first row of one.
    within: [usize; 2],
    across: [usize; 2],
    last: Option<Time>,
    ties: FaultyRows,
}

impl Direction {
    /// `before` is the time of the session's previous row.
    pub fn add(&mut self, record: Record, column: usize, before: Option<Time>, time: Time) {
        match (before, self.last.replace(time)) {
            (Some(before), _) if before == time => self.ties.add(|| record.place(column)),
            (Some(before), _) => self.within[usize::from(time > before)] += 1,
            (None, Some(last)) if last != time => self.across[usize::from(time > last)] += 1,
            (None, _) => {}
        }
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let [falls, rises] = if self.within == [0; 2] { self.across } else { self.within };
        let what = "the log has its newest rows first, so those of equal time may be reversed";
        let help = "reverse the file, or order them by a counter, as in `--time timestamp+seq`";
        Some(self.ties.warning(what).filter(|_| falls > 4 * rises)?.with_help(help))
    }
}

/// Names go to the system under test as they are, so similar names are pointed out but not merged.
pub(super) fn similar_names(events: impl Iterator<Item = impl AsRef<str>>) -> Option<Diagnostic> {
    let mut seen = HashMap::default();
    let pairs: Vec<_> = events
        .filter_map(|event| {
            let event = event.as_ref();
            let words = event.trim_end_matches('.').split(|c: char| c.is_whitespace() || c == '_');
            let folded = words.collect::<String>().to_lowercase().nfc().collect::<String>();
            Some(format!("`{}` and `{event}`", seen.insert(folded, event.to_owned())?))
        })
        .collect();
    let message = format!("{} count as different events", pairs.first()?);
    let more = format!("{message}, as do {}", counted(pairs.len() - 1, "more such pair"));
    let warning = Diagnostic::warning(if pairs.len() > 1 { more } else { message });
    Some(
        warning
            .with_help("if they are one, spell them alike in the log, with accents encoded alike"),
    )
}
