//! `scentree plan`

mod from;

use std::path::PathBuf;

use clap::builder::Resettable;

use super::args::{ScoreArgs, one_of};
use super::console;
use super::evidence::EvidenceArgs;
use super::exit::{Exit, Failure, Outcome};
use super::request::{ConstraintArgs, GoalArgs};
use super::spinner::searching;
use super::workspace::{ModelArgs, Workspace, advise};
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::overwrite::{Output, Outputs, Own};
use crate::base::page::{Format, Report, printable};
use crate::evidence::{Evidence, status};
use crate::plan::{Plan, PlanOptions, explain, plan};
use crate::report::sensitivity::nearest;
use crate::report::{Compared, PlanReport, Side};
use crate::score::Scores;
use crate::suite::Suite;

/// Choose the cases to write next, or choose among those that exist
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree plan
  scentree plan model.yaml --target 80% -o suite.yaml
  scentree plan model.yaml --budget 2d --results results.json
  scentree plan model.yaml --from junit.xml --map map.csv --budget 5m --format ids")]
#[command(mut_arg("map", |map| map.requires(Resettable::Reset)))]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Choose only among the cases of these suites, JUnit reports, feature files or logs
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "explain")]
    from: Vec<PathBuf>,
    /// Write the cases as a suite (.yaml or .json) [default in a project: a new suite in its folder]
    #[arg(short, long, value_name = "SUITE")]
    output: Option<PathBuf>,
    /// Replace that file even if it was edited
    #[arg(long, requires = "output")]
    force: bool,
    /// Say why this event is in the plan, or what it would cost to add (may be repeated)
    #[arg(long, value_name = "ID")]
    explain: Vec<String>,
    #[command(flatten)]
    measure: ScoreArgs,
    /// How to print the result; ids lists the cases, one a line, as their runner takes them
    #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of(&PRINTOUTS))]
    format: Printout,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    constraints: ConstraintArgs,
    #[command(flatten)]
    evidence: EvidenceArgs,
}

#[derive(Clone, Copy)]
enum Printout {
    Report(Format),
    Ids,
}

const PRINTOUTS: [(&str, Printout); 5] = [
    ("table", Printout::Report(Format::Table)),
    ("json", Printout::Report(Format::Json)),
    ("csv", Printout::Report(Format::Csv)),
    ("markdown", Printout::Report(Format::Markdown)),
    ("ids", Printout::Ids),
];

pub(super) fn execute(args: &Args) -> Outcome {
    let workspace = args.model.open()?;
    if !args.from.is_empty() {
        return from::execute(args, &workspace);
    }
    args.evidence.check_maps(false)?;
    let inputs = args.evidence.files().map(PathBuf::from).chain(workspace.files());
    let otherwise = "it holds something that `plan` did not write";
    let own = Own { test: &Suite::is_untouched_plan, otherwise };
    let claim = |path| Outputs::new(inputs, args.force).claim_document(path, own);
    let output = args.output.as_deref().map(claim).transpose()?;
    let models = args.measure.models(&workspace.model, &args.constraints.costs())?;
    let (scores, unchanged) = models.score()?;
    let renewals = workspace.project.iter().map(|(_, suites)| suites.renewals());
    let evidence = renewals.fold(args.evidence.load_in(&workspace, None)?, Evidence::suite);
    let before = unchanged.as_ref().map(|scores| -> Result<_, Failure> {
        let (options, _) = args.request(&workspace, scores, evidence.clone())?;
        // The what-if may be just what brings the target within reach.
        Ok(searching(|| plan(scores, &options).or_else(|_| nearest(scores, &options)))?)
    });
    let before = before.transpose()?;
    let (options, shortfalls) = args.request(&workspace, &scores, evidence)?;
    let plan = searching(|| plan(&scores, &options))?;
    let explanations = args.explain.iter().map(|id| explain(&plan, &options, id));
    let report = PlanReport { plan: &plan, explanations: explanations.collect::<Result<_, _>>()? };
    let written = args.write(&plan, &workspace, output)?;
    let sides =
        before.as_ref().map(|before| [before, &plan].map(|it| Side::default().with_plan(Some(it))));
    let before = before.as_ref().map(|plan| PlanReport { plan, explanations: Vec::new() });
    let report = Compared::new(&scores, &report, before.as_ref().zip(sides));
    args.print(&report, plan.cases().iter().map(|case| case.id()))?;
    // After the cases, which would scroll them off the screen.
    for warning in plan.warnings().iter().chain(&shortfalls) {
        console::tell(format!("\n{}", warning.for_command()));
    }
    written.iter().for_each(|note| console::note(format!("\n{note}")));
    if let Some((project, _)) = &workspace.project {
        let suites = project.load_suites(&workspace.model)?;
        let evidence = suites.suites.iter().cloned().fold(options.evidence, Evidence::suite);
        advise(
            project,
            &suites,
            &status(unchanged.as_ref().unwrap_or(&scores), &evidence)?,
            &evidence,
        );
    }
    Ok(Exit::Done)
}

