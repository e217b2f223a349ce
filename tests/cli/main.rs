//! The commands, run as a user runs them. Each has a file.

#[path = "../support/mod.rs"]
mod support;

mod analyze;
mod boundary;
mod check;
mod checks;
mod choosing;
mod d3web;
mod draw;
mod examples;
mod explore;
mod export;
mod first_page;
mod goals;
mod graphwalker;
mod graphwalker_runs;
mod help;
mod http;
mod import;
mod init;
mod judging;
mod junit;
mod junit_dialects;
mod learn;
mod limits;
mod logs;
mod long_runs;
mod lost_work;
mod manual;
mod manual_tests;
mod many_situations;
mod money;
mod plan;
mod project;
mod report;
mod review;
mod rules_of_evidence;
mod run;
mod schema;
mod score;
mod sensitivity;
mod spreadsheet;
mod status;
mod strength;
mod torture;
mod tradeoff;
mod unearned;
mod usage;
mod variables;

/// A tree whose figures can be checked by hand. The weights are a 20, b 30, c 5, d 25, e 10 and
/// the unknown class 10, which sum to 100.
const SMALL: &str = "\
measure: risk
cost: {case: 10, step: 2, write: 5, unit: min}
root:
  events:
    - id: a
      event: a
      probability: 0.5
      impact: 40
      expect: [a]
      events:
        - {id: b, event: b, probability: 0.5, impact: 120, expect: [b], tags: [deep]}
        - {id: c, event: c, probability: 0.5, impact: 20, expect: [c], tags: [deep]}
    - {id: d, event: d, probability: 0.25, impact: 100, expect: [d]}
    - {id: e, event: e, probability: 0.2, impact: 50, expect: [e], tags: [rare]}
    - {unknown: true, probability: 0.05, impact: 200}
";

fn small() -> support::Folder {
    support::Folder::with("model.yaml", SMALL)
}

/// Names that mean something in HTML, DOT, a spreadsheet or Markdown.
const HOSTILE: [&str; 6] = ["<script>", "\"]; x", "=SUM(A1)", "日本語", "a|`b`\\N", "&amp; --"];

/// `model.json`, in which each of those is an event, a state and a tag.
fn hostile() -> support::Folder {
    let events =
        HOSTILE.map(|name| serde_json::json!({"event": name, "state": name, "tags": [name]}));
    let cost = serde_json::json!({"unit": HOSTILE[0]});
    let model = serde_json::json!({
        "name": HOSTILE[0], "measure": "risk", "cost": cost, "root": {"events": events},
    });
    support::Folder::with("model.json", &model.to_string())
}
