//! Models: states joined by event classes, with probabilities and utilities.

mod adjacency;
mod costs;
mod graph;
mod ids;
mod read;
mod scenarios;
#[cfg(test)]
mod tests;
mod texts;
mod unfold;
mod vary;

pub(crate) use adjacency::Adjacency;
pub(crate) use costs::Costs;
pub(crate) use graph::{EventId, Stake, StateId};
pub use graph::{Measure, Model};
pub(crate) use scenarios::{NodeId, Place, Scenarios};
