//! A JSON object as the fields of a row.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

use crate::learn::logs::fields::Fields;
use crate::learn::logs::options::Defaults;

const ATTRIBUTES: &str = "attributes";

/// A [`Value`] would round an integer beyond 64 bits, and merge ids, so long ones become strings.
pub(super) fn with_exact_numbers(json: &str) -> Cow<'_, str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*"#).expect("the pattern is valid")
    });
    let is_long = |text: &str| text.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() > 18);
    let quote = |token: &Captures| match &token[0] {
        number if is_long(number) && !number.starts_with('"') => format!("\"{number}\""),
        other => other.to_owned(),
    };
    match !json.starts_with('"') && is_long(json) {
        true => TOKEN.replace_all(json, quote),
        false => json.into(),
    }
}

pub(super) fn add_object(object: &Map<String, Value>, defaults: Defaults, fields: &mut Fields) {
    // The first field of a name counts, and an attribute `name` must not hide the span's.
    let is_late = |key: &str| key == ATTRIBUTES && defaults == Defaults::Current;
    for late in [false, true] {
        for (key, value) in object.iter().filter(|it| is_late(it.0) == late) {
            add_value(&mut key.clone(), value, fields);
        }
    }
}

/// Nested keys are joined by dots. Lists are left out, but for those of keys and values.
pub(super) fn add_value(key: &mut String, value: &Value, fields: &mut Fields) {
    match value {
        _ if fields.check_size().is_err() => {}
        Value::Object(object) => {
            for (inner, value) in object {
                let length = key.len();
                key.extend([".", inner]);
                add_value(key, value, fields);
                key.truncate(length);
            }
        }
        Value::Array(items) if is_pairs(items) => match key == ATTRIBUTES {
            true => add_pairs("", items, fields),
            false => add_pairs(&format!("{key}."), items, fields),
        },
        Value::Array(items) => fields.lists.extend(items.first().map(|_| key.clone())),
        Value::Null => {}
        Value::String(text) => fields.push(key, text),
        Value::Number(_) | Value::Bool(_) => fields.push(key, &value.to_string()),
    }
}

/// Whether a list is like OTLP's `attributes`, Jaeger's `tags` or GA4's `event_params`.
pub(super) fn is_pairs(items: &[Value]) -> bool {
    let is_pair = |item: &Map<String, Value>| {
        item.get("key").is_some_and(Value::is_string)
            && item.keys().all(|key| matches!(&**key, "key" | "type" | "value"))
    };
    items.iter().all(|item| item.as_object().is_some_and(is_pair))
}

/// A value is plain, or under its type: `{"stringValue": "v"}`. GA4 adds null for the other types.
pub(super) fn add_pairs(prefix: &str, pairs: &[Value], fields: &mut Fields) {
    let lists = fields.lists.len();
    for pair in pairs {
        let value = match &pair["value"] {
            Value::Object(typed) => typed.values().find(|it| !it.is_null()),
            plain => Some(plain),
        };
        if let (Some(key), Some(value)) = (pair["key"].as_str(), value) {
            add_value(&mut [prefix, key].concat(), value, fields);
        }
    }
    // An attribute with several values is no list of events.
    fields.lists.truncate(lists);
}
