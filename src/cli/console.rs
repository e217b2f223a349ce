//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::spinner;
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::page::{Format, Report, Tone, printable};
use crate::base::{files, page};

static IS_QUIET: AtomicBool = AtomicBool::new(false);

pub(super) fn set_quiet(is_quiet: bool) {
    IS_QUIET.store(is_quiet, Ordering::Relaxed);
}

/// Says what was read or written, unless `--quiet`.
pub(super) fn note(message: impl Display) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        tell(message);
    }
}

/// Drawn only on a terminal, and not with `--quiet`. A template's mistake leaves the usual look.
pub(super) fn progress_bar(length: Option<u64>, template: &str) -> ProgressBar {
    spinner::stop();
    let target = match IS_QUIET.load(Ordering::Relaxed) {
        true => ProgressDrawTarget::hidden(),
        false => ProgressDrawTarget::stderr(),
    };
    let style = ProgressStyle::with_template(template);
    ProgressBar::with_draw_target(length, target)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Unlike `eprintln!`, this does not panic where nobody listens.
pub(super) fn tell(message: impl Display) {
    let text =
        String::from_iter(printable(&message.to_string()).split_inclusive('\n').map(coloured));
    spinner::aside(|| writeln!(io::stderr(), "{text}").ok());
}

fn coloured(line: &str) -> String {
    let (tone, (label, rest)) = match line.split_once(':') {
        Some(parts @ ("error" | "failed", _)) => (Tone::Bad, parts),
        Some(parts @ ("warning", _)) => (Tone::Doubtful, parts),
        _ => return line.to_owned(),
    };
    format!("{}:{rest}", tone.style().for_stderr().apply_to(label))
}

pub(super) fn warn(warnings: &[Diagnostic]) {
    const SHOWN: usize = 10;
    warnings.iter().take(SHOWN).for_each(|warning| tell(format!("{}\n", warning.for_command())));
    if warnings.len() > SHOWN {
        let more = counted(warnings.len() - SHOWN, "more warning");
        tell(format!("{more}; `scentree check` lists them\n"));
    }
}

pub(super) fn print(report: &impl Report, format: Format) -> Result<(), Error> {
    to_stdout(|out| page::write(out, report, format))
}

pub(super) fn print_line(line: impl Display) -> Result<(), Error> {
    to_stdout(|out| writeln!(out, "{}", printable(&line.to_string())))
}

pub(super) fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    // What has been printed may be on its way to a pager, which then has the screen.
    spinner::stop();
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` has seen enough, which changes no verdict.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot print: {}", files::cause(&error))).into())
        }
        _ => Ok(()),
    }
}
