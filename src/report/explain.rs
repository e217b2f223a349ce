//! Why an event is in a plan, or what it would cost to add.

use serde::Serialize;

use crate::base::diagnostic::{counted, some_of};
use crate::base::page::{Block, priced, status_word};
use crate::base::table::percent;
use crate::evidence::Standing;
use crate::plan::{Alternative, Explanation, Plan, Role};

#[derive(Serialize)]
pub(super) struct ExplanationRow<'e> {
    id: &'e str,
    gain: f64,
    role: &'static str,
    cases: &'e [String],
    /// The best plan without a planned event, or with one that was left out.
    alternative: Option<AlternativePlan>,
}

#[derive(Serialize)]
struct AlternativePlan {
    confidence: f64,
    cost: f64,
    cases: usize,
    status: &'static str,
}

impl<'e> From<&'e Explanation> for ExplanationRow<'e> {
    fn from(Explanation { id, gain, role }: &'e Explanation) -> Self {
        let (role, cases, alternative) = match role {
            Role::Planned { cases, without, .. } => ("planned", &cases[..], *without),
            Role::Left { with } => ("left_out", &[][..], *with),
            Role::Tested(_) => ("tested", &[][..], None),
            Role::Untestable(_) => ("untestable", &[][..], None),
        };
        let alternative = alternative.map(|Alternative { cost, confidence, cases, is_optimal }| {
            AlternativePlan { confidence, cost, cases, status: status_word(is_optimal) }
        });
        Self { id, gain: *gain, role, cases, alternative }
    }
}

pub(super) fn block(Explanation { id, gain, role }: &Explanation, plan: &Plan) -> Block {
    let mut facts = vec![("Event", format!("`{id}`, with a share of {}", percent(*gain)))];
    match role {
        Role::Planned { cases, required_by, without } => {
            facts.push(("In the plan", format!("yes, in {}", some_of(cases, cases.len()))));
            if !required_by.is_empty() {
                facts.push(("Asked for by", required_by.join(", ")));
            }
            facts.push(("Without it", compare(*without, plan)));
        }
        Role::Left { with } => {
            facts.extend([("In the plan", "no".to_owned()), ("With it", compare(*with, plan))]);
        }
        Role::Tested(standing) => {
            let reason = match standing {
                Standing::Untested => "a suite covers it already",
                Standing::Assumed => "it is assumed to pass",
                Standing::Passed => "it has passed",
                Standing::Failed => "it has a test, which fails",
                Standing::Flaky => "it has a test, which is flaky",
            };
            facts.push(("In the plan", format!("not anew: {reason}")));
            if plan.scores.strength() > 1 && !matches!(standing, Standing::Failed | Standing::Flaky)
            {
                facts.push(("In context", "cases may still take it after other events".into()));
            }
        }
        Role::Untestable(reason) => facts.push(("In the plan", format!("no: {reason}"))),
    }
    Block::Facts(facts)
}

fn compare(alternative: Option<Alternative>, plan: &Plan) -> String {
    let Some(other) = alternative else { return "no plan was found that meets the request".into() };
    let priced = |cost: f64| priced(cost, plan.costs.unit.as_deref());
    let change = match other.cost - plan.cost() {
        0.0 => "the same".to_owned(),
        more if more > 0.0 => format!("{} more", priced(more)),
        less => format!("{} less", priced(-less)),
    };
    format!(
        "the best plan{} costs {} ({change}) and gives {} ({:+.2} points) in {}",
        if other.is_optimal { "" } else { " found" },
        priced(other.cost),
        percent(other.confidence),
        (other.confidence - plan.confidence()) * 100.0,
        counted(other.cases, "case"),
    )
}
