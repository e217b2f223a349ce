//! How often sessions take each event from each state.
//!
//! Sessions walk the model that is being updated, so that its shape, however it was edited, stays.
//! Learning afresh is the same walk, from a model that has only a start.

use foldhash::{HashMap, HashSet};

use super::Shape;
use super::captures::Captures;
use super::position::Position;
use crate::base::diagnostic::{Diagnostic, counted, excerpt};
use crate::learn::logs::{EventIndex, Log, Session};
use crate::model::{EventId, Model};

/// Before `--min-count` has folded any.
pub(super) const MAX_TRANSITIONS: usize = 2_000_000;
const SEPARATOR: &str = " > ";

#[derive(Default)]
pub(super) struct State {
    /// Empty in a tree.
    pub name: String,
    pub stops: u64,
    /// The old model's transitions, in its order and with its unknown class, then the new ones.
    pub exits: Vec<usize>,
}

pub(super) struct Transition {
    pub to: usize,
    /// `None` for an event of the old model that the log lacks, and for its unknown class.
    pub event: Option<EventIndex>,
    pub count: u64,
    /// Whether a session took it with the captured values that it uses. No case could, otherwise.
    pub has_values: bool,
}

/// Steps that the old model's variables do not account for: how many, and which came first.
#[derive(Default)]
struct UnexplainedSteps(usize, Option<String>);

impl UnexplainedSteps {
    fn add(&mut self, log: &Log, session: Session, index: usize) {
        self.0 += 1;
        self.1.get_or_insert_with(|| {
            let event = log.event(session.steps[index]);
            format!("`{event}` at step {} of session `{}`", index + 1, session.name)
        });
    }

    fn warning(&self, what: &str, help: &str) -> Option<Diagnostic> {
        let (count, first) = (counted(self.0, "step"), self.1.as_ref()?);
        Some(Diagnostic::warning(format!("{what} {count}, first {first}")).with_help(help))
    }
}

/// The first states and transitions are the old model's, under the same numbers.
pub(super) struct Tally<'l> {
    pub log: &'l Log,
    pub shape: Shape,
    pub start: usize,
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    /// The number of steps of each session.
    pub lengths: Vec<u32>,
    /// The first transition of each name at each state, and all the old events with that name there.
    steps: HashMap<(usize, EventIndex), usize>,
    siblings: HashMap<usize, Vec<EventId>>,
    /// The old model, if its variables decide which event a step is.
    guarded: Option<&'l Model>,
    captures: Captures,
    without_values: UnexplainedSteps,
    ruled_out: UnexplainedSteps,
    unclear: UnexplainedSteps,
    /// The old model's states by name, and where its events of one name lead, if all lead to one state.
    named: HashMap<String, usize>,
    arrivals: HashMap<EventIndex, Option<usize>>,
    /// For a name that the old model's events only used to have: the event of the log that stands for
    /// all their names, and their name now.
    renamed: HashMap<EventIndex, (EventIndex, &'l str)>,
    /// The state after each run of last events.
    histories: HashMap<Vec<EventIndex>, usize>,
    state_names: HashSet<String>,
}

impl<'l> Tally<'l> {
    pub fn new(log: &'l Log, shape: Shape, old: Option<&'l Model>) -> Self {
        let (states, transitions, lengths, steps, named, arrivals, histories, state_names) =
            Default::default();
        let (siblings, ruled_out, unclear, renamed, captures, without_values) = Default::default();
        let guarded = old.filter(|model| model.is_guarded());
        #[rustfmt::skip]
        let mut tally = Self {
            log, shape, start: 0, states, transitions, lengths, steps, named, arrivals, histories, state_names,
            siblings, guarded, ruled_out, unclear, renamed, captures, without_values,
        };
        match old {
            Some(model) => tally.add_model(model),
            None => tally.start = tally.add_state("start"),
        }
        tally
    }

