//! Checks and compiles a rule base, whatever file it comes from.
//!
//! Declarations come first, then rules. The errors have no location, which the file's reader adds.

use foldhash::HashSet;

use super::base::{RuleBase, undeclared};
use super::covering::Thresholds;
use super::source::{Action, Input, Rule};
use crate::base::diagnostic::Diagnostic;
use crate::base::expr::Expr;
use crate::suite::script::InputType;

type Checked<T = ()> = Result<T, Diagnostic>;

#[derive(Default)]
pub(crate) struct Builder {
    base: RuleBase,
    has_opening: bool,
}

impl Builder {
    /// Gives rules the meaning that they have in d3web. This must come before the first rule.
    pub fn follow_d3web(&mut self) {
        self.base.follows_d3web = true;
    }

    /// For a solution that is declared.
    pub fn thresholds(&mut self, solution: &str, thresholds: Thresholds) -> Checked {
        self.base.solution(solution)?;
        if thresholds != Thresholds::default() {
            self.base.thresholds.insert(solution.into(), thresholds);
        }
        Ok(())
    }

    /// A faulty input is declared all the same, so that its rules are not reported too.
    pub fn input(&mut self, name: &str, input: Input) -> Checked {
        let checked = check_input(name, &input);
        self.check_unused(name)?;
        self.base.inputs.insert(name.into(), input);
        checked
    }

    pub fn solution(&mut self, name: &str, apriori: f64) -> Checked {
        match self.base.solutions.insert_sorted(name.into(), apriori) {
            (_, Some(_)) => Err(declared_twice("solution", name)),
            (_, None) => Ok(()),
        }
    }

    /// Declares a group of questions and other groups. Its members may be declared later.
    pub fn group(&mut self, name: &str, members: Vec<String>) -> Checked {
        self.check_unused(name)?;
        self.base.groups.insert(name.into(), members);
        Ok(())
    }

    /// Adds a question or a group to those that the interview starts with.
    pub fn open_with(&mut self, name: &str) -> Checked {
        self.has_opening = true;
        let questions = self.questions(name)?;
        self.base.first_questions.extend(questions);
        self.base.opening.push(name.to_owned());
        Ok(())
    }

    /// Starts the interview with no question. By default it starts with each input that no rule
    /// sets or asks.
    pub fn open_with_nothing(&mut self) {
        self.has_opening = true;
    }

    /// A rule without an id is numbered: `r1`, `r2`.
    pub fn rule(&mut self, id: Option<&str>, source: Rule) -> Checked {
        let id = id.map_or_else(|| format!("r{}", self.base.rules.len() + 1), str::to_owned);
        if self.base.sources.contains_key(id.as_str()) {
            return Err(declared_twice("rule", &id));
        }
        let condition = self.condition(&source.condition)?;
        let exception = source.exception.as_ref().map(|expr| self.condition(expr)).transpose()?;
        let mut actions = Vec::with_capacity(source.actions.len());
        for action in &source.actions {
            actions.extend(self.action(action)?);
        }
        self.base.rules.push(Rule { condition, exception, actions });
        self.base.sources.insert(id.into(), source);
        Ok(())
    }

    pub fn condition(&mut self, condition: &Expr) -> Checked<Expr<u32>> {
        self.base.condition(condition)
    }

    pub fn action(&mut self, action: &Action) -> Checked<Vec<Action<u32>>> {
        let base = &mut self.base;
        Ok(match action {
            Action::Score(name, points) => vec![Action::Score(base.solution(name)?, *points)],
            Action::Rate(name, state) => vec![Action::Rate(base.solution(name)?, *state)],
            Action::Cover(name, relation) => vec![Action::Cover(base.solution(name)?, *relation)],
            Action::Set(name, value) => {
                let input = base.input(name)?;
                let value = base.assigned(input, value)?;
                self.check_constant(input, &value)?;
                vec![Action::Set(input, value)]
            }
            Action::Ask(name) => self.questions(name)?.into_iter().map(Action::Ask).collect(),
        })
    }

    pub fn type_of(&self, input: &str) -> Checked<InputType> {
        Ok(self.base.type_of(self.base.input(input)?))
    }

