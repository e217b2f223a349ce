//! Cuts against walking an event without writing it.
//!
//! Say three covered events leave a state and one enters it. Two more arrivals are needed, and the
//! relaxation would take them by an event that it does not cover, and so does not pay the writing
//! of. But a plan either covers another event into the state, or repeats the covered one, or gives
//! up events that leave. With a lack d, and the same with entering and leaving exchanged:
//!
//! d × others covered + repeats of the covered + leaving events given up + cases that start ≥ d
//!
//! This is a flow cover inequality, and holds for sets of states too.

use petgraph::unionfind::UnionFind;

use super::columns::Columns;
use super::descent::{Program, Row};
use crate::model::{Adjacency, Id, Place};
use crate::plan::network::{ArcId, Network};

/// An event counts as covered from one of these values on.
const THRESHOLDS: [f64; 3] = [0.5, 0.1, 0.9];
const MIN_VIOLATION: f64 = 0.05;

pub(super) fn violated(network: &Network, columns: Columns, program: &Program) -> Vec<Row> {
    let value = |column: u32| program.columns[column as usize].value;
    let mut rows = Vec::new();
    // Single states, and then the sets that repeated events join.
    for least_covered in [f64::INFINITY, 0.5, 0.05] {
        let mut sets = UnionFind::<u32>::new(network.place_count());
        for (id, arc) in network.ids().zip(network.arcs.iter()) {
            if value(columns.again(id)) > 0.1 && value(columns.covered(id)) > least_covered {
                sets.union(arc.from.index() as u32, arc.to.index() as u32);
            }
        }
        let (sets, count) = (sets.into_labeling(), network.place_count());
        let ends = |id| [network.arc(id).to, network.arc(id).from].map(|it| sets[it.index()]);
        let crossing = network.ids().filter(|&id| ends(id)[0] != ends(id)[1]);
        let sides = [0, 1].map(|side| {
            Adjacency::from_pairs(count, crossing.clone().map(|id| (ends(id)[side], id)))
        });
        let members: Adjacency<u32, Place> = Adjacency::new(count, sets.iter().copied());
        for set in
            (0..count as u32).filter(|&it| least_covered.is_infinite() || members[it].len() > 1)
        {
            let starts = (sets[network.start.index()] == set).then_some(columns.cases());
            let endings = members[set].iter().map(|&place| columns.ending(place));
            let (entering, leaving) = (&sides[0][set], &sides[1][set]);
            rows.extend(best_cut(columns, &value, [entering, leaving], starts.into_iter()));
            rows.extend(best_cut(columns, &value, [leaving, entering], endings));
        }
    }
    rows
}

/// The most violated cut on the `own` events, which with the `free` columns balance the `other` ones.
fn best_cut(
    columns: Columns,
    value: &impl Fn(u32) -> f64,
    [own, other]: [&[ArcId]; 2],
    free: impl Iterator<Item = u32> + Clone,
) -> Option<Row> {
    let (covered, again) = (|id| value(columns.covered(id)), |id| value(columns.again(id)));
    if own.iter().all(|&id| again(id) < MIN_VIOLATION) {
        return None;
    }
    let (mut best, unpaid) = (None, free.clone().map(value).sum::<f64>());
    for (high, low) in THRESHOLDS.into_iter().flat_map(|high| THRESHOLDS.map(|low| (high, low))) {
        let (mut lack, mut others, mut rest) = (0.0, 0.0, unpaid);
        for &id in own {
            match covered(id) > high {
                true => (lack, rest) = (lack - 1.0, rest + again(id)),
                false => others += covered(id),
            }
        }
        for &id in other.iter().filter(|&&id| covered(id) > low) {
            (lack, rest) = (lack + 1.0, rest + 1.0 - covered(id));
        }
        let violation = 1.0 - others - rest / lack;
        if lack > 0.0 && violation > best.map_or(MIN_VIOLATION, |(most, _, _, _)| most) {
            best = Some((violation, high, low, lack));
        }
    }
    let (_, high, low, lack) = best?;
    let own = own.iter().map(|&id| match covered(id) > high {
        true => (columns.again(id), 1.0),
        false => (columns.covered(id), lack),
    });
    let kept = other.iter().filter(|&&id| covered(id) > low).map(|&id| (columns.covered(id), -1.0));
    let least = lack - kept.clone().count() as f64;
    Some(Row {
        reach: lack,
        ..Row::new(own.chain(kept).chain(free.map(|it| (it, 1.0))).collect(), least, false)
    })
}
