//! `--help`, `--quiet`, `scentree completions` and `scentree man`

use crate::small;
use crate::support::{Folder, commands};

#[test]
fn every_command_has_an_example_a_man_page_and_completion() {
    let folder = Folder::new();
    folder.run("man -o pages").exits(0);
    let (commands, script) = (commands(&folder, ""), folder.run("completions fish").exits(0).out);
    assert!(commands.contains(&"goals verify".to_owned()));
    for command in commands {
        let help = folder.run(&format!("{command} --help")).out;
        let (_, examples) = help.split_once("Example").expect(&command);
        assert!(examples.contains(&format!("scentree {command}")), "{command}");
        let page = folder.read(&format!("pages/scentree-{}.1", command.replace(' ', "-")));
        assert!(page.contains(".SH SYNOPSIS"), "{command}");
        assert!(script.contains(&format!("-a \"{}\"", command.rsplit(' ').next().unwrap())));
    }
}

#[test]
fn quiet_leaves_results_warnings_and_errors() {
    let folder = small();
    let ran = folder.run("plan model.yaml --target 50% -o suite.yaml --quiet").exits(0);
    assert_eq!(ran.prints("Case 1").err, "");
    folder.run("-q status model.yaml --fail-under 1%").exits(1).says("failed: ");
    folder.run("score none.yaml -q").exits(2).says("error: ");
    folder.edit("model.yaml", "probability: 0.25", "probability: 0.26");
    folder.run("score model.yaml -q").exits(0).says("warning: ");
}

#[test]
#[cfg(target_os = "linux")]
fn help_that_cannot_be_printed_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let ran = Folder::new().command("--help", &[]).stdout(full).output().unwrap();
    crate::support::Ran::from(ran).exits(2).says("the disk is full");
}

#[test]
fn help_puts_the_everyday_commands_first_and_h_shows_only_the_usual_flags() {
    let folder = Folder::new();
    assert_eq!(commands(&folder, "")[..4], ["init", "plan", "run", "status"]);
    folder.run("").exits(2).says("Everyday commands:");
    let short = folder.run("plan -h").exits(0).prints("--target").prints("`--help` lists all");
    assert!(!short.out.contains("--time-format"));
    folder.run("plan --help").exits(0).prints("--time-format");
}

#[test]
fn an_error_shows_its_line_with_a_mark_under_the_place() {
    let folder = Folder::with("m.yaml", "root:\r\n  events: [{event: 日本, impact: lots}]\r\n");
    // Each of the two characters is two columns wide.
    let shown = format!(" 2 |   events: [{{event: 日本, impact: lots}}]\n   | {:33}^\nhelp: ", "");
    folder.run("check m.yaml").exits(2).says(&shown);
    folder.run("score m.yaml").exits(2).says(&shown);
    let long = format!(r#"{{"name": "{0}", "rot": 1, "description": "{0}"}}"#, "x".repeat(500));
    folder.write("m.json", long);
    let ran = folder.run("score m.json").exits(2).says(r#"xx", "rot": 1"#).says("x…\n");
    assert!(ran.err.lines().all(|line| line.len() < 200), "{}", ran.err);
}

#[test]
fn a_tree_without_a_measure_is_told_why_its_ceiling_is_low() {
    // Each of two equal events has half of the stake, and happens half of the time.
    let tree = "root: {events: [{event: a, impact: 1}, {event: b, impact: 1}]}";
    let folder = Folder::with("m.yaml", tree);
    for command in ["check", "score", "tradeoff", "status"] {
        folder.run(&format!("{command} m.yaml")).says("above 50.00%").says("`measure: risk`");
    }
    assert_eq!(folder.run("score m.yaml --measure importance").err, "");
    folder.write("m.yaml", format!("measure: importance\n{tree}"));
    assert_eq!(folder.run("check m.yaml").err, "");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs python3"]
fn verdicts_have_colour_on_a_terminal_unless_no_color_is_set() {
    let folder = Folder::new();
    folder.run("init").exits(0);
    let on_a_terminal = |no_color: &str| {
        let mut python = std::process::Command::new("python3");
        python.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", crate::support::SCENTREE]);
        python.args(["run", "model.yaml", "--rules", "rules.yaml"]).current_dir(folder.path(""));
        python.env("TERM", "xterm").env_remove("NO_COLOR").env_remove("CLICOLOR");
        python.envs((!no_color.is_empty()).then_some(("NO_COLOR", no_color)));
        crate::support::Ran::from(python.output().unwrap()).prints("passed").out
    };
    assert!(on_a_terminal("").contains("\x1b[38;5;2m"));
    assert!(!on_a_terminal("1").contains("\x1b[3"));
    assert!(!folder.run("run model.yaml --rules rules.yaml").out.contains('\x1b'));
}
