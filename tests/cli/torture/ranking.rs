//! The rankings, against `run` on files that lack each input or rule in turn.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Folder, number};

const INPUTS: [&str; 4] = ["a", "b", "c", "d"];
const SOLUTIONS: [&str; 3] = ["s", "t", "u"];

/// Rules score, rate, ask and abstract, and those for `u` may read `s`.
fn rule(id: usize, rng: &mut Rng) -> Value {
    let input = format!("{}{}", ["", "not "][rng.usize(..2)], INPUTS[rng.usize(..4)]);
    let (id, solution) = (format!("r{id}"), SOLUTIONS[rng.usize(..3)]);
    let points = ["P2", "P3", "P4", "P5", "N3", "N6"][rng.usize(..6)];
    match rng.usize(..8) {
        0 => json!({"id": id, "if": input, "set": {"made": true}}),
        1 => json!({"id": id, "if": "made", "score": {solution: points}}),
        2 => json!({"id": id, "if": "s == suggested", "score": {"u": points}}),
        3 => {
            json!({"id": id, "if": input, "score": {solution: points}, "rate": {"t": "suggested"}})
        }
        4 => json!({"id": id, "if": input, "score": {solution: points}, "ask": "d"}),
        _ => json!({"id": id, "if": input, "score": {solution: points}}),
    }
}

fn case(id: usize, rng: &mut Rng) -> Value {
    let step = |inputs: &[&str]| {
        let findings: Value = inputs.iter().map(|&input| (input, rng.bool())).collect();
        let ratings = [json!("suggested"), json!("established"), json!("unclear"), json!(20)];
        let expect: Value =
            SOLUTIONS.map(|it| (it, ratings[rng.usize(..4)].clone())).into_iter().collect();
        json!({"findings": findings, "expect": expect})
    };
    json!({"id": format!("c{id}"), "steps": Vec::from_iter(INPUTS.chunks(2).map(step))})
}

#[test]
fn the_rankings_are_those_of_brute_force() {
    let (folder, mut compared) = (Folder::new(), 0);
    let quality = |cases: &[Value], rules: &[Value]| {
        let inputs: Value = INPUTS.into_iter().chain(["made"]).map(|it| (it, "yes/no")).collect();
        let base = json!({"inputs": inputs, "solutions": SOLUTIONS, "rules": rules});
        folder.write("r.json", base.to_string());
        folder.write("s.json", json!({"cases": cases}).to_string());
        number(&folder.run("run s.json --rules r.json --format json").json()["f_measure"])
    };
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let rules: Vec<_> = (0..16).map(|id| rule(id, &mut rng)).collect();
        let cases: Vec<_> = (0..8).map(|id| case(id, &mut rng)).collect();
        let whole = quality(&cases, &rules);
        let report = folder.json("torture s.json --rules r.json --step 100% --top 99");

        let mut expected = BTreeMap::new();
        for index in 0..rules.len() {
            let fewer = [&rules[..index], &rules[index + 1..]].concat();
            expected.insert(format!("r{index}"), whole - quality(&cases, &fewer));
        }
        for (index, input) in INPUTS.into_iter().enumerate() {
            let mut cases = cases.clone();
            for case in &mut cases {
                case["steps"][index / 2]["findings"].as_object_mut().unwrap().remove(input);
            }
            expected.insert(input.to_owned(), whole - quality(&cases, &rules));
        }
        expected.retain(|_, loss| *loss > 1e-9);
        for ranking in ["inputs", "rules"].map(|key| report[key].as_array().unwrap()) {
            assert!(ranking.is_sorted_by(|a, b| number(&a["loss"]) > number(&b["loss"]) - 1e-9));
            for entry in ranking {
                let loss = expected.remove(entry["name"].as_str().unwrap());
                assert!((loss.unwrap() - number(&entry["loss"])).abs() < 1e-9, "{seed}: {entry}");
                compared += 1;
            }
        }
        assert!(expected.is_empty(), "seed {seed} misses {expected:?}");
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn a_rule_that_only_scores_is_ranked_without_another_run() {
    let report =
        super::four().json("torture s.yaml --rules r.yaml --test delete-rules --step 100%");
    // Without one of four solutions, recall is 3/4 and the F-measure 6/7.
    assert!((number(&report["rules"][3]["loss"]) - 1.0 / 7.0).abs() < 1e-9);
    // Undamaged, five sequences of two levels, and one run to trace the rules.
    assert_eq!(report["case_runs"], 1 + 5 * 2 + 1);
}

#[test]
fn an_indication_is_missed_only_where_the_dialog_is_followed() {
    let ranks_it = |flags| {
        let words = format!("torture cases.yaml --rules tree.yaml --test delete-rules {flags}");
        Folder::with_example("robustness").json(&words)["rules"].to_string().contains("r1")
    };
    assert_eq!(["--follow-dialog", ""].map(ranks_it), [true, false]);
}

#[test]
fn an_empty_ranking_is_explained() {
    let folder = Folder::with_example("robustness");
    let words = "torture cases.yaml --rules scores.yaml --test delete-inputs";
    let notes = |flags| folder.json(&format!("{words} {flags}"))["notes"].take();
    assert_eq!(notes(""), json!(["no single input's loss lowers the F-measure"]));
    assert_eq!(notes("--top 0"), json!([]));
}
