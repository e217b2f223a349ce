//! What `import` may make of which files.

use std::path::{Path, PathBuf};

pub(crate) use super::graphwalker::Options as GraphWalker;
use super::{ImportedModel, graphwalker, spreadsheet};
use crate::base::diagnostic::{Diagnostic, Error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Product {
    Suite,
    Rules,
    Model,
}

impl Product {
    pub const NAMES: [(&str, Self); 3] =
        [("suite", Self::Suite), ("rules", Self::Rules), ("model", Self::Model)];
}

pub(crate) struct Import<'f> {
    /// At least one.
    pub files: &'f [PathBuf],
    /// `None` for whatever the files hold.
    pub product: Option<Product>,
    pub by_question: bool,
    pub graphwalker: GraphWalker<'f>,
}

impl Import<'_> {
    /// Converts GraphWalker models or a spreadsheet. `None` if the files are of another kind.
    pub fn foreign_model(&self) -> Result<Option<ImportedModel>, Error> {
        if self.by_question && self.product != Some(Product::Model) {
            let error = Diagnostic::error("`--by-question` shapes a model");
            return Err(error.with_help("add `--as model`").into());
        }
        let sheet = self.files.iter().find(|path| spreadsheet::claims(path));
        sheet.map_or(Ok(()), |sheet| self.require_alone("a spreadsheet", sheet))?;
        if self.files.iter().any(|path| graphwalker::claims(path)) {
            self.require_model("a GraphWalker model")?;
            return graphwalker::import(self.files, self.graphwalker).map(Some);
        }
        if let Some(flag) = self.graphwalker.flag().filter(|_| self.files[0].exists()) {
            let error = Diagnostic::error(format!("`{flag}` is for GraphWalker models"));
            return Err(error.in_file(self.files[0].display()).with_help("leave it out").into());
        }
        let Some(sheet) = sheet else { return Ok(None) };
        self.require_model("a spreadsheet")?;
        spreadsheet::load(sheet).map(Some)
    }

    /// Only GraphWalker models, and suites, can be joined. `kind` says what `path` holds.
    pub fn require_alone(&self, kind: &str, path: &Path) -> Result<(), Diagnostic> {
        if self.files.len() > 1 {
            let error = Diagnostic::error(format!("{kind} cannot be joined with other files"));
            return Err(error.in_file(path.display()).with_help("import it alone"));
        }
        Ok(())
    }

    fn require_model(&self, kind: &str) -> Result<(), Diagnostic> {
        if self.by_question || self.product.is_some_and(|product| product != Product::Model) {
            let error = Diagnostic::error(format!("{kind} can only become a model, as it is"));
            return Err(error.with_help("leave out `--as` and `--by-question`"));
        }
        Ok(())
    }
}
