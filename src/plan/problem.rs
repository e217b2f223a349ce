//! A selection problem in whole numbers, and the state of a search for its best plan.

pub(super) use super::deadline::Deadline;
use super::network::{ArcId, Network};
use super::units::{Cost, Gain, MAX_COST, TOLERANCE, to_gain};
use crate::model::{Adjacency, IdVec, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// The least cost for at least this gain.
    Reach(Gain),
    /// The most gain for at most this cost, which is [`MAX_COST`] where only cases are limited.
    Spend(Cost),
}

/// How much a plan on a large state model is worth searching for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Care {
    /// One that is to be written.
    Full,
    /// One of several that are only priced. It takes about a fifth of the time, and may cost a
    /// percent more.
    Quick,
    /// As `Quick`, but in a tree each walk has only its last step, and the walks have no order. The
    /// cases of a deep tree have far more steps than the tree has nodes.
    Outline,
    /// One whose bound nobody reads.
    Bare,
}

#[derive(Clone, Debug)]
pub(super) struct Problem<'n> {
    pub network: &'n Network,
    pub goal: Goal,
    pub max_cases: Option<u32>,
    /// For each arc, whether it must be covered. Here and in `groups`, the first of an event's
    /// copies stands for all.
    pub required: IdVec<ArcId, bool>,
    /// At least one arc of each must be covered.
    pub groups: Vec<Vec<ArcId>>,
    groups_of: Option<Adjacency<ArcId, u32>>,
}

impl<'n> Problem<'n> {
    /// Each of the `demands` is a set of arcs of which one must be covered.
    pub fn new(
        network: &'n Network,
        goal: Goal,
        max_cases: Option<u32>,
        mut required: IdVec<ArcId, bool>,
        demands: Vec<Vec<ArcId>>,
    ) -> Self {
        let (singles, mut groups): (Vec<_>, _) = demands.into_iter().partition(|d| d.len() == 1);
        singles.iter().for_each(|single| required[single[0]] = true);
        groups.retain(|group| !group.iter().any(|&arc| required[arc]));
        groups.sort();
        groups.dedup();
        let members =
            (0..).zip(&groups).flat_map(|(id, group)| group.iter().map(move |&a| (a, id)));
        let groups_of =
            (!groups.is_empty()).then(|| Adjacency::from_pairs(required.len(), members));
        // No plan needs more cases than there are arcs.
        let max_cases = max_cases.filter(|&max| (max as usize) < network.arcs.len());
        Self { network, goal, max_cases, required, groups, groups_of }
    }

    #[inline]
    pub fn groups_of(&self, arc: ArcId) -> &[u32] {
        self.groups_of.as_ref().map_or(&[], |groups| &groups[arc])
    }

    /// In a tree, the groups of the arc that leads to a place.
    pub fn groups_at(&self, place: Place) -> &[u32] {
        ArcId::leading_to(place).map_or(&[], |arc| self.groups_of(arc))
    }

    pub fn budget(&self) -> Cost {
        match self.goal {
            Goal::Reach(_) => MAX_COST,
            Goal::Spend(budget) => budget,
        }
    }

    pub fn need(&self) -> Gain {
        match self.goal {
            Goal::Reach(need) => need,
            Goal::Spend(_) => 0,
        }
    }

    /// Whether a plan that meets the demands also meets the goal and the limit on cases.
    pub fn admits(&self, totals: Totals) -> bool {
        totals.gain >= self.need()
            && totals.cost <= self.budget()
            && self.max_cases.is_none_or(|max| totals.cases <= max)
    }

    /// The problem for breaking ties: the most gain at the cost of `best` or, for a budget, the
    /// least cost for the gain of `best`.
    pub fn converse(&self, best: Totals) -> Self {
        self.with_goal(match self.goal {
            Goal::Reach(_) => Goal::Spend(best.cost),
            Goal::Spend(_) => Goal::Reach(best.gain),
        })
    }

    pub fn with_goal(&self, goal: Goal) -> Self {
        Self { goal, ..self.clone() }
    }

