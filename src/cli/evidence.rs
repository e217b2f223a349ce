//! The flags that say what is tested already.

use std::path::{Path, PathBuf};

use crate::diagnostic::Error;
use crate::evidence::{Evidence, Results};
use crate::model::Model;
use crate::suite::Suite;

#[derive(clap::Args)]
#[command(next_help_heading = "What is tested already (each may be repeated)")]
pub(super) struct EvidenceArgs {
    /// The results of a run; the newest run of an event decides
    #[arg(long, value_name = "FILE")]
    results: Vec<PathBuf>,
    /// Cases that are written, whether or not they have run
    #[arg(long, value_name = "FILE")]
    suite: Vec<PathBuf>,
    /// Count the path to this node (in a state model, this event) as passed
    #[arg(long, value_name = "ID")]
    assume: Vec<String>,
}

impl EvidenceArgs {
    pub fn load(&self, _model: &Model) -> Result<Evidence, Error> {
        let mut evidence = self.assume.iter().fold(Evidence::default(), Evidence::assume);
        for path in &self.results {
            evidence = evidence.results(Results::load(path)?);
        }
        for path in &self.suite {
            evidence = evidence.suite(Suite::load(path)?);
        }
        Ok(evidence)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.results.iter().chain(&self.suite).map(PathBuf::as_path)
    }
}
