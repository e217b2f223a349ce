//! Generates the command reference from `--help`.

use std::collections::{BTreeMap, HashMap};
use std::fs;

use crate::support::{Folder, Ran, commands, project};

const OPENING: &str = "# Commands

This page is generated from the flags. `scentree COMMAND --help` says the same, with examples.
Every command takes `--quiet`, which leaves only warnings and errors on standard error.
";

/// `first` has the command that each line of help was first met in, so that it is written once.
fn section(command: &str, help: &str, first: &mut HashMap<String, String>) -> String {
    let (mut rows, mut shared) = (String::new(), BTreeMap::<_, Vec<_>>::new());
    let lines = help.lines().take_while(|line| !line.starts_with("Example"));
    for line in lines.map(str::trim).filter(|line| line.starts_with(['-', '<', '['])) {
        let (declared, about) = line.split_once("  ").unwrap();
        let about = about.trim().replace("possible values: ", "");
        let name = declared.split(' ').find(|it| it.starts_with("--")).unwrap_or(declared);
        let owner = first.entry(format!("{declared} {about}")).or_insert(command.into());
        match name {
            "--help" | "--quiet" => {}
            _ if owner != command => shared.entry(owner.clone()).or_default().push(name),
            _ => rows += &format!("| `{}` | {about} |\n", declared.replace('|', "\\|")),
        }
    }
    let mut text = format!("\n## {command}\n\n{}.\n", help.lines().next().unwrap());
    if !rows.is_empty() {
        text += &format!("\n| | |\n|---|---|\n{rows}");
    }
    for (owner, names) in shared {
        let link = format!("[`{owner}`](#{})", owner.replace(' ', "-"));
        text += &format!("\nAs for {link}: `{}`.\n", names.join("`, `"));
    }
    text
}

#[test]
fn the_command_reference_has_todays_flags() {
    let (folder, mut page, mut first) = (Folder::new(), OPENING.to_owned(), HashMap::new());
    for command in commands(&folder, "") {
        let help = folder.command(&command, &["--help"]).env("COLUMNS", "2000").output();
        page += &section(&command, &Ran::from(help.unwrap()).exits(0).out, &mut first);
    }
    let path = project("docs/reference/commands.md");
    if std::env::var_os("SCENTREE_PROMISE").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "set SCENTREE_PROMISE=1 to write it again");
}
