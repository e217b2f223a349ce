//! A model with variables, spelt out as plain states and transitions.

use super::adjacency::Adjacency;
use super::index::{EventId, IdVec, StateId, id_type};

id_type! {
    /// A state, together with the values of the variables that still matter there.
    Situation
}

id_type! {
    /// The number of a [`Move`].
    MoveId
}

/// An event in a situation that allows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub event: EventId,
    pub from: Situation,
    pub to: Situation,
}

/// The plain states that a model with variables stands for. The first is the start.
#[derive(Debug)]
pub(crate) struct Expansion {
    /// The written state of each situation.
    pub states: IdVec<Situation, StateId>,
    pub moves: IdVec<MoveId, Move>,
    pub exits: Adjacency<Situation, MoveId>,
    /// For each event, whether there is a situation in which its guard lacks a value.
    pub undecided: Vec<bool>,
}

impl Expansion {
    pub fn of(
        states: IdVec<Situation, StateId>,
        moves: IdVec<MoveId, Move>,
        undecided: Vec<bool>,
    ) -> Self {
        let exits = Adjacency::new(states.len(), moves.iter().map(|step| step.from));
        Self { states, moves, exits, undecided }
    }
}
