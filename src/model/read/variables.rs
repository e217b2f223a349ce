//! Variables, and the guards and actions of events.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::Value as Json;

use super::Reader;
use super::captures::EarlyName;
use crate::base::diagnostic::{Diagnostic, did_you_mean};
use crate::base::expr::{self, Action, Expr, Kinds, Symbols, Value};
use crate::base::format::{Node, fields};
use crate::model::expansion::Expansion;
use crate::model::graph::EventId;
use crate::model::variables::{Effect, Logic, Overflow, Variable};

/// Finding the states in which a variable matters takes a pass over the model.
const MAX_VARIABLES: usize = 1_000;

/// An expansion past its limit is not blamed on a variable with at most this many values.
const FEW_VALUES: usize = 4;

/// An event's guard and actions, each with its place.
pub(super) struct EventLogic<'d> {
    event: EventId,
    guard: Option<(Expr, Node<'d>)>,
    actions: Vec<(Action, Node<'d>)>,
}

struct Declared<'d> {
    place: Node<'d>,
    name: &'d str,
    start: Option<Action>,
    range: Option<RangeInclusive<f64>>,
}

impl<'d> Reader<'d> {
    pub(super) fn read_effect(
        &mut self,
        event: EventId,
        guard: Option<Node<'d>>,
        actions: Option<Node<'d>>,
    ) {
        let details = self.model.graph[event].details.get_or_insert_default();
        let wording = details.wording.get_or_insert_default();
        let mut written = EventLogic { event, guard: None, actions: Vec::new() };
        if let Some((place, text)) = guard.and_then(|place| Some((place, place.name()?))) {
            wording.guard = Some(text.to_owned());
            written.guard = reported(place, expr::parse(text)).map(|guard| (guard, place));
        }
        for place in actions.into_iter().flat_map(Node::one_or_more) {
            if place.is_map() {
                place.mismatch::<()>("assignments", "write `paid = true; tries++`, with `=`");
                continue;
            }
            for statement in expr::statements(place.text().unwrap_or_default()) {
                wording.actions.push(statement.to_owned());
                let action = reported(place, expr::parse_action(statement));
                written.actions.extend(action.map(|action| (action, place)));
            }
        }
        self.effects.push(written);
    }

    /// Checks the guards and actions against the variables and, if the file is sound, expands it.
    pub(super) fn read_variables(&mut self, file: Node<'d>, variables: Option<Node<'d>>) {
        let is_sound = file.document().error_count() == 0;
        let early = if is_sound { self.early_names() } else { Vec::new() };
        if variables.is_none() && self.effects.is_empty() && early.is_empty() {
            return;
        }
        let Some((declared, mut symbols)) = declarations(variables) else { return };
        self.check_effects(&declared, &symbols);
        if file.document().error_count() > 0 {
            return;
        }
        let mut logic = self.bind(&declared, &mut symbols);
        early.iter().for_each(|name| require_capture(&mut logic, name));
        if !logic.restricts() {
            return;
        }
        let (expansion, overflow) = Expansion::new(&self.model, logic);
        self.model.sample = overflow.map(|(mut sample, overflow)| {
            sample.runaway = warn_of_overflow(variables.unwrap_or(file), &declared, overflow);
            Arc::new(sample)
        });
        self.check_expansion(&expansion, file.get("start").unwrap_or(file));
        self.check_early_uses(&expansion, &early);
        self.model.expansion = Some(Arc::new(expansion));
    }

    fn check_effects(&self, declared: &[Declared], symbols: &Symbols) {
        let starts = declared.iter().filter_map(|variable| variable.start.as_ref());
        let actions = self.effects.iter().flat_map(|written| &written.actions);
        let kinds = Kinds::of(starts.chain(actions.clone().map(|(action, _)| action)));
        let check_names = |names: Vec<String>| {
            let Some(name) = names.iter().find(|name| !symbols.names.contains(*name)) else {
                return Ok(());
            };
            let help = did_you_mean(name, &symbols.names).unwrap_or_else(|| {
                "give it a first value under the model's `variables`, or put a text in quotes"
                    .into()
            });
            Err(Diagnostic::error(format!("there is no variable `{name}`")).with_help(help))
        };
        for (guard, place) in self.effects.iter().filter_map(|written| written.guard.as_ref()) {
            reported(*place, check_names(guard.variables()).and(kinds.check_condition(guard)));
        }
        for (action, place) in actions {
            let names = [vec![action.target.clone()], action.value.variables()].concat();
            reported(*place, check_names(names).and(kinds.check_action(action)));
        }
    }

    fn bind(&self, declared: &[Declared], symbols: &mut Symbols) -> Logic {
        let mut effects: Vec<_> = self.model.events().map(|_| Effect::default()).collect();
        for EventLogic { event, guard, actions } in &self.effects {
            effects[event.index()] = Effect {
                guard: guard.as_ref().map(|(guard, _)| symbols.bind(guard)),
                actions: actions.iter().map(|(action, _)| symbols.bind_action(action)).collect(),
            };
        }
        let variable = |Declared { start, range, .. }: &Declared| {
            let constant = |start: &Action| symbols.bind(&start.value).value(&Vec::new());
            Variable {
                start: start.as_ref().map_or(Value::Missing, constant),
                range: range.clone(),
            }
        };
        Logic { variables: declared.iter().map(variable).collect(), effects }
    }

