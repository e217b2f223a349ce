//! Evaluates expressions whose names and texts are bound to indices.

use super::tree::{Arithmetic, Comparison, Expr};

/// Numbers this close are equal, so that a calculated 0.1 + 0.2 is 0.3.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    /// Not answered, or not decided.
    Missing,
    /// Answered with "I do not know".
    Unknown,
    Bool(bool),
    Number(f64),
    Text(u32),
    /// The texts of a multiple choice. Only [`Scope::is`] can test them.
    Several,
}

/// The variables that an expression reads.
pub(crate) trait Scope {
    fn value(&self, variable: u32) -> Value;

    /// Whether the variable is this text, or has it among several.
    fn is(&self, variable: u32, text: u32) -> Option<bool> {
        let value = self.value(variable);
        (value != Value::Missing).then_some(value == Value::Text(text))
    }

    /// Whether a division by 0 gives an infinity, or no number, rather than no value.
    fn allows_infinity(&self) -> bool {
        false
    }
}

impl Expr<u32> {
    /// Whether the condition holds; `None` while that is undecided.
    #[inline]
    pub fn truth(&self, scope: &impl Scope) -> Option<bool> {
        if let Self::Is(variable, text) = *self {
            return scope.is(variable, text);
        }
        match self.value(scope) {
            Value::Bool(truth) => Some(truth),
            _ => None,
        }
    }

    pub fn value(&self, scope: &impl Scope) -> Value {
        let truth = |truth: Option<bool>| truth.map_or(Value::Missing, Value::Bool);
        let finite = |number: Option<f64>| {
            let is_allowed = |number: &f64| number.is_finite() || scope.allows_infinity();
            number.filter(is_allowed).map_or(Value::Missing, Value::Number)
        };
        match self {
            Self::Bool(value) => Value::Bool(*value),
            Self::Number(value) => Value::Number(*value),
            Self::Text(text) => Value::Text(*text),
            Self::Name(variable) => scope.value(*variable),
            Self::Known(variable) => match scope.value(*variable) {
                Value::Missing => Value::Missing,
                value => Value::Bool(value != Value::Unknown),
            },
            Self::Answered(variable) => Value::Bool(scope.value(*variable) != Value::Missing),
            Self::Is(variable, text) => truth(scope.is(*variable, *text)),
            Self::Matches(..) => Value::Missing,
            Self::Unknown => Value::Unknown,
            Self::Between(counts, parts) => truth(between(*counts, parts, scope)),
            Self::Not(inner) => truth(inner.truth(scope).map(|holds| !holds)),
            Self::Negate(inner) => finite(inner.number(scope).map(|number| -number)),
            Self::All(parts) => truth(decided_by(false, parts, scope)),
            Self::Any(parts) => truth(decided_by(true, parts, scope)),
            Self::Compare(comparison, sides) => {
                truth(comparison.holds(sides[0].value(scope), sides[1].value(scope)))
            }
            Self::Calculate(operation, sides) => {
                let numbers = sides[0].number(scope).zip(sides[1].number(scope));
                finite(numbers.map(|(left, right)| operation.apply(left, right)))
            }
        }
    }

    /// For a condition that is undecided: whether it lacks an answer, and not only because a
    /// variable is `unknown`.
    fn awaits_answer(&self, scope: &impl Scope) -> bool {
        let awaits = |part: &Self| part.truth(scope).is_none() && part.awaits_answer(scope);
        match self {
            Self::Not(part) => part.awaits_answer(scope),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(awaits),
            Self::Between(..) => true,
            _ => self.variables().iter().any(|&it| scope.value(it) == Value::Missing),
        }
    }

    fn number(&self, scope: &impl Scope) -> Option<f64> {
        match self.value(scope) {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// Evaluates `and` (`decisive` is false) or `or` (true). One decisive part settles the result, even
/// if others are undecided.
fn decided_by(decisive: bool, parts: &[Expr<u32>], scope: &impl Scope) -> Option<bool> {
    let mut whole = Some(!decisive);
    for part in parts {
        match part.truth(scope) {
            Some(truth) if truth == decisive => return Some(decisive),
            Some(_) => {}
            None => whole = None,
        }
    }
    whole
}

/// As d3web's `CondMofN`: enough parts that hold settle it, even if further ones may come to hold.
fn between([min, max]: [u32; 2], parts: &[Expr<u32>], scope: &impl Scope) -> Option<bool> {
    let (mut holding, mut is_waiting) = (0, false);
    for part in parts {
        match part.truth(scope) {
            Some(holds) => holding += usize::from(holds),
            None => is_waiting = is_waiting || part.awaits_answer(scope),
        }
    }
    if holding < min as usize && is_waiting {
        return None;
    }
    Some((min as usize..=max as usize).contains(&holding))
}

impl Comparison {
    fn holds(self, left: Value, right: Value) -> Option<bool> {
        use Value::{Missing, Number, Unknown};
        Some(match (self, left, right) {
            (_, Missing | Unknown, _) | (_, _, Missing | Unknown) => return None,
            (Self::Unequal, ..) => !Self::Equal.holds(left, right)?,
            (Self::Equal, Number(left), Number(right)) => (left - right).abs() <= TOLERANCE,
            (Self::Equal, ..) => left == right,
            (Self::Less, Number(left), Number(right)) => left < right,
            (Self::AtMost, Number(left), Number(right)) => left <= right,
            (Self::Greater, Number(left), Number(right)) => left > right,
            (Self::AtLeast, Number(left), Number(right)) => left >= right,
            _ => return None,
        })
    }
}

impl Arithmetic {
    fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left % right,
            Self::Min | Self::Max if left.is_nan() || right.is_nan() => f64::NAN,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}
