//! What d3web's knowledge means. The expected states are worked out by hand from its kernel's source.

use serde_json::{Value, json};

use crate::import::zipped;
use crate::support::Folder;

const BASIC: &str = "<KnowledgeBase type='basic'><QASets>
<Question name='a' type='YN'/><Question name='b' type='YN'/><Question name='c' type='YN'/>
<Question name='urgent' type='YN'/><Question name='intro' type='Info'/>
<Question name='x' type='Num'/>
<Question name='y' type='Num'><infoStore><entry property='range'><i lower='0' upper='5'/></entry></infoStore></Question>
<Question name='size' type='OC'><Answers><Answer name='small'/><Answer name='big'/><Answer name='XL'/></Answers></Question>
<Question name='signs' type='MC'><Answers><Answer name='p'/><Answer name='q'/><Answer name='r'/></Answers></Question>
<Question name='note' type='Text'/><Question name='since' type='Date'/>
</QASets><Diagnoses><Diagnosis name='s'/><Diagnosis name='t'/></Diagnoses></KnowledgeBase>";

fn condition(kind: &str, name: &str, value: &str) -> String {
    format!("<Condition type='{kind}' name='{name}' value='{value}'/>")
}

fn yes(name: &str) -> String {
    condition("equal", name, "Yes")
}

fn holding(attributes: &str, parts: &[&str]) -> String {
    format!("<Condition {attributes}>{}</Condition>", parts.concat())
}

fn rule(when: &str, action: &str) -> String {
    format!("<KnowledgeSlice type='RuleComplex'>{action}{when}</KnowledgeSlice>")
}

fn score(when: &str, solution: &str, points: &str) -> String {
    let parts = format!("<Score value='{points}'/><Diagnosis name='{solution}'/>");
    rule(when, &format!("<Action type='ActionHeuristicPS'>{parts}</Action>"))
}

fn establish(when: &str) -> String {
    score(when, "s", "P7")
}

fn set_to(when: &str, question: &str, value: &str) -> String {
    let parts = format!("<Question name='{question}'/><Values>{value}</Values>");
    rule(when, &format!("<Action type='ActionSetValue'>{parts}</Action>"))
}

/// The rule acts on a yes to the question `cause`.
fn set(cause: &str, question: &str, kind: &str, value: &str) -> String {
    set_to(&yes(cause), question, &format!("<Value type='{kind}' name='{value}'/>"))
}

fn base(rules: &[String], more: &[(&str, &str)]) -> Folder {
    let rules = format!("<KnowledgeBase type='heuristic-rules'>{}</KnowledgeBase>", rules.concat());
    let folder = Folder::new();
    folder.write(
        "kb.d3web",
        zipped(&[&[("kb/basic.xml", BASIC), ("kb/rules.xml", &rules)], more].concat()),
    );
    folder
}

/// Each step is its findings, and then the solutions or the state of `s`. The knowledge base must
/// derive them, and so must its import.
#[track_caller]
fn assert_derives(folder: &Folder, steps: Value) {
    let step = |pair: &Value| {
        let expect = if pair[1].is_string() { json!({"s": pair[1]}) } else { pair[1].clone() };
        json!({"findings": pair[0], "expect": expect})
    };
    let steps: Value = steps.as_array().unwrap().iter().map(step).collect();
    folder.write("s.json", json!({"cases": [{"steps": steps}]}).to_string());
    folder.run("import kb.d3web -o kb.yaml --force").exits(0);
    for rules in ["kb.d3web", "kb.yaml"] {
        assert_eq!(folder.json(&format!("run s.json --rules {rules}"))["passed"], 1);
    }
}

/// Each step says whether the condition then holds, given the other `rules`.
#[track_caller]
fn assert_holds(when: &str, rules: &[String], mut steps: Value) {
    for step in steps.as_array_mut().unwrap() {
        step[1] = if step[1] == true { json!("established") } else { json!({}) };
    }
    assert_derives(&base(&[rules, &[establish(when)]].concat(), &[]), steps);
}

#[test]
fn numbers_that_several_rules_set_are_added_whatever_the_range() {
    let rules = [
        set("a", "y", "num", "2.5"),
        set("b", "y", "num", "4.0"),
        set("c", "y", "answer", "UNKNOWN"),
    ];
    let steps = json!([[{"a": true}, false], [{"b": true}, true], [{"c": true}, true], [{"a": false}, false], [{"y": 6.5}, true]]);
    assert_holds(&condition("numEqual", "y", "6.5"), &rules, steps);
    let steps = json!([[{"c": true}, true], [{"a": true}, false], [{"a": false}, true]]);
    assert_holds(&condition("unknown", "y", ""), &rules, steps);
}

#[test]
fn of_other_values_the_least_wins() {
    for (question, kind, [least, other]) in [
        ("size", "answer", ["big", "small"]),
        ("size", "answer", ["XL", "big"]),
        ("urgent", "answer", ["No", "Yes"]),
        ("note", "text", ["apple", "pear"]),
    ] {
        let rules = [set("a", question, kind, least), set("b", question, kind, other)];
        let steps = json!([[{"a": true}, true], [{"b": true}, true], [{"a": false}, false], [{"a": true}, true]]);
        assert_holds(&condition("equal", question, least), &rules, steps);
    }
}

