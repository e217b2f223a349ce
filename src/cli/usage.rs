//! How `--help` groups the commands, and which flags `-h` shows.

use std::ffi::OsString;

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Everyday commands", &["init", "plan", "run", "status", "report", "tradeoff"]),
    ("Model commands", &["check", "score", "learn", "import", "explore", "draw"]),
    ("Team commands", &["evidence", "snapshot", "trend", "export", "review"]),
    ("Commands for further methods", &["analyze", "torture", "goals", "boundary"]),
    ("Commands for shells and editors", &["schema", "completions", "man"]),
];

/// Of each command that has many flags.
const USUAL_FLAGS: [(&str, &str); 8] = [
    ("plan", "output target budget cases must from results junit map strength format"),
    (
        "run",
        "cmd base-url chat chat-setup rules header var target budget output build repeat jobs record fail-under",
    ),
    ("status", "gate fail-under results junit map build what-if format"),
    ("report", "output results baseline target budget what-if"),
    ("tradeoff", "at budgets results cost what-if format"),
    ("learn", "output update impacts session event time order"),
    ("draw", "output results target max-nodes"),
    ("torture", "rules cmd test against output fail-under at"),
];

/// The command line as the help that `words` ask for shows it.
pub(super) fn arranged(command: Command, words: &[OsString]) -> Command {
    let has = |flag: &str| words.iter().any(|word| word == flag);
    let usual = USUAL_FLAGS.iter().filter(|_| has("-h") && !has("--help"));
    let command =
        usual.fold(command, |all, (name, flags)| all.mut_subcommand(name, |it| only(it, flags)));
    let heading = command.get_styles().get_header();
    let group = |(title, names): &(&str, &[&str])| {
        let line = |name: &&str| {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            format!("  {name:13}{}\n", about.map(ToString::to_string).unwrap_or_default())
        };
        format!("{heading}{title}:{heading:#}\n{}\n", String::from_iter(names.iter().map(line)))
    };
    let groups = String::from_iter(GROUPS.iter().map(group));
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}

fn only(command: Command, flags: &str) -> Command {
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let is_rare = |long: &str| !flags.split(' ').any(|it| it == long);
    command
        .after_help(format!("{examples}\n\nThese are the usual flags. `--help` lists all."))
        .mut_args(|flag| if flag.get_long().is_some_and(is_rare) { flag.hide(true) } else { flag })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_command_is_in_one_group_and_each_usual_flag_exists() {
        let cli = crate::cli::Cli::command();
        let mut all = Vec::from_iter(cli.get_subcommands().map(Command::get_name));
        let mut grouped = GROUPS.map(|it| it.1).concat();
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(all, grouped);
        for (name, flags) in USUAL_FLAGS {
            let known = cli.find_subcommand(name).unwrap().get_arguments();
            let known = Vec::from_iter(known.filter_map(|it| it.get_long()));
            assert!(flags.split(' ').all(|flag| known.contains(&flag)), "{name}");
        }
    }
}
