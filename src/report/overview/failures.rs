//! The open failures, with what mending each returns.

use serde::Serialize;

use super::Overview;
use crate::base::diagnostic::in_a_list;
use crate::base::page::Block;
use crate::base::table::{Cell, Table};
use crate::evidence::{Standing, Status};
use crate::model::{IdVec, NodeId, UNREACHABLE};
use crate::report::words;
use crate::score::{AtRisk, Reach};

/// Each takes a search of a state model, so lighter failures are not followed.
const MAX_SEARCHES: usize = 100;

pub(super) struct Failures {
    pub count: usize,
    pub share: f64,
    /// What only all the failures together bar the way to.
    pub blocks: f64,
    /// The worst first.
    pub list: Vec<Failure>,
}

pub(super) struct Failure {
    pub node: NodeId,
    pub share: f64,
    /// What has not passed, and can be reached once this failure alone is mended.
    pub blocks: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Row {
    id: String,
    share: f64,
    blocks: Option<f64>,
    #[serde(flatten)]
    at_risk: AtRisk,
    text: String,
}

impl Failures {
    pub fn new(status: &Status) -> Self {
        let (scores, ledger, scenarios) = (status.scores, &status.ledger, &status.scores.scenarios);
        let failure = |node| Failure { node, share: scores.gain(node), blocks: None };
        let mut list: Vec<_> =
            scenarios.ids().filter(|&it| ledger.is_failing(it)).map(failure).collect();
        list.sort_by(|a, b| b.share.total_cmp(&a.share));
        let (count, share) = (list.len(), scores.share(|node| ledger.is_failing(node)));
        if list.is_empty() {
            return Self { count, share, blocks: 0.0, list };
        }
        let (reach, walkable) = (Reach::of_model(scenarios), scenarios.walkable());
        let max_steps = reach.max_steps.unwrap_or(UNREACHABLE);
        let untested_within_reach = |is_mended: &dyn Fn(NodeId) -> bool| {
            let is_open = |node| {
                reach.is_testable(node)
                    && (ledger.standing(node) != Standing::Failed || is_mended(node))
            };
            let arrival = walkable.steps_from_start(|step| is_open(walkable.node(step)));
            let mut is_reached = IdVec::filled(false, scenarios.len());
            for step in walkable.ids().filter(|&it| arrival[walkable.step(it).from] < max_steps) {
                is_reached[walkable.node(step)] = is_open(walkable.node(step));
            }
            scores.share(|node| is_reached[node] && ledger.standing(node) == Standing::Untested)
        };
        let today = untested_within_reach(&|_| false);
        for failure in list.iter_mut().take(MAX_SEARCHES) {
            failure.blocks = Some(untested_within_reach(&|node| node == failure.node) - today);
        }
        let worth = |it: &Failure| it.share + it.blocks.unwrap_or(0.0);
        list.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        Self { count, share, blocks: untested_within_reach(&|_| true) - today, list }
    }

    pub fn document(&self, status: &Status) -> Vec<Row> {
        let row = |&Failure { node, share, blocks }| Row {
            id: status.scores.scenarios.id(node).into(),
            share,
            blocks,
            at_risk: status.scores.at_risk(share, share),
            text: what_went_wrong(status, node),
        };
        self.list.iter().map(row).collect()
    }
}

/// “pay”, after “sign in” (payments)
pub(super) fn place(status: &Status, node: NodeId) -> String {
    let (scenarios, model) = (&status.scores.scenarios, status.scores.scenarios.model);
    let name = |node| words::name(model.event_name(scenarios.node(node).event));
    let state = model.state_name(model.ends(scenarios.node(node).event).0);
    let context = match (scenarios.parent(node), state) {
        (Some(parent), _) => format!(" after “{}”", name(parent)),
        (None, Some(state)) if !model.is_tree => format!(" at “{}”", words::name(state)),
        _ => String::new(),
    };
    let tags = in_a_list(scenarios.event(node).tags().iter().take(2).map(|tag| words::name(tag)));
    let tags = if tags.is_empty() { tags } else { format!(", in {tags}") };
    format!("“{}”{context}{tags}", name(node))
}

pub(super) fn what_went_wrong(status: &Status, node: NodeId) -> String {
    let failure = status.ledger.proof(node).failures.first();
    let is_flaky = status.ledger.standing(node) == Standing::Flaky;
    let sometimes = if is_flaky { " It passes at other times." } else { "" };
    format!("{}{sometimes}", failure.map_or("", |(_, note)| &note.plain))
}

pub(super) fn blocks(overview: &Overview) -> Vec<Block> {
    let (status, failures) = (overview.briefing.status, &overview.briefing.failures);
    if failures.count == 0 {
        return Vec::new();
    }
    let money = |at_risk: AtRisk| words::money_cell(at_risk.expected_loss.or(at_risk.exposure));
    let row = |&Failure { node, share, blocks }| {
        let case = status.ledger.proof(node).failures.first().map(|(case, _)| case);
        [
            Cell::text(format!("Mend {}", place(status, node))),
            Cell::Share(share),
            Cell::optional(blocks.filter(|&it| it > 1e-12), Cell::Share),
            money(status.scores.at_risk(share, share)),
            Cell::text(what_went_wrong(status, node)),
            case.map_or(Cell::Empty, |case| Cell::text(case.test.as_ref().unwrap_or(&case.id))),
        ]
    };
    let cases = overview.next.with_cases().map(|plan| {
        let (gain, cases) = (plan.confidence() - plan.baseline(), plan.cases().len());
        let action =
            Cell::text(format!("Write {}", words::new_cases(cases, plan.cost(), &plan.costs)));
        [
            action,
            Cell::Share(gain),
            Cell::Empty,
            money(status.scores.at_risk(gain, 0.0)),
            Cell::Empty,
            Cell::Empty,
        ]
    });
    let valuation = status.scores.valuation();
    let lowers = valuation.map_or(String::new(), |it| {
        let figure = if it.money.fault_rate.is_some() { "expected loss" } else { "exposure" };
        format!(
            "Lowers {figure} ({} per {})",
            words::name(&it.money.currency),
            words::name(it.period())
        )
    });
    let columns = [
        ("action", "Action"),
        ("returns", "Returns"),
        ("unblocks", "Unblocks"),
        ("lowers", &lowers),
        ("failure", "What went wrong"),
        ("case", "Found by"),
    ];
    let rows = failures.list.iter().take(overview.medium.rows(20)).map(row);
    let mut table = overview.table(20, Table::new(columns, rows), failures.count, "failure");
    if let [Block::Table(table), ..] = &mut table[..] {
        table.rows.extend(overview.rounded(Table::new(columns, cases)).rows);
    }
    let about = "Mending a failure returns its event's share of the confidence. It unblocks the \
                 untested events that no case can reach past it, which must then pass too.";
    [Block::Heading("Mend or test".into()), Block::Text(about.into())]
        .into_iter()
        .chain(table)
        .collect()
}
