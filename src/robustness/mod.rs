//! Degradation studies.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Error};
use crate::format::Document;

pub(crate) struct Background;

impl Background {
    /// A YAML or JSON file with one of these keys is of this kind.
    pub const KEYS: &[&str] = &["important", "ambivalent"];

    pub fn from_document(_: Document, _: &Path) -> Result<Self, Error> {
        Err(Diagnostic::error("this kind of file cannot be read").into())
    }

    /// What a sound file holds, and the doubts about it.
    pub fn check(&self) -> Result<(String, Vec<Diagnostic>), Error> {
        Ok(Default::default())
    }
}
