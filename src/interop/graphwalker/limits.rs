//! The limits that make an imported model plannable.

use foldhash::HashSet;

use super::convert::STARTED;
use super::ranges::bound_counters;
use crate::base::diagnostic::{Diagnostic, Error, counted, some_of};
use crate::base::expr;
use crate::base::ordered::IndexSet;
use crate::model::write::StateModel;
use crate::model::{MAX_HORIZON, Measure, NodeId, Scenarios};
use crate::score::{Obstacle, Reach};

/// Has the model's reader check the model. Counters without an end get a range, and the horizon is
/// moved out until every event lies within it.
pub(super) fn set(
    imported: &mut StateModel,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let model = bound_counters(imported, warnings).map_err(|error| unusable(&error))?;
    let without_place = |it: &Diagnostic| {
        Diagnostic::warning(it.message()).with_help(it.help().unwrap_or_default())
    };
    warnings.extend(model.warnings().iter().map(without_place));
    let scenarios = Scenarios::new(&model, Measure::Risk).map_err(|error| unusable(&error))?;
    warnings.extend(barred_edges(&scenarios));
    let is_enough = |steps| {
        let reach = Reach::new(&scenarios, Some(steps), |_| false);
        scenarios.ids().all(|node| reach.obstacle(node) != Some(Obstacle::TooDeep))
    };
    let mut horizon = model.limits.horizon;
    while horizon < MAX_HORIZON && !is_enough(horizon) {
        horizon = (2 * horizon).min(MAX_HORIZON);
        imported.horizon = Some(horizon);
    }
    Ok(())
}

/// Names the variables that keep cases from some edges, since test code may be what sets them.
fn barred_edges(scenarios: &Scenarios) -> Option<Diagnostic> {
    let reach = Reach::along(scenarios, scenarios.walkable(), None, |_| false);
    let is_barred = |&node: &NodeId| reach.obstacle(node) == Some(Obstacle::Barred);
    let (barred, open): (Vec<_>, Vec<_>) = scenarios.ids().partition(is_barred);
    let reached: HashSet<_> =
        open.iter().map(|&it| scenarios.node(it).to).chain([scenarios.start()]).collect();
    let first = barred.iter().filter(|&&node| reached.contains(&scenarios.node(node).from));
    let guards = first.filter_map(|&node| expr::parse(scenarios.event(node).guard()?).ok());
    let names: IndexSet<_> =
        guards.flat_map(|guard| guard.variables()).filter(|it| it != STARTED).collect();
    let (listed, first) = (some_of(&names, names.len()), names.first()?);
    let message =
        format!("no case can take {}, which lowers the ceiling", counted(barred.len(), "edge"));
    let help = format!("if test code sets {listed}, say so with a flag such as `--free {first}`");
    Some(Diagnostic::warning(message).with_help(help))
}

/// The place of a mistake in a file that was never written would help nobody.
fn unusable(error: &Error) -> Diagnostic {
    let cause = error.diagnostics().iter().find(|it| it.is_error()).map_or("", |it| it.message());
    Diagnostic::error(format!("this gives no usable model: {cause}")).with_help(
        "mend the model; if its scripts are the cause, `--ignore-guards` leaves them out",
    )
}
