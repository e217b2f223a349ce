//! Blends good plans into a better one.
//!
//! If each case returns to the start, a plan is a circulation, and the difference of two plans
//! falls apart into cycles. Each plan is better than the others in a few places, so annealing over
//! those cycles collects the best parts of all, whatever the order of their steps.

use fastrand::Rng;
use foldhash::HashSet;

use super::WalkSearch;
use super::split::Traffic;
use crate::model::{IdVec, Place};
use crate::plan::cover::Cover;
use crate::plan::network::{ArcId, Network, Walk};
use crate::plan::problem::{Goal, Problem, Totals};
use crate::plan::routes::Routes;

const TRIES_FOR_EACH_CYCLE: usize = 600;
const MAX_TRIES: usize = 600_000;
/// In typical steps.
const HEATS: [f64; 2] = [0.15, 0.04];
/// What missing the goal costs, beyond what the gain is worth anyway.
const SURCHARGE: f64 = 0.25;

/// A step, or the way back to the start from the end of a case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Edge {
    Step(ArcId),
    Ending(Place),
}

/// Each edge is taken once more (true) or once less.
type Cycle = Vec<(Edge, bool)>;

struct Blend<'p> {
    problem: &'p Problem<'p>,
    routes: &'p Routes<'p>,
    traffic: Traffic,
    cover: Cover<'p>,
    /// For each place, the last search that came to it.
    seen: IdVec<Place, u32>,
    searches: u32,
}

pub(super) fn improve(plans: &[Vec<Walk>], price: f64, routes: &Routes, search: &mut WalkSearch) {
    let (problem, network, mut rng) = (search.problem, search.problem.network, Rng::with_seed(0));
    let Some((totals, best)) = search.best.clone() else { return };
    let traffics: Vec<_> = plans.iter().map(|walks| Traffic::of(network, walks)).collect();
    let (mut cycles, mut known) = (Vec::new(), HashSet::default());
    for (at, from) in traffics.iter().enumerate() {
        let found = traffics[..at].iter().flat_map(|to| difference(network, from, to, &mut rng));
        cycles.extend(found.filter(|cycle| known.insert(cycle.clone())));
    }
    let (traffic, cover) = (Traffic::of(network, &best), Cover::new(problem, &best));
    let seen = IdVec::filled(0, network.place_count());
    let mut blend = Blend { problem, routes, traffic, cover, seen, searches: 0 };
    let energy = |Totals { cost, gain, .. }: Totals| {
        let miss = match problem.goal {
            Goal::Reach(need) => price * (need - gain).max(0) as f64,
            Goal::Spend(budget) => (cost - budget).max(0) as f64,
        };
        cost as f64 - price * (gain - totals.gain) as f64 + SURCHARGE * miss
    };
    let (unit, tries) = (
        totals.cost as f64 / totals.steps.max(1) as f64,
        (TRIES_FOR_EACH_CYCLE * cycles.len()).min(MAX_TRIES),
    );
    let (mut rank, mut found, mut heat) = (problem.rank(totals), None, 0.0);
    for turn in 0..tries {
        if turn % 1024 == 0 {
            heat = unit * HEATS[0] * (HEATS[1] / HEATS[0]).powf(turn as f64 / tries as f64);
            if search.deadline.has_passed() {
                break;
            }
        }
        let (cycle, forwards) = (&cycles[rng.usize(..cycles.len())], rng.bool());
        if cycle.iter().any(|&(edge, more)| more != forwards && *blend.times(edge) == 0) {
            continue;
        }
        let before = energy(blend.cover.totals);
        blend.apply(cycle, forwards);
        let (now, steps) = (blend.cover.totals, blend.cover.totals.steps);
        let is_best = problem.admits(now) && problem.rank(now) < rank;
        let is_wanted = is_best || energy(now) - before < -heat * rng.f64().ln();
        let fits =
            blend.cover.unmet == 0 && steps <= u64::from(now.cases) * u64::from(network.max_steps);
        if !(is_wanted && fits && blend.is_connected(cycle)) {
            blend.apply(cycle, !forwards);
        } else if is_best {
            (rank, found) = (problem.rank(now), Some(blend.traffic.clone()));
        }
    }
    found.into_iter().for_each(|traffic| search.offer_walks(traffic.into_cases(network, routes)));
}

