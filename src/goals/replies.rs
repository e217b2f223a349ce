//! Verifies the traces in the replies to one case of a run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use super::oracle::Oracle;
use super::session::Session;
use super::spec::{Plan, Spec};
use super::trace::Entry;
use super::verdict::{Outcome, Verdict};
use super::verifier::Halt;
use crate::diagnostic::some_of;
use crate::run::{Ruling, SystemError, TraceCheck, Traced};

pub(crate) struct ReplyCheck<'s> {
    spec: &'s Spec,
    plans: Vec<&'s Plan>,
    oracle: Mutex<Option<Oracle>>,
    has_seen_steps: AtomicBool,
    has_seen_goals: AtomicBool,
}

impl<'s> ReplyCheck<'s> {
    pub fn new(spec: &'s Spec, plans: Vec<&'s Plan>, oracle: Option<Oracle>) -> Self {
        let (has_seen_steps, has_seen_goals) = Default::default();
        Self { spec, plans, oracle: oracle.into(), has_seen_steps, has_seen_goals }
    }

    /// Whether there were replies, and none of them had a goal.
    pub fn was_starved(&self) -> bool {
        self.has_seen_steps.load(Ordering::Relaxed) && !self.has_seen_goals.load(Ordering::Relaxed)
    }

    /// A name is a goal. So is a rule that fired, if the specification has a goal of its name.
    fn entry(&self, item: &Value) -> Result<Option<Entry>, SystemError> {
        let goal = |text| match self.spec.lowest(text) {
            Some(_) => Entry::goal(None, text),
            None => Entry::named(text),
        };
        let Value::Object(fields) = item else {
            return Ok(item.as_str().map(goal));
        };
        let rule = item["rule"].as_str().filter(|_| item["undone"] != true);
        let rule = rule.filter(|name| self.spec.lowest(name).is_some());
        let entry = Entry::from_json(fields.clone())
            .map_err(|why| SystemError::new(format!("the reply's trace is unreadable: {why}")))?;
        Ok(entry.or_else(|| rule.map(|name| Entry::goal(None, name))))
    }

    /// Fails the steps whose goals are to blame. `ends` has the session's length after each step.
    fn blame(&self, outcome: &Outcome, ends: &[usize], steps: &[Traced], rulings: &mut [Ruling]) {
        let step_of = |position| ends.partition_point(|&end| end < position);
        let left_at = outcome.mismatch.as_ref().map_or(usize::MAX, |mismatch| mismatch.position);
        for failure in outcome.failures.iter().rev() {
            let position = failure.position.unwrap_or(outcome.length);
            if position < left_at {
                let (verdict, subject) =
                    (Verdict::DomainKnowledgeError, failure.subject(self.spec));
                let message = format!("{}: {subject} fails: {}", verdict.name(), failure.reason);
                rulings[step_of(position)] = Ruling::Broken(message);
            }
        }
        let Some(mismatch) = &outcome.mismatch else { return };
        let step = step_of(mismatch.position);
        let verdict = match steps[step].is_right.or(outcome.result) {
            Some(true) => Verdict::FalsePositive,
            _ => Verdict::PlanViolation,
        };
        let names = outcome.expected.iter().map(|&goal| self.spec.name_of(goal));
        let expected = match outcome.expected.len() {
            0 => "no more goals".into(),
            1 => some_of(names, 1),
            count => format!("one of {}", some_of(names, count)),
        };
        rulings[step] = Ruling::Broken(format!(
            "{}: goal {} is `{}`, but the plan expects {expected}",
            verdict.name(),
            mismatch.position,
            mismatch.received,
        ));
    }
}

impl TraceCheck for ReplyCheck<'_> {
    fn check(
        &self,
        name: &str,
        steps: &[Traced],
        is_cut: bool,
    ) -> Result<Vec<Ruling>, SystemError> {
        let oracle = &mut *self.oracle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut session = Session::begin(self.spec, &self.plans, Some(name.into()), oracle)?;
        let (mut rulings, mut ends) = (Vec::new(), Vec::new());
        for step in steps {
            self.has_seen_steps.store(true, Ordering::Relaxed);
            // A step that is named after a goal is shown only by that goal.
            let wanted = step.event.as_deref().filter(|name| self.spec.lowest(name).is_some());
            let mut ruling = Ruling::Silent;
            for item in &step.trace {
                let Some(Entry { goal, event, .. }) = self.entry(item)? else { continue };
                event.map_or(Ok(()), |event| session.event(&event, oracle))?;
                let Some(goal) = goal else { continue };
                session.goal(&goal, oracle)?;
                self.has_seen_goals.store(true, Ordering::Relaxed);
                if wanted.is_none_or(|wanted| wanted == goal) {
                    ruling = Ruling::Followed;
                }
            }
            rulings.push(ruling);
            ends.push(session.length());
        }
        // A case may stop anywhere in the plan, so an incomplete session fails nothing.
        if session.length() > 0 {
            self.blame(&session.end(is_cut, oracle)?, &ends, steps, &mut rulings);
        }
        Ok(rulings)
    }
}

impl From<Halt> for SystemError {
    fn from((Halt::Ambiguous(error) | Halt::Oracle(error)): Halt) -> Self {
        Self::new(error.in_a_line())
    }
}
