//! `scentree status`

use std::path::PathBuf;

use super::args::{FormatArg, MeasureArg, load_model, share};
use super::console;
use super::evidence::EvidenceArgs;
use super::exit::{self, Outcome};
use crate::status::status;

/// Report the confidence earned
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  scentree status model.yaml --results results.json --fail-under 80%"
)]
pub(super) struct Args {
    /// A tree or a state model, in YAML or JSON
    model: PathBuf,
    /// Exit with 1 if the confidence is below this
    #[arg(long, value_name = "SHARE", value_parser = share)]
    fail_under: Option<f64>,
    #[command(flatten)]
    measure: MeasureArg,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    evidence: EvidenceArgs,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let model = load_model(&args.model)?;
    let scores = args.measure.score(&model)?;
    let status = status(&scores, &args.evidence.load(&model)?)?;
    console::warn(&status.warnings());
    console::warn(&status.ledger.gaps());
    console::print(&status, args.format.format)?;
    Ok(exit::gate(status.confidence(), args.fail_under))
}
