//! Blocks as text for a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle};

use super::page::{Block, Item, Part};
use crate::table::{Cell, Table};

const SHORT: usize = 12;

const STYLE: TableStyle =
    TableStyle::new().header_separator(LineStyle::none().fill('─').junction('─'));

pub(super) fn write_block(out: &mut dyn Write, block: Block) -> io::Result<()> {
    match block {
        Block::Title(text) | Block::Heading(text) | Block::Lead(text) | Block::Text(text) => {
            writeln!(out, "{}", printable(&text))
        }
        Block::Bar(parts) => write_block(out, Block::Table(Part::table(&parts))),
        Block::Chart(_) | Block::Outline(_) | Block::Links(_) => Ok(()),
        Block::Facts(facts) => write_labelled(out, 0, &facts),
        Block::Table(table) => writeln!(out, "{}", draw(&table.without_empty_columns()).trim_fmt()),
        Block::List { heading, items, closing } => {
            writeln!(out, "{}", printable(&heading))?;
            for Item { number, text, details } in items {
                let marker = number.map_or(String::new(), |number| format!("{number}."));
                writeln!(out, "{marker:>4} {}", printable(&text))?;
                write_labelled(out, 7, &details)?;
            }
            closing.map_or(Ok(()), |text| writeln!(out, "     {}", printable(&text)))
        }
        Block::Notes(notes) => {
            notes.iter().try_for_each(|note| writeln!(out, "note: {}", printable(note)))
        }
    }
}

/// Labels in one column and values in another, with further lines of a value under its first.
fn write_labelled(out: &mut dyn Write, indent: usize, pairs: &[(&str, String)]) -> io::Result<()> {
    let width = pairs.iter().map(|(label, _)| label.len()).max().unwrap_or_default();
    for (label, value) in pairs {
        for (index, line) in value.lines().enumerate() {
            let label = if index == 0 { label } else { "" };
            writeln!(out, "{:indent$}{label:width$}  {}", "", printable(line))?;
        }
    }
    Ok(())
}

fn draw(table: &Table) -> comfy_table::Table {
    let mut drawn = comfy_table::Table::new();
    drawn.load_style(STYLE).set_content_arrangement(ContentArrangement::Dynamic);
    drawn.set_header(table.columns.iter().map(|column| printable(&column.heading)));
    for row in &table.rows {
        drawn.add_row(row.iter().map(|cell| printable(&cell.to_string()).into_owned()));
    }
    for (index, column) in drawn.column_iter_mut().enumerate() {
        column.set_padding((u16::from(index > 0), 0));
        if table.is_numeric(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        // Long names may wrap to fit the terminal; a wrapped number or word would be misread.
        let is_short = |row: &Vec<Cell>| row[index].to_string().chars().count() <= SHORT;
        if table.is_numeric(index) || table.rows.iter().all(is_short) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    drawn
}

/// Names and replies come from outside, and must not be able to drive the terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| if is_unsafe(c) { c.escape_default().collect() } else { String::from(c) };
    Cow::Owned(text.chars().map(shown).collect())
}
