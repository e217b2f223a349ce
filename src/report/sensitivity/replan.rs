//! Which cases a plan would still have with other guesses.

use foldhash::HashSet;

use super::Variation;
use super::guesses::Guesses;
use super::tested::keys;
use crate::base::parallel;
use crate::plan::{Care, Plan, PlanError, PlanOptions, Solver, Target, plan};
use crate::score::Scores;

/// Another plan keeps a case if it covers this share of the case's gain. Equality would be too
/// strict, since no two long walks agree in every step.
const MIN_COVERED: f64 = 0.9;
/// Larger models are planned again by the greedy solver, which takes a moment and not minutes.
const MAX_TREE_NODES: usize = 20_000;
const MAX_EVENTS: usize = 60;

#[derive(Debug, Default)]
pub(crate) struct Replans {
    pub count: usize,
    pub is_greedy: bool,
    /// The plan's cases, in its order.
    pub cases: Vec<CaseStability>,
}

#[derive(Debug)]
pub(crate) struct CaseStability {
    pub id: String,
    pub title: String,
    pub gain: f64,
    /// How many of the other plans cover nine tenths of what the case adds.
    pub kept: usize,
    /// The least share of its gain that any of them covers.
    pub least_covered: f64,
}

impl Replans {
    pub(super) fn new(
        (planned, request): (&Plan, &PlanOptions),
        guesses: &Guesses,
        variation: Variation,
        count: usize,
    ) -> Self {
        let scenarios = &planned.scores.scenarios;
        let max_size = if scenarios.is_tree() { MAX_TREE_NODES } else { MAX_EVENTS };
        let solver = if scenarios.walkable().ids().len() > max_size || planned.scores.strength() > 1
        {
            Solver::Greedy
        } else {
            request.solver
        };
        let request = PlanOptions { solver, care: Care::Bare, ..request.clone() };
        let replan = |model: &mut _, &draw: &usize| -> Option<HashSet<u64>> {
            guesses.draw(model, &mut variation.random(draw));
            let scores = guesses.score(model)?;
            let other = match plan(&scores, &request) {
                // The ceiling moves too, and may fall below the target.
                Err(PlanError::Unmet(_)) => nearest(&scores, &request).ok()?,
                other => other.ok()?,
            };
            let (keys, steps) = (keys(&scores.scenarios), other.cases().iter().map(|it| &it.steps));
            Some(steps.flatten().map(|&(node, _)| keys[node]).collect())
        };
        let others = parallel::map_with(&Vec::from_iter(0..count), || guesses.model(), replan);
        let (others, keys) = (Vec::from_iter(others.into_iter().flatten()), keys(scenarios));
        let cases = planned.cases().iter().map(|case| {
            let (mut kept, mut least_covered) = (0, 1.0_f64);
            for other in &others {
                let missed = case.gains().filter(|&(node, _)| !other.contains(&keys[node]));
                let lost: f64 = missed.map(|(_, gain)| gain).sum();
                let covered = if lost > 0.0 { (1.0 - lost / case.gain()).max(0.0) } else { 1.0 };
                kept += usize::from(covered >= MIN_COVERED);
                least_covered = least_covered.min(covered);
            }
            CaseStability {
                id: case.id(),
                title: case.title(),
                gain: case.gain(),
                kept,
                least_covered,
            }
        });
        Self { cases: cases.collect(), count: others.len(), is_greedy: solver == Solver::Greedy }
    }

    /// Whether every other plan has what this case adds.
    pub fn keep(&self, case: &CaseStability) -> bool {
        self.count > 0 && case.kept == self.count
    }
}

/// For a target that is out of reach, the most confidence within the request's other limits.
pub(crate) fn nearest<'s>(
    scores: &'s Scores<'s>,
    request: &PlanOptions,
) -> Result<Plan<'s>, PlanError> {
    let is_limited = request.budget.is_some() || request.cases.is_some();
    let target = request.target.filter(|_| !is_limited).map(|_| Target::Max);
    plan(scores, &PlanOptions { target, of_ceiling: false, ..request.clone() })
}
