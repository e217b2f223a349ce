//! What can be told of a guard without following the model.

use super::Logic;
use crate::base::expr::{Comparison, Expr, Value};

/// How many flags back, through the events that set them, a distance looks.
const DEPTH: u32 = 2;
/// A flag that very many events set is followed through only some of them.
const MAX_SETTERS: usize = 8;

/// The guard of an event, and a value that the event assigns.
type Setter<'l> = (Option<&'l Expr<u32>>, &'l Expr<u32>);

pub(super) struct Distances<'l> {
    /// For each variable.
    setters: Vec<Vec<Setter<'l>>>,
    /// The values of the variables that never change. The others have none.
    constants: Vec<Value>,
}

impl<'l> Distances<'l> {
    pub fn new(logic: &'l Logic) -> Self {
        let mut setters = vec![Vec::new(); logic.variables.len()];
        let mut constants: Vec<_> = logic.variables.iter().map(|it| it.start).collect();
        let unset = vec![Value::Missing; constants.len()];
        for effect in &logic.effects {
            for action in &effect.actions {
                let target = action.target as usize;
                setters[target].push((effect.guard.as_ref(), &action.value));
                if !action.value.variables().is_empty()
                    || action.value.value(&unset) != constants[target]
                {
                    constants[target] = Value::Missing;
                }
            }
        }
        Self { setters, constants }
    }

    /// Whether variables that never change make a guard false.
    pub fn never_holds(&self, guard: &Expr<u32>) -> bool {
        let mut asks_for_answer = false;
        guard
            .walk(&mut |it| asks_for_answer |= matches!(it, Expr::Answered(_) | Expr::Between(..)));
        // Those two can be false for want of a value alone.
        !asks_for_answer && guard.truth(&self.constants) == Some(false)
    }

    /// Roughly how many changes of variables it takes until a guard holds: the branch distance of
    /// search-based testing.
    pub fn to(&self, guard: &Expr<u32>, values: &Vec<Value>) -> u32 {
        self.until(guard, true, values, DEPTH)
    }

    fn until(&self, expr: &Expr<u32>, wanted: bool, values: &Vec<Value>, depth: u32) -> u32 {
        let until = |part, wanted| self.until(part, wanted, values, depth);
        match expr {
            Expr::Not(part) => until(part, !wanted),
            Expr::All(parts) | Expr::Any(parts) => {
                let each = parts.iter().map(|part| until(part, wanted));
                match matches!(expr, Expr::All(_)) == wanted {
                    true => each.fold(0, u32::saturating_add),
                    false => each.min().unwrap_or(1),
                }
            }
            _ if expr.truth(values) == Some(wanted) => 0,
            Expr::Compare(sign, sides) => match (sides[0].value(values), sides[1].value(values)) {
                (Value::Number(a), Value::Number(b)) => {
                    ((a - b).abs().ceil() as u32).saturating_add(1)
                }
                (_, Value::Bool(other)) => {
                    until(&sides[0], (*sign == Comparison::Equal) == (wanted == other))
                }
                _ => 1,
            },
            Expr::Name(flag) if depth > 0 => {
                let before = |part, wanted| self.until(part, wanted, values, depth - 1);
                let setters = self.setters[*flag as usize].iter();
                let helpful = setters.filter(|(_, value)| **value != Expr::Bool(!wanted));
                let each = helpful.take(MAX_SETTERS).map(|&(guard, value)| {
                    before(value, wanted).saturating_add(guard.map_or(0, |it| before(it, true)))
                });
                each.min().unwrap_or(0).saturating_add(1)
            }
            _ => 1,
        }
    }
}
