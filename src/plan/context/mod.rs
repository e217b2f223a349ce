//! Plans at strengths 2 and 3, where a step earns more the more new events came before it.
//!
//! A greedy plan is improved by annealing. No level is ever above the level of events, so the same
//! request at strength 1 gives the bound.

mod anneal;
mod draft;
mod grow;
mod moves;
mod tally;

use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use foldhash::HashSet;

use self::anneal::Annealer;
use self::draft::Draft;
use self::grow::Grower;
use self::tally::ONE_ITEM;
use super::builder::MappedNetwork;
use super::network::{ArcId, Walk};
use super::options::Solver;
use super::order::Efficiency;
use super::problem::{Care, Deadline, Goal, Problem, Value};
use super::routes::Routes;
use super::solve::{self, Solution};
use super::units::{Gain, MAX_COST, TOLERANCE, to_gain};
use super::walks;
use crate::evidence::Ledger;
use crate::model::{IdVec, NodeId};
use crate::score::{Contexts, Item, Passages, Scores};

/// The most items that a plan for all of them may cover.
const MAX_ITEMS: usize = 2_000_000;
/// The annealing's work, which is a count and not a time, so that it repeats on any machine.
const WORK_FOR_EACH_STEP: u64 = 2_000_000;
const MAX_WORK: u64 = 200_000_000;

/// What new cases can add beyond the events, given the evidence and the constraints.
pub(super) struct Reserve {
    passages: Passages,
    /// What the baseline covers.
    pub known: HashSet<Item>,
    /// An event with an open failure gains nothing, in any context.
    can_gain: IdVec<NodeId, bool>,
    /// What new cases can add in all, and in new contexts for the events that have a test.
    pub gain: Gain,
    gain_without_new_events: Gain,
}

/// What every part of the search looks up.
struct Scope<'s> {
    scores: &'s Scores<'s>,
    node_of: &'s IdVec<ArcId, NodeId>,
    arc_of: &'s IdVec<NodeId, Option<ArcId>>,
    passages: &'s Passages,
    known: &'s HashSet<Item>,
    can_gain: &'s IdVec<NodeId, bool>,
}

impl Reserve {
    pub fn new(
        scores: &Scores,
        ledger: &Ledger,
        mapped: &MappedNetwork,
        baseline: &Contexts,
    ) -> Self {
        let (network, routes) = (&mapped.network, Routes::new(&mapped.network));
        let arcs = network.arcs.iter().zip(mapped.node_of.iter());
        let steps = arcs.map(|(arc, &node)| (arc.from, arc.to, node)).collect();
        let from_start = network.places().map(|it| routes.way_from_start(it).steps).collect();
        let to_end = network.places().map(|it| routes.way_to_end(it).steps).collect();
        let passages = Passages::new(scores, steps, (from_start, to_end), network.max_steps);
        let known = ledger.baseline.items(scores);
        let most = passages.most(scores, &known);
        let can_gain: IdVec<_, _> = scores
            .scenarios
            .ids()
            .map(|it| mapped.arc_of[it].is_some() && !ledger.is_failing(it))
            .collect();
        let [new, old] = [false, true].map(|has_test| {
            scores.weighed(|node| match can_gain[node] && ledger.has_test(node) == has_test {
                true if has_test => {
                    (most.part(scores, node) - baseline.part(scores, node)).max(0.0)
                }
                true => most.part(scores, node),
                false => 0.0,
            })
        });
        let (gain, gain_without_new_events) = (to_gain(new + old), to_gain(old));
        Self { passages, known, can_gain, gain, gain_without_new_events }
    }

    fn scope<'s>(&'s self, scores: &'s Scores<'s>, mapped: &'s MappedNetwork) -> Scope<'s> {
        let Self { passages, known, can_gain, .. } = self;
        Scope {
            scores,
            node_of: &mapped.node_of,
            arc_of: &mapped.arc_of,
            passages,
            known,
            can_gain,
        }
    }
}

/// Why the search gave no plan.
pub(super) enum Miss {
    /// With the bound, which is `IMPOSSIBLE` if no plan exists.
    NoneFound(Value),
    TooManyItems,
}

pub(super) struct Request<'r> {
    pub scores: &'r Scores<'r>,
    pub mapped: &'r MappedNetwork,
    pub reserve: &'r Reserve,
    /// The gain of its goal is that of all levels.
    pub problem: &'r Problem<'r>,
    /// Whether every item with any gain is to be covered.
    pub wants_all: bool,
    pub solver: Solver,
    pub care: Care,
}

