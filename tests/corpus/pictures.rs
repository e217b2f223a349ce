//! Reports and posters of real models and suites.

use std::fs;
use std::path::Path;

use crate::Test;
use crate::support::Folder;

pub const TESTS: &[Test] = &[
    ("the_posters_of_dano_have_10_roots_and_4054_nodes", dano_posters),
    ("the_report_of_the_published_example_has_its_figures", published_report),
];

fn dano_posters(corpus: &Path) {
    let folder = Folder::new();
    folder.copy(&corpus.join("d3web/dano-2051-cases.zip"), "cases.zip");
    folder.run("draw cases.zip --posters out").exits(0).says("10 pages");
    let read = |entry: fs::DirEntry| fs::read_to_string(entry.path()).unwrap();
    let all: String = fs::read_dir(folder.path("out")).unwrap().flatten().map(read).collect();
    assert_eq!(all.matches(r#"class="node""#).count(), 4_054);
    assert_eq!(all.matches(">case ").count(), 2_051);
}

fn published_report(corpus: &Path) {
    let folder = Folder::new();
    folder.copy(&corpus.join("models/published-example.yaml"), "model.yaml");
    let ran = folder.run("report model.yaml --target 32.65%").exits(0);
    ran.prints("of a possible 44%").prints("asked for has 2 new cases");
}
