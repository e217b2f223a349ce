//! What GraphWalker does with a model beyond what its file draws: starts, scopes and test code.

use serde_json::{Value, json};

use crate::graphwalker::{cases, import, imported, model};
use crate::support::{Folder, assert_near, column};

fn sorted(mut cases: Vec<String>) -> Vec<String> {
    cases.sort();
    cases
}

fn two_vertices() -> Value {
    json!([{"id": "v", "name": "Idle"}, {"id": "w", "name": "Busy"}])
}

#[test]
fn each_independent_model_begins_its_own_cases() {
    let lamp = model("Lamp", two_vertices(), &[("light", "v", "w", Value::Null)]);
    let vertices = json!([{"id": "f", "actions": ["speed = 1"]}]);
    let mut fan = model("Fan", vertices, &[("spin", "f", "f", json!({"guard": "speed == 1"}))]);
    let edges = [("plug", "", "p", Value::Null), ("pump", "p", "p", Value::Null)];
    let mut pump = model("Pump", json!([{"id": "p"}]), &edges);
    (fan["startElementId"], pump["startElementId"]) = ("f".into(), "plug".into());
    let (folder, _) = imported("v", json!([lamp, fan, pump]));
    assert_eq!(
        sorted(cases(&folder, "--must all")),
        ["plug pump", "start Fan spin", "start Lamp light"]
    );
    // Three cases and four edges; choosing a model is no step of GraphWalker's.
    assert_eq!(folder.json("plan model.json --must all")["cost"], 7.0);
    for (edge, expected) in
        [("f/spin", ["f", "spin", "f"].to_vec()), ("p/pump", ["plug", "p", "pump", "p"].to_vec())]
    {
        cases(&folder, &format!("--must {edge}"));
        folder.run("export suite.json --to altwalker -o path.json --force").exits(0);
        assert_eq!(
            column(&serde_json::from_str(&folder.read("path.json")).unwrap(), "id"),
            json!(expected)
        );
    }
}

#[test]
fn a_model_that_a_jump_enters_needs_no_start_of_its_own() {
    let vertex = || json!([{"id": "v", "sharedState": "S"}]);
    let edges = [("begin", "", "v", Value::Null), ("b", "v", "v", json!({"guard": "global.x"}))];
    let mut b = model("B", vertex(), &edges);
    b["startElementId"] = "begin".into();
    let mut a = model("A", vertex(), &[("a", "v", "v", json!({"actions": ["global.x = true"]}))]);
    a["actions"] = json!(["global.x = false"]);
    let (folder, ran) = imported("v", json!([a, b]));
    ran.says("left out 1 edge without a source: `begin`");
    assert_eq!(cases(&folder, "--must all"), ["a b"]);
}

#[test]
fn a_start_may_be_given_outside_the_file() {
    let edges = [("work", "v", "w", Value::Null), ("rest", "w", "v", Value::Null)];
    let (folder, ran) = imported("", json!([model("Day", two_vertices(), &edges)]));
    ran.exits(2).says("--start");
    for (start, case) in [("Idle", "work rest"), ("Day.w", "rest work"), ("rest", "rest work")] {
        import(&folder, &format!("in.json --start {start}")).exits(0).says("2 events");
        assert_eq!(cases(&folder, "--must all"), [case]);
    }
    import(&folder, "in.json --start Idel").exits(2).says("did you mean `Idle`");
    import(&folder, "in.json --start v --start w").exits(2).says("a second start");
    let (folder, _) = imported(
        "v",
        json!([model("A", two_vertices(), &edges), model("B", two_vertices(), &edges)]),
    );
    import(&folder, "in.json --start Busy").exits(2).says("`A.w`").says("`B.w`");
    import(&folder, "in.json --start A.Busy").exits(0);
    assert_eq!(cases(&folder, "--must all"), ["rest work"]);
}

