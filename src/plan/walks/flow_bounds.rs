//! What circulations say about a problem: bounds, and where good plans lie.

use super::greedy;
use super::postman;
use crate::model::IdVec;
use crate::plan::network::{ArcId, Walk};
use crate::plan::problem::{Deadline, Goal, IMPOSSIBLE, Problem, Search, Value};
use crate::plan::routes::Routes;
use crate::plan::units::{Cost, Gain};

/// What a relaxation suggests.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    /// For each arc, whether to cover it.
    pub wanted: IdVec<ArcId, bool>,
    /// What gain is worth in cost, at the margin.
    pub price: Option<f64>,
}

impl Hint {
    /// Cheap cases that cover the wanted arcs. They may miss the goal.
    pub fn cases(&self, problem: &Problem, routes: &Routes, deadline: Deadline) -> Vec<Walk> {
        let network = problem.network;
        let surcharge = |id: ArcId| {
            let arc = network.arc(id);
            let worth = self.price.unwrap_or_default() * arc.gain as f64;
            if self.wanted[id] { 0 } else { (arc.write - worth as Cost).max(0) }
        };
        let covering =
            |least| postman::covering(network, &self.wanted, (least, None), surcharge, deadline);
        let Some(traffic) = covering(postman::least_cases(network, &self.wanted)) else {
            return Vec::new();
        };
        // More cases are cheaper to plan for than to cut off afterwards.
        let least = traffic.steps().div_ceil(network.max_steps.max(1));
        let roomier = (least > traffic.cases()).then(|| covering(least)).flatten();
        roomier.unwrap_or(traffic).into_cases(network, routes)
    }
}

/// Bounds a problem by the cheapest way through its required arcs, and offers that way.
pub(super) fn cover_required(routes: &Routes, search: &mut Search<Vec<Walk>>) {
    let Problem { network, required, max_cases, .. } = search.problem;
    if !required.contains(&true) || search.is_over() {
        return;
    }
    let (cases, deadline) =
        ((postman::least_cases(network, required), *max_cases), search.deadline);
    let Some(traffic) =
        postman::covering(network, &search.problem.forced(), cases, |_| 0, deadline)
    else {
        return search.raise_bound(if deadline.has_passed() { Value::MIN } else { IMPOSSIBLE });
    };
    let writing =
        network.arcs.iter().zip(required.iter()).filter(|(_, r)| **r).map(|(arc, _)| arc.write);
    let cost = traffic.walking_cost(network) + writing.sum::<Cost>();
    match search.problem.goal {
        Goal::Reach(_) => search.raise_bound(cost),
        Goal::Spend(budget) if cost > budget => search.raise_bound(IMPOSSIBLE),
        Goal::Spend(_) => {}
    }
    let cases = traffic.into_cases(network, routes);
    search.offer_walks(match network.copies {
        // The flow is not made to take events that have a choice of arcs.
        Some(_) => greedy::complete(search.problem, routes, cases, deadline),
        None => cases,
    });
}

/// A bound at once, at any size: as if events could be covered without walking to them, each for
/// its writing, its step, and a step's part of a case.
pub(super) fn without_walking(problem: &Problem) -> Value {
    let network = problem.network;
    let room = network.case as f64 / f64::from(network.max_steps.max(1));
    let price = |id: ArcId| (network.arc(id).write + network.arc(id).step) as f64 + room;
    let (required, mut others): (Vec<_>, Vec<_>) =
        network.first_copies().partition(|&id| problem.required[id]);
    others.retain(|&id| network.arc(id).gain > 0);
    others.sort_by_cached_key(|&id| (price(id) / network.arc(id).gain as f64).to_bits());
    let mut cost: f64 = required.iter().map(|&id| price(id)).sum();
    let mut gain: Gain = required.iter().map(|&id| network.arc(id).gain).sum();
    for id in others {
        let (own, price) = (network.arc(id).gain, price(id));
        let part = match problem.goal {
            Goal::Reach(need) => (need - gain) as f64 / own as f64,
            Goal::Spend(_) if price == 0.0 => 1.0,
            Goal::Spend(budget) => (budget as f64 * (1.0 + 1e-9) - cost) / price,
        };
        let part = part.clamp(0.0, 1.0);
        cost += part * price;
        gain += if part < 1.0 { (part * own as f64).ceil() as Gain } else { own };
    }
    match problem.goal {
        Goal::Reach(_) => (cost * (1.0 - 1e-9)).ceil() as Value,
        Goal::Spend(_) => -gain,
    }
}
