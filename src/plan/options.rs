//! What a plan is asked to do.

use std::fmt;
use std::time::Duration;

use super::problem::Care;
use crate::base::diagnostic::Diagnostic;
use crate::evidence::Evidence;
use crate::model::CostOverrides;

/// How cases are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// The best method for the problem.
    #[default]
    Auto,
    /// The best next case, again and again. Quick, but often costs more.
    Greedy,
    /// An integer linear program.
    Ilp,
}

impl Solver {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("auto", Self::Auto), ("greedy", Self::Greedy), ("ilp", Self::Ilp)];
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Share(f64),
    /// Every testable event that has any gain.
    Max,
}

impl Target {
    pub fn share(self) -> Option<f64> {
        match self {
            Self::Share(share) => Some(share),
            Self::Max => None,
        }
    }

    pub(super) fn validate(self) -> Result<(), Diagnostic> {
        match self {
            Self::Share(share) if !(0.0..=1.0).contains(&share) => {
                Err(Diagnostic::error(format!("the target is {share}, not a share from 0 to 1")))
            }
            _ => Ok(()),
        }
    }
}

/// A request for a plan.
///
/// With a target, the plan is the cheapest that reaches it. With only a budget or a number of
/// cases, it is the one with the most confidence. With neither, it is the cheapest that meets
/// the constraints.
#[derive(Clone, Debug)]
pub struct PlanOptions {
    pub(crate) target: Option<Target>,
    pub(crate) of_ceiling: bool,
    pub(crate) budget: Option<f64>,
    pub(crate) cases: Option<usize>,
    pub(crate) must: Vec<String>,
    pub(crate) skip: Vec<String>,
    pub(crate) each_tag: bool,
    pub(crate) to_end: bool,
    pub(crate) max_steps: Option<u32>,
    pub(crate) costs: CostOverrides,
    pub(crate) solver: Solver,
    pub(crate) care: Care,
    pub(crate) time_limit: Duration,
    pub(crate) evidence: Evidence,
}

impl Default for PlanOptions {
    fn default() -> Self {
        Self {
            target: None,
            of_ceiling: false,
            budget: None,
            cases: None,
            must: Vec::new(),
            skip: Vec::new(),
            each_tag: false,
            to_end: false,
            max_steps: None,
            costs: CostOverrides::default(),
            solver: Solver::Auto,
            care: Care::Full,
            time_limit: Duration::from_secs(10),
            evidence: Evidence::default(),
        }
    }
}

impl PlanOptions {
    /// Reaches this confidence, from 0 to 1.
    #[must_use]
    pub fn target(self, confidence: f64) -> Self {
        Self { target: Some(Target::Share(confidence)), of_ceiling: false, ..self }
    }

    /// Reaches this share of the ceiling, from 0 to 1.
    #[must_use]
    pub fn target_of_ceiling(self, share: f64) -> Self {
        Self { of_ceiling: true, ..self.target(share) }
    }

    /// Covers every testable event that has any gain.
    #[must_use]
    pub fn target_max(self) -> Self {
        Self { target: Some(Target::Max), of_ceiling: false, ..self }
    }

    /// Costs no more than this, in the model's unit.
    #[must_use]
    pub fn budget(self, cost: f64) -> Self {
        Self { budget: Some(cost), ..self }
    }

    /// Has no more cases than this.
    #[must_use]
    pub fn cases(self, max: usize) -> Self {
        Self { cases: Some(max), ..self }
    }

    /// Covers an event id, each event of a `tag:NAME`, or `all` testable events.
    #[must_use]
    pub fn must(mut self, selector: impl Into<String>) -> Self {
        self.must.push(selector.into());
        self
    }

    /// Avoids an event id, or each event of a `tag:NAME`.
    #[must_use]
    pub fn skip(mut self, selector: impl Into<String>) -> Self {
        self.skip.push(selector.into());
        self
    }

    /// Covers at least one event of every tag.
    #[must_use]
    pub fn each_tag(self, each_tag: bool) -> Self {
        Self { each_tag, ..self }
    }

    /// Takes every case on to where a session can end.
    #[must_use]
    pub fn to_end(self, to_end: bool) -> Self {
        Self { to_end, ..self }
    }

    /// Has no case longer than this.
    #[must_use]
    pub fn max_steps(self, max: u32) -> Self {
        Self { max_steps: Some(max), ..self }
    }

    /// Chooses the method.
    #[must_use]
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Settles for the best plan found after this long. The default is ten seconds.
    #[must_use]
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Starts from the tests that exist, and pays for none of them again.
    #[must_use]
    pub fn evidence(self, evidence: Evidence) -> Self {
        Self { evidence, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Diagnostic> {
        self.target.map_or(Ok(()), Target::validate)?;
        match self.budget {
            Some(budget) if budget.is_nan() || budget < 0.0 => {
                Err(Diagnostic::error(format!("the budget is {budget}, not a cost of 0 or more")))
            }
            _ => Ok(()),
        }
    }
}
