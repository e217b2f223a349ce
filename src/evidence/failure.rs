//! Why a case did not pass.

use std::fmt;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::quality::Quality;
use super::repeats::Repeats;
use super::results::{Breakdown, CaseResult, Results, StepResult, Verdict};
use crate::base::diagnostic::{counted, excerpt};
use crate::suite::script::{Rating, describe_findings};

/// A step that failed, or the place at which a case ended in an error. It displays as a few lines
/// that say what was sent, what was expected and what came back.
///
/// ```
/// use scentree::{Model, PlanOptions, Reply, Request, RunOptions, System, SystemError};
///
/// struct Rude;
///
/// impl System for Rude {
///     fn reset(&mut self, _session: &str) -> Result<Reply, SystemError> {
///         Ok(Reply::default())
///     }
///
///     fn step(&mut self, _request: &Request<'_>) -> Result<Reply, SystemError> {
///         Ok(Reply::default().output("go away"))
///     }
/// }
///
/// let model = Model::parse("{measure: risk, root: {events: [
///     {event: greet, impact: 1, output: {contains: hello}}]}}")?;
/// let scores = scentree::score(&model, &Default::default())?;
/// let suite = scentree::plan(&scores, &PlanOptions::default().target_max())?.to_suite();
/// let results = scentree::run(&suite, &mut Rude, &RunOptions::default())?;
///
/// let failure = results.failures().next().unwrap();
/// assert_eq!((failure.step(), failure.event()), (Some(1), Some("greet")));
/// assert_eq!(failure.output(), Some("go away"));
/// assert!(failure.to_string().contains("expected: output that contains \"hello\""));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Failure<'r> {
    case: &'r str,
    /// With its number, counted from 1. Nothing, if the reset failed.
    pub(crate) step: Option<(usize, &'r StepResult)>,
    pub(crate) breakdown: Option<&'r Breakdown>,
}

impl Results {
    /// Why cases did not pass, in the order of the suite. Of repeats that fail at the same step
    /// with the same member, only the first is listed.
    pub fn failures(&self) -> impl Iterator<Item = Failure<'_>> {
        let cases = self.by_case().filter(|case| case.verdict() != Verdict::Passed);
        cases.flat_map(|case| case.failed_steps().into_iter().chain(case.error()))
    }
}

impl<'r> Repeats<'r> {
    pub fn failed_steps(self) -> Vec<Failure<'r>> {
        let mut distinct = IndexMap::<_, _, RandomState>::default();
        for (number, result) in self.0.iter().flat_map(|execution| (1..).zip(&execution.steps)) {
            if result.verdict == Verdict::Failed {
                let failure = Failure::at_step(self.id(), number, result);
                distinct.entry((number, result.member)).or_insert(failure);
            }
        }
        distinct.into_values().collect()
    }

    pub fn error(self) -> Option<Failure<'r>> {
        self.0.iter().find_map(Failure::of_error)
    }
}

impl<'r> Failure<'r> {
    pub(crate) fn at_step(case: &'r str, number: usize, result: &'r StepResult) -> Self {
        Self { case, step: Some((number, result)), breakdown: None }
    }

    pub(crate) fn of_error(case: &'r CaseResult) -> Option<Self> {
        // A case goes on after a step that no judge could decide.
        let is_undecided = |(_, it): &(usize, &StepResult)| {
            it.verdict == Verdict::Unchecked
                && it.got.as_ref().is_some_and(|it| !it.unmet.is_empty())
        };
        let mut steps = (1..).zip(&case.steps);
        let step = steps.clone().last().filter(|it| it.1.verdict == Verdict::Error);
        let step = step.or(steps.clone().find(is_undecided)).or(steps.by_ref().last());
        Some(Self { case: &case.id, step, breakdown: Some(case.error.as_ref()?) })
    }

    /// What went wrong at a case's step, in a sentence.
    pub(super) fn sentence(case: &CaseResult, number: usize) -> String {
        let step = &case.steps[number - 1];
        let what = match &case.error {
            Some(error) if step.verdict == Verdict::Error => vec![error.message.clone()],
            _ if step.by_person || step.suspect => {
                let place = if step.suspect { " at this step, or at one near it" } else { "" };
                let remark = step.got.as_ref().and_then(|got| got.error.as_ref());
                let remark = remark.map(|text| excerpt(text, 2_000));
                [format!("it failed{place}")].into_iter().chain(remark).collect()
            }
            _ if step.got.is_none() => vec!["it failed".into()],
            _ => {
                let details = wrong_answer(step).into_iter();
                let told =
                    details.filter(|(label, _)| ["expected", "got", "error"].contains(label));
                told.map(|(label, text)| format!("{label} {}", excerpt(&text, 2_000))).collect()
            }
        };
        let name =
            case.test.as_ref().map_or(format!("Case {}", case.id), |it| format!("Test {it}"));
        format!("{name}, step {number}: {}", what.join("; "))
    }

