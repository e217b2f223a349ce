//! All results so far, boiled down to the newest pass and the newest failure of each way.
//!
//! A *way* is a step together with the steps before it. A year of nightly runs takes the same ways
//! again and again, so memory follows the number of ways and not that of the runs. Nothing here
//! depends on the model, which may have changed since.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::SystemTime;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::failure::Failure;
use super::plain;
use super::results::{Basis, CaseResult, Results, StepResult, Verdict};
use super::runs::Source;
use super::timing::Timing;
use crate::suite::Step;

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    pub sources: Vec<Source>,
    /// The times at which cases ran, each with the index of its source.
    moments: IndexSet<(SystemTime, usize), RandomState>,
    /// By their JSON.
    steps: IndexMap<Box<[u8]>, Sent, RandomState>,
    pub cases: IndexMap<CaseName, CaseRecord, RandomState>,
    /// Each way stands after the one that it extends.
    pub ways: IndexMap<(Before, u32), Way, RandomState>,
    /// About the newest failure of a way, by the way's index.
    pub failures: HashMap<usize, FailureNote>,
    /// For each name of an event, from the newest results that timed it.
    pub timings: BTreeMap<String, (SystemTime, Timing)>,
}

/// A step as it was sent, and what qualifies its verdict.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Sent {
    pub step: Step,
    pub is_a_member: bool,
    pub basis: Basis,
    /// It passed only because the threshold was below 1.
    pub is_lenient: bool,
    /// The pass rate without which its event would not have passed.
    pub by_pass_rate: Option<f64>,
    pub is_suspect: bool,
    pub is_by_person: bool,
    /// It had nothing to check. That it was answered earns nothing, but closes a crash there.
    pub is_unchecked: bool,
}

