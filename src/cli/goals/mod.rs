//! `scentree goals`, and the flags of other commands that concern goals.

mod draw;
mod precompile;
mod recogniser;
mod run;
mod verify;

use std::path::Path;
use std::time::Duration;

pub(super) use self::draw::DrawArgs;
pub(super) use self::run::RunArgs;
use super::console;
use super::exit::{Exit, Failure, Outcome};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::interrupt;
use crate::interop::import::Import;
use crate::kinds::Loaded;
use crate::methods::goals::{self, FeedError, Halt, Notice, Oracle, Spec};
use crate::model::write::StateModel;
use crate::run::ProcessSystem;

/// Check that a system reaches its results by the right plan
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree goals precompile src -o build --template python
  scentree goals verify atm.xml --cmd 'python3 build/atm.py'
  scentree goals recogniser atm.xml --to clips -o atm.clp")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Precompile(precompile::Args),
    Verify(Box<verify::Args>),
    #[command(alias = "recognizer")]
    Recogniser(recogniser::Args),
}

pub(super) fn execute(args: &Args) -> Outcome {
    match &args.command {
        Command::Precompile(args) => precompile::execute(args),
        Command::Verify(args) => verify::execute(args),
        Command::Recogniser(args) => recogniser::execute(args),
    }
}

/// Loads a specification, and prints its warnings.
fn load(path: &Path) -> Result<Box<Spec>, Error> {
    let as_spec = |document| Spec::from_document(document).map(Loaded::Goals);
    match Loaded::or_else(path, as_spec)? {
        Loaded::Goals(spec) => {
            console::warn(&spec.warnings);
            Ok(spec)
        }
        other => Err(other.is_not(Spec::KIND, path)),
    }
}

#[derive(clap::Args)]
pub(super) struct PlanArg {
    /// The goal plan to follow, by its name or goal [default: any that is no part of another]
    #[arg(id = "goal_plan", long = "plan", value_name = "NAME")]
    name: Option<String>,
}

impl PlanArg {
    /// The plan as a state model, for `import`.
    pub fn import(&self, spec: &Spec, import: &Import) -> Result<StateModel, Error> {
        import.require_alone(Spec::KIND, &import.files[0])?;
        console::warn(&spec.warnings);
        Ok(goals::model(spec, &spec.some_plans(self.name.as_deref())?)?)
    }
}

#[derive(clap::Args)]
struct OracleArg {
    /// A shell command that starts a process to judge each goal
    #[arg(id = "oracle", long = "oracle", value_name = "COMMAND")]
    command: Option<String>,
}

impl OracleArg {
    fn oracle(&self, timeout: Duration) -> Option<Oracle> {
        Some(Oracle::new(ProcessSystem::new(self.command.as_ref()?).timeout(timeout)))
    }
}

/// A process has a group of its own, so Ctrl-C reaches only scentree, which then has to end it.
fn watch_for_interrupts(has_process: bool) -> Result<(), Diagnostic> {
    if has_process { interrupt::watch() } else { Ok(()) }
}

fn print_notice(notice: Notice) {
    match notice {
        Notice::Note(note) => console::note(format!("{note}\n")),
        Notice::Mismatch(mismatch) => console::tell(format!("{mismatch}\n")),
        Notice::Warnings(warnings) => console::warn(warnings),
    }
}

impl From<FeedError> for Failure {
    fn from(error: FeedError) -> Self {
        let message = match error {
            FeedError::Halt(Halt::Input(error)) => return error.into(),
            FeedError::Halt(Halt::Oracle(error)) => Self::from(error).message,
            FeedError::Interrupted => "interrupted".into(),
            FeedError::BrokenOff(error, cause) => {
                format!("{}\n{cause}", Self::from(*error).message)
            }
        };
        Self { exit: Exit::Incomplete, message }
    }
}
