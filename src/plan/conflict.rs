//! Says why no plan meets a request.

use std::fmt;
use std::time::Duration;

use super::demands::Demand;
use super::options::{Solver, Target};
use super::planner::{NoPlan, Planner};
use super::setting::{Audience, Setting};
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::page::priced;
use crate::base::table::percent;
use crate::evidence::Standing;
use crate::model::{Measure, NodeId};
use crate::score::Obstacle;

/// Why there is no plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum PlanError {
    /// The request or the evidence names something that the model lacks.
    Input(Error),
    /// No plan meets the request. The message gives the ceiling and what stands in the way.
    Unmet(Diagnostic),
}

impl From<Error> for PlanError {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl fmt::Display for PlanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::Unmet(diagnostic) => diagnostic.fmt(f),
        }
    }
}

impl std::error::Error for PlanError {}

pub(super) fn explain(planner: &Planner, reason: &NoPlan) -> PlanError {
    let settings = match reason {
        NoPlan::Target(_) | NoPlan::Demands(_) | NoPlan::TooManyItems => Vec::new(),
        NoPlan::Budget { .. } | NoPlan::Limits { .. } => conflicting_settings(planner, reason),
    };
    let [(message, help), (command_message, command_help)] = [Audience::Library, Audience::Command]
        .map(|audience| describe(planner, reason, &settings, audience));
    let error = Diagnostic::error(message).with_help(help);
    PlanError::Unmet(error.with_command_message(command_message).with_command_help(command_help))
}

/// The message and its help.
fn describe(
    planner: &Planner,
    reason: &NoPlan,
    settings: &[Setting],
    audience: Audience,
) -> (String, String) {
    let (headline, help) = match reason {
        NoPlan::Target(level) => target_too_high(planner, *level, audience),
        NoPlan::Demands(demands) => unmet_demands(planner, demands, audience),
        NoPlan::TooManyItems => (
            format!(
                "at strength {}, this model has too much to cover all of it",
                planner.scores.strength()
            ),
            format!(
                "ask for a share, such as {}, or for a budget",
                Setting::Target(Target::Share(0.8)).name(audience)
            ),
        ),
        _ => conflict(planner, settings, reason.is_proved(), audience),
    };
    let mut lines = vec![headline];
    if let NoPlan::Budget { cost, .. } = reason {
        let cost = priced(*cost, planner.costs.unit.as_deref());
        lines.push(format!("  without the budget, the cheapest plan found costs {cost}"));
    }
    lines.push(format!("  the ceiling is {}", percent(planner.ceiling.value)));
    let part =
        |(share, cause): (f64, String)| format!("  {:>8} held back by {cause}", percent(share));
    lines.extend(planner.ceiling.held_back().into_iter().map(part));
    let shortfalls = planner.shortfalls(audience);
    if !shortfalls.is_empty() {
        lines.push(format!("  new cases can reach {}", percent(planner.attainable())));
        lines.extend(shortfalls.into_iter().map(part));
    }
    (lines.join("\n"), help)
}

fn target_too_high(planner: &Planner, level: f64, audience: Audience) -> (String, String) {
    let (of_ceiling, risk) = match audience {
        Audience::Command => ("--of-ceiling", "--measure risk"),
        Audience::Library => ("target_of_ceiling", "Measure::Risk"),
    };
    let mut help = format!("ask for {}", Setting::Target(Target::Max).name(audience));
    let share_with =
        |standing| planner.scores.share(|node| planner.ledger.standing(node) == standing);
    if level <= planner.ceiling.value
        && share_with(Standing::Failed) + share_with(Standing::Flaky) > 0.0
    {
        help = format!("mend what fails and run it again, or {help}");
    } else if !planner.options.of_ceiling {
        help += &format!(", or for a share of the ceiling with `{of_ceiling}`");
    }
    if planner.scores.measure() == Measure::Importance && planner.ceiling.unassigned > 0.0 {
        help += &format!("; `{risk}` leaves nothing unassigned");
    }
    (format!("no plan reaches {}", percent(level)), help)
}

