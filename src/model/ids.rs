//! Event ids. A default id is a path of names, which is hashed name by name and spelt out only on
//! demand: stored, those of a deep tree would take quadratic memory.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::hash::Hasher;
use std::iter::successors;

use fnv::FnvHasher;
use foldhash::HashMap;

use super::graph::{EventId, Model};

const ESCAPED: [u8; 3] = *b"/>\\";

/// The hash of an id, from which that of a longer path follows.
#[derive(Clone, Copy, Debug)]
pub(super) struct IdHash(u64);

impl IdHash {
    pub fn of(id: &str) -> Self {
        let mut hasher = FnvHasher::default();
        hasher.write(id.as_bytes());
        Self(hasher.finish())
    }

    /// The hash of the default id that is `path` and then `name`.
    pub fn extending(path: Option<Self>, name: &str) -> Self {
        let mut hasher = path.map_or_else(FnvHasher::default, |path| FnvHasher::with_key(path.0));
        hasher.write(if path.is_some() { b"/" } else { b"" });
        for byte in name.bytes() {
            hasher.write(&[b'\\', byte][usize::from(!ESCAPED.contains(&byte))..]);
        }
        Self(hasher.finish())
    }
}

/// Events by the hash of their id. Ids that share a hash take the keys that follow it.
#[derive(Clone, Debug, Default)]
pub(super) struct Ids(HashMap<u64, EventId>);

impl Ids {
    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    /// Adds an event, unless another `has_id` already; then that one is returned.
    pub fn add(
        &mut self,
        IdHash(mut key): IdHash,
        event: EventId,
        has_id: impl Fn(EventId) -> bool,
    ) -> Option<EventId> {
        loop {
            match self.0.entry(key) {
                Entry::Vacant(entry) => {
                    entry.insert(event);
                    return None;
                }
                Entry::Occupied(entry) if has_id(*entry.get()) => return Some(*entry.get()),
                Entry::Occupied(_) => key = key.wrapping_add(1),
            }
        }
    }

    pub fn find(&self, IdHash(key): IdHash, has_id: impl Fn(EventId) -> bool) -> Option<EventId> {
        let mut candidates = (0..).map_while(|step| self.0.get(&key.wrapping_add(step)).copied());
        candidates.find(|&event| has_id(event))
    }
}

/// Whether `--must` and `--skip` would take this id for something else.
pub(super) fn is_reserved(id: &str) -> bool {
    id == "all" || id.starts_with("tag:")
}

fn join(names: &[&str]) -> String {
    let mut id = String::with_capacity(names.iter().map(|name| name.len() + 1).sum());
    for (index, name) in names.iter().enumerate() {
        if index > 0 {
            id.push('/');
        }
        for character in name.chars() {
            if u8::try_from(character).is_ok_and(|byte| ESCAPED.contains(&byte)) {
                id.push('\\');
            }
            id.push(character);
        }
    }
    id
}

impl Model {
    pub(crate) fn event_id(&self, event: EventId) -> Cow<'_, str> {
        if let Some(id) = self.event(event).id {
            return Cow::Borrowed(self.texts.get(id));
        }
        let mut names = Vec::new();
        if self.is_tree {
            let upwards = successors(Some(event), |&event| self.parent(event));
            names.extend(upwards.map(|event| self.event_name(event)));
            names.reverse();
        } else {
            names.extend(self.state_name(self.ends(event).0));
            names.push(self.event_name(event));
        }
        Cow::Owned(join(&names))
    }

    pub(crate) fn find_event(&self, id: &str) -> Option<EventId> {
        self.ids.find(IdHash::of(id), |event| self.event_id(event) == id)
    }
}
