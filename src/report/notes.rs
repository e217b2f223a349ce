//! What every report says about the model behind its figures.

use serde::Serialize;

use crate::base::diagnostic::{counted, in_a_list, some_of};
use crate::base::page::Block;
use crate::base::table::{figure, percent};
use crate::model::{EventId, Measure, Model};
use crate::score::{Ceiling, Levels, Scores, Valuation};

pub(super) fn title(scores: &Scores, subject: &str) -> Block {
    let name = scores.scenarios.model.name().unwrap_or("Model");
    let strength = match scores.strength() {
        1 => String::new(),
        strength => format!(", strength {strength}"),
    };
    let what_if = if scores.scenarios.model.what_ifs.is_empty() { "" } else { ", what if" };
    Block::Title(format!("{name}: {subject} ({}{strength}{what_if})", scores.measure()))
}

/// How a model differs from its file.
pub(super) fn what_ifs(model: &Model) -> String {
    in_a_list(model.what_ifs.iter().map(|text| format!("`{}`", text.replace('`', "'"))))
}

/// The keys that say what amounts of money are in.
#[derive(Serialize)]
pub(super) struct Money<'m> {
    currency: Option<&'m str>,
    period: Option<&'m str>,
}

impl<'m> Money<'m> {
    pub fn new(scores: &Scores<'m>) -> Self {
        let valuation = scores.valuation();
        Self {
            currency: valuation.map(|it| &*it.money.currency),
            period: valuation.map(Valuation::period),
        }
    }
}

/// The name of each level, and the faults that it would catch.
pub(super) const LEVELS: [(&str, &str); 3] = [
    ("Events", "catches a fault that shows whenever its event happens"),
    ("Pairs", "catches a fault that shows only after some earlier event"),
    ("Triples", "catches a fault that needs two earlier events, in order"),
];

/// A fact for each level, so that a confidence of 100% never stands alone.
pub(super) fn levels(levels: Option<Levels>) -> Vec<Option<(&'static str, String)>> {
    let fact = |levels: &Levels, at: usize| {
        let about = if at > 0 && levels.is_estimate { "about " } else { "" };
        let (share, (name, catches)) = (percent(*levels.shares().get(at)?), LEVELS[at]);
        Some((name, format!("{about}{share}; {catches}")))
    };
    (0..LEVELS.len()).map(|at| fact(levels.as_ref()?, at)).collect()
}

/// The keys that say how much context counts.
#[derive(Serialize)]
pub(super) struct Strength {
    strength: usize,
    by_strength: Option<Vec<f64>>,
}

impl Strength {
    pub fn new(scores: &Scores, levels: Option<Levels>) -> Self {
        Self { strength: scores.asked_strength, by_strength: levels.map(|it| it.shares().to_vec()) }
    }
}

/// Points to the next strength.
pub(super) fn unspent(scores: &Scores, left: &str) -> String {
    let (next, items) = (scores.strength() + 1, LEVELS[scores.strength()].0.to_lowercase());
    format!("{left} of the budget is not spent; `--strength {next}` spends it on {items}")
}

pub(super) const ESTIMATED_PAIRS: &str =
    "the share of pairs is estimated from a sample of the events";

/// The assumptions, and the figures that are not exact.
pub(super) fn with_estimates(
    scores: &Scores,
    levels: Option<Levels>,
    ceiling: &Ceiling,
) -> Vec<String> {
    let estimates = [
        (levels.is_some_and(|it| it.is_estimate), ESTIMATED_PAIRS),
        (
            ceiling.is_a_bound,
            "the ceiling is an upper bound: the model is too large to check which orders of events fit in a case",
        ),
    ];
    let estimates = estimates.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
    estimates.chain(assumptions(scores)).collect()
}

/// The assumptions that scoring made.
pub(super) fn assumptions(scores: &Scores) -> Vec<String> {
    let (model, stakes) = (scores.scenarios.model, &scores.stakes);
    let listed = |events: &[EventId], noun| {
        let ids = some_of(events.iter().map(|&event| model.event_id(event)), events.len());
        format!("{} ({ids})", counted(events.len(), noun))
    };
    let mut notes = Vec::new();
    if !model.what_ifs.is_empty() {
        notes.push(format!("these figures suppose {}", what_ifs(model)));
    }
    if !stakes.assumed.is_empty() {
        let classes = listed(&stakes.assumed, "unknown class");
        notes.push(format!("the stake of {classes} is assumed to be that of the largest sibling"));
    }
    if !stakes.raised.is_empty() {
        let (events, floor) = (listed(&stakes.raised, "event"), figure(stakes.floor));
        notes.push(format!("the stake of {events} was raised from 0 to the floor, {floor}"));
    }
    if scores.measure() == Measure::Importance && scores.total() > 1.0 {
        let total = figure(scores.total());
        notes.push(format!("the weights sum to {total}, more than 1, so each is divided by that"));
    }
    if let Some(sample) = model.sample() {
        notes.push(format!(
            "the situations are too many to list: frequencies are estimated from {} simulated \
             sessions, and ways to events are searched for",
            sample.sessions
        ));
    }
    if let Some(cut_off) = scores.scenarios.cut_off {
        let nodes = counted(scores.scenarios.len(), "node");
        let causes = [
            (cut_off.by_visits, "`visits`"),
            (cut_off.by_cutoff, "`cutoff`"),
            (cut_off.by_horizon, "`horizon`"),
        ];
        let positive = causes.iter().filter(|(share, _)| *share > 0.0);
        let causes: Vec<_> = positive.map(|(p, key)| format!("{} by {key}", percent(*p))).collect();
        notes.push(match causes[..] {
            [] => format!("the model was unfolded into {nodes}; no probability was cut off"),
            _ => format!(
                "the model was unfolded into {nodes}; {} of the probability was cut off ({})",
                percent(cut_off.total()),
                causes.join(", ")
            ),
        });
    }
    notes
}

/// A confidence, and its share of the ceiling.
pub(super) fn of_ceiling(confidence: f64, ceiling: f64) -> String {
    match ceiling > 0.0 {
        true => {
            format!("{} ({} of the ceiling)", percent(confidence), percent(confidence / ceiling))
        }
        false => percent(confidence),
    }
}

/// A labelled fact with a line for each share and its cause. `None` if there are no shares.
pub(super) fn shares(
    label: &'static str,
    parts: &[(f64, String)],
) -> Option<(&'static str, String)> {
    let lines: Vec<_> =
        parts.iter().map(|(share, cause)| format!("{} by {cause}", percent(*share))).collect();
    (!lines.is_empty()).then(|| (label, lines.join("\n")))
}
