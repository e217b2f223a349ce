//! Dates, which the engine holds as milliseconds since 1970.

use jiff::civil::DateTime;
use jiff::{Timestamp, tz::TimeZone};

pub(super) const FORMS: &str = "a date such as 2024-12-31, 2024-12-31 23:59 or 31.12.2024";

/// A time without a zone is UTC, so that every machine derives the same. Only d3web says that
/// `01/02/2024` starts with its day, which is what `reads_slashes` stands for.
pub(super) fn parse(text: &str, reads_slashes: bool) -> Option<f64> {
    let text = text.trim();
    // d3web's `2024-12-31-23-59` must not be taken for a time with an offset.
    let zoned = || text.parse::<Timestamp>().ok().filter(|_| text.contains(':'));
    let local = civil(text, reads_slashes).and_then(|it| TimeZone::UTC.to_timestamp(it).ok());
    Some(local.or_else(zoned)?.as_millisecond() as f64)
}

fn civil(text: &str, reads_slashes: bool) -> Option<DateTime> {
    let starts_with_day = match text.chars().find(|it| !it.is_ascii_digit())? {
        '-' => false,
        '.' => true,
        '/' if reads_slashes => true,
        _ => return None,
    };
    if text.contains(':') && text.matches('-').count() > 2 {
        return None;
    }
    let mut parts: Vec<_> = text.split(['-', '.', '/', ' ', 'T', ':']).collect();
    if ![3, 5, 6, 7].contains(&parts.len()) || parts.get(6).is_some_and(|it| it.len() != 3) {
        return None;
    }
    parts.swap(0, if starts_with_day { 2 } else { 0 });
    let part = |at: usize| parts.get(at).map_or(Some(0), |it| it.parse::<i8>().ok());
    let year = parts[0].parse().ok().filter(|_| parts[0].len() == 4)?;
    let milliseconds: i32 = parts.get(6).map_or(Some(0), |it| it.parse().ok())?;
    DateTime::new(year, part(1)?, part(2)?, part(3)?, part(4)?, part(5)?, milliseconds * 1_000_000)
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_d3web_and_of_iso_8601_is_read() {
        const DAY: f64 = 86_400_000.0;
        for (text, expected) in [
            ("1970-02-01", 31.0 * DAY),
            ("01.02.1970", 31.0 * DAY),
            ("01/02/1970 00:01", 31.0 * DAY + 60_000.0),
            ("1970-01-02-00-01", DAY + 60_000.0),
            ("1970-01-02 00-00-01-005", DAY + 1_005.0),
            ("1970-01-02 00:00:01.500", DAY + 1_500.0),
            ("1970-01-02T01:00:00+01:00", DAY),
            ("1970-01-01T23:00-01:00", DAY),
        ] {
            assert_eq!(parse(text, true), Some(expected), "{text}");
        }
        for text in ["01/02/1970", "1970-02-30", "01.02.70", "1970", "1970-01-01 25:00", "soon"] {
            assert_eq!(parse(text, false), None, "{text}");
        }
    }
}
