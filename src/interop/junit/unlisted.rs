//! Signs that a report's tests are not all as they are listed.

use foldhash::HashSet;

use super::outcome::{FAILED_ATTEMPTS, FAILURES, is_one_of, outcome};
use crate::base::diagnostic::{Diagnostic, counted, excerpt};
use crate::base::xml::Element;
use crate::evidence::Outcome;

/// Finding a line number takes a pass over the text, so a file gets one warning of each kind.
pub(super) fn warnings(root: Element) -> impl Iterator<Item = Diagnostic> {
    let suites = || root.descendants().filter(|it| is_suite(*it));
    // Totals include those of inner suites, so the two outer levels are enough.
    let mut outer = root.children().filter(|it| is_suite(*it)).chain([root]);
    let is_jest = root.get("name") == Some("jest tests");
    let warnings = [
        suites().find_map(failure_outside_tests),
        outer.find_map(failure_only_counted),
        suites().find_map(|suite| test_not_counted(suite, is_jest)),
        tests(root.descendants()).find_map(hidden_retry),
    ];
    warnings.into_iter().flatten()
}

fn is_suite(element: Element) -> bool {
    matches!(element.tag(), "testsuite" | "testsuites")
}

fn tests<'x>(elements: impl Iterator<Item = Element<'x>>) -> impl Iterator<Item = Element<'x>> {
    elements.filter(|it| it.tag() == "testcase")
}

fn total(suite: Element, name: &str) -> Option<usize> {
    suite.get(name)?.parse::<u32>().ok().map(|total| total as usize)
}

fn label(suite: Element) -> String {
    match suite.get("name").filter(|name| !name.is_empty()) {
        Some(name) => format!("the test suite `{}`", excerpt(name, 100)),
        None => "a test suite".into(),
    }
}

/// A failure in an `afterAll`, for example, or in a module that could not be loaded.
fn failure_outside_tests(suite: Element) -> Option<Diagnostic> {
    let failure = suite.children().find(|child| FAILURES.contains(&child.tag()))?;
    let mut message = format!("{} failed outside its tests", label(suite));
    let said = failure.get("message").unwrap_or_else(|| failure.text()).trim();
    message.extend(said.lines().next().map(|line| format!(": {}", excerpt(line, 100))));
    let help = "its tests count as they are listed; leave the report out if that spoils them";
    Some(failure.place(Diagnostic::warning(message).with_help(help)))
}

fn failure_only_counted(suite: Element) -> Option<Diagnostic> {
    let count: usize = ["failures", "errors"].iter().filter_map(|name| total(suite, name)).sum();
    let is_failure =
        |it: &Element| is_one_of(it.tag(), &FAILURES) || is_one_of(it.tag(), &FAILED_ATTEMPTS);
    let failed_by_status = tests(suite.descendants()).filter(|&test| {
        !test.children().any(|it| is_failure(&it)) && outcome(test, false) > Some(Outcome::Passed)
    });
    let listed = suite.descendants().filter(is_failure).count() + failed_by_status.count();
    (count > listed).then(|| {
        let (suite_name, count) = (label(suite), counted(count, "failure"));
        let listed = if listed == 0 { "none".into() } else { listed.to_string() };
        let message = format!("{suite_name} counts {count}, but lists {listed}");
        let help = "a test that is listed as passed may have failed; if so, leave the report out";
        suite.place(Diagnostic::warning(message).with_help(help))
    })
}

/// Jest lists a `test.todo` as passed, and leaves it out of the total. Other runners leave out a
/// test's further attempts, and some its skipped tests, which does no harm.
fn test_not_counted(suite: Element, is_jest: bool) -> Option<Diagnostic> {
    let (count, mut seen) = (total(suite, "tests")?, HashSet::default());
    let is_new = |test: &Element| {
        is_jest
            || seen
                .insert([test.get("classname"), test.get("name")].map(|it| it.map(str::to_owned)))
    };
    let listed: Vec<_> = tests(suite.children()).filter(is_new).collect();
    let ran = listed.iter().filter(|&&test| outcome(test, false).is_some()).count();
    (listed.len() > count && (is_jest || ran != count)).then(|| {
        let (suite_name, count) = (label(suite), counted(count, "test"));
        let message = format!("{suite_name} counts {count}, but lists {}", listed.len());
        let help = "one that is listed as passed may not have run, as with Jest's `test.todo`; \
                    write `test.skip` there";
        suite.place(Diagnostic::warning(message).with_help(help))
    })
}

/// Playwright attaches this file to an attempt that failed, and by default lists no such attempt.
fn hidden_retry(test: Element) -> Option<Diagnostic> {
    let names_file =
        |it: Element| it.tag() == "system-out" && it.whole_text().contains("error-context.md]]");
    (test.children().any(names_file) && outcome(test, false) == Some(Outcome::Passed)).then(|| {
        let name = excerpt(test.get("name").unwrap_or_default(), 100);
        let message = format!("`{name}` is listed as passed, but seems to have needed a retry");
        let help = "set PLAYWRIGHT_JUNIT_INCLUDE_RETRIES=1, and such a test counts as flaky";
        test.place(Diagnostic::warning(message).with_help(help))
    })
}
