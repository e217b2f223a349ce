//! Confidence against cost, for whoever decides the budget.

use serde::Serialize;

use super::features::Features;
use super::{notes, words};
use crate::base::diagnostic::counted;
use crate::base::page::{Block, Report, status_word};
use crate::base::table::{Cell, Table, percent};
use crate::plan::{MAX_ROWS_SHOWN, Tradeoff, TradeoffRow};
use crate::score::{AtRisk, TOLERANCE};

/// What the faults of each level need, to show.
const NEEDS: [&str; 3] = ["only their own event", "an earlier event", "two earlier events"];
/// Of each row, in JSON.
const MAX_FEATURES: usize = 20;

#[derive(Serialize)]
struct Document<'c> {
    measure: String,
    strength: usize,
    ceiling: f64,
    earned: f64,
    unit: Option<&'c str>,
    #[serde(flatten)]
    money: notes::Money<'c>,
    incremental: bool,
    notes: Vec<String>,
    rows: Vec<Row<'c>>,
}

#[derive(Serialize)]
struct Row<'c> {
    budget: Option<f64>,
    confidence: f64,
    by_strength: Option<Vec<f64>>,
    cost: f64,
    cases: usize,
    status: &'static str,
    bound: Option<f64>,
    next_point: Option<f64>,
    knee: bool,
    #[serde(flatten)]
    at_risk: AtRisk,
    break_even: bool,
    adds: Vec<&'c str>,
}

fn with_unit(heading: &str, curve: &Tradeoff) -> String {
    curve.costs.unit.as_ref().map_or(heading.into(), |unit| format!("{heading} ({unit})"))
}

fn of_ceiling(curve: &Tradeoff, row: &TradeoffRow) -> Cell {
    Cell::optional(
        Some(row.confidence / curve.ceiling.value).filter(|it| it.is_finite()),
        Cell::Share,
    )
}

/// The rows for people. Of a long curve they are a sample, and a note says so.
pub(super) fn for_people(curve: &Tradeoff) -> (Table, Option<String>) {
    let (all, knee, break_even) = (curve.rows.len(), curve.knee(), curve.break_even());
    let is_long = curve.incremental && all > MAX_ROWS_SHOWN + 2;
    let every = if is_long { (all - 1).div_ceil(MAX_ROWS_SHOWN) } else { 1 };
    let is_shown = |&at: &usize| {
        at.is_multiple_of(every) || [Some(all - 1), knee, break_even].contains(&Some(at))
    };
    let shown: Vec<_> = (0..all).filter(is_shown).collect();
    let has_money = curve.scores.valuation().is_some();
    let cells = |(place, &index): (usize, &usize)| {
        let (row, is_at) = (&curve.rows[index], |mark| mark == Some(index));
        let at_risk = curve.at_risk(row);
        let marks = [(knee, "knee"), (break_even, "break-even")].into_iter();
        let marks: Vec<_> = marks.filter(|it| is_at(it.0)).map(|it| it.1).collect();
        let features = match place.checked_sub(1).filter(|_| is_long) {
            Some(above) => {
                let gains =
                    curve.contents[shown[above] + 1..=index].iter().flat_map(|it| &it.gains);
                Features::of(curve.scores, gains.map(|&(node, gain)| (node, gain.into())))
            }
            None => Features::added_by(curve, index),
        };
        let text = |text: String| if text.is_empty() { Cell::Empty } else { Cell::Text(text) };
        [
            Cell::optional(row.budget, Cell::Exact),
            Cell::count(row.cases),
            Cell::Exact(row.cost),
            Cell::Share(row.confidence),
            if has_money || curve.ceiling.value > 0.9999 {
                Cell::Empty
            } else {
                of_ceiling(curve, row)
            },
            words::money_cell(at_risk.exposure),
            words::money_cell(at_risk.expected_loss),
            Cell::optional(curve.price_after(index).filter(|_| !has_money), Cell::Figure),
            text(marks.join(", ")),
            text(features.in_words()),
        ]
    };
    let [budget, cost, next_point] =
        ["Budget", "Cost", "Next point"].map(|it| with_unit(it, curve));
    let columns = [
        ("budget", &*budget),
        ("cases", "Cases"),
        ("cost", &cost),
        ("confidence", "Confidence"),
        ("of_ceiling", "Of ceiling"),
        ("exposure", "Exposure"),
        ("expected_loss", "Expected loss"),
        ("next_point", &next_point),
        ("mark", "Mark"),
        ("adds", "Adds"),
    ];
    let mut table = Table::new(columns, shown.iter().enumerate().map(cells));
    for (at, (level, (name, _))) in (4..).zip(levels(curve)) {
        let share = |&index: &usize| curve.rows[index].levels?.shares().get(level).copied();
        let cells = shown.iter().map(|index| Cell::optional(share(index), Cell::Share));
        table.insert_column(at, (name, name), cells);
    }
    let note = || format!("these are {} of {all} rows; CSV and JSON list all", shown.len());
    (table.without_empty_columns(), is_long.then(note))
}

