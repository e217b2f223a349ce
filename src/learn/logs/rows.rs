//! What is kept of a log's rows.

use serde_json::{Map, Value};

use super::remarks::Remarks;
use super::sort::{ROW_BYTES, RowData, Sorted};
use super::time::Time;
use super::values::Values;
use crate::base::diagnostic::Diagnostic;
use crate::base::files;
use crate::base::ordered::IndexMap;

pub(super) type Names<T> = IndexMap<Box<str>, T>;

/// The times of a session's earliest row, and of its row that was read last.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    pub start: Option<Time>,
    pub last: Option<Time>,
}

/// What a user sent in one step, and what each tool answered.
pub(crate) struct Said {
    pub text: Box<str>,
    pub results: Map<String, Value>,
}

#[derive(Default)]
pub(super) struct Rows {
    pub sessions: Names<Times>,
    pub events: Names<Values>,
    pub sorted: Sorted,
    pub remarks: Remarks,
    pub said: RowData<Said>,
    /// How the rows were read, where that is nothing to mend.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) fn no_room(error: &std::io::Error) -> Diagnostic {
    let cause = files::cause(error);
    Diagnostic::error(format!("cannot sort the log in a temporary file: {cause}"))
        .with_help(format!("set TMPDIR to a folder with room for {ROW_BYTES} bytes a row"))
}
