//! The command line: arguments, printing and exit codes.

mod analyze;
mod args;
mod boundary;
mod check;
mod console;
mod draw;
mod evidence;
mod excerpt;
mod exit;
mod explore;
mod export;
mod goals;
mod help;
mod import;
mod init;
mod judging;
mod learn;
mod next_plan;
mod plan;
mod record;
mod report;
mod request;
mod results_flag;
mod review;
mod run;
mod schema;
mod score;
mod spinner;
mod status;
mod system;
mod torture;
mod tradeoff;
mod trend;
mod usage;
mod workspace;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use self::exit::{Exit, Outcome};
use crate::base::interrupt;

/// Plans, runs and measures tests for systems that cannot be tested exhaustively.
#[derive(Parser)]
#[command(name = "scentree", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Leave only warnings and errors on standard error
    #[arg(short, long, global = true, help_heading = None, display_order = 100)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Schema(schema::Args),
    Score(score::Args),
    Plan(plan::Args),
    Tradeoff(tradeoff::Args),
    Run(Box<run::Args>),
    Status(status::Args),
    Report(Box<report::Args>),
    Evidence(record::Args),
    Snapshot(trend::SnapshotArgs),
    Trend(trend::Args),
    Draw(Box<draw::Args>),
    Review(Box<review::Args>),
    Learn(Box<learn::Args>),
    Import(import::Args),
    Export(Box<export::Args>),
    Explore(explore::Args),
    Analyze(Box<analyze::Args>),
    Torture(Box<torture::Args>),
    Goals(Box<goals::Args>),
    Boundary(Box<boundary::Args>),
    Completions(help::CompletionsArgs),
    Man(help::ManArgs),
}

impl Command {
    fn execute(self) -> Outcome {
        match self {
            Self::Init(args) => init::execute(&args),
            Self::Check(args) => check::execute(&args),
            Self::Schema(args) => schema::execute(&args),
            Self::Score(args) => score::execute(&args),
            Self::Plan(args) => plan::execute(&args),
            Self::Tradeoff(args) => tradeoff::execute(&args),
            Self::Run(args) => run::execute(&args),
            Self::Status(args) => status::execute(&args),
            Self::Report(args) => report::execute(&args),
            Self::Evidence(args) => record::execute(&args),
            Self::Snapshot(args) => trend::snapshot(&args),
            Self::Trend(args) => trend::execute(&args),
            Self::Draw(args) => draw::execute(&args),
            Self::Review(args) => review::execute(&args),
            Self::Learn(args) => learn::execute(&args),
            Self::Import(args) => import::execute(&args),
            Self::Export(args) => export::execute(&args),
            Self::Explore(args) => explore::execute(&args),
            Self::Analyze(args) => analyze::execute(&args),
            Self::Torture(args) => torture::execute(&args),
            Self::Goals(args) => goals::execute(&args),
            Self::Boundary(args) => boundary::execute(&args),
            Self::Completions(args) => help::completions(&args, Cli::command()),
            Self::Man(args) => help::man(&args, Cli::command()),
        }
    }
}

/// The `scentree` binary. It is not part of the library's API.
pub fn main() -> ExitCode {
    interrupt::allow_handling();
    let words = Vec::from_iter(std::env::args_os());
    let parsed = results_flag::parse(&words).map_err(|message| match message.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let again = usage::arranged(Cli::command(), &words).try_get_matches_from(&words);
            again.err().filter(|it| it.kind() == message.kind()).unwrap_or(message)
        }
        _ => message,
    });
    let outcome = parsed.map_or_else(exit::instead, |Cli { command, quiet }| {
        console::set_quiet(quiet);
        if !quiet {
            spinner::start();
        }
        command.execute()
    });
    spinner::stop();
    let mut exit = outcome.unwrap_or_else(|failure| {
        console::tell(&failure.message);
        failure.exit
    });
    if interrupt::has_ended_a_search() {
        console::tell("interrupted: this is the best that the search had found");
        exit = Exit::Incomplete;
    }
    ExitCode::from(exit as u8)
}
