//! `scentree status --sensitivity`

use serde_json::{Value, json};

use crate::support::{Folder, column, number};

fn sensitivity(model: &str, flags: &str) -> Value {
    let command = format!("status model.yaml --sensitivity {flags}");
    Folder::with("model.yaml", model).json(&command)["sensitivity"].take()
}

#[track_caller]
fn assert_range(found: &Value, [low, high]: [f64; 2], tolerance: f64) {
    let misses = [number(&found["low"]) - low, number(&found["high"]) - high];
    assert!(misses.iter().all(|miss| miss.abs() < tolerance), "{found} is not {low} to {high}");
}

fn counted(a: &str, b: &str) -> String {
    let events =
        format!("{{event: a, count: {a}, impact: 1}}, {{event: b, count: {b}, impact: 1}}");
    format!("{{measure: risk, root: {{events: [{events}]}}}}")
}

#[test]
fn counts_give_the_range_of_a_beta_distribution() {
    // The 5th and 95th percentiles of Beta(30, 70), by numerical integration.
    let found = sensitivity(&counted("30", "70"), "--assume a --uncertainty 0");
    assert_range(&found, [0.2273, 0.3773], 0.01);
    let values = &found["inputs"][0]["values"];
    assert_range(&json!({"low": values[0], "high": values[1]}), [0.2273, 0.3773], 1e-3);
    // A million sessions: 0.3 ± 1.645 √(0.21 ÷ 1e6).
    let found = sensitivity(&counted("300000", "700000"), "--assume a --uncertainty 0");
    assert_range(&found, [0.299_25, 0.300_75], 1e-4);
}

#[test]
fn counts_that_are_only_proportions_say_nothing_of_a_sample() {
    let found = sensitivity(&counted("0.3", "0.7"), "--assume a --uncertainty 0");
    assert_range(&found, [0.3, 0.3], 1e-9);
}

#[test]
fn guesses_give_the_range_that_a_grid_of_factors_does() {
    let factors: Vec<f64> = (0..24).map(|at| 0.8 + 0.4 * (f64::from(at) + 0.5) / 24.0).collect();
    let pairs: Vec<f64> = factors.iter().flat_map(|p| factors.iter().map(move |s| p * s)).collect();
    let shares =
        pairs.iter().flat_map(|a| pairs.iter().map(move |b| 3.0 * a / (3.0 * a + 7.0 * b)));
    let mut shares: Vec<_> = shares.collect();
    shares.sort_by(f64::total_cmp);
    let ends = [shares[shares.len() / 20], shares[shares.len() * 19 / 20]];
    let model = counted("0.3", "0.7").replace("count", "probability");
    assert_range(&sensitivity(&model, "--assume a"), ends, 0.01);
}

/// The weights are 60, 19, 19 and 2.
const RIVALS: &str = "\
measure: risk
root:
  events:
    - {event: big, probability: 0.1, impact: 600}
    - {event: left, probability: 0.2, impact: 95}
    - {event: right, probability: 0.2, impact: 95}
    - {event: small, probability: 0.5, impact: 4}
";

#[test]
fn the_input_that_moves_the_figure_most_comes_first() {
    let found = sensitivity(RIVALS, "--assume big");
    let stakes = found["inputs"].as_array().unwrap().iter().filter(|it| it["input"] == "stake");
    let first = stakes.into_iter().next().unwrap();
    assert_eq!((&first["events"], &first["values"]), (&json!(["big"]), &json!([480.0, 720.0])));
    let [low, high] = [0, 1].map(|end| &first["confidences"][end]);
    assert_range(&json!({"low": low, "high": high}), [48.0 / 88.0, 72.0 / 112.0], 1e-9);
    assert_eq!(found["inputs"][0]["events"], json!(["big"]));
}

#[test]
fn a_case_with_a_close_rival_does_not_stay() {
    let found = sensitivity(RIVALS, "--cases 2");
    assert_eq!(column(&found["cases"], "stays"), json!([true, false]));
    assert!((1.0..20.0).contains(&number(&found["cases"][1]["kept"])));
    assert_range(&found, [0.0, 0.0], 1e-12);
    assert!(number(&found["planned"]["low"]) < 0.79 && number(&found["planned"]["high"]) > 0.79);
}

#[test]
fn the_seed_alone_decides_the_draws() {
    let run = |seed| sensitivity(RIVALS, &format!("--assume left --seed {seed}"));
    assert_eq!(run(7), run(7));
    assert_ne!(run(7)["low"], run(8)["low"]);
}

#[test]
fn evidence_follows_its_nodes_when_the_unfolding_changes() {
    // `deep` is expanded in only some draws, which renumbers `sure`. At most 0.15 × 0.001 rests on it.
    let model = "\
measure: risk
learning: true
cutoff: 0.1
start: s
states:
  s:
    events:
      - {event: deep, probability: 0.1, impact: 0, to: t}
      - {event: sure, probability: 0.9, impact: 100, to: end}
  t: {events: [{event: on, impact: 0.001, to: end}]}
  end: {}
";
    assert_range(&sensitivity(model, "--assume s/sure"), [1.0, 1.0], 1e-5);
}

#[test]
fn its_flags_are_refused_without_it() {
    let folder = Folder::with("model.yaml", RIVALS);
    folder.run("status model.yaml --uncertainty 10%").exits(2).says("go with `--sensitivity`");
    folder.run("status model.yaml --sensitivity --uncertainty 120%").exits(2);
    folder
        .run("status model.yaml --sensitivity --cases 2")
        .exits(0)
        .prints("One of its 2 cases is needed in all of them.");
}
