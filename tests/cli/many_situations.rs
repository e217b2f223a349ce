//! Models whose variables make too many situations to list.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, column, number};

const FLAGS: usize = 24;

/// Each of the lamps `l0` to `l23` can be lit once, and `leave` waits for them all. The `more`
/// events belong to the same state.
fn hall(horizon: u32, more: &[Value]) -> Folder {
    let lamps = || (0..FLAGS).map(|lamp| format!("l{lamp}"));
    let light = |lamp| json!({"event": lamp, "id": lamp, "guard": format!("not {lamp}"), "actions": format!("{lamp} = true"), "to": "hall"});
    let all = lamps().collect::<Vec<_>>().join(" and ");
    let leave = json!({"event": "leave", "id": "leave", "guard": all, "to": "out"});
    let mut events: Vec<_> =
        lamps().map(light).chain([leave]).chain(more.iter().cloned()).collect();
    events.iter_mut().for_each(|event| event["output"] = json!({"contains": "ok"}));
    let model = json!({
        "cost": {"case": 1, "step": 1}, "horizon": horizon, "max_steps": 100, "start": "hall",
        "variables": lamps().map(|lamp| (lamp, false)).collect::<Value>(),
        "states": {"hall": {"events": events}, "out": {}},
    });
    Folder::with("model.json", &model.to_string())
}

fn event(name: &str, guard: &str, actions: &[&str]) -> Value {
    json!({"event": name, "id": name, "guard": guard, "actions": actions, "to": "hall"})
}

fn names(path: &Value) -> Vec<&str> {
    path.as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

#[test]
fn frequencies_are_estimated_and_the_output_says_so() {
    let ran = hall(6, &[]).run("score model.json --format json").exits(0).says("are estimated");
    let nodes = ran.json()["nodes"].clone();
    // A session lights 6 of the 24 lamps, and never gets as far as `leave`.
    for lamp in 0..FLAGS {
        assert!((number(&nodes[lamp]["frequency"]) - 0.25).abs() < 0.005, "{}", nodes[lamp]);
    }
    assert!((1e-9..1e-3).contains(&number(&nodes[FLAGS]["frequency"])));
    assert!(ran.out.contains("simulated sessions"));
}

#[test]
fn a_plan_is_optimal_only_if_none_without_guards_is_cheaper() {
    let plan = hall(6, &[]).json("plan model.json --target max --to-end");
    let path = names(&plan["cases"][0]["path"]);
    assert_eq!((path.len(), path[FLAGS]), (FLAGS + 1, "leave"));
    assert_eq!((&plan["cost"], &plan["status"]), (&json!(26.0), &json!("optimal")));
    // This plan is the best too, but without guards `leave` takes one step.
    let plan = hall(6, &[]).json("plan model.json --must leave --solver greedy");
    assert_eq!(
        [&plan["cost"], &plan["bound"], &plan["status"]],
        [&json!(26.0), &json!(2.0), &json!("feasible")]
    );
}

#[test]
fn a_way_around_a_skipped_event_is_searched_for() {
    let folder = hall(100, &[event("match", "l3 and l4 and l5", &["l7 = true"])]);
    let plan = folder.json("plan model.json --must leave --skip l7 --solver greedy");
    let path = names(&plan["cases"][0]["path"]);
    let at = |name| path.iter().position(|it| *it == name);
    assert_eq!((path.len(), at("l7")), (FLAGS + 1, None));
    assert!(["l3", "l4", "l5"].iter().all(|lamp| at(lamp) < at("match")), "{path:?}");
}

#[test]
fn an_event_to_which_no_way_is_found_lowers_the_ceiling() {
    let folder = hall(100, &[event("both", "l0 and not l0", &[])]);
    let ran = folder.run("status model.json --assume l0 --format json").exits(0);
    // Without guards, all 26 events would be equally frequent.
    assert_near(&ran.says("no way was found").json()["ceiling"], 25.0 / 26.0);
}

#[test]
fn evidence_follows_any_path_that_the_guards_allow_and_no_other() {
    let folder = hall(100, &[]);
    let lamps = (0..FLAGS).map(|it| format!("l{}", it * 7 % FLAGS));
    let rows = |test: &str, events: Vec<String>| {
        events.iter().map(|it| format!("{test},{it}\n")).collect::<String>()
    };
    folder.write(
        "all.csv",
        "test,event\n".to_owned() + &rows("t", lamps.chain(["leave".into()]).collect()),
    );
    assert_near(&folder.json("status model.json --trace all.csv")["confidence"], 1.0);
    let steps = ["l19", "l2", "l11", "l2", "l5"].map(|it| json!({"event": it}));
    folder.write("suite.json", json!({"cases": [{"id": "twice", "steps": steps}]}).to_string());
    let ran = folder.run("status model.json --suite suite.json --format json").exits(0);
    let written =
        ran.says("step 4: the variables do not allow `l2` there").json()["written"].clone();
    assert!((number(&written) - 3.0 / 25.0).abs() < 0.002, "{written}");
}

#[test]
fn a_detour_goes_round_a_failure() {
    let folder = hall(100, &[event("dim", "l9 and l20", &[])]);
    let steps =
        ["l0", "l9", "l20", "dim"].map(|it| json!({"event": it, "output": {"contains": "ok"}}));
    folder.write("suite.json", json!({"cases": [{"id": "first", "steps": steps}]}).to_string());
    let system = r#"while read -r line; do case $line in
        *'"l0"'*) echo '{"output": "no"}';; *) echo '{"output": "ok"}';; esac; done"#;
    folder
        .run_with("run suite.json --model model.json --detour -o r.json --cmd", &[system])
        .exits(1);
    let results: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
    let passed = results["cases"].as_array().unwrap().iter().find(|it| it["verdict"] == "passed");
    let events = column(&passed.unwrap()["steps"], "event");
    assert!(matches!(names(&events)[..], ["l9", "l20", "dim"] | ["l20", "l9", "dim"]), "{events}");
}