    /// The inputs that a name stands for, in order, through nested groups.
    pub fn questions(&self, name: &str) -> Checked<Vec<u32>> {
        let base = &self.base;
        let (mut pending, mut seen, mut questions) = (vec![name], HashSet::default(), Vec::new());
        while let Some(name) = pending.pop() {
            match (base.inputs.get_index_of(name), base.groups.get(name)) {
                _ if !seen.insert(name) => {}
                (Some(input), _) => questions.push(input as u32),
                (None, Some(members)) => pending.extend(members.iter().rev().map(String::as_str)),
                (None, None) => {
                    let known = base.inputs.keys().chain(base.groups.keys());
                    return Err(undeclared("input or group", name, known));
                }
            }
        }
        Ok(questions)
    }

    pub fn finish(self, name: Option<String>) -> RuleBase {
        let mut base = RuleBase { name, ..self.base };
        base.readers = vec![Vec::new(); base.inputs.len() + base.solutions.len()];
        for (index, rule) in (0..).zip(&base.rules) {
            rule.walk(|expr| {
                let readers = expr.variable().map(|&variable| &mut base.readers[variable as usize]);
                if let Some(readers) = readers.filter(|readers| readers.last() != Some(&index)) {
                    readers.push(index);
                }
            });
            for action in &rule.actions {
                if let Action::Cover(solution, relation) = *action {
                    base.coverings.entry(solution).or_default().relations.push((index, relation));
                }
            }
        }
        for (name, &thresholds) in &base.thresholds {
            let covering = base.solution(name).ok().and_then(|it| base.coverings.get_mut(&it));
            covering.into_iter().for_each(|covering| covering.thresholds = thresholds);
        }
        if !self.has_opening {
            let actions = base.rules.iter().flat_map(|rule| &rule.actions);
            let targets: HashSet<_> = actions.map(Action::target).collect();
            let inputs = 0..base.inputs.len() as u32;
            base.first_questions = inputs.filter(|input| !targets.contains(input)).collect();
            base.opening =
                base.first_questions.iter().map(|&input| base.name_of(input).into()).collect();
        }
        base
    }

    /// Checks a constant against the input's range. The session checks the result of a formula.
    fn check_constant(&self, input: u32, value: &Expr<u32>) -> Checked {
        let number = match value {
            Expr::Number(number) => *number,
            Expr::Negate(inner) => match **inner {
                Expr::Number(number) => -number,
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        let Some(bound) = self.base.missed_bound(input, number, 0.0) else {
            return Ok(());
        };
        let message = format!("`{}` takes {bound}, not {number}", self.base.name_of(input));
        Err(Diagnostic::error(message).with_help("set another value, or widen the input's range"))
    }

    fn check_unused(&self, name: &str) -> Checked {
        match self.base.inputs.contains_key(name) || self.base.groups.contains_key(name) {
            true => Err(declared_twice("input or group", name)),
            false => Ok(()),
        }
    }
}

fn check_input(name: &str, input: &Input) -> Checked {
    let refuse = |fault: &str, help: &str| {
        Err(Diagnostic::error(format!("the input `{name}` {fault}")).with_help(help))
    };
    let is_choice = matches!(input.kind, InputType::OneChoice | InputType::MultipleChoice);
    let mut seen = HashSet::default();
    if let Some(value) = input.values.iter().find(|value| !seen.insert(*value)) {
        return refuse(&format!("has the value `{value}` twice"), "remove one");
    }
    match (input.min, input.max) {
        _ if is_choice && input.values.is_empty() => refuse("has no values", "list its `values`"),
        _ if !is_choice && !input.values.is_empty() => {
            refuse("has `values`, but is not a choice", "remove them, or change its `type`")
        }
        (Some(_), _) | (_, Some(_)) if input.kind != InputType::Numeric => {
            refuse("has a range, but is not numeric", "remove the range, or change its `type`")
        }
        (Some(min), Some(max)) if min > max => refuse("has its `min` above its `max`", "swap them"),
        _ => Ok(()),
    }
}

fn declared_twice(kind: &str, name: &str) -> Diagnostic {
    Diagnostic::error(format!("the {kind} `{name}` is declared twice")).with_help("rename one")
}
