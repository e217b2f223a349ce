//! Infers the types of variables from the values assigned to them, and checks expressions against
//! those types.

use std::fmt::{self, Display, Formatter};

use foldhash::HashMap;

use super::action::Action;
use super::tree::{Comparison, Expr};
use crate::base::diagnostic::{Diagnostic, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Truth,
    Number,
    Text,
}

impl Display for Kind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Truth => "true or false",
            Self::Number => "a number",
            Self::Text => "a text",
        })
    }
}

/// The kind of each variable that ever gets a value.
#[derive(Debug, Default)]
pub(crate) struct Kinds<'a>(HashMap<&'a str, Kind>);

impl<'a> Kinds<'a> {
    /// A variable has the kind of the first value that an action assigns to it.
    pub fn of(actions: impl Iterator<Item = &'a Action>) -> Self {
        let mut kinds = Self::default();
        // Only `a = b` has to wait for another variable.
        let mut waiting: HashMap<&str, Vec<&str>> = HashMap::default();
        for Action { target, value } in actions {
            let Some(kind) = kinds.kind(value) else {
                waiting.entry(value.variable().map_or("", |name| name)).or_default().push(target);
                continue;
            };
            let mut settled = vec![target.as_str()];
            while let Some(name) = settled.pop() {
                kinds.0.entry(name).or_insert(kind);
                settled.extend(waiting.remove(name).unwrap_or_default());
            }
        }
        kinds
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn check_condition(&self, condition: &Expr) -> Result<(), Diagnostic> {
        self.require(condition, Some(Kind::Truth))
    }

    pub fn check_action(&self, Action { target, value }: &Action) -> Result<(), Diagnostic> {
        self.require(value, self.0.get(target.as_str()).copied())
    }

    pub fn kind(&self, expr: &Expr) -> Option<Kind> {
        match expr {
            Expr::Name(name) => self.0.get(name.as_str()).copied(),
            Expr::Number(_) | Expr::Negate(_) | Expr::Calculate(..) => Some(Kind::Number),
            Expr::Text(_) => Some(Kind::Text),
            _ => Some(Kind::Truth),
        }
    }

    fn require(&self, expr: &Expr, wanted: Option<Kind>) -> Result<(), Diagnostic> {
        if let Some((found, wanted)) = self.kind(expr).zip(wanted).filter(|(a, b)| a != b) {
            let shown = excerpt(&expr.to_string(), 40);
            let help = match wanted {
                Kind::Truth => "compare it with a value, as in `items > 0`",
                _ => "a variable keeps one kind of value, and only numbers have an order",
            };
            let message = format!("`{shown}` is {found}, but must be {wanted} there");
            return Err(Diagnostic::error(message).with_help(help));
        }
        let (parts, wanted) = match expr {
            Expr::Not(part) => (std::slice::from_ref(&**part), Some(Kind::Truth)),
            Expr::Negate(part) => (std::slice::from_ref(&**part), Some(Kind::Number)),
            Expr::All(parts) | Expr::Any(parts) => (&parts[..], Some(Kind::Truth)),
            Expr::Between(_, parts) => (&parts[..], Some(Kind::Truth)),
            Expr::Matches(..) => {
                let error = Diagnostic::error("`matches` is for rule bases");
                return Err(error.with_help("compare the variable with `==` or `in`"));
            }
            Expr::Compare(Comparison::Equal | Comparison::Unequal, sides) => {
                (&sides[..], self.kind(&sides[0]))
            }
            Expr::Compare(_, sides) | Expr::Calculate(_, sides) => (&sides[..], Some(Kind::Number)),
            _ => return Ok(()),
        };
        parts.iter().try_for_each(|part| self.require(part, wanted))
    }
}
