//! Specifications in GoalML and in YAML, and what `check` finds in them.

use super::{atm, verdict, verify};
use crate::support::Folder;

#[test]
fn goalml_and_yaml_say_the_same() {
    let xml = r#"<goalml>
      <variable name="n" value="0"/>
      <event name="tick" if="n &lt; 9"><set name="n" value="n + 1"/></event>
      <goal name="Top"><alternation><goal name="Work"/><goal name="idle"/></alternation></goal>
      <plan goal="Work">
        <permutation interleave="true">
          <sequence goal="Pair"><goal name="a"/><goal name="b"/></sequence>
          <iteration min="1" max="2">
            <goal name="c" check="after"><postcondition>n <!-- ticks --> == 1</postcondition></goal>
          </iteration>
        </permutation>
      </plan>
      <goal name="a"/><goal name="b"/><goal name="idle"/>
    </goalml>"#;
    let yaml = "
world: {n: 0}
events: [{event: tick, if: n < 9, set: {n: n + 1}}]
goals: {Top: {any: [Work, idle]}, a: , b: , idle: , c: {post: n == 1, check: after}}
plans:
  - goal: Work
    permutation: [{goal: Pair, sequence: [a, b]}, {iteration: c, min: 1, max: 2}]
    interleave: true";
    let folder = Folder::with("s.xml", xml);
    folder.write("s.yaml", yaml);
    for (trace, expected) in [
        (r#"a c {"event":"tick"} idle b c"#, "satisfied"),
        ("a c b", "domain-knowledge-error"),
        (r#"c {"event":"tick"} c c a"#, "plan-violation"),
        ("a b", "incomplete"),
    ] {
        assert_eq!(verdict(&folder, "s.xml", trace), expected, "{trace}");
        assert_eq!(verify(&folder, "s.xml", trace), verify(&folder, "s.yaml", trace));
    }
    folder.edit("s.xml", r#" interleave="true""#, "");
    assert_eq!(verify(&folder, "s.xml", "a c b")["sessions"][0]["position"], 2);
}

#[test]
fn a_step_may_be_a_goal_with_plans_or_a_refinement_of_its_own() {
    let spec = "goals: {Both: {all: [x, y]}}
plans: [[Enter, Both], {goal: Enter, sequence: [key]}, {goal: Enter, sequence: [card, pin]}]";
    let folder = Folder::with("s.yaml", spec);
    folder.run("check s.yaml").exits(2).says("the goal `x` is not defined");
    folder.edit("s.yaml", "{Both:", "{x: , y: , key: , card: , pin: , Both:");
    assert_eq!(verdict(&folder, "s.yaml", "key y x"), "satisfied");
    assert_eq!(verdict(&folder, "s.yaml", "card pin x y"), "satisfied");
    assert_eq!(verdict(&folder, "s.yaml", "card pin"), "incomplete");
    assert_eq!(verdict(&folder, "s.yaml --plan Enter", "card pin"), "satisfied");
}

#[test]
fn check_finds_cycles_undefined_goals_and_what_nothing_can_satisfy() {
    let folder = atm();
    folder.run("check plan.xml").exits(0).prints("a goal specification with 15 goals and 1 plan");
    for (text, message, place) in [
        ("goals:\n  A: {all: [B]}\n  B: {any: [A]}", "cycle: A → B → A", "2:3"),
        ("plans: [{goal: A, sequence: [x, A]}]", "cycle: A → A", "1:16"),
        ("goals: [Get PIN]\nplans: [[Get PN]]", "did you mean `Get PIN`?", "2:10"),
        ("plans:\n- {iteration: [a], min: 3, max: 2}", "at least 3 and at most 2", "2:4"),
        ("plans:\n- alternation: []", "without alternatives", "2:3"),
        ("goals:\n  a: {post: x > 5 and x < 3}", "never holds", "2:13"),
        ("goals:\n  a: {post: x >}", "ends too early", "2:13"),
        ("goals:\n  a:\n  B: {all: a, post: x}", "would never be checked", "3:21"),
        ("plans:\n- {sequence: [a], min: 1}", "`min` goes with `iteration`", "2:19"),
        ("plans:\n- {sequense: [a]}", "did you mean `sequence`?", "2:4"),
        ("<plan>\n<iteration mim='2'/></plan>", "did you mean `min`?", "2:1"),
        ("<plan>\n<iteration max='-1'/></plan>", "whole number", "2:1"),
        ("<plan>\n <sequense/></plan>", "did you mean `sequence`?", "2:2"),
        ("<plan><goal>Read card</goal></plan>", "holds the text `Read card`", "1:7"),
        ("<plan>\n<alternation/></plan>", "nothing can satisfy", "2:1"),
        ("<goalml version='2'/>", "newer scentree", "1:1"),
        (
            "<goal name='A'><permutation>\n<goal name='b'/></permutation></goal>",
            "`b` is not",
            "2:1",
        ),
    ] {
        let name = if text.starts_with('<') { "s.xml" } else { "s.yaml" };
        folder.write(name, text);
        folder
            .run(&format!("check {name}"))
            .exits(2)
            .says(message)
            .says(&format!("{name}:{place}"));
    }
    folder.write("s.yaml", "goals: [a, b]\nplans: [[a]]");
    folder.run("check s.yaml").exits(0).says("no plan or refinement has the goal `b`");
    assert_eq!(verdict(&folder, "s.yaml", "a b"), "plan-violation");
}

#[test]
fn plans_that_are_too_deep_or_too_ambiguous_are_refused() {
    let nested = |depth| "<sequence>".repeat(depth) + &"</sequence>".repeat(depth);
    let folder = Folder::with("s.xml", &format!("<plan>{}</plan>", nested(150)));
    folder.run("check s.xml").exits(2).says("more than 100 levels");
    folder.write("s.xml", format!("<plan>{}</plan>", nested(100_000)));
    folder.run("check s.xml").exits(2);

    let link = |n| format!("- {{goal: g{n}, sequence: [a, g{}]}}\n", n + 1);
    folder.write("s.yaml", "plans:\n".to_owned() + &(0..5_000).map(link).collect::<String>());
    folder.run("check s.yaml").exits(2).says("more than 300 levels");

    let parts: String = (0..30).map(|n| format!("{{alternation: [a, b{n}]}}, ")).collect();
    folder.write("s.yaml", format!("plans: [{{permutation: [{parts}]}}]"));
    folder.write("t.txt", "Goal: a\n".repeat(30));
    folder.run("goals verify s.yaml t.txt").exits(2).says("at goal 4, the plan can be read in too");
    folder.run("import s.yaml -o m.yaml").exits(2).says("help:");
}

#[test]
fn a_permutation_of_thirty_goals_is_followed_in_any_order() {
    let mut goals: Vec<_> = (0..30).map(|n| format!("g{n}")).collect();
    let folder =
        Folder::with("s.yaml", &format!("plans: [{{permutation: [{}]}}]", goals.join(", ")));
    fastrand::Rng::with_seed(1).shuffle(&mut goals);
    assert_eq!(verdict(&folder, "s.yaml", &goals.join(" ")), "satisfied");
    let repeated = format!("{} {}", goals[..29].join(" "), goals[0]);
    assert_eq!(verify(&folder, "s.yaml", &repeated)["sessions"][0]["expected"][0], goals[29]);
    folder.run("import s.yaml -o m.yaml").exits(2).says("2^n states");
}

#[test]
fn yaml_may_use_the_words_of_goalml() {
    let spec = "goals:
  - {name: Top, and: [a, Either]}
  - {name: Either, or: [b, c]}
  - {name: a, precondition: x > 1, postcondition: x < 3}
  - b
  - c
plan: [Top]";
    let folder = Folder::with("s.yaml", spec);
    assert_eq!(verdict(&folder, "s.yaml", r#"{"event":"e","x":2} c a"#), "satisfied");
    assert_eq!(verdict(&folder, "s.yaml", r#"{"event":"e","x":2} c b"#), "plan-violation");
    assert_eq!(verify(&folder, "s.yaml", "a b")["sessions"][0]["failure_count"], 2);
    folder.edit("s.yaml", "precondition:", "post:");
    folder.run("check s.yaml").exits(2).says("`post` and `postcondition` are the same key");
}

#[test]
fn conditions_that_are_checked_together_must_be_able_to_hold_together() {
    let folder = Folder::with("s.yaml", "goals: {a: {pre: not paid, post: paid}}\nplan: [a]");
    folder.run("check s.yaml").exits(2).says("never both hold").says("check: after");
    folder.edit("s.yaml", "post: paid", "post: paid, check: after");
    folder.run("check s.yaml").exits(0);
}
