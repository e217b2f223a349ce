//! The tables and networks of the qualreas library.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::Test;
use crate::support::Folder;

pub const TESTS: &[Test] = &[
    ("allens_169_compositions_and_13_converses_are_as_published", |corpus| {
        assert_eq!(compare(corpus, "Linear_Interval_Algebra"), 169);
    }),
    ("the_64_compositions_and_8_converses_of_rcc8_are_as_published", |corpus| {
        assert_eq!(compare(corpus, "RCC8_Algebra"), 64);
    }),
    ("allens_figure_5_is_path_consistent_without_a_solution", figure_5),
    ("the_rcc8_example_narrows_as_published", houses),
];

fn narrowed<'r>(report: &'r Value, from: &str, to: &str) -> BTreeSet<&'r str> {
    let mut edges = report["edges"].as_array().unwrap().iter();
    let edge = edges.find(|edge| edge["from"] == from && edge["to"] == to).unwrap();
    edge["narrowed"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

/// In a path of two edges, the pair of its ends narrows to their composition.
fn compare(corpus: &Path, algebra: &str) -> usize {
    let text = fs::read_to_string(corpus.join(format!("calculi/{algebra}.json"))).unwrap();
    let (published, mut entries) = (serde_json::from_str::<Value>(&text).unwrap(), 0);
    for (first, row) in published["TransTable"].as_object().unwrap() {
        let row = row.as_object().unwrap();
        let mut edges = vec![json!(["a", "b", first]), json!(["y", "x"]), json!(["x", "y", first])];
        edges.extend(row.keys().map(|second| json!(["b", second, second])));
        let folder =
            Folder::with("n.json", &json!({"algebra": algebra, "edges": edges}).to_string());
        let report = folder.json("boundary network n.json");
        let converse = published["Relations"][first]["Converse"].as_str().unwrap();
        assert_eq!(narrowed(&report, "y", "x"), [converse].into());
        for (second, expected) in row {
            let expected = expected.as_str().unwrap().split('|').collect();
            assert_eq!(narrowed(&report, "a", second), expected, "{first} then {second}");
            entries += 1;
        }
    }
    entries
}

fn analyse(corpus: &Path, name: &str, code: i32) -> Value {
    let folder = Folder::new();
    folder.copy(&corpus.join("calculi").join(name), "n.json");
    folder.run("check n.json").exits(0).prints("a network");
    folder.run("boundary network n.json --format json").exits(code).json()
}

fn figure_5(corpus: &Path) {
    let report = analyse(corpus, "Figure_5_in_Allens_1983_paper.json", 1);
    assert_eq!(json!([report["path_consistent"], report["has_solution"]]), json!([true, false]));
}

fn houses(corpus: &Path) {
    let report = analyse(corpus, "rcc8_example.json", 0);
    assert_eq!(narrowed(&report, "Road", "Property1"), ["EC", "PO"].into());
    assert_eq!(narrowed(&report, "Road", "Property2"), ["PO", "TPP"].into());
    assert_eq!(narrowed(&report, "House2", "Property1"), ["DC"].into());
}
