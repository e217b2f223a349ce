//! From the graph to a state model.

use super::drawing::Edge;
use super::graph::Graph;
use super::scopes::Site;
use super::starts::Start;
use super::states::{States, distinct};
use super::variables::Scripts;
use crate::base::diagnostic::{Diagnostic, some_of};
use crate::base::expr::{Action, Expr};
use crate::base::format::Data;
use crate::base::ordered::IndexSet;
use crate::model::write::{Event, Origin, State, StateModel, Variable};

/// Keeps other edges from going first, where a case can come back to the start edge's source.
pub(super) const STARTED: &str = "scentree.started";

pub(super) fn state_model(
    graph: &Graph,
    scripts: Scripts,
    warnings: &mut Vec<Diagnostic>,
) -> StateModel {
    let states = States::new(graph);
    let names = distinct(
        states.names(graph).chain([["Start", "start", "(start)"].map(String::from).into()]),
    );
    let (mut exits, mut is_entered) =
        (vec![Vec::new(); states.of.len()], vec![false; states.of.len()]);
    for (index, link) in graph.links.iter().enumerate() {
        link.source.iter().for_each(|&source| exits[source].push(index));
        is_entered[link.target] = true;
    }
    for &start in graph.starts.iter().filter(|_| graph.sole_start().is_none()) {
        if let Start::Vertex(vertex) = start {
            is_entered[vertex] = true;
        }
    }
    let converter = Converter { graph, states, scripts, names, exits, is_entered };
    converter.convert(warnings)
}

struct Converter<'g, 's> {
    graph: &'g Graph<'s>,
    states: States,
    scripts: Scripts,
    /// The name of each state, and last the name for the state before a start edge.
    names: Vec<String>,
    /// For each vertex its links, and whether any leads to it.
    exits: Vec<Vec<usize>>,
    is_entered: Vec<bool>,
}

impl Converter<'_, '_> {
    fn convert(mut self, warnings: &mut Vec<Diagnostic>) -> StateModel {
        let graph = self.graph;
        for &start in &graph.starts {
            if let Start::Link(index) = start
                && let Some(source) = graph.links[index].source.filter(|&it| !self.can_arrive(it))
            {
                self.exits[source].retain(|&link| link != index);
            }
        }
        // The vertex at which every case is before its first step, if there is one.
        let start = graph.sole_start().and_then(|start| match start {
            Start::Vertex(vertex) => Some(vertex),
            Start::Link(index) => graph.links[index].source.filter(|&it| self.can_arrive(it)),
        });
        let start_name = &self.names[start.map_or(self.names.len() - 1, |it| self.states.of[it])];
        let variables = std::mem::take(&mut self.scripts.variables);
        let mut imported = StateModel {
            name: Some(graph.model_of(graph.starts[0]).to_owned()),
            cost: Some(Data::map([("case", 1_u32), ("step", 1)])),
            variables,
            start: start_name.clone(),
            ..StateModel::default()
        };
        if start.is_none() {
            let mut events: Vec<_> = graph.starts.iter().map(|&it| self.opening(it)).collect();
            give_ids(start_name, &mut events);
            imported.states.insert(start_name.clone(), State { events, ..State::default() });
        }
        let mut rescaled = Vec::new();
        for (members, name) in self.states.members.iter().zip(&self.names) {
            let state = self.state(members, name, &mut rescaled);
            if !state.events.is_empty() || name == start_name || self.can_arrive(members[0]) {
                imported.states.insert(name.clone(), state);
            }
        }
        if let (Some(Start::Link(_)), Some(_)) = (graph.sole_start(), start) {
            force_start_edge(&mut imported);
        }
        if !rescaled.is_empty() {
            let names = some_of(&rescaled, rescaled.len());
            let message = format!("the weights at {names} do not leave each edge a share of 1");
            let help = "they were rescaled; an edge left with probability 0 needs `--must`";
            warnings.push(Diagnostic::warning(message).with_help(help));
        }
        warnings.extend(self.stray_weight(&imported));
        imported
    }

