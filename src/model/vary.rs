//! Other guesses for a model's numbers, to see how much rests on them.

use rust_decimal::Decimal;

use super::graph::{EventId, Model, Stake, StateId};

impl Model {
    /// The caller keeps the state's probabilities, `stop` included, at a sum of 1.
    pub(crate) fn set_probability(&mut self, event: EventId, probability: f64) {
        self.graph[event].probability = probability;
    }

    pub(crate) fn set_stop(&mut self, state: StateId, probability: f64) {
        self.graph[state].stop = probability;
    }

    pub(crate) fn set_impact(&mut self, event: EventId, impact: Decimal) {
        self.graph[event].stake = Stake::Impact(impact);
    }

    pub(crate) fn set_cost(&mut self, event: EventId, cost: Decimal) {
        self.graph[event].cost = Some(cost);
    }
}
