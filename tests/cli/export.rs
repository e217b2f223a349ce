//! `scentree export`, and the way back through the real tools.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_near, column, number, project};

const HOSTILE: [&str; 10] = [
    "say \"hi\" and 'bye' \"\"\" \\",
    "two\nlines\r\n  Scenario: more",
    "a | b <c> {d} #e @f",
    "日本語",
    "中文",
    "=SUM(A1)",
    "a-b",
    "a b",
    "odd\u{2028}line\u{85}ends\u{c}here\\n",
    "?",
];

/// A suite in which each of those is the name of an event, the id of a case, and much else.
fn hostile() -> Folder {
    let event = |name| json!({"event": name, "impact": 1});
    let case = |name: &str| {
        let findings = json!({name: [name, true, null, 1.5e300]});
        let step = json!({"event": name, "findings": findings, "output": {"equals": name}, "description": name});
        json!({"id": name, "description": name, "steps": [step]})
    };
    let model = json!({"measure": "risk", "root": {"events": HOSTILE.map(event)}});
    let folder = Folder::with("model.json", &model.to_string());
    let suite = json!({"name": "coding: none\n\"\"\"", "cases": HOSTILE.map(case)});
    folder.write("suite.json", suite.to_string());
    folder
}

/// The example with a suite of several cases, and the confidence that was planned.
fn planned() -> (Folder, f64) {
    let folder = Folder::with_example("existing");
    let plan = folder.json("plan model.yaml --target max --max-steps 3 -o suite.yaml");
    assert!(plan["cases"].as_array().unwrap().len() > 2);
    (folder, number(&plan["confidence"]))
}

fn python(folder: &Folder, words: &str) -> Ran {
    let (program, arguments) = words.split_once(' ').unwrap();
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(folder.path(""));
    command.env("PYTHONPATH", ".").env("PYTHONDONTWRITEBYTECODE", "1").output().unwrap().into()
}

/// The Python that the manual shows under a heading.
fn manual(heading: &str) -> String {
    let page = fs::read_to_string(project("docs/reference/exporting.md")).unwrap();
    let (_, code) = page.split_once(heading).unwrap().1.split_once("```python\n").unwrap();
    code.split_once("```").unwrap().0.to_owned()
}

fn status(folder: &Folder, reports: &str) -> Value {
    folder.json(&format!("status model.yaml --suite suite.yaml --junit {reports}"))
}

#[test]
fn every_format_has_the_id_of_every_case() {
    let (folder, _) = planned();
    let plan = folder.json("plan model.yaml --target max --max-steps 3");
    for tool in ["gherkin", "pytest", "csv", "markdown", "altwalker"] {
        let text = folder.run(&format!("export suite.yaml --to {tool}")).exits(0).out;
        for id in column(&plan["cases"], "id").as_array().unwrap() {
            assert!(text.contains(id.as_str().unwrap()), "{text}");
        }
    }
    folder.run("export suite.yaml --to pytest -o tests/").exits(0);
    assert!(folder.read("tests/test_suite.py").contains("import pytest"));
    folder.run("export suite.yaml -o cases.txt").exits(2).says("add `--to gherkin`");
    folder.run("export model.yaml --to csv").exits(2).says("this is not a suite");
}

#[test]
fn a_file_is_replaced_only_until_someone_fills_it_in() {
    for name in ["test_it.py", "it.feature", "it.md"] {
        let (folder, _) = planned();
        let export = |flags| folder.run(&format!("export suite.yaml -o {name} {flags}"));
        export("").exits(0);
        folder.write(name, folder.read(name).replace('\n', "\r\n"));
        folder.run("plan model.yaml --must asking/cancel -o suite.yaml").exits(0);
        export("").exits(0).says("Wrote 1 case");
        folder.edit(name, "Goodbye", "Farewell");
        export("").exits(2).says("someone has filled it in");
        assert!(folder.read(name).contains("Farewell"));
        export("--force").exits(0);
    }
    let (folder, _) = planned();
    (0..2).for_each(|_| _ = folder.run("export suite.yaml -o it.csv").exits(0));
    folder.edit("it.csv", "output", "output,verdict");
    folder.run("export suite.yaml -o it.csv").exits(2);
    folder.run("export suite.yaml --to csv -o suite.yaml").exits(2).says("an input");
}

