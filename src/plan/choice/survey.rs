//! Follows each candidate through the model, and holds it against the constraints.

use rust_decimal::Decimal;

use super::candidate::Candidate;
use crate::base::diagnostic::{Diagnostic, counted, some_of};
use crate::evidence::{Fit, Ledger, Standing, Tracer};
use crate::model::{Costs, EventId, NodeId, Scenarios};
use crate::plan::demands::Demands;
use crate::plan::options::PlanOptions;
use crate::suite::Step;

/// Why a candidate cannot be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exclusion {
    /// Nothing is known of what it covers, which is not to say that it is of no use.
    Untied,
    NotRun,
    Skipped,
    TooLong,
    NoEnd,
}

#[derive(Debug, Default)]
pub(super) struct Surveyed {
    /// The nodes of each path, up to where it leaves the model or meets a failure.
    pub paths: Vec<Vec<NodeId>>,
    /// The nodes behind a failure.
    pub blocked: Vec<NodeId>,
    /// The nodes at which it checks something.
    pub checked: Vec<NodeId>,
    /// The nodes that it takes, but with other findings or checks than the model's.
    pub stale: Vec<NodeId>,
    pub events: Vec<EventId>,
    pub steps: usize,
    /// At the model's prices.
    pub cost: Decimal,
    pub exclusion: Option<Exclusion>,
}

impl Surveyed {
    /// Each path's nodes, each with whether the step can earn it.
    pub fn trails(&self) -> impl Iterator<Item = impl Iterator<Item = (NodeId, bool)>> {
        self.paths.iter().map(|path| path.iter().map(|node| (*node, !self.stale.contains(node))))
    }
}

/// What each candidate covers, with warnings about those that cover less than they seem to.
pub(super) fn survey(
    scenarios: &Scenarios,
    candidates: &[Candidate],
    options: &PlanOptions,
    demands: &Demands,
    ledger: &Ledger,
    costs: &Costs,
) -> (Vec<Surveyed>, Vec<Diagnostic>) {
    let (tracer, strays) = (Tracer::new(scenarios), Vec::new());
    let mut surveyor = Surveyor { tracer, options, demands, ledger, costs, strays };
    let found: Vec<_> = candidates.iter().map(|candidate| surveyor.survey(candidate)).collect();
    let stale = candidates.iter().zip(&found).filter(|(_, found)| !found.stale.is_empty());
    let stale: Vec<_> = stale.map(|(candidate, _)| candidate.id()).collect();
    let stale = (!stale.is_empty()).then(|| {
        let (count, ids) = (counted(stale.len(), "case"), some_of(&stale, stale.len()));
        Diagnostic::warning(format!("steps differ from the model in {count}: {ids}"))
            .with_help("a step adds nothing unless it sends and checks what the model does")
    });
    (found, surveyor.warning().into_iter().chain(stale).collect())
}

struct Surveyor<'a, 'm> {
    tracer: Tracer<'a, 'm>,
    options: &'a PlanOptions,
    demands: &'a Demands,
    ledger: &'a Ledger,
    costs: &'a Costs,
    /// For each path that left the model, why.
    strays: Vec<String>,
}

impl Surveyor<'_, '_> {
    fn survey(&mut self, candidate: &Candidate) -> Surveyed {
        let mut found = Surveyed { cost: self.costs.case, ..Surveyed::default() };
        for steps in candidate.paths() {
            self.follow(candidate, &steps, &mut found);
        }
        let own = match candidate.test() {
            Some(test) if test.was_skipped => Some(Exclusion::NotRun),
            _ => found.events.is_empty().then_some(Exclusion::Untied),
        };
        Surveyed { exclusion: own.or(found.exclusion), ..found }
    }

    fn follow(&mut self, candidate: &Candidate, steps: &[&Step], found: &mut Surveyed) {
        let (scenarios, model) = (self.tracer.scenarios, self.tracer.scenarios.model);
        let (mut nodes, stray) = self.tracer.nodes(candidate.id(), steps.iter().copied());
        self.strays.extend(stray);
        // An unfolded model may end before the path does.
        let events = match scenarios.cut_off {
            Some(_) => self.tracer.walker.events(steps.iter().copied()),
            None => nodes.iter().map(|&node| scenarios.node(node).event).collect(),
        };
        let cost = |index| events.get(index).and_then(|&event| model.event(event).cost());
        let costs = (0..steps.len()).map(|index| self.costs.of_step(cost(index)));
        found.cost = costs.fold(found.cost, Decimal::saturating_add);
        found.steps += steps.len();
        found.exclusion = found.exclusion.or(self.exclusion(steps, &events, &nodes));

        let failure = nodes.iter().position(|&it| self.ledger.standing(it) == Standing::Failed);
        found.blocked.extend(nodes.drain(failure.unwrap_or(nodes.len())..));
        let checks = |(node, step): &(&NodeId, &&Step)| match candidate {
            Candidate::Case(_) => step.script.has_check(),
            Candidate::Session(_) => scenarios.event(**node).has_check(),
            Candidate::Test(_) => true,
        };
        found.checked.extend(nodes.iter().zip(steps).filter(checks).map(|(&node, _)| node));
        if let Candidate::Case(case) = candidate {
            let is_as_planned = case.is_as_planned();
            let is_stale = |(node, step): &(&NodeId, &&Step)| {
                step.script.has_check()
                    && !Fit::of_written(step, is_as_planned, scenarios.event(**node)).earns
            };
            found.stale.extend(nodes.iter().zip(steps).filter(is_stale).map(|it| *it.0));
        }
        found.paths.push(nodes);
        found.events.extend(events);
    }

    /// A candidate is never cut short, so one that breaks a constraint is left out whole.
    fn exclusion(
        &self,
        steps: &[&Step],
        events: &[EventId],
        nodes: &[NodeId],
    ) -> Option<Exclusion> {
        let (scenarios, model) = (self.tracer.scenarios, self.tracer.scenarios.model);
        let is_skipped = events.iter().any(|event| self.demands.skipped_events[event.index()])
            || nodes.iter().any(|&node| self.demands.is_skipped(scenarios, node));
        // The horizon only bounds a search for new cases, and says nothing against those that exist.
        let max_steps = self.options.max_steps.or(model.max_steps);
        let has_end = || {
            let end =
                events.iter().try_fold(model.first_situation(), |at, &it| model.after(at, it));
            events.len() == steps.len() && end.is_some_and(|end| model.can_stop(end))
        };
        match () {
            () if is_skipped => Some(Exclusion::Skipped),
            () if max_steps.is_some_and(|max| steps.len() > max as usize) => {
                Some(Exclusion::TooLong)
            }
            () if self.options.to_end && !has_end() => Some(Exclusion::NoEnd),
            () => None,
        }
    }

    fn warning(&self) -> Option<Diagnostic> {
        let (first, count) = (self.strays.first()?, counted(self.strays.len(), "candidate"));
        let warning =
            Diagnostic::warning(format!("{count} cannot be followed to the end:\n  {first}"));
        Some(warning.with_help("from there on, steps add nothing, though they still cost"))
    }
}
