//! The schema of suite files.

use std::borrow::Cow;
use std::path::Path;

use foldhash::HashSet;
use serde::Serialize;

use super::cases::{Case, Step, Suite};
use super::consistency::conflicts;
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::files;
use crate::base::fingerprint::Fingerprint;
use crate::base::format::{self, Document, Node, Syntax, fields, keys};
use crate::base::overwrite::Output;
use crate::base::text::read_text;
use crate::suite::script::{self, Checks, Findings, Names, Script, ScriptKeys, Similarity};

#[derive(Serialize)]
struct SuiteFile<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    measure: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strength: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    planned: Option<Fingerprint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    similarity: Option<&'a Similarity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    always: Option<&'a Checks>,
    cases: Cow<'a, [Case]>,
}

impl Suite {
    /// Reads a suite file, as JSON if its name ends with `.json` and otherwise as YAML.
    ///
    /// # Errors
    /// Every mistake in the file, each with its line and column.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_document(Document::load(path.as_ref())?, path.as_ref())
    }

    /// Writes the suite, as YAML or JSON by the file's extension.
    ///
    /// # Errors
    /// If the file cannot be written; an older file is then left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.write_to(&mut Output::claim(path.as_ref())?)?)
    }

    pub(crate) fn write_to(&self, output: &mut Output) -> Result<(), Diagnostic> {
        output.save(&self.file_at(output.path()))
    }

    /// Sets the suite in `output` aside if this one, its successor, lacks some of its cases.
    pub(crate) fn keep_older(&self, output: &Output) -> Result<Option<Diagnostic>, Diagnostic> {
        let Ok(older) = Self::load(output.path()) else { return Ok(None) };
        let kept: HashSet<_> = self.case_ids().collect();
        let dropped = older.case_ids().filter(|id| !kept.contains(id)).count();
        set_aside(output, dropped, &older.file_at(output.path()))
    }

    /// What a file at `path` would hold.
    pub(crate) fn file_at(&self, path: &Path) -> impl Serialize + use<'_> {
        self.file(self.model.as_deref().map(|model| relative(model, path)))
    }

    pub(crate) fn from_document(document: Document, path: &Path) -> Result<Self, Error> {
        let suite = read(document.root(), path.parent().unwrap_or(path));
        let (suite, conflicts) = document.finish(suite)?;
        Ok(Self { conflicts, ..suite })
    }

    /// Whether the file holds just what `plan` wrote: no edit to a step or to the cases, and no comment.
    pub(crate) fn is_untouched_plan(path: &Path) -> bool {
        Self::is_untouched(path, |suite| {
            suite.similarity.is_none() && suite.cases.iter().all(Case::is_untouched_plan)
        })
    }

    /// Whether the file has the cases that `plan` listed and no comment, and its content `is_known`.
    pub(crate) fn is_untouched(path: &Path, is_known: impl Fn(&Self) -> bool) -> bool {
        let compare = || {
            let (text, syntax) = (read_text(path).ok()?, Syntax::of(path)?);
            let document = Document::parse(String::new(), text.clone(), syntax).ok()?;
            let model = document.root().get("model").and_then(Node::text).map(str::to_owned);
            let suite = Self::from_document(document, path).ok()?;
            Some(
                format::is_written_as(&suite.file(model), &text, syntax)
                    && suite.description.is_none()
                    && suite.planned == Some(suite.ids_fingerprint())
                    && is_known(&suite),
            )
        };
        compare().unwrap_or(false)
    }

    fn file(&self, model: Option<String>) -> SuiteFile<'_> {
        let (name, description) = (self.name.as_deref(), self.description.as_deref());
        // What every step has as `always` is written once.
        let first = self.steps().next().and_then(|step| step.script.checks.always.first());
        let always = first
            .filter(|&it| self.steps().all(|step| step.script.checks.always.first() == Some(it)));
        let mut cases = Cow::from(&self.cases);
        if always.is_some() {
            let steps = cases.to_mut().iter_mut().flat_map(|case| &mut case.steps);
            steps.for_each(|step| _ = step.script.checks.always.remove(0));
        }
        SuiteFile {
            name,
            description,
            model,
            measure: self.measure.as_deref(),
            strength: self.strength,
            planned: self.planned,
            similarity: self.similarity.as_ref(),
            always: always.map(|it| &**it),
            cases,
        }
    }
}

/// Before a file with `dropped` cases that its successor lacks is replaced, saves its `content`
/// under a free name: the natural second round, to the same names, would otherwise lose the first.
pub(crate) fn set_aside(
    output: &Output,
    dropped: usize,
    content: &impl Serialize,
) -> Result<Option<Diagnostic>, Diagnostic> {
    if dropped == 0 {
        return Ok(None);
    }
    let syntax = Syntax::for_writing(output.path())?;
    let copy = output.write_beside(&|out| format::write(out, content, syntax))?;
    let (path, copy, cases) = (output.path().display(), copy.display(), counted(dropped, "case"));
    let warning =
        format!("the old {path} had {cases} that the new one lacks, and is kept as {copy}");
    let help = "delete that copy, or pass it as evidence too if its cases still count";
    Ok(Some(Diagnostic::warning(warning).with_help(help)))
}

