//! Plans as flows. If each case returned to the start through a hub, a plan would be a
//! circulation. The cheapest one ignores connection and length, so it is a bound; where it splits
//! into valid cases, it is the best plan. With every arc required this is the directed Chinese
//! postman problem, with restarts.

use super::flow::{Flow, UNLIMITED};
use super::split::Traffic;
use crate::model::{Id, IdVec, Place};
use crate::plan::network::{ArcId, Network};
use crate::plan::problem::Deadline;

/// The cheapest traffic that takes each `required` arc in a number of cases within `cases` and,
/// among equals, the one with the fewest steps. `surcharge` is added to the cost of each step of an
/// arc. `None` if there is no such traffic, or the deadline has passed.
pub(super) fn covering(
    network: &Network,
    required: &IdVec<ArcId, bool>,
    cases: (u32, Option<u32>),
    surcharge: impl Fn(ArcId) -> i64,
    deadline: Deadline,
) -> Option<Traffic> {
    // A unit of cost outweighs any number of steps.
    const UNIT: i128 = 1 << 34;
    let hub = Place::new(network.place_count());
    let mut flow = Flow::new(hub.index() + 1);
    let mut edges = Vec::with_capacity(network.arcs.len());
    for (id, arc) in network.ids().zip(network.arcs.iter()) {
        if required[id] {
            flow.force(arc.from, arc.to, 1);
        }
        let step = i128::from(arc.step + surcharge(id)) * UNIT + 1;
        edges.push((id, flow.add(arc.from, arc.to, UNLIMITED, step)));
    }
    let end = |place| network.can_end(place).then(|| flow.add(place, hub, UNLIMITED, 0));
    let ends: Vec<_> = network.places().map(end).collect();
    let (least, max) = cases;
    let spare = max.map_or(Some(UNLIMITED), |max| max.checked_sub(least).map(i64::from))?;
    flow.force(hub, network.start, least.into());
    flow.add(hub, network.start, spare, i128::from(network.case) * UNIT);
    flow.balance(deadline).then(|| {
        let mut times: IdVec<_, u32> = required.iter().map(|&required| required.into()).collect();
        edges.iter().for_each(|&(id, edge)| times[id] += flow.sent(edge) as u32);
        let ends = ends.iter().map(|end| end.map_or(0, |edge| flow.sent(edge) as u32)).collect();
        Traffic { times, ends }
    })
}

/// Any cases that take the `required` arcs are at least this many.
pub(super) fn least_cases(network: &Network, required: &IdVec<ArcId, bool>) -> u32 {
    let steps = required.iter().filter(|&&required| required).count() as u32;
    steps.div_ceil(network.max_steps.max(1)).max(1)
}
