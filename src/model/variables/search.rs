//! Looks for ways among more situations than can be listed.
//!
//! The search is by novelty (Lipovetzky and Geffner's best-first width search). A situation goes
//! first if it is the first at its state, or the first there in which some variable has its value.
//! Fifty flags make 2^50 situations at a state, but at most a hundred that are novel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::machine::{Key, Machine};
use crate::base::ordered::IndexSet;
use crate::model::{EventId, StateId};

/// The events that a case takes, in order.
pub(crate) type Way = Vec<EventId>;

/// What a case may do.
#[derive(Clone, Copy)]
pub(crate) struct Leeway<'a> {
    pub is_open: &'a dyn Fn(EventId) -> bool,
    pub max_steps: usize,
}

/// Work is counted in values looked at, and not in time, so that it repeats on any machine.
pub(super) struct Searcher<'a> {
    pub machine: &'a Machine,
    pub leeway: Leeway<'a>,
    /// What one search may use, and what all further ones may use together.
    pub effort: usize,
    pub work_left: usize,
    /// Breaks ties.
    pub random: fastrand::Rng,
}

/// A step that a search has come upon.
pub(super) struct Step<'s> {
    pub event: EventId,
    pub to: &'s Key,
    from: usize,
    trail: &'s [Option<(usize, EventId)>],
}

impl Step<'_> {
    /// From where the search began, up to and with this step.
    pub fn way(&self) -> Way {
        let back = std::iter::successors(Some((self.from, self.event)), |it| self.trail[it.0]);
        let mut way: Way = back.map(|(_, event)| event).collect();
        way.reverse();
        way
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Novelty {
    State,
    Value,
    None,
}

/// What has been met at each distance from the aim. Getting nearer makes everything novel again.
#[derive(Default)]
struct Met {
    states: HashSet<(u32, StateId)>,
    values: HashSet<(u32, StateId, (u32, u8, u64))>,
}

impl Met {
    fn add(&mut self, machine: &Machine, key: &Key, distance: u32) -> Novelty {
        let count = self.values.len();
        self.values.extend(machine.held(key).map(|held| (distance, key.state, held)));
        match self.states.insert((distance, key.state)) {
            true => Novelty::State,
            false if self.values.len() > count => Novelty::Value,
            false => Novelty::None,
        }
    }
}

impl Searcher<'_> {
    /// The first way found from a situation to a step that `is_goal`. A case has `taken` so many
    /// steps before, and `distance` says how far a situation is from the goal, if that is known.
    pub fn find(
        &mut self,
        (from, taken): (&Key, usize),
        distance: impl Fn(&Key) -> u32,
        mut is_goal: impl FnMut(&Step) -> bool,
    ) -> Option<Way> {
        let (machine, Leeway { is_open, max_steps }) = (self.machine, self.leeway);
        let stop_at = self.work_left.saturating_sub(self.effort);
        let (mut found, mut trail) = (IndexSet::from_iter([from.clone()]), vec![None]);
        let mut met = Met::default();
        met.add(machine, from, distance(from));
        let mut queue = BinaryHeap::from([Reverse(((false, 0, Novelty::State), taken, 0, 0))]);
        while let Some(Reverse((_, steps, _, at))) =
            queue.pop().filter(|_| self.work_left > stop_at)
        {
            if steps >= max_steps {
                continue;
            }
            let (values, exits) = (machine.values(&found[at]), &machine.exits[found[at].state]);
            let (early, late) = exits.split_at(self.random.u32(..=exits.len() as u32) as usize);
            for &event in late.iter().chain(early).filter(|&&event| is_open(event)) {
                self.work_left = self.work_left.saturating_sub(values.len() + 10);
                let Some(to) = machine.after(event, &values) else { continue };
                let step = Step { event, to: &to, from: at, trail: &trail };
                if is_goal(&step) {
                    return Some(step.way());
                }
                if !found.contains(&to) {
                    let distance = distance(&to);
                    let novelty = met.add(machine, &to, distance);
                    let rank = (novelty == Novelty::None, distance, novelty);
                    queue.push(Reverse((rank, steps + 1, self.random.u32(..), found.len())));
                    found.insert(to);
                    trail.push(Some((at, event)));
                }
            }
        }
        None
    }
}
