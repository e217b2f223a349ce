//! A failure in words that can be read aloud: no case ids, no step numbers and no JSON.

use super::failure::wrong_answer;
use super::results::{CaseResult, StepResult, Verdict};
use crate::base::diagnostic::excerpt;

const MAX_CHARS: usize = 160;

/// A sentence about a step that failed.
pub(super) fn failure(case: &CaseResult, step: &StepResult) -> String {
    let got = step.got.as_deref();
    let remark = got.and_then(|got| got.error.as_deref()).map(first_line);
    let remark = remark.map_or(String::new(), |text| format!(": {text}"));
    let sentence = match (&case.error, &case.test, &step.step.script.checks.verify) {
        (Some(error), ..) if step.verdict == Verdict::Error => {
            format!("The system gave no usable answer: {}", first_line(&error.message))
        }
        (_, Some(test), _) => format!("The test {} failed{remark}", first_line(test)),
        (.., Some(verify)) if step.by_person => {
            format!("A tester could not confirm “{}”{remark}", first_line(verify))
        }
        _ if step.by_person => format!("A tester reported a failure{remark}"),
        _ => unmet_checks(step).unwrap_or_else(|| match remark.is_empty() {
            true => "Its check failed".into(),
            false => format!("The system reported an error{remark}"),
        }),
    };
    format!("{}.", sentence.trim_end_matches('.'))
}

fn unmet_checks(step: &StepResult) -> Option<String> {
    let details = wrong_answer(step);
    let at = details.iter().position(|(label, _)| *label == "expected")?;
    let expected = first_line(&details[at].1).replace("$.", "").replace(" = ", " to be ");
    let is_json = |text: &str| text.starts_with(['{', '[']) || text.starts_with("data ");
    let mut got = details[at..].iter().filter(|(label, text)| *label == "got" && !is_json(text));
    let output = step.got.as_ref().and_then(|got| got.output.as_deref());
    let got = match expected.split(' ').next() {
        _ if expected.contains(", but ") => None,
        Some("output") => output.filter(|it| !is_json(it.trim_start())).map(quoted),
        _ => got
            .next()
            .map(|(_, text)| text)
            .filter(|it| !it.starts_with('"'))
            .map(|it| first_line(it)),
    };
    let got = got.map_or(String::new(), |got| format!(", but got {got}"));
    Some(format!("The test expected {expected}{got}").replace(": established", ""))
}

fn quoted(text: &str) -> String {
    format!("“{}”", excerpt(&Vec::from_iter(text.split_whitespace().take(60)).join(" "), MAX_CHARS))
}

fn first_line(text: &str) -> String {
    excerpt(text.trim().lines().next().unwrap_or_default(), MAX_CHARS)
}