/// At strength 1, the level of events is the confidence itself.
fn levels(curve: &Tradeoff) -> impl Iterator<Item = (usize, (&'static str, &'static str))> {
    let count = curve.rows[0].levels.map_or(0, |levels| levels.shares().len());
    notes::LEVELS
        .into_iter()
        .enumerate()
        .take(count)
        .skip(usize::from(curve.scores.strength() == 1))
}

/// How to read the table.
pub(super) fn legend(curve: &Tradeoff) -> String {
    let valuation = curve.scores.valuation();
    let can_pay = curve.rows.len() > 1 && curve.saving_and_price(&curve.rows[0]).is_some();
    let break_even = valuation.filter(|_| can_pay).map(|valuation| {
        let period = words::name(valuation.period());
        match curve.break_even() {
            Some(_) => {
                format!("Past break-even, testing costs more than it saves in one {period}.")
            }
            None => format!("No row saves as much in one {period} as it costs."),
        }
    });
    let waiting = (curve.rows[0].confidence > curve.earned + TOLERANCE).then(|| {
        let exposure = valuation.zip(curve.scores.at_risk(1.0 - curve.earned, 0.0).exposure);
        let exposure = exposure.map_or(String::new(), |(it, sum)| format!(", and the exposure {}", it.each_period(sum)));
        let today = percent(curve.earned);
        format!("Every row counts on the cases that exist to run and pass. Until then the confidence is {today}{exposure}.")
    });
    let lines = [
        waiting,
        Some(match curve.incremental {
            true => "Each row keeps the cases of the rows above it.".into(),
            false => "Each row is a plan of its own, and need not contain the row above.".into(),
        }),
        Some(valuation.map_or_else(
            || {
                "Next point is what each point of confidence costs on the way to the next row."
                    .into()
            },
            |valuation| valuation.legend(),
        )),
        curve.knee().map(|_| "Past the knee, a point costs more on average than before it.".into()),
        break_even,
        proof(curve),
    ];
    let levels = levels(curve).map(|(level, (name, _))| {
        format!("{name} is the confidence for faults that need {}.", NEEDS[level])
    });
    Vec::from_iter(lines.into_iter().flatten().chain(levels)).join("\n")
}

/// How much better than these plans any other could be.
fn proof(curve: &Tradeoff) -> Option<String> {
    let rows = curve.rows.get(1..).filter(|rows| !rows.is_empty() && !curve.incremental)?;
    let open: Vec<_> = rows.iter().filter(|row| !row.is_optimal).collect();
    let gap = |row: &&TradeoffRow| match row.budget {
        Some(_) => row.bound.unwrap_or(1.0) - row.confidence,
        None => 1.0 - row.bound.unwrap_or(0.0) / row.cost,
    };
    let (most, plans) = (open.iter().map(gap).fold(0.0, f64::max), counted(open.len(), "plan"));
    let most = (most * 1e3).ceil() / 10.0;
    Some(match (open.is_empty(), rows[0].budget.is_some()) {
        (true, false) => "Each plan is proved to be the cheapest for its confidence.".into(),
        (true, true) => "Each plan is proved to be the best for its budget.".into(),
        (false, false) => {
            format!("For {plans}, a longer search could save up to {most}% of the cost.")
        }
        (false, true) => format!("For {plans}, a longer search could add up to {most} points."),
    })
}

