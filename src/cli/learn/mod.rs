//! `scentree learn`

mod log;

pub(super) use self::log::LogArgs;
use super::exit::Outcome;
use crate::diagnostic::Diagnostic;

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {}

pub(super) fn execute(_: &Args) -> Outcome {
    Err(Diagnostic::error("this command is not available").into())
}
