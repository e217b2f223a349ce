//! The rows of a JSON file, one at a time, each with the fields of the objects around it.
//!
//! One document may hold every row of a log, so it is never built in memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt;
use std::ops::ControlFlow;
use std::rc::Rc;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::flatten::{add_pairs, add_value, with_exact_numbers};
use super::layout::Layout;
use super::lists::{ANY_KEY, Rows};
use super::sample::{Sampling, State, usual_key};
use super::stream::{each_value, refusal};
use crate::base::diagnostic::Diagnostic;
use crate::base::format::json_cause;
use crate::base::sheet::Input;
use crate::learn::logs::fields::{Fields, Flow, Unread};
use crate::learn::logs::options::Defaults;
use crate::learn::logs::roles::OUTER;

/// Rows wait for the keys that are written after their list, but only this many bytes of them.
const MAX_WAITING: usize = 16 << 20;
/// What a waiting row or object takes beside its text.
const OVERHEAD: usize = 128;
/// Every row gets a copy of the fields around it, so those are limited to what can name something.
const MAX_OUTER_FIELDS: usize = 1000;
const MAX_OUTER_BYTES: usize = 1000;

pub(super) struct Item<'i> {
    pub line: usize,
    pub value: &'i Value,
    /// The fields of the objects around it, the nearest first.
    pub outer: &'i Fields,
    /// The number of its list.
    pub list: usize,
}

pub(super) fn walk(
    input: &Input,
    layout: &Layout,
    visit: &mut dyn FnMut(Item) -> Flow,
) -> Result<Unread, Diagnostic> {
    let state = State::default();
    let (outcome, waiting, waiting_bytes, list, unread) = Default::default();
    let mut walk =
        Walk { input, layout, state: &state, visit, outcome, waiting, waiting_bytes, list, unread };
    let read = each_value(input, &state.progress, |parser| {
        Reading { depth: 0, around: None, walk: &mut walk }.deserialize(parser)
    });
    walk.outcome.unwrap_or(read).map(|()| walk.unread)
}

/// An object on the way to the rows.
struct Around {
    fields: RefCell<Fields>,
    above: Option<Rc<Self>>,
}

struct Waiting {
    line: usize,
    json: String,
    around: Option<Rc<Around>>,
    list: usize,
    /// Its own, and those of the objects that were read after it.
    bytes: usize,
}

struct Walk<'w> {
    input: &'w Input,
    layout: &'w Layout,
    state: &'w State,
    visit: &'w mut dyn FnMut(Item) -> Flow,
    /// Why the visitor stopped the parser.
    outcome: Option<Result<(), Diagnostic>>,
    waiting: VecDeque<Waiting>,
    waiting_bytes: usize,
    list: usize,
    unread: Unread,
}

impl Walk<'_> {
    fn add<E: de::Error>(
        &mut self,
        line: usize,
        json: String,
        around: Option<Rc<Around>>,
    ) -> Result<(), E> {
        let (bytes, most) =
            (json.capacity() + OVERHEAD, around.as_ref().map_or(0, |_| MAX_WAITING));
        self.waiting_bytes += bytes;
        self.waiting.push_back(Waiting { line, json, around, list: self.list, bytes });
        self.emit_down_to(most)
    }

    fn emit_down_to<E: de::Error>(&mut self, bytes: usize) -> Result<(), E> {
        while self.waiting_bytes > bytes
            && let Some(row) = self.waiting.pop_front()
        {
            self.waiting_bytes -= row.bytes;
            let mut outer = Fields::default();
            for around in std::iter::successors(row.around.as_deref(), |it| it.above.as_deref()) {
                outer.extend(&around.fields.borrow());
            }
            let Waiting { line, list, .. } = row;
            let value = serde_json::from_str(&row.json);
            let value = value.map_err(|error| refusal(self.input, (line, 1), error));
            match value.and_then(|it| (self.visit)(Item { line, value: &it, outer: &outer, list }))
            {
                Ok(ControlFlow::Continue(())) => {}
                outcome => {
                    self.outcome = Some(outcome.map(drop));
                    return Err(E::custom("stopped"));
                }
            }
        }
        Ok(())
    }

    /// Gives an object around the rows one of its other values.
    fn add_outer(&mut self, key: &str, value: &Value, around: &Around) {
        let (mut all, mut kept) = (Fields::default(), around.fields.borrow_mut());
        if let Some(pairs) = value["attributes"].as_array().filter(|_| key == "resource") {
            add_pairs("", pairs, &mut kept);
        } else if self.layout.defaults == Defaults::Current {
            add_value(&mut key.to_owned(), value, &mut all);
        }
        all.lists.iter().for_each(|list| self.unread.add_list(list));
        for (key, value) in all.fields().filter(|it| it.0.len() + it.1.len() <= MAX_OUTER_BYTES) {
            // The less nested a key is, the likelier it is an id, so room is kept for it.
            if kept.fields().len() < MAX_OUTER_FIELDS / (1 + key.matches('.').count()) {
                kept.push(&format!("{OUTER}.{key}"), value);
            }
        }
    }
}

