//! What a curve keeps of each of its plans.

use super::finished::PlannedCase;
use super::options::Target;
use crate::model::NodeId;
use crate::score::Levels;

/// One plan on a [`Tradeoff`](crate::Tradeoff).
#[derive(Clone, Copy, Debug)]
pub struct TradeoffRow {
    pub(crate) confidence: f64,
    pub(crate) cost: f64,
    pub(crate) cases: usize,
    pub(crate) is_optimal: bool,
    /// What the row was planned for.
    pub(crate) target: Option<Target>,
    pub(crate) budget: Option<f64>,
    /// As [`Plan::bound`](crate::Plan::bound). Cases added one at a time have no such proof.
    pub(crate) bound: Option<f64>,
    /// In a state model. Of cases added one at a time, only some rows have them.
    pub(crate) levels: Option<Levels>,
}

impl TradeoffRow {
    pub(crate) fn new(confidence: f64, cost: f64, cases: usize) -> Self {
        let (is_optimal, target, budget, bound, levels) = Default::default();
        Self { confidence, cost, cases, is_optimal, target, budget, bound, levels }
    }

    /// The confidence once the plan's cases have passed.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The cost of the new cases, in the model's unit.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The number of new cases.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// Whether it is proved that no plan reaches the level for less.
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }
}

/// What is kept of a row's plan, since all their steps could take far more memory than the model.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// What it adds at each node. Of cases added one at a time, only what the row above lacks.
    pub gains: Vec<(NodeId, f32)>,
    /// Their titles and gains.
    pub first_cases: Vec<(String, f64)>,
}

impl Contents {
    pub(super) const CASES: usize = 10;

    pub(crate) fn of(cases: &[PlannedCase]) -> Self {
        let gains = cases.iter().flat_map(PlannedCase::gains).filter(|it| it.1 > 0.0);
        Self {
            gains: gains.map(|(node, gain)| (node, gain as f32)).collect(),
            first_cases: cases.iter().take(Self::CASES).map(|it| (it.title(), it.gain())).collect(),
        }
    }
}
