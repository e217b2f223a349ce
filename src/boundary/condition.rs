//! Conditions such as `in+(Y, R)`, and the parser of a clause of them.
//!
//! These are statements about tuples, with variables to bind, which `expr` has no words for.

use super::state::{State, States};
use super::theory::{Kind, Predicate, find_predicate};
use crate::diagnostic::{Diagnostic, counted, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Test {
    /// The tuple is in one of these states in this predicate.
    Is(usize, States),
    /// The two variables stand for different objects.
    Differ,
}

/// `V` is a variable's name or, once compiled, its index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Condition<V> {
    pub test: Test,
    pub variables: Vec<V>,
}

/// Alternatives, each a conjunction. Without any it never holds; an empty one always does.
pub(super) type Clause<V> = Vec<Vec<Condition<V>>>;

impl<V> Condition<V> {
    pub fn tested(&self) -> Option<(usize, States)> {
        match self.test {
            Test::Is(predicate, states) => Some((predicate, states)),
            Test::Differ => None,
        }
    }
}

impl Condition<String> {
    pub fn text(&self, predicates: &[Predicate]) -> String {
        let Some((predicate, states)) = self.tested() else { return self.variables.join(" != ") };
        let predicate = &predicates[predicate];
        let signs = |states: States| states.iter().map(State::sign).collect();
        let (not, signs) = match predicate.kind {
            Kind::Relation if states.count() == 3 => ("not ", signs(states.others())),
            Kind::Relation => ("", signs(states)),
            _ => (if states.has(State::Holds) { "" } else { "not " }, String::new()),
        };
        format!("{not}{}{signs}({})", predicate.name, self.variables.join(", "))
    }
}

/// Whether a predicate of this name could be written in a condition.
pub(super) fn is_name(name: &str) -> bool {
    let is_keyword = ["and", "or", "not"].iter().any(|word| name.eq_ignore_ascii_case(word));
    !is_keyword && !name.contains(PRIMES) && Parser { rest: name }.word() == Some(name)
}

/// A condition may leave out its variables, which its reader then has to allow or refuse.
pub(super) fn parse(text: &str, predicates: &[Predicate]) -> Result<Clause<String>, Diagnostic> {
    let mut parser = Parser { rest: text };
    let (mut clause, mut conjunction) = (Vec::new(), Vec::new());
    loop {
        conjunction.push(parser.condition(predicates)?);
        let is_last = parser.rest.trim().is_empty();
        if is_last || parser.keyword("or") || parser.sign(&["||", "∨"]) {
            clause.push(std::mem::take(&mut conjunction));
        } else if !(parser.keyword("and") || parser.sign(&[",", "&&", "∧"])) {
            return Err(parser.stuck("join conditions with `and` or `or`"));
        }
        if is_last {
            return Ok(clause);
        }
    }
}

/// `X`, `X, Y` or `(X, Y)`.
pub(super) fn parse_variables(text: &str) -> Result<Vec<String>, Diagnostic> {
    let text = text.trim();
    let bare = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let mut parser = Parser { rest: bare.unwrap_or(text) };
    let variables = parser.variables()?;
    match parser.rest.trim() {
        "" => Ok(variables),
        _ => Err(parser.stuck("put commas between the variables")),
    }
}

