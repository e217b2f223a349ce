//! The figures of one day, with the weights that the model had.

use std::time::SystemTime;

use foldhash::HashMap;
use serde::Serialize;

use super::time;
use crate::base::diagnostic::Diagnostic;
use crate::base::format::{Node, fields};
use crate::evidence::{Standing, Status, Walker, read_time};
use crate::model::NodeId;

#[derive(Serialize)]
pub(crate) struct Snapshot {
    #[serde(rename = "snapshot")]
    pub name: String,
    #[serde(serialize_with = "time::in_full")]
    pub time: SystemTime,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    pub confidence: f64,
    pub failed: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) strength: Option<u32>,
    pub(super) events: Vec<Weighed>,
}

#[derive(Serialize)]
pub(super) struct Weighed {
    /// The event's id. In an unfolded model, the ids of the events that lead to it come first.
    pub path: Vec<String>,
    /// Its path in the snapshot before, if that differs. The model may forget the rename.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub was: Vec<String>,
    pub share: f64,
    pub state: State,
    /// Above strength 1, the part of its share that its passes have earned.
    #[serde(skip_serializing_if = "Option::is_none")]
    earned: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Passed,
    /// Failed, flaky, or behind a failure.
    Broken,
    Untested,
}

impl Snapshot {
    /// `earlier` has the snapshots so far, the oldest first.
    pub fn take(name: &str, status: &Status, earlier: &[Self]) -> Result<Self, Diagnostic> {
        if let Some(namesake) = earlier.iter().find(|it| it.name == name) {
            let time = time::to_the_second(namesake.time);
            let error = Diagnostic::error(format!("the snapshot `{name}` was taken at {time}"));
            return Err(error.with_help("a snapshot is never replaced; choose another name"));
        }
        Ok(Self::of(name, status, earlier))
    }

    /// Like [`Self::take`], for figures that are not to be kept.
    pub fn of(name: &str, status: &Status, earlier: &[Self]) -> Self {
        let (scenarios, ledger) = (&status.scores.scenarios, &status.ledger);
        let walker = Walker::new(scenarios.model);
        let before = earlier.last().into_iter().flat_map(|it| &it.events);
        let before: HashMap<_, _> = before.map(|it| (it.path_today(&walker), &it.path)).collect();
        let weigh = |node: NodeId| {
            let nodes =
                if scenarios.cut_off.is_some() { scenarios.path_to(node) } else { vec![node] };
            let id = |node| scenarios.model.event_id(scenarios.node(node).event).into_owned();
            let path: Vec<_> = nodes.into_iter().map(id).collect();
            let old = before.get(&path);
            let state = match ledger.standing(node) {
                Standing::Passed | Standing::Assumed => State::Passed,
                Standing::Failed | Standing::Flaky => State::Broken,
                Standing::Untested if ledger.proof(node).is_hidden => State::Broken,
                Standing::Untested => State::Untested,
            };
            let was = old.filter(|&&old| *old != path).map_or(Vec::new(), |old| old.to_vec());
            let earned = Some(status.earned(node)).filter(|&part| 0.0 < part && part < 1.0);
            Weighed { path, was, share: status.scores.gain(node), state, earned }
        };
        let known = scenarios.ids().filter(|&node| !scenarios.event(node).unknown);
        Self {
            name: name.to_owned(),
            time: SystemTime::now(),
            build: ledger.newest_build().map(str::to_owned),
            confidence: status.confidence(),
            failed: status.failed(),
            strength: Some(status.scores.strength() as u32).filter(|&strength| strength > 1),
            events: known.map(weigh).collect(),
        }
    }

    pub(super) fn read(file: Node) -> Option<Self> {
        const OWNER: &str = "a snapshot";
        fields!(file, OWNER => _version, snapshot, time, build, confidence, failed, strength, events);
        Some(Self {
            name: snapshot?.name()?.to_owned(),
            time: read_time(file.require(time, OWNER, "time")?)?,
            build: build.and_then(Node::text).map(str::to_owned),
            confidence: read_share(file.require(confidence, OWNER, "confidence")?)?,
            failed: read_share(file.require(failed, OWNER, "failed")?)?,
            strength: strength.and_then(|node| node.whole(3)),
            events: file
                .require(events, OWNER, "events")?
                .items()
                .filter_map(Weighed::read)
                .collect(),
        })
    }
}

impl Weighed {
    /// The part of its share that is in the confidence.
    pub fn part(&self) -> f64 {
        if self.state == State::Passed { self.earned.unwrap_or(1.0) } else { 0.0 }
    }

    /// Its path as today's model spells it.
    pub fn path_today(&self, walker: &Walker) -> Vec<String> {
        let today = |id: &String| match walker.heirs(id)[..] {
            [event] => walker.model.event_id(event).into(),
            _ => id.clone(),
        };
        self.path.iter().map(today).collect()
    }

    fn read(node: Node) -> Option<Self> {
        const STATES: [(&str, State); 3] =
            [("passed", State::Passed), ("broken", State::Broken), ("untested", State::Untested)];
        fields!(node, "an event" => path, was, share, state, earned);
        let ids = |node: Node| node.names().into_iter().map(str::to_owned).collect();
        Some(Self {
            path: ids(node.require(path, "an event", "path")?),
            was: was.map(ids).unwrap_or_default(),
            share: read_share(node.require(share, "an event", "share")?)?,
            state: node.require(state, "an event", "state")?.choice(&STATES)?,
            earned: earned.and_then(read_share),
        })
    }
}

fn read_share(node: Node) -> Option<f64> {
    match node.float()? {
        // A sum can end a rounding error above 1.
        share @ 0.0..1.000_001 => Some(share),
        _ => node.mismatch("from 0 to 1", "restore the file"),
    }
}
