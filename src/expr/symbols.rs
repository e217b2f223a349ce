//! Binds names and texts to indices, where a variable holds one plain value.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::action::Action;
use super::eval::{Scope, Value};
use super::tree::Expr;

/// Each name and each text is numbered when it is first met.
#[derive(Debug, Default)]
pub(crate) struct Symbols {
    pub names: IndexSet<String, RandomState>,
    pub texts: IndexSet<String, RandomState>,
}

impl Symbols {
    pub fn bind_action(&mut self, Action { target, value }: &Action) -> Action<u32> {
        Action { target: self.name(target), value: self.bind(value) }
    }

    pub fn bind(&mut self, expr: &Expr) -> Expr<u32> {
        match expr {
            Expr::Bool(value) => Expr::Bool(*value),
            Expr::Number(value) => Expr::Number(*value),
            Expr::Text(text) => Expr::Text(self.text(text)),
            Expr::Name(name) => Expr::Name(self.name(name)),
            Expr::Known(name) => Expr::Known(self.name(name)),
            Expr::Answered(name) => Expr::Answered(self.name(name)),
            Expr::Is(name, text) => Expr::Is(self.name(name), self.text(text)),
            Expr::Not(part) => Expr::Not(self.bind(part).into()),
            Expr::Negate(part) => Expr::Negate(self.bind(part).into()),
            Expr::All(parts) => Expr::All(parts.iter().map(|part| self.bind(part)).collect()),
            Expr::Any(parts) => Expr::Any(parts.iter().map(|part| self.bind(part)).collect()),
            Expr::Compare(comparison, sides) => {
                Expr::compare(self.bind(&sides[0]), *comparison, self.bind(&sides[1]))
            }
            Expr::Calculate(operation, sides) => {
                Expr::calculate(self.bind(&sides[0]), *operation, self.bind(&sides[1]))
            }
        }
    }

    fn name(&mut self, name: &str) -> u32 {
        self.names.insert_full(name.to_owned()).0 as u32
    }

    fn text(&mut self, text: &str) -> u32 {
        self.texts.insert_full(text.to_owned()).0 as u32
    }
}

/// The value of each name.
impl Scope for Vec<Value> {
    fn value(&self, variable: u32) -> Value {
        self[variable as usize]
    }

    fn is(&self, variable: u32, text: u32) -> Option<bool> {
        let value = self.value(variable);
        (value != Value::Missing).then_some(value == Value::Text(text))
    }
}

impl<N: Clone> Expr<N> {
    /// Each variable that it reads, as often as it does.
    pub fn variables(&self) -> Vec<N> {
        let mut variables = Vec::new();
        self.walk(&mut |part| variables.extend(part.variable().cloned()));
        variables
    }
}
