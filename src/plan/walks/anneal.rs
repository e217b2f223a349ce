//! Simulated annealing over whole plans, with a fixed seed and a fixed effort.
//!
//! The search may miss the goal on its way. The worth of gain and demands rises while the goal is
//! missed and falls while it is met, so the search keeps crossing the line where the best plan
//! lies.

use super::editor::{Editor, Worth};
use crate::plan::cover::Cover;
use crate::plan::network::{ArcId, Walk};
use crate::plan::problem::{Goal, Problem, Rank, Search, Totals};
use crate::plan::routes::Routes;

// Temperatures and the noise are multiples of the cost of a typical step.
/// Enough to polish a good plan.
pub(super) const WARM: f64 = 0.1;
/// Enough to leave a good plan for a different one.
pub(super) const HOT: f64 = 0.25;
const COLD: f64 = 0.055;
const NOISE: f64 = 0.6;

/// What missing the goal costs, beyond what the gain or the cost is worth anyway.
const SURCHARGE: f64 = 0.1;

/// Changes between two adjustments of the worths.
const BATCH: u32 = 128;

pub(super) struct Annealer<'p> {
    editor: Editor<'p>,
    /// The cost of a typical step, which is the scale of all temperatures.
    unit: f64,
    /// The arcs that a change may bring into the plan, and those of them that may be worth adding.
    open: Vec<ArcId>,
    candidates: Vec<ArcId>,
    gain_adjuster: Adjuster,
    demand_adjuster: Adjuster,
}

/// Adjusts a worth, the faster the longer it has gone one way.
#[derive(Default)]
struct Adjuster {
    is_rising: bool,
    streak: u32,
}

impl Adjuster {
    fn factor(&mut self, is_rising: bool) -> f64 {
        self.streak = if is_rising == self.is_rising { self.streak + 1 } else { 0 };
        self.is_rising = is_rising;
        let factor = 1.0 + 0.004 * f64::from((1 + self.streak / 8).min(25));
        if is_rising { factor } else { factor.recip() }
    }
}

impl<'p> Annealer<'p> {
    /// `walks` is any plan near the goal; it sets the scales.
    pub fn new(
        problem: &'p Problem<'p>,
        routes: &'p Routes<'p>,
        walks: &[Walk],
        price: Option<f64>,
    ) -> Self {
        Self::among(problem.network.ids().collect(), 0, problem, routes, walks, price)
    }

    /// Like [`Self::new`], for changes that bring only the `open` arcs into the plan.
    pub fn among(
        open: Vec<ArcId>,
        seed: u64,
        problem: &'p Problem<'p>,
        routes: &'p Routes<'p>,
        walks: &[Walk],
        price: Option<f64>,
    ) -> Self {
        let (cover, network) = (Cover::new(problem, walks), problem.network);
        let unit = cover.step_unit();
        // Where cases are full, a step takes up room that is worth a share of a case.
        let room = (network.case as f64).max(unit) / f64::from(network.max_steps.max(1));
        let worth = Worth {
            gain: price.unwrap_or_else(|| guess_price(problem, walks)),
            demand: 4.0 * unit + network.case as f64,
            step: (0.3 * room).max(0.01 * unit),
        };
        let mut editor = Editor::new(problem, routes, &open, worth);
        editor.rng.seed(seed);
        editor.noise = (unit * NOISE) as f32;
        let (candidates, gain_adjuster, demand_adjuster) = Default::default();
        Self { editor, unit, open, candidates, gain_adjuster, demand_adjuster }
    }

    /// Cools once from `walks` and `heat`, looking at about `effort` arcs, and offers the best
    /// plan that it meets. Says whether it met any.
    pub fn cool(
        &mut self,
        walks: &[Walk],
        heat: f64,
        effort: u64,
        search: &mut Search<Vec<Walk>>,
    ) -> bool {
        let network = self.editor.network;
        self.editor.start_from(walks);
        let (begun, mut next_refresh, mut best) = (self.work(), 0, None);
        while self.work() - begun < effort && !search.deadline.has_passed() {
            if self.work() >= next_refresh {
                self.refresh();
                // Seldom enough that working out the distances anew stays a small part.
                let size = (self.open.len() * network.place_count().min(250)) as u64;
                next_refresh = self.work() + (effort / 64).max(40 * size);
            }
            let progress = (self.work() - begun) as f64 / effort as f64;
            self.batch(self.unit * heat * (COLD / heat).powf(progress), &mut best);
            self.adjust_worths();
            // On a large model, the effort is too much to spend on plans that can only tie.
            let meets_bound =
                best.as_ref().is_some_and(|((value, ..), _)| *value <= search.bound());
            if meets_bound && (network.copies.is_some() || self.open.len() < network.arcs.len()) {
                break;
            }
        }
        best.map(|(_, walks)| search.offer_walks(walks)).is_some()
    }

