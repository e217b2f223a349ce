//! Reports, files, the gate, and studies that are refused.

use super::four;
use crate::support::{Folder, assert_text};

const WORDS: &str = "torture s.yaml --rules r.yaml";

#[test]
fn the_report_has_a_summary_the_levels_and_a_ranking() {
    let ran = four().run(&format!("{WORDS} --test delete-inputs --step 50% --top 1")).exits(0);
    assert_text(
        &ran.out,
        "
    Robustness of r.yaml

    Design  1 case, 5 sequences of 3 levels, seed 1

    Test           Mean F-measure  Keeps 85%       Monotonic
    ────────────────────────────────────────────────────────
    delete-inputs          58.33%  only undamaged  yes

    Deleting inputs

    Degraded  Precision   Recall        F    F low   F high
    ───────────────────────────────────────────────────────
       0.00%    100.00%  100.00%  100.00%  100.00%  100.00%
      50.00%    100.00%   50.00%   66.67%   66.67%   66.67%
     100.00%      0.00%    0.00%    0.00%    0.00%    0.00%

    Inputs whose loss hurts most
      1. a: 14.29% of F, in 1 case",
    );
}

#[test]
fn the_gate_looks_at_its_own_level_of_every_test() {
    let gated = |flags| four().run(&format!("{WORDS} --step 50% --at 25% {flags}"));
    gated("--test delete-inputs,modify-inputs --fail-under 75%").exits(0);
    let missed = gated("--test delete-inputs,modify-inputs --fail-under 80%").exits(1);
    assert_eq!(
        missed.err,
        "failed: modify-inputs at 25% leaves an F-measure of 75.00%, under 80.00%\n"
    );
    gated("").exits(2).says("--fail-under");
}

#[test]
fn a_file_has_the_format_of_its_name_and_is_kept_once_edited() {
    let folder = four();
    folder.write("b.yaml", "important: a");
    for (name, text) in [
        ("o.html", "delete-inputs, without"),
        ("o.json", "\"without_background\": {"),
        ("o.csv", "delete-inputs,this,0.5,1,0.5,"),
        ("o.md", "| 50.00% | 100.00% | 50.00% |"),
    ] {
        for _ in 0..2 {
            folder.run(&format!("{WORDS} --step 50% --background b.yaml -o {name}")).exits(0);
        }
        assert!(folder.read(name).contains(text), "{}", folder.read(name));
    }
    assert!(folder.read("o.html").contains("Recall as the rules degrade"));
    folder.edit("o.md", "Robustness", "Our robustness");
    folder.run(&format!("{WORDS} -o o.md")).exits(2).says("--force");
    folder.run(&format!("{WORDS} -o o.txt")).exits(2).says("`.html`");
}

#[test]
fn faulty_background_knowledge_is_named() {
    let (folder, words) = (four(), format!("{WORDS} --background b.yaml"));
    folder.write("b.yaml", "important: [a, b]\nambivalent: [c, b]");
    for words in [&words, "check b.yaml"] {
        folder.run(words).exits(2).says("`b` is both important and ambivalent").says("b.yaml:2:17");
    }
    folder.write("b.yaml", "importent: [a]");
    folder.run(&words).exits(2).says("did you mean `important`?");
    folder.write("b.yaml", "important: [idel]\nambivalent:");
    folder.run(&words).exits(0).says("did you mean `idle`?");
    folder.run(&format!("{WORDS} --background r.yaml")).exits(2).says("but a rule base");
}

#[test]
fn a_study_that_could_damage_or_measure_nothing_is_refused() {
    let folder = four();
    folder.write("b.yaml", "important: [a, b, c, d]");
    let words = format!("{WORDS} --background b.yaml");
    folder.run(&format!("{words} --test delete-inputs")).exits(2).says("every input is important");
    folder
        .run(&words)
        .exits(0)
        .says("warning: `delete-inputs` cannot be run")
        .prints("delete-rules");
    folder.run(&format!("{WORDS} --step 0")).exits(2).says("1% or more");
    folder.run(&format!("{WORDS} --against typo.yaml")).exits(2).says("cannot read typo.yaml");
    folder.edit("s.yaml", ", expect: [A, B, C, D]", "");
    folder.run(WORDS).exits(2).says("nothing to measure");
}

#[test]
fn a_cycle_that_a_deleted_rule_lets_loose_is_an_error_of_its_case() {
    let rules = "inputs: {a: yes/no, calm: yes/no, x: yes/no}\nsolutions: [s]\nrules:
- {if: a, set: {calm: true}, rate: {s: established}}
- {id: fickle, if: a and not answered(x), unless: calm, set: {x: true}}";
    let folder = Folder::with("r.yaml", rules);
    folder.write("s.yaml", "cases: [{id: c, steps: [{findings: {a: true}, expect: [s]}]}]");
    folder.run(&format!("{WORDS} --test delete-rules --step 50%")).exits(3).prints("`fickle`");
}