fn unmet_demands(planner: &Planner, demands: &[Demand], audience: Audience) -> (String, String) {
    const SHOWN: usize = 5;
    let scenarios = &planner.scores.scenarios;
    let line = |demand: &Demand| {
        let subject = match demand.event {
            Some(event) => format!("`{}`", scenarios.model.event_id(event)),
            None if demand.nodes.is_empty() => "an event".to_owned(),
            None => scenarios.some_ids(&demand.nodes),
        };
        let mut causes: Vec<_> = planner.barriers(&demand.nodes, audience).collect();
        causes.sort();
        causes.dedup();
        if causes.is_empty() {
            causes
                .push("the model is not unfolded that far (`visits`, `cutoff`, `horizon`)".into());
        }
        format!(
            "  {} asks for {subject}, but {}",
            demand.source.name(audience),
            causes.join(", or ")
        )
    };
    let mut lines = vec!["no plan meets the constraints".to_owned()];
    lines.extend(demands.iter().take(SHOWN).map(line));
    if demands.len() > SHOWN {
        lines.push(format!("  and {}", counted(demands.len() - SHOWN, "more conflict")));
    }
    (lines.join("\n"), "drop the demand, or what stands in its way".to_owned())
}

impl Planner<'_, '_> {
    /// For each node, what keeps every new case from it.
    pub(super) fn barriers(
        &self,
        nodes: &[NodeId],
        audience: Audience,
    ) -> impl Iterator<Item = String> {
        let scenarios = &self.scores.scenarios;
        let is_marked = scenarios.ids().any(|node| scenarios.event(node).skip);
        let marked = is_marked.then(|| "`skip: true` in the model".to_owned());
        let asked = self.options.skip.iter().map(|id| Setting::Skip(id.clone()).name(audience));
        let skips = marked.into_iter().chain(asked).collect::<Vec<_>>().join(" or ");
        let limit = self.reach.max_steps.map(|max| Setting::MaxSteps(max).name(audience));
        let limit = limit.map_or(String::new(), |limit| format!(" within {limit}"));
        let barrier = move |node| match self.reach.obstacle(node) {
            Some(Obstacle::Unknown) => "an unknown class is never tested".into(),
            Some(Obstacle::Skipped) if self.demands.is_skipped(scenarios, node) => {
                format!("it is skipped by {skips}")
            }
            Some(Obstacle::Barred) => "no way leads to it".into(),
            Some(Obstacle::Skipped) if skips.is_empty() => "no way leads to it".into(),
            Some(Obstacle::Skipped) => format!("every way to it is skipped by {skips}"),
            Some(Obstacle::TooDeep) => format!("no case reaches it{limit}"),
            None if self.is_blocked(node) => "it is blocked behind a failed event".into(),
            None => format!("{} finds no end after it{limit}", Setting::ToEnd.name(audience)),
        };
        let caveat = scenarios.model.sample().map_or("", |_| ", as far as the search went");
        nodes.iter().map(move |&node| barrier(node) + caveat)
    }
}

/// Narrows a request that cannot be met down to the settings that conflict: a setting is left out
/// if the rest is still proved impossible.
fn conflicting_settings(planner: &Planner, reason: &NoPlan) -> Vec<Setting> {
    const TIME_FOR_EACH: Duration = Duration::from_secs(1);
    let mut request = planner.options.clone();
    request.time_limit = request.time_limit.min(TIME_FOR_EACH);
    request.solver = Solver::Auto;
    let mut conflicting = Vec::new();
    for setting in Setting::all_in(planner.options) {
        let mut without = request.clone();
        setting.remove_from(&mut without);
        let attempt = || Planner::new(planner.scores, &without).ok()?.attempt().err();
        if reason.is_proved() && attempt().is_some_and(|reason| reason.is_proved()) {
            request = without;
        } else {
            conflicting.push(setting);
        }
    }
    conflicting
}

fn conflict(
    planner: &Planner,
    settings: &[Setting],
    proved: bool,
    audience: Audience,
) -> (String, String) {
    let mut names: Vec<_> = settings.iter().map(|setting| setting.name(audience)).collect();
    if planner.scores.scenarios.model.musts().next().is_some() {
        names.push("`must: true` in the model".into());
    }
    let names = names.join(" with ");
    let (ilp, time_limit) = match audience {
        Audience::Command => ("--solver ilp", "--time-limit"),
        Audience::Library => ("Solver::Ilp", "time_limit"),
    };
    match proved {
        false if planner.reserve.is_some() => (
            format!("no plan was found that meets {names}, though one may exist"),
            format!("ask for less, or give a longer `{time_limit}`"),
        ),
        true => (format!("no plan meets {names}"), "loosen one of these".into()),
        false => (
            format!("no plan was found that meets {names}, though one may exist"),
            format!("loosen one of these, or try `{ilp}` with a longer `{time_limit}`"),
        ),
    }
}
