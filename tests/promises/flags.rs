//! Each command's arguments, flags, keywords and defaults.

use crate::support::{Folder, Ran, commands};

/// The names that a line of `--help` declares, with what it says of their values.
fn promises(line: &str) -> Vec<String> {
    let (declared, about) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
    let bracketed = |opening| about.split_once(opening)?.1.split(']').next();
    let (names, value) = match declared.split_once(['<', '[']) {
        Some(("", name)) => (vec![name.trim_end_matches(['>', ']', '.'])], ""),
        Some((names, _)) => (names.split(',').map(str::trim).collect(), " VALUE"),
        None => (declared.split(", ").collect(), ""),
    };
    let name = names[names.len() - 1];
    let keywords = bracketed("[possible values: ").into_iter().flat_map(|all| all.split(", "));
    // A default in words may be reworded.
    let default = bracketed("[default: ").filter(|default| !default.contains(' '));
    let spellings = names.iter().map(|name| format!("{name}{value}"));
    spellings
        .chain(keywords.map(|keyword| format!("{name} {keyword}")))
        .chain(default.map(|default| format!("{name} defaults to {default}")))
        .collect()
}

#[test]
fn every_promised_flag_is_there() {
    let folder = Folder::new();
    let of_command = |command: String| {
        let mut asked = folder.command(&command, &["-h"]);
        // Alone, `-h` shows only the usual flags.
        asked.arg("--help");
        let help = Ran::from(asked.env("COLUMNS", "2000").output().unwrap()).exits(0).out;
        let declares =
            |line: &&str| line.starts_with("  ") && line.trim().starts_with(['-', '<', '[']);
        let lines = help.lines().take_while(|line| !line.starts_with("Example")).filter(declares);
        lines.flat_map(promises).map(|it| format!("{command}: {it}")).collect::<Vec<_>>()
    };
    crate::hold("flags.txt", &commands(&folder, "").into_iter().flat_map(of_command).collect());
}
