//! Feeds a verifier from a file, from standard input or from a process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use super::spec::Spec;
use super::trace::{Contents, TraceItem, TraceReader};
use super::verdict::Halt;
use super::verifier::{Verification, Verifier};
use crate::base::diagnostic::Diagnostic;
use crate::base::sheet::{Input, TextStream};
use crate::base::{files, interrupt};
use crate::learn::logs::{Log, LogOptions};
use crate::run::{ProcessSystem, SystemError, Transcript};

const STDIN: &str = "standard input";
const COMMAND: &str = "the output of --cmd";
/// A command's output is kept on disk in case it is a log. The command may never end, so there is a
/// limit.
const MAX_KEPT_BYTES: u64 = 1 << 30;
/// How many mismatches are reported as they happen.
const MAX_NOTICES: usize = 10;

type FeedResult<T = ()> = Result<T, FeedError>;

pub(crate) enum FeedError {
    Halt(Halt),
    Interrupted,
    /// The output of a process gave this error, and the process broke off for this reason.
    BrokenOff(Box<Self>, Diagnostic),
}

impl From<Halt> for FeedError {
    fn from(error: Halt) -> Self {
        Self::Halt(error)
    }
}

impl From<Diagnostic> for FeedError {
    fn from(error: Diagnostic) -> Self {
        Halt::Input(error).into()
    }
}

/// What the user is told while the trace is still being read.
pub(crate) enum Notice<'n> {
    Note(String),
    Mismatch(String),
    Warnings(&'n [Diagnostic]),
}

pub(crate) struct Feed<'s> {
    spec: &'s Spec,
    verifier: Verifier<'s>,
    /// With these, the trace is read as an event log whatever it looks like.
    log_options: Option<LogOptions>,
    notify: fn(Notice),
    /// How many more mismatches to report as they happen. It is 0 unless the trace is live.
    notices_left: usize,
    /// A command may print anything, so its output is a log only if its events are goals.
    is_command: bool,
}

impl<'s> Feed<'s> {
    pub fn new(
        verifier: Verifier<'s>,
        log_options: Option<LogOptions>,
        notify: fn(Notice),
    ) -> Self {
        let spec = verifier.spec;
        Self { spec, verifier, log_options, notify, notices_left: 0, is_command: false }
    }

    /// Without a path, or with `-`, reads standard input.
    pub fn path(mut self, path: Option<&Path>) -> FeedResult<Verification> {
        match path {
            Some(path) if path != "-" => self.file(path, &path.display().to_string())?,
            _ => self.stream(io::stdin().lock(), STDIN)?,
        }
        self.finish(false)
    }

    /// Verifies the output of a process. Also returns why the process broke off, if it did.
    pub fn process(
        mut self,
        process: ProcessSystem,
    ) -> FeedResult<(Verification, Option<Diagnostic>)> {
        let mut output = Transcript::start(process).map_err(SystemError::into_diagnostic)?;
        self.is_command = true;
        let fed = self.stream(&mut output, COMMAND);
        let breakdown = output.into_breakdown().map(SystemError::into_diagnostic);
        match (fed, &breakdown) {
            (Err(error), Some(cause)) => {
                return Err(FeedError::BrokenOff(error.into(), cause.clone()));
            }
            (Ok(()), None) if !self.verifier.has_goals() => {
                let help = "run the precompiled program, and have it print to standard output";
                return Err(Diagnostic::error("the command printed no goal")
                    .with_help(help)
                    .into());
            }
            (fed, _) => fed?,
        }
        Ok((self.finish(breakdown.is_some())?, breakdown))
    }

    fn finish(self, is_cut: bool) -> FeedResult<Verification> {
        let verification = self.verifier.finish(is_cut)?;
        (self.notify)(Notice::Warnings(&verification.warnings));
        Ok(verification)
    }

    /// A file in which no line is a goal may be an event log.
    fn file(&mut self, path: &Path, label: &str) -> FeedResult {
        if let Some(options) = &self.log_options {
            return self.log(&self.read_log(path, options)?);
        }
        let input = Input::open(path)?;
        let text = || input.text().map(|text| BufReader::new(Unlimited(text)));
        let contents = match input.is_workbook {
            true => Contents::OtherText,
            false => TraceReader::new(self.spec, label.into()).contents(text()?, io::sink())?,
        };
        if !matches!(contents, Contents::Blank | Contents::Goals) {
            let is_log =
                contents == Contents::Steps || contents == Contents::OtherText && !self.is_command;
            match self.read_log(path, &LogOptions::default()) {
                Ok(log) if is_log || self.knows_events_of(&log) => return self.log(&log),
                Err(error) if is_log => {
                    let note = format!("{label} has no line with a goal, so it is read as a log.");
                    (self.notify)(Notice::Note(note));
                    return Err(error.into());
                }
                _ => {}
            }
        }
        self.lines(text()?, label)?;
        if contents != Contents::Goals && !self.is_command {
            self.warn(&[Diagnostic::warning("the trace has no goal").in_file(label)]);
        }
        Ok(())
    }

