//! The flags that say what is tested already.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::name;
use super::console;
use super::learn::LogArgs;
use super::workspace::Workspace;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::files;
use crate::evidence::{Evidence, ExistingTests, Results, Route};
use crate::interop::junit::{Catalogue, Reports, TestMap, tie};
use crate::interop::trace;
use crate::model::Model;
use crate::project::{Filter, Gathering, Project, Suites, time};
use crate::suite::Suite;

#[derive(clap::Args)]
#[command(next_help_heading = "What is tested already (each may be repeated)")]
pub(super) struct EvidenceArgs {
    /// The results of runs, filled-in sheets, or folders of results
    #[arg(long, value_name = "FILE")]
    results: Vec<PathBuf>,
    /// Cases that are written, whether or not they have run
    #[arg(long, value_name = "FILE")]
    suite: Vec<PathBuf>,
    /// JUnit reports of your own tests, or folders of them; together they are one run
    #[arg(long, value_name = "FILE", num_args = 1..)]
    junit: Vec<PathBuf>,
    /// The path or the events of each test whose name has no case id (CSV, xlsx, YAML, JSON or Gherkin)
    #[arg(long, value_name = "FILE", requires = "junit")]
    map: Vec<PathBuf>,
    /// A log of the events that tests went through, in any format that `learn` reads
    #[arg(long, value_name = "FILE")]
    trace: Vec<PathBuf>,
    /// Count the path to this node (in a state model, this event) as passed
    #[arg(long, value_name = "ID")]
    assume: Vec<String>,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    log: LogArgs,
}

#[derive(clap::Args)]
pub(super) struct FilterArgs {
    /// Count only the results of this build
    #[arg(long, value_name = "B", value_parser = name)]
    build: Option<String>,
    /// Count only the passes that are at most this old, such as 90d
    #[arg(long, value_name = "AGE", value_parser = time::age)]
    max_age: Option<Duration>,
}

impl FilterArgs {
    pub fn filter(&self, project: Option<&Project>) -> Filter<'_> {
        let max_age = self.max_age.or(project.and_then(|project| project.max_age));
        Filter { build: self.build.as_deref(), max_age }
    }

    fn is_given(&self) -> bool {
        self.build.is_some() || self.max_age.is_some()
    }
}

impl EvidenceArgs {
    pub fn load(&self, model: &Model) -> Result<Evidence, Error> {
        self.gather(model, None, None)
    }

    /// Adds to the project's evidence. The command may read another `log` with [`Self::log_args`].
    pub fn load_in(&self, workspace: &Workspace, log: Option<&Path>) -> Result<Evidence, Error> {
        self.gather(&workspace.model, workspace.project.as_ref(), log)
    }

    fn gather(
        &self,
        model: &Model,
        project: Option<&(Project, Suites)>,
        log: Option<&Path>,
    ) -> Result<Evidence, Error> {
        if self.log.is_given() && self.trace.is_empty() && log.is_none() {
            let message = "flags such as `--session`, `--time` and `--where` need a log";
            return Err(Diagnostic::error(message).with_help("add `--trace FILE`").into());
        }
        if !self.trace.is_empty() || log.is_some() {
            self.log.read_for(model);
        }
        let own = project.iter().flat_map(|(_, suites)| suites.suites.iter().cloned().map(Ok));
        let suites: Vec<_> =
            own.chain(self.suite.iter().map(Suite::load)).collect::<Result<_, _>>()?;
        let project = project.map(|(project, _)| project);
        let mut gathering = Gathering::new(self.filter.filter(project));
        project.iter().try_for_each(|project| gathering.add_folder(&project.evidence))?;
        for path in &self.results {
            gathering.add_path(path, model, &suites)?;
            console::warn(self.left_out_beside(path).as_slice());
        }
        gathering.add_existing(self.existing(
            model,
            &suites,
            project.map_or(&[], |it| &it.maps),
        )?);
        let (evidence, warnings) = gathering.finish(suites)?;
        console::warn(&warnings);
        Ok(self.assume.iter().fold(evidence, Evidence::assume))
    }

    fn left_out_beside(&self, results: &Path) -> Option<Diagnostic> {
        let newer = Results::unfinished_beside(results);
        (newer.exists() && !self.results.iter().any(|it| files::same_file(it, &newer))).then(|| {
            Diagnostic::warning(format!("a newer run is unfinished in {}", newer.display()))
                .with_help("finish it with `scentree run --resume`, or add it with `--results`")
        })
    }

    fn existing(
        &self,
        model: &Model,
        suites: &[Suite],
        maps: &[PathBuf],
    ) -> Result<ExistingTests, Error> {
        let traces = self.traces()?;
        if self.junit.is_empty() {
            return Ok(ExistingTests::of_traces(traces, model));
        }
        let (catalogue, mut map) = (Catalogue::new(model, suites), TestMap::default());
        maps.iter().chain(&self.map).try_for_each(|path| map.add_file(path, &catalogue))?;
        Ok(tie(&Reports::load(&self.junit)?, catalogue, map, traces))
    }

    /// A route for each session of the logs.
    fn traces(&self) -> Result<Vec<Route>, Error> {
        let mut routes = Vec::new();
        for path in &self.trace {
            let traces = trace::read(&self.log.read_with(&[path], trace::options())?, path)?;
            traces.notes.iter().for_each(console::note);
            console::warn(&traces.warnings);
            routes.extend(traces.routes);
        }
        Ok(routes)
    }

    pub fn maps(&self) -> &[PathBuf] {
        &self.map
    }

    /// For a command that may have reports of its own, so that clap cannot tell.
    pub fn check_maps(&self, has_other_reports: bool) -> Result<(), Diagnostic> {
        if self.map.is_empty() || !self.junit.is_empty() || has_other_reports {
            return Ok(());
        }
        Err(Diagnostic::error("`--map` needs a JUnit report")
            .with_help("name one with `--junit` or `--from`"))
    }

    pub fn results(&self) -> &[PathBuf] {
        &self.results
    }

    /// The files of `--trace`, if no other evidence is given.
    pub fn only_traces(&self) -> Option<&[PathBuf]> {
        self.is_only(&self.trace).then_some(&self.trace)
    }

    /// Whether no flag but `--results` is given.
    pub fn is_only_results(&self) -> bool {
        self.is_only(&self.results)
    }

    fn is_only(&self, files: &[PathBuf]) -> bool {
        self.assume.is_empty() && !self.filter.is_given() && self.files().count() == files.len()
    }

    /// How to read `--trace`, and any other log of the command.
    pub fn log_args(&self) -> &LogArgs {
        &self.log
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let lists = [&self.results, &self.suite, &self.junit, &self.map, &self.trace];
        lists.into_iter().flatten().map(PathBuf::as_path)
    }
}
