//! How many rows have a certain fault, and the place of the first.

use crate::base::diagnostic::{Diagnostic, Location, counted};

#[derive(Default)]
pub(super) struct FaultyRows(pub usize, Option<Location>);

impl FaultyRows {
    pub fn add(&mut self, place: impl FnOnce() -> Location) {
        self.0 += 1;
        self.1.get_or_insert_with(place);
    }

    pub fn add_all(&mut self, other: Self) {
        self.0 += other.0;
        self.1 = self.1.take().or(other.1);
    }

    pub fn warning(&self, what: &str) -> Option<Diagnostic> {
        let message = format!("{what}: {}, the first of them here", counted(self.0, "row"));
        Some(Diagnostic::warning(message).at(self.1.clone()?))
    }
}
