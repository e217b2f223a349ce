//! Arcs that are one event in different situations. Each has the event's gain and writing, which
//! count once between them. Demands and counts are kept under the first copy.

use std::iter::successors;

use super::network::{Arc, ArcId, Copies, Network, Walk};
use super::problem::Problem;
use crate::base::ordered::IndexMap;
use crate::model::{Id, IdVec, Place};

impl Network {
    /// The arc that stands for `arc` and all its copies.
    #[inline]
    pub fn first_copy(&self, arc: ArcId) -> ArcId {
        self.copies.as_ref().map_or(arc, |copies| copies.first[arc])
    }

    /// One arc for each event.
    pub fn first_copies(&self) -> impl Iterator<Item = ArcId> + Clone {
        self.ids().filter(|&arc| self.first_copy(arc) == arc)
    }

    /// The arcs of this arc's event, itself included.
    pub fn copies_of<'a>(&'a self, arc: &'a ArcId) -> &'a [ArcId] {
        let alone = std::slice::from_ref(arc);
        self.copies.as_ref().map_or(alone, |copies| &copies.all[self.first_copy(*arc)])
    }

    #[inline]
    pub fn is_copied(&self, arc: ArcId) -> bool {
        self.copies_of(&arc).len() > 1
    }

    /// The arc for the same event that leaves a place, if the guards allow it there.
    pub fn copy_at(&self, place: Place, arc: ArcId) -> Option<ArcId> {
        let Copies { first, states, .. } = self.copies.as_ref()?;
        let is_at_state = states[place] == states[self.arc(arc).from];
        let exits = if is_at_state { &self.exits[place] } else { &[] };
        exits.iter().copied().find(|&exit| first[exit] == first[arc])
    }

    /// The fewest steps from a place that end with a copy of `arc`, if that is near.
    pub fn way_to_copy(&self, from: Place, arc: ArcId) -> Option<Walk> {
        const MAX_PLACES: usize = 2_000;
        let mut ways = IndexMap::from_iter([(from, None)]);
        for at in 0..MAX_PLACES {
            let place = *ways.get_index(at)?.0;
            if let Some(copy) = self.copy_at(place, arc) {
                let mut way =
                    Walk::from_iter(successors(Some(copy), |&it| ways[&self.arc(it).from]));
                way.reverse();
                return Some(way);
            }
            self.exits[place]
                .iter()
                .for_each(|&it| _ = ways.entry(self.arc(it).to).or_insert(Some(it)));
        }
        None
    }

    /// The network as it would be without guards, if it has any. Every plan is a plan there too,
    /// with the same cost and gain, so a bound there is a bound here.
    pub fn unguarded(&self) -> Option<Self> {
        let states = &self.copies.as_ref()?.states;
        let state = |place: Place| Place::new(states[place].index());
        let mut finish = IdVec::filled(None, states.iter().max()?.index() + 1);
        for place in self.places() {
            finish[state(place)] = Option::or(finish[state(place)], self.finish[place]);
        }
        let arcs = self.first_copies().map(|id| self.arc(id));
        let arcs = arcs.map(|&arc| Arc { from: state(arc.from), to: state(arc.to), ..arc });
        let network = Self::new(arcs.collect(), state(self.start), finish);
        Some(Self { case: self.case, max_steps: self.max_steps, ..network })
    }
}

impl Problem<'_> {
    /// The same request on the [`Network::unguarded`] network.
    pub fn on_unguarded<'u>(&self, unguarded: &'u Network) -> Problem<'u> {
        let first_copies: Vec<_> = self.network.first_copies().collect();
        let required = first_copies.iter().map(|&arc| self.required[arc]).collect();
        let renumber = |arc: &ArcId| ArcId::new(first_copies.partition_point(|first| first < arc));
        let groups = self.groups.iter().map(|group| group.iter().map(renumber).collect());
        Problem::new(unguarded, self.goal, self.max_cases, required, groups.collect())
    }

    /// For each arc, whether every plan takes that very arc.
    pub fn forced(&self) -> IdVec<ArcId, bool> {
        let is_forced = |arc| self.required[arc] && !self.network.is_copied(arc);
        self.network.ids().map(is_forced).collect()
    }
}
