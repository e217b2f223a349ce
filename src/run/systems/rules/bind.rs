//! Binds the names of an expression to a rule base's variables, and checks its types.

use super::base::{RuleBase, yes_or_no};
use super::{date, texts};
use crate::base::diagnostic::{Diagnostic, excerpt};
use crate::base::expr::{Comparison, Expr};
use crate::suite::script::InputType::{Date, MultipleChoice, Numeric, OneChoice, Text, YesNo};

type Bound = Result<Expr<u32>, Diagnostic>;

impl RuleBase {
    pub(super) fn condition(&mut self, expr: &Expr) -> Bound {
        Ok(match expr {
            Expr::Bool(value) => Expr::Bool(*value),
            Expr::Known(name) => Expr::Known(self.variable(name)?),
            Expr::Answered(name) => Expr::Answered(self.variable(name)?),
            Expr::Not(inner) => Expr::Not(self.condition(inner)?.into()),
            Expr::All(parts) => Expr::All(self.conditions(parts)?),
            Expr::Any(parts) => Expr::Any(self.conditions(parts)?),
            Expr::Between(counts, parts) => Expr::Between(*counts, self.conditions(parts)?.into()),
            Expr::Matches(name, pattern) => self.matching(self.variable(name)?, pattern)?,
            Expr::Is(name, text) => {
                self.equality(self.variable(name)?, &Expr::Text(text.clone()))?
            }
            Expr::Compare(comparison, sides) => self.comparison(*comparison, sides)?,
            Expr::Name(name) if self.type_of(self.variable(name)?) == YesNo => {
                Expr::Name(self.variable(name)?)
            }
            _ => return Err(mistyped(expr, "a condition", "compare it with a value, using `==`")),
        })
    }

    fn conditions(&mut self, parts: &[Expr]) -> Result<Vec<Expr<u32>>, Diagnostic> {
        parts.iter().map(|part| self.condition(part)).collect()
    }

    fn matching(&mut self, variable: u32, pattern: &str) -> Bound {
        match self.inputs.get_index(variable as usize) {
            Some((_, input)) if input.kind == Text => {
                Ok(Expr::Is(variable, self.texts.pattern(pattern)?))
            }
            Some((_, input)) if input.kind == OneChoice => {
                let (pattern, is) = (texts::whole(pattern)?, |value| Expr::Is(variable, value));
                let fitting = (0..).zip(&input.values).filter(|(_, it)| pattern.is_match(it));
                // This is false once the choice has a value, and undecided before.
                let otherwise = Expr::All(vec![is(0), Expr::Not(is(0).into())]);
                Ok(Expr::Any(fitting.map(|(value, _)| is(value)).chain([otherwise]).collect()))
            }
            _ => {
                let name = Expr::Name(self.name_of(variable).into());
                Err(mistyped(&name, "a text or one choice", "only those can match a pattern"))
            }
        }
    }

    /// Binds what a rule sets `input` to. Only in d3web can that be `unknown`.
    pub(super) fn assigned(&mut self, input: u32, expr: &Expr) -> Bound {
        let is_unknown = match expr {
            Expr::Text(word) => self.means_unknown(input, word),
            Expr::Name(word) => self.means_unknown(input, word) && !self.is_variable(word),
            _ => false,
        };
        if is_unknown && self.follows_d3web {
            Ok(Expr::Unknown)
        } else {
            self.value_for(input, expr)
        }
    }

    /// Binds a value that a rule assigns to `variable`, or compares it with.
    fn value_for(&mut self, variable: u32, expr: &Expr) -> Bound {
        match (self.type_of(variable), literal(expr)) {
            (Numeric, _) => self.number(expr),
            (Date, _) => self.date(expr),
            (Text, Some(text)) => Ok(Expr::Text(self.texts.literal(&text))),
            (YesNo, text) => match text.as_deref().and_then(yes_or_no) {
                Some(value) => Ok(Expr::Bool(value)),
                None => self.condition(expr),
            },
            (OneChoice | MultipleChoice, Some(text)) => {
                self.choice(variable, &text).map(Expr::Text)
            }
            (OneChoice | MultipleChoice | Text, None) => {
                let wanted = format!("a value of `{}`", self.name_of(variable));
                Err(mistyped(expr, &wanted, "put a value that has signs in \"quotes\""))
            }
        }
    }

    fn is_date(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Name(name) if self.inputs.get(&**name).is_some_and(|it| it.kind == Date))
    }

    fn date(&self, expr: &Expr) -> Bound {
        let bound = match expr {
            Expr::Name(name) if self.is_date(expr) => Some(Expr::Name(self.variable(name)?)),
            Expr::Text(text) => date::parse(text, self.follows_d3web).map(Expr::Number),
            _ => None,
        };
        bound.ok_or_else(|| mistyped(expr, "a date", &format!("put {} in quotes", date::FORMS)))
    }

    fn number(&self, expr: &Expr) -> Bound {
        Ok(match expr {
            Expr::Number(value) => Expr::Number(*value),
            Expr::Negate(inner) => Expr::Negate(self.number(inner)?.into()),
            Expr::Calculate(operation, sides) => {
                Expr::calculate(self.number(&sides[0])?, *operation, self.number(&sides[1])?)
            }
            Expr::Name(name) if self.type_of(self.variable(name)?) == Numeric => {
                Expr::Name(self.variable(name)?)
            }
            _ => {
                let help = "only numeric inputs are ordered or calculated with; put a name that \
                            has spaces in `backticks`, not in quotes";
                return Err(mistyped(expr, "a number", help));
            }
        })
    }

    fn comparison(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> Bound {
        if self.is_date(left) || self.is_date(right) {
            return Ok(Expr::compare(self.date(left)?, comparison, self.date(right)?));
        }
        let equality = match (comparison, left, right) {
            (Comparison::Equal | Comparison::Unequal, Expr::Name(name), other)
            | (Comparison::Equal | Comparison::Unequal, other, Expr::Name(name))
                if self.is_variable(name) =>
            {
                self.equality(self.variable(name)?, other)?
            }
            _ => return Ok(Expr::compare(self.number(left)?, comparison, self.number(right)?)),
        };
        Ok(if comparison == Comparison::Equal { equality } else { Expr::Not(equality.into()) })
    }

    fn equality(&mut self, variable: u32, other: &Expr) -> Bound {
        Ok(match self.value_for(variable, other)? {
            Expr::Text(text) => Expr::Is(variable, text),
            value => Expr::compare(Expr::Name(variable), Comparison::Equal, value),
        })
    }
}

/// In `colour == red`, the bare word `red` is a value of the choice and not a variable.
fn literal(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Text(text) | Expr::Name(text) => Some(text.clone()),
        Expr::Number(_) | Expr::Bool(_) => Some(expr.to_string()),
        _ => None,
    }
}

fn mistyped(expr: &Expr, wanted: &str, help: &str) -> Diagnostic {
    let written = excerpt(&expr.to_string(), 60);
    Diagnostic::error(format!("`{}` is not {wanted}", written.trim_matches('`'))).with_help(help)
}
