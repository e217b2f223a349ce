//! A model as a tree of bounded size. A state model becomes a spanning tree from its start: each
//! state's events are shown below the most frequent event that leads to the state.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::scene::{MAX_CHARS, Scene};
use crate::base::diagnostic::{counted, excerpt};
use crate::base::page::Branch;
use crate::base::table::percent;
use crate::model::{Adjacency, Id, IdVec, NodeId};

/// Browsers flatten elements that are nested much deeper than twice this.
const MAX_DEPTH: usize = 200;

/// Sums over a node and its descendants.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub nodes: usize,
    pub failing: usize,
    chosen: usize,
    gain: f64,
    passed: f64,
}

pub(super) enum Content {
    /// `repeats` marks a node whose state is also an ancestor's or, in a state model, is expanded
    /// elsewhere.
    Node { node: NodeId, repeats: bool },
    /// The siblings that are left out, with their descendants.
    Summary(Totals),
}

/// The start has no row. Its children have depth 1.
pub(super) struct Row {
    pub depth: usize,
    pub content: Content,
}

pub(super) struct Outline {
    /// In preorder.
    pub rows: Vec<Row>,
    /// Says what was left out, if anything was.
    pub note: Option<String>,
}

impl Totals {
    fn add(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.failing += other.failing;
        self.chosen += other.chosen;
        self.gain += other.gain;
        self.passed += other.passed;
    }

    pub fn lines(&self) -> Vec<String> {
        let shares = format!("share {}, {} passed", percent(self.gain), percent(self.passed));
        let failing = (self.failing > 0).then(|| format!("{} failed or flaky", self.failing));
        [shares].into_iter().chain(failing).collect()
    }
}

/// The key of a node's children in [`Scene::span`].
fn slot_below(node: NodeId) -> u32 {
    node.index() as u32 + 1
}

