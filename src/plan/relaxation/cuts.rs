//! Finds sets of places that a fractional plan covers without getting there, by maximum flow.
//!
//! petgraph's flow algorithms take one source and run to the maximum, over the whole graph. Here a
//! flow has many sources, stays close to its sink, and stops as soon as enough has arrived.

use crate::model::{Adjacency, Id, IdVec, Place, id_type};

/// Smaller violations are not worth a constraint.
const MIN_VIOLATION: f64 = 0.02;
const EPSILON: f64 = 1e-3;
/// A larger set would make a long constraint, and take long to find.
const MAX_INSIDE: usize = 300;

id_type! {
    /// The number of a [`Link`].
    LinkId
}

/// A way from one place to another, which exists as far as its variable is set.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Link<V> {
    pub from: Place,
    pub to: Place,
    pub var: V,
    /// Whether the variable says that an arc is covered, so that `from` must be reached.
    pub is_covered_arc: bool,
}

/// The variables of the links that enter a set of places sum to at least each of `unreached`.
pub(in crate::plan) struct Cut<V> {
    pub entering: Vec<V>,
    pub unreached: Vec<V>,
}

#[derive(Clone, Debug)]
pub(in crate::plan) struct Connection<V> {
    links: IdVec<LinkId, Link<V>>,
    entries: Adjacency<Place, LinkId>,
    exits: Adjacency<Place, LinkId>,
    root: Place,
    place_count: usize,
}

/// The state of the flows, which is cleared only where it was touched.
struct Flows {
    capacities: IdVec<LinkId, f64>,
    sent: IdVec<LinkId, f64>,
    is_reached: IdVec<Place, bool>,
    /// For each place, the link that leads on towards the sink, and whether it runs that way.
    onward: IdVec<Place, Option<(LinkId, bool)>>,
}

impl<V: Copy> Connection<V> {
    /// Every covered arc among `links` has to be reached from `root`.
    pub fn new(links: Vec<Link<V>>, place_count: usize, root: Place) -> Self {
        let entries = Adjacency::new(place_count, links.iter().map(|link| link.to));
        let exits = Adjacency::new(place_count, links.iter().map(|link| link.from));
        Self { links: links.into(), entries, exits, root, place_count }
    }

    /// The cuts that the values violate.
    pub fn violated(&self, value: impl Fn(V) -> f64) -> Vec<Cut<V>> {
        let mut flows = Flows {
            capacities: self.links.iter().map(|link| value(link.var)).collect(),
            sent: IdVec::filled(0.0, self.links.len()),
            is_reached: IdVec::filled(false, self.place_count),
            onward: IdVec::filled(None, self.place_count),
        };
        let arcs =
            |place| self.exits[place].iter().copied().filter(|&it| self.links[it].is_covered_arc);
        let wanted =
            |place| (arcs(place).map(|it| flows.capacities[it]).fold(0.0, f64::max), place);
        let mut sinks: Vec<_> =
            Place::all(self.place_count).map(wanted).filter(|it| it.0 > MIN_VIOLATION).collect();
        // A place that gets what it wants can then stand in for the root, for those that want less.
        sinks.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.flood(&mut flows, self.root);
        let mut cuts = Vec::new();
        for (wanted, place) in sinks {
            if flows.is_reached[place] {
                continue;
            }
            if let Some((arrives, inside)) =
                self.minimum_cut(&mut flows, place, wanted - MIN_VIOLATION)
            {
                let entering =
                    inside.iter().flat_map(|&place| &self.entries[place]).map(|&it| self.links[it]);
                let entering = entering.filter(|link| inside.binary_search(&link.from).is_err());
                let unreached =
                    arcs(place).filter(|&it| flows.capacities[it] > arrives + MIN_VIOLATION);
                cuts.push(Cut {
                    entering: entering.map(|link| link.var).collect(),
                    unreached: unreached.map(|link| self.links[link].var).collect(),
                });
            }
            self.flood(&mut flows, place);
        }
        cuts
    }

    /// Marks a place as reached, and all that whole links lead to from there.
    fn flood(&self, flows: &mut Flows, place: Place) {
        let mut pending = vec![place];
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut flows.is_reached[place], true) {
                let whole =
                    self.exits[place].iter().filter(|&&it| flows.capacities[it] > 1.0 - EPSILON);
                pending.extend(whole.map(|&link| self.links[link].to));
            }
        }
    }

    /// Sends flow to `sink` from the reached places, searching backwards. If less than `wanted`
    /// arrives: how much, and the smallest set around the sink that lets no more in.
    fn minimum_cut(
        &self,
        flows: &mut Flows,
        sink: Place,
        wanted: f64,
    ) -> Option<(f64, Vec<Place>)> {
        let Flows { capacities, sent, is_reached, onward } = flows;
        let residual = |sent: &IdVec<LinkId, f64>, (link, forward): (LinkId, bool)| {
            if forward { capacities[link] - sent[link] } else { sent[link] }
        };
        let (mut arrives, mut used, mut cut) = (0.0, Vec::new(), None);
        while arrives < wanted && cut.is_none() {
            let (mut inside, mut next, mut source) = (vec![sink], 0, None);
            while let Some(&place) =
                inside.get(next).filter(|_| source.is_none() && next < MAX_INSIDE)
            {
                next += 1;
                let forward = self.entries[place].iter().map(|&l| (self.links[l].from, (l, true)));
                let backward = self.exits[place].iter().map(|&l| (self.links[l].to, (l, false)));
                for (before, step) in forward.chain(backward) {
                    if residual(sent, step) > EPSILON && before != sink && onward[before].is_none()
                    {
                        onward[before] = Some(step);
                        inside.push(before);
                        source = source.or(is_reached[before].then_some(before));
                    }
                }
            }
            let follow = |&(link, forward): &(LinkId, bool)| {
                onward[if forward { self.links[link].to } else { self.links[link].from }]
            };
            let path = std::iter::successors(source.and_then(|it| onward[it]), follow);
            let amount =
                path.clone().map(|step| residual(sent, step)).fold(f64::INFINITY, f64::min);
            for (link, forward) in path {
                sent[link] += if forward { amount } else { -amount };
                used.push(link);
            }
            inside.iter().for_each(|&place| onward[place] = None);
            if source.is_none() && next == inside.len() {
                inside.sort_unstable();
                cut = Some((arrives, inside));
            }
            arrives += amount;
        }
        used.into_iter().for_each(|link| sent[link] = 0.0);
        cut
    }
}
