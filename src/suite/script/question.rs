//! What a system asks next.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputType {
    OneChoice,
    MultipleChoice,
    Numeric,
    YesNo,
    Text,
    Date,
}

impl InputType {
    /// The usual names come first, in the order of the variants.
    pub const NAMES: [(&str, Self); 13] = [
        ("one-choice", Self::OneChoice),
        ("multiple-choice", Self::MultipleChoice),
        ("numeric", Self::Numeric),
        ("yes/no", Self::YesNo),
        ("text", Self::Text),
        ("date", Self::Date),
        ("choice", Self::OneChoice),
        ("multiple", Self::MultipleChoice),
        ("number", Self::Numeric),
        ("integer", Self::Numeric),
        ("yes-no", Self::YesNo),
        ("yesno", Self::YesNo),
        ("boolean", Self::YesNo),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    /// Empty if the system gave none.
    pub name: String,
    /// `None` for a type that scentree does not know.
    pub kind: Option<InputType>,
    pub values: Vec<Value>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Question {
    /// Reads one of a reply's `questions`: an object with a name, or the name alone.
    pub fn from_json(value: &Value) -> Self {
        let kind = value["type"].as_str().unwrap_or_default().replace(['_', ' '], "-");
        let kind = InputType::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&kind));
        Self {
            name: value.as_str().or(value["name"].as_str()).unwrap_or_default().to_owned(),
            kind: kind.map(|&(_, kind)| kind),
            values: value["values"].as_array().cloned().unwrap_or_default(),
            min: value["min"].as_f64(),
            max: value["max"].as_f64(),
        }
    }
}

/// A number as JSON, without a fraction where it is whole.
pub(crate) fn json_number(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number && number.abs() < 1e15 { whole.into() } else { number.into() }
}