impl Scene<'_> {
    /// The reachable nodes, parents first, and the children of each. A node's children have the key
    /// [`slot_below`], and the start's children have the key 0.
    fn span(&self) -> (Vec<NodeId>, Adjacency<u32, NodeId>) {
        let scenarios = self.scenarios();
        let unreached = scenarios.len() as u32 + 1;
        let (mut slots, mut order) = (IdVec::filled(unreached, scenarios.len()), Vec::new());
        let mut is_spanned = IdVec::filled(false, scenarios.place_count());
        // Prim's algorithm, on a directed graph, which petgraph's does not take. Non-negative
        // floats sort as their bits do.
        let offers = |place, slot| {
            let offer =
                move |&node| (scenarios.node(node).frequency.to_bits(), Reverse(node), slot);
            scenarios.exits(place).iter().map(offer)
        };
        is_spanned[scenarios.start()] = true;
        let mut frontier: BinaryHeap<_> = offers(scenarios.start(), 0).collect();
        while let Some((_, Reverse(node), slot)) = frontier.pop() {
            slots[node] = slot;
            order.push(node);
            let next = scenarios.node(node).to;
            if !std::mem::replace(&mut is_spanned[next], true) {
                frontier.extend(offers(next, slot_below(node)));
            }
        }
        (order, Adjacency::new(scenarios.len() + 2, slots.iter().copied()))
    }

    fn subtrees(
        &self,
        order: &[NodeId],
        children: &Adjacency<u32, NodeId>,
    ) -> IdVec<NodeId, Totals> {
        let mut subtrees = IdVec::filled(Totals::default(), self.scenarios().len());
        for &node in order.iter().rev() {
            let gain = self.status.scores.gain(node);
            let mut totals = Totals {
                nodes: 1,
                failing: self.is_failing(node).into(),
                chosen: self.is_chosen(node).into(),
                gain,
                passed: if self.status.ledger.is_passed(node) { gain } else { 0.0 },
            };
            children[slot_below(node)].iter().for_each(|&child| totals.add(subtrees[child]));
            subtrees[node] = totals;
        }
        subtrees
    }

    /// Shows at most `max_nodes` nodes: first the paths to failures, then the chosen paths, then
    /// the heaviest branches.
    pub(super) fn outline(&self, max_nodes: usize, max_depth: usize) -> Outline {
        let (order, children) = self.span();
        let subtrees = self.subtrees(&order, &children);
        let offers = |slot: u32, depth: usize| {
            let subtrees = &subtrees;
            children[slot].iter().map(move |&node| {
                let Totals { failing, chosen, gain, .. } = subtrees[node];
                (failing > 0, chosen > 0, gain.to_bits(), Reverse(node), depth)
            })
        };
        let (mut is_shown, mut shown) = (IdVec::filled(false, subtrees.len()), 0);
        let mut frontier: BinaryHeap<_> = offers(0, 1).collect();
        while let Some((.., Reverse(node), depth)) = frontier.pop().filter(|_| shown < max_nodes) {
            (is_shown[node], shown) = (true, shown + 1);
            frontier.extend(offers(slot_below(node), depth + 1).filter(|_| depth < max_depth));
        }

        let mut rows = Vec::new();
        let mut path = Ancestry::new(self);
        let mut pending = vec![Row { depth: 0, content: Content::Summary(Totals::default()) }];
        while let Some(mut row) = pending.pop() {
            let slot = match &mut row.content {
                Content::Node { node, repeats } => {
                    *repeats =
                        path.repeats(*node, row.depth, !children[slot_below(*node)].is_empty());
                    Some(slot_below(*node))
                }
                Content::Summary(_) => (row.depth == 0).then_some(0),
            };
            let (below, depth) = (slot.map_or(&[][..], |slot| &children[slot]), row.depth + 1);
            let mut rest = Totals::default();
            let hidden = below.iter().filter(|&&child| !is_shown[child]);
            hidden.for_each(|&child| rest.add(subtrees[child]));
            pending
                .extend((rest.nodes > 0).then_some(Row { depth, content: Content::Summary(rest) }));
            let visible = below.iter().rev().filter(|&&child| is_shown[child]);
            let content = |&node| Content::Node { node, repeats: false };
            pending.extend(visible.map(content).map(|content| Row { depth, content }));
            rows.extend((row.depth > 0).then_some(row));
        }
        let note = (shown < order.len()).then(|| {
            let (all, hidden) = (counted(order.len(), "event"), order.len() - shown);
            format!("Of the {all}, {hidden} in light or deep branches are summarised.")
        });
        Outline { rows, note }
    }

    /// The tree for the HTML report, and a note on what it leaves out.
    pub(in crate::report) fn branches(&self, max_nodes: usize) -> (Vec<Branch>, Option<String>) {
        let (start, Outline { rows, note }) =
            (self.model().start, self.outline(max_nodes, MAX_DEPTH));
        let name = self.state_name(start).unwrap_or("start".into());
        let lines = self.utility(start, None).into_iter().collect();
        let root = Branch { depth: 0, name, lines, standing: "start", is_chosen: false };
        let branch = |Row { depth, content }| match content {
            Content::Summary(totals) => {
                let (name, lines) = (counted(totals.nodes, "more event"), totals.lines());
                Branch { depth, name, lines, standing: "summary", is_chosen: false }
            }
            Content::Node { node, repeats } => Branch {
                depth,
                name: self.name(node),
                lines: self.branch_lines(node, repeats),
                standing: self.word(node),
                is_chosen: self.is_chosen(node),
            },
        };
        ([root].into_iter().chain(rows.into_iter().map(branch)).collect(), note)
    }

    fn branch_lines(&self, node: NodeId, repeats: bool) -> Vec<String> {
        let (before, after) = self.model().ends(self.scenarios().node(node).event);
        let state = self.state_name(after).filter(|state| repeats || *state != self.name(node));
        let state = state.map(|state| format!("{} {state}", if repeats { "↻" } else { "→" }));
        let tags = self.scenarios().event(node).tags();
        let lines = [
            [Some(self.word(node).replace("unknown", "never tested")), self.choice(node)],
            [self.own_id(node).map(|id| format!("id {id}")), None],
            self.figures(node).map(Some),
            [state, self.utility(after, Some(before))],
            [
                (!tags.is_empty())
                    .then(|| excerpt(&format!("tags: {}", tags.join(", ")), MAX_CHARS)),
                None,
            ],
        ];
        let join =
            |parts: [Option<String>; 2]| parts.into_iter().flatten().reduce(|a, b| a + ", " + &b);
        lines.into_iter().filter_map(join).collect()
    }
}

/// The states on the path to the current node.
struct Ancestry<'s> {
    scene: &'s Scene<'s>,
    path: Vec<Option<&'s str>>,
    counts: HashMap<Option<&'s str>, usize>,
}

impl<'s> Ancestry<'s> {
    fn new(scene: &'s Scene<'s>) -> Self {
        let start = scene.model().state_name(scene.model().start);
        Self { scene, path: vec![start], counts: HashMap::from_iter([(start, 1)]) }
    }

    fn repeats(&mut self, node: NodeId, depth: usize, has_children: bool) -> bool {
        let scenarios = self.scene.scenarios();
        if !scenarios.is_tree() {
            return !has_children && !scenarios.exits(scenarios.node(node).to).is_empty();
        }
        for left in self.path.drain(depth..) {
            *self.counts.entry(left).or_insert(1) -= 1;
        }
        let state = self.scene.model().state_name(self.scene.state_after(node));
        self.path.push(state);
        let count = self.counts.entry(state).or_default();
        *count += 1;
        *count > 1 && state.is_some() && !scenarios.event(node).unknown
    }
}
