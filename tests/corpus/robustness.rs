//! The plant system of the robustness paper.

use std::path::Path;

use serde_json::Value;

use crate::Test;
use crate::support::{Folder, number};

pub const TESTS: &[Test] = &[
    ("plants_has_the_derivation_rules_of_the_paper", derivation_rules),
    ("deleting_plant_inputs_gives_an_independent_calculation", deleted_inputs),
];

fn on_plants(corpus: &Path, words: &str) -> Value {
    let folder = Folder::new();
    folder.copy(&corpus.join("d3web/plants.d3web"), "kb.d3web");
    folder.copy(&corpus.join("d3web/plants-96-cases-positive.xml"), "cases.xml");
    folder.json(&format!("{words} cases.xml --rules kb.d3web"))
}

fn derivation_rules(corpus: &Path) {
    let found = on_plants(corpus, "analyze");
    assert_eq!([&found["derivation_rules"], &found["cases"]], [5_623, 96]);
}

fn deleted_inputs(corpus: &Path) {
    let report =
        on_plants(corpus, "torture --test delete-inputs --sequences 20 --step 10% --top 0");
    for (index, precision, recall) in [(1, 0.86, 0.85), (3, 0.65, 0.66), (5, 0.39, 0.43)] {
        let level = &report["studies"][0]["levels"][index];
        let is_near = |key: &str, expected: f64| (number(&level[key]) - expected).abs() <= 0.04;
        assert!(is_near("precision", precision) && is_near("recall", recall), "{level}");
    }
}
