//! How `run` measures replies and repeats, and where it stops.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::service::Service;
use crate::support::{Folder, assert_near, column, number};

/// Answers with the finding `say`.
fn parrot() -> Service {
    Service::json(|request| json!({"solutions": request["findings"]["say"]}))
}

/// Under equation 11, precision is 0.8 and 1/2, and recall is 0.8 and 1.
const NEAR_MISSES: &str = "cases:
- id: near
  steps:
  - {findings: {say: {a: suggested}}, expect: [a]}
  - {findings: {say: [a, b]}, expect: [a]}
";

fn measured(suite: &str, flags: &str) -> Value {
    let words = format!("run s.yaml --format json {flags} --url");
    Folder::with("s.yaml", suite).run_with(&words, &[&parrot().url]).json()
}

#[test]
fn similarity_and_weights_give_their_hand_calculations() {
    for (flags, precision, recall) in [
        ("", 0.25, 0.5),
        ("--similarity plain", 0.75, 1.0),
        ("--similarity symbolic", 0.65, 0.9),
        ("--similarity symbolic --weights annealing", 0.6, 2.8 / 3.0),
        ("--similarity symbolic --weights 1,0 --recall-weights 1,3", 0.8, 0.95),
        ("--similarity symbolic --precision-weights 0,1", 0.5, 0.9),
    ] {
        let run = measured(NEAR_MISSES, flags);
        assert_near(&run["precision"], precision);
        assert_near(&run["recall"], recall);
    }
}

#[test]
fn beta_and_the_threshold_decide_the_verdict() {
    // The second step has an F1 of 2/3 and an F2 of 5/6.
    let verdict = |flags| {
        measured(NEAR_MISSES, &format!("--similarity symbolic {flags}"))["cases"][0]["verdict"]
            .clone()
    };
    assert_eq!(
        ["--threshold 0.8", "--threshold 0.8 --beta 2", "--threshold 0.81 --beta 2"].map(verdict),
        ["failed", "passed", "failed"]
    );
    assert_near(&measured(NEAR_MISSES, "--beta 2")["f_measure"], 5.0 * 0.25 * 0.5 / 1.5);
    for flags in ["--beta 0", "--threshold 2", "--weights 0,0", "--weights 1,x", "--repeat 0"] {
        Folder::with("s.yaml", NEAR_MISSES).run(&format!("run s.yaml --cmd true {flags}")).exits(2);
    }
}

#[test]
fn a_suites_own_table_holds_unless_a_flag_overrides_it() {
    let suite = format!(
        "similarity: [{{derived: Suggested, expected: established, similarity: 30%}}]\n{NEAR_MISSES}"
    );
    assert_near(&measured(&suite, "")["recall"], 0.65);
    assert_near(&measured(&suite, "--similarity individual")["recall"], 0.5);
}

#[test]
fn what_looks_like_a_score_is_one_unless_it_is_quoted() {
    let suite = |said: &str, expected: &str| {
        format!(
            "cases:\n- steps:\n  - findings: {{say: {{a: {said}}}}}\n    expect:\n      a: {expected}"
        )
    };
    assert_eq!(measured(&suite("30.5", "30,5"), "")["passed"], 1);
    assert_eq!(measured(&suite("'30,5'", "'30,5'"), "")["passed"], 1);
    for expected in ["NaN", "1e999", "1,500"] {
        Folder::with("s.yaml", &suite("1", expected))
            .run("check s.yaml")
            .exits(2)
            .says("s.yaml:5:10");
    }
    let folder = Folder::with("s.yaml", "cases: [{steps: [{findings: {say: {a: 'NaN'}}}]}]");
    for flag in ["--record", ""] {
        folder.run_with(&format!("run s.yaml {flag} --url"), &[&parrot().url]).exits(0);
    }
}

#[test]
fn a_misspelt_state_in_a_table_is_pointed_out() {
    let warnings = |state: &str| {
        let row = format!("{{derived: {state}, expected: established, similarity: 0.5}}");
        let folder = Folder::with("s.yaml", &format!("similarity: [{row}]\n{NEAR_MISSES}"));
        folder.run_with("run s.yaml --quiet --url", &[&parrot().url]).exits(1).err
    };
    assert!(warnings("sugested").contains("did you mean `suggested`?"));
    assert_eq!(warnings("suggested") + &warnings("likely"), "");
}

#[test]
fn an_inconsistent_suite_fails_its_check_and_its_run_warns() {
    let other = NEAR_MISSES
        .replace("cases:\n- id: near", "- id: other")
        .replace("b]}, expect: [a]", "b]}, expect: [b]");
    let folder = Folder::with("s.yaml", &format!("{NEAR_MISSES}{other}"));
    let message = "cases `near` and `other` are inconsistent at step 2\n  --> s.yaml:9:";
    folder.run("check s.yaml").exits(2).says(&format!("error: {message}"));
    folder
        .run_with("run s.yaml --url", &[&parrot().url])
        .exits(1)
        .says(&format!("warning: {message}"));
}

