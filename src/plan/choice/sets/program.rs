//! The integer program: each item is in a chosen set, or else is missed.

use good_lp::{Constraint, Expression, ProblemVariables, SolverModel, Variable, variable};
use microlp::{SolutionStatus, SolveOptions};

use super::instance::{Instance, Search};
use super::reduce::Core;
use crate::plan::problem::{Goal, IMPOSSIBLE, Value};
use crate::plan::units::MAX_COST;

/// What the largest sum of gains, and the largest cost, are scaled down to.
const SCALE: f64 = 1e6;
/// Equally good choices are cut off one at a time, and there may be very many.
const MAX_CUTS: usize = 32;

struct Program {
    variables: ProblemVariables,
    /// Whether each set is chosen. They are the first of the variables.
    chosen: Vec<Variable>,
    constraints: Vec<Constraint>,
    objective: Expression,
    /// What 1 in the objective is worth.
    unit: f64,
}

/// Looks for a better choice than the best so far, within `max_nodes` of branching at a time.
pub(super) fn solve(core: &Core, max_nodes: u64, search: &mut Search) {
    let mut program = Program::new(core);
    let unit = program.unit;
    // Only better choices matter, and then "infeasible" is the proof.
    if search.best.is_some() {
        let cutoff = (search.cutoff() - core.offset()) as f64 + 0.5;
        program.constraints.push(program.objective.clone().leq(cutoff / unit));
    }
    for _ in 0..=MAX_CUTS {
        if search.is_over() {
            return;
        }
        let mut options = SolveOptions::default();
        (options.node_limit, options.int_tol) = (Some(max_nodes), 1e-9);
        let model = program.variables.clone().minimise(&program.objective).using(good_lp::microlp);
        let model = model.with_all(program.constraints.iter().cloned());
        let outcome = match search.deadline.solve(model.as_inner(), options) {
            Ok(outcome) => outcome,
            Err(microlp::Error::Infeasible) => return search.raise_bound(IMPOSSIBLE),
            // A numerical failure proves nothing; the choice in hand stands.
            Err(_) => return,
        };
        let solution = outcome.solution();
        let proved = solution.filter(|it| it.status() == SolutionStatus::Optimal);
        if let Some(bound) = proved.map(|it| it.objective()).or(outcome.stats().best_bound) {
            let bound = ((bound - 1e-5 - 1e-10 * bound.abs()) * unit).ceil() as Value;
            search.raise_bound(core.offset().saturating_add(bound));
        }
        let Some(solution) = solution else { return };
        let is_chosen: Vec<_> = solution.iter().map(|(_, value)| value > 0.5).collect();
        let (sets, others): (Vec<u32>, Vec<u32>) =
            (0..program.chosen.len() as u32).partition(|&set| is_chosen[set as usize]);
        let Some(totals) = core.instance.totals(&sets) else { return };
        core.offer(totals, &sets, search);
        if proved.is_none() {
            return;
        }
        // Within its tolerance, the solver may take a choice that is just beyond a limit, or just
        // short of the cutoff. A better one then has another set, or else lacks one of these.
        let wants_more = match core.limits.goal {
            Goal::Reach(need) => totals.gain < need,
            Goal::Spend(budget) => totals.cost <= budget,
        };
        program.constraints.push(match wants_more {
            true => program.count(&others).geq(1),
            false => program.count(&sets).leq(sets.len() as f64 - 1.0),
        });
    }
}

impl Program {
    fn new(core: &Core) -> Self {
        let Instance { items, sets, costs } = &core.instance;
        let mut variables = ProblemVariables::new();
        let chosen = variables.add_vector(variable().binary(), sets.len());
        let (constraints, objective) = Default::default();
        let mut program = Self { variables, chosen, constraints, objective, unit: 1.0 };

        let total = core.instance.total_gain();
        let spare = total - core.limits.need();
        let gain_unit = (spare as f64 / SCALE).max(1.0);
        let mut missed_gain = Expression::default();
        for (item, coverers) in items.iter().zip(&core.coverers) {
            let mut covered = program.count(coverers);
            if !item.is_required {
                let missed = program.variables.add(variable().min(0).max(1));
                missed_gain.add_mul(item.gain as f64 / gain_unit, missed);
                covered += missed;
            }
            program.constraints.push(covered.geq(1));
        }
        let cost_unit = (costs.iter().max().map_or(0.0, |&it| it as f64) / SCALE).max(1.0);
        let priced = program.chosen.iter().zip(costs).filter(|(_, cost)| **cost > 0);
        let cost: Expression = priced.map(|(&set, &cost)| cost as f64 / cost_unit * set).sum();
        if let Some(max) = core.limits.max_sets {
            program.constraints.push(program.chosen.iter().sum::<Expression>().leq(max as f64));
        }
        // The limits are a little wide, so that rounding never shuts out a choice that meets them.
        match core.limits.goal {
            Goal::Reach(need) => {
                let limit = (need > 0).then(|| missed_gain.leq(spare as f64 / gain_unit + 1e-4));
                program.constraints.extend(limit);
                (program.objective, program.unit) = (cost, cost_unit);
            }
            Goal::Spend(budget) => {
                let limit = (budget < MAX_COST).then(|| cost.leq(budget as f64 / cost_unit + 1e-4));
                program.constraints.extend(limit);
                (program.objective, program.unit) = (missed_gain, gain_unit);
            }
        }
        program
    }

    /// How many of these sets are chosen.
    fn count(&self, sets: &[u32]) -> Expression {
        sets.iter().map(|&set| self.chosen[set as usize]).sum()
    }
}
