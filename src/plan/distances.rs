//! Distances that steer the annealing. Each table is worked out when first asked for, from the arc
//! lengths of the last [`DistanceCache::renew`].

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Index;
use std::rc::Rc;

use super::network::{Arc, ArcId, Network};
use crate::model::{Adjacency, Id, IdVec, Place};

/// The cache is emptied when its tables hold this many distances in all.
const MAX_DISTANCES: usize = 32 << 20;
/// On a large model, a table holds only this many of the nearest places. Changes are local,
/// and whole tables would take all of the effort.
const MAX_NEAREST: usize = 64;
/// A model with more places is large.
const LARGE: usize = 500;

/// Where a way leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Destination {
    Place(Place),
    /// Anywhere that a case may end.
    End,
}

/// For each place its distance, which is infinite where it is not known.
pub(super) struct Distances {
    by_place: IdVec<Place, f32>,
    /// The places whose distance is final, nearest first.
    pub nearest: Vec<Place>,
}

impl Index<Place> for Distances {
    type Output = f32;

    #[inline]
    fn index(&self, place: Place) -> &f32 {
        &self.by_place[place]
    }
}

pub(super) struct DistanceCache<'n> {
    network: &'n Network,
    /// The arcs that ways may take, by the places at their ends.
    pub exits: Adjacency<Place, ArcId>,
    entries: Adjacency<Place, ArcId>,
    /// Positive, so that following the distances always arrives.
    pub lengths: IdVec<ArcId, f32>,
    /// Towards each place, towards an end, and then from each place.
    tables: Vec<Option<Rc<Distances>>>,
    kept: usize,
    /// The arcs looked at so far, which counts towards the effort of the search.
    pub work: u64,
}

impl<'n> DistanceCache<'n> {
    pub fn new(network: &'n Network, open: &[ArcId]) -> Self {
        let by = |end: fn(&Arc) -> Place| {
            let pairs = open.iter().map(|&id| (end(network.arc(id)), id));
            Adjacency::from_pairs(network.place_count(), pairs)
        };
        let (exits, entries) = (by(|arc| arc.from), by(|arc| arc.to));
        let tables = vec![None; 2 * network.place_count() + 1];
        Self { network, exits, entries, lengths: IdVec::default(), tables, kept: 0, work: 0 }
    }

    pub fn renew(&mut self, lengths: IdVec<ArcId, f32>) {
        self.lengths = lengths;
        self.forget();
    }

    fn forget(&mut self) {
        self.tables.fill(None);
        self.kept = 0;
    }

    pub fn towards(&mut self, destination: Destination) -> Rc<Distances> {
        self.table(match destination {
            Destination::Place(place) => place.index(),
            Destination::End => self.network.place_count(),
        })
    }

    pub fn from(&mut self, place: Place) -> Rc<Distances> {
        self.table(self.network.place_count() + 1 + place.index())
    }

    fn table(&mut self, index: usize) -> Rc<Distances> {
        if let Some(table) = &self.tables[index] {
            return Rc::clone(table);
        }
        if self.kept > MAX_DISTANCES {
            self.forget();
        }
        self.kept += self.network.place_count();
        let table = Rc::new(self.shortest_ways(index));
        Rc::clone(self.tables[index].insert(table))
    }

    /// Dijkstra's search. petgraph's takes one source and returns a hash map, which the annealing
    /// would have to consult for every arc that it tries. Floats that are not negative sort as
    /// their bits do.
    fn shortest_ways(&mut self, index: usize) -> Distances {
        let (network, places) = (self.network, self.network.place_count());
        let is_onward = index > places;
        let (sources, max): (Vec<Place>, _) = match index == places {
            true => (network.places().filter(|&p| network.can_end(p)).collect(), places),
            false => (
                vec![Place::new(index % (places + 1))],
                if places > LARGE { MAX_NEAREST } else { places },
            ),
        };
        let (mut by_place, mut nearest) = (IdVec::filled(f32::INFINITY, places), Vec::new());
        sources.iter().for_each(|&place| by_place[place] = 0.0);
        let mut queue: BinaryHeap<_> =
            sources.into_iter().map(|place| Reverse((0, place))).collect();
        self.work += places as u64 / 8;
        while let Some(Reverse((bits, place))) = queue.pop().filter(|_| nearest.len() < max) {
            let distance = f32::from_bits(bits);
            if distance > by_place[place] {
                continue;
            }
            nearest.push(place);
            let arcs = if is_onward { &self.exits[place] } else { &self.entries[place] };
            self.work += 4 + 2 * arcs.len() as u64;
            for &id in arcs {
                let next = if is_onward { network.arc(id).to } else { network.arc(id).from };
                let further = distance + self.lengths[id];
                if further < by_place[next] {
                    by_place[next] = further;
                    queue.push(Reverse((further.to_bits(), next)));
                }
            }
        }
        Distances { by_place, nearest }
    }
}