const PRIMES: [char; 3] = ['\'', '′', '’'];

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn condition(&mut self, predicates: &[Predicate]) -> Result<Condition<String>, Diagnostic> {
        const SHAPE: &str = "a condition is like `in+(Y, R)`, `not warm+(Y)` or `X != Y`";
        let is_negated = self.keyword("not") || self.sign(&["¬"]);
        let name = self.word().ok_or_else(|| self.stuck(SHAPE))?;
        if !is_negated && self.sign(&["!=", "≠"]) {
            let variables = vec![variable(name)?, self.variable()?];
            if variables[0] == variables[1] {
                let error = Diagnostic::error(format!("`{name}` never differs from itself"));
                return Err(error.with_help("name two variables"));
            }
            return Ok(Condition { test: Test::Differ, variables });
        }
        if self.rest.trim_start().starts_with('=') {
            return Err(self.stuck("to say that two objects are one, use one variable for both"));
        }
        let index = find_predicate(predicates, name)?;
        let states = self.states(&predicates[index], is_negated)?;
        let mut variables = Vec::new();
        if self.sign(&["("]) {
            variables = self.variables()?;
            if !self.sign(&[")"]) {
                return Err(self.stuck("close the variables with `)`; inside `{…}`, use quotes"));
            }
            let arity = predicates[index].arity;
            if variables.len() != arity {
                let (wanted, found) = (counted(arity, "variable"), variables.len());
                let error = Diagnostic::error(format!("`{name}` takes {wanted}, but has {found}"));
                return Err(error.with_help("mend this condition, or the declared arity"));
            }
        }
        Ok(Condition { test: Test::Is(index, states), variables })
    }

    fn states(&mut self, predicate: &Predicate, is_negated: bool) -> Result<States, Diagnostic> {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|sign| State::signed(sign).is_some());
        let signed: States = text.chars().map_while(State::signed).collect();
        let states = if signed.count() == 0 { States::HOLDS } else { signed };
        let (name, possible) = (&predicate.name, predicate.states());
        if states.iter().any(|state| !possible.has(state)) {
            let error = Diagnostic::error(format!("`{name}` is a set, which has two states only"));
            return Err(error.with_help(format!("write `{name}(…)` or `not {name}(…)`")));
        }
        if states == possible {
            let error = Diagnostic::error(format!("this accepts every state of `{name}`"));
            return Err(error.with_help("remove a sign, or the condition"));
        }
        Ok(if is_negated { predicate.all_but(states) } else { states })
    }

    fn variables(&mut self) -> Result<Vec<String>, Diagnostic> {
        let mut variables = vec![self.variable()?];
        while self.sign(&[","]) {
            variables.push(self.variable()?);
        }
        Ok(variables)
    }

    fn variable(&mut self) -> Result<String, Diagnostic> {
        variable(self.word().ok_or_else(|| self.stuck("write a variable, such as `X`"))?)
    }

    /// A name and its primes. A hyphen at its end is the sign of a state.
    fn word(&mut self) -> Option<&'a str> {
        let text = Some(self.rest.trim_start()).filter(|it| it.starts_with(char::is_alphabetic))?;
        let end = text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'));
        let name = text[..end.unwrap_or(text.len())].trim_end_matches('-');
        self.rest = text[name.len()..].trim_start_matches(PRIMES);
        Some(&text[..text.len() - self.rest.len()])
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let before = self.rest;
        let is_there = self.word().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if !is_there {
            self.rest = before;
        }
        is_there
    }

    fn sign(&mut self, spellings: &[&str]) -> bool {
        let after = spellings.iter().find_map(|sign| self.rest.trim_start().strip_prefix(sign));
        after.inspect(|rest| self.rest = rest).is_some()
    }

    fn stuck(&self, help: &str) -> Diagnostic {
        let message = match excerpt(self.rest.trim(), 40).as_str() {
            "" => "this ends too soon".into(),
            rest => format!("this cannot be read from `{rest}` on"),
        };
        Diagnostic::error(message).with_help(help)
    }
}

/// A word in lower case would look like an object, so only `x` or `y2` passes for a variable.
fn variable(word: &str) -> Result<String, Diagnostic> {
    if word.starts_with(char::is_lowercase) && word.matches(char::is_alphabetic).count() > 1 {
        let help = "start it with a capital; to single out an object, give it a relation";
        let message = format!("`{}` is not a variable", excerpt(word, 60));
        return Err(Diagnostic::error(message).with_help(help));
    }
    Ok(word.replace(PRIMES, "'"))
}
