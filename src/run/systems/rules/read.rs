//! The schema of rule bases.

use super::base::RuleBase;
use super::build::Builder;
use super::covering::{Relation, Thresholds};
use super::score::Points;
use super::source::{Action, Input, Rule};
use crate::base::diagnostic::Error;
use crate::base::expr::{self, Expr};
use crate::base::format::number::to_f64;
use crate::base::format::{Document, Node, fields, keys};
use crate::suite::script::{InputType, State};

impl RuleBase {
    pub fn from_document(document: Document) -> Result<Self, Error> {
        let base = read(document.root());
        Ok(document.finish(base)?.0)
    }
}

fn read(file: Node) -> Option<RuleBase> {
    const OWNER: &str = "a rule base";
    if file.get("rules").or(file.get("inputs")).is_none() {
        return file.refuse("this is not a rule base", "one has `inputs`, `solutions` and `rules`");
    }
    file.require_known_version()?;
    fields!(file, OWNER => _version, name, description, dialect, inputs, solutions, groups, ask, rules);
    description.map(Node::text);
    let mut builder = Builder::default();
    if dialect.and_then(|node| node.choice(&[("d3web", ())])).is_some() {
        builder.follow_d3web();
    }
    for (name, node) in file.require(inputs, OWNER, "inputs")?.entries() {
        read_input(node).and_then(|input| node.key().check(builder.input(name, input)));
    }
    solutions.into_iter().for_each(|node| read_solutions(node, &mut builder));
    let groups: Vec<_> = groups.into_iter().flat_map(Node::entries).collect();
    for &(name, node) in &groups {
        let members = node.names().into_iter().map(Into::into).collect();
        node.key().check(builder.group(name, members));
    }
    // Every rule that uses a faulty declaration would get a misleading error of its own.
    if file.document().error_count() > 0 {
        return None;
    }
    for (name, node) in groups {
        node.key().check(builder.questions(name));
    }
    ask.inspect(|_| builder.open_with_nothing());
    for node in ask.into_iter().flat_map(Node::one_or_more) {
        node.name().and_then(|name| node.check(builder.open_with(name)));
    }
    for node in file.require(rules, OWNER, "rules")?.items() {
        read_rule(node, &mut builder);
    }
    Some(builder.finish(name.and_then(Node::name).map(str::to_owned)))
}

keys! {
    struct InputKeys { kind = "type", values, min, max, description }
}

/// A list of values, the name of a type, or a map.
fn read_input(node: Node) -> Option<Input> {
    let InputKeys { kind, values, min, max, description } = match () {
        () if node.is_map() => node.fields("an input"),
        () if node.is_list() => InputKeys { values: Some(node), ..InputKeys::default() },
        () => InputKeys { kind: Some(node), ..InputKeys::default() },
    };
    description.map(Node::text);
    Some(Input {
        kind: match kind {
            Some(kind) => kind.choice(&InputType::NAMES)?,
            None if min.or(max).is_some() => InputType::Numeric,
            None => InputType::OneChoice,
        },
        values: values.into_iter().flat_map(Node::names).map(str::to_owned).collect(),
        min: min.and_then(Node::float),
        max: max.and_then(Node::float),
    })
}

fn read_solutions(node: Node, builder: &mut Builder) {
    if !node.is_map() {
        for node in node.one_or_more() {
            node.name().and_then(|name| node.check(builder.solution(name, 1.0)));
        }
        return;
    }
    let mut coverings = Vec::new();
    for (name, node) in node.entries() {
        fields!(node, "a solution" => apriori, covering, description);
        coverings.extend(covering.map(|node| (name, node)));
        description.map(Node::text);
        // Reading a decimal bounds the value, so that no score overflows. The float keeps all its
        // digits.
        let apriori = apriori.and_then(|node| node.decimal().and(node.float()));
        node.key().check(builder.solution(name, apriori.unwrap_or(1.0)));
    }
    for (name, node) in coverings {
        fields!(node, "`covering`" => established, suggested, support);
        let usual = Thresholds::default();
        let read = |node: Option<Node>, usual| node.and_then(read_weight).unwrap_or(usual);
        let thresholds = Thresholds {
            established: read(established, usual.established),
            suggested: read(suggested, usual.suggested),
            support: read(support, usual.support),
        };
        node.check(builder.thresholds(name, thresholds));
    }
}

