//! Money, time and shares as people say them.

use crate::base::diagnostic::{counted, excerpt};
use crate::base::format::number::to_f64;
use crate::base::page::priced;
use crate::base::table::{Cell, Table, figure};
use crate::model::Costs;
use crate::score::{TOLERANCE, Valuation};

const MAX_NAME: usize = 60;

/// One of the model's names within a sentence, where a backtick would start code.
pub(super) fn name(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(MAX_NAME).collect();
    excerpt(&words.join(" ").replace('`', "'"), MAX_NAME)
}

/// Three significant digits, since stakes are guesses: `184,000`.
pub(super) fn amount(value: f64) -> String {
    if value < 10.0 {
        return if value < 0.01 || value.fract() == 0.0 {
            figure(value)
        } else {
            format!("{value:.2}")
        };
    }
    let unit = 10_f64.powf(value.log10().floor() - 2.0).max(1.0);
    let digits = format!("{:.0}", (value / unit).round() * unit);
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    Vec::from_iter(groups).join(",")
}

pub(super) fn money_cell(value: Option<f64>) -> Cell {
    let format = |value| if value < 10.0 { "#,##0.00" } else { "#,##0" };
    value.map_or(Cell::Empty, |value| Cell::worded(value, amount(value), format(value)))
}

impl Valuation<'_> {
    /// "1,200 EUR"
    pub(super) fn sum(&self, value: f64) -> String {
        format!("{} {}", amount(value), name(&self.money.currency))
    }

    /// "1,200 EUR per month"
    pub(super) fn each_period(&self, value: f64) -> String {
        format!("{} per {}", self.sum(value), name(self.period()))
    }

    /// What a table's amounts are in.
    pub(super) fn legend(&self) -> String {
        let (currency, period) = (name(&self.money.currency), name(self.period()));
        let loss = self.money.fault_rate.map_or(String::new(), |rate| {
            let rate = figure(rate * 100.0);
            format!(
                "\nExpected loss is all of what fails, and {rate}% of what is untested or unknown."
            )
        });
        format!("Exposure is what has not passed, in {currency} per {period}.{loss}")
    }
}

/// The largest of seconds, minutes, hours and working days that a cost has about one of, with
/// how many of those one unit of cost is. `None` unless costs are times.
pub(super) fn unit_of_time(cost: f64, costs: &Costs) -> Option<(&'static str, f64)> {
    let (unit, day) = (to_f64(costs.unit_in_seconds()?), to_f64(costs.day));
    let (name, length) = match cost * unit * (1.0 + 1e-9) {
        seconds if seconds >= day => ("day", day),
        5400.0.. => ("hour", 3600.0),
        90.0.. => ("minute", 60.0),
        _ => ("second", 1.0),
    };
    Some((name, unit / length))
}

/// "2.7 hours", rounded up, or "41 points". `None` where a cost only counts cases.
pub(super) fn effort(cost: f64, costs: &Costs) -> Option<String> {
    let Some((unit, scale)) = unit_of_time(cost, costs) else {
        let text = priced(cost, costs.unit.as_deref().map(name).as_deref());
        let text = if costs.unit.is_some() { text } else { format!("a cost of {text}") };
        return (!costs.are_the_usual()).then_some(text);
    };
    let steps = if cost * scale < 10.0 { 10.0 } else { 1.0 };
    let count = (cost * scale * steps - 1e-6).ceil().max(0.0) / steps + 0.0;
    Some(format!("{count} {unit}{}", if count == 1.0 { "" } else { "s" }))
}

/// "3 new cases (2.7 hours)"
pub(super) fn new_cases(count: usize, cost: f64, costs: &Costs) -> String {
    let effort = effort(cost, costs).map_or(String::new(), |effort| format!(" ({effort})"));
    counted(count, "new case") + &effort
}

/// The decimals of a percentage that its range supports.
#[derive(Clone, Copy)]
pub(super) struct Precision(pub usize);

impl Precision {
    pub fn of_range(low: f64, high: f64) -> Self {
        Self(usize::from((TOLERANCE..0.01).contains(&(high - low))))
    }

    /// Rounded down, so that 89.6% is never taken for the 90% that is asked for.
    pub fn confidence(self, share: f64) -> String {
        self.number(share, |value| (value + 1e-7).floor()) + "%"
    }

    pub fn share(self, share: f64) -> String {
        self.number(share, f64::round) + "%"
    }

    /// "12 points"
    pub fn points(self, share: f64) -> String {
        match &*self.number(share, f64::round) {
            "1" => "1 point".into(),
            "<0.01" => "less than 0.01 points".into(),
            number => format!("{number} points"),
        }
    }

    /// Within a point of nothing or of everything, there are as many decimals as tell it from that.
    fn number(self, share: f64, round: fn(f64) -> f64) -> String {
        let (value, margin) = (share * 100.0, share.min(1.0 - share) * 100.0 + 1e-9);
        let decimals = match margin {
            ..1e-7 => return if share < 0.5 { "0" } else { "100" }.into(),
            ..0.01 => return if share < 0.5 { "<0.01" } else { ">99.99" }.into(),
            ..0.1 => 2,
            ..1.0 => 1,
            _ => 0,
        };
        let decimals = self.0.max(decimals);
        let scale = 10_f64.powi(decimals as i32);
        format!("{:.decimals$}", round(value * scale) / scale)
    }

    /// Rounds the shares of a table.
    pub fn table(self, mut table: Table) -> Table {
        for row in &mut table.rows {
            for (cell, column) in row.iter_mut().zip(&table.columns) {
                if let Cell::Share(share) = *cell {
                    let is_earned =
                        ["confidence", "Events", "Pairs", "Triples"].contains(&column.key);
                    let text = if is_earned { self.confidence(share) } else { self.share(share) };
                    *cell = Cell::worded(share, text, "0.00%");
                }
            }
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_confidence_is_rounded_down_and_never_to_nothing_or_everything() {
        let shares = [0.0, 0.000_04, 0.004_56, 0.29, 0.896, 0.996_7, 0.999_96, 1.0 - 1e-13];
        assert_eq!(
            shares.map(|share| Precision(0).confidence(share)),
            ["0%", "<0.01%", "0.4%", "29%", "89%", "99.6%", ">99.99%", "100%"]
        );
        assert_eq!(Precision::of_range(0.894, 0.899).confidence(0.896_9), "89.6%");
        assert_eq!([0.01, 0.106].map(|it| Precision(0).points(it)), ["1 point", "11 points"]);
    }

    #[test]
    fn money_has_three_digits_in_groups() {
        assert_eq!(
            [0.0, 0.004, 2.5, 80.4, 999.6, 184_321.0, 1_235_000.0].map(amount),
            ["0", "0.004", "2.50", "80", "1,000", "184,000", "1,240,000"]
        );
    }
}
