//! Whole-number costs and gains, so that the solvers compare exactly.

use num_integer::Integer;
use rust_decimal::Decimal;

use crate::base::format::number::to_f64;
pub(super) use crate::score::TOLERANCE;

/// In [`CostUnit`]s.
pub(super) type Cost = i64;
/// In parts of [`WHOLE`].
pub(super) type Gain = i64;

/// A confidence of 100%. Rounding a million gains to this errs by less than 1e-12.
pub(super) const WHOLE: Gain = 1 << 60;

/// No plan costs more, which leaves room to multiply a cost by a gain in 128 bits.
pub(super) const MAX_COST: Cost = 1 << 56;

/// A positive share never rounds to 0, so that the target `max` still covers its event.
pub(super) fn to_gain(share: f64) -> Gain {
    ((share * WHOLE as f64).round() as Gain).max(Gain::from(share > 0.0))
}

pub(super) fn to_share(gain: Gain) -> f64 {
    gain as f64 / WHOLE as f64
}

/// The largest unit in which every cost is whole: `multiple` × 10^−`places`. The larger it is,
/// the further a fractional bound can be rounded up.
#[derive(Clone, Copy, Debug)]
pub(super) struct CostUnit {
    places: i32,
    multiple: i128,
    /// Costs are this many times what budgets and values are in.
    per_unit: Decimal,
}

impl CostUnit {
    /// If a plan that costs `max_cost` would not fit [`MAX_COST`], the last digits of costs are
    /// dropped.
    pub fn new(
        costs: impl Iterator<Item = Decimal> + Clone,
        max_cost: f64,
        per_unit: Decimal,
    ) -> Self {
        let written = costs.clone().map(|cost| cost.scale() as i32).max().unwrap_or(0);
        let affordable = (MAX_COST as f64 / max_cost).log10().floor() as i32;
        let unit = Self { places: written.min(affordable), multiple: 1, per_unit };
        let multiple = costs.fold(0, |common: Cost, cost| match common {
            1 => 1,
            _ => common.gcd(&unit.count(cost)),
        });
        Self { multiple: multiple.max(1).into(), ..unit }
    }

    /// Rounded down, and at most [`MAX_COST`].
    pub fn count(self, cost: Decimal) -> Cost {
        let shift = self.places - cost.scale() as i32;
        if shift == 0 && self.multiple == 1 {
            return cost.mantissa().min(MAX_COST.into()) as Cost;
        }
        let power = 10_i128.saturating_pow(shift.unsigned_abs());
        let scaled =
            if shift < 0 { cost.mantissa() / power } else { cost.mantissa().saturating_mul(power) };
        (scaled / self.multiple).min(MAX_COST.into()) as Cost
    }

    /// A budget, read as the shortest decimal that gives this float: 0.3 buys three of 0.1.
    pub fn count_budget(self, budget: f64) -> Cost {
        let Ok(budget) = budget.to_string().parse::<Decimal>() else { return MAX_COST };
        let scaled = budget.saturating_mul(self.per_unit);
        // Ten minutes as a share of a day have lost digits, and must still buy ten minutes.
        let rounded = scaled.round_sf(14).filter(|_| self.per_unit != Decimal::ONE);
        self.count(rounded.unwrap_or(scaled))
    }

    pub fn value(self, cost: Cost) -> f64 {
        let (whole, power) = (cost as f64 * self.multiple as f64, 10_f64.powi(self.places.abs()));
        (if self.places < 0 { whole * power } else { whole / power }) / to_f64(self.per_unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit(costs: &[&str], max_cost: f64) -> CostUnit {
        CostUnit::new(costs.iter().map(|cost| cost.parse().unwrap()), max_cost, Decimal::ONE)
    }

    #[test]
    fn the_unit_is_the_greatest_common_divisor() {
        let unit = unit(&["1.5", "0.30", "6"], 100.0);
        assert_eq!(unit.count(Decimal::new(15, 1)), 5);
        assert_eq!((unit.count_budget(0.9), unit.count_budget(0.89)), (3, 2));
        assert_eq!(unit.value(7), 2.1);
        assert_eq!(unit.count_budget(f64::INFINITY), MAX_COST);
    }

    #[test]
    fn huge_costs_and_long_fractions_still_fit() {
        for (cost, max_cost) in [("1000000000000000000", 1e25), ("0.3333333333333333333333", 1e6)] {
            let unit = unit(&[cost, "1"], max_cost);
            let value = unit.value(unit.count(cost.parse().unwrap()));
            assert!((value / cost.parse::<f64>().unwrap() - 1.0).abs() < 1e-9);
            assert!(unit.count_budget(max_cost) < MAX_COST);
        }
    }
}
