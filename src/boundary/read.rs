//! The schema of specifications.

use foldhash::HashSet;

use super::comparator::Comparator;
use super::condition::{self, Clause, Condition};
use super::order::order;
use super::selection::{MOST_ARITY, Selection, Written, stem};
use super::theory::{Constraint, Kind, Predicate, Theory, slug};
use crate::diagnostic::Diagnostic;
use crate::format::Node;

/// Of relations, of sets and of constraints, each.
const MOST_ITEMS: usize = 500;
const MOST_NESTING: usize = 16;

pub(super) fn theory(file: Node) -> Option<Theory> {
    const OWNER: &str = "a specification";
    if !file.is_map() {
        let help = "a specification has `relations` and `constraints`";
        return file.refuse("this is not a boundary specification", help);
    }
    let keys = ["version", "name", "description", "relations", "sets", "constraints"];
    let [_, name, _, relations, sets, listed] = file.fields(OWNER, keys);
    let relations = few(file.require(relations, OWNER, "relations")?, Node::entries)?;
    let sets = sets.map_or(Some(Vec::new()), |sets| few(sets, Node::entries))?;
    let mut predicates = declare(&relations, &sets)?;
    for (index, &(_, node)) in (relations.len()..).zip(&sets) {
        if node.get("stub").is_none()
            && let Some(selection) = selection(node, &predicates)
        {
            predicates[index].kind = Kind::Set(selection.into());
        }
    }
    require_shallow(&predicates, &sets);
    let listed = if sets.is_empty() { file.require(listed, OWNER, "constraints") } else { listed };
    let constraints = listed.map_or(Some(Vec::new()), |it| constraints(it, &predicates))?;
    if constraints.is_empty() && sets.is_empty() {
        listed?.error("there are no constraints", "list one, with `left`, `is` and `right`");
    }
    let (name, order) = (name.and_then(Node::name), order(&predicates, &constraints));
    Some(Theory { name: name.map(str::to_owned), predicates, constraints, order })
}

/// Reports a mistake that has no place yet at this node.
pub(super) fn at<T>(node: Node, result: Result<T, Diagnostic>) -> Option<T> {
    result.map_err(|error| node.error(error.message(), error.help().unwrap_or_default())).ok()
}

fn few<'d, I: Iterator>(node: Node<'d>, parts: fn(Node<'d>) -> I) -> Option<Vec<I::Item>> {
    let errors = node.document().error_count();
    let parts: Vec<_> = parts(node).collect();
    if parts.len() > MOST_ITEMS {
        let message = format!("{} has more than {MOST_ITEMS} entries", node.label());
        node.error(message, "split the specification into modules");
    }
    (node.document().error_count() == errors).then_some(parts)
}

/// Names and arities. Every set is a stub until its definition, which may use any other, is read.
fn declare(relations: &[(&str, Node)], sets: &[(&str, Node)]) -> Option<Vec<Predicate>> {
    let arity = |node: Node| Some(node.whole(MOST_ARITY as u32)? as usize);
    let arity_of_set = |node: Node| match node.get("stub") {
        Some(_) => arity(node.fields("a stub", ["stub", "description"])[0]?),
        None if node.is_map() => Some(select(node)?.len()),
        None => node.mismatch("a set expression", "write `select` and `exists`, or `stub: ARITY`"),
    };
    let relations = relations.iter().map(|&(name, it)| (name, it, arity(it), Kind::Relation));
    let sets = sets.iter().map(|&(name, it)| (name, it, arity_of_set(it), Kind::Stub));
    let mut names = HashSet::default();
    let declare = |(name, node, arity, kind): (&str, Node, Option<usize>, Kind)| {
        if !condition::is_name(name) {
            let help = "use letters, digits, `_` and `-`, and none of `and`, `or` and `not`";
            return node.key().refuse(format!("a condition could not name `{name}`"), help);
        }
        if !names.insert(name.to_owned()) {
            return node.key().refuse(format!("`{name}` is declared twice"), "rename one");
        }
        Some(Predicate { name: name.into(), arity: arity?, kind })
    };
    relations.chain(sets).map(declare).collect::<Vec<_>>().into_iter().collect()
}

fn require_shallow(predicates: &[Predicate], sets: &[(&str, Node)]) {
    let mut is_grounded = vec![false; predicates.len()];
    for _ in 0..=MOST_NESTING {
        let rests = |predicate: &Predicate| {
            let conditions = predicate.selection().into_iter().flat_map(Selection::conditions);
            conditions.filter_map(Condition::tested).all(|(used, _)| is_grounded[used])
        };
        is_grounded = predicates.iter().map(rests).collect();
    }
    let mut sets = sets.iter().zip(&is_grounded[predicates.len() - sets.len()..]);
    if let Some(((name, node), _)) = sets.find(|&(_, is_grounded)| !is_grounded) {
        let message = format!("the sets in `{name}` nest in a circle, or over {MOST_NESTING} deep");
        node.key().error(message, "state recursion as a constraint on a relation");
    }
}

