//! What all the programs share: a variable for each arc that says whether it is covered, and
//! the goal and the demands in terms of those variables.

use good_lp::{
    Constraint, Expression, IntoAffineExpression, ProblemVariables, SolverModel, Variable, variable,
};
use microlp::{SolutionStatus, SolveOptions, SolveOutcome};

use super::values::{Columns, Values};
use crate::model::IdVec;
use crate::plan::network::ArcId;
use crate::plan::problem::{Deadline, Goal, IMPOSSIBLE, Problem, Search, Value};
use crate::plan::units::{Gain, MAX_COST};

/// With weights that sum to 1, the solver's tolerance swallows the light ones. So the target's
/// constraint is in whole numbers up to this.
const TARGET_SCALE: f64 = 1e9;
/// What all gains sum to in an objective.
const OBJECTIVE_SCALE: f64 = 1e6;
/// Costs in long decimals are scaled down to this.
const MAX_COEFFICIENT: f64 = 1e6;

/// What a program may decide about an arc.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub may_cover: bool,
    pub may_omit: bool,
}

impl Choice {
    pub const FREE: Self = Self { may_cover: true, may_omit: true };
}

/// Whether microlp keeps the `covered` variables whole, or solves the linear relaxation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Integrality {
    Integer,
    Relaxed,
}

pub(super) struct Selection<'p> {
    pub problem: &'p Problem<'p>,
    pub variables: ProblemVariables,
    pub constraints: Vec<Constraint>,
    objective: Expression,
    /// Set by [`Self::finish`].
    pub columns: Columns,
    /// `None` for an arc that is ruled out, or is not the first copy of its event.
    pub covered: IdVec<ArcId, Option<Variable>>,
    /// With a target: the gains that a plan may omit, and how much gain it may omit in all.
    optional_gains: Vec<(Variable, Gain)>,
    spare_gain: Gain,
    /// The problem's value for each unit of the objective.
    scale: f64,
    /// The position of the target's or the budget's constraint, and the gain or cost of its unit.
    goal: Option<(usize, f64)>,
}

/// The sum of the terms. Zeros are left out, since microlp would carry them through every pivot.
pub(super) fn weighted_sum(terms: impl IntoIterator<Item = (Variable, f64)>) -> Expression {
    let mut sum = Expression::default();
    for (variable, factor) in terms.into_iter().filter(|&(_, factor)| factor != 0.0) {
        sum.add_mul(factor, variable);
    }
    sum
}

impl<'p> Selection<'p> {
    pub fn new(
        problem: &'p Problem<'p>,
        integrality: Integrality,
        choice: impl Fn(ArcId) -> Choice,
    ) -> Self {
        let network = problem.network;
        let has_variable = |arc| choice(arc).may_cover && network.first_copy(arc) == arc;
        let gains = network.ids().filter(|&arc| has_variable(arc)).map(|arc| network.arc(arc).gain);
        let spare_gain = gains.sum::<Gain>() - problem.need();
        let (mut variables, mut optional_gains) = (ProblemVariables::new(), Vec::new());
        let mut add = |arc| {
            let gain = network.arc(arc).gain;
            let is_fixed =
                !choice(arc).may_omit || problem.required[arc] || gain > spare_gain.max(0);
            let definition = variable().min(is_fixed).max(1);
            let covered = variables.add(match integrality {
                Integrality::Integer => definition.integer(),
                Integrality::Relaxed => definition,
            });
            optional_gains.extend((!is_fixed && gain > 0).then_some((covered, gain)));
            covered
        };
        let covered = network.ids().map(|arc| has_variable(arc).then(|| add(arc))).collect();
        let (constraints, objective, columns, goal) = Default::default();
        Self {
            problem,
            variables,
            constraints,
            objective,
            columns,
            covered,
            optional_gains,
            spare_gain,
            scale: 1.0,
            goal,
        }
    }

    /// The variables of those arcs that may be covered.
    pub fn variables_of(&self, arcs: &[ArcId]) -> impl Iterator<Item = Variable> {
        arcs.iter().filter_map(|&arc| self.covered[arc])
    }

    /// The arcs that may be covered, each with its variable.
    pub fn arcs(&self) -> impl Iterator<Item = (ArcId, Variable)> {
        self.covered.ids().filter_map(|arc| Some((arc, self.covered[arc]?)))
    }

    fn gains(&self) -> impl Iterator<Item = (Variable, Gain)> {
        let gains = self.arcs().map(|(arc, covered)| (covered, self.problem.network.arc(arc).gain));
        gains.filter(|&(_, gain)| gain > 0)
    }

