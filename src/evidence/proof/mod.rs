//! What the history proves about each node. These are the rules of `docs/reference/evidence.md`:
//!
//! 1. A pass earns only what it checked ([`Fit`]).
//! 2. A failure stays open until the same way passes ([`closing`]).
//! 3. Newer doubt withdraws older credit ([`Judge::is_withdrawn`]).
//! 4. Time never flatters ([`Source`](super::runs::Source)).

mod closing;

use std::hash::BuildHasher;
use std::time::SystemTime;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::fit::Fit;
use super::history::{Before, CaseName, FailureNote, History, Mark};
use super::runs::{self, Builds};
use super::standing::Standing;
use super::tracer::{Position, Tracer};
use crate::model::{EventId, NodeId};
use crate::score::{TrailStep, Trails};

/// What the results say of one node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Proof {
    pub standing: Standing,
    /// The index of the results that decide the standing.
    pub source: Option<usize>,
    /// It has results that checked something other than the model does.
    pub is_outdated: bool,
    /// It passed, but too long ago or before it was declared changed.
    pub is_expired: bool,
    /// It ran behind a failure, and has no pass that still counts.
    pub is_hidden: bool,
    /// Its failures are those of tests that do not say at which step they failed.
    pub is_suspect: bool,
    /// Whether every pass that counts has this weakness.
    pub weaknesses: Weaknesses,
    /// The failures that are still open, the newest first.
    pub failures: Vec<(CaseName, FailureNote)>,
    /// The ways whose passes count, each with whether it passed on the newest build.
    passed_ways: Vec<(usize, bool)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weaknesses {
    pub unreviewed: bool,
    pub lenient: bool,
    pub by_pass_rate: bool,
    pub of_another_model: bool,
    /// From a build before the newest.
    pub carried: bool,
    /// It failed on a way that was then edited, and has passed only by others.
    pub after_an_edit: bool,
    /// It failed on the very build that it then passed on, so nothing was mended.
    pub after_a_retry: bool,
}

/// A way of the history, followed through today's model.
#[derive(Clone, Copy)]
struct Visit {
    node: NodeId,
    after: Position,
    /// A hash of the events and findings so far. Ways that differ only in names or checks share it.
    route: u64,
    /// A hash of the events alone.
    events: u64,
    fit: Fit,
    /// Whether the model still allows what the steps before it sent.
    is_intact: bool,
}

