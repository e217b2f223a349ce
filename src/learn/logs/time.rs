//! Times as logs spell them. Only their order matters, so a number needs no unit.

use std::sync::LazyLock;

use jiff::civil::{self, Date};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::strtime::Meridiem::{AM, PM};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use regex::{Captures, Regex};
use rust_decimal::Decimal;

use self::DateOrder::{Dmy, Mdy, Ymd};
use crate::base::format::number;

/// In seconds.
pub(super) const DAY: i64 = 86_400;
/// The Unix times of 2001 to 2039.
const RECENT: std::ops::Range<i64> = 1_000_000_000..2_200_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Time {
    pub whole: i64,
    pub billionths: u32,
}

impl Time {
    pub const FIRST: Self = Self { whole: i64::MIN, billionths: 0 };

    /// In billionths.
    pub fn since(self, earlier: Self) -> i128 {
        let whole = i128::from(self.whole) - i128::from(earlier.whole);
        whole * 1_000_000_000 + i128::from(self.billionths) - i128::from(earlier.billionths)
    }

    /// For a date, or a Unix time in any unit, of 2001 to 2039. No number can be both.
    pub fn unix_seconds(self) -> Option<u64> {
        let as_date = self.whole.checked_sub(unix_epoch()).filter(|it| RECENT.contains(it));
        unix_unit(self).map(|unit| self.whole / unit).or(as_date)?.try_into().ok()
    }
}

/// How a date of three numbers, such as `01/02/03`, is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl DateOrder {
    pub const NAMES: [(&str, Self); 3] =
        [("dmy", Self::Dmy), ("mdy", Self::Mdy), ("ymd", Self::Ymd)];
}

/// Times of different kinds have no order among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    TimeOfDay,
    TimeOfYear,
    Local,
    Zoned,
}

/// `None` if the text is no time, or if its date does not fit `order`.
pub(super) fn parse(text: &str, order: DateOrder) -> Option<(Time, Kind)> {
    parse_plain(text).or_else(|| parse_by_format(text, order))
}

/// Numbers and ISO 8601, which most logs have and which no [`DateOrder`] affects.
pub(super) fn parse_plain(text: &str) -> Option<(Time, Kind)> {
    if let Ok(whole) = text.parse() {
        return Some((Time { whole, billionths: 0 }, Kind::Number));
    }
    if let Ok(pieces) = Pieces::parse(text) {
        let offset = pieces.to_numeric_offset();
        return Some(moment(pieces.date(), pieces.time().unwrap_or_default(), offset));
    }
    // `10.11.2024` is no number, whatever its groups.
    let is_number = !text.contains([':', '/']) && text.matches('.').count() < 2;
    let number = is_number.then(|| number::formatted(text).ok())??;
    let billionths = ((number - number.floor()) * Decimal::from(1_000_000_000)).floor();
    let (whole, billionths) = (number.floor().try_into().ok()?, billionths.try_into().ok()?);
    Some((Time { whole, billionths }, Kind::Number))
}

/// Whether the text is a date or a time of day, in some order.
pub(super) fn is_date_or_clock(text: &str) -> bool {
    let mut readings = DateOrder::NAMES.iter().filter_map(|&(_, order)| parse(text, order));
    readings.any(|(_, kind)| kind != Kind::Number)
}

/// Each Unix time that a date may mean, and whether it has a zone. Without one it is read as UTC.
pub(crate) fn unix_readings(text: &str) -> Vec<(u64, bool)> {
    let reading = |&(_, order): &(&str, DateOrder)| {
        let (time, kind) =
            parse(text, order).filter(|it| matches!(it.1, Kind::Local | Kind::Zoned))?;
        Some(((time.whole - unix_epoch()).try_into().ok()?, kind == Kind::Zoned))
    };
    // By custom `31.01.25` and `31-Jan-25` end with their year.
    let may_lead = !text.contains(|c: char| c == '.' || c.is_alphabetic());
    let orders = &DateOrder::NAMES[..if may_lead { 3 } else { 2 }];
    let mut readings: Vec<_> = orders.iter().filter_map(reading).collect();
    readings.sort_unstable();
    readings.dedup();
    readings
}

/// How many of its units make a second, if a number could be a Unix time of 2001 to 2039.
pub(super) fn unix_unit(time: Time) -> Option<i64> {
    let is_recent = |unit: &i64| RECENT.contains(&(time.whole / unit));
    [1, 1_000, 1_000_000, 1_000_000_000].into_iter().find(is_recent)
}

/// What a cell looks like, which tells whether its column may hold the time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// May be a time, but also a duration, or a time of day such as `155900`.
    Number,
    UnixTime,
    Date,
    TimeOfDay,
    Moment,
    Other,
}

