//! The rules that a session's present result may hinge on.

use super::Session;
use crate::rules::score::Tally;
use crate::rules::source::Action;
use crate::script::Rating;

impl Session<'_> {
    /// Every rule whose loss alone could be noticed, some more than once. `differ` is given a
    /// solution, and its ratings with and without a rule.
    pub fn decisive(&self, differ: impl Fn(&str, [Rating; 2]) -> bool) -> Vec<u32> {
        // Others may have built on what a rule said, even if it has since been undone.
        let acted = self.trace.iter().map(|&(rule, _)| rule).filter(|&rule| self.feeds_on(rule));
        let holding = (0..).zip(&self.holds).filter_map(|(rule, holds)| holds.then_some(rule));
        let tips = |&rule: &u32| {
            !self.feeds_on(rule)
                && self.actions(rule).iter().any(|action| {
                    let solution = *action.target();
                    differ(self.base.name_of(solution), self.with_and_without(rule, solution))
                })
        };
        acted.chain(holding.filter(tips)).collect()
    }

    fn actions(&self, rule: u32) -> &[Action<u32>] {
        &self.base.rules[rule as usize].actions
    }

    /// Whether a rule does anything but add to solutions that no rule reads.
    fn feeds_on(&self, rule: u32) -> bool {
        self.actions(rule).iter().any(|action| match *action {
            Action::Score(solution, _) | Action::Rate(solution, _) => {
                !self.base.readers[solution as usize].is_empty()
            }
            Action::Set(..) | Action::Ask(_) => true,
        })
    }

    fn with_and_without(&self, rule: u32, variable: u32) -> [Rating; 2] {
        let solution = variable as usize - self.base.inputs.len();
        let (with, mut without) = (self.tallies[solution], self.tallies[solution]);
        for action in self.actions(rule).iter().filter(|action| *action.target() == variable) {
            match *action {
                Action::Score(_, points) => without.score(points, -1),
                Action::Rate(_, state) => without.rate(state, -1),
                Action::Set(..) | Action::Ask(_) => {}
            }
        }
        [with, without].map(|tally: Tally| {
            let (state, score) = tally.rating(self.base.solutions[solution]);
            Rating::new(state, score.or(tally.is_blank().then_some(0.0)))
        })
    }
}
