//! What stands in for the situations of a model that has too many to list.
//!
//! Frequencies come from simulated sessions, and ways from searches. Any real path can still be
//! followed, since a situation gets its number when it is first met.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::machine::{Key, Machine};
use super::search::{Leeway, Searcher, Way};
use crate::base::ordered::IndexSet;
use crate::model::expansion::{Expansion, Move, Situation};
use crate::model::{EventId, Id, StateId};

#[derive(Debug)]
pub(crate) struct Sample {
    pub(super) machine: Machine,
    /// The situations met so far, in the order of their numbers.
    pub(super) met: Mutex<IndexSet<Key>>,
    /// For each event, a way from the start that ends with it, if one was found.
    pub(super) ways: Vec<Option<Way>>,
    /// For each event, whether its guard is proved never to hold.
    pub(super) is_impossible: Vec<bool>,
    pub sessions: usize,
    /// For each event its estimated frequency, and what it would have had without guards.
    pub(super) frequencies: Vec<(f64, f64)>,
    /// The variable with many values that made the situations too many, if there is one.
    pub runaway: Option<String>,
}

impl Sample {
    /// An expansion that lists only the situations on a way to each event.
    pub(super) fn expansion(&self, undecided: Vec<bool>) -> Expansion {
        let (situations, moves) = self.moves_along(self.ways.iter().flatten());
        let states = situations.iter().map(|&situation| self.state_in(situation)).collect();
        Expansion::of(states, moves.into(), undecided)
    }

    /// The situations on some ways, and every move between them. The start comes first, and the
    /// moves count situations by their position in that list.
    pub fn moves_along<'w>(
        &self,
        ways: impl Iterator<Item = &'w Way>,
    ) -> (Vec<Situation>, Vec<Move>) {
        let mut listed = IndexSet::from_iter([Situation::new(0)]);
        for way in ways {
            listed.extend(way.iter().scan(Situation::new(0), |at, &event| {
                *at = self.after(*at, event)?;
                Some(*at)
            }));
        }
        let (met, mut moves) = (self.met(), Vec::new());
        for (from, situation) in Situation::all(listed.len()).zip(&listed) {
            let key = &met[situation.index()];
            let values = self.machine.values(key);
            moves.extend(self.machine.exits[key.state].iter().filter_map(|&event| {
                let to = Situation::new(met.get_index_of(&self.machine.after(event, &values)?)?);
                Some(Move { event, from, to: Situation::new(listed.get_index_of(&to)?) })
            }));
        }
        (listed.into_iter().collect(), moves)
    }

    fn met(&self) -> MutexGuard<'_, IndexSet<Key>> {
        self.met.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn number(&self, key: Key) -> Situation {
        Situation::new(self.met().insert_full(key).0)
    }

    pub fn state_in(&self, situation: Situation) -> StateId {
        self.met()[situation.index()].state
    }

    pub fn after(&self, situation: Situation, event: EventId) -> Option<Situation> {
        let key = self.met()[situation.index()].clone();
        let is_here = self.machine.ends[event.index()].0 == key.state;
        Some(
            self.number(self.machine.after(event, &self.machine.values(&key)).filter(|_| is_here)?),
        )
    }

    pub fn is_dead_end(&self, situation: Situation) -> bool {
        self.machine.is_dead_end(&self.met()[situation.index()])
    }

    pub fn is_impossible(&self, event: EventId) -> bool {
        self.is_impossible[event.index()]
    }

    /// A study of sensitivity changes probabilities far too often to simulate again. Each estimate
    /// then moves as its event's frequency does without guards, which is `unguarded` now.
    pub fn frequency(&self, event: EventId, unguarded: f64) -> f64 {
        match self.frequencies[event.index()] {
            (estimate, before) if before > 0.0 => estimate * (unguarded / before),
            (estimate, _) => estimate,
        }
    }

    /// The way to each event that was found on reading the model.
    pub fn first_ways(&self) -> Vec<Way> {
        self.ways.iter().flatten().cloned().collect()
    }

    /// A way to each event, as far as one is among the `known` ways or is found within the leeway.
    pub fn ways_within(&self, leeway: Leeway, known: &[Way]) -> Vec<Option<Way>> {
        let mut ways = vec![None; self.ways.len()];
        for way in known.iter().filter(|way| leeway.admits(way)) {
            way.last().into_iter().for_each(|last| ways[last.index()] = Some(way.clone()));
        }
        let is_wanted =
            |event: EventId| self.ways[event.index()].is_some() && (leeway.is_open)(event);
        Searcher::new(&self.machine, leeway).reach(&mut ways, is_wanted);
        ways
    }

    /// Cases that each take many of the `wanted` events, which are in order of their worth.
    pub fn tours(&self, leeway: Leeway, wanted: &[(EventId, &Way)]) -> Vec<Way> {
        Searcher::new(&self.machine, leeway).tours(wanted)
    }

    /// Each of some ways, as far as it goes on to where a session can end.
    pub fn ended(
        &self,
        leeway: Leeway,
        ways: &[Way],
        has_stop: impl Fn(StateId) -> bool,
    ) -> Vec<Way> {
        let can_stop = |key: &Key| has_stop(key.state) || self.machine.is_dead_end(key);
        let mut searcher = Searcher::new(&self.machine, leeway);
        ways.iter().filter_map(|way| searcher.ended(way, can_stop)).collect()
    }

    /// A short way on from a situation to a step that `is_goal`, and where it ends.
    pub fn way_on(
        &self,
        from: Situation,
        leeway: Leeway,
        is_goal: impl Fn(EventId, Situation) -> bool,
    ) -> Option<(Way, Situation)> {
        let (from, mut end) = (self.met()[from.index()].clone(), from);
        let way = Searcher::new(&self.machine, leeway).find(
            (&from, 0),
            |_| 0,
            |step| {
                end = self.number(step.to.clone());
                is_goal(step.event, end)
            },
        );
        Some((way?, end))
    }
}
