//! Reads JUnit XML in the dialects of pytest, behave, Surefire, nextest, Jest, Cucumber and others.
//!
//! Only `testcase` elements earn anything, since the totals in the headers are often wrong.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::Entry;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;

use super::altwalker::{self, Walk};
use super::carried;
use super::clock::Stamp;
use super::exported::{self, Exported};
use super::outcome::{outcome, properties};
use super::runner::Runner;
use super::unlisted;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::fingerprint::Fingerprint;
use crate::base::format::number;
use crate::base::xml::{Element, Read, Text};
use crate::base::{archive, files};
use crate::evidence::{Outcome, Results};

#[derive(Clone, Debug)]
pub(super) struct Test {
    pub class: String,
    pub name: String,
    /// `None` if it was skipped.
    pub outcome: Option<Outcome>,
    pub properties: Vec<(String, String)>,
    /// For each failed walk of AltWalker, what [`Walk::add`] gave.
    pub failed_walks: Vec<Vec<String>>,
    pub is_a_walk: bool,
    /// How often the reports list it as run.
    pub listings: usize,
    pub is_by_scentree: bool,
    /// Its executions are among [`Reports::runs`].
    pub is_carried: bool,
    pub exported: Vec<Exported>,
    pub time: SystemTime,
    /// How long it took.
    pub seconds: Option<Decimal>,
    /// What its runner takes to run it alone.
    pub runner_id: String,
}

impl Test {
    pub fn label(&self) -> String {
        match self.class.as_str() {
            "" => self.name.clone(),
            class => format!("{class}.{}", self.name),
        }
    }

    /// Merges another listing of this test. The worse outcome wins.
    fn absorb(&mut self, other: Self, within_file: bool) {
        let outcome = self.outcome.max(other.outcome);
        // Some runners list a retried attempt as passed, even if the retry is skipped. A skip in
        // another file only means that the test ran in a different shard.
        let is_skipped = within_file && self.outcome.min(other.outcome).is_none();
        self.outcome = outcome.filter(|&outcome| outcome != Outcome::Passed || !is_skipped);
        self.properties.extend(other.properties);
        self.failed_walks.extend(other.failed_walks);
        self.exported.extend(other.exported);
        self.is_carried &= other.is_carried;
        self.listings += other.listings;
        self.time = self.time.max(other.time);
        self.seconds = self.seconds.max(other.seconds);
    }
}

#[derive(Default)]
pub(crate) struct Reports {
    /// Keyed by the names of the suite, the class and the test.
    tests: IndexMap<[String; 3], Test, RandomState>,
    /// The results that scentree's own reports carry.
    pub(super) runs: Vec<Results>,
    /// The files of the other tests, each with whether a time in it had to be guessed.
    pub(super) sources: IndexMap<String, bool, RandomState>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Reports {
    /// Reads files, folders of them and ZIP archives.
    pub fn load(paths: &[PathBuf]) -> Result<Self, Error> {
        Self::load_where(paths, |_, _| true)
    }

    /// Takes only the reports that are wanted, given a hash of each and whether it says when it ran.
    pub fn load_where(
        paths: &[PathBuf],
        mut is_wanted: impl FnMut(Fingerprint, bool) -> bool,
    ) -> Result<Self, Error> {
        let (mut all, mut seen) = (Self::default(), HashSet::default());
        for path in paths {
            let mut is_report = false;
            for file in xml_files(path)? {
                // A file that is named twice, or together with its folder, is not a second attempt.
                let is_new = seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone()));
                let modified = fs::metadata(&file).and_then(|metadata| metadata.modified());
                let time = Stamp::of_file(modified.ok());
                for entry in archive::entries(&file, |name| name.ends_with(".xml"))? {
                    let is_named = file == *path && entry.path.is_empty();
                    let content = Fingerprint::of_content(&entry.bytes);
                    let Some(report) = read_file(entry, &file, time, is_named)? else { continue };
                    let says_when = !report.sources.values().any(|&is_guessed| is_guessed);
                    if is_new && is_wanted(content, says_when) {
                        report.tests.into_iter().for_each(|(key, test)| all.add(key, test, false));
                        all.runs.extend(report.runs);
                        all.sources.extend(report.sources);
                        all.warnings.extend(report.warnings);
                    }
                    is_report = true;
                }
            }
            if !is_report {
                let error = Diagnostic::error("there is no JUnit report in it");
                return Err(error.in_file(path.display()).with_help(HELP).into());
            }
        }
        Ok(all)
    }

    pub(super) fn tests(&self) -> impl ExactSizeIterator<Item = &Test> + Clone {
        self.tests.values()
    }

    fn add(&mut self, key: [String; 3], test: Test, within_file: bool) {
        match self.tests.entry(key) {
            Entry::Occupied(known) => known.into_mut().absorb(test, within_file),
            Entry::Vacant(entry) => _ = entry.insert(test),
        }
    }
}

const HELP: &str = "name what `pytest --junitxml FILE`, `behave --junit` or the like wrote";

