//! goalml

use std::path::Path;

use crate::diagnostic::{Diagnostic, Error};
use crate::goals::Spec;

pub(crate) fn claims(_: &Path) -> bool {
    false
}

pub(crate) fn load(_: &Path) -> Result<Spec, Error> {
    Err(Diagnostic::error("this kind of file cannot be read").into())
}
