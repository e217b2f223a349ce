//! `scentree boundary`

mod generate;
mod rows;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::rows::{LimitArg, RowArgs};
use super::args::{FormatArg, duration};
use super::console;
use super::exit::{Exit, Outcome};
use crate::base::diagnostic::Error;
use crate::kinds::Loaded;
use crate::methods::boundary::network::{Network, Solution};
use crate::methods::boundary::report::{NetworkReport, ReasoningReport, TablesReport};
use crate::methods::boundary::{Scenario, Spec, Theory, mutate, reason};

/// Generate boundary tests for qualitative constraints
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree boundary table spec.yaml
  scentree boundary tests spec.yaml --level interactions -o suite.yaml
  scentree run suite.yaml --cmd 'python3 reasoner.py'")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Reason(ReasonArgs),
    Table(TableArgs),
    Tests(generate::Args),
    Mutate(MutateArgs),
    Network(NetworkArgs),
}

/// Apply the constraints to a scenario; exit with 1 on a contradiction
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree boundary reason spec.yaml scenario.yaml")]
struct ReasonArgs {
    /// The relations and constraints
    spec: PathBuf,
    /// The objects, and what holds of them
    scenario: PathBuf,
    #[command(flatten)]
    format: FormatArg,
}

/// Show the decision tables and the merged matrix of each set expression
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree boundary table spec.yaml --consistency path --k 2")]
struct TableArgs {
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    format: FormatArg,
}

/// Plant faults in the constraints, and show which levels of tests notice them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree boundary mutate spec.yaml")]
struct MutateArgs {
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    limit: LimitArg,
    #[command(flatten)]
    format: FormatArg,
}

/// Narrow a network of Allen or RCC8 relations; exit with 1 if it has no solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree boundary network schedule.yaml")]
struct NetworkArgs {
    /// The nodes and edges, in YAML or JSON
    file: PathBuf,
    /// How long to search for a solution
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    time_limit: Duration,
    #[command(flatten)]
    format: FormatArg,
}

pub(super) fn execute(args: &Args) -> Outcome {
    match &args.command {
        Command::Reason(args) => {
            let theory = &load(&args.spec)?;
            let reasoning = &reason(theory, Scenario::load(&args.scenario, theory)?)?;
            console::print(&ReasoningReport { theory, reasoning }, args.format.format)?;
            Ok(if reasoning.is_contradicted() { Exit::Failed } else { Exit::Done })
        }
        Command::Table(args) => {
            let theory = &load(&args.rows.spec)?;
            let subjects = &args.rows.subjects(theory)?;
            console::print(&TablesReport { theory, subjects }, args.format.format)?;
            Ok(Exit::Done)
        }
        Command::Tests(args) => generate::execute(args),
        Command::Mutate(args) => {
            let theory = &load(&args.rows.spec)?;
            let subjects = &args.rows.subjects(theory)?;
            console::print(&mutate(theory, subjects, args.limit.max_tests)?, args.format.format)?;
            Ok(Exit::Done)
        }
        Command::Network(args) => {
            let (network, warnings) = &Network::load(&args.file)?;
            console::warn(warnings);
            let analysis = &network.analyse(args.time_limit);
            console::print(&NetworkReport { network, analysis }, args.format.format)?;
            Ok(match analysis.solution {
                Solution::Found(_) => Exit::Done,
                Solution::None => Exit::Failed,
                Solution::Unknown => Exit::Incomplete,
            })
        }
    }
}

fn load(path: &Path) -> Result<Theory, Error> {
    let read = |document| Ok(Loaded::Boundary(Spec::from_document(document, path)?.into()));
    match Loaded::or_else(path, read)? {
        Loaded::Boundary(spec) => theory_of(*spec),
        other => Err(other.is_not("a boundary specification", path)),
    }
}

/// Refuses a scenario or a network, and prints the warnings of a specification.
pub(super) fn theory_of(spec: Spec) -> Result<Theory, Error> {
    let (theory, warnings) = spec.into_theory()?;
    console::warn(&warnings);
    Ok(theory)
}
