//! What has expired needs a rerun, not a new case.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use rust_decimal::Decimal;

use crate::evidence::{CaseName, Ledger};
use crate::model::{Costs, NodeId};
use crate::score::Scores;

/// A case that exists, and whose pass would bring back what has expired.
#[derive(Clone, Debug)]
pub(crate) struct Rerun {
    pub case: CaseName,
    pub nodes: Vec<NodeId>,
    pub gain: f64,
    /// Of running it. Nothing has to be written.
    pub cost: f64,
}

/// Enough cases to renew every expired node, each adding the most for its cost.
pub(super) fn reruns(scores: &Scores, ledger: &Ledger, costs: &Costs) -> Vec<Rerun> {
    let mut renewed = HashSet::default();
    let news = |index: usize, renewed: &HashSet<NodeId>| {
        let earned = ledger.rerunnable[index].1.iter().filter(|(_, is_earned)| *is_earned);
        let mut nodes: Vec<_> = earned.map(|&(node, _)| node).collect();
        nodes.retain(|&node| ledger.proof(node).is_expired && !renewed.contains(&node));
        nodes.sort_unstable();
        nodes.dedup();
        (nodes.iter().map(|&node| scores.gain(node)).sum::<f64>(), nodes)
    };
    let nodes = |index: usize| ledger.rerunnable[index].1.iter().map(|&(node, _)| node);
    let cost = |index| {
        let steps = nodes(index).map(|node| costs.of_step(scores.scenarios.event(node).cost()));
        costs.in_unit(steps.fold(costs.case, Decimal::saturating_add))
    };
    let worth = |index, gain: f64| Worth(gain / cost(index).max(f64::MIN_POSITIVE), index);
    let all = 0..ledger.rerunnable.len();
    let mut queue: BinaryHeap<_> = all.map(|index| worth(index, news(index, &renewed).0)).collect();
    let mut reruns = Vec::new();
    // A case's worth only falls as others are chosen, so it is worked out again when it is on top.
    while let Some(Worth(_, index)) = queue.pop() {
        let (gain, new) = news(index, &renewed);
        if queue.peek().is_some_and(|next| *next > worth(index, gain)) {
            queue.push(worth(index, gain));
        } else if !new.is_empty() {
            renewed.extend(new);
            let (case, nodes) = (ledger.rerunnable[index].0.clone(), nodes(index).collect());
            reruns.push(Rerun { case, nodes, gain, cost: cost(index) });
        }
    }
    reruns
}

/// Gain for cost, and the index of a case. Among equals, the earlier case is worth more.
#[derive(PartialEq)]
struct Worth(f64, usize);

impl Eq for Worth {}

impl PartialOrd for Worth {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Worth {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0).then(other.1.cmp(&self.1))
    }
}
