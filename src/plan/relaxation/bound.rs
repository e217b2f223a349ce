//! From any multipliers of the relaxation to a true bound, by weak duality.

use super::Relaxation;
use crate::model::{Id, IdVec, Place};
use crate::plan::network::ArcId;
use crate::plan::problem::{Goal, Value};

/// No plan that has a case goes below `net_cost` with its cost less `price` times its gain. That
/// holds whatever the goal is.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Line {
    price: f64,
    net_cost: f64,
}

impl Line {
    pub fn bound(self, goal: Goal) -> Value {
        match goal {
            _ if !(self.net_cost + self.price).is_finite() => Value::MIN,
            Goal::Spend(_) if self.price == 0.0 => Value::MIN,
            Goal::Reach(need) => {
                (self.net_cost + self.price * need as f64 * (1.0 - 1e-12)).ceil() as Value
            }
            Goal::Spend(budget) => {
                ((self.net_cost - budget as f64 * (1.0 + 1e-12)) / self.price).floor() as Value
            }
        }
    }
}

impl Relaxation<'_> {
    pub(super) fn line(&self) -> Line {
        let (network, columns, program) = (self.network, self.columns, &self.program);
        let (goal, potentials) = (network.place_count(), self.potentials());
        let mut reduced: Vec<_> = program.columns.iter().map(|column| column.cost).collect();
        // A cut is met once one of its variables reaches this, so it pays for no more than that.
        let mut reach = vec![1.0_f64; reduced.len()];
        let (mut sum, mut size) = (0.0, 0.0);
        for (index, row) in program.rows.iter().enumerate() {
            let multiplier =
                if index < goal { potentials[Place::new(index)] } else { row.multiplier };
            for &(column, factor) in row.terms.iter().filter(|_| multiplier != 0.0) {
                reduced[column as usize] -= multiplier * factor;
                reach[column as usize] = reach[column as usize].max(row.reach);
                size += (multiplier * factor).abs();
            }
            sum += if index == goal { 0.0 } else { multiplier * row.least };
        }
        let cases = columns.cases() as usize;
        reduced[cases] -= self.toll * f64::from(network.max_steps);
        for (index, (column, reduced)) in program.columns.iter().zip(reduced).enumerate() {
            let least = if index == cases { 1.0 } else { column.least };
            sum += reduced * if reduced < 0.0 { column.most.min(reach[index]) } else { least };
        }
        Line { price: self.price(), net_cost: sum - 1e-12 * size }
    }

    /// The places' multipliers, changed so that no step, ending or case pays for itself. Those have
    /// no upper limit, so the least gain from one would leave no bound.
    fn potentials(&self) -> IdVec<Place, f64> {
        let network = self.network;
        let own = |place: Place| self.program.rows[place.index()].multiplier;
        let floor = |place| if network.can_end(place) { 0.0 } else { f64::MIN };
        let mut depths: IdVec<_, _> = network.places().map(|it| -own(it).max(floor(it))).collect();
        let entries =
            |place| self.routes.entries[place].iter().map(|&id| (id, network.arc(id).from));
        self.settle(&mut depths, network.places().collect(), entries);
        let mut potentials: IdVec<Place, _> = depths.iter().map(|depth| -depth).collect();
        let opening = (network.case as f64 - self.toll * f64::from(network.max_steps)).max(0.0);
        potentials[network.start] = potentials[network.start].min(opening);
        let exits = |place| network.exits[place].iter().map(|&id| (id, network.arc(id).to));
        self.settle(&mut potentials, vec![network.start], exits);
        potentials
    }

    /// Lowers values until none is more than a step above that of a place that leads to it.
    fn settle<I: Iterator<Item = (ArcId, Place)>>(
        &self,
        values: &mut IdVec<Place, f64>,
        pending: Vec<Place>,
        onward: impl Fn(Place) -> I,
    ) {
        let mut pending = std::collections::VecDeque::from(pending);
        while let Some(place) = pending.pop_front() {
            for (arc, next) in onward(place) {
                let limit = values[place] + self.network.arc(arc).step as f64 + self.toll;
                if values[next] > limit {
                    values[next] = limit;
                    pending.push_back(next);
                }
            }
        }
    }
}
