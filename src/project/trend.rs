//! Why the confidence changed from one snapshot to the next.

use foldhash::HashMap;
use serde::Serialize;

use super::folder::{Entry, Folder};
use super::snapshot::{Snapshot, State};
use super::time::day_of;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::evidence::{Status, Walker};
use crate::model::Model;
use crate::score::TOLERANCE;

/// The snapshots, the oldest first, each with the change from the one before.
pub(crate) struct Trend(pub Vec<(Snapshot, Option<Change>)>);

/// Signed parts that sum to the difference in confidence.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Change {
    /// What the earlier passes are worth under the later weights, less what they were worth.
    pub scope: f64,
    /// Passes that stopped counting without a failure.
    pub expired: f64,
    pub broken: f64,
    pub passed: f64,
}

impl Folder {
    /// The oldest first, and the warnings.
    pub fn snapshots(&self) -> Result<(Vec<Snapshot>, Vec<Diagnostic>), Error> {
        let mut snapshots = Vec::new();
        let warnings = self.read(|_, entry| {
            if let Entry::Snapshot(snapshot) = entry {
                snapshots.push(snapshot);
            }
        })?;
        snapshots.sort_by_key(|snapshot| snapshot.time);
        Ok((snapshots, warnings))
    }
}

impl Trend {
    pub fn new(snapshots: Vec<Snapshot>, model: &Model) -> Self {
        let walker = Walker::new(model);
        let changes =
            snapshots.windows(2).map(|pair| Some(Change::new(&pair[0], &pair[1], &walker)));
        let changes: Vec<_> = [None].into_iter().chain(changes).collect();
        Self(snapshots.into_iter().zip(changes).collect())
    }

    /// The snapshots and then today. A snapshot that was just taken is today already, and last time
    /// is the snapshot before it.
    pub fn up_to(status: &Status, mut snapshots: Vec<Snapshot>) -> Self {
        if !snapshots.is_empty() {
            snapshots.push(Snapshot::of("today", status, &snapshots));
        }
        let mut trend = Self::new(snapshots, status.scores.scenarios.model);
        if let [_, .., (newest, _), (today, Some(change))] = &trend.0[..] {
            let parts = [change.scope, change.expired, change.broken, change.passed];
            let is_fresh = day_of(newest.time) == day_of(today.time) && newest.build == today.build;
            if is_fresh && parts.iter().all(|part| part.abs() <= TOLERANCE) {
                trend.0.pop();
            }
        }
        trend
    }
}

impl Change {
    fn new(before: &Snapshot, after: &Snapshot, walker: &Walker) -> Self {
        let passes: Vec<_> = before.events.iter().filter(|it| it.state == State::Passed).collect();
        let by_path: HashMap<_, _> = passes.iter().map(|it| &it.path).zip(0..).collect();
        let by_today: HashMap<_, _> =
            passes.iter().map(|it| it.path_today(walker)).zip(0..).collect();
        let mut unmatched: Vec<_> = passes.into_iter().map(Some).collect();
        let mut change = Self::default();
        for event in &after.events {
            let old = [&event.was, &event.path].into_iter().find_map(|path| by_path.get(path));
            let old = old.or_else(|| by_today.get(&event.path_today(walker)));
            let old = old.and_then(|&index: &usize| unmatched[index].take());
            change.scope += old.map_or(0.0, |old| (event.share - old.share) * old.part());
            let more = event.share * (event.part() - old.map_or(0.0, |old| old.part()));
            *match event.state {
                State::Passed if old.is_some() && before.strength != after.strength => {
                    &mut change.scope
                }
                State::Passed if more >= 0.0 => &mut change.passed,
                State::Broken => &mut change.broken,
                State::Passed | State::Untested => &mut change.expired,
            } += more;
        }
        unmatched.into_iter().flatten().for_each(|gone| change.scope -= gone.share * gone.part());
        change
    }
}
