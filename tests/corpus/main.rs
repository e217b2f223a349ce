//! Tests on public files that the project does not ship. `SCENTREE_CORPUS` names their folder;
//! without it they are reported as ignored.

#[path = "../support/mod.rs"]
mod support;

mod calculi;
mod graphwalker;
mod junit;
mod logs;
mod models;
mod pictures;
mod robustness;
mod runs;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// A test's name, and the test, which is given the corpus.
type Test = (&'static str, fn(&Path));

fn main() -> ExitCode {
    let corpus =
        std::env::var_os("SCENTREE_CORPUS").filter(|path| !path.is_empty()).map(PathBuf::from);
    let corpus =
        corpus.map(|path| if path.join("data").is_dir() { path.join("data") } else { path });
    let trial = |&(name, test): &Test| {
        let (corpus, is_missing) = (corpus.clone(), corpus.is_none());
        let run = move || {
            test(&corpus.ok_or("SCENTREE_CORPUS is not set")?.canonicalize()?);
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(is_missing)
    };
    let trials = [
        models::TESTS,
        runs::TESTS,
        logs::TESTS,
        junit::TESTS,
        graphwalker::TESTS,
        robustness::TESTS,
        calculi::TESTS,
        pictures::TESTS,
    ]
    .into_iter()
    .flatten()
    .map(trial)
    .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
