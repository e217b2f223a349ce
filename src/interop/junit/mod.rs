//! JUnit reports, and how their tests are tied to paths through a model.

mod altwalker;
mod catalogue;
mod map;
mod names;
mod paths;
mod planned;
mod report;
mod tie;

pub(crate) use catalogue::Catalogue;
pub(crate) use map::TestMap;
pub(crate) use report::Reports;
pub(crate) use tie::tie;
