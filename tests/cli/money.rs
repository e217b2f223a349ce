//! Money, time and what-ifs, against hand calculations.
//!
//! A session meets a for 20 EUR, b for 30, c for 5, d for 25, e for 10 and the unknown for 10: 100 EUR
//! in all, and so 100,000 EUR in a month's 1,000 sessions.

use serde_json::{Value, json};

use crate::SMALL;
use crate::support::{ECHO, Folder, assert_near, column, number};

pub fn shop() -> Folder {
    let money = "currency: EUR\nsessions: {count: 1000, per: month}\nfault_rate: 2%\n";
    let folder = Folder::with("model.yaml", &format!("{money}{SMALL}"));
    folder.edit("model.yaml", "unit: min", "unit: min, day: 1h, rate: 600");
    folder
}

/// In `results.json`, d passes and a fails, which blocks b and c.
#[cfg(unix)]
pub fn failing() -> Folder {
    let (folder, broken) = (shop(), format!("sed -u 's/\"a\"/\"x\"/' | {{ {ECHO}; }}"));
    folder
        .run_with(
            "run model.yaml --must a --must d -o results.json --max-steps 1 --cmd",
            &[&broken],
        )
        .exits(1);
    folder
}

#[track_caller]
fn assert_all_near(values: &Value, expected: &[f64]) {
    assert_eq!(values.as_array().unwrap().len(), expected.len(), "{values}");
    values
        .as_array()
        .unwrap()
        .iter()
        .zip(expected)
        .for_each(|(it, &wanted)| assert_near(it, wanted));
}

fn what_if(folder: &Folder, command: &str, changes: &[&str]) -> Value {
    let flags: Vec<_> = changes.iter().flat_map(|&change| ["--what-if", change]).collect();
    folder.run_with(&format!("{command} --format json"), &flags).exits(0).json()
}

#[cfg(unix)]
#[test]
fn exposure_is_all_that_has_not_passed_and_expected_loss_only_a_part_of_the_untested() {
    let folder = failing();
    let status = folder.json("status model.yaml --results results.json");
    assert_near(&status["exposure"], 75_000.0);
    assert_near(&status["expected_loss"], 20_000.0 + 0.02 * 55_000.0);
    assert_all_near(&column(&status["tags"], "exposure"), &[35_000.0, 10_000.0]);
    assert_all_near(&column(&status["tags"], "expected_loss"), &[700.0, 200.0]);
    let ran = folder.run("status model.yaml --results results.json").exits(0);
    ran.prints("75,000 EUR per month has not passed")
        .prints("21,100 EUR per month: all that fails");

    // The failure's loss stays in every row.
    let rows = &folder.json("tradeoff model.yaml --results results.json")["rows"];
    assert_all_near(&column(rows, "exposure"), &[75_000.0, 65_000.0]);
    assert_all_near(&column(rows, "expected_loss"), &[21_100.0, 20_900.0]);
}

#[test]
fn a_figure_that_the_model_cannot_give_is_null() {
    let folder = shop();
    let importance = folder.json("status model.yaml --measure importance");
    assert_eq!([&importance["exposure"], &importance["currency"]], [&Value::Null; 2]);
    folder.edit("model.yaml", "sessions: {count: 1000, per: month}\nfault_rate: 2%\n", "");
    let status = folder.json("status model.yaml --assume d");
    assert_near(&status["exposure"], 75.0);
    assert_eq!([&status["expected_loss"], &status["period"]], [&Value::Null, &json!("session")]);
}

#[test]
fn untested_contexts_are_exposed_too() {
    // One step of 10 EUR, which is assumed, and so earns one of two levels.
    let model = "{currency: EUR, strength: 2, start: s, states: {t: {events: [{event: y, impact: 10, to: u}]},
        s: {events: [{event: x, impact: 0, to: t}]}, u: {}}}";
    assert_near(&Folder::with("m.yaml", model).json("status m.yaml --assume t/y")["exposure"], 5.0);
}

#[test]
fn a_stake_may_be_written_as_money_in_the_models_currency_alone() {
    let with = |impact: &str| {
        let folder = shop();
        folder.edit("model.yaml", "impact: 100,", &format!("impact: {impact},"));
        folder
    };
    for impact in ["1000 EUR", "EUR 1000", "€1000", "1000€", "'1 000 eur'", "'1.000,00 €'"] {
        assert_near(&with(impact).json("status model.yaml")["exposure"], 325_000.0);
    }
    for (impact, message) in [
        ("100 USD", "`100 USD` is not in the model's currency, EUR"),
        ("$100", "`$100` is not in the model's currency, EUR"),
        ("1.000 EUR", "a decimal comma or a thousands separator"),
        ("-5 EUR", "must be 0 or more"),
    ] {
        with(impact).run("status model.yaml").exits(2).says(message).says("model.yaml:16:");
    }
    with("high").run("status model.yaml").exits(0).says("`high` counts as 100 EUR");
    let folder = with("100 EUR");
    folder.edit("model.yaml", "rate: 600", "rate: 600 GBP");
    folder.run("check model.yaml").exits(2).says("`600 GBP` is not in the model's currency");
    folder.edit("model.yaml", "currency: EUR\n", "");
    folder
        .run("check model.yaml")
        .exits(2)
        .says("`100 EUR` is money, but the model has no currency");
}

