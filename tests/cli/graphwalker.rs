//! `import` of GraphWalker's JSON and yEd's GraphML.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_near, column, number};

fn locker() -> Folder {
    Folder::with_example("graphwalker")
}

pub fn import(folder: &Folder, files: &str) -> Ran {
    folder.run(&format!("import {files} -o model.json --force"))
}

/// An edge is its name, which is its id too, its source, its target and more keys.
pub fn model(name: &str, vertices: Value, edges: &[(&str, &str, &str, Value)]) -> Value {
    let edge = |(name, source, target, more): &(&str, &str, &str, Value)| {
        let mut edge =
            json!({"id": name, "name": name, "sourceVertexId": source, "targetVertexId": target});
        edge.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        edge
    };
    json!({"name": name, "vertices": vertices, "edges": edges.iter().map(edge).collect::<Value>()})
}

/// The first of the models starts at `start`.
pub fn imported(start: &str, mut models: Value) -> (Folder, Ran) {
    models[0]["startElementId"] = start.into();
    let folder = Folder::with("in.json", &json!({"models": models}).to_string());
    let ran = import(&folder, "in.json");
    (folder, ran)
}

/// The names of the events of each case.
pub fn cases(folder: &Folder, request: &str) -> Vec<String> {
    folder.run(&format!("plan model.json {request} -o suite.json --force")).exits(0);
    let suite: Value = serde_json::from_str(&folder.read("suite.json")).unwrap();
    let names = |case: &Value| {
        let steps = case["steps"].as_array().unwrap().iter();
        steps.map(|step| step["event"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    suite["cases"].as_array().unwrap().iter().map(names).collect()
}

fn written(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("model.json")).unwrap()
}

#[test]
fn json_and_graphml_join_at_their_shared_states() {
    let folder = locker();
    import(&folder, "Support.graphml locker.json").exits(0).says("6 states, 10 events and 3 var");
    let support = "e_PowerOn e_Deliver e_Touch e_WrongCode e_WrongCode e_WrongCode e_CallSupport";
    assert_eq!(cases(&folder, "--must v_Barred/e_CallSupport"), [support]);
    // One case: power on, two deliveries, a pickup of 3 steps, and two calls of 6 with their codes.
    let plan = folder.json("plan model.json --target max");
    assert_eq!((&plan["cost"], &plan["status"]), (&json!(19.0), &json!("optimal")));
    let operator = &written(&folder)["states"]["v_Operator"]["events"];
    assert_near(&operator[1]["probability"], 0.2);
    assert_eq!(operator.as_array().unwrap().len(), 2, "the blocked edge is left out");
    assert_eq!(written(&folder)["states"]["v_Barred"]["events"][0]["tags"], json!(["R3 support"]));
}

#[test]
fn a_file_without_a_start_is_refused_alone() {
    let folder = locker();
    import(&folder, "Support.graphml").exits(2).says("no model has a start").says("graphml:2:1");
    assert!(!folder.path("model.json").exists());
}

#[test]
fn script_that_is_not_understood_is_refused_unless_guards_are_ignored() {
    let folder = locker();
    folder.edit("locker.json", "{\n  \"models\"", "/* a\n header */ {\n  \"models\"");
    folder.edit("locker.json", "tries < MOST_TRIES", "isEven(tries)");
    let refused = import(&folder, "locker.json").exits(2).says("locker.json:23:19");
    refused.says("the guard of `e_WrongCode` (e4): `isEven(tries)`").says("--ignore-guards");
    let ignored = import(&folder, "locker.json --ignore-guards").exits(0);
    ignored.says("guard of `e_WrongCode` (e4): isEven(tries)").says("the model `Locker`: tries");
    assert_eq!(cases(&folder, "--must v_Keypad/e_WrongCode#e5"), ["e_PowerOn e_Touch e_WrongCode"]);
}

#[test]
fn mistakes_name_their_element() {
    for (file, old, new, message) in [
        ("locker.json", "!global.parcel", "!parcel", "(e1): no action gives `parcel` a value"),
        ("locker.json", "tries >= MOST_TRIES", "tries == null", "(e5): `null` is understood only"),
        (
            "locker.json",
            "\"targetVertexId\": \"v3\"",
            "\"targetVertexId\": \"v9\"",
            "(e5) names `v9`",
        ),
        ("locker.json", "\"id\": \"v2\"", "\"id\": \"v1\"", "two vertices have the id `v1`"),
        ("locker.json", "0.9", "\"often\"", "`weight` must be a number"),
        ("locker.json", "Id\": \"e0\"", "Id\": \"e99\"", "the start `e99` is no edge or vertex"),
        ("Support.graphml", "e_CallSupport", "call support", "the label of `e0`"),
        ("Support.graphml", "= false;", "= f();", "the actions of `e_ReturnToSender` (e2)"),
    ] {
        let folder = locker();
        folder.edit(file, old, new);
        let refused = import(&folder, "locker.json Support.graphml").exits(2);
        refused.says(message).says(&format!("--> {file}:"));
    }
}

#[test]
fn a_spreadsheet_is_not_joined_to_a_model() {
    let folder = locker();
    folder.write("tree.csv", "id,parent,event\na,,a");
    import(&folder, "locker.json tree.csv").exits(2).says("a spreadsheet");
}

#[test]
fn other_commands_point_to_import() {
    for file in ["locker.json", "Support.graphml"] {
        locker().run(&format!("plan {file} --target max")).exits(2).says("scentree import");
    }
}

#[test]
fn each_model_has_its_own_variables() {
    let vertex = || json!([{"id": "v", "sharedState": "S"}]);
    let mut a = model("A", vertex(), &[("a", "v", "v", json!({"actions": ["n = 1"]}))]);
    let raise = ("raise", "v", "v", json!({"actions": ["n += 0.5"]}));
    let mut b = model("B", vertex(), &[raise, ("b", "v", "v", json!({"guard": "n === 1"}))]);
    (a["actions"], b["actions"]) = (json!(["n = 0"]), json!(["n = 0"]));
    let (folder, _) = imported("v", json!([a, b]));
    assert_eq!(cases(&folder, "--must S/b"), ["raise raise b"]);
}

#[test]
fn an_exported_path_has_its_start_vertex_and_its_jumps() {
    let vertex = |id| json!({"id": id, "name": id, "sharedState": "S"});
    let first = ("first", "b", "b", json!({"actions": ["global.n = 1"]}));
    let second =
        ("second", "a1", "a1", json!({"guard": "global.n == 1", "actions": ["global.n++"]}));
    let third = ("third", "a2", "a2", json!({"guard": "global.n == 2"}));
    let mut a = model("A", json!([vertex("a1"), vertex("a2")]), &[second, third]);
    a["actions"] = json!(["global.n = 0"]);
    let (folder, _) = imported("a2", json!([a, model("B", json!([vertex("b")]), &[first])]));
    let plan = folder.json("plan model.json --target max -o suite.json");
    folder.run("export suite.json --to altwalker -o paths").exits(0);
    let path = folder.read(&format!("paths/{}.json", plan["cases"][0]["id"].as_str().unwrap()));
    // No jump stays within a model, so the way from `a1` to `a2` leads over `b`.
    let expected = ["a2", "b", "first", "b", "a1", "second", "a1", "b", "a2", "third", "a2"];
    assert_eq!(column(&serde_json::from_str(&path).unwrap(), "id"), json!(expected));
}

#[test]
fn vertices_of_one_model_do_not_share_a_state() {
    let vertices = json!([{"id": "v", "sharedState": "S"}, {"id": "w", "sharedState": "S"}]);
    let edges = [("there", "v", "w", Value::Null), ("stay", "w", "w", Value::Null)];
    let (folder, _) = imported("v", json!([model("A", vertices, &edges)]));
    assert_eq!(cases(&folder, "--must w/stay"), ["there stay"]);
}

#[test]
fn a_jump_runs_the_actions_of_the_vertex_that_it_enters() {
    let goal = ("goal", "v", "v", json!({"guard": "global.visits == 2"}));
    let mut a = model("A", json!([{"id": "v", "sharedState": "S", "name": "here"}]), &[goal]);
    a["actions"] = json!(["global.visits = 0"]);
    let there =
        json!([{"id": "v", "sharedState": "S", "name": "there", "actions": "global.visits++"}]);
    let (folder, _) = imported("v", json!([a, model("B", there, &[])]));
    assert_eq!(
        cases(&folder, "--must here/goal"),
        ["jump to there jump to here ".repeat(2) + "goal"]
    );
    assert_eq!(folder.json("plan model.json --must here/goal")["cost"], 2.0);
}

#[test]
fn the_start_edge_goes_first_and_is_credited_once() {
    let edges = [
        ("other", "v", "w", Value::Null),
        ("begin", "v", "w", json!({"guard": "false"})),
        ("back", "w", "v", Value::Null),
    ];
    let (folder, _) =
        imported("begin", json!([model("A", json!([{"id": "v"}, {"id": "w"}]), &edges)]));
    assert_eq!(cases(&folder, "--target max"), ["begin back other"]);
    assert_eq!(folder.json("score model.json")["nodes"].as_array().unwrap().len(), 3);
}

#[test]
fn a_counter_without_an_end_gets_a_range_and_a_deep_model_a_horizon() {
    let edges = [
        ("add", "v", "v", json!({"actions": ["n++"]})),
        ("remove", "v", "v", json!({"guard": "n > 0", "actions": ["n--"]})),
        ("full", "v", "w", json!({"guard": "n >= LIMIT"})),
    ];
    let mut cart = model("Cart", json!([{"id": "v"}, {"id": "w"}]), &edges);
    cart["actions"] = json!(["n = 0, LIMIT = 120"]);
    let (folder, ran) = imported("v", json!([cart]));
    ran.exits(0).says("`n` has too many values; it is kept from -2 to 122");
    assert_eq!(cases(&folder, "--must v/full"), ["add ".repeat(120) + "full"]);
}

#[test]
fn a_range_is_widened_until_it_distorts_no_frequency() {
    let edges = [
        ("add", "v", "v", json!({"weight": 0.9, "actions": ["n++"]})),
        ("remove", "v", "v", json!({"weight": 0.1, "guard": "n > 0", "actions": ["n--"]})),
    ];
    let mut cart = model("Cart", json!([{"id": "v"}]), &edges);
    cart["actions"] = json!(["n = 0"]);
    let (folder, _) = imported("v", json!([cart]));
    // The cart is empty for 1 / (1 - 1/9) of the 100 steps, and else loses an item in one of ten.
    let removals = number(&folder.json("score model.json")["nodes"][1]["frequency"]);
    assert!((removals - 0.1 * (100.0 - 1.125)).abs() < 0.1, "{removals}");
}

#[test]
fn weights_of_edges_that_exclude_each_other_leave_a_rest() {
    let edges = [
        ("in", "v", "v", json!({"weight": 0.9, "guard": "!x", "actions": ["x = true"]})),
        ("out", "v", "v", json!({"weight": 0.9, "guard": "x", "actions": ["x = false"]})),
        ("help", "v", "v", Value::Null),
    ];
    let mut door = model("Door", json!([{"id": "v"}]), &edges);
    door["actions"] = json!(["x = false"]);
    let (folder, _) = imported("v", json!([door]));
    assert_near(&folder.json("score model.json")["nodes"][2]["gain"], 0.1);
}

#[test]
fn every_case_meets_the_requirements_of_the_start_vertex() {
    let vertices = json!([{"id": "v", "requirements": ["home"]}, {"id": "w"}]);
    let edges = [("go", "v", "w", Value::Null), ("back", "w", "v", json!({"guard": "false"}))];
    let (folder, _) = imported("v", json!([model("A", vertices, &edges)]));
    assert_eq!(cases(&folder, "--each-tag"), ["go"]);
}

#[test]
fn a_drawing_that_says_more_than_graphwalker_reads_gets_a_warning() {
    for (old, new, warning) in [
        ("= false;", "= false; weight=0.3;", "`weight` is a variable that no guard reads"),
        ("<y:EdgeLabel>e_Call", "<y:Arrows source='standard'/><y:EdgeLabel>e_Call", "an arrowhead"),
    ] {
        let folder = locker();
        folder.edit("Support.graphml", old, new);
        import(&folder, "locker.json Support.graphml").exits(0).says(warning);
    }
}

/// A vertex with a loop `step` that has the action, and a way out, `goal`, that has the guard.
fn looping(first: &str, action: &str, guard: &str) -> (Folder, Ran) {
    let edges = [
        ("step", "v", "v", json!({"actions": [action]})),
        ("goal", "v", "w", json!({"guard": guard})),
    ];
    let mut model = model("Loop", json!([{"id": "v"}, {"id": "w"}]), &edges);
    model["actions"] = json!([first]);
    imported("v", json!([model]))
}

#[test]
fn scripts_mean_what_they_do_in_javascript() {
    for (first, action, guard, steps) in [
        ("n = 1", "n += 2; n %= 5", "n % 2 == 0 && n > 0", 3),
        ("n = 0", "n--", "n % 3 == -2", 2),
        ("n = 3", "n--", "!n", 3),
        ("n = 0, done = false", "n = 1 - n; done = !n", "done", 2),
        ("user = null", "user = 'ann'", "user !== null", 1),
        ("user = null, next = ''", "user = next; next = 'ann'", "user", 2),
        ("user = 'ann'", "user = null", "user != 'ann'", 1),
        ("n = 0", "n += 0.25", "n == 0.75", 3),
        ("n = 0", "n += 0.1", "n > 0.25 && n != 0.3", 3),
    ] {
        let (folder, ran) = looping(first, action, guard);
        ran.exits(0);
        assert_eq!(cases(&folder, "--must v/goal"), ["step ".repeat(steps) + "goal"], "{guard}");
    }
    // Three tenths add up to 0.30000000000000004.
    looping("n = 0", "n += 0.1", "n == 0.3").1.exits(0).says("never allow `v/goal`");
}

#[test]
fn a_range_is_widened_until_it_hides_no_edge() {
    for (first, action, guard, steps) in [
        ("n = 0", "n += 5", "n * 2 > 12", 2),
        ("n = 0", "n++", "n / 10 > 3", 31),
        ("n = 0, m = 0", "n += 3; m += 2", "n - m > 6", 7),
    ] {
        let (folder, ran) = looping(first, action, guard);
        ran.exits(0).says("too many values");
        assert_eq!(cases(&folder, "--must v/goal"), ["step ".repeat(steps) + "goal"], "{guard}");
    }
    let (_, ran) = looping("n = 0", "n += 2", "n % 2 == 1");
    ran.exits(0).says("it is kept from -2 to 4").says("never allow `v/goal`");
}

#[test]
fn weights_that_do_not_sum_to_one_are_rescaled_with_a_warning() {
    let edges = [("a", "v", "v", json!({"weight": "3"})), ("b", "v", "v", json!({"weight": 1}))];
    let (folder, ran) = imported("v", json!([model("A", json!([{"id": "v"}]), &edges)]));
    ran.exits(0).says("the weights at `v`");
    assert_near(&folder.json("score model.json")["nodes"][0]["gain"], 0.75);
}

#[test]
fn graphml_may_have_groups_notes_and_model_actions() {
    let label = |shape, kind, text| {
        format!("<data><{shape}><{kind}Label>{text}</{kind}Label></{shape}></data>")
    };
    let node = |id, text| format!("<node id='{id}'>{}</node>", label("ShapeNode", "Node", text));
    let edge = |id, from, to, text| {
        let label = label("ArcEdge", "Edge", text);
        format!("<edge id='{id}' source='{from}' target='{to}'>{label}</edge>")
    };
    let parts = [
        node("s", " start "),
        format!("<node id='g'><graph>{}</graph></node>", node("g::v", "v INIT: n = 2;")),
        format!("<node id='note'>{}</node>", label("UMLNoteNode", "Node", "Ask about this!")),
        edge("e0", "s", "g::v", ""),
        edge("e1", "g::v", "g::v", "down /n--;"),
        edge("e2", "g::v", "g::v", "[n &lt; 1] empty"),
        edge("e3", "note", "g::v", ""),
    ];
    let folder =
        Folder::with("in.xml", &format!("<graphml><graph>{}</graph></graphml>", parts.concat()));
    import(&folder, "in.xml").exits(0);
    assert_eq!(cases(&folder, "--target max"), ["e0 down down empty"]);
}
