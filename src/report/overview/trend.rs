//! What changed since last time.

use super::{Briefing, Overview};
use crate::base::diagnostic::{capitalised, excerpt, in_a_list};
use crate::base::page::Block;
use crate::base::picture::{Axis, Chart, Series};
use crate::base::table::{Cell, Table};
use crate::project::time::day_of;
use crate::project::{Change, Snapshot};
use crate::report::words::{self, Precision};
use crate::score::TOLERANCE;

const MAX_SNAPSHOTS: usize = 12;

fn parts(change: Change) -> [(&'static str, f64); 4] {
    [
        ("new passes", change.passed),
        ("new failures", change.broken),
        ("expired evidence", change.expired),
        ("new scope", change.scope),
    ]
}

/// A what-if has no past.
pub(super) fn sentence(briefing: &Briefing, precision: Precision) -> Option<String> {
    if !briefing.status.scores.scenarios.model.what_ifs.is_empty() {
        return None;
    }
    let [.., (before, _), (now, Some(change))] = &briefing.trend.0[..] else {
        return Some("There is no earlier snapshot to compare with.".into());
    };
    let since = match briefing.earlier {
        Some(_) => before.name.clone(),
        None => format!("{} on {}", words::name(&before.name), day_of(before.time)),
    };
    let part = |(name, share): (&str, f64)| {
        let verb = if share > 0.0 { "added" } else { "took" };
        (share.abs() > TOLERANCE)
            .then(|| format!("{name} {verb} {}", precision.points(share.abs())))
    };
    let causes = capitalised(&in_a_list(parts(*change).into_iter().filter_map(part)));
    let [from, to] = [before, now].map(|it| precision.confidence(it.confidence));
    let failed = [before, now].map(|it| precision.share(it.failed));
    let failed = (failed[0] != failed[1])
        .then(|| format!(" The share that fails went from {} to {}.", failed[0], failed[1]));
    let sentence = match () {
        () if causes.is_empty() => format!("The confidence is the same as at {since}."),
        () if from == to => format!("Since {since}, the confidence has stayed at {to}. {causes}."),
        () => {
            let verb = if now.confidence > before.confidence { "risen" } else { "fallen" };
            format!("Since {since}, the confidence has {verb} from {from} to {to}. {causes}.")
        }
    };
    Some(sentence + &failed.unwrap_or_default())
}

pub(super) fn blocks(overview: &Overview) -> Vec<Block> {
    let (all, precision) = (&overview.briefing.trend.0, overview.precision());
    if all.len() < 2 || overview.briefing.earlier.is_some() {
        return Vec::new();
    }
    let shown = &all[all.len().saturating_sub(overview.medium.rows(MAX_SNAPSHOTS))..];
    let points = |(_, share): (&str, f64)| match share.abs() > TOLERANCE {
        true => {
            let sign = if share > 0.0 { '+' } else { '−' };
            Cell::worded(share, format!("{sign}{}", precision.share(share.abs())), "+0.00%;-0.00%")
        }
        false => Cell::Empty,
    };
    let row = |(snapshot, change): &(Snapshot, Option<Change>)| {
        let [passed, broken, expired, scope] = parts(change.unwrap_or_default()).map(points);
        let build = snapshot.build.as_ref().map_or(Cell::Empty, Cell::text);
        let [name, day] = [snapshot.name.clone(), day_of(snapshot.time)].map(Cell::Text);
        [name, day, build, Cell::Share(snapshot.confidence), passed, broken, expired, scope]
    };
    let columns = [
        ("name", "Snapshot"),
        ("time", "Date"),
        ("build", "Build"),
        ("confidence", "Confidence"),
        ("passed", "New passes"),
        ("broken", "New failures"),
        ("expired", "Expired evidence"),
        ("scope", "New scope"),
    ];
    let points = (0..).map(f64::from).zip(shown.iter().map(|it| it.0.confidence)).collect();
    let labels = shown.iter().map(|it| excerpt(&it.0.name, 12)).collect();
    let chart = Chart {
        title: "Confidence from snapshot to snapshot".into(),
        x: Axis { name: "Snapshot".into(), labels, ..Axis::default() },
        y: Axis {
            name: "Confidence".into(),
            is_share: true,
            fits_the_data: true,
            ..Axis::default()
        },
        series: vec![Series { name: "Confidence".into(), points, ..Series::default() }],
        stops: Vec::new(),
    };
    let table = overview.table(MAX_SNAPSHOTS, Table::new(columns, shown.iter().map(row)), 0, "");
    let chart = (shown.len() > 2).then_some(Block::Chart(chart));
    [Block::Heading("The trend".into())].into_iter().chain(chart).chain(table).collect()
}
