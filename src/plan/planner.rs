//! From a request to a problem for the solvers.

use super::builder::{MappedNetwork, NetworkBuilder};
use super::context::{Miss, Request, Reserve};
use super::demands::{Demand, Demands};
use super::network::{ArcId, Walk};
use super::options::{PlanOptions, Solver, Target};
use super::problem::{Goal, IMPOSSIBLE, Problem};
use super::setting::{Audience, Setting};
use super::solve::{Solution, one_at_a_time, solve};
use super::unguarded;
use super::units::{Cost, MAX_COST, TOLERANCE, to_gain, to_share};
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::table::percent;
use crate::evidence::{Ledger, Standing};
use crate::model::{Costs, NodeId};
use crate::score::{Ceiling, Reach, Scores};

/// Why an attempt gave no plan.
pub(super) enum NoPlan {
    /// This target lies above all that new cases can add.
    Target(f64),
    /// No case can meet these demands.
    Demands(Vec<Demand>),
    /// The cheapest plan found is over the budget.
    Budget { cost: f64, proved: bool },
    /// The search found no plan within the limits.
    Limits { proved: bool },
    /// There are too many pairs or triples to cover them all.
    TooManyItems,
}

impl NoPlan {
    pub fn is_proved(&self) -> bool {
        !matches!(self, Self::Budget { proved: false, .. } | Self::Limits { proved: false })
    }
}

/// What every plan for one model, body of evidence and set of constraints shares.
pub(super) struct Planner<'s, 'o> {
    pub scores: &'s Scores<'s>,
    pub options: &'o PlanOptions,
    pub costs: Costs,
    pub ledger: Ledger,
    pub demands: Demands,
    pub reach: Reach,
    pub ceiling: Ceiling,
    pub mapped: MappedNetwork,
    /// Set if `mapped` has only a part of the situations.
    relaxed: Option<MappedNetwork>,
    pub baseline: f64,
    /// Set above strength 1.
    pub reserve: Option<Reserve>,
}

impl<'s, 'o> Planner<'s, 'o> {
    pub fn new(scores: &'s Scores<'s>, options: &'o PlanOptions) -> Result<Self, Error> {
        options.validate()?;
        if options.solver == Solver::Ilp && scores.strength() > 1 {
            let error = Diagnostic::error("the solver `ilp` works at strength 1 only");
            return Err(error.with_help("use `auto` or `greedy`").into());
        }
        let scenarios = &scores.scenarios;
        let ledger = Ledger::new(scenarios, &options.evidence)?;
        let demands = Demands::new(scenarios, options)?;
        let max_steps = options.max_steps.or(scenarios.model.default_max_steps());
        let reach = Reach::new(scenarios, max_steps, |node| demands.is_skipped(scenarios, node));
        let costs = options.costs.over(&scenarios.model.costs);
        let builder = NetworkBuilder {
            scores,
            ledger: &ledger,
            reach: &reach,
            skipped_events: &demands.skipped_events,
            costs: &costs,
            to_end: options.to_end,
        };
        let (mapped, contexts) = (builder.build(), scores.contexts(&ledger.baseline));
        Ok(Self {
            reserve: (scores.strength() > 1)
                .then(|| Reserve::new(scores, &ledger, &mapped, &contexts)),
            relaxed: unguarded::network(&builder, &demands, &mapped),
            mapped,
            ceiling: Ceiling::new(scores, &reach, |node| ledger.has_test(node), &ledger.baseline),
            baseline: scores.confidence(|node| ledger.is_baseline(node), &contexts),
            scores,
            options,
            costs,
            ledger,
            demands,
            reach,
        })
    }

    /// The most confidence that a plan can have: the ceiling, less [`Self::shortfalls`].
    pub fn attainable(&self) -> f64 {
        match &self.reserve {
            Some(reserve) => self.baseline + to_share(reserve.gain),
            None => self.scores.share(|node| self.ledger.is_baseline(node) || self.can_add(node)),
        }
    }

    pub fn can_add(&self, node: NodeId) -> bool {
        !self.ledger.has_test(node) && self.mapped.arc_of[node].is_some()
    }

