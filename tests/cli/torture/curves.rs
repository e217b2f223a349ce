//! Curves against hand calculations. Where chance plays a part, the tolerance is about three
//! standard errors.

use serde_json::{Value, json};

use super::{assert_curve, four};
use crate::support::{Folder, assert_near, number};

const LINE: [f64; 5] = [1.0, 0.75, 0.5, 0.25, 0.0];

fn study(folder: &Folder, flags: &str) -> Value {
    folder.json(&format!("torture s.yaml --rules r.yaml {flags}"))["studies"][0].take()
}

#[test]
fn deleting_inputs_costs_recall_and_unknown_ones_do_not_count() {
    let study = study(&four(), "--test delete-inputs --step 25%");
    assert_curve(&study, "degradation", &[0.0, 0.25, 0.5, 0.75, 1.0], 0.0);
    assert_curve(&study, "precision", &[1.0, 1.0, 1.0, 1.0, 0.0], 0.0);
    assert_curve(&study, "recall", &LINE, 0.0);
    assert_curve(&study, "f_measure", &[1.0, 6.0 / 7.0, 2.0 / 3.0, 0.4, 0.0], 0.0);
    assert_eq!([&study["tolerated"], &study["monotonic"]], [&json!(0.25), &json!(true)]);
    assert_eq!(study["levels"][2]["recall_interval"], json!([0.5, 0.5]));
}

#[test]
fn a_modified_input_is_always_wrong() {
    let study = study(&four(), "--test modify-inputs --step 25% --acceptable 50%");
    assert_curve(&study, "precision", &LINE, 0.0);
    assert_curve(&study, "recall", &LINE, 0.0);
    assert_near(&study["tolerated"], 0.5);
    assert_near(&study["mean_quality"], 0.5);
}

#[test]
fn a_share_that_is_no_whole_number_of_inputs_is_met_on_average() {
    let study = study(&four(), "--test delete-inputs --step 30% --sequences 1000");
    assert_curve(&study, "recall", &[1.0, 0.7, 0.4, 0.1, 0.0], 0.012);
}

#[test]
fn deleted_rules_take_their_solutions_and_modified_ones_their_ratings() {
    let folder = four();
    let sound: Vec<_> = folder.read("r.yaml").lines().map(str::to_owned).collect();
    let sound: Vec<_> = sound.into_iter().filter(|line| !line.contains("if: not")).collect();
    folder.write("r.yaml", sound.join("\n"));
    assert_curve(&study(&folder, "--test delete-rules --step 25%"), "recall", &LINE, 0.0);
    // Established can only move down, which the symbolic similarity rates at 0.8.
    let lowered = study(&folder, "--test modify-rules --step 50% --similarity symbolic");
    assert_curve(&lowered, "recall", &[1.0, 0.9, 0.8], 0.0);
    // P5x is 50 points. Half of the moves go up, and half down to 40, which only suggests.
    folder.edit("r.yaml", "rate:", "score:");
    folder.edit("r.yaml", "established", "P5x");
    let moved = study(&folder, "--test modify-rules --step 50% --sequences 1000");
    assert_curve(&moved, "recall", &[1.0, 0.75, 0.5], 0.025);
}

#[test]
fn important_inputs_are_spared_and_ambivalent_ones_hit_more_often() {
    let folder = four();
    folder.write("b.yaml", "important: [a, b]");
    let spared = study(&folder, "--test delete-inputs --step 25% --background b.yaml");
    assert_curve(&spared, "recall", &[1.0, 0.75, 0.5, 0.5, 0.5], 0.0);
    assert_curve(&spared["without_background"], "recall", &LINE, 0.0);

    // Only A is expected, and the first draw takes its input with the odds 2:3, or 6:3.
    folder.edit("s.yaml", "[A, B, C, D]", "[A]");
    folder.write("b.yaml", "ambivalent: a");
    for (flag, kept) in [("", 3.0 / 5.0), ("--ambivalence 6", 3.0 / 9.0)] {
        let flags = "--test delete-inputs --step 25% --sequences 2000 --background b.yaml";
        let study = study(&folder, &format!("{flags} {flag}"));
        assert!((number(&study["levels"][1]["recall"]) - kept).abs() < 0.033, "{study}");
    }
}

