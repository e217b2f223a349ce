//! A what-if beside the model as it is written.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{notes, tradeoff, words};
use crate::base::diagnostic::counted;
use crate::base::page::{Block, Item, Report};
use crate::base::table::{Cell, Table};
use crate::evidence::Status;
use crate::model::{Model, NodeId};
use crate::plan::{Choice, Plan, Tradeoff, TradeoffRow};
use crate::score::{AtRisk, Scores};

const MAX_LISTED: usize = 10;

/// What is compared of one of the two models.
#[derive(Default)]
pub(crate) struct Side {
    figures: Vec<(String, Cell)>,
    /// The id of each planned case, and what people call it.
    cases: Option<Vec<(String, String)>>,
    /// What cannot be set beside the other's row by row.
    table: Option<Table>,
}

struct Comparison<'m> {
    /// The changed model.
    model: &'m Model,
    before: Side,
    after: Side,
}

/// A report and, with a what-if, the same report of the model as it is written.
pub(crate) struct Compared<'a, R> {
    report: &'a R,
    before: Option<(&'a R, Comparison<'a>)>,
}

impl<'a, R> Compared<'a, R> {
    /// `scores` are those of `report`. The side of the written model comes first.
    pub fn new(
        scores: impl Into<Option<&'a Scores<'a>>>,
        report: &'a R,
        written: Option<(&'a R, [Side; 2])>,
    ) -> Self {
        let before = written.zip(scores.into()).map(|((report, [before, after]), scores)| {
            (report, Comparison { model: scores.scenarios.model, before, after })
        });
        Self { report, before }
    }
}

#[derive(Serialize)]
struct Document<'a, D> {
    #[serde(flatten)]
    document: D,
    #[serde(flatten)]
    what_if: Option<WhatIfKeys<'a, D>>,
}

#[derive(Serialize)]
struct WhatIfKeys<'a, D> {
    what_if: &'a [String],
    before: D,
    entering: Option<Vec<&'a str>>,
    leaving: Option<Vec<&'a str>>,
}

impl Side {
    fn with(mut self, label: &str, cell: Cell) -> Self {
        self.figures.extend((cell != Cell::Empty).then(|| (label.to_owned(), cell)));
        self
    }

    fn with_money(self, scores: &Scores, at_risk: AtRisk, when: &str) -> Self {
        let Some(valuation) = scores.valuation() else { return self };
        let cell = |value| Cell::worded(value, valuation.each_period(value), "#,##0");
        self.with(&format!("Exposure{when}"), at_risk.exposure.map_or(Cell::Empty, cell))
            .with(&format!("Expected loss{when}"), at_risk.expected_loss.map_or(Cell::Empty, cell))
    }

    /// The same events for both sides: those whose shares differ most.
    pub fn of_scores([before, after]: [&Scores; 2]) -> [Self; 2] {
        let gains: HashMap<_, _> = before.gains().collect();
        let old = |node| gains.get(&after.scenarios.id(node)).copied().unwrap_or(0.0);
        let mut nodes: Vec<(NodeId, f64)> = after.scenarios.ids().map(|it| (it, old(it))).collect();
        let change = |&(node, old): &(NodeId, f64)| (after.gain(node) - old).abs();
        nodes.retain(|it| change(it) > 1e-12);
        nodes.sort_by(|a, b| change(b).total_cmp(&change(a)));
        let side = |scores: &Scores, gain: &dyn Fn(&(NodeId, f64)) -> f64| {
            let side = Self::default().with("Total", Cell::Figure(scores.total()));
            let side = side.with("Ceiling", Cell::Share(scores.ceiling()));
            nodes.iter().take(MAX_LISTED).fold(side, |side, it| {
                side.with(&format!("Share of {}", after.scenarios.id(it.0)), Cell::Share(gain(it)))
            })
        };
        [side(before, &|it| it.1), side(after, &|it| after.gain(it.0))]
    }

    pub fn of_status(status: &Status) -> Self {
        let failing = status.failed() + status.flaky();
        Self::default()
            .with("Confidence", Cell::Share(status.confidence()))
            .with("Failed or flaky", if failing > 0.0 { Cell::Share(failing) } else { Cell::Empty })
            .with("Ceiling", Cell::Share(status.ceiling()))
            .with_money(status.scores, status.at_risk(), "")
    }

    pub fn with_plan(self, plan: Option<&Plan>) -> Self {
        let Some(plan) = plan else { return Self { cases: Some(Vec::new()), ..self } };
        let cases =
            plan.cases().iter().map(|it| (it.id(), format!("{} ({})", it.title(), it.id())));
        let exposure =
            AtRisk { expected_loss: None, ..plan.scores.at_risk(1.0 - plan.confidence(), 0.0) };
        self.with_cases(
            cases.collect(),
            plan.confidence(),
            (plan.cost(), plan.costs.unit.as_deref()),
        )
        .with_money(plan.scores, exposure, " after the plan")
    }

