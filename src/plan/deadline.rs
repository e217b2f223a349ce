//! When a search has to end: at its time limit, or at Ctrl-C.

use std::time::{Duration, Instant};

use microlp::{Error, SolveOptions, SolveOutcome, TerminationReason};

use crate::base::diagnostic::Diagnostic;
use crate::base::interrupt;

#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self(Instant::now().checked_add(limit))
    }

    pub fn remaining(self) -> Duration {
        match self.0 {
            _ if interrupt::is_requested() => Duration::ZERO,
            Some(end) => end.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        }
    }

    /// For a stage that has to leave most of the time to those after it.
    pub fn first_half(self) -> Self {
        Self::after(self.remaining() / 2)
    }

    pub fn has_passed(self) -> bool {
        self.remaining().is_zero()
    }

    /// Runs microlp, which knows nothing of Ctrl-C, and so is stopped each second and resumed.
    pub fn solve(
        self,
        program: &microlp::Problem,
        mut options: SolveOptions,
    ) -> Result<SolveOutcome, Error> {
        let slice = || Some(self.remaining().min(Duration::from_secs(1)));
        let max_nodes = options.node_limit;
        options.time_limit = slice();
        let mut outcome = program.solve_with(options)?;
        while outcome.termination_reason() == TerminationReason::TimeLimit && !self.has_passed() {
            let mut more = outcome.last_resume_options();
            more.time_limit = slice();
            more.node_limit =
                max_nodes.map(|max| max.saturating_sub(outcome.stats().nodes_solved).max(1));
            outcome = outcome.resume_with(more)?;
        }
        Ok(outcome)
    }
}

/// Whether the time limit or Ctrl-C ended a search that took so long.
pub(super) fn was_cut_short(elapsed: Duration, limit: Duration) -> bool {
    elapsed >= limit || interrupt::is_requested()
}

/// Says so where a search took more than a fifth longer than it was given, and noticeably so.
pub(super) fn overrun(elapsed: Duration, limit: Duration) -> Option<Diagnostic> {
    let excess = elapsed.checked_sub(limit)?;
    (excess > (limit / 5).max(Duration::from_millis(200))).then(|| {
        let seconds = elapsed.as_secs_f64();
        Diagnostic::warning(format!(
            "the first plan took {seconds:.1} s, which is over the time limit"
        ))
        .with_help("it was finished by the quickest way; more time may give a better plan")
    })
}
