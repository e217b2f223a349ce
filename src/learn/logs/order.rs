//! The time of each row, and the signs that it does not give their true order.

use foldhash::HashMap;

use super::columns::Columns;
use super::faulty::FaultyRows;
use super::roles::flag;
use super::rows::Times;
use super::source::{Record, Source};
use super::time::{DateOrder, Time};
use super::time_column::TimeColumn;
use super::warnings::Direction;
use crate::base::diagnostic::Diagnostic;

/// How many times are remembered with their counter. Rows of equal time are seldom further apart.
const MAX_COUNTED: usize = 1 << 16;

pub(super) struct Order<'c> {
    columns: &'c Columns,
    times: Option<TimeColumn>,
    without_time: FaultyRows,
    direction: Direction,
    /// The last counter at each time of a session.
    counted: HashMap<(usize, Time), i64>,
    counter_falls: FaultyRows,
}

impl<'c> Order<'c> {
    pub fn new(columns: &'c Columns, dates: Option<DateOrder>, format: Option<String>) -> Self {
        let times = columns.time.map(|time| TimeColumn::new(time, columns.date, dates, format));
        let (without_time, direction, counted, counter_falls) = Default::default();
        Self { columns, times, without_time, direction, counted, counter_falls }
    }

    /// A row without a time stays behind the one before it in its session.
    pub fn time(
        &mut self,
        record: Record,
        session: usize,
        own: &mut Times,
    ) -> Result<Time, Diagnostic> {
        let Times { start, last } = own;
        if let Some(times) = &mut self.times {
            match times.read(record)? {
                Some(time) => {
                    self.direction.add(record, times.column, *last, time);
                    (*start, *last) = (Some(start.unwrap_or(time).min(time)), Some(time));
                }
                None => self.without_time.add(|| record.place(times.column)),
            }
        }
        let time = last.unwrap_or(Time::FIRST);
        self.check_counter(record, session, time);
        Ok(time)
    }

    fn check_counter(&mut self, record: Record, session: usize, time: Time) {
        let Some(column) = self.columns.counter else { return };
        let Ok(count) = record.text(column).parse() else { return };
        if self.counted.len() == MAX_COUNTED && self.times.is_some() {
            self.counted.clear();
        }
        if self.counted.insert((session, time), count).is_some_and(|last| count < last) {
            self.counter_falls.add(|| record.place(column));
        }
    }

    /// Whether a date was met whose meaning only the whole column can tell.
    pub fn is_in_doubt(&self) -> bool {
        self.times.as_ref().is_some_and(|times| times.ambiguity.is_some())
    }

    pub fn find_dates(&self, source: &Source) -> Result<Option<DateOrder>, Diagnostic> {
        self.times.as_ref().map_or(Ok(None), |times| times.find_order(source))
    }

    /// The longest pause within a session, in billionths of the times' unit.
    pub fn gap(&self) -> Result<Option<i128>, Diagnostic> {
        let Some(gap) = self.columns.gap else { return Ok(None) };
        let unit = self.times.as_ref().and_then(|it| it.per_second).ok_or_else(|| {
            let name = self.columns.time_label().unwrap_or_default();
            Diagnostic::error(format!(
                "`--gap` needs dates or Unix times, and `{name}` has neither"
            ))
            .with_help("if its numbers are whole seconds, add `--time-format %s`")
        })?;
        Ok(Some((gap.as_nanos() as i128).saturating_mul(unit.into())))
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let columns = self.columns;
        let own_time = columns.time.filter(|_| !columns.has_outer_time());
        let falls = columns.counter.and_then(|counter| {
            let name = &columns.names[counter];
            let (what, help) = match own_time {
                None => (
                    format!("`{name}` falls within a session"),
                    "order the rows by naming it with `--time`, or keep them with `--time none`"
                        .into(),
                ),
                Some(_) if columns.date.is_some() => (
                    format!("`{name}` falls among rows of equal time"),
                    format!("order the rows by it alone with {}", flag("time", name)),
                ),
                Some(time) => (
                    format!("`{name}` falls among rows of equal time"),
                    format!(
                        "order those by it with {}",
                        flag("time", &columns.label(&[time, counter]))
                    ),
                ),
            };
            Some(self.counter_falls.warning(&what)?.with_help(help))
        });
        let without_time = self.without_time.warning("kept in the file's order for want of a time");
        let direction = self.direction.warning().filter(|_| falls.is_none());
        let of_times = self.times.as_ref().and_then(TimeColumn::warning);
        let of_own = [without_time, direction].map(|it| it.filter(|_| own_time.is_some()));
        of_own.into_iter().chain([falls, of_times]).flatten()
    }
}
