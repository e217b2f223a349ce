//! The pass that turns a log's records into numbered rows.

use std::ops::ControlFlow;

use super::columns::Columns;
use super::event_checks::EventChecks;
use super::faulty::FaultyRows;
use super::fields::Unread;
use super::file::{Kind, no_events};
use super::filter::RowFilter;
use super::naming::Naming;
use super::order::Order;
use super::remarks::Remarks;
use super::rows::{Names, Rows, Said, no_room};
use super::session_checks::SessionChecks;
use super::sort::{Row, Sorter};
use super::source::{Record, Source};
use super::tidy::Tidying;
use super::warnings::similar_names;
use super::{DateOrder, LogOptions};
use crate::base::diagnostic::{Diagnostic, excerpt, some_of};
use crate::base::format::number::to_f64;

const MAX_EVENTS: usize = 100_000;
const MAX_NAME_BYTES: usize = 1000;

/// Starts again where a pass shows how dates are meant, or that other `columns` are needed.
pub(super) fn collect(
    source: &Source,
    columns: &mut Columns,
    options: &LogOptions,
) -> Result<Rows, Diagnostic> {
    let mut dates = options.dates;
    loop {
        let mut pass = Pass::new(source, columns, dates, options);
        let unread = source.records_until(|record| {
            pass.add(record)?;
            Ok(if pass.order.is_in_doubt() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        if let Some(order) = pass.order.find_dates(source)? {
            dates = Some(order);
        } else if pass.session_checks.needs_owner() {
            columns.session.splice(..0, columns.owner.take());
        } else if pass.event_checks.needs_classifier(pass.rows.events.len()) {
            columns.event = std::mem::take(&mut columns.classifier);
        } else {
            return pass.finish(unread);
        }
    }
}

struct Pass<'s> {
    source: &'s Source,
    columns: &'s Columns,
    options: &'s LogOptions,
    filters: Vec<RowFilter<'s>>,
    naming: Naming<'s>,
    order: Order<'s>,
    rows: Rows,
    sorter: Sorter,
    without_name: FaultyRows,
    session_checks: SessionChecks<'s>,
    event_checks: EventChecks<'s>,
}

impl<'s> Pass<'s> {
    fn new(
        source: &'s Source,
        columns: &'s Columns,
        dates: Option<DateOrder>,
        options: &'s LogOptions,
    ) -> Self {
        let taken = columns.session.iter().chain(&columns.event).map(|&it| &*columns.names[it]);
        Self {
            source,
            columns,
            options,
            filters: columns.conditions.iter().map(|it| RowFilter::new(&it.1, it.0)).collect(),
            naming: Naming::new(columns, source.file_column),
            order: Order::new(columns, dates, options.time_format.clone()),
            rows: Rows { remarks: Remarks::new(options.remarks, taken), ..Rows::default() },
            sorter: Sorter::default(),
            without_name: FaultyRows::default(),
            session_checks: SessionChecks::new(columns),
            event_checks: EventChecks::new(columns),
        }
    }

    fn add(&mut self, record: Record) -> Result<(), Diagnostic> {
        let mut is_kept = true;
        for filter in &mut self.filters {
            is_kept &= filter.keeps(record);
        }
        if !is_kept {
            return Ok(());
        }
        let columns = self.columns;
        let session_name = self.naming.session(record);
        let event_name = match self.naming.event(record, &session_name) {
            Some(name) if !name.is_empty() && !session_name.is_empty() => name,
            other => {
                let empty = if session_name.is_empty() { &columns.session } else { &columns.event };
                other.inspect(|_| self.without_name.add(|| record.place(empty[0])));
                self.rows.remarks.add_to_session(record, &session_name);
                return Ok(());
            }
        };
        let session =
            name_index(&mut self.rows.sessions, &session_name, record, columns.session[0])?;
        let event = name_index(&mut self.rows.events, &event_name, record, columns.event[0])?;
        if event == MAX_EVENTS {
            let name = columns.event_label();
            let error = Diagnostic::error(format!("`{name}` has over {MAX_EVENTS} values"));
            let help = "name a column of event classes with `--event`, not one of ids or free text";
            return Err(error.at(record.place(columns.event[0])).with_help(help));
        }
        self.session_checks.add(record, &session_name, session);
        self.event_checks.add(record, event);
        let time = self.order.time(record, session, &mut self.rows.sessions[session])?;
        let id = columns.spans.as_ref().map_or(0, |spans| spans.id(record));
        let row = Row { session: session as u32, time, event: event as u32, id };
        self.add_value(record, event)?;
        self.add_words(record, row);
        self.rows.remarks.add(record, row);
        self.sorter.push(row).map_err(|error| no_room(&error))
    }

    fn add_value(&mut self, record: Record, event: usize) -> Result<(), Diagnostic> {
        const MISSING: [&str; 7] = ["", "-", "NA", "N/A", "#N/A", "NaN", "null"];
        let Some(column) = self.columns.value else { return Ok(()) };
        let text = record.text(column);
        if MISSING.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return Ok(());
        }
        self.rows.events[event].add_number(to_f64(record.number(column)?.unwrap_or_default()));
        Ok(())
    }

    fn add_words(&mut self, record: Record, row: Row) {
        let Some(sent) = self.columns.sent.map(|it| record.text(it)) else { return };
        let (values, tools) = (&mut self.rows.events[row.event as usize], record.tools());
        let reply = self.columns.reply.map_or("", |reply| record.text(reply));
        values.add_exchange(sent, reply, self.options.keeps_words);
        tools.into_iter().for_each(|tools| values.add_calls(&tools.names));
        if self.options.keeps_words {
            let results = tools.map(|it| it.results.clone()).unwrap_or_default();
            self.rows.said.push(row, Said { text: sent.into(), results });
        }
    }

    fn nothing_read(&self) -> Diagnostic {
        if self.filters.is_empty() || self.without_name.0 > 0 {
            return match self.source.kind {
                Kind::Requests => no_events(&self.source.label)
                    .with_help("it has only static files, which `--event path` keeps"),
                _ => no_events(&self.source.label),
            };
        }
        let together = || "a row has to meet the conditions of every column".into();
        let help = self.filters.iter().find_map(RowFilter::help_if_unmet).unwrap_or_else(together);
        Diagnostic::error("no row meets `--where`").in_file(&self.source.label).with_help(help)
    }

    fn warnings(&self, unread: &Unread) -> Vec<Diagnostic> {
        let mut warnings = Vec::from_iter(unread.all_warnings());
        warnings.extend(self.without_name.warning("left out for want of a session or an event"));
        warnings.extend(self.session_checks.warnings());
        warnings.extend(self.order.warnings());
        let events = &self.rows.events;
        let mut unlocated = Vec::from_iter(self.event_checks.warnings(events.len()));
        unlocated.extend(similar_names(events.keys()));
        unlocated.extend(self.filters.iter().flat_map(RowFilter::warnings));
        if let Some(routes) = &self.columns.routes {
            let is_chosen = self.options.event.is_some() || !self.filters.is_empty();
            unlocated.extend(routes.warn_of_hosts().filter(|_| !is_chosen));
            unlocated.extend(routes.warn_of_proxy().filter(|_| self.options.session.is_none()));
        }
        warnings.extend(unlocated.into_iter().map(|it| it.in_file(&self.source.label)));
        warnings
    }

    fn finish(mut self, unread: Unread) -> Result<Rows, Diagnostic> {
        if self.rows.sessions.is_empty() {
            return Err(self.nothing_read());
        }
        let (warnings, label) = (self.warnings(&unread), &self.source.label);
        let tidying = Tidying {
            gap: self.order.gap().map_err(|error| error.in_file(label))?,
            has_ids: self.columns.spans.is_some(),
            choices: std::mem::take(&mut self.naming.choices),
            known: self.options.known.as_deref(),
        };
        let mut notes = self.naming.notes(self.rows.sessions.keys().map(|it| &**it));
        let lists = &unread.lists;
        notes.extend(lists.first().map(|_| format!("lists that are not read: {}", named(lists))));
        let mut rows = Rows { sorted: self.sorter.finish(), warnings, notes, ..self.rows };
        rows.remarks.rows.sort();
        rows.said.sort();
        tidying.apply(rows, label)
    }
}

/// All of them, since any may be where the events are.
fn named<'l>(lists: impl IntoIterator<Item = &'l String>) -> String {
    lists.into_iter().map(|list| some_of([list], 1)).collect::<Vec<_>>().join(", ")
}

/// The index of a name from a cell. A new name is added.
fn name_index<T: Default>(
    names: &mut Names<T>,
    name: &str,
    record: Record,
    column: usize,
) -> Result<usize, Diagnostic> {
    if let Some(index) = names.get_index_of(name) {
        return Ok(index);
    }
    if name.len() > MAX_NAME_BYTES {
        let message = format!("`{}` is longer than {MAX_NAME_BYTES} bytes", excerpt(name, 40));
        let help = "look for a stray quote, or name another column with `--session` or `--event`";
        return Err(Diagnostic::error(message).at(record.place(column)).with_help(help));
    }
    Ok(names.insert_full(name.into(), T::default()).0)
}
