//! From scenarios, evidence and costs to the network that the solvers see.

use foldhash::HashMap;

use super::endings::Endings;
use super::namesakes;
use super::network::{Arc, ArcId, Copies, Network, UNREACHABLE};
use super::units::{Cost, CostUnit, to_gain};
use crate::base::format::number::to_f64;
use crate::evidence::{Ledger, Standing};
use crate::model::{
    Costs, EventId, Id, IdVec, Leeway, NodeId, Part, Place, Situation, StateId, StepId, Walkable,
};
use crate::score::{Reach, Scores};

/// A network, and how it maps back to the model.
#[derive(Debug)]
pub(super) struct MappedNetwork {
    pub network: Network,
    pub unit: CostUnit,
    pub node_of: IdVec<ArcId, NodeId>,
    /// For each node, the first of its arcs.
    pub arc_of: IdVec<NodeId, Option<ArcId>>,
    /// For each node, whether failed events bar every way to it.
    pub blocked: IdVec<NodeId, bool>,
    /// For the leaves of an unfolded model, the events that take a case on to an end.
    pub endings: HashMap<NodeId, Vec<EventId>>,
}

/// Everything that decides which steps a new case may take, and what they cost.
pub(super) struct NetworkBuilder<'a> {
    pub scores: &'a Scores<'a>,
    pub ledger: &'a Ledger,
    pub reach: &'a Reach,
    pub skipped_events: &'a [bool],
    pub costs: &'a Costs,
    pub to_end: bool,
}

