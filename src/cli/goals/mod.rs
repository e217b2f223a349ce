//! `scentree goals`

use super::exit::Outcome;
use crate::diagnostic::Diagnostic;

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {}

pub(super) fn execute(_: &Args) -> Outcome {
    Err(Diagnostic::error("this command is not available").into())
}

/// The flags of `import` that concern a goal specification.
#[derive(clap::Args)]
pub(super) struct ImportArgs {}

impl ImportArgs {
    /// The model to save, and its summary.
    pub fn model(
        &self,
        _: &crate::goals::Spec,
    ) -> Result<(impl serde::Serialize + use<>, String), crate::diagnostic::Error> {
        Ok(((), String::new()))
    }
}
