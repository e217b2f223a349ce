//! A finished plan, in the model's terms.

use std::borrow::Cow;
use std::time::Duration;

use foldhash::HashSet;
use rust_decimal::Decimal;

use super::coverage::Coverage;
use super::deadline::overrun;
use super::network::Walk;
use super::options::Solver;
use super::planner::Planner;
use super::problem::Goal;
use super::rerun::{Rerun, reruns};
use super::setting::Audience;
use super::solve::Solution;
use super::title;
use super::units::{TOLERANCE, to_share};
use crate::base::diagnostic::Diagnostic;
use crate::base::fingerprint::Fingerprint;
use crate::base::table::percent;
use crate::evidence::{Standing, Walker};
use crate::model::{Costs, EventId, IdVec, Model, NodeId};
use crate::score::{Ceiling, Item, Levels, Prefix, Scores};
use crate::suite::{Case, Suite};

/// What is proved about the best plan there is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    LeastCost(f64),
    MostConfidence(f64),
}

impl Bound {
    pub(super) fn of(planner: &Planner, solution: &Solution, cost: f64, confidence: f64) -> Self {
        match (solution.goal, solution.is_optimal) {
            (Goal::Reach(_), true) => Self::LeastCost(cost),
            (Goal::Reach(_), false) => Self::LeastCost(planner.mapped.unit.value(solution.bound)),
            (Goal::Spend(_), true) => Self::MostConfidence(confidence),
            (Goal::Spend(_), false) => {
                Self::MostConfidence(planner.baseline + to_share(-solution.bound))
            }
        }
    }

    pub(super) fn value(self) -> f64 {
        match self {
            Self::LeastCost(bound) | Self::MostConfidence(bound) => bound,
        }
    }
}

/// The cases to write next, and what they add and cost.
#[derive(Debug)]
pub struct Plan<'s> {
    pub(crate) scores: &'s Scores<'s>,
    cases: Vec<PlannedCase<'s>>,
    baseline: f64,
    confidence: f64,
    cost: f64,
    is_optimal: bool,
    warnings: Vec<Diagnostic>,
    /// The cases that bring back what has expired. The baseline counts on them.
    pub(crate) reruns: Vec<Rerun>,
    pub(crate) checkable: f64,
    pub(crate) coverage: Coverage,
    /// What is left of the budget, where it has bought all that there is.
    pub(crate) unspent: Option<f64>,
    pub(crate) ceiling: Ceiling,
    /// The share that failed events block.
    pub(crate) blocked: f64,
    /// Each share below the ceiling that no plan can reach, with its cause as the command words it.
    pub(crate) shortfalls: Vec<(f64, String)>,
    pub(crate) bound: Bound,
    pub(crate) costs: Costs,
    pub(crate) solver: Solver,
    pub(crate) timed_out: bool,
    pub(crate) elapsed: Duration,
}

/// A path from the start to a terminating node.
#[derive(Clone, Debug)]
pub struct PlannedCase<'s> {
    scores: &'s Scores<'s>,
    /// Each step's node, and whether this case is the first to cover it.
    pub(crate) steps: Vec<(NodeId, bool)>,
    /// Above strength 1, what each step adds.
    step_gains: Vec<f64>,
    /// Steps past the unfolded tree, which only lead to the end of the session.
    ending: Vec<EventId>,
    gain: f64,
    cost: f64,
    /// Before [`Costs::in_unit`], so that sums are exact.
    pub(super) exact_cost: Decimal,
}

