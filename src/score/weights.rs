//! Weights and gains under `importance` and `risk`.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::item::{Item, MAX_STRENGTH};
use super::learning;
use super::lookback::{Lookback, MAX_SMALL};
use super::stakes::Stakes;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::table::percent;
use crate::model::{IdVec, Measure, Model, NodeId, Scenarios};

/// Confidences this close are equal.
pub(crate) const TOLERANCE: f64 = 1e-9;

/// How to weigh a model. The default does as the model says.
#[derive(Clone, Debug, Default)]
pub struct ScoreOptions {
    measure: Option<Measure>,
    strength: Option<usize>,
}

impl ScoreOptions {
    /// Uses this measure in place of the model's.
    #[must_use]
    pub fn measure(mut self, measure: Measure) -> Self {
        self.measure = Some(measure);
        self
    }

    /// Credits events alone (1), their pairs too (2), or their triples as well (3), in place of
    /// the model's `strength`.
    #[must_use]
    pub fn strength(mut self, strength: usize) -> Self {
        self.strength = Some(strength);
        self
    }
}

/// A model with the confidence that testing each of its nodes would add.
#[derive(Debug)]
pub struct Scores<'m> {
    pub(crate) scenarios: Scenarios<'m>,
    pub(crate) stakes: Stakes,
    measure: Measure,
    /// As it was asked for, even where it changes nothing.
    pub(crate) asked_strength: usize,
    lookback: OnceLock<Lookback>,
    /// Empty unless the system learns.
    path_lengths: IdVec<NodeId, Option<f64>>,
    /// Empty under `risk`.
    nifs: IdVec<NodeId, f64>,
    weights: IdVec<NodeId, f64>,
    total: f64,
}

/// Weighs the events of a model.
///
/// # Errors
/// If nothing in the model has any weight, if it unfolds into too many nodes, or if the strength is
/// not 1, 2 or 3.
pub fn score<'m>(model: &'m Model, options: &ScoreOptions) -> Result<Scores<'m>, Error> {
    let measure = options.measure.unwrap_or(model.measure);
    let scenarios = Scenarios::new(model, measure)?;
    let strength = options.strength.unwrap_or(model.strength);
    check_strength(&scenarios, strength)?;
    let mut scores = Scores {
        asked_strength: strength,
        lookback: OnceLock::new(),
        stakes: Stakes::new(model, measure),
        path_lengths: if model.learning {
            learning::path_lengths(&scenarios)
        } else {
            IdVec::default()
        },
        scenarios,
        measure,
        nifs: IdVec::default(),
        weights: IdVec::default(),
        total: 0.0,
    };
    if measure == Measure::Importance {
        scores.nifs = scores.normalised_importance_factors();
    }
    // With the NIF this is the increase in confidence, IC, of equation 5.
    let weight = |node| {
        let factor = scores.nif(node).unwrap_or_else(|| scores.importance_factor(node));
        factor * scores.scenarios.node(node).frequency
    };
    scores.weights = scores.scenarios.ids().map(weight).collect();
    scores.total = scores.weights.iter().sum();
    if scores.total == 0.0 {
        let help = match measure {
            Measure::Importance => {
                "give events an `impact` or a `utility` that changes, or use `measure: risk`"
            }
            Measure::Risk => "give an event that can happen an `impact` above 0",
        };
        let error = Diagnostic::error("nothing is at stake in this model: every weight is 0");
        return Err(model.about(error.with_help(help)).into());
    }
    Ok(scores)
}

fn check_strength(scenarios: &Scenarios, strength: usize) -> Result<(), Diagnostic> {
    if !(1..=MAX_STRENGTH).contains(&strength) {
        return Err(Diagnostic::error(format!("the strength is {strength}, not 1, 2 or 3")));
    }
    let walkable = scenarios.weighed();
    if strength == 3 && walkable.has_copies && walkable.place_count > MAX_SMALL {
        let error = Diagnostic::error(format!(
            "the variables make {} situations, and strength 3 takes at most {MAX_SMALL}",
            walkable.place_count
        ));
        return Err(scenarios.model.about(error.with_help("use strength 2")));
    }
    Ok(())
}

impl<'m> Scores<'m> {
    /// The measure that was used.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The id of each node, with the confidence that testing it adds.
    pub fn gains(&self) -> impl Iterator<Item = (Cow<'m, str>, f64)> {
        self.scenarios.ids().map(|node| (self.scenarios.id(node), self.gain(node)))
    }