/// An object at a depth of the layout's path, or a list of them.
struct Reading<'r, 'w> {
    depth: usize,
    around: Option<Rc<Around>>,
    walk: &'r mut Walk<'w>,
}

impl<'de> DeserializeSeed<'de> for Reading<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reading<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let Self { depth, around, walk } = self;
        if walk.layout.rows != Rows::Names || depth < walk.layout.path.len() {
            return Err(E::invalid_type(de::Unexpected::Other("a text"), &"an object"));
        }
        walk.state.progress.end_record();
        walk.add(walk.state.progress.line(), serde_json::json!({"event": text}).to_string(), around)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { depth, around, walk } = self;
        walk.list += 1;
        while items.next_element_seed(Reading { depth, around: around.clone(), walk })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { depth, around: above, walk } = self;
        let (layout, line) = (walk.layout, walk.state.progress.line());
        let next = layout.path.get(depth);
        let may_be_row = next.is_none() || depth == 0 && layout.defaults == Defaults::Earlier;
        let around =
            next.map(|_| Rc::new(Around { fields: RefCell::default(), above: above.clone() }));
        let (mut json, mut has_rows) = (String::from("{"), false);
        while let Some(key) = map.next_key::<String>()? {
            if next.is_some_and(|next| next == ANY_KEY) {
                has_rows = true;
                let entry = Around { fields: RefCell::default(), above: around.clone() };
                walk.add_outer("id", &key.into(), &entry);
                map.next_value_seed(Reading {
                    depth: depth + 1,
                    around: Some(entry.into()),
                    walk,
                })?;
            } else if next.is_some_and(|next| next == usual_key(&key)) {
                has_rows = true;
                map.next_value_seed(Reading { depth: depth + 1, around: around.clone(), walk })?;
            } else if may_be_row {
                let raw: Box<RawValue> = map.next_value()?;
                let (gap, key) =
                    (if json.len() > 1 { "," } else { "" }, Value::from(key).to_string());
                json.extend([gap, &key, ":", &with_exact_numbers(raw.get())]);
            } else if layout.others.contains(&(depth, key.clone())) {
                map.next_value_seed(Sampling::skip(walk.state))?;
                walk.unread.add_list(&key);
            } else if let Some(around) = &around {
                let raw: Box<RawValue> = map.next_value()?;
                let value = serde_json::from_str(&with_exact_numbers(raw.get()));
                let value = value.map_err(|error| de::Error::custom(json_cause(&error)))?;
                walk.add_outer(&key, &value, around);
            }
        }
        walk.state.progress.end_record();
        if may_be_row && !has_rows {
            return walk.add(line, json + "}", above);
        }
        if !has_rows && !layout.is_otlp() {
            walk.unread.leave_out("for want of the list", walk.input.place(line, 1));
        }
        if let Some((around, last)) = around.zip(walk.waiting.back_mut()) {
            let bytes = around.fields.borrow().footprint() + OVERHEAD;
            last.bytes += bytes;
            walk.waiting_bytes += bytes;
        }
        walk.emit_down_to(if depth == 0 { 0 } else { MAX_WAITING })
    }
}
