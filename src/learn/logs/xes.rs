//! XES (IEEE 1849), an element at a time. A trace's attributes get `case:` before their keys.

use std::borrow::Cow;

use foldhash::HashSet;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::fields::{Fields, Unread, Visit};
use crate::base::diagnostic::Diagnostic;
use crate::base::sheet::Input;

const MAX_DEPTH: usize = 100;
const MAX_CLASSIFIERS: usize = 20;
/// The most words of a classifier.
const MAX_WORDS: usize = 50;
const NAME: &str = "case:concept:name";

pub(super) fn scan(input: &Input, visit: Visit) -> Result<Unread, Diagnostic> {
    let mut reader = Reader::from_reader(input.text()?);
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut log) = (Vec::new(), Traces::default());
    loop {
        buffer.clear();
        reader.get_mut().start_record();
        let line = reader.get_mut().line();
        let refuse = |reason: String| {
            Diagnostic::error(format!("this XES cannot be read: {reason}")).at(input.place(line, 1))
        };
        match reader.read_event_into(&mut buffer).map_err(|error| refuse(error.to_string()))? {
            Event::Start(element) => log.open(&element, line).map_err(refuse)?,
            Event::End(_) => {
                let is_event = log.close();
                if is_event && visit(log.event_line, &log.event)?.is_break() {
                    return Ok(log.unread);
                }
            }
            Event::DocType(_) => {
                let error = refuse("it has a DOCTYPE, which may define entities".into());
                return Err(error.with_help("remove the DOCTYPE"));
            }
            Event::Eof if log.open.is_empty() => return Ok(log.unread),
            Event::Eof => return Err(refuse("it ends before `</log>`".into())),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Log,
    Trace,
    Event,
    /// Declarations, and attributes with whatever is nested in them.
    Other,
}

#[derive(Default)]
struct Traces {
    open: Vec<Scope>,
    trace: Fields,
    /// What the open trace is called, from its first event on.
    name: Option<String>,
    names: HashSet<String>,
    event: Fields,
    event_line: usize,
    unread: Unread,
}

impl Traces {
    fn open(&mut self, element: &BytesStart, line: usize) -> Result<(), String> {
        let scope = match (self.open.last(), element.local_name().as_ref()) {
            (None, "log") => Scope::Log,
            (None, other) => return Err(format!("its root is `{other}`, not `log`")),
            (Some(Scope::Log), "trace") => {
                (self.trace, self.name) = Default::default();
                Scope::Trace
            }
            (Some(Scope::Log | Scope::Trace), "event") => {
                self.event.clear();
                self.event_line = line;
                Scope::Event
            }
            (Some(Scope::Log), "classifier") => {
                let [keys, scope] = texts(element, ["keys", "scope"])?;
                let is_wanted = self.unread.classifiers.len() < MAX_CLASSIFIERS
                    && scope.is_none_or(|scope| scope == "event");
                self.unread.classifiers.extend(keys.filter(|_| is_wanted).map(Cow::into_owned));
                Scope::Other
            }
            (Some(Scope::Trace), _) => add_attribute(element, "case:", &mut self.trace)?,
            (Some(Scope::Event), _) => add_attribute(element, "", &mut self.event)?,
            _ => Scope::Other,
        };
        self.open.push(scope);
        match self.open.len() > MAX_DEPTH {
            true => Err(format!("it is nested more than {MAX_DEPTH} levels deep")),
            false => Ok(()),
        }
    }

    /// Whether an event is complete.
    fn close(&mut self) -> bool {
        let is_event = self.open.pop() == Some(Scope::Event);
        if is_event && self.open.last() == Some(&Scope::Trace) {
            // Each trace is a session, even one without a name of its own.
            let name = self.name.get_or_insert_with(|| {
                let mut name = self.trace.get(NAME).to_owned();
                while name.is_empty() || self.names.contains(&name) {
                    name = format!("{name}#{}", self.names.len() + 1);
                }
                self.names.insert(name.clone());
                name
            });
            self.event.push(NAME, name);
            self.event.extend(&self.trace);
        }
        is_event
    }
}

fn add_attribute(element: &BytesStart, prefix: &str, fields: &mut Fields) -> Result<Scope, String> {
    if let [Some(key), Some(value)] = texts(element, ["key", "value"])? {
        fields.push(&[prefix, key.trim()].concat(), &value);
    }
    fields.check_size().map(|()| Scope::Other)
}

fn texts<'e>(
    element: &'e BytesStart,
    names: [&str; 2],
) -> Result<[Option<Cow<'e, str>>; 2], String> {
    let mut texts = [None, None];
    for attribute in element.attributes() {
        let attribute = attribute.map_err(|error| error.to_string())?;
        if let Some(index) = names.iter().position(|name| attribute.key.as_ref() == *name) {
            let text = attribute.normalized_value(XmlVersion::Implicit1_0);
            texts[index] = Some(text.map_err(|error| error.to_string())?);
        }
    }
    Ok(texts)
}

/// The columns of the first classifier that says more about an activity than its name. One of
/// resources tells people apart, and not events.
pub(super) fn classifier(declared: &[String], columns: &[String]) -> Vec<usize> {
    let is_other = |keys: &Vec<usize>| {
        let is_resource =
            |&it: &usize| columns[it].starts_with("org:") || columns[it] == "Resource";
        !keys.iter().any(is_resource) && keys.iter().any(|&it| columns[it] != "concept:name")
    };
    declared.iter().filter_map(|keys| key_columns(keys, columns)).find(is_other).unwrap_or_default()
}

/// Spaces separate keys, and a key with a space is in single quotes. Older writers left the quotes
/// out, so words are joined until they are a key, as OpenXES does.
fn key_columns(keys: &str, columns: &[String]) -> Option<Vec<usize>> {
    let parts = keys.split('\'').zip([false, true].into_iter().cycle());
    let words = parts.flat_map(|(part, is_quoted)| match is_quoted {
        true => vec![part.trim()],
        false => part.split_whitespace().collect(),
    });
    let (words, mut found): (Vec<_>, _) = (words.take(MAX_WORDS).collect(), Vec::new());
    let mut rest = &words[..];
    while !rest.is_empty() {
        let column =
            |count| Some((count, columns.iter().position(|it| *it == rest[..count].join(" "))?));
        let (count, column) = (1..=rest.len()).rev().find_map(column)?;
        found.push(column);
        rest = &rest[count..];
    }
    Some(found)
}
