//! `scentree goals`, and goals in other commands.

mod clips;
mod oracle;
mod precompile;
mod runs;
mod specs;
mod studies;
mod traces;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, project};

/// The goals of the paper's Figure 7, each with a letter.
const ATM: [(char, &str); 10] = [
    ('R', "Read card"),
    ('P', "Get PIN"),
    ('T', "Read transaction type"),
    ('S', "Send transaction request to bank"),
    ('D', "Do transaction"),
    ('C', "Print receipt"),
    ('A', "Ask if the customer wants another transaction"),
    ('E', "Eject ATM card"),
    ('K', "Permanently retain ATM card"),
    ('Z', "End session"),
];

/// A folder with the example's specification as `atm.xml`, and its plan alone as `plan.xml`.
fn atm() -> Folder {
    let whole = fs::read_to_string(project("examples/goals/atm/atm.xml")).unwrap();
    let plan = &whole[whole.find("<plan").unwrap()..whole.find("</goalml>").unwrap()];
    let folder = Folder::with("plan.xml", plan);
    folder.write("atm.xml", &whole);
    folder
}

fn atm_goals(letters: &str) -> impl Iterator<Item = &'static str> {
    letters.chars().map(|letter| ATM.iter().find(|goal| goal.0 == letter).unwrap().1)
}

fn json_lines(entries: impl IntoIterator<Item = Value>) -> String {
    entries.into_iter().map(|entry| format!("{entry}\n")).collect()
}

fn atm_trace(letters: &str) -> String {
    json_lines(atm_goals(letters).map(|goal| json!({"goal": goal})))
}

/// The report on a trace in which a word is a goal, and anything in braces is a line as it is.
#[track_caller]
fn verify(folder: &Folder, flags: &str, trace: &str) -> Value {
    let entry = |word| serde_json::from_str(word).unwrap_or_else(|_| json!({"goal": word}));
    folder.write("trace.jsonl", json_lines(trace.split_whitespace().map(entry)));
    let ran = folder.run(&format!("goals verify {flags} trace.jsonl --format json"));
    let report = ran.json();
    let is_sound = report["verdicts"]["satisfied"] == report["sessions"].as_array().unwrap().len();
    ran.exits(i32::from(!is_sound));
    report
}

#[track_caller]
fn verdict(folder: &Folder, flags: &str, trace: &str) -> Value {
    verify(folder, flags, trace)["sessions"][0]["verdict"].take()
}

/// The statuses of some goals, separated by spaces.
fn statuses(report: &Value, names: &[&str]) -> String {
    let goals = report["goals"].as_array().unwrap();
    let status = |name: &&str| {
        goals.iter().find(|goal| goal["name"] == *name).unwrap()["status"].as_str().unwrap()
    };
    names.iter().map(status).collect::<Vec<_>>().join(" ")
}
