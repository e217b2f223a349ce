//! The beginning of each list of a JSON file, which shows where its events are.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::stream::{Progress, each_value};
use crate::base::diagnostic::{Diagnostic, excerpt};
use crate::base::sheet::Input;

/// So many values are kept. As many again are kept of the first items of later lists.
const VALUES: usize = 10_000;
const FIRST_ITEMS: usize = 10;

pub(super) const OTLP_PATH: [&str; 3] = ["resourceSpans", "scopeSpans", "spans"];

/// One spelling for the keys that OTLP's versions and writers spell differently.
pub(super) fn usual_key(key: &str) -> &str {
    match key {
        "resource_spans" | "batches" => OTLP_PATH[0],
        "scope_spans" | "instrumentationLibrarySpans" => OTLP_PATH[1],
        other => other,
    }
}

/// The file's first values, with their lists and texts cut short.
pub(super) fn sample(input: &Input) -> Result<Vec<Value>, Diagnostic> {
    let (state, mut values) = (State::default(), Vec::new());
    let read = each_value(input, &state.progress, |parser| {
        state.stop_if_full()?;
        values.push(Value::Null);
        Sampling { into: values.last_mut(), state: &state, may_stop: true }.deserialize(parser)
    });
    read.or_else(|error| if state.has_stopped.get() { Ok(()) } else { Err(error) })?;
    Ok(values)
}

#[derive(Default)]
pub(super) struct State {
    pub progress: Progress,
    kept: Cell<usize>,
    has_stopped: Cell<bool>,
}

impl State {
    fn stop_if_full<E: de::Error>(&self) -> Result<(), E> {
        self.has_stopped.set(self.kept.get() >= VALUES);
        if self.has_stopped.get() { Err(E::custom("stopped")) } else { Ok(()) }
    }
}

/// Writes in place, so that what was read stays when the parser is stopped.
pub(super) struct Sampling<'s> {
    into: Option<&'s mut Value>,
    state: &'s State,
    /// Whether no list of another kind can follow this one.
    may_stop: bool,
}

impl<'s> Sampling<'s> {
    /// Passes over a value of any size.
    pub fn skip(state: &'s State) -> Self {
        Self { into: None, state, may_stop: false }
    }

    fn keep<E>(self, value: impl FnOnce() -> Value) -> Result<(), E> {
        self.into.into_iter().zip([value]).for_each(|(into, value)| *into = value());
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Sampling<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.state.kept.update(|kept| kept + usize::from(self.into.is_some()));
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Sampling<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.keep(|| flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.keep(|| number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.keep(|| number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.keep(|| number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.keep(|| excerpt(text, 100).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { into, state, may_stop } = self;
        let mut items = into.and_then(|into| {
            *into = Value::Array(Vec::new());
            into.as_array_mut()
        });
        loop {
            if may_stop {
                state.stop_if_full()?;
            }
            let has_room = |items: &&mut Vec<Value>| {
                state.kept.get() < if items.len() < FIRST_ITEMS { 2 * VALUES } else { VALUES }
            };
            let into = items.as_deref_mut().filter(has_room).and_then(|items| {
                items.push(Value::Null);
                items.last_mut()
            });
            if list.next_element_seed(Sampling { into, state, may_stop })?.is_none() {
                items.into_iter().for_each(|items| items.retain(|item| !item.is_null()));
                return Ok(());
            }
            state.progress.end_record();
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { into, state, may_stop } = self;
        let mut entries = into.and_then(|into| {
            *into = Value::Object(Default::default());
            into.as_object_mut()
        });
        while let Some(key) = map.next_key::<String>()? {
            let may_stop = may_stop && OTLP_PATH.contains(&usual_key(&key));
            let entries = entries.as_deref_mut().filter(|_| state.kept.get() < 3 * VALUES);
            let into = entries.map(|entries| entries.entry(key).or_insert(Value::Null));
            map.next_value_seed(Sampling { into, state, may_stop })?;
        }
        Ok(())
    }
}