impl Sent {
    /// The `verify` on which a person gave the verdict. No run can make it.
    pub fn verified(&self) -> Option<&str> {
        self.step.script.checks.verify.as_deref().filter(|_| self.is_by_person)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CaseName {
    pub id: String,
    /// The test of another tool that took the case.
    pub test: Option<String>,
    /// Whether that test was given a path, and is no case of a suite.
    pub by_path: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CaseRecord {
    /// The last way of each of its executions in its newest run.
    pub newest: Vec<(Mark, usize)>,
    /// Its newest execution that passed, with its last way.
    pub passed: Option<(Mark, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Before {
    /// The start. Each existing test has assertions of its own, and so has a start of its own: the
    /// index of its case.
    Start(Option<u32>),
    Way(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Way {
    pub passed: Option<Mark>,
    pub failed: Option<Mark>,
    /// It failed behind an earlier failure, where the system may be anywhere.
    pub failed_behind: Option<Mark>,
    pub passed_behind: bool,
}

/// When a way was taken, and by which case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    /// Counted from 1, so that `Option<Mark>` takes no more room.
    moment: NonZeroU32,
    case: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct FailureNote {
    /// The repeat that failed, which says which members were sent.
    pub repeat: Option<u32>,
    /// What went wrong, in a sentence.
    pub text: String,
    /// The same for people who know neither the cases nor the protocol.
    pub plain: String,
    /// A person failed the step's `verify`, which no run can retest.
    pub needs_a_person: bool,
}

impl History {
    pub fn add(&mut self, results: &Results) {
        let mut source = Source::of(results);
        let resumed = results.circumstances.resumed.map(|time| source.bounded(time));
        for case in &results.cases {
            let time = case.time.map_or(source.time, |time| source.bounded(time));
            let latest = resumed.map_or(time, |resumed| resumed.max(time));
            let name =
                CaseName { id: case.id.clone(), test: case.test.clone(), by_path: case.by_path };
            let entry = self.cases.entry(name);
            let marks = [time, latest].map(|time| {
                let moment = self.moments.insert_full((time, self.sources.len())).0 as u32;
                Mark { moment: NonZeroU32::MIN.saturating_add(moment), case: entry.index() as u32 }
            });
            entry.or_default();
            self.add_case(case, marks);
        }
        for timing in results.timings() {
            if self.timings.get(&timing.event).is_none_or(|old| old.0 < source.time) {
                self.timings.insert(timing.event.clone(), (source.time, timing));
            }
        }
        self.sources.push(source);
    }

    /// The case ran between the two marks. Its passes get the first, and its failures the last.
    fn add_case(&mut self, case: &CaseResult, [mark, latest]: [Mark; 2]) {
        let mut before = Before::Start(case.test.is_some().then_some(mark.case));
        let mut is_behind_failure = false;
        // A step that a tester left without a result may not have been taken.
        let is_by_person = case.is_by_person();
        for (number, result) in (1..).zip(&case.steps) {
            let key = (before, self.intern(result));
            let entry = self.ways.entry(key);
            let (index, mut way) = (entry.index(), *entry.or_default());
            let was_answered = result.verdict == Verdict::Unchecked
                && !result.step.script.has_automatic_check()
                && result.by_person == is_by_person
                && case.error.is_none()
                && case.test.is_none();
            let has_passed = matches!(result.verdict, Verdict::Passed | Verdict::Flaky);
            let has_failed =
                matches!(result.verdict, Verdict::Failed | Verdict::Error | Verdict::Flaky);
            // Any of a test's suspects may be the first that failed.
            // A failure that a pass rate excuses is not open, but withdraws older passes too.
            if is_behind_failure && !result.suspect || has_failed && result.by_pass_rate.is_some() {
                way.passed_behind |= has_passed;
                self.renew(&mut way.failed_behind, has_failed.then_some(latest));
            } else {
                self.renew(&mut way.passed, (has_passed || was_answered).then_some(mark));
                if self.renew(&mut way.failed, has_failed.then_some(latest)) {
                    let text = Failure::sentence(case, number);
                    let needs_a_person = self.last_step(index).1.verified().is_some();
                    let (repeat, plain) = (case.repeat, plain::failure(case, result));
                    self.failures
                        .insert(index, FailureNote { repeat, text, plain, needs_a_person });
                }
            }
            is_behind_failure |= has_failed && !has_passed;
            (self.ways[index], before) = (way, Before::Way(index as u32));
        }
        let Before::Way(last) = before else { return };
        let (mut record, new) = (self.cases[mark.case as usize].clone(), (mark, last as usize));
        let is_older = |old: &(Mark, usize)| self.time(old.0) < self.time(mark);
        record.newest.retain(|old| !is_older(old));
        if record.newest.iter().all(|old| self.time(old.0) == self.time(mark) && old.1 != new.1) {
            record.newest.push(new);
        }
        if case.verdict == Verdict::Passed && record.passed.as_ref().is_none_or(is_older) {
            record.passed = Some(new);
        }
        self.cases[mark.case as usize] = record;
    }

    /// Puts `new` in the place of an older mark, and says whether it did.
    fn renew(&self, old: &mut Option<Mark>, new: Option<Mark>) -> bool {
        let new = new.filter(|&new| old.is_none_or(|old| self.time(old) < self.time(new)));
        *old = new.or(*old);
        new.is_some()
    }

    fn intern(&mut self, result: &StepResult) -> u32 {
        let is_short = result.quality.is_some_and(|quality| !quality.is_perfect());
        let sent = Sent {
            step: Step { description: None, ..result.step.clone() },
            is_a_member: result.member.is_some(),
            basis: result.basis.clone(),
            is_lenient: is_short && result.verdict == Verdict::Passed,
            by_pass_rate: result.by_pass_rate,
            is_suspect: result.suspect,
            is_by_person: result.by_person,
            is_unchecked: result.verdict == Verdict::Unchecked,
        };
        let key = serde_json::to_vec(&sent).expect("its maps have texts as keys");
        self.steps
            .get_index_of(&key[..])
            .unwrap_or_else(|| self.steps.insert_full(key.into(), sent).0) as u32
    }

    /// The last step of the way with this index, and what came before it.
    pub fn last_step(&self, way: usize) -> (Before, &Sent) {
        let (&(before, step), _) = self.ways.get_index(way).expect("ways are never removed");
        (before, &self.steps[step as usize])
    }

    /// The indices of a way and of the ways that it extends, from the longest.
    pub fn back_from(&self, way: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(way), |&way| match self.last_step(way).0 {
            Before::Way(before) => Some(before as usize),
            Before::Start(_) => None,
        })
    }

    pub fn time(&self, mark: Mark) -> SystemTime {
        self.moments[mark.moment.get() as usize - 1].0
    }

    /// The index of the results that a mark is from.
    pub fn source(&self, mark: Mark) -> usize {
        self.moments[mark.moment.get() as usize - 1].1
    }

    pub fn case(&self, mark: Mark) -> (&CaseName, &CaseRecord) {
        self.cases.get_index(mark.case as usize).expect("cases are never removed")
    }
}
