//! The confidence earned: evidence weighed by the scores.

use std::sync::OnceLock;

use super::{Evidence, Ledger, Proof, Standing};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::model::NodeId;
use crate::score::{AtRisk, Ceiling, Contexts, Levels, Reach, Scores, TOLERANCE};

/// How a model's weight divides, by what the evidence proves.
///
/// [`confidence`](Self::confidence), [`failed`](Self::failed), [`flaky`](Self::flaky),
/// [`untested`](Self::untested), [`unknown`](Self::unknown) and
/// [`unassigned`](Self::unassigned) sum to 1.
#[derive(Debug)]
pub struct Status<'s> {
    pub(crate) scores: &'s Scores<'s>,
    pub(crate) ledger: Ledger,
    pub(crate) ceiling: Ceiling,
    contexts: Contexts,
    levels: OnceLock<Option<Levels>>,
}

/// Works out the confidence that some evidence earns.
///
/// # Errors
/// If an assumed id does not name a testable node.
pub fn status<'s>(scores: &'s Scores<'s>, evidence: &Evidence) -> Result<Status<'s>, Error> {
    let ledger = Ledger::new(&scores.scenarios, evidence)?;
    let reach = Reach::of_model(&scores.scenarios);
    let ceiling = Ceiling::new(scores, &reach, |node| ledger.has_test(node), &ledger.baseline);
    let (contexts, levels) = (scores.contexts(&ledger.passed), OnceLock::new());
    Ok(Status { scores, contexts, levels, ledger, ceiling })
}

