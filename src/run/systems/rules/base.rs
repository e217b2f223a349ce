//! A rule base, with its names compiled to indices.

use std::sync::Arc;

use super::covering::{Covering, Thresholds};
use super::source::{Input, Rule};
use super::texts::Texts;
use crate::base::diagnostic::{Diagnostic, counted, did_you_mean, some_of};
use crate::base::ordered::IndexMap;
use crate::suite::script::{InputType, State};

pub(super) type Named<T> = IndexMap<Arc<str>, T>;

/// Variables are numbered with the inputs first and the solutions after them. The value of a choice
/// is numbered by its position among the values of its variable.
#[derive(Debug, Default)]
pub(crate) struct RuleBase {
    pub name: Option<String>,
    /// Whether rules mean what they do in d3web, where that differs.
    pub(super) follows_d3web: bool,
    pub(super) inputs: Named<Input>,
    /// The a-priori value of each solution. They are sorted by name, as in a reply.
    pub(super) solutions: Named<f64>,
    /// By solution, where they are not the usual ones.
    pub(super) thresholds: Named<Thresholds>,
    /// By the variable of their solution.
    pub(super) coverings: IndexMap<u32, Covering>,
    pub(super) texts: Texts,
    pub(super) groups: Named<Vec<String>>,
    /// The questions and groups that the interview starts with, as written.
    pub(super) opening: Vec<String>,
    /// The rules as written, by id.
    pub(super) sources: Named<Rule>,
    pub(super) rules: Vec<Rule<u32>>,
    pub(super) first_questions: Vec<u32>,
    /// For each variable, the rules that read it.
    pub(super) readers: Vec<Vec<u32>>,
}

impl RuleBase {
    pub fn summary(&self) -> String {
        let (inputs, solutions) = (self.inputs.len(), self.solutions.len());
        let parts = [(self.rules.len(), "rule"), (inputs, "input"), (solutions, "solution")];
        let [rules, inputs, solutions] = parts.map(|(count, noun)| counted(count, noun));
        format!("{rules}, {inputs} and {solutions}")
    }

    /// In sorted order.
    pub fn solution_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.solutions.keys()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let variables = self.inputs.keys().chain(self.solutions.keys());
        variables.chain(self.sources.keys()).map(|name| &**name)
    }

    pub fn rule_count(&self) -> u32 {
        self.rules.len() as u32
    }

    /// A rule's id, and the rule as written.
    pub fn rule(&self, rule: u32) -> (&str, &Rule) {
        (key(&self.sources, rule as usize), &self.sources[rule as usize])
    }

    pub(super) fn input(&self, name: &str) -> Result<u32, Diagnostic> {
        let found = self.inputs.get_index_of(name).map(|index| index as u32);
        found.ok_or_else(|| undeclared("input", name, self.inputs.keys()))
    }

    pub(super) fn solution(&self, name: &str) -> Result<u32, Diagnostic> {
        let found =
            self.solutions.get_index_of(name).map(|index| (self.inputs.len() + index) as u32);
        found.ok_or_else(|| undeclared("solution", name, self.solutions.keys()))
    }

    /// The bound of an input's range that a number misses. d3web's kernel enforces none.
    pub(super) fn missed_bound(&self, input: u32, number: f64, tolerance: f64) -> Option<String> {
        self.inputs[input as usize].missed_bound(number, tolerance).filter(|_| !self.follows_d3web)
    }

    /// A choice may declare a value called `unknown`, and then that value is meant.
    pub(super) fn means_unknown(&self, input: u32, text: &str) -> bool {
        let (text, values) = (text.trim(), &self.inputs[input as usize].values);
        text.eq_ignore_ascii_case("unknown") && values.iter().all(|value| value != text)
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.inputs.contains_key(name) || self.solutions.contains_key(name)
    }

    /// If an input and a solution share the name, the input is meant.
    pub(super) fn variable(&self, name: &str) -> Result<u32, Diagnostic> {
        let found = self.inputs.get_index_of(name);
        let found = found.or_else(|| Some(self.inputs.len() + self.solutions.get_index_of(name)?));
        let names = self.inputs.keys().chain(self.solutions.keys());
        found.map(|index| index as u32).ok_or_else(|| undeclared("input or solution", name, names))
    }

    pub(super) fn name_of(&self, variable: u32) -> &str {
        match (variable as usize).checked_sub(self.inputs.len()) {
            Some(solution) => key(&self.solutions, solution),
            None => key(&self.inputs, variable as usize),
        }
    }

    /// A solution is a choice among the four states.
    pub(super) fn type_of(&self, variable: u32) -> InputType {
        self.inputs
            .get_index(variable as usize)
            .map_or(InputType::OneChoice, |(_, input)| input.kind)
    }

    /// The position of `text` among the values of a choice.
    pub(super) fn choice(&self, variable: u32, text: &str) -> Result<u32, Diagnostic> {
        let refuse = |values: Vec<&str>| {
            let listed = || format!("its values are {}", some_of(&values, values.len()));
            Diagnostic::error(format!("`{}` has no value `{text}`", self.name_of(variable)))
                .with_help(did_you_mean(text, &values).unwrap_or_else(listed))
        };
        let Some((_, input)) = self.inputs.get_index(variable as usize) else {
            let state = State::named(text).map(|state| state as u32);
            return state.ok_or_else(|| refuse(State::NAMES.map(|(name, _)| name).into()));
        };
        let found = input.values.iter().position(|value| value == text.trim());
        found
            .map(|index| index as u32)
            .ok_or_else(|| refuse(input.values.iter().map(String::as_str).collect()))
    }
}

fn key<T>(named: &Named<T>, index: usize) -> &str {
    named.get_index(index).map_or("", |(name, _)| name)
}

pub(super) fn undeclared<'a>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a Arc<str>>,
) -> Diagnostic {
    let help = did_you_mean(name, known).unwrap_or_else(|| "declare it in the rule base".into());
    Diagnostic::error(format!("there is no {kind} `{name}`")).with_help(help)
}

/// `yes`, `no`, `true` or `false`, in any letter case.
pub(crate) fn yes_or_no(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}
