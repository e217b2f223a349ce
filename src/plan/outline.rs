//! A row of a tree's curve, from the ends of its cases alone.

use rust_decimal::Decimal;

use super::finished::{self, Bound};
use super::network::{ArcId, Network};
use super::order::Efficiency;
use super::planner::Planner;
use super::row::{Contents, TradeoffRow};
use super::solve::Solution;
use super::tree;
use crate::model::{IdVec, NodeId, Place};

pub(super) fn row(planner: &Planner, solution: &Solution) -> (TradeoffRow, Contents) {
    let Planner { scores, mapped, costs, ledger, .. } = planner;
    let (network, scenarios) = (&mapped.network, &scores.scenarios);
    let mut ends: Vec<_> = solution.walks.iter().flatten().map(|arc| arc.tree_end()).collect();
    ends.sort_unstable();
    // How many cases come to each place.
    let mut cases = IdVec::filled(0_u32, network.place_count());
    ends.iter().for_each(|&end| cases[end] += 1);
    network.arcs.ids().rev().for_each(|arc| cases[network.arc(arc).from] += cases[arc.tree_end()]);
    let taken: Vec<_> = network.ids().filter(|arc| cases[arc.tree_end()] > 0).collect();

    let step_cost = |event| costs.of_step(scenarios.model.event(event).cost());
    let mut cost = costs.case.saturating_mul(ends.len().into());
    let mut is_new = IdVec::<NodeId, _>::filled(false, scenarios.len());
    for &arc in &taken {
        let node = mapped.node_of[arc];
        is_new[node] = !ledger.has_test(node);
        let ending = mapped.endings.get(&node).into_iter().flatten().copied();
        let steps = ending.chain([scenarios.node(node).event]).map(step_cost);
        let steps = steps.fold(Decimal::ZERO, Decimal::saturating_add);
        cost = cost.saturating_add(steps.saturating_mul(cases[arc.tree_end()].into()));
        cost = cost.saturating_add(if is_new[node] { costs.write } else { Decimal::ZERO });
    }
    let cost = costs.in_unit(cost);
    let confidence = scores.share(|node| ledger.is_baseline(node) || is_new[node]);
    let row = TradeoffRow {
        is_optimal: solution.is_optimal,
        bound: Some(Bound::of(planner, solution, cost, confidence).value()),
        ..TradeoffRow::new(confidence, cost, ends.len())
    };
    let first = tree::walks(network, &best_first(network, &taken, ends));
    let gains = scenarios.ids().filter(|&node| is_new[node] && scores.gain(node) > 0.0);
    let gains = gains.map(|node| (node, scores.gain(node) as f32)).collect();
    (row, Contents { gains, ..Contents::of(&finished::cases(planner, &first)) })
}

/// The ends of the cases that a plan would list first. `taken` has parents before children.
fn best_first(network: &Network, taken: &[ArcId], mut ends: Vec<Place>) -> Vec<Place> {
    let start = Efficiency { gain: 0, cost: network.case };
    let mut way_to = IdVec::filled(start, network.place_count());
    let (mut is_covered, mut first) = (IdVec::filled(false, network.arcs.len()), Vec::new());
    while first.len() < Contents::CASES {
        for &id in taken {
            let (arc, before) = (network.arc(id), way_to[network.arc(id).from]);
            let (gain, write) = if is_covered[id] { (0, 0) } else { (arc.gain, arc.write) };
            let cost = arc.step + write + network.finish[arc.to].unwrap_or(0);
            way_to[arc.to] = Efficiency { gain: before.gain + gain, cost: before.cost + cost };
        }
        // Among equals the last is taken, which in reverse is the first of the model.
        let Some(best) = (0..ends.len()).rev().max_by_key(|&at| way_to[ends[at]]) else { break };
        tree::walks(network, &ends[best..=best])[0].iter().for_each(|&arc| is_covered[arc] = true);
        first.push(ends.remove(best));
    }
    first
}
