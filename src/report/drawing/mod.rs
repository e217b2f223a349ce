//! Models and suites as pictures.

mod ddtree;
mod model;
mod outline;
mod posters;
mod scene;

pub(crate) use ddtree::DdTree;
pub(crate) use posters::Posters;
pub(crate) use scene::Scene;
