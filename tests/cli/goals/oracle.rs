//! Conditions, verdicts and the inference of satisfaction.

use serde_json::json;

use super::{statuses, verdict, verify};
use crate::support::Folder;

const SHOP: &str = r#"
world: {total: 0}
events:
  - {event: add, if: price > 0, set: {total: total + price}}
goals:
  Sell: {post: paid == total}
  pick: {pre: not answered(paid)}
  pay: {post: pay.card.kind == "visa", check: after}
  thank:
plans:
  - goal: Sell
    sequence:
      - {goal: Fill, iteration: [pick], min: 1}
      - {goal: Settle, sequence: [pay]}
      - thank
"#;

fn shop() -> Folder {
    Folder::with("shop.yaml", SHOP)
}

fn sale(goals: [&str; 2], paid: u32, card: &str) -> String {
    let add = |price| json!({"event": "add", "price": price});
    let pay = json!({"event": "pay", "paid": paid, "card": {"kind": card}});
    format!("{} {} {} {} {pay} {}", add(2), add(-9), add(3), goals[0], goals[1])
}

#[test]
fn each_verdict_follows_from_the_plan_and_the_result() {
    let folder = shop();
    for (goals, paid, card, expected) in [
        (["pick pay", "thank"], 5, "visa", "satisfied"),
        (["pay", "thank"], 5, "visa", "false-positive"),
        (["pay", "thank"], 4, "visa", "plan-violation"),
        (["pick pay", "thank"], 4, "visa", "domain-knowledge-error"),
        (["pick pay", "thank"], 5, "cash", "domain-knowledge-error"),
        (["pick pay", ""], 5, "cash", "domain-knowledge-error"),
        (["pick", "pick pay thank"], 5, "visa", "domain-knowledge-error"),
        (["pick pay", ""], 4, "visa", "incomplete"),
    ] {
        let trace = sale(goals, paid, card);
        assert_eq!(verdict(&folder, "shop.yaml", &trace), expected, "{trace}");
    }
}

#[test]
fn a_postcondition_is_checked_on_arrival_unless_it_waits_for_the_next_goal() {
    let folder = shop();
    folder.edit("shop.yaml", ", check: after", "");
    let report = verify(&folder, "shop.yaml", &sale(["pick pay", "thank"], 5, "visa"));
    let reason = "`pay.card.kind == \"visa\"` is undecided; pay.card.kind has no value";
    let failure = json!({"goal": "pay", "position": 2, "condition": "post", "reason": reason});
    assert_eq!(report["sessions"][0]["failures"], json!([failure]));
    assert_eq!(verdict(&folder, "shop.yaml", &sale(["pick", "pay thank"], 5, "visa")), "satisfied");
}

#[test]
fn without_a_postcondition_on_the_plan_its_last_goal_holds_the_result() {
    let folder =
        Folder::with("s.yaml", "goals: {a: {post: ok}, b: , c: {post: ok}}\nplans: [[a, b, c]]");
    let ok = r#"{"event":"e","ok":true}"#;
    assert_eq!(verdict(&folder, "s.yaml", &format!("{ok} a c")), "false-positive");
    assert_eq!(verdict(&folder, "s.yaml", &format!("{ok} a a")), "plan-violation");
    assert_eq!(verdict(&folder, "s.yaml", "b c"), "plan-violation");
}

#[test]
fn a_failed_goal_fails_just_the_parts_of_the_plan_around_it() {
    let (folder, names) = (shop(), ["pick", "Fill", "pay", "Settle", "Sell"]);
    let of = |goals, card| statuses(&verify(&folder, "shop.yaml", &sale(goals, 5, card)), &names);
    assert_eq!(of(["pick pay", "thank"], "cash"), "satisfied satisfied failed failed failed");
    assert_eq!(of(["pick", ""], "visa"), "satisfied satisfied unreached unreached incomplete");
    assert_eq!(of(["pick", "thank"], "visa"), "satisfied satisfied unreached unreached violated");
}

#[test]
fn satisfaction_is_inferred_through_refinements_that_share_goals() {
    let spec = "goals:
      Top: {all: [Left, Right]}
      Left: {any: [a, shared]}
      Right: {all: [shared, b]}
      a:
      b: {post: not answered(broken)}
      shared:";
    let folder = Folder::with("s.yaml", spec);
    for (trace, outcome, expected) in [
        ("b shared", "satisfied", "satisfied satisfied satisfied"),
        ("a", "incomplete", "incomplete satisfied unreached"),
        ("b", "incomplete", "incomplete unreached incomplete"),
        (
            r#"{"event":"e","broken":1} shared b"#,
            "domain-knowledge-error",
            "failed satisfied failed",
        ),
    ] {
        let report = verify(&folder, "s.yaml", trace);
        assert_eq!(report["sessions"][0]["verdict"], outcome);
        assert_eq!(statuses(&report, &["Top", "Left", "Right"]), expected);
    }
}