    /// The first step of the cases that begin at `start`.
    fn opening(&self, start: Start) -> Event {
        match start {
            Start::Vertex(vertex) => {
                Event { name: format!("start {}", self.graph.model_of(start)), ..self.jump(vertex) }
            }
            Start::Link(link) => {
                let comes_again =
                    self.graph.links[link].source.is_some_and(|it| self.can_arrive(it));
                // GraphWalker takes a start edge whatever its guard says. An edge's stake counts once.
                Event {
                    guard: None,
                    impact: comes_again.then(|| 0.into()),
                    ..self.event(link, None)
                }
            }
        }
    }

    /// In a label, `weight=0.3;` after an action is one more action.
    fn stray_weight(&self, imported: &StateModel) -> Option<Diagnostic> {
        let is_read = |name| self.scripts.guards.values().any(|it| it.variables().contains(name));
        let name = imported.variables.keys().find(|name| {
            name.rsplit('.').next().is_some_and(|it| it.eq_ignore_ascii_case("weight"))
        })?;
        let warning = Diagnostic::warning(format!("`{name}` is a variable that no guard reads"));
        (!is_read(name)).then(|| warning.with_help("for an edge's weight, leave out its `;`"))
    }

    fn can_arrive(&self, vertex: usize) -> bool {
        self.is_entered[vertex] || self.is_shared(vertex) || !self.states.jumps[vertex].is_empty()
    }

    fn is_shared(&self, vertex: usize) -> bool {
        self.states.members[self.states.of[vertex]].len() > 1
    }

    /// Each vertex that has edges, and each jump, is as likely as the others.
    fn state(&self, members: &[usize], name: &str, rescaled: &mut Vec<String>) -> State {
        let (graph, jumps) = (self.graph, &self.states.jumps[members[0]]);
        let branching = members.iter().filter(|&&vertex| !self.exits[vertex].is_empty());
        let share = 1.0 / (branching.clone().count() + jumps.len()) as f64;
        let mut events = Vec::new();
        for &vertex in branching {
            let links = &self.exits[vertex];
            let edges: Vec<_> = links.iter().map(|&link| &graph.links[link].edge).collect();
            let (chances, is_exact) = chances(&edges);
            rescaled.extend((!is_exact).then(|| graph.vertex(vertex).name_or_id().to_owned()));
            events.extend(links.iter().zip(chances).map(|(&link, chance)| Event {
                probability: Some(share * chance),
                ..self.event(link, Some(vertex))
            }));
        }
        events.extend(jumps.iter().map(|&to| Event { probability: Some(share), ..self.jump(to) }));
        give_ids(name, &mut events);
        let even = 1.0 / events.len() as f64;
        let is_even = |event: &Event| event.probability.is_none_or(|it| (it - even).abs() < 1e-15);
        if events.iter().all(is_even) {
            events.iter_mut().for_each(|event| event.probability = None);
        }
        State {
            description: members.iter().find_map(|&it| graph.vertex(it).description.clone()),
            origin: members.iter().map(|&vertex| graph.element(vertex)).collect(),
            stop: None,
            events,
        }
    }

    fn event(&self, index: usize, source: Option<usize>) -> Event {
        let (graph, link) = (self.graph, &self.graph.links[index]);
        let (item, arrival) = (&link.edge.item, self.arrival(link.target));
        // A vertex that a case can be at without an edge into it is visited on the way out.
        let visited = source.filter(|&source| {
            !self.is_entered[source]
                || self.is_shared(source)
                || graph.sole_start() == Some(Start::Vertex(source))
        });
        let tags = visited.iter().flat_map(|&source| &graph.vertex(source).requirements);
        let tags = tags.chain(&item.requirements).chain(&arrival.tags).cloned();
        Event {
            name: item.name_or_id().to_owned(),
            guard: self.scripts.guards.get(&Site::Link(index)).cloned(),
            actions: [self.scripts.actions(Site::Link(index)), &arrival.actions].concat(),
            tags: tags.collect::<IndexSet<_>>().into_iter().collect(),
            description: item.description.clone(),
            origin: Origin {
                id: Some(item.id.clone()),
                name: item.name.clone(),
                source: source.and_then(|source| self.id_among_shared(source)),
                first: source.is_some() && graph.sole_start() == Some(Start::Link(index)),
                ..arrival.origin
            },
            ..arrival
        }
    }

