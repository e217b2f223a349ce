//! The workbook's sheet of formulas, in which another impact gives another confidence. It follows
//! `score/stakes.rs`, `score/weights.rs` and `score/exposure.rs`.

use foldhash::{HashMap, HashSet};

use crate::base::page::Block;
use crate::base::table::{Cell, Column, Table};
use crate::evidence::Status;
use crate::model::{Id, Measure, NodeId};
use crate::report::words::{self, money_cell};

const HEADING: &str = "Try other impacts";
/// Some of the formulas search all rows, so a much longer sheet would take minutes to open.
const MAX_ROWS: usize = 20_000;

pub(super) fn blocks(status: &Status) -> Vec<Block> {
    if status.scores.scenarios.len() > MAX_ROWS {
        let text =
            format!("Formulas are left out past {MAX_ROWS} events. `--what-if` takes any model.");
        return vec![Block::Heading(HEADING.into()), Block::Text(text)];
    }
    let about = "Change a yellow cell, and the figures on this sheet follow. The other sheets, and \
                 the model, stay as they are. An empty impact is taken from other events, as the \
                 model takes it.";
    let (heading, about) = (HEADING.into(), about.into());
    vec![Block::Calculator {
        heading,
        about,
        figures: figures(status),
        table: table(status),
        input: "impact",
    }]
}

fn figures(status: &Status) -> Vec<(Column, Cell)> {
    let (scores, at_risk) = (status.scores, status.at_risk());
    let figure = |key, heading: &str, cell| (Column { key, heading: heading.into() }, cell);
    let (whole, total) = match scores.measure() {
        Measure::Risk => ("SUM({weight:})", scores.total()),
        Measure::Importance => ("MAX(1,SUM({weight:}))", scores.total().max(1.0)),
    };
    let passed = "SUMPRODUCT({weight:},{passed:})";
    let confidence =
        Cell::formula(format!("{passed}/{{=whole}}"), Cell::Share(status.confidence()));
    let mut figures = vec![figure("confidence", "Confidence", confidence)];
    if let Some(valuation) = scores.valuation() {
        let (currency, period) =
            (words::name(&valuation.money.currency), words::name(valuation.period()));
        let exposure = format!("({{=whole}}-{passed})*{{=sessions}}");
        let exposure = Cell::formula(exposure, money_cell(at_risk.exposure));
        figures.push(figure("exposure", &format!("Exposure ({currency} per {period})"), exposure));
        if let Some(rate) = valuation.money.fault_rate {
            let failing = "SUMPRODUCT({weight:},{failing:})*{=sessions}";
            let loss = format!("{failing}*(1-{{=rate}})+{{=exposure}}*{{=rate}}");
            let loss = Cell::formula(loss, money_cell(at_risk.expected_loss));
            figures.push(figure("loss", &format!("Expected loss ({currency} per {period})"), loss));
            figures.push(figure("rate", "Fault rate", Cell::Share(rate)));
        }
        let sessions = valuation.money.sessions.as_ref().map_or(1.0, |(count, _)| *count);
        figures.push(figure("sessions", &format!("Sessions per {period}"), Cell::Exact(sessions)));
    }
    figures.push(figure("whole", "Total weight", Cell::formula(whole, Cell::Figure(total))));
    if !scores.stakes.raised.is_empty()
        || !scores.stakes.assumed.is_empty() && scores.measure() == Measure::Risk
    {
        let known = "{standing:},\"<>unknown\"";
        let largest = format!("_xlfn.MAXIFS({{impact:}},{known})");
        let least = format!("_xlfn.MINIFS({{impact:}},{{impact:}},\">0\",{known})");
        let floor = format!("IF({largest}>0,MIN({least},{largest}/1000),1)");
        let floor = Cell::formula(floor, Cell::Figure(scores.stakes.floor));
        figures.push(figure("floor", "Stake of an event that has none", floor));
    }
    figures
}

fn table(status: &Status) -> Table {
    let (scores, scenarios) = (status.scores, &status.scores.scenarios);
    let mut nodes: Vec<_> = scenarios.ids().collect();
    nodes.sort_by(|&a, &b| scores.weight(b).total_cmp(&scores.weight(a)));
    let [raised, assumed] = [&scores.stakes.raised, &scores.stakes.assumed].map(HashSet::from_iter);
    let (is_risk, mut first_rows) = (scores.measure() == Measure::Risk, HashMap::default());
    let row = |(index, &node): (usize, &NodeId)| {
        let (own, event) = (scenarios.node(node), scenarios.event(node));
        let is_derived = raised.contains(&own.event) || assumed.contains(&own.event);
        let written = if is_derived { Cell::Empty } else { Cell::Figure(scores.stake(node)) };
        // An unfolded model has an event in many rows, and only the first is for editing.
        let impact = match *first_rows.entry(own.event).or_insert(index) {
            first if first == index => written,
            first => Cell::formula(
                format!("IF(ISNUMBER({{impact:{first}}}),{{impact:{first}}},\"\")"),
                written,
            ),
        };
        let largest = "_xlfn.MAXIFS({impact:},{from:},{from})";
        let otherwise = match (assumed.contains(&own.event), is_risk) {
            (true, true) => format!("IF({largest}>0,{largest},{{=floor}})"),
            (true, false) => largest.into(),
            (false, _) => if is_derived { "{=floor}" } else { "0" }.into(),
        };
        let factor = scores.learning_factor(node);
        let stake = format!("IF(ISNUMBER({{impact}}),{{impact}},{otherwise})");
        let stake = if factor == 1.0 { stake } else { format!("{stake}*{factor}") };
        let weight = match is_risk {
            true => "{stake}*{frequency}",
            false => "IF({stake}>0,{stake}/SUMIF({from:},{from},{stake:}),0)*{frequency}",
        };
        let standing = if event.unknown { "unknown" } else { status.ledger.standing(node).word() };
        [
            Cell::text(scenarios.id(node)),
            impact,
            if event.tags().is_empty() { Cell::Empty } else { Cell::text(event.tags().join(", ")) },
            Cell::text(standing),
            Cell::formula("{weight}/{=whole}", Cell::Share(scores.gain(node))),
            Cell::Figure(own.frequency),
            Cell::formula(stake, Cell::Figure(scores.importance_factor(node))),
            Cell::formula(weight, Cell::Figure(scores.weight(node))),
            Cell::Share(status.earned(node)),
            Cell::Share(status.ledger.is_failing(node).into()),
            Cell::count(own.from.index()),
        ]
    };
    let columns = [
        ("id", "Event"),
        ("impact", "Impact"),
        ("tags", "Tags"),
        ("standing", "Standing"),
        ("share", "Share"),
        ("frequency", "Per session"),
        ("stake", "Stake"),
        ("weight", "Weight"),
        ("passed", "Passed"),
        ("failing", "Failing"),
        ("from", "From state"),
    ];
    Table::new(columns, nodes.iter().enumerate().map(row))
}
