//! The changes that the annealing tries: a case takes another way for a few steps.

use std::ops::RangeInclusive;

use super::draft::Draft;
use crate::model::NodeId;
use crate::plan::distances::{Destination, DistanceCache};
use crate::plan::network::{ArcId, Walk};
use crate::plan::routes::Routes;

/// A case, and its new steps.
pub(super) type Change = (usize, Walk);

pub(super) struct Mover<'p> {
    routes: &'p Routes<'p>,
    pub distances: DistanceCache<'p>,
    /// The length of a typical step.
    step: f32,
}

impl<'p> Mover<'p> {
    pub fn new(draft: &Draft<'p>, routes: &'p Routes<'p>) -> Self {
        let network = draft.network;
        let mut distances = DistanceCache::new(network, &Vec::from_iter(network.ids()));
        let costs = network.arcs.iter().map(|arc| arc.step as f32);
        let step = (costs.clone().sum::<f32>() / network.arcs.len() as f32).max(1.0);
        distances.renew(costs.map(|cost| cost.max(step / 2.0)).collect());
        Self { routes, distances, step }
    }

    /// Leaves out a few steps, takes a few at random, and finds back.
    pub fn reroute(&mut self, draft: &mut Draft) -> Option<Change> {
        let (case, at) = any_position(draft);
        let mut walk = draft.walks[case][..at].to_vec();
        let resumed = match draft.rng.u8(..16) {
            0 => usize::MAX,
            _ => at + small_number(draft),
        };
        for _ in 0..small_number(draft) + usize::from(resumed == at) {
            walk.extend(draft.rng.choice(&draft.network.exits[draft.network.end_of(&walk)]));
        }
        let rest = draft.walks[case].get(resumed..).unwrap_or_default().to_vec();
        Some((case, self.join(draft, walk, &rest)?))
    }

    /// Adds one event of a missing item to a case that has the others, or an event that has no case.
    pub fn insert(&mut self, draft: &mut Draft) -> Option<Change> {
        let network = draft.network;
        let (node, (case, positions)) = if draft.cover.unmet > 0 && draft.rng.bool() {
            let arc = draft.rng.choice(draft.cover.demanded())?;
            let case = draft.rng.usize(..draft.walks.len());
            draft.tally.work += network.arcs.len() as u64;
            (draft.scope.node_of[arc], (case, 0..=draft.walks[case].len()))
        } else {
            let draws = if draft.tally.counts_items { 1 } else { 1 << draft.rng.u32(..6) };
            let nodes = Vec::from_iter(draft.draw_missing(draws)?.nodes());
            let new = draft.rng.usize(..nodes.len());
            (nodes[new], find_room(draft, &nodes[..new], &nodes[new + 1..])?)
        };
        let first = draft.scope.arc_of[node]?;
        let arc = *draft.rng.choice(network.copies_of(&first))?;
        let there = self.distances.towards(Destination::Place(network.arc(arc).from));
        let back = self.distances.from(network.arc(arc).to);
        let (gap, walk) = (small_number(draft), &draft.walks[case]);
        let detour = |at: usize| {
            let back = walk.get(at + gap).map_or(0.0, |&next| back[network.arc(next).from]);
            (there[network.end_of(&walk[..at])] + back + self.step * draft.rng.f32(), at)
        };
        let (_, at) = positions.map(detour).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let rest = [&[arc], walk.get(at + gap..).unwrap_or_default()].concat();
        let head = walk[..at].to_vec();
        Some((case, self.join(draft, head, &rest)?))
    }

    /// Two cases that pass one place exchange what follows it.
    pub fn exchange(&mut self, draft: &mut Draft) -> Option<[Change; 2]> {
        let ((a, i), (b, _)) = (any_position(draft), any_position(draft));
        let (network, first, second) = (draft.network, &draft.walks[a], &draft.walks[b]);
        let meets = |&j: &usize| network.end_of(&second[..j]) == network.end_of(&first[..i]);
        let j = draft
            .rng
            .choice(Vec::from_iter((0..=second.len()).filter(meets)))
            .filter(|_| a != b)?;
        let crossed = [[&first[..i], &second[j..]].concat(), [&second[..j], &first[i..]].concat()];
        let [first, second] = crossed.map(|walk| self.join(draft, walk, &[]));
        Some([(a, first?), (b, second?)])
    }

    /// Takes the events of `rest` after `walk`, and ends where and when a case may.
    fn join(&mut self, draft: &mut Draft, mut walk: Walk, rest: &[ArcId]) -> Option<Walk> {
        let network = draft.network;
        for &arc in rest {
            let at_hand = |walk: &Walk| match network.end_of(walk) {
                place if place == network.arc(arc).from => Some(arc),
                place => network.copy_at(place, arc),
            };
            while at_hand(&walk).is_none() {
                let distances = self.distances.towards(Destination::Place(network.arc(arc).from));
                let here = network.end_of(&walk);
                let nears = |&&exit: &&ArcId| distances[network.arc(exit).to] < distances[here];
                let length = |&exit: &ArcId| {
                    let noise = 0.9 * self.step * draft.rng.f32();
                    (self.distances.lengths[exit] + distances[network.arc(exit).to] + noise, exit)
                };
                let exits = network.exits[here].iter().filter(nears).map(length);
                walk.push(exits.min_by(|a, b| a.0.total_cmp(&b.0))?.1);
                draft.tally.work += 5 + network.exits[here].len() as u64;
            }
            walk.push(at_hand(&walk)?);
        }
        let ending = |walk: &Walk| self.routes.way_to_end(network.end_of(walk)).steps as usize;
        while !walk.is_empty() && walk.len() + ending(&walk) > network.max_steps as usize {
            walk.pop();
        }
        if !walk.is_empty() {
            walk.extend(self.routes.steps_to_end(network.end_of(&walk)));
        }
        Some(walk)
    }
}

/// A case, and a number of its steps.
pub(super) fn any_position(draft: &mut Draft) -> (usize, usize) {
    let case = draft.rng.usize(..draft.walks.len());
    (case, draft.rng.usize(..=draft.walks[case].len()))
}

/// Mostly 0 to 2, and now and then more.
fn small_number(draft: &mut Draft) -> usize {
    (draft.rng.u32(..).trailing_ones() + draft.rng.u32(..2)) as usize
}

/// A case that takes the `earlier` events and then the `later` ones, and the positions between them.
fn find_room(
    draft: &mut Draft,
    earlier: &[NodeId],
    later: &[NodeId],
) -> Option<(usize, RangeInclusive<usize>)> {
    (0..30).find_map(|_| {
        let case = draft.rng.usize(..draft.walks.len());
        let (mut steps, node_of) = (draft.walks[case].iter(), draft.scope.node_of);
        let length = steps.len();
        draft.tally.work += 2 + length as u64 / 2;
        earlier.iter().try_for_each(|&node| steps.find(|&&arc| node_of[arc] == node).map(drop))?;
        let first = length - steps.len();
        later
            .iter()
            .rev()
            .try_for_each(|&node| steps.rfind(|&&arc| node_of[arc] == node).map(drop))?;
        Some((case, first..=first + steps.len()))
    })
}