#[test]
fn hostile_names_stay_in_their_cells() {
    let folder = hostile();
    let text = folder.run("export suite.json -o it.csv").exits(0).out + &folder.read("it.csv");
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().flatten().collect();
    let events: Vec<_> = rows.iter().map(|row| &row[3]).collect();
    assert_eq!(
        events,
        HOSTILE.map(|name| name
            .replace('=', "'=")
            .replace('\u{85}', r"\u{85}")
            .replace('\u{c}', r"\u{c}"))
    );
    let text = folder.run("export suite.json --to markdown").exits(0).out;
    let rows: Vec<_> = text.lines().filter(|line| line.starts_with('|')).collect();
    assert_eq!(rows.len(), 3 * HOSTILE.len());
    assert!(rows.iter().all(|row| row.replace("\\|", "").matches('|').count() == 6));
    folder.run("export suite.json --to altwalker -o paths").exits(0);
    assert_eq!(folder.path("paths").read_dir().unwrap().count(), HOSTILE.len());
    assert!(folder.read("paths/日本語.json").contains(r#""case": "日本語""#));
}

#[test]
#[ignore = "needs pytest"]
fn pytest_skips_the_skeleton_and_earns_the_planned_confidence_once_it_is_filled_in() {
    let (folder, confidence) = planned();
    let pytest = || python(&folder, "pytest test_planned.py --junitxml out.xml -W error");
    folder.run("export suite.yaml -o test_planned.py").exits(0);
    assert!(!pytest().exits(0).prints("skipped").out.contains("passed"));
    assert_near(&status(&folder, "out.xml")["confidence"], 0.0);
    folder.write("test_planned.py", folder.read("test_planned.py") + &manual("## pytest"));
    pytest().exits(0);
    assert_near(&status(&folder, "out.xml")["confidence"], confidence);
    assert_near(&folder.json("status model.yaml --junit out.xml")["confidence"], confidence);
    folder.edit("cash_machine.py", "at most", "up to");
    pytest().exits(1);
    assert_eq!(status(&folder, "out.xml")["failed_events"], json!(["menu/overdraw"]));
}

#[test]
#[ignore = "needs pytest"]
fn pytest_awaits_async_hooks_in_one_loop_and_fails_a_generator() {
    let folder = Folder::with("suite.yaml", "cases: [{steps: [{event: a}, {event: b}]}]");
    let skeleton = folder.run("export suite.yaml --to pytest").exits(0).out;
    let pytest = |code: &str| {
        folder.write("test_it.py", format!("{skeleton}\n{code}\n"));
        python(&folder, "pytest test_it.py -W error")
    };
    let one_loop = "
async def connect(): return asyncio.get_running_loop()
@pytest.fixture
def system(): return connect()
async def perform(system, step): assert system is asyncio.get_running_loop()";
    pytest(one_loop).exits(0).prints("1 passed");
    pytest("async def perform(system, step): assert step.event == 'a'").exits(1).prints("'b' ==");
    for kind in ["def", "async def"] {
        pytest(&format!("{kind} perform(system, step): yield"))
            .exits(1)
            .prints("Failed: `perform`");
    }
}

#[test]
#[ignore = "needs behave"]
fn behave_fails_the_skeleton_and_earns_the_planned_confidence_once_it_is_filled_in() {
    let (folder, confidence) = planned();
    let behave = || python(&folder, "behave planned.feature --junit --junit-directory reports");
    folder.run("export suite.yaml -o planned.feature").exits(0);
    folder.write("steps/steps.py", "");
    behave().exits(1);
    assert_near(&status(&folder, "reports")["confidence"], 0.0);
    folder.write("steps/steps.py", manual("## Gherkin"));
    behave().exits(0);
    assert_near(&status(&folder, "reports")["confidence"], confidence);
    folder.edit("cash_machine.py", "at most", "up to");
    behave().exits(1);
    assert_eq!(status(&folder, "reports")["failed_events"], json!(["menu/overdraw"]));
}

#[test]
#[ignore = "needs pytest and behave"]
fn hostile_names_reach_the_system_intact_and_find_their_way_back() {
    let folder = hostile();
    let system = "
import json
class CashMachine:
    solutions = {}
    def handle(self, event, /, **findings):
        names = [case['id'] for case in json.load(open('suite.json', encoding='utf-8'))['cases']]
        assert event in names and findings == {event: [event, True, None, 1.5e300]}
        self.output = event
";
    folder.write("cash_machine.py", system);
    folder.run("export suite.json -o test_it.py").exits(0);
    folder.write("test_it.py", folder.read("test_it.py") + &manual("## pytest"));
    python(&folder, "pytest test_it.py --junitxml out.xml -W error::SyntaxWarning").exits(0);
    folder.run("export suite.json -o it.feature").exits(0);
    folder.write("steps/steps.py", manual("## Gherkin"));
    python(&folder, "behave it.feature --junit --junit-directory reports").exits(0);
    for reports in ["out.xml", "reports"] {
        let status =
            folder.json(&format!("status model.json --suite suite.json --junit {reports}"));
        assert_near(&status["confidence"], 1.0);
    }
}

/// A login dialog in GraphWalker's JSON. It remembers a user only after a valid login.
fn login() -> Value {
    let vertices =
        ["v_Closed", "v_Prompt", "v_Browse"].map(|name| json!({"id": name, "name": name}));
    let edges = [
        ("e_Init", None, "v_Closed", "", "known = false;"),
        ("e_Start", Some("v_Closed"), "v_Prompt", "!known", ""),
        ("e_Resume", Some("v_Closed"), "v_Browse", "known", ""),
        ("e_Invalid", Some("v_Prompt"), "v_Prompt", "", ""),
        ("e_Valid", Some("v_Prompt"), "v_Browse", "", "known = true;"),
        ("e_Exit", Some("v_Browse"), "v_Closed", "", ""),
    ];
    let edges = edges.map(|(name, source, target, guard, action)| {
        json!({
            "id": name, "name": name, "sourceVertexId": source, "targetVertexId": target,
            "guard": guard, "actions": [action],
        })
    });
    json!({"models": [{"name": "Login", "startElementId": "e_Init", "vertices": vertices, "edges": edges}]})
}

#[test]
#[ignore = "needs altwalker"]
fn altwalker_walks_the_paths_of_a_login_model_and_earns_the_planned_confidence() {
    let system = "
class Login:
    def e_Init(self): self.at, self.known = 'closed', False
    def e_Start(self): assert not self.known; self.at = 'prompt'
    def e_Resume(self): assert self.known; self.at = 'browse'
    def e_Invalid(self): assert self.at == 'prompt'
    def e_Valid(self): self.at, self.known = 'browse', True
    def e_Exit(self): self.at = 'closed'
    def v_Closed(self): assert self.at == 'closed'
    def v_Prompt(self): assert self.at == 'prompt'
    def v_Browse(self): assert self.at == 'browse'
";
    let folder = Folder::with("login.json", &login().to_string());
    folder.run("import login.json -o model.yaml").exits(0);
    let plan = folder.json("plan model.yaml --target max --max-steps 5 -o suite.yaml");
    folder.run("export suite.yaml --to altwalker -o paths").exits(0);
    let walk = |code: &str| {
        folder.write("tests/__init__.py", "");
        folder.write("tests/test.py", code);
        for id in column(&plan["cases"], "id").as_array().unwrap() {
            let path = format!("paths/{}", id.as_str().unwrap());
            let words = format!("altwalker walk tests {path}.json --report-xml-file {path}.xml");
            let ran = python(&folder, &words);
            if code == system {
                ran.exits(0);
            }
        }
        status(&folder, "paths")
    };
    assert_near(&walk("class Login: pass")["confidence"], 0.0);
    assert_near(&walk(system)["confidence"], number(&plan["confidence"]));
    assert_near(&plan["confidence"], 1.0);
    let broken = walk(&system.replace("self.at, self.known = 'browse', True", "pass"));
    assert_eq!(broken["failed_events"], json!(["v_Prompt/e_Valid"]));
}

#[test]
fn an_altwalker_edge_is_not_named_by_a_keyword_of_python() {
    let folder = Folder::with("suite.yaml", "cases: [{id: a, steps: [{event: continue}]}]");
    folder.run("export suite.yaml --to altwalker").exits(0).prints(r#""name": "e_continue""#);
}

#[test]
fn an_altwalker_file_has_its_version_on_the_first_element() {
    let folder =
        Folder::with("suite.yaml", "cases: [{steps: [{event: a}]}, {steps: [{event: b}]}]");
    let path = folder.run("export suite.yaml --to altwalker").exits(0).json();
    assert_eq!(column(&path, "version"), json!([1, null]));
}
