//! The README and the manual: their commands, their links, and the generated reference.

#![cfg(unix)]

mod reference;
mod transcript;

use std::fs;
use std::path::PathBuf;

use crate::support::project;

fn pages() -> Vec<PathBuf> {
    let below = ["docs", "examples", "src"].map(|it| walkdir::WalkDir::new(project(it)));
    let top = walkdir::WalkDir::new(project("")).max_depth(1);
    let files = below.into_iter().chain([top]).flatten().map(|it| it.unwrap().into_path());
    let is_ours = |path: &PathBuf| !path.iter().any(|part| part == "node_modules");
    files.filter(|it| it.extension().is_some_and(|it| it == "md")).filter(is_ours).collect()
}

fn follow_pages(with_python: bool) {
    let mut followed = 0;
    for page in pages() {
        let steps = transcript::steps(&fs::read_to_string(&page).unwrap());
        // The briefing's project names Python as its system.
        let needs_python =
            steps.iter().any(|it| it.command.contains("python")) || page.ends_with("briefing.md");
        if !steps.is_empty() && needs_python == with_python {
            transcript::follow(&page, &steps);
            followed += 1;
        }
    }
    assert!(followed > 3);
}

#[test]
fn the_commands_work_and_print_what_is_shown() {
    follow_pages(false);
}

#[test]
#[ignore = "needs python3"]
fn the_commands_with_python_work_and_print_what_is_shown() {
    follow_pages(true);
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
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
