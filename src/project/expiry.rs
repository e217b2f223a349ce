//! The entry which says that passes before some time no longer count.

use std::time::SystemTime;

use serde::Serialize;

use super::time;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::format::{Node, fields};
use crate::evidence::{Expiry, Walker, read_time};
use crate::model::Scenarios;

#[derive(Serialize)]
pub(crate) struct ExpiryEntry {
    #[serde(rename = "expired", serialize_with = "time::in_full")]
    pub time: SystemTime,
    pub why: String,
    pub all: bool,
    pub tags: Vec<String>,
    /// Those that the tags had are among them, so that removing a tag brings no pass back.
    pub events: Vec<String>,
}

impl ExpiryEntry {
    /// Each selector is an event's id, `tag:NAME` or `all`.
    pub fn new<'a>(
        selectors: impl IntoIterator<Item = &'a str>,
        scenarios: &Scenarios,
        why: &str,
        time: SystemTime,
    ) -> Result<Self, Error> {
        let (model, walker) = (scenarios.model, Walker::new(scenarios.model));
        let (mut all, mut tags, mut events) = (false, Vec::new(), Vec::new());
        let mut add = |selector: &str| -> Result<(), Diagnostic> {
            match selector.strip_prefix("tag:").map(str::trim) {
                None if selector == "all" => all = true,
                None => {
                    let unfolded =
                        || Some(scenarios.node(scenarios.find_unfolded(selector)?).event);
                    let event = walker.find(selector).or_else(unfolded);
                    events.push(event.ok_or_else(|| model.no_such_id(selector))?);
                }
                Some(tag) => {
                    events.extend(model.tagged(tag).map_err(|error| model.about(error))?);
                    tags.push(tag.to_owned());
                }
            }
            Ok(())
        };
        let errors: Vec<_> = selectors.into_iter().filter_map(|it| add(it).err()).collect();
        if !errors.is_empty() {
            return Err(Error::new(errors));
        }
        events.sort_unstable();
        events.dedup();
        let events = events.into_iter().map(|event| model.event_id(event).into_owned()).collect();
        Ok(Self { time, why: why.trim().to_owned(), all, tags, events })
    }

    pub(super) fn read(file: Node) -> Option<Self> {
        fields!(file, "an expiry" => _version, expired, why, all, tags, events);
        let names = |node: Option<Node>| {
            node.into_iter().flat_map(Node::names).map(str::to_owned).collect::<Vec<_>>()
        };
        let all = all.and_then(Node::flag).unwrap_or(false);
        if !all && tags.is_none() {
            file.require(events, "an expiry", "events");
        }
        Some(Self {
            all,
            tags: names(tags),
            events: names(events),
            why: why.and_then(Node::text).unwrap_or_default().to_owned(),
            time: read_time(expired?)?,
        })
    }

    pub(super) fn expiry(&self) -> Expiry {
        let (events, tags) = (self.events.clone(), self.tags.clone());
        Expiry { time: self.time, is_for_all: self.all, events, tags }
    }
}
