//! The model's file, taken apart into states and events, given its counts, and put together again.

mod events;
mod tree;

use foldhash::HashMap;
use rust_decimal::Decimal;

use super::estimate::Estimate;
use super::tally::Tally;
use super::unseen;
use crate::base::format::Data;
use crate::model::write::set_key;
use crate::model::{EventId, Model};

pub(super) struct Editor<'d> {
    tally: &'d Tally<'d>,
    estimate: &'d Estimate,
    old: Option<&'d Model>,
    file: Data,
    /// By their numbers in the tally. In a tree, a state's keys are in the event that leads to it.
    states: Vec<Data>,
    events: HashMap<usize, Data>,
    /// The counts of the old events that the log lacks.
    unseen: HashMap<usize, Decimal>,
    is_flat: bool,
    /// Events that keep their written impact, though the table or the log gives another.
    pub overruled: Vec<&'d str>,
    /// Events that were left without a stake, though others have one.
    pub without_stake: Vec<&'d str>,
    /// The names that get defaults, which an unknown class must not have.
    pub taken_names: Vec<&'d str>,
}

/// An event that is ready to be written.
struct Exit {
    item: Data,
    /// `None` for an unknown class.
    to: Option<usize>,
    /// Its place among the old model's events, if it is one of them.
    old: Option<usize>,
}

impl<'d> Editor<'d> {
    pub fn new(
        tally: &'d Tally,
        estimate: &'d Estimate,
        old: Option<&'d Model>,
        mut file: Data,
    ) -> Self {
        fn unnest(owner: &mut Data, events: &mut Vec<Data>) {
            for mut event in owner.take_list("events") {
                let index = events.len();
                events.push(Data::default());
                unnest(&mut event, events);
                events[index] = event;
            }
        }
        let (mut events, mut states) = (file.take_list("nodes"), Vec::new());
        let is_flat = !events.is_empty();
        file.get_mut("root").into_iter().for_each(|root| unnest(root, &mut events));
        for (_, mut state) in
            file.get_mut("states").into_iter().flat_map(|it| it.entries().drain(..))
        {
            unnest(&mut state, &mut events);
            states.push(state);
        }
        let events = events.into_iter().enumerate().collect();
        let (overruled, without_stake, taken_names) = Default::default();
        let seen = estimate.written().filter(|&(state, _)| tally.is_seen(state));
        let counts =
            seen.filter_map(|(state, _)| Some(unseen::counts(tally, estimate, old?, state)));
        let unseen = counts.flatten().collect();
        Self {
            tally,
            estimate,
            old,
            file,
            states,
            events,
            unseen,
            is_flat,
            overruled,
            without_stake,
            taken_names,
        }
    }

    /// A state's kept events, with its unknown class last.
    fn take_exits(&mut self, state: usize) -> Vec<Exit> {
        let (mut exits, mut unknown) = (Vec::new(), None);
        for &exit in self.estimate.exits[state].iter().flatten() {
            let item = self.events.remove(&exit).unwrap_or_default();
            let model = self.old.filter(|model| exit < model.events().len());
            let (to, old) = (Some(self.tally.transitions[exit].to), model.map(|_| exit));
            match model.is_some_and(|model| model.event(EventId::new(exit)).unknown) {
                true => unknown = Some(Exit { item, to: None, old }),
                false => exits.push(Exit { item, to, old }),
            }
        }
        let count = self.estimate.unknown[state];
        if self.tally.is_seen(state) && (count > 0 || unknown.is_some()) {
            let item = Data::map([("unknown", true)]);
            let kept = unknown.as_ref().and_then(|class| self.unseen.get(&class.old?).copied());
            let class = &mut unknown.get_or_insert(Exit { item, to: None, old: None }).item;
            set_count(class, kept.unwrap_or(count.into()));
            // The class is called `unknown` by default, and a log's event may be called so too.
            while exits.iter().any(|exit| name_of(&exit.item) == name_of(class))
                || self.taken_names.contains(&name_of(class))
            {
                set_key(class, "event", format!("{}?", name_of(class)));
            }
        }
        exits.extend(unknown);
        exits
    }

    /// Where nothing else can happen, a `stop` says nothing.
    fn set_stop(&self, state: usize, item: &mut Data, has_events: bool) {
        let stops = self.tally.states[state].stops;
        if self.tally.is_seen(state) && (stops > 0 && has_events || item.get("stop").is_some()) {
            set_key(item, "stop", stops);
        }
    }

    pub fn into_state_model(mut self) -> Data {
        let (tally, mut old) = (self.tally, std::mem::take(&mut self.states).into_iter());
        let written = self.estimate.written().map(|(state, _)| state);
        // The nameless states are those that the old model's unknown classes lead to.
        let mut order: Vec<_> = written.filter(|&it| !tally.states[it].name.is_empty()).collect();
        let kept = old.len().max(1);
        order[kept..].sort_by_key(|&state| &tally.states[state].name);
        let mut states = Vec::new();
        for state in order {
            let (mut item, exits) = (old.next().unwrap_or_default(), self.take_exits(state));
            self.set_stop(state, &mut item, !exits.is_empty());
            set_events(&mut item, exits.into_iter().map(|exit| exit.item).collect());
            states.push((tally.states[state].name.clone(), item));
        }
        set_key(&mut self.file, "start", &tally.states[tally.start].name);
        set_key(&mut self.file, "states", Data::map(states));
        self.file
    }
}

fn name_of(event: &Data) -> &str {
    event.get("event").and_then(Data::scalar).map_or("unknown", str::trim)
}

fn set_count(event: &mut Data, count: Decimal) {
    event.rename("probability", "count");
    set_key(event, "count", count);
}

fn set_events(owner: &mut Data, events: Vec<Data>) {
    if !events.is_empty() {
        set_key(owner, "events", Data::from_iter(events));
    }
}
