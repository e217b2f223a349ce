//! The evidence that a user gives.

use super::existing::ExistingTests;
use super::results::Results;
use crate::suite::Suite;

/// What is known about the tests that exist already. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub(super) results: Vec<Results>,
    pub(super) suites: Vec<Suite>,
    pub(super) assumed: Vec<String>,
    pub(super) existing: ExistingTests,
}

impl Evidence {
    /// The results, from the oldest.
    pub(crate) fn runs(&self) -> Vec<&Results> {
        let mut runs: Vec<_> = self.results.iter().collect();
        runs.sort_by_key(|run| run.started);
        runs
    }

    /// Adds a run. Among several, the newest run of an event decides.
    #[must_use]
    pub fn results(mut self, results: Results) -> Self {
        self.results.push(results);
        self
    }

    /// Adds cases that are written. They need no planning, but earn nothing until they pass.
    #[must_use]
    pub fn suite(mut self, suite: Suite) -> Self {
        self.suites.push(suite);
        self
    }

    /// Counts the path to a tree's node, or one event of a state model, as passed unless results
    /// say otherwise.
    #[must_use]
    pub fn assume(mut self, id: impl Into<String>) -> Self {
        self.assumed.push(id.into());
        self
    }

    /// Adds the tests that other tools ran.
    #[must_use]
    pub(crate) fn existing(self, existing: ExistingTests) -> Self {
        Self { existing, ..self }
    }
}
