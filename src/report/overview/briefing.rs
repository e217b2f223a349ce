//! All that the report works out, once for all its formats.

use super::failures::Failures;
use super::recommendation::Recommendation;
use crate::base::diagnostic::Diagnostic;
use crate::evidence::Status;
use crate::model::Work;
use crate::plan::{Care, PlanError, PlanOptions, Tradeoff, TradeoffOptions, tradeoff};
use crate::project::{Criterion, Done, Snapshot, Trend};
use crate::report::NextPlan;
use crate::report::sensitivity::Variation;

/// The first page says what these buy.
const OFFERED_DAYS: [u32; 3] = [1, 2, 5];

pub(crate) struct Briefing<'s> {
    pub status: &'s Status<'s>,
    /// What `--baseline` earns.
    pub(super) earlier: Option<&'s Status<'s>>,
    pub(super) criteria: Vec<Criterion>,
    /// It ends with today, unless the newest snapshot is today's figures already.
    pub(super) trend: Trend,
    pub(super) failures: Failures,
    pub(super) curve: Option<Tradeoff<'s>>,
    /// The plans for some days' work, where not all fits into them.
    pub(super) offers: Option<Tradeoff<'s>>,
    pub recommendation: Recommendation<'s>,
}

/// What a report is made from, beside the status.
pub(crate) struct Sources<'a, 's> {
    pub earlier: Option<&'s Status<'s>>,
    pub done: Option<&'a Done>,
    pub snapshots: Vec<Snapshot>,
    /// The evidence, the constraints and the costs.
    pub request: &'a PlanOptions,
    pub variation: Variation,
}

impl<'s> Briefing<'s> {
    pub fn new(status: &'s Status<'s>, sources: Sources<'_, 's>) -> Result<Self, PlanError> {
        let Sources { earlier, done, snapshots, request, variation } = sources;
        let request = PlanOptions { care: Care::Quick, ..request.without_goal() };
        // Whatever keeps the curve from being made keeps the plan too, and is reported for that.
        let curve = tradeoff(status.scores, &request, &TradeoffOptions::default()).ok();
        let snapshots = earlier.map_or(snapshots, |it| vec![Snapshot::of("the baseline", it, &[])]);
        Ok(Self {
            status,
            earlier,
            criteria: done.map_or(Vec::new(), |done| done.criteria(status)),
            trend: Trend::up_to(status, snapshots),
            failures: Failures::new(status),
            offers: curve.as_ref().and_then(|curve| offers(curve, &request)),
            recommendation: Recommendation::new(status, done, curve.as_ref(), request, variation)?,
            curve,
        })
    }

    /// What could not be credited or planned.
    pub fn warnings(&self, shown: &NextPlan) -> Vec<Diagnostic> {
        let mut warnings = [self.status.warnings(), self.status.ledger.gaps.warnings()].concat();
        for warning in shown.plan.iter().flat_map(|plan| plan.warnings()) {
            let is_new = warnings.iter().all(|known| known.message() != warning.message());
            warnings.extend(is_new.then(|| warning.clone()));
        }
        warnings
    }
}

fn offers<'s>(curve: &Tradeoff<'s>, request: &PlanOptions) -> Option<Tradeoff<'s>> {
    let most = curve.rows.last()?.cost;
    let budgets = OFFERED_DAYS.iter().filter_map(|&it| curve.costs.of_time(Work::days(it)).ok());
    let budgets: Vec<_> = budgets.filter(|&budget| budget < most).collect();
    let shape = (!budgets.is_empty()).then(|| TradeoffOptions { budgets, ..Default::default() })?;
    tradeoff(curve.scores, request, &shape).ok()
}
