//! Models: states joined by event classes, with probabilities and utilities.

mod adjacency;
mod costs;
mod expansion;
mod frequency;
mod graph;
mod ids;
mod index;
mod money;
mod names;
mod nodes;
mod origin;
mod part;
mod read;
mod scenarios;
mod situations;
#[cfg(test)]
mod tests;
mod texts;
mod unfold;
mod variables;
mod vary;
mod walkable;
mod work;
pub(crate) mod write;

pub(crate) use adjacency::Adjacency;
pub(crate) use costs::{CostOverrides, Costs};
pub(crate) use expansion::{Move, MoveId, Situation};
pub(crate) use graph::{Event, Stake};
pub use graph::{Measure, Model};
pub(crate) use ids::split_id;
pub(crate) use index::{EventId, Id, IdVec, StateId, id_type};
pub(crate) use money::{Money, amount_of};
pub(crate) use nodes::{NodeId, Place};
pub(crate) use origin::Element;
pub(crate) use part::Part;
pub(crate) use read::{EventKeys, IMPACTS, IMPORT_FIRST, MAX_HORIZON, RootKeys};
pub(crate) use scenarios::Scenarios;
pub(crate) use situations::Transitions;
pub(crate) use variables::Leeway;
pub(crate) use walkable::{StepId, UNREACHABLE, Walkable};
pub(crate) use work::Work;
