//! The recogniser as rules, in real CLIPS.

use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{atm, atm_goals, json_lines};
use crate::support::Ran;

/// Prints what the rules make of each trace of each job.
const DRIVER: &str = r#"
import clips, json

for rules, traces in json.load(open("jobs.json")):
    environment = clips.Environment()
    environment.load(rules)
    goal, state = map(environment.find_template, ["goal", "recogniser"])
    for trace in traces:
        environment.reset()
        environment.run()
        for name in trace:
            goal.assert_fact(name=name, status=clips.Symbol("received"))
            environment.run()
        (fact,) = state.facts()
        verdict = str(fact["verdict"])
        expected = sorted(it["name"] for it in goal.facts() if it["status"] == "expected")
        position = fact["position"] if verdict == "plan-violation" else None
        print(json.dumps([verdict, position, [] if verdict == "satisfied" else expected]))
"#;

const GOALS: [&str; 3] = ["a", "b", "c \"\\"];

/// A random part of a plan, and some goals that follow it, unless its parts interleave.
fn part(rng: &mut Rng, depth: usize) -> (Value, Vec<&'static str>) {
    if depth == 0 || rng.usize(..6) == 0 {
        let goal = GOALS[rng.usize(..GOALS.len())];
        return (goal.into(), vec![goal]);
    }
    let kind = rng.usize(..5);
    let count = rng.usize(usize::from(kind == 1)..4);
    let (parts, mut ways): (Vec<_>, Vec<_>) = (0..count).map(|_| part(rng, depth - 1)).unzip();
    let (min, max) = (rng.usize(..3), rng.bool().then(|| rng.usize(2..4)));
    match kind {
        0 => return (json!({"sequence": parts}), ways.concat()),
        4 => return (json!({"iteration": parts, "min": min, "max": max}), ways.concat().repeat(2)),
        _ => rng.shuffle(&mut ways),
    }
    match kind {
        1 => (json!({"alternation": parts}), ways.remove(0)),
        _ => (json!({"permutation": parts, "interleave": kind == 2}), ways.concat()),
    }
}

/// The way itself, and copies with goals swapped, dropped, added or cut off.
fn varied(rng: &mut Rng, way: &[&'static str], goals: &[&'static str]) -> Vec<Vec<&'static str>> {
    let vary = |changes: usize| {
        let mut trace = way.to_vec();
        for _ in 0..changes % 3 {
            let at = rng.usize(..=trace.len());
            match rng.usize(..4) {
                0 if at + 1 < trace.len() => trace.swap(at, at + 1),
                1 if at < trace.len() => _ = trace.remove(at),
                2 => trace.truncate(at),
                _ => trace.insert(at, goals[rng.usize(..goals.len())]),
            }
        }
        trace
    };
    (0..12).map(vary).collect()
}

#[test]
#[ignore = "needs clipspy"]
fn the_rules_agree_with_the_built_in_recogniser() {
    let (folder, mut rng) = (atm(), Rng::with_seed(3));
    let all: Vec<_> = atm_goals("RPTSDCAEKZ").collect();
    let ways = ["RPZ", "RPTSPPPK", "RPTSPDCAETSPPKZ"].map(|it| Vec::from_iter(atm_goals(it)));
    let traces = ways.iter().flat_map(|way| varied(&mut rng, way, &all));
    let mut jobs = vec![("plan.xml".to_owned(), traces.collect::<Vec<_>>())];
    while jobs.len() < 120 {
        let ((plan, way), other) = (part(&mut rng, 3), part(&mut rng, 1).0);
        let goals = json!({"a": {}, "b": {}, GOALS[2]: {}, "free": {}, "Top": {"any": ["free"]}});
        let name = format!("{}.json", jobs.len());
        if way.len() <= 10 {
            folder.write(&name, json!({"goals": goals, "plans": [[plan], [other]]}).to_string());
            jobs.push((name, varied(&mut rng, &way, &["a", "b", GOALS[2], "free", "alien"])));
        }
    }
    let mut built_in = Vec::new();
    for (spec, traces) in &jobs {
        folder.run(&format!("goals recogniser {spec} --to clips -o {spec}.clp")).exits(0);
        let lines = traces.iter().enumerate().flat_map(|(session, trace)| {
            let goals = trace.iter().map(move |goal| json!({"session": session, "goal": goal}));
            [json!({"session": session, "event": "start"})].into_iter().chain(goals)
        });
        folder.write("trace", json_lines(lines));
        let mut report = folder.run(&format!("goals verify {spec} trace --format json")).json();
        for session in report["sessions"].as_array_mut().unwrap() {
            session["expected"].as_array_mut().unwrap().sort_by_key(Value::to_string);
            let found = json!([session["verdict"], session["position"], session["expected"]]);
            built_in.push((spec, found));
        }
    }
    let listed: Vec<_> = jobs.iter().map(|(spec, it)| (format!("{spec}.clp"), it)).collect();
    folder.write("jobs.json", json!(listed).to_string());
    let mut python = Command::new("python3");
    let ran = Ran::from(python.args(["-c", DRIVER]).current_dir(folder.path("")).output().unwrap());
    let in_clips: Vec<Value> = ran.exits(0).out.lines().map(|it| it.parse().unwrap()).collect();
    assert_eq!(in_clips.len(), built_in.len());
    for (theirs, (spec, ours)) in in_clips.iter().zip(&built_in) {
        assert_eq!(theirs, ours, "{}", folder.read(spec));
    }
    for verdict in ["satisfied", "incomplete", "plan-violation"] {
        assert!(in_clips.iter().filter(|found| found[0] == verdict).count() > 100, "{verdict}");
    }
}

#[test]
fn rules_that_were_edited_are_not_replaced() {
    let folder = atm();
    let printed = folder.run("goals recogniser plan.xml --to clips").exits(0).out;
    for _ in 0..2 {
        folder.run("goals recogniser plan.xml --to clips -o atm.clp").exits(0);
    }
    assert_eq!(folder.read("atm.clp"), printed);
    folder.edit("atm.clp", "Get PIN", "Get code");
    folder.run("goals recogniser plan.xml --to clips -o atm.clp").exits(2).says("--force");
}
