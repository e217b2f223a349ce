//! The search that aims at a proof: integer programs, with annealing for plans to prune by.

use super::anneal::{Annealer, HOT, WARM};
use super::{WalkSearch, cooling_effort, flow_bounds, greedy, guide};
use crate::plan::ilp::{BranchAndCut, layered};
use crate::plan::network::{Arc, Network, Walk};
use crate::plan::options::Solver;
use crate::plan::problem::{Goal, Search};
use crate::plan::routes::Routes;

/// How much each stage may do. These are counts and not times, so they give the same plan on any
/// machine.
struct Effort {
    /// The most arcs for the linear program and for branching on it, which on a large model
    /// would use up a limited effort on the first few branches.
    linear_arcs: usize,
    branching_arcs: usize,
    /// The most variables for the layered program.
    layered_size: usize,
    cutting: u64,
    branching: u64,
    layered_nodes: u64,
}

const AUTO: Effort = Effort {
    linear_arcs: 6_000,
    branching_arcs: 1_000,
    layered_size: 600,
    cutting: 20_000_000,
    branching: 40_000_000,
    layered_nodes: 3_000,
};

/// Copies make the linear program slow, and its bound is seldom above the bound without guards.
const GUARDED: Effort =
    Effort { branching_arcs: 400, cutting: 4_000_000, branching: 8_000_000, ..AUTO };

/// Only the time limit stops these.
const ILP: Effort = Effort {
    linear_arcs: 50_000,
    branching_arcs: 50_000,
    layered_size: 50_000,
    cutting: u64::MAX,
    branching: u64::MAX,
    layered_nodes: u64::MAX,
};

/// Returns what gain is worth at the margin, if a relaxation gave a price.
pub(super) fn improve(
    routes: &Routes,
    first: &[Walk],
    solver: Solver,
    search: &mut WalkSearch,
) -> Option<f64> {
    let (problem, network) = (search.problem, search.problem.network);
    let is_lp_deferred = solver != Solver::Ilp && network.copies.is_some();
    let effort = match solver {
        Solver::Ilp => ILP,
        _ if is_lp_deferred => GUARDED,
        _ => AUTO,
    };
    bound_without_guards(&effort, search);
    let (mut program, mut hint) = (None, None);
    if network.arcs.len() <= effort.linear_arcs
        && !(is_lp_deferred || search.is_over())
        && let Some(started) = BranchAndCut::start(routes, effort.cutting, search)
    {
        (program, hint) = (Some(started.0), Some(started.1));
    }
    if search.is_proved() {
        return hint.and_then(|hint| hint.price);
    }
    let deadline = search.deadline;
    let (price, seed) =
        guide::with(guide::Rounds::FEW, (routes, first), search, |guide, _| match &hint {
            Some(hint) => (hint.price, hint.cases(problem, routes, deadline)),
            None if problem.max_cases.is_some() => (None, first.to_vec()),
            None => (guide.price(), guide.cases(0, 0, routes, deadline)),
        });
    search.offer_walks(greedy::complete(problem, routes, seed.clone(), deadline));

    let anneals = solver != Solver::Ilp || search.best.is_none();
    let mut annealer = Annealer::new(problem, routes, first, price);
    let mut cool = |walks: Option<&[Walk]>, heat, search: &mut WalkSearch| {
        if anneals && !search.is_over() {
            let best = search.best.as_ref().map(|(_, walks)| walks.clone());
            let walks = walks.or(best.as_deref()).unwrap_or(first);
            annealer.cool(walks, heat, cooling_effort(network), search);
        }
    };
    if anneals && (search.best.is_none() || problem.need() == 0) {
        fill_cases(routes, search);
    }
    cool(Some(&seed), WARM, search);
    if is_lp_deferred && network.arcs.len() <= effort.branching_arcs && !search.is_over() {
        program = BranchAndCut::start(routes, effort.cutting, search).map(|started| started.0);
    }
    if let Some(mut program) = program.filter(|_| network.arcs.len() <= effort.branching_arcs) {
        program.resume(effort.branching, search);
    }
    for heat in [HOT, WARM, WARM] {
        cool(None, heat, search);
    }
    if !search.is_over()
        && let Some(layers) = layered::layers(network, routes, effort.layered_size)
    {
        layered::solve(&layers, effort.layered_nodes, search);
    }
    price
}

/// Raises the bound to that of the model as written, which may be far smaller than its expansion.
fn bound_without_guards(effort: &Effort, search: &mut WalkSearch) {
    let network = search.problem.network.unguarded().filter(|_| !search.is_over());
    let Some(network) = network.filter(|it| it.arcs.len() <= effort.linear_arcs) else { return };
    let (problem, routes) = (search.problem.on_unguarded(&network), Routes::new(&network));
    let mut relaxed = Search::new(&problem, search.deadline);
    relaxed.offer_walks(Vec::new());
    relaxed.offer_walks(greedy::complete(&problem, &routes, Vec::new(), search.deadline));
    flow_bounds::cover_required(&routes, &mut relaxed);
    if !relaxed.is_over() {
        BranchAndCut::start(&routes, AUTO.cutting, &mut relaxed);
    }
    search.raise_bound(relaxed.strict_bound());
}

/// Looks for the most gain in the cases allowed, whatever they cost, by annealing a problem in
/// which each case costs 1 and nothing else costs anything.
fn fill_cases(routes: &Routes, search: &mut WalkSearch) {
    let network = search.problem.network;
    let Some(max) = search.problem.max_cases.filter(|_| !search.is_over()) else { return };
    let effort = cooling_effort(network);
    let arcs = network.arcs.iter().map(|&arc| Arc { step: 0, write: 0, ..arc }).collect();
    let network = Network { arcs, case: 1, ..network.clone() };
    let mut counting = search.problem.clone();
    counting.network = &network;
    let first = greedy::complete(
        &counting.with_goal(Goal::Spend(i64::from(u32::MAX))),
        routes,
        Vec::new(),
        search.deadline,
    );
    (counting.goal, counting.max_cases) = (Goal::Spend(max.into()), None);
    let mut filled = Search::new(&counting, search.deadline);
    Annealer::new(&counting, routes, &first, None).cool(&first, HOT, 2 * effort, &mut filled);
    filled.best.into_iter().for_each(|(_, walks)| search.offer_walks(walks));
}