    /// How many levels the confidence is the mean of. In a tree, all levels are the same.
    #[inline]
    pub(crate) fn strength(&self) -> usize {
        if self.scenarios.is_tree() { 1 } else { self.asked_strength }
    }

    #[inline]
    pub(super) fn lookback(&self) -> &Lookback {
        self.lookback.get_or_init(|| Lookback::new(&self.scenarios))
    }

    /// The sum of all weights.
    pub(crate) fn total(&self) -> f64 {
        self.total
    }

    /// The published sum of ICs is not bounded by 1, so a sum above 1 becomes the divisor.
    fn divisor(&self) -> f64 {
        match self.measure {
            Measure::Importance => self.total.max(1.0),
            Measure::Risk => self.total,
        }
    }

    pub(crate) fn weight(&self, node: NodeId) -> f64 {
        self.weights[node]
    }

    pub(crate) fn gain(&self, node: NodeId) -> f64 {
        self.weight(node) / self.divisor()
    }

    /// The overall confidence of a set of nodes (equation 6).
    pub(crate) fn share(&self, includes: impl Fn(NodeId) -> bool) -> f64 {
        let nodes = self.scenarios.ids().filter(|&node| includes(node));
        nodes.fold(0.0, |sum, node| sum + self.weight(node)) / self.divisor()
    }

    /// The confidence with a part of each node's gain.
    pub(crate) fn weighed(&self, part: impl Fn(NodeId) -> f64) -> f64 {
        self.scenarios.ids().fold(0.0, |sum, node| sum + self.weight(node) * part(node))
            / self.divisor()
    }

    /// The share that `importance` gives to no node.
    pub(crate) fn unassigned(&self) -> f64 {
        1.0 - self.total / self.divisor()
    }

    /// For a tree whose ceiling is low only because `importance` is the default.
    pub(crate) fn advice_on_the_measure(&self) -> Option<Diagnostic> {
        let model = self.scenarios.model;
        (!model.names_its_measure && self.unassigned() > 0.05).then(|| {
            let most = percent(1.0 - self.unassigned());
            let message = format!(
                "this tree names no measure, so `importance` weighs it, and no test can take it above {most}"
            );
            model.about(Diagnostic::warning(message).with_help(
                "you probably want `measure: risk`, under which the events' shares sum to 100%; \
                 `measure: importance` keeps this one",
            ))
        })
    }

    pub(crate) fn stake(&self, node: NodeId) -> f64 {
        self.stakes.of(self.scenarios.node(node).event)
    }

    pub(crate) fn path_length(&self, node: NodeId) -> Option<f64> {
        *self.path_lengths.get(node)?
    }

    /// IF (equations 2 and 3).
    pub(crate) fn importance_factor(&self, node: NodeId) -> f64 {
        self.stake(node) * self.learning_factor(node)
    }

    pub(crate) fn learning_factor(&self, node: NodeId) -> f64 {
        learning::factor(self.path_length(node))
    }

    pub(crate) fn nif(&self, node: NodeId) -> Option<f64> {
        self.nifs.get(node).copied()
    }

    /// NIF (equation 4): each IF over the sum of its siblings' and its own.
    fn normalised_importance_factors(&self) -> IdVec<NodeId, f64> {
        let parent = |node| self.scenarios.node(node).from;
        let mut sums = IdVec::filled(0.0, self.scenarios.place_count());
        self.scenarios.ids().for_each(|node| sums[parent(node)] += self.importance_factor(node));
        let normalised = |node| match sums[parent(node)] {
            0.0 => 0.0,
            sum => self.importance_factor(node) / sum,
        };
        self.scenarios.ids().map(normalised).collect()
    }
}

impl Scores<'_> {
    /// What an item adds to the confidence, which is the mean of the levels.
    #[inline]
    pub(crate) fn item_gain(&self, item: Item) -> f64 {
        self.gain(item.last) * self.item_part(item) / self.strength() as f64
    }

    /// The part of its last event's gain that an item has at its own level.
    #[inline]
    pub(crate) fn item_part(&self, item: Item) -> f64 {
        match item.before() {
            [None, _] => 1.0,
            [Some(first), None] => self.lookback().pair(&self.scenarios, first, item.last),
            [Some(middle), Some(first)] => {
                self.lookback().triple(&self.scenarios, first, middle, item.last)
            }
        }
    }
}
