//! The cases to write, as instructions.

use std::borrow::Cow;

use serde::Serialize;

use super::features::Features;
use super::{explain, notes, steps};
use crate::base::diagnostic::counted;
use crate::base::interrupt;
use crate::base::page::{Block, Item, Report, Streamed, priced, status_word};
use crate::base::table::{Cell, Table, percent};
use crate::plan::{Bound, Explanation, Plan, PlannedCase, Rerun};
use crate::score::{Levels, MAX_STRENGTH};

pub(crate) struct PlanReport<'p> {
    pub plan: &'p Plan<'p>,
    pub explanations: Vec<Explanation>,
}

#[derive(Serialize)]
struct Document<'p, C> {
    measure: String,
    confidence: f64,
    #[serde(flatten)]
    strength: notes::Strength,
    baseline: f64,
    checkable: f64,
    ceiling: f64,
    unknown: f64,
    unassigned: f64,
    blocked: f64,
    cost: f64,
    unit: Option<&'p str>,
    status: &'static str,
    bound: f64,
    timed_out: bool,
    solver: String,
    solve_seconds: f64,
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    explanations: Vec<explain::ExplanationRow<'p>>,
    rerun: Vec<RerunRow<'p>>,
    exposure: Option<f64>,
    cases: C,
}

#[derive(Serialize)]
struct RerunRow<'p> {
    #[serde(flatten)]
    row: Row<'p>,
    /// The existing test to run, if the case is one.
    test: Option<&'p str>,
}

#[derive(Serialize)]
struct Row<'p> {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    path: Vec<Cow<'p, str>>,
    gain: f64,
    cost: f64,
}

impl<'p> Row<'p> {
    fn new(case: &PlannedCase<'p>) -> Self {
        let (id, title) = (case.id(), Some(case.title()));
        Self { id, title, path: case.path().collect(), gain: case.gain(), cost: case.cost() }
    }
}

impl PlanReport<'_> {
    fn priced(&self, cost: f64) -> String {
        priced(cost, self.plan.costs.unit.as_deref())
    }

    fn exposure(&self, confidence: f64) -> Option<f64> {
        self.plan.scores.at_risk(1.0 - confidence, 0.0).exposure
    }

    fn rerun_row<'r>(&'r self, rerun: &'r Rerun) -> RerunRow<'r> {
        let scenarios = &self.plan.scores.scenarios;
        let path =
            rerun.nodes.iter().map(|&node| scenarios.model.event_id(scenarios.node(node).event));
        let (test, gain, cost) = (rerun.case.test.as_deref(), rerun.gain, rerun.cost);
        let id = test.filter(|_| rerun.case.by_path).unwrap_or(&rerun.case.id).to_owned();
        RerunRow { row: Row { id, title: None, path: path.collect(), gain, cost }, test }
    }

    fn reruns(&self) -> Option<Block> {
        let reruns = &self.plan.reruns;
        let item = |rerun: &Rerun| {
            let name = rerun
                .case
                .test
                .as_ref()
                .map_or(rerun.case.id.clone(), |it| format!("the test {it}"));
            let text = format!(
                "{name} brings back {} and costs {}",
                percent(rerun.gain),
                self.priced(rerun.cost)
            );
            Item { number: None, text, details: Vec::new() }
        };
        (!reruns.is_empty()).then(|| Block::List {
            heading: format!("First run {} again", counted(reruns.len(), "case")),
            items: reruns.iter().map(item).collect(),
            closing: Some("Their passes have expired. They need no writing.".into()),
        })
    }

    fn instructions(&self, number: usize, case: &PlannedCase) -> Block {
        let scenarios = &self.plan.scores.scenarios;
        let model = scenarios.model;
        let step = |(index, event)| {
            let written = model.event(event);
            let mut details = steps::details(written.description(), &written.script());
            details.extend(written.guard().map(|guard| ("when", guard.to_owned())));
            let actions = Some(written.actions()).filter(|actions| !actions.is_empty());
            details.extend(actions.map(|actions| ("sets", actions.join("; "))));
            let gain =
                case.step_gain(index).map_or(String::new(), |it| format!("  (+{})", percent(it)));
            Item {
                number: Some(index + 1),
                text: format!("{}{gain}", model.event_name(event)),
                details,
            }
        };
        let closing = case.events().last().map(|last| {
            let state = model.state_name(model.ends(last).1);
            let state = state.map_or(String::new(), |state| format!(", in the state `{state}`"));
            format!("Ends at `{}`{state}.", model.event_id(last))
        });
        let (id, gain, cost) = (case.id(), percent(case.gain()), self.priced(case.cost()));
        Block::List {
            heading: format!("Case {number}: {} ({id}) adds {gain} and costs {cost}", case.title()),
            items: case.events().enumerate().map(step).collect(),
            closing,
        }
    }

    fn notes(&self, levels: Option<Levels>) -> Vec<String> {
        let (plan, strength) = (self.plan, self.plan.scores.strength());
        let can_deepen = levels.is_some() && strength < MAX_STRENGTH;
        let unspent = plan.unspent.filter(|_| can_deepen);
        let unspent = unspent.map(|left| notes::unspent(plan.scores, &self.priced(left)));
        unspent
            .into_iter()
            .chain(notes::with_estimates(plan.scores, levels, &plan.ceiling))
            .collect()
    }

    fn summary(&self, levels: Option<Levels>) -> Block {
        let plan = self.plan;
        let steps = plan.cases().iter().map(|case| case.events().count()).sum();
        let size = format!("{}, {}", counted(plan.cases().len(), "case"), counted(steps, "step"));
        let (confidence, checkable) = (percent(plan.confidence()), percent(plan.checkable));
        let features = Features::of(plan.scores, plan.cases().iter().flat_map(PlannedCase::gains));
        let first = Some(("Confidence", notes::of_ceiling(plan.confidence(), plan.ceiling())));
        let facts = [
            (plan.baseline() > 0.0).then(|| ("Baseline", percent(plan.baseline()))),
            (!plan.reruns.is_empty()).then(|| {
                let [gain, cost] = [|it: &Rerun| it.gain, |it: &Rerun| it.cost]
                    .map(|part| plan.reruns.iter().map(part).sum());
                (
                    "Reruns",
                    format!(
                        "{} of the baseline, for a further {}",
                        percent(gain),
                        self.priced(cost)
                    ),
                )
            }),
            (checkable != confidence).then_some(("Checkable", checkable)),
            Some(("Cost", format!("{} for {size}", self.priced(plan.cost())))),
            (!features.0.is_empty()).then(|| ("Adds", features.in_words())),
            plan.scores.valuation().and_then(|valuation| {
                let from = valuation.sum(self.exposure(plan.baseline())?);
                let to = valuation.each_period(self.exposure(plan.confidence())?);
                Some(("Exposure", format!("from {from} to {to}")))
            }),
            Some((
                "Status",
                proof(
                    plan.bound,
                    plan.is_optimal(),
                    plan.timed_out,
                    (plan.cost(), plan.confidence()),
                    plan.costs.unit.as_deref(),
                ),
            )),
            Some(("Ceiling", percent(plan.ceiling()))),
            notes::shares("Held back", &plan.ceiling.held_back()),
            notes::shares("Out of reach", &plan.shortfalls),
        ];
        Block::Facts(
            [first].into_iter().chain(notes::levels(levels)).chain(facts).flatten().collect(),
        )
    }
}