impl Status<'_> {
    /// The share that passed. It is not the probability that the system has no faults.
    pub fn confidence(&self) -> f64 {
        self.scores.weighed(|node| self.earned(node))
    }

    /// The share of events that passed, then that of pairs, and at strength 3 that of triples.
    /// `None` for a tree or an unfolded model.
    pub fn by_strength(&self) -> Option<Vec<f64>> {
        self.levels().map(|levels| levels.shares().to_vec())
    }

    pub(crate) fn levels(&self) -> Option<Levels> {
        let is_passed = |node| self.ledger.is_passed(node);
        *self
            .levels
            .get_or_init(|| self.scores.levels(is_passed, &self.contexts, &self.ledger.passed))
    }

    /// The part of a node's gain that is in the confidence.
    pub(crate) fn earned(&self, node: NodeId) -> f64 {
        if self.ledger.is_passed(node) { self.contexts.part(self.scores, node) } else { 0.0 }
    }

    /// The share with an open failure, and no pass since.
    pub fn failed(&self) -> f64 {
        self.share(Standing::Failed)
    }

    /// The share that has an open failure, but passed in the same run or by another way since.
    pub fn flaky(&self) -> f64 {
        self.share(Standing::Flaky)
    }

    /// The share of known events that have neither a pass that counts nor an open failure. Above
    /// strength 1, it has the untested contexts of the events that passed too.
    pub fn untested(&self) -> f64 {
        self.scores.weighed(|node| self.part(node, Standing::Untested))
    }

    /// The share of the unknown classes.
    pub fn unknown(&self) -> f64 {
        self.ceiling.unknown
    }

    /// The share that `importance` gives to no event.
    pub fn unassigned(&self) -> f64 {
        self.ceiling.unassigned
    }

    /// The confidence with everything tested that can be.
    pub fn ceiling(&self) -> f64 {
        self.ceiling.value
    }

    /// The part of the confidence that rests on assumptions.
    pub fn assumed(&self) -> f64 {
        let is_assumed = |node| self.stands(node, Standing::Assumed);
        self.scores.confidence(is_assumed, &self.contexts)
    }

    /// The share that the suites cover, whether or not they were run.
    pub fn written(&self) -> f64 {
        let contexts = self.scores.contexts(&self.ledger.written);
        self.scores.confidence(|node| self.ledger.is_written(node), &contexts)
    }

    /// The events that make up [`failed`](Self::failed), the heaviest first.
    pub fn failed_events(&self) -> Vec<EventShare> {
        self.events(Standing::Failed)
    }

    /// The events that make up [`flaky`](Self::flaky), the heaviest first.
    pub fn flaky_events(&self) -> Vec<EventShare> {
        self.events(Standing::Flaky)
    }

    /// The events that make up [`untested`](Self::untested), the heaviest first.
    pub fn untested_events(&self) -> Vec<EventShare> {
        self.events(Standing::Untested)
    }

    /// Which evidence could not be credited, and why.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.ledger.warnings(&self.scores.scenarios)
    }

    pub(crate) fn at_risk(&self) -> AtRisk {
        let open = self.scores.weighed(|node| 1.0 - self.earned(node));
        self.scores.at_risk(open, self.failed() + self.flaky())
    }

    /// The part of the confidence that passed only on builds before the newest.
    pub(crate) fn carried(&self) -> f64 {
        let fresh = self.scores.contexts(&self.ledger.fresh);
        self.scores.weighed(|node| match self.ledger.proof(node) {
            proof if proof.standing != Standing::Passed => 0.0,
            proof if proof.weaknesses.carried => self.earned(node),
            _ => (self.earned(node) - fresh.part(self.scores, node)).max(0.0),
        })
    }

    /// The share of the nodes whose results have some property.
    pub(crate) fn share_where(&self, has: impl Fn(&Proof) -> bool) -> f64 {
        self.scores.weighed(|node| match self.ledger.proof(node) {
            // An assumption may stand where results have left a node untested.
            proof if !has(proof) || proof.standing != self.ledger.standing(node) => 0.0,
            proof if proof.standing == Standing::Passed => self.earned(node),
            _ => 1.0,
        })
    }

    fn share(&self, standing: Standing) -> f64 {
        self.scores.share(|node| self.stands(node, standing))
    }

    fn events(&self, standing: Standing) -> Vec<EventShare> {
        let scenarios = &self.scores.scenarios;
        let share = |node| self.scores.gain(node) * self.part(node, standing);
        let event = |node| EventShare { id: scenarios.id(node).into(), share: share(node) };
        let nodes = scenarios.ids().filter(|&node| self.part(node, standing) > TOLERANCE);
        let mut events: Vec<_> = nodes.map(event).collect();
        events.sort_by(|a, b| b.share.total_cmp(&a.share));
        events
    }

    /// The part of a node's gain that is failed, flaky or untested.
    pub(crate) fn part(&self, node: NodeId, standing: Standing) -> f64 {
        match standing == Standing::Untested && self.ledger.is_passed(node) {
            true => 1.0 - self.earned(node),
            false => self.stands(node, standing).into(),
        }
    }

    fn stands(&self, node: NodeId, standing: Standing) -> bool {
        self.ledger.standing(node) == standing && !self.scores.scenarios.event(node).unknown
    }
}

/// An event, and how much of the model's weight it has.
///
/// ```
/// use scentree::{Evidence, Model};
///
/// let model = Model::parse("{measure: risk, root: {events: [
///     {event: greet, impact: 1}, {event: pay, impact: 6}, {event: refund, impact: 3}]}}")?;
/// let scores = scentree::score(&model, &Default::default())?;
/// let status = scentree::status(&scores, &Evidence::default().assume("pay"))?;
///
/// let untested = status.untested_events();
/// assert_eq!(untested.iter().map(|it| it.id()).collect::<Vec<_>>(), ["refund", "greet"]);
/// assert!((untested[0].share() - 0.3).abs() < 1e-9);
/// assert!(status.failed_events().is_empty());
/// # Ok::<(), scentree::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EventShare {
    id: String,
    share: f64,
}

impl EventShare {
    /// The id by which [`Evidence::assume`] and the options of a plan name the event.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What the event adds to the confidence once it passes.
    pub fn share(&self) -> f64 {
        self.share
    }
}
