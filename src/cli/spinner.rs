//! A sign of life on a terminal, whenever a command has been silent for a second.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::interrupt;

const PATIENCE: Duration = Duration::from_secs(1);
const WORKING: &str = "working";

struct Spinner {
    began: Instant,
    silent_since: Instant,
    activity: &'static str,
    bar: Option<ProgressBar>,
}

static SPINNER: Mutex<Option<Spinner>> = Mutex::new(None);

fn spinner() -> MutexGuard<'static, Option<Spinner>> {
    SPINNER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start() {
    if !io::stderr().is_terminal() {
        return;
    }
    let now = Instant::now();
    *spinner() = Some(Spinner { began: now, silent_since: now, activity: WORKING, bar: None });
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

impl Spinner {
    fn turn(&mut self) {
        if self.silent_since.elapsed() >= PATIENCE {
            let new = || ProgressBar::new_spinner().with_style(ProgressStyle::default_spinner());
            let activity = if interrupt::is_requested() { "finishing" } else { self.activity };
            let bar = self.bar.get_or_insert_with(new);
            bar.set_message(format!("{} s, {activity}", self.began.elapsed().as_secs()));
            bar.tick();
        }
    }

    fn clear(&mut self) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }
}
