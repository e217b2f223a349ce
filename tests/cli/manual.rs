//! Runs the commands that the README and the manual show.

#![cfg(unix)]

use std::fs;
use std::process::Command;

use crate::support::{Folder, Ran, SCENTREE, project, support_bot};

/// The commands of a page's `sh` blocks that call scentree, with their continuation lines.
fn commands(page: &str, with_python: bool) -> Vec<String> {
    let blocks = page
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().replace("\\\n", ""));
    let blocks = blocks.filter(|block| with_python || !block.contains("python"));
    let lines = blocks.flat_map(|block| block.lines().map(str::to_owned).collect::<Vec<_>>());
    lines.filter(|line| line.starts_with("scentree ") || line.starts_with("cargo run ")).collect()
}

/// Runs a page's commands in order, beside copies of `models/` and `examples/`. A command that
/// ends with `# exits N` must exit so. Blocks that call Python run only `with_python`.
fn run_page(path: &str, with_python: bool) -> usize {
    let folder = Folder::new();
    let copied = Command::new("cp")
        .arg("-R")
        .args(["models", "examples"].map(project))
        .arg(folder.path(""))
        .status();
    assert!(copied.unwrap().success());
    let commands = commands(&fs::read_to_string(path).unwrap(), with_python);
    for command in &commands {
        let code = command.rsplit_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
        let built = command.replace("cargo run -q --example support_bot --", support_bot());
        let built = built.replace("cargo run -q --example support_bot", support_bot());
        let script = format!(
            "scentree() {{ '{SCENTREE}' \"$@\"; }}; {}",
            built.replace("cargo run -q --", "scentree")
        );
        let ran = Ran::from(
            Command::new("sh").args(["-c", &script]).current_dir(folder.path("")).output().unwrap(),
        );
        assert_eq!(ran.code, Some(code), "{path}: {command}\n{}{}", ran.out, ran.err);
    }
    commands.len()
}

fn run_pages(with_python: bool) {
    assert!(run_page(&project("README.md"), with_python) > 0);
    for page in fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path()) {
        if page.extension().is_some_and(|extension| extension == "md") {
            run_page(page.to_str().unwrap(), with_python);
        }
    }
}

#[test]
fn the_commands_work() {
    run_pages(false);
}

#[test]
#[ignore = "needs python3"]
fn the_commands_with_python_work() {
    run_pages(true);
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut broken = Vec::new();
    for page in docs.filter(|path| path.is_file()).chain([project("README.md").into()]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http") && !link.contains(' ')) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_default();
            let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            if !target.exists() || !heading.is_empty() && !anchors.any(|it| it == heading) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