    fn jump(&self, vertex: usize) -> Event {
        let arrival = self.arrival(vertex);
        Event {
            name: format!("jump to {}", self.names[self.states.of[vertex]]),
            impact: Some(0.into()),
            cost: Some(0),
            ..arrival
        }
    }

    /// What an event has from the vertex that it leads to.
    fn arrival(&self, vertex: usize) -> Event {
        let (model, target) = (self.graph.element(vertex).model, self.id_among_shared(vertex));
        Event {
            to: Some(self.names[self.states.of[vertex]].clone()),
            actions: self.scripts.actions(Site::Vertex(vertex)).to_vec(),
            tags: self.graph.vertex(vertex).requirements.clone(),
            origin: Origin { model, target, ..Origin::default() },
            ..Event::default()
        }
    }

    fn id_among_shared(&self, vertex: usize) -> Option<String> {
        self.is_shared(vertex).then(|| self.graph.vertex(vertex).id.clone())
    }
}

/// Positive weights are probabilities, and the other edges share the rest. Also says whether
/// the weights needed no rescaling.
fn chances(edges: &[&Edge]) -> (Vec<f64>, bool) {
    const SLACK: f64 = 1e-9;
    let weights = |is_guarded| {
        edges.iter().filter(move |it| it.guard.is_some() == is_guarded).map(|it| it.weight)
    };
    let (plain, guarded) = (weights(false).sum::<f64>(), weights(true).sum::<f64>());
    // Guarded weights that leave nothing were most likely meant for edges that exclude each other.
    let rests = [plain + guarded, plain + weights(true).fold(0.0, f64::max)].map(|sum| 1.0 - sum);
    let others = edges.iter().filter(|edge| edge.weight == 0.0).count();
    let rest = rests.into_iter().find(|&rest| others > 0 && rest > SLACK).unwrap_or_default();
    let sum = plain + guarded + rest;
    let is_exact = (sum - 1.0).abs() <= SLACK;
    let chance = |edge: &&Edge| {
        let weight = if edge.weight == 0.0 { rest / others as f64 } else { edge.weight };
        if is_exact { weight } else { weight / sum }
    };
    (edges.iter().map(chance).collect(), is_exact && (others == 0 || rest > 0.0))
}

/// Siblings that share a name get ids, which end with their edge's.
fn give_ids(state: &str, events: &mut [Event]) {
    let ids = distinct(events.iter().map(|Event { name, origin, .. }| {
        let (model, id) = (&origin.model, origin.id.as_deref().unwrap_or_default());
        vec![name.clone(), format!("{name}#{id}"), format!("{name}#{model}.{id}")]
    }));
    for (event, id) in events.iter_mut().zip(ids) {
        event.id = (id != event.name).then(|| format!("{state}/{id}"));
    }
}

/// Makes the start edge go first, whatever its guard says, though its source has other edges.
fn force_start_edge(imported: &mut StateModel) {
    let events = &mut imported.states[&imported.start].events;
    if events.len() == 1 && events[0].guard.is_none() {
        return;
    }
    let started = || Expr::Name(STARTED.to_owned());
    for event in events {
        event.guard = match (event.guard.take(), event.origin.first) {
            (None, true) => None,
            (Some(guard), true) => Some(Expr::Any(vec![Expr::Not(started().into()), guard])),
            (None, false) => Some(started()),
            (Some(guard), false) => Some(Expr::All(vec![started(), guard])),
        };
        let begin = Action { target: STARTED.to_owned(), value: Expr::Bool(true) };
        event.actions.extend(event.origin.first.then_some(begin));
    }
    imported.variables.insert(STARTED.to_owned(), Variable { start: false.into(), range: None });
}
