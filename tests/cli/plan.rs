//! In the small model a case of one step costs 17, a second step 7 more, and a second case
//! through `a` 19.

use serde_json::{Value, json};

use crate::small;
use crate::support::{ECHO, Folder, assert_near, column, number};

const SOLVERS: [&str; 3] = ["auto", "greedy", "ilp"];

/// Two loops through `s`, and a way out. Each step costs 1, and each case 10.
const LOOPS: &str = "\
cost: {case: 10, step: 1}
start: s
states:
  s:
    events:
      - {id: left, event: left, impact: 1, to: l}
      - {id: right, event: right, impact: 1, to: r}
      - {id: out, event: out, impact: 1, to: end}
  l: {events: [{id: l-back, event: back, impact: 1, to: s}]}
  r: {events: [{id: r-back, event: back, impact: 1, to: s}]}
  end:
";

fn paths(plan: &Value) -> Value {
    column(&plan["cases"], "path")
}

#[test]
fn each_case_reads_as_instructions() {
    crate::support::assert_text(
        &small().run("plan model.yaml --target 70%").exits(0).out,
        r"
    Model: cases to write (risk)

    Case 1: A, then b (b-b119041503ce) adds 50.00% and costs 24 min
      1. a  (+20.00%)
           expect  a: established
      2. b  (+30.00%)
           expect  b: established
         Ends at `b`.

    Case 2: D (d-d94c86014810) adds 25.00% and costs 17 min
      1. d  (+25.00%)
           expect  d: established
         Ends at `d`.

    Confidence  75.00% (83.33% of the ceiling)
    Cost        41 min for 2 cases, 3 steps
    Adds        deep, d and a
    Status      optimal: no plan is cheaper
    Ceiling     90.00%
    Held back   10.00% by unknown classes
    ",
    );
}

#[test]
fn every_solver_meets_every_kind_of_request() {
    let folder = small();
    for (request, cost, confidence) in [
        ("--target 0.75", 41, 75),
        ("--target 90% --of-ceiling", 58, 85),
        ("--target max", 77, 90),
        ("--target 75% --budget 41", 41, 75),
        ("--budget 57", 41, 75),
        ("--budget 16", 0, 0),
        ("--cases 3", 58, 85),
        ("--cases 1 --budget 20", 17, 25),
        ("--must c", 24, 25),
        ("--must tag:deep", 43, 55),
        ("--each-tag", 41, 60),
        ("--target max --skip b", 58, 60),
        ("--target max --skip a", 34, 35),
        ("--target max --max-steps 1", 51, 55),
        ("--must a --to-end", 24, 50),
        ("--target max --cost case=0,step=1", 31, 90),
    ] {
        for solver in SOLVERS {
            let plan = folder.json(&format!("plan model.yaml {request} --solver {solver}"));
            assert_eq!(number(&plan["cost"]), f64::from(cost), "{request} {solver}");
            assert_near(&plan["confidence"], f64::from(confidence) / 100.0);
            assert!(plan["status"] == "optimal" || solver == "greedy", "{request} {solver}");
            assert_eq!(plan["solver"], solver);
        }
    }
}

#[test]
fn a_walk_is_paid_for_each_step_and_credited_once() {
    let folder = Folder::with("m.yaml", LOOPS);
    // One case takes all five events. With four steps, `out` needs a second; and to end
    // within three, each loop needs a case that takes `out` again.
    for (limits, cost) in [("", 15.0), ("--max-steps 4", 25.0), ("--max-steps 3 --to-end", 26.0)] {
        for solver in ["auto", "ilp"] {
            let plan = folder.json(&format!("plan m.yaml --target max {limits} --solver {solver}"));
            assert_eq!(
                (number(&plan["cost"]), &plan["status"]),
                (cost, &json!("optimal")),
                "{limits}"
            );
            assert_near(&plan["confidence"], 1.0);
        }
    }
    assert_near(&folder.json("plan m.yaml --target max --max-steps 1")["ceiling"], 0.6);
}

#[test]
fn an_unfolded_case_goes_on_to_the_end_and_an_event_means_any_of_its_nodes() {
    let folder = Folder::with("m.yaml", LOOPS);
    let plan = folder.json("plan m.yaml --measure importance --must l-back --to-end");
    assert_eq!(paths(&plan), json!([["left", "l-back", "out"]]));
    folder.edit("m.yaml", "start:", "visits: 2\nmeasure: importance\nstart:");
    assert_eq!(paths(&folder.json("plan m.yaml --must out")), json!([["out"]]));
    let node = folder.run_with("plan m.yaml --format json --must", &["left > l-back > out"]);
    assert_eq!(paths(&node.json()), json!([["left", "l-back", "out"]]));
    assert!(
        !paths(&folder.json("plan m.yaml --target max --skip out")).to_string().contains("out")
    );
}

