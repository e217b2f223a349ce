//! `scentree status`

use std::path::PathBuf;

use super::args::{FormatArg, ScoreArgs, share};
use super::console;
use super::evidence::EvidenceArgs;
use super::exit::{self, Exit, Outcome};
use super::next_plan::NextPlanArgs;
use super::workspace::ModelArgs;
use crate::base::diagnostic::Diagnostic;
use crate::evidence::status;
use crate::learn::Backtest;
use crate::report::learn::WithLog;
use crate::report::project::WithDone;
use crate::report::{Compared, NextPlan, Side, WithTrust};

/// Report the confidence earned
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree status --gate
  scentree status model.yaml --results results.json --fail-under 80%
  scentree status model.yaml --results results.json --sensitivity
  scentree status model.yaml --results results.json --log last-week.csv")]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Exit with 1 if the confidence is below this
    #[arg(long, value_name = "SHARE", value_parser = share)]
    fail_under: Option<f64>,
    /// Exit with 1 unless the project's `done` is met, and with 3 if the newest run is incomplete
    #[arg(long)]
    gate: bool,
    /// Measure the confidence on the sessions of a usage log that the model has not seen
    #[arg(long, value_name = "LOG")]
    log: Option<PathBuf>,
    /// Say how much the confidence, and the next plan, rest on guesses
    #[arg(long)]
    sensitivity: bool,
    #[command(flatten)]
    measure: ScoreArgs,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    evidence: EvidenceArgs,
    #[command(flatten)]
    next: NextPlanArgs,
}

pub(super) fn execute(args: &Args) -> Outcome {
    if args.next.is_given() && !args.sensitivity {
        let message = "`--uncertainty`, `--seed` and the flags of `plan` go with `--sensitivity`";
        return Err(Diagnostic::error(message).with_help("add it, or remove them").into());
    }
    let workspace = args.model.open()?;
    let models = args.measure.models(&workspace.model, &args.next.constraints.costs())?;
    let (scores, written) = models.score()?;
    let evidence = args.evidence.load_in(&workspace, args.log.as_deref())?;
    let before = written.as_ref().map(|written| status(written, &evidence)).transpose()?;
    let status = status(&scores, &evidence)?;
    let criteria = workspace.criteria(&status);
    if args.gate && criteria.is_empty() {
        let help = "name no model, and add such as `done: {confidence: 90%}` to scentree.yaml";
        return Err(Diagnostic::error("`--gate` needs a project's `done`").with_help(help).into());
    }
    console::warn(&status.warnings());
    console::warn(&status.ledger.gaps.warnings());
    let log = args.log.as_ref().map(|path| args.evidence.log_args().read(path)).transpose()?;
    let is_passed = |node| status.ledger.is_passed(node);
    let backtest = log.map(|log| Backtest::new(&scores, is_passed, &log, |_| true)).transpose()?;
    let (report, old_criteria) = (
        WithDone { report: &status, criteria: &criteria },
        before.as_ref().map(|it| workspace.criteria(it)),
    );
    let unchanged = before
        .as_ref()
        .zip(old_criteria.as_deref())
        .map(|(report, criteria)| WithDone { report, criteria });
    let sides = before.as_ref().map(|before| [before, &status].map(Side::of_status));
    let report = Compared::new(&scores, &report, unchanged.as_ref().zip(sides));
    let report = WithLog { report: &report, claimed: status.confidence(), backtest };
    let next =
        args.sensitivity.then(|| args.next.plan(&workspace, &status, &evidence)).transpose()?;
    let trust = next.as_ref().map(NextPlan::trust);
    console::print(&WithTrust { report: &report, trust }, args.format.format)?;
    let verdict = next.as_ref().map_or(Exit::Done, |next| args.next.verdict(next));
    let verdict = verdict.max(exit::gate(status.confidence(), args.fail_under));
    let gate = if args.gate { exit::done(&criteria, &status) } else { Exit::Done };
    workspace.advise(before.as_ref().unwrap_or(&status), &evidence);
    Ok(verdict.max(gate))
}
