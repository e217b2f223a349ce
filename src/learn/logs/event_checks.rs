//! Signs that a process log's events are counted twice, or are coarser than the log declares.

use foldhash::HashSet;

use super::columns::Columns;
use super::naming::join;
use super::roles::flag;
use super::source::Record;
use super::spans::hash;
use crate::base::diagnostic::{Diagnostic, counted, excerpt, some_of};
use crate::base::ordered::IndexSet;

const MAX_STAGES: usize = 20;
const MAX_CLASSES: usize = 100_000;

pub(super) struct EventChecks<'c> {
    columns: &'c Columns,
    rows: usize,
    stages: IndexSet<String>,
    /// The rows that are `complete` or have no stage, and their events.
    ends: usize,
    ended: HashSet<usize>,
    /// The hashes of the classifier's values.
    classes: HashSet<u64>,
}

impl<'c> EventChecks<'c> {
    pub fn new(columns: &'c Columns) -> Self {
        let (rows, stages, ends, ended, classes) = Default::default();
        Self { columns, rows, stages, ends, ended, classes }
    }

    pub fn add(&mut self, record: Record, event: usize) {
        self.rows += 1;
        if !self.columns.classifier.is_empty() && self.classes.len() < MAX_CLASSES {
            self.classes.insert(hash(join(&self.columns.classifier, |it| record.text(it))));
        }
        let Some(stage) = self.columns.lifecycle.map(|it| record.text(it)) else { return };
        if stage.is_empty() || is_end(stage) {
            self.ends += 1;
            self.ended.insert(event);
        }
        if !stage.is_empty() && self.stages.len() < MAX_STAGES && !self.stages.contains(stage) {
            self.stages.insert(excerpt(stage, 100));
        }
    }

    /// Whether only the classifier tells any events apart.
    pub fn needs_classifier(&self, events: usize) -> bool {
        events == 1 && self.classes.len() > 1
    }

    pub fn warnings(&self, events: usize) -> impl Iterator<Item = Diagnostic> {
        let columns = self.columns;
        let finer = (self.classes.len() > events).then(|| {
            let (count, flag) = (
                counted(self.classes.len(), "event"),
                flag("event", &columns.label(&columns.classifier)),
            );
            let message = format!(
                "the log's classifier tells {count} apart, and `{}` only {events}",
                columns.event_label()
            );
            Diagnostic::warning(message).with_help(format!("to follow it, add {flag}"))
        });
        let twice = columns.lifecycle.filter(|it| !columns.event.contains(it));
        let twice = twice.and_then(|it| self.counted_twice(it, events, finer.is_some()));
        twice.into_iter().chain(finer)
    }

    /// Process logs may have a row for an activity's start, and another for its end.
    fn counted_twice(&self, column: usize, events: usize, has_advice: bool) -> Option<Diagnostic> {
        let (stages, name) = (&self.stages, &self.columns.names[column]);
        stages.iter().find(|it| !it.eq_ignore_ascii_case(&stages[0]))?;
        // Naming what to drop keeps the rows that have no stage, or spell `complete` otherwise.
        let dropped = stages.iter().filter(|stage| !is_end(stage));
        let filters: Vec<_> = dropped.map(|it| flag("where", &format!("{name}!={it}"))).collect();
        let help = match 2 * self.ends >= self.rows && self.ended.len() == events {
            true => format!("to count it once, add {}", filters.join(" ").replace("` `--", " --")),
            false if has_advice => return None,
            false => {
                let finer = format!("{}+{name}", self.columns.event_label());
                format!("to tell them apart, add {}", flag("event", &finer))
            }
        };
        let message = format!("an activity counts at each of {}", some_of(stages, stages.len()));
        Some(Diagnostic::warning(message).with_help(help))
    }
}

fn is_end(stage: &str) -> bool {
    stage.eq_ignore_ascii_case("complete")
}
