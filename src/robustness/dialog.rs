//! A user who speaks only when asked.

use foldhash::HashSet;

use crate::script::{Findings, Question};

#[derive(Default)]
pub(super) struct Dialog {
    pub pending: Vec<Question>,
    untold: Findings,
    told: HashSet<String>,
}

impl Dialog {
    /// Keeps findings for when they are asked for, and returns those that were asked for before.
    pub fn learn(&mut self, findings: Findings) -> Findings {
        let (corrections, new): (Findings, Findings) =
            findings.into_iter().partition(|(name, _)| self.told.contains(name));
        self.untold.extend(new);
        corrections
    }

    pub fn next_answer(&mut self) -> Option<Findings> {
        let answer = self.pending.iter().find_map(|it| self.untold.remove_entry(&it.name))?;
        self.told.insert(answer.0.clone());
        Some(Findings::from_iter([answer]))
    }
}
