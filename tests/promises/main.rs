//! What programs and files from earlier releases rely on.

#[path = "../support/mod.rs"]
mod support;

mod api;
mod files;
mod flags;
mod keys;

use std::collections::BTreeSet;
use std::fs;

/// Holds what is offered against the list of what was promised. `SCENTREE_PROMISE` adds to that list.
fn hold(list: &str, offered: &BTreeSet<String>) {
    let path = support::project(&format!("tests/promises/{list}"));
    let promised: BTreeSet<_> =
        fs::read_to_string(&path).unwrap().lines().map(Into::into).collect();
    let broken: Vec<_> = promised.difference(offered).collect();
    assert!(broken.is_empty(), "these were promised, and are gone: {broken:#?}");
    let new: Vec<_> = offered.difference(&promised).collect();
    if std::env::var_os("SCENTREE_PROMISE").is_some() {
        fs::write(path, offered.iter().fold(String::new(), |all, line| all + line + "\n")).unwrap();
    } else {
        assert!(new.is_empty(), "to keep these for ever, set SCENTREE_PROMISE=1: {new:#?}");
    }
}
