//! `scentree draw`

use std::collections::BTreeMap;

use crate::support::{ECHO, Folder, project};
use crate::{HOSTILE, hostile, small};

/// The texts of each element of a class, joined by `|`.
fn groups(svg: &str, class: &str) -> Vec<String> {
    let svg = roxmltree::Document::parse(svg).unwrap();
    let texts = |group: roxmltree::Node| {
        let lines = group.descendants().filter(|it| it.has_tag_name("text"));
        lines.filter_map(|line| line.text()).collect::<Vec<_>>().join("|")
    };
    svg.descendants().filter(|it| it.attribute("class") == Some(class)).map(texts).collect()
}

/// The colour and width of each arrow of a DOT file, by the first line of its label.
fn pens(dot: &str) -> BTreeMap<String, (String, f64)> {
    let between = |line: &str, open, close| {
        line.split_once(open).unwrap().1.split(close).next().unwrap().to_owned()
    };
    let pen = |line| {
        let width = between(line, "penwidth=", ",").parse().unwrap();
        (between(line, "label=\"", "\\l"), (between(line, "color=\"", "\""), width))
    };
    dot.lines().filter(|line| line.contains(" -> ")).map(pen).collect()
}

/// The example of J. Baumeister, "Advanced Empirical Testing", Figure 2.
const FIGURE_2: &str = "\
cases:
  - id: one
    steps:
      - {findings: {q1: a11, q2: a21}, expect: {rs1: 10}}
      - {findings: {q3: a31, q4: a42}, expect: {rs1: 10, rs2: 20}}
  - id: two
    steps:
      - {findings: {q2: a21, q1: a11}, expect: {rs1: 10}}
      - {findings: {q3: a32, q4: a41}, expect: {rs1: 10, rs3: 5}}
  - id: three
    steps:
      - {findings: {q1: a12, q2: a21}, expect: {rs2: 10}}
      - {findings: {q3: a31, q4: a42}, expect: {rs2: 10, rs4: 5}}
";

#[test]
fn a_suite_is_the_ddtree_of_the_paper() {
    let folder = Folder::with("suite.yaml", FIGURE_2);
    folder.run("draw suite.yaml -o tree.svg").exits(0);
    let nodes = [
        "rs1: 10|? q3|? q4",
        "rs2: 20|rs1: 10|case one",
        "rs1: 10|rs3: 5|case two",
        "rs2: 10|? q3|? q4",
        "rs2: 10|rs4: 5|case three",
    ];
    assert_eq!(groups(&folder.read("tree.svg"), "node"), nodes);
    assert_eq!(groups(&folder.read("tree.svg"), "label")[2], "q3 = a32|q4 = a41");
}

#[test]
fn cases_that_expect_differently_share_no_node() {
    let folder = Folder::with("suite.yaml", &FIGURE_2.replacen("{rs1: 10}", "{rs1: 11}", 1));
    folder.run("draw suite.yaml -o tree.svg").exits(0).says("6 nodes");
}

#[cfg(unix)]
#[test]
fn arrows_show_results_and_reviews_by_more_than_colour() {
    let case = |id, last, expected| {
        let first = "{event: a, expect: [a]}";
        format!("  - {{id: {id}, steps: [{first}, {{event: {last}, expect: [{expected}]}}]}}\n")
    };
    let cases = [case("old", "b", "b"), case("new", "c", "c"), case("bad", "d", "x")].concat();
    let folder = Folder::with("suite.yaml", &format!("cases:\n{cases}"));
    folder.run_with("run suite.yaml -o results.json --cmd", &[ECHO]).exits(1);
    let draw = |flags: &str| {
        folder.run(&format!("draw suite.yaml --results results.json {flags} -o t.dot")).exits(0);
        pens(&folder.read("t.dot"))
    };
    let (green, red, grey, black) = ("#1a7f37", "#cf222e", "#8c959f", "#1b1f24");
    let run = draw("");
    assert_eq!([&run["✓ a"].0, &run["✓ b"].0, &run["✗ d"].0], [green, green, red]);
    assert!(run["✗ d"].1 > 2.0 * run["✓ b"].1);
    assert!(folder.read("t.dot").contains(r"✗ got d: established\l✗ got no x"));

    folder.run("review suite.yaml --accept old --accept bad").exits(0);
    let review = draw("--review");
    assert_eq!([&review["· b"].0, &review["c"].0, &review["✗ d"].0], [grey, black, red]);
    assert_eq!(review["a"].0, black);

    folder.edit("suite.yaml", "expect: [x]", "expect: [y]");
    assert_eq!(draw("")["d"].0, black);
    assert!(folder.read("t.dot").contains("results of 1 case are from before an edit"));
}

