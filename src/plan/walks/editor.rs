//! Edits a plan for the annealing. Cases are cut into pieces, and the gaps are bridged by cheap
//! ways that pick up what gain lies along them.

use std::ops::Range;

use fastrand::Rng;

use crate::model::{IdVec, Place};
use crate::plan::cover::Cover;
use crate::plan::distances::{Destination, DistanceCache};
use crate::plan::network::{ArcId, Network, Walk};
use crate::plan::problem::Problem;
use crate::plan::routes::Routes;

/// A way may wander for this many steps, and then has to follow the shortest distances.
const MAX_FREE_STEPS: usize = 6;

/// What things are worth in units of cost. The search adjusts these to stay close to the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Worth {
    pub gain: f64,
    pub demand: f64,
    /// A surcharge on each step, which keeps ways short where steps are free.
    pub step: f64,
}

#[derive(Clone, Debug)]
pub(super) enum Piece {
    /// Steps of a case as it is.
    Steps(usize, Range<usize>),
    /// An arc that is to be added.
    Arc(ArcId),
}

pub(super) struct Editor<'p> {
    pub problem: &'p Problem<'p>,
    pub network: &'p Network,
    pub routes: &'p Routes<'p>,
    /// The last walk is empty, and stands for a new case.
    pub walks: Vec<Walk>,
    /// For each place, a case that was there lately. It is only a hint.
    pub visitors: IdVec<Place, usize>,
    pub cover: Cover<'p>,
    pub distances: DistanceCache<'p>,
    pub worth: Worth,
    /// How far, in cost, chance may sway a choice.
    pub noise: f32,
    pub rng: Rng,
    /// Arcs and positions looked at so far.
    pub work: u64,
    /// The change in progress: the cases that it replaces, and each arc taken (true) or released.
    changed: Vec<usize>,
    rebuilt: [Walk; 2],
    journal: Vec<(ArcId, bool)>,
    /// What the change has added in costs for cases, and the number of cases before it.
    overhead_before: (i64, u32),
}

impl<'p> Editor<'p> {
    pub fn new(
        problem: &'p Problem<'p>,
        routes: &'p Routes<'p>,
        open: &[ArcId],
        worth: Worth,
    ) -> Self {
        Self {
            problem,
            network: problem.network,
            routes,
            walks: vec![Walk::new()],
            visitors: IdVec::filled(usize::MAX, problem.network.place_count()),
            cover: Cover::new(problem, &[]),
            distances: DistanceCache::new(problem.network, open),
            worth,
            noise: 0.0,
            rng: Rng::with_seed(0),
            work: 0,
            changed: Vec::new(),
            rebuilt: Default::default(),
            journal: Vec::new(),
            overhead_before: (0, 0),
        }
    }

    pub fn start_from(&mut self, walks: &[Walk]) {
        self.cover = Cover::new(self.problem, walks);
        self.walks = walks.iter().cloned().chain([Walk::new()]).collect();
        (0..walks.len()).for_each(|case| self.note_visits(case));
    }

    fn note_visits(&mut self, case: usize) {
        for &arc in self.walks.get(case).into_iter().flatten() {
            self.visitors[self.network.arc(arc).to] = case;
        }
    }

    pub fn cases(&self) -> &[Walk] {
        &self.walks[..self.walks.len() - 1]
    }

    /// What covering an arc is worth, less its writing.
    pub fn reward(&self, id: ArcId) -> f64 {
        let arc = self.network.arc(id);
        let demand = if self.cover.is_demanded(id) { self.worth.demand } else { 0.0 };
        self.worth.gain * arc.gain as f64 + demand - arc.write as f64
    }

    /// What taking an arc now would cost; negative where it pays.
    pub fn net_cost(&self, id: ArcId) -> f64 {
        let reward = if self.cover.has(id) { 0.0 } else { self.reward(id) };
        self.network.arc(id).step as f64 + self.worth.step - reward
    }

