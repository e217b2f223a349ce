//! The situations that one request has searched out, where a model has too many to list.

use super::expansion::{Move, Situation};
use super::graph::Model;
use super::index::{EventId, Id, IdVec};
use super::nodes::{Node, Place};
use super::variables::{Leeway, Sample, Way};
use super::walkable::Walkable;

/// Every path through a part is a case, but most cases are no path through it. What is best or
/// impossible here need not be so in the model.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    ways: Vec<Way>,
    pub situations: IdVec<Place, Situation>,
    steps: Vec<Node>,
}

impl Part {
    /// A way to each event, within the leeway if one is found. `None` if the model lists all its
    /// situations.
    pub fn reaching(model: &Model, leeway: Leeway) -> Option<Self> {
        let sample = model.sample()?;
        let first = sample.first_ways();
        let within = sample.ways_within(leeway, &first).into_iter().flatten();
        // The others show why an event is out of reach.
        let others = first.into_iter().filter(|way| !leeway.admits(way));
        Some(Self::along(sample, within.chain(others).collect()))
    }

    /// What a plan chooses from: a way to each event, and tours of the `wanted` ones, which are in
    /// order of their worth. With `to_end`, these go on to where a session can end.
    pub fn for_planning(
        &self,
        model: &Model,
        leeway: Leeway,
        wanted: &[EventId],
        to_end: bool,
    ) -> Option<Self> {
        let sample = model.sample()?;
        let each = sample.ways_within(leeway, &self.ways);
        let with_way = |&event: &EventId| Some((event, each[event.index()].as_ref()?));
        let tours = sample.tours(leeway, &Vec::from_iter(wanted.iter().filter_map(with_way)));
        let mut ways: Vec<_> = each.into_iter().flatten().chain(tours).collect();
        if to_end {
            ways.extend(sample.ended(leeway, &ways, |state| model.state(state).stop > 0.0));
        }
        Some(Self::along(sample, ways))
    }

    fn along(sample: &Sample, ways: Vec<Way>) -> Self {
        let (situations, moves) = sample.moves_along(ways.iter());
        Self {
            ways,
            situations: situations.into(),
            steps: moves.into_iter().map(Move::node).collect(),
        }
    }

    pub fn walkable(&self) -> Walkable<'_> {
        let (start, place_count) = (Place::new(0), self.situations.len());
        Walkable { steps: &self.steps, is_tree: false, start, place_count, has_copies: true }
    }
}
