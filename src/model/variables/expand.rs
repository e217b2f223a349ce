//! Follows every way through a model with variables, to find the situations that can arise.

use foldhash::HashSet;

use super::Logic;
use super::estimate::estimate;
use super::live::live_variables;
use super::machine::{Key, Machine};
use super::sample::Sample;
use crate::base::ordered::IndexSet;
use crate::model::expansion::{Expansion, Move, Situation};
use crate::model::{Id, IdVec, Model};

/// These are in addition to what the model has as written.
const MAX_SITUATIONS: usize = 100_000;
const MAX_MOVES: usize = 1_000_000;
/// The values stored, and the guards and actions evaluated.
const MAX_WORK: usize = 10_000_000;

/// The variable that had the most values when an expansion passed its limits, and their number.
#[derive(Default)]
pub(crate) struct Overflow {
    pub variable: usize,
    pub values: usize,
}

impl Expansion {
    /// All situations or, past the limits, a [`Sample`].
    pub(in crate::model) fn new(model: &Model, logic: Logic) -> (Self, Option<(Sample, Overflow)>) {
        let ends = model.events().map(|event| model.ends(event)).collect();
        let live = live_variables(model, &logic);
        let machine = Machine::new(logic, model.start, ends, live);
        let mut found = IndexSet::from_iter([machine.first_key()]);
        let (mut moves, mut undecided) = (IdVec::default(), vec![false; model.events().len()]);
        let (mut next, mut work) = (0, 0);
        while let Some(key) = found.get_index(next) {
            let values = machine.values(key);
            for &event in &machine.exits[key.state] {
                let holds = machine.guard_holds(event, &values);
                undecided[event.index()] |= holds.is_none();
                if holds == Some(true)
                    && let Some(key) = machine.after_actions(event, &values)
                {
                    let to = Situation::new(found.insert_full(key).0);
                    moves.push(Move { event, from: Situation::new(next), to });
                }
                work += 1
                    + machine.effect(event).actions.len()
                    + machine.live(model.ends(event).1).len();
                if found.len() > MAX_SITUATIONS + model.states().len()
                    || moves.len() > MAX_MOVES + model.events().len()
                    || work > MAX_WORK + 10 * model.events().len()
                {
                    let overflow = overflow(&machine, found);
                    let sample = estimate(model, machine);
                    return (sample.expansion(undecided), Some((sample, overflow)));
                }
            }
            next += 1;
        }
        (Self::of(found.iter().map(|key| key.state).collect(), moves, undecided), None)
    }
}

fn overflow(machine: &Machine, found: IndexSet<Key>) -> Overflow {
    let mut seen = vec![HashSet::default(); machine.logic.variables.len()];
    // A flag cannot be the cause, and has no bits.
    for (variable, _, bits) in found.iter().flat_map(|key| machine.held(key)).filter(|it| it.2 != 0)
    {
        seen[variable as usize].insert(bits);
    }
    let counts = seen.iter().map(|values| values.len() + 1).enumerate();
    let most = counts.max_by_key(|&(_, count)| count);
    most.map(|(variable, values)| Overflow { variable, values }).unwrap_or_default()
}