#[test]
fn nothing_is_paid_for_twice() {
    let folder = small();
    folder.run("plan model.yaml --target 50% -o first.yaml").exits(0);
    folder.run_with("run first.yaml -o r.json --cmd", &[ECHO]).exits(0);
    for evidence in ["--suite first.yaml", "--results r.json", "--assume b"] {
        let plan = folder.json(&format!("plan model.yaml --target max {evidence}"));
        assert_eq!(paths(&plan), json!([["d"], ["e"], ["a", "c"]]));
        assert_eq!(column(&plan["cases"], "cost"), json!([17.0, 17.0, 19.0]));
        assert_near(&plan["baseline"], 0.5);
        assert_eq!(
            paths(&folder.json(&format!("plan model.yaml --target 50% {evidence}"))),
            json!([])
        );
    }
}

#[test]
fn a_failed_event_blocks_what_lies_behind_it() {
    let folder = small();
    folder.write("s.yaml", "cases: [{steps: [{event: a, expect: [other]}]}]");
    folder.run_with("run s.yaml -o r.json --cmd", &[ECHO]).exits(1);
    let ran = folder.run("plan model.yaml --target max --results r.json --format json").exits(0);
    let plan = ran.says("blocked behind failed events: `b`, `c`").json();
    assert_eq!(paths(&plan), json!([["d"], ["e"]]));
    assert_near(&plan["blocked"], 0.35);
    let missed = folder.run("plan model.yaml --target 40% --results r.json").exits(4);
    missed.says("new cases can reach 35.00%").says("20.00% held back by failed events");
    folder
        .run("plan model.yaml --must b --results r.json")
        .exits(4)
        .says("blocked behind a failed event");
}

#[test]
fn a_request_that_cannot_be_met_names_what_conflicts() {
    let folder = small();
    for (request, conflict) in [
        ("--target 95%", "10.00% held back by unknown classes"),
        ("--target 60% --max-steps 1", "35.00% held back by events that no case of 1 step reaches"),
        (
            "--must b --skip a",
            "`--must b` asks for `b`, but every way to it is skipped by `--skip a`",
        ),
        ("--must b --max-steps 1", "no case reaches it within `--max-steps 1`"),
        ("--each-tag --skip e", "`--each-tag` (for `rare`) asks for `e`"),
        ("--must unknown", "never tested"),
        (
            "--target 75% --budget 40 --must d",
            "no plan meets `--target 75.00%` with `--budget 40`\n",
        ),
        (
            "--must d --must e --must a --cases 2 --budget 999",
            "meets `--must d` with `--must e` with `--must a` with `--cases 2`\n",
        ),
        ("--each-tag --budget 30 --to-end", "no plan meets `--each-tag` with `--budget 30`\n"),
    ] {
        for solver in SOLVERS {
            let ran = folder
                .run(&format!("plan model.yaml {request} --solver {solver} -o s.yaml"))
                .exits(4);
            assert_eq!(ran.says(conflict).says("the ceiling is").out, "");
            assert!(!folder.path("s.yaml").exists());
        }
    }
}

#[test]
fn a_bad_request_is_a_usage_error() {
    let folder = small();
    for (request, message) in [
        ("", "needs a request"),
        ("--to-end", "needs a request"),
        ("--target 80", "more than 100%"),
        ("--target nan", "not finite"),
        ("--budget -1", "negative"),
        ("--budget 5 --of-ceiling", "needs a target"),
        ("--cases 1 --cost stp=1", "there is no cost `stp`"),
        ("--must tag:depe", "did you mean `deep`?"),
        ("--must zzz", "no event has the id `zzz`"),
    ] {
        folder.run(&format!("plan model.yaml {request}")).exits(2).says(message);
    }
}

#[test]
fn steps_without_a_check_are_planned_but_not_checkable() {
    let folder = small();
    folder.edit("model.yaml", "      expect: [a]\n", "");
    let ran = folder.run("plan model.yaml --target 50% --format json").exits(0);
    assert_near(
        &ran.says("only 30.00% of the planned 50.00% is checkable").json()["checkable"],
        0.3,
    );
}

