//! Which events a session has taken before it reaches a state: `share(f | s)` of `docs/reference/measures.md`.

use std::collections::VecDeque;
use std::sync::OnceLock;

use super::item::Earlier;
use crate::model::{Adjacency, Id, IdVec, NodeId, Place, Scenarios, StepId, Walkable};

/// How much each further step back counts.
const FADING: f64 = 0.9;
/// Up to this many places, a look back goes as far as there is a way. Beyond, it ends where the
/// shares are negligible, and what it misses is earned by nobody.
pub(super) const MAX_SMALL: usize = 4096;
const PRECISION: f64 = 1e-8;
const NEGLIGIBLE: f64 = 1e-4;

/// Works out a row of shares when it is first asked for.
#[derive(Debug)]
pub(super) struct Lookback {
    /// The steps with any frequency that lead to each place.
    arrivals: Adjacency<Place, StepId>,
    /// Each step's part of all arrivals at its end.
    parts: IdVec<StepId, f64>,
    /// For each place, the sum of all that lies behind it, by which shares are divided.
    totals: IdVec<Place, f64>,
    /// With guards, the steps of each event.
    copies: Option<Adjacency<NodeId, StepId>>,
    from_place: IdVec<Place, OnceLock<Box<Row>>>,
    /// With guards, from all the places where an event starts.
    from_event: IdVec<NodeId, OnceLock<Box<Row>>>,
}

#[derive(Debug)]
struct Row {
    /// By place. Times a step's part, the value at its end is the step's share.
    visits: Values,
    /// With guards, by event: the shares of its copies together.
    events: Values,
    /// The share of the places to which nothing leads.
    start: f64,
}

#[derive(Debug)]
enum Values {
    All(Vec<f64>),
    /// Sorted by their index.
    Largest(Vec<(u32, f32)>),
}

impl Lookback {
    pub fn new(scenarios: &Scenarios) -> Self {
        let walkable = scenarios.weighed();
        let taken = walkable.ids().filter(|&step| walkable.step(step).frequency > 0.0);
        let ends = taken.map(|step| (walkable.step(step).to, step));
        let mut arriving = IdVec::filled(0.0, walkable.place_count);
        arriving[walkable.start] = 1.0;
        ends.clone().for_each(|(end, step)| arriving[end] += walkable.step(step).frequency);
        let mut parts = IdVec::filled(0.0, walkable.ids().len());
        for (end, step) in ends.clone() {
            parts[step] = walkable.step(step).frequency / arriving[end];
        }
        let arrivals = Adjacency::from_pairs(walkable.place_count, ends);
        let nodes = walkable.ids().map(|step| walkable.node(step));
        let copies = walkable.has_copies.then(|| Adjacency::new(scenarios.len(), nodes));
        Self {
            totals: totals(walkable, &arrivals, &parts),
            from_place: Place::all(walkable.place_count).map(|_| OnceLock::new()).collect(),
            from_event: scenarios
                .ids()
                .filter(|_| copies.is_some())
                .map(|_| OnceLock::new())
                .collect(),
            arrivals,
            parts,
            copies,
        }
    }

    /// The part of the gain of `last` that it has after `first`.
    #[inline]
    pub fn pair(&self, scenarios: &Scenarios, first: Earlier, last: NodeId) -> f64 {
        self.share(scenarios, self.before_event(scenarios, last), first)
    }

    pub fn triple(
        &self,
        scenarios: &Scenarios,
        first: Earlier,
        middle: Earlier,
        last: NodeId,
    ) -> f64 {
        let (row, walkable) = (self.before_event(scenarios, last), scenarios.weighed());
        let Some(middle) = middle.node() else {
            return if first == Earlier::START { row.start } else { 0.0 };
        };
        let through = |&step: &StepId| {
            let ends = walkable.step(step);
            match row.visits.get(ends.to.index()) * self.parts[step] {
                0.0 => 0.0,
                share => share * self.share(scenarios, self.before(scenarios, ends.from), first),
            }
        };
        match &self.copies {
            Some(copies) => copies[middle].iter().map(through).sum(),
            None => through(&StepId::new(middle.index())),
        }
    }

    #[inline]
    fn share(&self, scenarios: &Scenarios, row: &Row, event: Earlier) -> f64 {
        match event.node() {
            None => row.start,
            Some(node) if self.copies.is_some() => row.events.get(node.index()),
            Some(node) => {
                let part = self.parts[StepId::new(node.index())];
                row.visits.get(scenarios.node(node).to.index()) * part
            }
        }
    }

    #[inline]
    fn before(&self, scenarios: &Scenarios, place: Place) -> &Row {
        self.from_place[place].get_or_init(|| self.row(scenarios, &[(place, 1.0)]))
    }

