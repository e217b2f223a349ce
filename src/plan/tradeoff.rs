//! Confidence against cost.

use rust_decimal::Decimal;

use super::conflict::{self, PlanError};
use super::coverage::Coverage;
use super::finished::{self, Plan};
use super::options::{PlanOptions, Target};
use super::outline;
use super::planner::{NoPlan, Planner};
use super::problem::Care;
use super::row::{Contents, TradeoffRow};
use super::setting::Audience;
use super::units::TOLERANCE;
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::parallel;
use crate::model::Costs;
use crate::score::{AtRisk, Ceiling, Scores};

/// Shares of the way from the baseline to the most that a plan can reach. They lie closer together
/// at the top, where costs rise fastest.
const USUAL_LEVELS: [f64; 8] = [0.25, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];

/// Of a longer curve, about this many rows are shown to people.
pub(crate) const MAX_ROWS_SHOWN: usize = 20;

/// Which levels of confidence to price. The default is a spread from the baseline to the most that
/// a plan can reach.
#[derive(Clone, Debug, Default)]
pub struct TradeoffOptions {
    pub(crate) levels: Vec<Target>,
    /// In place of levels, the costs to give a row for.
    pub(crate) budgets: Vec<f64>,
    pub(crate) incremental: bool,
}

impl TradeoffOptions {
    /// Adds a confidence to price, from 0 to 1.
    #[must_use]
    pub fn at(mut self, confidence: f64) -> Self {
        self.levels.push(Target::Share(confidence));
        self
    }

    /// Prices cases that are added one at a time and all kept, in place of the cheapest plan for
    /// each level.
    #[must_use]
    pub fn incremental(self, incremental: bool) -> Self {
        Self { incremental, ..self }
    }
}

type Row = (TradeoffRow, Contents);

/// What each level of confidence costs.
#[derive(Debug)]
pub struct Tradeoff<'s> {
    pub(crate) scores: &'s Scores<'s>,
    pub(crate) rows: Vec<TradeoffRow>,
    /// Of each row.
    pub(crate) contents: Vec<Contents>,
    /// The share of failed and flaky events, which no new case changes.
    pub(crate) failing: f64,
    /// What has passed. The first row also counts on the cases that exist and have not.
    pub(crate) earned: f64,
    pub(crate) incremental: bool,
    pub(crate) ceiling: Ceiling,
    pub(crate) shortfalls: Vec<(f64, String)>,
    pub(crate) costs: Costs,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Prices several levels of confidence, under the constraints and evidence of `options`.
///
/// ```
/// use scentree::{Model, PlanOptions, ScoreOptions, TradeoffOptions};
///
/// let model = Model::parse(
///     "measure: risk
/// root: {events: [{event: pay, impact: 3}, {event: greet, impact: 1}]}",
/// )?;
/// let scores = scentree::score(&model, &ScoreOptions::default())?;
/// let levels = TradeoffOptions::default().at(0.5).at(1.0);
/// let tradeoff = scentree::tradeoff(&scores, &PlanOptions::default(), &levels)?;
///
/// // `pay` holds three of the four parts at stake, and each case costs 1.
/// let rows: Vec<_> = tradeoff.rows().iter().map(|row| (row.confidence(), row.cost())).collect();
/// assert_eq!(rows, [(0.0, 0.0), (0.75, 1.0), (1.0, 2.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `options` has a target, a budget or a number of cases, if it names something that the model
/// lacks, or if no plan reaches one of the levels.
pub fn tradeoff<'s>(
    scores: &'s Scores<'s>,
    options: &PlanOptions,
    curve: &TradeoffOptions,
) -> Result<Tradeoff<'s>, PlanError> {
    validate(options, curve).map_err(Error::from)?;
    let options = &PlanOptions { care: Care::Outline, ..options.clone() };
    let planner = Planner::new(scores, options)?;
    let mut warnings = planner.warnings();
    let levels = levels(&planner, &curve.levels);
    let mut budgets = curve.budgets.clone();
    budgets.sort_by(f64::total_cmp);
    budgets.dedup();
    let rows = match (curve.incremental, budgets.is_empty()) {
        (true, _) => incremental(&planner, &levels, &budgets, curve.levels.is_empty()),
        (false, true) => best_plans(&planner, &levels, curve.levels.is_empty(), &mut warnings),
        (false, false) => Ok(within_budgets(&planner, &budgets)?),
    };
    let mut rows = rows.map_err(|reason| conflict::explain(&planner, &reason))?;
    rows.retain(|(row, _)| row.cases > 0 || row.budget.is_some());
    let baseline = TradeoffRow {
        is_optimal: true,
        bound: Some(0.0),
        levels: Coverage::new(scores, &planner.ledger, []).levels(scores),
        ..TradeoffRow::new(planner.baseline, 0.0, 0)
    };
    let (rows, contents) = [(baseline, Contents::default())].into_iter().chain(rows).unzip();
    Ok(Tradeoff {
        scores,
        rows,
        contents,
        failing: scores.share(|node| planner.ledger.is_failing(node)),
        earned: scores.confidence(
            |it| planner.ledger.is_passed(it),
            &scores.contexts(&planner.ledger.passed),
        ),
        incremental: curve.incremental,
        ceiling: planner.ceiling,
        shortfalls: planner.shortfalls(Audience::Command),
        costs: planner.costs.clone(),
        warnings,
    })
}

