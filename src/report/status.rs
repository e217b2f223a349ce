//! The confidence earned, and where the rest is.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{notes, words};
use crate::base::diagnostic::{excerpt, some_of};
use crate::base::page::{Block, Part, Report};
use crate::base::table::{Cell, Table, figure, percent};
use crate::evidence::{Proof, Standing, Status, Tag, Tally};
use crate::model::NodeId;
use crate::score::{AtRisk, TOLERANCE};

/// How many events and tags are listed. `report` has more.
const MAX_EVENTS: usize = 5;
const MAX_TAGS: usize = 20;
const MAX_CHARS: usize = 160;

const OTHER_CONTEXTS: &str = "counts as an event, but not yet in all its contexts";

#[derive(Serialize)]
struct Document<'r> {
    measure: String,
    confidence: f64,
    #[serde(flatten)]
    strength: notes::Strength,
    failed: f64,
    flaky: f64,
    untested: f64,
    unknown: f64,
    unassigned: f64,
    assumed: f64,
    written: f64,
    ceiling: f64,
    #[serde(flatten)]
    at_risk: AtRisk,
    #[serde(flatten)]
    money: notes::Money<'r>,
    /// Parts of `untested`.
    expired: f64,
    hidden: f64,
    /// Part of `failed`.
    suspect: f64,
    /// Parts of `confidence`.
    carried: f64,
    unreviewed: f64,
    lenient: f64,
    by_pass_rate: f64,
    of_another_model: f64,
    failed_events: Vec<String>,
    flaky_events: Vec<String>,
    stale_events: Vec<String>,
    /// Null without `--junit`.
    tests: Option<Tally>,
    tags: Vec<Tag<'r>>,
    notes: Vec<String>,
}

/// The known nodes that have any of these standings, each with its share of them, heaviest first.
pub(super) fn heaviest(status: &Status, standings: &[Standing]) -> Vec<(NodeId, f64)> {
    let share = |node| {
        let part: f64 = standings.iter().map(|&standing| status.part(node, standing)).sum();
        (part > TOLERANCE).then(|| (node, part * status.scores.gain(node)))
    };
    let mut nodes: Vec<_> = status.scores.scenarios.ids().filter_map(share).collect();
    nodes.sort_by(|a, b| b.1.total_cmp(&a.1));
    nodes
}

pub(super) fn standing(status: &Status, standing: Standing) -> Vec<NodeId> {
    heaviest(status, &[standing]).into_iter().map(|(node, _)| node).collect()
}

/// The parts that sum to 1, each with its meaning.
pub(super) fn parts(status: &Status) -> [Part; 6] {
    let passed = if status.assumed() > 0.0 {
        "passed, or is assumed to"
    } else {
        "passed, with no failure open"
    };
    let untested = match status.scores.strength() {
        1 => "no result that counts",
        _ => "no result that counts, or none in that context",
    };
    [
        ("passed", status.confidence(), passed),
        ("failed", status.failed(), "failed, with no pass since"),
        ("flaky", status.flaky(), "passes, but a failure is still open"),
        ("untested", status.untested(), untested),
        ("unknown", status.unknown(), "events that nobody foresaw"),
        ("unassigned", status.unassigned(), "given to no event by importance"),
    ]
    .map(|(name, share, meaning)| Part { name, share: Cell::Share(share), meaning })
}

/// The confidence, and what a reader needs beside it.
pub(super) fn facts(status: &Status) -> Vec<(&'static str, String)> {
    let events = |label, share: f64, nodes: Vec<NodeId>| {
        let ids = || status.scores.scenarios.some_ids(&nodes);
        (!nodes.is_empty()).then(|| (label, format!("{}: {}", percent(share), ids())))
    };
    let positive = |label, share: f64, remark| {
        (share > 0.0).then(|| (label, format!("{} {remark}", percent(share))))
    };
    let confidence = Some(("Confidence", notes::of_ceiling(status.confidence(), status.ceiling())));
    let facts = [
        positive("Assumed", status.assumed(), "rests on `--assume`, not on results"),
        positive("Written", status.written(), "is covered by a suite; only passing earns it"),
        status.ledger.tally.as_ref().map(|tally| ("Tests", tally.to_string())),
        events("Failed", status.failed(), standing(status, Standing::Failed)),
        events("Flaky", status.flaky(), standing(status, Standing::Flaky)),
        positive(
            "Suspect",
            status.share_where(|it| it.is_suspect),
            "counts as failed, since its test failed at an unknown step",
        ),
        positive(
            "Expired",
            status.share_where(|it| it.is_expired),
            "passed once, and needs a rerun",
        ),
        positive("Hidden", status.share_where(|it| it.is_hidden), "ran only after a failure"),
        positive("Carried", status.carried(), "passed on builds before the newest"),
        Some(("Ceiling", percent(status.ceiling()))),
    ];
    [confidence].into_iter().chain(notes::levels(status.levels())).chain(facts).flatten().collect()
}