/// The way from a suite to its model, with `/` on every system.
fn relative(model: &Path, suite: &Path) -> String {
    let model = files::resolved(model);
    let path = pathdiff::diff_paths(&model, files::resolved(files::folder_of(suite)));
    path.unwrap_or(model).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn read(file: Node, folder: &Path) -> Option<Suite> {
    const SHAPE: &str = "a suite has `cases`, each with `steps`; `scentree plan` writes one";
    if file.get("started").is_some() {
        return file.refuse("this is not a suite, but the results of a run", SHAPE);
    }
    if !file.is_map() || file.get("root").or(file.get("states")).is_some() {
        return file.refuse("this is not a suite", SHAPE);
    }
    file.require_known_version()?;
    fields!(file, "a suite" =>
        _version, name, description, model, measure, strength, planned, similarity, always, cases,
    );
    let always = Checks::read_always(always);
    let (mut ids, mut names) = (HashSet::default(), Names::default());
    let read_unique = |(index, node): (usize, Node)| {
        let mut case = read_case(node, index, &mut names);
        for checks in case.steps.iter_mut().map(|step| &mut step.script.checks) {
            let own = std::mem::replace(&mut checks.always, always.clone());
            checks.add_always(&own);
        }
        if !ids.insert(case.id.clone()) {
            let message = format!("two cases have the id `{}`", case.id);
            node.get("id").unwrap_or(node).error(message, "choose another id for one");
        }
        case
    };
    let listed = file.require(cases, "a suite", "cases")?;
    let cases: Vec<_> = listed.items().enumerate().map(read_unique).collect();
    if file.document().error_count() == 0 {
        warn_of_conflicts(&cases, listed);
    }
    Some(Suite {
        name: name.and_then(Node::name).map(str::to_owned),
        description: description.and_then(Node::text).map(str::to_owned),
        model: model.and_then(Node::name).map(|model| folder.join(model)),
        measure: measure.and_then(Node::name).map(str::to_owned),
        strength: strength.and_then(|node| node.whole(3)).map(|it| it as usize),
        planned: planned.and_then(Fingerprint::read),
        similarity: similarity.and_then(Similarity::read),
        cases,
        conflicts: Vec::new(),
    })
}

fn warn_of_conflicts(cases: &[Case], listed: Node) {
    let places: Vec<_> = listed.items().collect();
    for conflict in conflicts(cases) {
        let place = places[conflict.later];
        let expect =
            place.get("steps").and_then(|steps| steps.items().nth(conflict.step)?.get("expect"));
        let warning = conflict.warning(cases);
        expect.unwrap_or(place).warn(warning.message(), warning.help().unwrap_or_default());
    }
}

fn read_case(node: Node, index: usize, names: &mut Names) -> Case {
    fields!(node, "a case" => id, description, planned, steps);
    let steps = node.require(steps, "a case", "steps");
    if let Some(steps) = steps.filter(|steps| steps.items().len() == 0 && steps.scalar().is_none())
    {
        steps.error("this case has no steps", "list at least one, or remove the case");
    }
    let read_step = |node: Node| Step::read(node.fields("a step"), names);
    Case {
        id: id.and_then(Node::name).map_or_else(|| format!("case-{}", index + 1), str::to_owned),
        description: description.and_then(Node::text).map(str::to_owned),
        planned: planned.and_then(Fingerprint::read),
        steps: steps.into_iter().flat_map(Node::items).map(read_step).collect(),
    }
}

keys! {
    pub(crate) struct StepKeys {
        event, id, description, members, pass_rate, unreviewed, always; script: ScriptKeys,
    }
}

impl Step {
    pub fn read(keys: StepKeys, names: &mut Names) -> Self {
        let StepKeys { event, id, description, members, pass_rate, unreviewed, always, script } =
            keys;
        let mut script = Script::read(script, names);
        script.checks.always = Checks::read_always(always);
        let members = members.map_or(Vec::new(), |node| step_members(node, &mut script.findings));
        Self {
            event: event.and_then(Node::name).map(str::to_owned),
            id: id.and_then(Node::name).map(str::to_owned),
            description: description.and_then(Node::text).map(str::to_owned),
            script,
            members,
            pass_rate: pass_rate.and_then(read_pass_rate),
            unreviewed: unreviewed.and_then(Node::flag).unwrap_or(false),
            alone: false,
        }
    }
}

pub(crate) fn read_pass_rate(node: Node) -> Option<f64> {
    match format::number::to_f64(node.share()?) {
        0.0 => node.mismatch("above 0", "write the share of repeats that must pass, such as 95%"),
        rate => Some(rate),
    }
}

/// `findings` are shared by the members, unless they only repeat the first, as in a planned step.
fn step_members(node: Node, findings: &mut Findings) -> Vec<Findings> {
    let members = script::read_members(node, &Findings::new());
    if members.first() == Some(findings) { members } else { script::read_class(node, findings) }
}
