//! A first line by which an export that nobody has touched is told from one that is filled in.

use crate::script::Fingerprint;

const OPENING: &str = "Exported by scentree, format 1, checksum ";

/// The text under a comment that holds its hash.
pub(super) fn sealed([open, close]: [&str; 2], text: &str) -> String {
    format!("{open}{OPENING}{}{close}\n{text}", Fingerprint::of_lines(text.lines()))
}

/// Whether a text is as it was sealed, with either kind of line end.
pub(crate) fn is_unbroken(text: &str) -> bool {
    let mut lines = text.lines();
    let hash = lines.next().and_then(|line| line.split_once(OPENING));
    hash.is_some_and(|(_, hash)| {
        hash.trim_end_matches(" -->") == Fingerprint::of_lines(lines).to_string()
    })
}