fn constraints(listed: Node, predicates: &[Predicate]) -> Option<Vec<Constraint>> {
    const OWNER: &str = "a constraint";
    let sets = predicates.iter().filter(|it| it.selection().is_some());
    let mut slugs: HashSet<_> = sets.map(|set| slug(&set.name)).collect();
    let read = |(node, number): (Node, usize)| {
        let [name, _, left, is, right] =
            node.fields(OWNER, ["name", "description", "left", "is", "right"]);
        let side = |value, key| side(node.require(value, OWNER, key)?, predicates);
        let sides = (side(left, "left"), side(right, "right"));
        let comparator = node.require(is, OWNER, "is").and_then(Comparator::read);
        let text = name.and_then(Node::name).map_or(format!("constraint {number}"), str::to_owned);
        if !slugs.insert(slug(&text)) {
            let message = format!("another constraint or set has the name `{text}`");
            name.unwrap_or(node).error(message, "rename one; the ids of tests are made of it");
        }
        let (sides, comparator) = ([sides.0?, sides.1?], comparator?);
        if comparator.is_empty() {
            is?.warn("no scenario can satisfy this constraint", "list a relation between sets");
        }
        let [a, b] = sides.each_ref().map(|side| side.select.len());
        if a != b {
            let message = format!("the left side has arity {a}, and the right side {b}");
            return right?.refuse(message, "select as many variables on each side");
        }
        Some(Constraint { name: text, comparator, sides })
    };
    few(listed, Node::items)?
        .into_iter()
        .zip(1..)
        .map(read)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

fn side(node: Node, predicates: &[Predicate]) -> Option<Selection> {
    if node.is_map() {
        return selection(node, predicates);
    }
    if let [only] = &clause(node, predicates)?.concat()[..]
        && let Some((predicate, states)) = only.tested().filter(|_| only.variables.is_empty())
    {
        return at(node, Selection::plain(predicate, states, predicates[predicate].arity));
    }
    node.mismatch("a set", "write a name such as `warm+`, or a map with `select` and `exists`")
}

fn select(expression: Node) -> Option<Vec<String>> {
    if expression.get("stub").is_some() {
        let help = "declare it under `sets`, and write its name here";
        return expression.refuse("a stub needs a name, by which scenarios list its members", help);
    }
    let Some(node) = expression.get("select") else {
        return expression.refuse("a set expression needs `select`", "add one such as `select: X`");
    };
    let variables = at(node, condition::parse_variables(&node.names().join(", ")))?;
    if variables.len() > MOST_ARITY {
        return node.refuse(format!("this has more than {MOST_ARITY} variables"), "select fewer");
    }
    Some(variables)
}

fn selection(node: Node, predicates: &[Predicate]) -> Option<Selection> {
    let errors = node.document().error_count();
    let select = select(node)?;
    let keys = ["select", "exists", "not_exists", "given", "important", "description"];
    let [_, exists, not_exists, given, important, _] = node.fields("a set expression", keys);
    let bound = |node: Node| {
        let clause = clause(node, predicates)?;
        if clause.iter().flatten().any(|condition| condition.variables.is_empty()) {
            return node.refuse("a condition here has no variables", "write it like `warm+(Y)`");
        }
        Some(clause)
    };
    let conjunction = |node: Node, clause: Option<Clause<String>>| match &clause?[..] {
        [only] => Some(only.clone()),
        _ => node.refuse(format!("{} takes no `or`", node.label()), "make that a named set"),
    };
    let written = Written {
        select,
        exists: exists.and_then(bound).unwrap_or_else(|| vec![Vec::new()]),
        not_exists: not_exists.and_then(bound).unwrap_or_default(),
        given: given.and_then(|it| conjunction(it, bound(it))).unwrap_or_default(),
        important: important
            .and_then(|it| conjunction(it, clause(it, predicates)))
            .unwrap_or_default(),
    };
    if node.document().error_count() > errors {
        return None;
    }
    let selection = at(node, Selection::new(written))?;
    let written = &selection.written;
    for (node, clause) in [(exists, &written.exists), (not_exists, &written.not_exists)] {
        node.into_iter().for_each(|node| doubt_given(node, clause, written));
    }
    Some(selection)
}

/// `not exists: warm-(Z)` beside `given: light(Y)` is lawful, but hardly what was meant.
fn doubt_given(node: Node, clause: &Clause<String>, written: &Written) {
    let (own, given) = (written.locals(clause), written.locals(&vec![written.given.clone()]));
    let is_related = own.iter().any(|a| given.iter().any(|b| stem(a) == stem(b)));
    if let (Some(own), Some(given), false) = (own.first(), given.first(), is_related) {
        let message = format!("`given` speaks of `{given}`, so it says nothing of `{own}`");
        node.warn(message, format!("if it should, write `{given}` or `{given}'` for `{own}`"));
    }
}

/// The items of a list are joined first, since `[in(Y, R)]` is two items to YAML.
fn clause(node: Node, predicates: &[Predicate]) -> Option<Clause<String>> {
    let parts: Vec<_> = node.one_or_more().map(Node::name).collect::<Option<_>>()?;
    if parts.is_empty() {
        return node.refuse(format!("{} is empty", node.label()), "fill it in, or remove it");
    }
    let clause = at(node, condition::parse(&parts.join(", "), predicates))?;
    if parts.len() > 1 && clause.len() > 1 {
        let help = "write it as one text, in which `and` binds more tightly";
        return node.refuse("`or` in a list of conditions could be read in two ways", help);
    }
    Some(clause)
}
