//! The keys of each JSON report, with their types.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::files::frozen;
use crate::support::project;

/// Each report's name, and a command that fills as much of it as can be.
#[rustfmt::skip]
const REPORTS: &[(&str, &str)] = &[
    ("score", "score model.yaml --measure importance"),
    ("plan", "plan model.yaml --target 50% --explain refused --explain paid"),
    ("plan", "plan model.yaml --from suite.yaml --cases 1"),
    ("plan", "plan examples/existing/model.yaml --from examples/existing/junit.xml --map examples/existing/map.csv"),
    ("tradeoff", "tradeoff model.yaml"),
    ("run", "run suite.yaml --rules faulty.yaml --repeat 2"),
    ("run", "run suite.yaml --rules faulty.yaml --break-below 1"),
    ("status", "status model.yaml --results results.json --sensitivity"),
    ("status", "status examples/existing/model.yaml --junit examples/existing/junit.xml --log examples/logs/january.csv"),
    ("status", "status --project tests/promises/version-1/project"),
    ("plan", "plan --project tests/promises/version-1/project -o next.yaml"),
    ("evidence list", "evidence list --project tests/promises/version-1/project"),
    ("trend", "trend --project tests/promises/version-1/project"),
    ("plan", "plan learned.yaml --target 50% --strength 2"),
    ("tradeoff", "tradeoff learned.yaml --strength 2"),
    ("status", "status learned.yaml --strength 2"),
    ("status", "status examples/briefing/model.yaml"),
    ("plan", "plan examples/briefing/model.yaml --budget 2d"),
    ("tradeoff", "tradeoff examples/briefing/model.yaml --budgets 2d"),
    ("review", "review suite.yaml"),
    ("learn", "learn examples/logs/january.csv --holdout 20% -o new.yaml"),
    ("learn", "learn examples/logs/february.csv --update new.yaml"),
    ("analyze", "analyze examples/robustness/cases.yaml --rules examples/robustness/tree.yaml"),
    ("torture", "torture examples/robustness/cases.yaml --rules examples/robustness/tree.yaml --against examples/robustness/scores.yaml"),
    ("goals verify", "goals verify examples/goals/atm/atm.xml examples/goals/atm/sessions.csv"),
    ("boundary reason", "boundary reason examples/boundary/lighting.yaml examples/boundary/clash.yaml"),
    ("boundary table", "boundary table examples/boundary/lighting.yaml --consistency arc"),
    ("boundary tests", "boundary tests examples/boundary/warm-room.yaml"),
    ("boundary mutate", "boundary mutate examples/boundary/warm-room.yaml"),
    ("boundary network", "boundary network examples/boundary/campus.yaml"),
];

/// Objects whose keys are the user's names.
const BY_NAME: [&str; 9] = [
    "findings",
    "expect",
    "expected",
    "solutions",
    "holds",
    "not_holds",
    "indefinite",
    "not_applicable",
    "otherwise",
];

fn collect(path: String, value: &Value, keys: &mut BTreeSet<String>) {
    let is_by_name =
        BY_NAME.iter().any(|key| path.trim_end_matches("[]").ends_with(&format!(".{key}")));
    let kind = match value {
        Value::Object(entries) => {
            for (key, value) in entries.iter().filter(|_| !is_by_name) {
                collect(format!("{path}.{key}"), value, keys);
            }
            "object"
        }
        Value::Array(items) => {
            items.iter().for_each(|item| collect(format!("{path}[]"), item, keys));
            "list"
        }
        Value::String(_) => "text",
        Value::Number(_) => "number",
        Value::Bool(_) => "flag",
        Value::Null => "null",
    };
    keys.insert(format!("{path}: {kind}"));
}

#[test]
fn every_promised_key_is_there() {
    let (folder, mut keys) = (frozen("version-1"), BTreeSet::new());
    let whole =
        |word: &str| if word.starts_with("examples/") { project(word) } else { word.into() };
    let whole = |word: &str| if word.contains('/') { project(word) } else { whole(word) };
    for (name, command) in REPORTS {
        let words: Vec<_> = command.split(' ').chain(["--format", "json"]).map(whole).collect();
        let ran = folder.run_with("", &Vec::from_iter(words.iter().map(String::as_str)));
        collect(format!("{name} "), &ran.json(), &mut keys);
    }
    folder
        .run("report model.yaml --results results.json --baseline killed.json -o r.json")
        .exits(0);
    let mut report: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
    let first_page = ["build", "ready", "verdict", "recommendation", "failures", "trend"];
    let first_page = Value::from_iter(first_page.map(|key| (key, report[key].take())));
    collect("report ".into(), &first_page, &mut keys);
    // The rest are the documents of other commands.
    report
        .as_object_mut()
        .unwrap()
        .retain(|key, _| ["tags", "changes", "assumptions"].contains(&&**key));
    collect("report ".into(), &report, &mut keys);
    crate::hold("keys.txt", &keys);
}