    /// What the solvers minimise: the cost, or the gain negated.
    pub fn value(&self, totals: Totals) -> Value {
        match self.goal {
            Goal::Reach(_) => totals.cost,
            Goal::Spend(_) => -totals.gain,
        }
    }

    /// Lower is better. Among equal values: more confidence or less cost, then fewer steps.
    pub fn rank(&self, totals: Totals) -> Rank {
        match self.goal {
            Goal::Reach(_) => (totals.cost, -totals.gain, totals.steps),
            Goal::Spend(_) => (-totals.gain, totals.cost, totals.steps),
        }
    }
}

pub(super) type Value = i64;
pub(super) type Rank = (Value, i64, u64);

/// The bound that says that there is no plan.
pub(super) const IMPOSSIBLE: Value = Value::MAX;

/// The sums of a plan, or of a part of a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Totals {
    pub cost: Cost,
    pub gain: Gain,
    pub steps: u64,
    pub cases: u32,
}

impl std::ops::Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cost: self.cost + other.cost,
            gain: self.gain + other.gain,
            steps: self.steps + other.steps,
            cases: self.cases + other.cases,
        }
    }
}

/// The best plan so far, in a solver's own form `P`, and the best bound.
#[derive(Debug)]
pub(super) struct Search<'p, P> {
    pub problem: &'p Problem<'p>,
    pub deadline: Deadline,
    pub best: Option<(Totals, P)>,
    bound: Value,
    /// Values closer than this are equal.
    slack: Value,
}

impl<'p, P> Search<'p, P> {
    pub fn new(problem: &'p Problem<'p>, deadline: Deadline) -> Self {
        let (bound, slack) = match problem.goal {
            Goal::Reach(_) => (0, 0),
            Goal::Spend(_) => (-problem.network.total_gain(), to_gain(TOLERANCE / 2.0)),
        };
        Self { problem, deadline, best: None, bound, slack }
    }

    /// Keeps a plan that meets the demands, if it is admissible and the best so far.
    pub fn offer(&mut self, totals: Totals, plan: impl FnOnce() -> P) {
        let problem = self.problem;
        let beats = |(best, _): &(Totals, P)| problem.rank(totals) < problem.rank(*best);
        if problem.admits(totals) && self.best.as_ref().is_none_or(beats) {
            self.best = Some((totals, plan()));
        }
    }

    /// Takes the plan, but not the bound, of a search for a stricter or equal problem.
    pub fn adopt(&mut self, other: Search<P>) {
        if let Some((totals, plan)) = other.best {
            self.offer(totals, || plan);
        }
    }

    /// Notes a proof that no plan that beats the best so far has a value below `bound`.
    pub fn raise_bound(&mut self, bound: Value) {
        self.bound = self.bound.max(bound);
    }

    pub fn best_value(&self) -> Option<Value> {
        self.best.as_ref().map(|(totals, _)| self.problem.value(*totals))
    }

    /// The largest value that is still worth finding.
    pub fn cutoff(&self) -> Value {
        match (self.best_value(), self.problem.goal) {
            (Some(best), _) => best - 1 - self.slack,
            (None, Goal::Reach(_)) => MAX_COST,
            (None, Goal::Spend(_)) => 0,
        }
    }

    /// Whether the best plan is proved best or, without one, that there is none.
    pub fn is_proved(&self) -> bool {
        self.bound > self.cutoff()
    }

    pub fn is_over(&self) -> bool {
        self.is_proved() || self.deadline.has_passed()
    }

    /// As [`Self::bound`], but not rounded up to a plan that is best only within the slack.
    pub fn strict_bound(&self) -> Value {
        if self.best.is_some() { self.bound.min(self.cutoff() + 1) } else { self.bound() }
    }

    /// No plan has a lower value.
    pub fn bound(&self) -> Value {
        match self.best_value() {
            best if self.is_proved() => best.unwrap_or(IMPOSSIBLE),
            _ => self.bound,
        }
    }

    pub fn map<Q>(self, convert: impl FnOnce(P) -> Q) -> Search<'p, Q> {
        let Self { problem, deadline, best, bound, slack } = self;
        let best = best.map(|(totals, plan)| (totals, convert(plan)));
        Search { problem, deadline, best, bound, slack }
    }
}
