//! All the models together, with their ids resolved and without what is blocked.

use foldhash::HashMap;

use super::drawing::{Drawing, Edge, Item, Script, Vertex};
use super::starts::{self, Start};
use crate::base::diagnostic::{Diagnostic, counted, some_of};
use crate::model::Element;

pub(super) struct Graph<'s> {
    /// The name of each model, and its own actions.
    pub models: Vec<(String, Vec<Script<'s>>)>,
    /// Each vertex with the number of its model.
    pub vertices: Vec<(usize, Vertex<'s>)>,
    pub links: Vec<Link<'s>>,
    /// At least one.
    pub starts: Vec<Start>,
}

/// An edge between vertices. Only a start edge may have no source.
pub(super) struct Link<'s> {
    pub model: usize,
    pub edge: Edge<'s>,
    pub source: Option<usize>,
    pub target: usize,
}

impl<'s> Graph<'s> {
    /// The `leading` models begin, and then the others that have a valid start and that no case
    /// would enter otherwise. `None` once a mistake is reported.
    pub fn new(
        drawings: Vec<Drawing<'s>>,
        leading: &[usize],
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let named_start = drawings.iter().find_map(|drawing| drawing.start.clone());
        let first_place = drawings.first()?.place;
        let (mut models, mut vertices, mut links) = (Vec::new(), Vec::new(), Vec::new());
        let mut starts = Vec::new();
        for (model, drawing) in drawings.into_iter().enumerate() {
            models.push((drawing.name, drawing.actions));
            let ids = add_vertices(&mut vertices, model, drawing.vertices);
            let start_id = drawing.start.map(|(id, _)| id);
            let mut start = start_id.as_ref().and_then(|id| ids.get(id)?.map(Start::Vertex));
            for edge in drawing.edges.into_iter().filter(|edge| !edge.item.is_blocked) {
                let is_start = start_id.as_ref() == Some(&edge.item.id);
                let Some((source, target)) = ends(&edge, &ids, is_start) else { continue };
                start = start.or(is_start.then_some(Start::Link(links.len())));
                links.push(Link { model, edge, source, target });
            }
            starts.extend(start.map(|start| (!leading.contains(&model), start)));
        }
        starts.sort_by_key(|&(is_later, _)| is_later);
        let link_ends: Vec<_> = links.iter().map(|link| (link.source, link.target)).collect();
        let shared: Vec<_> =
            vertices.iter().map(|(model, it)| (*model, it.shared.as_deref())).collect();
        let starts =
            starts::needed(starts.into_iter().map(|it| it.1).collect(), &link_ends, &shared);
        if starts.is_empty() {
            return match named_start {
                Some((id, place)) => place.refuse(
                    format!("the start `{id}` is no edge or vertex, or is blocked"),
                    "start at one that can be walked, or name one with `--start`",
                ),
                None => first_place.refuse(
                    "no model has a start",
                    "name its first edge or vertex with `--start`, or import this file together \
                     with the one that starts",
                ),
            };
        }
        let mut graph = Self { models, vertices, links, starts };
        warnings.extend(graph.drop_sourceless());
        Some(graph)
    }

    /// Removes the edges that have no source and begin no case, and says which there were.
    fn drop_sourceless(&mut self) -> Option<Diagnostic> {
        let (mut names, mut starts) = (Vec::new(), self.starts.clone());
        for (index, link) in std::mem::take(&mut self.links).into_iter().enumerate() {
            match self.starts.iter().position(|&start| start == Start::Link(index)) {
                Some(at) => starts[at] = Start::Link(self.links.len()),
                None if link.source.is_some() => {}
                None => {
                    names.push(link.edge.item.name_or_id().to_owned());
                    continue;
                }
            }
            self.links.push(link);
        }
        self.starts = starts;
        let (count, listed) = (counted(names.len(), "edge"), some_of(&names, names.len()));
        let warning = Diagnostic::warning(format!("left out {count} without a source: {listed}"));
        (!names.is_empty())
            .then(|| warning.with_help("to begin with such an edge, name it with `--start`"))
    }

    /// The start, if there is only one.
    pub fn sole_start(&self) -> Option<Start> {
        self.starts.first().copied().filter(|_| self.starts.len() == 1)
    }

    pub fn model_of(&self, start: Start) -> &str {
        let model = match start {
            Start::Vertex(vertex) => self.vertices[vertex].0,
            Start::Link(link) => self.links[link].model,
        };
        &self.models[model].0
    }

    pub fn vertex(&self, vertex: usize) -> &Item<'s> {
        &self.vertices[vertex].1.item
    }

    pub fn element(&self, vertex: usize) -> Element {
        let (model, Vertex { item, .. }) = &self.vertices[vertex];
        let model = self.models[*model].0.clone();
        Element { model, id: item.id.clone(), name: item.name.clone() }
    }

    /// Removes every guard and action, and says which there were.
    pub fn drop_scripts(&mut self) -> Option<Diagnostic> {
        let mut lines = Vec::new();
        let mut ignore = |what: &str, owner: &str, scripts: Vec<Script>| {
            let texts = scripts.iter().flat_map(|script| script.text.split_whitespace());
            let text = texts.collect::<Vec<_>>().join(" ");
            lines.extend((!text.is_empty()).then(|| format!("\n  {what} of {owner}: {text}")));
        };
        for (name, actions) in &mut self.models {
            ignore("actions", &format!("the model `{name}`"), std::mem::take(actions));
        }
        for (_, Vertex { item, .. }) in &mut self.vertices {
            ignore("actions", &item.label(), std::mem::take(&mut item.actions));
        }
        for Edge { item, guard, .. } in self.links.iter_mut().map(|link| &mut link.edge) {
            ignore("guard", &item.label(), Vec::from_iter(guard.take()));
            ignore("actions", &item.label(), std::mem::take(&mut item.actions));
        }
        let warning = Diagnostic::warning(format!("these are ignored:{}", lines.concat()));
        (!lines.is_empty()).then(|| warning.with_help("a planned case may not be walkable"))
    }
}

/// For each id of a model its vertex, unless that is blocked.
type Ids = HashMap<String, Option<usize>>;

fn add_vertices<'s>(all: &mut Vec<(usize, Vertex<'s>)>, model: usize, new: Vec<Vertex<'s>>) -> Ids {
    let mut ids = Ids::default();
    for vertex in new {
        let Item { id, place, is_blocked, .. } = &vertex.item;
        if ids.insert(id.clone(), (!is_blocked).then_some(all.len())).is_some() {
            place.refuse::<()>(format!("two vertices have the id `{id}`"), "change one");
        }
        all.extend((!is_blocked).then_some((model, vertex)));
    }
    ids
}

/// `None` if either end is blocked, or is not there.
fn ends(edge: &Edge, ids: &Ids, is_start: bool) -> Option<(Option<usize>, usize)> {
    let refuse = |problem: String| {
        let help = "join it to two vertices of its own model";
        edge.item.place.refuse(format!("the edge {} {problem}", edge.item.label()), help)
    };
    let find = |id: &String| match ids.get(id) {
        Some(&vertex) => vertex,
        None => refuse(format!("names `{id}`, which is no vertex")),
    };
    let source = match &edge.source {
        // Editors draw the start from a vertex that they do not save.
        Some(id) if !is_start || ids.contains_key(id) => Some(find(id)?),
        _ => None,
    };
    Some((source, edge.target.as_ref().map_or_else(|| refuse("has no target".into()), find)?))
}