#[test]
fn break_even_is_the_last_row_that_saves_more_than_it_costs() {
    // The rows add 50, 25, 10 and 5 points, which save 1,000, 500, 200 and 100 EUR. Their 24, 17, 17
    // and 19 minutes cost 10 EUR each.
    let folder = shop();
    let marked = |folder: &Folder| {
        let rows = &folder.json("tradeoff model.yaml --at 50%,75%,85%,max")["rows"];
        rows.as_array().unwrap().iter().position(|row| row["break_even"] == true)
    };
    assert_eq!(marked(&folder), Some(3));
    let ran = folder.run("report model.yaml").exits(0);
    ran.prints(
        "The new testing costs 580 EUR, and lowers the expected loss by 1,700 EUR per month.",
    );
    folder.edit("model.yaml", "rate: 600", "rate: 1200");
    assert_eq!(marked(&folder), Some(2));
    folder.edit("model.yaml", "rate: 1200", "rate: 3000");
    assert_eq!(marked(&folder), None);
    folder
        .run("report model.yaml")
        .exits(0)
        .prints("Write no new cases. New cases would cost more");
}

#[test]
fn each_budget_has_a_row_that_names_what_it_adds() {
    // A day is an hour here: b for 24 minutes, d and e for 17 each, and c for 19 more.
    for flag in ["", "--incremental"] {
        let rows =
            &shop().json(&format!("tradeoff model.yaml --budgets 2d,10m,0.5d,1d {flag}"))["rows"];
        assert_eq!(column(rows, "budget"), json!([null, 10.0, 30.0, 60.0, 120.0]));
        assert_eq!(column(rows, "cost"), json!([0.0, 0.0, 24.0, 58.0, 77.0]));
        assert_all_near(&column(rows, "exposure"), &[1e5, 1e5, 5e4, 15e3, 1e4]);
        assert_eq!(column(rows, "adds"), json!([[], [], ["deep", "a"], ["d", "rare"], ["deep"]]));
    }
    let plan = shop().json("plan model.yaml --budget 1d");
    assert_eq!(column(&plan["cases"], "title"), json!(["A, then b", "D", "E"]));
    assert_near(&plan["exposure"], 15_000.0);
}

#[test]
fn a_time_is_no_budget_for_costs_that_are_not_times() {
    let folder = shop();
    folder.edit("model.yaml", "unit: min, day: 1h, rate: 600", "unit: points");
    for command in ["plan --budget 2d", "tradeoff --budgets 5h,2d", "report --budget 2d"] {
        let ran = folder.run(&format!("{command} model.yaml")).exits(2);
        ran.says("the budget is a time, but the costs are in `points`").says("model.yaml:5:1");
    }
    folder.run("tradeoff model.yaml --budgets 1,5d").exits(2).says("as in `1.5d`");
    folder.run("plan model.yaml --budget 1month").exits(2).says("a time such as `90m`");
    folder
        .run("plan model.yaml --cases 1 --cost unit=h")
        .exits(0)
        .says("cannot be converted to `h`");
}

#[test]
fn another_unit_converts_the_costs_and_the_steps_own() {
    let folder = shop();
    folder.edit("model.yaml", "day: 1h", "day: 6h");
    folder.edit("model.yaml", "impact: 100,", "impact: 100, cost: 5,");
    let cost = |flags: &str| number(&folder.json(&format!("plan model.yaml {flags}"))["cost"]);
    assert_eq!(cost("--target max"), 80.0);
    assert_eq!(cost("--target max --cost unit=days"), 80.0 / 360.0);
    assert_eq!(cost("--target max --cost unit=s"), 4_800.0);
    assert_eq!(cost("--target max --cost unit=EUR"), 800.0);
    // Four cases of an hour, and 40 minutes of steps and writing.
    assert_eq!(cost("--target max --cost case=1,unit=h"), 280.0 / 60.0);
    // To the minute, though neither figure is a finite decimal.
    assert_eq!(cost("--budget 44m --cost unit=days"), 44.0 / 360.0);
    folder.run("plan model.yaml --target max -o suite.yaml").exits(0);
    assert_eq!(cost("--from suite.yaml --budget 29m --cost unit=days"), 29.0 / 360.0);
}

