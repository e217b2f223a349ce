//! The files that a run writes.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::cli::console;
use crate::cli::output::{Destination, all_distinct, holds, set_aside};
use crate::diagnostic::{Diagnostic, Error, counted};
use crate::evidence::Results;
use crate::files;
use crate::format::Syntax;
use crate::run::record;
use crate::suite::{Case, Suite};

#[derive(clap::Args)]
#[command(next_help_heading = "What to write")]
pub(super) struct OutputArgs {
    /// Write the results (.json or .yaml) as the run goes, for `status` and `plan`
    #[arg(short, long, value_name = "RESULTS")]
    pub output: Option<PathBuf>,
    /// Finish the run in that file, and repeat no finished case
    #[arg(long, requires = "output", conflicts_with = "no_reset")]
    pub resume: bool,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit_out: Option<PathBuf>,
    /// Add the system's answers to the suite's steps that check nothing, marked as unreviewed
    #[arg(long, conflicts_with = "shard")]
    record: bool,
    /// Record, but write the suite to this file
    #[arg(long, value_name = "SUITE", conflicts_with = "shard")]
    record_to: Option<PathBuf>,
    /// Replace files that would otherwise be kept
    #[arg(long)]
    force: bool,
}

impl OutputArgs {
    pub fn records(&self) -> bool {
        self.record || self.record_to.is_some()
    }

    /// `file` holds `suite`, or else the model to plan from.
    pub fn check(&self, file: &Path, suite: Option<&Suite>, inputs: &[&Path]) -> Result<(), Error> {
        all_distinct(
            [&self.output, &self.junit_out, &self.record_to]
                .into_iter()
                .flatten()
                .map(PathBuf::as_path),
        )?;
        let (to, inputs) =
            (|path| Destination { path, force: self.force }, || inputs.iter().copied());
        if let Some(path) = &self.output {
            to(path).check(
                inputs(),
                |path| Results::load(path).is_ok(),
                "it holds something other than results",
            )?;
        }
        if let Some(path) = &self.junit_out {
            let is_junit =
                |path: &Path| files::read_text(path).is_ok_and(|text| text.contains("<testsuite"));
            to(path).check_any_name(
                inputs(),
                is_junit,
                "it holds something other than JUnit XML",
            )?;
        }
        let refuse = |reason: &str| {
            let error =
                Diagnostic::error(format!("will not record into {}: {reason}", file.display()));
            Err(error.with_help("name another file with `--record-to`").into())
        };
        match (&self.record_to, suite) {
            (Some(path), _) => to(path).check(inputs(), Suite::is_untouched_plan, "it exists"),
            _ if !self.record => Ok(()),
            (None, None) => refuse("it is a model"),
            _ if Syntax::of(file).is_none() => refuse("it is not named `.yaml` or `.json`"),
            (None, Some(suite))
                if !self.force && has_comments(file) && !holds(file, &suite.file_at(file)) =>
            {
                refuse("its comments would be lost, which takes `--force`")
            }
            _ => Ok(()),
        }
    }

    /// Keeps the results that this run would replace, if it does not run their cases again.
    pub fn keep_older(&self, cases: &[&Case]) -> Result<(), Error> {
        let Some(path) = self.output.as_ref().filter(|_| !self.force && !self.resume) else {
            return Ok(());
        };
        let Ok(older) = Results::load(path) else { return Ok(()) };
        let mut dropped: HashSet<_> = older.cases.iter().map(|case| &case.id).collect();
        cases.iter().for_each(|case| _ = dropped.remove(&case.id));
        set_aside(path, dropped.len(), |copy| older.save(copy))
    }

    /// Takes up the finished cases of the run that is being resumed.
    pub fn resumed(&self, fresh: Results) -> Result<Results, Error> {
        let Some(path) = self.output.as_ref().filter(|path| self.resume && path.exists()) else {
            return Ok(fresh);
        };
        let earlier = Results::load(path)?;
        if (earlier.setup, earlier.shard) != (fresh.setup, fresh.shard) {
            return Err(Diagnostic::error(
                "this run had other cases or flags, so it cannot be resumed",
            )
            .in_file(path.display())
            .with_help("give the same suite and flags as then, or start again without `--resume`")
            .into());
        }
        console::note(format!(
            "Resuming after {}.\n",
            counted(earlier.cases.len(), "finished case")
        ));
        Ok(earlier)
    }

    pub fn record(&self, file: &Path, mut suite: Suite, results: &Results) -> Result<(), Error> {
        let (recorded, path) =
            (record(&mut suite, results), self.record_to.as_deref().unwrap_or(file));
        if recorded > 0 || self.record_to.is_some() {
            suite.save(path)?;
        }
        console::note(format!(
            "\nRecorded {} in {}, marked as unreviewed.",
            counted(recorded, "step"),
            path.display()
        ));
        let left = suite.steps().filter(|step| !step.script.has_check()).count();
        if left > 0 {
            let warning = Diagnostic::warning(format!(
                "that leaves {} without a check",
                counted(left, "step")
            ));
            let help = "a step is not recorded if it did not run, follows a failure, \
                        or got different answers";
            console::warn(&[warning.with_help(help)]);
        }
        Ok(())
    }
}

fn has_comments(path: &Path) -> bool {
    let has_comment = |line: &str| line.split_whitespace().any(|word| word.starts_with('#'));
    Syntax::of(path) == Some(Syntax::Yaml)
        && files::read_text(path).is_ok_and(|text| text.lines().any(has_comment))
}
