//! A project: `scentree.yaml`, and the evidence that it keeps from sprint to sprint.

mod advice;
mod aim;
mod check;
mod done;
mod expiry;
mod file;
mod folder;
mod gather;
mod intake;
mod listing;
mod snapshot;
mod sources;
mod suites;
mod system;
pub(crate) mod time;
mod trend;

pub(crate) use advice::next_steps;
pub(crate) use done::{Criterion, Done, Limit};
pub(crate) use expiry::ExpiryEntry;
pub(crate) use file::{FILE_NAME, Project};
pub(crate) use folder::Entry;
pub(crate) use gather::{Filter, Gathering};
pub(crate) use intake::{Intake, Label};
pub(crate) use listing::{Listed, Listing};
pub(crate) use snapshot::Snapshot;
pub(crate) use suites::{Suites, failing_repeats};
pub(crate) use system::{SystemKind, SystemSetting};
pub(crate) use trend::{Change, Trend};
