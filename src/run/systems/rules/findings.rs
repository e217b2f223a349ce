//! Reads a step's findings as the values of a rule base's inputs.

use serde_json::Value as Json;

use super::base::{RuleBase, yes_or_no};
use super::date;
use super::session::InputValue;
use crate::base::diagnostic::Diagnostic;
use crate::base::expr::Value;
use crate::base::format::number;
use crate::suite::script::{Findings, InputType, plainly};

impl RuleBase {
    pub(super) fn answers(
        &self,
        findings: &Findings,
    ) -> Result<Vec<(u32, InputValue)>, Diagnostic> {
        let answer = |(name, value): (&String, &Json)| {
            let input = self.input(name)?;
            match value.is_null() || value.as_str().is_some_and(|it| self.means_unknown(input, it))
            {
                true => Ok((input, Value::Unknown.into())),
                false => Ok((input, self.parse_answer(input, value)?)),
            }
        };
        findings.iter().map(answer).collect()
    }

    fn parse_answer(&self, input: u32, value: &Json) -> Result<InputValue, Diagnostic> {
        let refuse = |wanted: &str| {
            Diagnostic::error(format!("`{}` takes {wanted}, not {value}", self.name_of(input)))
        };
        let choice = |value: &Json| match value {
            Json::String(text) => self.choice(input, text),
            Json::Number(_) | Json::Bool(_) => self.choice(input, &value.to_string()),
            _ => Err(refuse("one of its values")),
        };
        Ok(match (self.type_of(input), value) {
            (InputType::MultipleChoice, Json::Array(values)) => {
                InputValue::several(values.iter().map(choice).collect::<Result<Vec<_>, _>>()?)
            }
            (InputType::MultipleChoice, _) => InputValue::several([choice(value)?]),
            (InputType::OneChoice, Json::Array(values)) if values.len() == 1 => {
                Value::Text(choice(&values[0])?).into()
            }
            (InputType::OneChoice, _) => Value::Text(choice(value)?).into(),
            (InputType::YesNo, _) => {
                Value::Bool(yes_or_no(&plainly(value)).ok_or_else(|| refuse("yes or no"))?).into()
            }
            (InputType::Text, Json::Array(_) | Json::Object(_)) => return Err(refuse("a text")),
            (InputType::Text, _) => InputValue::several(self.texts.fitted_by(&plainly(value))),
            (InputType::Date, _) => {
                let date = value.as_str().and_then(|text| date::parse(text, self.follows_d3web));
                Value::Number(date.ok_or_else(|| refuse(date::FORMS))?).into()
            }
            (InputType::Numeric, _) => {
                let number = value.as_f64().or_else(|| number::float(value.as_str()?).ok());
                let number = number.ok_or_else(|| refuse("a number"))?;
                match self.missed_bound(input, number, 0.0) {
                    Some(bound) => return Err(refuse(&bound)),
                    None => Value::Number(number).into(),
                }
            }
        })
    }
}

pub(crate) fn is_unknown(value: &Json) -> bool {
    value.is_null()
        || value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case("unknown"))
}
