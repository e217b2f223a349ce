//! `scentree learn`

mod log;

use std::path::{Path, PathBuf};

use clap::ArgGroup;

pub(super) use self::log::LogArgs;
use super::args::{FormatArg, count, share};
use super::console;
use super::exit::{Exit, Outcome};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::files;
use crate::base::format::Syntax;
use crate::base::overwrite::{Output, Outputs, Own};
use crate::learn::logs::LogOptions;
use crate::learn::{self, Holdout, Impacts, LearnOptions, Learned, OldModel, Shape};
use crate::report::learn::LearnReport;
use crate::score::{ScoreOptions, score};

/// Count a model from a usage log
#[derive(clap::Args)]
#[command(group = ArgGroup::new("model").args(["output", "update"]).multiple(true))]
#[command(group = ArgGroup::new("written").args(["output", "suite_out"]).multiple(true))]
#[command(after_help = "Examples:
  scentree learn usage.csv -o model.yaml
  scentree learn usage.csv --where app=shop --impacts impacts.csv -o model.yaml
  scentree learn usage.csv --holdout 20%
  scentree learn access.log access.log.1.gz -o model.yaml
  scentree learn chats.jsonl -o model.yaml --suite-out chats.yaml
  scentree learn next-month.jsonl.gz --update model.yaml")]
pub(super) struct Args {
    /// CSV, xlsx, JSON, XES, traces, chat transcripts or access logs, gzipped or not
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// The model to write (.yaml or .json)
    #[arg(short, long, value_name = "MODEL", required_unless_present_any = ["update", "holdout"])]
    output: Option<PathBuf>,
    /// Write the sessions as cases too, with what their users typed
    #[arg(long, value_name = "SUITE", conflicts_with = "output_column", requires = "model")]
    suite_out: Option<PathBuf>,
    /// Replace those files even if they were edited
    #[arg(long, requires = "written")]
    force: bool,
    /// Refresh this model's counts, and keep all else; in place, unless `-o` is given
    #[arg(long, value_name = "MODEL")]
    update: Option<PathBuf>,
    /// A state is the last N events [default: 1]
    #[arg(long, value_name = "N", value_parser = count(20))]
    order: Option<usize>,
    /// Write a tree of the sessions' paths, not a state model
    #[arg(long, conflicts_with = "order")]
    tree: bool,
    /// Fold an event that a state has seen fewer times into its unknown class
    #[arg(long, value_name = "N", default_value = "1", value_parser = count(u32::MAX))]
    min_count: usize,
    /// Keep this share of the sessions, the latest, from the model, and check it on them
    #[arg(long, value_name = "SHARE", value_parser = share)]
    holdout: Option<f64>,
    /// A table with the columns `event` and `impact`
    #[arg(long, value_name = "FILE")]
    impacts: Option<PathBuf>,
    /// Take each event's impact from the mean of this column
    #[arg(long, value_name = "COLUMN")]
    impact_column: Option<String>,
    /// Have each event send its most usual text of this column, as a finding
    #[arg(long, value_name = "COLUMN")]
    finding_column: Option<String>,
    /// Check the output against this column, where that text always got one reply
    #[arg(long, value_name = "COLUMN", requires = "finding_column")]
    output_column: Option<String>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    reading: LogArgs,
}

impl Args {
    /// The file to write, unless there is only a holdout to check.
    fn claim(&self, outputs: &mut Outputs) -> Result<Option<Output>, Diagnostic> {
        let Some(path) = self.output.as_deref().or(self.update.as_deref()) else { return Ok(None) };
        let test = |path: &Path| self.updates(path) || learn::is_untouched(path);
        let otherwise = "it may hold what a person wrote, which `--update` would keep";
        outputs.claim_document(path, Own { test: &test, otherwise }).map(Some)
    }

    fn claim_suite(&self, outputs: &mut Outputs) -> Result<Option<Output>, Diagnostic> {
        let otherwise = "it was edited, or holds something else";
        let own = Own { test: &learn::is_untouched_suite, otherwise };
        self.suite_out.as_deref().map(|path| outputs.claim_document(path, own)).transpose()
    }

