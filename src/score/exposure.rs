//! Shares of the weight, as money.

use serde::Serialize;

use super::weights::Scores;
use crate::model::{Measure, Money};

/// What the whole weight is worth in one period, or in one session if the model names no period.
#[derive(Clone, Copy)]
pub(crate) struct Valuation<'m> {
    pub money: &'m Money,
    whole: f64,
}

/// Exposure is what could be lost, and expected loss what is likely to be. Both are null for a
/// model without money.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct AtRisk {
    pub exposure: Option<f64>,
    pub expected_loss: Option<f64>,
}

impl<'m> Scores<'m> {
    /// Only under `risk` is a weight an amount of the stakes.
    pub(crate) fn valuation(&self) -> Option<Valuation<'m>> {
        let money =
            self.scenarios.model.money.as_ref().filter(|_| self.measure() == Measure::Risk)?;
        let sessions = money.sessions.as_ref().map_or(1.0, |(count, _)| *count);
        Some(Valuation { money, whole: self.total() * sessions })
    }

    /// `open` is the share that has not passed, and `failing` its failed and flaky part.
    pub(crate) fn at_risk(&self, open: f64, failing: f64) -> AtRisk {
        let Some(Valuation { money, whole }) = self.valuation() else { return AtRisk::default() };
        // The difference of two sums may be a rounding error away from 0.
        let [open, untested] = [open, open - failing].map(|it| if it < 1e-14 { 0.0 } else { it });
        AtRisk {
            exposure: Some(open * whole),
            expected_loss: money.fault_rate.map(|rate| (failing + rate * untested) * whole),
        }
    }
}

impl<'m> Valuation<'m> {
    pub fn period(self) -> &'m str {
        self.money.sessions.as_ref().map_or("session", |(_, period)| period)
    }
}
