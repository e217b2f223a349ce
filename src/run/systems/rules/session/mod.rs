//! One consultation. A changed value schedules the rules that read it, and those are evaluated as
//! the next wave, until no value changes.

mod abstraction;
mod covering;
mod decisive;

use std::mem;

use super::base::RuleBase;
use super::flaw::{Flaw, Flaws};
use super::score::Tally;
use super::source::{Action, Rule};
use crate::base::diagnostic::Diagnostic;
use crate::base::expr::{Scope, Value};
use crate::suite::script::{Rating, Solutions, State};

/// A chain without a loop needs a wave for each variable. These further waves let an iterated
/// formula converge.
const MAX_EXTRA_WAVES: usize = 2_000;

/// The value of a variable. For [`Value::Several`], `choices` has the chosen values, or the texts
/// that a text fits, sorted.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct InputValue {
    pub value: Value,
    pub choices: Vec<u32>,
}

impl From<Value> for InputValue {
    fn from(value: Value) -> Self {
        Self { value, choices: Vec::new() }
    }
}

/// Cloning a session forks the consultation.
#[derive(Clone, Debug)]
pub(crate) struct Session<'b> {
    pub(super) base: &'b RuleBase,
    flaws: Flaws,
    /// The value of each variable. A solution's value is updated only if a rule reads it.
    values: Vec<InputValue>,
    /// For each input, whether its value is a finding, which no rule overrides.
    is_answered: Vec<bool>,
    tallies: Vec<Tally>,
    holds: Vec<bool>,
    /// The rule, input and value of each `set` action in force, oldest first.
    abstractions: Vec<(u32, u32, Value)>,
    /// The rule and input of each `ask` action in force, oldest first.
    pub(super) indications: Vec<(u32, u32)>,
    /// For each of the base's coverings, the state that it gives, and those to work out again.
    covered: Vec<Option<State>>,
    due_coverings: Vec<usize>,
    /// The rules of the next wave.
    due: Vec<u32>,
    is_due: Vec<bool>,
    /// The rules that the last step fired (`true`) or undid, in order.
    trace: Vec<(u32, bool)>,
    /// How many rules the last step evaluated.
    evaluations: u64,
}

impl<'b> Session<'b> {
    /// Starts with the rules that hold before any finding.
    pub fn new(base: &'b RuleBase) -> Result<Self, Diagnostic> {
        Self::flawed(base, Flaws::default())
    }

    /// Like [`Self::new`], but with some rules deleted or modified.
    pub fn flawed(base: &'b RuleBase, flaws: Flaws) -> Result<Self, Diagnostic> {
        let mut values = vec![InputValue::from(Value::Missing); base.inputs.len()];
        values.resize(base.readers.len(), Value::Text(State::Unclear as u32).into());
        // d3web looks at a rule only once something that it reads has changed.
        let mut is_due = vec![true; base.rules.len()];
        let waiting = base.readers.iter().filter(|_| base.follows_d3web).flatten();
        waiting.for_each(|&rule| is_due[rule as usize] = false);
        let mut session = Self {
            base,
            flaws,
            values,
            is_answered: vec![false; base.inputs.len()],
            tallies: vec![Tally::default(); base.solutions.len()],
            holds: vec![false; base.rules.len()],
            abstractions: Vec::new(),
            indications: Vec::new(),
            covered: vec![None; base.coverings.len()],
            due_coverings: Vec::new(),
            due: (0..base.rule_count()).filter(|&rule| is_due[rule as usize]).collect(),
            is_due,
            trace: Vec::new(),
            evaluations: 0,
        };
        session.settle()?;
        Ok(session)
    }

    /// Enters findings, each in place of any earlier one, and draws the conclusions. After an
    /// error the session must be reset.
    pub(super) fn answer(&mut self, findings: Vec<(u32, InputValue)>) -> Result<(), Diagnostic> {
        self.trace.clear();
        self.evaluations = 0;
        for (input, held) in findings {
            self.is_answered[input as usize] = true;
            self.assign(input, held);
        }
        self.settle()
    }

    /// The solutions about which some rule holds.
    pub fn solutions(&self) -> Solutions {
        let all = self.base.solutions.iter().zip(&self.tallies);
        let rated = all.filter(|(_, tally)| !tally.is_blank()).map(|((name, &apriori), tally)| {
            let (state, score) = tally.rating(apriori, self.base.follows_d3web);
            (name.clone(), Rating::new(state, score))
        });
        rated.collect()
    }

