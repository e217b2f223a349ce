//! What the commands print. Each report has a versioned document for programs, one table for
//! spreadsheets, and blocks for people.

pub(crate) mod boundary;
mod drawing;
mod explain;
mod file;
pub(crate) mod goals;
mod html;
pub(crate) mod learn;
mod markdown;
mod notes;
mod overview;
mod page;
mod plan;
mod review;
pub(crate) mod robustness;
mod run;
mod score;
mod sensitivity;
mod status;
mod steps;
mod terminal;
mod tradeoff;
mod xlsx;

pub(crate) use drawing::{DdTree, Posters, Scene};
pub(crate) use file::FileKind;
pub(crate) use overview::{Medium, Overview};
pub(crate) use page::{Format, Report, write};
pub(crate) use plan::PlanReport;
pub(crate) use review::ReviewReport;
pub(crate) use run::{RunReport, is_own_junit, junit};
pub(crate) use score::ScoreReport;
pub(crate) use sensitivity::{Trust, WithTrust};
pub(crate) use terminal::printable;
