//! Which columns hold the session, the event and the time.

use std::time::Duration;

use super::access::{self, Routes};
use super::file::Kind;
use super::lookup::{ask, find_time, joined, named, only};
use super::options::{Condition, Defaults, LogOptions};
use super::roles::{self, CONVERSATION, COUNTERS, LIFECYCLE, MESSAGE, OUTER, TURN};
use super::source::Source;
use super::span_columns::{self, OTLP_START, SpanColumns};
use super::spans::Spans;
use super::xes;
use crate::base::diagnostic::Diagnostic;
use crate::base::sheet::is_same_name;

/// The pause after which web analytics count a new visit.
const USUAL_GAP: Duration = Duration::from_secs(30 * 60);

/// The columns to read, by their numbers in the [`Source`].
#[derive(Default)]
pub(super) struct Columns {
    pub names: Vec<String>,
    /// Several are joined by `+`.
    pub session: Vec<usize>,
    pub event: Vec<usize>,
    pub time: Option<usize>,
    /// The date for a `time` that holds only times of day, or numbers within a date.
    pub date: Option<usize>,
    pub gap: Option<Duration>,
    /// A column such as `seq`, against which the order of the rows is checked.
    pub counter: Option<usize>,
    /// A column such as `user_id`, against which the sessions are checked.
    pub owner: Option<usize>,
    /// What an XES log declares as its events, against which they are checked.
    pub classifier: Vec<usize>,
    /// Tells an activity's start from its end, unless the event or `--where` already does.
    pub lifecycle: Option<usize>,
    pub value: Option<usize>,
    pub sent: Option<usize>,
    pub reply: Option<usize>,
    pub conditions: Vec<(usize, Condition)>,
    pub spans: Option<Spans>,
    pub routes: Option<Routes>,
}

/// What a format's columns are, whatever the usual names would say.
#[derive(Default)]
struct Usual {
    session: Option<String>,
    event: Option<String>,
    time: Option<String>,
}

impl Columns {
    pub fn choose(source: &Source, options: &LogOptions) -> Result<Self, Diagnostic> {
        let spans = survey_spans(source, options)?;
        let classifier = xes::classifier(&source.first().unread.classifiers, &source.columns);
        let usual = Usual::of(source, spans.as_ref(), options);
        let session = match options.session.as_ref().or(usual.session.as_ref()) {
            Some(name) => joined(source, name)?,
            None => find_session(source, options.defaults)?,
        };
        let event = match (
            options.event.as_ref().or(usual.event.as_ref()),
            roles::event(&source.columns),
        ) {
            (Some(name), _) => joined(source, name)?,
            (None, found) if found.is_empty() && !classifier.is_empty() => classifier.clone(),
            (None, found) => {
                vec![only(source, "event", found)?.ok_or_else(|| ask(source, "event"))?]
            }
        };
        let mut columns =
            Self { names: source.columns.clone(), session, event, spans, ..Self::default() };
        if columns.session == columns.event {
            let message = format!("`{}` cannot be both session and event", columns.event_label());
            let help = "name two columns, with `--session` and `--event`";
            return Err(source.first().error(message).with_help(help));
        }
        columns.choose_time(source, options, usual.time.as_deref())?;
        columns.choose_others(source, options)?;
        if options.event.is_none() && options.defaults == Defaults::Current {
            columns.classifier = classifier;
        }
        if columns.spans.is_none() {
            let own_time = columns.time.filter(|_| !columns.has_outer_time());
            source
                .require(columns.session.iter().chain(&columns.event).copied().chain(own_time))?;
        }
        if source.kind == Kind::Requests && columns.event.iter().any(|&it| columns.is_route(it)) {
            // Only a route alone can stand for an event of the model.
            let known = options.known.as_deref().filter(|_| columns.event.len() == 1);
            columns.routes = Some(Routes::survey(source, known)?);
        }
        Ok(columns)
    }

    fn choose_time(
        &mut self,
        source: &Source,
        options: &LogOptions,
        usual: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let is_web = source.kind == Kind::Requests && options.session.is_none();
        self.gap = options.gap.or((is_web && !options.ignores_time()).then_some(USUAL_GAP));
        let (given, taken) =
            (options.time.as_deref().or(usual), [&*self.session, &self.event].concat());
        if !options.ignores_time() {
            // The order of a transcript is that of its messages.
            let is_ordered = source.kind == Kind::Turns && given.is_none() && self.gap.is_none();
            (self.date, self.time) = find_time(source, given, &taken, is_ordered)?;
            let counters = COUNTERS.split_whitespace().filter_map(|name| self.find(name));
            let is_free = |it: &usize| !taken.contains(it) && Some(*it) != self.time;
            self.counter =
                counters.into_iter().find(is_free).filter(|_| source.kind != Kind::Turns);
        }
        let needs_time =
            [("--gap", self.gap.is_some()), ("--time-format", options.time_format.is_some())];
        match needs_time.iter().find(|it| it.1 && self.time.is_none()) {
            Some((flag, _)) => {
                let error = source.first().error(format!("`{flag}` needs a column of times"));
                Err(error.with_help("name it with `--time`"))
            }
            None => Ok(()),
        }
    }

