//! Other ways to the events that failures have hidden.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};

use crate::evidence::{Results, Verdict, Walker};
use crate::model::{EventId, Leeway, Model, Situation, Transitions};
use crate::plan::{Constraints, case_id};
use crate::suite::Case;

/// The start of a case: its events, and where they lead.
type Way = (Vec<EventId>, Situation);

pub(super) struct Detours<'a> {
    walker: Walker<'a>,
    transitions: Transitions<'a>,
    constraints: Constraints,
    /// The events of each case that was to run, by its id.
    paths: HashMap<String, Vec<EventId>>,
}

/// What a run has shown so far.
#[derive(Default)]
struct Known {
    /// They were to run behind a failure, and have run nowhere else.
    hidden: HashSet<EventId>,
    failed: HashSet<EventId>,
    /// They share the name of a failed event, and have not passed.
    suspects: HashSet<EventId>,
    /// The start, and each way on which a failed event has only passed.
    starts: Vec<Way>,
}

impl<'a> Detours<'a> {
    pub fn new(model: &'a Model, constraints: Option<&Constraints>, cases: &[&Case]) -> Self {
        let walker = Walker::new(model);
        let paths = cases.iter().map(|it| (it.id.clone(), walker.events(it.steps.iter())));
        let constraints = constraints.cloned().unwrap_or_else(|| Constraints::of_model(model));
        Self { paths: paths.collect(), walker, transitions: Transitions::new(model), constraints }
    }

    /// New cases that take every hidden event that can be reached, and pass through no failure.
    pub fn next_round(&mut self, results: &Results) -> Vec<Case> {
        let model = self.walker.model;
        let mut known = self.known(results);
        let ran: HashSet<_> = results.cases.iter().map(|case| case.id.as_str()).collect();
        let mut cases = Vec::new();
        while let Some(events) = self.next_case(&known) {
            events.iter().for_each(|event| _ = known.hidden.remove(event));
            let id = case_id(model, &events);
            // A case that has run and settled nothing, as in an outage, would do so again.
            if !ran.contains(id.as_str()) {
                let steps = events.iter().map(|&event| self.walker.step_for(event)).collect();
                cases.push(Case::planned(id.clone(), steps));
                self.paths.insert(id, events);
            }
        }
        cases
    }

    fn known(&self, results: &Results) -> Known {
        let (model, mut known) = (self.walker.model, Known::default());
        let (mut settled, mut ways) = (HashSet::default(), Vec::new());
        for case in &results.cases {
            let taken = self.walker.events(case.steps.iter().map(|it| &it.step));
            let mut passed = 0;
            for (index, result) in case.steps.iter().enumerate() {
                let event = taken.get(index).copied();
                if matches!(result.verdict, Verdict::Failed | Verdict::Error) {
                    known.failed.extend(event.filter(|_| result.by_pass_rate.is_none()));
                    settled.extend(event);
                    let planned = self.paths.get(&case.id).unwrap_or(&taken);
                    known.hidden.extend(planned.iter().skip(index + 1));
                    break;
                }
                // Without a check that earns, the step may still have been answered.
                if result.verdict == Verdict::Passed || case.error.is_none() {
                    settled.extend(event);
                    passed = taken.len().min(index + 1);
                }
            }
            ways.push((taken, passed, case.verdict));
        }
        known
            .hidden
            .retain(|&it| !settled.contains(&it) && model.event(it).script().has_automatic_check());
        let names: HashSet<_> = known.failed.iter().map(|&it| model.event_name(it)).collect();
        let is_suspect = |it: &_| !settled.contains(it) && names.contains(model.event_name(*it));
        known.suspects = model.events().filter(is_suspect).collect();

        let dead_ends: HashSet<_> = (ways.iter())
            .filter(|(_, _, verdict)| matches!(verdict, Verdict::Failed | Verdict::Error))
            .filter_map(|(taken, passed, _)| taken.get(..=*passed))
            .collect();
        let mut starts = vec![&[][..]];
        for (taken, passed, _) in &ways {
            let sound = (1..=*passed).map(|length| &taken[..length]);
            let sound = sound.take_while(|way| !dead_ends.contains(way));
            starts
                .extend(sound.filter(|way| way.last().is_some_and(|it| known.failed.contains(it))));
        }
        starts.sort_unstable();
        starts.dedup();
        let follow = |way: &[EventId]| {
            let end =
                way.iter().try_fold(model.first_situation(), |at, &it| model.after(at, it))?;
            let is_allowed = way.iter().all(|it| !self.constraints.skipped[it.index()]);
            is_allowed.then(|| (way.to_vec(), end))
        };
        known.starts = starts.into_iter().filter_map(follow).collect();
        known
    }