#[test]
fn a_what_if_has_the_changed_figures_and_the_written_ones_before() {
    let status = what_if(&shop(), "status model.yaml --assume b", &["tag:deep impact*2"]);
    assert_near(&status["confidence"], 80.0 / 135.0);
    assert_near(&status["exposure"], 55_000.0);
    assert_near(&status["before"]["confidence"], 0.5);
    assert_near(&status["before"]["exposure"], 50_000.0);
}

#[test]
fn a_what_if_gives_what_editing_the_model_gives() {
    type Edits = &'static [(&'static str, &'static str)];
    let cases: [(&[&str], Edits); 4] = [
        (&["e impact=300 EUR", "e impact*2"], &[("impact: 50", "impact: 600")]),
        (&["d cost=0.05h", "d cost*20"], &[("impact: 100", "impact: 100, cost: 60")]),
        (
            &["b probability=80%"],
            &[("0.5, impact: 120", "0.8, impact: 120"), ("0.5, impact: 20", "0.2, impact: 20")],
        ),
        // The others shrink from 80% to 60%.
        (
            &["tag:rare probability*2"],
            &[
                ("probability: 0.5\n", "probability: 0.375\n"),
                ("0.25,", "0.1875,"),
                ("0.2,", "0.4,"),
                ("0.05,", "0.0375,"),
            ],
        ),
    ];
    for (changes, edits) in cases {
        let (folder, command) = (shop(), "plan model.yaml --target 70%");
        let supposed = what_if(&folder, command, changes);
        edits.iter().for_each(|(old, new)| folder.edit("model.yaml", old, new));
        let edited = folder.json(command);
        for key in ["confidence", "cost", "ceiling", "exposure"] {
            assert_near(&supposed[key], number(&edited[key]));
        }
    }
}

#[test]
fn a_what_if_names_the_cases_that_enter_and_leave_the_plan() {
    let folder = shop();
    let plan = what_if(&folder, "plan model.yaml --cases 2", &["e impact*3"]);
    let [before, after] = [&plan["before"], &plan].map(|it| it["cases"][1].clone());
    assert_eq!([&before["title"], &after["title"]], ["D", "E"]);
    assert_eq!(
        [&plan["leaving"], &plan["entering"]],
        [&json!([before["id"]]), &json!([after["id"]])]
    );
    folder.run("plan model.yaml --target max -o suite.yaml").exits(0);
    for command in ["plan", "report", "plan --from suite.yaml"] {
        let (name, flags) = command.split_once(' ').unwrap_or((command, ""));
        let ran = folder
            .run_with(&format!("{name} model.yaml {flags} --cases 2 --what-if"), &["e impact*3"]);
        ran.exits(0).prints("75.00%").prints("66.67%").prints("Entering the plan: 1 case");
    }
}

#[cfg(unix)]
#[test]
fn every_command_that_scores_takes_a_what_if_and_a_project_keeps_nothing_of_it() {
    let (folder, change) = (shop(), ["d impact*5"]);
    assert_near(&what_if(&folder, "score model.yaml", &change)["total"], 200.0);
    let curve = what_if(&folder, "tradeoff model.yaml --budgets 20", &change);
    assert_near(&curve["rows"][1]["confidence"], 0.625);
    assert_near(&curve["before"]["rows"][1]["confidence"], 0.25);
    let flags = ["--cmd", ECHO, "--what-if", change[0]];
    let run = folder.run_with("run model.yaml --cases 1 --format json", &flags).exits(0).json();
    assert_near(&run["confidence"], 0.625);
    assert_near(&run["before"]["confidence"], 0.25);
    folder.run_with("draw model.yaml -o m.svg --what-if", &change).exits(0);
    assert!(folder.read("m.svg").contains("d impact*5"));
    folder.write("scentree.yaml", "model: model.yaml");
    folder.run_with("plan --what-if", &change).exits(0);
    assert!(!folder.path("suites").exists());
}

#[test]
fn a_what_if_that_cannot_hold_is_refused() {
    let folder = shop();
    for (change, message) in [
        (
            "tag:depe impact*2",
            "no event has the tag `depe`\n  --> model.yaml\nhelp: did you mean `deep`?",
        ),
        ("z impact*2", "in the what-if `z impact*2`, no event has the id `z`"),
        ("d impact=5 USD", "not in the model's currency"),
        ("d impact*-1", "`-1` is negative"),
        ("d impact*1e18", "too large"),
        ("d probability*5", "the probabilities at `d` would sum to 125.00%"),
        ("d impcat*2", "did you mean `impact`?"),
        ("impact*2", "write an id or a tag"),
    ] {
        folder.run_with("status model.yaml --what-if", &[change]).exits(2).says(message);
    }
    folder
        .run_with("status model.yaml --what-if", &["d impact=100"])
        .exits(0)
        .says("changes nothing");
}
