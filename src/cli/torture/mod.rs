//! `scentree torture`

mod design;
mod progress;
mod systems;

use std::path::PathBuf;

use self::design::DesignArgs;
use self::progress::Bar;
use super::args::{FormatArg, count, share};
use super::console;
use super::exit::{Exit, Outcome};
use super::judging::{CheckingArgs, QualityArgs};
use super::system::SystemArgs;
use crate::base::interrupt;
use crate::base::overwrite::Outputs;
use crate::base::table::percent;
use crate::kinds::Loaded;
use crate::methods::robustness::Study;
use crate::methods::robustness::report::{FILES, TortureReport, level};
use crate::run::{Hook, Judge, RunOptions, Vars};
use crate::score::TOLERANCE;

/// Measure how quality falls as inputs or rules are damaged
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree torture suite.yaml --rules rules.yaml -o study.html
  scentree torture suite.yaml --rules new.yaml --against old.yaml
  scentree torture suite.yaml --cmd 'python3 adapter.py' --test delete-inputs \\
      --fail-under 85% --at 20%")]
pub(super) struct Args {
    /// The cases, with the solutions that they expect, or else with other checks
    suite: PathBuf,
    /// Compare with another rule base, URL or shell command, under the same degradations
    #[arg(long, value_name = "OTHER")]
    against: Option<String>,
    /// The F-measure down to which a degradation counts as tolerated
    #[arg(long, value_name = "F", default_value = "85%", value_parser = share)]
    acceptable: f64,
    /// Exit with 1 if the mean F-measure of any test is below this at `--at`
    #[arg(long, value_name = "F", value_parser = share, requires = "at")]
    fail_under: Option<f64>,
    /// The degradation that `--fail-under` looks at
    #[arg(long, value_name = "SHARE", value_parser = share, requires = "fail_under")]
    at: Option<f64>,
    /// How many instances of the system to run at once; the result is the same
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = count(256))]
    jobs: usize,
    /// Write the report too: .html with charts, .xlsx, .md, .json or .csv
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file even if it was edited
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    system: SystemArgs,
    #[command(flatten)]
    checking: CheckingArgs,
    #[command(flatten)]
    quality: QualityArgs,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let suite = Loaded::suite(&args.suite)?;
    console::warn(&suite.conflicts);
    let torture = args.design.torture(args.quality.judging(&suite), args.at)?;
    let (systems, names) = systems::attach(&args.system, args.against.as_deref())?;
    let other = args.against.as_ref().map(AsRef::as_ref);
    let inputs = [Some(&*args.suite), args.system.file(), args.design.file(), other];
    let outputs = &mut Outputs::new(inputs.into_iter().flatten(), args.force);
    let file = args.output.as_deref().map(|path| FILES.claim(path, outputs)).transpose()?;

    let pool = |system| systems::pool(system, args.jobs, torture.follows_dialog);
    let pools = systems.iter().map(pool).collect::<Result<_, _>>()?;
    let judge = args.checking.judge(args.system.timeout());
    let options = RunOptions {
        vars: Vars::read(args.checking.var.iter())?,
        judge: judge.as_ref().map(|judge| Hook::new(judge as &dyn Judge)),
        ..RunOptions::default()
    };
    interrupt::watch()?;
    let found = torture.run(&suite, pools, &options, &Bar::new())?;

    console::warn(&found.warnings);
    let (acceptable, names) = (args.acceptable, &names);
    let report = TortureReport { torture: &torture, found: &found, acceptable, names };
    // Neither a system that never started nor a study that was stopped may cost an earlier report.
    let saved = file.filter(|_| !found.studies.is_empty()).map(|mut file| {
        if found.halt.is_some() && file.output.path().exists() {
            file.output = file.output.free_neighbour()?;
        }
        file.save(&report).map(|()| file.output)
    });
    console::print(&report, args.format.format)?;
    if let Some(output) = saved.transpose()? {
        console::note(format!("\nWrote {}.", output.path().display()));
    }
    let gates = found.studies.iter().filter_map(|it| Some(gate(it, args.fail_under?, args.at?)));
    Ok(gates.fold(if found.is_complete() { Exit::Done } else { Exit::Incomplete }, Exit::max))
}

fn gate(study: &Study, least: f64, at: f64) -> Exit {
    let quality = study.curve.at(at).map_or(0.0, |level| level.f_measure.mean);
    if quality >= least - TOLERANCE {
        return Exit::Done;
    }
    let shown = if percent(quality) == percent(least) { |it: f64| it.to_string() } else { percent };
    let (test, at, [quality, least]) = (study.test.name(), level(at), [quality, least].map(shown));
    console::tell(format!(
        "failed: {test} at {at} leaves an F-measure of {quality}, under {least}"
    ));
    Exit::Failed
}
