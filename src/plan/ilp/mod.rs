//! Integer linear programs, built with good_lp and solved by microlp.
//!
//! A solver's tolerances are not trusted with the answer. Gains are rounded in the plan's favour,
//! so that a bound stays true, and each solution is checked again in whole numbers.

mod branch_and_cut;
mod branching;
mod circulation;
pub(super) mod layered;

mod selection;

pub(super) mod subtree;
mod values;

pub(super) use branch_and_cut::BranchAndCut;
pub(super) use selection::Choice;
