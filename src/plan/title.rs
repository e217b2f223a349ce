//! What a case is for, in a few words.

use crate::base::diagnostic::{capitalised, excerpt};
use crate::base::ordered::IndexMap;
use crate::model::{NodeId, Scenarios};

const MAX_NAMES: usize = 3;
const MAX_CHARS: usize = 60;
/// An event that adds less than this part of what the heaviest does is not what the case is for.
const LEAST_PART: f64 = 0.2;

/// The names of the events that add most, in the order in which the case takes them.
pub(super) fn of(scenarios: &Scenarios, gains: impl Iterator<Item = (NodeId, f64)>) -> String {
    let mut by_name = IndexMap::<&str, f64>::default();
    for (node, gain) in gains {
        *by_name.entry(scenarios.model.event_name(scenarios.node(node).event)).or_default() += gain;
    }
    let mut names: Vec<_> = by_name.into_iter().enumerate().collect();
    // Among equals, a later event is the aim and an earlier one the way to it.
    names.sort_by(|(a_at, a), (b_at, b)| b.1.total_cmp(&a.1).then(b_at.cmp(a_at)));
    let least = names.first().map_or(0.0, |(_, (_, most))| most * LEAST_PART);
    names.truncate(MAX_NAMES);
    names.retain(|(_, (_, gain))| *gain >= least);
    names.sort_by_key(|(at, _)| *at);
    let names: Vec<_> = names.iter().map(|(_, (name, _))| excerpt(name, MAX_CHARS)).collect();
    capitalised(&names.join(", then "))
}