    /// An event with a guard or actions has had its warning.
    fn check_early_uses(&self, expansion: &Expansion, early: &[EarlyName]) {
        let mut is_accounted_for = vec![false; self.places.len()];
        let events = expansion.moves.iter().map(|it| it.event);
        let events = events.chain(self.effects.iter().map(|it| it.event));
        events.for_each(|event| is_accounted_for[event.index()] = true);
        for EarlyName { name, users, .. } in early {
            for &user in users.iter().filter(|user| !is_accounted_for[user.index()]) {
                let id = self.model.event_id(user);
                let message = format!("no session captures `{name}` and then comes to `{id}`");
                let help = "no case can cover it, nor what lies only behind it";
                self.places[user.index()].warn(message, help);
            }
        }
    }

    fn check_expansion(&self, expansion: &Expansion, start: Node) {
        if expansion.moves.is_empty() {
            let help = "change a guard of the start state, or a variable's first value";
            return start.error("the variables allow no event at the start", help);
        }
        let model = &self.model;
        let mut happens = vec![false; model.events().len()];
        expansion.moves.iter().for_each(|step| happens[step.event.index()] = true);
        let mut is_reached = vec![false; model.states().len()];
        expansion.states.iter().for_each(|state| is_reached[state.index()] = true);
        for &EventLogic { event, ref guard, .. } in &self.effects {
            let place = guard.as_ref().map_or(self.places[event.index()], |(_, place)| *place);
            if expansion.undecided[event.index()] {
                let id = model.event_id(event);
                let message = format!("the guard of `{id}` can meet a variable without a value");
                let help = "there it does not hold; give the variable a first value, and keep it \
                            from a division by 0 and from growing without end";
                place.warn(message, help);
            } else if is_reached[model.ends(event).0.index()] && !happens[event.index()] {
                let id = model.event_id(event);
                let message = match model.sample().is_none_or(|it| it.is_impossible(event)) {
                    true => format!("the variables never allow `{id}`"),
                    false => format!("no way was found on which the variables allow `{id}`"),
                };
                place.warn(message, "no case can cover it, nor what lies only behind it");
            }
        }
    }
}

/// Returns the variable that is to blame, if one is.
fn warn_of_overflow(variables: Node, declared: &[Declared], overflow: Overflow) -> Option<String> {
    const MESSAGE: &str =
        "the variables make too many situations to list, so frequencies are estimated";
    let Overflow { variable, values } = overflow;
    let Some(Declared { place, name, .. }) = declared.get(variable).filter(|_| values > FEW_VALUES)
    else {
        variables
            .key()
            .warn(MESSAGE, "every case keeps to the guards, but a cheaper plan may exist");
        return None;
    };
    let example = "{start: 0, min: 0, max: 3}";
    let help = format!(
        "`{name}` takes {values} values or more; for exact figures narrow it, as in `{example}`"
    );
    place.key().warn(MESSAGE, help);
    Some((*name).to_owned())
}

/// Adds a variable that says whether a name has been captured.
fn require_capture(logic: &mut Logic, name: &EarlyName) {
    let target = logic.variables.len() as u32;
    logic.variables.push(Variable { start: Value::Bool(false), range: None });
    for event in &name.capturers {
        logic.effects[event.index()].actions.push(Action { target, value: Expr::Bool(true) });
    }
    for event in &name.users {
        let guard = &mut logic.effects[event.index()].guard;
        *guard = Some(Expr::All([Expr::Name(target)].into_iter().chain(guard.take()).collect()));
    }
}

/// The variables, numbered in the order of the file.
fn declarations(variables: Option<Node>) -> Option<(Vec<Declared>, Symbols)> {
    let (mut declared, mut symbols) = (Vec::new(), Symbols::default());
    for (name, place) in variables.into_iter().flat_map(Node::entries) {
        if declared.len() == MAX_VARIABLES {
            let message = format!("there are more than {MAX_VARIABLES} variables");
            return place.key().refuse(message, "split the model");
        } else if symbols.names.insert(name.to_owned()) {
            declared.push(declaration(name, place));
        } else {
            place.key().error(format!("two variables are called `{name}`"), "remove one");
        }
    }
    Some((declared, symbols))
}

fn declaration<'d>(name: &'d str, place: Node<'d>) -> Declared<'d> {
    let (start, range) = match place.is_map() {
        true => read_range(place),
        false => (first_value(place), None),
    };
    let start = start.map(|value| Action { target: name.to_owned(), value });
    Declared { place, name, start, range }
}

fn first_value(place: Node) -> Option<Expr> {
    match place.json() {
        Json::Null if !place.is_blank() => None,
        Json::Bool(truth) => Some(Expr::Bool(truth)),
        Json::Number(number) => number.as_f64().map(Expr::Number),
        Json::String(text) => Some(Expr::Text(text)),
        _ => place.mismatch("a first value", "write a number, a text, `true`, `false` or `null`"),
    }
}

fn read_range(place: Node) -> (Option<Expr>, Option<RangeInclusive<f64>>) {
    fields!(place, "a variable" => start, min, max);
    let start = start.filter(|start| !start.is_null());
    if min.or(max).is_none() {
        return (start.and_then(first_value), None);
    }
    let end = |end: Option<Node>, open| end.and_then(Node::float).unwrap_or(open);
    let range = end(min, f64::NEG_INFINITY)..=end(max, f64::INFINITY);
    let first = start.and_then(Node::float);
    if let Some(start) = start.filter(|_| first.is_some_and(|first| !range.contains(&first))) {
        start.error("`start` does not lie between `min` and `max`", "change one of them");
    }
    (first.map(Expr::Number), Some(range))
}

fn reported<T>(place: Node, result: Result<T, Diagnostic>) -> Option<T> {
    result.map_err(|error| place.error(error.message(), error.help().unwrap_or_default())).ok()
}