fn money(status: &Status) -> Vec<(&'static str, String)> {
    let Some(valuation) = status.scores.valuation() else { return Vec::new() };
    let AtRisk { exposure, expected_loss } = status.at_risk();
    let exposure =
        exposure.map(|it| ("Exposure", format!("{} has not passed", valuation.each_period(it))));
    let loss = expected_loss.zip(valuation.money.fault_rate).map(|(loss, rate)| {
        let (loss, rate) = (valuation.each_period(loss), figure(rate * 100.0));
        (
            "Expected loss",
            format!("{loss}: all that fails, and {rate}% of the untested and unknown"),
        )
    });
    exposure.into_iter().chain(loss).collect()
}

/// What the confidence rests on, beyond the model's assumptions.
pub(super) fn caveats(status: &Status, percent: &dyn Fn(f64) -> String) -> Vec<String> {
    let sources = || status.ledger.sources.iter().map(|source| &source.circumstances);
    let listed = |names: BTreeSet<&str>| some_of(&names, names.len());
    let rests = |has: fn(&Proof) -> bool, basis: String| {
        let share = status.share_where(has);
        (share > 0.0).then(|| format!("a confidence of {} rests on {basis}", percent(share)))
    };
    let lowest = sources().filter_map(|it| it.threshold).min_by(f64::total_cmp);
    let threshold = lowest.map_or("below 1".into(), |threshold| format!("of {threshold}"));
    let own_name = status.scores.scenarios.model.name();
    let models = sources().filter_map(|it| it.model.as_deref()).filter(|&it| Some(it) != own_name);
    let guessed = sources().filter(|it| it.time_is_guessed);
    let guessed: BTreeSet<_> = guessed.map(|it| it.source.as_deref().unwrap_or("a run")).collect();
    let ids = |has: fn(&Proof) -> bool| {
        let scenarios = &status.scores.scenarios;
        scenarios
            .some_ids(&Vec::from_iter(scenarios.ids().filter(|&it| has(status.ledger.proof(it)))))
    };
    let caveats = [
        rests(|it| it.weaknesses.unreviewed, "recorded checks that are still unreviewed".into()),
        rests(
            |it| it.weaknesses.lenient,
            format!("steps that passed only by a threshold {threshold}"),
        ),
        rests(
            |it| it.weaknesses.by_pass_rate,
            "events that failed in some repeats, and passed by a pass rate".into(),
        ),
        rests(
            |it| it.weaknesses.of_another_model,
            format!("runs for a model of another name: {}", listed(models.collect())),
        ),
        rests(
            |it| it.weaknesses.after_an_edit,
            format!(
                "events whose failure an edit closed, and no retest: {}",
                ids(|it| it.weaknesses.after_an_edit)
            ),
        ),
        rests(
            |it| it.weaknesses.after_a_retry,
            format!(
                "events that failed and then passed on one and the same build: {}",
                ids(|it| it.weaknesses.after_a_retry)
            ),
        ),
        (!guessed.is_empty()).then(|| {
            format!(
                "the time of {} was guessed: it does not say for sure when its tests ran",
                listed(guessed)
            )
        }),
    ];
    caveats.into_iter().flatten().collect()
}

pub(super) fn notes(status: &Status) -> Vec<String> {
    [
        caveats(status, &percent),
        notes::with_estimates(status.scores, status.levels(), &status.ceiling),
    ]
    .concat()
}

pub(super) fn tag_table(tags: &[Tag]) -> Table {
    let rows = tags.iter().map(|tag| {
        let [events, passed, failed, flaky] =
            [tag.events, tag.passed, tag.failed, tag.flaky].map(Cell::count);
        let (confidence, share) =
            (Cell::optional(tag.confidence, Cell::Share), Cell::Share(tag.share));
        let [exposure, loss] =
            [tag.at_risk.exposure, tag.at_risk.expected_loss].map(words::money_cell);
        [Cell::text(tag.tag), confidence, share, exposure, loss, events, passed, failed, flaky]
    });
    let columns = [
        ("tag", "Tag"),
        ("confidence", "Confidence"),
        ("share", "Share of model"),
        ("exposure", "Exposure"),
        ("expected_loss", "Expected loss"),
        ("events", "Events"),
        ("passed", "Passed"),
        ("failed", "Failed"),
        ("flaky", "Flaky"),
    ];
    Table::new(columns, rows)
}

/// Why an event has no pass, as far as a word can say.
pub(super) fn remark(status: &Status, node: NodeId) -> Cell {
    let (ledger, scenarios) = (&status.ledger, &status.scores.scenarios);
    let (proof, has_failed) =
        (ledger.proof(node), |&it: &_| ledger.standing(it) == Standing::Failed);
    Cell::text(match proof.failures.first() {
        Some((_, note)) => return Cell::text(excerpt(&note.text, MAX_CHARS)),
        None if ledger.is_passed(node) => OTHER_CONTEXTS,
        None if proof.is_hidden || scenarios.path_to(node).iter().any(has_failed) => {
            "behind a failure"
        }
        None if proof.is_expired => "expired",
        None if ledger.is_written(node) => "written",
        None if proof.is_outdated => "stale",
        None if scenarios.event(node).skip => "skipped",
        None => "no case",
    })
}

