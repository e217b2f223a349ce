//! Binds names and texts to indices, where a variable holds one plain value.

use super::action::Action;
use super::eval::{Scope, Value};
use super::tree::Expr;
use crate::base::ordered::IndexSet;

/// Each name and each text is numbered when it is first met.
#[derive(Debug, Default)]
pub(crate) struct Symbols {
    pub names: IndexSet<String>,
    pub texts: IndexSet<String>,
}

impl Symbols {
    pub fn bind_action(&mut self, Action { target, value }: &Action) -> Action<u32> {
        Action { target: number(&mut self.names, target), value: self.bind(value) }
    }

    pub fn bind(&mut self, expr: &Expr) -> Expr<u32> {
        expr.map(&mut |it| number(&mut self.names, it), &mut |it| number(&mut self.texts, it))
    }
}

fn number(known: &mut IndexSet<String>, word: &str) -> u32 {
    known.insert_full(word.to_owned()).0 as u32
}

/// The value of each name.
impl Scope for Vec<Value> {
    fn value(&self, variable: u32) -> Value {
        self[variable as usize]
    }
}

impl<N: Clone> Expr<N> {
    /// The same expression with other names and texts.
    pub fn map<M>(
        &self,
        name: &mut impl FnMut(&N) -> M,
        text: &mut impl FnMut(&N) -> M,
    ) -> Expr<M> {
        let mut map = |part: &Self| part.map(name, text);
        match self {
            Self::Not(part) => Expr::Not(map(part).into()),
            Self::Negate(part) => Expr::Negate(map(part).into()),
            Self::All(parts) => Expr::All(parts.iter().map(map).collect()),
            Self::Any(parts) => Expr::Any(parts.iter().map(map).collect()),
            Self::Compare(sign, sides) => Expr::compare(map(&sides[0]), *sign, map(&sides[1])),
            Self::Calculate(sign, sides) => Expr::calculate(map(&sides[0]), *sign, map(&sides[1])),
            Self::Between(counts, parts) => Expr::Between(*counts, parts.iter().map(map).collect()),
            Self::Unknown => Expr::Unknown,
            Self::Matches(variable, pattern) => Expr::Matches(name(variable), text(pattern)),
            Self::Bool(value) => Expr::Bool(*value),
            Self::Number(value) => Expr::Number(*value),
            Self::Text(value) => Expr::Text(text(value)),
            Self::Name(variable) => Expr::Name(name(variable)),
            Self::Known(variable) => Expr::Known(name(variable)),
            Self::Answered(variable) => Expr::Answered(name(variable)),
            Self::Is(variable, value) => Expr::Is(name(variable), text(value)),
        }
    }

    /// Each variable that it reads, as often as it does.
    pub fn variables(&self) -> Vec<N> {
        let mut variables = Vec::new();
        self.walk(&mut |part| variables.extend(part.variable().cloned()));
        variables
    }
}
