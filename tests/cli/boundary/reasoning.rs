use serde_json::json;

use super::examples;
use crate::support::{Folder, column};

#[test]
fn adjacency_gains_the_two_pairs_of_the_paper() {
    let report = examples().json("boundary reason adjacent.yaml flat.yaml");
    assert_eq!(
        column(&report["moves"], "tuple"),
        json!([["kitchen", "lounge"], ["study", "lounge"]])
    );
    assert_eq!(column(&report["moves"], "state"), json!(["holds", "holds"]));
}

#[test]
fn one_warm_light_makes_a_room_warm_and_another_light_or_both_or_none_do_not() {
    let report = examples().json("boundary reason warm-room.yaml rooms.yaml");
    assert_eq!(column(&report["moves"], "tuple"), json!([["lounge"]]));
}

#[test]
fn a_contradiction_is_explained_by_its_chain_and_by_nothing_else() {
    let ran = examples().run("boundary reason lighting.yaml clash.yaml").exits(1);
    let ran = ran.prints("1. `flames are warm` gives warm+(candle)");
    ran.prints("2. `cosy room` fails: (den) is on the left").prints("cosy-(den)");
}

#[test]
fn an_override_that_another_constraint_derives_is_waited_for() {
    let folder = examples();
    folder.edit("warm-room.yaml", "warm: 1}", "warm: 1, neon: 1}");
    folder.write(
        "spec.yaml",
        folder.read("warm-room.yaml") + "  - {left: neon, is: subset, right: warm-}\n",
    );
    folder.write("den.yaml", "holds: {light: [a, b], warm: a, neon: b, in: [[a, den], [b, den]]}");
    assert_eq!(
        column(&folder.json("boundary reason spec.yaml den.yaml")["moves"], "tuple"),
        json!([["b"]])
    );
}

#[test]
fn a_choice_is_left_unsettled_unless_the_scenario_is_closed() {
    let spec = "relations: {room: 1, door: 2}
constraints: [{left: room, is: subset, right: {select: R, exists: 'door(R, D)'}}]";
    let folder = Folder::with("spec.yaml", spec);
    folder.write("s.yaml", "holds: {room: [den, hall]}");
    folder
        .run("boundary reason spec.yaml s.yaml")
        .exits(0)
        .prints("unsettled")
        .prints("0 tuples moved");
    folder.write("s.yaml", "holds: {room: [den, hall]}\notherwise: {door: not holds}");
    folder.run("boundary reason spec.yaml s.yaml").exits(1).prints("contradicted");
}

#[test]
fn a_step_without_a_question_is_reasoned_about_and_a_bad_one_fails() {
    let folder = examples();
    let suite = "cases:
  - steps:
      - findings: {holds: {adjacent: [[a, b]]}}
        expect: {symmetry: satisfied, 'adjacent(b, a)': holds}";
    folder.write("suite.yaml", suite);
    folder.run("run suite.yaml --rules adjacent.yaml").exits(0);
    folder
        .run("run suite.yaml --rules lighting.yaml")
        .exits(1)
        .prints("no relation or set `adjacent`");
    folder
        .run("run suite.yaml --rules flat.yaml")
        .exits(2)
        .says("not a specification, but a scenario");
}
