//! JUnit reports, and how their tests are tied to paths through a model.

mod altwalker;
mod candidates;
pub(crate) mod carried;
mod catalogue;
mod checked;
mod clock;
mod event_names;
mod exported;
mod features;
mod map;
mod names;
mod outcome;
mod paths;
mod planned;
mod report;
mod runner;
mod tie;
mod unlisted;

pub(crate) use candidates::{candidates, scenario_candidates};
pub(crate) use catalogue::Catalogue;
pub(crate) use map::TestMap;
pub(crate) use report::Reports;
pub(crate) use tie::tie;