pub(super) struct Judge<'a> {
    history: &'a History,
    /// For each source, the number of its run.
    runs: &'a [usize],
    /// For each way; `None` where it has left the model.
    visits: Vec<Option<Visit>>,
    builds: Builds<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(history: &'a History, runs: &'a [usize], tracer: &mut Tracer) -> Self {
        let mut visits: Vec<Option<Visit>> = Vec::with_capacity(history.ways.len());
        let mut known = HashMap::default();
        for &(before, step) in history.ways.keys() {
            let sent = history.last_step(visits.len()).1;
            let from = match before {
                Before::Start(_) => Some((tracer.start(), [0; 2], true)),
                Before::Way(way) => visits[way as usize].map(|it| {
                    (it.after, [it.route, it.events], it.is_intact && !it.fit.is_rerouted)
                }),
            };
            visits.push(from.and_then(|(position, [route, events], is_intact)| {
                let (node, after) =
                    tracer.next(position, &sent.step, sent.basis.event_id.as_deref())?;
                let event: EventId = tracer.scenarios.node(node).event;
                let &mut (fit, findings) = known.entry((step, event)).or_insert_with(|| {
                    let fit = Fit::of_result(sent, tracer.scenarios.event(node));
                    (fit, sent.step.script.sent().fingerprint())
                });
                let route = FixedState::default().hash_one((route, event, findings));
                let events = FixedState::default().hash_one((events, event));
                Some(Visit { node, after, route, events, fit, is_intact })
            }));
        }
        Self { history, runs, visits, builds: runs::builds(&history.sources) }
    }

    /// `expiry` gives the time before which a node's passes no longer count.
    pub fn proofs(
        &self,
        tracer: &Tracer,
        expiry: impl Fn(NodeId) -> Option<SystemTime>,
    ) -> HashMap<NodeId, Proof> {
        let visited =
            self.visits.iter().enumerate().filter_map(|(way, it)| Some((it.as_ref()?, way)));
        let mut ways: Vec<_> = visited.map(|(visit, way)| (visit.node, visit.route, way)).collect();
        ways.sort_unstable();
        let passed_tests = self.passed_tests();
        let prove = |ways: &[(NodeId, u64, usize)]| {
            let (node, routes) = (ways[0].0, ways.chunk_by(|a, b| a.1 == b.1));
            let ways = Vec::from_iter(ways.iter().map(|it| it.2));
            let (mut open, lapsed): (Vec<_>, _) = (self.lapsed_failures(&ways, &passed_tests))
                .into_iter()
                .partition(|&(_, way)| self.awaits_a_person(way, tracer.scenarios.event(node)));
            open.extend(routes.flat_map(|route| self.open_failures(route, &passed_tests)));
            (node, self.prove(tracer, node, &ways, [open, lapsed], expiry(node)))
        };
        ways.chunk_by(|a, b| a.0 == b.0).map(prove).collect()
    }

    fn prove(
        &self,
        tracer: &Tracer,
        node: NodeId,
        ways: &[usize],
        [mut open, lapsed]: [Vec<(Mark, usize)>; 2],
        expiry: Option<SystemTime>,
    ) -> Proof {
        let history = self.history;
        let (marks, fit) = (|way: usize| history.ways[way], |way: usize| self.visit(way).fit);
        let current = ways.iter().filter(|&&way| fit(way).is_current).map(|&way| marks(way));
        let doubts: Vec<_> =
            current.clone().flat_map(|it| [it.failed, it.failed_behind]).flatten().collect();
        let doubts = self.newest_of_two_runs(doubts);
        let passes = ways.iter().filter(|&&way| fit(way).earns);
        let mut passes: Vec<_> =
            passes.filter_map(|&way| Some((marks(way).passed?, way))).collect();
        passes.retain(|&(pass, _)| !self.is_withdrawn(pass, &doubts));
        // An edit is no retest, so it cannot turn a flaky event into one that has passed.
        let edited = lapsed.iter().filter(|&&(_, way)| fit(way).is_current && open.is_empty());
        let edited = edited.map(|&(failure, _)| failure).max_by_key(|&it| history.time(it));
        passes.retain(|&(pass, _)| edited.is_none_or(|failure| self.is_later(pass, failure)));
        let had_passed = !passes.is_empty();
        passes.retain(|&(pass, _)| expiry.is_none_or(|expiry| history.time(pass) >= expiry));
        for marks in [&mut passes, &mut open] {
            marks.sort_by_key(|&(mark, _)| std::cmp::Reverse(history.time(mark)));
        }

        let standing = match (open.is_empty(), passes.is_empty()) {
            (true, true) => Standing::Untested,
            (true, false) => Standing::Passed,
            (false, true) => Standing::Failed,
            (false, false) => Standing::Flaky,
        };
        let is_untested = standing == Standing::Untested;
        let has_verdict = |way: usize| marks(way).passed.or(marks(way).failed).is_some();
        let ran_behind =
            current.into_iter().any(|it| it.passed_behind || it.failed_behind.is_some());
        let note = |&(mark, way): &(Mark, usize)| {
            (history.case(mark).0.clone(), history.failures[&way].clone())
        };
        Proof {
            standing,
            source: open.first().or(passes.first()).map(|&(mark, _)| history.source(mark)),
            is_outdated: edited.is_some()
                || ways.iter().any(|&way| has_verdict(way) && fit(way).is_stale),
            is_expired: is_untested && had_passed,
            is_hidden: is_untested && !had_passed && ran_behind,
            is_suspect: standing == Standing::Failed
                && open.iter().all(|&(_, way)| history.last_step(way).1.is_suspect),
            weaknesses: match standing {
                Standing::Passed => Weaknesses {
                    after_an_edit: !lapsed.is_empty(),
                    after_a_retry: self.build(passes[0].0).is_some_and(|build| {
                        let mut failures = ways
                            .iter()
                            .filter(|&&way| fit(way).is_current)
                            .filter_map(|&way| marks(way).failed);
                        failures.any(|failure| self.build(failure) == Some(build))
                    }),
                    ..self.weaknesses(tracer, node, &passes)
                },
                _ => Weaknesses::default(),
            },
            failures: open.iter().map(note).collect(),
            passed_ways: passes.iter().map(|&(pass, way)| (way, !self.is_carried(pass))).collect(),
        }
    }

    fn weaknesses(&self, tracer: &Tracer, node: NodeId, passes: &[(Mark, usize)]) -> Weaknesses {
        let (event, name) = (tracer.scenarios.event(node), tracer.scenarios.model.name());
        let mut sent = passes.iter().map(|&(_, way)| self.history.last_step(way).1);
        let sources =
            passes.iter().map(|&(mark, _)| &self.history.sources[self.history.source(mark)]);
        let mut circumstances = sources.map(|source| &source.circumstances);
        Weaknesses {
            // Checks that the model has adopted without the mark are reviewed.
            unreviewed: (!event.script().has_automatic_check() || event.is_unreviewed())
                && sent.clone().all(|sent| sent.step.unreviewed),
            by_pass_rate: sent.clone().all(|sent| sent.by_pass_rate.is_some()),
            lenient: sent.all(|sent| sent.is_lenient),
            of_another_model: circumstances
                .all(|it| it.model.is_some() && it.model.as_deref() != name),
            carried: passes.iter().all(|&(pass, _)| self.is_carried(pass)),
            ..Weaknesses::default()
        }
    }

    fn build(&self, mark: Mark) -> Option<&'a str> {
        self.history.sources[self.history.source(mark)].circumstances.build.as_deref()
    }

    fn is_carried(&self, pass: Mark) -> bool {
        self.build(pass) != self.builds.last().copied()
    }

    fn is_withdrawn(&self, pass: Mark, doubts: &[Mark]) -> bool {
        doubts.iter().any(|&doubt| self.is_later(doubt, pass))
    }

    /// Whatever any of the marks is later than, one of these two is later than.
    fn newest_of_two_runs(&self, mut marks: Vec<Mark>) -> Vec<Mark> {
        marks.sort_by_key(|&mark| std::cmp::Reverse(self.history.time(mark)));
        marks.dedup_by_key(|mark| self.runs[self.history.source(*mark)]);
        marks.truncate(2);
        marks
    }

    /// Within one run, nothing is later: a pass and a failure there make an event flaky.
    fn is_later(&self, a: Mark, b: Mark) -> bool {
        let history = self.history;
        history.time(a) > history.time(b)
            && self.runs[history.source(a)] != self.runs[history.source(b)]
    }

    fn visit(&self, way: usize) -> Visit {
        self.visits[way].expect("only ways within the model are judged")
    }

    /// The orders in which the passes that count were reached.
    pub fn trails(&self, proofs: &HashMap<NodeId, Proof>, with_carried: bool) -> Trails {
        let passed = proofs.values().flat_map(|proof| &proof.passed_ways);
        let passed: HashSet<_> = passed.filter(|it| it.1 || with_carried).map(|it| it.0).collect();
        let (mut trails, mut ends) = (Trails::default(), Vec::new());
        for (way, visit) in self.visits.iter().enumerate() {
            let before = match self.history.last_step(way).0 {
                Before::Way(before) => ends[before as usize],
                Before::Start(_) => None,
            };
            // A step that sent something other than the model now does is no context for later ones.
            let step = visit.filter(|visit| !visit.fit.is_rerouted);
            let step =
                step.map(|it| TrailStep { before, node: it.node, earns: passed.contains(&way) });
            ends.push(step.map(|step| trails.push(step)).or(before));
        }
        trails
    }

    /// The cases that have earned some of `nodes`, each with all its nodes and whether it earned them.
    pub fn cases_through(&self, nodes: &HashSet<NodeId>) -> Vec<(CaseName, Vec<(NodeId, bool)>)> {
        let history = self.history;
        let step = |way: usize| {
            let visit = self.visits[way]?;
            Some((visit.node, visit.fit.earns && history.ways[way].passed.is_some()))
        };
        let cases =
            history.cases.iter().filter(|_| !nodes.is_empty()).filter_map(|(name, case)| {
                let mut steps: Vec<_> = history
                    .back_from(case.passed.or(case.newest.first().copied())?.1)
                    .filter_map(step)
                    .collect();
                steps.reverse();
                steps
                    .iter()
                    .any(|(node, earned)| *earned && nodes.contains(node))
                    .then(|| (name.clone(), steps))
            });
        cases.collect()
    }

    /// For each case whose newest execution left the model: its id, and why.
    pub fn strays(&self, tracer: &Tracer) -> Vec<String> {
        let history = self.history;
        let stray = |(name, last): (&CaseName, usize)| {
            let lost =
                history.back_from(last).take_while(|&way| self.visits[way].is_none()).last()?;
            let (before, sent) = history.last_step(lost);
            let position = match before {
                Before::Start(_) => tracer.start(),
                Before::Way(way) => self.visit(way as usize).after,
            };
            tracer.stray(&name.id, history.back_from(lost).count(), position, &sent.step)
        };
        let newest = history
            .cases
            .iter()
            .flat_map(|(name, case)| case.newest.iter().map(move |it| (name, it.1)));
        newest.filter_map(stray).collect()
    }
}
