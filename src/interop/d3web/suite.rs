//! Repositories of sequential test cases.

use serde_json::Value;

use super::CHOICE_SEPARATOR;
use crate::base::diagnostic::Error;
use crate::base::xml::{Element, Errors, Read};
use crate::suite::script::{Rating, Solutions, State};
use crate::suite::{Case, Step, Suite};

pub(super) const ROOTS: [&str; 2] = ["SeqTestCaseRepository", "SequentialTestCaseRepository"];
const CASES: [&str; 2] = ["STestCase", "SequentialTestCase"];

pub(super) fn read(roots: &[Element]) -> Result<Suite, Error> {
    let (mut cases, errors) = (Vec::new(), Errors::default());
    for &root in roots {
        let listed = || match ROOTS.contains(&root.tag()) {
            true => root.only(&CASES),
            false => Err(root.unsupported_tag()),
        };
        for element in errors.attempt(listed).unwrap_or_default() {
            cases.extend(errors.attempt(|| case(element, cases.len() + 1)));
        }
    }
    errors.check()?;
    Ok(Suite::gathered(cases))
}

fn case(case: Element, number: usize) -> Read<Case> {
    let id = case.attribute("Name").map_or_else(|_| format!("case-{number}"), str::to_owned);
    let steps = case.only(&["RatedTestCase"])?.into_iter().map(step).collect::<Read<Vec<_>>>()?;
    if steps.is_empty() {
        return Err(case.error(format!("the case `{id}` has no steps")).with_help("remove it"));
    }
    Ok(Case::new(id, steps))
}

fn step(rated: Element) -> Read<Step> {
    let [findings, solutions, expected] =
        rated.parts(["Findings", "Solutions", "ExpectedFindings"])?;
    if let Some(expected) = expected.filter(|expected| !expected.is_hollow()) {
        return Err(expected.unsupported_tag());
    }
    if let Some(time) = rated.get("TimeStamp").or(rated.get("Time")) {
        return Err(rated.unsupported("time stamp", time));
    }
    let mut step = Step::default();
    for finding in findings.map_or(Ok(Vec::new()), |list| list.only(&["Finding"]))? {
        let answer = answer(finding.attribute("Answer")?);
        step.script.findings.insert(finding.attribute("Question")?.into(), answer);
    }
    let mut expect = Solutions::default();
    for solution in solutions.map_or(Ok(Vec::new()), |list| list.only(&["Solution"]))? {
        let (name, rating) = (solution.attribute("Name")?, rating(solution)?);
        if expect.get(name).is_some_and(|earlier| *earlier != rating) {
            return Err(solution.error(format!("`{name}` is expected with two ratings")));
        }
        expect.insert(name.into(), rating);
    }
    step.script.checks.expect = Some(expect);
    Ok(step)
}

/// A number stays a text, since only the knowledge base knows whether it names a choice.
fn answer(text: &str) -> Value {
    let listed = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    match listed {
        _ if text == "-?-" => Value::Null,
        _ if text.contains(CHOICE_SEPARATOR) => {
            text.split(CHOICE_SEPARATOR).map(str::trim).collect()
        }
        Some(list) => list.split(',').map(str::trim).filter(|value| !value.is_empty()).collect(),
        None => text.into(),
    }
}

fn rating(solution: Element) -> Read<Rating> {
    let text = solution.attribute("Rating")?;
    match State::named(text) {
        Some(state) => Ok(Rating::new(state, None)),
        None if text.starts_with(char::is_alphabetic) => Err(solution.unsupported("rating", text)),
        None => solution.number(text).map(Rating::scored),
    }
}