impl Form {
    pub fn is_iso(text: &str) -> bool {
        parse_plain(text).is_some_and(|(_, kind)| kind != Kind::Number)
    }

    pub fn of(text: &str) -> Self {
        match DateOrder::NAMES.iter().find_map(|&(_, order)| parse(text, order)) {
            None => Self::Other,
            Some((time, Kind::Number)) if unix_unit(time).is_some() => Self::UnixTime,
            Some((_, Kind::Number)) => Self::Number,
            Some((_, Kind::TimeOfDay)) => Self::TimeOfDay,
            Some((time, _)) if time.whole % DAY == 0 && !text.contains(':') => Self::Date,
            Some(_) => Self::Moment,
        }
    }
}

fn unix_epoch() -> i64 {
    moment(civil::date(1970, 1, 1), civil::Time::midnight(), None).0.whole
}

fn moment(date: Date, time: civil::Time, offset: Option<Offset>) -> (Time, Kind) {
    let since = date.to_datetime(time).duration_since(civil::DateTime::MIN);
    let whole = since.as_secs() - i64::from(offset.map_or(0, Offset::seconds));
    let kind = if offset.is_some() { Kind::Zoned } else { Kind::Local };
    (Time { whole, billionths: since.subsec_nanos() as u32 }, kind)
}

const ANY_ORDER: &[DateOrder] = &[Dmy, Mdy, Ymd];

/// The formats of a date after [`date_words`], each with the orders in which it is read.
const DATE_FORMATS: [(&[DateOrder], &[&str]); 5] = [
    (ANY_ORDER, &["%Y %m %d", "%Y %b %d", "%Y %d %b", "%b %d %Y", "%b %d %y", "%b %Y %d"]),
    (&[Dmy], &["%d %m %Y", "%d %m %y"]),
    (&[Mdy], &["%m %d %Y", "%m %d %y"]),
    (&[Dmy, Mdy], &["%d %b %Y", "%d %b %y", "%d %Y %b", "%d %y %b"]),
    (&[Ymd], &["%y %m %d", "%y %b %d", "%y %d %b"]),
];

/// The formats of a time of day, by its count of numbers from two up.
const CLOCK_FORMATS: [&str; 3] = ["%H %M", "%H %M %S", "%H %M %S %f"];

/// Finds a time of day and its zone, before, after or within the date. In Apache's logs it follows
/// the year after a colon.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)
        (?: ^ | [\sT_] | (?<year>[0-9]{4}) : )
        (?<clock> [0-9]{1,2} (?: : | (?<dot>\.) ) [0-9]{2}
            (?: [:.] [0-9]{2} (?: [.,:] [0-9]+ )? )? )
        (?: \s* (?<half>[ap]) \.?m\.? )?
        (?: \s* (?<zone>z|utc|gmt|[ecmp][sd]t|[cew]es?t|bst) )?
        (?: \s* (?<sign>[+-]) (?<hours>[0-9]{1,2}) :? (?<minutes>[0-9]{2})? )?
        (?: $ | [\s\]] )";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Any other spelling of a date, a time of day, or both.
pub(super) fn parse_by_format(text: &str, order: DateOrder) -> Option<(Time, Kind)> {
    if let Some(time) = long_duration(text) {
        return Some((time, Kind::TimeOfDay));
    }
    // Where no number comes before it, `01.02.24` is a date, and not two minutes past one.
    let is_clock = |it: &Captures| {
        let before = &text[..it.name("clock").map_or(0, |clock| clock.start())];
        it.name("dot").is_none() || before.contains(|c: char| c.is_ascii_digit())
    };
    let clock = CLOCK.captures(text).and_then(|first| match is_clock(&first) {
        true => Some(first),
        false => CLOCK.captures_at(text, first.name("clock")?.end()),
    });
    let Some(clock) = clock else {
        return Some(moment(date(text, order)?, civil::Time::midnight(), None));
    };
    let ((time, offset), whole) = (time_of_day(&clock)?, clock.get_match());
    let before = &text[..clock.name("year").map_or(whole.start(), |year| year.end())];
    match format!("{before} {}", &text[whole.end()..]).trim() {
        "" => Some((moment(Date::ZERO, time, offset).0, Kind::TimeOfDay)),
        rest => Some(moment(date(rest, order)?, time, offset)),
    }
}

/// A time since some start that has passed a day, such as `25:00:00`.
pub(super) fn long_duration(text: &str) -> Option<Time> {
    let (hours, rest) = text.split_once(':')?;
    let hours = hours.parse::<u32>().ok().filter(|&hours| hours >= 24)?;
    let rest = civil::Time::strptime("%H:%M:%S%.f", format!("00:{rest}")).ok()?;
    let time = moment(Date::ZERO, rest, None).0;
    Some(Time { whole: time.whole + i64::from(hours) * 3600, ..time })
}

