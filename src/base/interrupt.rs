//! Ctrl-C, which reaches the whole process. Only the command handles it: a program that calls the
//! library keeps its own signals.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{fs, io, process};

use tempfile::TempDir;

use super::diagnostic::Diagnostic;

/// What a shell reports for a process that Ctrl-C has ended.
const EXIT_CODE: i32 = 130;

static IS_COMMAND: AtomicBool = AtomicBool::new(false);
static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static IS_SEARCHING: AtomicBool = AtomicBool::new(false);
/// The only Ctrl-C so far came during a search.
static HAS_ENDED_A_SEARCH: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
/// The temporary folders to remove at the end. Ctrl-C waits for whoever holds this lock.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Says that this process is the `scentree` command.
pub(crate) fn allow_handling() {
    IS_COMMAND.store(true, Ordering::Relaxed);
}

/// From now on Ctrl-C only sets [`is_requested`], so that the work can end its child processes and
/// keep what it has.
pub(crate) fn watch() -> Result<(), Diagnostic> {
    IS_WATCHED.store(true, Ordering::Relaxed);
    handle().map_err(|error| Diagnostic::error(format!("cannot watch for interrupts: {error}")))
}

pub(crate) fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::SeqCst)
}

/// During `search` a first Ctrl-C only sets [`is_requested`], and the command goes on with the best
/// that was found. A second ends the process.
pub(crate) fn sparing<T>(search: impl FnOnce() -> T) -> T {
    IS_SEARCHING.store(handle().is_ok(), Ordering::Relaxed);
    let outcome = search();
    IS_SEARCHING.store(false, Ordering::Relaxed);
    outcome
}

pub(crate) fn has_ended_a_search() -> bool {
    HAS_ENDED_A_SEARCH.load(Ordering::Relaxed)
}

/// Makes Ctrl-C wait for `work`, which would leave something behind if it were cut short.
pub(crate) fn defer<T>(work: impl FnOnce() -> T) -> T {
    with_folders(|_| work())
}

/// A folder that is removed when it is dropped, or when Ctrl-C ends the process.
pub(crate) fn temporary_folder() -> io::Result<TempDir> {
    with_folders(|folders| tempfile::tempdir().inspect(|it| folders.push(it.path().to_owned())))
}

fn with_folders<T>(work: impl FnOnce(&mut Vec<PathBuf>) -> T) -> T {
    if !IS_COMMAND.load(Ordering::Relaxed) || handle().is_err() {
        return work(&mut Vec::new());
    }
    let mut folders = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    let outcome = work(&mut folders);
    end_if_unwatched(&folders);
    outcome
}

/// The handler is set as late as possible, since it also replaces what `nohup` has arranged.
fn handle() -> Result<(), &'static ctrlc::Error> {
    static HANDLER: OnceLock<Result<(), ctrlc::Error>> = OnceLock::new();
    let on_signal = || {
        let is_spared = IS_SEARCHING.load(Ordering::Relaxed) && !is_requested();
        HAS_ENDED_A_SEARCH.store(is_spared, Ordering::SeqCst);
        IS_REQUESTED.store(true, Ordering::SeqCst);
        end_if_unwatched(&FOLDERS.lock().unwrap_or_else(PoisonError::into_inner));
    };
    HANDLER.get_or_init(|| ctrlc::set_handler(on_signal)).as_ref().copied()
}

fn end_if_unwatched(folders: &[PathBuf]) {
    if is_requested() && !IS_WATCHED.load(Ordering::Relaxed) && !has_ended_a_search() {
        folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
        process::exit(EXIT_CODE);
    }
}
