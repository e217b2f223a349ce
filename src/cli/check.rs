//! `scentree check`

use std::path::PathBuf;

use super::console;
use super::exit::{Exit, Outcome};
use crate::base::diagnostic::counted;
use crate::kinds::check;

/// Report every mistake in a model, a suite or any other of its files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree check model.yaml suite.yaml")]
pub(super) struct Args {
    /// The files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let mut exit = Exit::Done;
    for path in &args.files {
        match check(path) {
            Ok((summary, warnings)) => {
                warnings
                    .iter()
                    .for_each(|warning| console::tell(format!("{}\n", warning.for_command())));
                console::print_line(format!("{}: ok, {summary}", path.display()))?;
            }
            Err(error) => {
                let count = error.diagnostics().iter().filter(|found| found.is_error()).count();
                console::tell(format!(
                    "{}\n\n{}: {}",
                    super::excerpt::shown(&error),
                    path.display(),
                    counted(count, "error")
                ));
                exit = Exit::BadInput;
            }
        }
    }
    Ok(exit)
}
