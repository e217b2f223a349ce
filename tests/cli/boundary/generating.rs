use serde_json::{Value, json};

use super::examples;
use crate::support::service::Service;
use crate::support::{Folder, assert_near, column, project};

const LEVELS: [&str; 4] = ["combinations", "interactions", "intent", "constraint"];

fn counts(folder: &Folder, words: &str) -> Value {
    let count =
        |level| folder.json(&format!("boundary tests {words} --level {level}"))["tests"].take();
    LEVELS.into_iter().map(count).collect()
}

#[test]
fn the_warm_room_has_the_rows_and_the_tests_of_the_paper() {
    let folder = examples();
    for (level, tests) in LEVELS.into_iter().zip([256, 28, 4, 56]) {
        let report =
            folder.json(&format!("boundary tests warm-room.yaml --level {level} -o {level}.yaml"));
        let keys = ["name", "triggers", "overrides", "independents", "tests"];
        assert_eq!(
            json!(keys.map(|key| &report["constraints"][0][key])),
            json!(["warm room", 1, 1, 6, tests])
        );
        assert_eq!(
            folder.read(&format!("{level}.yaml")).matches("unreviewed: true").count(),
            tests
        );
        assert_eq!(
            folder.json(&format!("run {level}.yaml --rules warm-room.yaml"))["passed"],
            tests
        );
    }
    // With four states there are 62 independent rows, two of them among the tests of intent.
    let four =
        |level| folder.json(&format!("boundary tests warm-room.yaml --states 4 --level {level}"));
    assert_eq!(
        LEVELS[1..].iter().map(|it| four(it)["tests"].take()).collect::<Value>(),
        json!([252, 12, 1008])
    );
}

#[test]
fn only_a_room_with_just_a_warm_light_is_expected_to_be_warm() {
    let folder = examples();
    folder
        .run("boundary tests warm-room.yaml --level intent -o suite.json")
        .exits(0)
        .says("review");
    let suite: Value = serde_json::from_str(&folder.read("suite.json")).unwrap();
    let ids = ["none", "t1", "o2", "t1+o2"].map(|id| format!("warm-room/{id}"));
    assert_eq!(column(&suite["cases"], "id"), json!(ids));
    let step = |at: usize| &suite["cases"][at]["steps"][0];
    assert_eq!(
        json!([0, 1, 2, 3].map(|at| &step(at)["expect"])),
        json!([{}, {"r1": "established"}, {}, {}])
    );
    let findings = json!({
        "constraint": "warm room", "side": "left", "objects": ["r1", "y1"],
        "holds": {"light": [["y1"]], "in": [["y1", "r1"]]}, "not_holds": {"warm": [["y1"]]},
    });
    assert_eq!(step(2)["findings"], findings);
}

#[test]
fn shared_conditions_are_found_without_given_and_whatever_the_variables_are_called() {
    let spec = "relations: {light: 1, in: 2, warm: 1}
constraints:
  - left:
      select: x
      exists: [light(y), in(y, x), warm(y)]
      not_exists: in⁺(Lamp, x) ∧ warm⁻(Lamp) ∧ light⁺(Lamp)
    is: ⊆
    right: warm";
    assert_eq!(counts(&Folder::with("spec.yaml", spec), "spec.yaml"), json!([256, 28, 4, 56]));
}

#[test]
fn without_an_override_the_designer_names_what_is_important_or_gets_every_interaction() {
    let folder = examples();
    folder.edit("warm-room.yaml", "not exists: warm-(Y')", "important: warm(Y)");
    assert_eq!(counts(&folder, "warm-room.yaml"), json!([256, 16, 4, 32]));
    folder.edit("warm-room.yaml", "important: warm(Y)", "");
    folder
        .run("boundary tests warm-room.yaml --level intent")
        .prints("16 tests")
        .prints("`important`");
}

#[test]
#[ignore = "needs python3"]
fn a_separate_implementation_passes_and_one_that_forgets_the_override_fails() {
    let folder = examples();
    folder.run("boundary tests warm-room.yaml -o suite.yaml").exits(0);
    let run = || folder.run_with("run suite.yaml --cmd", &["python3 warm_room.py"]);
    run().exits(0).prints("28 passed");
    folder.edit("warm_room.py", "with_warm - with_other", "with_warm");
    // The trigger and the override, with none or one of the six independent rows.
    run().exits(1).prints("21 passed, 7 failed");
}

#[test]
fn a_service_passes_and_one_that_forgets_the_override_fails() {
    let folder = examples();
    folder.run("boundary tests warm-room.yaml -o suite.yaml").exits(0);
    for (overrides, outcome) in [(true, "28 passed"), (false, "21 passed, 7 failed")] {
        let service = Service::json(move |request| {
            let listed = |state: &str, name: &str| {
                request["findings"][state][name].as_array().cloned().unwrap_or_default()
            };
            let has_light = |state| {
                let is_in = |it: &Value| listed("holds", "in").contains(&json!([it[0], "r1"]));
                let lights = listed("holds", "light");
                listed(state, "warm").iter().any(|it| lights.contains(it) && is_in(it))
            };
            let is_warm = has_light("holds") && !(overrides && has_light("not_holds"));
            json!({"solutions": Vec::from_iter(is_warm.then_some("r1"))})
        });
        folder.run(&format!("run suite.yaml --url {}", service.url)).prints(outcome);
    }
}

