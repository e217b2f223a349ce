//! Ranges for the counters that would expand a model without end.

use foldhash::HashSet;

use super::variables::json_number;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::expr::Expr;
use crate::base::format::Syntax;
use crate::model::write::StateModel;
use crate::model::{Measure, Model, Scenarios};

/// Finding each unbounded counter takes an expansion of the model up to its limit.
const MAX_RANGES: usize = 10;
/// How far past its `low` and `high` a counter may go, in the order of trying.
const MARGINS: [f64; 11] = [2., 4., 8., 16., 32., 64., 128., 256., 512., 1024., 2048.];
/// How much the events' shares of all steps may change in all, when a range is doubled.
const MAX_SHIFT: f64 = 0.002;
/// Better frequencies are not worth a model that is too large to plan well.
const MAX_WIDENED_MOVES: usize = 20_000;

struct Counter {
    name: String,
    /// The least and the greatest number that the scripts use with the counter.
    low: f64,
    high: f64,
}

/// Gives ranges to counters until all situations can be listed, if ranges can do that.
pub(super) fn bound_counters(
    imported: &mut StateModel,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Model, Error> {
    let (mut counters, unbounded) = (Vec::new(), imported.file().to_model("", Syntax::Json)?);
    let mut narrowest = unbounded.clone();
    while let Some(sample) = narrowest.sample() {
        let is_open = |name: &String| imported.variables[name].range.is_none();
        let runaway =
            sample.runaway.clone().filter(|it| is_open(it) && counters.len() < MAX_RANGES);
        let Some(name) = runaway else {
            // Ranges that leave the figures estimates would only distort them.
            imported.variables.values_mut().for_each(|variable| variable.range = None);
            return Ok(unbounded);
        };
        counters.push(counter(imported, name));
        set_ranges(imported, &counters, MARGINS[0]);
        narrowest = imported.file().to_model("", Syntax::Json)?;
    }
    if counters.is_empty() {
        return Ok(narrowest);
    }
    let widened = widen_for_events(imported, &counters, narrowest);
    let (model, margin, is_stable) = widen_for_frequencies(imported, &counters, widened);
    set_ranges(imported, &counters, margin);
    if !is_stable {
        let message = "sessions often reach the end of a range, which distorts the frequencies";
        let help = "widen `min` and `max` in the written model, or shorten its `horizon`";
        warnings.push(Diagnostic::warning(message).with_help(help));
    }
    warnings.extend(counters.iter().map(|counter| {
        let (name, (low, high)) = (&counter.name, counter.range(margin));
        let message = format!("`{name}` has too many values; it is kept from {low} to {high}");
        Diagnostic::warning(message)
            .with_help("no case takes it further; its `min` and `max` are in the written model")
    }));
    Ok(model)
}

/// The least margin that allows the most events, and its model. No case could take an event
/// that a range hid.
fn widen_for_events(
    imported: &mut StateModel,
    counters: &[Counter],
    narrowest: Model,
) -> (Model, f64) {
    let mut best = (narrowest, MARGINS[0]);
    for &margin in &MARGINS[1..] {
        let allowed = allowed_events(&best.0);
        if allowed == best.0.events().len() {
            break;
        }
        set_ranges(imported, counters, margin);
        match read(imported) {
            Some(model) if allowed_events(&model) > allowed => best = (model, margin),
            Some(_) => {}
            None => break,
        }
    }
    best
}

/// A range hides the edge that would leave it, and so makes the others more frequent. This
/// widens the ranges until the frequencies stop changing, and says whether they did stop.
fn widen_for_frequencies(
    imported: &mut StateModel,
    counters: &[Counter],
    (mut model, mut margin): (Model, f64),
) -> (Model, f64, bool) {
    let mut shares = event_shares(&model);
    loop {
        set_ranges(imported, counters, 2.0 * margin);
        let Some(wider) = read(imported) else { return (model, margin, false) };
        let wider_shares = event_shares(&wider);
        let shift: f64 = shares.iter().zip(&wider_shares).map(|(a, b)| (a - b).abs()).sum();
        if shift <= MAX_SHIFT || wider.moves().len() > MAX_WIDENED_MOVES {
            return (model, margin, shift <= MAX_SHIFT);
        }
        (model, margin, shares) = (wider, 2.0 * margin, wider_shares);
    }
}

/// `None` unless all its situations can be listed.
fn read(imported: &StateModel) -> Option<Model> {
    imported.file().to_model("", Syntax::Json).ok().filter(|model| model.sample().is_none())
}

fn set_ranges(imported: &mut StateModel, counters: &[Counter], margin: f64) {
    for counter in counters {
        let (min, max) = counter.range(margin);
        imported.variables[&counter.name].range = Some((json_number(min), json_number(max)));
    }
}

/// A counter's bounds come from the scripts that read it, and from their other variables.
fn counter(imported: &StateModel, name: String) -> Counter {
    let events = || imported.states.values().flat_map(|state| &state.events);
    let guards = events().filter_map(|event| event.guard.as_ref());
    let actions = events().flat_map(|event| &event.actions);
    let scripts = guards.chain(actions.clone().map(|action| &action.value));
    let readers: Vec<_> = scripts.filter(|it| it.variables().contains(&name)).collect();
    let beside: HashSet<_> = readers.iter().flat_map(|it| it.variables()).collect();
    let assigned = actions.filter(|it| beside.contains(&it.target)).map(|it| &it.value);
    let mut numbers: Vec<_> =
        beside.iter().filter_map(|name| imported.variables[name].start.as_f64()).collect();
    for script in readers.into_iter().chain(assigned) {
        script.walk(&mut |part| {
            if let Expr::Number(number) = part {
                numbers.push(*number);
            }
        });
    }
    let extreme = |pick: fn(f64, f64) -> f64| numbers.iter().copied().fold(0.0, pick);
    Counter { name, low: extreme(f64::min), high: extreme(f64::max) }
}

impl Counter {
    fn range(&self, margin: f64) -> (f64, f64) {
        (self.low - margin, self.high + margin)
    }
}

fn allowed_events(model: &Model) -> usize {
    model.moves().map(|id| model.move_at(id).event).collect::<HashSet<_>>().len()
}

/// Each event's share of the steps that a session is expected to take.
fn event_shares(model: &Model) -> Vec<f64> {
    let Ok(scenarios) = Scenarios::new(model, Measure::Risk) else { return Vec::new() };
    let frequencies = scenarios.ids().map(|node| scenarios.node(node).frequency);
    let total = frequencies.clone().sum::<f64>().max(f64::MIN_POSITIVE);
    frequencies.map(|frequency| frequency / total).collect()
}
