//! Holds the layout of `src/`: which module may import which, and where each large crate stays.

use std::fs;
use std::path::{Path, PathBuf};

/// A module imports only from the rows above its own.
const ROWS: &[&[&str]] = &[
    &["diagnostic", "files", "parallel", "table"],
    &["expr", "format", "picture"],
    &["script", "sheet"],
    &["model", "suite", "seal"],
    &["score", "rules", "evidence", "logs"],
    &["select", "run", "status"],
    &["learn", "explore", "review", "sensitivity", "robustness", "goals", "boundary"],
    &["interop"],
    &["report"],
    &["cli"],
];

/// Each of these appears in one module only.
const CONFINED: &[(&str, &str)] = &[
    ("serde_yaml::", "format"),
    ("petgraph::", "model"),
    ("good_lp::", "select"),
    ("microlp::", "select"),
    ("comfy_table::", "report"),
    ("ureq::", "run"),
    ("roxmltree::", "interop"),
    ("quick_junit::", "report"),
    ("calamine::", "sheet"),
    ("dagre::", "picture"),
    ("rust_xlsxwriter::", "report"),
    ("clap::", "cli"),
    ("println!(", "cli"),
    ("ExitCode", "cli"),
];

/// Every source file below the crate's roots, with its top module and its code without comments.
fn sources() -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut sources) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let top = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
            let module = top.trim_end_matches(".rs").to_owned();
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.push((path, module, code));
        }
    }
    sources.retain(|(_, module, _)| module != "lib" && module != "main");
    assert!(!sources.is_empty());
    sources
}

fn row_of(module: &str) -> usize {
    ROWS.iter()
        .position(|row| row.contains(&module))
        .unwrap_or_else(|| panic!("`{module}` has no row"))
}

/// The modules that follow `crate::`, alone or as a flat `{a, b}`.
fn imports(code: &str) -> Vec<&str> {
    let named = |rest| match str::strip_prefix(rest, '{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    };
    let paths = code.split("crate::").skip(1).flat_map(named);
    paths
        .filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    for (path, module, code) in sources() {
        for import in imports(&code).into_iter().filter(|import| *import != module) {
            assert!(row_of(import) < row_of(&module), "{} imports `{import}`", path.display());
        }
    }
}

#[test]
fn each_large_crate_stays_behind_its_module() {
    for (path, module, code) in sources() {
        for (name, home) in CONFINED {
            assert!(module == *home || !code.contains(name), "{} uses {name}", path.display());
        }
    }
}