    fn add_model(&mut self, model: &'l Model) {
        self.start = model.start.index();
        self.captures =
            Captures::new(self.log, model, |id| logged_as(self.log, model, id).collect());
        for state in model.states() {
            let name = model.state_name(state).unwrap_or_default().to_owned();
            self.state_names.insert(name.clone());
            if state != model.start {
                self.named.insert(name.clone(), state.index());
            }
            self.states.push(State { name, ..State::default() });
        }
        let current: HashSet<_> = model.events().map(|id| model.event_name(id)).collect();
        // Namesakes are one event of the log, even where only one of them has a `was`.
        let mut by_name = HashMap::default();
        for id in model.events() {
            let name = model.event_name(id);
            for logged in logged_as(self.log, model, id) {
                let event = *by_name.entry(name).or_insert(logged);
                if !current.contains(self.log.event(logged)) {
                    self.renamed.entry(logged).or_insert((event, name));
                }
            }
        }
        for id in model.events() {
            let (from, to) = (model.ends(id).0.index(), model.ends(id).1.index());
            let event =
                by_name.get(model.event_name(id)).copied().filter(|_| !model.event(id).unknown);
            self.add_transition(from, Transition { to, event, count: 0, has_values: true });
            if let Some(event) = event {
                for name in logged_as(self.log, model, id).filter(|&it| it != event).chain([event])
                {
                    let first = *self.steps.entry((from, name)).or_insert(id.index());
                    self.siblings.entry(first).or_default().push(id);
                }
                let arrival = self.arrivals.entry(event).or_insert(Some(to));
                *arrival = arrival.filter(|&other| other == to);
            }
        }
    }

    /// Counts the sessions that `includes` takes, by their number.
    pub fn count(&mut self, includes: impl Fn(usize) -> bool) -> Result<(), Diagnostic> {
        let log = self.log;
        log.each_session(|session| {
            if includes(session.index) {
                self.walk(session);
            }
        })?;
        check_transitions(self.transitions.len())
    }

    fn merged(&self, event: EventIndex) -> EventIndex {
        self.renamed.get(&event).map_or(event, |&(event, _)| event)
    }

    /// What the model calls an event of the log.
    pub fn name(&self, event: EventIndex) -> &str {
        self.renamed.get(&event).map_or(self.log.event(event), |&(_, name)| name)
    }

    /// Whether any session came to a state.
    pub fn is_seen(&self, state: usize) -> bool {
        let State { stops, exits, .. } = &self.states[state];
        *stops > 0 || exits.iter().any(|&exit| self.transitions[exit].count > 0)
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let ruled_out = "such steps are counted all the same; mend the guard, or the log";
        let unclear = "their sessions had left the model; the first of those siblings counts them";
        let early = "no case could send such a step, so it counts towards the unknown class";
        let warnings = [
            self.without_values.warning("a value is used before it is captured in", early),
            self.ruled_out.warning("the model's variables rule out", ruled_out),
            self.unclear.warning("siblings of one name cannot be told apart in", unclear),
        ];
        warnings.into_iter().flatten()
    }

    fn walk(&mut self, session: Session) {
        let (steps, mut state) = (session.steps, self.start);
        let mut values = HashSet::default();
        let mut position = self.guarded.map(Position::start);
        for (index, &event) in steps.iter().enumerate() {
            let (logged, event) = (event, self.merged(event));
            let known =
                self.steps.get(&(state, logged)).or_else(|| self.steps.get(&(state, event)));
            let mut transition = match known {
                Some(&known) => known,
                None if self.transitions.len() > MAX_TRANSITIONS => return,
                None => {
                    let to = self.state_after(&steps[..=index]);
                    self.add_transition(
                        state,
                        Transition { to, event: Some(event), count: 0, has_values: false },
                    )
                }
            };
            if let Some(model) = self.guarded {
                (transition, position) = self.choose(model, position, transition, session, index);
            }
            self.transitions[transition].count += 1;
            self.transitions[transition].has_values |= self.captures.step(logged, &mut values);
            if !self.transitions[transition].has_values {
                self.without_values.add(self.log, session, index);
            }
            state = self.transitions[transition].to;
        }
        self.states[state].stops += 1;
        self.lengths.push(steps.len().try_into().unwrap_or(u32::MAX));
    }

