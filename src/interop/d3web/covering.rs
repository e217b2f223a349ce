//! Set-covering (XCL) models. Each relation becomes a rule.

use foldhash::{HashMap, HashSet};

use super::conditions::condition;
use crate::base::xml::{Element, Errors, Read};
use crate::run::rules::{Action, Builder, Relation, Rule, Thresholds};
use crate::suite::script::State;

pub(super) const MODEL: &str = "XCLModel";
const LISTS: [&str; 4] =
    ["Relations", "necessaryRelations", "sufficientRelations", "contradictingRelations"];

/// Reads a file of models. `usual` are the thresholds of a model without its own.
pub(super) fn read(file: Element, usual: Thresholds, builder: &mut Builder, errors: &Errors) {
    let mut reader = Reader { builder, shared: HashMap::default(), solutions: HashSet::default() };
    for child in file.children() {
        let models = match child.tag() {
            MODEL => Ok(vec![child]),
            "KnowledgeSlices" => child.only(&[MODEL]),
            _ => Err(child.unsupported_tag()),
        };
        for model in errors.attempt(|| models).unwrap_or_default() {
            errors.attempt(|| reader.model(model, usual));
        }
    }
}

struct Reader<'x, 'b> {
    builder: &'b mut Builder,
    /// d3web writes a relation once, and refers to its `ID` from then on. Each has its list's tag.
    shared: HashMap<&'x str, (&'x str, Element<'x>)>,
    solutions: HashSet<&'x str>,
}

impl<'x> Reader<'x, '_> {
    fn model(&mut self, model: Element<'x>, usual: Thresholds) -> Read<()> {
        let mut relations = Vec::new();
        for list in model.only(&LISTS)? {
            for relation in list.only(&["relation"])? {
                relations.push(self.resolve(list.tag(), relation)?);
            }
        }
        let solution = model.attribute("SID")?;
        if !self.solutions.insert(solution) {
            return Err(model
                .error(format!("`{solution}` has a second model"))
                .with_help("join them"));
        }
        // A negative threshold stands for the usual one.
        let threshold = |name, usual: f64| -> Read<f64> {
            let own = model.get(name).map(|text| model.number(text)).transpose()?;
            Ok(own.filter(|&own| own >= 0.0).unwrap_or(usual))
        };
        let thresholds = Thresholds {
            established: threshold("establishedThreshold", usual.established)?,
            suggested: threshold("suggestedThreshold", usual.suggested)?,
            support: threshold("minSupport", usual.support)?,
        };
        self.builder.thresholds(solution, thresholds).map_err(|error| model.place(error))?;
        relations.into_iter().try_for_each(|(list, relation)| {
            let rule = rule(solution.to_owned(), list, relation)?;
            self.builder.rule(None, rule).map_err(|error| relation.place(error))
        })
    }

    fn resolve(&mut self, list: &'x str, relation: Element<'x>) -> Read<(&'x str, Element<'x>)> {
        if let Some(id) = relation.get("refID").filter(|id| !id.is_empty()) {
            let missing = || relation.error(format!("no earlier relation has the ID `{id}`"));
            return self.shared.get(id).copied().ok_or_else(missing);
        }
        self.shared.extend(relation.get("ID").map(|id| (id, (list, relation))));
        Ok((list, relation))
    }
}

fn rule(solution: String, list: &str, relation: Element) -> Read<Rule> {
    let [when, weight] = relation.parts(["Condition", "weight"])?;
    let weight = weight.map_or(Ok(1.0), |weight| weight.number(weight.text()))?;
    let action = match list {
        "sufficientRelations" => Action::Rate(solution, State::Established),
        "contradictingRelations" => Action::Rate(solution, State::Excluded),
        _ if weight < 0.0 => return Err(relation.unsupported("weight", &weight.to_string())),
        _ => Action::Cover(solution, Relation { weight, is_required: list != "Relations" }),
    };
    let condition = condition(relation.needs(when, "Condition")?, 0)?;
    Ok(Rule { condition, exception: None, actions: vec![action] })
}
