//! The paper's two studies, as programs that are annotated, precompiled and run.

use std::process::Command;

use regex::Regex;
use serde_json::{Value, json};

use super::{ATM, atm, atm_goals, json_lines, statuses};
use crate::support::{Folder, assert_text, column};

#[test]
fn the_atm_that_allows_a_fourth_pin_is_caught_at_the_seventh_goal() {
    let folder = Folder::with_example("goals/atm");
    folder.run("goals precompile atm.rs -o build --template rust").exits(0);
    for source in ["atm.rs", "build/atm.rs"] {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "-Dwarnings", source]).current_dir(folder.path(""));
        assert!(rustc.status().unwrap().success(), "{source}");
    }
    let verify = |keys: &str| folder.run_with("goals verify atm.xml --cmd", &[keys]);
    let caught = verify("./atm 1 50 2 3 4711").exits(1).says("Mismatch at goal 7: Get PIN");
    assert_text(
        caught.out.split("\n\n").nth(1).unwrap(),
        "
    The session violates the plan
      1. Read card
      2. Get PIN
      3. Read transaction type
      4. Send transaction request to bank
      5. Get PIN
      6. Get PIN
      7. Get PIN  ← received
           expected  Do transaction
                     Permanently retain ATM card",
    );
    verify("./atm --mended 1 50 2 3 4711").exits(0).prints("Verdict  satisfied");
    verify("./atm --mended 1 50 2 4711 yes 20 no").exits(0).prints("16 goals");
}

#[test]
fn the_plan_of_figure_7_agrees_with_its_regular_expression() {
    let whole = Regex::new("^RP(TS((|P|PP)DCA(|E)|PPK))*Z$").unwrap();
    // Whatever can be finished at all can be finished in one of these ways.
    let endings = ["", "Z", "PZ", "RPZ", "AZ", "CAZ", "DCAZ", "SDCAZ"];
    let is_viable =
        |start: &str| endings.iter().any(|end| whole.is_match(&format!("{start}{end}")));
    let mut rng = fastrand::Rng::with_seed(7);
    let mut word = || {
        let mut word = String::new();
        for _ in 0..rng.usize(1..40) {
            let longer = ATM.map(|(letter, _)| format!("{word}{letter}"));
            let is_slip = rng.usize(..30) == 0;
            let allowed: Vec<_> = longer.iter().filter(|it| is_slip || is_viable(it)).collect();
            word = rng.choice(allowed).cloned().unwrap_or(word);
        }
        word
    };
    let words: Vec<_> = (0..3_000).map(|_| word()).collect();
    let folder = atm();
    let lines = words.iter().enumerate().flat_map(|(session, word)| {
        atm_goals(word).map(move |goal| json!({"session": session, "goal": goal}))
    });
    folder.write("trace.jsonl", json_lines(lines));
    let report = folder.run("goals verify plan.xml trace.jsonl --format json").exits(1).json();
    assert_eq!(report["sessions"].as_array().unwrap().len(), words.len());
    for (word, session) in words.iter().zip(report["sessions"].as_array().unwrap()) {
        let position = (1..=word.len()).find(|&length| !is_viable(&word[..length]));
        let start = &word[..position.map_or(word.len(), |position| position - 1)];
        let next = ATM.iter().filter(|(letter, _)| is_viable(&format!("{start}{letter}")));
        let verdict = match position {
            Some(_) => "plan-violation",
            None if whole.is_match(word) => "satisfied",
            None => "incomplete",
        };
        assert_eq!(
            json!([session["verdict"], session["position"], session["expected"]]),
            json!([verdict, position, next.map(|goal| goal.1).collect::<Vec<_>>()]),
            "{word}"
        );
    }
    for verdict in ["satisfied", "plan-violation", "incomplete"] {
        assert!(report["verdicts"][verdict].as_u64().unwrap() > 100, "{}", report["verdicts"]);
    }
}

#[test]
#[ignore = "needs python3"]
fn in_tic_tac_toe_luck_is_a_false_positive_and_a_wrong_table_a_domain_knowledge_error() {
    let folder = Folder::with_example("goals/tictactoe");
    folder.run("goals precompile . -o build --template python").exits(0);
    let play = |arguments: &str, code| -> Value {
        let command = format!("python3 build/game.py {arguments}");
        let words = "goals verify goals.yaml --format json --cmd";
        folder.run_with(words, &[&command, "--oracle", "python3 oracle.py"]).exits(code).json()
    };
    // The game of the paper's Figures 4 and 5, move for move.
    const GAME: &str = "6 1 0 3 4 8 2";
    let expert = play(&format!("expert {GAME}"), 0);
    let branches = ["Play like an expert", "Punish a fatal second move", "Hold a safe game"];
    assert_eq!(statuses(&expert, &branches), "satisfied satisfied unreached");
    let lucky = &play(&format!("intermediate {GAME}"), 1)["sessions"][0];
    assert_eq!(json!([lucky["verdict"], lucky["position"]]), json!(["false-positive", 2]));

    // It takes the centre, which is safe after a corner, for fatal, and the side for safe.
    for (opening, goal) in [
        ("6 4", "Reply to a fatal second move with a forcing move"),
        ("6 1", "Reply to a safe second move"),
    ] {
        let confused = &play(&format!("confused {opening}"), 1)["sessions"][0];
        assert_eq!(confused["verdict"], "domain-knowledge-error");
        assert_eq!(column(&confused["failures"], "goal"), json!([goal]));
    }
    (0..25).for_each(|seed| _ = play(&format!("expert --seed {seed}"), 0));
}
