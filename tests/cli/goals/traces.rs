//! The forms of traces, and where they come from.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::{atm, atm_goals, atm_trace, verdict, verify};
use crate::support::{Folder, Ran, column};

fn piped(folder: &Folder, words: &str, input: &[u8]) -> Ran {
    let mut command = folder.command(words, &[]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn every_form_of_a_trace_gives_the_same_verdict_from_a_file_and_from_a_pipe() {
    const WORD: &str = "RPTSPPPKZ";
    let lines = |form: fn(&str) -> String| atm_goals(WORD).map(form).collect::<String>();
    let marked = format!("\u{feff}{}", atm_trace(WORD).replace('\n', "\r\n"));
    let forms: [Vec<u8>; 9] = [
        atm_trace(WORD).into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
        lines(|goal| format!("Welcome {{name}}\nPIN: {{\"Goal\": \" {goal}\"}}\n\n")).into(),
        lines(|goal| format!("Goal: {}\n  * Beep\n", goal.replacen(' ', "\n     ", 1))).into(),
        lines(|goal| format!("12:00 [main] INFO: Goal: {goal}\n")).into(),
        lines(|goal| format!("\x1b[1;32mGoal: {goal}\x1b[0m\n")).into(),
        ("session;event\n".to_owned() + &lines(|goal| format!("s;{goal}\n"))).into(),
        lines(|goal| format!("{}\n", json!({"session": "s", "event": goal}))).into(),
    ];
    let folder = atm();
    for form in forms {
        folder.write("trace", &form);
        let from_file = folder.run("goals verify plan.xml trace --format json");
        for ran in [from_file, piped(&folder, "goals verify plan.xml - --format json", &form)] {
            let session = &ran.exits(1).json()["sessions"][0];
            assert_eq!([&session["position"], &session["length"]], [7, 9], "{session}");
        }
    }
}

#[test]
fn the_text_of_the_papers_figures_has_events_and_a_result() {
    let spec = "goals:\n  Win: {post: 'result == \"X won\"'}\n  Move: {post: 'event == \"Moved\"', check: after}
  Move well:\nplans: [{goal: Win, sequence: [Move, Move well]}]";
    let folder = Folder::with("spec.yaml", spec);
    for (second, result, verdict) in [
        ("Move\n  well", "X won", "satisfied"),
        ("Move\n  * Moved", "X won", "false-positive"),
        ("Move well\n  board: ...", "O won", "domain-knowledge-error"),
    ] {
        folder.write(
            "t.txt",
            format!("X plays\nGoal: Move\n  * Moved\nGoal: {second}\nResult: {result}"),
        );
        folder.run("goals verify spec.yaml t.txt").prints(&format!("Verdict  {verdict}"));
    }
}

#[test]
fn interleaved_sessions_are_kept_apart_in_order_of_first_appearance() {
    let folder = Folder::with("spec.yaml", "plans: [[a, b]]");
    let trace =
        r#"{"session":9,"goal":"a"} {"session":"x","goal":"b"} a {"session":"9","goal":"b"}"#;
    let sessions = &verify(&folder, "spec.yaml", trace)["sessions"];
    assert_eq!(column(sessions, "session"), json!(["9", "x", null]));
    assert_eq!(column(sessions, "verdict"), json!(["satisfied", "plan-violation", "incomplete"]));
    assert_eq!(column(sessions, "position"), json!([null, 1, null]));
    assert_eq!(column(sessions, "expected"), json!([[], ["a"], ["b"]]));
    let csv = folder.run("goals verify spec.yaml trace.jsonl --format csv");
    csv.exits(1).prints("x,plan-violation,1,1,b,a,0");
}

#[test]
fn a_mismatch_shows_the_last_twenty_goals_and_suggests_a_name() {
    let folder = atm();
    let trace = atm_trace(&format!("RP{}", "TSDCA".repeat(5))) + r#"{"goal": "End sesion"}"#;
    folder.write("trace.jsonl", trace);
    let ran = folder.run("goals verify plan.xml trace.jsonl").exits(1);
    let ran = ran.prints("plan\n  8. Read transaction type").prints(" 28. End sesion  ← received");
    ran.prints("did you mean `End session`?");
}

#[test]
fn a_log_is_read_by_the_columns_that_are_named() {
    let folder = Folder::with("spec.yaml", "plans: [[a, b]]");
    folder.write("log.csv", "who,aim,at\n1,b,2030-01-02\n1,a,2030-01-01\n");
    folder.run("goals verify spec.yaml log.csv --session who --event aim --time at").exits(0);
}

#[test]
fn what_is_not_a_trace_is_refused_and_an_empty_one_is_incomplete() {
    let folder = atm();
    let verify = |text: &str| {
        folder.write("t", text);
        folder.run("goals verify plan.xml t")
    };
    verify(&(atm_trace("RP") + "{\"goal\": \"End")).exits(2).says("t:3:1");
    verify("{'goal': 'Read card'}").exits(2).says("not one JSON object");
    verify("{\"goal\": [\"Read card\"]}").exits(2).says("`goal` must be a name");
    verify(r#"{"goal": "Read card", "session": 12345678901234567890123}"#)
        .exits(2)
        .says("in quotes");
    verify("Dear reader,\nthere is nothing here.\n").exits(2).says("no line with a goal");
    let array = json!([{"session": 1, "event": "e"}, {"session": 1, "goal": "Read card"}]);
    verify(&format!("{array}")).exits(2).says("one object a line");
    verify(&format!("{array:#}")).exits(2).says("one object a line");
    verify("\n").exits(1).says("no goal").prints("incomplete");
    verify("{\"event\": \"boot\", \"session\": 1}").exits(1).prints("Verdict  incomplete");
    verify("{\"event\": \"Read card\"}").exits(2).says("`--session`");
    folder.run("goals verify plan.xml missing").exits(2).says("no such file");
    piped(&folder, "goals verify plan.xml", atm_trace("RPZ").as_bytes()).exits(0);
}

#[cfg(unix)]
#[test]
fn a_command_that_crashes_or_hangs_leaves_the_run_incomplete() {
    let folder = atm();
    folder.write("all", atm_trace("RPZ"));
    let verify = |command| folder.run_with("goals verify plan.xml --timeout 1s --cmd", &[command]);
    verify("cat all").exits(0);
    verify("cat all; echo oops >&2; exit 5").exits(3).says("exit status: 5").says("oops");
    verify("head -2 all; sleep 60").exits(3).says("no line within 1s").prints("incomplete");
    folder.write("log.csv", "case,activity,aim\n1,Read card,x\n1,Get PIN,x\n1,End session,x");
    verify("cat log.csv").exits(0);
    folder.run_with("goals verify plan.xml --event aim --cmd", &["cat log.csv"]).exits(1);
    verify("printf '{\"goal\": \"Re'; exit 5").exits(3).says("exit status: 5");
    verify("echo hello").exits(2).says("printed no goal");
}

#[test]
fn a_goal_after_a_prompt_counts_and_prose_does_not() {
    let folder = Folder::with(
        "s.yaml",
        "goals: {a: , b: , G: {post: result == 'won'}}
plan: {goal: G, sequence: [a, b]}",
    );
    for (trace, verdict) in [
        ("Our Goal: fun\nGoal: a\nPIN? Goal: b\nlog: Result: won", "satisfied"),
        ("Goal: a\n* said Goal: b\n{\"event\": \"Our Goal: b\"}", "incomplete"),
        ("log: Goal: a\nlog: Goal: cheat\nlog: Goal: b", "plan-violation"),
    ] {
        folder.write("t.txt", trace);
        folder.run("goals verify s.yaml t.txt").prints(&format!("Verdict  {verdict}"));
    }
}

#[test]
fn events_outside_the_sessions_and_fields_of_goals_are_warned_of() {
    let folder = Folder::with("s.yaml", "goals: {a: {post: not answered(door)}}\nplan: [a]");
    folder.write("t", "* a bullet\n{\"goal\": \"a\", \"session\": 1, \"door\": 2}");
    let ran = folder.run("goals verify s.yaml t").exits(0).prints("1 goal in 1 session");
    ran.says("events without a `session`").says("the field `door`");
}

#[test]
fn a_trace_that_stops_before_the_events_of_a_goal_is_incomplete() {
    let goals = "goals: {a: {post: ok, check: after}, b: }";
    let folder = Folder::with("s.yaml", &format!("{goals}\nplan: [a, b]"));
    assert_eq!(verdict(&folder, "s.yaml", "a"), "incomplete");
    for trace in ["a b", r#"a {"event":"e","ok":false}"#] {
        assert_eq!(verdict(&folder, "s.yaml", trace), "domain-knowledge-error");
    }
    folder.edit("s.yaml", "[a, b]", "[b, a]");
    assert_eq!(verdict(&folder, "s.yaml", "b a"), "domain-knowledge-error");
}

#[test]
fn what_a_trace_could_not_tell_is_warned_of() {
    let folder = Folder::with("s.yaml", "goals: {a: {post: paid == 10}}\nplan: [a]");
    folder.write("t", "INFO Goal: steal\nINFO Goal: a");
    folder.run("goals verify s.yaml t").says("taken for prose\n  --> t:1:1");
    folder.write("t.csv", "session,event,paid\n1,a,10");
    folder.run("goals verify s.yaml t.csv").exits(1).says("set no variable");
}
