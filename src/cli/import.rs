//! `scentree import`

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::one_of;
use super::console;
use super::exit::{Exit, Outcome};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::format;
use crate::base::overwrite::{Output, Outputs, Own};
use crate::interop::import::{GraphWalker, Import, Product};
use crate::kinds::Loaded;
use crate::methods::explore;
use crate::model::write::ModelFile;

/// Convert GraphWalker, spreadsheet, goal, d3web or suite files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scentree import login.graphml shop.json -o model.yaml
  scentree import tree.csv -o model.yaml
  scentree import atm.xml -o model.yaml
  scentree import car.d3web -o rules.yaml
  scentree import cases.zip -o suite.json
  scentree import suite.json --as model -o model.json")]
pub(super) struct Args {
    /// The file to convert; GraphWalker models, or suites, are joined
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write (.json or .yaml)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to write [default: what the files hold]
    #[arg(long = "as", value_name = "KIND", ignore_case = true, value_parser = one_of(&Product::NAMES))]
    product: Option<Product>,
    /// Make the model a state model whose state is the pending question
    #[arg(long)]
    by_question: bool,
    /// Leave out the guards and actions of a GraphWalker model, and list them
    #[arg(long)]
    ignore_guards: bool,
    /// The edge or vertex at which a GraphWalker model starts, by name or id; once for each model
    #[arg(long, value_name = "NAME")]
    start: Vec<String>,
    /// A variable of a GraphWalker model that test code sets, so that any condition on it may hold
    #[arg(long, value_name = "VARIABLE", value_delimiter = ',', conflicts_with = "ignore_guards")]
    free: Vec<String>,
    /// Replace a file that holds something else
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    goals: super::goals::PlanArg,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let &Args { ref files, product, by_question, ignore_guards, .. } = args;
    let graphwalker = GraphWalker { ignore_guards, starts: &args.start, free: &args.free };
    let (import, first) = (Import { files, product, by_question, graphwalker }, &files[0]);
    if let Some(model) = import.foreign_model()? {
        console::warn(&model.warnings);
        args.save_model(&model.file, &model.summary)?;
        return Ok(Exit::Done);
    }
    let loaded = Loaded::any(first)?;
    if matches!(loaded, Loaded::Rules(_)) {
        import.require_alone("a knowledge base", first)?;
    }
    match (loaded, product) {
        (Loaded::Rules(base), None | Some(Product::Rules)) => {
            args.save(&base.file(), &base.summary())
        }
        (other, Some(Product::Rules)) => Err(other.is_not("a rule base", first)),
        (Loaded::Goals(spec), None | Some(Product::Model)) => {
            let model = args.goals.import(&spec, &import)?;
            args.save_model(&model.file(), &model.summary())
        }
        (Loaded::Suite(suite), _) => {
            let mut suite = suite.merge(&files[1..], Loaded::suite)?;
            console::warn(&suite.conflicts);
            if product == Some(Product::Model) {
                let model = explore::model(&mut suite, by_question)?;
                args.save_model(&model, &format!("a model of {}", suite.summary()))
            } else {
                args.save(&suite.file_at(&args.output), &suite.summary())
            }
        }
        (other, _) => Err(other.is_not("a suite", first)),
    }?;
    Ok(Exit::Done)
}

impl Args {
    fn save_model(&self, model: &ModelFile, summary: &str) -> Result<(), Error> {
        model.save(&mut self.claim(&|path| model.is_saved_at(path))?)?;
        console::note(format!("Wrote {summary} to {}.", self.output.display()));
        Ok(())
    }

    fn save(&self, content: &impl Serialize, summary: &str) -> Result<(), Error> {
        self.claim(&|path| format::holds(path, content))?.save(content)?;
        console::note(format!("Wrote {summary} to {}.", self.output.display()));
        Ok(())
    }

    fn claim(&self, is_same: &dyn Fn(&Path) -> bool) -> Result<Output, Diagnostic> {
        Outputs::new(&self.files, self.force).claim_document(&self.output, Own::if_same(is_same))
    }
}
