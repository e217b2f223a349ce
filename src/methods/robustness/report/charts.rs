//! The curves as charts, like Figures 3 to 7 of the paper.

use super::{TortureReport, level};
use crate::base::page::Block;
use crate::base::picture::{Axis, Chart, Series, Stroke};
use crate::methods::robustness::{Curve, Estimate, Level, Study};

type Measure = (&'static str, fn(&Level) -> Estimate);

const F_MEASURE: Measure = ("F-measure", |level| level.f_measure);
const MEASURES: [Measure; 3] =
    [F_MEASURE, ("Precision", |level| level.precision), ("Recall", |level| level.recall)];

/// Each measure for the input tests, with and without background knowledge, and for the rule tests.
pub(super) fn overview(report: &TortureReport) -> Vec<Block> {
    let mut charts = Vec::new();
    for of_rules in [false, true] {
        let mut curves = Vec::new();
        for study in report.found.studies.iter().filter(|it| it.test.damages_rules() == of_rules) {
            let (test, plain) = (study.test.name(), study.without_background.as_ref());
            let knowing = if plain.is_some() { ", with background knowledge" } else { "" };
            curves.push((format!("{test}{knowing}"), &study.curve));
            curves.extend(plain.map(|curve| (format!("{test}, without"), curve)));
        }
        if !curves.is_empty() {
            charts.extend(MEASURES.map(|it| chart(it, of_rules, &curves, report.acceptable)));
        }
    }
    charts
}

pub(super) fn comparison(study: &Study, report: &TortureReport) -> Option<Block> {
    let curves = [&study.curve, &study.against.as_ref()?.curve];
    let curves: Vec<_> = report.names.iter().cloned().zip(curves).collect();
    Some(chart(F_MEASURE, study.test.damages_rules(), &curves, report.acceptable))
}

fn chart(measure: Measure, of_rules: bool, curves: &[(String, &Curve)], acceptable: f64) -> Block {
    let (measure, of) = measure;
    let series = |(name, curve): &(String, &Curve)| Series {
        name: name.clone(),
        points: curve.levels.iter().map(|it| (it.degradation, of(it).mean)).collect(),
        band: curve.levels.iter().filter_map(|it| Some(of(it).interval?.into())).collect(),
        stroke: Stroke::Curve,
    };
    let limit = (measure == F_MEASURE.0).then(|| Series {
        name: format!("acceptable: {}", level(acceptable)),
        points: vec![(0.0, acceptable), (1.0, acceptable)],
        band: Vec::new(),
        stroke: Stroke::Rule,
    });
    let damaged = if of_rules { "rules" } else { "inputs" };
    Block::Chart(Chart {
        stops: Vec::new(),
        title: format!("{measure} as the {damaged} degrade"),
        x: Axis {
            name: format!("Share of the {damaged} degraded"),
            is_share: true,
            ..Axis::default()
        },
        y: Axis { name: measure.into(), is_share: true, ..Axis::default() },
        series: curves.iter().map(series).chain(limit).collect(),
    })
}
