//! Reading event logs: tables, JSON, XES, traces, transcripts and access logs.
//!
//! [`Log::read`] numbers the rows, and [`Log::each_session`] then gives each session's events in
//! time order, as often as it is called. Only names are kept in memory; the rows of a large log
//! wait in a temporary file.

mod access;
mod collect;
mod columns;
mod date_order;
mod event_checks;
mod faulty;
mod fields;
mod file;
mod filter;
mod json;
mod known;
mod lookup;
mod messages;
mod naming;
mod options;
mod order;
mod reading;
mod remarks;
mod roles;
mod rows;
mod session_checks;
mod sort;
mod source;
mod span_columns;
mod spans;
#[cfg(test)]
mod tests;
mod tidy;
mod time;
mod time_column;
mod values;
mod warnings;
mod xes;

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;

use self::columns::Columns;
pub(crate) use self::known::KnownEvents;
pub(crate) use self::options::{Filter, LogOptions};
pub(crate) use self::remarks::{Cells, Remarks};
pub(crate) use self::rows::Said;
use self::rows::{Rows, no_room};
pub(crate) use self::sort::EventIndex;
pub(crate) use self::time::{DateOrder, unix_readings};
pub(crate) use self::values::Sample;
use crate::base::diagnostic::{Diagnostic, counted};

#[derive(Clone, Copy)]
pub(crate) struct Session<'l> {
    /// Sessions are numbered, and visited, in the order of their first rows.
    pub index: usize,
    pub name: &'l str,
    /// In time order, and where times are equal in the order of the file. Never empty.
    pub steps: &'l [EventIndex],
}

/// A log with at least one event.
pub(crate) struct Log {
    label: String,
    columns: Columns,
    rows: Rows,
    /// Whether an event stands for all its wordings, and not for the most frequent.
    has_members: bool,
    /// Whether earlier releases would have told the sessions apart otherwise.
    has_new_sessions: bool,
}

impl Log {
    pub fn each_session(&self, mut visit: impl FnMut(Session)) -> Result<(), Diagnostic> {
        let mut rows = self.rows.sorted.iter().peekable();
        let mut steps = Vec::new();
        for (index, name) in self.rows.sessions.keys().enumerate() {
            steps.clear();
            while let Some(row) =
                rows.next_if(|row| !row.as_ref().is_ok_and(|row| row.session as usize != index))
            {
                steps.push(row.map_err(|error| no_room(&error))?.event);
            }
            visit(Session { index, name, steps: &steps });
        }
        Ok(())
    }

    pub fn event(&self, event: EventIndex) -> &str {
        self.rows.events.get_index(event as usize).map_or("", |(name, _)| name)
    }

    /// The distinct events, in the order of their first rows.
    pub fn events(&self) -> impl ExactSizeIterator<Item = &str> {
        self.rows.events.keys().map(|name| &**name)
    }

    pub fn find_event(&self, name: &str) -> Option<EventIndex> {
        self.rows.events.get_index_of(name).map(|index| index as EventIndex)
    }

    /// The mean size of an event's numbers in [`LogOptions::value`], if it has any.
    pub fn mean_value(&self, event: EventIndex) -> Option<f64> {
        self.rows.events[event as usize].mean()
    }

    /// The column of what users sent.
    pub fn finding(&self) -> Option<&str> {
        self.columns.sent.map(|column| &*self.columns.names[column])
    }

    /// What an event most often sent, unless it has [`Self::wordings`].
    pub fn sample(&self, event: EventIndex) -> Option<Sample<'_>> {
        self.rows.events[event as usize].sample(self.finding().filter(|_| !self.has_members)?)
    }

    /// The different texts that an event sent, the most frequent first.
    pub fn wordings(&self, event: EventIndex) -> Vec<&str> {
        if self.has_members { self.rows.events[event as usize].wordings() } else { Vec::new() }
    }

    /// The tools that answered an event every time.
    pub fn calls(&self, event: EventIndex) -> &[String] {
        self.rows.events[event as usize].calls()
    }

    /// The request that an event of an access log stands for.
    pub fn request(&self, event: EventIndex) -> Option<Value> {
        let routes = self.columns.routes.as_ref().filter(|_| self.columns.event.len() == 1)?;
        routes.request(self.event(event))
    }

    /// For each session, what was said in each of its steps, under [`LogOptions::keeps_words`].
    pub fn said(&self) -> impl Iterator<Item = Vec<&Said>> {
        self.rows.said.sessions()
    }

    pub fn remarks(&self) -> &Remarks {
        &self.rows.remarks
    }

    /// When a session began, if the log's times can be seconds since 1970.
    pub fn start_of(&self, session: usize) -> Option<SystemTime> {
        UNIX_EPOCH
            .checked_add(Duration::from_secs(self.rows.sessions[session].start?.unix_seconds()?))
    }

    pub fn session_count(&self) -> usize {
        self.rows.sessions.len()
    }

    pub fn row_count(&self) -> usize {
        self.rows.sorted.len()
    }

    /// For each session, whether it is one of the `count` that started last.
    pub fn latest(&self, count: usize) -> Vec<bool> {
        let mut order: Vec<usize> = (0..self.session_count()).collect();
        order.sort_by_key(|&index| self.rows.sessions[index].start);
        let mut is_late = vec![false; order.len()];
        order.iter().rev().take(count).for_each(|&index| is_late[index] = true);
        is_late
    }

    /// Those of the session, the event and the time, as their flags would name them.
    pub fn columns(&self) -> (String, String, Option<String>) {
        (self.columns.session_label(), self.columns.event_label(), self.columns.time_label())
    }

    /// What a model must remember of this reading, for later logs to be read alike.
    pub fn sessions_by(&self) -> Option<String> {
        self.has_new_sessions.then(|| self.columns.session_label())
    }

    /// What was read, and from which columns.
    pub fn summary(&self) -> String {
        let (session, event, time) = self.columns();
        let visits = (time.is_some() && roles::is_a_user(&session))
            .then(|| "each user is one session; `--gap 30m` tells their visits apart".into());
        let order = time.map_or("in the file's order".into(), |time| format!("time `{time}`"));
        let (rows, sessions) = (self.row_count(), self.session_count());
        let (rows, sessions) = (counted(rows, "row"), counted(sessions, "session"));
        let gap = self.columns.gap.map(humantime::format_duration);
        let gap = gap.map(|gap| format!("a pause of over {gap} ends a session"));
        let lines = [
            format!("Read {rows} of {sessions} from {}", self.label),
            format!("session `{session}`, event `{event}`, {order}"),
        ];
        let notes = gap.or(visits).into_iter().chain(self.rows.notes.iter().cloned());
        lines.into_iter().chain(notes).collect::<Vec<_>>().join("\n  ")
    }

    /// Warnings about rows that were left out or may be out of order.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.rows.warnings
    }
}
