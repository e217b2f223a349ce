//! The suite to run: as it is given, or planned from a model.

use super::Args;
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::files::same_file;
use crate::base::table::percent;
use crate::cli::args::{load_model, model_of};
use crate::cli::console;
use crate::cli::exit::Failure;
use crate::cli::workspace::Workspace;
use crate::kinds::Loaded;
use crate::plan::plan;
use crate::project::FILE_NAME;
use crate::score::Scores;
use crate::suite::Suite;
use crate::suite::review::Reviews;

fn misuse<T>(message: &str, help: &str) -> Result<T, Error> {
    Err(Diagnostic::error(message).with_help(help).into())
}

pub(super) struct Input {
    /// Nothing, if it is to be planned.
    pub suite: Option<Suite>,
    /// Those of a project's suites. A single file has its own beside it.
    pub reviews: Option<Reviews>,
    /// Where a model is known.
    pub workspace: Option<Workspace>,
}

pub(super) fn load(args: &Args) -> Result<Input, Error> {
    let Some(file) = &args.file else { return of_project(args) };
    let suite = match Loaded::any(file)? {
        Loaded::Model(_) if args.model.is_some() => {
            return misuse("`--model` goes with a suite, and this is a model", "remove it");
        }
        Loaded::Model(_) if args.outputs.record && args.outputs.record_to.is_none() => {
            let message = format!("will not record into {}: it is a model", file.display());
            return misuse(&message, "name another file with `--record-to`");
        }
        Loaded::Model(model) => {
            args.project.ignore();
            console::warn(model.warnings());
            let workspace = Some(Workspace { model: *model, project: None });
            return Ok(Input { suite: None, reviews: None, workspace });
        }
        Loaded::Suite(suite) => suite,
        other => return Err(other.is_not("a suite", file)),
    };
    let workspace = workspace_of(&suite, args)?;
    let needs_confidence =
        args.fail_under.is_some() || args.measure.is_given() || args.has_request();
    if workspace.is_none() && needs_confidence {
        return misuse("without a model there is no confidence", "name one with `--model`");
    }
    // A system that keeps what it learns may well answer the same findings differently.
    if !args.selection.no_reset {
        console::warn(&suite.conflicts);
    }
    Ok(Input { suite: Some(suite), reviews: None, workspace })
}

/// A suite that is run on a system of its own is no part of a project, unless one is named.
fn workspace_of(suite: &Suite, args: &Args) -> Result<Option<Workspace>, Error> {
    let alone = |model| Workspace { model, project: None };
    if let Some(path) = &args.model {
        args.project.ignore();
        return Ok(Some(alone(load_model(path)?)));
    }
    let is_wanted = !args.system.is_given() || args.project.project.is_some();
    let Some(project) = is_wanted.then(|| args.project.find()).transpose()?.flatten() else {
        return Ok(model_of(suite)?.map(alone));
    };
    let other = suite.model.as_ref().filter(|it| it.exists() && !same_file(it, &project.model));
    if let Some(other) = other {
        let message =
            format!("this suite is for {}, and not for the project's model", other.display());
        return misuse(&message, "to run it outside the project, name a system, as with `--cmd`");
    }
    Workspace::of(load_model(&project.model)?, project).map(Some)
}

/// All the suites of the project, as one.
fn of_project(args: &Args) -> Result<Input, Error> {
    if args.model.is_some() || args.outputs.records() {
        return misuse("`--model` and recording go with one suite", "name the suite");
    }
    let Some(project) = args.project.find()? else {
        let message =
            format!("no SUITE or MODEL is given, and there is no {FILE_NAME} here or above");
        return misuse(&message, "name one, or set up a project with `scentree init --project`");
    };
    let model = load_model(&project.model)?;
    let suites = project.load_suites(&model)?;
    let gets_checks = args.expect_from.is_some() || args.traces.file().is_some();
    let (suite, reviews) = suites.as_one(gets_checks)?;
    if suite.cases.is_empty() {
        return match suites.suites.iter().all(|suite| suite.cases.is_empty()) {
            true => misuse("the project has no cases yet", "`scentree plan` writes them"),
            false => misuse(
                "the run has nothing to check: no step has a check, such as `expect` or `output`",
                "add them, or test by hand: `scentree export SUITE -o run.xlsx`, then `scentree evidence add run.xlsx`",
            ),
        };
    }
    if !args.selection.no_reset {
        console::warn(&suite.conflicts);
    }
    let workspace = Some(Workspace { model, project: Some((project, suites)) });
    Ok(Input { suite: Some(suite), reviews: Some(reviews), workspace })
}

/// Plans the suite if there is none, and gives it the checks of `--expect-from`.
pub(super) fn complete(
    args: &Args,
    suite: Option<Suite>,
    scores: Option<&Scores>,
) -> Result<Suite, Failure> {
    let mut suite = match (suite, scores) {
        (None, Some(scores)) => planned_suite(args, scores)?,
        (suite, _) => suite.ok_or_else(|| Diagnostic::error("there is nothing to run"))?,
    };
    if let Some(path) = &args.expect_from {
        let left = suite.take_checks_from(&Loaded::suite(path)?);
        if left > 0 && !args.outputs.records() {
            let message =
                format!("{} has no expectation for {}", path.display(), counted(left, "step"));
            let help = "none of its cases has the same findings up to there; \
                        `--record` takes the system's answers";
            console::warn(&[Diagnostic::warning(message).with_help(help)]);
        }
    }
    Ok(suite)
}

fn planned_suite(args: &Args, scores: &Scores) -> Result<Suite, Failure> {
    let plan = plan(
        scores,
        &args.goal.options(&args.constraints, scores.scenarios.model)?.or_everything(),
    )?;
    // The plan would warn that its steps check nothing, which these flags are about to mend.
    let gets_checks =
        args.expect_from.is_some() || args.outputs.records() || args.traces.file().is_some();
    let suite = plan.to_suite();
    if suite.cases.iter().any(|case| case.has_automatic_check()) || !gets_checks {
        console::warn(plan.warnings());
    }
    let cases = counted(plan.cases().len(), "case");
    console::note(format!("Planned {cases} for {}.\n", percent(plan.confidence())));
    Ok(suite)
}
