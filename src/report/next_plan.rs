//! The plan and the sensitivity that `report` and `status --sensitivity` show.

use std::cell::OnceCell;

use super::sensitivity::{Sensitivity, Trust, Variation, nearest};
use crate::base::diagnostic::Diagnostic;
use crate::evidence::Status;
use crate::plan::{Care, Plan, PlanError, PlanOptions, plan};

pub(crate) struct NextPlan<'s> {
    status: &'s Status<'s>,
    pub request: PlanOptions,
    /// What was asked for or, where that is `unmet`, the nearest that can be had.
    pub plan: Option<Plan<'s>>,
    pub unmet: Option<Diagnostic>,
    variation: Variation,
    sensitivity: OnceCell<Sensitivity>,
}

impl<'s> NextPlan<'s> {
    pub fn new(
        status: &'s Status<'s>,
        request: PlanOptions,
        variation: Variation,
    ) -> Result<Self, PlanError> {
        let care = if request.asks_for_cases() { request.care } else { Care::Quick };
        let request = PlanOptions { care, ..request.or_most_of_the_rest(status.scores) };
        // A report is needed most when failures have put the target out of reach.
        let (plan, unmet) = match plan(status.scores, &request) {
            Err(PlanError::Unmet(why)) => {
                (nearest(status.scores, &request).ok(), Some(why.for_command()))
            }
            planned => (Some(planned?), None),
        };
        Ok(Self { status, request, plan, unmet, variation, sensitivity: OnceCell::new() })
    }

    /// The plan, if it has any case.
    pub(super) fn with_cases(&self) -> Option<&Plan<'s>> {
        self.plan.as_ref().filter(|plan| !plan.cases().is_empty())
    }

    pub fn trust(&self) -> Trust<'_> {
        let plan = self.plan.as_ref().map(|plan| (plan, &self.request));
        let sensitivity =
            self.sensitivity.get_or_init(|| Sensitivity::new(self.status, plan, self.variation));
        Trust { sensitivity, model: self.status.scores.scenarios.model }
    }
}