fn validate(options: &PlanOptions, curve: &TradeoffOptions) -> Result<(), Diagnostic> {
    if options.target.is_some() || options.budget.is_some() || options.cases.is_some() {
        let error = Diagnostic::error("a trade-off takes no target, budget or number of cases");
        return Err(error.with_help("choose its levels with `TradeoffOptions::at`"));
    }
    curve.levels.iter().try_for_each(|level| level.validate())
}

/// The levels in rising order, as confidences and not as shares of the ceiling.
fn levels(planner: &Planner, chosen: &[Target]) -> Vec<Target> {
    let span = planner.attainable() - planner.baseline;
    let share = |target: &Target| target.share().map(|share| planner.level(share));
    let mut shares: Vec<f64> = match chosen {
        [] => USUAL_LEVELS.map(|part| planner.baseline + part * span).into(),
        _ => chosen.iter().filter_map(share).collect(),
    };
    shares.sort_by(f64::total_cmp);
    shares.dedup();
    let top = (chosen.is_empty() || chosen.contains(&Target::Max)).then_some(Target::Max);
    shares.into_iter().map(Target::Share).chain(top).collect()
}

/// The best plan for each level, less those that another plan beats in both cost and confidence.
/// Levels that the user did not choose may be beyond the search.
fn best_plans(
    planner: &Planner,
    levels: &[Target],
    are_optional: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Row>, NoPlan> {
    let mut rows = parallel::map(levels, |&level| best_plan(planner, Some(level), None));
    if are_optional && planner.reserve.is_some() {
        rows.retain(|row| {
            !matches!(row, Err(NoPlan::TooManyItems | NoPlan::Limits { proved: false }))
        });
    }
    if rows.len() < levels.len() {
        let left = counted(levels.len() - rows.len(), "level");
        let warning = Diagnostic::warning(format!("the curve lacks its top {left}"));
        warnings
            .push(warning.with_help("their plans are too large to be found within the time limit"));
    }
    let mut rows = rows.into_iter().collect::<Result<Vec<_>, NoPlan>>()?;
    rows.sort_by(|(a, _), (b, _)| {
        a.cost.total_cmp(&b.cost).then(b.confidence.total_cmp(&a.confidence))
    });
    rows.dedup_by(|(next, _), (kept, _)| {
        let is_same = next.cost == kept.cost && next.confidence == kept.confidence;
        if is_same && next.bound > kept.bound {
            (kept.bound, kept.is_optimal) = (next.bound, next.is_optimal);
        }
        next.confidence <= kept.confidence
    });
    Ok(rows)
}

fn best_plan(
    planner: &Planner,
    target: Option<Target>,
    budget: Option<f64>,
) -> Result<Row, NoPlan> {
    let solution = planner.attempt_with(target, budget)?;
    if planner.mapped.network.is_tree {
        let (row, contents) = outline::row(planner, &solution);
        return Ok((TradeoffRow { target, budget, ..row }, contents));
    }
    let plan = Plan::new(planner, solution);
    let row = TradeoffRow {
        is_optimal: plan.is_optimal(),
        target,
        budget,
        bound: Some(plan.bound()),
        levels: plan.levels(),
        ..TradeoffRow::new(plan.confidence(), plan.cost(), plan.cases().len())
    };
    Ok((row, Contents::of(plan.cases())))
}

/// The best plan for each of some rising budgets.
fn within_budgets(planner: &Planner, budgets: &[f64]) -> Result<Vec<Row>, PlanError> {
    let plans = parallel::map(budgets, |&budget| best_plan(planner, None, Some(budget)));
    let mut rows: Vec<Row> = Vec::new();
    for (plan, &budget) in plans.into_iter().zip(budgets) {
        let (row, contents) = match plan {
            Ok(plan) => plan,
            Err(reason) => {
                let options = planner.options.clone().budget(budget);
                return Err(conflict::explain(&Planner::new(planner.scores, &options)?, &reason));
            }
        };
        // A search that is not exact may do better with less.
        rows.push(match rows.last().filter(|(cheaper, _)| cheaper.confidence > row.confidence) {
            Some((cheaper, its)) => {
                let TradeoffRow { is_optimal, budget, bound, .. } = row;
                (TradeoffRow { is_optimal, budget, bound, ..*cheaper }, its.clone())
            }
            None => (row, contents),
        });
    }
    Ok(rows)
}

/// A row for each case that is added, for the first case that reaches each level, or for the last
/// that fits each budget.
fn incremental(
    planner: &Planner,
    levels: &[Target],
    budgets: &[f64],
    each_case: bool,
) -> Result<Vec<Row>, NoPlan> {
    let shares = || levels.iter().filter_map(|level| level.share());
    let walks = planner.one_at_a_time(shares().next_back().unwrap_or_default())?;
    let planned = finished::cases(planner, &walks);
    let (mut steps, mut cost) = (vec![TradeoffRow::new(planner.baseline, 0.0, 0)], Decimal::ZERO);
    for (cases, case) in (1..).zip(&planned) {
        cost = cost.saturating_add(case.exact_cost);
        let confidence = steps[cases - 1].confidence + case.gain();
        steps.push(TradeoffRow::new(confidence, planner.costs.in_unit(cost), cases));
    }
    let is_wanted = |pair: &&[TradeoffRow]| {
        let [before, after] = [pair[0].confidence, pair[1].confidence];
        let reaches = |level: f64| before < level - TOLERANCE && level - TOLERANCE <= after;
        let is_top = pair[1].cases == walks.len() && levels.contains(&Target::Max);
        each_case || is_top || shares().any(reaches)
    };
    let within = |&budget: &f64| {
        let fitting = steps.partition_point(|it| it.cost <= budget * (1.0 + 1e-13));
        TradeoffRow { budget: Some(budget), ..steps[fitting - 1] }
    };
    let rows: Vec<_> = match budgets {
        [] => steps.windows(2).filter(is_wanted).map(|pair| pair[1]).collect(),
        _ => budgets.iter().map(within).collect(),
    };
    let (count, spacing, mut above) = (rows.len(), rows.len().div_ceil(MAX_ROWS_SHOWN).max(1), 0);
    let complete = |(number, mut row): (usize, TradeoffRow)| {
        if number % spacing == 0 || number == count {
            let cases = planned[..row.cases].iter().map(|it| &it.steps);
            let coverage = Coverage::new(planner.scores, &planner.ledger, cases);
            row.levels = coverage.levels(planner.scores);
        }
        (row, Contents::of(&planned[std::mem::replace(&mut above, row.cases)..row.cases]))
    };
    Ok((1..).zip(rows).map(complete).collect())
}

impl Tradeoff<'_> {
    /// The rows by rising cost. The first is the baseline, without any new case. A plan that meets
    /// several levels has one row.
    pub fn rows(&self) -> &[TradeoffRow] {
        &self.rows
    }

    /// Which evidence could not be used, and what failed events block.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What a percentage point costs between a row and the next.
    pub(crate) fn price_after(&self, index: usize) -> Option<f64> {
        let (here, next) = (self.rows.get(index)?, self.rows.get(index + 1)?);
        let points = (next.confidence - here.confidence) * 100.0;
        Some((next.cost - here.cost) / points).filter(|price| price.is_finite())
    }

    pub(crate) fn at_risk(&self, row: &TradeoffRow) -> AtRisk {
        self.scores.at_risk(1.0 - row.confidence, self.failing)
    }

    /// What a row lowers the expected loss by in one period, and what it costs in money.
    pub(crate) fn saving_and_price(&self, row: &TradeoffRow) -> Option<[f64; 2]> {
        self.scores.valuation()?.money.sessions.as_ref()?;
        let saving = self.at_risk(&self.rows[0]).expected_loss? - self.at_risk(row).expected_loss?;
        Some([saving, self.costs.as_money(row.cost)?])
    }

    /// The last row whose testing beyond the row above saves more than it costs. Rows need not get
    /// dearer in order, so the whole of its testing has to pay too.
    pub(crate) fn break_even(&self) -> Option<usize> {
        let net = |index: usize| self.saving_and_price(&self.rows[index]).map(|it| it[0] - it[1]);
        let pays = |&index: &usize| {
            net(index)
                .zip(net(index - 1))
                .is_some_and(|(own, above)| own > above.max(0.0) + TOLERANCE)
        };
        (1..self.rows.len()).rfind(pays)
    }

    /// The row that lies furthest above the line from the first to the last: before it,
    /// confidence costs less than on average, and after it more.
    pub(crate) fn knee(&self) -> Option<usize> {
        let (first, last) = (self.rows.first()?, self.rows.last()?);
        let lead = |row: &TradeoffRow| {
            let gained = (row.confidence - first.confidence) / (last.confidence - first.confidence);
            gained - row.cost / last.cost
        };
        let leads = self.rows.iter().map(lead).enumerate().filter(|(_, lead)| *lead > TOLERANCE);
        leads.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
