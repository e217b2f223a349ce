//! `scentree schema`

use std::process::Command;

use crate::support::{ECHO, Folder, Ran, project};

#[test]
fn a_schema_has_the_definitions_that_it_refers_to() {
    let schema = Folder::new().run("schema suite").exits(0).json();
    assert_eq!(schema["required"][0], "cases");
    assert!(schema["definitions"]["expect"].is_object());
    assert!(schema["definitions"].get("event").is_none());
}

#[test]
#[ignore = "needs pytest and jsonschema"]
fn the_schemas_take_every_shipped_and_written_file_and_no_misspelt_key() {
    let folder = Folder::new();
    for (words, file) in [
        ("init model.yaml", None),
        ("plan model.yaml --target max -o suite.yaml", None),
        ("review suite.yaml --accept-all --by QA --note fine", None),
        ("learn -o learned.yaml", Some("examples/logs/january.csv")),
        ("import -o goal-model.yaml", Some("examples/goals/atm/atm.xml")),
        ("import -o tree.yaml", Some("examples/existing/tree.csv")),
        ("import -o walker.yaml", Some("examples/graphwalker/locker.json")),
        ("analyze -o background.yaml", Some("examples/robustness/cases.yaml")),
        ("explore -o all.json --model-out all.yaml --rules", Some("examples/rules/plant.yaml")),
        ("boundary tests --level intent -o rooms.yaml", Some("examples/boundary/warm-room.yaml")),
    ] {
        let file = file.map(project);
        folder.run_with(words, file.as_deref().as_slice()).exits(0);
    }
    folder.run_with("run suite.yaml --repeat 2 -o results.json --cmd", &[ECHO]).exits(1);
    let mut pytest = Command::new("python3");
    pytest.args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", &project("tests/schemas")]);
    pytest.env("WRITTEN", folder.path("")).env("SCENTREE", crate::support::SCENTREE);
    Ran::from(pytest.output().unwrap()).exits(0);
}
