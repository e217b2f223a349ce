//! `scentree score`

use super::args::{FormatArg, MeasureArg};
use super::console;
use super::exit::{Exit, Outcome};
use super::workspace::ModelArgs;
use crate::report::{Compared, ScoreReport, Side};

/// Show what each event weighs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree score model.yaml --measure risk")]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    measure: MeasureArg,
    #[command(flatten)]
    format: FormatArg,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let model = args.model.open()?.model;
    let models = args.measure.models(&model, &Default::default())?;
    let (scores, written) = models.score()?;
    let (report, unchanged) = (ScoreReport::new(&scores), written.as_ref().map(ScoreReport::new));
    let sides = written.as_ref().map(|written| Side::of_scores([written, &scores]));
    console::print(
        &Compared::new(&scores, &report, unchanged.as_ref().zip(sides)),
        args.format.format,
    )?;
    Ok(Exit::Done)
}
