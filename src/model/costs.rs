//! What testing costs.

use rust_decimal::Decimal;

use super::money::{self, Money};
use super::work::Work;
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::format::number::to_f64;
use crate::base::format::{Node, fields};

const HOUR: Decimal = Decimal::from_parts(3600, 0, 0, false, 0);

/// Ten minutes are no finite decimal of a day. So costs in another unit than the model's are kept
/// as whole multiples of a smaller unit, and [`Costs::in_unit`] divides only their sums.
#[derive(Clone, Debug)]
pub(crate) struct Costs {
    /// For each case: setting up, and resetting the system.
    pub case: Decimal,
    /// For each step of each case.
    pub step: Decimal,
    /// For each event that no case covered before.
    pub write: Decimal,
    pub unit: Option<String>,
    /// A working day, in seconds.
    pub day: Decimal,
    /// Money for an hour's work.
    rate: Option<Decimal>,
    money: Option<Money>,
    /// How many of the smaller unit make one of the model's, and one of `unit`.
    per_model_unit: Decimal,
    pub per_unit: Decimal,
    /// Where the model has its costs.
    place: Location,
}

/// Costs in place of the model's.
#[derive(Clone, Debug, Default)]
pub(crate) struct CostOverrides {
    pub case: Option<Decimal>,
    pub step: Option<Decimal>,
    pub write: Option<Decimal>,
    pub unit: Option<String>,
}

impl Costs {
    pub(super) fn read(file: Node, node: Option<Node>, money: Option<&Money>) -> Self {
        let usual = Self {
            case: Decimal::ONE,
            step: Decimal::ZERO,
            write: Decimal::ZERO,
            unit: None,
            day: HOUR * Decimal::from(8),
            rate: None,
            money: money.cloned(),
            per_model_unit: Decimal::ONE,
            per_unit: Decimal::ONE,
            place: node.unwrap_or(file).location(),
        };
        let Some(node) = node else { return usual };
        if !node.is_map() {
            let help = "write `cost: {case: 10, step: 2, write: 5, unit: min}`";
            return node.mismatch("a map", help).unwrap_or(usual);
        }
        fields!(node, "`cost`" => case, step, write, unit, day, rate);
        let costs = Self {
            case: case.and_then(Node::amount).unwrap_or(usual.case),
            step: step.and_then(Node::amount).unwrap_or(usual.step),
            write: write.and_then(Node::amount).unwrap_or(usual.write),
            unit: unit.and_then(Node::name).map(str::to_owned),
            day: day.and_then(read_day).unwrap_or(usual.day),
            rate: rate.and_then(|rate| money::read_amount(rate, money, Node::amount)),
            ..usual
        };
        match rate.filter(|_| costs.rate.is_some()) {
            Some(rate) if money.is_none() => {
                let help = "add such as `currency: EUR` to the model";
                rate.key().warn("`rate` has no effect without `currency`", help);
            }
            Some(rate) if costs.size_of(costs.unit.as_deref()).is_none() => {
                let message = "`rate` is money an hour, but the costs are not times";
                rate.key().warn(message, "give `cost` a `unit` such as `min` or `h`");
            }
            _ => {}
        }
        costs
    }

    pub fn are_the_usual(&self) -> bool {
        self.case == Decimal::ONE && (self.step + self.write).is_zero() && self.unit.is_none()
    }

    /// The cost of a step, given its event's own `cost`.
    #[inline]
    pub fn of_step(&self, own: Option<Decimal>) -> Decimal {
        own.map_or(self.step, |own| own.saturating_mul(self.per_model_unit))
    }

    /// The opposite of [`Self::of_step`].
    pub fn as_own(&self, step: Decimal) -> Decimal {
        step / self.per_model_unit
    }

    pub fn in_unit(&self, cost: Decimal) -> f64 {
        to_f64(cost) / to_f64(self.per_unit)
    }

    /// How long one of `unit` is, if that is a time.
    pub fn unit_in_seconds(&self) -> Option<Decimal> {
        Some(Work::of_unit(self.unit.as_deref()?)?.seconds(self.day))
    }

