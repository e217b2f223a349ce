//! The lists that a sample of a JSON file shows, and which of them is the log.

use serde_json::Value;

use super::flatten::{add_object, is_pairs};
use super::sample::usual_key;
use crate::base::diagnostic::{Diagnostic, did_you_mean, excerpt};
use crate::base::ordered::{IndexMap, IndexSet};
use crate::base::sheet::{is_same_name, listed};
use crate::learn::logs::fields::Fields;
use crate::learn::logs::options::{Defaults, LogOptions};
use crate::learn::logs::span_columns::SpanColumns;
use crate::learn::logs::{messages, roles};

/// In a path, any key. The key is then the id of what it holds.
pub(super) const ANY_KEY: &str = "*";
const MAX_DEPTH: usize = 8;

/// In a list of such a name, even a plain `name` is an event's.
const LISTS_OF_EVENTS: [&str; 8] =
    ["events", "steps", "activities", "actions", "spans", "observations", "traces", "turns"];
/// In these, a text is an event too.
const LISTS_OF_NAMES: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Rows {
    #[default]
    Events,
    /// Texts, each the name of an event.
    Names,
    Messages,
    RasaEvents,
}

/// What the sample shows of the items at one path.
#[derive(Default)]
pub(super) struct Table {
    pub keys: IndexSet<String>,
    pub rows: Rows,
    pub lists: usize,
}

impl Table {
    pub fn add(&mut self, other: &Self) {
        self.keys.extend(other.keys.iter().cloned());
        self.lists += other.lists;
        if other.rows != Rows::Events {
            self.rows = other.rows;
        }
    }
}

pub(super) type Tables = IndexMap<Vec<String>, Table>;

/// How much a table looks like a log, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    HasName,
    IsCalledEvents,
    HasEvent,
    Conversation,
    Spans,
}

pub(super) fn tables(sample: &[Value]) -> Tables {
    let mut tables = Tables::from_iter([(Vec::new(), Table::default())]);
    add_items(sample, &mut Vec::new(), &mut tables);
    tables
}

pub(super) fn fits(path: &[String], pattern: &[String]) -> bool {
    path.len() == pattern.len() && path.iter().zip(pattern).all(|(a, b)| a == b || b == ANY_KEY)
}

/// Whether a list has a name that lists of events have.
pub(super) fn may_hold_events(path: &[String]) -> bool {
    let key = path.last().map_or("", |key| key);
    LISTS_OF_EVENTS.iter().chain(&["messages"]).any(|name| is_same_name(key, name))
}

/// What a language model was sent and answered is part of an event.
pub(super) fn is_payload(path: &[String]) -> bool {
    path.iter().any(|key| key == "input" || key == "output")
}

fn add_items(items: &[Value], path: &mut Vec<String>, tables: &mut Tables) {
    let last = path.last().cloned().unwrap_or_default();
    for item in items {
        match item {
            Value::Array(items) => add_items(items, path, tables),
            Value::String(_) if LISTS_OF_EVENTS[..LISTS_OF_NAMES].contains(&&*last) => {
                let table = tables.entry(path.clone()).or_default();
                table.keys.insert("event".into());
                table.rows = Rows::Names;
            }
            Value::Object(object) => {
                let (table, mut fields) =
                    (tables.entry(path.clone()).or_default(), Fields::default());
                add_object(object, Defaults::Current, &mut fields);
                table.keys.extend(fields.fields().map(|(key, _)| excerpt(key, 200)));
                if messages::is_from_user(item) {
                    table.rows = Rows::Messages;
                } else if last == "events" && messages::is_rasa_event(item) {
                    table.rows = Rows::RasaEvents;
                }
                add_lists(item, path, tables);
            }
            _ => {}
        }
    }
}

fn add_lists(object: &Value, path: &mut Vec<String>, tables: &mut Tables) {
    let is_too_deep = path.len() == MAX_DEPTH;
    for (key, value) in object.as_object().into_iter().flatten().filter(|_| !is_too_deep) {
        path.push(usual_key(key).into());
        match value {
            Value::Array(items) if !is_pairs(items) => {
                add_items(items, path, tables);
                tables.get_mut(path).into_iter().for_each(|table| table.lists += 1);
            }
            other => add_lists(other, path, tables),
        }
        path.pop();
    }
}

pub(super) fn has_event(keys: &[String], options: &LogOptions) -> bool {
    match &options.event {
        Some(name) => {
            let has = |name: &str| keys.iter().any(|key| is_same_name(key, name));
            has(name) || name.split('+').all(|part| !roles::called(keys, part.trim()).is_empty())
        }
        None => roles::has_plain_event(keys),
    }
}

