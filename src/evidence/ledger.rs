//! The standing of every node, given all the evidence.

use std::sync::LazyLock;
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::existing::{Route, Tally};
use super::fit::Fit;
use super::given::Evidence;
use super::history::CaseName;
use super::proof::{Judge, Proof};
use super::runs::{self, Gaps, Source};
use super::standing::Standing;
use super::timing::Timing;
use super::tracer::{Tracer, find_assumed};
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::model::{IdVec, NodeId, Scenarios};
use crate::score::Trails;
use crate::suite::Suite;

/// What solvers and reports ask of every node, kept small for models with millions.
#[derive(Clone, Copy, Debug, Default)]
struct NodeRecord {
    standing: Standing,
    /// A suite has a step for it, and whether any such step has a check.
    written: Option<bool>,
    /// One of those steps has a check that a run can make.
    is_runnable: bool,
    /// It has a result or a written step that does not fit the model.
    is_outdated: bool,
    /// Its pass has expired, and a known case can earn it again.
    can_be_rerun: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    nodes: IdVec<NodeId, NodeRecord>,
    /// Only for the nodes that results speak of.
    proofs: HashMap<NodeId, Proof>,
    /// The cases that have earned a node that has since expired, each with its nodes and whether it
    /// earned them.
    pub rerunnable: Vec<(CaseName, Vec<(NodeId, bool)>)>,
    /// In a state model, the orders in which events passed, and in which suites take them.
    pub passed: Trails,
    pub written: Trails,
    /// What a plan starts from: both of those and the reruns, less what has failed.
    pub baseline: Trails,
    /// Like `passed`, without what passed only on builds before the newest.
    pub fresh: Trails,
    /// The results, in the order in which they were added.
    pub sources: Vec<Source>,
    pub gaps: Gaps,
    pub timings: Vec<Timing>,
    /// How the tests of other tools ended, and what could not be made of them.
    pub tally: Option<Tally>,
    /// For each case that left the model: its id, and why.
    strays: IndexSet<String>,
    warnings: Vec<Diagnostic>,
}

impl Ledger {
    pub fn new(scenarios: &Scenarios, evidence: &Evidence) -> Result<Self, Error> {
        let sources = evidence.history.sources.clone();
        let runs = runs::numbers(&sources);
        let mut ledger = Self {
            nodes: IdVec::filled(NodeRecord::default(), scenarios.len()),
            proofs: HashMap::default(),
            rerunnable: Vec::new(),
            passed: Trails::default(),
            written: Trails::default(),
            fresh: Trails::default(),
            baseline: Trails::default(),
            gaps: Gaps::of(&sources, &runs),
            sources,
            timings: evidence.history.timings.values().map(|it| it.1.clone()).collect(),
            tally: evidence.tally.clone(),
            strays: IndexSet::new(),
            warnings: evidence.warnings.clone(),
        };
        if !(runs.is_empty() && evidence.suites.is_empty() && evidence.traces.is_empty()) {
            let mut tracer = Tracer::new(scenarios);
            ledger.add_results(&mut tracer, evidence, &runs);
            ledger.add_traces(&mut tracer, &evidence.traces);
            ledger.passed.retain_earning(|node| ledger.nodes[node].standing == Standing::Passed);
            ledger.baseline = ledger.passed.clone();
            ledger.rerunnable.iter().for_each(|(_, steps)| ledger.baseline.add(steps.clone()));
            evidence.suites.iter().for_each(|suite| ledger.add_suite(&mut tracer, suite));
            let has_failed =
                |node| matches!(ledger.nodes[node].standing, Standing::Failed | Standing::Flaky);
            ledger.baseline.retain_earning(|node| !has_failed(node));
        }
        ledger.add_assumptions(scenarios, &evidence.assumed)?;
        Ok(ledger)
    }

