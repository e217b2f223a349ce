//! Working time, in which a day is as long as the model says and a week has five days.

use std::str::FromStr;
use std::time::Duration;

use rust_decimal::Decimal;

use crate::base::format::number;

const DAYS_A_WEEK: u32 = 5;

/// A length such as `90m`, `1.5d` or `1d 4h`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Work {
    days: Decimal,
    seconds: Decimal,
}

impl Work {
    pub fn days(days: u32) -> Self {
        Self { days: days.into(), ..Self::default() }
    }

    /// The length of one `min`, `hours` or `person-day`. Months and years have none.
    pub fn of_unit(unit: &str) -> Option<Self> {
        let unit = unit.trim().to_lowercase();
        let unit = unit.rsplit(['-', ' ']).next()?;
        let time = humantime::parse_duration(&format!("1{unit}")).ok()?;
        match time {
            _ if !unit.chars().all(char::is_alphabetic) => None,
            _ if time == Duration::from_hours(24) => Some(Self::days(1)),
            _ if time == Duration::from_hours(24 * 7) => Some(Self::days(DAYS_A_WEEK)),
            _ if time > Duration::from_hours(1) => None,
            _ => {
                let seconds = Decimal::new(time.as_nanos() as i64, 9).normalize();
                Some(Self { seconds, ..Self::default() })
            }
        }
    }

    /// `day` is in seconds too.
    pub fn seconds(self, day: Decimal) -> Decimal {
        self.days.saturating_mul(day).saturating_add(self.seconds)
    }

    pub fn has_days(self) -> bool {
        !self.days.is_zero()
    }
}

impl FromStr for Work {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mut work, mut rest) = (Self::default(), text.trim());
        loop {
            let (count, after) = rest.split_at(rest.find(char::is_alphabetic).ok_or(())?);
            let (unit, after) =
                after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
            let count = number::amount(count.trim()).map_err(drop)?;
            // To `humantime`, and so in `--max-age`, `M` is a month.
            let one = Self::of_unit(unit).filter(|_| unit != "M").ok_or(())?;
            work.days = work.days.saturating_add(one.days.saturating_mul(count));
            work.seconds = work.seconds.saturating_add(one.seconds.saturating_mul(count));
            rest = after.trim_start();
            if rest.is_empty() {
                return Ok(work);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_and_weeks_are_working_days() {
        let minutes = |text: &str| {
            let seconds = text.parse::<Work>().ok()?.seconds(Decimal::from(6 * 3600));
            Some(number::to_f64(seconds) / 60.0)
        };
        for (text, expected) in [
            ("90m", 90.0),
            ("1h30m", 90.0),
            ("1.5 Hours", 90.0),
            ("2d", 720.0),
            ("1d 4h", 600.0),
            ("0,5 days", 180.0),
            ("1w", 1800.0),
            ("1500ms", 0.025),
        ] {
            assert_eq!(minutes(text), Some(expected), "{text}");
        }
        for text in ["", "5", "d", "1h30", "-1d", "2M", "1month", "1y", "3 points"] {
            assert_eq!(minutes(text), None, "{text}");
        }
    }
}
