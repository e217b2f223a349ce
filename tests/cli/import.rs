use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Folder, assert_near};

const BASIC: &str = r#"<KnowledgeBase type="basic">
<InitQuestions><Question name="all"/></InitQuestions>
<QASets>
<QContainer name="all"><Children><Child name="Größe "/></Children></QContainer>
<Question name="Größe " type="Num"/>
<Question name="half" type="Num"/>
<Question name="wet" type="YN"/>
<Question name="marks" type="MC"><Answers><Answer name="a"/><Answer name="b"/></Answers></Question>
</QASets>
<Diagnoses><Diagnosis name="s"><infoStore><entry property="apriori">1.5</entry></infoStore></Diagnosis></Diagnoses>
</KnowledgeBase>"#;

const RULES: &str = r#"<KnowledgeBase type="heuristic-rules">
<KnowledgeSlice type="RuleComplex">
<Action type="ActionSetValue"><Question name="half"/><Values><Value type="evaluatable"><FormulaTerm type="/">
<arg1><FormulaPrimitive type="QNumWrapper"><Value>Größe</Value></FormulaPrimitive></arg1>
<arg2><FormulaPrimitive type="FormulaNumber"><Value>2.0</Value></FormulaPrimitive></arg2>
</FormulaTerm></Value></Values></Action>
<Condition type="known" name="Größe"/>
</KnowledgeSlice>
<KnowledgeSlice type="RuleComplex">
<Action type="ActionHeuristicPS"><Score value="P4"/><Diagnosis name="s"/></Action>
<Condition type="numIn" name="half"><NumInterval lower="1" upper="2" type="LeftOpenRightClosedInterval"/></Condition>
<Exception><Condition type="and"><Condition type="equal" name="wet" value="Yes"/><Condition type="equal" name="marks" value="b"/></Condition></Exception>
</KnowledgeSlice>
</KnowledgeBase>"#;

const CASES: &str = r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<SequentialTestCaseRepository><SequentialTestCase Name="one">
<RatedTestCase><Findings><Finding Question="Größe" Answer="2.0"/></Findings><Solutions><Solution Name="s" Rating="UNCLEAR"/></Solutions></RatedTestCase>
<RatedTestCase><Findings><Finding Question="Größe " Answer="4"/><Finding Question="wet" Answer="Yes"/></Findings><Solutions><Solution Name="s" Rating="30.0"/></Solutions></RatedTestCase>
<RatedTestCase><Findings><Finding Question="marks" Answer="[a, b]"/></Findings></RatedTestCase>
<RatedTestCase><Findings><Finding Question="marks" Answer="a#####b"/><Finding Question="wet" Answer="-?-"/></Findings><Solutions><Solution Name="s" Rating="Suggested"/></Solutions></RatedTestCase>
</SequentialTestCase></SequentialTestCaseRepository>"#;

pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn folder(basic: &str, rules: &str, other: (&str, &str)) -> Folder {
    let folder = Folder::new();
    folder.write(
        "kb.d3web",
        zipped(&[("kb/heuristic-rules.xml", rules), ("kb/basic.xml", basic), other]),
    );
    folder.write("cases.xml", CASES.chars().map(|c| c as u8).collect::<Vec<_>>());
    folder
}

fn sound() -> Folder {
    folder(BASIC, RULES, ("multimedia/picture.png", "\0"))
}

#[test]
fn a_knowledge_base_and_its_suite_agree_before_and_after_import() {
    let folder = sound();
    folder.write("cases.zip", zipped(&[("a.xml", CASES), ("b.xml", CASES)]));
    folder.run("import kb.d3web -o rules.yaml").exits(0).says("2 rules, 4 inputs and 1 solution");
    folder.run("import cases.xml cases.zip -o s.json").exits(0);
    assert_eq!(folder.json("run cases.xml --rules kb.d3web")["passed"], 1);
    let run = folder.json("run s.json --rules rules.yaml");
    assert_eq!([&run["passed"], &run["cases"][1]["id"]], [&json!(3), &json!("one (2)")]);
    let suite: Value = serde_json::from_str(&folder.read("s.json")).unwrap();
    assert_eq!(
        suite["cases"][0]["steps"][3]["findings"],
        json!({"marks": ["a", "b"], "wet": null})
    );
    folder.run("import s.json --as model -o m.yaml").exits(0);
    assert_near(&folder.json("run s.json --model m.yaml --rules rules.yaml")["confidence"], 1.0);
}

