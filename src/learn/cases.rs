//! A log's sessions as cases: each with its own words, and with the checks of the model.

use std::path::Path;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::fingerprint::Fingerprint;
use crate::base::format;
use crate::evidence::{Fit, Walker};
use crate::learn::logs::{Log, Said};
use crate::model::Model;
use crate::suite::script::Findings;
use crate::suite::{Case, Step, Suite};

/// The sessions that `includes` takes, and warnings about steps that are not real or earn nothing.
pub(crate) fn suite(
    log: &Log,
    includes: impl Fn(usize) -> bool,
    model: &Model,
    name: &str,
) -> Result<(Suite, Vec<Diagnostic>), Diagnostic> {
    let (walker, mut said) = (Walker::new(model), log.said());
    let (mut cases, mut unfit, mut textless) = (Vec::new(), 0, 0);
    log.each_session(|session| {
        let said = said.next().unwrap_or_default();
        if !includes(session.index) {
            return;
        }
        let bare = |&event| Step { event: Some(log.event(event).into()), ..Step::default() };
        let mut steps: Vec<_> = session.steps.iter().map(bare).collect();
        let events = walker.events(steps.iter());
        for (index, step) in steps.iter_mut().enumerate() {
            if let Some(&event) = events.get(index) {
                *step = Step { members: Vec::new(), ..walker.step_for(event) };
            }
            if let Some((said, key)) = said.get(index).zip(log.finding()) {
                fill(step, key, said);
                textless += usize::from(said.text.is_empty());
            }
            let fit = events.get(index).map(|&it| Fit::of_written(step, false, model.event(it)));
            unfit += usize::from(fit.is_some_and(|fit| !fit.earns));
        }
        cases.push(Case::new(session.name.into(), steps));
    })?;
    let mut suite = Suite::new(Some(format!("Sessions of {name}")), None, cases);
    suite.description = Some(description(&suite));
    let warning = |count, what: &str, help: &str| {
        let warning = Diagnostic::warning(format!("{what} in {}", counted(count, "step")));
        (count > 0).then(|| warning.with_help(help))
    };
    let help = "such a step earns nothing; add its words to the event's `members`";
    let unfit = warning(unfit, "the model sends something else", help);
    let textless = warning(textless, "the log has no text", "such a step sends what the model has");
    Ok((suite, unfit.into_iter().chain(textless).collect()))
}

fn fill(step: &mut Step, key: &str, Said { text, results }: &Said) {
    if !text.is_empty() {
        let others = std::mem::take(&mut step.script.findings).into_iter();
        step.script.findings = Findings::from_iter(others.chain([(key.into(), (**text).into())]));
    }
    if !results.is_empty() {
        step.script.tool_results = Some(Arc::new(results.clone().into()));
    }
}

/// It has a checksum, since a comment would be lost on JSON and on `run --record`.
fn description(suite: &Suite) -> String {
    let hash = Fingerprint::of_json(&(&suite.name, &suite.cases));
    format!("Real sessions, which may hold what users typed. Checksum {hash}.")
}

/// Whether the file is a suite of sessions that nobody has edited.
pub(crate) fn is_untouched_suite(path: &Path) -> bool {
    Suite::load(path).is_ok_and(|suite| {
        let is_plain =
            suite.similarity.is_none() && suite.measure.is_none() && suite.strength.is_none();
        is_plain
            && suite.description == Some(description(&suite))
            && format::holds(path, &suite.file_at(path))
    })
}
