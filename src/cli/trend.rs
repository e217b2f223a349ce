//! `scentree snapshot` and `scentree trend`

use super::args::{FormatArg, name};
use super::console;
use super::evidence::FilterArgs;
use super::exit::{Exit, Outcome};
use super::workspace::ProjectArg;
use crate::base::table::percent;
use crate::evidence::status;
use crate::project::{Entry, Snapshot, Trend};
use crate::score::{ScoreOptions, score};

/// Keep a project's figures of today, for `trend`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree snapshot sprint-12")]
pub(super) struct SnapshotArgs {
    /// What `trend` calls it
    #[arg(value_parser = name)]
    name: String,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    project: ProjectArg,
}

/// Show why the confidence changed between a project's snapshots
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree trend --format csv")]
pub(super) struct Args {
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    project: ProjectArg,
}

pub(super) fn snapshot(args: &SnapshotArgs) -> Outcome {
    let (project, model) = args.project.open()?;
    let scores = score(&model, &ScoreOptions::default())?;
    let (evidence, warnings) = project.gather(args.filter.filter(Some(&project)), Vec::new())?;
    let status = status(&scores, &evidence)?;
    console::warn(&[warnings, status.warnings(), status.ledger.gaps.warnings()].concat());
    let snapshot = Snapshot::take(&args.name, &status, &project.evidence.snapshots()?.0)?;
    let path = project.evidence.add(&Entry::Snapshot(snapshot))?;
    let confidence = percent(status.confidence());
    console::note(format!("Kept a confidence of {confidence} in {}.", path.display()));
    Ok(Exit::Done)
}

pub(super) fn execute(args: &Args) -> Outcome {
    let (project, model) = args.project.open()?;
    let (snapshots, warnings) = project.evidence.snapshots()?;
    console::warn(&warnings);
    console::print(&Trend::new(snapshots, &model), args.format.format)?;
    Ok(Exit::Done)
}
