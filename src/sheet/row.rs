//! The cells of one row, as texts and numbers.

use csv::StringRecord;
use rust_decimal::Decimal;

use super::Sheet;
use crate::diagnostic::{Diagnostic, Location, excerpt};
use crate::format::number::{self, NumberError};

#[derive(Clone, Copy)]
pub(crate) struct Row<'s> {
    pub(super) sheet: &'s Sheet,
    pub(super) line: usize,
    pub(super) cells: &'s StringRecord,
}

impl<'s> Row<'s> {
    /// Counted from 1, as an editor or a spreadsheet does.
    pub fn line(self) -> usize {
        self.line
    }

    /// Without the spaces around it, and empty beyond the row's end. A workbook's dates are
    /// in ISO 8601, and its percentages are fractions.
    pub fn text(self, column: usize) -> &'s str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    /// The text, if there is such a column and the cell is not empty.
    pub fn get(self, column: impl Into<Option<usize>>) -> Option<&'s str> {
        Some(self.text(column.into()?)).filter(|text| !text.is_empty())
    }

    /// The cell as `parse` reads it, which may be [`decimal`] or [`number::share`].
    pub fn number(
        self,
        column: usize,
        parse: impl FnOnce(&str) -> Result<Decimal, NumberError>,
    ) -> Result<Option<Decimal>, Diagnostic> {
        self.get(column).map(parse).transpose().map_err(|error| {
            let text = excerpt(self.text(column), 40);
            let message = format!("`{text}` in column `{}` {error}", self.sheet.columns()[column]);
            self.error(column, message).with_help(error.help())
        })
    }

    pub fn place(self, column: usize) -> Location {
        self.sheet.place(self.line, column)
    }

    pub fn error(self, column: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(column))
    }
}

/// A number as a spreadsheet shows it: also `1.234,5`, `1,234.5`, `1 234` and `12 €`.
pub(crate) fn decimal(text: &str) -> Result<Decimal, NumberError> {
    number::decimal(text).or_else(|error| {
        let bare = text.replacen(['$', '€', '£', '¥'], "", 1);
        match ungrouped(bare.trim()) {
            Some(digits) if error == NumberError::Malformed => number::decimal(&digits),
            _ if bare != text => number::decimal(bare.trim()),
            _ => Err(error),
        }
    })
}

/// Without its thousands separators, where they cannot be anything else.
fn ungrouped(text: &str) -> Option<String> {
    let is_mark = |c: char| matches!(c, ',' | '.' | '\'' | '’') || c.is_whitespace();
    let separator = text.chars().find(|&c| is_mark(c))?;
    let (whole, fraction) = text.split_once(|c| is_mark(c) && c != separator).unwrap_or((text, ""));
    let groups: Vec<_> = whole.split(separator).collect();
    let is_clear = groups.len() > 2 || !fraction.is_empty() || !matches!(separator, ',' | '.');
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    (is_clear && is_grouped).then(|| format!("{}.{fraction}", groups.concat()))
}
