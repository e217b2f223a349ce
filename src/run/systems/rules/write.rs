//! A rule base as a file, in the shortest forms that its schema has.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::base::RuleBase;
use super::source::{Action, Input, Rule};
use crate::base::expr::Expr;
use crate::suite::script::{InputType, json_number};

impl RuleBase {
    pub fn file(&self) -> impl Serialize {
        let is_plain = self.thresholds.is_empty() && self.solutions.values().all(|&it| it == 1.0);
        let solution = |name: &str, apriori| {
            let covering = self.thresholds.get(name).map(|it| {
                json!({"established": it.established, "suggested": it.suggested, "support": it.support})
            });
            without_nulls([("apriori", json_number(apriori)), ("covering", covering.into())])
        };
        let solutions: Value = match is_plain {
            true => self.solutions.keys().map(|name| &**name).collect(),
            false => {
                self.solutions.iter().map(|(name, &it)| (&**name, solution(name, it))).collect()
            }
        };
        without_nulls([
            ("name", json!(self.name)),
            ("dialect", self.follows_d3web.then_some("d3web").into()),
            ("inputs", self.inputs.iter().map(|(name, it)| (&**name, input(it))).collect()),
            ("solutions", solutions),
            ("groups", json!((!self.groups.is_empty()).then_some(&self.groups))),
            ("ask", json!(self.opening)),
            ("rules", self.sources.iter().map(|(id, it)| rule(id, it)).collect()),
        ])
    }
}

fn without_nulls<const N: usize>(entries: [(&str, Value); N]) -> Map<String, Value> {
    let entries = entries.into_iter().filter(|(_, value)| !value.is_null());
    entries.map(|(key, value)| (key.to_owned(), value)).collect()
}

fn input(input: &Input) -> Value {
    if input.kind == InputType::OneChoice {
        return json!(input.values);
    }
    Value::Object(without_nulls([
        ("type", input.kind.name().into()),
        ("values", json!((!input.values.is_empty()).then_some(&input.values))),
        ("min", input.min.map(json_number).into()),
        ("max", input.max.map(json_number).into()),
    ]))
}

fn rule(id: &str, rule: &Rule) -> Value {
    let mut written = Value::Object(without_nulls([
        ("id", id.into()),
        ("if", rule.condition.to_string().into()),
        ("unless", rule.exception.as_ref().map(Expr::to_string).into()),
    ]));
    for action in &rule.actions {
        match action {
            Action::Score(name, points) => {
                written["score"][name] =
                    points.number().map_or_else(|| points.to_string().into(), json_number);
            }
            Action::Rate(name, state) => written["rate"][name] = state.name().into(),
            Action::Cover(name, it) => written[it.key()][name] = json_number(it.weight),
            Action::Set(name, Expr::Text(text)) => append(&mut written["set"][name], text),
            Action::Set(name, formula) => written["set"][name] = formula.to_string().into(),
            Action::Ask(name) => append(&mut written["ask"], name),
        }
    }
    written
}

/// Adds a text to a key's value, which becomes a list with the second text.
fn append(slot: &mut Value, text: &str) {
    match slot {
        Value::Null => *slot = text.into(),
        Value::Array(texts) => texts.push(text.into()),
        _ => *slot = json!([slot.take(), text]),
    }
}
