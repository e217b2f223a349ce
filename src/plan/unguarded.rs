//! Bounds for a model with too many situations to list.
//!
//! The solvers see only a part of its situations, so their bounds hold only in that part. Every plan
//! of the model, though, is a plan without its guards too, so a bound there is a true one.

use super::builder::{MappedNetwork, NetworkBuilder};
use super::context::Miss;
use super::demands::Demands;
use super::options::{PlanOptions, Solver};
use super::problem::{Goal, Problem};
use super::solve::{Solution, solve};
use super::units::{Gain, TOLERANCE, to_gain};
use crate::score::Reach;

/// `None` if the solvers see all situations.
pub(super) fn network(
    builder: &NetworkBuilder,
    demands: &Demands,
    mapped: &MappedNetwork,
) -> Option<MappedNetwork> {
    let scenarios = &builder.scores.scenarios;
    let sample = scenarios.model.sample()?;
    // An event to which no way was found stays in, since there may be one.
    let is_closed = |node| {
        demands.is_skipped(scenarios, node) || sample.is_impossible(scenarios.node(node).event)
    };
    let reach = Reach::along(scenarios, scenarios.unguarded(), builder.reach.max_steps, is_closed);
    Some(NetworkBuilder { reach: &reach, ..*builder }.build_unguarded(mapped.unit))
}

/// Replaces the bound of a search in the part, and what followed from it. `relaxed` is the same
/// request on the network without guards, and `slack` is what new cases can gain there from events
/// that have a test.
pub(super) fn with_true_bound(
    outcome: Result<Solution, Miss>,
    relaxed: &Problem,
    slack: Gain,
    options: &PlanOptions,
) -> Result<Solution, Miss> {
    let goal = match relaxed.goal {
        Goal::Reach(need) => Goal::Reach((need - slack).clamp(0, relaxed.network.total_gain())),
        budget => budget,
    };
    let bound = match (
        solve(&relaxed.with_goal(goal), (Solver::Greedy, options.care), options.time_limit / 8),
        goal,
    ) {
        (Ok(solution), Goal::Spend(_)) => solution.bound - slack,
        (Ok(Solution { bound, .. }) | Err(bound), _) => bound,
    };
    match outcome {
        Ok(solution) => {
            let value = relaxed.value(solution.totals);
            let tolerance = if matches!(goal, Goal::Spend(_)) { to_gain(TOLERANCE) } else { 0 };
            let is_optimal = value - tolerance <= bound;
            let timed_out = solution.timed_out && !is_optimal;
            Ok(Solution { bound: bound.min(value), is_optimal, timed_out, ..solution })
        }
        Err(Miss::NoneFound(_)) => Err(Miss::NoneFound(bound)),
        Err(other) => Err(other),
    }
}
