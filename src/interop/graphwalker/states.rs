//! From vertices to states. A jump between shared vertices is free, so they become one state.

use foldhash::{HashMap, HashSet};

use super::graph::Graph;
use super::starts::Start;
use crate::base::ordered::IndexMap;

/// Shared vertices with actions stay apart, and each pair needs a jump.
const MAX_KEPT_APART: usize = 300;

pub(super) struct States {
    /// The vertices of each state. The start vertex comes first in its state.
    pub members: Vec<Vec<usize>>,
    /// The state of each vertex.
    pub of: Vec<usize>,
    /// For each shared vertex that keeps a state of its own, the vertices that it can jump to.
    pub jumps: Vec<Vec<usize>>,
}

impl States {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.vertices.len();
        let mut leaders: Vec<usize> = (0..count).collect();
        let mut jumps = vec![Vec::new(); count];
        for group in shared_groups(graph) {
            // Arriving by a jump runs a vertex's actions, so then it matters where a case is.
            if group.iter().all(|&vertex| graph.vertex(vertex).actions.is_empty()) {
                group.iter().for_each(|&vertex| leaders[vertex] = group[0]);
            } else if group.len() > MAX_KEPT_APART {
                let message = format!("more than {MAX_KEPT_APART} vertices share this state");
                graph.vertex(group[0]).place.refuse::<()>(message, "move their actions to edges");
            } else {
                for &vertex in &group {
                    let is_in_other_model =
                        |&peer: &usize| graph.vertices[peer].0 != graph.vertices[vertex].0;
                    jumps[vertex] = group.iter().copied().filter(is_in_other_model).collect();
                }
            }
        }
        let first = match graph.sole_start() {
            Some(Start::Vertex(vertex)) => Some(vertex),
            _ => None,
        };
        let (mut members, mut of) = (IndexMap::<_, Vec<_>>::default(), vec![0; count]);
        for vertex in first.into_iter().chain((0..count).filter(|&vertex| Some(vertex) != first)) {
            let entry = members.entry(leaders[vertex]);
            of[vertex] = entry.index();
            entry.or_default().push(vertex);
        }
        Self { members: members.into_values().collect(), of, jumps }
    }

    /// What each state could be called, from the plainest.
    pub fn names<'g>(&'g self, graph: &'g Graph) -> impl Iterator<Item = Vec<String>> + Clone {
        self.members.iter().map(|members| {
            let named = members.iter().find(|&&vertex| graph.vertex(vertex).name.is_some());
            let (model, vertex) = &graph.vertices[*named.unwrap_or(&members[0])];
            let (model, id) = (&graph.models[*model].0, &vertex.item.id);
            let tag = vertex.shared.as_ref().filter(|_| members.len() > 1);
            let name = vertex.item.name.as_ref().or(tag).unwrap_or(id);
            let (in_model, with_id) = (format!("{model}.{name}"), format!("{name}#{id}"));
            vec![name.clone(), in_model, with_id, format!("{model}.{name}#{id}")]
        })
    }
}

/// The vertices of each tag that several models have. No jump stays within a model.
fn shared_groups(graph: &Graph) -> impl Iterator<Item = Vec<usize>> {
    let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::default();
    for (index, (_, vertex)) in graph.vertices.iter().enumerate() {
        vertex.shared.iter().for_each(|tag| groups.entry(tag).or_default().push(index));
    }
    let model = |vertex: usize| graph.vertices[vertex].0;
    groups.into_values().filter(move |group| group.iter().any(|&it| model(it) != model(group[0])))
}

/// From each list of possible names, the first name that no other list has; failing that, its
/// last name with a number.
pub(super) fn distinct(choices: impl Iterator<Item = Vec<String>> + Clone) -> Vec<String> {
    let mut claims: HashMap<String, usize> = HashMap::default();
    for name in choices.clone().flatten() {
        *claims.entry(name).or_default() += 1;
    }
    let (mut taken, mut number) = (HashSet::default(), 1);
    let choose = |names: Vec<String>| {
        let best = names.iter().find(|name| claims[*name] == 1).or(names.last());
        let best = best.cloned().unwrap_or_default();
        let mut name = best.clone();
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{best}#{number}");
        }
        name
    };
    choices.map(choose).collect()
}
