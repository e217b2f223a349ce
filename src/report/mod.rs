//! What the commands print. Each report has a versioned document for programs, one table for
//! spreadsheets, and blocks for people.

pub(crate) mod boundary;
mod explain;
mod file;
pub(crate) mod goals;
mod html;
pub(crate) mod learn;
mod markdown;
mod notes;
mod page;
mod plan;
pub(crate) mod robustness;
mod run;
mod score;
mod status;
mod terminal;
mod tradeoff;
mod xlsx;

pub(crate) use file::FileKind;
pub(crate) use page::{Format, Report, write};
pub(crate) use plan::PlanReport;
pub(crate) use run::{RunReport, junit};
pub(crate) use score::ScoreReport;
pub(crate) use terminal::printable;
