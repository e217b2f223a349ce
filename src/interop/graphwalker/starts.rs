//! Where cases begin.

use foldhash::HashMap;

use super::drawing::{Drawing, Edge, Item};
use crate::base::diagnostic::{Diagnostic, did_you_mean, some_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Vertex(usize),
    Link(usize),
}

/// Makes each of the `names` the start of its model, in place of the file's. Returns those models.
pub(super) fn impose(drawings: &mut [Drawing], names: &[String]) -> Result<Vec<usize>, Diagnostic> {
    let mut models = Vec::new();
    for name in names {
        let (model, id) = find(drawings, name)?;
        if models.contains(&model) {
            let error =
                Diagnostic::error(format!("`--start {name}` is a second start for its model"));
            return Err(error.with_help("give one for each model"));
        }
        drawings[model].start = Some((id, drawings[model].place));
        models.push(model);
    }
    Ok(models)
}

/// The model and the id of the one edge or vertex that has this name or id, alone or after its
/// model's name.
fn find(drawings: &[Drawing], name: &str) -> Result<(usize, String), Diagnostic> {
    let all = drawings.iter().enumerate().flat_map(|(model, drawing)| {
        let edges = drawing.edges.iter().map(|Edge { item, .. }| item);
        let items = drawing.vertices.iter().map(|vertex| &vertex.item).chain(edges);
        items.filter(|item| !item.is_blocked).map(move |item| (model, item))
    });
    let is_meant = |&(model, item): &(usize, &Item)| {
        let within = name.strip_prefix(&drawings[model].name).and_then(|it| it.strip_prefix('.'));
        within.into_iter().chain([name]).any(|it| it == item.id || it == item.name_or_id())
    };
    match all.clone().filter(is_meant).collect::<Vec<_>>()[..] {
        [(model, item)] => Ok((model, item.id.clone())),
        [] => {
            let help = did_you_mean(name, all.map(|(_, item)| item.name_or_id()));
            let error = Diagnostic::error(format!(
                "`--start {name}` names no edge or vertex that can be walked"
            ));
            Err(error.with_help(help.unwrap_or_else(|| "give its name or its id".into())))
        }
        ref several => {
            let ids = several
                .iter()
                .map(|(model, item)| format!("{}.{}", drawings[*model].name, item.id));
            let error = Diagnostic::error(format!("`--start {name}` names several elements"));
            Err(error.with_help(format!("give one of {}", some_of(ids, several.len()))))
        }
    }
}

/// The first start, and each later one that leads where no earlier one does. GraphWalker turns to
/// such a model when it is done with those before. `links` has the ends of each edge,
/// and `shared` each vertex's model and tag.
pub(super) fn needed(
    starts: Vec<Start>,
    links: &[(Option<usize>, usize)],
    shared: &[(usize, Option<&str>)],
) -> Vec<Start> {
    let (mut onward, mut tagged) =
        (vec![Vec::new(); shared.len()], HashMap::<_, Vec<_>>::default());
    for &(source, target) in links {
        source.into_iter().for_each(|source| onward[source].push(target));
    }
    for (vertex, (_, tag)) in shared.iter().enumerate() {
        tag.iter().for_each(|tag| tagged.entry(*tag).or_default().push(vertex));
    }
    tagged.retain(|_, group| group.iter().any(|&it| shared[it].0 != shared[group[0]].0));
    let mut is_reached = vec![false; shared.len()];
    let leads_further = |start: &Start| {
        let mut pending = vec![match *start {
            Start::Vertex(vertex) => vertex,
            Start::Link(link) => links[link].1,
        }];
        let is_new = !is_reached[pending[0]];
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut is_reached[vertex], true) {
                pending.extend(&onward[vertex]);
                pending.extend(
                    shared[vertex].1.and_then(|tag| tagged.remove(tag)).unwrap_or_default(),
                );
            }
        }
        is_new
    };
    starts.into_iter().filter(leads_further).collect()
}
