//! YAML into the store, and the traps of serde_yaml.
//!
//! Asked for "any value", serde_yaml turns `1.10` into a float and forgets the text. Asked for a
//! string, it gives the text and its place, but fails on a container. So the first pass learns
//! the shape of the file, and the second asks for each value by its kind.

mod content;
mod shape;

use serde_yaml::Deserializer;

use super::store::{FENCE_HELP, Kind, Parsed, Problem, is_fenced, too_deep};
use crate::base::diagnostic::Diagnostic;

pub(super) fn parse(source: &str) -> Result<Parsed, Problem> {
    refuse_deep_nesting(source)?;
    let explain = |error| explain(source, &error);
    let help = "check its name; for a first model, run `scentree init`";
    let empty = || (0, Diagnostic::error("the file is empty").with_help(help));
    let mut documents = Deserializer::from_str(source);
    let shape = shape::read(documents.next().ok_or_else(empty)?, source.len()).map_err(explain)?;
    for extra in documents {
        // A closing `---` opens an empty document, which does no harm.
        if shape::read(extra, source.len()).map_err(explain)?[0].kind != Kind::Null {
            let error = Diagnostic::error("the file holds more than one YAML document")
                .with_help("remove this `---`, or give each document a file of its own");
            return Err((source.rfind("\n---").map_or(0, |at| at + 1), error));
        }
    }
    if shape[0].kind == Kind::Null {
        return Err(empty());
    }
    let document = Deserializer::from_str(source).next().ok_or_else(empty)?;
    content::read(document, source, &shape).map_err(explain)
}

/// The scanner takes quadratic time on nested brackets, and keeps every level of `- - - …`, so a
/// suspect prefix is tried alone. Texts can raise the suspicion, but only the parser refuses.
fn refuse_deep_nesting(source: &str) -> Result<(), Problem> {
    let (mut depth, mut suspect_at) = (0_usize, 1_000);
    let (mut quote, mut markers) = (None, 0);
    for (offset, byte) in source.bytes().enumerate() {
        match byte {
            b'\n' => quote = None,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            b'"' | b'\'' if quote == Some(byte) => quote = None,
            b']' | b'}' if quote.is_none() => depth = depth.saturating_sub(1),
            b'[' | b'{' => depth += 1,
            _ => {}
        }
        markers = match byte {
            b'-' | b'?' | b':' => markers + 1,
            b' ' | b'\t' => markers,
            _ => 0,
        };
        if depth.max(markers) == suspect_at {
            suspect_at *= 2;
            let prefix = &source[..=offset];
            if let Err(error) = shape::read(Deserializer::from_str(prefix), source.len())
                && is_too_deep(&error)
            {
                return Err(explain(source, &error));
            }
        }
    }
    Ok(())
}

fn is_too_deep(error: &serde_yaml::Error) -> bool {
    error.to_string().starts_with("recursion limit exceeded")
}

fn explain(source: &str, error: &serde_yaml::Error) -> Problem {
    let offset = error.location().map_or(0, |location| location.index());
    let text = error.to_string();
    let diagnostic = if is_too_deep(error) {
        too_deep()
    } else if text.contains(shape::TOO_MANY_ALIASES) {
        Diagnostic::error("the aliases in this file expand to far more than it holds")
            .with_help("a part that recurs this often is best written once, as a state")
    } else if text.contains(shape::TAGGED) {
        Diagnostic::error("YAML tags such as `!name` are not supported")
            .with_help("put a text that starts with `!` in quotes")
    } else {
        let cause = text.split(" at line ").next().unwrap_or(&text);
        let help = syntax_help(source, offset, cause);
        Diagnostic::error(format!("this is not valid YAML: {cause}")).with_help(help)
    };
    (offset, diagnostic)
}

fn syntax_help(source: &str, offset: usize, cause: &str) -> &'static str {
    let start = source[..source.floor_char_boundary(offset)].rfind('\n').map_or(0, |at| at + 1);
    let line = source[start..].lines().next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    match cause {
        _ if indent.contains('\t') => "indent with spaces, not tabs",
        _ if is_fenced(source) => FENCE_HELP,
        _ if source.contains(":\u{a0}") || indent.contains('\u{a0}') => {
            "the file has non-breaking spaces; replace them with plain ones"
        }
        "mapping values are not allowed in this context" => {
            "check the indentation, and put a text that contains `: ` in quotes"
        }
        _ if line.contains("{{") && !line.contains("\"") => "put a text that has `{{` in quotes",
        "unknown anchor" => "define it first with `&name`, or quote a text that starts with `*`",
        "found character that cannot start any token" => "put this text in quotes",
        _ => "check the indentation, quotes and brackets here and just before",
    }
}
