//! Variables, guards and actions in models written by hand.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, column};

/// The third wrong code bars the keypad.
const KEYPAD: &str = "
cost: {case: 1, step: 1, write: 10}
horizon: 4
variables: {tries: 0}
start: keypad
states:
  keypad:
    events:
      - {event: right, probability: 0.5, to: open}
      - {event: wrong, id: retry, guard: tries < 2, actions: tries++, to: keypad}
      - {event: wrong, id: bar, guard: tries >= 2, to: barred}
  open:
  barred:
";

fn keypad() -> Folder {
    Folder::with("model.yaml", KEYPAD)
}

fn paths(plan: &Value) -> Value {
    column(&plan["cases"], "path")
}

/// A counter that `up` raises, and that `goal` needs to meet a guard.
fn counter(variable: &str, more: &str, guard: &str) -> Folder {
    let model = format!(
        "cost: {{step: 1}}\nvariables: {{n: {variable}, other: 0}}\nstart: a\nstates:\n  a:\n    \
         events:\n      - {{event: up, actions: [n += 1, other = other * 2 + 1], to: a}}\n      \
         - {{event: goal, guard: '{guard}', to: a}}\n      {more}"
    );
    Folder::with("model.yaml", &model)
}

#[test]
fn a_case_goes_round_until_the_guard_holds_and_writes_each_event_once() {
    let plan = keypad().json("plan model.yaml --must bar");
    assert_eq!(paths(&plan), json!([["retry", "retry", "bar"]]));
    assert_eq!((&plan["cost"], &plan["status"]), (&json!(24.0), &json!("optimal")));
    keypad().run("plan model.yaml --must bar").exits(0).prints("tries >= 2").prints("tries++");
}

#[test]
fn a_hidden_event_leaves_its_probability_to_the_others() {
    // At each try one `wrong` is hidden, which leaves 2/3 for `right` and 1/3 for the other.
    let nodes = keypad().json("score model.yaml")["nodes"].clone();
    assert_eq!(column(&nodes, "id"), json!(["keypad/right", "retry", "bar"]));
    for (index, frequency) in [26.0 / 27.0, 12.0 / 27.0, 1.0 / 27.0].into_iter().enumerate() {
        assert_near(&nodes[index]["frequency"], frequency);
    }
}

#[test]
fn evidence_credits_an_event_whichever_copy_it_took() {
    let folder = keypad();
    assert_near(&folder.json("status model.yaml --assume retry")["confidence"], 12.0 / 39.0);
    // Only one `wrong` is allowed at a time, so the name is enough.
    folder
        .write("suite.yaml", "cases: [{steps: [{event: wrong}, {event: wrong}, {event: wrong}]}]");
    assert_near(&folder.json("status model.yaml --suite suite.yaml")["written"], 13.0 / 39.0);
    let plan = folder.json("plan model.yaml --suite suite.yaml --target max");
    assert_eq!(paths(&plan), json!([["keypad/right"]]));
}

#[test]
fn a_step_that_its_guard_forbids_earns_nothing() {
    let folder = keypad();
    folder.write("suite.yaml", "cases: [{id: hasty, steps: [{event: wrong, id: bar}]}]");
    let ran = folder.run("status model.yaml --suite suite.yaml --format json").exits(0);
    assert_near(
        &ran.says("step 1: the variables do not allow `wrong` there").json()["written"],
        0.0,
    );
}

#[test]
fn what_a_guard_puts_out_of_reach_lowers_the_ceiling() {
    let ceiling =
        |flags| keypad().json(&format!("plan model.yaml --target max {flags}"))["ceiling"].clone();
    assert_near(&ceiling("--skip retry"), 26.0 / 39.0);
    assert_near(&ceiling("--max-steps 2"), 38.0 / 39.0);
    keypad().run("plan model.yaml --must bar --skip retry").exits(4).says("every way to it");
}

#[test]
fn the_curve_pays_for_a_repeated_event_once() {
    let rows = keypad().json("tradeoff model.yaml --at 90%,max")["rows"].clone();
    assert_eq!(column(&rows, "cost"), json!([0.0, 23.0, 36.0]));
}

#[test]
fn an_unfolded_model_follows_its_guards() {
    let folder = keypad();
    folder.edit("model.yaml", "barred:", "barred: {utility: -5}");
    let plan = folder.json("plan model.yaml --measure importance --target max");
    assert_eq!(paths(&plan), json!([["retry", "retry", "bar"]]));
    assert_near(&plan["confidence"], 1.0 / 27.0);
}

#[test]
fn a_counter_that_only_rises_and_one_that_nothing_reads_need_no_range() {
    let plan = counter("0", "", "n == 40").json("plan model.yaml --must a/goal");
    assert_eq!(plan["cost"], 42.0);
}

#[test]
fn a_counter_that_goes_both_ways_needs_a_range_for_exact_figures() {
    let down = "- {event: down, actions: n--, to: a}";
    let estimated = counter("0", down, "n > 2").run("check model.yaml").exits(0);
    estimated.says("too many situations").says("model.yaml:2:13").says("`n` takes");
    let ranged = counter("{start: 0, min: 0, max: 3}", down, "n > 2");
    assert_eq!(paths(&ranged.json("plan model.yaml --must a/down")), json!([["a/up", "a/down"]]));
    let narrow = counter("{start: 0, min: 0, max: 2}", down, "n > 2");
    narrow.run("check model.yaml").exits(0).says("the variables never allow `a/goal`");
}

#[test]
fn a_guard_does_not_hold_while_its_variable_has_no_value() {
    let folder = counter("null", "- {event: set, actions: n = 0, to: a}", "not n > 5");
    let ran = folder.run("plan model.yaml --must a/goal --format json").exits(0);
    let plan = ran.says("a variable without a value").json();
    assert_eq!(paths(&plan), json!([["a/set", "a/goal"]]));
}

#[test]
fn mistakes_are_named_with_their_places() {
    for (old, new, message, place) in [
        ("tries < 2", "trys < 2", "did you mean `tries`?", "10:42"),
        ("tries < 2", "tries", "`tries` is a number, but must be true or false", "10:42"),
        ("tries < 2", "tries <", "ends too early", "10:42"),
        ("tries++", "tries = \"many\"", "is a text, but must be a number", "10:62"),
        ("tries++", "tries + 1", "is not one assignment", "10:62"),
        ("tries++", "{tries: 1}", "write `paid = true", "10:53"),
        ("tries: 0", "tries: [0]", "must be a first value", "4:13"),
        ("tries: 0", "tries: {start: 9, max: 3}", "between `min` and `max`", "4:28"),
        ("tries: 0", "tries: 0, tries: 1", "given twice", "4:23"),
    ] {
        let folder = keypad();
        folder.edit("model.yaml", old, new);
        folder.run("check model.yaml").exits(2).says(message).says(&format!("yaml:{place}"));
    }
    let tree = Folder::with("model.yaml", "variables: {}\nroot: {events: [{event: a, guard: b}]}");
    tree.run("check model.yaml").exits(2).says("no key `variables`").says("no key `guard`");
}
