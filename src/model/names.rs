//! The events that a user names by a tag or an id.

use super::graph::{EventId, Model};
use crate::base::diagnostic::{Diagnostic, did_you_mean, some_of};

impl Model {
    /// The events of a tag, of which there must be one.
    pub(crate) fn tagged(&self, tag: &str) -> Result<Vec<EventId>, Diagnostic> {
        let tags = |event| self.event(event).tags();
        let events: Vec<_> =
            self.events().filter(|&it| tags(it).iter().any(|it| it == tag)).collect();
        if events.is_empty() {
            let help = did_you_mean(tag, self.events().flat_map(tags))
                .unwrap_or_else(|| format!("add `tags: [{tag}]` to the events that it stands for"));
            return Err(Diagnostic::error(format!("no event has the tag `{tag}`")).with_help(help));
        }
        Ok(events)
    }

    /// The error for an id that names nothing.
    pub(crate) fn no_such_id(&self, id: &str) -> Diagnostic {
        const SEARCHED: usize = 100_000;
        let namesakes: Vec<_> =
            self.events().take(SEARCHED).filter(|&event| self.event_name(event) == id).collect();
        let error = Diagnostic::error(format!("no event has the id `{id}`"));
        self.about(if !namesakes.is_empty() {
            let ids = some_of(namesakes.iter().map(|&e| self.event_id(e)), namesakes.len());
            error.with_help(format!("that is a name; use an id: {ids}"))
        } else if let Some(help) = did_you_mean(id, self.events().map(|event| self.event_id(event)))
        {
            error.with_help(help)
        } else {
            error
                .with_help("`Scores::gains` lists the ids")
                .with_command_help("`scentree score` lists the ids")
        })
    }
}
