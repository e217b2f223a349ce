//! Blocks as Markdown.

use std::io::{self, Write};

use super::{Block, Item, Part, spans};
use crate::base::table::escape_markdown as escape;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

/// A report that has a summary is for a pull request, and its details get only the room that is left.
pub(super) fn write(out: &mut dyn Write, blocks: impl Iterator<Item = Block>) -> io::Result<()> {
    let (mut written, mut is_folded) = (0, false);
    for block in blocks {
        let mut text = Vec::from(if written > 0 { "\n" } else { "" });
        is_folded |= matches!(block, Block::Details(_));
        write_block(&mut text, block)?;
        written += text.len();
        if is_folded && written > MAX_BYTES {
            writeln!(out, "\nThe rest does not fit a comment. The page and the workbook have it.")?;
            break;
        }
        out.write_all(&text)?;
    }
    if is_folded { writeln!(out, "\n</details>") } else { Ok(()) }
}

fn write_block(out: &mut dyn Write, block: Block) -> io::Result<()> {
    match block {
        Block::Title(text) => writeln!(out, "## {}", escape(&text)),
        Block::Text(text) => text.lines().try_for_each(|line| writeln!(out, "{}", prose(line))),
        Block::Heading(text) => writeln!(out, "### {}", escape(&text)),
        Block::Lead(text) => writeln!(out, "**{}**", prose(&text)),
        Block::Bar(parts) => write_block(out, Block::Table(Part::table(&parts))),
        Block::Verdict(tone, verdict, why) => {
            let sign = ["✅", "⚠️", "❌"][tone as usize];
            writeln!(out, "> {sign} **{}**", prose(&verdict))?;
            why.lines().try_for_each(|line| writeln!(out, ">\n> {}", prose(line)))
        }
        Block::Details(label) => writeln!(out, "<details><summary>{label}</summary>"),
        Block::Facts(facts) => write_labelled(out, 0, &facts, prose),
        Block::Table(table) => table.without_empty_columns().write_markdown(out),
        Block::List { heading, items, closing } => {
            writeln!(out, "### {}\n", escape(&heading))?;
            for Item { number, text, details } in items {
                let marker = number.map_or("- ".into(), |number| format!("{number}. "));
                writeln!(out, "{marker}{}", escape(&text))?;
                write_labelled(out, marker.len(), &details, escape)?;
            }
            closing.map_or(Ok(()), |text| writeln!(out, "\n{}", prose(&text)))
        }
        Block::Notes(notes) => {
            notes.iter().try_for_each(|note| writeln!(out, "- Note: {}", prose(note)))
        }
        _ => Ok(()),
    }
}

fn write_labelled(
    out: &mut dyn Write,
    indent: usize,
    pairs: &[(&str, String)],
    escape: fn(&str) -> String,
) -> io::Result<()> {
    for (label, value) in pairs {
        let lines: Vec<_> = value.lines().map(|line| escape(line.trim())).collect();
        let colon = if label.ends_with('?') { "" } else { ":" };
        writeln!(out, "{:indent$}- **{label}{colon}** {}", "", lines.join("<br>"))?;
    }
    Ok(())
}

/// Escapes a sentence, except inside its `code` spans, where Markdown needs no escapes.
fn prose(text: &str) -> String {
    let span = |(index, span): (usize, &str)| match index % 2 {
        0 => escape(span),
        _ => format!("`{}`", span.replace(char::is_control, " ")),
    };
    spans(text).into_iter().enumerate().map(span).collect()
}
