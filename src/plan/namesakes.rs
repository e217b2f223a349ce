//! Keeps new cases from resting on an event whose namesake has failed. One bug is likely behind
//! both, and would hide every later step.

use foldhash::HashSet;

use crate::evidence::{Ledger, Standing};
use crate::model::{Scenarios, StepId, Walkable};

/// The steps that may only end a case: those of such events, where every step behind them has
/// another way within `max_steps`.
pub(super) fn last_steps(
    scenarios: &Scenarios,
    walkable: Walkable,
    ledger: &Ledger,
    max_steps: u32,
    is_open: impl Fn(StepId) -> bool,
) -> HashSet<StepId> {
    if scenarios.is_tree() {
        return HashSet::default();
    }
    let name = |node| scenarios.model.event_name(scenarios.node(node).event);
    let failed = scenarios.ids().filter(|&node| ledger.standing(node) == Standing::Failed);
    let failed: HashSet<_> = failed.map(name).collect();
    let is_suspect = |&step: &StepId| {
        let node = walkable.node(step);
        is_open(step) && ledger.standing(node) == Standing::Untested && failed.contains(name(node))
    };
    let mut last: HashSet<_> =
        walkable.ids().filter(|_| !failed.is_empty()).filter(is_suspect).collect();
    if last.is_empty() {
        return last;
    }
    let direct = walkable.steps_from_start(&is_open);
    let has_exit: HashSet<_> =
        walkable.ids().filter(|&it| is_open(it)).map(|it| walkable.step(it).from).collect();
    loop {
        let around = walkable.steps_from_start(|step| is_open(step) && !last.contains(&step));
        let is_lost = |place| direct[place] < max_steps && around[place] >= max_steps;
        if !has_exit.iter().any(|&place| is_lost(place)) {
            return last;
        }
        // First the steps into places that have no other way, and then the shortcuts that
        // `max_steps` makes necessary.
        let ends = |&step: &StepId| (walkable.step(step).from, walkable.step(step).to);
        let before = last.len();
        last.retain(|step| is_lost(ends(step).0) || !is_lost(ends(step).1));
        if last.len() == before {
            last.retain(|step| around[ends(step).0].saturating_add(1) >= around[ends(step).1]);
        }
        if last.len() == before {
            return HashSet::default();
        }
    }
}