impl Request<'_> {
    pub fn solve(&self, limit: Duration) -> Result<Solution, Miss> {
        let (began, deadline, problem) = (Instant::now(), Deadline::after(limit), self.problem);
        let of_events = self.for_events_alone(limit).map_err(Miss::NoneFound)?;
        let bound = self.bound(&of_events);
        let scope = self.reserve.scope(self.scores, self.mapped);
        let is_all = |gain: Gain| gain >= self.reserve.gain - to_gain(2.0 * TOLERANCE);
        let search = |problem, counts_items, bound| {
            self.search(
                Draft::new(&scope, problem, counts_items),
                &of_events.walks,
                bound,
                deadline,
            )
        };
        let all = self.for_all_items(&scope, self.wants_all || is_all(problem.need()));
        let mut walks = match &all {
            Some(all) => search(all, true, bound),
            None if self.wants_all => return Err(Miss::TooManyItems),
            None => search(problem, false, bound),
        };
        let mut draft = Draft::new(&scope, problem, false);
        draft.start_from(walks.as_ref().ok_or(Miss::NoneFound(bound))?);
        // A budget that buys everything should buy it as cheaply as a target would.
        let is_spare = matches!(problem.goal, Goal::Spend(_)) && is_all(draft.totals().gain);
        if let Some(all) = self.for_all_items(&scope, is_spare) {
            let cost = |walks: &Vec<Walk>| super::cover::Cover::new(problem, walks).totals.cost;
            walks = walks.into_iter().chain(search(&all, true, 0)).min_by_key(cost);
            draft.start_from(&walks.unwrap_or_default());
        }
        let (totals, elapsed) = (draft.totals(), began.elapsed());
        let tolerance = if matches!(problem.goal, Goal::Spend(_)) { to_gain(TOLERANCE) } else { 0 };
        let is_optimal = problem.value(totals) - tolerance <= bound;
        let (walks, timed_out) =
            (by_efficiency(draft), !is_optimal && (elapsed >= limit || deadline.has_passed()));
        Ok(Solution { walks, totals, goal: problem.goal, bound, is_optimal, timed_out, elapsed })
    }

    /// The cases for the demands, and then the best next case again and again.
    pub fn one_at_a_time(&self, limit: Duration) -> Vec<Walk> {
        let scope = self.reserve.scope(self.scores, self.mapped);
        let problem = self.problem.with_goal(Goal::Spend(MAX_COST));
        let (mut draft, routes) =
            (Draft::new(&scope, &problem, false), Routes::new(problem.network));
        draft.start_from(&walks::one_at_a_time(
            &problem.with_goal(Goal::Reach(0)),
            Deadline::after(limit),
        ));
        Grower::new(&draft, &routes).complete(&mut draft, Deadline::after(limit));
        draft.cases()
    }

    /// A plan for the loosest request at strength 1 that every plan for this request meets.
    fn for_events_alone(&self, limit: Duration) -> Result<Solution, Value> {
        let (problem, old) = (self.problem, self.reserve.gain_without_new_events);
        let goal = match problem.goal {
            Goal::Reach(need) => Goal::Reach((need - old).clamp(0, problem.network.total_gain())),
            budget => budget,
        };
        solve::solve(&problem.with_goal(goal), (Solver::Greedy, self.care), limit / 4)
    }

    fn bound(&self, of_events: &Solution) -> Value {
        let Reserve { gain, gain_without_new_events, .. } = *self.reserve;
        match self.problem.goal {
            Goal::Spend(_) => (of_events.bound - gain_without_new_events).max(-gain),
            Goal::Reach(need) if need > 0 || self.wants_all && gain > to_gain(TOLERANCE) => {
                of_events.bound.max(self.problem.network.case)
            }
            Goal::Reach(_) => of_events.bound,
        }
    }

    /// The problem of covering every item, in which each counts one, unless they are too many.
    fn for_all_items(&self, scope: &Scope, is_wanted: bool) -> Option<Problem<'_>> {
        if !is_wanted || scope.passages.listed_level(self.scores) < self.scores.strength() {
            return None;
        }
        let count = Draft::new(scope, self.problem, true).list_missing();
        let mut all = self.problem.with_goal(Goal::Reach(count as Gain * ONE_ITEM));
        for arc in all.network.first_copies() {
            all.required[arc] |= all.network.arc(arc).gain > 0;
        }
        (count <= MAX_ITEMS).then_some(all)
    }

    /// `fallback` meets the demands within the limits.
    fn search<'p>(
        &self,
        draft: Draft<'p>,
        fallback: &[Walk],
        bound: Value,
        deadline: Deadline,
    ) -> Option<Vec<Walk>> {
        let routes = Routes::new(draft.network);
        let mut draft: Draft = draft;
        let (problem, demands) = (draft.problem, draft.problem.with_goal(Goal::Reach(0)));
        // Where all events are demanded, the cases for the items will take them anyway.
        if !draft.tally.counts_items {
            draft.start_from(&walks::one_at_a_time(&demands, deadline));
            if draft.cover.unmet > 0 || draft.totals().cost > problem.budget() {
                draft.start_from(fallback);
            }
        }
        Grower::new(&draft, &routes).complete(&mut draft, deadline);
        if draft.cover.unmet > 0 {
            draft.start_from(&walks::complete(&demands, &routes, draft.cases(), deadline));
        }
        draft.trim();
        if self.solver != Solver::Greedy || !draft.is_plan() {
            let steps = draft.totals().steps;
            let effort =
                (WORK_FOR_EACH_STEP.min(20_000 * steps.max(20)) * steps.max(8)).min(MAX_WORK);
            let is_quick = self.care != Care::Full && draft.network.arcs.len() > walks::SMALL[0];
            let effort = if is_quick { effort / 5 } else { effort };
            let (_, best) = Annealer::new(&mut draft, &routes).cool(effort, bound, deadline)?;
            draft.start_from(&best);
            draft.trim();
        }
        Some(draft.cases())
    }
}

/// Lists the cases so that each adds the most for its cost.
fn by_efficiency(mut draft: Draft) -> Vec<Walk> {
    let mut walks = draft.cases();
    walks.sort_unstable();
    draft.start_from(&[]);
    let mut queue: BinaryHeap<_> =
        (0..walks.len()).map(|it| (Efficiency { gain: 1, cost: 0 }, it)).collect();
    // A case's gain only falls as others are listed, so it is worked out again when it is on top.
    while let Some((_, index)) = queue.pop() {
        let (case, before) = (draft.vacancy(), draft.totals());
        draft.replace(case, walks[index].clone());
        let after = draft.totals();
        let now = Efficiency { gain: after.gain - before.gain, cost: after.cost - before.cost };
        if queue.peek().is_some_and(|(next, _)| *next > now) {
            draft.replace(case, Walk::new());
            draft.tally.lost.clear();
            queue.push((now, index));
        }
    }
    draft.cases()
}
