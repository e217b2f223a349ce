//! What more confidence would cost.

use super::Overview;
use crate::base::diagnostic::{counted, in_a_list};
use crate::base::page::{Block, Slider, Stop};
use crate::base::picture::{Axis, Chart, Series, Stroke};
use crate::plan::{Contents, Target, Tradeoff, TradeoffRow};
use crate::report::features::Features;
use crate::report::{tradeoff, words};

const MAX_FEATURES: usize = 8;

pub(super) fn blocks(overview: &Overview) -> Vec<Block> {
    let Some(curve) = overview.briefing.curve.as_ref().filter(|it| it.rows.len() > 1) else {
        return Vec::new();
    };
    let (plans, start) = plans(overview, curve);
    let stops = plans.iter().map(|(row, contents)| stop(overview, curve, row, contents)).collect();
    let precision = overview.precision();
    let part = |(share, cause): &(f64, String)| format!("{cause} ({})", precision.share(*share));
    let held = in_a_list(curve.ceiling.held_back().iter().chain(&curve.shortfalls).map(part));
    let held = (!held.is_empty())
        .then(|| Block::Text(format!("New cases cannot earn what is held by {held}.")));
    let failing = overview.briefing.failures.share;
    let mending = (failing > 0.0).then(|| {
        Block::Text(format!(
            "These figures leave out the {} that mending returns.",
            precision.points(failing)
        ))
    });
    let opening = [Block::Heading("What more would cost".into())].into_iter().chain(mending);
    let blocks = [
        Block::Chart(chart(overview, curve, Vec::from_iter(plans.iter().map(|it| it.0)))),
        Block::Slider(Slider { label: "Budget", stops, start }),
        Block::Table(overview.rounded(tradeoff::for_people(curve).0)),
        Block::Text(tradeoff::legend(curve)),
    ];
    opening.chain(blocks).chain(held).collect()
}

/// Every plan that the report has made and no cheaper plan beats, and the index of the next cases.
fn plans(overview: &Overview, curve: &Tradeoff) -> (Vec<(TradeoffRow, Contents)>, usize) {
    let rows = [curve].into_iter().chain(&overview.briefing.offers);
    let rows = rows.flat_map(|it| it.rows.iter().copied().zip(it.contents.iter().cloned()));
    let next = overview.next.with_cases().map(|plan| {
        (
            TradeoffRow::new(plan.confidence(), plan.cost(), plan.cases().len()),
            Contents::of(plan.cases()),
        )
    });
    let next_cost = next.as_ref().map_or(0.0, |(row, _)| row.cost);
    let mut plans: Vec<_> = next.into_iter().chain(rows).collect();
    plans.sort_by(|(a, _), (b, _)| {
        a.cost.total_cmp(&b.cost).then(b.confidence.total_cmp(&a.confidence))
    });
    plans.dedup_by(|(next, _), (kept, _)| next.confidence <= kept.confidence);
    let start = plans.partition_point(|(row, _)| row.cost <= next_cost) - 1;
    (plans, start)
}

fn stop(overview: &Overview, curve: &Tradeoff, row: &TradeoffRow, contents: &Contents) -> Stop {
    let (precision, at_risk) = (overview.precision(), curve.at_risk(row));
    let in_words = |(name, value): (&str, Option<f64>)| {
        Some(format!("the {name} is {}", curve.scores.valuation()?.each_period(value?)))
    };
    let money = [("exposure", at_risk.exposure), ("expected loss", at_risk.expected_loss)];
    let confidence = format!("the confidence is {}", precision.confidence(row.confidence));
    let figures = in_a_list([confidence].into_iter().chain(money.into_iter().filter_map(in_words)));
    let cases = match row.cases {
        0 => "no new case".into(),
        count => words::new_cases(count, row.cost, &curve.costs),
    };
    let adds = |name: &str, gain| format!("{name}: {}", precision.points(gain));
    let more = |all: usize, shown: usize, noun| {
        (all > shown).then(|| format!("and {}", counted(all - shown, noun)))
    };
    let Features(features) = Features::of_plan(curve.scores, contents);
    let named =
        features.iter().take(MAX_FEATURES).map(|&(name, gain)| adds(&words::name(name), gain));
    let titles = contents.first_cases.iter().map(|(title, gain)| adds(title, *gain));
    Stop {
        summary: format!("With {cases}, {figures}."),
        lists: vec![
            ("Features", named.chain(more(features.len(), MAX_FEATURES, "more feature")).collect()),
            (
                "Cases",
                titles.chain(more(row.cases, contents.first_cases.len(), "more case")).collect(),
            ),
        ],
    }
}

fn chart(overview: &Overview, curve: &Tradeoff, rows: Vec<TradeoffRow>) -> Chart {
    let (precision, max_cost) = (overview.precision(), rows[rows.len() - 1].cost);
    let (name, scale) = match (words::unit_of_time(max_cost, &curve.costs), &curve.costs.unit) {
        (Some((unit, scale)), _) => (format!("Time for new cases, in {unit}s"), scale),
        (None, Some(unit)) => (format!("Cost of new cases, in {}", words::name(unit)), 1.0),
        (None, None) if curve.costs.are_the_usual() => ("New cases".into(), 1.0),
        (None, None) => ("Cost of new cases".into(), 1.0),
    };
    let series = |name: &str, level: f64, stroke, points| {
        let name = format!("{name}: {}", precision.confidence(level));
        Series { name, points, stroke, band: Vec::new() }
    };
    let mark =
        |name, cost: f64, level| series(name, level, Stroke::Mark, vec![(cost * scale, level)]);
    let rule = |name, level| {
        series(name, level, Stroke::Rule, vec![(0.0, level), (max_cost * scale, level)])
    };
    let at_row = |name, row: usize| mark(name, curve.rows[row].cost, curve.rows[row].confidence);
    let points: Vec<_> = rows.iter().map(|row| (row.cost * scale, row.confidence)).collect();
    let request = &overview.next.request;
    let of = if request.of_ceiling { curve.ceiling.value } else { 1.0 };
    let target = request.target.and_then(Target::share).filter(|_| overview.is_requested());
    let target = target.map(|it| it * of).or(overview
        .briefing
        .criteria
        .iter()
        .find_map(|it| it.confidence_above(0.0)));
    let next = if overview.is_requested() { "As asked" } else { "Recommended" };
    let series = [
        Some(Series { name: "Best plans".into(), points: points.clone(), ..Series::default() }),
        Some(rule("Ceiling", curve.ceiling.value)),
        Some(mark("Today", 0.0, overview.briefing.status.confidence())),
        overview.next.with_cases().map(|plan| mark(next, plan.cost(), plan.confidence())),
        target.map(|target| rule("Target", target)),
        curve
            .break_even()
            .map(|row| at_row("Break-even", row))
            .or(curve.knee().map(|row| at_row("Knee", row))),
    ];
    Chart {
        title: "Confidence against the cost of new cases".into(),
        x: Axis { name, ..Axis::default() },
        y: Axis {
            name: "Confidence".into(),
            is_share: true,
            fits_the_data: true,
            ..Axis::default()
        },
        series: series.into_iter().flatten().collect(),
        stops: points,
    }
}
