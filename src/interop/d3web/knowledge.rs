//! A knowledge base: one file of terminology, its settings, and any number of rules and models.

use super::{covering, rules, settings, terminology};
use crate::base::diagnostic::Error;
use crate::base::xml::{Element, Errors};
use crate::run::rules::{Builder, RuleBase};

pub(super) fn read(roots: &[Element], name: Option<String>) -> Result<RuleBase, Error> {
    let (mut builder, errors) = (Builder::default(), Errors::default());
    builder.follow_d3web();
    let (settings, roots): (Vec<Element>, Vec<Element>) =
        roots.iter().partition(|root| root.tag() == "settings");
    let (basic, others): (Vec<Element>, Vec<Element>) =
        roots.iter().partition(|root| root.get("type") == Some("basic"));
    let [basic] = basic[..] else {
        let error = roots[0].error("a knowledge base needs one file of the type `basic`");
        return Err(error.with_help("give the whole `.d3web` archive").into());
    };
    let slices = terminology::read(basic, &mut builder, &errors);
    let holds_models = |file: &Element| file.descendants().any(|it| it.tag() == covering::MODEL);
    let (models, others): (Vec<_>, Vec<_>) = others.into_iter().partition(holds_models);
    let thresholds =
        settings.first().and_then(|&it| errors.attempt(|| settings::read(it, !models.is_empty())));
    errors.check()?;
    for holder in slices.into_iter().chain(others) {
        let holds_rules = holder.tag() == "KnowledgeSlices"
            || holder.get("type").is_some_and(|kind| kind.ends_with("rules"));
        if holds_rules {
            holder
                .children()
                .for_each(|slice| _ = errors.attempt(|| rules::read(slice, &mut builder)));
        } else if !holder.is_hollow() {
            let kind = holder.get("type").unwrap_or(holder.tag());
            errors.attempt::<()>(|| Err(holder.unsupported("kind of knowledge", kind)));
        }
    }
    for file in models {
        covering::read(file, thresholds.unwrap_or_default(), &mut builder, &errors);
    }
    errors.check()?;
    Ok(builder.finish(name))
}
