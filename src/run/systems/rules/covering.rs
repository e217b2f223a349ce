//! Set-covering: a solution is rated by the share of the findings that it explains.

use crate::suite::script::State;

/// The least shares for each state, and the least share of the weight that must be decided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Thresholds {
    pub established: f64,
    pub suggested: f64,
    pub support: f64,
}

/// d3web's figures.
impl Default for Thresholds {
    fn default() -> Self {
        Self { established: 0.8, suggested: 0.3, support: 0.01 }
    }
}

/// What the condition of one rule counts for a solution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relation {
    pub weight: f64,
    /// The solution is at most suggested while the condition does not hold.
    pub is_required: bool,
}

impl Relation {
    pub(super) fn key(self) -> &'static str {
        if self.is_required { "requires" } else { "explains" }
    }
}

/// All the relations of one solution, each with its rule.
#[derive(Debug, Default)]
pub(super) struct Covering {
    pub thresholds: Thresholds,
    pub relations: Vec<(u32, Relation)>,
}

impl Thresholds {
    /// As d3web's `DefaultScoreAlgorithm`. Each relation comes with whether it holds, if that is
    /// decided. `None` while the solution is unclear.
    pub(super) fn state(
        self,
        relations: impl Iterator<Item = (Relation, Option<bool>)>,
    ) -> Option<State> {
        let (mut met, mut unmet, mut all, mut has_required) = (0.0, 0.0, 0.0, true);
        for (Relation { weight, is_required }, holds) in relations {
            all += weight;
            has_required &= !is_required || holds == Some(true);
            match holds {
                Some(true) => met += weight,
                Some(false) => unmet += weight,
                None => {}
            }
        }
        let score = if met > 0.0 { met / (met + unmet) } else { 0.0 };
        let support = if all == 0.0 { 0.0 } else { (met + unmet) / all };
        match score {
            _ if support < self.support => None,
            _ if score >= self.established && has_required => Some(State::Established),
            _ if score >= self.established.min(self.suggested) => Some(State::Suggested),
            _ => None,
        }
    }
}
