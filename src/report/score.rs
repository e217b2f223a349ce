//! Weights, event by event.

use std::borrow::Cow;

use serde::Serialize;

use super::notes;
use crate::base::page::{Block, Report, Streamed};
use crate::base::table::{Cell, Table, figure, percent};
use crate::model::{Measure, NodeId};
use crate::score::{Ceiling, Reach, Scores};

/// The table shows at most this many rows. JSON and CSV have them all.
const MAX_ROWS: usize = 5_000;

pub(crate) struct ScoreReport<'s> {
    scores: &'s Scores<'s>,
    ceiling: Ceiling,
}

#[derive(Serialize)]
struct Document<N> {
    measure: String,
    total: f64,
    ceiling: f64,
    unknown: f64,
    unassigned: f64,
    cut_off: Option<f64>,
    notes: Vec<String>,
    nodes: N,
}

#[derive(Serialize)]
struct Row<'s> {
    id: Cow<'s, str>,
    event: &'s str,
    unknown: bool,
    stake: f64,
    path_length: Option<f64>,
    importance_factor: f64,
    nif: Option<f64>,
    frequency: f64,
    weight: f64,
    gain: f64,
}

impl<'s> ScoreReport<'s> {
    pub fn new(scores: &'s Scores<'s>) -> Self {
        Self {
            scores,
            ceiling: Ceiling::new(
                scores,
                &Reach::of_model(&scores.scenarios),
                |_| false,
                &Default::default(),
            ),
        }
    }

    fn row(&self, node: NodeId) -> Row<'s> {
        let (scores, scenarios) = (self.scores, &self.scores.scenarios);
        Row {
            id: scenarios.id(node),
            event: scenarios.model.event_name(scenarios.node(node).event),
            unknown: scenarios.event(node).unknown,
            stake: scores.stake(node),
            path_length: scores.path_length(node),
            importance_factor: scores.importance_factor(node),
            nif: scores.nif(node),
            frequency: scenarios.node(node).frequency,
            weight: scores.weight(node),
            gain: scores.gain(node),
        }
    }

    fn table_of(&self, nodes: impl Iterator<Item = NodeId>, unknown: fn(bool) -> Cell) -> Table {
        let columns = [
            ("id", "Event"),
            ("unknown", ""),
            ("stake", "Stake"),
            ("path_length", "Steps away"),
            ("importance_factor", "After learning"),
            ("nif", "Among siblings"),
            ("frequency", "Frequency"),
            ("weight", "Weight"),
            ("gain", "Share"),
        ];
        let cells = |row: Row| {
            [
                Cell::text(row.id),
                unknown(row.unknown),
                Cell::Figure(row.stake),
                Cell::optional(row.path_length, Cell::Figure),
                Cell::Figure(row.importance_factor),
                Cell::optional(row.nif, Cell::Figure),
                Cell::Figure(row.frequency),
                Cell::Figure(row.weight),
                Cell::Share(row.gain),
            ]
        };
        Table::new(columns, nodes.map(|node| cells(self.row(node))))
    }

    fn arithmetic(&self) -> String {
        let learns = self.scores.scenarios.model.learning;
        let learning = if learns {
            "After learning (the paper's IF) = stake × (1 − 1 ÷ steps away).\n"
        } else {
            ""
        };
        let stake = if learns { "stake after learning" } else { "stake" };
        match self.scores.measure() {
            Measure::Importance => format!(
                "{learning}Among siblings (the paper's NIF) = {stake} ÷ the sum over all siblings.\n\
                 Weight (the paper's IC) = among siblings × frequency.  Share = weight ÷ max(1, total)."
            ),
            Measure::Risk => {
                format!("{learning}Weight = {stake} × frequency.  Share = weight ÷ total.")
            }
        }
    }
}

impl Report for ScoreReport<'_> {
    fn document(&self) -> impl Serialize {
        let scores = self.scores;
        Document {
            measure: scores.measure().to_string(),
            total: scores.total(),
            ceiling: self.ceiling.value,
            unknown: self.ceiling.unknown,
            unassigned: self.ceiling.unassigned,
            cut_off: scores.scenarios.cut_off.map(|cut_off| cut_off.total()),
            notes: notes::assumptions(scores),
            nodes: Streamed(|| scores.scenarios.ids().map(|node| self.row(node))),
        }
    }

    fn table(&self) -> Table {
        self.table_of(self.scores.scenarios.ids(), |unknown| Cell::text(unknown.to_string()))
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let scores = self.scores;
        let mut notes = notes::assumptions(scores);
        let mut nodes: Vec<_> = scores.scenarios.ids().collect();
        if nodes.len() > MAX_ROWS {
            let all = nodes.len();
            nodes.sort_by(|&a, &b| scores.weight(b).total_cmp(&scores.weight(a)));
            nodes.truncate(MAX_ROWS);
            nodes.sort_unstable();
            notes
                .push(format!("these are the heaviest {MAX_ROWS} of {all}; CSV and JSON list all"));
        }
        let marked = |unknown| if unknown { Cell::text("?") } else { Cell::Empty };
        let legend = if self.ceiling.unknown > 0.0 { "\n? marks an unknown class." } else { "" };
        let mut facts =
            vec![("Total", figure(scores.total())), ("Ceiling", percent(self.ceiling.value))];
        facts.extend(notes::shares("Held back", &self.ceiling.held_back()));
        let mut table = self.table_of(nodes.into_iter(), marked);
        // Without learning, that column only repeats the stake.
        let repeated = table.columns.iter().position(|it| it.key == "importance_factor");
        if let Some(column) = repeated.filter(|_| !scores.scenarios.model.learning) {
            table.rows.iter_mut().for_each(|row| row[column] = Cell::Empty);
        }
        [
            notes::title(scores, "weights"),
            Block::Table(table),
            Block::Text(self.arithmetic() + legend),
            Block::Facts(facts),
            Block::Notes(notes),
        ]
        .into_iter()
    }
}
