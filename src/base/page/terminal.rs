//! Blocks as text for a terminal.

use std::io::{self, Write};
use std::sync::LazyLock;

use comfy_table::{
    CellAlignment, Color, ColumnConstraint, ContentArrangement, LineStyle, TableStyle, Width,
};
use unicode_width::UnicodeWidthStr;

use super::{Block, Item, Part, Tone};
use crate::base::table::{Cell, Table, printable};

const MAX_UNWRAPPED_CHARS: usize = 12;
/// Between two columns.
const GAP: usize = 2;

const STYLE: TableStyle =
    TableStyle::new().header_separator(LineStyle::none().fill('─').junction('─'));

pub(super) fn write(out: &mut dyn Write, blocks: impl Iterator<Item = Block>) -> io::Result<()> {
    for (index, block) in blocks.filter(|it| !matches!(it, Block::Details(_))).enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        write_block(out, block)?;
    }
    Ok(())
}

fn write_block(out: &mut dyn Write, block: Block) -> io::Result<()> {
    match block {
        Block::Title(text) | Block::Heading(text) | Block::Lead(text) | Block::Text(text) => {
            write_wrapped(out, "", &text)
        }
        Block::Bar(parts) => write_block(out, Block::Table(Part::table(&parts))),
        Block::Verdict(tone, verdict, why) => {
            writeln!(out, "{}", tone.style().apply_to(fitted(0, &verdict)))?;
            why.lines().try_for_each(|line| write_wrapped(out, "", line))
        }
        Block::Facts(facts) => write_labelled(out, 0, &facts),
        Block::Table(table) => {
            let drawn = draw(&table.without_empty_columns(), comfy_table::Table::new());
            writeln!(out, "{}", drawn.trim_fmt())
        }
        Block::List { heading, items, closing } => {
            write_wrapped(out, "", &heading)?;
            for Item { number, text, details } in items {
                let marker = number.map_or(String::new(), |number| format!("{number}."));
                write_wrapped(out, &format!("{marker:>4} "), &text)?;
                write_labelled(out, 7, &details)?;
            }
            closing.map_or(Ok(()), |text| write_wrapped(out, "     ", &text))
        }
        Block::Notes(notes) => notes.iter().try_for_each(|note| write_wrapped(out, "note: ", note)),
        _ => Ok(()),
    }
}

impl Tone {
    /// It has no effect off a terminal, or with `NO_COLOR`.
    pub(crate) fn style(self) -> console::Style {
        let style = console::Style::new().bold();
        match self {
            Self::Good => style.green(),
            Self::Doubtful => style.yellow(),
            Self::Bad => style.red(),
        }
    }

    fn of_verdict(word: &str) -> Option<Self> {
        match word {
            "passed" | "satisfied" | "yes" => Some(Self::Good),
            "flaky" | "unchecked" | "incomplete" => Some(Self::Doubtful),
            "" => None,
            _ => Some(Self::Bad),
        }
    }
}

fn table_cell(key: &str, cell: &Cell) -> comfy_table::Cell {
    let (text, is_verdict) = (cell.to_string(), matches!(key, "verdict" | "met"));
    let drawn = comfy_table::Cell::new(printable(&text));
    match Tone::of_verdict(&text).filter(|_| is_verdict && console::colors_enabled()) {
        Some(Tone::Good) => drawn.fg(Color::DarkGreen),
        Some(Tone::Doubtful) => drawn.fg(Color::DarkYellow),
        Some(Tone::Bad) => drawn.fg(Color::DarkRed),
        None => drawn,
    }
}

fn write_wrapped(out: &mut dyn Write, prefix: &str, text: &str) -> io::Result<()> {
    writeln!(out, "{prefix}{}", fitted(prefix.len(), text))
}

/// On a terminal, breaks long lines between words and indents the continuations.
fn fitted(indent: usize, text: &str) -> String {
    static COLUMNS: LazyLock<Option<u16>> = LazyLock::new(|| comfy_table::Table::new().width());
    let text = printable(text);
    COLUMNS.map_or_else(|| text.to_string(), |columns| wrapped(&text, indent, columns.into()))
}

