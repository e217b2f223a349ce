//! The JUnit reports of real runners, and paths for AltWalker.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::Test;
use crate::support::{Folder, assert_near};

pub const TESTS: &[Test] = &[
    ("every_junit_report_has_its_outcomes", every_junit_report_has_its_outcomes),
    (
        "the_login_model_exports_as_paths_of_its_own_file",
        the_login_model_exports_as_paths_of_its_own_file,
    ),
];

/// The names of the tests that passed, failed and were skipped.
const REPORTS: [(&str, [&str; 3]); 7] = [
    ("cucumber-all-statuses", ["Passing", "Failing|Pending|Undefined|Ambiguous", "Skipped"]),
    (
        "cucumber-retry",
        [
            "Test cases that pass aren't retried|\
             Test cases that fail are retried if within the --retry limit|\
             Test cases that fail will continue to retry up to the --retry limit",
            "Test cases won't retry after failing more than the --retry limit",
            "",
        ],
    ),
    (
        "jest",
        [
            "Passing test",
            "Failing test|Exception in target unit|Exception in test|Timeout test",
            "Skipped test",
        ],
    ),
    ("nextest", ["test_simple_navigation|test_annotations", "test_failure", ""]),
    (
        "pytest-reruns",
        [
            "test_flaky|test_path[greet>refund]|test_path[grüß]",
            "test_always_fails|test_fail_and_teardown",
            "test_xfail",
        ],
    ),
    (
        "pytest",
        [
            "test_always_pass|test_with_subtests|test_parameterized[param1]|\
             test_parameterized[param2]|test_with_record_property|test_with_record_xml_attribute",
            "test_always_fail|test_error",
            "test_always_skip|test_expected_failure",
        ],
    ),
    (
        "surefire",
        ["require_failMsg|require_withNullMsg", "require_fail|require", "require_fail_null"],
    ),
];

/// Each test has a case and an event of its own name, and is tied once by id and once by a map.
fn every_junit_report_has_its_outcomes(corpus: &Path) {
    assert_eq!(corpus.join("junit").read_dir().unwrap().count(), REPORTS.len());
    for (report, outcomes) in REPORTS {
        let [passed, failed, skipped] =
            outcomes.map(|it| it.split_terminator('|').collect::<Vec<_>>());
        let names = [&passed[..], &failed, &skipped].concat();
        let folder = Folder::new();
        folder.copy(&corpus.join(format!("junit/{report}.xml")), "junit.xml");
        let events: Vec<_> = names.iter().map(|name| json!({"event": name, "impact": 1})).collect();
        let cases: Vec<_> =
            names.iter().map(|it| json!({"id": it, "steps": [{"event": it}]})).collect();
        let map: Value = names.iter().map(|&name| (name, name)).collect();
        folder.write(
            "model.json",
            json!({"measure": "risk", "root": {"events": events}}).to_string(),
        );
        folder.write("suite.json", json!({"cases": cases}).to_string());
        folder.write("map.json", map.to_string());
        for tie in ["--suite suite.json", "--map map.json"] {
            let status = folder.json(&format!("status model.json {tie} --junit junit.xml"));
            let tally = json!({
                "passed": passed.len(), "failed": failed.len(), "flaky": 0,
                "skipped": skipped.len(), "unmatched": [],
            });
            assert_eq!([&status["tests"], &status["failed_events"]], [&tally, &json!(failed)]);
            let share = passed.len() as f64 / names.len() as f64;
            assert_near(&status["confidence"], share);
        }
    }
}

fn the_login_model_exports_as_paths_of_its_own_file(corpus: &Path) {
    let folder = Folder::new();
    folder.copy(&corpus.join("graphwalker/gw-login.json"), "login.json");
    folder.run("import login.json -o model.yaml").exits(0);
    folder.run("plan model.yaml --target max -o suite.yaml").exits(0);
    folder.run("export suite.yaml --to altwalker -o paths").exits(0);
    let read = |path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    let model = &read(folder.path("login.json"))["models"][0];
    let edges = model["edges"].as_array().unwrap();
    let mut walked = BTreeSet::new();
    for file in folder.path("paths").read_dir().unwrap() {
        let (path, mut at) = (read(file.unwrap().path()), json!("Start"));
        let steps = path.as_array().unwrap();
        for pair in steps[usize::from(steps[0]["id"] == at)..].chunks(2) {
            let index = edges.iter().position(|edge| edge["id"] == pair[0]["id"]).unwrap();
            let edge = &edges[index];
            assert_eq!([&pair[0]["name"], &pair[0]["modelName"]], [&edge["name"], &model["name"]]);
            assert_eq!([&at, &pair[1]["id"]], [&edge["sourceVertexId"], &edge["targetVertexId"]]);
            at = pair[1]["id"].clone();
            walked.insert(index);
        }
    }
    assert_eq!(walked.len(), edges.len());
}
