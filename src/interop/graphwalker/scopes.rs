//! Reads the scripts of all models, works out which variable each name means, and checks them.

use foldhash::{HashMap, HashSet};

use super::drawing::{Place, Script};
use super::graph::Graph;
use super::semantics::{NULL, Semantics, is_null};
use super::{free, script};
use crate::base::diagnostic::{Diagnostic, did_you_mean, some_of};
use crate::base::expr::{Action, Expr, Kinds};

const GLOBAL: &str = "global.";

/// A guard or an action, and where to report a mistake in it.
pub(super) struct Located<'s, T> {
    pub content: T,
    model: usize,
    place: Place<'s>,
    owner: String,
    pub site: Site,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Site {
    /// The actions of every model.
    Beginning,
    Vertex(usize),
    Link(usize),
}

#[derive(Default)]
pub(super) struct AllScripts<'s> {
    pub guards: Vec<Located<'s, Expr>>,
    pub actions: Vec<Located<'s, Action>>,
    /// Whether actions were not understood, so that what they assign is not known.
    has_unread_actions: bool,
    /// The names without `global.` in scripts that run in the global scope, with their models.
    made_global: Vec<(String, usize)>,
}

impl<'s> AllScripts<'s> {
    pub fn new(
        graph: &Graph<'s>,
        free: &[String],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut found = Self::default();
        for (model, (name, actions)) in graph.models.iter().enumerate() {
            found.add_actions(actions, model, || format!("the model `{name}`"), Site::Beginning);
        }
        for (index, (model, vertex)) in graph.vertices.iter().enumerate() {
            let item = &vertex.item;
            found.add_actions(&item.actions, *model, || item.label(), Site::Vertex(index));
        }
        for (index, link) in graph.links.iter().enumerate() {
            let (item, site) = (&link.edge.item, Site::Link(index));
            found.add_actions(&item.actions, link.model, || item.label(), site);
            if let Some(guard) = &link.edge.guard {
                found.add_guard(guard, link.model, &item.label(), site);
            }
        }
        let written = found.names();
        warnings.extend(found.captured_by_global(&written));
        found.qualify(graph);
        warnings.extend(found.set_free(graph, free, written)?);
        found.spell_out();
        if !found.has_unread_actions {
            found.check();
        }
        Ok(found)
    }

    fn add_guard(&mut self, guard: &Script<'s>, model: usize, label: &str, site: Site) {
        let (owner, place) = (format!("the guard of {label}"), guard.place);
        let content = script::guard(&guard.text).unwrap_or_else(|e| place.refuse_in(&owner, &e));
        let content = content.map(|it| {
            it.map(&mut |name| self.scoped(name, &guard.text, model), &mut String::clone)
        });
        self.guards.extend(content.map(|content| Located { content, model, place, owner, site }));
    }

