use std::process::Stdio;

use serde_json::{Value, json};

use crate::small;
use crate::support::{Folder, Ran, assert_near, assert_published_figures, column};

#[test]
fn the_restated_example_gives_the_figures_of_the_paper() {
    assert_published_figures(&Folder::with_model("walker-gmytrasiewicz"));
}

#[test]
fn the_table_shows_the_arithmetic() {
    let model = "learning: true\nroot:\n  state: s\n  events:\n  \
                 - {event: stay, probability: 0.6, state: s, utility: 4}\n  - {unknown: true, utility: -6}";
    // PL = 1 + 1, IF = 4 × (1 − ½), NIF = 2 ÷ (2 + 6), IC = 0.25 × 0.6.
    crate::support::assert_text(
        &Folder::with("m.yaml", model).run("score m.yaml").exits(0).out,
        r"
    Model: weights (importance)

    Event       Stake  Steps away  After learning  Among siblings  Frequency  Weight   Share
    ────────────────────────────────────────────────────────────────────────────────────────
    stay            4           2               2            0.25        0.6    0.15  15.00%
    unknown  ?      6                           6            0.75        0.4     0.3  30.00%

    After learning (the paper's IF) = stake × (1 − 1 ÷ steps away).
    Among siblings (the paper's NIF) = stake after learning ÷ the sum over all siblings.
    Weight (the paper's IC) = among siblings × frequency.  Share = weight ÷ max(1, total).
    ? marks an unknown class.

    Total      0.45
    Ceiling    15.00%
    Held back  55.00% by weight that `importance` leaves unassigned
               30.00% by unknown classes
    ",
    );
}

#[test]
fn json_has_the_promised_keys() {
    let scores = small().json("score model.yaml");
    assert_eq!((&scores["version"], &scores["measure"]), (&json!(1), &json!("risk")));
    assert_near(&scores["total"], 100.0);
    assert_near(&scores["ceiling"], 0.9);
    assert_eq!(column(&scores["nodes"], "id"), json!(["a", "b", "c", "d", "e", "unknown"]));
    assert_eq!(column(&scores["nodes"], "weight"), json!([20.0, 30.0, 5.0, 25.0, 10.0, 10.0]));
    let b = scores["nodes"][1].as_object().unwrap();
    assert_eq!(
        ["unknown", "frequency", "gain", "nif", "path_length"].map(|key| b[key].clone()),
        [json!(false), json!(0.25), json!(0.3), Value::Null, Value::Null]
    );
}

#[test]
fn csv_and_markdown_have_a_row_for_each_node() {
    let folder = small();
    folder
        .run("score model.yaml --format csv")
        .exits(0)
        .prints("\nb,false,120,,120,,0.25,30,0.3\n");
    folder
        .run("score model.yaml --format markdown")
        .exits(0)
        .prints("| b |  | 120 | 0.25 | 30 | 30.00% |");
}

#[test]
fn assumptions_are_stated() {
    let model = "start: s\nstates:\n  s:\n    events:\n    - {event: loop, to: s}\n    \
                 - {event: go, impact: 5, to: t}\n    - {unknown: true}\n  t:";
    let folder = Folder::with("m.yaml", model);
    let risk =
        folder.run("score m.yaml").exits(0).prints("1 unknown class (`s/unknown`) is assumed");
    risk.prints("1 event (`s/loop`) was raised from 0 to the floor, 0.005");
    folder.run("score m.yaml --measure importance").prints("33.33% of the probability was cut off");
    let chain = "root: {events: [{event: a, impact: 1, events: [{event: b, impact: 1}]}]}";
    Folder::with("m.yaml", chain).run("score m.yaml").prints("the weights sum to 2, more than 1");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let events: String = (0..4_000).map(|n| format!("- {{event: e{n}, impact: 1}}\n")).collect();
    let folder = Folder::with("m.yaml", &format!("measure: risk\nnodes:\n{events}"));
    for format in ["table", "json", "csv", "markdown"] {
        let mut command = folder.command("score m.yaml --format", &[format]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).err, "");
    }
}

#[test]
fn another_kind_of_file_is_named_for_what_it_is() {
    for (file, kind) in [
        ("examples/goals/atm/atm.xml", "not a model, but a goal specification"),
        ("examples/rules/plant.yaml", "not a model, but a rule base"),
    ] {
        crate::small().run_with("score", &[&crate::support::project(file)]).exits(2).says(kind);
    }
}
