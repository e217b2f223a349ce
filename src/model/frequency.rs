//! How often a session is expected to take each event of a state model, within the horizon.

use super::adjacency::Adjacency;
use super::expansion::Move;
use super::graph::Model;
use super::index::{Id, IdVec};
use super::nodes::{Node, NodeId, Place};
use super::situations::Transitions;

impl Move {
    /// Without a frequency.
    pub(super) fn node(self) -> Node {
        let (from, to) = (Place::new(self.from.index()), Place::new(self.to.index()));
        Node { event: self.event, from, to, frequency: 0.0 }
    }
}

/// A node for each of the model's moves. Those of a sample have no frequency.
pub(super) fn move_nodes(model: &Model) -> Vec<Node> {
    let moves = model.moves().map(|id| model.move_at(id));
    let mut nodes: Vec<_> = moves.clone().map(Move::node).collect();
    if model.sample().is_none() {
        let transitions = Transitions::new(model);
        let probabilities: Vec<_> = moves.map(|step| transitions.probability(step)).collect();
        let places = (Place::new(model.first_situation().index()), model.situations().len());
        spread(&mut nodes, &probabilities, places, model.limits.horizon);
    }
    nodes
}

/// A node for each written event, which is taken whenever one of its `copies` is.
///
/// An event without a copy would weigh nothing, so that tests could reach 100% without it. That is
/// right only where a person's guards rule it out. In a sample a way to it may yet exist, and an
/// imported edge may wait for a variable that test code sets. Such an event gets the share of all
/// steps that it would have without guards.
pub(super) fn event_nodes(model: &Model, copies: &[Node]) -> Vec<Node> {
    let (mut nodes, sample) = (written_nodes(model), model.sample());
    let mut has_copy = vec![false; nodes.len()];
    for copy in copies {
        nodes[copy.event.index()].frequency += copy.frequency;
        has_copy[copy.event.index()] = true;
    }
    let is_owed = |node: &Node| {
        !has_copy[node.event.index()]
            && (sample.is_some() || model.origins.passages.contains_key(&node.event))
    };
    if sample.is_none() && !nodes.iter().any(is_owed) {
        return nodes;
    }
    let unguarded = unguarded_frequencies(model);
    let (mut steps, mut unguarded_steps) = (0.0, 0.0);
    for (node, &unguarded) in
        nodes.iter_mut().zip(&unguarded).filter(|it| has_copy[it.0.event.index()])
    {
        node.frequency = sample.map_or(node.frequency, |it| it.frequency(node.event, unguarded));
        (steps, unguarded_steps) = (steps + node.frequency, unguarded_steps + unguarded);
    }
    let scale = if unguarded_steps > 0.0 { steps / unguarded_steps } else { 1.0 };
    for (node, unguarded) in nodes.iter_mut().zip(unguarded).filter(|it| is_owed(it.0)) {
        node.frequency = scale * unguarded;
    }
    nodes
}

/// For each event, what it would have if every guard held.
pub(super) fn unguarded_frequencies(model: &Model) -> Vec<f64> {
    let mut nodes = written_nodes(model);
    let probabilities: Vec<_> = model.events().map(|it| model.event(it).probability).collect();
    let places = (Place::new(model.start.index()), model.states().len());
    spread(&mut nodes, &probabilities, places, model.limits.horizon);
    nodes.iter().map(|node| node.frequency).collect()
}

fn written_nodes(model: &Model) -> Vec<Node> {
    let node = |event| {
        let (from, to) = model.ends(event);
        Node { event, from: Place::new(from.index()), to: Place::new(to.index()), frequency: 0.0 }
    };
    model.events().map(node).collect()
}

/// Gives the nodes their frequencies, from the probability of each at its place.
fn spread(
    nodes: &mut [Node],
    probabilities: &[f64],
    (start, place_count): (Place, usize),
    horizon: u32,
) {
    // Below this a float turns subnormal, and slow.
    const NEGLIGIBLE: f64 = 1e-290;
    let exits: Adjacency<Place, NodeId> =
        Adjacency::new(place_count, nodes.iter().map(|it| it.from));
    let [mut visits, mut present, mut arriving] = [(); 3].map(|()| IdVec::filled(0.0, place_count));
    // The places where a session may be. Where that is most of them, listing them costs more than it saves.
    let (mut places, mut is_listed) = (vec![start], true);
    present[start] = 1.0;
    for _ in 0..horizon {
        let mut reached = Vec::new();
        for &place in &places {
            let probability = std::mem::take(&mut present[place]);
            visits[place] += probability;
            for id in exits[place].iter().filter(|_| probability > NEGLIGIBLE) {
                let (to, onward) = (nodes[id.index()].to, probabilities[id.index()]);
                if is_listed && arriving[to] == 0.0 && probability * onward > 0.0 {
                    reached.push(to);
                }
                arriving[to] += probability * onward;
            }
        }
        std::mem::swap(&mut present, &mut arriving);
        if is_listed {
            is_listed = reached.len() < place_count / 4;
            places = if is_listed { reached } else { Place::all(place_count).collect() };
        }
    }
    for (node, probability) in nodes.iter_mut().zip(probabilities) {
        node.frequency = visits[node.from] * probability;
    }
}