fn curve_notes(curve: &Tradeoff) -> Vec<String> {
    let estimated = curve.rows.iter().filter_map(|row| row.levels).find(|it| it.is_estimate);
    notes::with_estimates(curve.scores, estimated, &curve.ceiling)
}

fn limits(curve: &Tradeoff) -> Block {
    let facts = [
        Some(("Ceiling", percent(curve.ceiling.value))),
        notes::shares("Held back", &curve.ceiling.held_back()),
        notes::shares("Out of reach", &curve.shortfalls),
    ];
    Block::Facts(facts.into_iter().flatten().collect())
}

impl Report for Tradeoff<'_> {
    fn document(&self) -> impl Serialize {
        let (knee, break_even) = (self.knee(), self.break_even());
        let row = |(index, row): (usize, &TradeoffRow)| Row {
            budget: row.budget,
            confidence: row.confidence,
            by_strength: row.levels.map(|levels| levels.shares().to_vec()),
            cost: row.cost,
            cases: row.cases,
            status: status_word(row.is_optimal),
            bound: row.bound,
            next_point: self.price_after(index),
            knee: knee == Some(index),
            at_risk: self.at_risk(row),
            break_even: break_even == Some(index),
            adds: Features::added_by(self, index)
                .0
                .iter()
                .take(MAX_FEATURES)
                .map(|it| it.0)
                .collect(),
        };
        Document {
            measure: self.scores.measure().to_string(),
            strength: self.scores.asked_strength,
            ceiling: self.ceiling.value,
            earned: self.earned,
            unit: self.costs.unit.as_deref(),
            money: notes::Money::new(self.scores),
            incremental: self.incremental,
            notes: curve_notes(self),
            rows: self.rows.iter().enumerate().map(row).collect(),
        }
    }

    /// Budgets and money add their columns at the end, where they change no other's place.
    fn table(&self) -> Table {
        let (knee, break_even) = (self.knee(), self.break_even());
        let is_usual =
            self.scores.valuation().is_none() && self.rows.iter().all(|it| it.budget.is_none());
        let cells = |(index, row): (usize, &TradeoffRow)| {
            let at_risk = self.at_risk(row);
            let adds = (!is_usual).then(|| Features::added_by(self, index).in_words());
            [
                Cell::count(row.cases),
                Cell::Exact(row.cost),
                Cell::Share(row.confidence),
                of_ceiling(self, row),
                Cell::optional(self.price_after(index), Cell::Figure),
                Cell::text(status_word(row.is_optimal)),
                Cell::text((knee == Some(index)).to_string()),
                Cell::optional(row.budget, Cell::Exact),
                words::money_cell(at_risk.exposure),
                words::money_cell(at_risk.expected_loss),
                Cell::text((break_even == Some(index)).to_string()),
                adds.map_or(Cell::Empty, Cell::Text),
            ]
        };
        let keys = [
            "cases",
            "cost",
            "confidence",
            "of_ceiling",
            "next_point",
            "status",
            "knee",
            "budget",
            "exposure",
            "expected_loss",
            "break_even",
            "adds",
        ];
        let mut table =
            Table::new(keys.map(|key| (key, key)), self.rows.iter().enumerate().map(cells));
        if is_usual {
            table.columns.truncate(7);
            table.rows.iter_mut().for_each(|row| row.truncate(7));
        }
        table
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let (table, note) = for_people(self);
        [
            notes::title(self.scores, "confidence against cost"),
            Block::Table(table),
            Block::Text(legend(self)),
            limits(self),
            Block::Notes(curve_notes(self).into_iter().chain(note).collect()),
        ]
        .into_iter()
    }
}