    /// What the model is called.
    fn name(&self) -> String {
        let first = self.logs[0].file_name().unwrap_or_default().to_string_lossy();
        match self.logs.len() - 1 {
            0 => first.into_owned(),
            more => format!("{first} and {}", counted(more, "more file")),
        }
    }

    fn reading(&self) -> LogOptions {
        LogOptions {
            value: self.impact_column.clone(),
            sent: self.finding_column.clone(),
            reply: self.output_column.clone(),
            keeps_words: self.suite_out.is_some(),
            ..LogOptions::default()
        }
    }

    fn updates(&self, path: &Path) -> bool {
        self.update.as_ref().is_some_and(|old| files::same_file(old, path))
    }

    fn shape(&self) -> Option<Shape> {
        if self.tree { Some(Shape::Tree) } else { self.order.map(Shape::Order) }
    }
}

pub(super) fn execute(args: &Args) -> Outcome {
    // Claimed before the old model is read, so that no edit falls between the two.
    let mut outputs = Outputs::new(args.logs.iter().chain(&args.impacts), args.force);
    let (mut output, suite_output) = (args.claim(&mut outputs)?, args.claim_suite(&mut outputs)?);
    let old = args.update.as_deref().map(OldModel::load).transpose()?;
    let options = LearnOptions {
        name: &args.name(),
        shape: Shape::choose(args.shape(), old.as_ref())?,
        min_count: args.min_count as u64,
        impacts: &args.impacts.as_deref().map(Impacts::load).transpose()?.unwrap_or_default(),
        old: old.as_ref(),
        syntax: output.as_ref().and_then(|it| Syntax::of(it.path())).unwrap_or(Syntax::Yaml),
    };
    old.iter().for_each(|old| args.reading.read_for(&old.model));
    let log = args.reading.read_with(&args.logs, args.reading())?;
    let holdout = args.holdout.map(|share| Holdout::new(&log, share)).transpose()?;
    let is_seen = |session| !holdout.as_ref().is_some_and(|holdout| holdout.has(session));
    let learned = learn::learn(&log, is_seen, &options)?;
    console::warn(&learned.warnings);

    let scores = score(&learned.model, &ScoreOptions::default())?;
    let trials =
        holdout.as_ref().map(|it| it.trials(&scores, &log)).transpose()?.unwrap_or_default();
    if let Some(output) = &mut output {
        if args.updates(output.path()) && old.is_some_and(|old| old.is_reshaped()) {
            let copy = output.keep_copy()?;
            let (path, copy) = (output.path().display(), copy.display());
            console::tell(format!("More than counts change in {path}, so it is kept as {copy}.\n"));
        }
        output.write_text(&learned.text)?;
    }
    let mut written = Vec::from_iter(output.iter().map(|it| it.path().to_owned()));
    let mut suite_note = None;
    if let Some(mut suite_output) = suite_output {
        let (mut suite, warnings) = learn::suite(&log, is_seen, &learned.model, &args.name())?;
        suite.model = written.first().cloned();
        suite.write_to(&mut suite_output)?;
        console::warn(&warnings);
        let path = suite_output.path();
        suite_note = Some(format!("Wrote {} to {}.", suite.summary(), path.display()));
        written.push(path.to_owned());
    }
    let report =
        LearnReport { log: &log, learned: &learned, ceiling: scores.ceiling(), trials: &trials };
    console::print(&report, args.format.format)?;
    output.iter().for_each(|output| tell_next(output.path(), &learned));
    suite_note.iter().for_each(console::note);
    if log.finding().is_some() && !written.is_empty() {
        let files: Vec<_> = written.iter().map(|path| path.display().to_string()).collect();
        let files = files.join(" and ");
        console::tell(format!(
            "What users typed is copied into {files}. Look for personal data before you share it."
        ));
    }
    Ok(Exit::Done)
}

fn tell_next(path: &Path, Learned { model, .. }: &Learned) {
    console::note(format!("\nWrote the model to {}.", path.display()));
    if !model.events().any(|event| model.event(event).has_check()) {
        console::note(
            "It has no checks yet: add `expect` or `output` to events, or use `run --record`.",
        );
    }
}
