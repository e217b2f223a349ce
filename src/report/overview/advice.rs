//! The recommendation in words.

use serde::Serialize;

use super::recommendation::{Basis, Recommendation};
use super::{Briefing, failures};
use crate::base::diagnostic::{capitalised, counted};
use crate::base::table::figure;
use crate::evidence::Standing;
use crate::plan::Tradeoff;
use crate::report::words::{self, Precision};
use crate::score::TOLERANCE;

#[derive(Serialize)]
pub(super) struct Document {
    basis: Basis,
    text: String,
    cases: usize,
    cost: f64,
    confidence: Option<f64>,
}

impl Briefing<'_> {
    pub(super) fn recommendation_document(&self, precision: Precision) -> Document {
        let plan = self.recommendation.next.plan.as_ref();
        Document {
            basis: self.recommendation.basis,
            text: self.advice(precision),
            cases: plan.map_or(0, |plan| plan.cases().len()),
            cost: plan.map_or(0.0, |plan| plan.cost()),
            confidence: plan.map(|plan| plan.confidence()),
        }
    }

    /// The steps, where they lead, and why to stop there.
    pub(super) fn advice(&self, precision: Precision) -> String {
        let (status, next) = (self.status, &self.recommendation.next);
        let is_met = self.recommendation.basis == Basis::Criteria
            && self.criteria.iter().all(|it| it.is_met);
        let is_incomplete = status.ledger.gaps.any();
        let mending = match self.failures.count {
            0 => None,
            1 => Some("mend the failure".to_owned()),
            count => Some(format!("mend the {count} failures")),
        };
        if is_met && !is_incomplete && status.assumed() == 0.0 {
            let rest = mending.map_or(String::new(), |it| format!(" It remains to {it}."));
            return format!(
                "Stop testing, since the criteria are met.{rest}{}",
                self.gravest_untested()
            );
        }
        let waiting = next.plan.as_ref().map_or(0.0, |plan| plan.baseline() - status.confidence());
        let cases =
            next.with_cases().map(|it| words::new_cases(it.cases().len(), it.cost(), &it.costs));
        let steps = [
            is_incomplete.then(|| "finish the newest run".into()),
            (status.assumed() > 0.0).then(|| "test what is only assumed to pass".into()),
            mending,
            (waiting > TOLERANCE)
                .then(|| "run the cases that exist and have no current pass".into()),
            cases.map(|cases| format!("write {cases}")),
        ];
        let steps: Vec<_> = steps.into_iter().flatten().collect();
        if steps.is_empty() {
            return format!("Write no new cases. {}", self.reason(precision, false));
        }
        // Mending is sure to return a failed event, but none of its contexts.
        let mended = self.failures.share / status.scores.strength() as f64;
        let after =
            next.plan.as_ref().map(|plan| (plan.confidence() + mended).min(status.ceiling()));
        let after = after.filter(|&after| after > status.confidence() + TOLERANCE);
        let outcome = after.map_or(String::new(), |after| {
            let checkable = next.plan.as_ref().map_or(after, |it| after.min(it.checkable + mended));
            match [after, checkable].map(|it| precision.confidence(it)) {
                [after, checkable] if after == checkable => format!(" If all pass, the confidence is {after}."),
                [after, checkable] => format!(
                    " If all pass, the confidence is {checkable}, and {after} once every step has a check."
                ),
            }
        });
        let reason = self.reason(precision, next.with_cases().is_some());
        format!("{}.{outcome} {reason}", capitalised(&steps.join(", then ")))
    }

    /// Rare events can stay below any criterion, however grave they are.
    fn gravest_untested(&self) -> String {
        let (scores, ledger, scenarios) =
            (self.status.scores, &self.status.ledger, &self.status.scores.scenarios);
        let known = scenarios.ids().filter(|&it| !scenarios.event(it).unknown);
        let highest = known.clone().map(|it| scores.stake(it)).fold(0.0, f64::max);
        let differ = known.clone().any(|it| scores.stake(it) < highest);
        let is_open = |&it: &_| {
            differ && scores.stake(it) == highest && ledger.standing(it) == Standing::Untested
        };
        let mut open = known.filter(is_open);
        let Some(first) = open.next() else { return String::new() };
        let others = match open.count() {
            0 => String::new(),
            count => format!(", and for {}", counted(count, "more such event")),
        };
        format!(
            " Yet no test has passed for {}, which has the highest stake{others}.",
            failures::place(self.status, first)
        )
    }

    fn reason(&self, precision: Precision, has_cases: bool) -> String {
        let Recommendation { basis, row, falls_short, .. } = self.recommendation;
        let is_blocked = self.failures.blocks > TOLERANCE;
        let again = "Plan again after the mending, since it unblocks more to test.";
        let too_high =
            self.criteria.iter().find_map(|it| it.confidence_above(self.status.ceiling()));
        match (basis, &self.curve) {
            (Basis::Criteria, _) if too_high.is_some() => format!(
                "No testing can meet the criteria, since only {} can be tested.",
                precision.confidence(self.status.ceiling())
            ),
            (Basis::Criteria, _) if falls_short && self.failures.count > 0 => again.into(),
            (Basis::Criteria, _) if falls_short => {
                "The criteria ask for more than can be tested.".into()
            }
            (Basis::Criteria, _) => "Stop when the criteria are met.".into(),
            (_, None) => "No plan could be made; the reason is below.".into(),
            (_, Some(curve)) if row + 1 == curve.rows.len() && is_blocked => again.into(),
            (Basis::BreakEven, Some(curve)) => break_even(curve, row),
            (Basis::Knee, Some(curve)) => {
                let [first, knee, top] = [0, row, curve.rows.len() - 1].map(|at| curve.rows[at]);
                let before = knee.cost / (knee.confidence - first.confidence);
                let times = (top.cost - knee.cost) / (top.confidence - knee.confidence) / before;
                let more = match times {
                    1.1..10.0 => format!("{times:.1} times as much"),
                    10.0..1e6 => format!("{} times as much", figure(times.round())),
                    _ => "more".into(),
                };
                format!("Stop there, since each further point of confidence costs {more}.")
            }
            _ if has_cases => "That tests all that is left to test.".into(),
            _ => "Every event that a case can reach has its test.".into(),
        }
    }
}

fn break_even(curve: &Tradeoff, row: usize) -> String {
    let amounts = curve.scores.valuation().zip(curve.saving_and_price(&curve.rows[row]));
    let Some((valuation, [saving, price])) = amounts else { return String::new() };
    let period = words::name(valuation.period());
    if row == 0 {
        return format!("New cases would cost more than they save in one {period}.");
    }
    let end = match row + 1 == curve.rows.len() {
        true => "Nothing else is left to test.".into(),
        false => format!("Stop there, since more would cost more than it saves in one {period}."),
    };
    let (price, saving) = (valuation.sum(price), valuation.each_period(saving));
    format!("The new testing costs {price}, and lowers the expected loss by {saving}. {end}")
}
