//! GraphWalker's JSON. Editors add keys of their own, so unknown ones are passed over.

use std::io::Read;

use json_comments::CommentSettings;

use super::drawing::{Drawing, Edge, Item, Place, Script, Vertex};
use crate::base::diagnostic::Error;
use crate::base::format::number::to_f64;
use crate::base::format::{Document, Node, Syntax};

/// A file with a mistake in its syntax is claimed too, if it has GraphWalker's keys.
pub(super) fn claims(text: &str) -> bool {
    let is_ours = |it: Document| it.root().get("models").is_some() || has_bare_model(it.root());
    ["\"models\"", "\"Models\"", "\"MODELS\"", "\"vertices\""].iter().any(|key| text.contains(key))
        && parse(String::new(), text).map_or_else(|_| text.contains("\"vertices\""), is_ours)
}

/// Older versions and editors wrote a single model, by itself or under `model`.
fn has_bare_model(file: Node) -> bool {
    let model = file.get("model").unwrap_or(file);
    model.get("vertices").and(model.get("edges")).is_some()
}

pub(super) fn parse(name: String, text: &str) -> Result<Document, Error> {
    let mut bare = Vec::new();
    let is_read =
        CommentSettings::c_style().strip_comments(text.as_bytes()).read_to_end(&mut bare).is_ok();
    // A comment becomes as many spaces. With its line ends back, messages give the right line.
    for (byte, original) in bare.iter_mut().zip(text.bytes()) {
        if matches!(original, b'\n' | b'\r') {
            *byte = original;
        }
    }
    let bare = String::from_utf8(bare).ok().filter(|_| is_read);
    Document::parse(name, bare.unwrap_or_else(|| text.to_owned()), Syntax::Json)
}

/// A model without a name takes the file's, which is its `stem`.
pub(super) fn read<'s>(file: Node<'s>, stem: &str) -> impl Iterator<Item = Drawing<'s>> {
    let models: Vec<_> = list(file, "models").collect();
    if file.get("models").is_none() && has_bare_model(file) {
        let help = "GraphWalker 4 lists its models under `models`, and gives each edge a \
                    `sourceVertexId` and a `targetVertexId`; save the model in that form";
        file.error("this format of GraphWalker's models is not known", help);
    } else if models.is_empty() {
        let help = "a GraphWalker file lists them under `models`; import other kinds apart";
        file.error("this file has no GraphWalker model", help);
    }
    models.into_iter().filter_map(map).map(move |model| Drawing {
        name: text(model, "name").unwrap_or_else(|| stem.to_owned()),
        place: Place::Json(model),
        start: script(model.get("startElementId")).map(|it| (it.text, it.place)),
        actions: actions(model),
        vertices: list(model, "vertices").filter_map(map).filter_map(vertex).collect(),
        edges: list(model, "edges").filter_map(map).enumerate().map(edge).collect(),
    })
}

fn vertex(node: Node) -> Option<Vertex> {
    let id = text(node, "id").or_else(|| node.refuse("a vertex needs an `id`", "add one"))?;
    Some(Vertex { item: item(node, id), shared: text(node, "sharedState") })
}

fn edge((index, node): (usize, Node)) -> Edge {
    Edge {
        item: item(node, text(node, "id").unwrap_or_else(|| format!("edge{}", index + 1))),
        source: text(node, "sourceVertexId"),
        target: text(node, "targetVertexId"),
        guard: script(node.get("guard")),
        weight: filled(node.get("weight")).and_then(Node::amount).map_or(0.0, to_f64),
    }
}

fn item(node: Node, id: String) -> Item {
    let property = |key| filled(node.get("properties")?.get(key));
    let requirements = node.get("requirements").into_iter().flat_map(Node::one_or_more);
    Item {
        place: Place::Json(node),
        id,
        name: text(node, "name"),
        description: property("description").and_then(Node::scalar).map(str::to_owned),
        requirements: requirements.filter_map(|it| Some(script(Some(it))?.text)).collect(),
        actions: actions(node),
        is_blocked: property("blocked").and_then(Node::flag).unwrap_or(false),
    }
}

fn actions(owner: Node) -> Vec<Script> {
    let actions = owner.get("actions").into_iter().flat_map(Node::one_or_more);
    actions.filter_map(|action| script(Some(action))).collect()
}

fn script(node: Option<Node>) -> Option<Script> {
    let node = filled(node)?;
    Some(Script { text: node.name()?.to_owned(), place: Place::Json(node) })
}

fn text(owner: Node, key: &str) -> Option<String> {
    filled(owner.get(key))?.name().map(str::to_owned)
}

/// Null and an empty text both mean that there is none.
fn filled(node: Option<Node>) -> Option<Node> {
    node.filter(|node| node.scalar() != Some(""))
}

fn list<'s>(owner: Node<'s>, key: &str) -> impl Iterator<Item = Node<'s>> + use<'s> {
    owner.get(key).into_iter().flat_map(Node::items)
}

fn map(node: Node) -> Option<Node> {
    if node.is_map() { Some(node) } else { node.mismatch("a map", "write it as `{\"id\": …}`") }
}
