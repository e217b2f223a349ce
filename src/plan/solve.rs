//! Hands a problem to the solver for its shape.

use std::time::{Duration, Instant};

use super::cover::{Cover, trim_cases};
use super::deadline::was_cut_short;
use super::network::{ArcId, Walk};
use super::options::Solver;
use super::problem::{Care, Deadline, Goal, Problem, Totals, Value};
use super::units::{MAX_COST, TOLERANCE, to_gain};
use super::{order, tree, walks};

#[derive(Debug)]
pub(super) struct Solution {
    /// Ordered so that each case adds the most gain for its cost.
    pub walks: Vec<Walk>,
    pub totals: Totals,
    pub goal: Goal,
    pub bound: Value,
    pub is_optimal: bool,
    /// The time limit ended the search, so another run may find another plan.
    pub timed_out: bool,
    /// What the search took, without setting up the problem or listing the cases.
    pub elapsed: Duration,
}

/// The best plan found or, without one, the bound: `IMPOSSIBLE` if no plan exists.
pub(super) fn solve(
    problem: &Problem,
    (solver, care): (Solver, Care),
    limit: Duration,
) -> Result<Solution, Value> {
    let (began, deadline) = (Instant::now(), Deadline::after(limit));
    let is_outline = problem.network.is_tree && care == Care::Outline;
    let (search, elapsed) = if problem.network.is_tree {
        let (search, elapsed) = (tree::solve(problem, solver, deadline), began.elapsed());
        let walks = |ends: tree::Terminals| match is_outline {
            true => ends.into_iter().map(|end| Vec::from_iter(ArcId::leading_to(end))).collect(),
            false => tree::walks(problem.network, &ends),
        };
        (search.map(walks), elapsed)
    } else {
        (walks::solve(problem, (solver, care), deadline), began.elapsed())
    };
    let (bound, is_proved) = (search.bound(), search.is_proved());
    let (mut totals, mut walks) = search.best.ok_or(bound)?;
    if !is_outline {
        trim_cases(problem, &mut walks);
        totals = Cover::new(problem, &walks).totals;
        walks = order::by_efficiency(problem.network, walks);
    }
    // The search aims at half of the tolerance, which leaves the rest for a linear solver's own.
    let tolerance = if matches!(problem.goal, Goal::Spend(_)) { to_gain(TOLERANCE) } else { 0 };
    let is_optimal = is_proved || problem.value(totals) - tolerance <= bound;
    Ok(Solution {
        walks,
        totals,
        goal: problem.goal,
        bound,
        is_optimal,
        timed_out: !is_optimal && was_cut_short(elapsed, limit),
        elapsed,
    })
}

/// Cases for a team that adds the best next one each time, until nothing is left to gain.
pub(super) fn one_at_a_time(problem: &Problem, limit: Duration) -> Vec<Walk> {
    let problem = &problem.with_goal(Goal::Spend(MAX_COST));
    if problem.network.is_tree {
        tree::one_at_a_time(problem)
    } else {
        walks::one_at_a_time(problem, Deadline::after(limit))
    }
}