    /// The lines before the first goal go to a temporary file, since the stream may turn out to be
    /// a log.
    fn stream(&mut self, mut source: impl BufRead, label: &str) -> FeedResult {
        let write_error = |error: io::Error| {
            Diagnostic::error(format!("cannot keep {label} in a file: {}", files::cause(&error)))
        };
        // Messages about a log show its file's name, so the file is named after the stream.
        let folder = interrupt::temporary_folder().map_err(write_error)?;
        let path = folder.path().join(label);
        let mut copy = BufWriter::new(File::create(&path).map_err(write_error)?);
        let mut start = (&mut source).take(if self.is_command { MAX_KEPT_BYTES } else { u64::MAX });
        let contents = TraceReader::new(self.spec, label.into()).contents(&mut start, &mut copy)?;
        let is_live = contents == Contents::Goals && self.log_options.is_none();
        if !is_live {
            io::copy(&mut start, &mut copy).map_err(write_error)?;
        }
        if start.limit() == 0 {
            let message = format!("{label} passed {} GiB without a goal", MAX_KEPT_BYTES >> 30);
            return Err(Diagnostic::error(message).with_help("save a log as a file first").into());
        }
        copy.flush().map_err(write_error)?;
        if !is_live {
            return self.file(&path, label);
        }
        self.notices_left = MAX_NOTICES;
        self.lines(BufReader::new(File::open(&path).map_err(write_error)?).chain(source), label)
    }

    fn warn(&self, warnings: &[Diagnostic]) {
        (self.notify)(Notice::Warnings(warnings));
    }

    /// By the defaults under which the log has more of the goals.
    fn read_log(&self, path: &Path, options: &LogOptions) -> Result<Log, Diagnostic> {
        Log::read_to_fit(&[path], options, |log| {
            let goals = log.events().filter(|event| self.spec.lowest(event).is_some()).count();
            Ok(goals as f64 / (goals + 1) as f64)
        })
    }

    fn knows_events_of(&self, log: &Log) -> bool {
        log.events().any(|event| self.spec.lowest(event).is_some())
    }

    fn lines(&mut self, mut source: impl BufRead, label: &str) -> FeedResult {
        let mut reader = TraceReader::new(self.spec, label.into());
        let mut line = Vec::new();
        while reader.fetch(&mut source, &mut line)? {
            reader.read(&line)?.iter().try_for_each(|item| self.take(item))?;
            // A command's output ends at an interrupt, and what came until then is reported.
            if !self.is_command && interrupt::is_requested() {
                return Err(FeedError::Interrupted);
            }
        }
        self.warn(reader.warning().as_slice());
        reader.finish().map_or(Ok(()), |item| self.take(&item))
    }

    fn log(&mut self, log: &Log) -> FeedResult {
        (self.notify)(Notice::Note(log.summary()));
        self.warn(log.warnings());
        if self.spec.has_variables() {
            let warning =
                Diagnostic::warning("a log's rows are goals, and set no variable of a condition");
            self.warn(&[warning
                .with_help(r#"write the trace as JSON Lines, with {"event": …} for the values"#)]);
        }
        let mut fed = Ok(());
        log.each_session(|session| {
            let item = |event| TraceItem::goal(Some(session.name.into()), log.event(event));
            if fed.is_ok() {
                fed = session.steps.iter().try_for_each(|&event| self.take(&item(event)));
            }
        })?;
        fed
    }

    fn take(&mut self, item: &TraceItem) -> FeedResult {
        if let Some(mismatch) = self.verifier.take(item)?.filter(|_| self.notices_left > 0) {
            let session = item.session.as_ref().map_or(String::new(), |it| format!(" of {it}"));
            let (position, received) = (mismatch.position, &mismatch.received);
            let message = format!("Mismatch at goal {position}{session}: {received}");
            (self.notify)(Notice::Mismatch(message));
            self.notices_left -= 1;
        }
        Ok(())
    }
}

/// A text whose reader limits each line itself.
struct Unlimited(TextStream);

impl Read for Unlimited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.start_record();
        self.0.read(buffer)
    }
}
