//! The usual names of columns.

use super::fields::Fields;
use super::options::Defaults;
use crate::base::sheet::is_same_name;

/// The column that names the JSON object around a row. That object's keys are `outer.KEY`.
pub(super) const OUTER: &str = "outer";
/// The columns of a transcript.
pub(super) const CONVERSATION: &str = "conversation";
pub(super) const TURN: &str = "turn";
pub(super) const MESSAGE: &str = "message";
/// The column that names a row's file, where there are several.
pub(super) const FILE: &str = "file";
pub(super) const LIFECYCLE: &str = "lifecycle:transition";

/// An earlier group wins over a later one; two columns of one group are a question for the user.
type Groups = &'static [&'static str];

const SESSIONS: Groups = &[
    "case:concept:name",
    "session_id case_id dialogue_id dialog_id conversation_id chat_id visit_id session_key",
    "session case dialogue dialog conversation visit sid",
];
const RUNS: Groups = &[
    "trace_id thread_id call_id journey_id episode_id run_id trace episode",
    "test_id test_name test_case test scenario",
];
const USERS: Groups =
    &["user_id visitor_id customer_id sender_id distinct_id user visitor customer"];
/// Unlike a user's id, these are there before the login.
const DEVICES: Groups = &["user_pseudo_id", "anonymous_id", "device_id", "domain_userid"];

const EVENTS: Groups = &[
    "concept:name",
    "activity activity_name event event_name action action_name",
    "event_type action_type activity_type",
    "intent intent_name step_name span_name operation operation_name command page screen",
];
/// Many things have these, and not only events.
const NAMES: Groups = &["name step"];
/// These may be a row's own id, so any other name wins.
const CODES: Groups = &["activity_id activity_code action_id event_code"];

const TIMES: Groups = &[
    "time:timestamp",
    "timestamp datetime unix_time event_time event_timestamp",
    "time ts created_at occurred_at logged_at epoch time_unix_nano",
    "start_timestamp start_time started_at start",
    "start_date",
    "complete_timestamp end_timestamp end_time completed_at",
    "end_date",
    "date event_date",
];

/// Such a number may start again within a session, so it orders rows only where `--time` names it.
pub(super) const COUNTERS: &str = "seq seq_no sequence sequence_number turn turn_id turn_index \
    turn_number step step_index step_no step_number event_index event_number batch_event_index";

/// Whether a column has a name.
type Match = fn(&str, &str) -> bool;

pub(super) fn usual_names() -> Vec<&'static str> {
    let groups = [SESSIONS, RUNS, USERS, DEVICES, EVENTS, NAMES, CODES, TIMES];
    groups.into_iter().flatten().flat_map(|it| it.split(' ')).collect()
}

/// The columns of the first group that has any.
fn first<'c>(columns: &'c [String], searches: &[(&[Groups], Match)]) -> Vec<&'c String> {
    for (groups, is_match) in searches {
        for group in groups.iter().copied().flatten() {
            let is_usual = |column: &&String| group.split(' ').any(|it| is_match(column, it));
            let found: Vec<_> = columns.iter().filter(is_usual).collect();
            if !found.is_empty() {
                return found;
            }
        }
    }
    Vec::new()
}

/// Whether a column names a person or a device, who may have had many sessions.
pub(super) fn is_a_user(column: &str) -> bool {
    !first(&[column.into()], &[(&[USERS, DEVICES], is_same_name), (&[USERS], is_nested)]).is_empty()
}

pub(super) fn session(columns: &[String], defaults: Defaults) -> Vec<&String> {
    let all = [SESSIONS, RUNS, USERS];
    match defaults {
        Defaults::Earlier => first(columns, &[(&all, is_same_name), (&all, is_nested)]),
        Defaults::Current => first(
            columns,
            &[
                (&[SESSIONS], is_same_name),
                (&[SESSIONS], is_outer_key),
                (&[RUNS], is_same_name),
                (&[RUNS], is_outer_key),
                (&[SESSIONS], ends_with),
                (&[&["ga_session_id domain_sessionid"]], is_same_name),
                (&[&["sessionid"]], has_ending),
                (&[USERS], is_same_name),
                (&[RUNS, USERS], is_nested),
                (&[DEVICES], is_same_name),
            ],
        ),
    }
}

