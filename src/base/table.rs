//! Rows of typed cells, and their CSV and Markdown forms.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

/// A value with two forms: rounded for display, and exact for CSV.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Empty,
    Text(String),
    /// A count or a cost, shown in full.
    Exact(f64),
    /// A computed figure, shown to four significant digits.
    Figure(f64),
    /// A share from 0 to 1, shown as a percentage.
    Share(f64),
    /// A number that people get in words of its own, such as `1,200 EUR` or `85%`.
    Worded(Box<Worded>),
    /// A cell that only a workbook can work out.
    Formula(Box<Formula>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Worded {
    pub value: f64,
    pub text: String,
    /// A workbook's number format.
    pub format: &'static str,
}

/// In `text`, `{key}` is this row's cell in that column, `{key:}` is the whole column, and `{key:7}`
/// is its row with that index. `{=key}` is a figure above the table.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    pub text: String,
    pub result: Cell,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn count(count: usize) -> Self {
        Self::Exact(count as f64)
    }

    pub fn optional(value: Option<f64>, kind: fn(f64) -> Self) -> Self {
        value.map_or(Self::Empty, kind)
    }

    pub fn worded(value: f64, text: String, format: &'static str) -> Self {
        Self::Worded(Box::new(Worded { value, text, format }))
    }

    pub fn formula(text: impl Into<String>, result: Self) -> Self {
        Self::Formula(Box::new(Formula { text: text.into(), result }))
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Empty | Self::Text(_) => None,
            Self::Exact(value) | Self::Figure(value) | Self::Share(value) => Some(*value),
            Self::Worded(worded) => Some(worded.value),
            Self::Formula(formula) => formula.result.number(),
        }
    }

    fn for_csv(&self) -> String {
        match self {
            Self::Text(text) => {
                // A spreadsheet would run such a text as a formula.
                let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
                let lines: Vec<_> = text.split("\r\n").map(printable).collect();
                format!("{}{}", if is_formula { "'" } else { "" }, lines.join("\r\n"))
            }
            _ => self.number().map_or(String::new(), |value| value.to_string()),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Exact(value) => f.write_str(&in_full(*value)),
            Self::Worded(worded) => f.write_str(&worded.text),
            Self::Formula(formula) => formula.result.fmt(f),
            Self::Figure(value) => f.write_str(&figure(*value)),
            Self::Share(share) => f.write_str(&percent(*share)),
        }
    }
}

/// A share as a percentage. A tiny share is never rounded to 0%, nor a share just below 1 to 100%.
pub(crate) fn percent(share: f64) -> String {
    const NOISE: f64 = 1e-12;
    match share {
        _ if share > 0.0 && share < 0.00005 => "<0.01%".into(),
        _ if share > 0.99995 && share < 1.0 - NOISE => ">99.99%".into(),
        // Adding zero turns the −0 of an empty sum into 0.
        _ => format!("{:.2}%", share * 100.0 + 0.0),
    }
}

/// All the digits of a count or a cost, unless it has no end, as a third of an hour has not.
pub(crate) fn in_full(value: f64) -> String {
    // Rounding hides the floating-point error of a difference between costs.
    let rounded = || format!("{value:.12e}").parse().unwrap_or(value);
    let text = if value.fract() == 0.0 { value } else { rounded() }.to_string();
    let digits = text.trim_start_matches(['-', '0', '.']).len();
    if text.contains('.') && digits > 11 { figure(value) } else { text }
}

