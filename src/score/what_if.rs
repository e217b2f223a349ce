//! A model with some of its numbers changed, as in `tag:payments impact*2`.

use std::collections::BTreeMap;
use std::str::FromStr;

use rust_decimal::Decimal;

use super::stakes::Stakes;
use super::weights::TOLERANCE;
use crate::base::diagnostic::{Diagnostic, did_you_mean};
use crate::base::format::number::{self, NumberError, to_f64};
use crate::base::table::percent;
use crate::model::{Costs, EventId, IMPACTS, Measure, Model, Stake, StateId, Work, amount_of};

#[derive(Clone, Debug)]
pub(crate) struct WhatIf {
    text: String,
    /// An event's id, or `tag:NAME`.
    subject: String,
    input: Input,
    is_a_factor: bool,
    value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Impact,
    Probability,
    Cost,
}

const INPUTS: [(&str, Input); 3] =
    [("impact", Input::Impact), ("probability", Input::Probability), ("cost", Input::Cost)];

impl FromStr for WhatIf {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write an id or a tag, then `impact`, `probability` or `cost`, then `*` \
                            or `=` and a number, all in quotes: 'tag:payments impact*2'";
        let (left, right) = text.split_at(text.rfind(['*', '=']).ok_or(FORM)?);
        let (subject, word) = left.trim().rsplit_once(char::is_whitespace).ok_or(FORM)?;
        let input = INPUTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        let unknown = || did_you_mean(word, INPUTS.map(|it| it.0)).unwrap_or(FORM.into());
        Ok(Self {
            text: text.trim().to_owned(),
            subject: subject.trim().to_owned(),
            input: input.ok_or_else(unknown)?.1,
            is_a_factor: right.starts_with('*'),
            value: right[1..].trim().to_owned(),
        })
    }
}

impl WhatIf {
    /// Changes the model, and returns a warning if nothing came of it. `costs` are those in force.
    pub fn apply(
        &self,
        model: &mut Model,
        measure: Measure,
        costs: &Costs,
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let has_changed = self.change(model, measure, costs).map_err(|error| {
            let message = format!("in the what-if `{}`, {}", self.text, error.message());
            model.about(error.with_command_message(message))
        })?;
        model.what_ifs.push(self.text.clone());
        let warning = Diagnostic::warning(format!("the what-if `{}` changes nothing", self.text));
        Ok((!has_changed).then(|| match self.input {
            Input::Cost => {
                warning.with_help("`cost` is that of a step, which is 0 unless it is set")
            }
            _ => warning,
        }))
    }

    fn change(
        &self,
        model: &mut Model,
        measure: Measure,
        costs: &Costs,
    ) -> Result<bool, Diagnostic> {
        let events = match self.subject.strip_prefix("tag:") {
            Some(tag) => model.tagged(tag.trim())?,
            None => vec![
                model.find_event(&self.subject).ok_or_else(|| model.no_such_id(&self.subject))?,
            ],
        };
        let value = self.value(model, costs)?;
        let changed = |old: Decimal| match self.is_a_factor {
            true => old.checked_mul(value).filter(|&new| to_f64(new) <= number::MAX_MAGNITUDE),
            false => Some(value),
        };
        let too_large =
            || Diagnostic::error("the result is too large").with_help("keep it to 1e18");
        let (stakes, mut has_changed) = (Stakes::new(model, measure), false);
        match self.input {
            Input::Probability => return self.change_probabilities(model, &events, to_f64(value)),
            Input::Impact => {
                for event in events {
                    let old = match model.event(event).stake {
                        Stake::Impact(impact) => impact,
                        _ => Decimal::from_f64_retain(stakes.of(event)).unwrap_or_default(),
                    };
                    let new = changed(old).ok_or_else(too_large)?;
                    has_changed |= new != old;
                    model.set_impact(event, new);
                }
            }
            Input::Cost => {
                let unit = if self.is_a_factor { Decimal::ONE } else { costs.per_unit };
                for event in events {
                    let old = costs.of_step(model.event(event).cost());
                    let new = changed(old).ok_or_else(too_large)?.saturating_mul(unit);
                    has_changed |= new != old;
                    model.set_cost(event, costs.as_own(new));
                }
            }
        }
        Ok(has_changed)
    }

    fn value(&self, model: &Model, costs: &Costs) -> Result<Decimal, Diagnostic> {
        let text = &*self.value;
        let unreadable = |error: NumberError| {
            Diagnostic::error(format!("`{text}` {error}")).with_help(error.help())
        };
        match self.input {
            Input::Probability if !self.is_a_factor => number::share(text).map_err(unreadable),
            Input::Impact if !self.is_a_factor => {
                let level = IMPACTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
                let money = || amount_of(text, model.money.as_ref());
                let plain = || number::amount(text).map_err(unreadable);
                match level.map(|it| Ok(it.1.into())).or_else(money).unwrap_or_else(plain)? {
                    impact if impact < Decimal::ZERO => Err(unreadable(NumberError::Negative)),
                    impact => Ok(impact),
                }
            }
            Input::Cost if !self.is_a_factor => {
                match (text.parse::<Work>(), costs.unit_in_seconds()) {
                    (Ok(time), Some(unit)) => Ok(time.seconds(costs.day) / unit),
                    _ => number::amount(text).map_err(unreadable),
                }
            }
            _ => number::amount(text).map_err(unreadable),
        }
    }

    /// Whatever else can happen at a state shares the rest, in its old proportions.
    fn change_probabilities(
        &self,
        model: &mut Model,
        events: &[EventId],
        value: f64,
    ) -> Result<bool, Diagnostic> {
        let mut by_state = BTreeMap::<StateId, Vec<EventId>>::new();
        events.iter().for_each(|&it| by_state.entry(model.ends(it).0).or_default().push(it));
        let (exits, mut has_changed) = (model.exits(), false);
        for (state, named) in by_state {
            let old = |event: &EventId| model.event(*event).probability;
            let new = |event: &EventId| if self.is_a_factor { old(event) * value } else { value };
            let (before, after): (f64, f64) =
                (named.iter().map(old).sum(), named.iter().map(new).sum());
            let has_others = before < 1.0 - TOLERANCE;
            if after > 1.0 + TOLERANCE {
                // What is certain already cannot become likelier, which is no reason to refuse a tag.
                if self.is_a_factor && !has_others {
                    continue;
                }
                let (id, sum) = (model.event_id(named[0]), percent(after));
                let message = format!("the probabilities at `{id}` would sum to {sum}");
                return Err(Diagnostic::error(message).with_help("choose a smaller number"));
            }
            let rest = (1.0 - after).max(0.0);
            let scale = if has_others { rest / (1.0 - before) } else { 0.0 };
            let probability = |it: &EventId| {
                if named.binary_search(it).is_ok() { new(it) } else { old(it) * scale }
            };
            let all: Vec<_> = exits[state].iter().map(|it| (*it, probability(it))).collect();
            has_changed |= named.iter().any(|event| old(event) != new(event));
            model.set_stop(state, if has_others { model.state(state).stop * scale } else { rest });
            all.into_iter().for_each(|(event, it)| model.set_probability(event, it));
        }
        Ok(has_changed)
    }
}
