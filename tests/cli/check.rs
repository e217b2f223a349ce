use std::fs;

use crate::support::{Folder, project};
use crate::{SMALL, small};

#[test]
fn every_mistake_is_reported_with_place_cause_and_remedy() {
    let folder = Folder::with(
        "bot.yaml",
        "start: idle\nstates:\n  idle:\n    events:\n      - {event: ask, to: refnd, tgas: [x]}\n  \
         refund:\n    stop: 0.55\n    events:\n      - {event: cancel, probability: 0.6, to: idle}\n",
    );
    let ran = folder.run("check bot.yaml").exits(2);
    assert_eq!(ran.out, "");
    crate::support::assert_text(
        &ran.err,
        r"
    error: there is no state `refnd`
      --> bot.yaml:5:26
     5 |       - {event: ask, to: refnd, tgas: [x]}
       |                          ^
    help: did you mean `refund`?

    error: an event has no key `tgas`
      --> bot.yaml:5:33
     5 |       - {event: ask, to: refnd, tgas: [x]}
       |                                 ^
    help: did you mean `tags`?

    error: the probabilities of state `refund` sum to 1.15
      --> bot.yaml:6:3
     6 |   refund:
       |   ^
    help: lower one of them, or write `probability: rest`

    bot.yaml: 3 errors
    ",
    );
}

#[test]
fn json_mistakes_are_located_too() {
    let text =
        "{\"root\": {\"events\": [\n  {\"event\": \"a\", \"impact\": -1},\n  {\"event\": \"a\"}]}}";
    let folder = Folder::with("model.json", text);
    folder.run("check model.json").exits(2).says("model.json:2:28").says("model.json:3:3");
}

#[test]
fn every_shipped_model_is_sound_without_a_warning() {
    let models: Vec<_> =
        fs::read_dir(project("models")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(models.len() >= 4);
    for model in models {
        let model = model.to_str().unwrap();
        assert_eq!(Folder::new().run_with("check", &[model]).exits(0).err, "");
        Folder::new().run_with("plan --target max", &[model]).exits(0).prints("Case 1");
    }
}

#[test]
fn a_suite_is_held_against_its_model() {
    let folder = small();
    folder.write(
        "suite.yaml",
        "model: model.yaml\ncases:\n- {id: x, steps: [{event: a}, {event: d}]}",
    );
    let ran = folder.run("check suite.yaml").exits(0).prints("a suite with 1 case and 2 steps");
    ran.says("case `x` leaves the model at step 2: no event `d` can come there");
}

#[test]
fn the_mistakes_of_a_suite_are_located() {
    let text = "cases:\n- {id: x, steps: []}\n- {id: x, steps: [{expect: refund, outpt: 1}]}";
    let ran = Folder::with("suite.yaml", text).run("check suite.yaml").exits(2);
    ran.says("suite.yaml:2:11").says("two cases have the id `x`").says("3:28").says("`output`?");
}

#[test]
fn files_of_the_wrong_kind_are_named_as_such() {
    let folder = small();
    folder.write("empty.yaml", "");
    folder.write("list.yaml", "- 1");
    folder.write("suite.yaml", "cases: []");
    folder.run("check missing.yaml").exits(2).says("no such file");
    folder.run("check empty.yaml").exits(2).says("the file is empty");
    folder.run("check list.yaml").exits(2).says("this is not a model");
    folder.run("score suite.yaml").exits(2).says("this is not a model");
    folder.run("status model.yaml --results suite.yaml").exits(2).says("not the results of a run");
    folder.run("status model.yaml --suite model.yaml").exits(2).says("this is not a suite");
}

#[test]
fn a_model_reads_the_same_however_it_was_saved() {
    let folder = small();
    let clean = folder.json("score model.yaml");
    let typed =
        SMALL.replace("probability: 0.5\n", "Probability: 50,0 %\n").replace("risk", "RISK");
    let utf16: Vec<u8> =
        format!("\u{feff}{typed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{}", SMALL.replace('\n', "\r\n")).into_bytes(), utf16] {
        folder.write("model.yaml", bytes);
        assert_eq!(folder.json("score model.yaml"), clean);
    }
}
