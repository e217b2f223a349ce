//! xlsx, a cell at a time.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use csv::StringRecord;
use zip::ZipArchive;

use super::header::{FIRST_ROWS, Header};
use super::input::Unpacked;
use super::{Input, MAX_COLUMNS, Visit};
use crate::base::diagnostic::{Diagnostic, some_of};

/// A workbook's texts are held in memory.
const MAX_BYTES: u64 = 2 << 30;

type Workbook = Xlsx<BufReader<File>>;

pub(super) struct Worksheet {
    name: String,
    /// Cells that span rows, from the top. Only the first of each holds the value.
    merged: Vec<Dimensions>,
}

/// The first visible worksheet with the most known column names.
pub(super) fn find(
    input: &Input,
    known: &[&str],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<(Worksheet, Header)>, Diagnostic> {
    check_size(input).map_err(|error| input.unreadable(&error))?;
    let (mut workbook, mut found) = (open_workbook(input)?, Vec::new());
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let mut rows = Vec::new();
        read_from(input, &mut workbook, &sheet.name, false, &mut |line, cells| {
            rows.push((line, cells.clone()));
            let is_enough = rows.len() == FIRST_ROWS;
            Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        found.extend(Header::find(&rows, known).map(|header| (sheet.name, header)));
    }
    let max = found.iter().map(|(_, header)| header.known).max();
    found.retain(|(_, header)| Some(header.known) == max);
    if let [(first, _), others @ ..] = &found[..]
        && !others.is_empty()
    {
        let others = some_of(others.iter().map(|(name, _)| name), others.len());
        let warning = Diagnostic::warning(format!("the worksheet `{first}` is read, not {others}"));
        warnings.push(warning.in_file(&input.label).with_help("put all the rows on one"));
    }
    let Some((name, header)) = found.into_iter().next() else { return Ok(None) };
    let mut merged = workbook.merge_cells_by_sheet_name(&name).map_err(|it| damaged(input, it))?;
    merged.retain(|it| it.start.0 < it.end.0 && it.start.0 as usize >= header.line);
    merged.sort_by_key(|it| it.start);
    Ok(Some((Worksheet { name, merged }, header)))
}

/// The sizes that an archive declares are not trusted.
fn check_size(input: &Input) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(input.rewound()?))?;
    let (packed, mut left) = (input.rewound()?.metadata()?.len(), MAX_BYTES);
    for index in 0..archive.len() {
        let mut part = Unpacked::new(packed, archive.by_index(index)?).take(left);
        left -= io::copy(&mut part, &mut io::sink())?;
        if left == 0 {
            let max = MAX_BYTES >> 30;
            return Err(io::Error::other(format!("it holds over {max} GiB; save it as CSV")));
        }
    }
    Ok(())
}

fn open_workbook(input: &Input) -> Result<Workbook, Diagnostic> {
    let file = input.rewound().map_err(|error| input.unreadable(&error))?;
    Xlsx::new(BufReader::new(file)).map_err(|error| damaged(input, error))
}

fn damaged(input: &Input, error: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {} as a workbook: {error}", input.label))
        .with_help("save it as xlsx or CSV; if it is a ZIP archive, unpack it")
}

/// A merged cell's value stands in each of its rows.
pub(super) fn read(input: &Input, sheet: &Worksheet, visit: Visit) -> Result<(), Diagnostic> {
    let mut below = sheet.merged.iter().peekable();
    // The last row, the column and the value of each merged cell that is under way.
    let mut open: Vec<(u32, usize, String)> = Vec::new();
    read_from(input, &mut open_workbook(input)?, &sheet.name, true, &mut |line, cells| {
        let row = line as u32 - 1;
        open.retain(|&(last, ..)| row <= last);
        while let Some(merged) = below.next_if(|it| it.start.0 <= row) {
            let column = merged.start.1 as usize;
            let value = cells.get(column).filter(|_| merged.start.0 == row);
            open.extend(value.map(|value| (merged.end.0, column, value.to_owned())));
        }
        if open.is_empty() {
            return visit(line, cells);
        }
        let mut filled: Vec<_> = cells.iter().collect();
        for (_, column, value) in &open {
            filled.resize(filled.len().max(column + 1), "");
            filled[*column] = value;
        }
        visit(line, &filled.into())
    })
}

/// With `needs_values`, a formula that was saved without its value is refused.
fn read_from(
    input: &Input,
    workbook: &mut Workbook,
    name: &str,
    needs_values: bool,
    visit: Visit,
) -> Result<(), Diagnostic> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(|it| damaged(input, it))?;
    let (mut line, mut cells) = (0, StringRecord::new());
    loop {
        let cell =
            reader.next_cell_with_formula_metadata().map_err(|error| damaged(input, error))?;
        if cell.as_ref().is_none_or(|cell| cell.pos.0 as usize + 1 != line) {
            if !cells.is_empty() && visit(line, &cells)?.is_break() {
                return Ok(());
            }
            cells.clear();
        }
        let Some(cell) = cell else { return Ok(()) };
        let (row, column) = cell.pos;
        line = row as usize + 1;
        if !(cells.len()..MAX_COLUMNS).contains(&(column as usize)) {
            return Err(damaged(input, format!("a cell of row {line} is out of place")));
        }
        if needs_values && cell.formula.is_some() && cell.value == DataRef::Empty {
            return Err(Diagnostic::error("this formula was saved without its value")
                .at(input.place(line, column as usize + 1))
                .with_help("open the workbook in a spreadsheet program, and save it"));
        }
        let text = cell_text(&cell.value);
        if !text.trim().is_empty() {
            cells.extend(std::iter::repeat_n("", column as usize - cells.len()));
            cells.push_field(&text);
        }
    }
}

fn cell_text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 => number.to_string(),
        // Excel shows 15 digits, and the rest are the noise of its arithmetic.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            match time.as_f64() {
                ..1.0 => clock,
                days if time.is_duration() => {
                    let millis = (days * 86_400_000.0).round() as u64;
                    let (minutes, millis) = (millis / 60_000, millis % 60_000);
                    let (hours, minute, second) = (minutes / 60, minutes % 60, millis / 1000);
                    format!("{hours}:{minute:02}:{second:02}.{:03}", millis % 1000)
                }
                days if days.fract() == 0.0 => format!("{year:04}-{month:02}-{day:02}"),
                _ => format!("{year:04}-{month:02}-{day:02}T{clock}"),
            }
        }
    }
}
