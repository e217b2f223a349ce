//! Blocks as one self-contained HTML file.

use std::io::{self, Write};

use minijinja::value::{Serde, Value};
use minijinja::{Environment, context};

use super::printable;
use super::{Block, Part, spans};
use crate::base::table::Cell;

pub(super) fn write(out: &mut dyn Write, blocks: impl Iterator<Item = Block>) -> io::Result<()> {
    let page = context! {
        blocks => Value::from_iter(blocks.map(view)),
        style => include_str!("style.css"),
        outline_script => include_str!("outline.js"),
        slider_script => include_str!("slider.js"),
    };
    let mut environment = Environment::new();
    environment.add_filter("spans", |text: &str| Value::from_iter(spans(text)));
    let html = environment.render_named_str("page.html", include_str!("page.html"), page);
    writeln!(out, "{}", printable(&html.map_err(io::Error::other)?.replace("\r\n", "\n")))
}

/// A block in the form that the template needs. The template escapes every text except the SVG.
fn view(block: Block) -> Value {
    match block {
        Block::Title(text) => context! { kind => "title", text },
        Block::Heading(text) => context! { kind => "heading", text },
        Block::Lead(text) => context! { kind => "lead", text },
        Block::Verdict(tone, text, why) => {
            context! { kind => "verdict", tone => Serde(tone), text, why }
        }
        Block::Details(_) => context! { kind => "details" },
        Block::Slider(slider) => context! { kind => "slider", slider => Serde(slider) },
        Block::Calculator { .. } => context! { kind => "nothing" },
        Block::Text(text) => context! { kind => "text", text },
        Block::Facts(facts) => context! { kind => "facts", facts => Serde(facts) },
        Block::Table(table) => {
            let table = table.without_empty_columns();
            let numeric = Value::from_iter((0..table.columns.len()).map(|it| table.is_numeric(it)));
            let texts = |row: &Vec<Cell>| Value::from_iter(row.iter().map(Cell::to_string));
            let headings = Value::from_iter(table.columns.into_iter().map(|it| it.heading));
            let rows = Value::from_iter(table.rows.iter().map(texts));
            context! { kind => "table", headings, numeric, rows }
        }
        Block::List { heading, items, closing } => {
            context! { kind => "list", heading, items => Serde(items), closing }
        }
        Block::Notes(notes) => context! { kind => "notes", notes },
        Block::Links(links) => context! { kind => "links", links => Serde(links) },
        Block::Bar(parts) => {
            let part = |Part { name, share, meaning }| {
                context! { name, meaning, share => share.number(), text => share.to_string() }
            };
            context! { kind => "bar", parts => Value::from_iter(parts.into_iter().map(part)) }
        }
        Block::Chart(chart) => {
            // A phone gets its own drawing, since the labels of the wide one would shrink too far.
            let (wide, narrow) = (chart.svg(760.0), chart.svg(340.0));
            context! { kind => "chart", title => chart.title, wide, narrow }
        }
        Block::Outline(branches) => context! { kind => "outline", branches => Serde(branches) },
    }
}
