//! Finds the paths of planned cases from their ids alone, by hashing the model's paths in turn.

use std::hash::Hasher;
use std::iter::successors;

use fnv::FnvHasher;
use foldhash::{HashMap, HashSet};

use super::paths::Paths;
use crate::base::fingerprint::Fingerprint;
use crate::model::{EventId, Situation};

/// A tree has one path for each event, but a state model may have infinitely many.
const MAX_PATHS: usize = 2_000_000;
/// Where situations are not listed, each path may add one to those that the model remembers.
const MAX_SAMPLED_PATHS: usize = 200_000;
/// Limits the bytes that are hashed, since the default ids of a deep tree are long.
const MAX_BYTES: usize = 256 << 20;

struct Path {
    hash: u64,
    last: EventId,
    end: Situation,
    /// The index of the path that it extends.
    before: Option<u32>,
}

/// The shortest paths are tried first.
pub(super) fn search(
    paths: &Paths,
    mut wanted: HashSet<Fingerprint>,
) -> HashMap<Fingerprint, Vec<EventId>> {
    let model = paths.model;
    let max_paths =
        model.sample().map_or(MAX_PATHS, |_| MAX_SAMPLED_PATHS).max(model.events().len());
    let (mut found, mut tried, mut bytes) = (HashMap::default(), Vec::<Path>::new(), 0);
    for before in [None].into_iter().chain((0..).map(Some)) {
        let (situation, hash) = match before.map(|index: u32| tried.get(index as usize)) {
            None => (model.first_situation(), None),
            Some(Some(path)) => (path.end, Some(path.hash)),
            Some(None) => break,
        };
        for (last, end) in paths.moves(situation) {
            if wanted.is_empty() || tried.len() == max_paths || bytes > MAX_BYTES {
                return found;
            }
            let id = model.event_id(last);
            bytes += id.len();
            let path = Path { hash: extended(hash, &id), last, end, before };
            let fingerprint = Fingerprint::folded(path.hash);
            if wanted.remove(&fingerprint) {
                let backwards = successors(Some(&path), |it| tried.get(it.before? as usize));
                let mut events: Vec<_> = backwards.map(|path| path.last).collect();
                events.reverse();
                found.insert(fingerprint, events);
            }
            tried.push(path);
        }
    }
    found
}

/// Extends a hash by one line, as [`Fingerprint::of_lines`] does.
fn extended(hash: Option<u64>, id: &str) -> u64 {
    let mut hasher = hash.map_or_else(FnvHasher::default, FnvHasher::with_key);
    hasher.write(if hash.is_some() { b"\n" } else { b"" });
    hasher.write(id.as_bytes());
    hasher.finish()
}
