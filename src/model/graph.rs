//! The model as it is held in memory. A tree is a graph in which each event has a state of its own.

use std::borrow::Cow;
use std::fmt;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use petgraph::Direction::Incoming;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;
use rust_decimal::Decimal;

use super::adjacency::Adjacency;
use super::costs::Costs;
use super::expansion::Expansion;
use super::ids::{IdHash, Ids, join};
pub(super) use super::index::{EventId, StateId};
use super::money::Money;
use super::origin::{Element, Origins};
use super::texts::{Span, Texts};
use super::variables::Sample;
use crate::base::diagnostic::Diagnostic;
use crate::suite::script::{Checks, Findings, Script};

/// How events are weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The measure of Walker and Gmytrasiewicz: an event's stake relative to its siblings, times
    /// the probability of its path.
    Importance,
    /// An event's share of the stake that a session is expected to meet.
    Risk,
}

impl Measure {
    pub(crate) const NAMES: [(&str, Self); 2] =
        [("importance", Self::Importance), ("risk", Self::Risk)];
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Importance => "importance",
            Self::Risk => "risk",
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    /// Tree nodes that share a name have the same static state. A node without a name has its own.
    pub(super) name: Option<Span>,
    pub utility: Decimal,
    /// The probability that a session ends here; 1 where there are no events.
    pub stop: f64,
    /// How many observations its probabilities rest on; 0 where they are not counts.
    pub observations: f64,
}

/// Where an event's stake comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stake {
    Impact(Decimal),
    ChangeInUtility,
    /// For an unknown class that says nothing about itself.
    LargestSibling,
}

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub(super) name: Span,
    /// `None` if the event has the default id.
    pub(super) id: Option<Span>,
    pub(super) cost: Option<Decimal>,
    pub probability: f64,
    pub stake: Stake,
    pub unknown: bool,
    pub must: bool,
    pub skip: bool,
    pub(super) details: Option<Box<Details>>,
}

/// What most events of a large model do not have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Details {
    pub class_size: Option<u32>,
    pub members: Vec<Findings>,
    pub tags: Vec<String>,
    pub old_names: Vec<String>,
    pub description: Option<String>,
    pub script: Script,
    pub pass_rate: Option<f64>,
    pub unreviewed: bool,
    pub wording: Option<Box<Wording>>,
}

/// An event's guard and actions, as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Wording {
    pub guard: Option<String>,
    pub actions: Vec<String>,
}

impl Event {
    /// The cost of this step, where it is not the model's usual one.
    pub fn cost(&self) -> Option<Decimal> {
        self.cost
    }

    /// The number of members of the class: C.
    pub fn class_size(&self) -> Option<u32> {
        self.details.as_ref()?.class_size
    }

    /// All the findings of each member, where the model lists them.
    pub fn members(&self) -> &[Findings] {
        self.details.as_ref().map_or(&[], |details| &details.members)
    }

    pub fn tags(&self) -> &[String] {
        self.details.as_ref().map_or(&[], |details| &details.tags)
    }

    /// The names that evidence from before a rename has for it.
    pub fn old_names(&self) -> &[String] {
        self.details.as_ref().map_or(&[], |details| &details.old_names)
    }

    pub fn description(&self) -> Option<&str> {
        self.details.as_ref()?.description.as_deref()
    }

    /// What a step for this event sends and checks, with the checks of the state that it leads to.
    pub fn script(&self) -> Script {
        self.details.as_ref().map(|details| details.script.clone()).unwrap_or_default()
    }

    /// The share of its repeats that must pass.
    pub fn pass_rate(&self) -> Option<f64> {
        self.details.as_ref()?.pass_rate
    }

    /// Whether its checks were recorded from a system, and no person has confirmed them.
    pub fn is_unreviewed(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.unreviewed)
    }

    /// The condition under which it can happen, as written.
    pub fn guard(&self) -> Option<&str> {
        self.details.as_ref()?.wording.as_ref()?.guard.as_deref()
    }

    /// What it does to the variables, as written.
    pub fn actions(&self) -> &[String] {
        let wording = self.details.as_ref().and_then(|details| details.wording.as_ref());
        wording.map_or(&[], |wording| &wording.actions)
    }

    pub fn has_check(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.script.has_check())
    }
}

/// How far a state model is followed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The steps of a session that count.
    pub horizon: u32,
    /// Less likely nodes are not expanded.
    pub cutoff: f64,
    /// A node whose state occurs more often on its path is not expanded.
    pub visits: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { horizon: 100, cutoff: 0.000_01, visits: 1 }
    }
}

