//! How far to trust a confidence.

use serde::Serialize;
use serde_json::{Value, json};

use crate::base::page::{Block, Report};
use crate::base::table::{Cell, Table, figure};
use crate::model::Model;
use crate::report::sensitivity::{Input, Mover, Range, Sensitivity};
use crate::report::words::Precision;

#[derive(Clone, Copy)]
pub(crate) struct Trust<'a> {
    pub sensitivity: &'a Sensitivity,
    pub model: &'a Model,
}

/// A report, followed by the sensitivity where that was asked for.
pub(crate) struct WithTrust<'a, R> {
    pub report: &'a R,
    pub trust: Option<Trust<'a>>,
}

#[derive(Serialize)]
struct Extended<D> {
    #[serde(flatten)]
    document: D,
    #[serde(skip_serializing_if = "Option::is_none")]
    sensitivity: Option<Value>,
}

impl<R: Report> Report for WithTrust<'_, R> {
    fn document(&self) -> impl Serialize {
        Extended { document: self.report.document(), sensitivity: self.trust.map(Trust::document) }
    }

    fn table(&self) -> Table {
        let ends = |trust: Trust| {
            let Range { low, high, .. } = trust.sensitivity.today;
            [("low", Cell::Share(low)), ("high", Cell::Share(high))]
        };
        self.trust.into_iter().flat_map(ends).fold(self.report.table(), Table::with_column)
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        self.report
            .blocks()
            .chain(self.trust.into_iter().flat_map(|trust| trust.blocks(10, Precision(2))))
    }
}

fn word(input: Input) -> &'static str {
    match input {
        Input::Probability => "probability",
        Input::Stake => "stake",
    }
}

impl Trust<'_> {
    pub(in crate::report) fn document(self) -> Value {
        let Sensitivity { variation, draws, today, planned, movers, replans, .. } =
            self.sensitivity;
        let input = |mover: &Mover| {
            json!({
                "input": word(mover.input),
                "events": mover.events.iter().map(|&event| self.model.event_id(event)).collect::<Vec<_>>(),
                "value": mover.value,
                "values": mover.values,
                "confidences": mover.confidences,
            })
        };
        let range = |it: Range| json!({"confidence": it.value, "low": it.low, "high": it.high});
        let cases = replans.cases.iter().map(|case| {
            json!({
                "id": &case.id,
                "kept": case.kept,
                "stays": replans.keep(case),
                "least_covered": case.least_covered,
            })
        });
        json!({
            "uncertainty": variation.uncertainty,
            "seed": variation.seed,
            "draws": *draws,
            "low": today.low,
            "high": today.high,
            "planned": planned.map(range),
            "inputs": movers.iter().map(input).collect::<Vec<_>>(),
            "plans": replans.count,
            "cases": cases.collect::<Vec<_>>(),
        })
    }

    /// The section of the report, with at most `max_cases` rows of cases.
    pub(in crate::report) fn blocks(self, max_cases: usize, precision: Precision) -> Vec<Block> {
        let Sensitivity { today, planned, .. } = *self.sensitivity;
        let row = |(name, Range { value, low, high }): (&str, Range)| {
            [Cell::text(name), Cell::Share(value), Cell::Share(low), Cell::Share(high)]
        };
        let ranges = [("today", today)].into_iter().chain(planned.map(|it| ("with the plan", it)));
        let columns = [
            ("when", ""),
            ("confidence", "Confidence"),
            ("low", "Low end of the 90% range"),
            ("high", "High end"),
        ];
        let mut blocks = vec![
            Block::Heading("How far to trust the figure".into()),
            Block::Text(self.method()),
            Block::Table(Table::new(columns, ranges.map(row))),
        ];
        blocks.extend(self.movers().into_iter().flatten());
        blocks.extend(self.cases(max_cases).into_iter().flatten());
        let round = |block| match block {
            Block::Table(table) => Block::Table(precision.table(table)),
            other => other,
        };
        blocks.into_iter().map(round).collect()
    }

    fn method(self) -> String {
        let Sensitivity { variation, draws, has_counts, has_guessed_probabilities, .. } =
            self.sensitivity;
        let off = format!("off by up to {}%", figure(variation.uncertainty * 100.0));
        let how = match (has_counts, has_guessed_probabilities) {
            (false, _) => format!("probabilities and stakes {off}"),
            (true, false) => format!("probabilities as their counts allow, and stakes {off}"),
            (true, true) => format!("counted probabilities as their counts allow, the rest {off}"),
        };
        format!("The model's numbers are guesses. It was scored {draws} more times, with\n{how}.")
    }

    fn movers(self) -> Option<[Block; 2]> {
        let Sensitivity { movers, today, .. } = self.sensitivity;
        let row = |mover: &Mover| {
            let subject = match mover.events[..] {
                [event] => self.model.event_id(event).into_owned(),
                ref events => {
                    format!("{} ({} events)", self.model.event_name(events[0]), events.len())
                }
            };
            let value = if mover.input == Input::Stake { Cell::Figure } else { Cell::Share };
            let ([low, high], [at_low, at_high]) =
                (mover.values.map(value), mover.confidences.map(Cell::Share));
            let input = Cell::text(format!("{} of {subject}", word(mover.input)));
            [input, value(mover.value), low, at_low, high, at_high]
        };
        let columns = [
            ("input", "Input"),
            ("value", "Now"),
            ("low", "If lower"),
            ("at_low", "Confidence then"),
            ("high", "If higher"),
            ("at_high", "Confidence then"),
        ];
        let figure = if today.value > 0.0 { "today's figure" } else { "the figure with the plan" };
        let lead = Block::Text(format!("These inputs move {figure} most, so check them first:"));
        (!movers.is_empty())
            .then(|| [lead, Block::Table(Table::new(columns, movers.iter().map(row)))])
    }

    fn cases(self, max_cases: usize) -> Option<[Block; 2]> {
        let replans = Some(&self.sensitivity.replans).filter(|replans| replans.count > 0)?;
        let mut cases: Vec<_> = replans.cases.iter().collect();
        cases.sort_by_key(|case| std::cmp::Reverse(case.kept));
        let staying = cases.iter().filter(|case| replans.keep(case)).count();
        let (all, count) = (cases.len(), replans.count);
        let outcome = match (all, staying) {
            (1, 1) => "Its one case is needed in all of them.".to_owned(),
            (1, _) => "Some of them do without its one case.".to_owned(),
            (_, 0) => format!("None of its {all} cases is needed in all of them."),
            _ if staying == all => format!("All of its {all} cases are needed in all of them."),
            (_, 1) => format!("One of its {all} cases is needed in all of them."),
            _ => format!("{staying} of its {all} cases are needed in all of them."),
        };
        let how = if replans.is_greedy { ", by a quicker search" } else { "" };
        let mut text = format!(
            "The plan was made {count} more times with other guesses{how}. {outcome}\n\
             A case counts as needed where a plan covers nine tenths of what it adds."
        );
        if cases.len() > max_cases {
            text += &format!(" These are the {max_cases} steadiest.");
        }
        let rows = cases.into_iter().take(max_cases).map(|case| {
            let (kept, least) = (Cell::count(case.kept), Cell::Share(case.least_covered));
            [Cell::text(&case.title), Cell::Share(case.gain), kept, least, Cell::text(&case.id)]
        });
        let columns = [
            ("title", "Case"),
            ("gain", "Adds"),
            ("kept", "Plans that need it"),
            ("least_covered", "Least that a plan covers"),
            ("id", "Id"),
        ];
        Some([Block::Text(text), Block::Table(Table::new(columns, rows))])
    }
}
