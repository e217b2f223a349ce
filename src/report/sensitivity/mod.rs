//! How much a confidence rests on guesses: the model is scored and planned again with other
//! probabilities and stakes.

mod guesses;
mod movers;
mod page;
mod replan;
mod tested;

use rand_pcg::Pcg64;

use self::guesses::Guesses;
pub(crate) use self::movers::{Input, Mover};
pub(crate) use self::page::{Trust, WithTrust};
pub(crate) use self::replan::{Replans, nearest};
use self::tested::Tested;
use crate::base::parallel;
use crate::evidence::Status;
use crate::plan::{Plan, PlanOptions};
use crate::score::Scores;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variation {
    /// How far a guess may be off, as a share of itself.
    pub uncertainty: f64,
    pub seed: u64,
}

/// A confidence, and the interval that holds 90% of the draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug)]
pub(crate) struct Sensitivity {
    pub variation: Variation,
    pub draws: usize,
    /// Whether any probabilities were drawn from counts, and any from the uncertainty.
    pub has_counts: bool,
    pub has_guessed_probabilities: bool,
    pub today: Range,
    /// The confidence once the plan's cases pass. `None` if no case is planned.
    pub planned: Option<Range>,
    /// The inputs that most affect today's confidence or, if that is 0, the planned confidence.
    pub movers: Vec<Mover>,
    pub replans: Replans,
}

impl Variation {
    /// Each draw has a stream of its own, so that the number of cores does not matter.
    fn random(self, draw: usize) -> Pcg64 {
        let mut spread = fastrand::Rng::with_seed(self.seed);
        let state = spread.u128(..) ^ fastrand::Rng::with_seed(draw as u64).u128(..);
        Pcg64::new(state, draw as u128)
    }
}

impl Sensitivity {
    /// `plan` is what `request` gave, if any plan could be made.
    pub fn new(status: &Status, plan: Option<(&Plan, &PlanOptions)>, variation: Variation) -> Self {
        let (scores, plan) = (status.scores, plan.filter(|(plan, _)| !plan.cases().is_empty()));
        let guesses = Guesses::new(scores, variation.uncertainty);
        let today = Tested::new(scores, |node| status.earned(node));
        let planned = plan.map(|(plan, _)| Tested::after(plan));
        let draws = affordable_draws(scores);
        let measure = |model: &mut _, &draw: &usize| {
            guesses.draw(model, &mut variation.random(draw));
            let scores = guesses.score(model)?;
            Some([Some(&today), planned.as_ref()].map(|it| it.map_or(0.0, |it| it.share(&scores))))
        };
        let drawn = parallel::map_with(&Vec::from_iter(0..draws), || guesses.model(), measure);
        let range = |tested: &Tested, which: usize| {
            Range::new(tested.share(scores), drawn.iter().flatten().map(|it| it[which]).collect())
        };
        let subject = planned.as_ref().filter(|_| status.confidence() == 0.0).unwrap_or(&today);
        Self {
            variation,
            draws,
            has_counts: guesses.choices.iter().any(|choice| choice.observations.is_some()),
            has_guessed_probabilities: guesses.choices.iter().any(|it| it.observations.is_none()),
            today: range(&today, 0),
            planned: planned.as_ref().map(|planned| range(planned, 1)),
            movers: movers::strongest(&guesses, subject, draws / 4),
            replans: plan.map_or_else(Replans::default, |it| {
                Replans::new(it, &guesses, variation, (draws / 8).clamp(5, 20))
            }),
        }
    }
}

/// What fits in a few tenths of a second, within limits. It is estimated from the model's size and
/// not timed, so that results repeat.
fn affordable_draws(scores: &Scores) -> usize {
    const WORK: usize = 100_000_000;
    let scenarios = &scores.scenarios;
    let passes = if scenarios.is_tree() { 100 } else { scenarios.model.limits.horizon as usize };
    let draws = WORK / scenarios.walkable().ids().len().saturating_mul(passes).max(1);
    draws.clamp(40, 1000).min((20 * draws).max(20))
}

impl Range {
    fn new(value: f64, mut drawn: Vec<f64>) -> Self {
        drawn.sort_by(f64::total_cmp);
        // One more draw would fall into each of the gaps between these alike, so a twentieth of the
        // gaps is left out at each end.
        let tail = ((drawn.len() + 1) / 20).saturating_sub(1);
        let end = |end: Option<&f64>| end.copied().unwrap_or(value);
        Self { value, low: end(drawn.get(tail)), high: end(drawn.iter().nth_back(tail)) }
    }
}
