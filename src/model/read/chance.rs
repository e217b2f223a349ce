//! From what a file says about the events of one state to probabilities that sum to 1.

use rust_decimal::Decimal;

use crate::base::format::Node;
use crate::base::format::number::to_f64;

/// Sums this close to 1 are rescaled, and past `SILENT_TOLERANCE` with a warning.
const TOLERANCE: Decimal = Decimal::from_parts(2, 0, 0, false, 2);
const SILENT_TOLERANCE: Decimal = Decimal::from_parts(1, 0, 0, false, 9);

#[derive(Clone, Copy, Debug)]
pub(super) enum Chance {
    Probability(Decimal),
    Count(Decimal),
    Rest,
    /// Reported already; the sum is not checked.
    Unreadable,
}

impl Chance {
    pub fn read(probability: Option<Node>, count: Option<Node>) -> Self {
        let chance = match (probability, count) {
            (Some(_), Some(count)) => {
                count.key().refuse("an event has `probability` or `count`, not both", "remove one")
            }
            (Some(node), None) if !node.is("rest") => node.share().map(Self::Probability),
            (None, Some(node)) => node.amount().map(Self::Count),
            _ => Some(Self::Rest),
        };
        chance.unwrap_or(Self::Unreadable)
    }

    fn is_count(self) -> bool {
        matches!(self, Self::Count(_))
    }

    fn value(self) -> Decimal {
        match self {
            Self::Probability(value) | Self::Count(value) => value,
            Self::Rest | Self::Unreadable => Decimal::ZERO,
        }
    }
}

/// The chances of one state's events, and of stopping there.
pub(super) struct Choice<'a, 'd> {
    /// The state's place in the file, and how to name it.
    pub place: Node<'d>,
    pub name: &'a dyn Fn() -> String,
    pub events: &'a [(Chance, Node<'d>)],
    pub stop: Option<Node<'d>>,
}

impl Choice<'_, '_> {
    /// The probability of each event and, last, of stopping; and the sum of the counts.
    pub fn probabilities(&self) -> Option<(Vec<f64>, f64)> {
        let mut chances: Vec<Chance> = self.events.iter().map(|&(chance, _)| chance).collect();
        if chances.is_empty() {
            // Nothing else can happen, so any readable `stop` will do.
            let count = self.stop.filter(|stop| stop.is_number());
            Chance::read(self.stop.filter(|_| count.is_none()), count);
            return Some((vec![1.0], 0.0));
        }
        let counted = chances.iter().any(|chance| chance.is_count());
        chances.push(match self.stop {
            None => Chance::Probability(Decimal::ZERO),
            Some(stop) if counted && stop.scalar().is_some_and(|it| it.ends_with('%')) => {
                let help = "write how many sessions end here, on the scale of those counts";
                return stop.refuse("`stop` is a percentage, but the events have counts", help);
            }
            stop if counted => Chance::read(None, stop),
            stop => Chance::read(stop, None),
        });
        if counted {
            self.refuse_mixture()?;
        }
        if chances.iter().any(|chance| matches!(chance, Chance::Unreadable)) {
            return None;
        }
        let given: Decimal = chances.iter().map(|chance| chance.value()).sum();
        let resting = chances.iter().filter(|chance| matches!(chance, Chance::Rest)).count();
        let rest = if resting > 0 { (Decimal::ONE - given).max(Decimal::ZERO) } else { 0.into() };
        if counted && given.is_zero() {
            let message = format!("the counts of {} are all 0", (self.name)());
            return self.place.refuse(message, "give at least one event a positive count");
        }
        if !counted {
            self.check_sum(given + rest, resting > 0 && rest.is_zero())?;
        }
        let (sum, each) = (to_f64(given + rest), to_f64(rest) / resting.max(1) as f64);
        let share = |chance| match chance {
            Chance::Rest => each / sum,
            _ => to_f64(chance.value()) / sum,
        };
        Some((chances.into_iter().map(share).collect(), if counted { sum } else { 0.0 }))
    }

    fn refuse_mixture(&self) -> Option<()> {
        let uncounted =
            |(chance, _): &&(_, _)| matches!(chance, Chance::Probability(_) | Chance::Rest);
        match self.events.iter().find(uncounted) {
            Some((_, place)) => place.refuse(
                format!("this event has no `count`, though others of {} do", (self.name)()),
                "give all the events of a state counts, or all of them probabilities",
            ),
            None => Some(()),
        }
    }

    fn check_sum(&self, sum: Decimal, starves_rest: bool) -> Option<()> {
        let summed = || {
            format!(
                "the probabilities of {} sum to {}",
                (self.name)(),
                sum.round_dp(10).normalize()
            )
        };
        let distance = (sum - Decimal::ONE).abs();
        if distance > TOLERANCE {
            let help = match sum > Decimal::ONE {
                true => "lower one of them, or write `probability: rest`",
                false => "raise one of them, write `probability: rest`, or add `stop: rest`",
            };
            return self.place.refuse(summed(), help);
        }
        if distance > SILENT_TOLERANCE {
            self.place
                .warn(summed(), "they were rescaled; `probability: rest` makes the sum exact");
        } else if starves_rest {
            let message = format!("nothing is left for the `rest` of {}", (self.name)());
            self.place.warn(message, "lower the other probabilities, or write `probability: 0`");
        }
        Some(())
    }
}
