//! `scentree explore`

use std::path::PathBuf;

use serde_json::Value;

use super::args::count;
use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::system::SystemArgs;
use crate::base::diagnostic::Diagnostic;
use crate::base::interrupt;
use crate::base::overwrite::{Output, Outputs, Own};
use crate::methods::explore::{self, Answering, Bot};
use crate::run::ServiceKind;
use crate::suite::Suite;

/// Answer a system's questions in every way, and record a suite
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree explore --rules rules.yaml -o suite.json
  scentree explore --cmd 'python3 adapter.py' -o suite.json --model-out model.json --by-question")]
#[command(mut_args(|arg| match arg.get_id().as_str() {
    "base_url" | "chat" | "chat_setup" => arg.hide(true),
    _ => arg,
}))]
pub(super) struct Args {
    /// The suite to write (.json or .yaml)
    #[arg(short, long, value_name = "SUITE")]
    output: PathBuf,
    /// Also write the scenario tree, to plan from
    #[arg(long, value_name = "MODEL")]
    model_out: Option<PathBuf>,
    /// Make that a state model whose state is the pending question
    #[arg(long, requires = "model_out")]
    by_question: bool,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Stop after this many paths
    #[arg(long, value_name = "N", default_value = "10000", value_parser = count(u32::MAX))]
    max_cases: usize,
    /// End a path after this many questions
    #[arg(long, value_name = "N", default_value = "100", value_parser = count(100_000))]
    max_steps: usize,
    /// Combine up to this many values in an answer to a multiple choice
    #[arg(long, value_name = "N", default_value = "1", value_parser = count(u32::MAX))]
    max_choices: usize,
    /// Try this answer in place of a question's own; JSON, or else a text (may be repeated)
    #[arg(long, value_name = "NAME=VALUE", value_parser = answer)]
    answer: Vec<(String, Value)>,
    #[command(flatten)]
    system: SystemArgs,
}

pub(super) fn execute(args: &Args) -> Outcome {
    if args.system.service().is_some_and(|(kind, _)| kind != ServiceKind::Protocol) {
        let error = Diagnostic::error("only a system that speaks the protocol lists its questions");
        let help = "attach it with `--cmd` or `--url`; for any other service, write a model, and \
                    take its replies with `run --record-to`";
        return Err(error.with_help(help).into());
    }
    // An earlier suite holds the expectations that a changed system is tested against.
    let mut outputs = Outputs::new(args.system.file(), args.force);
    let mut claim = |path| outputs.claim_document(path, Own::NEVER);
    let (suite_file, model_file) =
        (claim(&args.output)?, args.model_out.as_deref().map(claim).transpose()?);
    let source = args.system.source()?;
    interrupt::watch()?;
    let answering = Answering { given: args.answer.clone(), max_choices: args.max_choices };
    let bot = Bot { answering, max_cases: args.max_cases, max_steps: args.max_steps };
    let bar = console::progress_bar(None, "{spinner} {pos} paths, {elapsed}");
    let found = bot.explore(source.system(true)?.as_mut(), || {
        bar.inc(1);
        !interrupt::is_requested()
    });
    bar.finish_and_clear();
    console::warn(&found.warnings());

    let stop_reason = found.stop_reason(interrupt::is_requested())?;
    if !found.cases.is_empty() {
        // `--force` was given for a whole exploration, not for part of one.
        let earlier = model_file.iter().chain([&suite_file]).filter(|it| it.path().exists());
        for file in earlier.filter(|_| stop_reason.is_some()) {
            let (path, copy) = (file.path().display(), file.keep_copy()?);
            console::tell(format!("The earlier {path} is kept as {}.", copy.display()));
        }
        save(
            args,
            Suite::new(None, args.model_out.as_deref(), found.cases),
            suite_file,
            model_file,
        )?;
    }
    stop_reason.map_or(Ok(Exit::Done), |reason| {
        let message = format!("error: the exploration is incomplete: {reason}");
        Err(Failure { exit: Exit::Incomplete, message })
    })
}

fn save(
    args: &Args,
    mut suite: Suite,
    mut suite_file: Output,
    model_file: Option<Output>,
) -> Result<(), Failure> {
    if let Some(mut file) = model_file {
        explore::model(&mut suite, args.by_question)?.save(&mut file)?;
        console::note(format!("Wrote the model to {}.", file.path().display()));
    }
    suite.write_to(&mut suite_file)?;
    console::note(format!("Wrote {} to {}.", suite.summary(), args.output.display()));
    Ok(())
}

fn answer(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| value.trim().into())))
}
