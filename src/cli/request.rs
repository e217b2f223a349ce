//! The flags that ask for a plan.

use std::time::Duration;

use super::args::{duration, explain, one_of, share};
use crate::base::diagnostic::Diagnostic;
use crate::base::format::number::{self, NumberError, to_f64};
use crate::model::{CostOverrides, Costs, Model, Work};
use crate::plan::{PlanOptions, Solver, Target};

#[derive(clap::Args)]
#[command(next_help_heading = "What to plan for")]
pub(super) struct GoalArgs {
    /// The cheapest plan with this confidence: 80%, 0.8, or max
    #[arg(long, value_name = "SHARE", value_parser = target)]
    target: Option<Target>,
    /// The most confidence within this cost, or a time such as 90m or 2d
    #[arg(long, value_name = "COST", value_parser = budget, allow_negative_numbers = true)]
    budget: Option<Budget>,
    /// The most confidence within this many cases
    #[arg(long, value_name = "N")]
    cases: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Cost(f64),
    Time(Work),
}

impl Budget {
    pub fn as_cost(self, costs: &Costs) -> Result<f64, Diagnostic> {
        match self {
            Self::Cost(cost) => Ok(cost),
            Self::Time(time) => costs.of_time(time),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Constraints and costs")]
pub(super) struct ConstraintArgs {
    /// Read targets as shares of the ceiling
    #[arg(long)]
    of_ceiling: bool,
    /// Cover this event id, each event of a tag:NAME, or all (may be repeated)
    #[arg(long, value_name = "X")]
    must: Vec<String>,
    /// Avoid this event id, or each event of a tag:NAME (may be repeated)
    #[arg(long, value_name = "X")]
    skip: Vec<String>,
    /// Cover at least one event of every tag
    #[arg(long)]
    each_tag: bool,
    /// Take every case on to where a session can end
    #[arg(long)]
    to_end: bool,
    /// The longest case [default: the model's max_steps, else a state model's horizon]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: Option<u32>,
    /// Costs in place of the model's, such as case=10,step=2,write=5; unit=days converts them
    #[arg(long, value_name = "COSTS", value_parser = costs)]
    cost: Option<CostOverrides>,
    /// How to choose the cases [default: auto]
    #[arg(long, ignore_case = true, value_parser = one_of(&Solver::NAMES))]
    solver: Option<Solver>,
    /// Settle for the best plan that a search has found after this long [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
}

impl GoalArgs {
    pub fn is_given(&self) -> bool {
        self.target.is_some() || self.budget.is_some() || self.cases.is_some()
    }

    pub fn options(
        &self,
        constraints: &ConstraintArgs,
        model: &Model,
    ) -> Result<PlanOptions, Diagnostic> {
        let (options, _) = self.options_and_time(constraints)?;
        let budget = self.budget.map(|it| it.as_cost(&options.costs.over(&model.costs)));
        Ok(PlanOptions { budget: budget.transpose()?, ..options })
    }

    /// A budget that is a time is kept apart, since its cost depends on the candidates.
    pub fn options_and_time(
        &self,
        constraints: &ConstraintArgs,
    ) -> Result<(PlanOptions, Option<Work>), Diagnostic> {
        if constraints.of_ceiling && self.target.is_none() {
            return Err(Diagnostic::error("`--of-ceiling` needs a target")
                .with_help("add one, as in `--target 80% --of-ceiling`"));
        }
        let Self { target, budget, cases } = *self;
        let (budget, time) = match budget {
            Some(Budget::Cost(cost)) => (Some(cost), None),
            Some(Budget::Time(time)) => (None, Some(time)),
            None => (None, None),
        };
        Ok((PlanOptions { target, budget, cases, ..constraints.options() }, time))
    }
}

impl ConstraintArgs {
    pub fn is_given(&self) -> bool {
        let steers = self.cost.is_some() || self.solver.is_some() || self.time_limit.is_some();
        let restricts = !self.skip.is_empty() || self.to_end || self.max_steps.is_some();
        !self.must.is_empty() || self.each_tag || restricts || self.of_ceiling || steers
    }

    pub fn costs(&self) -> CostOverrides {
        self.cost.clone().unwrap_or_default()
    }

    pub fn options(&self) -> PlanOptions {
        let usual = PlanOptions::default();
        PlanOptions {
            of_ceiling: self.of_ceiling,
            must: self.must.clone(),
            skip: self.skip.clone(),
            each_tag: self.each_tag,
            to_end: self.to_end,
            max_steps: self.max_steps,
            costs: self.costs(),
            solver: self.solver.unwrap_or(usual.solver),
            time_limit: self.time_limit.unwrap_or(usual.time_limit),
            ..usual
        }
    }
}

pub(super) fn target(text: &str) -> Result<Target, String> {
    match text.trim().eq_ignore_ascii_case("max") {
        true => Ok(Target::Max),
        false => share(text).map(Target::Share),
    }
}

pub(super) fn budget(text: &str) -> Result<Budget, String> {
    match number::amount(text.trim()) {
        Ok(cost) => Ok(Budget::Cost(to_f64(cost))),
        Err(NumberError::Malformed) => text
            .parse()
            .map(Budget::Time)
            .map_err(|()| "write a number, or a time such as `90m`, `4h`, `2d` or `1w`".into()),
        Err(error) => Err(explain(error)),
    }
}

fn costs(text: &str) -> Result<CostOverrides, String> {
    const FORM: &str = "write them as case=10,step=2.5,write=5,unit=min";
    let mut costs = CostOverrides::default();
    for pair in text.split(',') {
        let (key, value) = pair.split_once('=').ok_or(format!("`{pair}` has no `=`; {FORM}"))?;
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        let amount =
            || number::amount(value).map_err(|error| format!("`{key}`: {}", explain(error)));
        let is_repeated = match key.as_str() {
            "case" => costs.case.replace(amount()?).is_some(),
            "step" => costs.step.replace(amount()?).is_some(),
            "write" => costs.write.replace(amount()?).is_some(),
            "unit" => costs.unit.replace(value.to_owned()).is_some(),
            _ => return Err(format!("there is no cost `{key}`; {FORM}")),
        };
        if is_repeated {
            return Err(format!("`{key}` is given twice"));
        }
    }
    Ok(costs)
}
