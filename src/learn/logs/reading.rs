//! Reads a log by today's defaults, or by those of earlier releases where a model needs them.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;

use super::collect::collect;
use super::columns::Columns;
use super::file::Kind;
use super::known::KnownEvents;
use super::options::{Defaults, LogOptions};
use super::source::Source;
use super::{Log, roles};
use crate::base::diagnostic::Diagnostic;
use crate::base::files;
use crate::base::sheet::Input;

impl Log {
    /// Reads at least one file as one log, as [`LogOptions::known`] needs it.
    pub fn read(paths: &[impl AsRef<Path>], options: &LogOptions) -> Result<Self, Diagnostic> {
        match &options.known {
            Some(known) => Self::read_to_fit(paths, options, |log| log.fit(known)),
            None => Self::of(&open(paths)?, options),
        }
    }

    /// Reads by other defaults if they have the better `fit`, from 0 to 1.
    pub fn read_to_fit(
        paths: &[impl AsRef<Path>],
        options: &LogOptions,
        fit: impl Fn(&Self) -> Result<f64, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let inputs = open(paths)?;
        let mut best = Self::of(&inputs, options);
        for (options, note) in other_readings(best.as_ref().ok(), options) {
            let better = || {
                let source = Source::open(&inputs, &options).ok()?;
                let columns = Columns::choose(&source, &options).ok()?;
                let least = match &best {
                    Ok(log) if log.is_read_by(&columns) => return None,
                    Ok(log) => fit(log).ok().filter(|&fit| fit < 1.0)?,
                    Err(_) => 0.0,
                };
                let log = Self::by(&source, columns, &options).ok()?;
                (fit(&log).ok()? > least).then_some(log)
            };
            if let Some(mut log) = better() {
                log.rows.notes.push(note.into());
                best = Ok(log);
            }
        }
        best
    }

    fn of(inputs: &[Input], options: &LogOptions) -> Result<Self, Diagnostic> {
        let source = Source::open(inputs, options)?;
        Self::by(&source, Columns::choose(&source, options)?, options)
    }

    fn by(source: &Source, mut columns: Columns, options: &LogOptions) -> Result<Self, Diagnostic> {
        let mut rows = collect(source, &mut columns, options)?;
        let path = source.first().layout().map(|layout| layout.path.join("."));
        let path = path.filter(|it| !it.is_empty() && !it.ends_with("Spans.spans"));
        rows.notes.splice(..0, path.map(|path| format!("the rows are from the list `{path}`")));
        let earlier = roles::session(&source.columns, Defaults::Earlier);
        let is_new = match &columns.spans {
            Some(spans) => spans.session.is_some(),
            None => earlier.first().is_some_and(|it| **it != columns.session_label()),
        };
        Ok(Self {
            label: source.label.clone(),
            has_members: options.keeps_words
                || source.kind == Kind::Turns && options.reply.is_none(),
            has_new_sessions: is_new && source.kind == Kind::Plain && options.session.is_none(),
            columns,
            rows,
        })
    }

    /// Whether these columns would give the same rows.
    fn is_read_by(&self, other: &Columns) -> bool {
        let own = &self.columns;
        own.spans.is_none()
            && own.names == other.names
            && (&own.session, &own.event) == (&other.session, &other.event)
    }

    /// The share of the steps, and of the sessions' ends, that the model has after the step before.
    fn fit(&self, known: &KnownEvents) -> Result<f64, Diagnostic> {
        let mut followers = BTreeMap::<_, BTreeMap<_, usize>>::new();
        self.each_session(|session| {
            let steps = session.steps.iter().copied().map(Some);
            for (from, to) in [None].into_iter().chain(steps.clone()).zip(steps.chain([None])) {
                *followers.entry(from).or_default().entry(to).or_default() += 1;
            }
        })?;
        let mut fitting = 0;
        for (from, followers) in followers {
            let states = known.arrivals(from.map(|it| self.event(it)));
            let allowed =
                followers.iter().filter(|it| known.allows(&states, it.0.map(|it| self.event(it))));
            fitting += allowed.map(|it| it.1).sum::<usize>();
        }
        Ok(fitting as f64 / (self.row_count() + self.session_count()) as f64)
    }
}

/// How else a model may have been learned from a log like this, and what to say if it was.
fn other_readings(log: Option<&Log>, options: &LogOptions) -> Vec<(LogOptions, &'static str)> {
    let mut readings = Vec::new();
    if let Some(Columns { spans: Some(spans), names, .. }) = log.map(|log| &log.columns)
        && spans.tool_column().is_some()
    {
        let event = Some(names[spans.columns.name].clone());
        let note = "every span is an event, which fits better than the tools alone";
        readings.push((LogOptions { event, ..options.clone() }, note));
    }
    let remembered = options.known.as_ref().and_then(|it| it.sessions_by.as_ref());
    if options.list.is_none() && log.is_none_or(|log| Some(&log.columns().0) != remembered) {
        let note = "read by the defaults of earlier releases, which fit better";
        readings.push((LogOptions { defaults: Defaults::Earlier, ..options.clone() }, note));
    }
    readings
}

/// A file that is named twice counts once, and an empty one, as rotation leaves it, not at all.
fn open(paths: &[impl AsRef<Path>]) -> Result<Vec<Input>, Diagnostic> {
    let mut seen = HashSet::default();
    let paths = paths.iter().map(AsRef::as_ref).filter(|path| seen.insert(files::resolved(path)));
    let mut inputs = paths.map(Input::open).collect::<Result<Vec<_>, _>>()?;
    let is_empty = |it: &Input| !it.is_workbook && it.start().is_ok_and(|text| text.is_empty());
    if !inputs.iter().all(is_empty) {
        inputs.retain(|input| !is_empty(input));
    }
    Ok(inputs)
}