    pub fn is_blocked(&self, node: NodeId) -> bool {
        self.mapped.blocked[node] && !self.ledger.has_test(node)
    }

    /// What lies below the ceiling, yet out of every plan's reach.
    pub fn shortfalls(&self, audience: Audience) -> Vec<(f64, String)> {
        let share_with =
            |standing| self.scores.share(|node| self.ledger.standing(node) == standing);
        let has_no_end = |node| {
            let is_open = self.reach.is_testable(node) && !self.ledger.has_test(node);
            is_open && !self.is_blocked(node) && !self.can_add(node)
        };
        let no_end = format!("events from which {} finds no end", Setting::ToEnd.name(audience));
        let parts = [
            (share_with(Standing::Failed), "failed events"),
            (share_with(Standing::Flaky), "flaky events"),
            (self.scores.share(|node| self.is_blocked(node)), "events blocked by failed ones"),
            (self.scores.share(has_no_end), &no_end),
        ];
        let positive = parts.into_iter().filter(|(share, _)| *share > 0.0);
        let mut parts: Vec<_> = positive.map(|(share, cause)| (share, cause.to_owned())).collect();
        if self.reserve.is_some() {
            let named: f64 = parts.iter().map(|(share, _)| share).sum();
            let rest = self.ceiling.value - self.attainable() - named;
            let cause = match self.relaxed {
                Some(_) => "orders of events for which no case was found".to_owned(),
                None => "events after failed ones, or too far from an end".to_owned(),
            };
            parts.extend((rest > TOLERANCE).then_some((rest, cause)));
        }
        parts
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let scenarios = &self.scores.scenarios;
        let mut warnings = self.ledger.warnings(scenarios);
        warnings.extend(self.options.costs.warning(&scenarios.model.costs));
        let blocked: Vec<_> = scenarios.ids().filter(|&node| self.is_blocked(node)).collect();
        if !blocked.is_empty() {
            let share = percent(self.scores.share(|node| self.is_blocked(node)));
            let (count, ids) = (counted(blocked.len(), "event"), scenarios.some_ids(&blocked));
            let message = format!("{count} with {share} blocked behind failed events: {ids}");
            let help = "no new case passes through a failed event; mend it and run it again";
            warnings.push(Diagnostic::warning(message).with_help(help));
        }
        warnings
    }

    /// The confidence that a target stands for.
    pub fn level(&self, share: f64) -> f64 {
        if self.options.of_ceiling { share * self.ceiling.value } else { share }
    }

    /// The request's target, as a confidence and not as a share of the ceiling.
    pub fn target(&self) -> Option<Target> {
        let absolute = |share| Target::Share(self.level(share));
        self.options.target.map(|target| target.share().map_or(target, absolute))
    }

    /// Solves the request as it stands.
    pub fn attempt(&self) -> Result<Solution, NoPlan> {
        self.attempt_with(self.target(), self.options.budget)
    }

    /// Solves the request with another budget and target, which is not a share of the ceiling.
    pub fn attempt_with(
        &self,
        target: Option<Target>,
        budget: Option<f64>,
    ) -> Result<Solution, NoPlan> {
        let PlanOptions { solver, time_limit, .. } = *self.options;
        let limit = self.limit(budget);
        let problem = self.problem_on(&self.mapped, target, budget)?;
        let relaxed =
            self.relaxed.as_ref().map(|it| self.problem_on(it, target, budget)).transpose()?;
        let solve = |solver| {
            let outcome = match self.in_context(&problem, target, solver) {
                Some(request) => request.solve(time_limit),
                None => solve(&problem, (solver, self.options.care), time_limit)
                    .map_err(Miss::NoneFound),
            };
            let Some(relaxed) = &relaxed else { return outcome };
            // No level of confidence is above that of the events.
            let of_events = self.scores.share(|node| self.ledger.has_test(node));
            let slack = self.reserve.as_ref().map_or(0.0, |_| (of_events - self.baseline).max(0.0));
            unguarded::with_true_bound(outcome, relaxed, to_gain(slack), self.options)
        };
        let mut outcome = solve(solver);
        // The greedy plan may be over the budget while a cheaper plan fits.
        let may_fit = |found: &Solution| found.totals.cost > limit && found.bound <= limit;
        if solver == Solver::Greedy && outcome.as_ref().is_ok_and(may_fit) {
            outcome = solve(Solver::Auto);
        }
        match outcome {
            Ok(solution) if solution.totals.cost > limit => Err(NoPlan::Budget {
                cost: self.mapped.unit.value(solution.totals.cost),
                proved: solution.bound > limit,
            }),
            Ok(solution) => Ok(solution),
            Err(Miss::NoneFound(bound)) => Err(NoPlan::Limits { proved: bound == IMPOSSIBLE }),
            Err(Miss::TooManyItems) => Err(NoPlan::TooManyItems),
        }
    }