    #[inline]
    fn before_event(&self, scenarios: &Scenarios, node: NodeId) -> &Row {
        let Some(copies) = &self.copies else {
            return self.before(scenarios, scenarios.node(node).from);
        };
        self.from_event[node].get_or_init(|| {
            let steps = copies[node].iter().map(|&step| scenarios.weighed().step(step));
            let whole = scenarios.node(node).frequency;
            let taken = steps.filter(|step| step.frequency > 0.0);
            self.row(scenarios, &Vec::from_iter(taken.map(|it| (it.from, it.frequency / whole))))
        })
    }

    /// Looks back from several places at once, whose weights sum to 1.
    fn row(&self, scenarios: &Scenarios, origins: &[(Place, f64)]) -> Box<Row> {
        let walkable = scenarios.weighed();
        let (later, first): (Vec<_>, Vec<_>) =
            origins.iter().partition(|(place, _)| self.totals[*place] > 0.0);
        let start: f64 = first.iter().fold(0.0, |sum, (_, weight)| sum + weight);
        let (mut visits, reached) = self.spread(walkable, &later);
        let steps = || reached.iter().flat_map(|&place| &self.arrivals[place]);
        let share =
            |visits: &IdVec<_, f64>, step| visits[walkable.step(step).to] * self.parts[step];
        // Covering everything has to give 100% to the last digit.
        let found: f64 = steps().map(|&step| share(&visits, step)).sum();
        if walkable.place_count <= MAX_SMALL && found > 0.0 {
            let wanted: f64 = later.iter().map(|(_, weight)| weight).sum();
            reached.iter().for_each(|&place| visits[place] *= wanted / found);
        }
        let mut events = vec![0.0; if self.copies.is_some() { scenarios.len() } else { 0 }];
        for &step in steps().take_while(|_| self.copies.is_some()) {
            events[walkable.node(step).index()] += share(&visits, step);
        }
        let visits = Values::new(std::mem::take(&mut *visits));
        Box::new(Row { visits, events: Values::new(events), start })
    }

    /// Passes each place's weight back to the places before it, until too little is left. Returns
    /// what has passed through each place, and the places that were reached.
    fn spread(
        &self,
        walkable: Walkable,
        origins: &[(Place, f64)],
    ) -> (IdVec<Place, f64>, Vec<Place>) {
        let is_small = walkable.place_count <= MAX_SMALL;
        let least = if is_small { PRECISION } else { NEGLIGIBLE / 100.0 / origins.len() as f64 };
        let [mut visits, mut waiting] = [(); 2].map(|()| IdVec::filled(0.0, walkable.place_count));
        let mut is_queued = IdVec::filled(false, walkable.place_count);
        let (mut queue, mut reached) = (VecDeque::new(), Vec::new());
        for &(place, weight) in origins {
            (waiting[place], is_queued[place]) = (weight / self.totals[place], true);
            queue.push_back(place);
        }
        while let Some(place) = queue.pop_front() {
            let weight = std::mem::take(&mut waiting[place]);
            reached.extend((visits[place] == 0.0 && weight > 0.0).then_some(place));
            (visits[place], is_queued[place]) = (visits[place] + weight, false);
            for &step in &self.arrivals[place] {
                let from = walkable.step(step).from;
                waiting[from] += FADING * weight * self.parts[step];
                let bar = if is_small && visits[from] == 0.0 { 0.0 } else { least };
                if waiting[from] > bar && !is_queued[from] {
                    is_queued[from] = true;
                    queue.push_back(from);
                }
            }
        }
        (visits, reached)
    }
}

fn totals(
    walkable: Walkable,
    arrivals: &Adjacency<Place, StepId>,
    parts: &IdVec<StepId, f64>,
) -> IdVec<Place, f64> {
    let mut totals = IdVec::filled(0.0, walkable.place_count);
    let mut change = 1.0_f64;
    while change > 1e-7 {
        change = 0.0;
        for place in Place::all(walkable.place_count) {
            let behind =
                |&step: &StepId| parts[step] * (1.0 + FADING * totals[walkable.step(step).from]);
            let total: f64 = arrivals[place].iter().map(behind).sum();
            change = change.max(total - std::mem::replace(&mut totals[place], total));
        }
    }
    totals
}

impl Values {
    fn new(values: Vec<f64>) -> Self {
        if values.len() <= MAX_SMALL {
            return Self::All(values);
        }
        let largest = (0..).zip(values).filter(|&(_, value)| value >= NEGLIGIBLE);
        // Rounded down, so that no sum of them passes 1.
        Self::Largest(largest.map(|(index, value)| (index, (value as f32).next_down())).collect())
    }

    #[inline]
    fn get(&self, index: usize) -> f64 {
        match self {
            Self::All(values) => values[index],
            Self::Largest(values) => values
                .binary_search_by_key(&(index as u32), |&(index, _)| index)
                .map_or(0.0, |at| values[at].1.into()),
        }
    }
}
