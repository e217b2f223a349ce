//! The program for a state model: how often each arc is taken, and where cases end. That every
//! covered arc is reached from the start takes too many constraints to write, so they are added
//! when a solution breaks them. The length of cases is held only on average.

use foldhash::HashSet;
use good_lp::{Constraint, Expression, Variable, variable};

use super::selection::{Choice, Integrality, Selection};
use super::values::Values;
use crate::model::{Id, IdVec, Place};
use crate::plan::network::ArcId;
use crate::plan::problem::Problem;
use crate::plan::relaxation::{Connection, Link};
use crate::plan::routes::Routes;
use crate::plan::walks::Traffic;

pub(super) struct Circulation<'p> {
    pub selection: Selection<'p>,
    /// For each arc, whether it is covered, and how often it is taken after the first time. An arc
    /// that has copies has only the second variable, which then counts the first time too.
    arcs: IdVec<ArcId, (Option<Variable>, Variable)>,
    ends: IdVec<Place, Option<Variable>>,
    pub cases: Variable,
    /// Says that the steps fit into the cases. It is dense, so it is added only once it is
    /// violated.
    length_limit: Constraint,
    connections: Vec<Connection<Variable>>,
}

impl<'p> Circulation<'p> {
    /// For plans with at least one case.
    pub fn new(problem: &'p Problem<'p>, routes: &Routes) -> Self {
        let network = problem.network;
        let mut selection = Selection::new(problem, Integrality::Relaxed, |_| Choice::FREE);
        let mut count = |min| selection.variables.add(variable().min(min));
        let first = |id| selection.covered[id].filter(|_| !network.is_copied(id));
        let arcs: IdVec<_, _> = network.ids().map(|id| (first(id), count(0))).collect();
        let places = network.places();
        let is_end = |place: Place| network.can_end(place) && !routes.entries[place].is_empty();
        let ends: IdVec<_, _> = places.clone().map(|p| is_end(p).then(|| count(0))).collect();
        let cases = count(1);

        let times = |ids: &[ArcId]| ids.iter().flat_map(|&id| parts(arcs[id])).sum::<Expression>();
        for place in places.clone() {
            let (entries, exits) = (&routes.entries[place], &network.exits[place]);
            let starts = (place == network.start).then_some(cases);
            if starts.is_some() || !entries.is_empty() || !exits.is_empty() {
                let arriving = times(entries) + starts;
                selection.constraints.push(arriving.eq(times(exits) + ends[place]));
            }
        }
        let copied: Vec<_> = selection.arcs().filter(|&(id, _)| network.is_copied(id)).collect();
        for (id, covered) in &copied {
            selection.constraints.push(times(network.copies_of(id)).geq(*covered));
        }
        let steps = times(&network.ids().collect::<Vec<_>>());
        let length_limit = steps.leq(cases * network.max_steps);
        let mut cost = vec![(cases, network.case as f64)];
        for id in network.ids() {
            cost.extend(parts(arcs[id]).map(|times| (times, network.arc(id).step as f64)));
        }
        selection.finish(cost, cases.into());

        // A covered arc is reached from the start over covered arcs, and reaches an end over them.
        let onward = arcs.iter().zip(network.arcs.iter()).map(|(&(first, again), arc)| Link {
            from: arc.from,
            to: arc.to,
            var: first.unwrap_or(again),
            is_covered_arc: first.is_some(),
        });
        let back = onward.clone().map(|link| Link { from: link.to, to: link.from, ..link });
        let finish = Place::new(network.place_count());
        let endings = places.zip(ends.iter()).filter_map(|(to, var)| {
            Some(Link { from: finish, to, var: (*var)?, is_covered_arc: false })
        });
        // An event with copies gets an extra place, to which each copy leads from where it starts.
        let mut onward: Vec<_> = onward.collect();
        for (event, (id, covered)) in (finish.index()..).map(Place::new).zip(&copied) {
            for &copy in network.copies_of(id) {
                onward.push(Link { to: event, ..onward[copy.index()] });
            }
            onward.push(Link { from: event, to: event, var: *covered, is_covered_arc: true });
        }
        let connections = vec![
            Connection::new(onward, finish.index() + copied.len(), network.start),
            Connection::new(back.chain(endings).collect(), finish.index() + 1, finish),
        ];
        Self { selection, arcs, ends, cases, length_limit, connections }
    }

    pub fn violated(&self, values: &Values) -> Vec<Constraint> {
        let is_too_long = self.length_limit.expression().eval_with(values) > 0.1;
        let length_limit = is_too_long.then(|| self.length_limit.clone());
        let cuts =
            self.connections.iter().flat_map(|connection| connection.violated(|var| values[var]));
        let cuts = cuts.flat_map(|cut| {
            // Links may share a variable. In a plan it is whole, so counting it once is valid, and
            // gives a tighter cut.
            let entering: Expression = HashSet::from_iter(cut.entering).into_iter().sum();
            cut.unreached.into_iter().map(move |covered| entering.clone().geq(covered))
        });
        length_limit.into_iter().chain(cuts).collect()
    }

    /// The variables that sum to how often an arc and its copies are taken.
    pub fn times<'a>(&'a self, arc: &'a ArcId) -> impl Iterator<Item = Variable> + 'a {
        let copies = self.selection.problem.network.copies_of(arc);
        copies.iter().flat_map(|&copy| parts(self.arcs[copy]))
    }

    /// For each arc, whether a fractional plan mostly covers it, or its event by way of it.
    pub fn wanted(&self, values: &Values) -> IdVec<ArcId, bool> {
        let network = self.selection.problem.network;
        let times = |&&copy: &&ArcId| values[self.arcs[copy].1];
        let mut wanted = IdVec::filled(false, self.arcs.len());
        for (id, covered) in network.ids().zip(self.selection.covered.iter()) {
            if covered.is_some_and(|var| values[var] >= 0.5) {
                let copies = network.copies_of(&id).iter();
                let busiest = copies.max_by(|a, b| times(a).total_cmp(&times(b)));
                wanted[*busiest.unwrap_or(&id)] = true;
            }
        }
        wanted
    }

    pub fn traffic(&self, values: &Values) -> Traffic {
        let whole = |var: Variable| values[var].round() as u32;
        Traffic {
            times: self.arcs.iter().map(|&vars| parts(vars).map(whole).sum()).collect(),
            ends: self.ends.iter().map(|var| var.map_or(0, whole)).collect(),
        }
    }
}

fn parts((first, again): (Option<Variable>, Variable)) -> impl Iterator<Item = Variable> {
    first.into_iter().chain([again])
}
