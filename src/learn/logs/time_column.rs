//! The times of a whole column, which must agree on their kind and on how dates are meant.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::date_order::{self, OrderSurvey};
use super::source::{Record, Source};
use super::time::{self, DateOrder, Kind, Time, unix_unit};
use super::warnings::is_rounded;
use crate::base::diagnostic::{Diagnostic, Location, excerpt};

const MILLION: u32 = 1_000_000;

pub(super) struct TimeColumn {
    pub column: usize,
    /// A column of dates, which is joined to `column`.
    date: Option<usize>,
    order: Option<DateOrder>,
    /// The first date whose meaning depends on the order. The log must then be read again.
    pub ambiguity: Option<(String, Location)>,
    first: Option<(Time, Kind)>,
    /// The user's own spelling.
    format: Option<String>,
    /// How many units of the first time make a second, if that is known.
    pub per_second: Option<i64>,
    /// Whether the times of day have passed 24 hours, and so are durations.
    has_durations: bool,
    warning: Option<Diagnostic>,
}

impl TimeColumn {
    pub fn new(
        column: usize,
        date: Option<usize>,
        order: Option<DateOrder>,
        format: Option<String>,
    ) -> Self {
        let (ambiguity, first, per_second, has_durations, warning) = Default::default();
        Self { column, date, order, ambiguity, first, format, per_second, has_durations, warning }
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        self.warning.clone().filter(|_| !self.has_durations)
    }

    /// `None` for an empty cell, and for a date that sets [`Self::ambiguity`].
    pub fn read(&mut self, record: Record) -> Result<Option<Time>, Diagnostic> {
        let (text, rank) = self.text(record);
        if text.is_empty() {
            return Ok(None);
        }
        let place = || record.place(self.column);
        let error =
            |what| Diagnostic::error(format!("`{}` {what}", excerpt(&text, 50))).at(place());
        let own = self.format.as_ref().map(|format| time::parse_as(&text, format)).transpose();
        let own = own
            .map_err(|cause| error("does not fit `--time-format`").with_help(cause.to_string()))?;
        let reading = match (own.or_else(|| time::parse_plain(&text)), self.order) {
            (Some(reading), _) => Some(reading),
            (None, Some(order)) => time::parse_by_format(&text, order),
            (None, None) => match date_order::readings(&text) {
                readings if date_order::is_ambiguous(&readings) => {
                    self.ambiguity = Some((excerpt(&text, 50), place()));
                    return Ok(None);
                }
                [reading, ..] => reading,
            },
        };
        let (time, kind) = reading.ok_or_else(|| match time::is_date_or_clock(&text) {
            true => error("has its day, month and year in an unexpected order")
                .with_help("write all dates alike, and say how with `--dates dmy`, `mdy` or `ymd`"),
            false => error("is not a time").with_help(
                "say how it is spelt, as in `--time-format '%d.%m.%Y %Hh%M'`, or name another \
                 column with `--time`; `--time none` keeps the file's order",
            ),
        })?;
        if self.first.is_none() {
            self.per_second = if kind == Kind::Number { unix_unit(time) } else { Some(1) };
        }
        self.has_durations |= kind == Kind::TimeOfDay && time::long_duration(&text).is_some();
        let (time, kind) = match rank {
            None => (time, kind),
            Some(billionths) if time.billionths == 0 => (Time { billionths, ..time }, Kind::Number),
            // Milliseconds leave six digits for a counter.
            Some(rank @ ..MILLION) if time.billionths % MILLION == 0 => {
                (Time { billionths: time.billionths + rank, ..time }, Kind::Number)
            }
            Some(_) => {
                let error = error("has a fine fraction, so no number can be joined to it");
                return Err(error.with_help("name one column with `--time`"));
            }
        };
        let (first_time, first_kind) = *self.first.get_or_insert((time, kind));
        let is_in_other_unit =
            || unix_unit(first_time).zip(unix_unit(time)).is_some_and(|(a, b)| a != b);
        let warning = match (first_kind, kind) {
            (Kind::Number, Kind::Number) if is_in_other_unit() => {
                "seems to have another unit than the first time, so rows may be out of order"
            }
            // A spreadsheet keeps six digits.
            (Kind::Number, Kind::Number) if text.len() <= 11 && is_rounded(&text) => {
                "seems to be rounded, so rows may be out of order"
            }
            (Kind::TimeOfDay, Kind::TimeOfDay) => {
                "has no date, so all rows count as one day's; `--time DATE+TIME` joins one"
            }
            (Kind::TimeOfYear, Kind::TimeOfYear) => "has no year, so all rows count as one year's",
            (first, kind) if first == kind => return Ok(Some(time)),
            (Kind::Local | Kind::Zoned, Kind::Local | Kind::Zoned) => {
                "differs from the first time in having a zone; times without one count as UTC"
            }
            _ => {
                let error = error("is another kind of time than those before it");
                return Err(error.with_help("write all of them as dates, or all as numbers"));
            }
        };
        if self.warning.is_none() {
            let message = format!("`{text}` {warning}");
            self.warning = Some(Diagnostic::warning(message).at(place()));
        }
        Ok(Some(time))
    }

    /// Looks through the column for how its dates are meant, if there was an ambiguity.
    pub fn find_order(&self, source: &Source) -> Result<Option<DateOrder>, Diagnostic> {
        let Some((text, place)) = &self.ambiguity else { return Ok(None) };
        let mut survey = OrderSurvey::new();
        source.records_until(|record| {
            survey.add(&self.text(record).0);
            Ok(if survey.is_settled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        survey.order().map(Some).map_err(|warning| {
            let flags: Vec<_> = survey.choices().map(|name| format!("`--dates {name}`")).collect();
            let help = format!("no date in the column tells; add {}", flags.join(" or "));
            Diagnostic::error(format!("`{text}` {warning}")).at(place.clone()).with_help(help)
        })
    }

    /// A row's time, and any whole number that is joined to it. The number only orders the rows
    /// of one date, so it may be `HHMM`, `HHMMSS` or a counter.
    fn text<'r>(&self, record: Record<'r>) -> (Cow<'r, str>, Option<u32>) {
        let text = record.text(self.column);
        let Some(date) = self.date.filter(|_| !text.is_empty()) else { return (text.into(), None) };
        match text.parse() {
            Ok(rank @ ..1_000_000_000) => (record.text(date).into(), Some(rank)),
            _ => (format!("{} {text}", record.text(date)).into(), None),
        }
    }
}
