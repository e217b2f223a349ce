//! The orders in which cases took events, and what those earn beyond the events themselves.

use foldhash::HashSet;

use super::item::{Earlier, Item, MAX_STRENGTH, Prefix};
use super::weights::Scores;
use crate::model::{Adjacency, IdVec, NodeId};

/// Where pairs are shown only beside the confidence, they are estimated from this many events if
/// the exact figure would take more work than this.
const SAMPLE: usize = 200;
const MAX_WORK: usize = 4_000_000;

/// Cases as a forest of steps, in which they may share their first steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trails(Vec<TrailStep>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct TrailStep {
    /// The index of the step before it.
    pub before: Option<u32>,
    pub node: NodeId,
    /// Whether the items that end here are covered. If not, it is only context for later steps.
    pub earns: bool,
}

/// For each event, the parts of its gain that are covered at levels 2 and 3. Empty at strength 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contexts(pub(super) IdVec<NodeId, [f64; 2]>);

/// The confidence at each level, from events up. There are at least two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    shares: [f64; MAX_STRENGTH],
    count: usize,
    /// Whether the share of pairs comes from a sample of the events.
    pub is_estimate: bool,
}

impl Levels {
    pub fn shares(&self) -> &[f64] {
        &self.shares[..self.count]
    }
}

impl Trails {
    /// Returns the step's index.
    pub fn push(&mut self, step: TrailStep) -> u32 {
        self.0.push(step);
        self.0.len() as u32 - 1
    }

    /// Adds a case: each of its nodes, and whether that step earns.
    pub fn add(&mut self, steps: impl IntoIterator<Item = (NodeId, bool)>) {
        let mut before = None;
        for (node, earns) in steps {
            before = Some(self.push(TrailStep { before, node, earns }));
        }
    }

    pub fn append(&mut self, other: &Self) {
        let shift = self.0.len() as u32;
        let shifted =
            |step: &TrailStep| TrailStep { before: step.before.map(|at| at + shift), ..*step };
        self.0.extend(other.0.iter().map(shifted));
    }

    pub fn retain_earning(&mut self, earns: impl Fn(NodeId) -> bool) {
        self.0.iter_mut().for_each(|step| step.earns &= earns(step.node));
    }

    /// The pairs and triples that are covered.
    pub fn items(&self, scores: &Scores) -> HashSet<Item> {
        let ends = self.ends(scores);
        let nodes = scores.scenarios.ids().filter(|_| scores.strength() > 1);
        nodes.flat_map(|node| self.items_at(&ends[node], scores.strength())).collect()
    }

    /// The steps that earn each node.
    fn ends(&self, scores: &Scores) -> Adjacency<NodeId, u32> {
        let earning = (0..).zip(&self.0).filter(|(_, step)| step.earns);
        Adjacency::from_pairs(scores.scenarios.len(), earning.map(|(at, step)| (step.node, at)))
    }

    /// The items that end at some steps of one node, sorted so that sums of them repeat.
    fn items_at(&self, ends: &[u32], strength: usize) -> Vec<Item> {
        let (mut items, mut walked) = (HashSet::default(), HashSet::default());
        // A later step of a case covers all that an earlier step of the same event does.
        for &end in ends.iter().rev() {
            let before = |&at: &u32| self.0[at as usize].before;
            let (last, back) =
                (self.0[end as usize].node, std::iter::successors(before(&end), before));
            if strength == 2 {
                let earlier = back.take_while(|&at| walked.insert(at));
                let earlier = earlier.map(|at| Earlier::of(self.0[at as usize].node));
                items.extend(earlier.chain([Earlier::START]).map(|it| Item::pair(it, last)));
            } else if !walked.contains(&end) {
                let (path, mut prefix) = (Vec::from_iter(back), Prefix::new(strength));
                path.iter().rev().for_each(|&at| prefix.push(self.0[at as usize].node));
                prefix.each_item(last, |item| _ = items.insert(item));
                walked.extend(path);
            }
        }
        let mut items = Vec::from_iter(items);
        items.sort_unstable();
        items
    }
}

impl Contexts {
    /// The part of its gain that a covered event has earned: the mean over the levels.
    pub fn part(&self, scores: &Scores, node: NodeId) -> f64 {
        let parts = self.0.get(node);
        parts.map_or(1.0, |[pairs, triples]| (1.0 + pairs + triples) / scores.strength() as f64)
    }
}

impl Scores<'_> {
    pub(crate) fn contexts(&self, trails: &Trails) -> Contexts {
        if self.strength() == 1 {
            return Contexts::default();
        }
        let ends = trails.ends(self);
        let parts = |node| self.parts(&trails.items_at(&ends[node], self.strength()));
        Contexts(self.scenarios.ids().map(parts).collect())
    }

    /// The confidence of the events that are `covered`, in their contexts.
    pub(crate) fn confidence(&self, covered: impl Fn(NodeId) -> bool, contexts: &Contexts) -> f64 {
        self.weighed(|node| if covered(node) { contexts.part(self, node) } else { 0.0 })
    }

    /// `contexts` are those of `trails`. `None` for a tree, where each node has but one history.
    pub(crate) fn levels(
        &self,
        covered: impl Fn(NodeId) -> bool,
        contexts: &Contexts,
        trails: &Trails,
    ) -> Option<Levels> {
        if self.scenarios.is_tree() {
            return None;
        }
        let (shares, count) = ([self.share(&covered), 0.0, 0.0], self.strength().max(2));
        let mut levels = Levels { shares, count, is_estimate: false };
        for level in 0..self.strength() - 1 {
            let part = |node| if covered(node) { contexts.0[node][level] } else { 0.0 };
            levels.shares[level + 1] = self.weighed(part);
        }
        if self.strength() == 1 {
            let (pairs, is_estimate) = self.pairs_beside_events(trails);
            levels.shares[1] = pairs.min(levels.shares[0]);
            levels.is_estimate = is_estimate;
        }
        Some(levels)
    }

    fn pairs_beside_events(&self, trails: &Trails) -> (f64, bool) {
        let (ends, walkable) = (trails.ends(self), self.scenarios.weighed());
        let nodes: Vec<_> = self.scenarios.ids().filter(|&it| !ends[it].is_empty()).collect();
        let pairs = |node| self.parts(&trails.items_at(&ends[node], 2))[0];
        let rows =
            if walkable.has_copies { nodes.len() } else { nodes.len().min(walkable.place_count) };
        if nodes.len() <= SAMPLE || rows * walkable.ids().len() <= MAX_WORK {
            return (nodes.iter().fold(0.0, |sum, &it| sum + self.gain(it) * pairs(it)), false);
        }
        // Equally spaced points on the line of the events' gains, so that no heavy event is missed.
        let spacing = nodes.iter().map(|&node| self.gain(node)).sum::<f64>() / SAMPLE as f64;
        let (mut position, mut sum) = (0.5, 0.0);
        for &node in &nodes {
            let before = f64::floor(position);
            position += self.gain(node) / spacing;
            let hits = position.floor() - before;
            sum += if hits > 0.0 { hits * spacing * pairs(node) } else { 0.0 };
        }
        (sum, true)
    }

    /// For items that end at one event, their parts of its gain at levels 2 and 3.
    fn parts(&self, items: &[Item]) -> [f64; 2] {
        let mut parts = [0.0; 2];
        for &item in items.iter().filter(|item| self.weight(item.last) > 0.0) {
            parts[item.level() - 2] += self.item_part(item);
        }
        parts.map(|part: f64| part.min(1.0))
    }
}
