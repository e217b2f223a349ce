//! The built-in rule engine.
//!
//! A reader hands its declarations and rules to a [`Builder`], which checks them and compiles them
//! to indices. A [`Session`] is one consultation of the resulting [`RuleBase`].

mod base;
mod bind;
mod build;
mod covering;
mod date;
mod engine;
mod findings;
mod flaw;
mod interview;
mod loops;
mod read;
mod score;
mod session;
mod source;
mod survey;
#[cfg(test)]
mod tests;
mod texts;
mod write;

pub(crate) use base::{RuleBase, yes_or_no};
pub(crate) use build::Builder;
pub(crate) use covering::{Relation, Thresholds};
pub use engine::{RuleSystem, Rules};
pub(crate) use findings::is_unknown;
pub(crate) use flaw::{Flaw, Flaws};
pub(crate) use score::Points;
pub(crate) use session::Session;
pub(crate) use source::{Action, Input, Rule};
pub(crate) use survey::Outline;
