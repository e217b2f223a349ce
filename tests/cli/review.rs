//! `scentree review`

use serde_json::json;

use crate::support::{Folder, column};

const SUITE: &str = "\
cases:
  - {id: flat, steps: [{findings: {lights: dim, age: 3}, expect: [battery], unreviewed: true}]}
  - {id: dry, steps: [{findings: {fuel: none}, expect: [tank]}]}
  - {id: fine, steps: [{event: start, expect: {}}]}
";

fn standings(folder: &Folder) -> serde_json::Value {
    let cases = &folder.json("review suite.yaml")["cases"];
    json!([column(cases, "id"), column(cases, "review")])
}

#[test]
fn decisions_are_kept_beside_the_suite_which_is_not_touched() {
    let folder = Folder::with("suite.yaml", SUITE);
    folder
        .run("review suite.yaml")
        .exits(0)
        .prints("Case flat (new)")
        .prints("battery: established");
    assert!(!folder.path("suite.review.yaml").exists());
    folder.run("review suite.yaml --accept flat --by QA").exits(0).prints("1 of 3 cases");
    folder.run_with("review suite.yaml --reject dry --note", &["#1: ask first"]).exits(0);
    assert_eq!(standings(&folder), json!([["dry", "fine"], ["rejected", "new"]]));
    folder.run("review suite.yaml").prints("Note: #1: ask first");
    folder.run("check suite.review.yaml").exits(0).prints("2 decisions");
    assert_eq!(folder.read("suite.yaml"), SUITE);

    folder.run("review suite.yaml --accept-all --fail-under 100%").exits(1).says("66.67%");
    assert_eq!(standings(&folder), json!([["dry"], ["rejected"]]));
    folder.run("review suite.yaml --accept dry --fail-under 100%").exits(0);
}

#[test]
fn the_file_does_not_depend_on_the_order_of_decisions() {
    let [first, second] = [["flat", "dry"], ["dry", "flat"]].map(|ids| {
        let folder = Folder::with("suite.yaml", SUITE);
        for id in ids {
            folder.run_with("review suite.yaml --accept", &[id]).exits(0);
        }
        folder.read("suite.review.yaml")
    });
    assert_eq!(first, second);
}

#[test]
fn an_edit_withdraws_the_sign_off_and_a_new_layout_does_not() {
    let edits = [
        ("age: 3", "age: 4", true),
        ("[battery]", "{battery: suggested}", true),
        ("unreviewed: true", "output: {contains: flat}", true),
        ("id: flat,", "id: flat, description: in winter,", true),
        ("true}]", "true}, {event: retry}]", true),
        ("lights: dim, age: 3", "age: 3,   lights: 'dim'", false),
        (", unreviewed: true", "", false),
    ];
    for (old, new, withdraws) in edits {
        let folder = Folder::with("suite.yaml", SUITE);
        folder.run("review suite.yaml --accept-all").exits(0);
        folder.edit("suite.yaml", old, new);
        let expected = if withdraws { json!([["flat"], ["edited"]]) } else { json!([[], []]) };
        assert_eq!(standings(&folder), expected, "{new}");
    }
}

#[test]
fn a_mistake_records_nothing_and_loses_nothing() {
    let folder = Folder::with("suite.yaml", SUITE);
    folder
        .run("review suite.yaml --accept dry --accept flatt")
        .exits(2)
        .says("did you mean `flat`?");
    folder.run("review suite.yaml --reject dry").exits(2).says("--note");
    folder.run("review suite.yaml --accept dry --reject dry --note x").exits(2).says("both");
    folder.run("review suite.yaml --accept dry --review suite.yaml").exits(2);
    assert!(!folder.path("suite.review.yaml").exists());

    folder.run("review suite.yaml --accept dry").exits(0);
    folder.edit("suite.review.yaml", "reviews:", "# ask the workshop\nreviews:");
    folder.run("review suite.yaml --accept fine").exits(2).says("comments would be lost");
    folder.edit("suite.review.yaml", "accepted", "acepted");
    folder.run("review suite.yaml").exits(2).says("suite.review.yaml:5:");
}

#[test]
fn recorded_checks_are_unreviewed_until_signed_off_even_through_a_model() {
    let folder = Folder::with_example("rules");
    folder.run("explore --rules plant.yaml -o all.json --model-out tree.json").exits(0);
    folder.run("plan tree.json --cases 1 -o suite.yaml").exits(0);
    let unreviewed = || folder.json("run suite.yaml --rules plant.yaml")["unreviewed_steps"].take();
    assert_eq!(unreviewed(), folder.read("suite.yaml").matches("- event:").count());
    folder.run("review suite.yaml --accept-all").exits(0);
    assert_eq!(unreviewed(), 0);
}

#[test]
fn a_rejection_outlasts_an_edit_until_the_case_is_accepted_by_name() {
    let folder = Folder::with("suite.yaml", SUITE);
    folder.run("review suite.yaml --reject dry --note why --by Ann").exits(0);
    folder.edit("suite.yaml", "fuel: none", "fuel: low");
    folder.run("review suite.yaml --accept-all").exits(0);
    folder.run("review suite.yaml").prints("Rejected by Ann, before an edit. Note: why");
    let row = "dry,edited,Ann,why,1. fuel = low (expect tank: established)";
    folder.run("review suite.yaml --format csv").prints(row);
}

#[test]
#[cfg(unix)]
fn decisions_made_at_once_are_all_kept() {
    let folder = Folder::with("s.yaml", &format!("cases:{}", "\n- steps: [{event: a}]".repeat(8)));
    std::thread::scope(|scope| {
        for case in 1..=8 {
            let folder = &folder;
            scope
                .spawn(move || folder.run(&format!("review s.yaml --accept case-{case}")).exits(0));
        }
    });
    assert_eq!(folder.json("review s.yaml")["accepted"], 8);
}
