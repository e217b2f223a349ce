//! Plans on state models, where a case is a walk and an event is credited once.
//!
//! Each stage may raise the bound or improve the plan, and the search ends when they meet.

mod anneal;
mod blend;
mod editor;
mod exact;
mod flow;
mod flow_bounds;
mod greedy;
mod guide;
mod large;
mod moves;
mod postman;
mod split;
#[cfg(test)]
mod tests;

pub(super) use self::flow_bounds::Hint;
pub(super) use self::greedy::complete;
pub(super) use self::split::Traffic;

use self::anneal::{Annealer, WARM};
use super::network::{Network, Walk};
use super::options::Solver;
use super::problem::{Care, Deadline, Goal, Problem, Search};
use super::routes::Routes;
use super::units::{TOLERANCE, to_gain};

type WalkSearch<'p> = Search<'p, Vec<Walk>>;

/// Up to so many arcs a proof is often found within a second, and up to the second number it is
/// still worth a try for one plan.
pub(super) const SMALL: [usize; 2] = [300, 1_000];

pub(super) fn solve<'p>(
    problem: &'p Problem,
    (solver, care): (Solver, Care),
    deadline: Deadline,
) -> WalkSearch<'p> {
    let (routes, mut search) = (Routes::new(problem.network), Search::new(problem, deadline));
    // The bounds hold for plans that have a case.
    search.offer_walks(Vec::new());
    let first = greedy::complete(problem, &routes, Vec::new(), deadline);
    search.offer_walks(first.clone());
    search.raise_bound(flow_bounds::without_walking(problem));
    if solver == Solver::Greedy && search.best.is_some() {
        if care != Care::Bare {
            // The flow's plan is not the greedy one, so only its bound is taken.
            let mut bounded = Search::new(problem, deadline);
            flow_bounds::cover_required(&routes, &mut bounded);
            search.raise_bound(bounded.bound());
            guide::with(guide::Rounds::FEW, (&routes, &first), &mut search, |_, _| ());
        }
        return search;
    }
    // A plan may exist even though the greedy search found none, so `greedy` then goes on as
    // `auto`.
    flow_bounds::cover_required(&routes, &mut search);
    let (size, mut price) = (problem.network.arcs.len(), None);
    // The relaxation does not know a limit on cases.
    let is_large = size > SMALL[0] && solver != Solver::Ilp && problem.max_cases.is_none();
    if is_large && !search.is_over() {
        price = large::improve(&routes, &first, care, &mut search);
    }
    let is_worth_a_try = (size <= SMALL[1] || large::is_cramped(&search))
        && care == Care::Full
        && problem.network.copies.is_none();
    if !is_large || is_worth_a_try && !search.is_over() || search.best.is_none() {
        price = exact::improve(&routes, &first, solver, &mut search);
    }
    buy_all_cheaply((solver, care), &mut search);
    if !is_large {
        break_ties(&routes, price, &mut search);
    }
    search
}

/// A budget that buys all there is should buy it as cheaply as the target `max` would.
fn buy_all_cheaply(solver: (Solver, Care), search: &mut WalkSearch) {
    let (problem, network) = (search.problem, search.problem.network);
    let all = network.total_gain() - to_gain(TOLERANCE);
    if matches!(problem.goal, Goal::Spend(_))
        && search.best.as_ref().is_some_and(|it| it.0.gain >= all)
    {
        let mut cheapest = problem.with_goal(Goal::Reach(0));
        network.first_copies().for_each(|arc| cheapest.required[arc] |= network.arc(arc).gain > 0);
        let found = solve(&cheapest, solver, search.deadline).best;
        found.into_iter().for_each(|(_, walks)| search.offer_walks(walks));
    }
}

/// The cases for the demands, and then the best next case again and again.
pub(super) fn one_at_a_time(problem: &Problem, deadline: Deadline) -> Vec<Walk> {
    greedy::complete(problem, &Routes::new(problem.network), Vec::new(), deadline)
}

/// The arcs that one cooling looks at.
fn cooling_effort(network: &Network) -> u64 {
    let arcs = network.arcs.len() as u64;
    (200 * arcs * arcs).min(20_000_000).max(10_000 * arcs).min(50_000_000)
}

/// Among the plans as good as the best, looks briefly for more confidence or less cost.
fn break_ties(routes: &Routes, price: Option<f64>, search: &mut WalkSearch) {
    let Some((best, walks)) = search.best.clone() else { return };
    let (problem, effort) = (search.problem, cooling_effort(search.problem.network) / 4);
    let has_all = best.gain == problem.network.total_gain();
    if has_all {
        return;
    }
    let converse = problem.converse(best);
    let mut ties = Search::new(&converse, search.deadline);
    Annealer::new(&converse, routes, &walks, price).cool(&walks, WARM, effort, &mut ties);
    ties.best.into_iter().for_each(|(_, walks)| search.offer_walks(walks));
}