    fn add_results(&mut self, tracer: &mut Tracer, evidence: &Evidence, runs: &[usize]) {
        let judge = Judge::new(&evidence.history, runs, tracer);
        let expiry = evidence.expiry_of(&tracer.walker, SystemTime::now());
        self.proofs = judge.proofs(tracer, |node| expiry(tracer.scenarios.node(node).event));
        self.strays.extend(judge.strays(tracer));
        if !tracer.scenarios.is_tree() {
            [self.passed, self.fresh] = [true, false].map(|it| judge.trails(&self.proofs, it));
        }
        let mut expired = HashSet::default();
        for (&node, proof) in &self.proofs {
            let record = &mut self.nodes[node];
            (record.standing, record.is_outdated) = (proof.standing, proof.is_outdated);
            expired.extend(proof.is_expired.then_some(node));
        }
        self.rerunnable = judge.cases_through(&expired);
        for &(node, is_earned) in self.rerunnable.iter().flat_map(|(_, steps)| steps) {
            self.nodes[node].can_be_rerun |= is_earned && expired.contains(&node);
        }
    }

    /// A trace has no verdict and no time, so whatever results say of a node says more.
    fn add_traces(&mut self, tracer: &mut Tracer, traces: &[Route]) {
        let mut strays = Vec::new();
        for trace in traces {
            let (nodes, stray) = tracer.nodes(&trace.name, trace.steps());
            strays.extend(stray);
            for trails in [&mut self.passed, &mut self.fresh] {
                trails.add(nodes.iter().map(|&node| (node, true)));
            }
            for node in nodes {
                let proof = self.proof(node);
                if proof.standing == Standing::Untested && !proof.is_expired && !proof.is_hidden {
                    self.nodes[node].standing = Standing::Passed;
                }
            }
        }
        self.warnings.extend(strays.first().map(|first| {
            let (count, all) = (strays.len(), counted(traces.len(), "trace"));
            let help = "from there on, events earn nothing";
            Diagnostic::warning(format!(
                "{count} of {all} cannot be followed to the end:\n  {first}"
            ))
            .with_help(help)
            .with_command_help(format!("{help}; `--where` can leave rows out"))
        }));
    }

    fn add_suite(&mut self, tracer: &mut Tracer, suite: &Suite) {
        for case in &suite.cases {
            let is_as_planned = case.is_as_planned();
            let (nodes, stray) = tracer.nodes(&case.id, case.steps.iter());
            self.strays.extend(stray);
            let mut trail = Vec::new();
            for (step, node) in case.steps.iter().zip(nodes) {
                let record = &mut self.nodes[node];
                let fit = Fit::of_written(step, is_as_planned, tracer.scenarios.event(node));
                trail.extend((!fit.is_rerouted).then_some((node, fit.earns)));
                if fit.earns {
                    *record.written.get_or_insert(false) |= step.script.has_check();
                    record.is_runnable |= step.script.has_automatic_check();
                } else {
                    // A step that checks nothing only leads on to others.
                    record.is_outdated |= is_as_planned || step.script.has_check();
                }
            }
            if !tracer.scenarios.is_tree() {
                self.written.add(trail.clone());
                self.baseline.add(trail);
            }
        }
    }

