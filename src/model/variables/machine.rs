//! What an event does to a situation.

use super::saturate::{self, Interval};
use super::{Effect, Logic};
use crate::base::expr::Value;
use crate::model::{Adjacency, EventId, StateId};

/// A situation in full: a state, and the values of the variables that are live there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub state: StateId,
    /// A tag for each value, and then the bytes of a number or a text. Most variables are flags,
    /// which take one byte so.
    packed: Box<[u8]>,
}

const MISSING: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const NUMBER: u8 = 3;
const TEXT: u8 = 4;

#[derive(Debug)]
pub(super) struct Machine {
    pub logic: Logic,
    pub exits: Adjacency<StateId, EventId>,
    /// The states before and after each event.
    pub ends: Vec<(StateId, StateId)>,
    pub start: StateId,
    live: Vec<Vec<u32>>,
    limits: Vec<Interval>,
}

impl Machine {
    /// `live` has the variables that are live at each state.
    pub fn new(
        logic: Logic,
        start: StateId,
        ends: Vec<(StateId, StateId)>,
        live: Vec<Vec<u32>>,
    ) -> Self {
        // A variable may matter only within one event, between two of its actions.
        let mut matters: Vec<_> = logic.variables.iter().map(|v| v.range.is_some()).collect();
        live.iter().flatten().for_each(|&variable| matters[variable as usize] = true);
        for effect in &logic.effects {
            for action in effect.actions.iter().rev() {
                if matters[action.target as usize] {
                    action.value.variables().iter().for_each(|&v| matters[v as usize] = true);
                }
            }
        }
        let limits = saturate::limits(&logic, &matters);
        let exits = Adjacency::new(live.len(), ends.iter().map(|&(from, _)| from));
        Self { logic, exits, ends, start, live, limits }
    }

    pub fn effect(&self, event: EventId) -> &Effect {
        &self.logic.effects[event.index()]
    }

    pub fn live(&self, state: StateId) -> &[u32] {
        &self.live[state.index()]
    }

    pub fn first_values(&self) -> Vec<Value> {
        self.logic.variables.iter().map(|variable| variable.start).collect()
    }

    pub fn first_key(&self) -> Key {
        self.key(self.start, &self.first_values())
    }

    pub fn key(&self, state: StateId, values: &[Value]) -> Key {
        let mut packed = Vec::with_capacity(self.live(state).len());
        for &variable in self.live(state) {
            match values[variable as usize] {
                Value::Bool(truth) => packed.push(if truth { TRUE } else { FALSE }),
                Value::Number(number) => {
                    let Interval { low, high } = self.limits[variable as usize];
                    packed.push(NUMBER);
                    // Adding 0 turns −0 into 0, which it equals.
                    packed.extend((number.clamp(low, high) + 0.0).to_le_bytes());
                }
                Value::Text(text) => {
                    packed.push(TEXT);
                    packed.extend(u64::from(text).to_le_bytes());
                }
                _ => packed.push(MISSING),
            }
        }
        Key { state, packed: packed.into() }
    }

    /// Each live variable, with the tag and the bits of its value.
    pub fn held<'k>(&'k self, key: &'k Key) -> impl Iterator<Item = (u32, u8, u64)> + 'k {
        let mut rest = &key.packed[..];
        self.live(key.state).iter().map_while(move |&variable| {
            let (tag, mut bits) = (*rest.split_off_first()?, 0);
            if tag >= NUMBER {
                bits = u64::from_le_bytes(*rest.split_off(..8)?.first_chunk()?);
            }
            Some((variable, tag, bits))
        })
    }

    /// The value of every variable. Those that are not live have none.
    pub fn values(&self, key: &Key) -> Vec<Value> {
        let mut values = vec![Value::Missing; self.limits.len()];
        for (variable, tag, bits) in self.held(key) {
            values[variable as usize] = match tag {
                FALSE | TRUE => Value::Bool(tag == TRUE),
                NUMBER => Value::Number(f64::from_bits(bits)),
                TEXT => Value::Text(bits as u32),
                _ => Value::Missing,
            };
        }
        values
    }

    /// `None` while the guard lacks a value.
    pub fn guard_holds(&self, event: EventId, values: &Vec<Value>) -> Option<bool> {
        self.effect(event).guard.as_ref().map_or(Some(true), |guard| guard.truth(values))
    }

    /// Runs an event's actions, and says whether every variable stayed in its range.
    pub fn act(&self, event: EventId, values: &mut Vec<Value>) -> bool {
        self.effect(event).actions.iter().all(|action| {
            let value = action.value.value(values);
            values[action.target as usize] = value;
            match (value, self.logic.range(action.target)) {
                (Value::Number(number), Some(range)) => range.contains(&number),
                _ => true,
            }
        })
    }

    pub fn allows(&self, event: EventId, values: &Vec<Value>) -> bool {
        let mut targets = self.effect(event).actions.iter().map(|action| action.target);
        self.guard_holds(event, values) == Some(true)
            && (targets.all(|it| self.logic.range(it).is_none())
                || self.act(event, &mut values.clone()))
    }

    /// Where an event leads, unless the variables rule it out.
    pub fn after(&self, event: EventId, values: &Vec<Value>) -> Option<Key> {
        self.guard_holds(event, values)?.then(|| self.after_actions(event, values))?
    }

    /// Like [`Self::after`], for an event whose guard holds.
    pub fn after_actions(&self, event: EventId, values: &[Value]) -> Option<Key> {
        let mut values = values.to_vec();
        self.act(event, &mut values).then(|| self.key(self.ends[event.index()].1, &values))
    }

    /// Where a way leads that the variables allow.
    pub fn end_of(&self, from: &Key, way: &[EventId]) -> Key {
        let mut values = self.values(from);
        way.iter().for_each(|&event| _ = self.act(event, &mut values));
        self.key(way.last().map_or(from.state, |last| self.ends[last.index()].1), &values)
    }

    pub fn is_dead_end(&self, key: &Key) -> bool {
        let values = self.values(key);
        !self.exits[key.state].iter().any(|&event| self.allows(event, &values))
    }
}
