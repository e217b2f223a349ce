//! What to do next: the cases to write, and the untested events that weigh most.

use super::{Medium, Overview};
use crate::base::page::Block;
use crate::base::table::{Cell, Table};
use crate::evidence::Standing;
use crate::model::{NodeId, Scenarios};
use crate::plan::PlannedCase;
use crate::report::{status, words};

pub(super) fn next_cases(overview: &Overview) -> Vec<Block> {
    let unmet = overview.next.unmet.as_ref().map(|why| ("Not met", why.message().to_owned()));
    let mut blocks = vec![Block::Heading("Cases to write next".into())];
    blocks.extend(unmet.map(|unmet| Block::Facts(vec![unmet])));
    let Some(plan) = overview.next.with_cases() else {
        return if blocks.len() > 1 { blocks } else { Vec::new() };
    };
    let (medium, count) = (overview.medium, plan.cases().len());
    let whose = if overview.is_requested() { "that was asked for" } else { "that is recommended" };
    let mending = if overview.briefing.failures.count > 0 { " before any mending" } else { "" };
    blocks.push(Block::Text(format!(
        "The plan {whose} has {}, and brings the confidence to {}{mending}.",
        words::new_cases(count, plan.cost(), &plan.costs),
        overview.precision().confidence(plan.confidence()),
    )));
    let mut confidence = plan.baseline();
    let row = |case: &PlannedCase| {
        let model = plan.scores.scenarios.model;
        let mut names: Vec<_> = case.events().map(|event| model.event_name(event)).collect();
        // A long case shows only its first and last steps.
        let gap = format!("({} more)", names.len().saturating_sub(12));
        if medium != Medium::Workbook && names.len() > 14 {
            names.splice(6..names.len() - 6, [&*gap]);
        }
        confidence += case.gain();
        let [title, steps, id] = [case.title(), names.join(" → "), case.id()].map(Cell::Text);
        [
            title,
            Cell::Share(case.gain()),
            Cell::Exact(case.cost()),
            Cell::Share(confidence),
            steps,
            id,
        ]
    };
    let cost =
        plan.costs.unit.as_ref().map_or("Cost".into(), |it| format!("Cost ({})", words::name(it)));
    let columns = [
        ("title", "Case"),
        ("gain", "Adds"),
        ("cost", &cost),
        ("confidence", "Confidence"),
        ("steps", "Steps"),
        ("id", "Id"),
    ];
    let table = Table::new(columns, plan.cases().iter().take(medium.rows(20)).map(row));
    blocks.extend(overview.table(20, table, count, "case"));
    blocks
}

pub(super) fn untested(overview: &Overview) -> Vec<Block> {
    let (status, scores) = (overview.briefing.status, overview.briefing.status.scores);
    let mut nodes = status::heaviest(status, &[Standing::Untested]);
    nodes.retain(|&(_, share)| share > 0.0);
    if nodes.is_empty() {
        return Vec::new();
    }
    let row = |&(node, share): &(NodeId, f64)| {
        [
            label(&scores.scenarios, node),
            status::remark(status, node),
            Cell::Figure(scores.scenarios.node(node).frequency),
            Cell::Figure(scores.stake(node)),
            Cell::Share(share),
            words::money_cell(scores.at_risk(share, 0.0).exposure),
        ]
    };
    let columns = [
        ("id", "Event"),
        ("why", "Why"),
        ("frequency", "Per session"),
        ("stake", "Stake"),
        ("gain", "Share"),
        ("exposure", "Exposure"),
    ];
    let table = Table::new(columns, nodes.iter().take(overview.medium.rows(10)).map(row));
    let heading = Block::Heading("Heaviest untested events".into());
    [heading].into_iter().chain(overview.table(10, table, nodes.len(), "event")).collect()
}

/// A node's id, followed by its event's name unless the id ends with that name.
pub(super) fn label(scenarios: &Scenarios, node: NodeId) -> Cell {
    let (id, name) = (scenarios.id(node), scenarios.model.event_name(scenarios.node(node).event));
    Cell::text(if id.ends_with(name) { id.into_owned() } else { format!("{id} ({name})") })
}
