//! Ties steps and assumptions to the nodes that earn credit.

use foldhash::HashMap;

use super::walk::Walker;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::model::{Adjacency, EventId, NodeId, Place, Scenarios, Situation};
use crate::suite::Step;

/// Where a case is between two steps.
pub(crate) type Position = (Situation, Place);

/// Follows cases through the scenarios.
pub(crate) struct Tracer<'s, 'm> {
    pub scenarios: &'s Scenarios<'m>,
    pub walker: Walker<'m>,
    nodes: HashMap<(Place, EventId), NodeId>,
    by_event: Option<Adjacency<EventId, NodeId>>,
}

impl<'s, 'm> Tracer<'s, 'm> {
    pub fn new(scenarios: &'s Scenarios<'m>) -> Self {
        let keyed = |id| ((scenarios.node(id).from, scenarios.node(id).event), id);
        let (walker, nodes) = (Walker::new(scenarios.model), scenarios.ids().map(keyed).collect());
        Self { scenarios, walker, nodes, by_event: None }
    }

    pub fn start(&self) -> Position {
        (self.scenarios.model.first_situation(), self.scenarios.start())
    }

    /// The node of a step, unless it matches no event or lies beyond the unfolded model.
    /// `event_id` is the id that its event had when it ran.
    pub fn next(
        &mut self,
        (situation, place): Position,
        step: &Step,
        event_id: Option<&str>,
    ) -> Option<(NodeId, Position)> {
        event_id.into_iter().for_each(|id| self.walker.learn(step, id));
        let (event, situation) = self.walker.next(situation, step, event_id)?;
        let node =
            if step.alone { self.rarest(event)? } else { *self.nodes.get(&(place, event))? };
        Some((node, (situation, self.scenarios.node(node).to)))
    }

    /// Unfolding gives an event a node for each history. A step without one is taken for the least.
    fn rarest(&mut self, event: EventId) -> Option<NodeId> {
        let scenarios = self.scenarios;
        let nodes = self.by_event.get_or_insert_with(|| scenarios.by_event())[event].iter();
        nodes
            .copied()
            .min_by(|&a, &b| scenarios.node(a).frequency.total_cmp(&scenarios.node(b).frequency))
    }

    /// The nodes of a case's steps, and why the case leaves the model, if it does.
    pub fn nodes<'a>(
        &mut self,
        case: &str,
        steps: impl Iterator<Item = &'a Step>,
    ) -> (Vec<NodeId>, Option<String>) {
        let (mut nodes, mut position) = (Vec::new(), self.start());
        for step in steps {
            let Some((node, next)) = self.next(position, step, None) else {
                let stray = self.stray(case, nodes.len() + 1, position, step);
                return (nodes, stray);
            };
            nodes.push(node);
            position = next;
        }
        (nodes, None)
    }

    /// Why a step has no node, unless the model was merely not unfolded so far.
    pub fn stray(&self, case: &str, number: usize, from: Position, step: &Step) -> Option<String> {
        let reason = self.walker.mismatch(from.0, step)?;
        Some(format!("case `{case}` leaves the model at step {number}: {reason}"))
    }
}

pub(super) fn find_assumed(
    scenarios: &Scenarios,
    by_event: &Adjacency<EventId, NodeId>,
    id: &str,
) -> Result<NodeId, Diagnostic> {
    let of_event = || Some(&by_event[scenarios.model.find_event(id)?]);
    let node = match (scenarios.find_unfolded(id), of_event()) {
        (Some(node), _) | (None, Some(&[node])) => node,
        (None, None) => return Err(scenarios.model.no_such_id(id)),
        (None, Some(nodes)) => {
            let count = counted(nodes.len(), "node");
            let error = Diagnostic::error(format!("`{id}` has {count} in the unfolded model"));
            return Err(error.with_help(match nodes {
                [] => "raise the model's `visits` or `horizon`, or lower its `cutoff`".to_owned(),
                _ => format!("assume one of them: {}", scenarios.some_ids(nodes)),
            }));
        }
    };
    if scenarios.event(node).unknown {
        return Err(Diagnostic::error(format!(
            "`{id}` is an unknown class, which is never tested"
        ))
        .with_help("assume an event that a test covers"));
    }
    Ok(node)
}
