//! `scentree tradeoff`

use super::args::{FormatArg, ScoreArgs};
use super::console;
use super::evidence::EvidenceArgs;
use super::exit::{Exit, Outcome};
use super::request::{Budget, ConstraintArgs, budget, target};
use super::spinner::searching;
use super::workspace::ModelArgs;
use crate::base::diagnostic::Diagnostic;
use crate::plan::{Target, TradeoffOptions, tradeoff};
use crate::report::{Compared, Side};

/// Show what each level of confidence costs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree tradeoff model.yaml --at 50%,80%,95% --of-ceiling
  scentree tradeoff model.yaml --budgets 1d,2d,5d --what-if 'tag:payments impact*2'")]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The levels to price, such as 50%,80%,max
    #[arg(long, value_name = "LEVELS", value_delimiter = ',', value_parser = target)]
    at: Vec<Target>,
    /// In place of levels, what these costs or times buy, such as 1d,2d,5d
    #[arg(long, value_name = "COSTS", value_delimiter = ',', value_parser = budget, conflicts_with = "at")]
    budgets: Vec<Budget>,
    /// The curve for a team that adds cases one at a time, and keeps them all
    #[arg(long)]
    incremental: bool,
    #[command(flatten)]
    measure: ScoreArgs,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    constraints: ConstraintArgs,
    #[command(flatten)]
    evidence: EvidenceArgs,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let times = args.budgets.iter().filter(|it| matches!(it, Budget::Time(_))).count();
    if (1..args.budgets.len()).contains(&times) {
        let error = Diagnostic::error("some of the budgets are times, and some are numbers");
        return Err(error
            .with_help("give each its unit, and write a decimal point as in `1.5d`")
            .into());
    }
    let workspace = args.model.open()?;
    let options = args.constraints.options().evidence(args.evidence.load_in(&workspace, None)?);
    let models = args.measure.models(&workspace.model, &options.costs)?;
    let (scores, written) = models.score()?;
    let costs = options.costs.over(&workspace.model.costs);
    let budgets = args.budgets.iter().map(|it| it.as_cost(&costs)).collect::<Result<_, _>>()?;
    let shape = TradeoffOptions { levels: args.at.clone(), budgets, incremental: args.incremental };
    let curve_of = |scores| searching(|| tradeoff(scores, &options, &shape));
    let (curve, before) = (curve_of(&scores)?, written.as_ref().map(curve_of).transpose()?);
    let before = before.as_ref().map(|before| (before, [before, &curve].map(Side::of_curve)));
    console::warn(&curve.warnings);
    console::print(&Compared::new(&scores, &curve, before), args.format.format)?;
    Ok(Exit::Done)
}
