//! Runs the guides, and holds them to the output that they show.

#![cfg(unix)]

use std::fs;
use std::process::Command;

use regex::Regex;

use crate::support::{Folder, Ran, SCENTREE, project};

/// What the page's output stands for: any time, any hash of a file, and any lines for `…`.
fn pattern(shown: &str) -> Regex {
    let varying = Regex::new(r"\d{4}\\-\d\d\\-\d\dT[\d:]+Z|[0-9a-f]{12}\\\.(json|yaml)").unwrap();
    let line = |line: &str| match line {
        "…" => r"(?s:.*\n)?".to_owned(),
        _ => format!("{}\n", varying.replace_all(&regex::escape(line), r"\S+")),
    };
    Regex::new(&format!("^{}$", shown.lines().map(line).collect::<String>())).unwrap()
}

#[test]
fn the_three_sprints_go_as_the_page_shows() {
    follow("sprints", "sprints", "sprints/shop");
}

#[test]
#[ignore = "needs python3"]
fn the_briefing_goes_as_the_page_shows() {
    follow("briefing", "briefing", "briefing");
}

fn follow(page: &str, example: &str, start: &str) {
    let folder = Folder::new();
    let copy = Command::new("cp")
        .arg("-R")
        .arg(project(&format!("examples/{example}")))
        .arg(folder.path(""))
        .status();
    assert!(copy.unwrap().success());
    let page = fs::read_to_string(project(&format!("docs/{page}.md"))).unwrap();
    let blocks = page.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() > 5);
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let code = command.rsplit_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
        let script = format!("exec 2>&1; scentree() {{ '{SCENTREE}' \"$@\"; }}; {command}");
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", &script]).current_dir(folder.path(start)).output();
        let out = Ran::from(output.unwrap()).exits(code).out;
        assert!(pattern(shown).is_match(&out), "$ {command}\n{out}");
        assert!(!out.contains("warning"), "$ {command}\n{out}");
    }
}
