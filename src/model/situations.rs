//! The graph that sessions really walk. Without variables it is the model as written.

use std::borrow::Cow;

use super::adjacency::Adjacency;
use super::expansion::{Move, MoveId, Situation};
use super::graph::{EventId, Model, StateId};
use super::index::{Id, IdVec};
use super::variables::Sample;

impl Model {
    /// Whether variables decide which events can happen.
    pub(crate) fn is_guarded(&self) -> bool {
        self.expansion.is_some()
    }

    /// Set if the situations are too many to list. [`Self::situations`] and [`Self::moves`] then have
    /// only some, whereas [`Self::after`] still follows every path.
    #[inline]
    pub(crate) fn sample(&self) -> Option<&Sample> {
        self.sample.as_deref()
    }

    pub(crate) fn situations(&self) -> impl ExactSizeIterator<Item = Situation> + Clone + use<> {
        Situation::all(self.expansion.as_ref().map_or(self.states().len(), |it| it.states.len()))
    }

    pub(crate) fn first_situation(&self) -> Situation {
        Situation::new(if self.is_guarded() { 0 } else { self.start.index() })
    }

    #[inline]
    pub(crate) fn state_in(&self, situation: Situation) -> StateId {
        match (self.sample(), &self.expansion) {
            (Some(sample), _) => sample.state_in(situation),
            (None, Some(expansion)) => expansion.states[situation],
            (None, None) => StateId::new(situation.index()),
        }
    }

    pub(crate) fn moves(&self) -> impl ExactSizeIterator<Item = MoveId> + Clone + use<> {
        MoveId::all(self.expansion.as_ref().map_or(self.events().len(), |it| it.moves.len()))
    }

    #[inline]
    pub(crate) fn move_at(&self, id: MoveId) -> Move {
        if let Some(expansion) = &self.expansion {
            return expansion.moves[id];
        }
        let event = EventId::new(id.index());
        let (from, to) = self.ends(event);
        Move { event, from: Situation::new(from.index()), to: Situation::new(to.index()) }
    }

    /// Where an event of the situation's state leads, unless the variables rule it out.
    pub(crate) fn after(&self, situation: Situation, event: EventId) -> Option<Situation> {
        let Some(expansion) = &self.expansion else {
            return Some(Situation::new(self.ends(event).1.index()));
        };
        if let Some(sample) = self.sample() {
            return sample.after(situation, event);
        }
        let exits = &expansion.exits[situation];
        let at = exits.binary_search_by_key(&event, |&id| self.move_at(id).event).ok()?;
        Some(self.move_at(exits[at]).to)
    }

    /// Whether a session can end here, as it must where guards hide every event.
    pub(crate) fn can_stop(&self, situation: Situation) -> bool {
        self.state(self.state_in(situation)).stop > 0.0
            || self.expansion.as_ref().is_some_and(|it| match self.sample() {
                Some(sample) => sample.is_dead_end(situation),
                None => it.exits[situation].is_empty(),
            })
    }
}

/// The moves from each situation, and how likely they are.
pub(crate) struct Transitions<'m> {
    model: &'m Model,
    exits: Cow<'m, Adjacency<Situation, MoveId>>,
    /// For each situation, the written probability of stopping or of an event that the guards
    /// allow. Empty without guards.
    allowed: IdVec<Situation, f64>,
}

impl<'m> Transitions<'m> {
    pub fn new(model: &'m Model) -> Self {
        let Some(expansion) = &model.expansion else {
            let origins = model.moves().map(|id| model.move_at(id).from);
            let exits = Cow::Owned(Adjacency::new(model.states().len(), origins));
            return Self { model, exits, allowed: IdVec::default() };
        };
        let mut allowed: IdVec<_, _> =
            expansion.states.iter().map(|&it| model.state(it).stop).collect();
        for step in expansion.moves.iter() {
            allowed[step.from] += model.event(step.event).probability;
        }
        Self { model, exits: Cow::Borrowed(&expansion.exits), allowed }
    }

    pub fn exits(&self, situation: Situation) -> &[MoveId] {
        &self.exits[situation]
    }

    /// The probability of hidden events goes to the others, in proportion to their own.
    #[inline]
    pub fn probability(&self, step: Move) -> f64 {
        let written = self.model.event(step.event).probability;
        match self.allowed.get(step.from) {
            None => written,
            Some(0.0) => 1.0 / self.exits(step.from).len() as f64,
            Some(allowed) => written / allowed,
        }
    }

    /// The probability that a session ends here.
    pub fn stop(&self, situation: Situation) -> f64 {
        let written = self.model.state(self.model.state_in(situation)).stop;
        match self.allowed.get(situation) {
            None => written,
            Some(0.0) => f64::from(self.exits(situation).is_empty()),
            Some(allowed) => written / allowed,
        }
    }
}
