//! A learned model's first line: where its counts are from, and whether it was edited since.

use std::hash::Hasher;
use std::path::Path;

use fnv::FnvHasher;

use super::file::{self, Item, Style};
use crate::diagnostic::counted;
use crate::files;
use crate::format::Syntax;

const LEAD: &str = "# Counted by scentree from ";

/// Only a model that has nothing of a person's gets a checksum.
pub(super) fn write(mut file: Item, style: &Style, from: (&str, usize), is_fresh: bool) -> String {
    file.above.retain(|comment| !comment.starts_with(LEAD));
    let body = file::write(&file, style);
    if style.syntax == Syntax::Json {
        return body;
    }
    let (name, sessions) = (from.0.escape_debug(), counted(from.1, "session"));
    let checksum = if is_fresh { checksum(&body) } else { String::new() };
    format!("{LEAD}{sessions} of {name}.{checksum}\n{body}")
}

/// Whether the file is a learned model that nobody has edited.
pub(crate) fn is_untouched(path: &Path) -> bool {
    let text = files::read_text(path).unwrap_or_default().replace("\r\n", "\n");
    let (first, body) = text.split_once('\n').unwrap_or_default();
    first.starts_with(LEAD) && first.ends_with(&checksum(body))
}

fn checksum(body: &str) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(body.as_bytes());
    format!(" Checksum {:08x}.", hasher.finish() >> 32)
}