impl<'s> Plan<'s> {
    pub(super) fn new(planner: &Planner<'s, '_>, solution: Solution) -> Self {
        let Planner { scores, ledger, baseline, .. } = planner;
        let cases = cases(planner, &solution.walks);
        let coverage = Coverage::new(scores, ledger, cases.iter().map(|it| &it.steps));
        let confidence = scores.confidence(|node| coverage.has[node], &coverage.contexts);
        let is_checked = |node| match ledger.is_baseline(node) {
            true => ledger.is_passed(node) || ledger.is_checked_by_suite(node),
            false => coverage.has[node] && scores.scenarios.event(node).has_check(),
        };
        let checkable = scores.confidence(is_checked, &coverage.contexts);
        let cost =
            cases.iter().fold(Decimal::ZERO, |sum, case| sum.saturating_add(case.exact_cost));
        let cost = planner.costs.in_unit(cost);
        let mut warnings = planner.warnings();
        warnings.extend(overrun(solution.elapsed, planner.options.time_limit));
        if checkable < confidence - TOLERANCE {
            let (checkable, planned) = (percent(checkable), percent(confidence));
            let lacking = scores.scenarios.ids().filter(|&it| coverage.has[it] && !is_checked(it));
            let ids = scores.scenarios.some_ids(&Vec::from_iter(lacking));
            let message = format!(
                "only {checkable} of the planned {planned} is checkable; no check is known for {ids}"
            );
            let help = "a step earns nothing in a run without a check, such as `output` or \
                        `status`; add checks to the model's events or to the suite, or add \
                        `verify` for a person";
            let command_help = format!("{help}, or let `run --record` fill them in");
            warnings
                .push(Diagnostic::warning(message).with_help(help).with_command_help(command_help));
        }
        Self {
            scores,
            cases,
            baseline: *baseline,
            confidence,
            cost,
            is_optimal: solution.is_optimal,
            warnings,
            reruns: reruns(scores, ledger, &planner.costs),
            checkable,
            coverage,
            unspent: planner.options.budget.map(|budget| budget - cost).filter(|&left| {
                let is_spent = matches!(solution.goal, Goal::Spend(_));
                is_spent && left > 0.0 && confidence >= planner.attainable() - TOLERANCE
            }),
            ceiling: planner.ceiling,
            blocked: scores.share(|node| planner.is_blocked(node)),
            shortfalls: planner.shortfalls(Audience::Command),
            bound: Bound::of(planner, &solution, cost, confidence),
            costs: planner.costs.clone(),
            solver: planner.options.solver,
            timed_out: solution.timed_out,
            elapsed: solution.elapsed,
        }
    }

    /// The cases, listed so that each adds the most confidence for its cost.
    pub fn cases(&self) -> &[PlannedCase<'s>] {
        &self.cases
    }

    /// The baseline plus the gains of the cases.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The share of events that are then covered, that of pairs, and at strength 3 that of triples.
    /// `None` for a tree or an unfolded model.
    pub fn by_strength(&self) -> Option<Vec<f64>> {
        self.levels().map(|levels| levels.shares().to_vec())
    }

    pub(crate) fn levels(&self) -> Option<Levels> {
        self.coverage.levels(self.scores)
    }

    /// The share that had passed, was written, or only needed a rerun before this plan.
    pub fn baseline(&self) -> f64 {
        self.baseline
    }

    /// The confidence with everything tested that can be.
    pub fn ceiling(&self) -> f64 {
        self.ceiling.value
    }

    /// The cost of all cases, in the model's unit.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether it is proved that no plan is better.
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }

    /// For a target, a cost that no plan undercuts. For a budget or a number of cases alone, a
    /// confidence that no plan exceeds.
    pub fn bound(&self) -> f64 {
        self.bound.value()
    }

    /// What the plan cannot deliver, and which evidence it could not use.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The cases with their findings and checks, ready to run or to save.
    pub fn to_suite(&self) -> Suite {
        let model = self.scores.scenarios.model;
        let walker = Walker::new(model);
        let case = |case: &PlannedCase| {
            Case::planned(case.id(), case.events().map(|event| walker.step_for(event)).collect())
        };
        suite_of(self.scores, self.cases.iter().map(case).collect())
    }
}

/// A suite that remembers what its cases were chosen by.
pub(crate) fn suite_of(scores: &Scores, cases: Vec<Case>) -> Suite {
    let model = scores.scenarios.model;
    let suite = Suite::new(model.name.clone(), model.path(), cases);
    let measure = Some(scores.measure()).filter(|&measure| measure != model.measure);
    let measure = measure.map(|measure| measure.to_string());
    let strength = Some(scores.asked_strength).filter(|&it| it != model.strength);
    Suite { measure, strength, planned: Some(suite.ids_fingerprint()), ..suite }
}

