//! What can be done only once the rows are in order: dropping repeated spans, ending sessions at
//! pauses, and telling a request's event by the steps before it.

use foldhash::HashSet;

use super::known::{KnownEvents, States};
use super::naming::Choices;
use super::rows::{Names, Rows, Times, no_room};
use super::sort::{Row, Sorter};
use super::time::Time;
use super::values::Values;
use crate::base::diagnostic::{Diagnostic, counted};

pub(super) struct Tidying<'t> {
    /// In billionths of the times' unit.
    pub gap: Option<i128>,
    pub has_ids: bool,
    pub choices: Choices,
    pub known: Option<&'t KnownEvents>,
}

impl Tidying<'_> {
    pub fn apply(&self, mut rows: Rows, label: &str) -> Result<Rows, Diagnostic> {
        if self.gap.is_none() && !self.has_ids && self.choices.is_empty() {
            return Ok(rows);
        }
        let (mut sorter, mut sessions) = (Sorter::default(), Names::<Times>::default());
        let known = self.known.filter(|_| !self.choices.is_empty());
        let mut walk = known.map(|known| Walk { known, states: States::default(), unclear: None });
        // Each row's new session, for what is kept beside the rows.
        let mut numbers = (!rows.remarks.rows.is_empty() || !rows.said.is_empty()).then(Vec::new);
        let (mut last, mut ids, mut repeats, mut visits) = (None::<Row>, HashSet::default(), 0, 0);
        for row in rows.sorted.iter() {
            let row = row.map_err(|error| no_room(&error))?;
            let before = last.replace(row).filter(|last| last.session == row.session);
            if before.is_none_or(|before| before.time != row.time) {
                ids.clear();
            }
            if row.id != 0 && !ids.insert((row.id, row.event)) {
                repeats += 1;
                numbers.iter_mut().for_each(|it| it.push(None));
                continue;
            }
            if before.is_none_or(|before| self.is_pause(before.time, row.time)) {
                visits = if before.is_some() { visits + 1 } else { 1 };
                let (owner, &times) =
                    rows.sessions.get_index(row.session as usize).expect("it was numbered");
                let mut name = owner.to_string();
                while visits > 1
                    && (rows.sessions.contains_key(&*name) || sessions.contains_key(&*name))
                {
                    name = format!("{name}#{visits}");
                }
                rows.remarks.share(owner, &name);
                sessions.insert(
                    name.into(),
                    before.map_or(times, |_| Times { start: Some(row.time), ..times }),
                );
                walk.iter_mut().for_each(|walk| walk.states = walk.known.arrivals(None));
            }
            let session = sessions.len() as u32 - 1;
            let event = walk
                .as_mut()
                .map_or(row.event, |it| it.step(row.event, &self.choices, &mut rows.events));
            numbers.iter_mut().for_each(|it| it.push(Some(session)));
            sorter.push(Row { session, event, ..row }).map_err(|error| no_room(&error))?;
        }
        if let Some(numbers) = numbers {
            rows.remarks.rows.renumber(&numbers);
            rows.said.renumber(&numbers);
        }
        rows.notes.extend(
            (repeats > 0).then(|| format!("left out: {}", counted(repeats, "repeated span"))),
        );
        rows.warnings.extend(walk.and_then(Walk::warning).map(|it| it.in_file(label)));
        Ok(Rows { sessions, sorted: sorter.finish(), ..rows })
    }

    fn is_pause(&self, from: Time, to: Time) -> bool {
        from != Time::FIRST && self.gap.is_some_and(|gap| to.since(from) > gap)
    }
}

/// Where a session may be in the model.
struct Walk<'w> {
    known: &'w KnownEvents,
    states: States,
    /// How many requests fit several events even so, and the name of the first.
    unclear: Option<(usize, String)>,
}

impl Walk<'_> {
    fn step(&mut self, event: u32, choices: &Choices, events: &mut Names<Values>) -> u32 {
        let own = events.get_index(event as usize).map_or(String::new(), |it| it.0.to_string());
        let all = choices.get(&own).map_or(std::slice::from_ref(&own), Vec::as_slice);
        let possible: Vec<_> =
            all.iter().filter(|it| self.known.allows(&self.states, Some(it))).collect();
        self.states = match possible.is_empty() {
            true => all.iter().flat_map(|it| self.known.arrivals(Some(it))).collect(),
            false => possible.iter().flat_map(|it| self.known.after(&self.states, it)).collect(),
        };
        match (all, &possible[..]) {
            ([_], _) => event,
            (_, [name]) => {
                let entry = events.entry(name.as_str().into());
                let index = entry.index();
                entry.or_default();
                index as u32
            }
            _ => {
                self.unclear.get_or_insert_with(|| (0, own.clone())).0 += 1;
                event
            }
        }
    }

    fn warning(self) -> Option<Diagnostic> {
        let (count, first) = self.unclear?;
        let message = format!("several events fit {}, first `{first}`", counted(count, "request"));
        let help = "such a step counts as a new event; give the events another `status` or `query`";
        Some(Diagnostic::warning(message).with_help(help))
    }
}
