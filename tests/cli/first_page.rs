//! The report's first page, on the model of `money.rs`.

#![cfg(unix)]

use serde_json::{Value, json};

use crate::money::{failing, shop};
use crate::support::{ECHO, Folder, assert_near, column};

fn first_page(folder: &Folder, flags: &str) -> String {
    folder.run(&format!("report {flags} -o r.md -o r.json")).exits(0);
    folder.read("r.md").split_once("<details>").unwrap().0.to_owned()
}

#[track_caller]
fn assert_says(page: &str, sentences: &[&str]) {
    sentences.iter().for_each(|it| assert!(page.contains(it), "no `{it}` in:\n{page}"));
}

fn document(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("r.json")).unwrap()
}

fn in_a_project(folder: Folder, done: &str) -> Folder {
    let project = json!({"model": "model.yaml", "system": {"cmd": ECHO}});
    folder.write(
        "scentree.yaml",
        project.to_string().replacen('{', &format!("{{done: {{{done}}}, "), 1),
    );
    folder
}

#[test]
fn a_failure_heads_the_page_and_mending_is_set_beside_testing() {
    let folder = in_a_project(failing(), "confidence: 80%, tags: {rare: 100%}, failed: 0");
    folder.edit(
        "model.yaml",
        "      event: a\n",
        "      event: a\n      description: It greets by name.\n",
    );
    folder.run("evidence add results.json --build 7").exits(0);
    assert_says(
        &first_page(&folder, ""),
        &[
            ", for build 7.",
            "❌ **Not ready to release: no criterion is met.**",
            "The failure is “a”. The model says: “It greets by name”. The test expected a, but got x.",
            "✗ Not met: The confidence in rare is 0%, and must reach 100%.",
            "The exposure is 75,000 EUR per month",
            "deep (35,000 EUR), a (20,000 EUR) and rare (10,000 EUR)",
            "The expected loss is 21,100 EUR per month",
            "Mend first. That adds 20 points of confidence and saves an expected 20,000 EUR per month.",
            "lets tests reach another 35 points, with an exposure of 35,000 EUR per month.",
            "Writing every possible case adds 10 points and saves an expected 200 EUR per month.",
            "Mend the failure, then write 1 new case (17 minutes). If all pass, the confidence is 55%. Plan again",
        ],
    );
    let report = document(&folder);
    assert_eq!(
        [&report["ready"], &report["recommendation"]["basis"]],
        [&json!(false), &json!("criteria")]
    );
    assert_near(&report["failures"][0]["blocks"], 0.35);
    assert_near(&report["failures"][0]["expected_loss"], 20_000.0);
}

#[test]
fn in_a_state_model_a_failure_blocks_only_what_has_no_other_way() {
    // x and y each lead to t, and only z leads to u. The weights are 1, 1, 2, 4 and 8.
    let model = "{start: s, states: {end: {},
      s: {events: [{event: x, count: 1, impact: 3, to: t, expect: [no]}, {event: y, count: 1, impact: 3, to: t},
                   {event: z, count: 1, impact: 6, to: u, expect: [no]}]},
      t: {events: [{event: v, impact: 6, to: end}]}, u: {events: [{event: w, impact: 24, to: end}]}}}";
    let folder = Folder::with("model.yaml", model);
    folder
        .run_with("run model.yaml --must s/x --must s/z --max-steps 1 -o r0.json --cmd", &[ECHO])
        .exits(1);
    first_page(&folder, "model.yaml --results r0.json");
    let failures = &document(&folder)["failures"];
    assert_eq!(column(failures, "id"), json!(["s/z", "s/x"]));
    assert_near(&failures[0]["blocks"], 0.5);
    assert_near(&failures[1]["blocks"], 0.0);
}

#[test]
fn the_verdict_is_green_only_with_criteria_passes_and_no_failure() {
    let folder = in_a_project(shop(), "failed: 0");
    assert_says(
        &first_page(&folder, ""),
        &["❌ **Not ready to release: nothing has been tested yet."],
    );
    let folder = in_a_project(failing(), "confidence: 25%");
    let page = first_page(&folder, "--results results.json");
    assert_says(
        &page,
        &["⚠️ **The criteria are met, but 1 event fails.", "It remains to mend the failure."],
    );
    assert_says(
        &first_page(&folder, "model.yaml --results results.json"),
        &["❌ **Not ready to release: 1 event fails."],
    );

    let folder = in_a_project(shop(), "confidence: 75%");
    folder.run_with("run model.yaml --must d -o results.json --cmd", &[ECHO]).exits(0);
    assert_says(
        &first_page(&folder, "model.yaml --results results.json"),
        &["⚠️ **No test fails, but no criteria"],
    );
    assert_says(
        &first_page(&folder, "--results results.json --assume b"),
        &["⚠️ **The criteria are met only with"],
    );
    folder.run("plan").exits(0);
    folder.run("run").exits(0);
    assert_says(
        &first_page(&folder, ""),
        &["✅ **Ready to release", "Stop testing, since the criteria are met."],
    );
    assert_eq!(document(&folder)["ready"], true);
}

