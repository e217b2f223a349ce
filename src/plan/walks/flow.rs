//! Minimum-cost flow, by the primal-dual method: shortest paths reprice the nodes, and then as
//! much as possible is sent along edges that cost nothing at those prices. petgraph has no
//! minimum-cost flow, and its `dijkstra` takes only one source.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::{Adjacency, IdVec, Place};
use crate::plan::problem::Deadline;

pub(super) const UNLIMITED: i64 = i64::MAX / 4;

pub(super) type EdgeId = usize;

/// Each edge is followed by its reverse.
#[derive(Clone, Copy)]
struct Edge {
    to: Place,
    residual: i64,
    cost: i128,
}

pub(super) struct Flow {
    edges: Vec<Edge>,
    /// What has arrived at each node and not left it.
    excess: IdVec<Place, i64>,
}

impl Flow {
    pub fn new(nodes: usize) -> Self {
        Self { edges: Vec::new(), excess: IdVec::filled(0, nodes) }
    }

    /// Sends an amount that no solution may take back.
    pub fn force(&mut self, from: Place, to: Place, amount: i64) {
        self.excess[from] -= amount;
        self.excess[to] += amount;
    }

    /// The cost is not negative.
    pub fn add(&mut self, from: Place, to: Place, capacity: i64, cost: i128) -> EdgeId {
        self.edges.push(Edge { to, residual: capacity, cost });
        self.edges.push(Edge { to: from, residual: 0, cost: -cost });
        self.edges.len() - 2
    }

    pub fn sent(&self, edge: EdgeId) -> i64 {
        self.edges[edge ^ 1].residual
    }

    /// Balances every node at the least cost, and says whether that was possible in time.
    pub fn balance(&mut self, deadline: Deadline) -> bool {
        let origins = (0..self.edges.len()).map(|edge| self.edges[edge ^ 1].to);
        let exits = Adjacency::new(self.excess.len(), origins);
        let mut prices = IdVec::filled(0, self.excess.len());
        while self.excess.iter().any(|&excess| excess > 0) {
            self.reprice(&exits, &mut prices);
            if !self.send_for_free(&exits, &prices) || deadline.has_passed() {
                return false;
            }
        }
        true
    }

    /// Dijkstra's search from all nodes with an excess.
    fn reprice(&self, exits: &Adjacency<Place, u32>, prices: &mut IdVec<Place, i128>) {
        let mut distances = IdVec::filled(None, prices.len());
        let sources = self.excess.ids().filter(|&node| self.excess[node] > 0);
        let mut queue: BinaryHeap<_> = sources.map(|node| Reverse((0, node))).collect();
        let mut furthest = 0;
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distances[node].is_some() {
                continue;
            }
            (distances[node], furthest) = (Some(distance), distance);
            for edge in exits[node].iter().map(|&edge| self.edges[edge as usize]) {
                if edge.residual > 0 && distances[edge.to].is_none() {
                    queue.push(Reverse((distance + reduced(edge, node, prices), edge.to)));
                }
            }
        }
        for (price, distance) in prices.iter_mut().zip(distances.iter()) {
            *price += distance.unwrap_or(furthest);
        }
    }

    /// Depth first from each excess. An edge that led nowhere is not tried again.
    fn send_for_free(
        &mut self,
        exits: &Adjacency<Place, u32>,
        prices: &IdVec<Place, i128>,
    ) -> bool {
        let (mut tried, mut on_path) =
            (IdVec::filled(0, prices.len()), IdVec::filled(false, prices.len()));
        let (mut path, mut sent_any): (Vec<EdgeId>, _) = (Vec::new(), false);
        for source in prices.ids() {
            while self.excess[source] > 0 {
                let node = path.last().map_or(source, |&edge| self.edges[edge].to);
                on_path[node] = true;
                if self.excess[node] < 0 {
                    let ends = self.excess[source].min(-self.excess[node]);
                    let amount =
                        path.iter().map(|&edge| self.edges[edge].residual).fold(ends, i64::min);
                    self.force(source, node, amount);
                    for edge in path.drain(..) {
                        self.edges[edge].residual -= amount;
                        self.edges[edge ^ 1].residual += amount;
                        on_path[self.edges[edge].to] = false;
                    }
                    sent_any = true;
                } else if let Some(&id) = exits[node].get(tried[node]) {
                    let edge = self.edges[id as usize];
                    let is_free = reduced(edge, node, prices) == 0;
                    if edge.residual > 0 && is_free && !on_path[edge.to] {
                        path.push(id as EdgeId);
                    } else {
                        tried[node] += 1;
                    }
                } else {
                    on_path[node] = false;
                    let Some(edge) = path.pop() else { break };
                    tried[self.edges[edge ^ 1].to] += 1;
                }
            }
            on_path[source] = false;
        }
        sent_any
    }
}

fn reduced(edge: Edge, from: Place, prices: &IdVec<Place, i128>) -> i128 {
    edge.cost + prices[from] - prices[edge.to]
}
