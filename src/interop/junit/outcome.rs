//! What a `testcase` element says became of its test.

use crate::base::xml::Element;
use crate::evidence::Outcome;

pub(super) const FAILURES: [&str; 2] = ["failure", "error"];
pub(super) const FAILED_ATTEMPTS: [&str; 4] =
    ["flakyFailure", "flakyError", "rerunFailure", "rerunError"];

pub(super) fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// `None` if the test earns nothing.
pub(super) fn outcome(case: Element, is_by_scentree: bool) -> Option<Outcome> {
    let child = |tags: &[&str]| case.children().find(|child| is_one_of(child.tag(), tags));
    let says = |words: &[&str]| {
        let mut said = ["status", "result"].into_iter().filter_map(|key| case.get(key));
        said.any(|said| is_one_of(said, words))
    };
    // Node runs a `todo` and lists its failure, but does not hold that against the run.
    if case.children().any(|child| child.tag() == "skipped" && child.get("type") == Some("todo")) {
        return None;
    }
    if let Some(failure) = child(&FAILURES) {
        return match failure.get("type").filter(|_| is_by_scentree) {
            Some("not run") => None,
            Some("flaky") => Some(Outcome::Flaky),
            _ => Some(Outcome::Failed),
        };
    }
    let is_skipped = child(&["skipped"]).is_some()
        || says(&["skipped", "notrun", "disabled", "untested", "suppressed"])
        || says(&["pending", "ignored", "todo"]);
    let is_flaky = child(&FAILED_ATTEMPTS).is_some()
        || case.get("flaky").is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
        || says(&["flaky"]);
    match () {
        () if says(&["fail", "failed", "failure", "error", "undefined"]) => Some(Outcome::Failed),
        () if is_flaky => Some(Outcome::Flaky),
        () if is_skipped || is_known_to_fail(case) => None,
        () => Some(Outcome::Passed),
    }
}

/// Playwright lists a `test.fail()` that failed as clean, with its annotation as a property.
fn is_known_to_fail(case: Element) -> bool {
    each_property(case).any(|(name, value)| name == "fail" && !is_one_of(value, &["false", "0"]))
}

pub(super) fn properties(owner: Element) -> Vec<(String, String)> {
    each_property(owner).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn each_property(owner: Element<'_>) -> impl Iterator<Item = (&str, &str)> {
    let lists = owner.children().filter(|child| child.tag() == "properties");
    lists.flat_map(Element::children).filter_map(|property| {
        Some((property.get("name")?, property.get("value").unwrap_or_else(|| property.text())))
    })
}
