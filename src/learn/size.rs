//! Refuses a model that would be empty or too large, before the work on it is done.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::estimate::Estimate;
use super::logs::Log;
use super::tally::{MAX_TRANSITIONS, Tally, check_transitions};
use super::{LearnOptions, Shape};
use crate::base::diagnostic::Diagnostic;

/// More would take gigabytes to write, and nobody could read or plan it.
const MAX_EVENTS: usize = 250_000;

/// Counts a new model's transitions by their hashes, which take a hundredth of the memory.
pub(super) fn foresee(
    log: &Log,
    includes: impl Fn(usize) -> bool,
    options: &LearnOptions,
) -> Result<(), Diagnostic> {
    let most = match options.shape {
        Shape::Order(order) => (log.events().len() + 1).saturating_pow(order as u32 + 1),
        Shape::Tree => usize::MAX,
    };
    if most.min(log.row_count()) <= MAX_EVENTS {
        return Ok(());
    }
    let (hasher, mut seen) = (FixedState::default(), HashSet::default());
    log.each_session(|session| {
        let (mut hash, is_wanted) = (0, includes(session.index) && seen.len() <= MAX_TRANSITIONS);
        for (at, event) in session.steps.iter().enumerate().take_while(|_| is_wanted) {
            hash = match options.shape {
                Shape::Order(order) => {
                    hasher.hash_one(&session.steps[at.saturating_sub(order)..=at])
                }
                Shape::Tree => hasher.hash_one((hash, event)),
            };
            seen.insert(hash);
        }
    })?;
    check_transitions(seen.len())?;
    if options.min_count <= 1 { check_events(seen.len()) } else { Ok(()) }
}

pub(super) fn check(tally: &Tally, estimate: &Estimate, min_count: u64) -> Result<(), Diagnostic> {
    if estimate.event_count() > 0 {
        return check_events(estimate.event_count());
    }
    let largest = tally.states[tally.start].exits.iter().map(|&it| tally.transitions[it].count);
    let help = format!("lower `--min-count` to {} or less", largest.max().unwrap_or(1));
    Err(Diagnostic::error(format!("no event starts {min_count} sessions")).with_help(help))
}

fn check_events(count: usize) -> Result<(), Diagnostic> {
    if count <= MAX_EVENTS {
        return Ok(());
    }
    let message = format!("the model would have {count} events or more; the most is {MAX_EVENTS}");
    let help = "raise `--min-count`, or use a state model of a lower `--order`";
    Err(Diagnostic::error(message).with_help(help))
}
