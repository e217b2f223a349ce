//! What the linear relaxation says about a problem: a bound, a price for gain, which arcs matter,
//! and plans to start from.
//!
//! With guards it is that of the model as written, which may be far smaller than its expansion.

use fastrand::Rng;

use super::anneal::guess_price;
use super::flow_bounds::Hint;
use super::greedy;
use crate::model::{Id, IdVec};
use crate::plan::network::{ArcId, Network, Walk};
use crate::plan::problem::{Deadline, Problem, Search};
use crate::plan::relaxation::Relaxation;
use crate::plan::routes::Routes;

/// Of the events that are only partly covered, a round of a dive settles this share.
const SETTLED: f64 = 0.25;
/// How far chance may sway which those are.
const NOISE: f64 = 0.5;

/// The relaxation ends after the `most` rounds, or once its cost and its bound agree to this share.
#[derive(Clone, Copy)]
pub(super) struct Rounds {
    pub most: u32,
    pub tolerance: f64,
}

impl Rounds {
    /// Where it only gives a bound.
    pub const FEW: Self = Self { most: 16, tolerance: 0.002 };
}

pub(super) struct Guide<'g> {
    whole: &'g Network,
    problem: &'g Problem<'g>,
    routes: &'g Routes<'g>,
    relaxation: Relaxation<'g>,
    /// For each arc of `problem`, the first of its copies in the `whole` network.
    events: Vec<ArcId>,
}

/// Solves the relaxation for some rounds, raises the bound, and hands the result to `work`.
pub(super) fn with<T>(
    rounds: Rounds,
    (routes, first): (&Routes, &[Walk]),
    search: &mut Search<Vec<Walk>>,
    work: impl FnOnce(&Guide, &mut Search<Vec<Walk>>) -> T,
) -> T {
    let (whole, deadline) = (search.problem.network, search.deadline);
    let network = whole.unguarded();
    let written = network.as_ref().map(|it| (search.problem.on_unguarded(it), Routes::new(it)));
    let own_first = written
        .as_ref()
        .map(|(problem, routes)| greedy::complete(problem, routes, Vec::new(), deadline));
    let (problem, routes) = written.as_ref().map_or((search.problem, routes), |it| (&it.0, &it.1));
    let first = own_first.as_deref().unwrap_or(first);
    let mut relaxation = Relaxation::new(problem, routes, first, guess_price(problem, first));
    let deadline = deadline.first_half();
    for _ in 0..rounds.most {
        let line = (!search.is_over()).then(|| relaxation.improve(problem.goal, deadline));
        let Some(line) = line.flatten() else { break };
        search.raise_bound(line.bound(problem.goal));
        if relaxation.is_settled(problem.goal, line, rounds.tolerance) {
            break;
        }
    }
    work(
        &Guide { whole, problem, routes, relaxation, events: whole.first_copies().collect() },
        search,
    )
}

impl Guide<'_> {
    pub fn price(&self) -> Option<f64> {
        Some(self.relaxation.price()).filter(|price| price.is_normal())
    }

    /// For each arc of the whole network, whether a good plan may have it: whether it is partly
    /// covered, or would cost less than `margin` typical steps more than it is worth.
    pub fn promising(&self, margin: f64) -> IdVec<ArcId, bool> {
        let mut is_promising = IdVec::filled(false, self.whole.arcs.len());
        for (id, event) in self.problem.network.ids().zip(&self.events) {
            let is_near = self.relaxation.coverage(id) > 0.05 || self.relaxation.loss(id) < margin;
            self.whole.copies_of(event).iter().for_each(|&copy| is_promising[copy] = is_near);
        }
        is_promising
    }

    /// Cases near the fractional plan, which may miss the goal. A *dive* first covers more and more
    /// of the likeliest events for good, and lets the others adjust.
    pub fn cases(&self, dive: u32, seed: u64, routes: &Routes, deadline: Deadline) -> Vec<Walk> {
        let (network, mut relaxation) = (self.problem.network, self.relaxation.clone());
        let (mut rng, early) = (Rng::with_seed(seed), deadline.first_half());
        for _ in 0..dive {
            let likelihood = |id| {
                let (covered, again) = (relaxation.coverage(id), relaxation.repeats(id));
                let is_open = covered < 0.98 && covered + again > 0.3;
                is_open.then(|| (covered + 0.3 * again.min(1.0) + NOISE * rng.f64(), id))
            };
            let mut open: Vec<_> = network.ids().filter_map(likelihood).collect();
            open.sort_by(|a, b| b.0.total_cmp(&a.0));
            open.truncate((open.len() as f64 * SETTLED).ceil() as usize);
            open.iter().for_each(|&(_, id)| relaxation.fix(id));
            if open.is_empty() || relaxation.improve(self.problem.goal, early).is_none() {
                break;
            }
        }
        let wanted = network.ids().map(|id| relaxation.coverage(id) >= 0.5).collect();
        let cases = Hint { wanted, price: self.price() }.cases(self.problem, self.routes, deadline);
        match self.whole.copies {
            Some(_) => cases
                .iter()
                .map(|case| self.within_guards(case, routes))
                .filter(|it| !it.is_empty())
                .collect(),
            None => cases,
        }
    }

    /// A case of the whole network that takes the same events, but for those that are too far off.
    fn within_guards(&self, case: &[ArcId], routes: &Routes) -> Walk {
        let (network, mut walk) = (self.whole, Walk::new());
        for event in case.iter().map(|arc| self.events[arc.index()]) {
            let way = network.way_to_copy(network.end_of(&walk), event);
            let closing = |way: &Walk| routes.way_to_end(network.end_of(way)).steps as usize;
            walk.extend(
                way.filter(|way| {
                    walk.len() + way.len() + closing(way) <= network.max_steps as usize
                })
                .into_iter()
                .flatten(),
            );
        }
        let ending =
            routes.steps_to_end(network.end_of(&walk)).filter(|_| !walk.is_empty()).collect();
        [walk, ending].concat()
    }
}
