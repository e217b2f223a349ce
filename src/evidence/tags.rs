//! The confidence of each tag, such as a requirement.

use std::collections::BTreeMap;

use serde::Serialize;

use super::standing::Standing;
use super::status::Status;
use crate::score::AtRisk;

#[derive(Default, Serialize)]
pub(crate) struct Tag<'r> {
    pub tag: &'r str,
    /// Its share of the whole model.
    pub share: f64,
    /// The part of the tag's share that passed. `None` if the share is 0.
    pub confidence: Option<f64>,
    pub events: usize,
    pub passed: usize,
    pub failed: usize,
    pub flaky: usize,
    #[serde(flatten)]
    pub at_risk: AtRisk,
}

impl<'r> Status<'r> {
    pub(crate) fn tags(&self) -> Vec<Tag<'r>> {
        let (scores, mut tags) = (self.scores, BTreeMap::<&str, (Tag, f64, f64)>::new());
        for node in scores.scenarios.ids() {
            for name in scores.scenarios.event(node).tags() {
                let (tag, earned, failing) = tags.entry(name).or_default();
                tag.share += scores.gain(node);
                tag.events += 1;
                *failing += if self.ledger.is_failing(node) { scores.gain(node) } else { 0.0 };
                match self.ledger.standing(node) {
                    Standing::Passed | Standing::Assumed => {
                        tag.passed += 1;
                        *earned += scores.gain(node) * self.earned(node);
                    }
                    Standing::Failed => tag.failed += 1,
                    Standing::Flaky => tag.flaky += 1,
                    Standing::Untested => {}
                }
            }
        }
        let finish = |(name, (tag, earned, failing)): (_, (Tag<'r>, f64, f64))| Tag {
            tag: name,
            confidence: (tag.share > 0.0).then(|| earned / tag.share),
            at_risk: scores.at_risk(tag.share - earned, failing),
            ..tag
        };
        tags.into_iter().map(finish).collect()
    }
}
