//! The linear relaxation of a plan on a state model without guards, at any size. It gives a bound, a
//! price for gain, and a fractional plan to start from.
//!
//! Its variables are in [`columns`]. What enters a place leaves it or ends there. Cuts are added
//! where the values break them: [`cuts`] tie each covered event to the start and to an end, and
//! [`surplus`] makes a plan pay for the writing of what it only passes through.

mod bound;
mod columns;
mod cuts;
mod descent;
mod surplus;

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use self::bound::Line;
use self::columns::Columns;
pub(super) use self::cuts::{Connection, Link};
use self::descent::{Column, Program, Row, Terms};
use super::cover::Cover;
use super::network::{ArcId, Network, Walk};
use super::problem::{Deadline, Goal, Problem};
use super::routes::Routes;
use super::units::{Cost, Gain};
use crate::model::{Id, IdVec, Place};

/// A cut is dropped once it has played no part for so many rounds.
const MAX_IDLE: u32 = 8;

#[derive(Clone)]
pub(super) struct Relaxation<'n> {
    network: &'n Network,
    routes: &'n Routes<'n>,
    columns: Columns,
    /// Its rows are one for each place, the goal, the demands, and from `first_cut` on the cuts.
    program: Program,
    first_cut: usize,
    /// How many the last round added.
    new_cuts: usize,
    connections: [Connection<u32>; 2],
    /// The gain that one unit of the goal's row stands for.
    gain_unit: f64,
    need: f64,
    /// What a step pays for its part of a case, where cases are full.
    toll: f64,
}

impl<'n> Relaxation<'n> {
    /// Starts from any plan near the goal, and a guess of the price.
    pub fn new(problem: &Problem<'n>, routes: &'n Routes<'n>, walks: &[Walk], price: f64) -> Self {
        let (network, cover) = (problem.network, Cover::new(problem, walks));
        let columns = Columns::of(network);
        let mut balances: IdVec<Place, Terms> =
            network.places().map(|it| vec![(columns.ending(it), -1.0)]).collect();
        balances[network.start].push((columns.cases(), 1.0));
        for (id, arc) in
            network.ids().zip(network.arcs.iter()).filter(|(_, arc)| arc.from != arc.to)
        {
            for column in [columns.covered(id), columns.again(id)] {
                balances[arc.from].push((column, -1.0));
                balances[arc.to].push((column, 1.0));
            }
        }
        let mut rows: Vec<_> = balances.drain(..).map(|terms| Row::new(terms, 0.0, true)).collect();
        rows.push(Row { multiplier: price, ..Row::new(Vec::new(), 0.0, false) });
        let group =
            |arcs: &Vec<ArcId>| arcs.iter().map(|&arc| (columns.covered(arc), 1.0)).collect();
        rows.extend(problem.groups.iter().map(|arcs| Row::new(group(arcs), 1.0, false)));
        let unit = cover.step_unit();
        Self {
            network,
            routes,
            columns,
            first_cut: rows.len(),
            new_cuts: 0,
            program: Program { columns: variables(problem, walks, &cover), rows, unit },
            connections: connections(network, columns),
            gain_unit: 1.0,
            need: cover.totals.gain as f64,
            toll: 0.0,
        }
    }

    /// What gain is worth in cost, at the margin.
    pub fn price(&self) -> f64 {
        self.program.rows[self.network.place_count()].multiplier / self.gain_unit
    }

    fn set_price(&mut self, price: f64) {
        self.program.rows[self.network.place_count()].multiplier = price * self.gain_unit;
    }

    fn column(&self, column: u32) -> &Column {
        &self.program.columns[column as usize]
    }

    /// How far the fractional plan covers an arc.
    pub fn coverage(&self, arc: ArcId) -> f64 {
        self.column(self.columns.covered(arc)).value
    }

    pub fn repeats(&self, arc: ArcId) -> f64 {
        self.column(self.columns.again(arc)).value
    }

    /// What covering an arc would cost beyond its worth, in typical steps.
    pub fn loss(&self, arc: ArcId) -> f64 {
        self.column(self.columns.covered(arc)).reduced / self.program.unit
    }

    /// Covers an arc for good. The bounds are then no longer those of the problem.
    pub fn fix(&mut self, arc: ArcId) {
        let column = &mut self.program.columns[self.columns.covered(arc) as usize];
        (column.least, column.value) = (1.0, 1.0);
    }

    fn steps(&self) -> f64 {
        self.network.ids().map(|arc| self.coverage(arc) + self.repeats(arc)).sum()
    }

    fn cost(&self) -> f64 {
        self.program.columns.iter().map(|it| it.cost * it.value).sum::<f64>()
            - self.toll * self.steps()
    }

    /// One round of steps towards a goal, and of cuts. `None` if the deadline ends it.
    pub fn improve(&mut self, goal: Goal, deadline: Deadline) -> Option<Line> {
        let price = self.price();
        if let Goal::Reach(need) = goal {
            self.need = need as f64;
        }
        self.write_goal();
        self.program.update_reduced_costs();
        self.program.descend(deadline)?;
        // Before the other multipliers have settled, the price would swing wildly.
        self.set_price(self.price().clamp(price / 1.5, price * 1.5));
        self.program.update_reduced_costs();
        let line = self.line();
        if let Goal::Spend(budget) = goal {
            self.follow_budget(budget as f64, line);
        }
        self.charge_for_length();
        if !deadline.has_passed() {
            self.add_cuts();
        }
        Some(line)
    }

