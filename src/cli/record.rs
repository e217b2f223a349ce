//! `scentree evidence`

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Subcommand;

use super::args::{FormatArg, name};
use super::console;
use super::evidence::FilterArgs;
use super::exit::{Exit, Outcome};
use super::workspace::ProjectArg;
use crate::base::diagnostic::{Diagnostic, Error, counted, some_of};
use crate::base::{files, text};
use crate::evidence::Verdict;
use crate::project::{Entry, ExpiryEntry, Intake, Label, Listing, Project, time};
use crate::score::{ScoreOptions, Scores, score};

/// Add to a project's evidence, expire it, or list it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree evidence add report.xml --build 1.4
  scentree evidence expire tag:payments --why 'new provider'
  scentree evidence list")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Add(AddArgs),
    Expire(ExpireArgs),
    List(ListArgs),
}

/// Add results, JUnit reports or filled-in sheets, as one run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree evidence add report.xml run.xlsx --build 1.4")]
struct AddArgs {
    /// The files; reports may also come in folders and ZIP archives
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The version of the system that was tested
    #[arg(long, value_name = "B", value_parser = name)]
    build: Option<String>,
    /// When the tests ran, such as 2030-01-31T12:00:00Z [default: what the files say]
    #[arg(long, value_name = "TIME", value_parser = time::past)]
    at: Option<SystemTime>,
    #[command(flatten)]
    project: ProjectArg,
}

/// Stop counting the passes of events whose code has changed; failures stay
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree evidence expire tag:payments --why 'new provider'
  git diff --name-only v1.3 | scentree evidence expire --changed - --why 'release 1.4'")]
struct ExpireArgs {
    /// An event's id, tag:NAME, or all
    #[arg(value_name = "X", required_unless_present = "changed")]
    selectors: Vec<String>,
    /// A list of changed paths, or - for standard input; the project's `sources` give their events
    #[arg(long, value_name = "FILE")]
    changed: Option<PathBuf>,
    /// The reason, which is kept
    #[arg(long, value_name = "TEXT", value_parser = name)]
    why: String,
    /// Expire the passes before this time [default: the present time]
    #[arg(long, value_name = "TIME", value_parser = time::past)]
    at: Option<SystemTime>,
    #[command(flatten)]
    project: ProjectArg,
}

/// Show each entry, and what it still contributes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scentree evidence list --format json")]
struct ListArgs {
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    project: ProjectArg,
}

pub(super) fn execute(args: &Args) -> Outcome {
    match &args.command {
        Command::Add(args) => add(args),
        Command::Expire(args) => expire(args),
        Command::List(args) => list(args),
    }
}

fn add(args: &AddArgs) -> Outcome {
    let (project, model) = args.project.open()?;
    let suites = project.load_suites(&model)?.suites;
    let label = Label { build: args.build.as_deref(), time: args.at };
    let mut intake = Intake::read(&project, &args.files, label, (&model, &suites))?;
    console::warn(&intake.warnings);
    for path in &intake.repeated {
        let message = format!("{} is in the evidence already, and is not added", path.display());
        let help = "if it gives no time, and its tests did run again, give another `--build`";
        console::warn(&[Diagnostic::warning(message).with_help(help)]);
    }
    let entries = intake.store()?;
    for (path, results) in &entries {
        let cases = counted(results.verdicts().len(), "case");
        let failed: usize = [Verdict::Failed, Verdict::Flaky, Verdict::Error]
            .map(|it| results.count(it))
            .iter()
            .sum();
        let failed = if failed == 0 { "none".into() } else { failed.to_string() };
        console::note(format!("Added {cases}, of which {failed} failed, as {}.", path.display()));
    }
    if entries.is_empty() && intake.repeated.is_empty() {
        return Err(Diagnostic::error("nothing was added to the evidence").into());
    }
    Ok(Exit::Done)
}

fn expire(args: &ExpireArgs) -> Outcome {
    let (project, model) = args.project.open()?;
    let scores = score(&model, &ScoreOptions::default())?;
    let changed = args.changed.as_ref().map(|list| touched(list, &project, &scores)).transpose()?;
    let selectors = [args.selectors.clone(), changed.unwrap_or_default()].concat();
    if selectors.is_empty() {
        console::note("Nothing has expired.");
        return Ok(Exit::Done);
    }
    let (names, time) =
        (selectors.iter().map(String::as_str), args.at.unwrap_or_else(SystemTime::now));
    let expiry = ExpiryEntry::new(names, &scores.scenarios, &args.why, time)?;
    let path = project.evidence.add(&Entry::Expiry(expiry))?;
    let names = some_of(&selectors, selectors.len());
    console::note(format!("Expired the passes of {names}, in {}.", path.display()));
    Ok(Exit::Done)
}

/// The selectors of `sources` that the changed paths in `list` touch.
fn touched(list: &Path, project: &Project, scores: &Scores) -> Result<Vec<String>, Error> {
    if project.sources.selectors().len() == 0 {
        let error =
            Diagnostic::error("`--changed` needs `sources`").in_file(project.path.display());
        return Err(error
            .with_help(r#"add such as `sources: {"tag:payments": [src/pay/**]}`"#)
            .into());
    }
    project.check_sources(scores)?;
    let mut bytes = Vec::new();
    let read = match list == Path::new("-") {
        true => {
            super::spinner::stop();
            io::stdin().read_to_end(&mut bytes).and_then(|_| text::decode(bytes))
        }
        false => text::read_text(list),
    };
    let paths = read.map_err(|error| files::failure("read", list, &error))?;
    let (selectors, strays) = project.sources.touched_by(&paths, project.folder());
    if !strays.is_empty() {
        let (count, names) =
            (counted(strays.len(), "changed path"), some_of(&strays, strays.len()));
        console::note(format!("`sources` has no pattern for {count}: {names}."));
    }
    Ok(selectors)
}

fn list(args: &ListArgs) -> Outcome {
    let (project, model) = args.project.open()?;
    let scores = score(&model, &ScoreOptions::default())?;
    let (listing, warnings) = Listing::new(&project, &scores, args.filter.filter(Some(&project)))?;
    console::warn(&warnings);
    console::print(&listing, args.format.format)?;
    Ok(Exit::Done)
}
