//! Feeds a verifier from a file, from standard input or from a process.

use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cli::console;
use crate::cli::exit::{Exit, Failure};
use crate::cli::learn::LogArgs;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::goals::{Entry, Spec, Survey, TraceReader, Verification, Verifier};
use crate::logs::{Log, LogOptions};
use crate::run::{Process, SystemError, Transcript};
use crate::sheet::{Input, Text};

const STDIN: &str = "standard input";
/// How many mismatches are told as they happen.
const MOST_NOTICES: usize = 10;

type Fed<T = ()> = Result<T, Failure>;

/// A process has a group of its own, so Ctrl-C reaches only scentree, which then has to end it.
pub(super) fn watch_for_interrupts(has_process: bool) -> Result<Arc<AtomicBool>, Diagnostic> {
    let interrupted = Arc::<AtomicBool>::default();
    if has_process {
        crate::cli::system::flag_interrupts(&interrupted)?;
    }
    Ok(interrupted)
}

pub(super) struct Feed<'s> {
    spec: &'s Spec,
    verifier: Verifier<'s>,
    interrupted: Arc<AtomicBool>,
    /// How many more mismatches to tell at once; none, unless the trace is live.
    notices: usize,
}

impl<'s> Feed<'s> {
    pub fn new(spec: &'s Spec, verifier: Verifier<'s>, interrupted: Arc<AtomicBool>) -> Self {
        Self { spec, verifier, interrupted, notices: 0 }
    }

    /// Without a path, or with `-`, it reads standard input.
    pub fn path(mut self, path: Option<&Path>, log: &LogArgs) -> Fed<Verification> {
        match path {
            None if io::stdin().is_terminal() => {
                let help = "name a file, pipe one in, or start the program with `--cmd`";
                return Err(Diagnostic::error("there is no trace").with_help(help).into());
            }
            Some(path) if path != "-" => self.file(path, &path.display().to_string(), log)?,
            _ => self.standard_input(log)?,
        }
        Ok(self.verifier.finish(false)?)
    }

    /// Also says why the process broke off, if it did.
    pub fn process(mut self, process: Process) -> Fed<(Verification, Option<Diagnostic>)> {
        let mut reader = TraceReader::new(self.spec, "the output of --cmd".into());
        self.notices = MOST_NOTICES;
        let mut breakdown = None;
        for line in Transcript::start(process).map_err(SystemError::into_diagnostic)? {
            match line {
                Ok(line) => reader.read(&line)?.into_iter().try_for_each(|it| self.take(&it))?,
                Err(error) => breakdown = Some(error.into_diagnostic()),
            }
        }
        reader.finish().map_or(Ok(()), |entry| self.take(&entry))?;
        if breakdown.is_none() && !self.verifier.has_goals() {
            let help = "run the precompiled program, and have it print to standard output";
            return Err(Diagnostic::error("the command printed no goal").with_help(help).into());
        }
        Ok((self.verifier.finish(breakdown.is_some())?, breakdown))
    }

    /// A file without a line that is a goal may be a log.
    fn file(&mut self, path: &Path, label: &str, log: &LogArgs) -> Fed {
        if log.is_given() {
            return self.log(&log.read(path)?);
        }
        let input = Input::open(path)?;
        let text = || input.text().map(|text| BufReader::new(Unlimited(text)));
        let survey = match input.is_workbook() {
            true => Survey::Foreign,
            false => TraceReader::new(self.spec, label.into()).survey(text()?, io::sink())?,
        };
        if let Survey::Events | Survey::Foreign = survey {
            match Log::read(path, &LogOptions::default()) {
                Ok(log) if survey == Survey::Foreign || self.knows_events_of(&log) => {
                    console::note(format!("{}\n", log.summary()));
                    console::warn(log.warnings());
                    return self.log(&log);
                }
                Err(error) if survey == Survey::Foreign => {
                    console::note(format!(
                        "{label} has no line with a goal, so it is read as a log.\n"
                    ));
                    return Err(error.into());
                }
                _ => {}
            }
        }
        self.lines(text()?, label)?;
        if survey != Survey::Goals {
            console::warn(&[Diagnostic::warning("the trace has no goal").in_file(label)]);
        }
        Ok(())
    }

    /// What comes before the first goal is kept aside, since it may turn out to be a log.
    fn standard_input(&mut self, log: &LogArgs) -> Fed {
        let unkept = |error: io::Error| {
            Diagnostic::error(format!("cannot keep {STDIN} in a file: {}", files::cause(&error)))
        };
        let mut start = tempfile::NamedTempFile::with_prefix("stdin-").map_err(unkept)?;
        let mut stdin = io::stdin().lock();
        let mut copy = BufWriter::new(&mut start);
        let survey = TraceReader::new(self.spec, STDIN.into()).survey(&mut stdin, &mut copy)?;
        copy.flush().map_err(unkept)?;
        drop(copy);
        if survey != Survey::Goals || log.is_given() {
            io::copy(&mut stdin, &mut start).map_err(unkept)?;
            return self.file(start.path(), STDIN, log);
        }
        self.notices = MOST_NOTICES;
        self.lines(BufReader::new(start.reopen().map_err(unkept)?).chain(stdin), STDIN)
    }

    fn knows_events_of(&self, log: &Log) -> bool {
        log.events().any(|event| self.spec.lowest(event).is_some())
    }

    fn lines(&mut self, mut source: impl BufRead, label: &str) -> Fed {
        let mut reader = TraceReader::new(self.spec, label.into());
        let mut line = Vec::new();
        while reader.fetch(&mut source, &mut line)? {
            reader.read(&line)?.iter().try_for_each(|entry| self.take(entry))?;
            if self.interrupted.load(Ordering::Relaxed) {
                return Err(Failure { exit: Exit::Incomplete, message: "interrupted".into() });
            }
        }
        reader.finish().map_or(Ok(()), |entry| self.take(&entry))
    }

    fn log(&mut self, log: &Log) -> Fed {
        let mut fed = Ok(());
        log.each_session(|session| {
            let entry = |event| Entry::goal(Some(session.name.into()), log.event(event));
            if fed.is_ok() {
                fed = session.steps.iter().try_for_each(|step| self.take(&entry(step.event)));
            }
        })?;
        fed
    }

    fn take(&mut self, entry: &Entry) -> Fed {
        if let Some(mismatch) = self.verifier.take(entry)?.filter(|_| self.notices > 0) {
            let session = entry.session.as_ref().map_or(String::new(), |it| format!(" of {it}"));
            let (position, received) = (mismatch.position, &mismatch.received);
            console::tell(format!("Mismatch at goal {position}{session}: {received}\n"));
            self.notices -= 1;
        }
        Ok(())
    }
}

/// A text whose reader limits each line itself.
struct Unlimited(Text);

impl Read for Unlimited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.start_record();
        self.0.read(buffer)
    }
}
