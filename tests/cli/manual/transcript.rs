//! Runs a page's commands in order, beside copies of `models/` and `examples/`.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use regex::Regex;

use crate::support::{Folder, Ran, SCENTREE, project, support_bot};

/// The port that the guides name. A free one is taken in its place.
const PORT: &str = "8411";

pub struct Step {
    /// One that ends with `# exits N` must exit so, and one that ends with `&` is a server.
    pub command: String,
    /// Of a `console` block. An `sh` block shows no output.
    shown: Option<String>,
}

pub fn steps(page: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    for block in page.replace("\\\n", "").split("```").skip(1).step_by(2) {
        if let Some(lines) = block.strip_prefix("sh\n") {
            let lines = lines.lines().filter(|&line| line != "cargo test");
            steps.extend(lines.map(|line| Step { command: line.into(), shown: None }));
        } else if block.starts_with("console\n") {
            for step in block.split("\n$ ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                steps.push(Step { command: command.into(), shown: Some(shown.into()) });
            }
        }
    }
    steps
}

/// What shown output stands for: any time, any hash of a file or id of a note, and any lines for `…`.
fn pattern(shown: &str) -> Regex {
    let varying = r#"\d{4}\\-\d\d\\-\d\dT[\d:]+Z|[0-9a-f]{12}(\\\.(json|yaml)|")"#;
    let varying = Regex::new(varying).unwrap();
    let line = |line: &str| match line {
        "…" => r"(?s:.*\n)?".to_owned(),
        _ => format!("{}\n", varying.replace_all(&regex::escape(line), r"\S+")),
    };
    Regex::new(&format!("^{}$", shown.lines().map(line).collect::<String>())).unwrap()
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub fn follow(page: &Path, steps: &[Step]) {
    let folder = Folder::new();
    let (mut here, mut servers) = (folder.path(""), Vec::new());
    let copy =
        Command::new("cp").arg("-R").args(["models", "examples"].map(project)).arg(&here).status();
    assert!(copy.unwrap().success());
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    for Step { command, shown } in steps {
        let command = command
            .replace("cargo run -q --example support_bot --", support_bot())
            .replace("cargo run -q --example support_bot", support_bot())
            .replace("cargo run -q --", "scentree")
            .replace(PORT, &port);
        let mut shell = Command::new("sh");
        shell.current_dir(&here).arg("-c");
        if let Some(below) = command.strip_prefix("cd ") {
            here.push(below);
        } else if let Some(server) = command.strip_suffix(" &") {
            let started = shell.arg(format!("exec {server}")).stdout(Stdio::piped()).spawn();
            let mut server = Server(started.unwrap());
            let mut ready = String::new();
            BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut ready).unwrap();
            servers.push(server);
        } else {
            let code = command.rsplit_once("# exits ").map_or(0, |it| it.1.parse().unwrap());
            shell.arg(format!("exec 2>&1; scentree() {{ '{SCENTREE}' \"$@\"; }}; {command}"));
            let Ran { code: actual, out, .. } = shell.output().unwrap().into();
            // A guide does not hide a warning behind `…`.
            let fits = |shown: &str| {
                pattern(shown).is_match(&out)
                    && out.contains("warning") == shown.contains("warning")
            };
            let is_right = actual == Some(code) && shown.as_deref().is_none_or(fits);
            assert!(is_right, "{}: {command}\nexits {actual:?}\n{out}", page.display());
        }
    }
}