    /// Adds the goal and the demands, given the terms of what the cases cost without writing, and
    /// the number of cases. No variable may be added afterwards.
    pub fn finish(&mut self, mut cost: Vec<(Variable, f64)>, cases: Expression) {
        let problem = self.problem;
        self.columns = Columns::new(
            self.variables.iter_variables_with_def().map(|(variable, _)| variable).collect(),
        );
        cost.extend(
            self.arcs().map(|(arc, covered)| (covered, problem.network.arc(arc).write as f64)),
        );
        let cost_scale =
            cost.iter().map(|(_, factor)| factor / MAX_COEFFICIENT).fold(1.0, f64::max);
        let cost = weighted_sum(cost.iter().map(|&(it, factor)| (it, cost_scale.recip() * factor)));
        for group in &problem.groups {
            self.constraints.push(self.variables_of(group).sum::<Expression>().geq(1));
        }
        self.constraints.extend(problem.max_cases.map(|max| cases.leq(max)));
        match problem.goal {
            Goal::Reach(_) => {
                self.add_target();
                (self.objective, self.scale) = (cost, cost_scale);
            }
            Goal::Spend(budget) => {
                if budget < MAX_COST {
                    self.add_goal(cost.leq(budget as f64 / cost_scale), cost_scale);
                }
                self.scale = (problem.network.total_gain() as f64 / OBJECTIVE_SCALE).max(1.0);
                let terms =
                    self.gains().map(|(covered, gain)| (covered, -(gain as f64) / self.scale));
                self.objective = weighted_sum(terms);
            }
        }
    }

    /// The constraint is written from its nearer end: as gain to reach or, close to the ceiling, as
    /// gain that may be omitted. Either way no coefficient need exceed that distance.
    fn add_target(&mut self) {
        let (gains, spare) = (&self.optional_gains, self.spare_gain);
        let need = gains.iter().map(|(_, gain)| gain).sum::<Gain>() - spare;
        if need <= 0 {
            return;
        }
        let unit = (need.min(spare) as f64 / TARGET_SCALE).max(1.0);
        let rounded = |round: fn(f64) -> f64| {
            weighted_sum(gains.iter().map(|&(it, gain)| (it, round(gain.min(need) as f64 / unit))))
        };
        let constraint = if need <= spare || spare < 0 {
            rounded(f64::ceil).geq((need as f64 / unit).floor())
        } else {
            let sum = rounded(f64::floor);
            let all: f64 = (&sum).linear_coefficients().map(|(_, factor)| factor).sum();
            sum.geq(all - (spare as f64 / unit).ceil())
        };
        self.add_goal(constraint, unit);
    }

    fn add_goal(&mut self, constraint: Constraint, unit: f64) {
        self.goal = Some((self.constraints.len(), unit));
        self.constraints.push(constraint);
    }

    /// What gain is worth in cost, at the margin of a linear solution.
    pub fn price(&self, solution: &microlp::Solution) -> Option<f64> {
        let (position, unit) = self.goal?;
        let slope = solution.duals()?.get(position)?.abs() * self.scale / unit;
        let price = if matches!(self.problem.goal, Goal::Reach(_)) { slope } else { slope.recip() };
        price.is_normal().then_some(price)
    }

    /// A constraint against a selection that reached the target only by rounding: some arc with
    /// gain has to be added to the selection.
    pub fn rounding_cut(&self, values: &Values) -> Option<Constraint> {
        let taken = self.gains().filter(|&(it, _)| values[it] > 0.5).map(|(_, gain)| gain);
        let others = self.gains().map(|(it, _)| it).filter(|&it| values[it] <= 0.5);
        (taken.sum::<Gain>() < self.problem.need()).then(|| others.sum::<Expression>().geq(1))
    }

    /// The least whole value that the solver's bound allows, given its tolerance.
    pub fn bound(&self, objective: f64) -> Value {
        ((objective - 1e-5 - 1e-10 * objective.abs()) * self.scale).ceil() as Value
    }

    /// Runs microlp once. good_lp's own `solve` tells no bound, and takes no limit on branching
    /// nodes, which is what keeps plans repeatable. A relaxation has no `max_nodes`.
    pub fn run(
        &self,
        max_nodes: Option<u64>,
        deadline: Deadline,
    ) -> Result<SolveOutcome, microlp::Error> {
        let mut options = SolveOptions::default();
        options.node_limit = max_nodes;
        options.presolve = max_nodes.is_some();
        options.int_tol = 1e-9;
        let model = self.variables.clone().minimise(&self.objective).using(good_lp::microlp);
        deadline.solve(model.with_all(self.constraints.iter().cloned()).as_inner(), options)
    }

    /// Solves the integer program within `max_nodes` at a time. `offer` gets each solution.
    pub fn solve<P>(
        &mut self,
        max_nodes: u64,
        search: &mut Search<P>,
        offer: impl Fn(&Values, &mut Search<P>),
    ) {
        // Only better plans matter, and then "infeasible" is the proof.
        if search.best.is_some() {
            let cutoff = (search.cutoff() as f64 + 0.5) / self.scale;
            self.constraints.push(self.objective.clone().leq(cutoff));
        }
        while !search.is_over() {
            let outcome = match self.run(Some(max_nodes), search.deadline) {
                Ok(outcome) => outcome,
                Err(microlp::Error::Infeasible) => return search.raise_bound(IMPOSSIBLE),
                // A numerical failure proves nothing; the plan in hand stands.
                Err(_) => return,
            };
            let solution = outcome.solution();
            let proved = solution.filter(|solution| solution.status() == SolutionStatus::Optimal);
            if let Some(bound) =
                proved.map(|solution| solution.objective()).or(outcome.stats().best_bound)
            {
                search.raise_bound(self.bound(bound));
            }
            let Some(values) = solution.map(|it| Values::new(&self.columns, it)) else { return };
            offer(&values, search);
            let Some(cut) = self.rounding_cut(&values).filter(|_| proved.is_some()) else { return };
            self.constraints.push(cut);
        }
    }
}
