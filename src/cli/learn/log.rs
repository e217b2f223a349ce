//! The flags that say how to read a log.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::base::diagnostic::Diagnostic;
use crate::cli::args::{name, one_of};
use crate::cli::console;
use crate::learn::logs::{DateOrder, Filter, KnownEvents, Log, LogOptions};
use crate::model::Model;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading a log")]
pub(in crate::cli) struct LogArgs {
    /// The column that says which session a row belongs to; `A+B` joins columns
    #[arg(id = "log_session", long = "session", value_name = "COLUMN")]
    session: Option<String>,
    /// The column that names the event; `A+B` joins columns
    #[arg(id = "log_event", long = "event", value_name = "COLUMN")]
    event: Option<String>,
    /// The column that orders a session's rows; `DATE+TIME` joins two, and `none` keeps the file's order
    #[arg(id = "log_time", long = "time", value_name = "COLUMN")]
    time: Option<String>,
    /// Keep only these rows; may be repeated, and `!=` leaves rows out
    #[arg(id = "log_where", long = "where", value_name = "COLUMN=VALUE")]
    filters: Vec<Filter>,
    /// How a date such as 01/02/03 is meant
    #[arg(id = "log_dates", long = "dates", value_name = "ORDER", ignore_case = true)]
    #[arg(value_parser = one_of(&DateOrder::NAMES))]
    dates: Option<DateOrder>,
    /// How times are spelt, as for strptime: '%d.%m.%Y %Hh%M'
    #[arg(id = "log_time_format", long = "time-format", value_name = "FORMAT", value_parser = name)]
    #[arg(conflicts_with = "log_dates")]
    time_format: Option<String>,
    /// A longer pause ends a session, such as 30m
    #[arg(id = "log_gap", long = "gap", value_name = "TIME", value_parser = pause)]
    gap: Option<Duration>,
    /// The list in a JSON log that holds the rows; `none` takes the outermost objects
    #[arg(id = "log_list", long = "list", value_name = "KEY", value_parser = name)]
    list: Option<String>,
    #[arg(skip)]
    known: OnceLock<Arc<KnownEvents>>,
}

/// A bare number could be seconds or minutes, and `30M` is thirty months to the parser.
fn pause(text: &str) -> Result<Duration, &'static str> {
    let pause = humantime::parse_duration(text).ok().filter(|_| !text.contains('M'));
    pause.ok_or("write a time with its unit, such as `30m` or `2h`")
}

impl LogArgs {
    /// Has every log read as this model's events need.
    pub fn read_for(&self, model: &Model) {
        self.known.get_or_init(|| KnownEvents::of(model).into());
    }

    /// Reads a log, and prints the columns that were chosen and any warnings.
    pub fn read(&self, path: &Path) -> Result<Log, Diagnostic> {
        self.read_with(&[path], LogOptions::default())
    }

    /// Reads files as one log, with the further columns that `more` names.
    pub fn read_with(
        &self,
        paths: &[impl AsRef<Path>],
        more: LogOptions,
    ) -> Result<Log, Diagnostic> {
        let log = Log::read(paths, &self.options(more))?;
        console::note(format!("{}\n", log.summary()));
        console::warn(log.warnings());
        Ok(log)
    }

    fn options(&self, more: LogOptions) -> LogOptions {
        LogOptions {
            session: self.session.clone(),
            event: self.event.clone(),
            time: self.time.clone(),
            filters: self.filters.clone(),
            dates: self.dates,
            time_format: self.time_format.clone(),
            gap: self.gap,
            list: self.list.clone(),
            known: self.known.get().cloned(),
            ..more
        }
    }

    /// The options, if any of the flags is given.
    pub fn given(&self) -> Option<LogOptions> {
        self.is_given().then(|| self.options(LogOptions::default()))
    }

    /// Whether any of the flags is given, which is a mistake without a log.
    pub fn is_given(&self) -> bool {
        let texts = [&self.session, &self.event, &self.time, &self.time_format, &self.list];
        let has_text = texts.iter().any(|it| it.is_some());
        has_text || !self.filters.is_empty() || self.dates.is_some() || self.gap.is_some()
    }
}