fn xml_files(path: &Path) -> Read<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            Diagnostic::error(format!(
                "cannot read {}: {}",
                path.display(),
                files::cause(&error.into())
            ))
        })?;
        let is_xml = entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"));
        found.extend((is_xml && entry.path().is_file()).then(|| entry.into_path()));
    }
    Ok(found)
}

/// XML that is not a JUnit report is skipped in a folder, but refused if the user named the file
/// itself.
fn read_file(
    entry: archive::Entry,
    path: &Path,
    file_time: Stamp,
    is_named: bool,
) -> Read<Option<Reports>> {
    let stem =
        Path::new(&entry.label).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let text = Text::decode_leniently(entry)?;
    let xml = text.parse()?;
    let root = xml.root();
    if !matches!(root.tag(), "testsuite" | "testsuites") {
        let message = format!("this is not a JUnit report: it starts with `{}`", root.tag());
        return if is_named { Err(root.error(message).with_help(HELP)) } else { Ok(None) };
    }
    let is_by_scentree = root.tag() == "testsuites" && root.get("name") == Some("scentree");
    let (mut report, mut walk) = (Reports::default(), Walk::default());
    report.warnings.extend(unlisted::warnings(root));
    let mut pending = vec![(root, "", file_time, false)];
    let local = TimeZone::system();
    while let Some((element, suite, time, is_in_run)) = pending.pop() {
        let own_time = element.get("timestamp").and_then(|it| Stamp::read(it, file_time, &local));
        let time = own_time.unwrap_or(time);
        if element.tag() != "testcase" {
            let suite = element.get("name").unwrap_or(suite);
            let run = carried_run(element, path)?;
            let (first, is_in_run) = (pending.len(), run.is_some());
            report.runs.extend(run);
            let parts = element.children().filter(|child| child.tag().starts_with("test"));
            pending.extend(parts.map(|child| (child, suite, time, is_in_run)));
            pending[first..].reverse();
            continue;
        }
        // AltWalker lists the steps of one path, and only the file's name says which path.
        let [class, name] = match suite {
            altwalker::SUITE => ["", &stem],
            _ => {
                let name = element.get("name");
                [element.get("classname").unwrap_or_default(), element.needs(name, "name")?]
            }
        };
        let is_by_scentree = is_by_scentree || is_in_run;
        let outcome = outcome(element, is_by_scentree);
        let key = [suite, class, name].map(str::to_owned);
        let is_step = suite == altwalker::SUITE && report.tests.contains_key(&key);
        let entry = element.get("name").filter(|_| suite == altwalker::SUITE);
        let failed_walk = entry.and_then(|it| walk.add(it, outcome == Some(Outcome::Failed)));
        let mut properties = properties(element);
        let executions = take(&mut properties, carried::EXECUTION);
        // A tool or a person may have failed a test that the run had passed.
        let is_overruled = outcome > Some(Outcome::Passed) && carried::all_passed(&executions);
        let is_carried = is_in_run && !is_overruled;
        let hashes = take(&mut properties, exported::PROPERTY);
        let listed = || element.children().find_map(|it| Exported::of_gherkin(&it.whole_text()));
        let exported = hashes.first().map(|it| Exported::of_pytest(it)).or_else(listed);
        if !is_carried {
            *report.sources.entry(text.label.clone()).or_default() |= time.is_guessed;
        }
        let test = Test {
            class: class.to_owned(),
            name: name.to_owned(),
            outcome,
            properties,
            failed_walks: failed_walk.into_iter().collect(),
            is_a_walk: suite == altwalker::SUITE,
            listings: usize::from(outcome.is_some() && !is_step),
            is_by_scentree,
            is_carried,
            exported: exported.into_iter().collect(),
            time: time.time,
            seconds: element.get("time").and_then(seconds),
            runner_id: Runner::of(root, suite).id(class, name, element.get("file")),
        };
        report.add(key, test, true);
    }
    Ok(Some(report))
}

/// Surefire groups thousands, as in `1,234.5`, and some runners write a decimal comma.
fn seconds(text: &str) -> Option<Decimal> {
    let text = text.trim().replace(',', if text.contains('.') { "" } else { "." });
    number::amount(&text).ok().map(|seconds| seconds.round_dp(6).normalize())
}

/// Removes the properties of this name, and returns their values.
fn take(properties: &mut Vec<(String, String)>, name: &str) -> Vec<String> {
    properties.extract_if(.., |(key, _)| key == name).map(|(_, value)| value).collect()
}

/// The results that a test suite carries, if scentree wrote it.
fn carried_run(suite: Element, path: &Path) -> Read<Option<Results>> {
    let Some(run) = take(&mut properties(suite), carried::RUN).pop() else { return Ok(None) };
    let cases = suite.children().filter(|child| child.tag() == "testcase");
    let executions = cases.flat_map(|case| take(&mut properties(case), carried::EXECUTION));
    carried::read(&run, &Vec::from_iter(executions), path).map(Some).map_err(|reason| {
        let error = suite.error(format!("the results in this report are damaged: {reason}"));
        error.with_help("give the report as scentree wrote it, or run the cases again")
    })
}