#[test]
fn repeats_find_what_is_flaky() {
    let count = AtomicUsize::new(0);
    let service = Service::json(move |request| match request["event"].as_str() {
        Some("d") if count.fetch_add(1, Ordering::Relaxed) == 1 => json!({}),
        event => json!({"solutions": Vec::from_iter(event)}),
    });
    let folder = crate::small();
    let words = "run model.yaml --repeat 4 -o r.json --junit-out r.xml --format json --url";
    let run = folder.run_with(words, &[&service.url]).exits(1).json();
    assert_eq!(column(&run["cases"], "verdict"), json!(["passed", "flaky", "passed", "passed"]));
    assert_eq!(run["pass_hat_k"], json!([3.75 / 4.0, 3.5 / 4.0, 3.25 / 4.0, 3.0 / 4.0]));
    // Wilson's lower bound for n of n is n ÷ (n + z²).
    assert!((number(&run["cases"][0]["interval"][0]) - 4.0 / (4.0 + 1.96 * 1.96)).abs() < 1e-4);
    assert_near(&folder.json("status model.yaml --results r.json")["flaky"], 0.25);
    assert!(folder.read("r.xml").contains("is flaky: 3 of 4 repeats passed"));
}

#[test]
fn each_repeat_sends_another_member_and_a_split_class_is_reported() {
    let model = "root:
  events:
  - {event: greet, impact: 1, findings: {tone: kind}, expect: [a], members: [{say: [a], x: 1}, {say: [b]}]}";
    let (folder, service) = (Folder::with("model.yaml", model), parrot());
    folder.run("plan model.yaml --target max -o s.yaml").exits(0);
    folder.run_with("run s.yaml --url", &[&service.url]).exits(0);
    let ran =
        folder.run_with("run s.yaml --repeat 3 --format json --url", &[&service.url]).exits(1);
    let (first, second) =
        (json!({"tone": "kind", "say": ["a"], "x": 1}), json!({"tone": "kind", "say": ["b"]}));
    let sent: Vec<_> =
        service.seen().iter().filter_map(|(_, it)| it.get("findings").cloned()).collect();
    assert_eq!(json!(sent), json!([first, first, second, first]));
    assert_eq!(ran.err, "");
    let class = &ran.json()["disagreements"][0];
    assert_eq!(
        [&class["event"], &class["passing"], &class["failing"]],
        [&json!("greet"), &json!([first]), &json!([second])]
    );
    folder
        .run_with("run model.yaml --repeat 2 --url", &[&service.url])
        .prints("members of a class disagree");
}

#[test]
fn a_breakpoint_shows_findings_ratings_and_rules() {
    let folder = Folder::with_example("rules");
    let run = |name: &str| {
        folder.run_with("run cases.yaml --rules plant.yaml --format json --break-on", &[name])
    };
    for (name, case, step) in [
        ("soil", "forgotten", 2),
        ("finding:soil=soggy", "drowned", 2),
        ("roots smell=yes", "drowned", 3),
        ("signs=webs", "infested", 1),
        ("neglect", "forgotten", 3),
        ("root rot", "forgotten", 2),
        ("solution:root rot = established", "drowned", 3),
    ] {
        let stop = &run(name).exits(3).json()["breakpoint"];
        assert_eq!([&stop["case"], &stop["step"]], [&json!(case), &json!(step)], "{name}");
    }
    run("drowning").exits(0).says("No breakpoint was reached");
    run("neglet").exits(2).says("did you mean `neglect`?");

    folder.edit("plant.yaml", "rate: {root rot: established}", "rate: {root rot: suggested}");
    folder.run("run cases.yaml --rules plant.yaml --case drowned --break-below 0.6").exits(1);
    let ran =
        folder.run("run cases.yaml --rules plant.yaml --case drowned --break-below 0.7").exits(3);
    crate::support::assert_text(
        &ran.out,
        r#"
    Stopped in case drowned at step 3: the chained F-measure is 0.6667, below 0.7
      1. leaves = "brown tips"
           fired  look at the soil: if leaves != green then ask soil
           fired  dry tips: if leaves == "brown tips" unless soil == soggy then score thirst +10
      2. soil = "soggy"
           fired   smell the roots: if soil == soggy then ask roots smell
           undone  dry tips: if leaves == "brown tips" unless soil == soggy then score thirst +10
      3. roots smell = true
           fired  rot: if `roots smell` then rate root rot suggested

    Solution  Rating     Expected
    ────────────────────────────────
    root rot  suggested  established

    Cases  0 passed, 0 failed, 1 not run
    "#,
    );
    folder
        .run("run cases.yaml --rules plant.yaml --case drownd")
        .exits(2)
        .says("did you mean `drowned`?");
}

#[test]
fn slips_that_a_verdict_would_hide_are_named() {
    let folder = Folder::with(
        "r.yaml",
        "inputs: {b: yes/no}\nsolutions: [cold, flu]\nrules:\n- {id: start, if: b, score: {cold: P7}}\n\
         - {id: there, if: cold == established, score: {flu: P7}}\n\
         - {id: back, if: flu == established, score: {cold: P7}}",
    );
    folder.run("check r.yaml").exits(0).says("their own conclusions: `there`, `back`\n");
    folder.write(
        "s.yaml",
        "cases: [{steps: [{members: [{b: yes}, {b: no}, {b: yes}], expect: [colt]}]}]",
    );
    let ran = folder.run("run s.yaml --rules r.yaml --repeat 2").exits(1);
    ran.says("did you mean `cold`?").says("`--repeat 3` tries them all");
    folder.run("explore --rules r.yaml -o e.yaml --answer c=1").exits(0).says("no question `c`");
    folder.write("s.yaml", "cases:\n- steps:\n  - expect:");
    folder.run("check s.yaml").exits(2).says("`expect` must be a map or a list of solutions");
    assert_eq!(Folder::with_example("rules").run("check plant.yaml").exits(0).err, "");
}