impl Args {
    fn print(&self, report: &impl Report, ids: impl Iterator<Item = String>) -> Result<(), Error> {
        if let Printout::Report(format) = self.format {
            return console::print(report, format);
        }
        let mut ids = ids.peekable();
        let help = "a runner that is given no ids may run everything";
        console::warn(
            ids.peek()
                .is_none()
                .then(|| Diagnostic::warning("no case is chosen").with_help(help))
                .as_slice(),
        );
        console::to_stdout(|out| {
            ids.try_for_each(|id| writeln!(out, "{}", printable(&id).replace('\n', " ")))
        })
    }

    /// What the flags ask for, or else the project's `done`, with where that is out of reach.
    fn request(
        &self,
        workspace: &Workspace,
        scores: &Scores,
        evidence: Evidence,
    ) -> Result<(PlanOptions, Vec<Diagnostic>), Error> {
        let options = self.goal.options(&self.constraints, &workspace.model)?.evidence(evidence);
        match &workspace.project {
            Some((project, _)) if !self.goal.is_given() => {
                let aim = project.done.aim(&status(scores, &options.evidence)?, options);
                Ok((aim.request, aim.warnings))
            }
            _ if options.is_a_request(&workspace.model) => Ok((options, Vec::new())),
            _ => {
                let help =
                    "add `--target 80%`, `--budget COST`, `--cases N`, `--must X` or `--each-tag`";
                Err(Diagnostic::error("the plan needs a request").with_help(help).into())
            }
        }
    }

    /// Writes the cases to `output`, or else among the project's suites, and says so.
    fn write(
        &self,
        plan: &Plan,
        workspace: &Workspace,
        output: Option<Output>,
    ) -> Result<Option<String>, Diagnostic> {
        // A question leaves the project as it is.
        let is_a_question =
            !self.explain.is_empty() || !plan.scores.scenarios.model.what_ifs.is_empty();
        let project = workspace.project.as_ref().filter(|_| !is_a_question);
        if output.is_none() && project.is_none() {
            return Ok(None);
        }
        let mut suite = plan.to_suite();
        let renewed = project.map_or(0, |(_, suites)| suites.renew_in(&mut suite));
        let path = match (output, project) {
            (Some(mut output), _) => {
                // With evidence, the older plan's cases are left out because they exist, not unwanted.
                if (self.evidence.files().next().is_some() || project.is_some()) && !self.force {
                    console::warn(suite.keep_older(&output)?.as_slice());
                }
                suite.write_to(&mut output)?;
                output.path().to_owned()
            }
            (None, Some((project, _))) if !suite.cases.is_empty() => project.add_suite(&suite)?,
            (None, _) => return Ok(None),
        };
        let mut note =
            format!("Wrote {} to {}.", counted(suite.cases.len(), "case"), path.display());
        if renewed > 0 {
            note +=
                &format!(" That includes {} with today's checks.", counted(renewed, "older case"));
        }
        Ok(Some(note))
    }
}