/// The column that tells whose a session is. A chat's sender or a case's worker does not.
pub(super) fn owner(columns: &[String]) -> Option<&String> {
    let users: Groups = &["user_id", "visitor_id", "customer_id", "distinct_id", "user"];
    first(columns, &[(&[DEVICES, users], is_same_name)]).pop()
}

/// Whether a column holds one user's sessions, and not cases or chats that several share.
pub(super) fn is_visit(column: &str) -> bool {
    ["sessionid", "session", "visitid"].iter().any(|name| has_ending(column, name))
}

/// The key by which a message names its conversation.
pub(super) fn conversation(keys: &[String]) -> Option<&String> {
    first(keys, &[(&[SESSIONS, &["thread_id"]], is_same_name)]).pop()
}

/// The key and the value of the id of the object around a row.
pub(super) fn outer_id(outer: &Fields) -> Option<(&str, &str)> {
    let names =
        SESSIONS.iter().flat_map(|it| it.split(' ')).chain(["thread_id", "sender_id", "id"]);
    let mut ids = names.flat_map(|name| outer.fields().filter(move |it| is_outer_key(it.0, name)));
    ids.find(|(_, id)| !id.is_empty())
}

pub(super) fn event(columns: &[String]) -> Vec<&String> {
    let all = [EVENTS, NAMES];
    first(columns, &[(&all, is_same_name), (&all, is_nested), (&[CODES], is_same_name)])
}

/// Whether a column can hardly be anything but the event.
pub(super) fn has_plain_event(columns: &[String]) -> bool {
    !first(columns, &[(&[EVENTS], is_same_name)]).is_empty()
}

pub(super) fn time(columns: &[String]) -> Vec<&String> {
    first(columns, &[(&[TIMES], is_same_name), (&[TIMES], is_nested)])
}

/// The time of the object around the rows.
pub(super) fn outer_time(columns: &[String]) -> Option<&String> {
    first(columns, &[(&[TIMES], is_outer_key)]).pop()
}

/// A message's time, or nothing.
pub(super) fn time_among(fields: &Fields) -> &str {
    let times = ["timestamp", "created_at", "createdAt", "time"].map(|key| fields.get(key));
    times.into_iter().find(|time| !time.is_empty()).unwrap_or_default()
}

/// The columns that a user may mean by a name.
pub(super) fn called<'c>(columns: &'c [String], name: &str) -> Vec<&'c String> {
    let matches: [Match; 5] = [|a, b| a == b, is_same_name, is_outer_key, is_nested, ends_with];
    let found = |is_match: Match| columns.iter().filter(|it| is_match(it, name)).collect();
    matches.into_iter().map(found).find(|it: &Vec<_>| !it.is_empty()).unwrap_or_default()
}

/// Whether a nested key, such as `context.session_id`, ends with the name.
pub(super) fn ends_with(column: &str, name: &str) -> bool {
    column.match_indices('.').any(|(dot, _)| is_same_name(&column[dot..], name))
}

pub(super) fn is_outer(column: &str) -> bool {
    column.strip_prefix(OUTER).is_some_and(|key| key.starts_with('.'))
}

fn is_nested(column: &str, name: &str) -> bool {
    !is_outer(column) && ends_with(column, name)
}

fn is_outer_key(column: &str, name: &str) -> bool {
    is_outer(column) && is_same_name(&column[OUTER.len()..], name)
}

fn has_ending(column: &str, letters: &str) -> bool {
    column.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").ends_with(letters)
}

/// A flag as advice shows it. The value is from the log, so it is quoted for the shell.
pub(super) fn flag(name: &str, value: &str) -> String {
    format!("`--{name} {}`", shlex::try_quote(value).unwrap_or_default())
}
