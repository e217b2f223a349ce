//! What was gained, lost and newly broken since an earlier run.

use serde::Serialize;

use super::Overview;
use super::events::label;
use crate::base::page::Block;
use crate::base::table::{Cell, Table};
use crate::evidence::Standing::{self, Assumed, Failed, Flaky, Passed, Untested};
use crate::evidence::Status;
use crate::model::NodeId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Broken,
    Lost,
    Gained,
}

pub(super) struct Changes<'r> {
    earlier: &'r Status<'r>,
    now: &'r Status<'r>,
    /// Broken events first, then lost, then gained. Within each kind, the heaviest comes first.
    nodes: Vec<(Change, NodeId)>,
}

#[derive(Serialize)]
pub(super) struct Document {
    confidence_before: f64,
    gained: Group,
    lost: Group,
    broken: Group,
}

#[derive(Serialize)]
struct Group {
    share: f64,
    events: Vec<String>,
}

impl Change {
    fn between(before: Standing, now: Standing) -> Option<Self> {
        match (before, now) {
            (Untested | Assumed | Passed, Failed | Flaky) => Some(Self::Broken),
            (Assumed | Passed, Untested) => Some(Self::Lost),
            (Untested | Failed | Flaky, Assumed | Passed) => Some(Self::Gained),
            _ => None,
        }
    }

    fn word(self) -> &'static str {
        ["newly broken", "lost", "gained"][self as usize]
    }
}

impl<'r> Changes<'r> {
    pub fn new(earlier: &'r Status<'r>, now: &'r Status<'r>) -> Self {
        let change = |node| {
            Some((Change::between(earlier.ledger.standing(node), now.ledger.standing(node))?, node))
        };
        let mut nodes: Vec<_> = now.scores.scenarios.ids().filter_map(change).collect();
        let weight = |node| now.scores.weight(node);
        nodes.sort_by(|a, b| a.0.cmp(&b.0).then(weight(b.1).total_cmp(&weight(a.1))));
        Self { earlier, now, nodes }
    }

    fn of(&self, change: Change) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().filter(move |it| it.0 == change).map(|it| it.1)
    }

    fn share(&self, change: Change) -> f64 {
        self.of(change).fold(0.0, |sum, node| sum + self.share_of(change, node))
    }

    /// A pass is worth only the contexts that it was tested in.
    fn share_of(&self, change: Change, node: NodeId) -> f64 {
        self.now.scores.gain(node)
            * match change {
                Change::Broken => 1.0,
                Change::Lost => self.earlier.earned(node),
                Change::Gained => self.now.earned(node),
            }
    }

    pub fn document(&self) -> Document {
        let group = |change| Group {
            share: self.share(change),
            events: self.of(change).map(|node| self.now.scores.scenarios.id(node).into()).collect(),
        };
        let [broken, lost, gained] = [Change::Broken, Change::Lost, Change::Gained].map(group);
        Document { confidence_before: self.earlier.confidence(), gained, lost, broken }
    }

    pub fn blocks(&self, overview: &Overview) -> Vec<Block> {
        let [before, now] =
            [self.earlier, self.now].map(|it| overview.precision().confidence(it.confidence()));
        let mut text = format!("The confidence went from {before} to {now}.");
        for warning in self.earlier.warnings() {
            text += &format!(" In the baseline, {}.", warning.message());
        }
        let sum = |(change, meaning): (Change, &str)| {
            let (count, share) = (Cell::count(self.of(change).count()), self.share(change));
            [Cell::text(change.word()), count, Cell::Share(share), Cell::text(meaning)]
        };
        let sums = [
            (Change::Gained, "passes now, and did not before"),
            (Change::Lost, "passed before, and has no result now"),
            (Change::Broken, "fails or is flaky now, and was not before"),
        ];
        let sums = sums.into_iter().filter(|(change, _)| self.of(*change).next().is_some());
        let columns =
            [("change", "Change"), ("events", "Events"), ("share", "Share"), ("meaning", "")];
        let mut blocks = vec![Block::Heading("Since the baseline".into()), Block::Text(text)];
        if self.nodes.is_empty() {
            return blocks;
        }
        blocks.push(Block::Table(overview.rounded(Table::new(columns, sums.map(sum)))));
        let rows = self.nodes.iter().take(overview.medium.rows(20)).map(|&(change, node)| {
            let [before, now] = [self.earlier, self.now].map(|it| it.ledger.standing(node).word());
            let share = Cell::Share(self.share_of(change, node));
            let [change, before, now] = [change.word(), before, now].map(Cell::text);
            [label(&self.now.scores.scenarios, node), change, before, now, share]
        });
        let columns = [
            ("id", "Event"),
            ("change", "Change"),
            ("was", "Was"),
            ("is", "Is"),
            ("gain", "Share"),
        ];
        blocks.extend(overview.table(20, Table::new(columns, rows), self.nodes.len(), "change"));
        blocks
    }
}