    /// A time as a cost in `unit`.
    pub fn of_time(&self, time: Work) -> Result<f64, Diagnostic> {
        let unit = self.unit_in_seconds().ok_or_else(|| {
            let but = match &self.unit {
                Some(unit) => format!("the costs are in `{unit}`"),
                None => "the costs have no unit of time".into(),
            };
            let error = Diagnostic::error(format!("the budget is a time, but {but}")).with_help(
                "give the model costs such as `cost: {case: 10, step: 2, unit: min}`, or write \
                 the budget as a number",
            );
            error.at(self.place.clone())
        })?;
        Ok(to_f64(time.seconds(self.day) / unit))
    }

    /// A cost in `unit` as money.
    pub fn as_money(&self, cost: f64) -> Option<f64> {
        let currency = self.size_of(Some(&self.money.as_ref()?.currency))?;
        let is_money = self.unit.as_deref().is_some_and(|unit| self.is_money(unit));
        let size = self.size_of(self.unit.as_deref()).filter(|_| is_money || self.rate.is_some());
        Some(cost * to_f64(size?) / to_f64(currency))
    }

    fn is_money(&self, unit: &str) -> bool {
        self.money.as_ref().is_some_and(|money| money.is_called(unit))
    }

    /// The size of a time or of the currency, on one scale where there is a rate.
    fn size_of(&self, unit: Option<&str>) -> Option<Decimal> {
        match Work::of_unit(unit?) {
            Some(time) => Some(time.seconds(self.day).saturating_mul(self.rate.unwrap_or(HOUR))),
            None => self.is_money(unit?).then_some(HOUR),
        }
    }

    /// The sizes of this unit and of another, if one can be converted to the other.
    fn sizes_with(&self, other: &str) -> Option<[Decimal; 2]> {
        let own = self.unit.as_deref()?;
        match [own, other].map(Work::of_unit) {
            [Some(own), Some(other)] => Some([own, other].map(|it| it.seconds(self.day))),
            _ if self.rate.is_none_or(|rate| rate.is_zero()) => None,
            _ => Some([self.size_of(Some(own))?, self.size_of(Some(other))?]),
        }
    }
}

fn read_day(node: Node) -> Option<Decimal> {
    let time = node.scalar().and_then(|text| text.parse::<Work>().ok());
    let seconds = time.filter(|time| !time.has_days()).map(|time| time.seconds(Decimal::ZERO));
    seconds
        .filter(|&seconds| !seconds.is_zero() && seconds <= HOUR * Decimal::from(24))
        .or_else(|| node.mismatch("a time of up to 24 hours", "write such as `8h` or `7h 30m`"))
}

impl CostOverrides {
    /// The overrides are in the new unit, and the model's other costs are converted to it.
    pub fn over(&self, costs: &Costs) -> Costs {
        let sizes = self.unit.as_deref().and_then(|unit| costs.sizes_with(unit));
        let [per_model_unit, per_unit] = sizes.unwrap_or([Decimal::ONE; 2]);
        let cost = |given: Option<Decimal>, own: Decimal| match given {
            Some(given) => given.saturating_mul(per_unit),
            None => own.saturating_mul(per_model_unit),
        };
        Costs {
            case: cost(self.case, costs.case),
            step: cost(self.step, costs.step),
            write: cost(self.write, costs.write),
            unit: self.unit.clone().or_else(|| costs.unit.clone()),
            per_model_unit,
            per_unit,
            ..costs.clone()
        }
    }

    /// Says so, where some of the model's costs can only be given another name.
    pub fn warning(&self, costs: &Costs) -> Option<Diagnostic> {
        let (old, new) = (costs.unit.as_deref()?, self.unit.as_deref()?);
        let parts = [(self.case, costs.case), (self.step, costs.step), (self.write, costs.write)];
        let keeps_some = parts.iter().any(|(given, own)| given.is_none() && !own.is_zero());
        (keeps_some && !old.eq_ignore_ascii_case(new) && costs.sizes_with(new).is_none()).then(
            || {
                let message = format!(
                    "costs in `{old}` cannot be converted to `{new}`, and keep their numbers"
                );
                Diagnostic::warning(message).with_help(
                    "times convert to each other, and to the model's currency at `cost.rate`",
                )
            },
        )
    }
}
