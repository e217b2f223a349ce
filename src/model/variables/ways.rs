//! Ways from the start that are worth a planner's while: one to each event, and tours of many.

use super::distance::Distances;
use super::machine::{Key, Machine};
use super::search::{Leeway, Searcher, Step, Way};
use crate::model::{EventId, Id};

/// The work of one search for an event, and of one for the next stage of a tour.
const EFFORT: usize = 2_000_000;
const STAGE_EFFORT: usize = 100_000;
/// The work of all the searches for one purpose.
const MAX_WORK: usize = 30_000_000;
/// Each round of tours takes this share of the wanted events, from the most wanted.
const SHARES: [f64; 8] = [1.0, 1.0, 0.5, 0.75, 1.0, 1.0, 0.25, 0.125];
/// How many guards a tour aims at, once it comes upon nothing by itself.
const MAX_AIMS: usize = 3;
const MAX_ROUNDS: usize = 24;
/// More steps of tours would slow the solvers more than they would help.
const MAX_TOUR_STEPS: usize = 8_000;

impl Leeway<'_> {
    pub(in crate::model) fn admits(self, way: &[EventId]) -> bool {
        way.len() <= self.max_steps && way.iter().all(|&event| (self.is_open)(event))
    }
}

impl<'a> Searcher<'a> {
    pub fn new(machine: &'a Machine, leeway: Leeway<'a>) -> Self {
        let for_size = 1_000 * machine.ends.len();
        let (effort, work_left) = (EFFORT + for_size, MAX_WORK + 10 * for_size);
        Self { machine, leeway, effort, work_left, random: fastrand::Rng::with_seed(1) }
    }

    /// Fills in a way to each event that `is_wanted`, as far as ways are found.
    pub fn reach(&mut self, ways: &mut [Option<Way>], is_wanted: impl Fn(EventId) -> bool) {
        let (machine, first) = (self.machine, self.machine.first_key());
        let distances = Distances::new(&machine.logic);
        let mut missing: Vec<_> = EventId::all(ways.len()).filter(|&it| is_wanted(it)).collect();
        self.sweep(&[], ways, &mut missing);
        // Only an event whose state has been reached waits for nothing but its guard.
        while let Some(event) =
            take_next(machine, ways, &mut missing).filter(|_| self.work_left > 0)
        {
            if let Some(way) = self.aim_at(event, (&first, 0), &distances) {
                self.sweep(&way, ways, &mut missing);
                ways[event.index()] = Some(way);
            }
        }
    }

    /// Searches in the direction in which an event's guard comes nearer to holding.
    fn aim_at(
        &mut self,
        event: EventId,
        from: (&Key, usize),
        distances: &Distances,
    ) -> Option<Way> {
        let (machine, guard) = (self.machine, self.machine.effect(event).guard.as_ref());
        let distance = |key: &Key| guard.map_or(0, |it| distances.to(it, &machine.values(key)));
        self.find(from, distance, |step| step.event == event)
    }

    /// Goes on from a way in every direction, and takes what it comes upon.
    fn sweep(&mut self, before: &[EventId], ways: &mut [Option<Way>], missing: &mut Vec<EventId>) {
        missing.retain(|event| ways[event.index()].is_none());
        let (mut left, from) =
            (missing.len(), self.machine.end_of(&self.machine.first_key(), before));
        let take = |step: &Step| {
            let way = &mut ways[step.event.index()];
            if way.is_none() && missing.binary_search(&step.event).is_ok() {
                (*way, left) = (Some([before, &step.way()].concat()), left - 1);
            }
            left == 0
        };
        // Most of what lies behind a guard is near it.
        let effort = self.effort;
        self.effort /= if before.is_empty() { 1 } else { 10 };
        if !missing.is_empty() {
            self.find((&from, before.len()), |_| 0, take);
        }
        self.effort = effort;
        missing.retain(|event| ways[event.index()].is_none());
    }

    /// Rounds of cases, in which each goes on to the nearest event that its round still lacks.
    /// `wanted` are in order of their worth, each with a way to it.
    pub fn tours(&mut self, wanted: &[(EventId, &Way)]) -> Vec<Way> {
        let (mut tours, mut steps) = (Vec::new(), 0);
        let distances = Distances::new(&self.machine.logic);
        self.effort = STAGE_EFFORT;
        for (round, share) in SHARES.iter().cycle().take(MAX_ROUNDS).enumerate() {
            let mut wanted = wanted[..(wanted.len() as f64 * share).ceil() as usize].to_vec();
            wanted.sort_by_key(|(_, way)| way.len());
            let mut is_lacking = vec![false; self.machine.ends.len()];
            wanted.iter().for_each(|(event, _)| is_lacking[event.index()] = true);
            while let Some(&(_, way)) = wanted.last() {
                // What is hard to reach may no longer fit once a case is under way.
                let mut tour = if round % 2 == 0 { way.clone() } else { Way::new() };
                self.extend(&mut tour, &mut is_lacking, &distances);
                if tour.is_empty() {
                    tour.clone_from(way);
                    self.extend(&mut tour, &mut is_lacking, &distances);
                }
                wanted.retain(|(event, _)| is_lacking[event.index()]);
                steps += tour.len();
                tours.push(tour);
            }
            if steps > MAX_TOUR_STEPS || self.work_left == 0 {
                break;
            }
        }
        tours
    }

    fn extend(&mut self, tour: &mut Way, is_lacking: &mut [bool], distances: &Distances) {
        let (mut at, mut stage) = (self.machine.first_key(), Some(std::mem::take(tour)));
        while let Some(steps) = stage {
            at = self.machine.end_of(&at, &steps);
            steps.iter().for_each(|event| is_lacking[event.index()] = false);
            tour.extend(steps);
            let (from, machine) = ((&at, tour.len()), self.machine);
            stage = self.find(from, |_| 0, |step| is_lacking[step.event.index()]).or_else(|| {
                let lacking = EventId::all(is_lacking.len()).filter(|it| is_lacking[it.index()]);
                let guarded = lacking.filter(|&it| machine.effect(it).guard.is_some());
                let aims = self.random.choose_multiple(guarded, MAX_AIMS);
                aims.into_iter().find_map(|event| self.aim_at(event, from, distances))
            });
        }
    }

    /// As much of a way as leaves room for an ending, with that ending.
    pub fn ended(&mut self, mut way: &[EventId], can_stop: impl Fn(&Key) -> bool) -> Option<Way> {
        self.effort = STAGE_EFFORT;
        while !way.is_empty() && self.work_left > 0 {
            let at = self.machine.end_of(&self.machine.first_key(), way);
            let ending = match can_stop(&at) {
                true => Some(Way::new()),
                false => self.find((&at, way.len()), |_| 0, |step| can_stop(step.to)),
            };
            if let Some(ending) = ending {
                return Some([way, &ending].concat());
            }
            way = &way[..way.len() * 3 / 4];
        }
        None
    }
}

/// Removes the first of the `missing` events that starts at a state to which there is a way.
fn take_next(
    machine: &Machine,
    ways: &[Option<Way>],
    missing: &mut Vec<EventId>,
) -> Option<EventId> {
    let arrivals = machine.ends.iter().zip(ways).filter(|(_, way)| way.is_some());
    let reached: foldhash::HashSet<_> =
        arrivals.map(|(ends, _)| ends.1).chain([machine.start]).collect();
    let at = missing.iter().position(|event| reached.contains(&machine.ends[event.index()].0))?;
    Some(missing.remove(at))
}
