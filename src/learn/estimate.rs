//! From raw counts to a model's: what is kept, the unknown classes, and the limits on steps.

use std::collections::VecDeque;

use super::tally::Tally;

/// The share of real sessions whose length a planned case may have.
const USUAL_PERCENT: usize = 95;

pub(super) struct Estimate {
    /// For each state that is written: its kept exits, old ones first and new ones by count.
    pub exits: Vec<Option<Vec<usize>>>,
    pub unknown: Vec<u64>,
    /// How many steps it takes to reach every event.
    pub depth: u32,
    /// How many transitions were folded, not counting those behind them.
    pub folded: usize,
}

impl Estimate {
    /// The first `old_states` and `old_events` are kept whatever their counts.
    pub fn new(tally: &Tally, min_count: u64, (old_states, old_events): (usize, usize)) -> Self {
        let count = tally.states.len();
        let mut estimate =
            Self { exits: vec![None; count], unknown: vec![0; count], depth: 0, folded: 0 };
        let mut pending = VecDeque::from([(tally.start, 0)]);
        let mut unreached = 0..old_states;
        // A state that no session can reach has no depth, but is kept like any other.
        while let Some((state, depth)) =
            pending.pop_front().or_else(|| Some((unreached.next()?, 0)))
        {
            if estimate.exits[state].is_some() {
                continue;
            }
            let count = |exit: usize| tally.transitions[exit].count;
            let (mut kept, folded): (Vec<usize>, Vec<usize>) =
                tally.states[state].exits.iter().partition(|&&it| {
                    it < old_events || count(it) >= min_count && tally.transitions[it].has_values
                });
            kept.sort_by_key(|&exit| {
                let name = tally.transitions[exit].event.map(|event| tally.log.event(event));
                (exit >= old_events).then_some((u64::MAX - count(exit), name))
            });
            let rare = folded.iter().map(|&exit| count(exit)).sum::<u64>();
            estimate.unknown[state] = rare + good_turing(kept.iter().map(|&exit| count(exit)));
            estimate.folded += folded.len();
            if !kept.is_empty() {
                estimate.depth = estimate.depth.max(depth + 1);
            }
            pending.extend(kept.iter().map(|&exit| (tally.transitions[exit].to, depth + 1)));
            estimate.exits[state] = Some(kept);
        }
        estimate
    }

    pub fn written(&self) -> impl Iterator<Item = (usize, &[usize])> {
        self.exits.iter().enumerate().filter_map(|(state, exits)| Some((state, exits.as_deref()?)))
    }

    pub fn event_count(&self) -> usize {
        self.exits.iter().flatten().map(Vec::len).sum()
    }
}

/// The count to expect of events never seen: the number of those seen once (Good, 1953).
fn good_turing(counts: impl Iterator<Item = u64>) -> u64 {
    counts.filter(|&count| count == 1).count() as u64
}

/// The least length that 95% of sessions keep within, by nearest rank.
pub(super) fn usual_length(lengths: &mut [u32]) -> u32 {
    let rank = (lengths.len() * USUAL_PERCENT).div_ceil(100);
    *lengths.select_nth_unstable(rank - 1).1
}
