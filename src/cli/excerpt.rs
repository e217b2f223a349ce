//! Errors with the line that they are about, and a mark under the place.

use std::collections::HashMap;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::page::printable;
use crate::base::text::read_text;

/// In these a column counts characters. In a table it counts cells.
const EXTENSIONS: [&str; 6] = ["yaml", "yml", "json", "xml", "graphml", "feature"];
const MAX_BYTES: u64 = 8 << 20;
/// Each takes a pass over its file.
const MAX_EXCERPTS: usize = 20;
/// Of a long line, so many characters are shown before the place and after it.
const CONTEXT: usize = 60;

pub(super) fn shown(error: &Error) -> String {
    let mut texts = HashMap::new();
    let show = |(index, diagnostic): (usize, &Diagnostic)| {
        let text = diagnostic.to_string();
        let help = diagnostic.help().map_or(String::new(), |help| format!("\nhelp: {help}"));
        let is_wanted = diagnostic.is_error() && index < MAX_EXCERPTS;
        match (
            is_wanted.then(|| excerpt(diagnostic, &mut texts)).flatten(),
            text.strip_suffix(&help),
        ) {
            (Some(excerpt), Some(place)) => format!("{place}\n{excerpt}{help}"),
            _ => text,
        }
    };
    Vec::from_iter(error.for_command().diagnostics().iter().enumerate().map(show)).join("\n\n")
}

/// `texts` has the files that were read so far.
fn excerpt(diagnostic: &Diagnostic, texts: &mut HashMap<String, Option<String>>) -> Option<String> {
    let (file, (number, column)) = (diagnostic.file()?, diagnostic.position()?);
    let text = texts.entry(file.into()).or_insert_with(|| source(Path::new(file))).as_ref()?;
    let line = text.split(['\n', '\r']).nth(number.checked_sub(1)?)?;
    Some(marked(line, number, column.checked_sub(1)?))
}

fn source(path: &Path) -> Option<String> {
    let (extension, file) = (path.extension()?, path.metadata().ok()?);
    let is_text = EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it));
    // A pipe cannot be read again.
    let text = (is_text && file.is_file() && file.len() <= MAX_BYTES).then(|| read_text(path))?;
    Some(text.ok()?.replace("\r\n", "\n").replace('\t', " "))
}

fn marked(line: &str, number: usize, place: usize) -> String {
    let first = place.saturating_sub(CONTEXT);
    let part = |from, count| String::from_iter(line.chars().skip(from).take(count));
    let before =
        format!("{}{}", if first > 0 { "…" } else { "" }, printable(&part(first, place - first)));
    let end = if line.chars().count() > place + CONTEXT { "…" } else { "" };
    let (margin, indent) = (number.to_string().len() + 1, before.width());
    format!(
        " {number} | {before}{}{end}\n{:margin$} | {:indent$}^",
        part(place, CONTEXT).trim_end(),
        "",
        ""
    )
}