    /// Replaces each case by its pieces, with the gaps bridged. Says whether the result is valid;
    /// either way [`Self::commit`] or [`Self::undo`] must follow.
    pub fn rebuild(&mut self, replacements: &[(usize, &[Piece])]) -> bool {
        self.changed.clear();
        self.changed.extend(replacements.iter().map(|(case, _)| case));
        self.journal.clear();
        let pieces = || replacements.iter().flat_map(|(_, pieces)| pieces.iter());
        for &(case, _) in replacements {
            self.release_unkept(case, pieces());
        }
        // Taken in advance, so that no bridge goes out of its way for them.
        for piece in pieces() {
            if let Piece::Arc(arc) = *piece {
                self.take(arc);
            }
        }
        let mut rebuilt = std::mem::take(&mut self.rebuilt);
        let is_joined = replacements
            .iter()
            .zip(&mut rebuilt)
            .all(|((_, pieces), walk)| self.join(pieces, walk).is_some());
        let opened = |walk: &Walk| i32::from(!walk.is_empty());
        let more: i32 = replacements
            .iter()
            .zip(&rebuilt)
            .map(|((case, _), new)| opened(new) - opened(&self.walks[*case]))
            .sum();
        self.rebuilt = rebuilt;
        let totals = &mut self.cover.totals;
        self.overhead_before = (i64::from(more) * self.network.case, totals.cases);
        totals.cost += self.overhead_before.0;
        totals.cases = totals.cases.saturating_add_signed(more);
        is_joined && (more <= 0 || self.problem.max_cases.is_none_or(|max| totals.cases <= max))
    }

    pub fn commit(&mut self) {
        for (&case, walk) in self.changed.iter().zip(&mut self.rebuilt) {
            std::mem::swap(&mut self.walks[case], walk);
        }
        self.walks.pop_if(|new| new.is_empty());
        self.changed.sort_unstable();
        while let Some(case) = self.changed.pop() {
            if self.walks.get(case).is_some_and(Vec::is_empty) {
                self.walks.swap_remove(case);
            }
            self.note_visits(case);
        }
        self.walks.push(Walk::new());
    }

    pub fn undo(&mut self) {
        for &(arc, taken) in self.journal.iter().rev() {
            if taken { self.cover.release(arc) } else { self.cover.take(arc) }
        }
        self.cover.totals.cost -= self.overhead_before.0;
        self.cover.totals.cases = self.overhead_before.1;
    }

    fn take(&mut self, arc: ArcId) {
        self.cover.take(arc);
        self.journal.push((arc, true));
    }

    fn release(&mut self, arc: ArcId) {
        self.cover.release(arc);
        self.journal.push((arc, false));
    }

