//! From a model to the nodes of its scenario tree.

use super::expansion::Situation;
use super::graph::{Limits, Model};
use super::index::{Id, IdVec};
use super::nodes::{Node, Place};
use super::situations::Transitions;
use crate::base::diagnostic::{Diagnostic, Error};

const MAX_NODES: usize = 5_000_000;

/// The probability that a session goes on past a leaf of the unfolded tree, by what ended the
/// unfolding there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CutOff {
    pub by_visits: f64,
    pub by_cutoff: f64,
    pub by_horizon: f64,
}

impl CutOff {
    pub fn total(&self) -> f64 {
        self.by_visits + self.by_cutoff + self.by_horizon
    }
}

pub(super) fn tree_nodes(model: &Model) -> Vec<Node> {
    descend(model, &Transitions::new(model), usize::MAX, |_| true).unwrap_or_default()
}

pub(super) fn unfolded_nodes(model: &Model) -> Result<(Vec<Node>, CutOff), Error> {
    if model.sample().is_some() {
        let error = Diagnostic::error("the variables make too many situations to unfold the model");
        let help = "use `risk` without `learning`, or narrow the variables with `min` and `max`";
        return Err(model.about(error.with_help(help)).into());
    }
    let Limits { horizon, cutoff, visits } = model.limits;
    let mut cut_off = CutOff::default();
    let transitions = Transitions::new(model);
    let nodes = descend(model, &transitions, MAX_NODES, |arrival| {
        let reason = match arrival {
            _ if arrival.visits > visits => &mut cut_off.by_visits,
            // A product that equals the cutoff on paper must not fall short by rounding.
            _ if arrival.probability < cutoff * (1.0 - 1e-12) => &mut cut_off.by_cutoff,
            _ if arrival.depth >= horizon => &mut cut_off.by_horizon,
            _ => return true,
        };
        *reason += arrival.probability * (1.0 - transitions.stop(arrival.situation));
        false
    });
    let too_many = || {
        let message = format!("the model unfolds into more than {MAX_NODES} nodes");
        let help = "raise `cutoff`, lower `horizon` or `visits`, or use `risk` without `learning`";
        model.about(Diagnostic::error(message).with_help(help))
    };
    Ok((nodes.ok_or_else(too_many)?, cut_off))
}

/// A node that may be expanded.
struct Arrival {
    situation: Situation,
    depth: u32,
    probability: f64,
    /// How often its state occurs on its path, the root and itself included.
    visits: u32,
}

/// Lists nodes depth first, in the order of the file; `None` if there are more than `max_nodes`.
fn descend(
    model: &Model,
    transitions: &Transitions,
    max_nodes: usize,
    mut expands: impl FnMut(&Arrival) -> bool,
) -> Option<Vec<Node>> {
    let start = model.first_situation();
    let mut visits = IdVec::filled(0, model.situations().len());
    visits[start] = 1;
    let mut nodes = Vec::with_capacity(model.events().len());
    let mut path = vec![(start, Place::ROOT, 1.0, transitions.exits(start).iter())];
    while let Some((situation, from, before, pending)) = path.last_mut() {
        let Some(step) = pending.next().map(|&id| model.move_at(id)) else {
            visits[*situation] -= 1;
            path.pop();
            continue;
        };
        if nodes.len() == max_nodes {
            return None;
        }
        let (situation, to) = (step.to, Place::new(nodes.len() + 1));
        let probability = *before * transitions.probability(step);
        nodes.push(Node { event: step.event, from: *from, to, frequency: probability });
        let (depth, visits) = (path.len() as u32, &mut visits[situation]);
        if expands(&Arrival { situation, depth, probability, visits: *visits + 1 }) {
            *visits += 1;
            path.push((situation, to, probability, transitions.exits(situation).iter()));
        }
    }
    Some(nodes)
}
