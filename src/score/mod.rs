//! The measures: how much each node weighs, and how much of that can be tested.

mod exposure;
mod item;
mod learning;
mod lookback;
mod passage;
mod reach;
mod stakes;
#[cfg(test)]
mod tests;
mod trails;
mod weights;
mod what_if;

pub(crate) use exposure::{AtRisk, Valuation};
pub(crate) use item::{Earlier, Item, MAX_STRENGTH, Prefix};
pub(crate) use passage::{Passages, StepsLeft};
pub(crate) use reach::{Ceiling, Obstacle, Reach};
pub(crate) use trails::{Contexts, Levels, TrailStep, Trails};
pub(crate) use weights::TOLERANCE;
pub use weights::{ScoreOptions, Scores, score};
pub(crate) use what_if::WhatIf;
