//! Runs the binary as a user would, in a scratch folder.

// Each test crate uses its own part of this.
#![allow(dead_code)]

pub mod chat;
pub mod service;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;
use tempfile::TempDir;

pub const SCENTREE: &str = env!("CARGO_BIN_EXE_scentree");

/// Answers each step with a solution of the event's name. It needs only a POSIX shell.
pub const ECHO: &str = r#"while read -r line; do
  case $line in
    *'"event":"'*) event=${line#*'"event":"'}; printf '{"solutions":{"%s":"established"}}\n' "${event%%'"'*}" ;;
    *) echo '{}' ;;
  esac
done"#;

/// A path in the repository.
pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The command for the example bot, which is built on first use.
pub fn support_bot() -> &'static str {
    static PATH: OnceLock<String> = OnceLock::new();
    PATH.get_or_init(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--example", "support_bot", "--message-format=json"]);
        // Build scripts that watch these would run again, now and in the next `cargo test`.
        for (name, _) in std::env::vars() {
            if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(name);
            }
        }
        let built = cargo.current_dir(project("")).output().unwrap();
        let messages = String::from_utf8(built.stdout).unwrap();
        let executable = |line| {
            Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.to_owned())
        };
        format!("'{}'", messages.lines().find_map(executable).expect("the example builds"))
    })
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("scentree é ").tempdir().unwrap())
    }

    /// A folder with a copy of one of the project's models, as `model.yaml`.
    pub fn with_model(name: &str) -> Self {
        Self::with(
            "model.yaml",
            &fs::read_to_string(project(&format!("models/{name}.yaml"))).unwrap(),
        )
    }

    /// A folder with copies of the files of one of the project's examples.
    pub fn with_example(name: &str) -> Self {
        let folder = Self::new();
        for entry in fs::read_dir(project(&format!("examples/{name}"))).unwrap().flatten() {
            if entry.path().is_file() {
                folder.copy(&entry.path(), entry.file_name().to_str().unwrap());
            }
        }
        folder
    }

    pub fn with(name: &str, text: &str) -> Self {
        let folder = Self::new();
        folder.write(name, text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces a text that must be there.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replace(old, new));
    }

    pub fn copy(&self, from: &Path, name: &str) {
        self.write(name, fs::read(from).unwrap());
    }

    /// The command for `words`, split at spaces, and then `whole` arguments.
    pub fn command(&self, words: &str, whole: &[&str]) -> Command {
        let mut command = Command::new(SCENTREE);
        command.current_dir(self.0.path()).args(words.split_whitespace()).args(whole);
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        self.run_with(words, &[])
    }

    pub fn run_with(&self, words: &str, whole: &[&str]) -> Ran {
        self.command(words, whole).output().unwrap().into()
    }

    /// The JSON of a command that must succeed.
    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        self.run_with(words, &["--format", "json"]).exits(0).json()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that standard output has this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no `{text}` in:\n{}", self.out);
        self
    }

    /// Asserts that standard error has this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no `{text}` in:\n{}", self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

/// A report or results, without the durations that differ from run to run.
pub fn untimed(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(untimed).collect(),
        Value::Object(entries) => (entries.into_iter())
            .filter(|(key, _)| !key.ends_with("seconds"))
            .map(|(key, value)| (key, untimed(value)))
            .collect(),
        other => other,
    }
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64) {
    assert!((number(value) - expected).abs() < 1e-9, "{value} is not {expected}");
}

/// One key of every object in a list.
#[track_caller]
pub fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// Holds `model.yaml` against the worked example of Walker and Gmytrasiewicz (1998).
pub fn assert_published_figures(folder: &Folder) {
    // Node, NIF of Figure 3, IC of Figure 4.
    const FIGURES: [(&str, f64, f64); 13] = [
        ("3", 0.338, 0.0676),
        ("5", 0.122, 0.0915),
        ("X1", 0.540, 0.0270),
        ("8", 0.000, 0.0000),
        ("2", 0.508, 0.0051),
        ("X2", 0.492, 0.0049),
        ("4", 0.343, 0.1286),
        ("17", 0.204, 0.0689),
        ("X3", 0.453, 0.0170),
        ("25", 0.478, 0.0538),
        ("19", 0.278, 0.0104),
        ("9", 0.113, 0.0233),
        ("X4", 0.130, 0.0024),
    ];
    // Half a unit of the last printed digit, and a hair for the tie at node 17.
    let rounds_to = |value: &Value, printed: f64, unit: f64| {
        (number(value) - printed).abs() <= unit / 2.0 + 1e-12
    };
    let scores = folder.json("score model.yaml");
    let nodes = scores["nodes"].as_array().unwrap();
    assert_eq!(nodes.len(), FIGURES.len());
    for (id, nif, ic) in FIGURES {
        let node = nodes.iter().find(|node| node["id"] == id).unwrap();
        assert!(
            rounds_to(&node["nif"], nif, 1e-3) && rounds_to(&node["weight"], ic, 1e-4),
            "{node}"
        );
    }
    let status = folder.json("status model.yaml --assume 2 --assume 19 --assume 9");
    assert!(rounds_to(&status["confidence"], 0.3265, 1e-4), "{status}");
    for solver in ["auto", "greedy", "ilp"] {
        let plan = folder.json(&format!("plan model.yaml --target 32.65% --solver {solver}"));
        assert_eq!(plan["cases"].as_array().unwrap().len(), 2);
    }
    let missed = folder.run("plan model.yaml --target 50%").exits(4).says("the ceiling is 44.92%");
    missed.says("unknown classes").says("--of-ceiling").says("--measure risk");
}

/// Compares with a text that starts on a new line and is indented by four spaces.
#[track_caller]
pub fn assert_text(actual: &str, indented: &str) {
    let lines = indented.trim_end().lines().skip(1).map(|line| line.get(4..).unwrap_or_default());
    let expected = lines.collect::<Vec<_>>().join("\n");
    assert!(actual.trim_end() == expected, "got:\n{actual}\nexpected:\n{expected}");
}

/// Every command that has none below it, as its words.
pub fn commands(folder: &Folder, above: &str) -> Vec<String> {
    let help = folder.run(&format!("{above} --help")).exits(0).out;
    let is_a_list = |part: &&str| part.lines().next().unwrap().to_lowercase().contains("commands");
    let lists: Vec<_> = help.split("\n\n").skip(2).filter(is_a_list).collect();
    if lists.is_empty() {
        return vec![above.to_owned()];
    }
    let lines = lists.iter().flat_map(|list| list.lines());
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = names.filter(|name| !["", "help"].contains(name));
    names.flat_map(|name| commands(folder, format!("{above} {name}").trim())).collect()
}
