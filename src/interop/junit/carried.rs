//! The results that `run --junit-out` carries in properties, as JSON in the schema of results files.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use crate::base::diagnostic::{Error, excerpt};
use crate::base::format::{Document, Syntax, VERSION};
use crate::base::xml;
use crate::evidence::{CaseResult, Results, Verdict};

/// On the test suite: all of the results but their cases.
pub(super) const RUN: &str = "scentree_run";
/// On a test case, once for each execution.
pub(super) const EXECUTION: &str = "scentree_execution";
const MAX_REPLY_CHARS: usize = 1_000;

pub(crate) fn run_property(results: &Results) -> (String, String) {
    let Results { started, setup, shard, not_run, .. } = *results;
    let circumstances = results.circumstances.clone();
    let bare = Results { started, setup, shard, circumstances, ..Results::starting_now(not_run) };
    let mut file = serde_json::json!(bare.file());
    file["version"] = VERSION.into();
    (RUN.into(), json(&file))
}

pub(crate) fn execution_property(execution: &CaseResult) -> (String, String) {
    let mut execution = execution.clone();
    for step in &mut execution.steps {
        step.got = step.got.take().filter(|_| step.verdict == Verdict::Failed);
        for text in step.got.iter_mut().flat_map(|it| it.output.iter_mut().chain(&mut it.error)) {
            *text = excerpt(text, MAX_REPLY_CHARS);
        }
        step.got.iter_mut().for_each(|it| it.data = None);
    }
    (EXECUTION.into(), json(&execution))
}

/// Escapes the characters that JSON allows, and that XML or its writer would refuse or drop.
fn json(value: &impl Serialize) -> String {
    let mut text = String::new();
    for character in serde_json::to_string(value).expect("its maps have texts as keys").chars() {
        match character.is_control() || xml::is_forbidden(character) {
            true => text += &format!("\\u{:04x}", character as u32),
            false => text.push(character),
        }
    }
    text
}

/// The results in the report at `path`, or what is wrong with them.
pub(super) fn read(run: &str, executions: &[String], path: &Path) -> Result<Results, String> {
    let parse = |text: &str| serde_json::from_str::<Value>(text).map_err(|it| it.to_string());
    let Value::Object(mut file) = parse(run)? else { return Err(format!("`{RUN}` is no object")) };
    file.insert("cases".into(), executions.iter().map(|it| parse(it)).collect::<Result<_, _>>()?);
    let reason = |error: Error| error.diagnostics()[0].message().to_owned();
    let document = Document::parse(String::new(), Value::from(file).to_string(), Syntax::Json);
    document.and_then(|document| Results::from_document(document, path)).map_err(reason)
}

pub(super) fn all_passed(executions: &[String]) -> bool {
    let has_passed = |text: &String| {
        serde_json::from_str::<Value>(text).is_ok_and(|it| it["verdict"] == "passed")
    };
    executions.iter().all(has_passed)
}
