//! What `must`, `skip` and `each_tag` name in a model.

use std::collections::BTreeMap;

use super::options::PlanOptions;
use super::setting::{Audience, Setting};
use crate::base::diagnostic::{Diagnostic, Error, did_you_mean};
use crate::model::{Adjacency, EventId, NodeId, Scenarios};

/// Who asks for something to be covered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Model,
    Must(String),
    Tag(String),
}

impl Source {
    pub fn name(&self, audience: Audience) -> String {
        match self {
            Self::Model => "`must: true` in the model".into(),
            Self::Must(selector) => Setting::Must(selector.clone()).name(audience),
            Self::Tag(tag) => format!("{} (for `{tag}`)", Setting::EachTag.name(audience)),
        }
    }
}

/// One of these nodes must have a test.
#[derive(Clone, Debug)]
pub(super) struct Demand {
    pub source: Source,
    /// The event, where the demand is about one; unfolding may have left it without nodes.
    pub event: Option<EventId>,
    pub nodes: Vec<NodeId>,
}

#[derive(Debug)]
pub(super) struct Demands {
    pub list: Vec<Demand>,
    /// Whether `must` names `all`, which asks for no more than can be tested.
    pub all: bool,
    pub skipped_events: Vec<bool>,
    /// Single nodes of an unfolded model.
    skipped_nodes: Vec<NodeId>,
}

/// What an id or a tag names.
pub(super) enum Named {
    Events(Vec<EventId>),
    Node(NodeId),
}

impl Demands {
    pub fn new(scenarios: &Scenarios, options: &PlanOptions) -> Result<Self, Error> {
        let model = scenarios.model;
        let mut errors = Vec::new();
        let mut resolve = |selector| named(scenarios, selector).map_err(|e| errors.push(e)).ok();

        let mut skipped_events: Vec<_> = model.events().map(|e| model.event(e).skip).collect();
        let mut skipped_nodes = Vec::new();
        for named in options.skip.iter().filter_map(|selector| resolve(selector)) {
            match named {
                Named::Events(events) => {
                    events.iter().for_each(|e| skipped_events[e.index()] = true)
                }
                Named::Node(node) => skipped_nodes.push(node),
            }
        }

        let mut by_event: Option<Adjacency<_, _>> = None;
        let mut nodes_of =
            |event: EventId| by_event.get_or_insert_with(|| scenarios.by_event())[event].to_vec();
        let mut of_event =
            |source, event| Demand { source, event: Some(event), nodes: nodes_of(event) };
        let mut list: Vec<_> = model.musts().map(|event| of_event(Source::Model, event)).collect();
        for selector in options.must.iter().filter(|selector| *selector != "all") {
            let source = || Source::Must(selector.clone());
            match resolve(selector) {
                Some(Named::Events(events)) => {
                    list.extend(events.into_iter().map(|event| of_event(source(), event)));
                }
                Some(Named::Node(node)) => {
                    list.push(Demand { source: source(), event: None, nodes: vec![node] });
                }
                None => {}
            }
        }
        if options.each_tag {
            for (tag, events) in tags(scenarios) {
                let nodes = events.into_iter().flat_map(&mut nodes_of).collect();
                list.push(Demand { source: Source::Tag(tag.to_owned()), event: None, nodes });
            }
        }
        if !errors.is_empty() {
            return Err(Error::new(errors));
        }
        let all = options.must.iter().any(|selector| selector == "all");
        Ok(Self { list, all, skipped_events, skipped_nodes })
    }

    pub fn is_skipped(&self, scenarios: &Scenarios, node: NodeId) -> bool {
        self.skipped_events[scenarios.node(node).event.index()]
            || self.skipped_nodes.contains(&node)
    }
}

/// An event's own id wins over the id of a node, which it equals at the first level.
pub(super) fn named(scenarios: &Scenarios, selector: &str) -> Result<Named, Diagnostic> {
    if let Some(tag) = selector.strip_prefix("tag:").map(str::trim) {
        let mut tags = tags(scenarios);
        return tags.remove(tag).map(Named::Events).ok_or_else(|| {
            let help = did_you_mean(tag, tags.keys())
                .unwrap_or_else(|| format!("add `tags: [{tag}]` to the events that it stands for"));
            let error = Diagnostic::error(format!("no testable event has the tag `{tag}`"));
            scenarios.model.about(error.with_help(help))
        });
    }
    if selector == "all" {
        return Err(Diagnostic::error("`all` has a meaning in `must` only")
            .with_command_message("`all` has a meaning in `--must` only")
            .with_help("name an event by its id, or several by `tag:NAME`"));
    }
    let event = scenarios.model.find_event(selector).map(|event| Named::Events(vec![event]));
    event
        .or_else(|| scenarios.find_unfolded(selector).map(Named::Node))
        .ok_or_else(|| scenarios.model.no_such_id(selector))
}

/// The known events of each tag.
fn tags<'m>(scenarios: &Scenarios<'m>) -> BTreeMap<&'m str, Vec<EventId>> {
    let model = scenarios.model;
    let mut tags = BTreeMap::<_, Vec<_>>::new();
    for event in model.events().filter(|&event| !model.event(event).unknown) {
        for tag in model.event(event).tags() {
            tags.entry(tag.as_str()).or_default().push(event);
        }
    }
    tags
}
