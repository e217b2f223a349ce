//! What each candidate costs: its measured time, or else its steps at the model's prices.

use rust_decimal::Decimal;

use super::candidate::Candidate;
use super::survey::Surveyed;
use crate::base::diagnostic::{Diagnostic, counted, some_of};
use crate::base::format::number::to_f64;
use crate::model::{Costs, Work};
use crate::plan::units::{Cost, CostUnit};

pub(super) struct Prices {
    pub costs: Vec<Decimal>,
    pub unit: Option<String>,
    /// The model's costs, unless the candidates cost their measured time.
    model: Option<Costs>,
    day: Decimal,
    pub warning: Option<Diagnostic>,
}

impl Prices {
    /// Once any candidate has a measured time, all costs are in seconds.
    pub fn new(
        candidates: &[Candidate],
        found: &[Surveyed],
        model: &Costs,
    ) -> Result<Self, Diagnostic> {
        let ran = candidates
            .iter()
            .filter_map(Candidate::test)
            .filter(|test| !test.was_skipped && !test.is_unreported);
        let Some(longest) = ran.clone().filter_map(|test| test.seconds).max() else {
            let costs = found.iter().map(|found| found.cost).collect();
            let (unit, day) = (model.unit.clone(), model.day);
            return Ok(Self { costs, unit, model: Some(model.clone()), day, warning: None });
        };
        let cost = |(candidate, found): (&Candidate, &Surveyed)| match candidate.test() {
            Some(test) if test.was_skipped => Ok(Decimal::ZERO),
            Some(test) if !test.is_unreported => Ok(test.seconds.unwrap_or(longest)),
            _ => model
                .unit_in_seconds()
                .map(|seconds| found.cost.saturating_mul(seconds) / model.per_unit)
                .ok_or_else(|| {
                    let id = candidate.id();
                    Diagnostic::error(format!(
                        "tests cost their time, but `{id}` has no cost in time"
                    ))
                    .with_help(TIMED_COSTS)
                }),
        };
        let untimed: Vec<_> = ran.filter(|it| it.seconds.is_none()).map(|it| &it.id).collect();
        let warning = (!untimed.is_empty()).then(|| {
            let (count, ids) = (counted(untimed.len(), "test"), some_of(&untimed, untimed.len()));
            Diagnostic::warning(format!("there is no measured time for {count}: {ids}"))
                .with_help(format!("each is taken to be as slow as the slowest, {longest} s"))
        });
        let costs = candidates.iter().zip(found).map(cost).collect::<Result<_, _>>()?;
        Ok(Self { costs, unit: Some("s".into()), model: None, day: model.day, warning })
    }

    /// The costs as whole numbers, in a unit so large that no solver's sum overflows.
    pub fn in_whole_units(&self, node_count: usize) -> (CostUnit, Vec<Cost>) {
        let dearest = self.costs.iter().max().copied().map_or(0.0, to_f64);
        let largest_sum = dearest * (self.costs.len() + node_count) as f64;
        let per_unit = self.model.as_ref().map_or(Decimal::ONE, |it| it.per_unit);
        let unit = CostUnit::new(self.costs.iter().copied(), largest_sum, per_unit);
        (unit, self.costs.iter().map(|&cost| unit.count(cost)).collect())
    }

    pub fn in_unit(&self, cost: Decimal) -> f64 {
        self.model.as_ref().map_or(to_f64(cost), |model| model.in_unit(cost))
    }

    /// A time as a cost.
    pub fn of_time(&self, time: Work) -> Result<f64, Diagnostic> {
        match &self.model {
            Some(model) => model.of_time(time),
            None => Ok(to_f64(time.seconds(self.day))),
        }
    }
}

const TIMED_COSTS: &str = "choose among the tests of a JUnit report, or give costs such as `--cost case=2,step=0.5,unit=s`";