/// Where the most is to be gained: the heaviest failed and untested events, and the weakest tags.
fn details(status: &Status) -> Vec<Block> {
    let scores = status.scores;
    let of = |shown: usize, all: usize, heading: &str| match shown < all {
        true => format!("{heading} ({shown} of {all})"),
        false => heading.to_owned(),
    };
    let events = |standings: &[Standing], heading, last| {
        let nodes = heaviest(status, standings);
        let row = |&(node, share): &(NodeId, f64)| {
            let id = excerpt(&scores.scenarios.id(node), MAX_CHARS);
            [Cell::text(id), Cell::Share(share), remark(status, node)]
        };
        let heading = of(MAX_EVENTS, nodes.len(), heading);
        let columns = [("id", &*heading), ("gain", "Share"), ("remark", last)];
        Table::new(columns, nodes.iter().take(MAX_EVENTS).map(row))
    };
    let mut tags = status.tags();
    tags.sort_by(|a, b| a.confidence.unwrap_or(1.0).total_cmp(&b.confidence.unwrap_or(1.0)));
    let mut by_tag = tag_table(&tags[..tags.len().min(MAX_TAGS)]);
    by_tag.columns[0].heading = of(MAX_TAGS, tags.len(), "Tag");
    let tables = [
        events(&[Standing::Failed, Standing::Flaky], "Heaviest failed events", "What went wrong"),
        events(&[Standing::Untested], "Heaviest untested events", "Why"),
        by_tag,
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).map(Block::Table).collect()
}

impl Report for Status<'_> {
    fn document(&self) -> impl Serialize {
        let ids = |nodes: Vec<NodeId>| {
            nodes.into_iter().map(|node| self.scores.scenarios.id(node).into_owned()).collect()
        };
        Document {
            measure: self.scores.measure().to_string(),
            confidence: self.confidence(),
            strength: notes::Strength::new(self.scores, self.levels()),
            failed: self.failed(),
            flaky: self.flaky(),
            untested: self.untested(),
            unknown: self.unknown(),
            unassigned: self.unassigned(),
            assumed: self.assumed(),
            written: self.written(),
            ceiling: self.ceiling(),
            at_risk: self.at_risk(),
            money: notes::Money::new(self.scores),
            expired: self.share_where(|it| it.is_expired),
            hidden: self.share_where(|it| it.is_hidden),
            suspect: self.share_where(|it| it.is_suspect),
            carried: self.carried(),
            unreviewed: self.share_where(|it| it.weaknesses.unreviewed),
            lenient: self.share_where(|it| it.weaknesses.lenient),
            by_pass_rate: self.share_where(|it| it.weaknesses.by_pass_rate),
            of_another_model: self.share_where(|it| it.weaknesses.of_another_model),
            failed_events: ids(standing(self, Standing::Failed)),
            flaky_events: ids(standing(self, Standing::Flaky)),
            stale_events: ids(self.ledger.stale()),
            tests: self.ledger.tally.clone(),
            tags: self.tags(),
            notes: notes(self),
        }
    }

    /// One row, so that a spreadsheet can collect one for each day.
    fn table(&self) -> Table {
        let columns = [
            ("confidence", self.confidence()),
            ("failed", self.failed()),
            ("flaky", self.flaky()),
            ("untested", self.untested()),
            ("unknown", self.unknown()),
            ("unassigned", self.unassigned()),
            ("assumed", self.assumed()),
            ("written", self.written()),
            ("ceiling", self.ceiling()),
        ];
        let table = Table::new(
            columns.map(|(key, _)| (key, key)),
            [columns.map(|(_, share)| Cell::Share(share))],
        );
        let AtRisk { exposure, expected_loss } = self.at_risk();
        let money = [("exposure", exposure), ("expected_loss", expected_loss)];
        let money = money.into_iter().filter_map(|(key, value)| Some((key, Cell::Exact(value?))));
        money.fold(table, Table::with_column)
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let shown = parts(self)
            .into_iter()
            .filter(|it| it.name != "unassigned" || it.share != Cell::Share(0.0));
        let meaning = "Confidence is the share of the model's weight that passing tests exercised.\n\
                       It is not the probability that the system has no faults.";
        [notes::title(self.scores, "confidence earned"), Block::Bar(shown.collect())]
            .into_iter()
            .chain(details(self))
            .chain([
                Block::Facts([facts(self), money(self)].concat()),
                Block::Text(meaning.into()),
                Block::Notes(notes(self)),
            ])
    }
}
