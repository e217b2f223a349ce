//! From how often each arc is taken to cases that take them.

use fastrand::Rng;

use crate::model::{IdVec, Place};
use crate::plan::network::{ArcId, Network, Walk};
use crate::plan::routes::Routes;
use crate::plan::units::Cost;

/// How often each arc is taken, and how many cases end at each place. What enters a place leaves
/// it or ends there, and every case begins at the start.
#[derive(Clone, Debug)]
pub(crate) struct Traffic {
    pub times: IdVec<ArcId, u32>,
    pub ends: IdVec<Place, u32>,
}

impl Traffic {
    pub(super) fn of(network: &Network, walks: &[Walk]) -> Self {
        let (mut times, mut ends) =
            (IdVec::filled(0, network.arcs.len()), IdVec::filled(0, network.place_count()));
        for walk in walks {
            walk.iter().for_each(|&arc| times[arc] += 1);
            ends[network.end_of(walk)] += 1;
        }
        Self { times, ends }
    }

    pub fn cases(&self) -> u32 {
        self.ends.iter().sum()
    }

    pub fn steps(&self) -> u32 {
        self.times.iter().sum()
    }

    /// The cost of the cases and their steps, without writing.
    pub fn walking_cost(&self, network: &Network) -> Cost {
        let steps = network
            .arcs
            .iter()
            .zip(self.times.iter())
            .map(|(arc, &times)| arc.step * Cost::from(times));
        steps.sum::<Cost>() + network.case * Cost::from(self.cases())
    }

    /// Valid cases that take every arc of the traffic. They cost no more than it does unless it
    /// has a loop that the start does not reach, or cannot be spread within the longest case.
    pub fn into_cases(mut self, network: &Network, routes: &Routes) -> Vec<Walk> {
        let mut tried = IdVec::filled(0, network.place_count());
        let mut walks = self.tour(network, network.start, &mut tried);
        even_out(network, &mut walks);
        for place in network.places() {
            walks.extend(self.tour(network, place, &mut tried));
        }
        walks.iter().flat_map(|walk| cut_to_length(network, routes, walk)).collect()
    }

    /// Uses up all that can be reached from `origin`, by Hierholzer's method. The end of a case
    /// is an edge back to the start, at which the tour is then cut.
    fn tour(
        &mut self,
        network: &Network,
        origin: Place,
        tried: &mut IdVec<Place, usize>,
    ) -> Vec<Walk> {
        let (mut pending, mut tour): (Vec<Option<ArcId>>, _) = (Vec::new(), Vec::new());
        loop {
            let place = pending
                .last()
                .map_or(origin, |edge| edge.map_or(network.start, |a| network.arc(a).to));
            let (exits, tried) = (&network.exits[place], &mut tried[place]);
            *tried += exits[*tried..].iter().take_while(|&&arc| self.times[arc] == 0).count();
            if let Some(&arc) = exits.get(*tried) {
                self.times[arc] -= 1;
                pending.push(Some(arc));
            } else if self.ends[place] > 0 {
                self.ends[place] -= 1;
                pending.push(None);
            } else if let Some(edge) = pending.pop() {
                tour.push(edge);
            } else {
                break;
            }
        }
        tour.reverse();
        // The tour is closed, so what follows its last restart belongs before its first case.
        let after_last = tour.iter().rposition(Option::is_none).map_or(0, |last| last + 1);
        tour.rotate_left(after_last);
        let cases = tour.split_inclusive(Option::is_none);
        cases.map(|case| case.iter().flatten().copied().collect()).collect()
    }
}

/// Evens out the lengths of cases at no cost: where two meet at a place, they may exchange what
/// follows, or one may hand a loop to the other.
fn even_out(network: &Network, walks: &mut [Walk]) {
    const MAX_IDLE_ROUNDS: usize = 2_000;
    let max = network.max_steps as usize;
    let steps: usize = walks.iter().map(Vec::len).sum();
    if steps > max.saturating_mul(walks.len()).saturating_mul(2) {
        return;
    }
    let mut rng = Rng::with_seed(1);
    let (mut idle, mut next) = (0, 0);
    while idle < MAX_IDLE_ROUNDS {
        let mut order = (0..walks.len()).map(|offset| (next + offset) % walks.len());
        let Some(long) = order.find(|&case| walks[case].len() > max) else { return };
        (idle, next) = (idle + 1, long + 1);
        // Shuffling the cases that fit makes room where the long cases can use it.
        let giver = if rng.bool() { long } else { rng.usize(..walks.len()) };
        let Ok([a, b]) = walks.get_disjoint_mut([giver, rng.usize(..walks.len())]) else {
            continue;
        };
        let i = rng.usize(..=a.len());
        let place = network.end_of(&a[..i]);
        let mut visit = |walk: &Walk, from: usize| {
            let visits: Vec<_> =
                (from..=walk.len()).filter(|&j| network.end_of(&walk[..j]) == place).collect();
            rng.choice(visits)
        };
        let Some(j) = visit(b, 0) else { continue };
        let (given, taken) = match visit(a, i).filter(|&end| end > i) {
            Some(end) => (i..end, j..j),
            None => (i..a.len(), j..b.len()),
        };
        let lengths = [a.len() - given.len() + taken.len(), b.len() + given.len() - taken.len()];
        let excess = |lengths: [usize; 2]| {
            lengths.map(|n| n.saturating_sub(max).pow(2)).iter().sum::<usize>()
        };
        let (before, after) = (excess([a.len(), b.len()]), excess(lengths));
        if after <= before {
            let moved: Walk = b.splice(taken, a[given.clone()].iter().copied()).collect();
            a.splice(given, moved);
            idle = if after < before { 0 } else { idle };
        }
    }
}

/// Cases that take these consecutive steps, each as many as fit between the shortest way there
/// and the shortest way to an end.
fn cut_to_length(network: &Network, routes: &Routes, mut steps: &[ArcId]) -> Vec<Walk> {
    let mut cases = Vec::new();
    while let Some(&first) = steps.first() {
        let mut case = routes.steps_from_start(network.arc(first).from);
        let room = (network.max_steps as usize - case.len()).min(steps.len());
        let fits = |&count: &usize| {
            let closing = routes.way_to_end(network.arc(steps[count - 1]).to).steps as usize;
            case.len() + count + closing <= network.max_steps as usize
        };
        // Every arc lies on some valid case, so one step always fits.
        let (taken, rest) = steps.split_at((1..=room).rev().find(fits).unwrap_or(1));
        case.extend(taken);
        case.extend(routes.steps_to_end(network.end_of(&case)));
        cases.push(case);
        steps = rest;
    }
    cases
}
