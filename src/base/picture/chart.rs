//! Line charts. Series differ in line and marker as well as in colour, and are named in a legend
//! below the plot, where no label can fall on another.

use super::canvas::{Canvas, Point, flow, polyline};
use super::text::{self, LINE, Paragraph};
use super::tone::INK;
use crate::base::table::{figure, in_full};

pub(crate) const COLOURS: [&str; 6] =
    ["#0b5cad", "#c2410c", "#1a7f37", "#7c3aad", "#9a6700", "#57606a"];
const DASHES: [&str; 6] = ["none", "8 4", "2 3", "10 3 2 3", "5 5", "14 4"];
/// Outlines around the origin: a circle, a square, a diamond, two triangles and a cross.
const MARKERS: [&str; 6] = [
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-3.7-3.7h7.4v7.4h-7.4z",
    "M0-5l5 5l-5 5l-5-5z",
    "M0-5l4.8 8.5h-9.6z",
    "M0 5l4.8-8.5h-9.6z",
    "M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
];
const LEGEND_LINE_WIDTH: f64 = 36.0;

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// The places of a slider's mark, each hidden until the slider comes to it.
    pub stops: Vec<Point>,
}

/// An axis up to a round number at or above the largest value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Axis {
    pub name: String,
    /// Whether its values are shares, shown as percentages.
    pub is_share: bool,
    /// Whether it starts just below the least value, and not at 0.
    pub fits_the_data: bool,
    /// Names for the values 0, 1, 2 and so on, in place of numbers.
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Series {
    pub name: String,
    pub points: Vec<Point>,
    /// The lower and upper end of an interval around each point. Empty if there is no band.
    pub band: Vec<(f64, f64)>,
    pub stroke: Stroke,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stroke {
    /// Markers joined by a line.
    #[default]
    Curve,
    /// Large markers alone, for points of note.
    Mark,
    /// A thin line alone, for a limit.
    Rule,
}

impl Axis {
    /// About `count` round values that span the data, with their labels.
    fn ticks(&self, [least, largest]: [f64; 2], count: f64) -> Vec<(f64, String)> {
        if self.labels.len() > 1 {
            let every = (self.labels.len() - 1).div_ceil(count as usize);
            let label = |at: usize| Some(&self.labels[at]).filter(|_| at.is_multiple_of(every));
            let tick = |at| (at as f64, label(at).cloned().unwrap_or_default());
            return (0..self.labels.len()).map(tick).collect();
        }
        let (least, largest) = match largest {
            _ if self.fits_the_data && largest - least > 1e-9 => (least, largest),
            _ if largest.is_normal() => (0.0, largest),
            _ => (0.0, 1.0),
        };
        let unit = 10_f64.powf(((largest - least) / count).log10().floor());
        let steps = [1.0, 2.0, 2.5, 5.0].map(|factor| factor * unit);
        let fits = |step: &f64| step * count >= (largest - least) * (1.0 - 1e-9);
        let step = steps.into_iter().find(fits).unwrap_or(10.0 * unit);
        let label = |value: f64| match self.is_share {
            true => format!("{}%", in_full(value * 100.0)),
            false => figure(value),
        };
        let ticks = (least / step + 1e-9).floor() as u64..=(largest / step - 1e-9).ceil() as u64;
        ticks.map(|tick| tick as f64 * step).map(|value| (value, label(value))).collect()
    }
}

impl Chart {
    fn y_ticks(&self) -> Vec<(f64, String)> {
        let tops = self.series.iter().flat_map(|series| &series.band).map(|band| band.1);
        let ys = self.series.iter().flat_map(|series| &series.points).map(|point| point.1);
        let (least, largest) =
            (ys.clone().fold(f64::MAX, f64::min), ys.chain(tops).fold(0.0, f64::max));
        let is_whole = self.y.is_share && !self.y.fits_the_data && largest > 0.5;
        self.y.ticks([least, if is_whole { 1.0 } else { largest }], 5.0)
    }

    /// The ends of the upright axis, and a name for it that says so if it does not start at 0.
    pub fn y_axis(&self) -> ([f64; 2], String) {
        let ticks = self.y_ticks();
        let [(low, from), (high, _)] = [&ticks[0], &ticks[ticks.len() - 1]];
        let cut = if *low > 0.0 { format!(" (the axis starts at {from})") } else { String::new() };
        ([*low, *high], format!("{}{cut}", self.y.name))
    }

    pub fn svg(&self, width: f64) -> String {
        let (ys, ([min_y, max_y], y_name)) = (self.y_ticks(), self.y_axis());
        let points = self.series.iter().flat_map(|series| &series.points);
        let widest = points.map(|point| point.0).fold(0.0, f64::max);
        let labels = self.x.labels.iter().map(|label| text::width(label));
        let room = labels.fold(text::width(&figure(widest)).max(48.0), f64::max) * 1.6;
        let xs = self.x.ticks([0.0, widest], ((width - 80.0) / room).clamp(1.0, 10.0).floor());
        let label_width = |ticks: &[(f64, String)]| {
            ticks.iter().map(|(_, label)| text::width(label)).fold(0.0, f64::max)
        };

        let mut canvas = Canvas::default();
        let top = canvas.paragraph((1.0, 2.0), &Paragraph::bold(&y_name, width - 2.0), INK) + 14.0;
        let left = (label_width(&ys) + 10.0).max(text::width(&xs[0].1) / 2.0 + 2.0);
        let right = width - label_width(&xs) / 2.0 - 8.0;
        let bottom = top + (width * 0.42).max(190.0);
        let max_x = xs[xs.len() - 1].0;
        let place = |(x, y): Point| {
            let (x, y) =
                ((x / max_x).clamp(0.0, 1.0), ((y - min_y) / (max_y - min_y)).clamp(0.0, 1.0));
            (left + x * (right - left), bottom - y * (bottom - top))
        };
        for (value, label) in &ys {
            let (_, y) = place((0.0, *value));
            canvas.path(&polyline([(left, y), (right, y)]), "#d8dee4", 1.0, "none");
            canvas.text((left - 9.0, y - LINE / 2.0), label, r#"text-anchor="end""#);
        }
        for (value, label) in &xs {
            let (x, _) = place((*value, 0.0));
            canvas.path(&polyline([(x, top), (x, bottom + 4.0)]), "#eaeef2", 1.0, "none");
            canvas.text((x, bottom + 9.0), label, r#"text-anchor="middle""#);
        }
        for (index, series) in self.series.iter().enumerate() {
            let side = |end: fn(&Point) -> f64| {
                series.points.iter().zip(&series.band).map(move |(at, band)| (at.0, end(band)))
            };
            if !series.band.is_empty() {
                let outline = polyline(side(|it| it.0).chain(side(|it| it.1).rev()).map(place));
                let colour = COLOURS[index % COLOURS.len()];
                canvas.add(format!(r#"<path d="{outline}Z" fill="{colour}" opacity=".15"/>"#));
            }
            let points: Vec<_> = series.points.iter().copied().map(place).collect();
            draw_series(&mut canvas, index, series.stroke, &points, &points);
        }
        for (x, y) in self.stops.iter().copied().map(place) {
            let paint = format!(r#"fill="{}" opacity=".3" visibility="hidden""#, COLOURS[0]);
            canvas.add(format!(r#"<circle class="stop" cx="{x:.1}" cy="{y:.1}" r="12" {paint}/>"#));
        }
        let name = Paragraph::bold(&self.x.name, right - left);
        let y = canvas.centred(((left + right) / 2.0, bottom + 28.0), &name, INK);
        let height = self.draw_legend(&mut canvas, y + 10.0, width);
        canvas.finish((width, height + 4.0), &self.title)
    }

    fn draw_legend(&self, canvas: &mut Canvas, top: f64, width: f64) -> f64 {
        let name =
            |series: &Series| Paragraph::new([&series.name], width - LEGEND_LINE_WIDTH - 4.0);
        let names: Vec<_> = self.series.iter().map(name).collect();
        let sizes: Vec<_> =
            names.iter().map(|name| (LEGEND_LINE_WIDTH + name.width, name.height())).collect();
        let (corners, bottom) = flow((2.0, top), width, &sizes);
        for (index, (name, (x, y))) in names.iter().zip(corners).enumerate() {
            let [start, middle, end] = [0.0, 15.0, 30.0].map(|along| (x + along, y + LINE / 2.0));
            draw_series(canvas, index, self.series[index].stroke, &[start, end], &[middle]);
            canvas.paragraph((x + LEGEND_LINE_WIDTH, y), name, INK);
        }
        bottom
    }
}

fn draw_series(canvas: &mut Canvas, index: usize, stroke: Stroke, line: &[Point], marks: &[Point]) {
    let (colour, dashes) = (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()]);
    // After six series the markers shift against the lines.
    let marker = MARKERS[(index + index / MARKERS.len()) % MARKERS.len()];
    let (width, scale, fill) = match stroke {
        Stroke::Curve => (Some(2.0), Some(0.7), colour),
        Stroke::Mark => (None, Some(1.6), "none"),
        Stroke::Rule => (Some(1.3), None, colour),
    };
    if let Some(width) = width.filter(|_| !line.is_empty()) {
        canvas.path(&polyline(line.iter().copied()), colour, width, dashes);
    }
    for (scale, (x, y)) in marks.iter().filter_map(|&at| Some((scale?, at))) {
        let place = format!(r#"transform="translate({x:.1} {y:.1}) scale({scale})""#);
        let paint = format!(r#"fill="{fill}" stroke="{colour}" stroke-width="1.4""#);
        canvas.add(format!(r#"<path d="{marker}" {place} {paint}/>"#));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_span_the_values() {
        let labels = |is_share, fits_the_data, ends| -> Vec<String> {
            let axis = Axis { is_share, fits_the_data, ..Axis::default() };
            axis.ticks(ends, 5.0).into_iter().map(|(_, label)| label).collect()
        };
        assert_eq!(labels(false, false, [9.0, 1427.0]), ["0", "500", "1000", "1500"]);
        assert_eq!(labels(true, false, [0.9, 0.97]), ["0%", "20%", "40%", "60%", "80%", "100%"]);
        assert_eq!(labels(true, true, [0.93, 0.99]), ["92%", "94%", "96%", "98%", "100%"]);
        assert_eq!(labels(true, true, [0.0, 0.0]).len(), 6);
    }
}
