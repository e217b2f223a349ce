//! The names of a row's session and of its event.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::access::Tie;
use super::columns::Columns;
use super::roles;
use super::source::Record;
use super::spans::hash;
use crate::base::diagnostic::counted;

/// For a request that fits several events of the model: its name until the steps before it tell
/// which it is, and their names.
pub(super) type Choices = HashMap<String, Vec<String>>;

pub(super) struct Naming<'c> {
    columns: &'c Columns,
    file_column: Option<usize>,
    pub choices: Choices,
    /// The rows that are no events by design, and the hashes of their sessions.
    passed_over: usize,
    their_sessions: HashSet<u64>,
    /// The hashes of the traces that are sessions for want of a session's id.
    lone_traces: HashSet<u64>,
}

impl<'c> Naming<'c> {
    pub fn new(columns: &'c Columns, file_column: Option<usize>) -> Self {
        let (choices, passed_over, their_sessions, lone_traces) = Default::default();
        Self { columns, file_column, choices, passed_over, their_sessions, lone_traces }
    }

    /// Empty if the row has none.
    pub fn session<'r>(&mut self, record: Record<'r>) -> Cow<'r, str>
    where
        'c: 'r,
    {
        let parts = &self.columns.session;
        if parts.iter().any(|&it| Some(it) != self.file_column && !record.text(it).is_empty())
            || parts.len() == 1 && self.file_column == Some(parts[0])
        {
            return join(parts, |column| record.text(column));
        }
        let Some(spans) = &self.columns.spans else { return "".into() };
        let (name, is_lone) = spans.session_of(record);
        self.lone_traces.extend(is_lone.then(|| hash(name)));
        name.into()
    }

    /// Empty if the row has none, and `None` if it is a static file or a span beside the tools.
    pub fn event<'r>(&mut self, record: Record<'r>, session: &str) -> Option<Cow<'r, str>> {
        let Columns { event, spans, routes, .. } = self.columns;
        let name = match (spans.as_ref().filter(|it| it.tool_column().is_some()), routes) {
            (Some(spans), _) => spans.tool(record).map(Cow::from),
            (_, Some(routes)) => self.of_request(record, routes.tie(record)).map(Cow::from),
            _ => Some(join(event, |column| record.text(column))),
        };
        if name.is_none() {
            self.passed_over += 1;
            self.their_sessions.extend(spans.as_ref().map(|_| hash(session)));
        }
        name
    }

    fn of_request(&mut self, record: Record, tie: Tie) -> Option<String> {
        match tie {
            Tie::StaticFile => None,
            Tie::Route(route) => {
                let text = |it| if self.columns.is_route(it) { &*route } else { record.text(it) };
                Some(join(&self.columns.event, text).into_owned())
            }
            Tie::Events(names) => {
                let name = names.join(" or ");
                if names.len() > 1 && !self.choices.contains_key(&name) {
                    self.choices.insert(name.clone(), names.into_iter().map(Into::into).collect());
                }
                Some(name)
            }
        }
    }

    /// What was left out or filled in, given the sessions that have events.
    pub fn notes<'s>(mut self, sessions: impl Iterator<Item = &'s str>) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(spans) = self.columns.spans.as_ref().filter(|_| self.passed_over > 0) {
            sessions.for_each(|name| _ = self.their_sessions.remove(&hash(name)));
            let (others, lost) =
                (counted(self.passed_over, "other span"), self.their_sessions.len());
            let lost = if lost > 0 {
                format!(" and {} without a tool", counted(lost, "session"))
            } else {
                String::new()
            };
            let flag = roles::flag("event", &self.columns.names[spans.columns.name]);
            notes.push(format!(
                "the tools are the events, so {others}{lost} are left out; {flag} keeps them"
            ));
        } else if self.passed_over > 0 {
            notes.push(format!(
                "left out: {} for static files",
                counted(self.passed_over, "request")
            ));
        }
        if !self.lone_traces.is_empty() {
            let count = counted(self.lone_traces.len(), "trace");
            notes.push(format!("each trace that names no session is one: {count}"));
        }
        notes.extend(self.columns.routes.iter().flat_map(|it| it.notes()));
        notes
    }
}

/// Joins by `+`, as XES classifiers do. Empty cells at the end are left out.
pub(super) fn join<'t>(columns: &[usize], text: impl Fn(usize) -> &'t str) -> Cow<'t, str> {
    match columns.iter().rposition(|&it| !text(it).is_empty()) {
        None => "".into(),
        Some(0) => text(columns[0]).into(),
        Some(last) => {
            columns[..=last].iter().map(|&it| text(it)).collect::<Vec<_>>().join("+").into()
        }
    }
}
