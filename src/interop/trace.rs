//! Logs of the events that tests went through, and the verdicts in them.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::base::diagnostic::{Diagnostic, excerpt, some_of};
use crate::base::sheet::is_same_name;
use crate::evidence::{Logged, Route, Verdict};
use crate::learn::logs::{Cells, Log, LogOptions, Remarks};
use crate::suite::Step;

#[rustfmt::skip]
const COLUMNS: &[&str] = &[
    "result", "status", "outcome", "verdict",
    "test_result", "test_status", "test_outcome", "test_verdict",
    "step_result", "step_status", "step_outcome", "step_verdict",
    "session_result", "session_status", "case_result", "case_status", "pass_fail",
];

const WORDS: [(Said, &str); 3] = [
    (Said::Passed, "pass passed passing ok success successful succeeded"),
    (
        Said::Failed,
        "fail failed failing failure error errored broken nok not_ok ko timeout timed_out crashed flaky",
    ),
    (
        Said::Nothing,
        "skip skipped ignored blocked pending untested not_run disabled xfail xfailed todo",
    ),
];

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Said {
    Passed,
    Nothing,
    Failed,
}

impl Said {
    fn read(text: &str) -> Option<Self> {
        let has_it = |words: &str| words.split(' ').any(|word| is_same_name(word, text));
        WORDS.iter().find(|(_, words)| has_it(words)).map(|&(said, _)| said)
    }

    /// The worst that some cells say in a column. A word that is no verdict earns nothing.
    fn in_cells(cells: &Cells, column: usize) -> Option<Self> {
        let texts = cells.iter().filter(|(number, _)| *number == column);
        texts.map(|(_, text)| Self::read(text).unwrap_or(Self::Nothing)).max()
    }
}

/// How to read a log so that [`read`] finds its verdicts.
pub(crate) fn options() -> LogOptions {
    LogOptions { remarks: COLUMNS, ..LogOptions::default() }
}

pub(crate) struct Traces {
    /// One for each session.
    pub routes: Vec<Route>,
    /// How each column of verdicts was read.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// `log` is that of the file at `path`.
pub(crate) fn read(log: &Log, path: &Path) -> Result<Traces, Diagnostic> {
    let (remarks, mut warnings) = (log.remarks(), Vec::new());
    let columns =
        (0..remarks.columns.len()).filter_map(|it| Column::new(remarks, it, &mut warnings));
    let columns: Vec<_> = columns.collect();
    let (file, now) = (Arc::<str>::from(path.display().to_string()), SystemTime::now());
    let saved = path.metadata().and_then(|it| it.modified()).map_or(now, |it| it.min(now));
    let step = |name: &str| Arc::new(Step { event: Some(name.into()), ..Step::default() });
    let (steps, mut routes) = (Vec::from_iter(log.events().map(step)), Vec::new());
    let mut cells = remarks.sessions();
    log.each_session(|session| {
        let steps = session.steps.iter().map(|it| Arc::clone(&steps[*it as usize]));
        let mut route = Route::new(session.name.into(), steps);
        let (rows, own) = (cells.next().unwrap_or_default(), remarks.of_sessions.get(session.name));
        route.logged = verdicts(&columns, &rows, own).map(|(steps, has_failed)| {
            let time = log.start_of(session.index).map_or(saved, |start| start.min(saved));
            Arc::new(Logged { steps, has_failed, time, file: Arc::clone(&file) })
        });
        routes.push(route);
    })?;
    let note = |column: &Column| {
        let owner = if column.is_for_sessions { "session" } else { "row" };
        format!("Took `{}` for the verdict on each {owner}.\n", remarks.columns[column.number])
    };
    let warnings = warnings.into_iter().map(|warning| warning.in_file(&file)).collect();
    Ok(Traces { routes, notes: columns.iter().map(note).collect(), warnings })
}

/// A column that holds verdicts.
struct Column {
    number: usize,
    /// No session has two different verdicts in it.
    is_for_sessions: bool,
    /// Otherwise it marks only what went wrong, and an empty cell is no news.
    has_passes: bool,
}

impl Column {
    fn new(remarks: &Remarks, number: usize, warnings: &mut Vec<Diagnostic>) -> Option<Self> {
        let cells = remarks.sessions().flatten().chain(remarks.of_sessions.values()).flatten();
        let texts = cells.filter(|cell| cell.0 == number).map(|cell| &*cell.1);
        let texts: IndexSet<_, RandomState> = texts.collect();
        let has = |said| texts.iter().any(|text| Said::read(text) == Some(said));
        let others = texts.iter().filter(|text| Said::read(text).is_none());
        let others: Vec<_> = others.map(|text| excerpt(text, 40)).collect();
        let is_verdict = others.is_empty() || has(Said::Passed) || has(Said::Failed);
        let (name, listed) = (&remarks.columns[number], some_of(&others, others.len()));
        warnings.extend((!others.is_empty()).then(|| {
            match is_verdict {
                true => Diagnostic::warning(format!("`{name}` has verdicts, and also {listed}"))
                    .with_help(
                        "rows with those earn nothing; rename the column if it is not about tests",
                    ),
                false => Diagnostic::warning(format!(
                    "`{name}` is not read as a verdict: it has {listed}"
                ))
                .with_help(
                    "its rows count whatever it says; write `passed`, `failed` or `skipped`",
                ),
            }
        }));
        let is_uniform = |rows: Vec<&Cells>| {
            let said = rows.iter().filter_map(|cells| Said::in_cells(cells, number));
            said.clone().min() == said.max()
        };
        let is_for_sessions = remarks.sessions().all(is_uniform);
        is_verdict.then(|| Self { number, is_for_sessions, has_passes: has(Said::Passed) })
    }

