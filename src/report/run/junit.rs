//! A run as JUnit XML, with a test case for each case.

use std::collections::BTreeSet;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::failures;
use crate::base::diagnostic::Diagnostic;
use crate::base::format::VERSION;
use crate::base::overwrite::Own;
use crate::base::text::read_text;
use crate::base::xml;
use crate::evidence::{Repeats, StepResult, Verdict};
use crate::interop::junit::carried;
use crate::run::Finished;

const WRITER: &str = "scentree";

/// Another tool's report may be all the evidence that there is of its run.
pub(crate) const OWN_JUNIT: Own = Own {
    test: &|path| {
        read_text(path).is_ok_and(|text| text.contains(&format!("<testsuites name=\"{WRITER}\"")))
    },
    otherwise: "it holds something other than the JUnit XML of an earlier run",
};

/// A case that the run did not finish shows as an error.
pub(crate) fn junit(name: &str, run: &Finished) -> Result<String, Diagnostic> {
    let ran: HashMap<_, _> = run.results.by_case().map(|case| (case.id(), case)).collect();
    let mut suite = TestSuite::new(name);
    suite.add_property(("scentree_version".to_owned(), VERSION.to_string()));
    suite.add_property(carried::run_property(&run.results));
    let own: IndexSet<_, RandomState> = run.cases.iter().map(|case| case.id.as_str()).collect();
    let detours = run.results.by_case().map(Repeats::id).filter(|id| !own.contains(id));
    for id in own.iter().copied().chain(detours) {
        let executions = ran.get(id).copied();
        let whole = executions
            .filter(|it| !run.unfinished.contains(it.id()) || it.verdict() != Verdict::Passed);
        let mut test = TestCase::new(id, whole.map_or_else(unfinished, status));
        test.set_classname(name);
        for number in executions
            .filter(|it| it.verdict() != Verdict::Passed)
            .map(first_failures)
            .unwrap_or_default()
        {
            test.add_property(("failed_step".to_owned(), number.to_string()));
        }
        for execution in executions.iter().flat_map(|it| it.0) {
            test.add_property(carried::execution_property(execution));
        }
        test.time = executions.and_then(|it| it.0.iter().map(|execution| execution.took).sum());
        suite.add_test_case(test);
    }
    suite.set_time(suite.test_cases.iter().filter_map(|test| test.time).sum());
    let mut report = Report::new(WRITER);
    report.add_test_suite(suite);
    let unwritable = |error| Diagnostic::error(format!("cannot write JUnit XML: {error}"));
    // quick-junit drops control characters, but lets U+FFFE and U+FFFF through.
    Ok(report.to_string().map_err(unwritable)?.replace(xml::is_forbidden, "\u{fffd}"))
}

/// The step at which each execution went wrong.
fn first_failures(case: Repeats) -> BTreeSet<usize> {
    let went_wrong = |step: &StepResult| matches!(step.verdict, Verdict::Failed | Verdict::Error);
    case.0.iter().filter_map(|it| Some(it.steps.iter().position(went_wrong)? + 1)).collect()
}

fn unfinished() -> TestCaseStatus {
    described(
        TestCaseStatus::non_success(NonSuccessKind::Error),
        "not run",
        "the run ended before this case did",
        "",
    )
}

fn status(case: Repeats) -> TestCaseStatus {
    let verdict = case.verdict().to_string();
    if let Some(failure) = case.error()
        && let Some(error) = failure.breakdown
    {
        let message = format!("{}: {}", failure.place(), error.message);
        return described(
            TestCaseStatus::non_success(NonSuccessKind::Error),
            &verdict,
            &message,
            &error.stderr,
        );
    }
    match case.verdict() {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Unchecked => {
            described(TestCaseStatus::skipped(), &verdict, "no step checks anything", "")
        }
        // A flaky case fails the run, so it must not show as green.
        _ => {
            let text: String = case.failed_steps().iter().map(|it| format!("{it}\n")).collect();
            described(
                TestCaseStatus::non_success(NonSuccessKind::Failure),
                &verdict,
                &failures::heading(case),
                &text,
            )
        }
    }
}

fn described(
    mut status: TestCaseStatus,
    kind: &str,
    message: &str,
    details: &str,
) -> TestCaseStatus {
    status.set_type(kind).set_message(message);
    if !details.is_empty() {
        status.set_description(details);
    }
    status
}
