//! Choosing among the cases that exist.
//!
//! [`mod@survey`] follows each candidate through the model, [`coverage`] makes a set of what it adds,
//! and [`sets`] or [`tree`] chooses among those.

mod candidate;
mod cases;
mod coverage;
mod prices;
mod request;
mod sets;
mod survey;
mod tree;

use std::time::Duration;

use foldhash::HashSet;
use rust_decimal::Decimal;

pub(crate) use self::candidate::{Candidate, ExistingTest};
use self::coverage::{Baseline, Coverage};
use self::prices::Prices;
use self::request::Request;
pub(crate) use self::survey::Exclusion;
use self::survey::{Surveyed, survey};
use super::conflict::PlanError;
use super::demands::Demands;
use super::finished::Bound;
use super::options::{PlanOptions, Solver};
use super::units::{TOLERANCE, to_share};
use crate::base::diagnostic::{Diagnostic, Error, counted, some_of};
use crate::base::table::percent;
use crate::evidence::{Evidence, Ledger};
use crate::model::{EventId, Work};
use crate::plan::deadline::{overrun, was_cut_short};
use crate::score::{Levels, Scores};
use crate::suite::Step;

/// What was found out about one candidate. Its gains are beyond the baseline.
#[derive(Debug)]
pub(crate) struct Appraisal<'c> {
    pub candidate: &'c Candidate,
    pub events: Vec<EventId>,
    pub steps: usize,
    pub cost: f64,
    pub gain: f64,
    /// The part of its gain that no other candidate gives.
    pub unique_gain: f64,
    pub exclusion: Option<Exclusion>,
}

#[derive(Debug)]
pub(crate) struct Choice<'c> {
    pub scores: &'c Scores<'c>,
    /// In the order in which they were given.
    pub candidates: Vec<Appraisal<'c>>,
    /// The index of each chosen candidate, and what it adds to those before it.
    pub chosen: Vec<(usize, f64)>,
    /// Nothing was asked for, so all are listed.
    pub is_a_listing: bool,
    pub baseline: f64,
    pub confidence: f64,
    pub levels: Option<Levels>,
    /// In a listing, the levels without the candidates that add nothing.
    pub leading_levels: Option<Levels>,
    pub checkable: f64,
    /// The confidence with every candidate that can be chosen.
    pub ceiling: f64,
    /// The share of the events that candidates take only behind failed ones.
    pub blocked: f64,
    pub cost: f64,
    /// What is left of a budget that was there to be spent.
    pub unspent: Option<f64>,
    pub unit: Option<String>,
    pub bound: Bound,
    pub is_optimal: bool,
    pub solver: Solver,
    pub timed_out: bool,
    pub elapsed: Duration,
    pub warnings: Vec<Diagnostic>,
}

/// Chooses among candidates. `time` is a budget that was given as a time.
pub(crate) fn choose<'c>(
    scores: &'c Scores<'c>,
    candidates: &'c [Candidate],
    mut options: PlanOptions,
    time: Option<Work>,
) -> Result<Choice<'c>, PlanError> {
    let scenarios = &scores.scenarios;
    options.validate().map_err(Error::from)?;
    let ledger =
        Ledger::new(scenarios, &apart_from(candidates, std::mem::take(&mut options.evidence)))?;
    let (demands, costs) =
        (Demands::new(scenarios, &options)?, options.costs.over(&scenarios.model.costs));
    let (found, strays) = survey(scenarios, candidates, &options, &demands, &ledger, &costs);
    let mut warnings = ledger.warnings(scenarios);
    warnings.extend(strays.into_iter().chain(options.costs.warning(&scenarios.model.costs)));

    let prices = Prices::new(candidates, &found, &costs).map_err(Error::from)?;
    warnings.extend(prices.warning.clone());
    let budget = time.map(|time| prices.of_time(time)).transpose().map_err(Error::from)?;
    options.budget = budget.or(options.budget);
    let (unit, counts) = prices.in_whole_units(scenarios.len());

    let baseline = Baseline::new(scores, &ledger);
    let mut coverage = Coverage::new(&baseline, &found, &counts).map_err(Error::from)?;
    let (start, unit_name) = (baseline.with(&[]).0, prices.unit.as_deref());
    let request = Request {
        options: &options,
        demands: &demands,
        baseline: &baseline,
        start,
        found: &found,
        unit,
        unit_name,
    };
    let answer = request.answer(&mut coverage).map_err(PlanError::Unmet)?;

    let is_a_listing = !options.asks_for_cases();
    let chosen = in_order(&coverage, &answer.sets, &found, is_a_listing);
    let owners = answer.sets.iter().map(|&set| &found[coverage.owners[set as usize]]);
    let (confidence, checkable, levels) = baseline.with(&Vec::from_iter(owners));
    let leading = chosen.iter().filter(|&&(_, gain)| gain > 0.0).map(|&(index, _)| &found[index]);
    let leading_levels = is_a_listing.then(|| baseline.with(&Vec::from_iter(leading)).2).flatten();
    warnings.extend(unchecked(confidence, checkable));
    warnings.extend(overrun(answer.elapsed, options.time_limit));
    warnings.extend(failed(chosen.iter().map(|&(index, _)| &candidates[index])));
    let cost = chosen.iter().map(|&(index, _)| prices.costs[index]);
    let cost = prices.in_unit(cost.fold(Decimal::ZERO, Decimal::saturating_add));
    let behind: HashSet<_> = found.iter().flat_map(|found| &found.blocked).collect();
    let is_blocked =
        |node| behind.contains(&node) && baseline.lacks(node) && coverage.item_of(node).is_none();
    Ok(Choice {
        scores,
        chosen,
        is_a_listing,
        baseline: start,
        confidence,
        levels,
        leading_levels,
        checkable,
        ceiling: (start + to_share(coverage.instance.total_gain()))
            .clamp(confidence, confidence.max(1.0)),
        blocked: scores.share(is_blocked),
        cost,
        unspent: options.budget.map(|it| it - cost).filter(|&it| it > 0.0 && answer.is_for_gain),
        bound: match answer.is_for_gain {
            true => {
                Bound::MostConfidence(answer.bound.map_or(confidence, |it| start + to_share(-it)))
            }
            false => Bound::LeastCost(answer.bound.map_or(cost, |it| unit.value(it))),
        },
        is_optimal: answer.bound.is_none(),
        solver: options.solver,
        timed_out: answer.bound.is_some() && was_cut_short(answer.elapsed, options.time_limit),
        elapsed: answer.elapsed,
        warnings,
        candidates: appraisals(candidates, found, &coverage, &prices),
        unit: prices.unit,
    })
}

