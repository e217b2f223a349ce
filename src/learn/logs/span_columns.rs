//! The columns by which rows are known as spans, whichever tool has written them.

use super::roles;
use crate::base::sheet::is_same_name;

pub(super) const OTLP_START: &str = "startTimeUnixNano";

/// What may tie traces into a session.
const SESSIONS: [&str; 5] = [
    "session.id",
    "gen_ai.conversation.id",
    "langfuse.session.id",
    "traceloop.association.properties.session_id",
    "conversation.id",
];

/// Where the tools keep a span's attributes, and Langfuse those of its trace.
const OWNERS: [&str; 7] =
    ["", "attributes", "tags", "resource.attributes", "process.tags", "outer", "outer.trace"];

pub(super) struct SpanColumns {
    pub trace: usize,
    pub id: Option<usize>,
    pub name: usize,
    pub start: Option<usize>,
    /// OTLP's attributes stand beside a span's own fields, so a usual name tells nothing there.
    pub is_otlp: bool,
}

impl SpanColumns {
    pub fn find(columns: &[String]) -> Option<Self> {
        let find = |names: &[&str]| {
            let exact = |name: &&str| columns.iter().position(|it| it == name);
            let like = |name: &&str| columns.iter().position(|it| is_same_name(it, name));
            names.iter().find_map(|name| exact(name).or_else(|| like(name)))
        };
        let trace = find(&["traceId", "context.trace_id", "outer.trace.id"])?;
        let (id, otlp) = (find(&["spanId", "context.span_id", "id"]), find(&[OTLP_START]));
        let name = find(if otlp.is_some() { &["name"] } else { &["operationName", "name"] })?;
        let is_span = otlp.is_some() || id.is_some() && roles::event(columns) == [&columns[name]];
        let start = otlp.or(find(&["startTime"]));
        is_span.then_some(Self { trace, id, name, start, is_otlp: otlp.is_some() })
    }
}

/// The columns that hold these attributes, in their order. A key that merely ends alike, such as
/// `mcp.session.id`, is something else.
pub(super) fn attributes(columns: &[String], names: &[&str]) -> Vec<usize> {
    let keys = names.iter().flat_map(|name| OWNERS.map(|owner| format!("{owner}.{name}")));
    let places =
        |key: String| (0..columns.len()).filter(move |&it| is_same_name(&columns[it], &key));
    keys.flat_map(places).collect()
}

pub(super) fn sessions(columns: &[String]) -> Vec<usize> {
    attributes(columns, &SESSIONS)
}