pub(super) fn choose(tables: &Tables, options: &LogOptions) -> Result<Vec<String>, Diagnostic> {
    let (mut found, mut logs) = (Vec::new(), Vec::<&Vec<String>>::new());
    // Outer tables come first.
    for (path, table) in tables {
        let has_other = || found.iter().any(|it: &(_, _)| it.0 != Likeness::None);
        if logs.iter().any(|log| path.starts_with(log)) || is_payload(path) && has_other() {
            continue;
        }
        let keys = Vec::from_iter(table.keys.iter().cloned());
        let has_session =
            options.session.is_some() || !roles::session(&keys, Defaults::Current).is_empty();
        let has_event = has_event(&keys, options);
        // Langfuse's scores have an id, a trace and a name too.
        let is_span =
            |it: SpanColumns| it.start.is_some() || path.is_empty() || may_hold_events(path);
        let likeness = match table.rows {
            _ if SpanColumns::find(&keys).is_some_and(is_span) => Likeness::Spans,
            Rows::Messages | Rows::RasaEvents => Likeness::Conversation,
            _ if path.is_empty() && !has_session => Likeness::None,
            _ if has_event => Likeness::HasEvent,
            _ if options.event.is_some() || roles::event(&keys).is_empty() => Likeness::None,
            _ if may_hold_events(path) => Likeness::IsCalledEvents,
            _ => Likeness::HasName,
        };
        if likeness >= Likeness::Conversation || has_event && has_session {
            logs.push(path);
        }
        // Rows that lack only a session are asked for it, unless a list is plainly the log.
        let is_log = path.is_empty() && has_event && likeness == Likeness::None;
        found.push((if is_log { Likeness::HasName } else { likeness }, path));
    }
    let best = found.iter().map(|it| it.0).max();
    let mut paths: Vec<_> = found.iter().filter(|it| Some(it.0) == best).map(|it| it.1).collect();
    paths.sort_by_key(|path| path.len());
    if best == Some(Likeness::None) {
        // The question for the columns then lists those of a wrapper's only list.
        let is_in_first = |list: &Vec<String>| paths[1..].iter().all(|it| it.starts_with(list));
        return Ok(paths.get(1).filter(|it| is_in_first(it)).map_or(Vec::new(), |it| it.to_vec()));
    }
    // A list within the rows is their detail, and a deeper list of their name is a copy.
    let first = paths[0];
    paths.retain(|it| *it == first || !it.starts_with(first));
    paths.retain(|it| it.len() == first.len() || it.last() != first.last());
    match paths[..] {
        [path] => Ok(path.clone()),
        _ => {
            let differs = |&at: &usize| paths.iter().any(|it| it.get(at) != first.get(at));
            let mut all = first.clone();
            (0..first.len()).find(differs).into_iter().for_each(|at| all[at] = ANY_KEY.into());
            let choices = format!("it could be {}", names(paths.iter().copied()));
            let help = match paths.iter().all(|path| fits(path, &all)) {
                true => format!(
                    "read them all with {}, or name one; {choices}",
                    roles::flag("list", &all.join("."))
                ),
                false => format!("name it with `--list`; {choices}"),
            };
            Err(Diagnostic::error("cannot tell which list holds the events").with_help(help))
        }
    }
}

pub(super) fn named(tables: &Tables, name: &str) -> Result<Vec<String>, Diagnostic> {
    let lists = || tables.keys().filter(|path| !path.is_empty());
    let pattern: Vec<_> = name.split('.').map(str::to_owned).collect();
    if lists().any(|path| fits(path, &pattern)) {
        return Ok(pattern);
    }
    let all: Vec<_> = lists().map(|path| path.join(".")).collect();
    let help = match roles::called(&all, name)[..] {
        [one] => return Ok(lists().find(|it| it.join(".") == *one).cloned().unwrap_or_default()),
        _ if all.is_empty() => "leave out `--list`: the file's objects have no list".into(),
        _ => did_you_mean(name, &all).unwrap_or(format!("the lists are {}", names(lists()))),
    };
    Err(Diagnostic::error(format!("`{name}` is not the name of one list")).with_help(help))
}

fn names<'p>(paths: impl Iterator<Item = &'p Vec<String>>) -> String {
    listed(&paths.map(|path| path.join(".")).collect::<Vec<_>>())
}
