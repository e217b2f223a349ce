//! What to do, and when to stop: at the criteria, else at break-even, else at the knee.

use serde::Serialize;

use crate::evidence::Status;
use crate::plan::{PlanError, PlanOptions, Target, Tradeoff};
use crate::project::Done;
use crate::report::NextPlan;
use crate::report::sensitivity::Variation;

pub(crate) struct Recommendation<'s> {
    pub(super) basis: Basis,
    /// The row of the curve that it takes.
    pub(super) row: usize,
    /// Whether new cases cannot meet the criteria, as things stand.
    pub(super) falls_short: bool,
    pub next: NextPlan<'s>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Basis {
    Criteria,
    BreakEven,
    Knee,
    /// The curve has no knee.
    Everything,
}

impl<'s> Recommendation<'s> {
    pub(super) fn new(
        status: &'s Status<'s>,
        done: Option<&Done>,
        curve: Option<&Tradeoff>,
        request: PlanOptions,
        variation: Variation,
    ) -> Result<Self, PlanError> {
        if let Some(done) = done.filter(|done| done.asks_for_confidence()) {
            let aim = done.aim(status, request);
            let next = NextPlan::new(status, aim.request, variation)?;
            let falls_short = !aim.warnings.is_empty() || next.unmet.is_some();
            return Ok(Self { basis: Basis::Criteria, row: 0, falls_short, next });
        }
        let (basis, row) = curve.map_or((Basis::Everything, 0), |curve| match curve.knee() {
            _ if curve.saving_and_price(&curve.rows[0]).is_some() && curve.rows.len() > 1 => {
                (Basis::BreakEven, curve.break_even().unwrap_or(0))
            }
            Some(knee) => (Basis::Knee, knee),
            None => (Basis::Everything, curve.rows.len() - 1),
        });
        // The same target gives the same plan as the row has.
        let target =
            curve.map_or(Target::Max, |it| it.rows[row].target.unwrap_or(Target::Share(0.0)));
        let next =
            NextPlan::new(status, PlanOptions { target: Some(target), ..request }, variation)?;
        Ok(Self { basis, row, falls_short: false, next })
    }
}
