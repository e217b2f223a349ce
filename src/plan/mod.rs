//! Choosing the cases to write.
//!
//! A [`planner::Planner`] turns scores, evidence and a request into a [`problem::Problem`] over
//! whole numbers. The solvers in [`tree`], [`walks`] and [`ilp`] see only that problem.

mod builder;
mod choice;
mod conflict;
mod constraints;
mod context;
mod copies;
mod cover;
mod coverage;
mod deadline;
mod demands;
mod distances;
mod endings;
mod explain;
mod finished;
mod ilp;
mod namesakes;
mod network;
mod options;
mod order;
mod outline;
mod planner;
mod problem;
mod relaxation;
mod request;
mod rerun;
mod routes;
mod row;
mod scout;
mod setting;
mod solve;
mod title;
mod tradeoff;
mod tree;
mod unguarded;
mod units;
mod walks;

pub(crate) use choice::{Appraisal, Candidate, Choice, Exclusion, ExistingTest, choose};
pub use conflict::PlanError;
pub(crate) use constraints::Constraints;
pub(crate) use explain::{Alternative, Explanation, Role, explain};
pub(crate) use finished::Bound;
pub use finished::{Plan, PlannedCase};
pub(crate) use finished::{case_id, suite_of};
pub(crate) use options::Target;
pub use options::{PlanOptions, Solver};
pub(crate) use problem::Care;
pub(crate) use rerun::Rerun;

pub(crate) use coverage::Coverage;
pub(crate) use request::Outlook;
pub(crate) use row::Contents;
pub use row::TradeoffRow;
pub(crate) use tradeoff::MAX_ROWS_SHOWN;
pub use tradeoff::{Tradeoff, TradeoffOptions, tradeoff};

use self::planner::Planner;
use crate::score::Scores;

/// Chooses the cases to write next.
///
/// # Errors
/// If the request names something that the model lacks, or if no plan meets it.
pub fn plan<'s>(scores: &'s Scores<'s>, options: &PlanOptions) -> Result<Plan<'s>, PlanError> {
    let planner = Planner::new(scores, options)?;
    let solution = planner.attempt().map_err(|reason| conflict::explain(&planner, &reason))?;
    Ok(Plan::new(&planner, solution))
}