#[test]
fn the_recommendation_goes_by_the_criteria_else_break_even_else_the_knee() {
    let folder = in_a_project(shop(), "confidence: 50%");
    let advice = |flags: &str| {
        first_page(&folder, flags);
        let advice = &document(&folder)["recommendation"];
        json!([advice["basis"], advice["cases"], advice["cost"]])
    };
    assert_eq!(advice(""), json!(["criteria", 1, 24.0]));
    assert_eq!(advice("--budget 2d"), json!(["criteria", 1, 24.0]));
    assert_eq!(advice("model.yaml"), json!(["break_even", 3, 58.0]));
    folder.edit("model.yaml", "fault_rate: 2%\n", "");
    assert_eq!(advice("model.yaml"), json!(["knee", 2, 41.0]));
    // 36 minutes for 15 points, against 41 for 75.
    assert_says(
        &first_page(&folder, "model.yaml"),
        &[
            "each further point of confidence costs 4.4 times as much",
            "1 more day (600 EUR) brings the confidence to 85% and the exposure to 15,000 EUR, by testing deep, d, a and rare.",
            "New cases reach at most 90%, with 4 new cases (1.3 days).",
        ],
    );
    folder.edit("scentree.yaml", "50%", "95%");
    assert_says(
        &first_page(&folder, ""),
        &["No testing can meet the criteria, since only 90% can be tested."],
    );
}

#[test]
fn the_trend_tells_passes_failures_expiry_and_scope_apart() {
    let folder = in_a_project(shop(), "");
    let run = |flags: &str, command: &str| {
        folder.run_with(
            &format!("run model.yaml --max-steps 1 {flags} -o r0.json --cmd"),
            &[command],
        );
        folder.run("evidence add r0.json").exits(0);
    };
    run("--must a --must d", ECHO);
    folder.run("snapshot sprint-1").exits(0);
    folder.run("evidence expire d --why rewritten").exits(0);
    run("--must a --must e", &format!("sed -u 's/\"a\"/\"x\"/' | {{ {ECHO}; }}"));
    // The total doubles, so each old share halves.
    folder.edit("model.yaml", "impact: 200", "impact: 2200");
    let sentence = "the confidence has fallen from 45% to 5%. New passes added 5 points, new failures \
                    took 10 points, expired evidence took 13 points and new scope took 23 points.";
    assert_says(&first_page(&folder, ""), &["Since sprint-1 on ", sentence]);
    // A snapshot of today is not last time.
    folder.run("snapshot sprint-2").exits(0);
    assert_says(&first_page(&folder, ""), &["Since sprint-1 on ", sentence]);
}

#[test]
fn the_summary_fits_a_comment_and_notifies_nobody() {
    let event = |id| json!({"event": format!("@team {id} {}", "<&>".repeat(200)), "tags": [format!("{id}{}", "&".repeat(500))]});
    let model = json!({"measure": "risk", "root": {"events": Vec::from_iter((0..100).map(event))}});
    let folder = Folder::with("model.json", &model.to_string());
    folder.run("report model.json -o r.md").exits(0);
    let summary = folder.read("r.md");
    assert!(summary.len() < 65_536 && summary.ends_with("</details>\n"), "{}", summary.len());
    assert!(summary.contains("does not fit a comment") && !summary.contains("@team"));
}

#[test]
fn nothing_is_green_by_a_what_if_or_a_mere_retry_and_nothing_hides_behind_old_passes() {
    let folder = in_a_project(shop(), "confidence: 25%");
    let run = |flags: &str, command: &str| {
        folder.run_with(&format!("run model.yaml --must d {flags} -o r0.json --cmd"), &[command]);
        folder.run("evidence add r0.json").exits(0);
    };
    run("--must e --build 1", ECHO);
    run("--build 2", "while read -r line; do echo '{}'; done");
    run("--build 2", ECHO);
    assert_says(
        &first_page(&folder, ""),
        &[
            "⚠️ **The criteria are met, but a failure went away without a new build.",
            "It includes 10 points from tests of earlier builds.",
            "25% rests on events that failed and then passed on one and the same build: `d`",
        ],
    );
    run("--build 3", ECHO);
    assert_says(&first_page(&folder, ""), &["✅"]);
    folder.run_with("report -o r.md --what-if", &["d impact*2"]).exits(0);
    assert_says(&folder.read("r.md"), &["⚠️ **A what-if gives no verdict."]);

    folder.run("evidence expire all --why rewritten").exits(0);
    let curve = folder.run("tradeoff").exits(0);
    curve.prints("Until then the confidence is 0.00%, and the exposure 100,000 EUR per month.");
    folder.edit("model.yaml", " impact: 100,", "");
    assert_says(&first_page(&folder, ""), &["no impact, and so count for almost nothing: `d`"]);
}

#[test]
fn the_page_owns_up_to_grave_gaps_missing_checks_and_edits_without_a_retest() {
    // The weights are 94, 5 and 1.
    let model = "measure: risk\nroot:\n  events:
    - {event: a, count: 940, impact: 1, expect: [a]}
    - {event: b, count: 1, impact: 50, expect: [wrong]}
    - {event: c, count: 10, impact: 1}";
    let folder = in_a_project(Folder::with("model.yaml", model), "confidence: 80%, failed: 0");
    folder.run("plan").exits(0);
    folder.run("run --build 1").exits(0);
    assert_says(
        &first_page(&folder, ""),
        &["✅", "no test has passed for “b”, which has the highest stake."],
    );
    folder.run("plan --must b").exits(0);
    folder.run("run --build 2").exits(1);
    folder.edit("model.yaml", "[wrong]", "[b]");
    assert_says(&first_page(&folder, ""), &["but some events were edited and not tested again"]);

    let folder = in_a_project(Folder::with("model.yaml", model), "confidence: 100%");
    assert_says(
        &first_page(&folder, ""),
        &["the confidence is 99%, and 100% once every step has a check"],
    );
    folder.run("plan").says("no check is known for `c`");
}
