//! Goals with `import`, `plan` and `run`.

#![cfg(unix)]

use regex::Regex;
use serde_json::{Value, json};

use super::{ATM, atm};
use crate::support::{Folder, assert_near, column};

/// Answers with a solution of the event's name, and with the trace in the file of that name.
const SYSTEM: &str = r#"while read -r line; do case $line in
  *'"event":"'*) event=${line#*'"event":"'}; event=${event%%'"'*}
    printf '{"solutions":["%s"],"trace":%s}\n' "$event" "$(cat "$event" || echo "[\"$event\"]")" ;;
  *) echo '{}' ;;
esac; done"#;

const MODEL: &str = "measure: risk
root:
  events:
    - event: open
      impact: 1
      expect: [open]
      events: [{event: close, impact: 3, expect: [close]}]";

fn door() -> Folder {
    let folder = Folder::with("model.yaml", MODEL);
    let goals = "goals: {unlock: , push: {post: wide, check: after}, pull: , lock: }";
    folder.write("s.yaml", format!("{goals}\nplans: [[unlock, push, pull, lock]]"));
    folder.write("open", r#"["unlock", {"goal": "push"}, {"event": "e", "wide": true}]"#);
    folder.write("close", r#"["Goal: pull", {"rule": "unrelated"}]"#);
    folder
}

fn run(folder: &Folder, flags: &str, code: i32) -> Value {
    let words = format!("run model.yaml --format json {flags} --cmd");
    folder.run_with(&words, &[SYSTEM]).exits(code).json()
}

fn reason(report: &Value) -> &str {
    report["cases"][0]["failures"][0]["got"]["error"].as_str().unwrap()
}

#[test]
fn a_false_positive_earns_no_confidence() {
    let folder = door();
    assert_near(&run(&folder, "--goals s.yaml", 0)["confidence"], 1.0);
    folder.write("close", r#"["lock"]"#);
    assert_near(&run(&folder, "", 0)["confidence"], 1.0);
    let report = run(&folder, "--goals s.yaml -o results.json", 1);
    assert_near(&report["confidence"], 0.25);
    assert_eq!(reason(&report), "false-positive: goal 3 is `lock`, but the plan expects `pull`");
    assert_near(&folder.json("status model.yaml --results results.json")["failed"], 0.75);
    folder.edit("model.yaml", "expect: [close]", "expect: [shut]");
    assert!(reason(&run(&folder, "--goals s.yaml", 1)).starts_with("plan-violation"));
}

#[test]
fn a_postcondition_that_waits_fails_the_step_of_its_own_goal() {
    let folder = door();
    folder.edit("open", "true", "false");
    let report = run(&folder, "--goals s.yaml --repeat 2 --jobs 2", 1);
    assert_near(&report["confidence"], 0.0);
    assert_eq!(column(&report["cases"][0]["failures"], "step"), json!([1]));
    assert!(reason(&report).starts_with("domain-knowledge-error: the postcondition of `push`"));
}

#[test]
fn a_run_with_no_goals_or_a_broken_oracle_does_not_pass() {
    let folder = door();
    assert_eq!(run(&folder, "--goals s.yaml --oracle false", 3)["errors"], 1);
    ["open", "close"].iter().for_each(|event| folder.write(event, "[]"));
    folder.run_with("run model.yaml --goals s.yaml --cmd", &[SYSTEM]).exits(2).says("has a goal");
    folder.run("run model.yaml --oracle x --cmd y").exits(2).says("--goals");
}

#[test]
fn no_part_of_a_trace_is_dropped_silently() {
    let folder = door();
    let run = |trace: &str| {
        folder.write("close", trace);
        folder.run_with("run model.yaml --goals s.yaml --cmd", &[SYSTEM])
    };
    run(r#""lock""#).exits(1).prints("false-positive");
    run(r#"[{"name": "lock"}]"#).exits(0).says("an object with `name`, which was passed over");
    run("[]").exits(0).says("1 case ended before the plan did");
    assert_eq!(
        run(r#"["pull", {"rule": "other"}, "lock"]"#).exits(0).err.trim(),
        "Planned 1 case for 100.00%."
    );
}

#[test]
fn the_rules_that_the_engine_fires_are_goals() {
    let rules =
        "inputs: {a: yes/no}\nsolutions: [x]\nrules: [{id: guess, if: a, rate: {x: established}}]";
    let folder = Folder::with("rules.yaml", rules);
    folder.write("suite.yaml", "cases: [{id: c, steps: [{findings: {a: yes}, expect: [x]}]}]");
    folder.write("s.yaml", "plans: [[examine, guess]]");
    folder
        .run("run suite.yaml --rules rules.yaml --goals s.yaml")
        .exits(1)
        .prints("false-positive");
}

#[test]
fn the_cases_of_an_imported_plan_are_ways_through_it() {
    let folder = atm();
    folder.run("import plan.xml -o model.yaml").exits(0);
    folder.run("plan model.yaml --target max --to-end -o suite.json").exits(0);
    let suite: Value = folder.read("suite.json").parse().unwrap();
    let letter = |step: &Value| ATM.iter().find(|goal| step["event"] == goal.1).unwrap().0;
    let word = |case: &Value| case["steps"].as_array().unwrap().iter().map(letter).collect();
    let words: Vec<String> = suite["cases"].as_array().unwrap().iter().map(word).collect();
    let whole = Regex::new("^RP(TS((|P|PP)DCA(|E)|PPK))*Z$").unwrap();
    assert!(words.iter().all(|word| whole.is_match(word)), "{words:?}");
    for way in ["SD", "SPD", "SPPD", "SPPK", "AE", "AT", "AZ"] {
        assert!(words.iter().any(|word| word.contains(way)), "{way} is not in {words:?}");
    }
    // The steps check nothing but that the system pursues their goals.
    assert_near(&run(&folder, "--goals plan.xml", 0)["confidence"], 1.0);
    folder.write("End session", "[]");
    assert!(run(&folder, "--goals plan.xml", 0)["confidence"].as_f64().unwrap() < 0.9);
}