/// A written case is no part of the baseline if it is what is being chosen.
fn apart_from(candidates: &[Candidate], mut evidence: Evidence) -> Evidence {
    fn key<'a>(
        id: &'a str,
        steps: impl Iterator<Item = &'a Step>,
    ) -> (String, Vec<Option<String>>) {
        (id.to_owned(), steps.map(|step| step.event_name().map(Into::into)).collect())
    }
    let cases = candidates.iter().flat_map(Candidate::cases);
    let cases = std::cell::LazyCell::new(|| {
        cases.map(|(id, steps)| key(id, steps.into_iter())).collect::<HashSet<_>>()
    });
    evidence.retain_cases(|case| !cases.contains(&key(&case.id, case.steps.iter())));
    evidence
}

/// A listing ends with all that add nothing, and then those of which nothing is known.
fn in_order(
    coverage: &Coverage,
    sets: &[u32],
    found: &[Surveyed],
    is_a_listing: bool,
) -> Vec<(usize, f64)> {
    let order = sets::by_efficiency(&coverage.instance, sets).into_iter();
    let mut chosen: Vec<_> =
        order.map(|(set, gain)| (coverage.owners[set as usize], to_share(gain))).collect();
    if is_a_listing {
        chosen.retain(|&(_, gain)| gain > 0.0);
        let adding: HashSet<_> = chosen.iter().map(|&(index, _)| index).collect();
        for wanted in [None, Some(Exclusion::Untied)] {
            let rest = (0..found.len())
                .filter(|it| found[*it].exclusion == wanted && !adding.contains(it));
            chosen.extend(rest.map(|index| (index, 0.0)));
        }
    }
    chosen
}

fn appraisals<'c>(
    candidates: &'c [Candidate],
    found: Vec<Surveyed>,
    coverage: &Coverage,
    prices: &Prices,
) -> Vec<Appraisal<'c>> {
    let gains = coverage.gains();
    let appraise = |(index, Surveyed { events, steps, exclusion, .. }): (usize, _)| {
        let (gain, unique) = coverage.set_of[index].map_or((0, 0), |set| gains[set as usize]);
        let (gain, unique_gain, cost) =
            (to_share(gain), to_share(unique), prices.in_unit(prices.costs[index]));
        Appraisal {
            candidate: &candidates[index],
            events,
            steps,
            cost,
            gain,
            unique_gain,
            exclusion,
        }
    };
    found.into_iter().enumerate().map(appraise).collect()
}

fn unchecked(confidence: f64, checkable: f64) -> Option<Diagnostic> {
    let message =
        format!("only {} of the chosen {} is checkable", percent(checkable), percent(confidence));
    let help = "a step earns nothing in a run without a check, such as `output` or `status`; add \
                checks to the model's events or to the suite, or let `run --record` fill them in";
    (checkable < confidence - TOLERANCE).then(|| Diagnostic::warning(message).with_help(help))
}

fn failed<'c>(chosen: impl Iterator<Item = &'c Candidate>) -> Option<Diagnostic> {
    let failed = chosen.filter_map(Candidate::test).filter(|test| test.has_failed);
    let ids: Vec<_> = failed.map(|test| &test.id).collect();
    let (count, names) = (counted(ids.len(), "test"), some_of(&ids, ids.len()));
    let warning = Diagnostic::warning(format!("the choice has {count} that failed: {names}"))
        .with_help("such a test may have stopped early, and take longer once it passes");
    (!ids.is_empty()).then_some(warning)
}

impl Choice<'_> {
    /// The chosen candidates, each adding the most for its cost.
    pub fn in_order(&self) -> impl Iterator<Item = &Candidate> {
        self.chosen.iter().map(|&(index, _)| self.candidates[index].candidate)
    }
}
