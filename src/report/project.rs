//! What only a project can say: whether it is done, what its evidence holds, and how it got here.

use serde::Serialize;

use crate::base::diagnostic::counted;
use crate::base::page::{Block, Report};
use crate::base::table::{Cell, Table, percent};
use crate::project::time::to_the_second;
use crate::project::{Change, Criterion, Limit, Listed, Listing, Snapshot, Trend};

/// A report, followed by the criteria of `done`.
pub(crate) struct WithDone<'a, R> {
    pub report: &'a R,
    pub criteria: &'a [Criterion],
}

#[derive(Serialize)]
struct DoneDocument<'a, D> {
    #[serde(flatten)]
    document: D,
    done: Vec<CriterionRow<'a>>,
}

#[derive(Serialize)]
struct CriterionRow<'a> {
    criterion: &'a str,
    met: bool,
    wanted: f64,
    actual: f64,
}

/// What a criterion asks for, and what there is.
pub(crate) fn in_words(criterion: &Criterion) -> [String; 2] {
    let [wanted, actual] = [criterion.wanted, criterion.actual].map(|limit| match limit {
        Limit::Share(share) => percent(share),
        Limit::Events(count) => counted(count, "event"),
    });
    [format!("at {} {wanted}", if criterion.is_a_maximum { "most" } else { "least" }), actual]
}

impl<R: Report> Report for WithDone<'_, R> {
    fn document(&self) -> impl Serialize {
        let rows = self.criteria.iter().map(|it| CriterionRow {
            criterion: &it.name,
            met: it.is_met,
            wanted: it.wanted.number(),
            actual: it.actual.number(),
        });
        DoneDocument { document: self.report.document(), done: rows.collect() }
    }

    fn table(&self) -> Table {
        self.report.table()
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let row = |criterion: &Criterion| {
            let ([wanted, actual], met) =
                (in_words(criterion), if criterion.is_met { "yes" } else { "no" });
            [criterion.name.clone(), wanted, actual, met.into()].map(Cell::Text)
        };
        let columns =
            [("criterion", "Criterion"), ("wanted", "Wanted"), ("actual", "Now"), ("met", "Met")];
        let table = Table::new(columns, self.criteria.iter().map(row));
        let blocks = [Block::Heading("Done".into()), Block::Table(table)];
        self.report.blocks().chain(blocks.into_iter().filter(|_| !self.criteria.is_empty()))
    }
}

/// A run's report, followed by what the project stands at with it.
pub(crate) struct InProject<'a, R> {
    pub report: &'a R,
    /// The project's confidence before the run, and after it.
    pub confidences: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct RunDocument<D> {
    #[serde(flatten)]
    document: D,
    project_confidence: Option<f64>,
}

impl<R: Report> Report for InProject<'_, R> {
    fn document(&self) -> impl Serialize {
        let project_confidence = self.confidences.map(|[_, after]| after);
        RunDocument { document: self.report.document(), project_confidence }
    }

    fn table(&self) -> Table {
        self.report.table()
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        self.report.blocks().chain(self.confidences.map(|confidences| {
            let [before, after] = confidences.map(percent);
            Block::Text(format!(
                "The figures above are of this run alone.\n\
                 With all its evidence, the project's confidence is {after}; it was {before}."
            ))
        }))
    }
}

#[derive(Serialize)]
struct ListingDocument<'a> {
    entries: Vec<EntryRow<'a>>,
}

#[derive(Serialize)]
struct EntryRow<'a> {
    file: &'a str,
    kind: &'a str,
    time: String,
    build: Option<&'a str>,
    summary: &'a str,
    confidence: Option<f64>,
    failed: Option<f64>,
    expired: Option<f64>,
}

impl Report for Listing {
    fn document(&self) -> impl Serialize {
        let rows = self.0.iter().map(|entry| EntryRow {
            file: &entry.file,
            kind: entry.kind,
            time: to_the_second(entry.time),
            build: entry.build.as_deref(),
            summary: &entry.summary,
            confidence: entry.confidence,
            failed: entry.failed,
            expired: entry.expired,
        });
        ListingDocument { entries: rows.collect() }
    }

