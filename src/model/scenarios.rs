//! What earns credit: the nodes of a tree, of an unfolded state model, or a state model's events.

use std::borrow::Cow;
use std::iter::successors;

use super::adjacency::Adjacency;
use super::expansion::Situation;
use super::frequency::{event_nodes, move_nodes};
use super::graph::{Event, EventId, Measure, Model, StateId};
use super::index::{Id, IdVec};
use super::nodes::{Node, NodeId, Place};
use super::unfold::{self, CutOff};
use super::walkable::Walkable;
use crate::base::diagnostic::{Error, some_of};

#[derive(Debug)]
pub(crate) struct Scenarios<'m> {
    pub model: &'m Model,
    /// In a tree, each node is followed by its descendants.
    nodes: IdVec<NodeId, Node>,
    exits: Adjacency<Place, NodeId>,
    /// With guards, in a model that was not unfolded: each event in each situation that allows it.
    copies: Vec<Node>,
    /// With guards, in an unfolded model: the situation at each place.
    situations: IdVec<Place, Situation>,
    /// Set where a state model was unfolded.
    pub cut_off: Option<CutOff>,
}

impl<'m> Scenarios<'m> {
    /// Importance and the learning factor depend on the path, so they need a tree.
    pub fn new(model: &'m Model, measure: Measure) -> Result<Self, Error> {
        let mut copies = Vec::new();
        let (nodes, cut_off) = if model.is_tree {
            (unfold::tree_nodes(model), None)
        } else if measure == Measure::Importance || model.learning {
            let (nodes, cut_off) = unfold::unfolded_nodes(model)?;
            (nodes, Some(cut_off))
        } else if model.is_guarded() {
            copies = move_nodes(model);
            (event_nodes(model, &copies), None)
        } else {
            (move_nodes(model), None)
        };
        let mut situations = IdVec::default();
        if model.is_guarded() && cut_off.is_some() {
            situations.push(model.first_situation());
            for node in &nodes {
                let next = model.after(situations[node.from], node.event);
                situations.extend(next);
            }
        }
        let is_tree = model.is_tree || cut_off.is_some();
        let place_count = if is_tree { nodes.len() + 1 } else { model.states().len() };
        let exits = Adjacency::new(place_count, nodes.iter().map(|node| node.from));
        Ok(Self { model, nodes: nodes.into(), exits, copies, situations, cut_off })
    }

    pub fn is_tree(&self) -> bool {
        self.model.is_tree || self.cut_off.is_some()
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone + use<> {
        self.nodes.ids()
    }

    pub fn place_count(&self) -> usize {
        if self.is_tree() { self.nodes.len() + 1 } else { self.model.states().len() }
    }

    pub fn start(&self) -> Place {
        if self.is_tree() { Place::ROOT } else { Place::new(self.model.start.index()) }
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }

    pub fn event(&self, node: NodeId) -> &'m Event {
        self.model.event(self.node(node).event)
    }

    pub fn exits(&self, place: Place) -> &[NodeId] {
        &self.exits[place]
    }

    /// In a tree, the node that leads to a place other than the root.
    pub fn leading_to(&self, place: Place) -> Option<NodeId> {
        place.index().checked_sub(1).filter(|_| self.is_tree()).map(NodeId::new)
    }

    pub fn state_at(&self, place: Place) -> StateId {
        match self.leading_to(place) {
            _ if !self.is_tree() => StateId::new(place.index()),
            Some(node) => self.model.ends(self.node(node).event).1,
            None => self.model.start,
        }
    }

    /// With guards, not every path along the nodes is a case. Every path along these steps is.
    pub fn walkable(&self) -> Walkable<'_> {
        match self.model.expansion.as_ref().filter(|_| !self.is_tree()) {
            Some(expansion) => Walkable {
                steps: &self.copies,
                start: Place::new(0),
                place_count: expansion.states.len(),
                has_copies: true,
                is_tree: false,
            },
            None => self.unguarded(),
        }
    }

    /// The nodes themselves. Every case is a path along them.
    pub fn unguarded(&self) -> Walkable<'_> {
        let (start, place_count) = (self.start(), self.place_count());
        Walkable {
            steps: &self.nodes,
            is_tree: self.is_tree(),
            start,
            place_count,
            has_copies: false,
        }
    }

    /// The steps whose frequencies are known, and along which every session runs.
    pub fn weighed(&self) -> Walkable<'_> {
        if self.model.sample().is_some() { self.unguarded() } else { self.walkable() }
    }

    /// The situation at a place of [`Self::walkable`].
    pub fn situation_at(&self, place: Place) -> Situation {
        match self.situations.get(place) {
            Some(&situation) => situation,
            None if self.is_tree() => Situation::new(self.state_at(place).index()),
            None => Situation::new(place.index()),
        }
    }

    /// In a tree, the node before `node`, unless `node` starts at the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.leading_to(self.node(node).from)
    }

    /// In a tree, the nodes from the root to `node`; otherwise the node alone.
    pub fn path_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = successors(Some(node), |&node| self.parent(node)).collect();
        path.reverse();
        path
    }

    pub fn id(&self, node: NodeId) -> Cow<'m, str> {
        let event_id = |node| self.model.event_id(self.node(node).event);
        match self.cut_off {
            Some(_) => {
                let ids: Vec<_> = self.path_to(node).into_iter().map(event_id).collect();
                Cow::Owned(ids.join(" > "))
            }
            None => event_id(node),
        }
    }

    /// The first few of some nodes, for a message.
    pub fn some_ids(&self, nodes: &[NodeId]) -> String {
        some_of(nodes.iter().map(|&node| self.id(node)), nodes.len())
    }

    /// The nodes of each event.
    pub fn by_event(&self) -> Adjacency<EventId, NodeId> {
        Adjacency::new(self.model.events().len(), self.nodes.iter().map(|node| node.event))
    }

    /// The node of an unfolded model that has this id. An event's id may itself hold ` > `, so
    /// every way to split it is tried.
    pub fn find_unfolded(&self, id: &str) -> Option<NodeId> {
        let mut pending = vec![(self.cut_off.map(|_| self.start())?, id)];
        while let Some((place, rest)) = pending.pop() {
            for &node in self.exits(place) {
                match rest.strip_prefix(&*self.model.event_id(self.node(node).event)) {
                    Some("") => return Some(node),
                    Some(rest) => {
                        pending.extend(rest.strip_prefix(" > ").map(|r| (self.node(node).to, r)))
                    }
                    None => {}
                }
            }
        }
        None
    }
}
