//! One file of a log: its format, and the columns that its first rows show.

use std::ops::ControlFlow;

use super::fields::{Fields, Flow, Unread};
use super::json::{self, Layout};
use super::options::{Defaults, LogOptions};
use super::roles::{self, ends_with};
use super::span_columns::SpanColumns;
use super::{access, xes};
use crate::base::diagnostic::{Diagnostic, excerpt, some_of};
use crate::base::ordered::IndexMap;
use crate::base::sheet::{Input, Row, Sheet, is_same_name};

/// How many records show what keys there are, unless a key that is asked for is missing.
const SAMPLE_RECORDS: usize = 1000;
const MAX_KEYS: usize = 10_000;

/// What earlier releases took for the session of spans, if each of the first spans had it.
const EARLIER_SESSIONS: [&str; 3] = ["session.id", "gen_ai.conversation.id", "traceId"];

enum Format {
    Table(Sheet),
    Json(Input, Layout),
    Xes(Input),
    Access(Input),
}

/// Files of one kind have the same defaults, and so can be read together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Plain,
    Xes,
    Turns,
    Requests,
}

#[derive(Clone, Copy)]
pub(super) enum Cells<'c> {
    Row(Row<'c>),
    /// With its line.
    Fields(usize, &'c Fields),
}

pub(super) struct LogFile {
    pub label: String,
    format: Format,
    pub columns: Vec<String>,
    /// The first value of each column.
    pub examples: Vec<String>,
    /// Those of [`EARLIER_SESSIONS`] that every sampled record has.
    pub common: Vec<&'static str>,
    /// What the sampled records left unread.
    pub unread: Unread,
}

impl LogFile {
    /// The content tells the format, so that a name such as `app.log.1.gz` does not matter.
    pub fn open(input: Input, options: &LogOptions) -> Result<Self, Diagnostic> {
        let label = input.label.clone();
        let format = Format::of(input, options)?;
        let (columns, examples, common, unread) = Default::default();
        let mut file = Self { label, format, columns, examples, common, unread };
        if options.list.is_some() && file.layout().is_none() {
            return Err(file.error("only JSON has lists".into()).with_help("leave out `--list`"));
        }
        match &file.format {
            Format::Table(sheet) => {
                (file.columns, file.examples) = (sheet.columns().to_vec(), examples_of(sheet)?);
            }
            _ => file.sample_keys(options)?,
        }
        Ok(file)
    }

    fn sample_keys(&mut self, options: &LogOptions) -> Result<(), Diagnostic> {
        let mut keys = IndexMap::<String, String>::default();
        let (mut missing, mut common) =
            (Vec::from_iter(options.named()), EARLIER_SESSIONS.to_vec());
        let (mut count, mut has_spans) = (0, false);
        self.unread = self.rows_until(&mut |cells| {
            let Cells::Fields(_, fields) = cells else { return Ok(ControlFlow::Break(())) };
            for (key, value) in fields.fields() {
                if keys.get(key).is_none_or(String::is_empty) && keys.len() < MAX_KEYS {
                    missing.retain(|name| !is_same_name(key, name) && !ends_with(key, name));
                    keys.insert(key.to_owned(), excerpt(value, 100));
                }
            }
            common.retain(|key| !fields.get(key).is_empty());
            count += 1;
            // Any span may be the first to name a session or a tool.
            if count == SAMPLE_RECORDS && options.defaults == Defaults::Current {
                has_spans = SpanColumns::find(&Vec::from_iter(keys.keys().cloned())).is_some();
            }
            let is_enough = count >= SAMPLE_RECORDS && missing.is_empty() && !has_spans;
            Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        (self.columns, self.examples) = keys.into_iter().unzip();
        self.common = common;
        if self.columns.is_empty() {
            return Err(self.with_lists(no_events(&self.label)));
        }
        Ok(())
    }

    pub fn kind(&self) -> Kind {
        match &self.format {
            Format::Json(_, layout) if layout.has_turns() => Kind::Turns,
            Format::Table(_) | Format::Json(..) => Kind::Plain,
            Format::Xes(_) => Kind::Xes,
            Format::Access(_) => Kind::Requests,
        }
    }

    pub fn layout(&self) -> Option<&Layout> {
        if let Format::Json(_, layout) = &self.format { Some(layout) } else { None }
    }

    /// Adds to an error about a missing column the hint that lists in the records were not read.
    pub fn with_lists(&self, error: Diagnostic) -> Diagnostic {
        let lists = &self.unread.lists;
        if lists.is_empty() {
            return error;
        }
        let (usual, lists) = (error.help().unwrap_or_default(), some_of(lists, lists.len()));
        let help = format!("{usual}. If the events are in {lists}, name that list with `--list`");
        error.with_help(help)
    }

    /// An error about the columns.
    pub fn error(&self, message: String) -> Diagnostic {
        match &self.format {
            Format::Table(sheet) => sheet.error(message),
            _ => Diagnostic::error(message).in_file(&self.label),
        }
    }

    pub fn rows_until(&self, visit: &mut dyn FnMut(Cells) -> Flow) -> Result<Unread, Diagnostic> {
        let mut keyed = |line, fields: &Fields| visit(Cells::Fields(line, fields));
        match &self.format {
            Format::Json(input, layout) => json::scan(input, layout, &mut keyed),
            Format::Xes(input) => xes::scan(input, &mut keyed),
            Format::Access(input) => access::scan(input, &mut keyed),
            Format::Table(sheet) => {
                let stray_quotes = sheet.rows_until(|row| visit(Cells::Row(row)))?;
                let warnings = sheet.warnings().iter().cloned().chain(stray_quotes).collect();
                Ok(Unread { warnings, ..Unread::default() })
            }
        }
    }
}

impl Format {
    fn of(input: Input, options: &LogOptions) -> Result<Self, Diagnostic> {
        let start = if input.is_workbook { String::new() } else { input.start()? };
        // JSON after a comment or a Markdown fence is refused as JSON, with its place.
        let is_remark = |line: &&str| ["#", "//", "```"].iter().any(|mark| line.starts_with(mark));
        let mut marks =
            start.lines().skip_while(is_remark).flat_map(str::chars).filter(|c| !c.is_whitespace());
        match (marks.next(), marks.next()) {
            (Some('<'), _) => Ok(Self::Xes(input)),
            (Some('{'), _) | (Some('['), Some('{' | '[' | ']')) => {
                Layout::find(&input, options).map(|layout| Self::Json(input, layout))
            }
            _ if access::claims(&start) => Ok(Self::Access(input)),
            _ => {
                // A table's header is the row with most of these names.
                let known: Vec<_> =
                    roles::usual_names().into_iter().chain(options.named()).collect();
                Sheet::of(input, &known).map(Self::Table)
            }
        }
    }
}

fn examples_of(sheet: &Sheet) -> Result<Vec<String>, Diagnostic> {
    let (mut examples, mut count) = (vec![String::new(); sheet.columns().len()], 0);
    sheet.rows_until(|row| {
        for (column, example) in examples.iter_mut().enumerate().filter(|it| it.1.is_empty()) {
            *example = excerpt(row.text(column), 100);
        }
        count += 1;
        let is_enough = count == SAMPLE_RECORDS || !examples.iter().any(String::is_empty);
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(examples)
}

pub(super) fn no_events(label: &str) -> Diagnostic {
    let help = "each row needs a session and an event";
    Diagnostic::error("the log has no events").in_file(label).with_help(help)
}
