//! A chart that is linked to cells on a sheet of its own.

use rust_xlsxwriter::{
    ChartLegendPosition, ChartLine, ChartLineDashType, ChartMarker, ChartMarkerType,
    ChartSolidFill, ChartType, Format, XlsxError,
};

use super::sheet::Sheet;
use crate::base::picture::{Axis, COLOURS, Chart, Stroke};
use crate::base::table::{Cell, Table};

const ROWS: u32 = 22;
/// LibreOffice draws no marker whose shape is left to it.
const MARKERS: [ChartMarkerType; 4] = [
    ChartMarkerType::Circle,
    ChartMarkerType::Square,
    ChartMarkerType::Diamond,
    ChartMarkerType::Triangle,
];

pub(super) fn add(chart: &Chart, sheet: &mut Sheet, data: &mut Sheet) -> Result<(), XlsxError> {
    let is_named = !chart.x.labels.is_empty();
    let kind = if is_named { ChartType::Line } else { ChartType::ScatterStraightWithMarkers };
    let (mut drawn, source) = (rust_xlsxwriter::Chart::new(kind), data.cells.name());
    let cell = |axis: &Axis, value: f64| match axis.labels.get(value as usize) {
        Some(label) => Cell::text(label),
        None if axis.is_share => Cell::Share(value),
        None => Cell::Exact(value),
    };
    for (index, series) in chart.series.iter().enumerate().filter(|it| !it.1.points.is_empty()) {
        let (name, first) = (data.row, data.row + 2);
        data.paragraph(&series.name, &Format::new().set_bold(), 11.0);
        let rows = series.points.iter().map(|&(x, y)| [cell(&chart.x, x), cell(&chart.y, y)]);
        data.table(&Table::new([("x", &*chart.x.name), ("y", &chart.y.name)], rows))?;
        let column = |column| (&*source, first, column, data.row - 1, column);
        let added = drawn.add_series().set_name((&*source, name, 0));
        added.set_categories(column(0)).set_values(column(1));
        let colour = COLOURS[index % COLOURS.len()];
        let (mut line, mut marker) = (ChartLine::new(), ChartMarker::new());
        line.set_color(colour).set_width(1.5);
        marker.set_type(MARKERS[index % MARKERS.len()]).set_size(6);
        marker.set_format(ChartSolidFill::new().set_color(colour));
        match series.stroke {
            Stroke::Curve => added.set_format(&mut line).set_marker(&marker),
            // LibreOffice gives a marker the colour of its line, and one point draws no line.
            Stroke::Mark => added.set_format(&mut line).set_marker(marker.set_size(11)),
            Stroke::Rule => added
                .set_format(line.set_dash_type(ChartLineDashType::Dash))
                .set_marker(ChartMarker::new().set_none()),
        };
        data.row += 1;
    }
    // A name that starts with `=` would be taken for a reference.
    let literal = |text: &str| format!("\u{200b}{text}");
    let ([low, high], y_name) = chart.y_axis();
    let format = |axis: &Axis| match axis.is_share {
        true if high - low < 0.05 => "0.0#%",
        true => "0%",
        false => "General",
    };
    drawn.title().set_name(&literal(&chart.title));
    drawn.x_axis().set_name(&literal(&chart.x.name)).set_num_format(format(&chart.x));
    drawn.y_axis().set_name(&literal(&y_name)).set_num_format(format(&chart.y));
    drawn.y_axis().set_min(low).set_max(high);
    drawn.legend().set_position(ChartLegendPosition::Bottom);
    // The rows keep this height in every program, so that the chart covers no cell below them.
    (0..ROWS).try_for_each(|it| sheet.cells.set_row_height_pixels(sheet.row + it, 21).map(drop))?;
    sheet.cells.insert_chart(sheet.row, 0, drawn.set_width(760).set_height(ROWS * 20))?;
    sheet.row += ROWS;
    Ok(())
}