    /// Goes from one hidden event to the nearest next, for as long as there is one.
    fn next_case(&self, known: &Known) -> Option<Vec<EventId>> {
        let is_hidden = |event, _| known.hidden.contains(&event);
        let mut way = [true, false]
            .into_iter()
            .find_map(|is_wary| self.extend(&known.starts, known, is_wary, is_hidden))?;
        let mut taken: HashSet<_> = way.0.iter().copied().collect();
        // What follows a suspect is likely to be hidden again.
        while !way.0.iter().any(|it| known.suspects.contains(it)) {
            let is_new = |event, _| {
                known.hidden.contains(&event)
                    && !known.suspects.contains(&event)
                    && !taken.contains(&event)
            };
            let Some(longer) = self.extend(std::slice::from_ref(&way), known, true, is_new) else {
                break;
            };
            taken.extend(longer.0.last());
            way = longer;
        }
        let model = self.walker.model;
        if self.constraints.to_end && !model.can_stop(way.1) {
            let ended =
                self.extend(std::slice::from_ref(&way), known, false, |_, at| model.can_stop(at));
            way = ended.unwrap_or(way);
        }
        Some(way.0)
    }

    /// The shortest way that goes on from one of `starts` to a step that `is_goal`. A wary search
    /// takes a suspect only as that step.
    fn extend(
        &self,
        starts: &[Way],
        known: &Known,
        is_wary: bool,
        is_goal: impl Fn(EventId, Situation) -> bool,
    ) -> Option<Way> {
        let model = self.walker.model;
        let is_open = |event: EventId| {
            !(self.constraints.skipped[event.index()]
                || model.event(event).unknown
                || known.failed.contains(&event))
        };
        if let Some(sample) = model.sample() {
            // This search cannot take an event only as its last step, so a wary one takes no suspect.
            let is_open = |it| is_open(it) && !(is_wary && known.suspects.contains(&it));
            let max_steps = self.constraints.max_steps.unwrap_or(u32::MAX) as usize;
            return starts.iter().find_map(|(before, end)| {
                let leeway =
                    Leeway { is_open: &is_open, max_steps: max_steps.saturating_sub(before.len()) };
                let (onward, end) = sample.way_on(*end, leeway, &is_goal)?;
                Some(([&before[..], &onward].concat(), end))
            });
        }
        // Each entry is a start, or a step after an earlier entry.
        let mut trail = Vec::<(Option<(usize, EventId)>, Situation)>::new();
        trail.extend(starts.iter().map(|(_, end)| (None, *end)));
        let lengths = starts.iter().map(|(events, _)| events.len());
        let mut queue: BinaryHeap<_> = lengths.zip(0..).map(Reverse).collect();
        let mut seen = HashSet::default();
        while let Some(Reverse((length, mut entry))) = queue.pop() {
            let at = trail[entry].1;
            if self.constraints.max_steps.is_some_and(|max| length >= max as usize)
                || !seen.insert(at)
            {
                continue;
            }
            for step in self.transitions.exits(at).iter().map(|&it| self.walker.model.move_at(it)) {
                let event = step.event;
                if !is_open(event) {
                    continue;
                }
                if is_goal(event, step.to) {
                    let mut events = vec![event];
                    while let Some((before, event)) = trail[entry].0 {
                        events.push(event);
                        entry = before;
                    }
                    events.extend(starts[entry].0.iter().rev());
                    events.reverse();
                    return Some((events, step.to));
                }
                if !(is_wary && known.suspects.contains(&event)) {
                    queue.push(Reverse((length + 1, trail.len())));
                    trail.push((Some((entry, event)), step.to));
                }
            }
        }
        None
    }
}
