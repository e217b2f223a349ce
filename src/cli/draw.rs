//! `scentree draw`

use std::path::{Path, PathBuf};

use super::args::{MeasureArg, misplaced};
use super::console;
use super::evidence::EvidenceArgs;
use super::exit::{Exit, Failure, Outcome};
use super::request::{ConstraintArgs, GoalArgs};
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::overwrite::Outputs;
use crate::base::page::{FileKind, FileKinds};
use crate::base::picture::Diagram;
use crate::evidence::{Results, status};
use crate::kinds::Loaded;
use crate::model::Model;
use crate::plan::plan;
use crate::report::{DdTree, Posters, Scene};
use crate::suite::Suite;
use crate::suite::review::Reviews;

/// The events that one SVG shows unless told otherwise. A graph gets tangled long before a tree.
const USUAL_IN_TREE: usize = 2_000;
const USUAL_IN_GRAPH: usize = 60;
/// The nodes that fit a sheet of A0.
const LEGIBLE: usize = 300;

/// Draw a model, a suite or a goal specification
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree draw model.yaml --target 80% -o model.svg
  scentree draw suite.yaml --results results.json --review -o suite.svg
  scentree draw goals.xml --trace trace.jsonl -o goals.svg
  scentree draw suite.yaml --posters posters --max-nodes 100")]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub(super) struct Args {
    /// What to draw
    #[arg(value_name = "MODEL|SUITE|GOALS")]
    file: PathBuf,
    /// The picture to write: .svg, or .dot for Graphviz
    #[arg(short, long, value_name = "FILE", group = "destination")]
    output: Option<PathBuf>,
    /// Split the tree at its roots into pages, with an index, in this folder
    #[arg(long, value_name = "DIR", group = "destination")]
    posters: Option<PathBuf>,
    /// The most boxes on a poster, or the most events in one picture of a model
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(3..))]
    max_nodes: Option<u32>,
    /// Grey out the cases that are signed off [default file: NAME.review.yaml, beside the suite]
    #[arg(long, value_name = "FILE")]
    review: Option<Option<PathBuf>>,
    /// Replace pictures even if they were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    measure: MeasureArg,
    #[command(flatten)]
    evidence: EvidenceArgs,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    constraints: ConstraintArgs,
    #[command(flatten)]
    goals: super::goals::DrawArgs,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let outputs = &mut Outputs::new(args.evidence.files().chain([&*args.file]), args.force);
    let file =
        args.output.as_deref().map(|it| FileKinds::PICTURES.claim(it, outputs)).transpose()?;
    let kind = file.as_ref().map(|file| file.kind);
    let diagram = match Loaded::any(&args.file)? {
        Loaded::Goals(spec) => args.goals.diagram(&spec, &args.evidence, args.has_tree_flags())?,
        _ if args.goals.is_given() => return Err(args.goals.misplaced().into()),
        Loaded::Model(model) => args.draw_model(&model, kind)?,
        Loaded::Suite(mut suite) => {
            suite.name = suite.name.or(args.file.file_stem().map(|it| it.display().to_string()));
            args.draw_suite(&suite)?
        }
        other => return Err(other.is_not("a model or a suite", &args.file).into()),
    };
    if let Some(mut file) = file {
        file.save_picture(&diagram)?;
        let nodes = counted(diagram.nodes.len(), "node");
        console::note(format!("Drew {nodes} in {}.", file.output.path().display()));
    }
    if let Some(folder) = &args.posters {
        args.save_posters(&diagram, folder, outputs)?;
    }
    Ok(Exit::Done)
}

impl Args {
    fn max_nodes(&self) -> Option<usize> {
        self.max_nodes.map(|max| max as usize)
    }

    /// `kind` is `None` for posters.
    fn draw_model(&self, model: &Model, kind: Option<FileKind>) -> Result<Diagram, Failure> {
        if self.review.is_some() {
            return Err(misplaced("`--review` is", "a suite").into());
        }
        console::warn(model.warnings());
        let models = self.measure.models(model, &self.constraints.costs())?;
        let ((scores, _), evidence) = (models.score()?, self.evidence.load(model)?);
        let status = status(&scores, &evidence)?;
        console::warn(&status.warnings());
        let request = self.goal.options(&self.constraints, model)?.evidence(evidence);
        let is_requested = self.goal.is_given() || self.constraints.is_given();
        let plan = is_requested.then(|| plan(&scores, &request)).transpose()?;
        let scene = Scene::new(&status, plan.as_ref());
        let usual = match kind {
            None => return Ok(scene.tree(usize::MAX)),
            Some(FileKind::Dot) => usize::MAX,
            Some(_) if scores.scenarios.is_tree() => USUAL_IN_TREE,
            Some(_) => USUAL_IN_GRAPH,
        };
        let all = scores.scenarios.len();
        if self.max_nodes.is_none() && all > usual {
            let warning = Diagnostic::warning(format!("the picture has {usual} of {all} events"));
            let help = "`--max-nodes` allows more; `--posters` and `.dot` files have all";
            console::warn(&[warning.with_help(help)]);
        }
        Ok(scene.graph(self.max_nodes().unwrap_or(usual)))
    }

    fn draw_suite(&self, suite: &Suite) -> Result<Diagram, Error> {
        if self.goal.is_given() || self.constraints.is_given() || self.measure.is_given() {
            return Err(misplaced("the flags of `plan` are", "a model").into());
        }
        if !self.evidence.is_only_results() {
            return Err(misplaced("evidence other than `--results` is", "a model").into());
        }
        if self.max_nodes.is_some() && self.posters.is_none() {
            let error = Diagnostic::error("`--max-nodes` splits a suite into pages");
            return Err(error.with_help("write `--posters DIR` in place of `-o`").into());
        }
        let results = self.evidence.results().iter().map(Results::load);
        let results: Vec<_> = results.collect::<Result<_, _>>()?;
        let reviews = self.review.as_ref().map(|path| match path {
            Some(path) => Reviews::load_existing(path),
            None => Reviews::load(&Reviews::path_beside(&self.file)),
        });
        let reviews = reviews.transpose()?;
        let tree = DdTree::new(suite, &results, reviews.as_ref());
        console::warn(tree.warning().as_slice());
        Ok(tree.diagram())
    }

    /// Whether a flag is given that needs the tree of a model or a suite.
    fn has_tree_flags(&self) -> bool {
        let is_planned = self.goal.is_given() || self.constraints.is_given();
        let is_split = self.posters.is_some() || self.max_nodes.is_some();
        is_planned || is_split || self.measure.is_given() || self.review.is_some()
    }

    fn save_posters(
        &self,
        diagram: &Diagram,
        folder: &Path,
        outputs: &mut Outputs,
    ) -> Result<(), Error> {
        let posters = Posters::new(diagram, folder, self.max_nodes())?;
        posters.save(outputs)?;
        let largest = posters.pages.iter().map(|page| page.diagram.nodes.len()).max();
        if let Some(largest) = largest.filter(|&it| it > LEGIBLE && self.max_nodes.is_none()) {
            let message = format!("a page has {largest} nodes, too many to read on paper");
            console::warn(&[Diagnostic::warning(message).with_help("add `--max-nodes 100`")]);
        }
        let (pages, index) = (counted(posters.pages.len(), "page"), posters.index());
        console::note(format!("Drew {pages}; start at {}.", index.display()));
        Ok(())
    }
}
