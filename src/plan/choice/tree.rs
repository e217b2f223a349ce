//! Where every candidate is one path of a tree, the solver for trees makes the choice.
//!
//! Reaching a node costs what the cheapest candidate through it does. That never falls on the way
//! down, so the differences are costs of steps, and a best plan maps back to a best choice.

use std::collections::BTreeSet;

use super::coverage::Coverage;
use super::sets::Limits;
use super::survey::Surveyed;
use crate::model::{Id, IdVec, NodeId, Place, Scenarios};
use crate::plan::network::{Arc, ArcId, Network};
use crate::plan::options::PlanOptions;
use crate::plan::problem::{Problem, Value};
use crate::plan::solve::solve;

pub(super) struct Shape {
    network: Network,
    arc_of: IdVec<NodeId, Option<ArcId>>,
    /// For each arc, the cheapest set that has it, and whether it is required.
    sets: IdVec<ArcId, u32>,
    required: IdVec<ArcId, bool>,
}

impl Shape {
    pub fn new(scenarios: &Scenarios, coverage: &Coverage, found: &[Surveyed]) -> Option<Self> {
        let mut cheapest = scenarios.is_tree().then(|| IdVec::filled(None, scenarios.len()))?;
        let instance = &coverage.instance;
        // Among equally cheap sets, a longer one may add more.
        let rank = |set: usize| (instance.costs[set], std::cmp::Reverse(instance.sets[set].len()));
        for (set, &owner) in coverage.owners.iter().enumerate() {
            let [path] = &found[owner].paths[..] else { return None };
            let starts_below = path.first().is_some_and(|&first| scenarios.parent(first).is_some());
            if starts_below || !found[owner].stale.is_empty() {
                return None;
            }
            for &node in path {
                let best: &mut usize = cheapest[node].get_or_insert(set);
                *best = if rank(set) < rank(*best) { set } else { *best };
            }
        }
        let mut arc_of = IdVec::<NodeId, Option<ArcId>>::filled(None, scenarios.len());
        let (mut arcs, mut sets, mut required) = (Vec::new(), Vec::new(), Vec::new());
        for (node, set) in scenarios.ids().filter_map(|node| Some((node, cheapest[node]?))) {
            let (parent, arc) = (scenarios.parent(node), ArcId::new(arcs.len()));
            let paid = parent.and_then(|it| cheapest[it]).map_or(0, |it| instance.costs[it]);
            let item =
                coverage.item_of(node).map(|it| instance.items[it as usize]).unwrap_or_default();
            let from = parent.and_then(|it| arc_of[it]).map_or(Place::ROOT, ArcId::tree_end);
            let step = instance.costs[set] - paid;
            arcs.push(Arc { from, to: arc.tree_end(), gain: item.gain, write: 0, step });
            arc_of[node] = Some(arc);
            sets.push(set as u32);
            required.push(item.is_required);
        }
        let finish = IdVec::filled(Some(0), arcs.len() + 1);
        let network = Network { is_tree: true, ..Network::new(arcs.into(), Place::ROOT, finish) };
        Some(Self { network, arc_of, sets: sets.into(), required: required.into() })
    }

    /// The best sets found, the bound, and whether they are proved best. One node of each of the
    /// `groups` must be covered.
    pub fn solve(
        self,
        limits: Limits,
        groups: &[Vec<NodeId>],
        options: &PlanOptions,
    ) -> (Option<Vec<u32>>, Value, bool) {
        let arcs = |nodes: &Vec<NodeId>| nodes.iter().filter_map(|&it| self.arc_of[it]).collect();
        let (groups, max_cases) = (groups.iter().map(arcs).collect(), limits.max_sets);
        let max_cases = max_cases.map(|max| u32::try_from(max).unwrap_or(u32::MAX));
        let problem = Problem::new(&self.network, limits.goal, max_cases, self.required, groups);
        match solve(&problem, (options.solver, options.care), options.time_limit) {
            Ok(solution) => {
                let ends = solution.walks.iter().filter_map(|walk| walk.last());
                let sets: BTreeSet<_> = ends.map(|&arc| self.sets[arc]).collect();
                (Some(sets.into_iter().collect()), solution.bound, solution.is_optimal)
            }
            Err(bound) => (None, bound, false),
        }
    }
}