/// Reading a decimal bounds the value. The float keeps all its digits.
fn read_weight(node: Node) -> Option<f64> {
    node.amount().and(node.float())
}

fn read_rule(node: Node, builder: &mut Builder) -> Option<()> {
    let errors = node.document().error_count();
    fields!(node, "a rule" =>
        id, description, condition = "if", exception = "unless", score, rate, explains, requires, set, ask,
    );
    description.map(Node::text);
    let [condition, exception] = [node.require(condition, "a rule", "if"), exception].map(|node| {
        let expr = read_expr(node?)?;
        node?.check(builder.condition(&expr)).and(Some(expr))
    });
    let mut actions = Vec::new();
    let mut add = |place, action: Option<Action>| actions.extend(action.map(|it| (place, it)));
    for (name, node) in score.into_iter().flat_map(Node::entries) {
        add(node.key(), read_points(node).map(|points| Action::Score(name.into(), points)));
    }
    for (name, node) in rate.into_iter().flat_map(Node::entries) {
        add(node.key(), node.choice(&State::NAMES).map(|state| Action::Rate(name.into(), state)));
    }
    for (relations, is_required) in [(explains, false), (requires, true)] {
        for (name, node) in relations.into_iter().flat_map(Node::entries) {
            let relation = read_weight(node).map(|weight| Relation { weight, is_required });
            add(node.key(), relation.map(|relation| Action::Cover(name.into(), relation)));
        }
    }
    for (name, node) in set.into_iter().flat_map(Node::entries) {
        for (place, value) in read_values(name, node, builder) {
            add(place, value.map(|value| Action::Set(name.into(), value)));
        }
    }
    for node in ask.into_iter().flat_map(Node::one_or_more) {
        add(node, node.name().map(|name| Action::Ask(name.into())));
    }
    let sound =
        |(place, action): (Node, Action)| place.check(builder.action(&action)).and(Some(action));
    let actions: Vec<_> = actions.into_iter().filter_map(sound).collect();
    if node.document().error_count() > errors {
        return None;
    }
    if actions.is_empty() {
        return node
            .refuse("this rule does nothing", "add `score`, `rate`, `explains`, `set` or `ask`");
    }
    let rule = Rule { condition: condition?, exception, actions };
    id.unwrap_or(node).check(builder.rule(id.and_then(Node::name), rule))
}

fn read_expr(node: Node) -> Option<Expr> {
    node.check(expr::parse(node.text()?))
}

fn read_points(node: Node) -> Option<Points> {
    const HELP: &str =
        "write P1 to P7, N1 to N7, or a number up to a million with up to six decimals";
    let points = match node.name()? {
        name if name.starts_with(char::is_alphabetic) => Points::named(name),
        _ => Points::of(to_f64(node.decimal()?)),
    };
    points.or_else(|| node.mismatch("a score", HELP))
}

/// The values that a rule sets `input` to: literal texts for a choice, a text or a date, and an expression for any
/// other input.
fn read_values<'d>(
    input: &str,
    node: Node<'d>,
    builder: &Builder,
) -> Vec<(Node<'d>, Option<Expr>)> {
    let text = |node: Node<'d>| (node, node.name().map(|name| Expr::Text(name.into())));
    match node.key().check(builder.type_of(input)) {
        Some(InputType::MultipleChoice) if node.is_list() => node.items().map(text).collect(),
        Some(InputType::Numeric | InputType::YesNo) => vec![(node, read_expr(node))],
        Some(_) => vec![text(node)],
        None => Vec::new(),
    }
}
