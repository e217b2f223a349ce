//! A record whose fields are found by key, and what its reader had to leave.

use std::ops::{ControlFlow, Range};

use serde_json::{Map, Value};

use super::faulty::FaultyRows;
use crate::base::diagnostic::{Diagnostic, Location, excerpt};
use crate::base::ordered::{IndexMap, IndexSet};

pub(super) type Flow = Result<ControlFlow<()>, Diagnostic>;
/// Is given each record, and its line.
pub(super) type Visit<'v> = &'v mut dyn FnMut(usize, &Fields) -> Flow;

const MAX_LISTS: usize = 30;
/// The limit on a record's size also holds after its nested keys are joined.
const MAX_BYTES: usize = 16 << 20;

/// Keys and values in one buffer, which is used again for each record.
#[derive(Clone, Default)]
pub(super) struct Fields {
    text: String,
    fields: Vec<(Range<usize>, Range<usize>)>,
    /// The keys of the lists that were left out.
    pub lists: Vec<String>,
    pub tools: Option<Tools>,
}

/// The tools that answered a user's turn, and the first result of each.
#[derive(Clone, Default)]
pub(super) struct Tools {
    pub names: Vec<String>,
    pub results: Map<String, Value>,
}

impl Fields {
    pub fn push(&mut self, key: &str, value: &str) {
        let mut add = |text: &str| {
            self.text.push_str(text);
            self.text.len() - text.len()..self.text.len()
        };
        self.fields.push((add(key), add(value.trim())));
    }

    pub fn extend(&mut self, other: &Self) {
        other.fields().for_each(|(key, value)| self.push(key, value));
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.fields.clear();
        self.lists.clear();
    }

    /// The bytes that it takes in memory.
    pub fn footprint(&self) -> usize {
        self.text.capacity() + self.fields.capacity() * size_of::<[Range<usize>; 2]>()
    }

    pub fn check_size(&self) -> Result<(), String> {
        match self.text.len() > MAX_BYTES {
            true => Err(format!("a record has over {} MiB of keys and values", MAX_BYTES >> 20)),
            false => Ok(()),
        }
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.fields.iter().map(|(key, value)| (&self.text[key.clone()], &self.text[value.clone()]))
    }

    /// The first value under a key, and empty if there is none.
    pub fn get(&self, key: &str) -> &str {
        self.fields().find(|(other, _)| *other == key).map_or("", |(_, value)| value)
    }
}

/// What a file has beside its rows.
#[derive(Default)]
pub(super) struct Unread {
    pub lists: IndexSet<String>,
    /// For each reason, the records that were left out.
    pub left_out: IndexMap<&'static str, FaultyRows>,
    /// The `keys` of each classifier of an XES log's events.
    pub classifiers: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Unread {
    pub fn add_list(&mut self, key: &str) {
        if self.lists.len() < MAX_LISTS && !self.lists.contains(key) {
            self.lists.insert(excerpt(key, 100));
        }
    }

    pub fn leave_out(&mut self, why: &'static str, place: Location) {
        self.left_out.entry(why).or_default().add(|| place);
    }

    pub fn add(&mut self, other: Self) {
        other.lists.iter().for_each(|list| self.add_list(list));
        for (why, rows) in other.left_out {
            self.left_out.entry(why).or_default().add_all(rows);
        }
        self.warnings.extend(other.warnings);
    }

    pub fn all_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let left_out =
            self.left_out.iter().filter_map(|(why, it)| it.warning(&format!("left out {why}")));
        self.warnings.iter().cloned().chain(left_out)
    }
}
