//! `scentree init`

mod starter;

use std::path::{Path, PathBuf};

use self::starter::{STARTERS, Starter};
use super::args::{load_model, one_of};
use super::console;
use super::exit::{Exit, Outcome};
use crate::base::diagnostic::Error;
use crate::base::format::Syntax;
use crate::base::overwrite::{Outputs, Own};
use crate::base::text::read_text;
use crate::model::write::ModelFile;
use crate::project::FILE_NAME;
use crate::score::{ScoreOptions, score};

const PROJECT: &str = include_str!("project.yaml");

/// Write a commented starter model, or set up a project
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  scentree init model.yaml\n  scentree init --for service\n  scentree init --project"
)]
pub(super) struct Args {
    /// Where to write it; a .json file has no comments
    #[arg(default_value = "model.yaml")]
    file: PathBuf,
    /// The starter: a tree with a stand-in rule base, a web service, or a chat bot
    #[arg(long = "for", value_name = "SYSTEM", default_value = "rules", ignore_case = true, value_parser = one_of(&STARTERS))]
    starter: Starter,
    /// Also set up a project in this folder, with scentree.yaml; a model that exists is kept
    #[arg(long)]
    project: bool,
    /// Replace the file if it exists; with --project, only scentree.yaml
    #[arg(long)]
    force: bool,
}

pub(super) fn execute(args: &Args) -> Outcome {
    if args.project { start_project(args) } else { start_model(args) }
}

/// Returns the starter's companion, unless another file has its name.
fn write_starter(args: &Args, force: bool) -> Result<Option<PathBuf>, Error> {
    let (path, Starter { model, companion, .. }) = (&args.file, args.starter);
    let mut output = Outputs::new([""; 0], force).claim_document(path, Own::NEVER)?;
    match Syntax::for_writing(path)? {
        Syntax::Yaml => output.write_text(model)?,
        Syntax::Json => {
            ModelFile::parse("starter".into(), model, Syntax::Yaml)?.save(&mut output)?
        }
    }
    let Some((name, text)) = companion else { return Ok(None) };
    let beside = path.with_file_name(name);
    // `--force` covers only the file that the user named.
    if !beside.exists() {
        Outputs::new([""; 0], false).claim(&beside, Own::NEVER)?.write_text(text)?;
    }
    Ok(read_text(&beside).is_ok_and(|there| there == text).then_some(beside))
}

/// The end of a sentence that says what was written, and the word that leads to the commands.
fn and_then(starter: Starter, companion: Option<&Path>) -> String {
    match companion {
        Some(path) => format!(", with {} as {}. Try", quoted(path), starter.role),
        None => ". Put in your own requests and address, then try".into(),
    }
}

fn start_project(args: &Args) -> Outcome {
    let mut output = Outputs::new([""; 0], args.force).claim(Path::new(FILE_NAME), Own::NEVER)?;
    let is_new = !args.file.exists();
    let companion = if is_new { write_starter(args, false)? } else { None };
    let ceiling = score(&load_model(&args.file)?, &ScoreOptions::default())?.ceiling();
    let confidence = (ceiling * 100.0).floor().min(80.0);
    let keys = args.starter.system(companion.as_deref(), as_yaml);
    let system = keys.as_ref().map_or("# system: {cmd: python3 adapter.py}".into(), |keys| {
        let keys = Vec::from_iter(keys.iter().map(|(key, value)| format!("{key}: {value}")));
        format!("system: {{{}}}", keys.join(", "))
    });
    let text = PROJECT
        .replace("confidence: 80%", &format!("confidence: {confidence}%"))
        .replace("system: {rules: rules.yaml}", &system)
        .replace("model: model.yaml", &format!("model: {}", as_yaml(&args.file)));
    output.write_text(&text)?;
    let model = quoted(&args.file);
    console::note(match keys.filter(|_| is_new) {
        Some(_) => format!(
            "Wrote {FILE_NAME} and {model}{}:
  scentree plan
  scentree run
  scentree status",
            and_then(args.starter, companion.as_deref())
        ),
        None => format!(
            "Wrote {FILE_NAME} for {model}. Name your `system` in it, then try:\n  scentree plan"
        ),
    });
    Ok(Exit::Done)
}

/// A path from the working folder, as a value of YAML that means the same on every machine.
fn as_yaml(path: &Path) -> String {
    let relative =
        std::env::current_dir().ok().and_then(|here| pathdiff::diff_paths(here.join(path), here));
    let path = relative
        .as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    if is_plain { path } else { serde_json::Value::from(path).to_string() }
}

fn start_model(args: &Args) -> Outcome {
    let companion = write_starter(args, args.force)?;
    let path = quoted(&args.file);
    let flag = |(key, value): (&str, String)| format!("--{} {value} ", key.replace('_', "-"));
    console::note(match args.starter.system(companion.as_deref(), quoted) {
        Some(keys) => format!(
            "Wrote {path}{}:
  scentree plan {path} --target 80% -o suite.yaml
  scentree run suite.yaml {}-o results.json
  scentree report {path} --results results.json -o report.html",
            and_then(args.starter, companion.as_deref()),
            String::from_iter(keys.into_iter().map(flag))
        ),
        None => format!("Wrote {path}. Edit it, then try:\n  scentree plan {path} --target 80%"),
    });
    Ok(Exit::Done)
}

/// A path as it can be pasted into a shell.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).map_or_else(|_| path.to_string(), String::from)
}
