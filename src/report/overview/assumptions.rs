//! What the figures take for granted.

use super::Overview;
use crate::base::diagnostic::{capitalised, excerpt};
use crate::base::format::number::to_f64;
use crate::base::page::{Block, priced};
use crate::base::table::{figure, in_full, percent};
use crate::evidence::Standing;
use crate::model::Measure;
use crate::report::status;

pub(super) fn blocks(overview: &Overview) -> Vec<Block> {
    let notes =
        list(overview).iter().map(|note| capitalised(&excerpt(note, 2_000)) + ".").collect();
    vec![Block::Heading("Assumptions".into()), Block::Notes(notes)]
}

pub(super) fn list(overview: &Overview) -> Vec<String> {
    let (status, scores) = (overview.briefing.status, overview.briefing.status.scores);
    let model = scores.scenarios.model;
    let mut list = vec![match scores.measure() {
        Measure::Risk => {
            "the measure is `risk`: how often an event happens, times its stake".into()
        }
        Measure::Importance => "the measure is `importance`: an event's stake relative to its \
                                siblings', times the probability of its path"
            .to_owned(),
    }];
    if model.learning {
        list.push("the system learns, so a quick return to a state weighs less".into());
    }
    if !model.is_tree {
        list.push(format!(
            "the first {} steps of a session count (`horizon`)",
            model.limits.horizon
        ));
    }
    let costs = overview.next.request.costs.over(&model.costs);
    list.push(match costs.are_the_usual() {
        true => "the costs are the default ones: 1 for a case, whatever its length".into(),
        false => {
            let [case, step, write] = [costs.case, costs.step, costs.write]
                .map(|cost| priced(costs.in_unit(cost), costs.unit.as_deref()));
            format!("a case costs {case}, a step {step}, and writing a new event's check {write}")
        }
    });
    if costs.unit_in_seconds().is_some() {
        list.push(format!("a working day has {} hours", figure(to_f64(costs.day) / 3600.0)));
    }
    if let Some((count, period)) = scores.valuation().and_then(|it| it.money.sessions.as_ref()) {
        list.push(format!("there are {} sessions per {period}", in_full(*count)));
    }
    list.push(match status.unknown() {
        0.0 => "no unknown class has any weight, as if every event had been foreseen".into(),
        share => {
            format!("unknown classes hold {} of the weight, which no test earns", percent(share))
        }
    });
    list.extend(status::notes(status));
    let assumed = status::standing(status, Standing::Assumed);
    if !assumed.is_empty() {
        let (share, ids) = (percent(status.assumed()), scores.scenarios.some_ids(&assumed));
        list.push(format!("{share} is assumed to pass, without a result: {ids}"));
    }
    let warnings =
        overview.briefing.warnings(overview.next).into_iter().chain(model.warnings().to_vec());
    list.extend(warnings.map(|warning| warning.for_command().message().to_owned()));
    list
}
