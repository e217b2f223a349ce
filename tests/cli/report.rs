//! `scentree report`

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};

use crate::support::{ECHO, Folder, SCENTREE, assert_near, column, project};
use crate::{HOSTILE, hostile, small};

/// Earlier a, b and d passed. Now a and e pass, b fails, and d was not run.
#[cfg(unix)]
fn with_two_runs() -> Folder {
    let folder = small();
    folder.run_with("run model.yaml --must b --must d -o old.json --cmd", &[ECHO]).exits(0);
    let broken = format!("sed -u 's/\"b\"/\"x\"/' | {{ {ECHO}; }}");
    folder.run_with("run model.yaml --must b --must e -o new.json --cmd", &[&broken]).exits(1);
    folder
}

fn document(folder: &Folder, flags: &str) -> Value {
    folder.run(&format!("report model.yaml {flags} -o report.json")).exits(0);
    serde_json::from_str(&folder.read("report.json")).unwrap()
}

fn sheet(folder: &Folder, name: &str) -> Vec<Vec<Data>> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(folder.path("report.xlsx")).unwrap();
    assert!(workbook.worksheet_formula(name).unwrap().used_cells().next().is_none());
    workbook.worksheet_range(name).unwrap().rows().map(<[_]>::to_vec).collect()
}

#[cfg(unix)]
#[test]
fn the_page_has_its_parts_in_order_and_needs_no_other_file() {
    let folder = with_two_runs();
    folder.run("report model.yaml --results new.json --target 55% -o report.html").exits(0);
    let page = folder.read("report.html");
    let mut rest = &*page;
    for text in [
        "Not ready to release: 1 event fails.",
        "The failure is “b” after “a”, in deep. The test expected b, but got x.",
        "The confidence is 30% (",
        "passed 30%. failed 30%. untested 30%. unknown 10%. \"",
        "not the chance that the system has no faults",
        r#"<hr class="details">"#,
        "Mend or test",
        "Confidence (the axis starts at 20%)",
        "Ceiling: 90%",
        "Today: 30%",
        "Target: 55%",
        "Knee: 55%",
        "has 1 new case (17 minutes), and brings the confidence to 55% before any mending.",
        "Confidence by tag",
        "Heaviest untested events",
        "How far to trust the figure",
        "Assumptions",
        r#"<div class="box is-failed">"#,
    ] {
        rest = rest.split_once(text).unwrap_or_else(|| panic!("no `{text}` in its place")).1;
    }
    assert!(!page.contains(" src=") && page.matches("href=").count() == 1);
}

#[cfg(unix)]
#[test]
fn a_baseline_shows_what_was_gained_lost_and_broken() {
    let report = document(&with_two_runs(), "--results new.json --baseline old.json");
    assert_near(&report["changes"]["confidence_before"], 0.75);
    for (change, event, share) in [("gained", "e", 0.1), ("lost", "d", 0.25), ("broken", "b", 0.3)]
    {
        assert_eq!(report["changes"][change]["events"], json!([event]));
        assert_near(&report["changes"][change]["share"], share);
    }
}

#[cfg(unix)]
#[test]
fn a_baseline_of_another_model_is_not_taken_for_nothing_tested() {
    let folder = with_two_runs();
    folder.write("other.yaml", "{measure: risk, root: {events: [{event: x}]}}");
    let ran = folder.run("report other.yaml --baseline old.json").exits(0);
    ran.says("in the baseline").prints("In the baseline, ");
}

#[test]
fn the_headline_tells_what_is_assumed_or_only_written_from_what_passed() {
    let folder = small();
    folder.run("plan model.yaml --must e -o suite.yaml").exits(0);
    let ran = folder.run("report model.yaml --assume d --suite suite.yaml").exits(0);
    ran.prints("It includes 25 points that no test has earned.")
        .prints("that exist brings the confidence to 35%");
}

#[test]
fn each_tag_has_the_share_of_its_own_weight_that_passed() {
    let tags = &document(&small(), "--assume b")["tags"];
    assert_eq!(column(tags, "tag"), json!(["deep", "rare"]));
    assert_near(&tags[0]["share"], 0.35);
    assert_near(&tags[0]["confidence"], 30.0 / 35.0);
    assert_near(&tags[1]["confidence"], 0.0);
}

#[cfg(unix)]
#[test]
fn a_target_out_of_reach_exits_with_4_and_still_has_its_report() {
    let folder = with_two_runs();
    folder.run("report model.yaml --results new.json --target 80% -o r.md").exits(4);
    let summary = folder.read("r.md");
    assert!(summary.contains("no plan reaches 80.00%") && summary.contains("confidence to 60%"));
}

#[cfg(unix)]
#[test]
fn the_assumptions_name_defaults_unknown_stakes_and_stale_results() {
    let folder = with_two_runs();
    folder.edit("model.yaml", "expect: [e]", "expect: [f]");
    folder.edit("model.yaml", ", impact: 200", "");
    folder.edit("model.yaml", "cost: {case: 10, step: 2, write: 5, unit: min}\n", "");
    let assumptions = document(&folder, "--results new.json")["assumptions"].to_string();
    for text in ["costs are the default", "that of the largest sibling", "is stale: `e`"] {
        assert!(assumptions.contains(text), "{assumptions}");
    }
}

