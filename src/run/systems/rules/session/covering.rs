//! The states that set-covering gives to solutions.

use std::mem;

use super::Session;
use crate::run::systems::rules::flaw::Flaw;
use crate::run::systems::rules::source::{Action, Rule};

impl Session<'_> {
    pub(super) fn schedule_coverings(&mut self, rule: &Rule<u32>) {
        let covers = rule.actions.iter().filter(|action| matches!(action, Action::Cover(..)));
        let coverings = covers.filter_map(|it| self.base.coverings.get_index_of(it.target()));
        self.due_coverings.extend(coverings);
    }

    /// Each covering is worked out once for a wave, however many of its rules the wave had.
    pub(super) fn update_coverings(&mut self) {
        let mut due = mem::take(&mut self.due_coverings);
        due.sort_unstable();
        due.dedup();
        let base = self.base;
        for (index, (&solution, covering)) in
            due.into_iter().filter_map(|at| Some((at, base.coverings.get_index(at)?)))
        {
            let kept = covering.relations.iter().filter(|it| self.flaws.of(it.0) != Flaw::Deleted);
            let judged = kept.map(|&(rule, it)| (it, self.truth(&base.rules[rule as usize])));
            let new = covering.thresholds.state(judged);
            let old = mem::replace(&mut self.covered[index], new);
            self.tally(solution, |tally| {
                old.into_iter().for_each(|state| tally.rate(state, -1));
                new.into_iter().for_each(|state| tally.rate(state, 1));
            });
        }
    }
}