#[test]
fn a_count_past_the_limit_is_refused_with_the_level_that_fits() {
    let folder = examples();
    let tests = |flags| {
        folder.run(&format!("boundary tests warm-room.yaml -o s.yaml --level combinations {flags}"))
    };
    tests("--states 4")
        .exits(2)
        .says("2^64 or more")
        .says("`--level interactions` would fit, with 252");
    tests("--max-tests 27")
        .exits(2)
        .says("has 256 tests")
        .says("`--level intent` would fit, with 4");
    tests("--max-tests 3").exits(2).says("no level fits");
    assert!(!folder.path("s.yaml").exists());
}

#[test]
fn a_reviewed_suite_is_not_overwritten() {
    let (folder, words) =
        (examples(), "boundary tests warm-room.yaml -o s.yaml --model-out m.yaml");
    folder.run(words).exits(0);
    folder.run(words).exits(0);
    folder.edit("s.yaml", "    unreviewed: true\n", "");
    folder.run(words).exits(2).says("--force");
    assert!(!folder.read("s.yaml").contains("unreviewed"));
    folder.run("boundary tests warm-room.yaml -o warm-room.yaml").exits(2).says("an input");
}

#[test]
fn a_plan_within_a_budget_takes_the_tests_of_intent_first() {
    let folder = examples();
    folder
        .run("boundary tests warm-room.yaml --level combinations -o s.yaml --model-out m.yaml")
        .exits(0);
    let mut paths = column(&folder.json("plan m.yaml --budget 4")["cases"], "path");
    paths.as_array_mut().unwrap().sort_by_key(|path| path[0].as_str().map(str::to_owned));
    assert_eq!(paths, json!(["none", "o2", "t1", "t1+o2"].map(|id| [format!("warm-room/{id}")])));
    let confidence = |words: &str| {
        folder.json(&format!("run {words} --rules warm-room.yaml"))["confidence"].take()
    };
    assert_near(&confidence("s.yaml"), 1.0);
    assert_near(&confidence("m.yaml --budget 28"), 4240.0 / 4468.0);
}

#[test]
fn rows_that_other_constraints_rule_out_are_removed_and_blamed() {
    let folder = examples();
    let removed = |flags| {
        let words = format!("boundary table lighting.yaml --only harsh-room {flags}");
        let rows = folder.json(&words)["constraints"][0]["tables"][0]["matrix"]["rows"].take();
        let rows = rows.as_array().unwrap().iter().filter(|row| row["removed_by"] != json!([]));
        rows.map(|row| json!([row["row"], row["removed_by"]])).collect::<Value>()
    };
    let both = ["flames are warm", "warm is not cool"];
    assert_eq!(removed("--consistency path --k 2"), json!([["o1", both], ["i5", both]]));
    assert_eq!(removed("--consistency arc"), json!([]));
    assert_eq!(counts(&folder, "lighting.yaml --only harsh-room --k 2"), json!([64, 20, 8, 40]));
    folder.edit(
        "lighting.yaml",
        "left: warm+, is: subset, right: cool-",
        "left: flame, is: disjoint, right: cool",
    );
    assert_eq!(removed("--consistency arc"), json!([["o1", [both[1]]], ["i5", [both[1]]]]));
    assert_eq!(removed("--consistency node"), json!([]));
}

#[test]
fn the_tests_of_intent_miss_a_dropped_given_as_the_manual_shows() {
    let folder = examples();
    let table = folder.run("boundary mutate warm-room.yaml").exits(0).out;
    assert!(
        std::fs::read_to_string(project("examples/boundary/README.md")).unwrap().contains(&table),
        "{table}"
    );
    let faults = folder.json("boundary mutate warm-room.yaml")["faults"].take();
    let is_it = |it: &&Value| it["operator"] == "drop" && it["target"] == "given light+(Y)";
    let noticed = &faults.as_array().unwrap().iter().find(is_it).unwrap()["noticed"];
    // The same fault, planted by hand.
    folder.write("faulty.yaml", folder.read("warm-room.yaml").replace("light+(Y) and ", ""));
    for (level, is_noticed) in LEVELS.into_iter().zip([true, true, false, true]) {
        assert_eq!(noticed[level], is_noticed);
        folder
            .run(&format!("boundary tests warm-room.yaml --level {level} -o {level}.json"))
            .exits(0);
        folder.run(&format!("run {level}.json --rules faulty.yaml")).exits(is_noticed.into());
    }
}

#[test]
fn a_class_that_no_scenario_has_is_named() {
    let spec = "relations: {room: 1, alarm: 1, loud: 1}
constraints: [{name: c, left: {select: R, exists: room(R) and alarm(Y)}, is: subset, right: loud}]";
    let report =
        Folder::with("spec.yaml", spec).json("boundary tests spec.yaml --level combinations");
    // A room and an alarm anywhere make the trigger.
    assert!(report["constraints"][0]["unrealised"].as_array().unwrap().contains(&json!("c/i2+i3")));
}
