//! Times and ages, as users write them and as entries keep them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use jiff::{Timestamp, civil, tz::TimeZone};
use serde::Serializer;

/// A date or a time that is not in the future. Without an offset it is in UTC.
pub(crate) fn past(text: &str) -> Result<SystemTime, String> {
    let text = text.trim();
    let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
    let time = text.parse::<Timestamp>().ok().or_else(in_utc);
    match time.and_then(|time| UNIX_EPOCH.checked_add(time.as_duration().try_into().ok()?)) {
        None => Err("write a time such as `2030-01-31` or `2030-01-31T12:00:00+01:00`".into()),
        Some(time) if time > SystemTime::now() => {
            Err(format!("that is in the future; it is now {}", to_the_second(SystemTime::now())))
        }
        Some(time) => Ok(time),
    }
}

/// A bare number is refused, since nobody means seconds by it.
pub(crate) fn age(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text.trim())
        .map_err(|_| "write an age with its unit, such as `90d`, `2weeks` or `12h`")
}

pub(crate) fn to_the_second(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

/// "5 March 2030", where the reader is.
pub(crate) fn day_of(time: SystemTime) -> String {
    let time = Timestamp::try_from(time).unwrap_or_default();
    TimeZone::system().to_datetime(time).strftime("%-d %B %Y").to_string()
}

pub(super) fn in_full<S: Serializer>(time: &SystemTime, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&humantime::format_rfc3339_micros(*time))
}