    fn add_assumptions(&mut self, scenarios: &Scenarios, ids: &[String]) -> Result<(), Error> {
        if ids.is_empty() {
            return Ok(());
        }
        let by_event = scenarios.by_event();
        let mut errors = Vec::new();
        for id in ids {
            match find_assumed(scenarios, &by_event, id) {
                Ok(node) => scenarios.path_to(node).into_iter().for_each(|node| {
                    let standing = &mut self.nodes[node].standing;
                    if *standing == Standing::Untested {
                        *standing = Standing::Assumed;
                    }
                }),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(Error::new(errors)) }
    }

    pub fn newest_build(&self) -> Option<&str> {
        runs::builds(&self.sources).pop()
    }

    pub fn standing(&self, node: NodeId) -> Standing {
        self.nodes[node].standing
    }

    /// What results say of a node, in detail.
    pub fn proof(&self, node: NodeId) -> &Proof {
        static NOTHING: LazyLock<Proof> = LazyLock::new(Proof::default);
        self.proofs.get(&node).unwrap_or(&NOTHING)
    }

    pub fn is_passed(&self, node: NodeId) -> bool {
        matches!(self.standing(node), Standing::Passed | Standing::Assumed)
    }

    /// Whether a failure is open, so that the node is failed or flaky.
    pub fn is_failing(&self, node: NodeId) -> bool {
        matches!(self.standing(node), Standing::Failed | Standing::Flaky)
    }

    pub fn is_written(&self, node: NodeId) -> bool {
        self.nodes[node].written.is_some()
    }

    /// Whether running the suites can earn the node.
    pub fn is_runnable(&self, node: NodeId) -> bool {
        self.nodes[node].is_runnable
    }

    /// Whether a suite's step for the node has something to check.
    pub fn is_checked_by_suite(&self, node: NodeId) -> bool {
        self.nodes[node].written == Some(true) || self.nodes[node].can_be_rerun
    }

    /// Whether the node has a test, passing or not, so that a plan need not write another.
    pub fn has_test(&self, node: NodeId) -> bool {
        self.standing(node) != Standing::Untested
            || self.is_written(node)
            || self.nodes[node].can_be_rerun
    }

    /// Whether a plan starts with the node's gain.
    pub fn is_baseline(&self, node: NodeId) -> bool {
        self.has_test(node) && !self.is_failing(node)
    }

    /// The nodes that were edited since their results or planned steps, and have no newer result.
    pub fn stale(&self) -> Vec<NodeId> {
        let is_stale = |record: &NodeRecord| {
            record.is_outdated && matches!(record.standing, Standing::Untested | Standing::Assumed)
        };
        self.nodes.ids().filter(|&node| is_stale(&self.nodes[node])).collect()
    }

    /// What in the evidence could not be credited.
    pub fn warnings(&self, scenarios: &Scenarios) -> Vec<Diagnostic> {
        let stale = self.stale();
        let stale = (!stale.is_empty()).then(|| {
            let (count, ids) = (counted(stale.len(), "event"), scenarios.some_ids(&stale));
            Diagnostic::warning(format!("the evidence for {count} is stale: {ids}")).with_help(
                "the cases send or check something other than the model does, as after an edit; \
                 plan and run them again",
            )
        });
        let mismatches = self.strays.first().map(|first| {
            let others = match self.strays.len() - 1 {
                0 => String::new(),
                more => format!(" (and {})", counted(more, "more case")),
            };
            Diagnostic::warning(format!("{first}{others}")).with_help(
                "from there on, steps earn nothing; a step names its event by `event`, and by \
                 `id` where siblings share a name. After a rename, give the event `was: [old name]`",
            )
        });
        let own =
            stale.into_iter().chain(mismatches).chain(self.assumptions_behind_failures(scenarios));
        own.chain(self.warnings.iter().cloned()).collect()
    }

    fn assumptions_behind_failures(&self, scenarios: &Scenarios) -> Option<Diagnostic> {
        let has_failed = |node: NodeId| self.standing(node) == Standing::Failed;
        let is_behind_failure = |&node: &NodeId| {
            self.standing(node) == Standing::Assumed
                && scenarios.parent(node).is_some_and(has_failed)
        };
        let nodes: Vec<_> = scenarios.ids().filter(is_behind_failure).collect();
        (!nodes.is_empty()).then(|| {
            let ids = scenarios.some_ids(&nodes);
            Diagnostic::warning(format!(
                "what is assumed to pass lies behind a failed event: {ids}"
            ))
            .with_help("it is counted as you asked; remove the assumption if it no longer holds")
            .with_command_help(
                "it is counted as you asked; remove the `--assume` if it no longer holds",
            )
        })
    }
}
