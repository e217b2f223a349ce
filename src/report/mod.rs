//! What the commands print. Each report has a versioned document for programs, one table for
//! spreadsheets, and blocks for people.

mod choice;
mod comparison;
mod drawing;
mod explain;
mod features;
pub(crate) mod learn;
mod next_plan;
mod notes;
mod overview;
mod plan;
pub(crate) mod project;
mod review;
mod run;
mod score;
pub(crate) mod sensitivity;
mod status;
mod steps;
mod timing;
mod tradeoff;
mod words;

pub(crate) use comparison::{Compared, Side};
pub(crate) use drawing::{DdTree, Posters, Scene};
pub(crate) use next_plan::NextPlan;
pub(crate) use overview::{Briefing, Medium, Overview, Sources};
pub(crate) use plan::PlanReport;
pub(crate) use review::ReviewReport;
pub(crate) use run::{OWN_JUNIT, RunReport, junit};
pub(crate) use score::ScoreReport;
pub(crate) use sensitivity::WithTrust;
