//! A sign of life on a terminal, whenever a command has been silent for a second.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use console::{Term, truncate_str};

use crate::base::interrupt;

const PATIENCE: Duration = Duration::from_secs(1);
const WORKING: &str = "working";

struct Spinner {
    began: Instant,
    silent_since: Instant,
    activity: &'static str,
    is_shown: bool,
}

static SPINNER: Mutex<Option<Spinner>> = Mutex::new(None);

fn spinner() -> MutexGuard<'static, Option<Spinner>> {
    SPINNER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start() {
    if !io::stderr().is_terminal() || console::is_dumb() {
        return;
    }
    let now = Instant::now();
    *spinner() =
        Some(Spinner { began: now, silent_since: now, activity: WORKING, is_shown: false });
    thread::spawn(|| {
        while spinner().as_mut().map(Spinner::turn).is_some() {
            thread::sleep(PATIENCE / 10);
        }
    });
}

/// For good: the command has ended, shows a bar of its own, or waits for the keyboard.
pub(super) fn stop() {
    spinner().take().iter_mut().for_each(Spinner::clear);
}

/// Keeps the spinner off the screen while `write` has it.
pub(super) fn aside<T>(write: impl FnOnce() -> T) -> T {
    let mut spinner = spinner();
    spinner.iter_mut().for_each(Spinner::clear);
    let outcome = write();
    spinner.iter_mut().for_each(|it| it.silent_since = Instant::now());
    outcome
}

/// Does a search for plans, which Ctrl-C cuts short.
pub(super) fn searching<T>(search: impl FnOnce() -> T) -> T {
    let name = |activity| spinner().iter_mut().for_each(|it| it.activity = activity);
    name("searching for plans; Ctrl-C takes the best so far");
    let outcome = interrupt::sparing(search);
    name(WORKING);
    outcome
}

/// indicatif fills the whole line, so the terminal's echo of Ctrl-C would wrap and leave it behind.
impl Spinner {
    fn turn(&mut self) {
        if self.silent_since.elapsed() >= PATIENCE {
            let activity = match interrupt::is_requested() {
                true => "finishing; Ctrl-C again quits",
                false => self.activity,
            };
            let line = format!("{:.1} s, {activity}", self.began.elapsed().as_secs_f64());
            let terminal = Term::stderr();
            let room = usize::from(terminal.size().1).saturating_sub(5);
            self.clear();
            self.is_shown = terminal.write_str(&truncate_str(&line, room, "")).is_ok();
        }
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            Term::stderr().clear_line().ok();
        }
    }
}
