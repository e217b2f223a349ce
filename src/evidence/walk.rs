//! Ties steps to events by walking the model from its start.

use foldhash::HashMap;

use crate::model::{EventId, Model, StateId};
use crate::suite::Step;

pub(crate) struct Walker<'m> {
    model: &'m Model,
    /// `None` where siblings share the name.
    by_name: HashMap<(StateId, &'m str), Option<EventId>>,
}

impl<'m> Walker<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut by_name = HashMap::default();
        for event in model.events().filter(|&event| !model.event(event).unknown) {
            let key = (model.ends(event).0, model.event_name(event));
            by_name.entry(key).and_modify(|only| *only = None).or_insert(Some(event));
        }
        Self { model, by_name }
    }

    /// The events of the steps, up to the first step that matches none.
    pub fn events<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<EventId> {
        let mut state = self.model.start;
        let follow = |step| {
            let event = self.event_at(state, step)?;
            state = self.model.ends(event).1;
            Some(event)
        };
        steps.map_while(follow).collect()
    }

    /// The step that this walker would tie to `event`.
    pub fn step_for(&self, event: EventId) -> Step {
        let model = self.model;
        let key = (model.ends(event).0, model.event_name(event));
        let name_is_enough = self.by_name.get(&key) == Some(&Some(event));
        Step {
            event: Some(model.event_name(event).to_owned()),
            id: (!name_is_enough).then(|| model.event_id(event).into_owned()),
            description: model.event(event).description().map(str::to_owned),
            script: model.event(event).script(),
            members: Some(model.event(event).members())
                .filter(|all| all.len() > 1)
                .unwrap_or_default()
                .to_vec(),
            unreviewed: model.event(event).is_unreviewed(),
        }
    }

    /// Why a step matches no event after those that were `walked`.
    pub fn explain_mismatch(&self, walked: &[EventId], step: &Step) -> String {
        let state = walked.last().map_or(self.model.start, |&event| self.model.ends(event).1);
        let name = step.event.as_deref();
        let known = name.and_then(|name| self.by_name.get(&(state, name)));
        match (&step.id, name, known) {
            (Some(id), _, Some(_)) | (Some(id), None, _) => {
                format!("no such event with the id `{id}` can come there")
            }
            (None, Some(name), Some(_)) => format!("several events there are called `{name}`"),
            (_, Some(name), None) => format!("no event `{name}` can come there"),
            (None, None, _) => "it names no `event`".into(),
        }
    }

    fn event_at(&self, state: StateId, step: &Step) -> Option<EventId> {
        let model = self.model;
        let Some(id) = &step.id else {
            return *self.by_name.get(&(state, &*step.event_name()?))?;
        };
        model.find_event(id).filter(|&event| {
            model.ends(event).0 == state
                && !model.event(event).unknown
                && step.event.as_deref().is_none_or(|name| name == model.event_name(event))
        })
    }
}
