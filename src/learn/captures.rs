//! The values that a log's events capture and use, by the model's events of their names.

use foldhash::{HashMap, HashSet};

use crate::learn::logs::{EventIndex, Log};
use crate::model::{EventId, Model};
use crate::suite::script::Script;

#[derive(Default)]
pub(super) struct Captures {
    captured: HashMap<EventIndex, HashSet<String>>,
    used: HashMap<EventIndex, HashSet<String>>,
}

impl Captures {
    /// `logged_as` gives the log's events for one of the model's.
    pub fn new(log: &Log, model: &Model, logged_as: impl Fn(EventId) -> Vec<EventIndex>) -> Self {
        let names =
            |id| Vec::from_iter(model.event(id).script().checks.captured_names().map(String::from));
        let all: HashSet<_> = model.events().flat_map(names).collect();
        let mut captures = Self::default();
        if all.is_empty() {
            return captures;
        }
        let mut add_uses = |event, names: Vec<String>| {
            let names = names.into_iter().filter(|name| all.contains(name));
            captures.used.entry(event).or_default().extend(names);
        };
        for event in 0..log.events().len() as EventIndex {
            let request = log.request(event).map(Into::into);
            add_uses(event, Script { request, ..Script::default() }.used_names(&[]));
        }
        for id in model.events() {
            for event in logged_as(id) {
                add_uses(event, model.event(id).script().used_names(model.event(id).members()));
                captures.captured.entry(event).or_default().extend(names(id));
            }
        }
        captures
    }

    /// Whether a session has the `values` that its next event uses. Adds those that it captures.
    pub fn step(&self, event: EventIndex, values: &mut HashSet<String>) -> bool {
        let has_values = self.used.get(&event).is_none_or(|names| names.is_subset(values));
        values.extend(
            self.captured.get(&event).filter(|_| has_values).into_iter().flatten().cloned(),
        );
        has_values
    }
}
