//! Scenarios: objects, and the state of each of their tuples in each relation.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::read::at;
use super::state::State;
use super::theory::{Kind, Predicate, Theory, find_predicate};
use crate::diagnostic::{counted, did_you_mean};
use crate::format::Node;
use crate::script::Findings;

pub(crate) type Object = u32;
pub(crate) type Tuple = Vec<Object>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fact {
    pub predicate: usize,
    pub tuple: Tuple,
    pub state: State,
}

#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub(super) objects: IndexSet<String>,
    /// By predicate and tuple.
    pub(super) stated: BTreeMap<usize, BTreeMap<Tuple, State>>,
    /// The state of a relation's other tuples, where that is not indefinite.
    pub(super) otherwise: BTreeMap<usize, State>,
}

impl Scenario {
    pub(super) const KEYS: [&str; 6] =
        ["objects", "holds", "not_holds", "indefinite", "not_applicable", "otherwise"];

    pub(super) fn new() -> Self {
        Self { objects: IndexSet::new(), stated: BTreeMap::new(), otherwise: BTreeMap::new() }
    }

    pub(super) fn get(&self, predicate: usize, tuple: &[Object]) -> Option<State> {
        self.stated.get(&predicate)?.get(tuple).copied()
    }

    /// States a fact, and returns what was stated of its tuple before.
    pub(super) fn set(&mut self, fact: Fact) -> Option<State> {
        self.stated.entry(fact.predicate).or_default().insert(fact.tuple, fact.state)
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.stated.iter().flat_map(|(&predicate, tuples)| {
            tuples.iter().map(move |(it, &state)| Fact { predicate, tuple: it.clone(), state })
        })
    }

    pub fn names(&self, tuple: &[Object]) -> Vec<&str> {
        tuple.iter().map(|&object| self.objects[object as usize].as_str()).collect()
    }

    /// `in+(lamp, hall)`
    pub fn describe(&self, theory: &Theory, fact: &Fact) -> String {
        let (name, objects) = (theory.predicate_name(fact.predicate), self.names(&fact.tuple));
        format!("{name}{}({})", fact.state.sign(), objects.join(", "))
    }

    /// The scenario as its file would have it.
    pub fn to_findings(&self, theory: &Theory) -> Findings {
        let mut findings = Findings::new();
        findings.insert("objects".into(), json!(self.objects));
        for state in State::ALL {
            let mut relations = Findings::new();
            for (&predicate, tuples) in &self.stated {
                let listed = tuples.iter().filter(|&(_, &it)| it == state);
                let listed: Vec<_> = listed.map(|(tuple, _)| self.names(tuple)).collect();
                if !listed.is_empty() {
                    relations.insert(theory.predicate_name(predicate).into(), json!(listed));
                }
            }
            if !relations.is_empty() {
                findings.insert(state.key().into(), relations.into());
            }
        }
        if !self.otherwise.is_empty() {
            let named = |(&it, state): (&usize, &State)| (theory.predicate_name(it), state.name());
            findings
                .insert("otherwise".into(), self.otherwise.iter().map(named).collect::<Value>());
        }
        findings
    }

    /// Reads the values of [`Self::KEYS`].
    pub(super) fn read(values: [Option<Node>; 6], predicates: &[Predicate]) -> Self {
        let [objects, lists @ .., otherwise] = values;
        let mut scenario = Self::new();
        scenario.objects.extend(objects.into_iter().flat_map(Node::names).map(str::to_owned));
        for (state, list) in State::ALL.into_iter().zip(lists) {
            for (name, tuples) in list.into_iter().flat_map(Node::entries) {
                let Some(predicate) = stateable(predicates, name, state, tuples) else { continue };
                for node in tuples.one_or_more() {
                    let tuple =
                        scenario.read_tuple(node, &predicates[predicate], objects.is_some());
                    let before =
                        tuple.and_then(|tuple| scenario.set(Fact { predicate, tuple, state }));
                    if let Some(before) = before.filter(|&before| before != state) {
                        let message =
                            format!("`{name}` has this tuple under `{}` too", before.key());
                        node.error(message, "a tuple has one state; remove one of the two");
                    }
                }
            }
        }
        otherwise.into_iter().for_each(|node| scenario.read_otherwise(node, predicates));
        scenario
    }

    fn read_tuple(&mut self, node: Node, of: &Predicate, is_closed: bool) -> Option<Tuple> {
        let places: Vec<_> = node.one_or_more().collect();
        if places.len() != of.arity {
            let (wanted, found) = (counted(of.arity, "object"), places.len());
            let message = format!("a tuple of `{}` has {wanted}, but this has {found}", of.name);
            return node.refuse(
                message,
                "list the tuples like `[[a, b], [a, c]]`, or `[a, b]` for arity 1",
            );
        }
        let object = |place: Node| {
            let name = place.name()?;
            match self.objects.get_index_of(name) {
                Some(index) => Some(index as Object),
                None if is_closed => {
                    let is_worth_it = !place.document().is_full();
                    let help = is_worth_it.then(|| did_you_mean(name, &self.objects)).flatten();
                    let help = help.unwrap_or_else(|| "add it there".into());
                    place.refuse(format!("`{name}` is not among the `objects`"), help)
                }
                None => Some(self.objects.insert_full(name.into()).0 as Object),
            }
        };
        places.into_iter().map(object).collect()
    }

    fn read_otherwise(&mut self, node: Node, predicates: &[Predicate]) {
        let read = |node: Node| {
            let keyed = State::ALL.into_iter().find(|state| node.is(state.key()));
            keyed.or_else(|| node.choice(&State::ALL.map(|state| (state.name(), state))))
        };
        if node.is_map() {
            let entry = |(name, value)| {
                let state = read(value)?;
                Some((stateable(predicates, name, state, value)?, state))
            };
            self.otherwise.extend(node.entries().filter_map(entry));
        } else if let Some(state) = read(node) {
            let all = 0..predicates.len();
            let relations = all.filter(|&it| matches!(predicates[it].kind, Kind::Relation));
            self.otherwise.extend(relations.map(|relation| (relation, state)));
        }
    }
}

/// The predicate of this name, if a scenario may put its tuples in this state.
fn stateable(predicates: &[Predicate], name: &str, state: State, node: Node) -> Option<usize> {
    let index = at(node.key(), find_predicate(predicates, name))?;
    if predicates[index].selection().is_some() {
        let help = "state the relations that it is made of, or declare it a stub";
        return node.key().refuse(format!("the members of `{name}` are computed"), help);
    }
    if !predicates[index].states().has(state) {
        let message = format!("`{name}` is a stub, so no tuple of it is {}", state.name());
        return node.key().refuse(message, "list its members under `holds`");
    }
    Some(index)
}