#[test]
fn a_near_value_stays_within_a_tolerant_rule() {
    let rules = "inputs: {x: {min: 1, max: 9}}\nsolutions: [mid]\n\
                 rules: [{if: x >= 4 and x <= 6, rate: {mid: established}}]";
    let folder = Folder::with("r.yaml", rules);
    folder.write("s.yaml", "cases: [{id: five, steps: [{findings: {x: 5}, expect: [mid]}]}]");
    let flags = "--test modify-inputs --step 100% --sequences 2000";
    assert_curve(&study(&folder, &format!("{flags} --modify near")), "recall", &[1.0, 1.0], 0.0);
    assert_curve(&study(&folder, flags), "recall", &[1.0, 2.0 / 8.0], 0.03);
}

#[test]
fn two_wrong_answers_that_cancel_are_not_monotonic() {
    let rules = "inputs: {a: yes/no, b: yes/no}\nsolutions: [same]\n\
                 rules: [{if: a and b or not a and not b, rate: {same: established}}]";
    let folder = Folder::with("r.yaml", rules);
    let case = "{id: c, steps: [{findings: {a: true, b: true}, expect: [same]}]}";
    folder.write("s.yaml", format!("cases: [{case}]"));
    let study = study(&folder, "--test modify-inputs --step 50%");
    assert_curve(&study, "f_measure", &[1.0, 0.0, 1.0], 0.0);
    assert_eq!([&study["monotonic"], &study["rise"]], [&json!(false), &json!([0.5, 1.0])]);
    assert_near(&study["tolerated"], 0.0);
}

#[test]
fn a_decision_tree_is_less_robust_than_scores() {
    let folder = Folder::with_example("robustness");
    let words = "torture cases.yaml --test delete-inputs --step 20% --follow-dialog";
    let compare = |flags| folder.json(&format!("{words} {flags}"))["studies"][0].take();
    let study = compare("--sequences 500 --rules tree.yaml --against scores.yaml");
    // The tree needs two answers of five: (5 − k)(4 − k) ÷ 20. For scores, any one will do.
    assert_curve(&study, "recall", &[1.0, 0.6, 0.3, 0.1, 0.0, 0.0], 0.033);
    assert_curve(&study["against"], "recall", &[1.0, 1.0, 1.0, 1.0, 1.0, 0.0], 0.0);
    let winners = |study: &Value| {
        json!([study["against"]["quality_value"], study["against"]["rate_of_change"]])
    };
    assert_eq!(winners(&study), json!(["other", "other"]));
    assert_eq!(
        winners(&compare("--rules scores.yaml --against tree.yaml")),
        json!(["this", "this"])
    );
}

#[test]
fn a_rule_base_meets_the_same_damage_as_its_twin() {
    let folder = Folder::with_example("robustness");
    let report = folder.json("torture cases.yaml --rules scores.yaml --against scores.yaml");
    assert_eq!(report["studies"].as_array().unwrap().len(), 4);
    for study in report["studies"].as_array().unwrap() {
        assert_eq!(study["levels"], study["against"]["levels"]);
        assert_eq!(study["against"]["quality_value"], "neither");
    }
}

#[test]
fn undamaged_quality_is_the_figure_of_run() {
    let folder = Folder::with_example("rules");
    folder.edit("plant.yaml", "score: {thirst: P3}", "score: {thirst: P6, pests: P3}");
    for flags in ["", "--similarity symbolic --weights annealing --beta 2"] {
        let words = format!("cases.yaml --rules plant.yaml {flags} --format json");
        let run = folder.run(&format!("run {words}")).exits(1).json();
        let report = folder.run(&format!("torture {words}")).exits(0).json();
        assert!(report["notes"][0].as_str().unwrap().starts_with("undamaged"));
        for measure in ["precision", "recall", "f_measure"] {
            assert_eq!(report["studies"][3]["levels"][0][measure], run[measure]);
        }
    }
}

#[test]
fn the_seed_decides_the_result_and_the_jobs_do_not() {
    let folder = Folder::with_example("robustness");
    let run = |flags| folder.json(&format!("torture cases.yaml --rules scores.yaml {flags}"));
    assert_eq!(run("--jobs 1"), run("--jobs 7"));
    assert_ne!(run("--seed 1")["studies"], run("--seed 2")["studies"]);
}

#[test]
fn an_answer_that_later_steps_repeat_is_lost_in_all_of_them() {
    let folder = four();
    let steps = "[{findings: {a: true}}, {findings: {a: true, b: true}, expect: [A, B]}]";
    folder.write("s.yaml", format!("cases: [{{id: c, steps: {steps}}}]"));
    let study = study(&folder, "--test delete-inputs --step 50% --sequences 20");
    assert_curve(&study, "recall", &[1.0, 0.5, 0.0], 0.0);
}
