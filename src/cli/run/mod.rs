//! `scentree run`

mod bar;
mod choice;
mod files;
mod flags;
mod input;
mod project;

use std::path::PathBuf;

use self::bar::Bar;
use self::files::Files;
use self::flags::{BreakArgs, OutputArgs, SelectionArgs};
use self::input::Input;
use self::project::ProjectRun;
use super::args::{FormatArg, Models, ScoreArgs, name, share};
use super::console;
use super::exit::{self, Exit, Outcome};
use super::goals::RunArgs as TraceArgs;
use super::judging::{CheckingArgs, JudgingArgs};
use super::request::{ConstraintArgs, GoalArgs};
use super::system::SystemArgs;
use super::workspace::ProjectArg;
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::interrupt;
use crate::evidence::{Evidence, Results, Verdict, status};
use crate::plan::Constraints;
use crate::project::SystemSetting;
use crate::report::project::InProject;
use crate::report::{Compared, RunReport, Side};
use crate::run::{
    Breakpoints, Finished, Hook, Judge, Run, RunOptions, System, TraceCheck, Vars, unknown_solution,
};
use crate::score::Scores;
use crate::suite::review::Reviews;

/// Run a suite against a system; given a model, plan first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree run --build 1.4
  scentree run suite.yaml --cmd 'python3 adapter.py' -o results.json
  scentree run suite.yaml --rules rules.yaml --case flat-battery --break-below 1
  scentree run suite.yaml --budget 60 --cmd 'python3 adapter.py'
  scentree run model.yaml --target 80% --base-url http://localhost:8000/api
  scentree run model.yaml --chat http://localhost:8080/v1 --chat-setup setup.json --repeat 5")]
#[command(mut_group("system", |group| group.required(false)))]
pub(super) struct Args {
    /// A suite, or a model to plan from (for `--target max`, unless told otherwise) [default: all suites of the project]
    #[arg(value_name = "SUITE|MODEL")]
    file: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectArg,
    /// The version of the system, which the results keep
    #[arg(long, value_name = "B", value_parser = name)]
    build: Option<String>,
    /// The model that a suite earns confidence in, if not the one that it names
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Give steps that check nothing the checks that this suite has after the same findings
    #[arg(long, value_name = "SUITE")]
    expect_from: Option<PathBuf>,
    /// Exit with 1 if the confidence earned is below this
    #[arg(long, value_name = "SHARE", value_parser = share)]
    fail_under: Option<f64>,
    #[command(flatten)]
    measure: ScoreArgs,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    system: SystemArgs,
    #[command(flatten)]
    checking: CheckingArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    breaks: BreakArgs,
    #[command(flatten)]
    traces: TraceArgs,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    constraints: ConstraintArgs,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let Input { suite, reviews, workspace } = input::load(args)?;
    let (model, project) = (
        workspace.as_ref().map(|it| &it.model),
        workspace.as_ref().and_then(|it| it.project.as_ref()),
    );
    let setting = project.and_then(|(it, _)| it.system.as_ref());
    let (source, vars) = (args.system.source_or(setting)?, args.vars(setting)?);
    let spec = args.traces.spec()?;
    let check =
        spec.as_deref().map(|it| args.traces.check(it, args.system.timeout())).transpose()?;
    let measure = args.measure.or_that_of(suite.as_ref())?;
    let models = model.map(|model| measure.models(model, &args.constraints.costs())).transpose()?;
    let (scores, unchanged) = models.as_ref().map(Models::score).transpose()?.unzip();
    let unchanged = unchanged.flatten();
    let is_a_choice = suite.is_some() && args.has_request();
    let suite = input::complete(args, suite, scores.as_ref())?;
    let chosen = scores
        .as_ref()
        .filter(|_| is_a_choice)
        .map(|it| choice::chosen(args, &suite, it))
        .transpose()?;
    let beside = args.file.as_ref().map(|file| Reviews::of_recordings(&suite, file));
    let reviews = beside.transpose()?.or(reviews);
    let mut files = Files::claim(args, &suite, workspace.as_ref())?;
    let mut project = project
        .zip(unchanged.as_ref().or(scores.as_ref()))
        .map(|(it, scores)| ProjectRun::new(it, scores))
        .transpose()?;
    let extra_repeats = project.as_ref().map(|it| it.failing_repeats(&suite)).unwrap_or_default();

    let judging = args.judging.quality.judging(&suite);
    let earlier = args.selection.failed_from.as_ref().map(Results::load).transpose()?;
    let breaks = Breakpoints::new(args.breaks.break_below, &args.breaks.break_on, source.rules())?;
    let judge = args.checking.judge(args.system.timeout());
    let constraints = (scores.as_ref().filter(|_| args.selection.detour))
        .map(|it| Constraints::new(&it.scenarios, &args.constraints.options()))
        .transpose()?;
    let bar = Bar::new();
    let show = |progress: &_| bar.show(progress);
    let options = RunOptions {
        model,
        only: chosen.as_ref().unwrap_or(&args.selection.case),
        vars,
        extra_repeats: &extra_repeats,
        judging: Some(&judging),
        failed_in: earlier.as_ref(),
        reviews: reviews.as_ref(),
        breakpoints: breaks.as_ref(),
        judge: judge.as_ref().map(|judge| Hook::new(judge as &dyn Judge)),
        constraints: constraints.as_ref(),
        trace_check: check.as_ref().map(|check| Hook::new(check as &dyn TraceCheck)),
        ..args.options().progress(&show)
    };
    let mut run = Run::prepare(&suite, &options, files.results.take())?;
    args.name_build(&mut run.results)?;
    let system = source.system(options.reads_traces())?;
    run.warnings.extend(system.doubts(&suite));
    let run = follow(args, run, system, &bar)?;
    console::warn(source.rules().and_then(|it| unknown_solution(&run.results, it)).as_slice());

