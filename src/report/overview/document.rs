//! The report for programs: the documents of `status`, `tradeoff` and `plan` in one, and the
//! answers of the first page.

use serde::Serialize;
use serde_json::{Value, json};

use super::changes::{self, Changes};
use super::{Overview, advice, assumptions, failures};
use crate::base::page::Report;
use crate::evidence::Timing;
use crate::project::Change;
use crate::report::PlanReport;
use crate::report::project::WithDone;

#[derive(Serialize)]
struct Document<'r> {
    #[serde(flatten)]
    status: Value,
    build: Option<&'r str>,
    ready: Option<bool>,
    verdict: String,
    recommendation: advice::Document,
    failures: Vec<failures::Row>,
    trend: Option<Change>,
    tradeoff: Option<Value>,
    budgets: Option<Value>,
    plan: Option<Value>,
    changes: Option<changes::Document>,
    sensitivity: Value,
    assumptions: Vec<String>,
    timings: &'r [Timing],
}

pub(super) fn of<'r>(overview: &'r Overview) -> impl Serialize + use<'r> {
    let (briefing, status) = (overview.briefing, overview.briefing.status);
    let plan = |plan| json!(PlanReport { plan, explanations: Vec::new() }.document());
    let verdict = briefing.verdict();
    Document {
        status: json!(WithDone { report: status, criteria: &briefing.criteria }.document()),
        build: status.ledger.newest_build(),
        ready: verdict.is_ready,
        verdict: verdict.text,
        recommendation: briefing.recommendation_document(overview.precision()),
        failures: briefing.failures.document(status),
        trend: briefing.trend.0.last().and_then(|(_, change)| *change),
        tradeoff: briefing.curve.as_ref().map(|curve| json!(curve.document())),
        budgets: briefing.offers.as_ref().map(|offers| json!(offers.document())),
        plan: overview.next.plan.as_ref().map(plan),
        changes: overview.changes().as_ref().map(Changes::document),
        sensitivity: overview.next.trust().document(),
        assumptions: assumptions::list(overview),
        timings: &status.ledger.timings,
    }
}
