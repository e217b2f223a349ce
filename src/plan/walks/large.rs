//! The search where no proof is in reach. Several attempts each round the linear relaxation and
//! anneal the result among the promising arcs, and the best parts of them all are blended.

use super::anneal::{Annealer, HOT, WARM};
use super::guide::{self, Guide, Rounds};
use super::{WalkSearch, blend, cooling_effort, greedy};
use crate::base::parallel;
use crate::model::IdVec;
use crate::plan::network::{ArcId, Walk};
use crate::plan::problem::{Care, Goal, Search, Totals};
use crate::plan::routes::Routes;

/// These are counts and not times, so they give the same plan on any machine.
struct Effort {
    rounds: Rounds,
    /// So many are always made, and up to the second number where the gap stays wide.
    attempts: [u64; 2],
    dive: u32,
    /// Past this gap the relaxation misleads, as it does with guards or short cases, and only long
    /// coolings help.
    wide_gap: f64,
    long_coolings: u64,
}

const FULL: Effort = Effort {
    rounds: Rounds { most: 24, tolerance: 0.0 },
    attempts: [10, 10],
    dive: 8,
    wide_gap: 0.015,
    long_coolings: 2,
};
const QUICK: Effort = Effort {
    rounds: Rounds { most: 20, tolerance: 0.004 },
    attempts: [1, 2],
    dive: 5,
    wide_gap: 0.02,
    long_coolings: 1,
};

/// How near to paying an arc has to be for a short cooling and for a long one, in typical steps.
const MARGINS: [f64; 2] = [0.15, 0.5];
/// Past so many arcs, an attempt takes so long that there are only a few.
const MANY_ARCS: usize = 8_000;

/// Returns what gain is worth at the margin.
pub(super) fn improve(
    routes: &Routes,
    first: &[Walk],
    care: Care,
    search: &mut WalkSearch,
) -> Option<f64> {
    let (effort, network) = (if care == Care::Full { FULL } else { QUICK }, search.problem.network);
    guide::with(effort.rounds, (routes, first), search, |guide, search| {
        let start = attempts(guide, routes, &effort, search);
        let is_guarded = network.copies.is_some();
        for turn in 0..effort.long_coolings + u64::from(is_guarded) {
            if search.is_over() || gap(search, guide.price()) <= effort.wide_gap {
                break;
            }
            let start = search.best.as_ref().map_or(start.as_deref().unwrap_or(first), |it| &it.1);
            // Full cases need arcs that the relaxation has no use for.
            let is_cramped = is_cramped(search) && !is_guarded;
            let ways = [
                (HOT, MARGINS[1]),
                if is_cramped { (HOT, f64::INFINITY) } else { (WARM, MARGINS[1]) },
            ];
            let (ways, divisor) = match care {
                Care::Full => (&ways[..], 1),
                _ if is_cramped => (&ways[..], 2),
                _ if is_guarded => (&ways[..1], 2),
                _ => break,
            };
            let work = cooling_effort(network) / divisor / if is_guarded { 3 } else { 1 };
            let cool = |&(heat, margin): &(f64, f64)| {
                cooled(start, guide.promising(margin), (heat, work, turn), guide, routes, search)
            };
            parallel::map(ways, cool)
                .into_iter()
                .flatten()
                .for_each(|walks| search.offer_walks(walks));
        }
        guide.price()
    })
}

/// Whether the cases are nearly as long as they may be, and make much of the cost.
pub(super) fn is_cramped(search: &WalkSearch) -> bool {
    let network = search.problem.network;
    search.best.as_ref().is_none_or(|(Totals { cost, steps, cases, .. }, _)| {
        let is_full = 3 * steps >= 2 * u64::from(*cases) * u64::from(network.max_steps);
        is_full && (network.max_steps < 50 || network.case * i64::from(*cases) >= cost / 8)
    })
}

/// Returns cases to go on from, if no attempt gave a plan.
fn attempts(
    guide: &Guide,
    routes: &Routes,
    effort: &Effort,
    search: &mut WalkSearch,
) -> Option<Vec<Walk>> {
    let (problem, promising) = (search.problem, guide.promising(MARGINS[0]));
    let work = (1_000 * problem.network.first_copies().count() as u64).clamp(2_000_000, 20_000_000);
    let is_slow = problem.network.arcs.len() > MANY_ARCS || problem.network.copies.is_some();
    let (mut first_start, mut plans) = (None, Vec::new());
    let [some, all] = effort.attempts.map(|count| if is_slow { count.min(4) } else { count });
    for seeds in [0..some, some..all] {
        if seeds.start > 0 && gap(search, guide.price()) <= effort.wide_gap {
            break;
        }
        let attempt = |&seed: &u64| {
            let start = (!search.is_over())
                .then(|| guide.cases(effort.dive, seed, routes, search.deadline))?;
            Some((
                cooled(&start, promising.clone(), (WARM, work, seed), guide, routes, search),
                start,
            ))
        };
        for (plan, start) in parallel::map(&Vec::from_iter(seeds), attempt).into_iter().flatten() {
            plan.iter().for_each(|walks| search.offer_walks(walks.clone()));
            plans.extend(plan);
            first_start.get_or_insert(start);
        }
    }
    if let Some(price) = guide.price().filter(|_| plans.len() > 1 && !search.is_over()) {
        blend::improve(&plans, price, routes, search);
    }
    first_start
}

/// The best plan that a cooling from `start` meets, among the `open` arcs and those of the start.
fn cooled(
    start: &[Walk],
    mut open: IdVec<ArcId, bool>,
    (heat, work, seed): (f64, u64, u64),
    guide: &Guide,
    routes: &Routes,
    search: &WalkSearch,
) -> Option<Vec<Walk>> {
    let (problem, mut own) = (search.problem, Search::new(search.problem, search.deadline));
    own.raise_bound(search.bound());
    let completed = greedy::complete(problem, routes, start.to_vec(), search.deadline);
    for arc in completed.iter().flatten() {
        problem.network.copies_of(arc).iter().for_each(|&copy| open[copy] = true);
    }
    let open = open.ids().filter(|&arc| open[arc]).collect();
    let mut annealer = Annealer::among(open, seed, problem, routes, &completed, guide.price());
    own.offer_walks(completed);
    // A start that misses the goal may take more than one cooling to meet it.
    let mut start = start.to_vec();
    for _ in 0..3 {
        if annealer.cool(&start, heat, work, &mut own) {
            break;
        }
        start = annealer.cases().to_vec();
    }
    own.best.map(|(_, walks)| walks)
}

/// How far the best plan may be from the best there is, as a share of its cost.
fn gap(search: &WalkSearch, price: Option<f64>) -> f64 {
    let Some((totals, _)) = search.best else { return f64::INFINITY };
    let behind = (search.problem.value(totals) - search.bound()) as f64;
    let worth =
        if matches!(search.problem.goal, Goal::Spend(_)) { price.unwrap_or(1.0) } else { 1.0 };
    behind * worth / totals.cost.max(1) as f64
}
