//! The parts that reports are made of, and the formats that they go to.

mod file;
mod html;
mod markdown;
mod terminal;
pub(crate) mod xlsx;

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::Value;

pub(crate) use self::file::{FileKind, FileKinds, PageFile};
pub(crate) use super::table::printable;
use crate::base::format::{self, Syntax};
use crate::base::picture::Chart;
use crate::base::table::{Cell, Column, Table, in_full};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Table,
    Json,
    Csv,
    Markdown,
}

impl Format {
    pub const NAMES: [(&str, Self); 4] = [
        ("table", Self::Table),
        ("json", Self::Json),
        ("csv", Self::Csv),
        ("markdown", Self::Markdown),
    ];
}

pub(crate) enum Block {
    Title(String),
    /// Starts a section, and in a workbook a sheet.
    Heading(String),
    /// The main finding, in one emphasised sentence.
    Lead(String),
    /// A decision, in the colour of its tone, and the sentences that explain it.
    Verdict(Tone, String, String),
    Text(String),
    /// Ends the summary. The rest starts a new page in print, and is folded in Markdown.
    Details(&'static str),
    /// Labels and their values.
    Facts(Vec<(&'static str, String)>),
    Table(Table),
    /// A heading, numbered or plain items, and a closing line.
    List {
        heading: String,
        items: Vec<Item>,
        closing: Option<String>,
    },
    Notes(Vec<String>),
    /// A stacked bar. Formats without graphics show a table.
    Bar(Vec<Part>),
    /// Formats without graphics leave it out.
    Chart(Chart),
    /// A collapsible tree, with each branch before its descendants. Only HTML shows it.
    Outline(Vec<Branch>),
    /// Only HTML shows them.
    Links(Vec<Link>),
    /// Moves a mark along the `stops` of the chart before it. Only HTML shows it.
    Slider(Slider),
    /// Labelled figures, and the table that their formulas work on. Only a workbook shows it.
    Calculator {
        heading: String,
        about: String,
        figures: Vec<(Column, Cell)>,
        table: Table,
        /// The key of the column that the reader may edit.
        input: &'static str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Good,
    Doubtful,
    Bad,
}

#[derive(Serialize)]
pub(crate) struct Slider {
    pub label: &'static str,
    pub stops: Vec<Stop>,
    /// The index of the stop that is shown first.
    pub start: usize,
}

#[derive(Serialize)]
pub(crate) struct Stop {
    pub summary: String,
    /// Each with its heading.
    pub lists: Vec<(&'static str, Vec<String>)>,
}

impl Block {
    /// Whether a terminal and Markdown can show it.
    fn is_text(&self) -> bool {
        use Block::{Calculator, Chart, Links, Outline, Slider};
        !matches!(self, Chart(_) | Outline(_) | Links(_) | Slider(_) | Calculator { .. })
    }
}

#[derive(Clone)]
pub(crate) struct Part {
    pub name: &'static str,
    pub share: Cell,
    pub meaning: &'static str,
}

impl Part {
    pub fn table(parts: &[Self]) -> Table {
        let row = |it: &Self| [Cell::text(it.name), it.share.clone(), Cell::text(it.meaning)];
        Table::new([("part", "Part"), ("share", "Share"), ("meaning", "")], parts.iter().map(row))
    }
}

#[derive(Serialize)]
pub(crate) struct Branch {
    pub depth: usize,
    pub name: String,
    pub lines: Vec<String>,
    /// Selects the CSS class of the branch.
    pub standing: &'static str,
    pub is_chosen: bool,
}

#[derive(Serialize)]
pub(crate) struct Link {
    pub target: String,
    pub text: String,
    pub remark: String,
}

#[derive(Serialize)]
pub(crate) struct Item {
    pub number: Option<usize>,
    pub text: String,
    /// Labelled lines under it.
    pub details: Vec<(&'static str, String)>,
}

pub(crate) trait Report {
    /// The JSON document. Keys may be added, but never renamed or removed.
    fn document(&self) -> impl Serialize;

    fn table(&self) -> Table;

    fn blocks(&self) -> impl Iterator<Item = Block>;
}

pub(crate) fn write(out: &mut dyn Write, report: &impl Report, format: Format) -> io::Result<()> {
    let blocks = || shown(report).filter(Block::is_text);
    match format {
        Format::Json => format::write(out, &report.document(), Syntax::Json),
        Format::Csv => report.table().write_csv(out),
        Format::Table => terminal::write(out, blocks()),
        Format::Markdown => markdown::write(out, blocks()),
    }
}

/// The blocks that have something to show.
pub(crate) fn shown(report: &impl Report) -> impl Iterator<Item = Block> {
    report.blocks().filter(|block| !matches!(block, Block::Notes(notes) if notes.is_empty()))
}

/// Splits a text at its backticks, so that plain text and code alternate. If the backticks do not
/// pair up, it is all plain text.
pub(crate) fn spans(text: &str) -> Vec<&str> {
    let spans: Vec<_> = text.split('`').collect();
    let is_paired = spans.len() % 2 == 1 && !text.contains("``");
    if is_paired { spans } else { vec![text] }
}

/// A list whose items are produced while it is serialised, since it may have a million.
pub(crate) struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

pub(crate) fn priced(cost: f64, unit: Option<&str>) -> String {
    let cost = in_full(cost);
    unit.map_or_else(|| cost.clone(), |unit| format!("{cost} {unit}"))
}

pub(crate) fn status_word(is_optimal: bool) -> &'static str {
    if is_optimal { "optimal" } else { "feasible" }
}

/// Merges two JSON objects.
pub(crate) fn merged(mut first: Value, mut second: Value) -> Value {
    if let (Some(first), Some(second)) = (first.as_object_mut(), second.as_object_mut()) {
        first.append(second);
    }
    first
}
