//! Treats a model's probabilities and stakes as guesses, and draws other plausible values.

use rand_distr::{Distribution, Gamma, StandardUniform};
use rand_pcg::Pcg64;
use rust_decimal::Decimal;

use crate::base::ordered::IndexMap;
use crate::model::{EventId, Model, StateId};
use crate::score::{ScoreOptions, Scores, score};

/// The probabilities of a state at which more than one thing can happen.
pub(super) struct Choice {
    state: StateId,
    pub events: Vec<EventId>,
    /// The probability of each event and, last, of stopping.
    pub probabilities: Vec<f64>,
    pub observations: Option<f64>,
}

/// Events with the same name and stake were estimated once, so their stakes vary together.
pub(super) struct SharedStake {
    pub events: Vec<EventId>,
    pub stake: f64,
}

pub(super) struct Guesses<'s> {
    pub scores: &'s Scores<'s>,
    pub uncertainty: f64,
    pub choices: Vec<Choice>,
    pub shared_stakes: Vec<SharedStake>,
}

impl<'s> Guesses<'s> {
    pub fn new(scores: &'s Scores<'s>, uncertainty: f64) -> Self {
        let model = scores.scenarios.model;
        let exits = model.exits();
        let choice = |state: StateId| {
            let events = exits[state].iter().copied();
            Choice::new(model, state, events.collect())
        };
        let mut alike = IndexMap::<_, Vec<EventId>>::default();
        for event in model.events().filter(|&event| scores.stakes.of(event) > 0.0) {
            let stake = scores.stakes.of(event).to_bits();
            alike.entry((model.event_name(event), stake)).or_default().push(event);
        }
        let shared = |((_, stake), events)| SharedStake { events, stake: f64::from_bits(stake) };
        Self {
            scores,
            uncertainty,
            choices: model.states().filter_map(choice).collect(),
            shared_stakes: alike.into_iter().map(shared).collect(),
        }
    }

    /// A copy of the model in which every stake is explicit, so that changing one changes no other.
    pub fn model(&self) -> Model {
        let mut model = self.scores.scenarios.model.clone();
        self.shared_stakes.iter().for_each(|shared| shared.set(&mut model, 1.0));
        model
    }

    pub fn score<'m>(&self, model: &'m Model) -> Option<Scores<'m>> {
        score(
            model,
            &ScoreOptions::default()
                .measure(self.scores.measure())
                .strength(self.scores.asked_strength),
        )
        .ok()
    }

    /// Counts give a Dirichlet distribution. Any other number is multiplied by a factor that is
    /// uniform within the uncertainty.
    pub fn draw(&self, model: &mut Model, random: &mut Pcg64) {
        let factor = |random: &mut Pcg64| {
            let unit: f64 = StandardUniform.sample(random);
            1.0 + self.uncertainty * (2.0 * unit - 1.0)
        };
        for choice in &self.choices {
            let weight = |&probability: &f64| match choice.observations {
                Some(all) => Gamma::new(probability * all, 1.0).map_or(0.0, |it| it.sample(random)),
                None => probability * factor(random),
            };
            choice.set(model, &Vec::from_iter(choice.probabilities.iter().map(weight)));
        }
        self.shared_stakes.iter().for_each(|shared| shared.set(model, factor(random)));
    }
}

impl Choice {
    fn new(model: &Model, state: StateId, events: Vec<EventId>) -> Option<Self> {
        let probabilities = events.iter().map(|&event| model.event(event).probability);
        let probabilities: Vec<_> = probabilities.chain([model.state(state).stop]).collect();
        let all = model.state(state).observations;
        // Counts that are not whole are only proportions, and say nothing of a sample's size.
        let is_whole = |share: &f64| (share * all - (share * all).round()).abs() <= 1e-9 * all;
        let observations = (all > 0.0 && probabilities.iter().all(is_whole)).then_some(all);
        let choice = Self { state, events, probabilities, observations };
        (choice.outcomes() > 1).then_some(choice)
    }

    pub fn outcomes(&self) -> usize {
        self.probabilities.iter().filter(|&&probability| probability > 0.0).count()
    }

    /// Gives the state probabilities in the proportions of `weights`.
    pub fn set(&self, model: &mut Model, weights: &[f64]) {
        let sum: f64 = weights.iter().sum();
        for (&event, weight) in self.events.iter().zip(weights) {
            model.set_probability(event, weight / sum);
        }
        model.set_stop(self.state, weights[self.events.len()] / sum);
    }
}

impl SharedStake {
    pub fn set(&self, model: &mut Model, factor: f64) {
        // About fifteen digits. An exact conversion would take longer than the scoring.
        let stake = self.stake * factor;
        let places = (15.0 - stake.log10()).clamp(0.0, 28.0) as i32;
        let digits = stake * 10_f64.powi(places);
        let impact = match digits < 1e18 {
            true => Decimal::new(digits.round() as i64, places as u32),
            false => Decimal::from_f64_retain(stake).unwrap_or(Decimal::MAX),
        };
        self.events.iter().for_each(|&event| model.set_impact(event, impact));
    }
}
