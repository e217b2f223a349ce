//! The values that rules give to inputs.

use super::{InputValue, Session};
use crate::base::expr::Value;
use crate::suite::script::InputType;

/// A calculated 0.1 + 0.2 is within a range that ends at 0.3.
const TOLERANCE: f64 = 1e-6;

impl Session<'_> {
    /// The error message if a formula has given an input a value outside its range.
    pub fn out_of_range(&self) -> Option<String> {
        self.abstractions.iter().find_map(|&(rule, input, value)| {
            let Value::Number(number) = value else { return None };
            let bound = self.base.missed_bound(input, number, TOLERANCE)?;
            let (id, name) = (self.base.rule(rule).0, self.base.name_of(input));
            (self.values[input as usize].value == value)
                .then(|| format!("the rule `{id}` sets `{name}` to {number}, but it takes {bound}"))
        })
    }

    /// Replaces the value that `rule` gives to `input`, and returns whether anything changed.
    pub(super) fn abstract_to(&mut self, rule: u32, input: u32, value: Value) -> bool {
        let is_several = self.base.type_of(input) == InputType::MultipleChoice;
        let has_value =
            value != Value::Missing && (value != Value::Unknown || self.base.follows_d3web);
        if self.abstractions.contains(&(rule, input, value)) {
            return false;
        }
        let count = self.abstractions.len();
        if !(is_several && has_value) {
            self.abstractions.retain(|&(by, of, _)| (by, of) != (rule, input));
        }
        if has_value {
            self.abstractions.push((rule, input, value));
        }
        if !self.is_answered[input as usize] {
            self.assign(input, self.abstracted(input));
        }
        has_value || self.abstractions.len() < count
    }

    /// The values of a multiple choice add up. Otherwise the newest wins, except in d3web.
    fn abstracted(&self, input: u32) -> InputValue {
        let all = self.abstractions.iter().filter(|it| it.1 == input).map(|it| it.2);
        let known = all.clone().filter(|&value| value != Value::Unknown);
        let kind = self.base.type_of(input);
        let merged = match self.base.follows_d3web {
            true => known.clone().reduce(|first, second| self.merged(input, first, second)),
            false => known.clone().next_back(),
        };
        let choice = |value| if let Value::Text(text) = value { Some(text) } else { None };
        match (kind, merged) {
            (_, None) => all.clone().next().unwrap_or(Value::Missing).into(),
            (InputType::MultipleChoice, _) => InputValue::several(known.filter_map(choice)),
            (InputType::Text, Some(Value::Text(text))) => {
                InputValue::several(self.base.texts.fitted_by(self.base.texts.text(text)))
            }
            (_, Some(value)) => value.into(),
        }
    }

    /// As d3web's `Facts.mergeAnswerFacts`: numbers are added, and of other values the least wins.
    /// Choices are ordered by name, as Java orders texts, so `No` comes before `Yes`.
    fn merged(&self, input: u32, first: Value, second: Value) -> Value {
        let declared = &self.base.inputs[input as usize];
        let name = |text: u32| match declared.kind {
            InputType::Text => self.base.texts.text(text).encode_utf16(),
            _ => declared.values[text as usize].encode_utf16(),
        };
        match (first, second) {
            (Value::Number(a), Value::Number(b)) if declared.kind == InputType::Date => {
                Value::Number(a.min(b))
            }
            (Value::Number(a), Value::Number(b)) => Value::Number(a + b),
            (Value::Bool(a), Value::Bool(b)) => Value::Bool(a && b),
            (Value::Text(a), Value::Text(b)) if name(b).lt(name(a)) => second,
            _ => first,
        }
    }
}