    fn release_unkept<'a>(&mut self, case: usize, pieces: impl Iterator<Item = &'a Piece> + Clone) {
        let kept = pieces.filter_map(|piece| match piece {
            Piece::Steps(owner, steps) if *owner == case => Some(steps),
            _ => None,
        });
        let mut at = 0;
        while at < self.walks[case].len() {
            match kept.clone().find(|steps| steps.contains(&at)) {
                Some(steps) => at = steps.end,
                None => {
                    self.release(self.walks[case][at]);
                    at += 1;
                }
            }
        }
    }

    /// Without any step to keep or add, there is no case.
    fn join(&mut self, pieces: &[Piece], walk: &mut Walk) -> Option<()> {
        walk.clear();
        let mut ends_as_before = false;
        for piece in pieces {
            if self.network.copies.is_some() {
                self.replay(piece, walk)?;
                continue;
            }
            let first = match piece {
                Piece::Steps(_, steps) if steps.is_empty() => {
                    ends_as_before = false;
                    continue;
                }
                Piece::Steps(case, steps) => self.walks[*case][steps.start],
                Piece::Arc(arc) => *arc,
            };
            if !matches!(piece, Piece::Steps(_, steps) if steps.start == 0 && walk.is_empty()) {
                self.bridge(walk, Destination::Place(self.network.arc(first).from), None)?;
            }
            match piece {
                Piece::Steps(case, steps) => walk.extend(&self.walks[*case][steps.clone()]),
                Piece::Arc(arc) => walk.push(*arc),
            }
            ends_as_before =
                matches!(piece, Piece::Steps(case, steps) if steps.end == self.walks[*case].len());
        }
        if !walk.is_empty() && !ends_as_before {
            self.bridge(walk, Destination::End, None)?;
        }
        self.work += walk.len() as u64 / 16;
        self.shorten(walk);
        Some(())
    }

    /// Takes the events of a piece by whichever copies leave the current place. After a change the
    /// variables differ, and going back to just the old situation would seldom pay.
    fn replay(&mut self, piece: &Piece, walk: &mut Walk) -> Option<()> {
        let network = self.network;
        let (case, steps) = match *piece {
            Piece::Steps(case, ref steps) => (case, steps.clone()),
            Piece::Arc(arc) => return self.take_again(arc, walk),
        };
        for at in steps.clone() {
            let rest = &self.walks[case][at..steps.end];
            if network.arc(rest[0]).from == network.end_of(walk) {
                walk.extend(rest);
                break;
            }
            self.take_again(rest[0], walk)?;
        }
        Some(())
    }

    /// Adds a step whose event the cover has already.
    fn take_again(&mut self, arc: ArcId, walk: &mut Walk) -> Option<()> {
        let network = self.network;
        let at_hand = |walk: &Walk| network.copy_at(network.end_of(walk), arc);
        self.work += 2;
        let copy = at_hand(walk).or_else(|| {
            self.bridge(walk, Destination::Place(network.arc(arc).from), Some(arc))?;
            at_hand(walk)
        });
        walk.push(copy?);
        Some(())
    }

    /// Gives up the last steps of a case that has grown too long.
    fn shorten(&mut self, walk: &mut Walk) {
        let (network, routes) = (self.network, self.routes);
        let length =
            |walk: &Walk| walk.len() + routes.way_to_end(network.end_of(walk)).steps as usize;
        while length(walk) > network.max_steps as usize {
            let Some(arc) = walk.pop() else { return };
            self.release(arc);
        }
        if !walk.is_empty() {
            walk.extend(routes.steps_to_end(network.end_of(walk)).inspect(|&arc| self.take(arc)));
        }
    }

    /// Extends a walk to its destination, each time by the arc that looks cheapest from there on.
    /// It stops sooner where a copy of `next` can be taken.
    fn bridge(
        &mut self,
        walk: &mut Walk,
        destination: Destination,
        next: Option<ArcId>,
    ) -> Option<()> {
        let (network, distances) = (self.network, self.distances.towards(destination));
        if let Destination::Place(place) = destination
            && walk.is_empty()
            && distances[network.start].is_infinite()
        {
            walk.extend(
                self.routes.steps_from_start(place).into_iter().inspect(|&arc| self.take(arc)),
            );
        }
        for taken in 0..2 * network.arcs.len() + MAX_FREE_STEPS {
            let place = network.end_of(walk);
            let has_arrived = distances[place] == 0.0;
            let is_full = walk.len() >= network.max_steps as usize;
            let can_go_on = next.is_some_and(|next| network.copy_at(place, next).is_some());
            if can_go_on || destination == Destination::End && is_full {
                return Some(());
            }
            let mut best = (if has_arrived { 0.0 } else { f32::INFINITY }, None);
            for &id in &self.distances.exits[place] {
                let mut score = self.net_cost(id) as f32;
                if taken < MAX_FREE_STEPS {
                    score += self.noise * self.rng.f32();
                } else if score >= 0.0 {
                    score = self.distances.lengths[id];
                }
                score += distances[network.arc(id).to];
                if score < best.0 {
                    best = (score, Some(id));
                }
            }
            self.work += 4 + self.distances.exits[place].len() as u64;
            let Some(arc) = best.1 else { return has_arrived.then_some(()) };
            self.take(arc);
            walk.push(arc);
        }
        None
    }
}