    /// What it says of each row of a session, and whether the session failed.
    fn read(&self, rows: &[&Cells], own: Option<&Cells>) -> Option<(Vec<Said>, bool)> {
        let said: Vec<_> = rows.iter().map(|cells| Said::in_cells(cells, self.number)).collect();
        let own = own.and_then(|cells| Said::in_cells(cells, self.number));
        let worst = said.iter().copied().max().flatten().max(own);
        let has_failed = worst == Some(Said::Failed);
        let steps = match worst {
            None if !self.has_passes => return None,
            Some(Said::Passed) if self.is_for_sessions => vec![Said::Passed; rows.len()],
            // A failure on every row does not say at which of them the session went wrong.
            _ if self.is_for_sessions && !said.contains(&None)
                || own == Some(Said::Nothing) && !has_failed =>
            {
                vec![Said::Nothing; rows.len()]
            }
            _ => said.iter().map(|said| said.unwrap_or(Said::Nothing)).collect(),
        };
        Some((steps, has_failed))
    }
}

/// The worst that any column says of each row, and whether the session failed.
fn verdicts(
    columns: &[Column],
    rows: &[&Cells],
    own: Option<&Cells>,
) -> Option<(Vec<Verdict>, bool)> {
    let readings: Vec<_> = columns.iter().filter_map(|column| column.read(rows, own)).collect();
    let has_failed = readings.iter().map(|&(_, has_failed)| has_failed).max()?;
    // A column that only says that the session failed leaves the rows to one that says where.
    let is_vague =
        |(steps, has_failed): &&(Vec<Said>, bool)| *has_failed && !steps.contains(&Said::Failed);
    let telling = readings.iter().filter(|it| !is_vague(it));
    let verdict = |row: usize| match telling.clone().map(|(steps, _)| steps[row]).max() {
        Some(Said::Passed) => Verdict::Passed,
        Some(Said::Failed) => Verdict::Failed,
        _ => Verdict::Unchecked,
    };
    Some(((0..rows.len()).map(verdict).collect(), has_failed))
}
