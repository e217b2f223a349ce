//! Inputs and rules as people write them, with names.

use std::fmt;

use super::covering::Relation;
use super::score::Points;
use crate::base::expr::Expr;
use crate::suite::script::{InputType, State};

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub kind: InputType,
    pub values: Vec<String>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Input {
    /// The bound that a number misses by more than `tolerance`, in words: "at most 60".
    pub(super) fn missed_bound(&self, number: f64, tolerance: f64) -> Option<String> {
        match (self.min, self.max) {
            (Some(min), _) if number < min - tolerance => Some(format!("at least {min}")),
            (_, Some(max)) if number > max + tolerance => Some(format!("at most {max}")),
            _ => None,
        }
    }
}

/// `N` is a name as written, and an index once compiled.
#[derive(Clone, Debug)]
pub(crate) struct Rule<N = String> {
    pub condition: Expr<N>,
    /// The rule is blocked while this holds, but not while it is undecided.
    pub exception: Option<Expr<N>>,
    pub actions: Vec<Action<N>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Action<N = String> {
    /// Derives a solution by score.
    Score(N, Points),
    /// Derives a solution categorically.
    Rate(N, State),
    /// Counts for a solution while the rule holds, and against it while its condition is false.
    Cover(N, Relation),
    /// Gives an input a value, which d3web calls an abstraction.
    Set(N, Expr<N>),
    /// Asks a question, which d3web calls an indication. Before compiling, it may name a group.
    Ask(N),
}

impl<N> Rule<N> {
    /// Calls `visit` on every part of every expression.
    pub(super) fn walk(&self, mut visit: impl FnMut(&Expr<N>)) {
        let formulas = self.actions.iter().filter_map(|action| match action {
            Action::Set(_, formula) => Some(formula),
            _ => None,
        });
        let conditions = [&self.condition].into_iter().chain(&self.exception);
        conditions.chain(formulas).for_each(|expr| expr.walk(&mut visit));
    }
}

impl<N> Action<N> {
    pub(super) fn target(&self) -> &N {
        let (Self::Score(target, _)
        | Self::Rate(target, _)
        | Self::Cover(target, _)
        | Self::Set(target, _)
        | Self::Ask(target)) = self;
        target
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "if {}", self.condition)?;
        if let Some(exception) = &self.exception {
            write!(f, " unless {exception}")?;
        }
        let actions: Vec<_> = self.actions.iter().map(Action::to_string).collect();
        write!(f, " then {}", actions.join(", "))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score(solution, points) => write!(f, "score {solution} {points}"),
            Self::Rate(solution, state) => write!(f, "rate {solution} {}", state.name()),
            Self::Cover(solution, it) => write!(f, "{solution} {} it by {}", it.key(), it.weight),
            Self::Set(input, value) => write!(f, "set {input} to {value}"),
            Self::Ask(question) => write!(f, "ask {question}"),
        }
    }
}
