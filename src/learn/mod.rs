//! Models from usage logs, and how they hold up against sessions that they have not seen.

mod backtest;
mod captures;
mod cases;
mod defaults;
mod edit;
mod estimate;
mod header;
mod holdout;
mod impacts;
mod limits;
pub(crate) mod logs;
mod old;
mod position;
mod size;
mod tally;
mod unseen;

pub(crate) use self::backtest::{Backtest, Missing};
pub(crate) use self::cases::{is_untouched_suite, suite};
use self::edit::Editor;
use self::estimate::Estimate;
pub(crate) use self::header::is_untouched;
pub(crate) use self::holdout::{Holdout, Trial};
pub(crate) use self::impacts::Impacts;
pub(crate) use self::old::OldModel;
use self::tally::Tally;
use crate::base::diagnostic::{Diagnostic, Error, counted, some_of};
use crate::base::format::Syntax;
use crate::learn::logs::Log;
use crate::model::Model;
use crate::model::write::{ModelFile, set_key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A state model whose state is this many last events.
    Order(usize),
    /// A tree of the sessions' beginnings.
    Tree,
}

impl Shape {
    /// An update keeps the shape of its model. A new model has order 1 unless another is `asked`.
    pub fn choose(asked: Option<Self>, old: Option<&OldModel>) -> Result<Self, Diagnostic> {
        match (asked, old.map(OldModel::shape)) {
            (Some(asked), Some(shape)) if asked != shape => {
                let error = Diagnostic::error(match shape {
                    Self::Tree => "the model is a tree, and an update keeps it so".into(),
                    Self::Order(order) => {
                        format!("the model has order {order}, which an update keeps")
                    }
                });
                Err(error.with_help("leave out `--order` and `--tree`, or learn a new model"))
            }
            (asked, shape) => Ok(asked.or(shape).unwrap_or(Self::Order(1))),
        }
    }
}

pub(crate) struct LearnOptions<'r> {
    pub name: &'r str,
    pub shape: Shape,
    pub min_count: u64,
    pub impacts: &'r Impacts,
    pub old: Option<&'r OldModel>,
    pub syntax: Syntax,
}

pub(crate) struct Learned {
    /// The file, and the model that it reads as.
    pub text: String,
    pub model: Model,
    pub shape: Shape,
    pub sessions: usize,
    /// The length that 95% of the sessions keep within.
    pub usual_length: u32,
    /// How many transitions `min_count` folded into unknown classes.
    pub folded: usize,
    /// In an update: how many events are new, and the ids of those that no session took.
    pub changes: Option<(usize, Vec<String>)>,
    pub warnings: Vec<Diagnostic>,
}

/// Learns from the sessions that `includes` takes by their number, which must be at least one.
pub(crate) fn learn(
    log: &Log,
    includes: impl Fn(usize) -> bool,
    options: &LearnOptions,
) -> Result<Learned, Error> {
    options.old.map_or(Ok(()), |old| old.check_log(log))?;
    let old = options.old.map(|old| &old.model);
    if old.is_none() {
        size::foresee(log, &includes, options)?;
    }
    let mut tally = Tally::new(log, options.shape, old);
    tally.count(includes)?;
    let sizes = old.map_or((0, 0), |model| (model.states().len(), model.events().len()));
    let estimate = Estimate::new(&tally, options.min_count, sizes);
    size::check(&tally, &estimate, options.min_count)?;
    let (sessions, usual_length) =
        (tally.lengths.len(), estimate::usual_length(&mut tally.lengths));

    let mut file =
        options.old.map_or_else(|| ModelFile::new(Some(options.name)), |old| old.file.clone());
    if let Some(columns) = log.sessions_by().filter(|_| old.is_none()) {
        set_key(&mut file.data, "sessions_by", columns);
    }
    let defaults = defaults::of_new_events(&tally, &estimate, old);
    let mut editor = Editor::new(&tally, &estimate, old, std::mem::take(&mut file.data));
    editor.taken_names = defaults.iter().map(|it| it.0).collect();
    editor.fill_events(options.impacts);
    let mut warnings = options.impacts.warnings(log);
    warnings.extend(tally.warnings());
    let help = "an event without a stake weighs next to nothing; give it an `impact`";
    warnings.extend(warn_of_events(&mut editor.without_stake, "no impact is given for", help));
    let help = "remove it there to take the new impact";
    let remark = "the model keeps its own stake for";
    warnings.extend(warn_of_events(&mut editor.overruled, remark, help));
    file.data = match options.shape {
        Shape::Tree => editor.into_tree(),
        Shape::Order(_) => editor.into_state_model(),
    };
    defaults::add(&mut file.data, defaults);
    let to_model = |file: &ModelFile| file.to_model("the learned model", options.syntax);
    let depth = match old.is_some_and(Model::is_guarded) {
        true => limits::guarded_depth(&to_model(&file)?),
        false => estimate.depth,
    };
    warnings.extend(limits::set(&mut file.data, &tally, usual_length, depth, old));
    let model = to_model(&file)?;
    let text = header::text(file, options.syntax, options.name, sessions, old.is_none());
    let changes = old.map(|model| {
        let is_unseen =
            |&id: &_| !model.event(id).unknown && tally.transitions[id.index()].count == 0;
        let unseen = model.events().filter(is_unseen).map(|id| model.event_id(id).into_owned());
        (estimate.event_count() - sizes.1, unseen.collect())
    });
    let (shape, folded) = (options.shape, estimate.folded);
    Ok(Learned { text, model, shape, sessions, usual_length, folded, changes, warnings })
}

fn warn_of_events(events: &mut Vec<&str>, remark: &str, help: &str) -> Option<Diagnostic> {
    events.sort_unstable();
    events.dedup();
    let (count, names) = (counted(events.len(), "event"), some_of(&*events, events.len()));
    let warning = Diagnostic::warning(format!("{remark} {count}: {names}"));
    (!events.is_empty()).then(|| warning.with_help(help))
}
