//! The scripts of all models, in one set of variables.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::graph::Graph;
use super::scopes::{AllScripts, Located, Site};
use super::starts::Start;
use crate::base::diagnostic::Diagnostic;
use crate::base::expr::{Action, Expr, Symbols, Value};
use crate::base::ordered::IndexMap;
use crate::model::write::Variable;

#[derive(Default)]
pub(super) struct Scripts {
    pub guards: HashMap<Site, Expr>,
    actions: HashMap<Site, Vec<Action>>,
    pub variables: IndexMap<String, Variable>,
}

impl Scripts {
    /// A script with a mistake is reported at its place, and left out. Test code sets the `free`
    /// variables; the error is for a name among them that no script has.
    pub fn new(
        graph: &Graph,
        free: &[String],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let found = AllScripts::new(graph, free, warnings)?;
        let mut scripts = Self::default();
        for Located { content, site, .. } in &found.actions {
            scripts.actions.entry(*site).or_default().push(content.clone());
            scripts.variables.entry(content.target.clone()).or_default();
        }
        scripts.guards.extend(found.guards.into_iter().map(|guard| (guard.site, guard.content)));
        scripts.set_first_values(graph.sole_start());
        Ok(scripts)
    }

    pub fn actions(&self, site: Site) -> &[Action] {
        self.actions.get(&site).map_or(&[], Vec::as_slice)
    }

    /// Gives the variables what they hold before the first step.
    fn set_first_values(&mut self, start: Option<Start>) {
        let at_vertex = match start {
            Some(Start::Vertex(vertex)) => self.actions(Site::Vertex(vertex)),
            _ => &[],
        };
        let (mut symbols, mut values) = (Symbols::default(), Vec::new());
        for action in self.actions(Site::Beginning).iter().chain(at_vertex) {
            let Action { target, value } = symbols.bind_action(action);
            values.resize(symbols.names.len(), Value::Missing);
            values[target as usize] = value.value(&values);
        }
        for (name, value) in symbols.names.iter().zip(values) {
            self.variables.entry(name.clone()).or_default().start = match value {
                Value::Bool(truth) => truth.into(),
                Value::Number(number) => json_number(number),
                Value::Text(text) => symbols.texts[text as usize].as_str().into(),
                _ => Json::Null,
            };
        }
    }
}

/// A whole number is written without a fraction.
pub(super) fn json_number(number: f64) -> Json {
    if number == number as i64 as f64 { (number as i64).into() } else { number.into() }
}