    fn table(&self) -> Table {
        let row = |entry: &Listed| {
            let [confidence, failed, expired] = [entry.confidence, entry.failed, entry.expired]
                .map(|it| Cell::optional(it, Cell::Share));
            let build = entry.build.as_ref().map_or(Cell::Empty, Cell::text);
            [
                Cell::text(&entry.file),
                build,
                Cell::text(&entry.summary),
                confidence,
                failed,
                expired,
            ]
        };
        let columns = [
            ("file", "File"),
            ("build", "Build"),
            ("summary", "What"),
            ("confidence", "Earns"),
            ("failed", "Fails"),
            ("expired", "Expires"),
        ];
        Table::new(columns, self.0.iter().map(row))
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let key =
            "An event is counted for the entry with its newest pass, or its newest open failure.";
        match self.0.is_empty() {
            true => vec![Block::Text("There is no evidence yet.".into())],
            false => {
                vec![Block::Table(self.table().without_empty_columns()), Block::Text(key.into())]
            }
        }
        .into_iter()
    }
}

#[derive(Serialize)]
struct TrendDocument<'a> {
    snapshots: Vec<SnapshotRow<'a>>,
}

#[derive(Serialize)]
struct SnapshotRow<'a> {
    name: &'a str,
    time: String,
    build: Option<&'a str>,
    confidence: f64,
    failed: f64,
    change: Option<Change>,
}

impl Trend {
    /// `part` makes the cell of a signed part.
    fn table_with(&self, part: fn(f64) -> Cell) -> Table {
        let row = |(snapshot, change): &(Snapshot, Option<Change>)| {
            let parts = change.map(|it| [it.scope, it.expired, it.broken, it.passed].map(part));
            let [scope, expired, broken, passed] = parts.unwrap_or([const { Cell::Empty }; 4]);
            let [name, time] =
                [snapshot.name.clone(), to_the_second(snapshot.time)].map(Cell::Text);
            let build = snapshot.build.as_ref().map_or(Cell::Empty, Cell::text);
            let [confidence, failed] = [snapshot.confidence, snapshot.failed].map(Cell::Share);
            [name, time, build, confidence, failed, scope, expired, broken, passed]
        };
        let columns = [
            ("name", "Snapshot"),
            ("time", "Time"),
            ("build", "Build"),
            ("confidence", "Confidence"),
            ("failed", "Failed"),
            ("scope", "Scope"),
            ("expired", "Expired"),
            ("broken", "Broken"),
            ("passed", "Passed"),
        ];
        Table::new(columns, self.0.iter().map(row))
    }
}

impl Report for Trend {
    fn document(&self) -> impl Serialize {
        let rows = self.0.iter().map(|(snapshot, change)| SnapshotRow {
            name: &snapshot.name,
            time: to_the_second(snapshot.time),
            build: snapshot.build.as_deref(),
            confidence: snapshot.confidence,
            failed: snapshot.failed,
            change: *change,
        });
        TrendDocument { snapshots: rows.collect() }
    }

    fn table(&self) -> Table {
        self.table_with(Cell::Share)
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let points = |share: f64| match share.abs() < 0.00005 {
            true => Cell::text("0"),
            false => Cell::text(format!("{:+.2}", share * 100.0)),
        };
        let table = Block::Table(self.table_with(points).without_empty_columns());
        let key = "The last four columns are points, and sum to the change in confidence.\n\
                   Scope is what new, removed and reweighed events did to the earlier passes.";
        match self.0.len() {
            0 => vec![Block::Text(
                "There is no snapshot yet; `scentree snapshot NAME` takes one.".into(),
            )],
            1 => vec![table],
            _ => vec![table, Block::Text(key.into())],
        }
        .into_iter()
    }
}
