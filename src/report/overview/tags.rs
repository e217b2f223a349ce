//! A line for each tag, such as a requirement.

use super::{Medium, Overview};
use crate::base::page::Block;
use crate::base::table::Cell;
use crate::report::status;

pub(super) fn blocks(overview: &Overview) -> Vec<Block> {
    let (status, heading) = (overview.briefing.status, Block::Heading("Confidence by tag".into()));
    let mut tags = status.tags();
    if tags.is_empty() {
        return Vec::new();
    }
    let open = |share: f64, confidence: Option<f64>| share * (1.0 - confidence.unwrap_or(1.0));
    tags.sort_by(|a, b| open(b.share, b.confidence).total_cmp(&open(a.share, a.confidence)));
    let mut table = status::tag_table(&tags);
    for row in &mut table.rows {
        let counts =
            row.iter_mut().zip(&table.columns).filter(|it| ["failed", "flaky"].contains(&it.1.key));
        counts.filter(|it| it.0.number() == Some(0.0)).for_each(|(cell, _)| *cell = Cell::Empty);
    }
    let money = status.scores.valuation().map_or(String::new(), |it| format!("\n{}", it.legend()));
    let text = format!(
        "A tag's confidence is the part of its own events' weight that passed. The tags with most \
         at risk come first.{money}"
    );
    let rows = if overview.medium == Medium::Summary { 40 } else { 1_000 };
    [heading, Block::Text(text)]
        .into_iter()
        .chain(overview.table(rows, table, tags.len(), "tag"))
        .collect()
}