    // Files first, so that a closed or full standard output loses nothing.
    let draft = files.draft.take();
    let mut unwritten = files.save(args, &suite, &run);
    if let Some(Err(error)) = project.as_mut().map(|project| project.add(&run, draft.as_deref())) {
        unwritten.extend_from_slice(error.diagnostics());
    }
    let verdict =
        print(args, &run, [scores.as_ref(), unchanged.as_ref()], project.as_ref(), judging.beta)?;
    if breaks.is_some() && run.stop.is_none() {
        console::note("\nNo breakpoint was reached.");
    }
    if !unwritten.is_empty() {
        return Err(Error::new(unwritten).into());
    }
    let verdict = verdict.max(check.as_ref().map_or(Exit::Done, TraceArgs::verdict));
    project.iter().for_each(ProjectRun::close);
    Ok(verdict)
}

impl Args {
    fn has_request(&self) -> bool {
        self.goal.is_given() || self.constraints.is_given()
    }

    /// The cases that a resumed run has finished were of the build that it began with.
    fn name_build(&self, results: &mut Results) -> Result<(), Diagnostic> {
        let known = &mut results.circumstances.build;
        if self.build.is_some() && self.build != *known && !results.cases.is_empty() {
            let error = Diagnostic::error("the run that is being resumed was not of this build");
            return Err(error.with_help("give the same `--build` as then, or start again"));
        }
        *known = self.build.clone().or(known.take());
        Ok(())
    }

    /// As with headers, a system that the flags name gets no secret of the project's.
    fn vars(&self, project: Option<&SystemSetting>) -> Result<Vars, Diagnostic> {
        let is_replaced = |line: &str| {
            self.checking.var.iter().any(|it| it.split('=').next() == line.split('=').next())
        };
        let own = project.into_iter().flat_map(|it| &it.vars).filter(|line| !is_replaced(line));
        let own = own.filter(|line| !(self.system.is_given() && line.contains('$')));
        Vars::read(own.chain(&self.checking.var))
    }

    /// The options that need no file to be read.
    fn options(&self) -> RunOptions<'_> {
        let SelectionArgs { shard, repeat, jobs, no_reset, .. } = &self.selection;
        RunOptions {
            shard: *shard,
            retries: self.selection.retry_errors.into(),
            keeps_session: *no_reset,
            records: self.outputs.records(),
            keeps_replies: self.outputs.keep_replies,
            pass_rate: self.selection.pass_rate,
            detours: self.selection.detour,
            ..RunOptions::default().jobs(*jobs).repeats(*repeat).threshold(self.judging.threshold)
        }
    }
}

/// Executes the run, with its notes, its bar and its warnings.
fn follow<'a>(
    args: &Args,
    run: Run<'a>,
    mut system: Box<dyn System + Send + '_>,
    bar: &Bar,
) -> Result<Finished<'a>, Error> {
    console::warn(&run.warnings);
    match (run.results.cases.len(), &args.selection.failed_from) {
        (0, Some(path)) if run.results.not_run == 0 && args.selection.shard.is_none() => {
            console::note(format!("No case failed in {}.\n", path.display()));
        }
        (0, _) => {}
        (done, _) => console::note(format!("Resuming after {}.\n", counted(done, "finished case"))),
    }
    interrupt::watch()?;
    let finished = run.execute(system.as_mut());
    bar.clear();
    finished.inspect(|finished| console::warn(&finished.warnings))
}

/// Prints the report, and returns what its verdicts and its confidence mean for the exit code.
fn print<'s>(
    args: &Args,
    Finished { results, stop, detours, .. }: &Finished,
    [scores, unchanged]: [Option<&'s Scores<'s>>; 2],
    project: Option<&ProjectRun>,
    beta: f64,
) -> Outcome {
    let earned = |scores| status(scores, &Evidence::default().results(results.clone()));
    let (status, before) = (scores.map(earned).transpose()?, unchanged.map(earned).transpose()?);
    status.iter().for_each(|status| console::warn(&status.warnings()));
    let (stop, detours) = (stop.as_deref(), detours.len());
    let [report, unchanged] = [&status, &before].map(|it| RunReport {
        results,
        status: it.as_ref(),
        beta,
        stop,
        detours,
    });
    let sides = before.as_ref().zip(status.as_ref()).map(|it| [it.0, it.1].map(Side::of_status));
    let report = Compared::new(scores, &report, sides.map(|sides| (&unchanged, sides)));
    let confidences = project.map(ProjectRun::confidences);
    console::print(&InProject { report: &report, confidences }, args.format.format)?;
    let gate = status.map_or(Exit::Done, |status| exit::gate(status.confidence(), args.fail_under));
    Ok(gate.max(match () {
        () if results.not_run > 0 || results.count(Verdict::Error) > 0 => Exit::Incomplete,
        () if results.count(Verdict::Failed) + results.count(Verdict::Flaky) > 0 => Exit::Failed,
        () => Exit::Done,
    }))
}