#[test]
fn what_is_not_supported_is_refused_by_name_and_place() {
    let none = ("kb/xcl.xml", "<KnowledgeBase type='xcl'><KnowledgeSlices/></KnowledgeBase>");
    let rules = |old, new| folder(BASIC, &RULES.replace(old, new), none);
    let flows = ("kb/flows.xml", "<KnowledgeBase type='diaflux'><Flow name='f'/></KnowledgeBase>");
    folder(BASIC, RULES, none).run("check kb.d3web").exits(0);
    for (folder, message) in [
        (
            rules("\"known\"", "\"regexp\""),
            "condition `regexp` is not supported\n  --> kb.d3web/kb/heuristic-rules.xml:7:1",
        ),
        (rules("ActionHeuristicPS", "ActionContraIndication"), "action `ActionContraIndication`"),
        (rules("Exception>", "Comment>"), "element `Comment`"),
        (rules("\"/\"", "\"YearDiff\""), "formula `YearDiff`"),
        (rules("value=\"b\"", "value=\"c\""), "`marks` has no value `c`"),
        (folder(&BASIC.replace("YN", "Image"), RULES, none), "type of question `Image`"),
        (folder(BASIC, RULES, flows), "kind of knowledge `diaflux`"),
        (folder(BASIC, RULES, ("kb/net.bin", "")), "kb/net.bin"),
    ] {
        folder.run("import kb.d3web -o rules.yaml").exits(2).says(message);
        assert!(!folder.path("rules.yaml").exists());
    }
    let expecting = CASES.replace(
        "<Solutions>",
        "<ExpectedFindings><Finding Question='half'/></ExpectedFindings><Solutions>",
    );
    Folder::with("c.xml", &expecting)
        .run("check c.xml")
        .exits(2)
        .says("`ExpectedFindings` is not supported");
}

#[test]
fn damaged_and_oversized_files_are_refused() {
    let folder = sound();
    let deep = "<Condition type='not'>".repeat(50_000) + &"</Condition>".repeat(50_000);
    let deep = RULES.replace("<Condition type=\"known\" name=\"Größe\"/>", &deep);
    for (bytes, message) in [
        (zipped(&[("kb/basic.xml", BASIC), ("kb/rules.xml", &deep)]), "levels deep"),
        (zipped(&[("a.xml", &" ".repeat(257 << 20))]), "more than 256 MiB"),
        (zipped(&[("a.xml", CASES)])[..200].to_vec(), "cannot read x.zip"),
        (b"<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".into(), "DOCTYPE"),
        (b"<a><b></a>".into(), "x.zip:1:7"),
        (b"<html/>".into(), "neither a knowledge base nor a test suite"),
    ] {
        folder.write("x.zip", bytes);
        folder.run("import x.zip -o x.json").exits(2).says(message);
    }
}

#[test]
fn an_edited_file_is_not_replaced() {
    let folder = sound();
    for _ in 0..2 {
        folder.run("import kb.d3web -o rules.yaml").exits(0);
    }
    folder.write("rules.yaml", folder.read("rules.yaml") + "# mine\n");
    folder.run("import kb.d3web -o rules.yaml").exits(2).says("--force");
    folder
        .run("import kb.d3web --as model -o m.yaml")
        .exits(2)
        .says("not a suite, but a rule base");
}

#[test]
fn a_case_that_ends_inside_another_is_a_stop_in_the_model() {
    let suite = "cases: [{steps: [{event: a}]}, {steps: [{event: a}, {event: b, expect: [s]}]}]";
    let folder = Folder::with("s.yaml", suite);
    for shape in ["", "--by-question"] {
        folder.run(&format!("import s.yaml --as model {shape} -o m.json --force")).exits(0);
        let nodes = &folder.json("score m.json")["nodes"];
        assert_near(&nodes.as_array().unwrap().last().unwrap()["weight"], 0.5);
    }
}

#[test]
fn a_model_in_the_layout_of_version_1_is_replaced_unless_it_was_edited() {
    let earlier =
        "version: 1\nmeasure: risk\nnodes:\n- id: a\n  event: A\n  count: 3\n  utility: 2\n";
    let folder = Folder::with("tree.csv", "id,parent,event,count,utility\na,,A,3,2\n");
    for edited in [format!("{earlier}# mine\n"), earlier.replace('3', "4")] {
        folder.write("m.yaml", &edited);
        folder.run("import tree.csv -o m.yaml").exits(2).says("--force");
        assert_eq!(folder.read("m.yaml"), edited);
    }
    folder.write("m.yaml", earlier);
    folder.run("import tree.csv -o m.yaml").exits(0);
    assert!(folder.read("m.yaml").ends_with("  - {id: a, event: A, utility: 2, count: 3}\n"));
}