    /// Whether more rounds would change little.
    pub fn is_settled(&self, goal: Goal, line: Line, tolerance: f64) -> bool {
        let (cost, least) = (self.cost(), line.bound(Goal::Reach(self.need as Gain)) as f64);
        let wanted = if let Goal::Spend(budget) = goal { budget as f64 } else { cost };
        let is_quiet = self.new_cuts * 8 <= self.program.rows.len() - self.first_cut;
        is_quiet && (cost - least).abs().max((cost - wanted).abs()) <= tolerance * cost
    }

    /// A budget is met by finding the gain that it buys, in half steps of Newton's method. The cost
    /// says nothing of that until the multipliers agree with it.
    fn follow_budget(&mut self, budget: f64, line: Line) {
        let (cost, least) = (self.cost(), line.bound(Goal::Reach(self.need as Gain)) as f64);
        if (cost - least).abs() <= 0.08 * cost {
            let more = (budget - cost.max(least)) / self.price() / 2.0;
            let left = self.network.total_gain() as f64 - self.need;
            self.need += more.min(left.max(0.0) / 4.0).max(-self.need / 4.0);
        }
    }

    /// The row is scaled so that an event at the margin counts about as much as in any other row.
    fn write_goal(&mut self) {
        let (network, price) = (self.network, self.price());
        if price > 0.0 {
            self.gain_unit = 2.0 * self.program.unit / price;
        }
        let gains = network
            .ids()
            .map(|it| (self.columns.covered(it), network.arc(it).gain as f64 / self.gain_unit));
        let row = &mut self.program.rows[network.place_count()];
        (row.terms, row.least) =
            (gains.filter(|it| it.1 > 0.0).collect(), self.need / self.gain_unit);
        self.set_price(price);
    }

    /// The steps have to fit into the cases. As a row that would be too dense to converge, so the
    /// number of cases follows the steps, and the steps pay what the cases then cost.
    fn charge_for_length(&mut self) {
        let (network, length) = (self.network, f64::from(self.network.max_steps.max(1)));
        let least = self.steps() / length;
        let cases = &mut self.program.columns[self.columns.cases() as usize];
        cases.least = least.max(1.0);
        let unpaid = if least > 1.0 { cases.reduced.clamp(0.0, network.case as f64) } else { 0.0 };
        let more = (unpaid / length - self.toll) / 2.0;
        self.program.columns[..2 * network.arcs.len()].iter_mut().for_each(|it| it.cost += more);
        self.toll += more;
    }

    fn add_cuts(&mut self) {
        let mut new = surplus::violated(self.network, self.columns, &self.program);
        for cut in self.connections.iter().flat_map(|it| it.violated(|var| self.column(var).value))
        {
            let entering = cut.entering.iter().map(|&it| (it, 1.0));
            let row = |&it| Row::new(entering.clone().chain([(it, -1.0)]).collect(), 0.0, false);
            new.extend(cut.unreached.iter().map(row));
        }
        let (rows, mut index) = (&mut self.program.rows, 0..);
        rows.retain(|row| index.next() < Some(self.first_cut) || row.idle < MAX_IDLE);
        let key = |row: &Row| {
            let hash = |sum, &(column, factor): &(u32, f64)| {
                FixedState::default().hash_one((sum, column, factor.to_bits()))
            };
            row.terms.iter().fold(0_u64, hash)
        };
        let mut known: HashSet<_> = rows[self.first_cut..].iter().map(key).collect();
        new.retain(|row| known.insert(key(row)));
        self.new_cuts = new.len();
        rows.append(&mut new);
    }
}

/// In the order of [`Columns`], with the values that `walks` give them.
fn variables(problem: &Problem, walks: &[Walk], cover: &Cover) -> Vec<Column> {
    let network = problem.network;
    let column = |cost: Cost, [least, most]: [f64; 2], value: u32| Column {
        cost: cost as f64,
        least,
        most,
        value: f64::from(value).max(least),
        reduced: 0.0,
    };
    let arcs = || network.ids().zip(network.arcs.iter());
    let covered = arcs().map(|(id, arc)| {
        column(arc.step + arc.write, [problem.required[id].into(), 1.0], cover.has(id).into())
    });
    let again = arcs()
        .map(|(id, arc)| column(arc.step, [0.0, f64::INFINITY], cover.times(id).saturating_sub(1)));
    let mut ends = IdVec::filled(0, network.place_count());
    walks.iter().for_each(|walk| ends[network.end_of(walk)] += 1);
    let most = |place| if network.can_end(place) { f64::INFINITY } else { 0.0 };
    let endings = network.places().map(|place| column(0, [0.0, most(place)], ends[place]));
    let cases = column(network.case, [1.0, f64::INFINITY], walks.len() as u32);
    covered.chain(again).chain(endings).chain([cases]).collect()
}

/// A covered event is reached from the start over covered events, and reaches an end over them.
fn connections(network: &Network, columns: Columns) -> [Connection<u32>; 2] {
    let onward = network.ids().zip(network.arcs.iter()).map(|(id, arc)| Link {
        from: arc.from,
        to: arc.to,
        var: columns.covered(id),
        is_covered_arc: true,
    });
    let back = onward.clone().map(|link| Link { from: link.to, to: link.from, ..link });
    let finish = Place::new(network.place_count());
    let endings = network.places().filter(|&place| network.can_end(place));
    let endings =
        endings.map(|to| Link { from: finish, to, var: columns.ending(to), is_covered_arc: false });
    [
        Connection::new(onward.collect(), finish.index(), network.start),
        Connection::new(back.chain(endings).collect(), finish.index() + 1, finish),
    ]
}
