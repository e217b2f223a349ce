//! The texts and patterns that rules hold text inputs against.
//!
//! A session keeps no text, only the numbers of those that it fits, as if it were a multiple choice.

use regex::Regex;

use crate::base::diagnostic::{Diagnostic, excerpt};
use crate::base::ordered::IndexMap;

/// Keyed by the text, and by whether it is a pattern.
#[derive(Debug, Default)]
pub(super) struct Texts(IndexMap<(String, bool), Option<Regex>>);

impl Texts {
    pub fn literal(&mut self, text: &str) -> u32 {
        self.0.insert_full((text.to_owned(), false), None).0 as u32
    }

    pub fn pattern(&mut self, pattern: &str) -> Result<u32, Diagnostic> {
        Ok(self.0.insert_full((pattern.to_owned(), true), Some(whole(pattern)?)).0 as u32)
    }

    pub fn text(&self, number: u32) -> &str {
        self.0.get_index(number as usize).map_or("", |((text, _), _)| text)
    }

    pub fn fitted_by(&self, text: &str) -> impl Iterator<Item = u32> {
        (0..).zip(&self.0).filter_map(move |(number, ((literal, _), pattern))| {
            pattern.as_ref().map_or(literal == text, |it| it.is_match(text)).then_some(number)
        })
    }
}

/// A pattern that has to fit the whole of a text.
pub(super) fn whole(pattern: &str) -> Result<Regex, Diagnostic> {
    // Alone first, or `a)|(b` would pass.
    Regex::new(pattern).and_then(|_| Regex::new(&format!("^(?:{pattern})$"))).map_err(|error| {
        let (pattern, error) = (excerpt(pattern, 60), error.to_string());
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Diagnostic::error(format!("the pattern `{pattern}` cannot be used: {cause}"))
            .with_help("write a regular expression without look-around and backreferences")
    })
}