fn wrapped(text: &str, indent: usize, columns: usize) -> String {
    let (mut lines, mut used) = (String::new(), indent);
    for word in text.split_inclusive([' ', '\n']) {
        if used > indent && used + word.trim_end().width() > columns {
            lines.truncate(lines.trim_end_matches(' ').len());
            lines += &format!("\n{:indent$}", "");
            used = indent;
        }
        lines += word;
        used = if word.ends_with('\n') { 0 } else { used + word.width() };
    }
    lines
}

/// Labels in one column and values in another, with further lines of a value under its first.
fn write_labelled(out: &mut dyn Write, indent: usize, pairs: &[(&str, String)]) -> io::Result<()> {
    let width = pairs.iter().map(|(label, _)| label.len()).max().unwrap_or_default();
    for (label, value) in pairs {
        for (index, line) in value.lines().enumerate() {
            let label = if index == 0 { label } else { &"" };
            let style = match *label {
                "Failed" => Tone::Bad.style(),
                "Flaky" => Tone::Doubtful.style(),
                _ => console::Style::new(),
            };
            let (label, line) = (style.apply_to(label), fitted(indent + width + GAP, line));
            writeln!(out, "{:indent$}{label:width$}{:GAP$}{line}", "", "")?;
        }
    }
    Ok(())
}

/// Fills `drawn`, which has the terminal's width if the output is a terminal.
fn draw(table: &Table, mut drawn: comfy_table::Table) -> comfy_table::Table {
    drawn.load_style(STYLE).set_content_arrangement(ContentArrangement::Dynamic);
    drawn.set_header(table.columns.iter().map(|column| printable(&column.heading)));
    for row in &table.rows {
        drawn.add_row(table.columns.iter().zip(row).map(|(column, it)| table_cell(column.key, it)));
    }
    let is_tight = drawn.width().is_some_and(|room| {
        let widths = drawn.column_max_content_widths().into_iter().map(usize::from);
        widths.reduce(|sum, width| sum + GAP + width) > Some(room.into())
    });
    for (index, column) in drawn.column_iter_mut().enumerate() {
        column.set_padding((u16::from(index > 0), 0));
        if table.is_numeric(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        // Long names may wrap to fit the terminal; a wrapped number or word would be misread.
        let is_short =
            |row: &Vec<Cell>| row[index].to_string().chars().count() <= MAX_UNWRAPPED_CHARS;
        if table.is_numeric(index) || table.rows.iter().all(is_short) {
            let padding = column.padding_width();
            column.set_constraint(match is_tight {
                true => ColumnConstraint::Absolute(Width::Fixed(min_width(table, index) + padding)),
                false => ColumnConstraint::ContentWidth,
            });
        }
    }
    drawn
}

/// The width that a column needs if only its heading wraps.
fn min_width(table: &Table, column: usize) -> u16 {
    let cells = table.rows.iter().map(|row| row[column].to_string().width());
    let words = table.columns[column].heading.split(' ').map(str::width);
    cells.chain(words).max().unwrap_or_default() as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_wrap_before_a_table_outgrows_the_terminal() {
        let lines = |columns| {
            let mut drawn = comfy_table::Table::new();
            drawn.set_width(columns);
            let table =
                Table::new([("", "Cost of it"), ("", "Of all")], [[12_345, 6].map(Cell::count)]);
            draw(&table, drawn).trim_fmt()
        };
        assert_eq!(lines(18), "Cost of it  Of all\n──────────────────\n     12345       6");
        assert_eq!(lines(17), " Cost   Of\nof it  all\n──────────\n12345    6");
    }

    #[test]
    fn lines_break_between_words_and_keep_their_indent() {
        assert_eq!(wrapped("one two three 日本語", 2, 10), "one two\n  three\n  日本語");
        assert_eq!(wrapped("unbreakable-word fits", 0, 6), "unbreakable-word\nfits");
    }
}