    /// Cases for a team that adds the best next one each time. `level` has to be within reach.
    pub fn one_at_a_time(&self, level: f64) -> Result<Vec<Walk>, NoPlan> {
        let problem = self.problem_on(&self.mapped, Some(Target::Share(level)), None)?;
        Ok(match self.in_context(&problem, None, Solver::Greedy) {
            Some(request) => request.one_at_a_time(self.options.time_limit),
            None => one_at_a_time(&problem, self.options.time_limit),
        })
    }

    fn in_context<'r>(
        &'r self,
        problem: &'r Problem,
        target: Option<Target>,
        solver: Solver,
    ) -> Option<Request<'r>> {
        let (reserve, wants_all) = (self.reserve.as_ref()?, target == Some(Target::Max));
        Some(Request {
            scores: self.scores,
            mapped: &self.mapped,
            reserve,
            problem,
            wants_all,
            solver,
            care: self.options.care,
        })
    }

    fn limit(&self, budget: Option<f64>) -> Cost {
        budget.map_or(MAX_COST, |budget| self.mapped.unit.count_budget(budget))
    }

    /// With a target, the budget is no part of the problem: the cheapest plan is within it or
    /// none is.
    fn problem_on<'n>(
        &self,
        mapped: &'n MappedNetwork,
        target: Option<Target>,
        budget: Option<f64>,
    ) -> Result<Problem<'n>, NoPlan> {
        let (network, cases) = (&mapped.network, self.options.cases);
        let goal = match target {
            Some(Target::Share(level)) => {
                let need = to_gain((level - self.baseline - TOLERANCE).max(0.0));
                if need > self.reserve.as_ref().map_or(network.total_gain(), |it| it.gain) {
                    return Err(NoPlan::Target(level));
                }
                Goal::Reach(need)
            }
            None if budget.is_some() || cases.is_some() => Goal::Spend(self.limit(budget)),
            Some(Target::Max) | None => Goal::Reach(0),
        };
        let is_required = |arc| {
            self.can_add(mapped.node_of[arc])
                && (self.demands.all || target == Some(Target::Max) && network.arc(arc).gain > 0)
        };
        let max_cases = cases.map(|max| u32::try_from(max).unwrap_or(u32::MAX));
        let required = network.ids().map(|arc| network.first_copy(arc) == arc && is_required(arc));
        let required = required.collect();
        Ok(Problem::new(network, goal, max_cases, required, self.open_demands(mapped)?))
    }

    /// For each demand that no existing test meets, the arcs that would meet it.
    fn open_demands(&self, mapped: &MappedNetwork) -> Result<Vec<Vec<ArcId>>, NoPlan> {
        let (mut open, mut impossible) = (Vec::new(), Vec::new());
        for demand in &self.demands.list {
            let nodes = demand.nodes.iter();
            let arcs: Vec<_> = nodes.clone().filter_map(|&n| mapped.arc_of[n]).collect();
            match arcs.is_empty() {
                _ if nodes.clone().any(|&node| self.ledger.has_test(node)) => {}
                true => impossible.push(demand.clone()),
                false => open.push(arcs),
            }
        }
        if impossible.is_empty() { Ok(open) } else { Err(NoPlan::Demands(impossible)) }
    }
}
