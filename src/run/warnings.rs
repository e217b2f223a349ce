//! Warnings about what a run's verdicts do not show.

use std::collections::BTreeSet;

use super::options::RunOptions;
use crate::base::diagnostic::{Diagnostic, counted, did_you_mean};
use crate::evidence::{Results, Verdict};
use crate::run::rules::RuleBase;
use crate::suite::script::{SESSION, Similarity, Solutions};
use crate::suite::{Case, Step, Suite};

/// What will keep checks and options from doing their job.
pub(super) fn before_run(cases: &[&Case], suite: &Suite, options: &RunOptions) -> Vec<Diagnostic> {
    let steps = cases.iter().flat_map(|case| &case.steps);
    let judges_all = options.model.is_some_and(|it| it.always.iter().any(|it| it.needs_judge()));
    let judged = steps.filter(|step| judges_all || step.script.checks.needs_judge()).count();
    let no_judge = (judged > 0 && options.judge.is_none()).then(|| {
        Diagnostic::warning(format!("{} cannot pass without a judge", counted(judged, "step")))
            .with_command_help("name a program that decides `judge` checks with `--judge`")
    });
    let no_repeats = (options.pass_rate.is_some() && options.repeats == 1).then(|| {
        Diagnostic::warning("a pass rate has no effect without repeats")
            .with_command_help("add `--repeat 20`, or more")
    });
    let no_detours = (options.detours && options.model.is_some_and(|it| it.is_tree))
        .then(|| Diagnostic::warning("a tree has one way to each event, so there are no detours"));
    [no_judge, no_repeats, no_detours, unknown_name(cases, suite, options)]
        .into_iter()
        .flatten()
        .collect()
}

/// A misspelt name is sent as it is, and makes a negative check hold.
fn unknown_name(cases: &[&Case], suite: &Suite, options: &RunOptions) -> Option<Diagnostic> {
    let captured = suite.steps().flat_map(|step| step.script.checks.captured_names());
    let mut known: BTreeSet<_> =
        captured.chain(options.vars.values.iter().map(|it| &*it.0)).collect();
    // In a suite without values, braces in findings and outputs are likely meant as text.
    let has_values = !known.is_empty();
    known.insert(SESSION);
    let steps = cases.iter().flat_map(|case| &case.steps);
    let names = steps
        .filter(|it| has_values || it.script.request.is_some() || it.script.checks.needs_runner());
    let always = cases
        .first()
        .and_then(|case| case.steps.first())
        .map(|it| it.script.checks.names_in_always());
    let used = |step: &Step| {
        let mut names = step.script.used_names(&step.members);
        // A request takes values from its step's findings too.
        names.retain(|it| step.script.request.is_none() || !step.script.findings.contains_key(it));
        names
    };
    let mut names = names.flat_map(used).chain(always.into_iter().flatten());
    let name = names.find(|name| !known.contains(name.as_str()))?;
    let warning =
        Diagnostic::warning(format!("`{{{{{name}}}}}` has no value, so it stays as it is written"));
    Some(match did_you_mean(&name, &known) {
        Some(help) => warning.with_help(help),
        None => (warning.with_help("`capture` it"))
            .with_command_help(format!("`capture` it, or give `--var {name}=VALUE`")),
    })
}

/// Repeats that stop short of a class's members leave its equivalence half tested.
pub(super) fn untried_members(suite: &Suite, repeat: usize) -> Option<Diagnostic> {
    let most = suite.steps().map(|step| step.members.len()).max()?;
    (repeat < most).then(|| {
        Diagnostic::warning(format!(
            "only {repeat} of up to {most} members of a class {} tried",
            if repeat == 1 { "was" } else { "were" }
        ))
        .with_command_help(format!("`--repeat {most}` tries them all"))
    })
}

/// A misspelt solution fails like a wrong one.
pub(crate) fn unknown_solution(results: &Results, base: &RuleBase) -> Option<Diagnostic> {
    let steps = results.cases.iter().flat_map(|case| &case.steps);
    let failed = steps.filter(|result| result.verdict == Verdict::Failed);
    let expected = failed.filter_map(|result| result.step.script.checks.expect.as_ref());
    let known: Vec<_> = base.solution_names().collect();
    let mut names = expected.flat_map(|solutions| solutions.iter().map(|(name, _)| name));
    let name = names.find(|name| known.binary_search(name).is_err())?;
    let help = did_you_mean(name, known).unwrap_or_else(|| "declare it, or mend the suite".into());
    Some(Diagnostic::warning(format!("the rule base has no solution `{name}`")).with_help(help))
}

/// A misspelt state in a similarity table makes a near miss count as a whole one.
pub(super) fn unknown_state(results: &Results, similarity: &Similarity) -> Option<Diagnostic> {
    similarity.states().next()?;
    let steps = results.cases.iter().flat_map(|case| &case.steps);
    let compared = steps.filter_map(|it| {
        Some([it.step.script.checks.expect.as_ref()?, &it.got.as_ref()?.solutions])
    });
    let ratings = compared.flatten().flat_map(Solutions::iter);
    let met: BTreeSet<_> = ratings.filter_map(|(_, rating)| rating.state()).collect();
    let named: BTreeSet<_> = similarity.states().collect();
    named.difference(&met).find_map(|state| {
        let help = did_you_mean(state, met.difference(&named))?;
        let message = format!("`similarity` has a rating `{state}`, which no failed step met");
        Some(Diagnostic::warning(message).with_help(help))
    })
}
