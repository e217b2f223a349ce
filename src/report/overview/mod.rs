//! The report for whoever decides. Its first page answers their questions, and the evidence, the
//! method and the model follow.

mod advice;
mod assumptions;
mod briefing;
mod calculator;
mod changes;
mod curve;
mod document;
mod events;
mod failures;
mod recommendation;
mod summary;
mod tags;
mod trend;
mod verdict;

use serde::Serialize;

pub(crate) use self::briefing::{Briefing, Sources};
use self::changes::Changes;
use super::drawing::Scene;
use super::words::{self, Precision};
use super::{NextPlan, timing};
use crate::base::diagnostic::{counted, excerpt};
use crate::base::page::{Block, Report};
use crate::base::table::{Cell, Table};

/// Together with the limit on names, these keep the HTML report under 5 MB.
const MAX_BRANCHES: usize = 2_000;
const MAX_CHARS: usize = 400;

pub(crate) struct Overview<'r> {
    pub briefing: &'r Briefing<'r>,
    /// The plan that is listed: the one that was asked for, or else the recommended one.
    pub next: &'r NextPlan<'r>,
    pub medium: Medium,
}

/// The form of the report, which decides how long its tables may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Page,
    Summary,
    Workbook,
}

impl Medium {
    /// How many rows to show of a table that has `html_rows` in the HTML report.
    fn rows(self, html_rows: usize) -> usize {
        match self {
            Self::Page => html_rows,
            Self::Summary => html_rows.div_ceil(2),
            Self::Workbook => 100_000,
        }
    }
}

impl Overview<'_> {
    fn is_requested(&self) -> bool {
        !std::ptr::eq(self.next, &self.briefing.recommendation.next)
    }

    fn precision(&self) -> Precision {
        let today = self.next.trust().sensitivity.today;
        Precision::of_range(today.low, today.high)
    }

    /// Short texts, times in their best unit, and shares as exact as the range allows.
    fn rounded(&self, mut table: Table) -> Table {
        for cell in table.rows.iter_mut().flatten().filter(|_| self.medium != Medium::Workbook) {
            if let Cell::Text(text) = cell {
                *text = excerpt(text, MAX_CHARS);
            }
        }
        let costs =
            self.next.request.costs.over(&self.briefing.status.scores.scenarios.model.costs);
        let is_in_words = self.medium != Medium::Workbook && costs.unit_in_seconds().is_some();
        for (index, column) in table.columns.iter_mut().enumerate().filter(|_| is_in_words) {
            column.heading = match column.key {
                "cost" => "Time".into(),
                "next_point" => "Next point".into(),
                _ => continue,
            };
            for cell in table.rows.iter_mut().map(|row| &mut row[index]) {
                let time = cell.number().filter(|&cost| cost > 0.0);
                let worded =
                    |cost| Some(Cell::worded(cost, words::effort(cost, &costs)?, "General"));
                *cell = time.and_then(worded).unwrap_or(Cell::Empty);
            }
        }
        self.precision().table(table)
    }

    /// The first rows of a table. If some of `all` rows are left out, a sentence after the table
    /// says so.
    fn table(&self, html_rows: usize, mut table: Table, all: usize, noun: &str) -> Vec<Block> {
        table.rows.truncate(self.medium.rows(html_rows));
        let (shown, all_counted) = (table.rows.len(), counted(all, noun));
        let more = if self.medium == Medium::Workbook { "" } else { " A workbook lists more." };
        let rest =
            (shown < all).then(|| format!("These are the first {shown} of {all_counted}.{more}"));
        [Block::Table(self.rounded(table))].into_iter().chain(rest.map(Block::Text)).collect()
    }

    fn changes(&self) -> Option<Changes<'_>> {
        self.briefing.earlier.map(|earlier| Changes::new(earlier, self.briefing.status))
    }

    fn timings(&self) -> Vec<Block> {
        let timings = &self.briefing.status.ledger.timings;
        if !timings.iter().any(timing::matters) {
            return Vec::new();
        }
        let about = "From the newest run of each event. Events of one name are counted together.";
        let opening = [Block::Heading("Time and tokens".into()), Block::Text(about.into())];
        let table = self.table(20, timing::table(timings), timings.len(), "event");
        opening.into_iter().chain(table).collect()
    }

    fn picture(&self) -> Vec<Block> {
        if self.medium != Medium::Page {
            return Vec::new();
        }
        let (branches, note) =
            Scene::new(self.briefing.status, self.next.plan.as_ref()).branches(MAX_BRANCHES);
        let repeat = match self.briefing.status.scores.scenarios.is_tree() {
            true => "an intermediate leaf, whose state occurred on the way to it",
            false => "a state whose events are shown at another box",
        };
        let key = format!(
            "Each box is an event, with its probability (p) and its share of the confidence \
             (gain). A blue edge marks the events that the next cases take, and ↻ marks {repeat}."
        );
        let note =
            note.map(|note| Block::Text(format!("{note} The search does not look into them.")));
        let blocks = [Block::Heading("The model".into()), Block::Text(key)].into_iter();
        blocks.chain(note).chain([Block::Outline(branches)]).collect()
    }
}

impl Report for Overview<'_> {
    fn document(&self) -> impl Serialize {
        document::of(self)
    }

    fn table(&self) -> Table {
        self.briefing.status.table()
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let is_workbook = self.medium == Medium::Workbook;
        let sections = [
            summary::blocks(self),
            vec![Block::Details("Evidence and method")],
            failures::blocks(self),
            curve::blocks(self),
            events::next_cases(self),
            trend::blocks(self),
            self.changes().map_or(Vec::new(), |changes| changes.blocks(self)),
            tags::blocks(self),
            events::untested(self),
            self.timings(),
            if is_workbook { calculator::blocks(self.briefing.status) } else { Vec::new() },
            self.next.trust().blocks(self.medium.rows(10), Precision(self.precision().0 + 1)),
            assumptions::blocks(self),
            self.picture(),
        ];
        sections.into_iter().flatten()
    }
}
