//! Models learned from public logs.

use std::collections::BTreeMap;
use std::fs;
use std::io::BufReader;
use std::path::Path;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::Test;
use crate::support::{Folder, number};

pub const TESTS: &[Test] = &[
    ("the_star_dialogues_give_the_reference_counts_and_a_plan", star_counts),
    ("the_claim_holds_on_the_latest_star_dialogues", star_holdout),
    ("the_running_example_of_process_mining_is_read_from_xes", running_example),
    ("three_commands_find_the_fewest_tau_bench_conversations_for_80_percent", tau_bench),
];

/// The count of each state's events, its unknown class included, and of its `stop`.
fn counts(text: &str) -> BTreeMap<String, Value> {
    let model: Value = serde_yaml::from_str(text).unwrap();
    let mut counts = BTreeMap::new();
    for (name, state) in model["states"].as_object().unwrap() {
        for event in state["events"].as_array().into_iter().flatten() {
            let key = format!("{name} {} {}", event["event"], event["to"]);
            counts.insert(key, event["count"].clone());
            counts.insert(name.clone(), state["stop"].as_u64().unwrap_or(0).into());
        }
    }
    counts
}

fn with_log(corpus: &Path, name: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(&corpus.join("logs").join(name), name);
    folder
}

fn star_counts(corpus: &Path) {
    let folder = with_log(corpus, "star-dialogues.csv");
    for (flags, name) in [("", "all-tasks"), ("--where task=bank_fraud_report", "bank-fraud")] {
        folder.run(&format!("learn star-dialogues.csv {flags} -o m.yaml")).exits(0);
        let reference = fs::read_to_string(corpus.join(format!("models/star-{name}.yaml")));
        assert_eq!(counts(&folder.read("m.yaml")), counts(&reference.unwrap()));
        assert!(number(&folder.json("plan m.yaml --target 80%")["confidence"]) >= 0.8);
    }
}

fn star_holdout(corpus: &Path) {
    let folder = with_log(corpus, "star-dialogues.csv");
    let holdout = &folder.json("learn star-dialogues.csv --holdout 20%")["holdout"];
    // Counted apart from scentree: 751 of the 855 dialogues have only transitions seen before.
    assert_eq!(holdout["sessions"], 855);
    assert_eq!((number(&holdout["sessions_tested"]) * 855.0).round(), 751.0);
    assert!((number(&holdout["claimed"]) - number(&holdout["confidence"])).abs() < 0.01);
}

fn running_example(corpus: &Path) {
    let folder = with_log(corpus, "running-example.xes");
    let report = folder.json("learn running-example.xes -o m.yaml");
    assert_eq!([&report["sessions"], &report["rows"]], [&json!(6), &json!(42)]);
    let counts = counts(&folder.read("m.yaml"));
    for event in ["pay compensation", "reject request", "reinitiate request"] {
        assert_eq!(counts[&format!("decide {0} {0}", json!(event))], 3);
    }
}

fn tau_bench(corpus: &Path) {
    let (folder, file) = (Folder::new(), corpus.join("chats/tau-bench-airline.json.gz"));
    folder.copy(&file, "airline.json.gz");
    let learned = folder.json("learn airline.json.gz -o model.yaml --suite-out real.yaml");
    let plan = folder.json("plan model.yaml --from real.yaml --target 80% -o few.yaml");
    folder.run("report model.yaml --suite few.yaml -o report.html").exits(0);

    let trials: Vec<Value> =
        serde_json::from_reader(BufReader::new(GzDecoder::new(fs::File::open(file).unwrap())))
            .unwrap();
    let typed = |trial: &Value| {
        let messages = trial["traj"].as_array().unwrap().iter().filter(|it| it["role"] == "user");
        messages.map(|it| json!(it["content"].as_str().unwrap().trim())).collect::<Vec<_>>()
    };
    let typed: Vec<_> = trials.iter().map(typed).collect();
    assert_eq!([&learned["sessions"], &learned["rows"]], [200, typed.concat().len()]);
    assert_eq!(plan["status"], "optimal");
    let few: Value = serde_yaml::from_str(&folder.read("few.yaml")).unwrap();
    let cases = few["cases"].as_array().unwrap();
    for case in cases {
        let steps = case["steps"].as_array().unwrap().iter();
        assert!(typed.contains(&steps.map(|it| it["findings"]["message"].clone()).collect()));
    }
    let fewer =
        folder.json(&format!("plan model.yaml --from real.yaml --cases {}", cases.len() - 1));
    assert!(number(&fewer["confidence"]) < 0.8 && number(&plan["confidence"]) >= 0.8);
    // The page rounds a confidence down.
    let written = format!("{}%", (100.0 * number(&plan["confidence"])).floor());
    assert!(folder.read("report.html").contains(&written));
}