#[test]
fn a_rule_base_without_the_dialect_keeps_its_meaning() {
    let rules = [
        set("a", "x", "num", "1"),
        set("b", "x", "num", "2"),
        establish(&condition("numEqual", "x", "2")),
    ];
    let folder = base(&rules, &[]);
    assert_derives(&folder, json!([[{"a": true}, {}], [{"b": true}, {}]]));
    folder.edit("kb.yaml", "dialect: d3web\n", "");
    folder.run("run s.json --rules kb.yaml").exits(1);
}

#[test]
fn unknown_is_false_before_an_answer_but_no_rule_acts_before_one() {
    let not_unknown = holding("type='not'", &[&condition("unknown", "x", "")]);
    let both = holding("type='and'", &[&yes("a"), &not_unknown]);
    assert_holds(&both, &[], json!([[{"a": true}, true], [{"x": null}, false], [{"x": 1}, true]]));
    assert_holds(&not_unknown, &[], json!([[{"a": true}, false], [{"x": 1}, true]]));
}

#[test]
fn a_division_by_zero_is_infinite() {
    let number = |it| {
        format!("<FormulaPrimitive type='FormulaNumber'><Value>{it}</Value></FormulaPrimitive>")
    };
    let term = |kind, left: &str, right: &str| {
        format!("<FormulaTerm type='{kind}'><arg1>{left}</arg1><arg2>{right}</arg2></FormulaTerm>")
    };
    let quotient = term(
        "/",
        &number(7),
        "<FormulaPrimitive type='QNumWrapper'><Value>x</Value></FormulaPrimitive>",
    );
    let setting = |formula: &str| {
        [set_to(
            &condition("known", "x", ""),
            "y",
            &format!("<Value type='evaluatable'>{formula}</Value>"),
        )]
    };
    let from_four = |kind| {
        holding(
            "type='numIn' name='y'",
            &[&format!("<i lower='4' upper='Infinity' type='LeftClosedRight{kind}Interval'/>")],
        )
    };
    for (when, at_zero) in [
        (condition("numGreater", "y", "4"), true),
        (from_four("Closed"), true),
        (from_four("Open"), false),
    ] {
        assert_holds(
            &when,
            &setting(&quotient),
            json!([[{"x": 2}, false], [{"x": 0}, at_zero], [{"x": 1}, true]]),
        );
    }
    let held = term("max", &number(2), &term("min", &quotient, &number(3)));
    assert_holds(
        &condition("numEqual", "y", "3"),
        &setting(&held),
        json!([[{"x": 0}, true], [{"x": 7}, false]]),
    );
}

#[test]
fn several_choices_must_all_be_there() {
    let two = "<Value type='mcanswer' name=''><choice name='p'/><choice name='q'/></Value>";
    let rules = [set_to(&yes("a"), "signs", two), set("b", "signs", "answer", "r")];
    let steps = json!([[{"a": true}, false], [{"b": true}, true], [{"signs": ["r"]}, false]]);
    assert_holds(&condition("equal", "signs", "p#####r"), &rules, steps);
}

#[test]
fn a_rule_may_depend_on_a_solution_and_on_a_context() {
    let context =
        format!("{}<Context>{}</Context>", yes("b"), condition("DState", "t", "SUGGESTED"));
    let rules = [score(&yes("a"), "t", "P4"), score(&yes("c"), "t", "P5"), establish(&context)];
    let steps = json!([
        [{"b": true}, {}],
        [{"a": true}, {"s": "established", "t": "suggested"}],
        [{"c": true}, {"t": "established"}],
    ]);
    assert_derives(&base(&rules, &[]), steps);
}

#[test]
fn m_of_n_waits_for_answers_but_not_for_unknown_ones() {
    let two = holding(
        "type='MofN' min='2' max='2'",
        &[&yes("a"), &yes("b"), &condition("choiceYes", "c", "")],
    );
    assert_holds(
        &two,
        &[],
        json!([[{"a": true}, false], [{"b": true}, true], [{"c": true}, false]]),
    );
    let steps = json!([[{"a": true, "b": false}, false], [{"c": null}, true]]);
    assert_holds(&holding("type='not'", &[&two]), &[], steps);
}

#[test]
fn texts_are_compared_searched_and_matched() {
    let with_text =
        |kind| holding(&format!("type='{kind}' name='note'"), &["<Value>1.5 m</Value>"]);
    for (when, fitting, other) in [
        (with_text("textEqual"), "1.5 m", "1.5 mm"),
        (with_text("textContains"), "about\n1.5 mm", "125 m"),
        (holding(r"type='matches' name='note' regex='\w+\\\d'", &[]), r"ab\1", r"äb\1"),
        (holding("type='matches' name='note' regex='a|b'", &[]), "b", "ab"),
    ] {
        assert_holds(&when, &[], json!([[{"note": other}, false], [{"note": fitting}, true]]));
    }
    let unlike =
        holding("type='not'", &[&holding("type='matches' name='size' regex='[a-z]+'", &[])]);
    assert_holds(
        &unlike,
        &[],
        json!([[{"size": null}, false], [{"size": "XL"}, true], [{"size": "big"}, false]]),
    );
}

