//! One worksheet, filled from the top.

use std::collections::BTreeMap;

use rust_xlsxwriter::utility::{cell_range_absolute, row_col_to_cell, row_col_to_cell_absolute};
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Formula, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::MAX_CHARS;
use crate::base::diagnostic::excerpt;
use crate::base::table::{Cell, Column, Table};

/// Widths are in characters, and heights in points.
const TEXT_WIDTH: usize = 110;
const COLUMN_WIDTHS: (usize, usize) = (10, 44);
const MAX_HEIGHT: f64 = 400.0;

pub(super) struct Sheet {
    pub cells: Worksheet,
    pub row: u32,
    /// What each column needs for the cells of its tables.
    widths: Vec<usize>,
    /// They are written last, across as many columns as they need once the widths are known.
    paragraphs: Vec<Paragraph>,
    /// The lines that each row needs for its texts, where that is more than one.
    lines: BTreeMap<u32, f64>,
}

struct Paragraph {
    row: u32,
    column: u16,
    text: String,
    format: Format,
    font_size: f64,
}

/// What a formula's `{key}`s stand for.
struct Places<'a> {
    columns: &'a [Column],
    /// The first and last row of the table's cells.
    rows: (u32, u32),
    /// They stand in the second column, from this row on.
    figures: (u32, &'a [(Column, Cell)]),
}

impl Sheet {
    pub fn new(name: &str) -> Result<Self, XlsxError> {
        let mut cells = Worksheet::new();
        cells.set_name(name)?;
        Ok(Self {
            cells,
            row: 0,
            widths: Vec::new(),
            paragraphs: Vec::new(),
            lines: BTreeMap::new(),
        })
    }

    pub fn paragraph(&mut self, text: &str, format: &Format, font_size: f64) {
        self.paragraph_from(0, text, format, font_size);
    }

    fn paragraph_from(&mut self, column: u16, text: &str, format: &Format, font_size: f64) {
        let format =
            format.clone().set_text_wrap().set_align(FormatAlign::Top).set_font_size(font_size);
        let text = excerpt(&text.replace('`', ""), MAX_CHARS);
        self.paragraphs.push(Paragraph { row: self.row, column, text, format, font_size });
        self.row += 1;
    }

    pub fn fact(&mut self, label: &str, text: &str) -> Result<(), XlsxError> {
        self.cell(0, &Cell::text(label), Format::new().set_bold(), None)?;
        self.paragraph_from(1, text, &Format::new(), 11.0);
        Ok(())
    }

    pub fn table(&mut self, table: &Table) -> Result<(), XlsxError> {
        self.calculator(&[], table, None)
    }

    /// Figures, and then a table in which the column with the key `input` is marked for editing.
    pub fn calculator(
        &mut self,
        figures: &[(Column, Cell)],
        table: &Table,
        input: Option<&str>,
    ) -> Result<(), XlsxError> {
        let header = self.row + figures.len() as u32 + u32::from(!figures.is_empty());
        let rows = (header + 1, header + table.rows.len() as u32);
        let places = Places { columns: &table.columns, rows, figures: (self.row, figures) };
        let look = |is_input, format: Format| match is_input {
            true => format.set_background_color("#FFF6D9").set_font_color("#0B5CAD"),
            false => format,
        };
        for (label, figure) in figures {
            self.cell(0, &Cell::text(&label.heading), Format::new().set_bold(), None)?;
            let is_input = !matches!(figure, Cell::Formula(_));
            self.cell(1, figure, look(is_input, Format::new()), Some(&places))?;
            self.row += 1;
        }
        self.row = header;
        // An indent keeps a text apart from the number to its left.
        let side = |index| match table.is_numeric(index) {
            true => Format::new().set_align(FormatAlign::Right),
            false => Format::new().set_align(FormatAlign::Left).set_indent(u8::from(index > 0)),
        };
        let sides: Vec<_> = (0..table.columns.len()).map(side).collect();
        for (index, column) in table.columns.iter().enumerate() {
            let format = sides[index].clone().set_bold().set_border_bottom(FormatBorder::Thin);
            self.cell(index as u16, &Cell::text(&column.heading), format, None)?;
        }
        for row in &table.rows {
            self.row += 1;
            for ((index, cell), column) in (0..).zip(row).zip(&table.columns) {
                let is_input = input == Some(column.key) && !matches!(cell, Cell::Formula(_));
                if is_input || *cell != Cell::Empty {
                    let format = look(is_input, sides[usize::from(index)].clone());
                    self.cell(index, cell, format, Some(&places))?;
                }
            }
        }
        self.row += 1;
        Ok(())
    }