#[test]
fn a_case_id_depends_on_its_path_alone() {
    let folder = small();
    let ids = || column(&folder.json("plan model.yaml --must b")["cases"], "id");
    // FNV-1a of "a\nb", folded.
    assert_eq!(ids(), json!(["b-b119041503ce"]));
    folder.edit("model.yaml", "impact: 120, expect: [b]", "impact: 1, expect: [z]");
    assert_eq!(ids(), json!(["b-b119041503ce"]));
}

#[test]
fn siblings_that_share_a_name_are_told_apart_in_the_suite() {
    let model = "measure: risk\nroot:\n  events:\n  - {id: 1, event: x, impact: 1, expect: [x]}\n  \
                 - {id: 2, event: x, impact: 3, expect: [x]}";
    let folder = Folder::with("m.yaml", model);
    folder.run("plan m.yaml --cases 1 -o s.yaml").exits(0);
    assert!(folder.read("s.yaml").contains("id: '2'"));
    assert_near(
        &folder.run_with("run s.yaml --format json --cmd", &[ECHO]).json()["confidence"],
        0.75,
    );
}

#[test]
fn a_suite_is_replaced_only_while_nobody_has_edited_it() {
    let folder = small();
    folder.run("plan model.yaml --target 50% -o model.yaml").exits(2).says("an input");
    for (old, new) in [
        ("cases:", "# Reviewed.\ncases:"),
        ("b: established", "b: suggested"),
        ("id: b-", "id: mine-"),
    ] {
        folder.run("plan model.yaml --target 10% -o s.yaml").exits(0);
        folder.run("plan model.yaml --target 50% -o s.yaml").exits(0);
        folder
            .run("plan model.yaml --target max --suite s.yaml -o s.yaml")
            .exits(2)
            .says("an input");
        folder.edit("s.yaml", old, new);
        folder.run("plan model.yaml --target 50% -o s.yaml").exits(2).says("--force");
        assert!(folder.read("s.yaml").contains(new));
        folder.run("plan model.yaml --target 50% -o s.yaml --force").exits(0);
    }
}

#[test]
fn explain_prices_one_event() {
    let folder = small();
    let plan =
        folder.json("plan model.yaml --target 75% --explain d --explain e --explain unknown");
    let explanations = &plan["explanations"];
    assert_eq!(column(explanations, "role"), json!(["planned", "left_out", "untestable"]));
    // Without d no plan has 75%, and e takes a case more.
    assert_eq!(explanations[0]["alternative"], Value::Null);
    assert_near(&explanations[1]["alternative"]["cost"], 58.0);
    let ran =
        folder.run("plan model.yaml --target 60% --explain d --assume a --explain a").exits(0);
    ran.prints("costs 36 min (the same) and gives 60.00% (-15.00 points)")
        .prints("assumed to pass");
}

#[test]
fn the_same_input_gives_the_same_plan() {
    let folder = Folder::with_model("web-shop");
    let print =
        || folder.run("plan model.yaml --target 90% --max-steps 6 --format csv").exits(0).out;
    let first = print();
    assert!(first.starts_with("id,path,gain,cost,confidence\n"));
    assert!((0..4).all(|_| print() == first));
}

#[test]
fn a_second_round_to_the_same_names_loses_nothing_of_the_first() {
    let folder = small();
    folder.run("plan model.yaml --target 50% -o s.yaml").exits(0);
    for _ in 0..2 {
        assert_eq!(folder.run_with("run s.yaml -o r.json --cmd", &[ECHO]).exits(0).err, "");
    }
    let planned = folder.run("plan model.yaml --results r.json --target max -o s.yaml").exits(0);
    planned.says("is kept as s.1.yaml");
    folder.run_with("run s.yaml -o r.json --cmd", &[ECHO]).exits(0).says("is kept as r.1.json");
    let status =
        folder.json("status model.yaml --results r.json --results r.1.json --suite s.1.yaml");
    assert_near(&status["confidence"], 0.9);
    assert_near(&status["written"], 0.5);
}

#[test]
fn a_suite_is_run_by_the_measure_that_it_was_planned_by() {
    let folder = small();
    let plan = folder.json("plan model.yaml --measure importance --cases 1 -o s.yaml");
    let run = folder.run_with("run s.yaml --format json --cmd", &[ECHO]).exits(0).json();
    // 40/390 × ½ + 120/140 × ¼
    assert_near(&plan["confidence"], 20.0 / 390.0 + 30.0 / 140.0);
    assert_eq!(run["confidence"], plan["confidence"]);
}