#[test]
fn the_workbook_has_real_numbers_and_a_chart() {
    let folder = small();
    folder.run("report model.yaml --assume d --target max -o report.xlsx").exits(0);
    let summary = sheet(&folder, "Summary");
    assert_eq!(summary.iter().find(|row| row[0] == "passed").unwrap()[1], 0.25);
    // The cheapest way to everything: a and b for 24, c for 19 and e for 17.
    let curve = sheet(&folder, "What more would cost");
    assert!(curve.iter().any(|row| row[0] == 3.0 && row[1] == 60.0 && row[2] == 0.9), "{curve:?}");
    let file = std::fs::File::open(folder.path("report.xlsx")).unwrap();
    assert!(zip::ZipArchive::new(file).unwrap().by_name("xl/charts/chart1.xml").is_ok());
}

#[test]
fn any_name_stays_text_in_every_format() {
    let folder = hostile();
    folder.run("report model.json -o report.html -o report.md -o report.xlsx").exits(0);
    let (page, summary) = (folder.read("report.html"), folder.read("report.md"));
    assert_eq!(page.matches("<script").count(), 2);
    assert!(page.contains("<b>&lt;script&gt;</b>") && page.contains("<b>日本語</b>"));
    for row in ["| &lt;script&gt; |", r#"| "\]; x |"#, "| =SUM(A1) |", r"| a\|\`b\`\\N |"] {
        assert!(summary.contains(row), "no `{row}` in {summary}");
    }
    let tags = sheet(&folder, "Confidence by tag");
    assert!(HOSTILE.iter().all(|&name| tags.iter().any(|row| row[0] == name)), "{tags:?}");
    folder.run("score model.json --format csv").exits(0).prints("\n'=SUM(A1),");
}

#[test]
fn a_report_replaces_its_own_file_and_no_other() {
    let folder = small();
    for name in ["r.html", "r.md", "r.xlsx", "r.json"] {
        folder.run_with("report model.yaml -o", &[name]).exits(0);
        folder.run_with("report model.yaml --assume a -o", &[name]).exits(0);
        folder.write(name, "my notes");
        folder.run_with("report model.yaml -o", &[name]).exits(2).says("--force");
        folder.run_with("report model.yaml --force -o", &[name]).exits(0);
    }
    folder.edit("r.md", "Assumptions", "Assumptions, agreed");
    folder.run("report model.yaml -o r.md").exits(2).says("it was edited");
    folder.run("report model.yaml -o r.pdf").exits(2).says("`.html`, `.xlsx`");
}

#[test]
fn the_report_of_100_000_nodes_stays_under_5_mb_and_says_how() {
    let node = |id: usize| {
        let parent = (id / 8).checked_sub(1).map(|parent| parent.to_string());
        let (name, tags) = (format!("{id} {}", "<&> ".repeat(15)), [format!("R{}", id % 3_000)]);
        json!({"id": id, "parent": parent, "event": name, "impact": 1 + id % 97, "tags": tags})
    };
    let model =
        json!({"measure": "risk", "root": {}, "nodes": Vec::from_iter((0..100_000).map(node))});
    let folder = Folder::with("model.json", &model.to_string());
    folder.run("report model.json --cases 50 -o report.html").exits(0);
    let page = folder.read("report.html");
    assert!(page.len() < 5_000_000, "{}", page.len());
    assert!(page.contains("Of the 100000 events, 98000 in light or deep branches are summarised."));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Chromium, LibreOffice, playwright and openpyxl"]
fn a_browser_and_another_workbook_reader_agree() {
    let (folder, names) = (with_two_runs(), hostile());
    folder.copy(&names.path("model.json"), "names.json");
    folder.copy(project("models/web-shop.yaml").as_ref(), "shop.yaml");
    for name in ["scentree.yaml", "model.yaml", "shop.py"] {
        folder.copy(
            project(&format!("examples/briefing/{name}")).as_ref(),
            &format!("briefing/{name}"),
        );
    }
    for (words, code) in [
        ("plan --budget 2d", 0),
        ("run --build 1", 0),
        ("snapshot first", 0),
        ("plan", 0),
        ("run --build 2", 1),
    ] {
        folder.run(&format!("{words} --project briefing")).exits(code);
    }
    for command in [
        "report model.yaml --results new.json --baseline old.json -o report.html -o report.xlsx",
        "report --project briefing -o briefing.html",
        "report names.json -o names.html",
        "draw names.json -o names.svg",
        "draw shop.yaml --target 70% -o shop.svg",
        "plan model.yaml --target max -o suite.yaml",
        "draw suite.yaml --results new.json --review --posters .",
    ] {
        folder.run(command).exits(0);
    }
    let mut pytest = std::process::Command::new("python3");
    pytest.args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", &project("tests/pages")]);
    crate::support::Ran::from(
        pytest.env("PAGES", folder.path("")).env("SCENTREE", SCENTREE).output().unwrap(),
    )
    .exits(0);
    // openpyxl has saved the workbook, as a person's spreadsheet would.
    folder.run("report model.yaml -o report.xlsx").exits(2).says("it was edited");
}