impl NetworkBuilder<'_> {
    pub fn build(&self) -> MappedNetwork {
        let (scenarios, part) = (&self.scores.scenarios, self.part());
        match &part {
            Some(part) => self.along(part.walkable(), &|place| part.situations[place], None),
            None => self.along(scenarios.walkable(), &|place| scenarios.situation_at(place), None),
        }
    }

    /// The network without guards, in the `unit` of the one that it relaxes.
    pub fn build_unguarded(&self, unit: CostUnit) -> MappedNetwork {
        let scenarios = &self.scores.scenarios;
        let builder = Self { to_end: false, ..*self };
        builder.along(scenarios.unguarded(), &|place| scenarios.situation_at(place), Some(unit))
    }

    fn is_usable(&self, node: NodeId) -> bool {
        self.reach.is_testable(node) && self.ledger.standing(node) != Standing::Failed
    }

    /// Where the situations are too many to list, searches out those that this request needs.
    fn part(&self) -> Option<Part> {
        let (scenarios, reached) = (&self.scores.scenarios, self.reach.part.as_ref()?);
        let is_new = |&node: &NodeId| self.is_usable(node) && !self.ledger.has_test(node);
        let mut wanted: Vec<_> = scenarios.ids().filter(is_new).collect();
        wanted.sort_by(|&a, &b| self.scores.gain(b).total_cmp(&self.scores.gain(a)));
        let wanted: Vec<_> = wanted.into_iter().map(|node| scenarios.node(node).event).collect();
        let leeway = Leeway {
            is_open: &|event| self.is_usable(NodeId::new(event.index())),
            max_steps: self.reach.max_steps.unwrap_or(UNREACHABLE) as usize,
        };
        reached.for_planning(scenarios.model, leeway, &wanted, self.to_end)
    }

    /// `relaxed` is the unit of the network that this one relaxes, if it does.
    fn along(
        &self,
        walkable: Walkable,
        situation_at: &dyn Fn(Place) -> Situation,
        relaxed: Option<CostUnit>,
    ) -> MappedNetwork {
        let scenarios = &self.scores.scenarios;
        let max_steps = self.reach.max_steps.unwrap_or(UNREACHABLE);
        let is_usable = |node| self.is_usable(node);
        let is_open = |step| is_usable(walkable.node(step));
        let mut last_steps =
            namesakes::last_steps(scenarios, walkable, self.ledger, max_steps, is_open);
        last_steps.retain(|_| !self.to_end && relaxed.is_none());
        // Those steps lead to a place of their own, where a case can only end.
        let dead_end = (!last_steps.is_empty()).then(|| Place::new(walkable.place_count));
        let arrival = walkable.steps_from_start(|it| is_open(it) && !last_steps.contains(&it));
        let before = |step| arrival[walkable.step(step).from];
        let mut blocked: IdVec<_, _> = scenarios.ids().map(is_usable).collect();
        for step in walkable.ids().filter(|&step| before(step) < max_steps) {
            blocked[walkable.node(step)] = false;
        }

        let unit = relaxed.unwrap_or_else(|| self.cost_unit(&arrival));
        let step_cost = |event| unit.count(self.costs.of_step(scenarios.model.event(event).cost()));
        let endings = self.endings(&arrival, &step_cost);
        let finish =
            |place: Place| match scenarios.leading_to(place).and_then(|node| endings.get(&node)) {
                Some(ending) => {
                    Some((ending.iter().map(|&event| step_cost(event)).sum(), ending.len() as u32))
                }
                None if !self.to_end => Some((0, 0)),
                None => scenarios.model.can_stop(situation_at(place)).then_some((0, 0)),
            };
        let places = Place::all(walkable.place_count);
        let departure = self.to_end.then(|| {
            let ends = places.clone().filter_map(|place| Some((place, finish(place)?.1)));
            walkable.steps_to(ends, is_open)
        });
        let after = |step| departure.as_ref().map_or(0, |steps| steps[walkable.step(step).to]);
        let fits =
            |&step: &StepId| is_open(step) && before(step).saturating_add(after(step)) < max_steps;

        let steps: IdVec<ArcId, StepId> = walkable.ids().filter(fits).collect();
        let mut arc_of = IdVec::filled(None, scenarios.len());
        for (arc, &step) in steps.ids().zip(steps.iter()) {
            arc_of[walkable.node(step)].get_or_insert(arc);
        }
        // A tree is renumbered, to keep its order without gaps.
        let renumber = |place: Place| match scenarios.leading_to(place) {
            Some(node) => arc_of[node].map_or(Place::ROOT, ArcId::tree_end),
            None => place,
        };
        let (write, usual_step) = (unit.count(self.costs.write), unit.count(self.costs.step));
        let arc = |&step: &StepId| {
            let (id, node) = (walkable.node(step), walkable.step(step));
            let is_new = !self.ledger.has_test(id);
            Arc {
                from: renumber(node.from),
                to: dead_end
                    .filter(|_| last_steps.contains(&step))
                    .unwrap_or_else(|| renumber(node.to)),
                gain: if is_new { to_gain(self.scores.gain(id)) } else { 0 },
                write: if is_new { write } else { 0 },
                step: scenarios.event(id).cost().map_or(usual_step, |_| step_cost(node.event)),
            }
        };
        let finish_cost = |place| finish(place).map(|(cost, _)| cost);
        let finish_costs = match scenarios.is_tree() {
            true => [Place::ROOT]
                .into_iter()
                .chain(steps.iter().map(|&step| walkable.step(step).to))
                .map(finish_cost)
                .collect(),
            false => places.map(finish_cost).chain(dead_end.map(|_| Some(0))).collect(),
        };
        let copies = walkable.has_copies.then(|| {
            let first_copies = steps.iter().filter_map(|&step| arc_of[walkable.node(step)]);
            let model = scenarios.model;
            let states =
                Place::all(walkable.place_count).map(|at| model.state_in(situation_at(at)));
            let states = states.chain(dead_end.map(|_| StateId::new(model.states().len())));
            Copies::new(first_copies.collect(), states.collect())
        });
        let network = Network {
            copies,
            case: unit.count(self.costs.case),
            max_steps,
            is_tree: scenarios.is_tree(),
            ..Network::new(steps.iter().map(arc).collect(), walkable.start, finish_costs)
        };
        let node_of = steps.iter().map(|&step| walkable.node(step)).collect();
        MappedNetwork { network, unit, node_of, arc_of, blocked, endings }
    }

    fn cost_unit(&self, arrival: &IdVec<Place, u32>) -> CostUnit {
        let (scenarios, Costs { case, step, write, .. }) = (&self.scores.scenarios, self.costs);
        let model = scenarios.model;
        let own = model.events().filter_map(|event| model.event(event).cost());
        let steps = own.map(|own| self.costs.of_step(Some(own))).chain([*step]);
        // No plan needs more than a case for each node, by the shortest way there and on.
        let deepest =
            arrival.iter().filter(|&&steps| steps != UNREACHABLE).max().copied().unwrap_or(0);
        let detours = if model.is_tree {
            0
        } else {
            2 * model.situations().len().max(self.reach.part.as_ref().map_or(0, |_| arrival.len()))
        };
        let longest = f64::from(deepest) + 1.0 + detours as f64;
        let max_step_cost = steps.clone().map(to_f64).fold(0.0, f64::max);
        let max_case_cost = to_f64(*case) + to_f64(*write) + longest * max_step_cost;
        let max_cost = max_case_cost * (scenarios.len() + 1) as f64;
        CostUnit::new(steps.chain([*case, *write]), max_cost, self.costs.per_unit)
    }

    /// Unfolding can stop where a session cannot. From there a case goes on in the state model,
    /// by the cheapest events that end the session.
    fn endings(
        &self,
        arrival: &IdVec<Place, u32>,
        step_cost: &dyn Fn(EventId) -> Cost,
    ) -> HashMap<NodeId, Vec<EventId>> {
        let scenarios = &self.scores.scenarios;
        if !self.to_end || scenarios.cut_off.is_none() {
            return HashMap::default();
        }
        let max_steps = self.reach.max_steps.unwrap_or(UNREACHABLE);
        let endings = Endings::new(scenarios.model, self.skipped_events, step_cost, max_steps);
        let ending = |node: NodeId| {
            let place = scenarios.node(node).to;
            let steps_left = max_steps.checked_sub(arrival[place])?;
            Some((node, endings.cheapest(scenarios.situation_at(place), steps_left)?))
        };
        let leaves =
            scenarios.ids().filter(|&node| scenarios.exits(scenarios.node(node).to).is_empty());
        leaves.filter_map(ending).filter(|(_, ending)| !ending.is_empty()).collect()
    }
}
