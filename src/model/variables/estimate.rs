//! Makes a sample: searches a way to each event, and estimates its frequency from seeded sessions.

use std::sync::Mutex;

use super::distance::Distances;
use super::machine::Machine;
use super::sample::Sample;
use super::search::{Leeway, Searcher, Way};
use crate::base::ordered::IndexSet;
use crate::model::Model;
use crate::model::frequency::unguarded_frequencies;

/// Sessions are simulated until they have this many steps, but no more or fewer than these.
const STEPS: usize = 1_000_000;
const MIN_SESSIONS: usize = 100;
const MAX_SESSIONS: usize = 100_000;

pub(super) fn estimate(model: &Model, machine: Machine) -> Sample {
    let distances = Distances::new(&machine.logic);
    let guards = machine.logic.effects.iter().map(|effect| effect.guard.as_ref());
    let is_impossible: Vec<_> =
        guards.map(|it| it.is_some_and(|it| distances.never_holds(it))).collect();
    let mut ways = vec![None; model.events().len()];
    let mut searcher =
        Searcher::new(&machine, Leeway { is_open: &|_| true, max_steps: usize::MAX });
    searcher.reach(&mut ways, |event| !is_impossible[event.index()]);
    let (estimates, sessions) = simulate(model, &machine, &mut ways);
    // An event that no session met is rare, but it must not be left out for nothing.
    let floor =
        |event| if model.event(event).probability > 0.0 { 1.0 / sessions as f64 } else { 0.0 };
    let estimates =
        model.events().zip(estimates).map(|(event, it)| if it > 0.0 { it } else { floor(event) });
    let frequencies = estimates.zip(unguarded_frequencies(model)).collect();
    let met = Mutex::new(IndexSet::from_iter([machine.first_key()]));
    Sample { machine, met, ways, is_impossible, sessions, frequencies, runaway: None }
}

/// The frequencies, and the number of sessions. An event that a session comes upon, and that has
/// none of the `ways` yet, gets that session's.
fn simulate(model: &Model, machine: &Machine, ways: &mut [Option<Way>]) -> (Vec<f64>, usize) {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut sums, mut sessions, mut steps) = (vec![0.0; ways.len()], 0, 0);
    let (mut way, mut allowed) = (Way::new(), Vec::new());
    while sessions < MIN_SESSIONS || steps < STEPS && sessions < MAX_SESSIONS {
        let (mut state, mut values) = (model.start, machine.first_values());
        way.clear();
        for _ in 0..model.limits.horizon {
            allowed.clear();
            allowed.extend(
                machine.exits[state].iter().filter(|&&it| machine.allows(it, &values)).copied(),
            );
            let written = |&event: &_| model.event(event).probability;
            let total = model.state(state).stop + allowed.iter().map(written).sum::<f64>();
            let (mut draw, mut chosen) = (random.f64(), None);
            for &event in &allowed {
                let chance =
                    if total > 0.0 { written(&event) / total } else { 1.0 / allowed.len() as f64 };
                // Adding every chance, and not 1 for the event that is drawn, varies far less.
                sums[event.index()] += chance;
                ways[event.index()].get_or_insert_with(|| [&way[..], &[event]].concat());
                chosen = chosen.or((draw < chance).then_some(event));
                draw -= chance;
            }
            let Some(event) = chosen else { break };
            machine.act(event, &mut values);
            state = model.ends(event).1;
            way.push(event);
        }
        (sessions, steps) = (sessions + 1, steps + way.len());
    }
    (sums.into_iter().map(|sum| sum / sessions as f64).collect(), sessions)
}