#[test]
fn dates_are_answered_and_set_and_the_earliest_wins() {
    let rules = [
        set("a", "since", "date", "86400000"),
        set("b", "since", "date", "172800000"),
        establish(&condition("known", "since", "")),
    ];
    let folder = base(&rules, &[]);
    assert_derives(
        &folder,
        json!([[{"c": true}, {}], [{"since": "2011-03-04-10-30-00"}, "established"]]),
    );
    assert_derives(&folder, json!([[{"a": true}, "established"], [{"b": true}, "established"]]));
    for (when, code) in [("since == \"02.01.1970\"", 0), ("since > \"1970-01-02\"", 1)] {
        folder.write("edited.yaml", folder.read("kb.yaml").replace("known(since)", when));
        folder.run("run s.json --rules edited.yaml").exits(code);
    }
    folder.write(
        "s.json",
        r#"{"cases": [{"steps": [{"findings": {"since": "2011-02-30"}, "expect": []}]}]}"#,
    );
    folder.run("run s.json --rules kb.d3web").exits(1).prints("`since` takes a date");
}

/// `s` requires `a` and explains `b` by 3 and `c` by 6. `t` explains `b` alone.
fn models(thresholds: &str) -> String {
    let [a, b, c, urgent] = ["a", "b", "c", "urgent"].map(yes);
    let small = condition("equal", "size", "small");
    format!(
        "<KnowledgeBase type='xclpattern'><KnowledgeSlices><XCLModel SID='s' {thresholds}>
        <necessaryRelations><relation ID='1'>{a}</relation></necessaryRelations>
        <sufficientRelations><relation ID='2'>{urgent}</relation></sufficientRelations>
        <contradictingRelations><relation ID='3'>{small}</relation></contradictingRelations>
        <Relations><relation ID='4'>{b}<weight>3.0</weight></relation><relation ID='5'>{c}<weight>6.0</weight></relation></Relations>
        </XCLModel><XCLModel SID='t'><Relations><relation refID='4'/></Relations></XCLModel>
        </KnowledgeSlices></KnowledgeBase>"
    )
}

fn settings(state: &str, algorithm: &str) -> String {
    format!(
        "<settings><psmethods><psEntry extensionID='PSMethodXCL' state='{state}'>
        <scoreAlgorithm name='{algorithm}'><defaultEstablishedThreshold value='0.7'/><minSupport value='0.5'/></scoreAlgorithm>
        </psEntry></psmethods></settings>"
    )
}

#[test]
fn a_covering_model_rates_by_the_share_that_it_explains() {
    let rules = [score(&condition("numLess", "x", "0"), "s", "N6")];
    let steps = json!([
        // 6 of 6, but what is required is not answered.
        [{"c": true}, "suggested"],
        [{"a": true}, "established"],
        // 7 of 10, and then 7 of 7 again.
        [{"b": false}, "suggested"],
        [{"b": null}, "established"],
        // 3 of 10 is just enough, and 1 of 10 is not.
        [{"a": false, "b": true, "c": false}, {"s": "suggested", "t": "established"}],
        [{"a": true, "b": false}, {}],
        [{"urgent": true}, "established"],
        [{"size": "small"}, "excluded"],
        [{"size": "big", "x": -1}, "excluded"],
    ]);
    assert_derives(&base(&rules, &[("kb/xcl.xml", &models(""))]), steps);
}

#[test]
fn thresholds_come_from_the_model_and_then_from_the_settings() {
    let settings = settings("active", "DefaultScoreAlgorithm");
    let with = |own| base(&[], &[("kb/xcl.xml", &models(own)), ("kb/settings.xml", &settings)]);
    let steps = |first, last| json!([[{"a": true}, first], [{"b": false, "c": true}, last]]);
    assert_derives(&with("establishedThreshold='-1.0'"), steps(json!({}), "established"));
    let own = with("minSupport='0.1' establishedThreshold='0.75'");
    assert_derives(&own, steps(json!("established"), "suggested"));
}

#[test]
fn what_would_change_a_model_s_meaning_is_refused() {
    let usual = || settings("active", "DefaultScoreAlgorithm");
    for (models, settings, message) in [
        (models(""), settings("active", "Other"), "score algorithm `Other`"),
        (models(""), settings("inactive", "DefaultScoreAlgorithm"), "inactive problem solver"),
        (
            models("").replace("refID='4'", "refID='9'"),
            usual(),
            "no earlier relation has the ID `9`",
        ),
        (models("").replace("SID='t'", "SID='u'"), usual(), "there is no solution `u`"),
    ] {
        let folder = base(&[], &[("kb/xcl.xml", &models), ("kb/settings.xml", &settings)]);
        folder.run("check kb.d3web").exits(2).says(message).says("--> kb.d3web/kb/");
    }
    let ahead = holding("type='matches' name='note' regex='(?=a)b'", &[]);
    base(&[establish(&ahead)], &[]).run("check kb.d3web").exits(2).says("look-around");
}
