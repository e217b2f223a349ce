//! What a gain is in: an event's tags stand for its features, and without tags its name does.

use super::words;
use crate::base::diagnostic::in_a_list;
use crate::base::ordered::IndexMap;
use crate::model::{Id, NodeId};
use crate::plan::{Contents, Tradeoff};
use crate::score::Scores;

const NAMED: usize = 3;

/// Each with what it gains, the most first.
pub(super) struct Features<'m>(pub Vec<(&'m str, f64)>);

impl<'m> Features<'m> {
    pub fn of(scores: &Scores<'m>, gains: impl IntoIterator<Item = (NodeId, f64)>) -> Self {
        let (scenarios, mut sums) = (&scores.scenarios, IndexMap::<&str, f64>::default());
        for (node, gain) in gains.into_iter().filter(|&(_, gain)| gain != 0.0) {
            let event = scenarios.event(node);
            let name = event.tags().is_empty().then(|| match event.unknown {
                true => "what nobody foresaw",
                false => scenarios.model.event_name(scenarios.node(node).event),
            });
            for feature in event.tags().iter().map(String::as_str).chain(name) {
                *sums.entry(feature).or_default() += gain;
            }
        }
        let mut features: Vec<_> = sums.into_iter().filter(|&(_, gain)| gain > 0.0).collect();
        features.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self(features)
    }

    pub fn of_plan(scores: &Scores<'m>, contents: &Contents) -> Self {
        Self::of(scores, contents.gains.iter().map(|&(node, gain)| (node, gain.into())))
    }

    /// What a row has more of than the row above.
    pub fn added_by(curve: &Tradeoff<'m>, row: usize) -> Self {
        let own = &curve.contents[row];
        let Some(above) = row.checked_sub(1).filter(|_| !curve.incremental) else {
            return Self::of_plan(curve.scores, own);
        };
        let mut more = vec![0.0_f32; curve.scores.scenarios.len()];
        for (contents, sign) in [(own, 1.0), (&curve.contents[above], -1.0)] {
            contents.gains.iter().for_each(|&(node, gain)| more[node.index()] += sign * gain);
        }
        // Gains are kept to seven digits, so less than that is the same pairs in another order.
        let is_real = |&(node, more): &(NodeId, f64)| more.abs() > 1e-5 * curve.scores.gain(node);
        let more = curve.scores.scenarios.ids().zip(more.into_iter().map(f64::from));
        Self::of(curve.scores, more.filter(is_real))
    }

    /// "payments, refunds, search and 4 more"
    pub fn in_words(&self) -> String {
        let shown = if self.0.len() == NAMED + 1 { NAMED + 1 } else { NAMED };
        let more = self.0.len().checked_sub(shown + 1).map(|rest| format!("{} more", rest + 1));
        in_a_list(self.0.iter().take(shown).map(|it| words::name(it.0)).chain(more))
    }
}
