//! The stages for large models, on models small enough for a proof.

use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::model::{Id, IdVec, Place};
use crate::plan::cover::Cover;
use crate::plan::network::Arc;
use crate::plan::units::WHOLE;

/// A ring with chords, where every place can end a case.
fn network(rng: &mut Rng, places: usize) -> Network {
    let (write, count) = (rng.i64(0..9), 3 * places);
    let arc = |index: usize| Arc {
        from: Place::new(index % places),
        to: Place::new(if index < places { (index + 1) % places } else { rng.usize(..places) }),
        gain: (rng.f64().powi(4) * WHOLE as f64) as i64 / count as i64,
        write,
        step: rng.i64(0..4),
    };
    let arcs = (0..count).map(arc).collect();
    let network = Network::new(arcs, Place::new(0), IdVec::filled(Some(0), places));
    Network { case: rng.i64(1..20), max_steps: places as u32 + rng.u32(..20), ..network }
}

fn problem(network: &Network, goal: Goal) -> Problem<'_> {
    Problem::new(network, goal, None, IdVec::filled(false, network.arcs.len()), Vec::new())
}

#[track_caller]
fn assert_is_a_plan(search: &WalkSearch) {
    let ((totals, walks), network) = (search.best.as_ref().unwrap(), search.problem.network);
    for walk in walks {
        assert!(
            (0..walk.len()).all(|at| network.arc(walk[at]).from == network.end_of(&walk[..at]))
        );
        assert!(walk.len() <= network.max_steps as usize);
    }
    assert!(*totals == Cover::new(search.problem, walks).totals && search.problem.admits(*totals));
}

#[test]
fn the_relaxations_bound_is_true_and_its_plans_are_near_the_proved_best() {
    let (never, mut proved, mut gaps) = (Deadline::after(Duration::MAX), 0, 0.0);
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let network = network(&mut rng, 9);
        let need = Goal::Reach(network.total_gain() / 100 * rng.i64(40..100));
        let problem =
            problem(&network, if seed % 3 == 0 { Goal::Spend(rng.i64(30..90)) } else { need });
        let exact =
            solve(&problem, (Solver::Ilp, Care::Full), Deadline::after(Duration::from_millis(500)));
        let (routes, mut search) = (Routes::new(&network), Search::new(&problem, never));
        let first = complete(&problem, &routes, Vec::new(), never);
        search.offer_walks(Vec::new());
        search.offer_walks(first.clone());
        search.raise_bound(flow_bounds::without_walking(&problem));
        large::improve(&routes, &first, Care::Quick, &mut search);
        assert_is_a_plan(&search);
        let [best, found] = [&exact, &search].map(|it| it.best_value().unwrap());
        assert!(search.strict_bound() <= best, "seed {seed}");
        proved += usize::from(exact.is_proved());
        gaps += (found - best) as f64 / best.abs().max(1) as f64;
    }
    // Plans this small have a case or two, so one of them can be far off.
    assert!(proved > 0 && gaps / 20.0 < 0.05, "{gaps}");
}

#[test]
fn blending_takes_the_better_half_of_each_plan() {
    // From 0 to 1 and from 1 to 2, each by a cheap arc or a dear one. Any two reach the goal.
    let arc = |(from, step)| Arc {
        from: Place::new(from),
        to: Place::new(from + 1),
        gain: 1 << 40,
        write: 0,
        step,
    };
    let arcs = [(0, 1), (0, 5), (1, 1), (1, 5)].map(arc).into_iter().collect();
    let network = Network::new(arcs, Place::new(0), IdVec::filled(Some(0), 3));
    let problem = problem(&network, Goal::Reach(2 << 40));
    let plans = [[0, 3], [1, 2]].map(|steps| vec![steps.map(Id::new).to_vec()]);
    let mut search = Search::new(&problem, Deadline::after(Duration::MAX));
    search.offer_walks(plans[0].clone());
    blend::improve(&plans, 1e-12, &Routes::new(&network), &mut search);
    assert_is_a_plan(&search);
    assert_eq!(search.best_value(), Some(2));
}

#[test]
fn past_the_deadline_there_is_still_a_plan_and_a_bound() {
    let network = Network { max_steps: 40, ..network(&mut Rng::with_seed(1), 3_000) };
    for goal in [Goal::Reach(network.total_gain()), Goal::Spend(20_000)] {
        let problem = problem(&network, goal);
        let search = solve(&problem, (Solver::Auto, Care::Full), Deadline::after(Duration::ZERO));
        assert_is_a_plan(&search);
        let ((totals, _), bound) = (search.best.as_ref().unwrap(), search.bound());
        assert!(totals.gain > network.total_gain() / 4 && bound != 0 && !search.is_proved());
    }
}
