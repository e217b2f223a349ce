//! Blocks as a workbook: a sheet for each heading, numbers as numbers, and charts that are linked
//! to their cells.

mod chart;
mod sheet;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use self::sheet::Sheet;
use super::{Block, Part};
use crate::base::format::VERSION;

const AUTHOR: &str = "scentree";
/// A cell holds 32,767 units of UTF-16.
pub(crate) const MAX_CHARS: usize = 16_000;

pub(super) fn write(out: &mut dyn Write, blocks: impl Iterator<Item = Block>) -> io::Result<()> {
    out.write_all(&workbook(blocks).map_err(io::Error::other)?)
}

/// Whether no spreadsheet program has saved the file since scentree wrote it. Each records when it
/// saves, though LibreOffice in a script records only its name.
pub(crate) fn is_untouched(path: &Path) -> bool {
    let read = || {
        let mut archive = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
        let mut text = String::new();
        for part in ["docProps/core.xml", "docProps/app.xml"] {
            archive.by_name(part).ok()?.take(1 << 16).read_to_string(&mut text).ok()?;
        }
        let value = |tag: &str| text.split_once(&format!("</{tag}>"))?.0.rsplit('>').next();
        let is_first = value("dcterms:created")? == value("dcterms:modified")?;
        let is_converted = value("Application")?.contains("LibreOffice");
        Some(is_first && !is_converted && value("cp:lastModifiedBy")? == AUTHOR)
    };
    read().unwrap_or(false)
}

/// A workbook that [`is_untouched`] will recognise.
pub(crate) fn new_workbook() -> Result<Workbook, XlsxError> {
    let mut workbook = Workbook::new();
    // The time is set two seconds early, so that even a save straight afterwards records a later
    // time.
    let created = ExcelDateTime::from_timestamp(jiff::Timestamp::now().as_second() - 2)?;
    let properties = DocProperties::new().set_author(AUTHOR).set_creation_datetime(&created);
    workbook.set_properties(&properties.set_custom_property("version", VERSION.to_string()));
    Ok(workbook)
}

fn workbook(blocks: impl Iterator<Item = Block>) -> Result<Vec<u8>, XlsxError> {
    let mut sheets = vec![Sheet::new("Summary")?];
    let mut chart_data = Sheet::new("Chart data")?;
    for block in blocks {
        if let Block::Heading(heading) | Block::Calculator { heading, .. } = &block {
            sheets.push(Sheet::new(&sheet_name(heading, &sheets))?);
        }
        if let Some(sheet) = sheets.last_mut() {
            add(block, sheet, &mut chart_data)?;
        }
    }
    sheets.extend((chart_data.row > 0).then_some(chart_data));
    let mut workbook = new_workbook()?;
    for sheet in sheets {
        workbook.push_worksheet(sheet.finish()?);
    }
    workbook.save_to_buffer()
}

/// A name that Excel allows, and no other sheet has.
fn sheet_name(heading: &str, sheets: &[Sheet]) -> String {
    let allowed = heading.chars().filter(|&c| c.is_alphanumeric() || c == ' ' || c == '-');
    let name: String = allowed.take(27).collect();
    let is_taken = sheets.iter().any(|sheet| sheet.cells.name().eq_ignore_ascii_case(&name));
    if is_taken || name.is_empty() { format!("{name} {}", sheets.len() + 1) } else { name }
}

fn add(block: Block, sheet: &mut Sheet, chart_data: &mut Sheet) -> Result<(), XlsxError> {
    let (plain, bold) = (Format::new(), Format::new().set_bold());
    match block {
        Block::Title(text) | Block::Heading(text) => sheet.paragraph(&text, &bold, 14.0),
        Block::Lead(text) => sheet.paragraph(&text, &bold, 11.0),
        Block::Verdict(tone, verdict, why) => {
            let wash = ["#E9F7EC", "#FFF6D9", "#FDECEC"][tone as usize];
            sheet.paragraph(&verdict, &bold.set_background_color(wash), 13.0);
            let plain = plain.set_background_color(wash);
            why.lines().for_each(|line| sheet.paragraph(line, &plain, 11.0));
        }
        Block::Text(text) => sheet.paragraph(&text.replace('\n', " "), &plain, 11.0),
        Block::Notes(notes) => notes.iter().for_each(|note| sheet.paragraph(note, &plain, 11.0)),
        Block::Facts(facts) => {
            facts.iter().try_for_each(|(label, text)| sheet.fact(label, text))?
        }
        Block::List { heading, items, closing } => {
            sheet.paragraph(&heading, &bold, 11.0);
            let lines = items.into_iter().map(|item| item.text).chain(closing);
            lines.for_each(|line| sheet.paragraph(&line, &plain, 11.0));
        }
        Block::Table(table) => sheet.table(&table.without_empty_columns())?,
        Block::Bar(parts) => sheet.table(&Part::table(&parts))?,
        Block::Chart(drawn) => chart::add(&drawn, sheet, chart_data)?,
        Block::Calculator { heading, about, figures, table, input } => {
            sheet.paragraph(&heading, &bold, 14.0);
            sheet.paragraph(&about, &plain, 11.0);
            sheet.row += 1;
            sheet.calculator(&figures, &table, Some(input))?;
        }
        // A workbook's tables hold the same events and plans.
        Block::Outline(_) | Block::Links(_) | Block::Slider(_) | Block::Details(_) => return Ok(()),
    }
    sheet.row += 1;
    Ok(())
}