    fn choose_others(&mut self, source: &Source, options: &LogOptions) -> Result<(), Diagnostic> {
        let given = |name: Option<&str>| name.map(|it| named(source, it)).transpose();
        self.value = given(options.value.as_deref())?;
        self.sent =
            given(options.sent.as_deref().or((source.kind == Kind::Turns).then_some(MESSAGE)))?;
        self.reply = given(options.reply.as_deref())?;
        for filter in &options.filters {
            let (column, conditions) = (named(source, &filter.column)?, &mut self.conditions);
            let index = conditions.iter().position(|it| it.0 == column).unwrap_or_else(|| {
                conditions.push((column, Condition::new(&source.columns[column])));
                conditions.len() - 1
            });
            conditions[index].1.add(filter);
        }
        let is_unfiltered = |column: &usize| self.conditions.iter().all(|it| it.0 != *column);
        self.lifecycle = self.find(LIFECYCLE).filter(is_unfiltered);
        if let [session] = self.session[..]
            && roles::is_visit(&self.names[session])
            && (options.session.is_none()
                && options.defaults == Defaults::Current
                && self.spans.is_none())
        {
            self.owner = roles::owner(&self.names).and_then(|name| self.find(name));
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| is_same_name(it, name))
    }

    pub fn is_route(&self, column: usize) -> bool {
        self.names[column] == access::ROUTE
    }

    /// Whether a session's rows all have the time of the object around them.
    pub fn has_outer_time(&self) -> bool {
        self.time.is_some_and(|time| roles::is_outer(&self.names[time]))
    }

    /// As a flag would name them.
    pub fn label<'c>(&self, columns: impl IntoIterator<Item = &'c usize>) -> String {
        columns.into_iter().map(|&it| &*self.names[it]).collect::<Vec<_>>().join("+")
    }

    pub fn session_label(&self) -> String {
        self.label(&self.session)
    }

    pub fn event_label(&self) -> String {
        self.label(&self.event)
    }

    pub fn time_label(&self) -> Option<String> {
        self.time.map(|time| self.label(self.date.iter().chain([&time])))
    }
}

impl Usual {
    fn of(source: &Source, spans: Option<&Spans>, options: &LogOptions) -> Self {
        let (columns, common) = (&source.columns, &source.first().common);
        let name = |column: usize| columns[column].clone();
        let of = |[session, event, time]: [Option<&str>; 3]| {
            let [session, event, time] = [session, event, time].map(|it| it.map(str::to_owned));
            Self { session, event, time }
        };
        match (source.kind, spans) {
            (Kind::Requests, _) => of([Some(access::VISITOR), Some(access::ROUTE), Some("time")]),
            (Kind::Turns, _) => Self {
                session: Some(
                    source.file_column.map_or(String::new(), |it| name(it) + "+") + CONVERSATION,
                ),
                ..of([None, Some(TURN), None])
            },
            (_, Some(spans)) => Self {
                session: Some(name(spans.session.unwrap_or(spans.columns.trace))),
                event: Some(name(spans.tool_column().unwrap_or(spans.columns.name))),
                time: spans.columns.start.map(name),
            },
            _ if options.defaults == Defaults::Earlier
                && common.contains(&"traceId")
                && columns.iter().any(|it| it == OTLP_START) =>
            {
                of([common.first().copied(), Some("name"), Some(OTLP_START)])
            }
            _ => Self::default(),
        }
    }
}

fn find_session(source: &Source, defaults: Defaults) -> Result<Vec<usize>, Diagnostic> {
    let columns = &source.columns;
    let found = only(source, "session", roles::session(columns, defaults))?;
    // Without an id of their own, the rows of each list are a session.
    let has_owner = || {
        ["id", "user_id", "sender_id"].iter().any(|key| columns.contains(&format!("{OUTER}.{key}")))
    };
    let has_lists =
        source.first().layout().is_some_and(|it| it.has_sessions) || source.file_column.is_some();
    let outer = columns.iter().position(|it| it == OUTER).filter(|_| has_lists || has_owner());
    let column = found.or(outer).ok_or_else(|| ask(source, "session"))?;
    // A trace or a list is whole, so one of the same name in another file is another.
    let is_whole = source.kind == Kind::Xes || found.is_none();
    Ok(source.file_column.filter(|_| is_whole).into_iter().chain([column]).collect())
}

fn survey_spans(source: &Source, options: &LogOptions) -> Result<Option<Spans>, Diagnostic> {
    let is_possible = source.kind == Kind::Plain && options.defaults == Defaults::Current;
    let Some(columns) = SpanColumns::find(&source.columns).filter(|_| is_possible) else {
        return Ok(None);
    };
    let mut candidates = match &options.session {
        Some(name) => Some(joined(source, name)?).filter(|it| it.len() == 1).unwrap_or_default(),
        None => span_columns::sessions(&source.columns),
    };
    if candidates.is_empty() && options.session.is_none() && !columns.is_otlp {
        candidates.extend(only(
            source,
            "session",
            roles::session(&source.columns, Defaults::Earlier),
        )?);
    }
    candidates.retain(|&it| it != columns.trace);
    let wishes = (options.session.is_none(), options.event.is_none());
    Spans::survey(source, columns, &candidates, wishes).map(Some)
}
