//! The steps that cases can take through the scenarios. They are the nodes themselves, unless
//! guards make several copies of an event, which earn its credit once between them.

use std::ops::Range;

use super::adjacency::Adjacency;
use super::scenarios::{Node, NodeId, Place};

pub(crate) type StepId = u32;

#[derive(Clone, Copy)]
pub(crate) struct Walkable<'s> {
    pub(super) steps: &'s [Node],
    pub(super) exits: &'s Adjacency,
    pub start: Place,
    pub place_count: usize,
    /// Whether the steps are copies of nodes, and the places are situations.
    pub has_copies: bool,
}

impl<'s> Walkable<'s> {
    pub fn ids(self) -> Range<StepId> {
        0..self.steps.len() as StepId
    }

    #[inline]
    pub fn step(self, step: StepId) -> &'s Node {
        &self.steps[step as usize]
    }

    /// The node whose credit a step earns.
    #[inline]
    pub fn node(self, step: StepId) -> NodeId {
        if self.has_copies { self.step(step).event.index() as NodeId } else { step }
    }

    #[inline]
    pub fn exits(self, place: Place) -> &'s [StepId] {
        &self.exits[place]
    }
}