#[test]
fn a_tree_shows_its_numbers_and_the_chosen_path() {
    let folder = small();
    folder.run("draw model.yaml --cases 1 --assume d -o model.svg").exits(0);
    let labels = [
        "a|p 0.5, impact 40|share 20.00%, in case 1",
        "b|p 0.5, impact 120|share 30.00%, in case 1",
        "c|p 0.5, impact 20|share 5.00%",
        "✓ d|p 0.25, impact 100|share 25.00%, assumed",
        "e|p 0.2, impact 50|share 10.00%",
        "unknown|p 0.05, impact 200|share 10.00%",
    ];
    assert_eq!(groups(&folder.read("model.svg"), "label"), labels);
}

#[test]
fn a_state_model_has_a_box_a_state_and_intermediate_leaves_once_unfolded() {
    let model = "{start: s, states: {s: {events: [{event: go, to: t}]}, \
                 t: {utility: -5, stop: 0.25, events: [{event: back, to: s}]}}}";
    let folder = Folder::with("model.yaml", model);
    folder.run("draw model.yaml -o m.svg").exits(0);
    assert_eq!(groups(&folder.read("m.svg"), "node"), ["s", "t|utility -5|stops 25.00%"]);
    folder.run("draw model.yaml --measure importance -o m.svg").exits(0);
    assert_eq!(groups(&folder.read("m.svg"), "node")[2], "s|utility 0|↻ intermediate leaf");
}

#[test]
fn what_does_not_fit_is_summarised() {
    let folder = small();
    folder.run("draw model.yaml --max-nodes 3 -o model.svg").exits(0);
    // a, b and d are the heaviest; c is left under a, and e and the unknown class under the root.
    let summaries = groups(&folder.read("model.svg"), "node").join("\n");
    assert!(summaries.contains("1 more event|share 5.00%"), "{summaries}");
    assert!(summaries.contains("2 more events|share 20.00%"), "{summaries}");
}

#[test]
fn posters_split_at_the_roots_or_at_a_size_and_leave_no_older_page() {
    let folder = Folder::with("suite.yaml", FIGURE_2);
    folder.edit(
        "suite.yaml",
        "  - id: three",
        "      - {event: x}\n      - {event: y}\n  - id: three",
    );
    folder.run("draw suite.yaml --posters out --max-nodes 3").exits(0).says("3 pages");
    let first = groups(&folder.read("out/page-1.svg"), "node");
    assert_eq!(first, ["rs1: 10|? q3|? q4", "rs2: 20|rs1: 10|case one", "→ page 2"]);
    assert!(folder.read("out/page-2.svg").contains("Continues page 1, after: q1 = a11"));
    assert!(folder.read("out/index.html").contains(r#"href="page-3.svg""#));

    folder.run("draw suite.yaml --posters out").exits(0).says("2 pages");
    assert_eq!(groups(&folder.read("out/page-1.svg"), "node").len(), 5);
    assert!(!folder.path("out/page-3.svg").exists());
    folder.edit("out/page-2.svg", "rs4", "rs4, checked");
    folder.run("draw suite.yaml --posters out").exits(2).says("it was edited");
}

#[test]
fn any_name_stays_text_in_svg() {
    let folder = hostile();
    folder.run("draw model.json -o model.svg").exits(0);
    let labels = groups(&folder.read("model.svg"), "label");
    for name in HOSTILE {
        assert!(labels.iter().any(|label| label.starts_with(&format!("{name}|"))), "{labels:?}");
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn any_name_stays_text_for_graphviz() {
    let folder = hostile();
    folder.run("draw model.json -o model.dot").exits(0);
    let mut dot = std::process::Command::new("dot");
    let drawn = dot.arg("-Tsvg").arg(folder.path("model.dot")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&drawn.stderr), "");
    let svg = String::from_utf8(drawn.stdout).unwrap();
    let labels = groups(&svg[svg.find("<svg").unwrap()..], "edge");
    assert_eq!(labels.len(), HOSTILE.len());
    for name in HOSTILE {
        assert!(labels.iter().any(|label| label.starts_with(&format!("{name}|"))), "{labels:?}");
    }
}

#[test]
fn flags_that_do_not_fit_the_file_are_refused() {
    let folder = small();
    folder.write("suite.yaml", FIGURE_2);
    folder.run("draw model.yaml -o model.png").exits(2).says("`.svg`, `.dot`");
    folder.run("draw model.yaml --review -o a.svg").exits(2).says("only for drawing a suite");
    folder.run("draw suite.yaml --target 50% -o a.svg").exits(2).says("only for drawing a model");
    folder.run("draw suite.yaml --review none.yaml -o a.svg").exits(2).says("none.yaml");
    folder.run_with("draw -o a.svg", &[&project("examples/rules/plant.yaml")]).exits(2);
}
