//! What `check` finds in each kind of file.

use std::path::Path;

use super::{Loaded, model_of};
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::table::percent;
use crate::evidence::{Evidence, Ledger};
use crate::model::Model;
use crate::project::{Project, SystemKind};
use crate::run::rules::Session;
use crate::score::{ScoreOptions, score};
use crate::suite::Suite;

/// A summary of the file, and its warnings.
pub(crate) fn check(path: &Path) -> Result<(String, Vec<Diagnostic>), Error> {
    match Loaded::any(path)? {
        Loaded::Model(model) => check_model(&model),
        Loaded::Suite(suite) => check_suite(suite),
        Loaded::Rules(base) => {
            Session::new(&base).map_err(|error| error.in_file(path.display()))?;
            let warning = base.loop_warning().map(|warning| warning.in_file(path.display()));
            Ok((format!("a rule base with {}", base.summary()), Vec::from_iter(warning)))
        }
        Loaded::Goals(spec) => spec.check(),
        Loaded::Boundary(spec) => spec.check(),
        Loaded::Project(project) => check_project(&project),
        Loaded::Entry(entry) => Ok((format!("a project's {}", entry.kind()), Vec::new())),
        Loaded::Background(it) => {
            Ok((format!("background knowledge with {}", it.summary()), vec![]))
        }
        Loaded::Reviews(reviews) => {
            Ok((format!("a review file with {}", counted(reviews.len(), "decision")), Vec::new()))
        }
        Loaded::Results(results) => {
            let cases = counted(results.verdicts().len(), "case");
            Ok((format!("the results of {cases}"), Vec::new()))
        }
    }
}

fn check_model(model: &Model) -> Result<(String, Vec<Diagnostic>), Error> {
    let scores = score(model, &ScoreOptions::default())?;
    let unknown = model.events().filter(|&event| model.event(event).unknown).count();
    let summary = format!(
        "a {} with {} and {}; the ceiling is {}",
        if model.is_tree { "tree" } else { "state model" },
        counted(model.events().len() - unknown, "event"),
        counted(unknown, "unknown class"),
        percent(scores.ceiling()),
    );
    Ok((summary, model.warnings().iter().cloned().chain(scores.advice_on_the_measure()).collect()))
}

/// Reads all that the project names, but starts no system.
fn check_project(project: &Project) -> Result<(String, Vec<Diagnostic>), Error> {
    let model = super::model(&project.model)?;
    if let Some(SystemKind::Rules(path)) = project.system.as_ref().map(|system| &system.kind) {
        check(path)?;
    }
    if let Some(path) = project.system.as_ref().and_then(|it| it.service.chat_setup.as_ref()) {
        crate::run::load_chat_setup(path)?;
    }
    let (summary, warnings) = project.check(&score(&model, &ScoreOptions::default())?)?;
    Ok((summary, [model.warnings(), &warnings].concat()))
}

/// A suite that names its model is held against it.
fn check_suite(suite: Suite) -> Result<(String, Vec<Diagnostic>), Error> {
    if !suite.conflicts.is_empty() {
        return Err(Error::new(suite.conflicts.into_iter().map(Diagnostic::into_error).collect()));
    }
    let summary = format!("a suite with {}", suite.summary());
    let Some(model) = model_of(&suite)? else { return Ok((summary, Vec::new())) };
    let scenarios = score(&model, &ScoreOptions::default())?.scenarios;
    let ledger = Ledger::new(&scenarios, &Evidence::default().suite(suite))?;
    Ok((summary, [model.warnings(), &ledger.warnings(&scenarios)].concat()))
}
