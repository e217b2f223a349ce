//! `scentree analyze`

use std::path::PathBuf;

use super::args::FormatArg;
use super::console;
use super::exit::{Exit, Outcome};
use crate::base::format;
use crate::base::overwrite::{Outputs, Own};
use crate::kinds::Loaded;
use crate::methods::robustness::Analysis;

/// Say whether a suite and a rule base are fit for `torture`
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  scentree analyze suite.yaml --rules rules.yaml -o background.yaml"
)]
pub(super) struct Args {
    /// The cases
    suite: PathBuf,
    /// The rule base that they test: YAML, JSON or .d3web
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Write the important and the ambivalent inputs, to be edited for `torture --background`
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file even if it was edited
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    format: FormatArg,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let suite = Loaded::suite(&args.suite)?;
    console::warn(&suite.conflicts);
    let base = args.rules.as_deref().map(Loaded::rules).transpose()?;
    let analysis = Analysis::new(&suite, base.as_deref())?;
    let background = analysis.proposal.background();
    if let Some(path) = &args.output {
        let otherwise = "it differs from this proposal, and may have been edited";
        let own = Own { test: &|path| format::holds(path, &background), otherwise };
        let mut outputs = Outputs::new(args.rules.iter().chain([&args.suite]), args.force);
        outputs.claim_document(path, own)?.save(&background)?;
    }
    console::print(&analysis, args.format.format)?;
    if let Some(path) = &args.output {
        console::note(format!("\nWrote {} to {}.", background.summary(), path.display()));
    }
    Ok(Exit::Done)
}
