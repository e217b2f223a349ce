//! When testing is done.

use crate::base::diagnostic::Diagnostic;
use crate::base::format::number::to_f64;
use crate::base::format::{Node, fields};
use crate::evidence::Status;
use crate::model::Model;
use crate::score::TOLERANCE;

#[derive(Default)]
pub(crate) struct Done {
    pub(super) confidence: Option<f64>,
    pub(super) tags: Vec<(String, f64)>,
    /// Of the events with an open failure, flaky ones included.
    failed: Option<Limit>,
}

#[derive(Clone, Copy)]
pub(crate) enum Limit {
    Share(f64),
    Events(usize),
}

/// One line of `done`, held against a status.
pub(crate) struct Criterion {
    /// `confidence`, `tag:NAME` or `failed`.
    pub name: String,
    pub is_a_maximum: bool,
    pub wanted: Limit,
    pub actual: Limit,
    pub is_met: bool,
}

impl Limit {
    pub fn number(self) -> f64 {
        match self {
            Self::Share(share) => share,
            Self::Events(count) => count as f64,
        }
    }
}

impl Criterion {
    /// The confidence that it asks of the whole model, if that is above `level`.
    pub fn confidence_above(&self, level: f64) -> Option<f64> {
        Some(self.wanted.number()).filter(|&it| self.name == "confidence" && it > level + TOLERANCE)
    }
}

impl Done {
    pub(super) fn read(node: Node) -> Self {
        fields!(node, "`done`" => confidence, tags, failed);
        let share = |node: Node| node.share().map(to_f64);
        let tag = |(name, node): (&str, _)| {
            Some((name.strip_prefix("tag:").unwrap_or(name).trim().to_owned(), share(node)?))
        };
        Self {
            confidence: confidence.and_then(share),
            tags: tags.into_iter().flat_map(Node::entries).filter_map(tag).collect(),
            failed: failed.and_then(|node| match node.scalar().map(str::parse) {
                Some(Ok(count)) => Some(Limit::Events(count)),
                _ => share(node).map(Limit::Share),
            }),
        }
    }

    /// Whether it says how much has to pass, and not only how much may fail.
    pub fn asks_for_confidence(&self) -> bool {
        self.confidence.is_some() || !self.tags.is_empty()
    }

    pub(super) fn allows_failures(&self) -> bool {
        self.failed.is_some_and(|limit| !matches!(limit, Limit::Events(0) | Limit::Share(0.0)))
    }

    /// A misspelt tag would be a criterion that nothing can meet or miss.
    pub(super) fn check(&self, model: &Model) -> Result<(), Diagnostic> {
        self.tags.iter().try_for_each(|(tag, _)| model.tagged(tag).map(drop))
    }

    pub fn criteria(&self, status: &Status) -> Vec<Criterion> {
        let at_least = |name, wanted: f64, actual: f64| Criterion {
            name,
            is_a_maximum: false,
            wanted: Limit::Share(wanted),
            actual: Limit::Share(actual),
            is_met: actual >= wanted - TOLERANCE,
        };
        let whole =
            self.confidence.map(|it| at_least("confidence".into(), it, status.confidence()));
        let tags = if self.tags.is_empty() { Vec::new() } else { status.tags() };
        let of_tag = |(name, wanted): &(String, f64)| {
            let tag = tags.iter().find(|it| it.tag == name);
            // Events that weigh nothing count one each.
            let actual = tag.map(|it| it.confidence.unwrap_or(it.passed as f64 / it.events as f64));
            at_least(format!("tag:{name}"), *wanted, actual.unwrap_or(0.0))
        };
        let failed = self.failed.map(|wanted| {
            let is_open = |&node: &_| status.ledger.is_failing(node);
            let count = status.scores.scenarios.ids().filter(is_open).count();
            let share = status.failed() + status.flaky();
            let (actual, is_met) = match wanted {
                Limit::Events(most) => (Limit::Events(count), count <= most),
                Limit::Share(most) => (Limit::Share(share), share <= most + TOLERANCE),
            };
            Criterion { name: "failed".into(), is_a_maximum: true, wanted, actual, is_met }
        });
        whole.into_iter().chain(self.tags.iter().map(of_tag)).chain(failed).collect()
    }
}
