//! The schema of model files.

mod captures;
mod chance;
mod defaults;
mod event;
mod ids;
mod origin;
mod states;
mod tree;
mod utility;
mod variables;

use std::path::Path;

use petgraph::graph::DiGraph;

use self::defaults::Defaults;
pub(crate) use self::event::{EventKeys, IMPACTS};
pub(crate) use self::tree::RootKeys;
use self::utility::Attributes;
use self::variables::EventLogic;
use super::costs::Costs;
use super::graph::Limits;
use super::graph::{EventId, Measure, Model, StateId};
use super::ids::IdHash;
use super::money::Money;
use super::texts::Span;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::format::number::to_f64;
use crate::base::format::{Document, Node, Syntax, fields};
use crate::suite::script::Checks;

/// Frequencies take a pass over the events for each step of the horizon.
pub(crate) const MAX_HORIZON: u32 = 100_000;

pub(crate) const IMPORT_FIRST: &str = "convert it with `scentree import FILE -o model.yaml`";

impl Model {
    /// Reads a model file, as JSON if its name ends with `.json` and otherwise as YAML.
    ///
    /// # Errors
    /// Every mistake in the file, each with its line and column.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("graphml")) {
            let error = Diagnostic::error("this is GraphML").with_help(IMPORT_FIRST);
            return Err(error.in_file(path.display()).into());
        }
        Self::from_document(Document::load(path)?, Some(path))
    }

    /// Reads a model from YAML text, which includes JSON.
    ///
    /// # Errors
    /// Every mistake in the text, each with its line and column.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::from_document(Document::parse("model".into(), text.into(), Syntax::Yaml)?, None)
    }

    pub(crate) fn from_document(document: Document, path: Option<&Path>) -> Result<Self, Error> {
        let model = read(document.root()).map(|reader| reader.model);
        let (model, warnings) = document.finish(model)?;
        Ok(Self { warnings, path: path.map(Path::to_owned), ..model })
    }
}

fn read(file: Node) -> Option<Reader> {
    const SHAPES: &str = "a tree has `root`, and a state model has `start` and `states`";
    if !file.is_map() {
        return file.refuse("this is not a model", SHAPES);
    }
    if file.get("cases").is_some() && file.get("root").or(file.get("states")).is_none() {
        return file
            .refuse("this is not a model: it has `cases`, as suites and results do", SHAPES);
    }
    if file.get("models").is_some() && file.get("root").or(file.get("states")).is_none() {
        return file.refuse("this is GraphWalker's form of model", IMPORT_FIRST);
    }
    file.require_known_version()?;
    fields!(file, "a model" =>
        _version, name, description, measure, strength, learning, cost, attributes, max_steps, horizon,
        cutoff, visits, root, nodes, start, states, variables, always, defaults, currency, sessions, fault_rate,
        sessions_by, checksum,
    );
    checksum.map(Node::text);
    description.map(Node::text);
    let is_tree = root.or(nodes).is_some();
    let usual = Limits::default();
    let money = Money::read([currency, sessions, fault_rate]);
    let model = Model {
        name: name.and_then(Node::name).map(str::to_owned),
        measure: measure.and_then(|node| node.choice(&Measure::NAMES)).unwrap_or(match is_tree {
            true => Measure::Importance,
            false => Measure::Risk,
        }),
        names_its_measure: measure.is_some(),
        strength: strength.and_then(|node| node.whole(3)).unwrap_or(1) as usize,
        learning: learning.and_then(Node::flag).unwrap_or(false),
        costs: Costs::read(file, cost, money.as_ref()),
        money,
        what_ifs: Vec::new(),
        sessions_by: sessions_by.and_then(Node::name).map(str::to_owned),
        limits: Limits {
            horizon: horizon.and_then(|node| node.whole(MAX_HORIZON)).unwrap_or(usual.horizon),
            cutoff: cutoff.and_then(Node::share).map_or(usual.cutoff, to_f64),
            visits: visits.and_then(|node| node.whole(u32::MAX)).unwrap_or(usual.visits),
        },
        max_steps: max_steps.and_then(|node| node.whole(u32::MAX)),
        is_tree,
        always: Checks::read_always(always),
        start: StateId::new(0),
        graph: DiGraph::new(),
        expansion: None,
        sample: None,
        origins: Default::default(),
        texts: Default::default(),
        ids: Default::default(),
        path: None,
        warnings: Vec::new(),
    };
    if let Some(currency) = currency.filter(|_| model.measure == Measure::Importance) {
        let message = "the measure is `importance`, whose weights are not money";
        currency.key().warn(message, "add `measure: risk`");
    }
    let (attributes, (places, written_ids, default_ids, effects)) =
        (Attributes::read(attributes, model.money.clone()), Default::default());
    let mut reader = Reader {
        model,
        attributes,
        defaults: Defaults::read(defaults),
        places,
        written_ids,
        default_ids,
        effects,
        has_word_for_money: false,
    };
    match (is_tree, start.or(states)) {
        (true, None) => {
            for key in [horizon, cutoff, visits].into_iter().flatten().map(Node::key) {
                let message = format!("`{}` has no effect on a tree", key.scalar()?);
                key.warn(message, "remove it; `max_steps` limits the length of a case");
            }
            event::refuse_keys([variables], "a tree", "only a state model has variables");
            reader.read_tree(file, root, nodes);
        }
        (false, Some(_)) => reader.read_states(file, start, states),
        (true, Some(extra)) => {
            return extra.key().refuse("a model is a tree or a state model, not both", SHAPES);
        }
        (false, None) => return file.refuse("the model has no events", SHAPES),
    }
    reader.index_default_ids();
    reader.warn_of_unused_defaults();
    reader.apply_always();
    reader.read_variables(file, variables.filter(|_| !is_tree));
    Some(reader)
}

/// A model under construction. A value with a mistake gets a stand-in, so that reading goes on.
struct Reader<'d> {
    model: Model,
    attributes: Attributes<'d>,
    defaults: Defaults<'d>,
    /// Where each event stands in the file.
    places: Vec<Node<'d>>,
    written_ids: Vec<Option<Span>>,
    default_ids: Vec<(IdHash, EventId)>,
    /// Only for the events that have a guard or actions.
    effects: Vec<EventLogic<'d>>,
    /// Whether an impact such as `high` was met in a model with a currency.
    has_word_for_money: bool,
}