/// The cases with their exact costs and gains.
pub(super) fn cases<'s>(planner: &Planner<'s, '_>, walks: &[Walk]) -> Vec<PlannedCase<'s>> {
    let Planner { scores, mapped, costs, ledger, .. } = planner;
    let mut is_new = IdVec::filled(false, scores.scenarios.len());
    let mut covered = planner.reserve.as_ref().map(|reserve| reserve.known.clone());
    let case = |walk: &Walk| {
        let nodes = walk.iter().map(|&arc| mapped.node_of[arc]);
        let mut first =
            |node| !ledger.has_test(node) && !std::mem::replace(&mut is_new[node], true);
        let steps: Vec<_> = nodes.map(|node| (node, first(node))).collect();
        let ending = steps.last().and_then(|(node, _)| mapped.endings.get(node).cloned());
        let mut case = PlannedCase {
            scores,
            steps,
            step_gains: Vec::new(),
            ending: ending.unwrap_or_default(),
            gain: 0.0,
            cost: 0.0,
            exact_cost: costs.case,
        };
        for &(node, _) in case.steps.iter().filter(|(_, is_first)| *is_first) {
            case.gain += scores.gain(node);
            case.exact_cost = case.exact_cost.saturating_add(costs.write);
        }
        if let Some(covered) = &mut covered {
            case.step_gains = gains_in_context(planner, &case.steps, covered);
            case.gain = case.step_gains.iter().sum();
        }
        let step_cost = |event| costs.of_step(case.model().event(event).cost());
        case.exact_cost =
            case.events().map(step_cost).fold(case.exact_cost, Decimal::saturating_add);
        case.cost = costs.in_unit(case.exact_cost);
        case
    };
    walks.iter().map(case).collect()
}

fn gains_in_context(
    planner: &Planner,
    steps: &[(NodeId, bool)],
    covered: &mut HashSet<Item>,
) -> Vec<f64> {
    let (scores, mut prefix) = (planner.scores, Prefix::new(planner.scores.strength()));
    let gain = |&(node, is_new): &(NodeId, bool)| {
        let mut gain = if is_new { scores.item_gain(Item::event(node)) } else { 0.0 };
        if planner.ledger.standing(node) != Standing::Flaky {
            prefix.each_item(node, |item| {
                gain += if covered.insert(item) { scores.item_gain(item) } else { 0.0 };
            });
        }
        prefix.push(node);
        gain
    };
    steps.iter().map(gain).collect()
}

pub(crate) fn case_id(model: &Model, events: &[EventId]) -> String {
    let name = events.last().map_or("", |&event| model.event_name(event));
    let path = events.iter().map(|&event| model.event_id(event));
    format!("{}-{}", slug(name), Fingerprint::of_lines(path))
}

impl<'s> PlannedCase<'s> {
    /// The name of the last event, and a hash of the path. It does not change with
    /// probabilities, costs or checks.
    pub fn id(&self) -> String {
        case_id(self.model(), &Vec::from_iter(self.events()))
    }

    /// The ids of the model's events, in order.
    pub fn path(&self) -> impl Iterator<Item = Cow<'s, str>> {
        self.events().map(|event| self.model().event_id(event))
    }

    /// The confidence that this case adds to those before it.
    pub fn gain(&self) -> f64 {
        self.gain
    }

    /// What this case costs after those before it.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// What the case is for. One that adds nothing is named by its last event.
    pub(crate) fn title(&self) -> String {
        let adds_nothing = self.gains().next().is_none();
        let last = self.steps.last().filter(|_| adds_nothing).map(|&(node, _)| (node, 0.0));
        title::of(&self.scores.scenarios, self.gains().chain(last))
    }

    /// The nodes that it adds something at, in order, with what each adds.
    pub(crate) fn gains(&self) -> impl Iterator<Item = (NodeId, f64)> {
        let steps = self.steps.iter().enumerate();
        steps.filter_map(|(index, &(node, _))| Some((node, self.step_gain(index)?)))
    }

    /// What the step at this index adds, if it is the first to cover anything.
    pub(crate) fn step_gain(&self, index: usize) -> Option<f64> {
        let &(node, is_new) = self.steps.get(index)?;
        match self.step_gains.get(index) {
            Some(&gain) => (is_new || gain > 0.0).then_some(gain),
            None => is_new.then(|| self.scores.gain(node)),
        }
    }

    pub(crate) fn events(&self) -> impl DoubleEndedIterator<Item = EventId> {
        let scenarios = &self.scores.scenarios;
        self.steps
            .iter()
            .map(|&(node, _)| scenarios.node(node).event)
            .chain(self.ending.iter().copied())
    }

    fn model(&self) -> &'s Model {
        self.scores.scenarios.model
    }
}

/// Up to 32 ASCII letters, digits and hyphens, which suit file names and test names anywhere.
fn slug(name: &str) -> String {
    const MAX_LENGTH: usize = 32;
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(MAX_LENGTH);
    match slug.trim_end_matches('-') {
        "" => "case".to_owned(),
        slug => slug.to_owned(),
    }
}
