//! `scentree analyze`

use serde_json::{Value, json};

use crate::support::{Folder, assert_near};

const RULES: &str = "
inputs:
  gate: yes/no
  second: yes/no
  third: yes/no
  wide: [x, y]
  month: [1, 2, 3, 4, 5, 6, 7, 8]
  made: [1, 2, 3, 4, 5, 6, 7, 8]
solutions: [s, t, u, v]
rules:
  - {if: gate, ask: second}
  - {if: gate and second, ask: third}
  - {if: second and third, ask: month, score: {s: P5x}}
  - {if: wide == x, score: {s: P1, t: P1, u: P1, v: P1}}
  - {if: month == 1, set: {made: 2}}
  - {id: idle, if: made == 1 or wide == y, unless: third, score: {t: P1}}
";

const CASES: &str = "
cases:
  - {id: a, steps: [{findings: {gate: true, second: true, third: true, month: 1}, expect: [s]}]}
  - {id: b, steps: [{findings: {wide: x, month: unknown}, expect: {s: 2, t: excluded}}]}
  - id: c
    steps: [{findings: {gate: false}, expect: [v]}, {findings: {wide: x}, expect: [s, t]}]
";

fn folder() -> Folder {
    let folder = Folder::with("r.yaml", RULES);
    folder.write("s.yaml", CASES);
    folder
}

#[track_caller]
fn assert_spread(spread: &Value, mean: f64, variance: f64) {
    assert_near(&spread["mean"], mean);
    assert_near(&spread["deviation"], variance.sqrt());
}

#[test]
fn the_measures_are_those_of_a_hand_count() {
    let found = folder().json("analyze s.yaml --rules r.yaml");
    assert_spread(&found["noc"], 1.0, 1.5); // 3, 1, 0, 0
    assert_spread(&found["nof"], 7.0 / 3.0, 14.0 / 9.0); // 4, 1, 2
    assert_spread(&found["nor"], 1.5, 0.25); // 2, 2, 1, 1
    assert_spread(&found["weighted_nor"], 2.25, 1.6875); // 3, 4, 1, 1
    let keys = ["derivation_rules", "abstraction_rules", "indication_rules", "dialog_depth"];
    assert_eq!(keys.map(|key| &found[key]), [3, 1, 3, 3]);
    assert_eq!(found["unfired_rules"], json!(["idle"]));
    assert_eq!(found["important"], json!(["gate"]));
    assert_eq!(found["ambivalent"], json!(["wide", "month"]));
}

#[test]
fn it_warns_where_a_study_would_mislead_and_not_otherwise() {
    let ran = folder().run("analyze s.yaml --rules r.yaml").exits(0);
    let ran = ran.prints("few findings: 2.333").prints("skewed: they have from 0 to 3 cases");
    ran.prints("2 solutions have no case: `u`, `v`").prints("3 indication rules, up to 3");

    let case = |id: usize| {
        let findings: Value = (0..12).map(|input| (format!("i{input}"), id)).collect();
        json!({"id": id, "steps": [{"findings": findings, "expect": [format!("s{}", id % 2)]}]})
    };
    let suite = json!({"cases": Vec::from_iter((0..6).map(case))});
    let found = Folder::with("s.json", &suite.to_string()).json("analyze s.json");
    assert_eq!([&found["warnings"], &found["nor"]], [&json!([]), &Value::Null]);
}

#[test]
fn the_proposal_is_a_file_for_torture_and_is_kept_once_edited() {
    let (folder, words) = (folder(), "analyze s.yaml --rules r.yaml -o b.yaml");
    folder.run(words).exits(0);
    folder.run(words).exits(0);
    folder.run("check b.yaml").exits(0).prints("1 important input and 2 ambivalent inputs");
    folder
        .run("torture s.yaml --rules r.yaml --background b.yaml")
        .exits(0)
        .prints("No background");
    folder.edit("b.yaml", "- wide\n", "");
    folder.run(words).exits(2).says("may have been edited");
    folder.run("analyze s.yaml --rules r.yaml -o r.yaml").exits(2).says("an input of this command");
}

#[test]
fn cases_that_do_not_fit_the_rule_base_are_pointed_out() {
    let folder = folder();
    folder.edit("s.yaml", "gate: false", "gaet: false");
    folder.run("analyze s.yaml --rules r.yaml").exits(0).prints("did you mean `gate`?");
    folder.write("s.yaml", "cases: []");
    folder.run("analyze s.yaml").exits(2).says("no cases");
}
