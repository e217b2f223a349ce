//! Which nodes a case can reach, and the ceiling that follows.

use super::passage::Passages;
use super::trails::Trails;
use super::weights::Scores;
use crate::base::diagnostic::counted;
use crate::model::{EventId, Id, IdVec, Leeway, NodeId, Part, Scenarios, UNREACHABLE, Walkable};

/// Why no case can cover a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Unknown,
    /// It is skipped, or every way to it is.
    Skipped,
    /// Every way to it is longer than a case may be.
    TooDeep,
    /// The variables never allow it, as far as is known.
    Barred,
}

#[derive(Clone, Debug)]
pub(crate) struct Reach {
    obstacles: IdVec<NodeId, Option<Obstacle>>,
    pub max_steps: Option<u32>,
    /// The situations that were searched, if the model has too many to list.
    pub part: Option<Part>,
}

impl Reach {
    pub fn new(
        scenarios: &Scenarios,
        max_steps: Option<u32>,
        is_skipped: impl Fn(NodeId) -> bool,
    ) -> Self {
        // A model with a sample is never unfolded, so its nodes are its events.
        let is_open = |event: EventId| !is_skipped(NodeId::new(event.index()));
        let leeway =
            Leeway { is_open: &is_open, max_steps: max_steps.unwrap_or(UNREACHABLE) as usize };
        let part = Part::reaching(scenarios.model, leeway);
        let walkable = part.as_ref().map_or_else(|| scenarios.walkable(), Part::walkable);
        let reach = Self::along(scenarios, walkable, max_steps, is_skipped);
        Self { part, ..reach }
    }

    /// For cases that are the paths along `walkable`.
    pub fn along(
        scenarios: &Scenarios,
        walkable: Walkable,
        max_steps: Option<u32>,
        is_skipped: impl Fn(NodeId) -> bool,
    ) -> Self {
        let is_unknown = |node| scenarios.event(node).unknown;
        let is_open: IdVec<NodeId, _> =
            scenarios.ids().map(|node| !is_unknown(node) && !is_skipped(node)).collect();
        let depths = walkable.steps_from_start(|step| is_open[walkable.node(step)]);
        // An event with several copies is as deep as the copy that is nearest to the start.
        let mut least_depths = IdVec::filled(None, scenarios.len());
        for step in walkable.ids() {
            let least = &mut least_depths[walkable.node(step)];
            *least = Some(depths[walkable.step(step).from].min(least.unwrap_or(UNREACHABLE)));
        }
        let obstacle = |node| match least_depths[node] {
            _ if !is_open[node] && is_unknown(node) => Some(Obstacle::Unknown),
            None if is_open[node] => Some(Obstacle::Barred),
            None => Some(Obstacle::Skipped),
            Some(depth) if !is_open[node] || depth == UNREACHABLE => Some(Obstacle::Skipped),
            Some(depth) => max_steps.filter(|&max| depth >= max).map(|_| Obstacle::TooDeep),
        };
        Self { obstacles: scenarios.ids().map(obstacle).collect(), max_steps, part: None }
    }

    /// Under the model's own `skip` and `max_steps`.
    pub fn of_model(scenarios: &Scenarios) -> Self {
        Self::new(scenarios, scenarios.model.default_max_steps(), |node| scenarios.event(node).skip)
    }

    pub fn obstacle(&self, node: NodeId) -> Option<Obstacle> {
        self.obstacles[node]
    }

    pub fn is_testable(&self, node: NodeId) -> bool {
        self.obstacle(node).is_none()
    }

    fn passages(&self, scores: &Scores) -> Passages {
        let walkable = scores.scenarios.weighed();
        let is_open = |step| self.is_testable(walkable.node(step));
        let open = walkable.ids().filter(|&step| is_open(step));
        let steps =
            open.map(|it| (walkable.step(it).from, walkable.step(it).to, walkable.node(it)));
        let ends = (walkable.steps_from_start(is_open), IdVec::filled(0, walkable.place_count));
        Passages::new(scores, steps.collect(), ends, self.max_steps.unwrap_or(UNREACHABLE))
    }
}

/// The most confidence that tests can give, and what holds back the rest. The parts sum to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ceiling {
    pub value: f64,
    pub unknown: f64,
    pub unassigned: f64,
    pub skipped: f64,
    pub too_deep: f64,
    pub barred: f64,
    /// Pairs and triples that no case can take, though it can take their last event.
    pub out_of_context: f64,
    /// Whether those were too many to list, so that the true ceiling may be lower.
    pub is_a_bound: bool,
    pub max_steps: Option<u32>,
}

impl Ceiling {
    /// A node that `is_tested` counts, and so does what the `known` cases cover, even where no
    /// planned case could reach it.
    pub fn new(
        scores: &Scores,
        reach: &Reach,
        is_tested: impl Fn(NodeId) -> bool,
        known: &Trails,
    ) -> Self {
        let held_by = |obstacle| {
            scores.share(|node| reach.obstacle(node).filter(|_| !is_tested(node)) == obstacle)
        };
        let passages = (scores.strength() > 1).then(|| reach.passages(scores));
        let most = passages.iter().map(|it| it.most(scores, &known.items(scores))).next();
        let counts = |node| reach.is_testable(node) || is_tested(node);
        let value = scores.confidence(counts, &most.unwrap_or_default());
        Self {
            value,
            out_of_context: held_by(None) - value,
            is_a_bound: passages.is_some_and(|it| {
                reach.part.is_some() || it.listed_level(scores) < scores.strength()
            }),
            unknown: held_by(Some(Obstacle::Unknown)),
            unassigned: scores.unassigned(),
            skipped: held_by(Some(Obstacle::Skipped)),
            too_deep: held_by(Some(Obstacle::TooDeep)),
            barred: held_by(Some(Obstacle::Barred)),
            max_steps: reach.max_steps,
        }
    }

    /// Each positive share that no test can earn, with what holds it, largest first.
    pub fn held_back(&self) -> Vec<(f64, String)> {
        let limit = counted(self.max_steps.unwrap_or_default() as usize, "step");
        let mut parts = vec![
            (self.unknown, "unknown classes".to_owned()),
            (self.unassigned, "weight that `importance` leaves unassigned".to_owned()),
            (self.skipped, "skipped events, and what lies only behind them".to_owned()),
            (self.too_deep, format!("events that no case of {limit} reaches")),
            (self.barred, "events to which the guards leave no known way".to_owned()),
            (self.out_of_context, format!("orders of events that no case of {limit} can take")),
        ];
        parts.retain(|(share, _)| *share > 0.0);
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        parts
    }
}

impl Scores<'_> {
    /// The confidence with everything tested that the model allows to be.
    pub fn ceiling(&self) -> f64 {
        Ceiling::new(self, &Reach::of_model(&self.scenarios), |_| false, &Trails::default()).value
    }
}
