//! `scentree torture`

mod curves;
mod outputs;
mod ranking;
#[cfg(unix)]
mod systems;

use serde_json::Value;

use crate::support::{Folder, column, number};

/// Each of four inputs establishes a solution of its own, and its opposite a wrong one.
fn four() -> Folder {
    let rules = "
inputs: {a: yes/no, b: yes/no, c: yes/no, d: yes/no, idle: [x, y]}
solutions: [A, B, C, D, notA, notB, notC, notD]
rules:";
    let rule = |input: &str| {
        let solution = input.to_uppercase();
        format!(
            "\n- {{id: {input}, if: {input}, rate: {{{solution}: established}}}}\
             \n- {{if: not {input}, rate: {{not{solution}: established}}}}"
        )
    };
    let folder =
        Folder::with("r.yaml", &(rules.to_owned() + &["a", "b", "c", "d"].map(rule).concat()));
    let findings = "{a: true, b: true, c: true, d: true, idle: unknown}";
    let case = format!("- {{id: all, steps: [{{findings: {findings}, expect: [A, B, C, D]}}]}}");
    folder.write("s.yaml", format!("cases:\n{case}\n"));
    folder
}

/// Holds one measure of a curve, level by level, against a hand calculation.
#[track_caller]
fn assert_curve(curve: &Value, measure: &str, expected: &[f64], tolerance: f64) {
    let found = column(&curve["levels"], measure);
    let found: Vec<_> = found.as_array().unwrap().iter().map(number).collect();
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance + 1e-12);
    assert!(is_near && found.len() == expected.len(), "{measure}: {found:?} is not {expected:?}");
}
