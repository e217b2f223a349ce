//! `scentree status --log`

use serde_json::json;

use crate::learn::log_of;
use crate::support::{Folder, assert_near, column, number};

const SHOP: &str = "start: home
states:
  home:
    events:
      - {event: look, count: 8, impact: 1, to: shelf}
      - {unknown: true, count: 2, impact: 3}
  shelf:
    stop: 1
    events:
      - {event: buy, count: 1, impact: 10, to: done}
      - {event: save, count: 2, impact: 2, to: done}
  done: {}";

fn with_log(model: &str, sessions: &[&str]) -> Folder {
    let folder = Folder::with("model.yaml", model);
    folder.write("log.csv", log_of(sessions));
    folder
}

#[test]
fn the_confidence_is_measured_by_the_stakes_of_real_steps() {
    let folder = with_log(SHOP, &["look buy", "look save", "help look buy", "save", "look"]);
    let command = "status model.yaml --assume home/look --assume shelf/buy --log log.csv";
    let status = folder.json(command);
    // The model expects 0.8 × 1 + 0.2 × 10 of a total of 2.8 + 0.2 × 3 + 0.4 × 2.
    assert_near(&status["confidence"], 2.8 / 4.2);
    // Tested are 3 × look and 2 × buy. The others are save twice, help at the unknown class's
    // stake, and look after it.
    assert_near(&status["log"]["confidence"], 23.0 / (23.0 + 4.0 + 3.0 + 1.0));
    assert_near(&status["log"]["sessions_tested"], 0.4);
    assert_near(&status["log"]["sessions_modelled"], 0.6);
    let missing = &status["log"]["missing_events"];
    assert_eq!(column(missing, "event"), json!(["help", "look", "save"]));
    assert_eq!(column(missing, "after"), json!([null, "help", null]));
    assert_eq!(column(missing, "new"), json!([true, false, false]));
    let ran =
        folder.run(command).exits(0).prints("74.19% confidence, where the model claims 66.67%");
    ran.prints("40.00% have every step tested").prints("no event at all called `help`");
    folder.run(&format!("{command} --format csv")).exits(0).prints(",log_confidence,");
    assert_eq!(folder.json("status model.yaml").get("log"), None);
}

#[test]
fn nothing_is_tested_after_a_session_leaves_a_tree() {
    let tree = "measure: risk\nroot: {events: [{event: a, events: [{event: b}]}]}";
    let folder = with_log(tree, &["a b", "b a b"]);
    let log = &folder.json("status model.yaml --assume a/b --log log.csv")["log"];
    assert_near(&log["confidence"], 0.4);
    assert_eq!(column(&log["missing_events"], "event"), json!(["b"]));
}

#[test]
fn on_sessions_just_as_the_model_expects_the_claim_is_what_is_measured() {
    let sessions = ["a b", "a b", "a c a", "a c a", "c", "c"];
    let folder = with_log("", &sessions);
    folder.write("impacts.csv", "event,impact\na,1\nb,7\nc,3");
    for shape in ["--tree", "--order 1", "--order 2"] {
        folder.run(&format!("learn log.csv {shape} --impacts impacts.csv -o model.yaml")).exits(0);
        let measures = if shape == "--tree" { &["risk", "importance"][..] } else { &["risk"] };
        for measure in measures {
            let flags = format!("--assume a/c --measure {measure} --log log.csv");
            let status = folder.json(&format!("status model.yaml {flags}"));
            assert!(number(&status["confidence"]) > 0.1);
            assert_near(&status["log"]["confidence"], number(&status["confidence"]));
        }
    }
}

#[test]
fn a_step_beyond_an_unfolded_model_is_untested_but_not_missing() {
    let model = "learning: true\nstart: s\nstates: {s: {stop: 0.5, events: [{event: a, to: s}]}}";
    let folder = with_log(model, &["a", "a a"]);
    let log = &folder.json("status model.yaml --assume s/a --log log.csv")["log"];
    assert_eq!(log["missing_events"], json!([]));
    assert_near(&log["sessions_tested"], 0.5);
}

/// What `pay` means depends on the basket, which holds two things at most.
pub const BASKET: &str = "variables: {items: {start: 0, min: 0, max: 2}}
start: shop
states:
  shop:
    events:
      - {event: add, impact: 1, actions: items++, to: shop}
      - {event: pay, id: paid, impact: 10, guard: items > 0, to: done}
      - {event: pay, id: refused, impact: 5, guard: items == 0, to: shop}
  done: {}";

#[test]
fn guards_say_which_event_a_logged_step_is_and_whether_it_can_happen() {
    let folder = with_log(BASKET, &["add pay", "pay", "add add add"]);
    let command = "status model.yaml --assume shop/add --assume paid --log log.csv";
    let log = &folder.json(command)["log"];
    // Untested are the refused payment, and the third `add`.
    assert_near(&log["confidence"], 13.0 / (13.0 + 5.0 + 1.0));
    assert_near(&log["sessions_tested"], 1.0 / 3.0);
    assert_near(&log["sessions_modelled"], 2.0 / 3.0);
    let missing = json!([{"event": "add", "after": "add", "count": 1, "new": false}]);
    assert_eq!(log["missing_events"], missing);
    folder.run(command).exits(0).prints("1 step that its variables rule out");
}

#[test]
fn after_a_missing_step_the_variables_may_have_any_value() {
    let folder = with_log(BASKET, &["add add add add pay"]);
    let command = "status model.yaml --assume shop/add --assume paid --log log.csv";
    // The fourth `add` is tested. `pay` may be either event, and one of those is not.
    assert_near(&folder.json(command)["log"]["confidence"], 3.0 / 14.0);
}

#[test]
fn a_model_of_a_higher_order_is_rejoined_only_by_that_many_events() {
    let folder = Folder::with("old.csv", &log_of(&["a b c d", "a b c d"]));
    folder.run("learn old.csv --order 2 -o model.yaml").exits(0);
    folder.write("log.csv", log_of(&["x b c d", "a b c d"]));
    // The model has `c` after `a > b`, and not after `x > b`. It has `d` after `b > c`.
    let log = &folder.json("status model.yaml --trace old.csv --log log.csv")["log"];
    assert_near(&log["confidence"], 5.0 / 8.0);
}