    /// Which of the siblings that share a name with `first` the variables allow, and where that
    /// leads. A session has no position once it has left the old model.
    fn choose(
        &mut self,
        model: &Model,
        position: Option<Position>,
        first: usize,
        session: Session,
        index: usize,
    ) -> (usize, Option<Position>) {
        let siblings = self.siblings.get(&first).map_or(&[][..], Vec::as_slice);
        let allowed = |&id: &EventId| Some((id.index(), Some(position?.after(model, id)?)));
        siblings.iter().find_map(allowed).unwrap_or_else(|| {
            match (position, siblings.len()) {
                (Some(_), 1..) => self.ruled_out.add(self.log, session, index),
                (None, 2..) => self.unclear.add(self.log, session, index),
                _ => {}
            }
            (first, None)
        })
    }

    fn add_transition(&mut self, from: usize, transition: Transition) -> usize {
        let index = self.transitions.len();
        if let Some(event) = transition.event {
            self.steps.entry((from, event)).or_insert(index);
        }
        self.states[from].exits.push(index);
        self.transitions.push(transition);
        index
    }

    fn state_after(&mut self, steps: &[EventIndex]) -> usize {
        let Shape::Order(order) = self.shape else { return self.add_state("") };
        let last = &steps[steps.len().saturating_sub(order)..];
        let history: Vec<_> = last.iter().map(|&event| self.merged(event)).collect();
        if let Some(&state) = self.histories.get(&history) {
            return state;
        }
        let name = state_name(history.iter().map(|&event| self.log.event(event)), order);
        let usual = || self.arrivals.get(&history[0]).copied().flatten().filter(|_| order == 1);
        let old = usual().or_else(|| self.named.get(&name).copied());
        let state = old.unwrap_or_else(|| self.add_state(&name));
        self.histories.insert(history.to_vec(), state);
        state
    }

    fn add_state(&mut self, wanted: &str) -> usize {
        // YAML's keys have at most 1,024 characters, its `<<` merges, and no id starts with `tag:`.
        let mut name = excerpt(wanted, 150);
        if wanted.starts_with("tag:") || wanted == "<<" || self.state_names.contains(&name) {
            name.insert_str(0, "after ");
        }
        let (stem, mut number) = (name.clone(), 1);
        while self.shape != Shape::Tree && !self.state_names.insert(name.clone()) {
            number += 1;
            name = format!("{stem} ({number})");
        }
        self.states.push(State { name, ..State::default() });
        self.states.len() - 1
    }
}

pub(super) fn check_transitions(count: usize) -> Result<(), Diagnostic> {
    if count <= MAX_TRANSITIONS {
        return Ok(());
    }
    let error = Diagnostic::error(format!("the log has over {MAX_TRANSITIONS} transitions"));
    Err(error.with_help("use a state model of a lower `--order`, or fewer rows by `--where`"))
}

/// The events of a log that have a known event's name, or one that it had.
pub(super) fn logged_as(log: &Log, model: &Model, id: EventId) -> impl Iterator<Item = EventIndex> {
    let event = model.event(id);
    let names =
        [model.event_name(id)].into_iter().chain(event.old_names().iter().map(String::as_str));
    names.filter(|_| !event.unknown).filter_map(|name| log.find_event(name))
}

/// The last events, oldest first.
fn state_name<'e>(events: impl Iterator<Item = &'e str>, order: usize) -> String {
    let part = |event: &str| if order == 1 { event.into() } else { event.replace('>', "\\>") };
    events.map(part).collect::<Vec<_>>().join(SEPARATOR)
}

/// How many events a model's states are named after.
pub(super) fn order_of(model: &Model) -> usize {
    let orders = model.events().filter_map(|event| {
        let name = model.state_name(model.ends(event).1)?;
        let last = state_name([model.event_name(event)].into_iter(), 2);
        Some(name.strip_suffix(&last)?.strip_suffix(SEPARATOR)?.split(SEPARATOR).count() + 1)
    });
    orders.max().unwrap_or(1)
}