    /// Where the last cooling ended.
    pub fn cases(&self) -> &[Walk] {
        self.editor.cases()
    }

    fn batch(&mut self, temperature: f64, best: &mut Option<(Rank, Vec<Walk>)>) {
        let problem = self.editor.problem;
        let mut energy = self.energy();
        for _ in 0..BATCH {
            self.editor.work += 20;
            let Some(is_valid) = self.editor.try_change(&self.candidates) else { continue };
            let (totals, changed) = (self.editor.cover.totals, self.energy());
            let is_plan = is_valid && self.editor.cover.unmet == 0 && problem.admits(totals);
            let is_best =
                is_plan && best.as_ref().is_none_or(|(rank, _)| problem.rank(totals) < *rank);
            let mut is_accepted = || {
                changed <= energy || changed - energy < -temperature * self.editor.rng.f64().ln()
            };
            if is_best || is_valid && is_accepted() {
                self.editor.commit();
                energy = changed;
            } else {
                self.editor.undo();
            }
            if is_best {
                self.editor.work += totals.steps / 16;
                *best = Some((problem.rank(totals), self.editor.cases().to_vec()));
            }
        }
    }

    fn work(&self) -> u64 {
        self.editor.work + self.editor.distances.work
    }

    /// The cost less the worth of the gain, with a surcharge on missing the goal.
    fn energy(&self) -> f64 {
        let Editor { problem, cover, worth, .. } = &self.editor;
        let Totals { cost, gain, steps, cases } = cover.totals;
        let (surplus, miss) = match problem.goal {
            Goal::Reach(need) => (gain - need, worth.gain * (need - gain).max(0) as f64),
            Goal::Spend(budget) => (gain, (cost - budget).max(0) as f64),
        };
        let extra_cases = problem.max_cases.map_or(0, |max| cases.saturating_sub(max));
        cost as f64 + worth.step * steps as f64 - worth.gain * surplus as f64
            + SURCHARGE * miss
            + worth.demand * (cover.unmet as f64 + f64::from(extra_cases) * 1e3)
    }

    fn adjust_worths(&mut self) {
        let Editor { problem, cover, worth, network, .. } = &mut self.editor;
        let falls_short = match problem.goal {
            Goal::Reach(need) => cover.totals.gain < need,
            Goal::Spend(budget) => cover.totals.cost <= budget && cover.unmet == 0,
        };
        // At the cap a gain of 1e-12 pays for a step, and energies still keep their last digits.
        worth.gain = (worth.gain * self.gain_adjuster.factor(falls_short)).min(self.unit * 1e-6);
        let max_cost = 1e6 * (self.unit + network.case as f64);
        worth.demand *= self.demand_adjuster.factor(cover.unmet > 0);
        worth.demand = worth.demand.clamp(0.5 * self.unit, max_cost);
    }

    /// Renews the distances and the candidates from the plan as it is.
    fn refresh(&mut self) {
        let editor = &self.editor;
        let Editor { problem, network, worth, .. } = editor;
        let length = |id| editor.net_cost(id).max(network.arc(id).step as f64 + worth.step) as f32;
        let lengths = network.ids().map(length).collect();
        // An arc is a candidate if it is demanded or earns half its cost, even if it is covered
        // now.
        let may_pay = |&id: &ArcId| {
            let first = network.first_copy(id);
            let is_demanded = problem.required[first] || !problem.groups_of(first).is_empty();
            let arc = network.arc(id);
            is_demanded
                || arc.gain > 0
                    && 2.0 * worth.gain * arc.gain as f64 >= (arc.write + arc.step) as f64
        };
        self.candidates = self.open.iter().copied().filter(may_pay).collect();
        self.editor.distances.renew(lengths);
    }
}

/// What gain is worth in cost, judging by the lighter arcs that a plan near the goal covers.
pub(super) fn guess_price(problem: &Problem, walks: &[Walk]) -> f64 {
    let (cover, network) = (Cover::new(problem, walks), problem.network);
    let covered = network.first_copies().filter(|&id| cover.has(id)).map(|id| network.arc(id).gain);
    let mut gains: Vec<_> = covered.filter(|&gain| gain > 0).collect();
    gains.sort_unstable();
    let light = gains.get(gains.len() / 8).copied().unwrap_or(network.total_gain());
    if problem.goal == Goal::Reach(0) { 0.0 } else { cover.step_unit() / light.max(1) as f64 }
}
