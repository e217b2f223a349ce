//! Exit codes. Their meanings never change.

use super::{console, excerpt};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::table::percent;
use crate::evidence::Status;
use crate::plan::PlanError;
use crate::project::Criterion;
use crate::report::project::in_words;
use crate::score::TOLERANCE;

pub(super) const HELP: &str = "\
Exit codes:
  0  done, and nothing failed
  1  a test failed or was flaky, or --fail-under or --gate was missed
  2  bad usage or input, or a run with nothing to check
  3  the run is incomplete: the system crashed, hung or was unreadable, or you stopped it
  4  no plan meets the request";

/// Where several apply, the larger wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Incomplete = 3,
    Unmet = 4,
}

/// A command that ends with a message in place of its result.
pub(super) struct Failure {
    pub exit: Exit,
    pub message: String,
}

pub(super) type Outcome = Result<Exit, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { exit: Exit::BadInput, message: excerpt::shown(&error) }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Error::from(diagnostic).into()
    }
}

impl From<PlanError> for Failure {
    fn from(error: PlanError) -> Self {
        match error {
            PlanError::Unmet(why) => {
                Self { exit: Exit::Unmet, message: why.for_command().to_string() }
            }
            PlanError::Input(error) => error.into(),
        }
    }
}

/// Prints what clap has in place of a command: the help, the version or a usage error.
pub(super) fn instead(message: clap::Error) -> Outcome {
    let printed = message.print();
    if message.use_stderr() {
        return Ok(Exit::BadInput);
    }
    console::to_stdout(|_| printed)?;
    Ok(Exit::Done)
}

/// Holds a project against its `done`.
pub(super) fn done(criteria: &[Criterion], status: &Status) -> Exit {
    let mut exit = Exit::Done;
    for criterion in criteria.iter().filter(|criterion| !criterion.is_met) {
        let [wanted, actual] = in_words(criterion);
        console::tell(format!("failed: `{}` is {actual}, and must be {wanted}", criterion.name));
        exit = Exit::Failed;
    }
    if status.ledger.gaps.any() {
        console::tell("failed: the newest run is incomplete");
        exit = Exit::Incomplete;
    }
    exit
}

/// Holds a confidence against `--fail-under`.
pub(super) fn gate(confidence: f64, fail_under: Option<f64>) -> Exit {
    let Some(least) = fail_under.filter(|least| confidence < least - TOLERANCE) else {
        return Exit::Done;
    };
    let (mut earned, mut least_text) = (percent(confidence), percent(least));
    if earned == least_text {
        (earned, least_text) =
            (format!("{:.7}%", confidence * 100.0), format!("{:.7}%", least * 100.0));
    }
    console::tell(format!("failed: the confidence is {earned}, under the required {least_text}"));
    Exit::Failed
}