    /// The id of the case.
    pub fn case(&self) -> &'r str {
        self.case
    }

    /// [`Verdict::Failed`] for a wrong answer, and [`Verdict::Error`] for none.
    pub fn verdict(&self) -> Verdict {
        if self.breakdown.is_some() { Verdict::Error } else { Verdict::Failed }
    }

    /// The number of the step, counted from 1. Nothing, if the system could not be reset.
    pub fn step(&self) -> Option<usize> {
        Some(self.step?.0)
    }

    /// The name of the step's event.
    pub fn event(&self) -> Option<&'r str> {
        self.step?.1.step.event.as_deref()
    }

    /// The text that the system answered with. Of a very long one, the first 10,000 characters.
    pub fn output(&self) -> Option<&'r str> {
        self.step?.1.got.as_ref()?.output.as_deref()
    }

    /// The error that the system reported, or the reason why it gave no answer.
    pub fn error(&self) -> Option<&'r str> {
        let reported = || self.step?.1.got.as_ref()?.error.as_deref();
        self.breakdown.map(|it| it.message.as_str()).or_else(reported)
    }

    /// "step 2: pay", or "reset".
    pub(crate) fn place(&self) -> String {
        let Some((number, result)) = self.step else { return "reset".into() };
        let label = result.step.label().map_or(String::new(), |label| format!(": {label}"));
        format!("step {number}{label}")
    }

    /// What went wrong, as labelled lines.
    pub(crate) fn details(&self) -> Vec<(&'static str, String)> {
        match (self.breakdown, self.step) {
            (Some(Breakdown { message, stderr }), _) => {
                let details = [("error", message.clone()), ("stderr", stderr.clone())];
                details.into_iter().filter(|(_, text)| !text.is_empty()).collect()
            }
            (None, step) => step.map(|(_, result)| wrong_answer(result)).unwrap_or_default(),
        }
    }
}

pub(super) fn wrong_answer(result: &StepResult) -> Vec<(&'static str, String)> {
    let (script, got) = (&result.step.script, result.got.clone().unwrap_or_default());
    let mut details = Vec::new();
    details.extend(script.describe_sent().map(|sent| ("sent", sent)));
    details.extend((!got.values.is_empty()).then(|| ("where", describe_findings(&got.values))));
    let is_short = |quality: Quality| quality.precision.min(quality.recall) < 1.0;
    // A system that reports an error usually rates nothing, which is no news.
    let has_ratings = got.error.is_none() || got.solutions.len() > 0;
    if let Some(expected) = &script.checks.expect
        && has_ratings
        && result.quality.is_some_and(is_short)
    {
        // Among many solutions, the few that differ would be hard to find.
        let (mut expected, mut derived) = (expected.clone(), got.solutions.clone());
        let agreed = if expected.len() > 3 { expected.remove_met(&mut derived) } else { 0 };
        details.extend([("expected", expected.to_string()), ("got", derived.to_string())]);
        let lacks_score = |(name, rating): (&Arc<str>, &Rating)| {
            rating.state().is_none() && derived.get(name).is_none()
        };
        let remark = "a solution that is unclear or excluded counts only if it is expected so: \
                      `{state: unclear, score: …}`";
        details.extend(expected.iter().any(lacks_score).then(|| ("note", remark.to_owned())));
        let besides = || ("besides", format!("{} as expected", counted(agreed, "solution")));
        details.extend((agreed > 0).then(besides));
    }
    let output = got.output.as_deref();
    // The results of version 0.1 do not say which checks were unmet.
    let is_old = result.seconds.is_none() && got.unmet.is_empty() && !result.by_person;
    let old = script.checks.output.as_ref().filter(|_| is_old);
    let old = old.filter(|check| !check.holds_for(output.unwrap_or_default()));
    let unmet = got.unmet.iter().cloned().chain(old.map(|check| format!("output that {check}")));
    let before = details.len();
    details.extend(unmet.map(|check| ("expected", check)));
    if details.len() > before {
        let calls: Vec<_> = got.calls.iter().map(ToString::to_string).collect();
        let reply = [
            got.status.map(|status| format!("status {status}")),
            output.map(|text| match serde_json::from_str::<serde_json::Value>(text) {
                Ok(json) if json.is_object() || json.is_array() => json.to_string(),
                _ => format!("{text:?}"),
            }),
            got.data.as_ref().map(|data| format!("data {data}")),
            (!calls.is_empty()).then(|| format!("calls {}", calls.join(", "))),
        ];
        let is_empty = reply.iter().all(Option::is_none);
        let reply = reply.into_iter().flatten().chain(is_empty.then(|| "no output".into()));
        details.extend(reply.map(|part| ("got", part)));
    }
    details.extend(got.error.map(|error| ("error", excerpt(&error, 2_000))));
    details
}

impl fmt::Display for Failure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place())?;
        self.details().iter().try_for_each(|(label, value)| write!(f, "\n  {label}: {value}"))
    }
}