#[test]
fn an_edge_that_no_guard_allows_lowers_the_ceiling_until_its_variable_is_freed() {
    let edges = [
        ("wait", "v", "v", json!({"guard": "!loaded", "actions": ["shown = loaded"]})),
        ("show", "v", "w", json!({"guard": "shown && tries < 1"})),
        ("close", "w", "x", Value::Null),
    ];
    let mut page = model("Page", json!([{"id": "v"}, {"id": "w"}, {"id": "x"}]), &edges);
    page["actions"] = json!(["loaded = false; shown = false; tries = 0"]);
    let (folder, ran) = imported("v", json!([page]));
    ran.exits(0).says("no case can take 2 edges").says("--free shown");
    // Without guards a session would take each of the three edges once, on average.
    let plan = folder.json("plan model.json --must all");
    assert_near(&plan["confidence"], 1.0 / 3.0);
    assert_near(&plan["ceiling"], 1.0 / 3.0);
    folder.run("plan model.json --target 90%").exits(4).says("no known way");
    import(&folder, "in.json --free Page.loaded").exits(0).says("`loaded`").says("`shown`");
    assert_eq!(cases(&folder, "--target 100%"), ["wait show close"]);
    import(&folder, "in.json --free loadet").exits(2).says("did you mean `loaded`");
}

#[test]
fn a_variable_that_only_test_code_sets_needs_the_flag() {
    let edges = [("go", "v", "w", json!({"guard": "rows > 3"}))];
    let (folder, ran) = imported("v", json!([model("A", two_vertices(), &edges)]));
    ran.exits(2).says("`--free rows`");
    import(&folder, "in.json --free rows").exits(0);
    assert_eq!(cases(&folder, "--must all"), ["go"]);
}

#[test]
fn a_script_that_mentions_global_runs_wholly_in_the_global_scope() {
    let with = |actions: Value, guard: &str| {
        let edges = [
            ("scan", "v", "w", json!({"actions": actions})),
            ("old", "w", "v", json!({"guard": "stage == 0"})),
            ("new", "w", "v", json!({"guard": guard})),
        ];
        let mut desk = model("Desk", two_vertices(), &edges);
        desk["actions"] = json!(["global.sum = 0", "stage = 0"]);
        imported("v", json!([desk]))
    };
    let (folder, ran) = with(json!(["global.sum = 2; stage = 1"]), "stage == 1");
    ran.exits(0).says("`stage` means `global.stage`");
    assert_eq!(cases(&folder, "--must all"), ["scan old"]);
    let apart = || json!(["global.sum = 2", "stage = 1"]);
    assert_eq!(cases(&with(apart(), "stage == 1").0, "--must all"), ["scan new"]);
    with(apart(), "global.sum > 0 && stage == 1").1.exits(2).says("wholly in the global scope");
}

#[test]
fn a_refusal_names_its_cause() {
    let edges = [("go", "v", "w", json!({"guard": "ok = true"}))];
    let (_, ran) = imported("v", json!([model("A", two_vertices(), &edges)]));
    ran.exits(2).says("has `=`, which assigns").says("write `==`");
    let bare = json!({"vertices": [{"id": "n"}], "edges": [{"id": "e", "dstVertexId": "n"}]});
    for file in [json!({"type": "loadModel", "model": bare}), bare] {
        let folder = Folder::with("in.json", &file.to_string());
        import(&folder, "in.json").exits(2).says("format of GraphWalker's models is not known");
    }
}

#[test]
fn a_model_with_many_flags_is_covered_and_its_counter_keeps_no_range() {
    let names: Vec<_> = (0..40).map(|flag| format!("once{flag}")).collect();
    let once = |name: &String| json!({"guard": name, "actions": [format!("{name} = false")]});
    let mut edges: Vec<_> = names.iter().map(|name| (&**name, "v", "v", once(name))).collect();
    edges.push(("up", "v", "v", json!({"actions": ["n++"]})));
    edges.push(("down", "v", "v", json!({"guard": "n > 5", "actions": ["n--"]})));
    let mut page = model("Page", json!([{"id": "v"}]), &edges);
    page["actions"] =
        names.iter().map(|name| format!("{name} = true")).chain(["n = 0".into()]).collect();
    let (folder, ran) = imported("v", json!([page]));
    ran.exits(0).says("too many situations");
    assert!(!folder.read("model.json").contains("\"max\""));
    let mut all = std::collections::HashSet::new();
    for case in cases(&folder, "--must all --solver greedy") {
        let (mut used, mut count) = (std::collections::HashSet::new(), 0);
        for step in case.split(' ') {
            assert!(
                step == "up" || if step == "down" { count > 5 } else { used.insert(step) },
                "{case}"
            );
            count += i32::from(step == "up") - i32::from(step == "down");
            all.insert(step.to_owned());
        }
    }
    assert_eq!(all.len(), 42);
}
