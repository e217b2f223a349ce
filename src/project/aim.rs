//! From `done` to a request for a plan.

use super::done::Done;
use crate::base::diagnostic::Diagnostic;
use crate::base::table::percent;
use crate::evidence::Status;
use crate::model::{IdVec, NodeId};
use crate::plan::{Outlook, PlanOptions, Target};
use crate::score::{Scores, TOLERANCE};

pub(crate) struct Aim {
    pub request: PlanOptions,
    /// Whether the request needs a new case.
    pub(super) needs_cases: bool,
    /// The criteria that new cases cannot meet, as things stand.
    pub warnings: Vec<Diagnostic>,
}

impl Done {
    /// Adds the criteria to `request`, as far as new cases can meet them. An event that fails has its
    /// case already, and is counted on to be mended, unless `done` allows failures. Without
    /// criteria, it asks for all that can be tested.
    pub fn aim(&self, status: &Status, mut request: PlanOptions) -> Aim {
        let Ok(all) = Outlook::new(status.scores, &request) else {
            // The plan itself will say what is wrong.
            return Aim { request: request.target_max(), needs_cases: true, warnings: Vec::new() };
        };
        if !self.asks_for_confidence() {
            let needs_cases = all.attainable > all.baseline + TOLERANCE;
            return Aim { request: request.or_everything(), needs_cases, warnings: Vec::new() };
        }
        let will_be_mended =
            |node| !self.allows_failures() && !status.ledger.proof(node).failures.is_empty();
        let is_counted = |node| status.ledger.is_baseline(node) || will_be_mended(node);
        let (mut warnings, given) = (Vec::new(), request.must.len());
        let mut fall_short = |what: &str, wanted: f64, most: f64| {
            let (wanted, most) = (percent(wanted), percent(most));
            let message = format!("`done` asks for {wanted}{what}, and only {most} can be planned");
            let help = "the rest fails, lies behind a failure, or cannot be tested";
            warnings.push(Diagnostic::warning(message).with_help(help));
        };
        let (wanted, mended) =
            (self.confidence.unwrap_or(0.0), status.scores.share(will_be_mended));
        // A target above the ceiling stays, since no mending will ever meet it.
        let is_possible = wanted <= all.ceiling + TOLERANCE;
        let target =
            if is_possible { (wanted - mended).clamp(0.0, all.attainable) } else { wanted };
        request.target = Some(Target::Share(target.min(1.0)));
        if target + mended < wanted - TOLERANCE {
            fall_short("", wanted, target + mended);
        }
        for (tag, wanted) in &self.tags {
            let (nodes, reached) =
                heaviest_of_tag(status.scores, (tag, *wanted), is_counted, &all.is_addable);
            request.must.extend(nodes.into_iter().map(|it| status.scores.scenarios.id(it).into()));
            if reached < wanted - TOLERANCE {
                fall_short(&format!(" of the tag `{tag}`"), *wanted, reached);
            }
        }
        let needs_cases =
            is_possible && target > all.baseline + TOLERANCE || request.must.len() > given;
        Aim { request, needs_cases, warnings }
    }
}

/// The fewest new events that bring a tag to `wanted`, and where they bring it.
fn heaviest_of_tag(
    scores: &Scores,
    (tag, wanted): (&str, f64),
    is_counted: impl Fn(NodeId) -> bool,
    addable: &IdVec<NodeId, bool>,
) -> (Vec<NodeId>, f64) {
    let has_tag = |&node: &NodeId| scores.scenarios.event(node).tags().iter().any(|it| it == tag);
    let mut nodes: Vec<_> = scores.scenarios.ids().filter(has_tag).collect();
    nodes.sort_by(|&a, &b| scores.gain(b).total_cmp(&scores.gain(a)));
    let whole: f64 = nodes.iter().map(|&node| scores.gain(node)).sum();
    let part =
        |node| if whole > 0.0 { scores.gain(node) / whole } else { 1.0 / nodes.len() as f64 };
    let mut reached = nodes.iter().filter(|&&it| is_counted(it)).map(|&it| part(it)).sum();
    let mut chosen = Vec::new();
    for &node in nodes.iter().filter(|&&node| addable[node]) {
        if reached < wanted - TOLERANCE {
            reached += part(node);
            chosen.push(node);
        }
    }
    (chosen, reached)
}
