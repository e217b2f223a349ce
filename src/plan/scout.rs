//! Finds the next few steps of a case that are worth the most for their cost.

use super::network::{ArcId, Network, Walk};
use super::routes::Routes;
use super::units::Cost;
use crate::model::{IdVec, Place};

/// The best of the shortest ways to a place.
#[derive(Clone, Copy, Default)]
struct Label {
    round: u32,
    steps: u32,
    last: Option<ArcId>,
    worth: f64,
    cost: Cost,
}

impl Label {
    /// With a token cost for each step, so that free ways rank by worth and length.
    fn efficiency(&self, closing: Cost) -> f64 {
        self.worth / ((self.cost + closing) as f64 + 1e-6 * f64::from(self.steps))
    }
}

pub(super) struct Scout<'n> {
    network: &'n Network,
    routes: &'n Routes<'n>,
    /// Once it has a candidate, a search ends after this many arcs.
    max_seen: usize,
    /// Whether it ends then even without a candidate.
    is_confined: bool,
    /// The arcs that all searches have seen.
    pub work: u64,
    labels: IdVec<Place, Label>,
    /// Tells this search's labels from older ones, which saves clearing them. petgraph's searches
    /// would allocate a map of the whole network for each of the many short searches.
    round: u32,
}

impl<'n> Scout<'n> {
    pub fn new(network: &'n Network, routes: &'n Routes<'n>, max_seen: usize) -> Self {
        let labels = IdVec::filled(Label::default(), network.place_count());
        Self { network, routes, max_seen, is_confined: false, work: 0, labels, round: 0 }
    }

    pub fn confine(&mut self, max_seen: usize) {
        (self.max_seen, self.is_confined) = (max_seen, true);
    }

    /// The step before an arc, on the best way to it.
    fn previous(&self, arc: ArcId) -> Option<ArcId> {
        self.labels[self.network.arc(arc).from].last
    }

    /// Whether the best way to an arc has earned its credit already.
    pub fn has_copy_before(&self, arc: ArcId) -> bool {
        let network = self.network;
        let mut way = std::iter::successors(self.previous(arc), |&arc| self.previous(arc));
        network.is_copied(arc)
            && way.any(|step| network.first_copy(step) == network.first_copy(arc))
    }

    /// The steps with the best yield after `walk`, or at the start of a new case. `appraise` gives
    /// what an arc is worth, and what it costs beyond its step.
    pub fn best_way(
        &mut self,
        walk: &[ArcId],
        budget_left: Cost,
        mut appraise: impl FnMut(&Self, ArcId) -> (f64, Cost),
    ) -> Option<(f64, Walk)> {
        let network = self.network;
        let origin = network.end_of(walk);
        self.round += 1;
        let cost = if walk.is_empty() { network.case } else { 0 };
        self.labels[origin] = Label { round: self.round, cost, ..Label::default() };
        let mut queue: Vec<Place> = vec![origin];
        let (mut best, mut seen): (Option<(f64, ArcId)>, usize) = (None, 0);
        let mut next = 0;
        while let Some(&place) =
            queue.get(next).filter(|_| best.is_none() && !self.is_confined || seen < self.max_seen)
        {
            next += 1;
            let here = self.labels[place];
            for &id in &network.exits[place] {
                seen += 1;
                let arc = network.arc(id);
                let (worth, write) = appraise(self, id);
                let cost = here.cost + arc.step + write;
                let label = Label {
                    steps: here.steps + 1,
                    last: Some(id),
                    worth: here.worth + worth,
                    cost,
                    ..here
                };
                let closing = self.routes.way_to_end(arc.to);
                let length = walk.len() + label.steps as usize + closing.steps as usize;
                if length > network.max_steps as usize || cost > budget_left {
                    continue;
                }
                let efficiency = label.efficiency(closing.cost);
                if worth > 0.0
                    && cost + closing.cost <= budget_left
                    && best.is_none_or(|(max, _)| efficiency > max)
                {
                    best = Some((efficiency, id));
                }
                let known = &mut self.labels[arc.to];
                if known.round != self.round {
                    queue.push(arc.to);
                    *known = label;
                } else if known.steps == label.steps
                    && (label.efficiency(0), known.cost) > (known.efficiency(0), cost)
                {
                    *known = label;
                }
            }
        }
        self.work += seen as u64;
        let (efficiency, last) = best?;
        let mut steps: Walk =
            std::iter::successors(Some(last), |&arc| self.previous(arc)).collect();
        steps.reverse();
        Some((efficiency, steps))
    }
}
