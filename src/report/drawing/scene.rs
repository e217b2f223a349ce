//! What a picture of a model says about each node, on a page or in SVG.

use foldhash::HashMap;
use rust_decimal::Decimal;

use crate::base::diagnostic::{counted, excerpt};
use crate::base::format::number::to_f64;
use crate::base::table::{figure, percent};
use crate::evidence::{Standing, Status};
use crate::model::{Model, NodeId, Scenarios, Stake, StateId};
use crate::plan::Plan;

/// Longer names are cut, which bounds the size of a page.
pub(super) const MAX_CHARS: usize = 160;

pub(crate) struct Scene<'s> {
    pub(super) status: &'s Status<'s>,
    /// The numbers of the planned cases that pass each node.
    cases: HashMap<NodeId, Vec<usize>>,
}

impl<'s> Scene<'s> {
    pub fn new(status: &'s Status<'s>, plan: Option<&Plan>) -> Self {
        let mut cases = HashMap::<_, Vec<_>>::default();
        for (number, case) in (1..).zip(plan.map_or(&[][..], Plan::cases)) {
            for &(node, _) in &case.steps {
                let numbers = cases.entry(node).or_default();
                numbers.extend((numbers.last() != Some(&number)).then_some(number));
            }
        }
        Self { status, cases }
    }

    pub(super) fn scenarios(&self) -> &'s Scenarios<'s> {
        &self.status.scores.scenarios
    }

    pub(super) fn model(&self) -> &'s Model {
        self.scenarios().model
    }

    pub(super) fn standing(&self, node: NodeId) -> Standing {
        self.status.ledger.standing(node)
    }

    pub(super) fn is_failing(&self, node: NodeId) -> bool {
        self.status.ledger.is_failing(node)
    }

    pub(super) fn is_chosen(&self, node: NodeId) -> bool {
        self.cases.contains_key(&node) || self.awaits_run(node)
    }

    fn awaits_run(&self, node: NodeId) -> bool {
        self.status.ledger.is_written(node) && self.standing(node) == Standing::Untested
    }

    pub(super) fn word(&self, node: NodeId) -> &'static str {
        if self.scenarios().event(node).unknown { "unknown" } else { self.standing(node).word() }
    }

    pub(super) fn name(&self, node: NodeId) -> String {
        excerpt(self.model().event_name(self.scenarios().node(node).event), MAX_CHARS)
    }

    /// The event's id, unless it just ends with the event's name.
    pub(super) fn own_id(&self, node: NodeId) -> Option<String> {
        let event = self.scenarios().node(node).event;
        let id = self.model().event_id(event);
        (!id.ends_with(self.model().event_name(event))).then(|| excerpt(&id, MAX_CHARS))
    }

    pub(super) fn state_after(&self, node: NodeId) -> StateId {
        self.model().ends(self.scenarios().node(node).event).1
    }

    pub(super) fn state_name(&self, state: StateId) -> Option<String> {
        self.model().state_name(state).map(|name| excerpt(name, MAX_CHARS))
    }

    /// `None` if the utility is 0 both here and in the state `before`.
    pub(super) fn utility(&self, state: StateId, before: Option<StateId>) -> Option<String> {
        let utility = |state| self.model().state(state).utility;
        let is_nonzero =
            [Some(state), before].into_iter().flatten().any(|it| !utility(it).is_zero());
        is_nonzero.then(|| format!("utility {}", number(utility(state))))
    }

    pub(super) fn stop(&self, state: StateId) -> Option<String> {
        let stop = self.model().state(state).stop;
        (stop > 0.0 && stop < 1.0).then(|| format!("stops {}", percent(stop)))
    }

    /// The probability, with the impact where there is one; and the gain.
    pub(super) fn figures(&self, node: NodeId) -> [String; 2] {
        let event = self.scenarios().event(node);
        let impact = match event.stake {
            Stake::Impact(impact) => format!(", impact {}", number(impact)),
            _ => String::new(),
        };
        let gain = percent(self.status.scores.gain(node));
        [format!("p {}{impact}", figure(event.probability)), format!("share {gain}")]
    }

    /// Says which planned cases take the node, or that it is written or skipped.
    pub(super) fn choice(&self, node: NodeId) -> Option<String> {
        match self.cases.get(&node).map(Vec::as_slice) {
            Some([number]) => Some(format!("in case {number}")),
            Some([first, second]) => Some(format!("in cases {first} and {second}")),
            Some(numbers) => Some(format!("in {}", counted(numbers.len(), "case"))),
            None if self.awaits_run(node) => Some("written".into()),
            None => self.scenarios().event(node).skip.then(|| "skipped".into()),
        }
    }
}

fn number(value: Decimal) -> String {
    if value.scale() <= 4 { value.normalize().to_string() } else { figure(to_f64(value)) }
}
