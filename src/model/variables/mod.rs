//! Variables, guards and actions, and their expansion into plain states.

mod distance;
mod estimate;
mod expand;
mod live;
mod machine;
mod sample;
mod saturate;
mod search;
mod ways;

use std::ops::RangeInclusive;

pub(super) use self::expand::Overflow;
pub(crate) use self::sample::Sample;
pub(crate) use self::search::{Leeway, Way};
use crate::base::expr::{Action, Expr, Value};

#[derive(Debug)]
pub(super) struct Variable {
    pub start: Value,
    /// An event that would take the variable out of this range cannot happen.
    pub range: Option<RangeInclusive<f64>>,
}

/// When an event can happen, and what it changes.
#[derive(Debug, Default)]
pub(super) struct Effect {
    pub guard: Option<Expr<u32>>,
    pub actions: Vec<Action<u32>>,
}

#[derive(Debug)]
pub(super) struct Logic {
    pub variables: Vec<Variable>,
    /// For each event.
    pub effects: Vec<Effect>,
}

impl Logic {
    /// Whether the variables can keep any event from happening.
    pub fn restricts(&self) -> bool {
        self.effects.iter().any(|effect| effect.guard.is_some())
            || self.variables.iter().any(|variable| variable.range.is_some())
    }

    fn range(&self, variable: u32) -> Option<&RangeInclusive<f64>> {
        self.variables[variable as usize].range.as_ref()
    }
}
