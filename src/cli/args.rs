//! Arguments that several commands share.

use std::path::Path;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::format::number::{self, NumberError, to_f64};
use crate::base::page::Format;
use crate::kinds;
use crate::model::{CostOverrides, Measure, Model};
use crate::score::{MAX_STRENGTH, ScoreOptions, Scores, WhatIf, score};
use crate::suite::Suite;

#[derive(Clone, clap::Args)]
pub(super) struct MeasureArg {
    /// Weigh events by this measure, not by the model's
    #[arg(long, ignore_case = true, value_parser = one_of(&Measure::NAMES))]
    measure: Option<Measure>,
    /// Change the model first, and show both results: 'tag:payments impact*2' (may be repeated)
    #[arg(long, value_name = "CHANGE")]
    what_if: Vec<WhatIf>,
}

/// A model, and the same with the changes of `--what-if`.
pub(super) struct Models<'m> {
    written: &'m Model,
    changed: Option<Model>,
    options: ScoreOptions,
    has_a_flag_for_the_measure: bool,
}

impl Models<'_> {
    /// The scores that the command works with and, if those are a what-if's, the written model's.
    pub fn score(&self) -> Result<(Scores<'_>, Option<Scores<'_>>), Error> {
        let written = score(self.written, &self.options)?;
        console::warn(
            written.advice_on_the_measure().filter(|_| !self.has_a_flag_for_the_measure).as_slice(),
        );
        Ok(match &self.changed {
            Some(changed) => (score(changed, &self.options)?, Some(written)),
            None => (written, None),
        })
    }
}

/// For the commands that give a confidence.
#[derive(clap::Args)]
pub(super) struct ScoreArgs {
    #[command(flatten)]
    measure: MeasureArg,
    /// Credit events (1), their pairs too (2), or their triples as well (3) [default: the model's]
    #[arg(long, value_name = "1|2|3", value_parser = count(MAX_STRENGTH as u32))]
    strength: Option<usize>,
}

impl ScoreArgs {
    pub fn is_given(&self) -> bool {
        self.measure.is_given() || self.strength.is_some()
    }

    /// Without the flags, what a suite was planned by.
    pub fn or_that_of(&self, suite: Option<&Suite>) -> Result<Self, Diagnostic> {
        let strength = self.strength.or(suite.and_then(|suite| suite.strength));
        Ok(Self { measure: self.measure.or_that_of(suite)?, strength })
    }

    pub fn models<'m>(&self, model: &'m Model, costs: &CostOverrides) -> Result<Models<'m>, Error> {
        let models = self.measure.models(model, costs)?;
        let options = self.strength.into_iter().fold(models.options, ScoreOptions::strength);
        Ok(Models { options, ..models })
    }
}

impl MeasureArg {
    pub fn is_given(&self) -> bool {
        self.measure.is_some() || !self.what_if.is_empty()
    }

    /// Without the flag, the measure that a suite was planned by.
    fn or_that_of(&self, suite: Option<&Suite>) -> Result<Self, Diagnostic> {
        let (None, Some(name)) = (self.measure, suite.and_then(|suite| suite.measure.as_ref()))
        else {
            return Ok(self.clone());
        };
        let found = Measure::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, measure)| Self { measure: Some(measure), ..self.clone() }).ok_or_else(
            || {
                Diagnostic::error(format!("the suite's `measure` is `{name}`"))
                    .with_help("write `importance` or `risk`")
            },
        )
    }

    pub fn models<'m>(
        &self,
        written: &'m Model,
        costs: &CostOverrides,
    ) -> Result<Models<'m>, Error> {
        let (measure, costs) =
            (self.measure.unwrap_or(written.measure), costs.over(&written.costs));
        let mut changed = None;
        for what_if in &self.what_if {
            let model = changed.get_or_insert_with(|| written.clone());
            console::warn(what_if.apply(model, measure, &costs)?.as_slice());
        }
        Ok(Models {
            written,
            changed,
            options: ScoreOptions::default().measure(measure),
            has_a_flag_for_the_measure: self.measure.is_some(),
        })
    }
}

#[derive(clap::Args)]
pub(super) struct FormatArg {
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of(&Format::NAMES))]
    pub format: Format,
}

/// Loads a model and prints its warnings.
pub(super) fn load_model(path: &Path) -> Result<Model, Error> {
    let model = kinds::model(path)?;
    console::warn(model.warnings());
    Ok(model)
}

/// Loads the model that a suite names, and prints its warnings.
pub(super) fn model_of(suite: &Suite) -> Result<Option<Model>, Error> {
    Ok(kinds::model_of(suite)?.inspect(|model| console::warn(model.warnings())))
}

/// A parser for the keywords that a domain type lists, which keeps clap out of that type.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    names: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names.iter().map(|&(name, _)| name)).try_map(|word| {
        let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        found.map(|&(_, value)| value).ok_or("not a known word")
    })
}

pub(super) fn explain(error: NumberError) -> String {
    format!("it {error}; {}", error.help())
}

/// `80%`, `0.8` or `4/5`.
pub(super) fn share(text: &str) -> Result<f64, String> {
    number::share(text.trim()).map(to_f64).map_err(explain)
}

/// `10s`, `500ms`, `2min`, or a bare number of seconds.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let seconds =
        number::amount(text).ok().and_then(|s| Duration::try_from_secs_f64(to_f64(s)).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    duration.ok_or_else(|| "write a time such as `10s`, `500ms` or `2min`".into())
}

/// A text that is not blank, as an unset variable of the shell would leave it.
pub(super) fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty()).ok_or("it is empty")
}

/// A whole number from 1 to `most`.
pub(super) fn count(most: u32) -> impl TypedValueParser<Value = usize> {
    clap::value_parser!(u32).range(1..=i64::from(most)).map(|count| count as usize)
}

/// Refuses flags of `draw` that do not suit what is drawn.
pub(super) fn misplaced(flags: &str, owner: &str) -> Diagnostic {
    Diagnostic::error(format!("{flags} only for drawing {owner}")).with_help("remove it")
}
