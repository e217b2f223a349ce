//! What a set of cases covers, kept up to date step by step.

use super::network::{ArcId, Walk};
use super::problem::{Problem, Search, Totals};
use crate::model::IdVec;

#[derive(Clone, Debug)]
pub(super) struct Cover<'p> {
    problem: &'p Problem<'p>,
    /// How often each arc or a copy of it is taken.
    times: IdVec<ArcId, u32>,
    /// How many covered arcs each group has.
    members: Vec<u32>,
    pub totals: Totals,
    /// The required arcs and the groups that are not covered.
    pub unmet: usize,
}

impl<'p> Cover<'p> {
    pub fn new(problem: &'p Problem<'p>, walks: &[Walk]) -> Self {
        let required = problem.required.iter().filter(|&&required| required).count();
        let mut cover = Self {
            problem,
            times: IdVec::filled(0, problem.network.arcs.len()),
            members: vec![0; problem.groups.len()],
            totals: Totals::default(),
            unmet: required + problem.groups.len(),
        };
        for walk in walks.iter().filter(|walk| !walk.is_empty()) {
            walk.iter().for_each(|&arc| cover.take(arc));
            cover.totals.cost += problem.network.overhead(walk);
            cover.totals.cases += 1;
        }
        cover
    }

    /// The cost of a typical step.
    pub fn step_unit(&self) -> f64 {
        self.totals.cost.max(self.problem.network.case).max(1) as f64
            / self.totals.steps.max(1) as f64
    }

    #[inline]
    pub fn times(&self, arc: ArcId) -> u32 {
        self.times[self.problem.network.first_copy(arc)]
    }

    #[inline]
    pub fn has(&self, arc: ArcId) -> bool {
        self.times(arc) > 0
    }

    /// Whether covering this arc, which is not covered, would meet a demand.
    #[inline]
    pub fn is_demanded(&self, arc: ArcId) -> bool {
        self.decides_demand(arc, 0)
    }

    /// The arcs that are not covered, and would meet a demand.
    pub fn demanded(&self) -> Vec<ArcId> {
        let arcs = self.problem.network.first_copies();
        arcs.filter(|&arc| !self.has(arc) && self.is_demanded(arc)).collect()
    }

    #[inline]
    fn decides_demand(&self, arc: ArcId, members: u32) -> bool {
        let arc = self.problem.network.first_copy(arc);
        self.problem.required[arc]
            || self.problem.groups_of(arc).iter().any(|&g| self.members[g as usize] == members)
    }

    /// Whether a gain or a demand would be lost with one step of this arc.
    fn is_needed(&self, arc: ArcId) -> bool {
        self.times(arc) == 1
            && (self.problem.network.arc(arc).gain > 0 || self.decides_demand(arc, 1))
    }

    pub fn take(&mut self, id: ArcId) {
        let id = self.problem.network.first_copy(id);
        let arc = self.problem.network.arc(id);
        self.totals.cost += arc.step;
        self.totals.steps += 1;
        self.times[id] += 1;
        if self.times[id] == 1 {
            self.totals.cost += arc.write;
            self.totals.gain += arc.gain;
            self.unmet -= usize::from(self.problem.required[id]);
            for &group in self.problem.groups_of(id) {
                self.unmet -= usize::from(self.members[group as usize] == 0);
                self.members[group as usize] += 1;
            }
        }
    }

    pub fn release(&mut self, id: ArcId) {
        let id = self.problem.network.first_copy(id);
        let arc = self.problem.network.arc(id);
        self.totals.cost -= arc.step;
        self.totals.steps -= 1;
        self.times[id] -= 1;
        if self.times[id] == 0 {
            self.totals.cost -= arc.write;
            self.totals.gain -= arc.gain;
            self.unmet += usize::from(self.problem.required[id]);
            for &group in self.problem.groups_of(id) {
                self.members[group as usize] -= 1;
                self.unmet += usize::from(self.members[group as usize] == 0);
            }
        }
    }

    /// Shortens a case until its last step adds gain or meets a constraint.
    fn trim(&mut self, walk: &mut Walk) {
        let network = self.problem.network;
        let mut kept = walk.len();
        while kept > 0 && !self.is_needed(walk[kept - 1]) {
            kept -= 1;
            self.release(walk[kept]);
        }
        while kept > 0 && kept < walk.len() && !network.can_end(network.end_of(&walk[..kept])) {
            self.take(walk[kept]);
            kept += 1;
        }
        walk.truncate(kept);
    }
}

/// Drops the last steps that do nothing, and the cases that do nothing.
pub(super) fn trim_cases(problem: &Problem, walks: &mut Vec<Walk>) {
    let mut cover = Cover::new(problem, walks);
    // A needed step stays needed when others go, so one pass is enough.
    walks.iter_mut().rev().for_each(|walk| cover.trim(walk));
    walks.retain(|walk| !walk.is_empty());
}

impl Search<'_, Vec<Walk>> {
    /// Checks cases against the whole problem, and keeps them if they are the best so far.
    pub fn offer_walks(&mut self, mut walks: Vec<Walk>) {
        let network = self.problem.network;
        trim_cases(self.problem, &mut walks);
        let cover = Cover::new(self.problem, &walks);
        let is_case = |walk: &Walk| {
            walk.len() <= network.max_steps as usize && network.can_end(network.end_of(walk))
        };
        if cover.unmet == 0 && walks.iter().all(is_case) {
            self.offer(cover.totals, || walks);
        }
    }
}