    fn cell(
        &mut self,
        column: u16,
        cell: &Cell,
        format: Format,
        places: Option<&Places>,
    ) -> Result<(), XlsxError> {
        let (row, at) = (self.row, usize::from(column));
        let (shown, format) = (cell.to_string(), format.set_align(FormatAlign::Top));
        self.widths.resize(self.widths.len().max(at + 1), 0);
        self.widths[at] = self.widths[at].max(shown.width());
        let numeric = format.clone().set_num_format(number_format(cell));
        match (cell, cell.number(), places) {
            (Cell::Formula(formula), value, Some(places)) => {
                let result = value.map_or(String::new(), |value| value.to_string());
                let formula = Formula::new(places.fill(&formula.text, row)).set_result(result);
                self.cells.write_formula_with_format(row, column, formula, &numeric)
            }
            (_, Some(value), _) => {
                self.cells.write_number_with_format(row, column, value, &numeric)
            }
            // A text is always a string cell, so `=SUM(A1)` is not run.
            _ => {
                let (text, format) = (excerpt(&shown, MAX_CHARS), format.set_text_wrap());
                let lines = lines(&text, COLUMN_WIDTHS.1 as f64 - 4.0);
                if lines > 1.0 {
                    self.lines
                        .entry(row)
                        .and_modify(|most| *most = most.max(lines))
                        .or_insert(lines);
                }
                self.cells.write_string_with_format(row, column, text, &format)
            }
        }
        .map(drop)
    }

    pub fn finish(mut self) -> Result<Worksheet, XlsxError> {
        let (least, most) = COLUMN_WIDTHS;
        let mut widths: Vec<_> = self.widths.iter().map(|it| (it + 4).clamp(least, most)).collect();
        while widths.len() < 3 || widths.iter().sum::<usize>() < TEXT_WIDTH {
            widths.push(least);
        }
        for (column, &width) in (0..).zip(&widths) {
            self.cells.set_column_width(column, width as f64)?;
        }
        for Paragraph { row, column, text, format, font_size } in self.paragraphs {
            let (mut last, mut room) = (column, widths[usize::from(column)]);
            while last == column || room < TEXT_WIDTH && usize::from(last) + 1 < widths.len() {
                last += 1;
                room += widths[usize::from(last)];
            }
            let lines = lines(&text, room as f64 * 11.0 / font_size * 0.95) * font_size / 11.0;
            self.lines.entry(row).and_modify(|most| *most = most.max(lines)).or_insert(lines);
            self.cells.merge_range(row, column, row, last, &text, &format)?;
        }
        // No program fits a row's height to merged cells, and LibreOffice not to wrapped ones either.
        for (row, lines) in self.lines {
            self.cells.set_row_height(row, (lines * 15.0 + 3.0).min(MAX_HEIGHT))?;
        }
        let pages = u16::from(self.row < 45);
        self.cells.set_landscape().set_print_fit_to_pages(1, pages).set_screen_gridlines(false);
        Ok(self.cells)
    }
}

/// How many lines a text takes, if it breaks between words.
fn lines(text: &str, room: f64) -> f64 {
    let of_line = |line: &str| {
        let place = |used: f64, word: &str| {
            let (width, left) = (word.width() as f64, room - used % room);
            used + if width > left + 1.0 && width < room { left } else { 0.0 } + width
        };
        (line.split_inclusive(' ').fold(0.0, place) / room).ceil().max(1.0)
    };
    text.lines().map(of_line).sum::<f64>().max(1.0)
}

fn number_format(cell: &Cell) -> &'static str {
    match cell {
        Cell::Share(_) => "0.00%",
        Cell::Worded(worded) => worded.format,
        Cell::Formula(formula) => number_format(&formula.result),
        Cell::Exact(value) | Cell::Figure(value) => match value.abs() {
            size if size.fract() == 0.0 || size >= 1e3 => "#,##0",
            1.0.. => "#,##0.0#",
            1e-4.. => "0.0###",
            _ => "0.0E+00",
        },
        Cell::Empty | Cell::Text(_) => "General",
    }
}

impl Places<'_> {
    fn fill(&self, text: &str, row: u32) -> String {
        let parts = text.split(['{', '}']).enumerate();
        parts.map(|(at, it)| if at % 2 == 0 { it.into() } else { self.address(it, row) }).collect()
    }

    fn address(&self, key: &str, row: u32) -> String {
        const UNKNOWN: &str = "a formula names only its own table's keys";
        if let Some(key) = key.strip_prefix('=') {
            let at = self.figures.1.iter().position(|(it, _)| it.key == key).expect(UNKNOWN);
            return row_col_to_cell_absolute(self.figures.0 + at as u32, 1);
        }
        let (key, part) = key.split_once(':').map_or((key, None), |(key, part)| (key, Some(part)));
        let column = self.columns.iter().position(|it| it.key == key).expect(UNKNOWN) as u16;
        match part.map(str::parse::<u32>) {
            None => row_col_to_cell(row, column),
            Some(Ok(index)) => row_col_to_cell_absolute(self.rows.0 + index, column),
            Some(Err(_)) => cell_range_absolute(self.rows.0, column, self.rows.1, column),
        }
    }
}
