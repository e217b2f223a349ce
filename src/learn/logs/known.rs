//! What a model expects of a log: its events' names, their order, and their requests.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use crate::model::{Model, StateId};

#[derive(Debug)]
pub(super) struct KnownRequest {
    pub event: String,
    pub request: Arc<Value>,
    pub status: Vec<u16>,
}

pub(super) type States = HashSet<StateId>;

#[derive(Debug)]
pub(crate) struct KnownEvents {
    start: StateId,
    /// Where the events of each name, or of each old name, lead from and to.
    moves: HashMap<String, Vec<(StateId, StateId)>>,
    /// Where sessions may end.
    ends: States,
    pub(super) requests: Vec<KnownRequest>,
    pub(super) sessions_by: Option<String>,
}

impl KnownEvents {
    pub fn of(model: &Model) -> Self {
        let (mut moves, mut requests) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        let (mut ends, mut seen) = (States::from_iter(model.states()), HashSet::default());
        for id in model.events().filter(|&id| !model.event(id).unknown) {
            let (event, name, (from, to)) = (model.event(id), model.event_name(id), model.ends(id));
            for name in event.old_names().iter().map(String::as_str).chain([name]) {
                moves.entry(name.to_owned()).or_default().push((from, to));
            }
            if model.state(from).stop <= 0.0 {
                ends.remove(&from);
            }
            let script = event.script();
            if let (Some(request), status) = (script.request, script.checks.status)
                && seen.insert((name, request.to_string(), status.clone()))
            {
                requests.push(KnownRequest { event: name.into(), request, status });
            }
        }
        Self { start: model.start, moves, ends, requests, sessions_by: model.sessions_by.clone() }
    }

    /// Where a session may be after an event, or at its start.
    pub(super) fn arrivals(&self, event: Option<&str>) -> States {
        match event {
            Some(event) => self.moves.get(event).into_iter().flatten().map(|it| it.1).collect(),
            None => States::from_iter([self.start]),
        }
    }

    /// Where an event leads from any of the states. Guards rule nothing out.
    pub(super) fn after(&self, states: &States, event: &str) -> States {
        let moves = self.moves.get(event).into_iter().flatten();
        moves.filter(|it| states.contains(&it.0)).map(|it| it.1).collect()
    }

    /// Whether an event, or else the session's end, can come in any of the states.
    pub(super) fn allows(&self, states: &States, event: Option<&str>) -> bool {
        match event {
            Some(event) => !self.after(states, event).is_empty(),
            None => states.iter().any(|state| self.ends.contains(state)),
        }
    }
}