/// A time in the user's own spelling. Without a year, it is in a leap year.
pub(super) fn parse_as(text: &str, format: &str) -> Result<(Time, Kind), jiff::Error> {
    let mut parts = BrokenDownTime::parse(format, text)?;
    if let Some(instant) = parts.timestamp() {
        let utc = Offset::UTC.to_datetime(instant);
        return Ok(moment(utc.date(), utc.time(), Some(Offset::UTC)));
    }
    let time = if parts.hour().is_some() { parts.to_time()? } else { civil::Time::midnight() };
    let has_year = parts.year().or(parts.iso_week_year()).is_some();
    if !has_year && parts.day().is_none() && parts.day_of_year().is_none() {
        return Ok((moment(Date::ZERO, parts.to_time()?, parts.offset()).0, Kind::TimeOfDay));
    }
    if !has_year {
        parts.set_year(Some(2000))?;
        parts.set_weekday(None);
        return Ok((moment(parts.to_date()?, time, parts.offset()).0, Kind::TimeOfYear));
    }
    match parts.iana_time_zone() {
        Some(_) => {
            parts.to_zoned_datetime().map(|it| moment(it.date(), it.time(), Some(it.offset())))
        }
        None => Ok(moment(parts.to_date()?, time, parts.offset())),
    }
}

fn time_of_day(clock: &Captures) -> Option<(civil::Time, Option<Offset>)> {
    let part = |name| clock.name(name).map(|it| it.as_str());
    let mut numbers: Vec<_> = clock["clock"].split([':', '.', ',']).collect();
    // jiff reads a fraction down to nanoseconds.
    numbers.iter_mut().for_each(|digits| *digits = &digits[..digits.len().min(9)]);
    let mut time =
        BrokenDownTime::parse(CLOCK_FORMATS[numbers.len() - 2], numbers.join(" ")).ok()?;
    if let Some(half) = part("half") {
        time.hour().filter(|&hour| hour <= 12)?;
        time.set_meridiem(Some(if half.eq_ignore_ascii_case("a") { AM } else { PM }));
    }
    let offset = match part("sign") {
        Some(sign) => {
            let text = format!("{sign}{:0>2}{}", &clock["hours"], part("minutes").unwrap_or("00"));
            BrokenDownTime::parse("%z", text).ok()?.offset()
        }
        None => part("zone").map(zone_offset),
    };
    Some((time.to_time().ok()?, offset))
}

/// jiff reads no abbreviations of zones, since some mean other zones in other countries.
fn zone_offset(abbreviation: &str) -> Offset {
    Offset::constant(match &*abbreviation.to_ascii_lowercase() {
        "pst" => -8,
        "pdt" | "mst" => -7,
        "mdt" | "cst" => -6,
        "cdt" | "est" => -5,
        "edt" => -4,
        "bst" | "west" | "cet" => 1,
        "cest" | "eet" => 2,
        "eest" => 3,
        _ => 0,
    })
}

fn date(text: &str, order: DateOrder) -> Option<Date> {
    let text = text.to_ascii_lowercase();
    let words: [&str; 3] = date_words(&text).try_into().ok()?;
    // jiff would take `24` for a `%Y`, so the format is chosen by the widths of the words.
    let fits = |format: &&&str| {
        (0..3).all(|index| match format.as_bytes()[3 * index + 1] {
            b'Y' => words[index].len() == 4,
            b'b' => words[index].len() == 3,
            _ => words[index].len() <= 2,
        })
    };
    let formats = DATE_FORMATS.iter().filter(|it| it.0.contains(&order));
    let format = formats.flat_map(|it| it.1).find(fits)?;
    Date::strptime(format, words.join(" ")).ok()
}

/// `friday, september 6th, 2024` has the words `sep`, `6` and `2024`.
fn date_words(text: &str) -> Vec<&str> {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    const FILLERS: &str = "monday tuesday wednesday thursday friday saturday sunday at of";
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let shortened = words.filter_map(|word| {
        let is_short_for = |name: &str| name == word || word.len() >= 3 && name.starts_with(word);
        if word.as_bytes()[0].is_ascii_digit() {
            let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
            Some(ordinal.unwrap_or(word))
        } else if MONTHS.split(' ').any(is_short_for) {
            Some(&word[..3])
        } else {
            (!FILLERS.split(' ').any(is_short_for)).then_some(word)
        }
    });
    shortened.collect()
}