/// A scenario tree or a state model: what can happen to a system, how likely it is, and what is
/// at stake.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) name: Option<String>,
    pub(crate) measure: Measure,
    pub(crate) names_its_measure: bool,
    pub(crate) strength: usize,
    pub(crate) learning: bool,
    /// The columns that `learn` told the sessions apart by, where earlier releases took others.
    pub(crate) sessions_by: Option<String>,
    pub(crate) costs: Costs,
    pub(crate) money: Option<Money>,
    /// How it differs from its file, as the user wrote that.
    pub(crate) what_ifs: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) max_steps: Option<u32>,
    pub(crate) is_tree: bool,
    /// The checks on every step. Each event has them too.
    pub(crate) always: Vec<Arc<Checks>>,
    pub(crate) start: StateId,
    /// Its edges are in the order of the file.
    pub(super) graph: DiGraph<State, Event>,
    /// Set if variables decide which events can happen.
    pub(super) expansion: Option<Arc<Expansion>>,
    /// Set if the situations are too many to list. The expansion then has only those on a way to
    /// each event.
    pub(super) sample: Option<Arc<Sample>>,
    pub(super) origins: Origins,
    pub(super) texts: Texts,
    pub(super) ids: Ids,
    pub(super) path: Option<PathBuf>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Model {
    /// The model's `name`, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The warnings from reading the file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The file that the model was loaded from.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Adds the model's file to a message about the model as a whole.
    pub(crate) fn about(&self, diagnostic: Diagnostic) -> Diagnostic {
        match &self.path {
            Some(path) => diagnostic.in_file(path.display()),
            None => diagnostic,
        }
    }

    pub(crate) fn event(&self, event: EventId) -> &Event {
        &self.graph[event]
    }

    pub(crate) fn state(&self, state: StateId) -> &State {
        &self.graph[state]
    }

    pub(crate) fn events(&self) -> impl ExactSizeIterator<Item = EventId> + Clone + use<> {
        self.graph.edge_indices()
    }

    /// The events that the model marks with `must`.
    pub(crate) fn musts(&self) -> impl Iterator<Item = EventId> {
        self.events().filter(|&event| self.event(event).must)
    }

    pub(crate) fn states(&self) -> impl ExactSizeIterator<Item = StateId> + use<> {
        self.graph.node_indices()
    }

    /// The states before and after an event.
    pub(crate) fn ends(&self, event: EventId) -> (StateId, StateId) {
        let edge = &self.graph.raw_edges()[event.index()];
        (edge.source(), edge.target())
    }

    /// The events that leave each state, in the order of the file.
    pub(crate) fn exits(&self) -> Adjacency<StateId, EventId> {
        Adjacency::new(self.states().len(), self.events().map(|event| self.ends(event).0))
    }

    /// The events that lead to each state, in the order of the file.
    pub(crate) fn entries(&self) -> Adjacency<StateId, EventId> {
        Adjacency::new(self.states().len(), self.events().map(|event| self.ends(event).1))
    }

    pub(crate) fn event_name(&self, event: EventId) -> &str {
        self.texts.get(self.event(event).name)
    }

    pub(crate) fn state_name(&self, state: StateId) -> Option<&str> {
        self.state(state).name.map(|name| self.texts.get(name))
    }

    /// In a tree, the event that leads to where `event` starts.
    pub(super) fn parent(&self, event: EventId) -> Option<EventId> {
        self.graph.edges_directed(self.ends(event).0, Incoming).next().map(|edge| edge.id())
    }

    /// The event's `id`, if the file gives it one.
    pub(crate) fn given_id(&self, event: EventId) -> Option<&str> {
        self.event(event).id.map(|id| self.texts.get(id))
    }

    pub(crate) fn event_id(&self, event: EventId) -> Cow<'_, str> {
        if let Some(id) = self.event(event).id {
            return Cow::Borrowed(self.texts.get(id));
        }
        let mut names = Vec::new();
        if self.is_tree {
            let upwards = successors(Some(event), |&event| self.parent(event));
            names.extend(upwards.map(|event| self.event_name(event)));
            names.reverse();
        } else {
            names.extend(self.state_name(self.ends(event).0));
            names.push(self.event_name(event));
        }
        Cow::Owned(join(&names))
    }

    pub(crate) fn find_event(&self, id: &str) -> Option<EventId> {
        self.ids.find(IdHash::of(id), |event| self.event_id(event) == id)
    }

    /// A case as GraphWalker would walk it, unless one of its events was not imported.
    pub(crate) fn elements(
        &self,
        events: impl IntoIterator<Item = EventId>,
    ) -> Option<Vec<&Element>> {
        self.origins.path(events.into_iter().map(|event| (event, self.ends(event))))
    }

    /// The limit on the steps of a case, for a request that sets none.
    pub(crate) fn default_max_steps(&self) -> Option<u32> {
        self.max_steps.or((!self.is_tree).then_some(self.limits.horizon))
    }
}
