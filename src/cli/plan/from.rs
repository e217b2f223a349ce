//! `scentree plan --from`

use std::path::PathBuf;

use super::Args;
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::overwrite::{Outputs, Own};
use crate::cli::console;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::workspace::Workspace;
use crate::interop::junit::Catalogue;
use crate::kinds::{Candidates, Sources};
use crate::plan::choose;
use crate::report::{Compared, Side};

pub(super) fn execute(args: &Args, workspace: &Workspace) -> Outcome {
    let sources = Sources::sort(&args.from)?;
    args.evidence.check_maps(!sources.reports.is_empty())?;
    let evidence = args.evidence.load_in(workspace, sources.logs.first().map(PathBuf::as_path))?;
    let candidates =
        read(args, workspace, sources, Catalogue::new(&workspace.model, evidence.suites()))?;

    let inputs =
        args.evidence.files().map(PathBuf::from).chain(workspace.files()).chain(args.from.clone());
    let mut outputs = Outputs::new(inputs, args.force);
    let otherwise = "it holds something that `plan` did not write";
    let own = Own { test: &|path| candidates.could_replace(path), otherwise };
    let output =
        args.output.as_deref().map(|path| outputs.claim_document(path, own)).transpose()?;

    let (options, time) = args.goal.options_and_time(&args.constraints)?;
    let models = args.measure.models(&workspace.model, &options.costs)?;
    let ((scores, unchanged), options) = (models.score()?, options.evidence(evidence));
    let choose =
        |scores| super::searching(|| choose(scores, &candidates.list, options.clone(), time));
    let (choice, before) = (choose(&scores)?, unchanged.as_ref().map(choose).transpose()?);
    let (mut warnings, mut written) = (choice.warnings.clone(), None);
    if let Some(mut output) = output {
        let (suite, warning) = candidates.suite_of(&choice)?;
        suite.write_to(&mut output)?;
        warnings.extend(warning);
        written = Some(format!(
            "Wrote {} to {}.",
            counted(suite.cases.len(), "case"),
            output.path().display()
        ));
    }
    let before = before.as_ref().map(|before| (before, [before, &choice].map(Side::of_choice)));
    args.print(
        &Compared::new(&scores, &choice, before),
        choice.in_order().map(|candidate| candidate.id().to_owned()),
    )?;
    // After the cases, which would scroll them off the screen.
    warnings.iter().for_each(|warning| console::tell(format!("\n{}", warning.for_command())));
    written.iter().for_each(|note| console::note(format!("\n{note}")));
    Ok(Exit::Done)
}

fn read(
    args: &Args,
    workspace: &Workspace,
    sources: Sources,
    catalogue: Catalogue,
) -> Result<Candidates, Error> {
    let of_project = workspace.project.iter().flat_map(|(project, _)| &project.maps);
    let maps: Vec<_> = of_project.chain(args.evidence.maps()).cloned().collect();
    let read_log = |path: &_| -> Result<_, Diagnostic> { args.evidence.log_args().read(path) };
    let candidates = sources.read(catalogue, &maps, read_log)?;
    console::warn(&candidates.warnings);
    Ok(candidates)
}
