//! `scentree report`

use std::path::PathBuf;

use super::args::ScoreArgs;
use super::console;
use super::evidence::EvidenceArgs;
use super::exit::{Failure, Outcome};
use super::next_plan::NextPlanArgs;
use super::spinner::searching;
use super::workspace::{ModelArgs, Workspace};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::overwrite::Outputs;
use crate::base::page::{FileKind, FileKinds, Format};
use crate::evidence::{Evidence, Status, status};
use crate::model::Model;
use crate::project::{Filter, Gathering};
use crate::report::{Briefing, Compared, Medium, NextPlan, Overview, Side, Sources};

/// Write a report for whoever decides the budget
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree report -o report.html
  scentree report --budget 2d --what-if 'tag:payments impact*2' -o report.xlsx
  scentree report model.yaml --results results.json --target 90% -o report.html
  scentree report model.yaml --results new.json --baseline old.json -o report.md")]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The file to write: .html, .xlsx, .md or .json (may be repeated) [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Replace that file even if it was edited
    #[arg(long, requires = "output")]
    force: bool,
    /// The results of an earlier run, to show what changed since (may be repeated)
    #[arg(long, value_name = "RESULTS")]
    baseline: Vec<PathBuf>,
    #[command(flatten)]
    measure: ScoreArgs,
    #[command(flatten)]
    evidence: EvidenceArgs,
    #[command(flatten)]
    next: NextPlanArgs,
}

const FILES: FileKinds = FileKinds {
    kinds: &[FileKind::Html, FileKind::Xlsx, FileKind::Markdown, FileKind::Json],
    keys: &["version", "confidence", "tradeoff", "sensitivity", "assumptions"],
    columns: &[],
};

pub(super) fn execute(args: &Args) -> Outcome {
    let workspace = args.model.open()?;
    let (model, inputs) = (&workspace.model, workspace.files());
    let own = args.baseline.iter().chain(&inputs).map(PathBuf::as_path);
    let outputs = &mut Outputs::new(args.evidence.files().chain(own), args.force);
    let files = args.output.iter().map(|path| FILES.claim(path, outputs));
    let files: Vec<_> = files.collect::<Result<_, _>>()?;
    let models = args.measure.models(model, &args.next.constraints.costs())?;
    let ((scores, written), evidence) = (models.score()?, args.evidence.load_in(&workspace, None)?);
    let baseline = args.baseline_evidence(model)?;
    let statuses = |scores| -> Result<_, Error> {
        Ok((
            status(scores, &evidence)?,
            baseline.as_ref().map(|it| status(scores, it)).transpose()?,
        ))
    };
    let (statuses, unchanged) = (statuses(&scores)?, written.as_ref().map(statuses).transpose()?);
    let has_json = files.iter().any(|file| file.kind == FileKind::Json);
    let prepare = |statuses| args.prepare(&workspace, &evidence, statuses, has_json);
    let (now, before) = (prepare(&statuses)?, unchanged.as_ref().map(prepare).transpose()?);

    let listed = now.overview(None).next;
    console::warn(&now.briefing.warnings(listed));
    for warning in statuses.1.iter().flat_map(Status::warnings) {
        let warning = Diagnostic::warning(format!("in the baseline, {}", warning.message()));
        console::warn(&[warning.with_help("a baseline is held against the model as it is today")]);
    }
    let printout = files.is_empty().then_some(None);
    for mut file in files.into_iter().map(Some).chain(printout) {
        let kind = file.as_ref().map(|file| file.kind);
        let (overview, unchanged) =
            (now.overview(kind), before.as_ref().map(|it| it.overview(kind)));
        let side =
            |it: &Overview| Side::of_status(it.briefing.status).with_plan(it.next.plan.as_ref());
        let unchanged = unchanged.as_ref().map(|it| (it, [side(it), side(&overview)]));
        let report = Compared::new(&scores, &overview, unchanged);
        match &mut file {
            Some(file) => {
                file.save(&report)?;
                console::note(format!("Wrote the report to {}.", file.output.path().display()));
            }
            None => console::print(&report, Format::Table)?,
        }
    }
    let verdict = args.next.verdict(listed);
    workspace.advise(before.as_ref().unwrap_or(&now).briefing.status, &evidence);
    Ok(verdict)
}

struct Prepared<'s> {
    briefing: Briefing<'s>,
    /// The plan of the flags. JSON has one without them too, as `status --sensitivity` does.
    asked: Option<NextPlan<'s>>,
    is_a_request: bool,
}

impl<'s> Prepared<'s> {
    /// `kind` is `None` for the terminal.
    fn overview(&'s self, kind: Option<FileKind>) -> Overview<'s> {
        let asked =
            self.asked.as_ref().filter(|_| self.is_a_request || kind == Some(FileKind::Json));
        let medium = match kind {
            Some(FileKind::Html) => Medium::Page,
            Some(FileKind::Xlsx) => Medium::Workbook,
            _ => Medium::Summary,
        };
        Overview {
            briefing: &self.briefing,
            next: asked.unwrap_or(&self.briefing.recommendation.next),
            medium,
        }
    }
}

impl Args {
    fn baseline_evidence(&self, model: &Model) -> Result<Option<Evidence>, Error> {
        let mut gathering = Gathering::new(Filter::default());
        self.baseline.iter().try_for_each(|path| gathering.add_path(path, model, &[]))?;
        let (evidence, warnings) = gathering.finish(Vec::new())?;
        console::warn(&warnings);
        Ok((!self.baseline.is_empty()).then_some(evidence))
    }

    fn prepare<'s>(
        &self,
        workspace: &Workspace,
        evidence: &Evidence,
        (status, earlier): &'s (Status<'s>, Option<Status<'s>>),
        has_json: bool,
    ) -> Result<Prepared<'s>, Failure> {
        let project = workspace.project.as_ref().map(|(project, _)| project);
        let past = project.filter(|_| status.scores.scenarios.model.what_ifs.is_empty());
        let sources = Sources {
            earlier: earlier.as_ref(),
            done: project.map(|project| &project.done),
            snapshots: past.map(|it| it.evidence.snapshots()).transpose()?.unwrap_or_default().0,
            request: &self.next.request(workspace, evidence)?,
            variation: self.next.variation(),
        };
        let is_a_request = self.next.is_a_request();
        let asked = (is_a_request || has_json).then(|| self.next.plan(workspace, status, evidence));
        Ok(Prepared {
            asked: asked.transpose()?,
            briefing: searching(|| Briefing::new(status, sources))?,
            is_a_request,
        })
    }
}
