//! What a span owes to the rest of its log: its trace's session, and whether only tools are events.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::source::{Record, Source};
use super::span_columns::{SpanColumns, attributes};
use crate::base::diagnostic::Diagnostic;
use crate::base::ordered::IndexSet;

/// The attributes that tell a span's kind, and their value for a tool: in OpenTelemetry's GenAI
/// conventions, in OpenInference, and in Langfuse.
const KINDS: [(&str, &str); 4] = [
    ("gen_ai.operation.name", "execute_tool"),
    ("openinference.span.kind", "TOOL"),
    ("langfuse.observation.type", "tool"),
    ("type", "TOOL"),
];
const TOOL_NAMES: [&str; 2] = ["gen_ai.tool.name", "tool.name"];

pub(super) struct Spans {
    pub columns: SpanColumns,
    /// The column that names the sessions of the most traces, if any does.
    pub session: Option<usize>,
    sessions: TraceSessions,
    /// Whether a trace without a session is one.
    has_lone_traces: bool,
    /// `None` unless the tools are the events.
    tools: Option<ToolColumns>,
}

/// The session of each trace, by the trace's hash.
#[derive(Default)]
struct TraceSessions {
    names: IndexSet<Box<str>>,
    numbers: HashMap<u64, usize>,
}

struct ToolColumns {
    kinds: Vec<(usize, &'static str)>,
    names: Vec<usize>,
    /// GenAI's attribute, which marks a tool even in a span without a kind.
    telling_names: Vec<usize>,
}

impl Spans {
    /// Reads the log for the `candidates` that may name sessions, and for tools if they are wanted.
    pub fn survey(
        source: &Source,
        columns: SpanColumns,
        candidates: &[usize],
        (has_lone_traces, wants_tools): (bool, bool),
    ) -> Result<Self, Diagnostic> {
        let tools = ToolColumns::find(&source.columns, columns.is_otlp).filter(|_| wants_tools);
        let mut found: Vec<_> =
            candidates.iter().map(|&it| (it, TraceSessions::default())).collect();
        let mut has_tools = false;
        if tools.is_some() || !found.is_empty() {
            source.records_until(|record| {
                has_tools = has_tools || tools.as_ref().is_some_and(|it| it.is_tool(record));
                let trace = record.text(columns.trace);
                found.iter_mut().for_each(|(column, it)| it.add(trace, record.text(*column)));
                let is_known = has_tools && found.is_empty();
                Ok(if is_known { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        let best = found.into_iter().rev().max_by_key(|it| it.1.numbers.len());
        let (session, sessions) = best.filter(|it| !it.1.numbers.is_empty()).unzip();
        let (sessions, tools) = (sessions.unwrap_or_default(), tools.filter(|_| has_tools));
        Ok(Self { columns, session, sessions, has_lone_traces, tools })
    }

    /// The session of a span that names none itself, and whether that is only its trace.
    pub fn session_of<'r>(&'r self, record: Record<'r>) -> (&'r str, bool) {
        let trace = record.text(self.columns.trace);
        match self.sessions.numbers.get(&hash(trace)) {
            Some(&number) => (&self.sessions.names[number], false),
            None if self.has_lone_traces => (trace, true),
            None => ("", false),
        }
    }

    /// The column that names the tools, if they are the events.
    pub fn tool_column(&self) -> Option<usize> {
        Some(self.tools.as_ref()?.names.first().copied().unwrap_or(self.columns.name))
    }

    /// The name of the tool that a span calls, where the tools are the events.
    pub fn tool<'r>(&self, record: Record<'r>) -> Option<&'r str> {
        let tools = self.tools.as_ref().filter(|tools| tools.is_tool(record))?;
        let own = record.text(self.columns.name);
        let named = tools.names.iter().map(|&it| record.text(it)).find(|it| !it.is_empty());
        Some(named.unwrap_or(own.strip_prefix("execute_tool ").unwrap_or(own)))
    }

    /// What tells a span from others of its session, time and name. It is 0 if nothing does.
    pub fn id(&self, record: Record) -> u32 {
        let id = self.columns.id.map(|it| record.text(it)).filter(|id| !id.is_empty());
        id.map_or(0, |id| (hash((record.text(self.columns.trace), id)) as u32).max(1))
    }
}

impl TraceSessions {
    /// The last wins, since a span is written when it ends, and the root ends last.
    fn add(&mut self, trace: &str, session: &str) {
        if !trace.is_empty() && !session.is_empty() {
            let number = self.names.get_index_of(session);
            let number = number.unwrap_or_else(|| self.names.insert_full(session.into()).0);
            self.numbers.insert(hash(trace), number);
        }
    }
}

impl ToolColumns {
    fn find(columns: &[String], is_otlp: bool) -> Option<Self> {
        let kinds = KINDS.iter().flat_map(|&(name, value)| {
            // Only Langfuse's own `type` is a kind, and not any attribute of that name.
            let is_kind = move |&it: &usize| name != "type" || !is_otlp && columns[it] == name;
            attributes(columns, &[name]).into_iter().filter(is_kind).map(move |it| (it, value))
        });
        let tools = Self {
            kinds: kinds.collect(),
            names: attributes(columns, &TOOL_NAMES),
            telling_names: attributes(columns, &TOOL_NAMES[..1]),
        };
        (!tools.kinds.is_empty() || !tools.telling_names.is_empty()).then_some(tools)
    }

    fn is_tool(&self, record: Record) -> bool {
        let is_given = |column: &usize| !record.text(*column).is_empty();
        match self.kinds.iter().any(|it| is_given(&it.0)) {
            true => self.kinds.iter().any(|it| record.text(it.0).eq_ignore_ascii_case(it.1)),
            false => self.telling_names.iter().any(is_given),
        }
    }
}

/// Stands for a name where only its equality matters.
pub(super) fn hash(name: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(name)
}
