//! The greedy plan on a state model: again and again, the way on with the most gain for its cost.

use crate::model::IdVec;
use crate::plan::cover::Cover;
use crate::plan::network::{ArcId, Walk};
use crate::plan::problem::{Deadline, Goal, Problem};
use crate::plan::routes::Routes;
use crate::plan::scout::Scout;
use crate::plan::units::{Cost, to_share};

/// Worth more than all gains together, so that demands come first.
const DEMANDED: f64 = 1e3;
/// Once it has a candidate, a search for the next steps ends after this many arcs.
const MAX_ARCS_SEEN: usize = 4_000;
/// The rest of the plan is made in a hurry once the searches have seen so many arcs: the first
/// number if the deadline has passed, and otherwise the second.
const MAX_WORK: [u64; 2] = [2_000_000, 100_000_000];
/// In a hurry, a case ends if nothing is wanted among so many arcs.
const HURRIED_ARCS_SEEN: usize = 200;

/// Adds cases to `walks` until the goal is met or nothing fits. The result may fall short.
pub(in crate::plan) fn complete(
    problem: &Problem,
    routes: &Routes,
    mut walks: Vec<Walk>,
    deadline: Deadline,
) -> Vec<Walk> {
    let network = problem.network;
    let scout = Scout::new(network, routes, MAX_ARCS_SEEN);
    let mut greedy = Greedy { problem, cover: Cover::new(problem, &walks), scout };
    while problem.max_cases.is_none_or(|max| greedy.cover.totals.cases < max) {
        if greedy.is_late(deadline) {
            greedy.hurry(routes, &mut walks);
            break;
        }
        let Some((opening_efficiency, mut steps)) = greedy.best_way(&[]) else { break };
        greedy.cover.totals.cost += network.case;
        greedy.cover.totals.cases += 1;
        // Going on pays while it beats a new case. The best opening of the next case is not known
        // yet, but it is no better than this case's opening, and usually far worse.
        let mut threshold = opening_efficiency;
        let mut walk = Walk::new();
        loop {
            steps.iter().for_each(|&arc| greedy.cover.take(arc));
            walk.append(&mut steps);
            let onward = (!greedy.is_late(deadline)).then(|| greedy.best_way(&walk));
            let Some((onward_efficiency, onward)) = onward.flatten() else { break };
            if onward_efficiency < threshold && problem.max_cases.is_none() {
                threshold =
                    greedy.best_way(&[]).map_or(0.0, |(fresh_efficiency, _)| fresh_efficiency);
                if onward_efficiency < threshold {
                    break;
                }
            }
            steps = onward;
        }
        walk.extend(
            routes.steps_to_end(network.end_of(&walk)).inspect(|&arc| greedy.cover.take(arc)),
        );
        walks.push(walk);
    }
    walks
}

struct Greedy<'p> {
    problem: &'p Problem<'p>,
    cover: Cover<'p>,
    scout: Scout<'p>,
}

impl Greedy<'_> {
    fn is_late(&self, deadline: Deadline) -> bool {
        self.scout.work > MAX_WORK[0] && (self.scout.work > MAX_WORK[1] || deadline.has_passed())
    }

    fn best_way(&mut self, walk: &[ArcId]) -> Option<(f64, Walk)> {
        self.best_way_among(walk, |_| true)
    }

    fn best_way_among(
        &mut self,
        walk: &[ArcId],
        is_wanted: impl Fn(ArcId) -> bool,
    ) -> Option<(f64, Walk)> {
        let Self { problem, cover, scout } = self;
        scout.best_way(walk, problem.budget() - cover.totals.cost, |scout, id| {
            if cover.has(id) || scout.has_copy_before(id) {
                return (0.0, 0);
            }
            (
                if is_wanted(id) { worth(problem, cover, id) } else { 0.0 },
                problem.network.arc(id).write,
            )
        })
    }

    /// The quickest way to a plan, in time that follows the model. Each case sets out for the best
    /// arc that is left, and goes on while another that the goal needs is close by.
    fn hurry(&mut self, routes: &Routes, walks: &mut Vec<Walk>) {
        let (problem, network) = (self.problem, self.problem.network);
        let price = |id: ArcId| (network.arc(id).write + network.arc(id).step + 1) as f64;
        let left = network.first_copies().filter(|&id| !self.cover.has(id));
        let mut left: Vec<_> =
            left.map(|id| (worth(problem, &self.cover, id) / price(id), id)).collect();
        left.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut is_wanted, mut totals) =
            (IdVec::filled(false, network.arcs.len()), self.cover.totals);
        for &(_, id) in &left {
            let is_short = match problem.goal {
                Goal::Reach(need) => totals.gain < need,
                Goal::Spend(budget) => totals.cost < budget,
            };
            is_wanted[id] = is_short || self.cover.is_demanded(id);
            (totals.gain, totals.cost) =
                (totals.gain + network.arc(id).gain, totals.cost + 2 * price(id) as Cost);
        }
        self.scout.confine(HURRIED_ARCS_SEEN);
        for (_, id) in left {
            let has_room = problem.max_cases.is_none_or(|max| self.cover.totals.cases < max);
            if !has_room || self.cover.has(id) || worth(problem, &self.cover, id) == 0.0 {
                continue;
            }
            let (arc, mut walk) = (network.arc(id), Walk::new());
            let ways = routes.way_from_start(arc.from).cost + routes.way_to_end(arc.to).cost;
            if self.cover.totals.cost + network.case + ways + arc.step + arc.write
                > problem.budget()
            {
                continue;
            }
            self.cover.totals.cost += network.case;
            self.cover.totals.cases += 1;
            let mut next = Some([routes.steps_from_start(arc.from), vec![id]].concat());
            while let Some(steps) = next {
                walk.extend(steps.into_iter().inspect(|&arc| self.cover.take(arc)));
                next = self
                    .best_way_among(&walk, |id| is_wanted[network.first_copy(id)])
                    .map(|it| it.1);
            }
            walk.extend(
                routes.steps_to_end(network.end_of(&walk)).inspect(|&arc| self.cover.take(arc)),
            );
            walks.push(walk);
        }
    }
}

/// What covering an arc does for the goal and the demands.
fn worth(problem: &Problem, cover: &Cover, id: ArcId) -> f64 {
    let gain = problem.network.arc(id).gain;
    let useful = match problem.goal {
        Goal::Reach(need) => gain.min(need - cover.totals.gain).max(0),
        Goal::Spend(_) => gain,
    };
    to_share(useful) + if cover.is_demanded(id) { DEMANDED } else { 0.0 }
}