/// The status, and what is proved about the best plan there is.
pub(super) fn proof(
    bound: Bound,
    is_optimal: bool,
    timed_out: bool,
    (cost, confidence): (f64, f64),
    unit: Option<&str>,
) -> String {
    let claim = match bound {
        Bound::LeastCost(_) if is_optimal => "no plan is cheaper".to_owned(),
        Bound::MostConfidence(_) if is_optimal => "no plan gives more".to_owned(),
        Bound::LeastCost(bound) => {
            let gap = percent((cost - bound) / cost);
            format!("no plan costs less than {} (a gap of {gap})", priced(bound, unit))
        }
        Bound::MostConfidence(bound) => {
            let gap = (bound - confidence) * 100.0;
            format!("no plan gives more than {} (a gap of {gap:.2} points)", percent(bound))
        }
    };
    let timed_out = match timed_out {
        true if interrupt::is_requested() => "; the search was interrupted",
        true => "; the time limit ended the search",
        false => "",
    };
    format!("{}: {claim}{timed_out}", status_word(is_optimal))
}

impl Report for PlanReport<'_> {
    fn document(&self) -> impl Serialize {
        let (plan, levels) = (self.plan, self.plan.levels());
        Document {
            measure: plan.scores.measure().to_string(),
            confidence: plan.confidence(),
            strength: notes::Strength::new(plan.scores, levels),
            baseline: plan.baseline(),
            checkable: plan.checkable,
            ceiling: plan.ceiling(),
            unknown: plan.ceiling.unknown,
            unassigned: plan.ceiling.unassigned,
            blocked: plan.blocked,
            cost: plan.cost(),
            unit: plan.costs.unit.as_deref(),
            status: status_word(plan.is_optimal()),
            bound: plan.bound(),
            timed_out: plan.timed_out,
            solver: plan.solver.to_string(),
            solve_seconds: plan.elapsed.as_secs_f64(),
            notes: self.notes(levels),
            explanations: self.explanations.iter().map(explain::ExplanationRow::from).collect(),
            rerun: plan.reruns.iter().map(|rerun| self.rerun_row(rerun)).collect(),
            exposure: self.exposure(plan.confidence()),
            cases: Streamed(|| plan.cases().iter().map(Row::new)),
        }
    }

    fn table(&self) -> Table {
        let mut confidence = self.plan.baseline();
        let row = |case: &PlannedCase| {
            confidence += case.gain();
            [
                Cell::text(case.id()),
                Cell::text(case.path().collect::<Vec<_>>().join(" > ")),
                Cell::Share(case.gain()),
                Cell::Exact(case.cost()),
                Cell::Share(confidence),
            ]
        };
        let columns = [
            ("id", "Case"),
            ("path", "Path"),
            ("gain", "Adds"),
            ("cost", "Cost"),
            ("confidence", "Confidence"),
        ];
        Table::new(columns, self.plan.cases().iter().map(row))
    }

    /// The summary comes last, where it is still on the screen after a long plan.
    fn blocks(&self) -> impl Iterator<Item = Block> {
        let (plan, levels) = (self.plan, self.plan.levels());
        let reason = match plan.bound {
            Bound::LeastCost(_) => "No new case is needed.",
            Bound::MostConfidence(_) => "No new case fits the limits and adds anything.",
        };
        let nothing = plan.cases().is_empty().then(|| Block::Text(reason.into()));
        let cases = (1..).zip(plan.cases()).map(|(number, case)| self.instructions(number, case));
        let explanations =
            self.explanations.iter().map(|explanation| explain::block(explanation, plan));
        std::iter::once(notes::title(plan.scores, "cases to write"))
            .chain(self.reruns())
            .chain(nothing)
            .chain(cases)
            .chain([self.summary(levels), Block::Notes(self.notes(levels))])
            .chain(explanations)
    }
}
