//! The shape of a rule base: what each rule reads and does, and how deep the dialog goes.

use std::collections::VecDeque;

use super::base::RuleBase;
use super::source::Action;
use crate::base::expr::Expr;

/// What one rule reads and does.
pub(crate) struct Outline<'b> {
    /// How many simple conditions it has.
    pub complexity: usize,
    /// The inputs that it reads. Here and below, no name is listed twice.
    pub inputs: Vec<&'b str>,
    pub derived: Vec<&'b str>,
    pub abstracted: Vec<&'b str>,
    pub indicates: bool,
}

impl RuleBase {
    pub fn outlines(&self) -> impl Iterator<Item = Outline<'_>> {
        let names = |mut variables: Vec<u32>| {
            variables.sort_unstable();
            variables.dedup();
            variables.into_iter().map(|variable| self.name_of(variable)).collect()
        };
        self.rules.iter().map(move |rule| {
            let (mut read, mut derived, mut set, mut indicates) = (vec![], vec![], vec![], false);
            rule.walk(|expr| read.extend(expr.variable()));
            read.retain(|&variable| (variable as usize) < self.inputs.len());
            for action in &rule.actions {
                match *action {
                    Action::Score(solution, _)
                    | Action::Rate(solution, _)
                    | Action::Cover(solution, _) => derived.push(solution),
                    Action::Set(input, _) => set.push(input),
                    Action::Ask(_) => indicates = true,
                }
            }
            Outline {
                complexity: rule.exception.iter().chain([&rule.condition]).map(complexity).sum(),
                inputs: names(read),
                derived: names(derived),
                abstracted: names(set),
                indicates,
            }
        })
    }

    /// How many `ask` actions in a row it takes to reach the farthest question by its shortest way.
    /// This is no shortest path in a graph, since an `and` waits for the last of its inputs.
    pub fn dialog_depth(&self) -> u32 {
        let mut depths = vec![UNREACHED; self.readers.len()];
        self.first_questions.iter().for_each(|&input| depths[input as usize] = 0);
        let mut due: VecDeque<u32> = (0..self.rule_count()).collect();
        while let Some(rule) = due.pop_front() {
            let rule = &self.rules[rule as usize];
            let decided = depth(&rule.condition, &depths);
            for action in &rule.actions {
                let reached = decided.saturating_add(matches!(action, Action::Ask(_)).into());
                let target = *action.target() as usize;
                if reached < depths[target] {
                    depths[target] = reached;
                    due.extend(&self.readers[target]);
                }
            }
        }
        depths.into_iter().filter(|&depth| depth != UNREACHED).max().unwrap_or(0)
    }
}

const UNREACHED: u32 = u32::MAX;

fn complexity(condition: &Expr<u32>) -> usize {
    match condition {
        Expr::Bool(_) => 0,
        Expr::Not(inner) => complexity(inner),
        Expr::All(parts) | Expr::Any(parts) => parts.iter().map(complexity).sum(),
        Expr::Between(_, parts) => parts.iter().map(complexity).sum(),
        _ => 1,
    }
}

/// The least depth at which a condition can hold.
fn depth(condition: &Expr<u32>, depths: &[u32]) -> u32 {
    let each = |part| depth(part, depths);
    match condition {
        Expr::Any(parts) => parts.iter().map(each).min().unwrap_or(0),
        Expr::All(parts) => parts.iter().map(each).max().unwrap_or(0),
        Expr::Between([min, _], parts) => {
            let mut depths: Vec<_> = parts.iter().map(each).collect();
            depths.sort_unstable();
            depths.into_iter().take(*min as usize).max().unwrap_or(0)
        }
        Expr::Compare(_, sides) | Expr::Calculate(_, sides) => each(&sides[0]).max(each(&sides[1])),
        Expr::Not(inner) | Expr::Negate(inner) => each(inner),
        leaf => leaf.variable().map_or(0, |&variable| depths[variable as usize]),
    }
}
