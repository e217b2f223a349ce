//! What particular runners put into JUnit reports, and what scentree puts into its own.

use serde_json::json;

use crate::support::{Folder, Ran, assert_near};

const MODEL: &str = "measure: risk
root:
  events:
    - {event: lend, probability: 0.75, impact: 1}
    - {event: renew, probability: 0.25, impact: 1}
";

fn status(report: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::with("model.yaml", MODEL);
    folder.write("map.yaml", "lends: [lend]\nrenews: [renew]");
    folder.write("junit.xml", report);
    folder.run("status model.yaml --junit junit.xml --map map.yaml --format json").exits(0)
}

/// `lends` is clean, and `renews` has the `body`.
fn suite(totals: &str, body: &str) -> String {
    format!(
        "<testsuite name='desk' {totals}><testcase name='lends'/>\n\
         <testcase name='renews'>{body}</testcase></testsuite>"
    )
}

#[track_caller]
fn assert_earns(body: &str, [passed, failed]: [f64; 2]) {
    let status = status(suite("", body)).json();
    assert_near(&status["confidence"], passed);
    assert_near(&status["failed"], failed);
}

#[test]
fn a_test_that_playwright_expects_to_fail_earns_nothing() {
    let marked = |name| format!("<properties><property name='{name}' value=''/></properties>");
    assert_earns(&marked("fail"), [0.75, 0.0]);
    assert_earns(&marked("slow"), [1.0, 0.0]);
    assert_earns(&(marked("fail") + "<failure message='Expected to fail'/>"), [0.75, 0.25]);
}

#[test]
fn a_failing_todo_of_node_is_skipped() {
    assert_earns("<skipped type='todo'/><failure/>", [0.75, 0.0]);
    assert_earns("<skipped type='pytest.skip'/><error message='in teardown'/>", [0.75, 0.25]);
}

#[test]
fn a_report_that_may_hide_a_bad_result_gets_a_warning() {
    let within = |root, suite| format!("<testsuites {root}>{suite}</testsuites>");
    let jest = |totals, body| within("name='jest tests'", suite(totals, body));
    let retried = "<system-out>[[ATTACHMENT|out/renews/error-context.md]]</system-out>";
    for (report, warning) in [
        (jest("tests='1'", ""), "`desk` counts 1 test, but lists 2"),
        (jest("tests='1' skipped='1'", "<skipped/>"), "counts 1 test, but lists 2"),
        (suite("tests='1'", ""), "counts 1 test, but lists 2"),
        (suite("tests='2' failures='1'", ""), "`desk` counts 1 failure, but lists none"),
        (suite("failures='1' errors='1'", "<failure/>"), "counts 2 failures, but lists 1"),
        (within("errors='1'", suite("errors='0'", "")), "counts 1 failure, but lists none"),
        (suite("", retried), "`renews` is listed as passed, but seems to have needed a retry"),
    ] {
        status(report).says(warning).says("junit.xml:");
    }
}

#[test]
fn totals_that_have_a_harmless_cause_get_no_warning() {
    for (totals, body) in [
        ("tests='1'", "<skipped/>"),
        ("tests='2'", "</testcase><testcase name='renews'>"),
        ("tests='9'", ""),
        ("tests='2' failures='1'", "<flakyFailure/>"),
        ("tests='2' failures='1' errors='1'", "<failure/><error/>"),
    ] {
        let said = status(suite(totals, body)).err;
        assert!(!said.contains("but lists"), "{totals}: {said}");
    }
}

#[test]
fn output_may_have_characters_that_xml_forbids() {
    let odd =
        ["\0", "\u{1b}[1m", "\u{c}", "\u{fffe}\u{ffff}", "&#27;", "&#x0;", "&#55357;&#56832;"];
    for text in odd {
        assert_earns(&format!("<system-out>{text}<![CDATA[{text}]]></system-out>"), [1.0, 0.0]);
    }
    let report = suite("", "<system-out>\u{1b}&#8;</system-out>").replace("renews", "r&#101;news");
    let wide: Vec<_> = report.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_near(&status(wide).json()["confidence"], 1.0);
}

#[test]
fn a_written_report_is_well_formed_whatever_was_said() {
    let odd = "a\u{fffe}b\u{ffff}c\u{1}";
    let step = json!({"event": odd, "output": {"equals": odd}});
    let folder =
        Folder::with("s.json", &json!({"cases": [{"id": odd, "steps": [step]}]}).to_string());
    let answer = r#"while read -r line; do printf '%s\n' '{"output": "\uffff"}'; done"#;
    folder.run_with("run s.json --junit-out out.xml --cmd", &[answer]).exits(1);
    let report = folder.read("out.xml");
    let document = roxmltree::Document::parse(&report).unwrap();
    assert_eq!(document.descendants().filter(|it| it.has_tag_name("failure")).count(), 1);
}

#[test]
fn no_two_scenarios_share_a_tag() {
    let cases = ["pay now", "pay-now", "Pay/now", "支払う", "返す"]
        .map(|id| json!({"id": id, "steps": [{"event": "pay"}]}));
    let folder = Folder::with("s.json", &json!({"cases": cases}).to_string());
    folder.run("export s.json -o s.feature").exits(0);
    let feature = folder.read("s.feature").to_lowercase();
    let tags = feature.lines().filter(|line| line.starts_with("  @"));
    assert_eq!(tags.collect::<std::collections::HashSet<_>>().len(), 5);
}
