//! A feature with a scenario for each case.
//!
//! Values are JSON within the step's line, since behave and Cucumber unescape the cells of a table
//! differently.

use serde_json::Value;

use super::hashes::StepHashes;
use super::text::{
    Distinct, ascii_name, comments, further_checks, json, one_line, plain_output, reminder,
    to_value,
};
use crate::suite::{Step, Suite};

pub(crate) const OPENING: &str = "Given a new session";

pub(super) fn feature(suite: &Suite, title: &str) -> String {
    let mut text = format!("Feature: {}\n", one_line(title));
    text += &comments("  ", suite.description.as_deref());
    let mut tags = Distinct::default();
    for case in &suite.cases {
        // A JUnit report has the scenario's name, and the tag lets a runner choose it.
        text += &format!("\n  @{}\n", tags.claim(ascii_name(&case.id, "-")));
        text += &format!("  Scenario: {}\n", one_line(&case.id.replace('\\', r"\\")));
        text += &comments("    ", case.description.as_deref());
        text += &format!("    {OPENING}\n");
        for step in &case.steps {
            text += &comments("    ", step.description.as_deref());
            text += &format!("    When {}\n", action(step));
            for (index, check) in checks(step).iter().enumerate() {
                text += &format!("    {} {check}\n", if index == 0 { "Then" } else { "And" });
            }
            text += &reminder("    ", step);
        }
    }
    text
}

pub(crate) fn gherkin_hashes(step: &Step) -> StepHashes {
    StepHashes::of_lines(&action(step), &checks(step)).expect("an action starts with its event")
}

fn action(step: &Step) -> String {
    let mut text = format!("{} happens", json(&step.event_name().unwrap_or_default()));
    if let Some(id) = &step.id {
        text += &format!(" as {}", json(id));
    }
    text.extend(step.script.request.iter().map(|it| format!(" by the request {}", json(it))));
    text.extend(
        step.script.tool_results.iter().map(|it| format!(" and tools answer {}", json(it))),
    );
    if !step.script.findings.is_empty() {
        text += &format!(" with {}", json(&step.script.findings));
    }
    text
}

fn checks(step: &Step) -> Vec<String> {
    let solutions =
        step.script.checks.expect.iter().map(|it| format!("the solutions are {}", json(it)));
    let mut checks: Vec<_> = solutions.collect();
    if let Value::Object(output) = to_value(&plain_output(step)) {
        for (verb, texts) in &output {
            let texts = texts.as_array().map_or(std::slice::from_ref(texts), Vec::as_slice);
            checks.extend(texts.iter().map(|text| format!("the output {verb} {}", json(text))));
        }
    }
    let further = further_checks(step);
    checks.extend(further.iter().map(|(key, it)| format!("the reply meets {key}: {}", json(it))));
    checks
}
