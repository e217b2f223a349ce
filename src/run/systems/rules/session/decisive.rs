//! What a session's present result would be without one of its rules.

use std::sync::Arc;

use super::Session;
use crate::run::systems::rules::source::Action;
use crate::suite::script::Rating;

/// A solution, and the rating that it would have.
pub(crate) type Rerating<'b> = (&'b Arc<str>, Rating);

impl<'b> Session<'b> {
    /// The rules that acted in the last step and whose conclusions other rules may read. The effect
    /// of deleting such a rule shows only when the session is run again. `asks` says whether asking
    /// a question counts as such a conclusion.
    pub fn feeders(&self, asks: bool) -> impl Iterator<Item = u32> {
        let acted = self.trace.iter().map(|&(rule, _)| rule);
        // The weight of a relation counts even while its rule does not hold.
        let relations = self.base.coverings.values().flat_map(|it| &it.relations);
        acted.filter(move |&rule| self.feeds(rule, asks)).chain(relations.map(|it| it.0))
    }

    /// Each rule that holds and feeds no other, with the ratings that its deletion would give.
    pub fn contributions(&self, asks: bool) -> impl Iterator<Item = (u32, Vec<Rerating<'b>>)> {
        let holding = (0..).zip(&self.holds).filter_map(|(rule, holds)| holds.then_some(rule));
        holding.filter(move |&rule| !self.feeds(rule, asks)).map(|rule| {
            let rerate = |action: &Action<u32>| self.without(rule, *action.target());
            (rule, self.actions(rule).iter().filter_map(rerate).collect())
        })
    }

    fn actions(&self, rule: u32) -> &[Action<u32>] {
        &self.base.rules[rule as usize].actions
    }

    fn feeds(&self, rule: u32, asks: bool) -> bool {
        self.actions(rule).iter().any(|action| match *action {
            Action::Score(solution, _) | Action::Rate(solution, _) => {
                !self.base.readers[solution as usize].is_empty()
            }
            Action::Set(..) | Action::Cover(..) => true,
            Action::Ask(_) => asks,
        })
    }

    /// The rating of the solution `variable` without `rule`. `None` if the variable is an input.
    fn without(&self, rule: u32, variable: u32) -> Option<Rerating<'b>> {
        let solution = (variable as usize).checked_sub(self.base.inputs.len())?;
        let (name, &apriori) = self.base.solutions.get_index(solution)?;
        let mut tally = self.tallies[solution];
        for action in self.actions(rule).iter().filter(|action| *action.target() == variable) {
            match *action {
                Action::Score(_, points) => tally.score(points, -1),
                Action::Rate(_, state) => tally.rate(state, -1),
                Action::Set(..) | Action::Cover(..) | Action::Ask(_) => {}
            }
        }
        let (state, score) = tally.rating(apriori, self.base.follows_d3web);
        Some((name, Rating::new(state, score.or(tally.is_blank().then_some(0.0)))))
    }
}
