//! Expressions, and how they are written.

use std::fmt::{self, Display, Formatter};

use super::token::is_plain_name;

/// `N` stands for names and texts: a `String` as parsed, and an index once bound.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr<N = String> {
    Bool(bool),
    Number(f64),
    Text(N),
    Name(N),
    /// Whether a variable has a value. It is undecided until the variable is answered.
    Known(N),
    /// Whether a variable was answered, if only with `unknown`. It is never undecided.
    Answered(N),
    /// `name == "text"`. Most conditions have this form, so it has a variant that needs no
    /// allocation.
    Is(N, N),
    /// Whether the whole of a variable's text fits a regular expression. Binding makes it an `Is`.
    Matches(N, N),
    /// The value that stands for "I do not know". Only binding makes it.
    Unknown,
    Not(Box<Self>),
    Negate(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// Whether at least so many of the conditions hold, and at most so many.
    Between([u32; 2], Box<[Self]>),
    Compare(Comparison, Box<[Self; 2]>),
    Calculate(Arithmetic, Box<[Self; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub(super) const SIGNS: [(&str, Self); 6] = [
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// It has the sign of the dividend, as in JavaScript.
    Remainder,
    Min,
    Max,
}

impl Arithmetic {
    pub const SIGNS: [(&str, Self); 5] = [
        ("+", Self::Add),
        ("-", Self::Subtract),
        ("*", Self::Multiply),
        ("/", Self::Divide),
        ("%", Self::Remainder),
    ];
}

impl<N> Expr<N> {
    pub fn compare(left: Self, comparison: Comparison, right: Self) -> Self {
        Self::Compare(comparison, Box::new([left, right]))
    }

    pub fn calculate(left: Self, operation: Arithmetic, right: Self) -> Self {
        Self::Calculate(operation, Box::new([left, right]))
    }

    /// Calls `visit` on this expression and on each of its parts.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        let parts = match self {
            Self::Not(part) | Self::Negate(part) => std::slice::from_ref(&**part),
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Between(_, parts) => &parts[..],
            Self::Compare(_, parts) | Self::Calculate(_, parts) => &parts[..],
            _ => &[],
        };
        parts.iter().for_each(|part| part.walk(visit));
    }

    /// The variable that this node itself reads.
    pub fn variable(&self) -> Option<&N> {
        match self {
            Self::Name(name)
            | Self::Known(name)
            | Self::Answered(name)
            | Self::Is(name, _)
            | Self::Matches(name, _) => Some(name),
            _ => None,
        }
    }

    /// How tightly the node binds.
    fn precedence(&self) -> u8 {
        match self {
            Self::Any(_) => 0,
            Self::All(_) => 1,
            Self::Not(_) => 2,
            Self::Compare(..) | Self::Is(..) => 3,
            Self::Calculate(Arithmetic::Add | Arithmetic::Subtract, _) => 4,
            Self::Calculate(Arithmetic::Min | Arithmetic::Max, _) => 6,
            Self::Calculate(..) => 5,
            _ => 6,
        }
    }
}

/// Writes what [`parse`](super::parse()) reads back as the same expression.
impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let precedence = self.precedence();
        let part = |part: &Self, min_precedence| match part.precedence() < min_precedence {
            true => format!("({part})"),
            false => part.to_string(),
        };
        let joined = |parts: &[Self], word| {
            parts.iter().map(|each| part(each, precedence + 1)).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(value) => write!(f, "{value}"),
            Self::Text(text) => f.write_str(&quoted(text, '"')),
            Self::Name(name) => f.write_str(&written_name(name)),
            Self::Known(name) => write!(f, "known({})", written_name(name)),
            Self::Answered(name) => write!(f, "answered({})", written_name(name)),
            Self::Is(name, text) => write!(f, "{} == {}", written_name(name), quoted(text, '"')),
            Self::Matches(name, pattern) => {
                write!(f, "matches({}, {})", written_name(name), quoted(pattern, '"'))
            }
            Self::Unknown => f.write_str("unknown"),
            Self::Between([min, max], parts) => {
                write!(f, "between({min}, {max}")?;
                parts.iter().try_for_each(|part| write!(f, ", {part}"))?;
                f.write_str(")")
            }
            Self::Calculate(Arithmetic::Min, sides) => write!(f, "min({}, {})", sides[0], sides[1]),
            Self::Calculate(Arithmetic::Max, sides) => write!(f, "max({}, {})", sides[0], sides[1]),
            Self::Not(inner) => write!(f, "not {}", part(inner, 4)),
            Self::Negate(inner) => write!(f, "-{}", part(inner, precedence)),
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
            Self::Compare(comparison, sides) => {
                let [left, right] = sides.each_ref().map(|side| part(side, precedence + 1));
                write!(f, "{left} {} {right}", Comparison::SIGNS[*comparison as usize].0)
            }
            Self::Calculate(operation, sides) => {
                let (left, right) = (part(&sides[0], precedence), part(&sides[1], precedence + 1));
                write!(f, "{left} {} {right}", Arithmetic::SIGNS[*operation as usize].0)
            }
        }
    }
}

fn written_name(name: &str) -> String {
    if is_plain_name(name) { name.to_owned() } else { quoted(name, '`') }
}

fn quoted(text: &str, quote: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    format!("{quote}{escaped}{quote}")
}
