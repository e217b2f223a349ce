//! Large models, time limits, signals, and inputs that are too large.

use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::small;
use crate::support::{ECHO, Folder, Ran, assert_near, number};

/// Polls for up to half a minute.
fn comes_true(is_true: impl Fn() -> bool) -> bool {
    (0..3_000).any(|_| {
        is_true() || {
            sleep(Duration::from_millis(10));
            false
        }
    })
}

#[test]
fn a_deep_trees_curve_is_priced_without_walking_its_cases() {
    // A spine of 20,000 events with a leaf at each. All its cases together have 200 million steps.
    let level = |at: usize| {
        let parent = at.checked_sub(1).map(|above| format!("n{above}"));
        [("n", 9_999), ("l", 1)].map(|(kind, count)| {
            let mut node =
                json!({"id": format!("{kind}{at}"), "event": kind, "count": count, "impact": 1});
            parent.iter().for_each(|parent| node["parent"] = parent.as_str().into());
            node
        })
    };
    let nodes = Vec::from_iter((0..20_000).flat_map(level));
    let folder =
        Folder::with("m.json", &json!({"measure": "risk", "root": {}, "nodes": nodes}).to_string());
    let curve = folder.json("tradeoff m.json --at max --cost case=1,step=1");
    // The leaves' cases have 1 to 20,000 steps, and the spine's has 20,000.
    assert_near(&curve["rows"][1]["cost"], 20_001.0 + 20_000.0 * 20_001.0 / 2.0 + 20_000.0);
    assert_near(&curve["rows"][1]["confidence"], 1.0);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_during_a_search_gives_the_best_plan_so_far() {
    let mut rng = fastrand::Rng::with_seed(1);
    let state = |at: usize| {
        let targets = [(at + 1) % 1_000, rng.usize(..1_000), rng.usize(..1_000)];
        let event = |(n, to)| json!({"event": format!("e{n}"), "to": format!("s{to}"), "count": rng.u32(1..99)});
        (
            format!("s{at}"),
            json!({"stop": 9, "events": Value::from_iter((0..).zip(targets).map(event))}),
        )
    };
    let model = json!({"start": "s0", "states": Value::from_iter((0..1_000).map(state))});
    let folder = Folder::with("m.json", &model.to_string());
    let words = "plan m.json --target 80% --cost step=1 --solver ilp --time-limit 1h -o s.yaml --format json";
    let child =
        folder.command(words, &[]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The search begins by catching signal 2, which is the second bit of this mask.
    assert!(comes_true(|| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
    }));
    sleep(Duration::from_millis(200));
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let plan = Ran::from(child.wait_with_output().unwrap()).exits(3).says("interrupted").json();
    assert!(number(&plan["confidence"]) >= 0.8 && plan["timed_out"] == true);
    folder.run("check s.yaml").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_system_does_not_outlive_a_killed_scentree() {
    let folder = small();
    let system = "read -r _; sleep 100 & echo $! > pid; kill -9 $PPID; wait";
    assert_eq!(folder.run_with("run model.yaml --cmd", &[system]).code, None);
    let stat = format!("/proc/{}/stat", folder.read("pid").trim());
    // Where nothing reaps it, it stays as a zombie.
    assert!(comes_true(|| std::fs::read_to_string(&stat).map_or(true, |it| it.contains(") Z "))));
}

#[test]
#[cfg(unix)]
fn a_process_gets_its_requests_in_ascii() {
    let folder = Folder::with(
        "s.yaml",
        "cases: [{steps: [{event: a, findings: {text: ß😀}, expect: [a]}]}]",
    );
    folder.run_with("run s.yaml --cmd", &[&format!("tee log | {{ {ECHO}; }}")]).exits(0);
    assert!(folder.read("log").contains(r#""text":"\u00df\ud83d\ude00""#));
}

#[test]
fn a_model_that_would_be_too_large_is_refused_by_its_count_of_transitions() {
    // Each of 26,000 sessions starts with an event of its own, so its ten steps are all new.
    let rows = (0..26_000).flat_map(|at| {
        (0..10).map(move |step| format!("{at},e{}\n", if step == 0 { at } else { 0 }))
    });
    let folder = Folder::with("log.csv", &format!("session,event\n{}", String::from_iter(rows)));
    folder.run("learn log.csv --tree -o m.yaml").exits(2).says("would have 260000 events");
}