/// Four significant digits, without trailing zeros.
pub(crate) fn figure(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !(1e-5..1e12).contains(&value.abs()) {
        return format!("{value:.3e}");
    }
    let decimals = (3.0 - value.abs().log10().floor()).max(0.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// A column's name for programs (CSV) and its heading for people.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub key: &'static str,
    pub heading: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with `(key, heading)` columns.
    pub fn new<const N: usize>(
        columns: [(&'static str, &str); N],
        rows: impl IntoIterator<Item = [Cell; N]>,
    ) -> Self {
        Self {
            columns: columns.map(|(key, heading)| Column { key, heading: heading.into() }).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }

    pub fn insert_column(
        &mut self,
        index: usize,
        (key, heading): (&'static str, &str),
        cells: impl IntoIterator<Item = Cell>,
    ) {
        self.columns.insert(index, Column { key, heading: heading.into() });
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.insert(index, cell));
    }

    /// Adds a column that has one value in every row.
    pub fn with_column(mut self, (key, value): (&'static str, Cell)) -> Self {
        self.columns.push(Column { key, heading: key.into() });
        self.rows.iter_mut().for_each(|row| row.push(value.clone()));
        self
    }

    /// Drops the columns that no row fills: people need not see them, though programs do.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if !self.rows.is_empty() && self.rows.iter().all(|row| row[column] == Cell::Empty) {
                self.columns.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        !self.rows.iter().any(|row| matches!(row[column], Cell::Text(_)))
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        // Through a buffer, since the csv crate hides the kind of an I/O error.
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|column| column.key))?;
        for row in &self.rows {
            writer.write_record(row.iter().map(Cell::for_csv))?;
        }
        out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
        line(self.columns.iter().map(|column| escape_markdown(&column.heading)).collect())?;
        let rule = |column| if self.is_numeric(column) { "--:" } else { "---" }.to_owned();
        line((0..self.columns.len()).map(rule).collect())?;
        for row in &self.rows {
            line(row.iter().map(|cell| escape_markdown(&cell.to_string())).collect())?;
        }
        Ok(())
    }
}

/// Escapes control characters. Names and replies come from outside, and must not be able to control
/// the terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| if is_unsafe(c) { c.escape_default().collect() } else { String::from(c) };
    Cow::Owned(text.chars().map(shown).collect())
}

/// Escapes a text for Markdown, and puts it on one line.
pub(crate) fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_in_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        match character {
            '_' if is_in_word() => escaped.push('_'),
            // On GitHub, `@name` would notify whoever has that name.
            '@' if !text[..at].ends_with(char::is_alphanumeric) => escaped.push_str("@&#8203;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '#' | '~' | '$' => {
                escaped.extend(['\\', character]);
            }
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: fn(&Table, &mut dyn Write) -> io::Result<()>) -> String {
        let rows =
            [[Cell::text("=SUM(A1)"), Cell::Share(0.125)], [Cell::text("a|b,\n<i>"), Cell::Empty]];
        let mut out = Vec::new();
        write(&Table::new([("id", "Event"), ("gain", "Gain")], rows), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn csv_has_raw_numbers_and_no_formulas() {
        assert_eq!(written(Table::write_csv), "id,gain\n'=SUM(A1),0.125\n\"a|b,\n<i>\",\n");
    }

    #[test]
    fn csv_cannot_control_a_terminal() {
        let cell = Cell::text("\u{1b}[2Jred\u{9b}0m\rover\r\nnext");
        assert_eq!(cell.for_csv(), "\\u{1b}[2Jred\\u{9b}0m\\rover\r\nnext");
    }

    #[test]
    fn markdown_keeps_names_in_their_cells() {
        assert_eq!(
            written(Table::write_markdown),
            "| Event | Gain |\n| --- | --: |\n| =SUM(A1) | 12.50% |\n| a\\|b, &lt;i&gt; |  |\n"
        );
    }

    #[test]
    fn rounding_never_reaches_nothing_or_everything() {
        assert_eq!(
            [-0.0, 1e-7, 0.3265, 0.999_999, 1.0].map(percent),
            ["0.00%", "<0.01%", "32.65%", ">99.99%", "100.00%"]
        );
    }

    #[test]
    fn figures_have_four_significant_digits() {
        assert_eq!(
            [0.0, 0.068_85, 33.8, 1000.0, 123_456.7, 2.5e-9].map(figure),
            ["0", "0.06885", "33.8", "1000", "123457", "2.500e-9"]
        );
    }
}