    pub fn trace(&self) -> &[(u32, bool)] {
        &self.trace
    }

    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    fn settle(&mut self) -> Result<(), Diagnostic> {
        let max_waves = self.values.len() + MAX_EXTRA_WAVES;
        let (mut wave, mut late_trace_start) = (Vec::new(), 0);
        for count in 0..max_waves {
            if self.due.is_empty() {
                return Ok(());
            }
            if count == max_waves - MAX_EXTRA_WAVES / 2 {
                late_trace_start = self.trace.len();
            }
            mem::swap(&mut wave, &mut self.due);
            self.evaluations += wave.len() as u64;
            for rule in wave.drain(..) {
                self.is_due[rule as usize] = false;
                self.evaluate(rule);
            }
            self.update_coverings();
        }
        Err(self.base.endless_loop(self.trace[late_trace_start..].iter().map(|&(rule, _)| rule)))
    }

    fn evaluate(&mut self, index: u32) {
        let flaw = self.flaws.of(index);
        if flaw == Flaw::Deleted {
            return;
        }
        let rule = &self.base.rules[index as usize];
        if !self.covered.is_empty() {
            self.schedule_coverings(rule);
        }
        let holds = self.truth(rule) == Some(true);
        let held = mem::replace(&mut self.holds[index as usize], holds);
        if !holds && !held {
            return;
        }
        let (times, mut has_acted) = (i32::from(holds) - i32::from(held), holds != held);
        for action in &rule.actions {
            match *action {
                // A formula follows its inputs even while the condition stays true.
                Action::Set(input, ref formula) => {
                    let value = if holds { formula.value(self) } else { Value::Missing };
                    has_acted |= (times != 0 || !matches!(value, Value::Text(_)))
                        && self.abstract_to(index, input, value);
                }
                _ if times == 0 => {}
                Action::Score(solution, points) => {
                    self.tally(solution, |it| it.score(flaw.points(points), times))
                }
                Action::Rate(solution, state) => {
                    self.tally(solution, |it| it.rate(flaw.state(state), times))
                }
                Action::Cover(..) => {}
                Action::Ask(input) if holds => self.indications.push((index, input)),
                Action::Ask(_) => self.indications.retain(|&(rule, _)| rule != index),
            }
        }
        if has_acted {
            self.trace.push((index, holds));
        }
    }

    #[inline]
    fn truth(&self, rule: &Rule<u32>) -> Option<bool> {
        let is_blocked = || rule.exception.as_ref().is_some_and(|it| it.truth(self) == Some(true));
        rule.condition.truth(self).map(|holds| holds && !is_blocked())
    }

    fn tally(&mut self, variable: u32, change: impl FnOnce(&mut Tally)) {
        let solution = variable as usize - self.base.inputs.len();
        change(&mut self.tallies[solution]);
        if !self.base.readers[variable as usize].is_empty() {
            let apriori = self.base.solutions[solution];
            let (state, _) = self.tallies[solution].rating(apriori, self.base.follows_d3web);
            self.assign(variable, Value::Text(state as u32).into());
        }
    }

    fn assign(&mut self, variable: u32, held: InputValue) {
        if self.values[variable as usize] == held {
            return;
        }
        self.values[variable as usize] = held;
        for &rule in &self.base.readers[variable as usize] {
            if !mem::replace(&mut self.is_due[rule as usize], true) {
                self.due.push(rule);
            }
        }
    }
}

impl InputValue {
    pub fn several(choices: impl IntoIterator<Item = u32>) -> Self {
        let mut choices: Vec<_> = choices.into_iter().collect();
        choices.sort_unstable();
        choices.dedup();
        Self { value: Value::Several, choices }
    }
}

impl Scope for Session<'_> {
    fn value(&self, variable: u32) -> Value {
        self.values[variable as usize].value
    }

    #[inline]
    fn is(&self, variable: u32, text: u32) -> Option<bool> {
        match &self.values[variable as usize] {
            InputValue { value: Value::Text(held), .. } => Some(*held == text),
            InputValue { value: Value::Several, choices } => Some(choices.contains(&text)),
            _ => None,
        }
    }

    fn allows_infinity(&self) -> bool {
        self.base.follows_d3web
    }
}