impl Blend<'_> {
    fn times(&mut self, edge: Edge) -> &mut u32 {
        match edge {
            Edge::Step(arc) => &mut self.traffic.times[arc],
            Edge::Ending(place) => &mut self.traffic.ends[place],
        }
    }

    fn apply(&mut self, cycle: &Cycle, forwards: bool) {
        for &(edge, more) in cycle {
            let by = if more == forwards { 1 } else { -1 };
            *self.times(edge) = self.times(edge).wrapping_add_signed(by);
            match edge {
                Edge::Step(arc) if by > 0 => self.cover.take(arc),
                Edge::Step(arc) => self.cover.release(arc),
                Edge::Ending(_) => {
                    self.cover.totals.cost += i64::from(by) * self.problem.network.case;
                    self.cover.totals.cases = self.cover.totals.cases.wrapping_add_signed(by);
                }
            }
        }
    }

    /// Whether the start still leads to every place on the cycle that has traffic.
    fn is_connected(&mut self, cycle: &Cycle) -> bool {
        let (network, begun) = (self.problem.network, self.searches);
        let is_reached = |place: Place| {
            self.searches += 1;
            let (mut pending, mut next) = (vec![place], 0);
            while let Some(&place) = pending.get(next) {
                let was_found_before = (begun + 1..self.searches).contains(&self.seen[place]);
                if place == network.start || was_found_before {
                    return true;
                }
                next += 1;
                if std::mem::replace(&mut self.seen[place], self.searches) != self.searches {
                    let used =
                        self.routes.entries[place].iter().filter(|&&it| self.traffic.times[it] > 0);
                    pending.extend(used.map(|&arc| network.arc(arc).from));
                }
            }
            // No traffic comes to the place, so it need not be reached, and proves nothing for others.
            self.seen[place] = 0;
            pending.len() == 1
        };
        cycle.iter().flat_map(|&(edge, _)| ends(network, edge)).all(is_reached)
    }
}

fn ends(network: &Network, edge: Edge) -> [Place; 2] {
    match edge {
        Edge::Step(arc) => [network.arc(arc).from, network.arc(arc).to],
        Edge::Ending(place) => [place, network.start],
    }
}

/// Simple cycles that turn one traffic into another.
fn difference(network: &Network, from: &Traffic, to: &Traffic, rng: &mut Rng) -> Vec<Cycle> {
    let steps = network.ids().map(|it| (Edge::Step(it), from.times[it], to.times[it]));
    let endings = network.places().map(|it| (Edge::Ending(it), from.ends[it], to.ends[it]));
    // An edge that is taken less often is followed backwards.
    let mut onward = IdVec::<Place, Cycle>::filled(Vec::new(), network.place_count());
    for (edge, from, to) in steps.chain(endings).filter(|(_, from, to)| from != to) {
        let origin = ends(network, edge)[usize::from(to < from)];
        onward[origin].extend(std::iter::repeat_n((edge, to > from), from.abs_diff(to) as usize));
    }
    let (mut cycles, mut depths) = (Vec::new(), IdVec::filled(None, network.place_count()));
    for origin in network.places() {
        let (mut place, mut path) = (origin, Cycle::new());
        while !onward[place].is_empty() {
            depths[place] = Some(path.len());
            let choice = rng.usize(..onward[place].len());
            let (edge, more) = onward[place].swap_remove(choice);
            path.push((edge, more));
            place = ends(network, edge)[usize::from(more)];
            if let Some(depth) = depths[place] {
                let mut cycle = path.split_off(depth);
                cycle.iter().for_each(|&(edge, more)| {
                    depths[ends(network, edge)[usize::from(!more)]] = None
                });
                cycle.sort_unstable();
                let is_flipped = !cycle[0].1;
                cycles.push(
                    cycle.into_iter().map(|(edge, more)| (edge, more != is_flipped)).collect(),
                );
            }
        }
    }
    cycles
}