    fn add_actions(
        &mut self,
        scripts: &[Script<'s>],
        model: usize,
        label: impl Fn() -> String,
        site: Site,
    ) {
        for &Script { ref text, place } in scripts {
            let owner = format!("the actions of {}", label());
            let read = script::actions(text).map_or_else(|e| place.refuse_in(&owner, &e), Some);
            self.has_unread_actions |= read.is_none();
            for Action { target, value } in read.into_iter().flatten() {
                let mut scoped = |name: &String| self.scoped(name, text, model);
                let content = Action {
                    target: scoped(&target),
                    value: value.map(&mut scoped, &mut String::clone),
                };
                self.actions.push(Located { content, model, place, owner: owner.clone(), site });
            }
        }
    }

    /// GraphWalker runs a script that mentions `global.` wholly in the global scope.
    fn scoped(&mut self, name: &str, script: &str, model: usize) -> String {
        if !script.contains(GLOBAL) || name.starts_with(GLOBAL) {
            return name.to_owned();
        }
        self.made_global.push((name.to_owned(), model));
        format!("{GLOBAL}{name}")
    }

    /// Every mention of a variable with its model, in an order that renaming keeps.
    fn names(&self) -> Vec<(String, usize)> {
        let in_guards = self.guards.iter().map(|it| (it.content.variables(), it.model));
        let in_actions = self.actions.iter().map(|Located { content, model, .. }| {
            ([content.value.variables(), vec![content.target.clone()]].concat(), *model)
        });
        in_guards
            .chain(in_actions)
            .flat_map(|(names, model)| names.into_iter().map(move |it| (it, model)))
            .collect()
    }

    fn captured_by_global(&self, written: &[(String, usize)]) -> Option<Diagnostic> {
        let written: HashSet<_> = written.iter().collect();
        let (name, _) = self.made_global.iter().find(|it| written.contains(it))?;
        let message = format!(
            "`{name}` means `{GLOBAL}{name}` in a script that mentions `{GLOBAL}`, as in GraphWalker"
        );
        Some(
            Diagnostic::warning(message)
                .with_help("to reach the model's own, give it an action of its own"),
        )
    }

    /// Takes the `given` variables out of the scripts, and those that are calculated from them.
    /// `written` is what [`Self::names`] gave before they were qualified.
    fn set_free(
        &mut self,
        graph: &Graph,
        given: &[String],
        written: Vec<(String, usize)>,
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let (mut names, qualified) = (HashSet::default(), self.names());
        for given in given {
            let meant = written.iter().zip(&qualified).filter(|((name, model), (qualified, _))| {
                given == qualified || free::is_meant(given, name, &graph.models[*model].0)
            });
            let meant: Vec<_> = meant.map(|(_, (name, _))| name.clone()).collect();
            if meant.is_empty() {
                let help = did_you_mean(given, written.iter().map(|it| &it.0));
                let error = Diagnostic::error(format!(
                    "`--free {given}` names no variable of a guard or an action"
                ));
                return Err(error.with_help(help.unwrap_or_else(|| "leave it out".into())));
            }
            names.extend(meant);
        }
        let follows = |it: &Action, names: &HashSet<_>| {
            it.value.variables().iter().any(|it| names.contains(it))
        };
        while let Some(action) = self
            .actions
            .iter()
            .find(|it| !names.contains(&it.content.target) && follows(&it.content, &names))
        {
            names.insert(action.content.target.clone());
        }
        self.actions.retain(|action| !names.contains(&action.content.target));
        self.guards.retain_mut(|it| {
            free::loosened(&it.content, &names).map(|left| it.content = left).is_some()
        });
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        let message =
            format!("each condition on {} is taken to hold", some_of(&names, names.len()));
        let help = "a case can be walked only if the test code makes that so";
        Ok((!names.is_empty()).then(|| Diagnostic::warning(message).with_help(help)))
    }

    /// A variable belongs to its model, unless it starts with `global.`. Where several models
    /// assign one name, each gets the model's in front.
    fn qualify(&mut self, graph: &Graph) {
        let mut sole_owners: HashMap<String, Option<usize>> = HashMap::default();
        for Located { content, model, .. } in &self.actions {
            let owner = sole_owners.entry(content.target.clone()).or_insert(Some(*model));
            *owner = owner.filter(|owner| owner == model);
        }
        let names = graph.models.iter().map(|(name, _)| vec![name.clone()]);
        let prefixes = super::states::distinct(names);
        let qualified = |name: &String, model: usize| match sole_owners.get(name) {
            Some(&owner) if owner != Some(model) && !name.starts_with(GLOBAL) => {
                format!("{}.{name}", prefixes[model])
            }
            _ => name.clone(),
        };
        let rename =
            |expr: &Expr, model| expr.map(&mut |name| qualified(name, model), &mut String::clone);
        self.guards.iter_mut().for_each(|it| it.content = rename(&it.content, it.model));
        for Located { content, model, .. } in &mut self.actions {
            let target = qualified(&content.target, *model);
            *content = Action { target, value: rename(&content.value, *model) };
        }
    }

    /// `null` comes last, so that a number that is also `null` is blamed for that.
    fn kinds(&self) -> Kinds<'_> {
        let actions = self.actions.iter().map(|action| &action.content);
        let (nulls, others): (Vec<_>, Vec<_>) = actions.partition(|it| is_null(&it.value));
        Kinds::of(others.into_iter().chain(nulls))
    }

    fn spell_out(&mut self) {
        let guards = self.guards.iter().map(|guard| &guard.content);
        let values = self.actions.iter().map(|action| &action.content.value);
        let semantics = Semantics::new(self.kinds(), guards.clone().chain(values.clone()));
        let guards: Vec<_> = guards.map(|guard| semantics.condition(guard)).collect();
        let values: Vec<_> = values.map(|value| semantics.value(value)).collect();
        self.guards.iter_mut().zip(guards).for_each(|(it, guard)| it.content = guard);
        self.actions.iter_mut().zip(values).for_each(|(it, value)| it.content.value = value);
    }

    fn check(&self) {
        let kinds = self.kinds();
        let check = |expr: &Expr, checked: Result<(), Diagnostic>, place: Place, owner: &str| {
            let unset = expr.variables().into_iter().find(|name| !kinds.has(name)).map(|name| {
                Diagnostic::error(format!("no action gives `{name}` a value"))
                    .with_help(match name.strip_prefix(GLOBAL) {
                        Some(plain) if self.made_global.iter().any(|it| it.0 == plain) => {
                            format!("GraphWalker runs a script that mentions `{GLOBAL}` wholly in the global scope; write `{name}` wherever `{plain}` is assigned")
                        }
                        _ => format!("assign it in its model's actions or, if test code sets it, import with `--free {name}`"),
                    })
            });
            unset
                .or(checked.err().map(blame_null))
                .and_then(|error| place.refuse_in::<()>(owner, &error));
        };
        for Located { content, place, owner, .. } in &self.guards {
            check(content, kinds.check_condition(content), *place, owner);
        }
        for Located { content, place, owner, .. } in &self.actions {
            check(&content.value, kinds.check_action(content), *place, owner);
        }
    }
}

/// The user never wrote the text that stands for `null`, so no message may quote it.
fn blame_null(error: Diagnostic) -> Diagnostic {
    if !error.message().contains(NULL) {
        return error;
    }
    Diagnostic::error("`null` is understood only in a variable that holds texts")
        .with_help("use `-1` or `false` in its place, or import with `--ignore-guards`")
}