#[test]
fn sessions_that_follow_different_plans_satisfy_a_goal_together() {
    let spec = "goals: {Serve: {all: [Sell, Refund]}}
plans: [{goal: Sell, sequence: [a, b]}, {name: back, goal: Refund, sequence: [a, c]}]";
    let folder = Folder::with("s.yaml", spec);
    let both = r#"a b {"session":2,"goal":"a"} {"session":2,"goal":"c"}"#;
    assert_eq!(statuses(&verify(&folder, "s.yaml", both), &["Serve"]), "satisfied");
    assert_eq!(statuses(&verify(&folder, "s.yaml", "a b"), &["Serve"]), "incomplete");
    assert_eq!(verdict(&folder, "s.yaml --plan back", "a b"), "plan-violation");
    folder.run("goals verify s.yaml trace.jsonl --plan bak").exits(2).says("did you mean `back`?");
}

#[cfg(unix)]
#[test]
fn an_oracle_is_told_the_events_and_asked_about_the_goals() {
    let folder = Folder::with("s.yaml", "plans: [{goal: All, sequence: [a, b]}]");
    let trace = r#"a {"event":"e","x":1} b"#;
    assert_eq!(verdict(&folder, "s.yaml", trace), "satisfied");
    let ask = |oracle| folder.run_with("goals verify s.yaml trace.jsonl --oracle", &[oracle]);
    let oracle = r#"while read -r line; do echo "$line" >> asked; case $line in
      *'"b","condition":"post"'*) echo '{"holds":false,"reason":"too late"}' ;; *) echo '{}' ;;
    esac; done"#;
    ask(oracle).exits(1).prints("domain-knowledge-error").prints("too late");
    let check = |goal, it| json!({"op": "check", "session": "", "goal": goal, "condition": it});
    let asked: Vec<serde_json::Value> =
        folder.read("asked").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        asked,
        [
            json!({"op": "reset", "protocol": 1, "session": ""}),
            check("a", "pre"),
            check("a", "post"),
            json!({"op": "event", "session": "", "event": {"event": "e", "x": 1}}),
            check("b", "pre"),
            check("b", "post"),
            check("All", "post"),
        ]
    );
    ask("echo gone >&2").exits(3).says("the oracle ended without a reply").says("gone");
    ask(r#"while read -r _; do echo '{"ok":false}'; done"#).exits(3).says("`holds`");
}

#[test]
fn draw_colours_the_goal_graph_by_a_trace() {
    let folder = shop();
    verify(&folder, "shop.yaml", &sale(["pick pay", ""], 5, "cash"));
    folder.run("draw shop.yaml --trace trace.jsonl -o g.dot").exits(0).says("6 nodes");
    let dot = folder.read("g.dot");
    for heading in ["✓ Fill", "✓ pick", "✗ Settle", "✗ pay", "✗ Sell", "· thank"] {
        assert!(dot.contains(heading), "no {heading} in {dot}");
    }
    assert_eq!(dot.matches("->").count(), 5);
    folder.run("draw shop.yaml -o plain.svg").exits(0);
    assert!(!folder.read("plain.svg").contains('✓'));
    folder.run("draw shop.yaml --oracle x -o g.svg").exits(2).says("--trace");
}

#[test]
fn a_field_is_replaced_whole_and_a_numeral_is_a_number() {
    let old = r#"{"event":"e","card":{"kind":"visa"},"n":1}"#;
    for (condition, event, holds) in [
        ("card.kind == 'visa'", r#""n":2"#, true),
        ("card.kind == 'visa'", r#""card":null"#, false),
        ("e.card.kind == 'visa'", r#""card":{"number":1}"#, false),
        ("n != 0", r#""n":"0""#, false),
        ("n > 10", r#""n":"10.50""#, true),
        ("n == '7'", r#""n":"7""#, true),
        ("n == 7", r#""n":"007""#, false),
        ("n == m", r#""n":"9007199254740993","m":"9007199254740992""#, false),
    ] {
        let spec = json!({"goals": {"a": {"post": condition}}, "plan": ["a"]});
        let trace = format!(r#"{old} {{"event":"e",{event}}} a"#);
        let verdict = verdict(&Folder::with("s.json", &spec.to_string()), "s.json", &trace);
        assert_eq!(verdict == "satisfied", holds, "{condition} after {event}");
    }
}

#[test]
fn an_event_on_a_goals_line_is_not_charged_to_the_goal_before() {
    let goals = "goals: {a: {post: x == 1, check: after}, b: {post: x == 2}}";
    let folder = Folder::with("s.yaml", &format!("{goals}\nplan: [a, b]"));
    let trace = r#"a {"event":"e","x":1} {"goal":"b","event":"e","x":2}"#;
    assert_eq!(verdict(&folder, "s.yaml", trace), "satisfied");
}
