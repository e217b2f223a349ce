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