    pub fn of_choice(choice: &Choice) -> Self {
        let cases = choice.in_order().map(|it| (it.id().to_owned(), it.id().to_owned())).collect();
        Self::default().with_cases(cases, choice.confidence, (choice.cost, choice.unit.as_deref()))
    }

    fn with_cases(
        self,
        cases: Vec<(String, String)>,
        confidence: f64,
        cost: (f64, Option<&str>),
    ) -> Self {
        let label =
            cost.1.map_or("Cost of the plan".into(), |it| format!("Cost of the plan ({it})"));
        let side = self
            .with("Cases in the plan", Cell::count(cases.len()))
            .with(&label, Cell::Exact(cost.0));
        Self {
            cases: Some(cases),
            ..side.with("Confidence after the plan", Cell::Share(confidence))
        }
    }

    pub fn of_curve(curve: &Tradeoff) -> Self {
        let label = |row: &TradeoffRow| {
            let budget = words::effort(row.budget?, &curve.costs);
            Some(format!(
                "Confidence for {}",
                budget.unwrap_or(counted(row.budget? as usize, "case"))
            ))
        };
        let rows =
            curve.rows.iter().filter_map(|row| Some((label(row)?, Cell::Share(row.confidence))));
        let side = Self { figures: rows.collect(), ..Self::default() };
        let table = side.figures.is_empty().then(|| tradeoff::for_people(curve).0);
        Self { table, ..side.with("Ceiling", Cell::Share(curve.ceiling.value)) }
    }

    /// The cases that `other` lacks.
    fn beyond(&self, other: &Self) -> Option<Vec<&(String, String)>> {
        let others: HashSet<_> = other.cases.as_ref()?.iter().map(|it| &it.0).collect();
        Some(self.cases.as_ref()?.iter().filter(|it| !others.contains(&it.0)).collect())
    }
}

impl Comparison<'_> {
    fn blocks(&self) -> Vec<Block> {
        let Self { model, before, after } = self;
        let row = |(label, changed): &(String, Cell)| {
            let written = before.figures.iter().find(|it| it.0 == *label);
            [Cell::text(label), written.map_or(Cell::Empty, |it| it.1.clone()), changed.clone()]
        };
        let columns = [("figure", ""), ("before", "As written"), ("after", "What if")];
        let mut blocks = vec![
            Block::Heading("What if".into()),
            Block::Text(format!("With {}:", notes::what_ifs(model))),
            Block::Table(Table::new(columns, after.figures.iter().map(row))),
        ];
        let list = |(verb, cases): (&str, Vec<&(String, String)>)| {
            let item =
                |it: &&(_, String)| Item { number: None, text: it.1.clone(), details: Vec::new() };
            let more = cases.len().checked_sub(MAX_LISTED).filter(|&more| more > 0);
            (!cases.is_empty()).then(|| Block::List {
                heading: format!("{verb} the plan: {}", counted(cases.len(), "case")),
                items: cases.iter().take(MAX_LISTED).map(item).collect(),
                closing: more.map(|more| format!("and {more} more")),
            })
        };
        if let (Some(entering), Some(leaving)) = (after.beyond(before), before.beyond(after)) {
            let is_same = entering.is_empty() && leaving.is_empty();
            blocks.extend(is_same.then(|| Block::Text("The plan keeps its cases.".into())));
            blocks.extend(
                [("Entering", entering), ("Leaving", leaving)].into_iter().filter_map(list),
            );
        }
        if let Some(table) = &before.table {
            blocks.extend([
                Block::Text("As written, the rows are:".into()),
                Block::Table(table.clone()),
            ]);
        }
        blocks
    }
}

impl<'a, R: Report> Report for Compared<'a, R> {
    fn document(&self) -> impl Serialize {
        fn ids(cases: Vec<&(String, String)>) -> Vec<&str> {
            cases.into_iter().map(|it| &*it.0).collect()
        }
        let what_if =
            self.before.as_ref().map(|(report, Comparison { model, before, after })| WhatIfKeys {
                what_if: &model.what_ifs,
                before: report.document(),
                entering: after.beyond(before).map(ids),
                leaving: before.beyond(after).map(ids),
            });
        Document { document: self.report.document(), what_if }
    }

    fn table(&self) -> Table {
        self.report.table()
    }

    /// The comparison follows the report's summary, or else the whole report.
    fn blocks(&self) -> impl Iterator<Item = Block> {
        let mut own = self.before.as_ref().map(|(_, comparison)| comparison.blocks());
        self.report.blocks().map(Some).chain([None]).flat_map(move |block| {
            let is_place = matches!(block, None | Some(Block::Details(_)));
            own.take_if(|_| is_place).into_iter().flatten().chain(block)
        })
    }
}
