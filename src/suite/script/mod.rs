//! What a step sends and checks. Models, suites and results all hold it.

mod call;
mod calls;
mod checks;
mod data;
mod inspection;
mod output;
mod pattern;
mod question;
mod rating;
mod request;
mod similarity;
mod solutions;
mod values;
mod wording;

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

pub(crate) use call::Call;
pub(crate) use calls::WantedCall;
pub(crate) use checks::{CheckKeys, Checks};
pub(crate) use inspection::{Inspection, Observed, Referral};
pub(crate) use output::OutputCheck;
pub(crate) use question::{InputType, Question, json_number};
pub use rating::Rating;
pub(crate) use rating::State;
pub(crate) use request::{METHODS, has_dot_segment, method_of};
pub(crate) use similarity::{Formula, Similarity};
pub(crate) use solutions::{Names, Solutions};
pub(crate) use values::{SESSION, Values, is_name, replace_names, rewrite_texts, text_of};

use crate::base::fingerprint::Fingerprint;
use crate::base::format::{Node, keys};

/// The inputs that a step gives the system, by name.
pub type Findings = Map<String, Value>;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Script {
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub findings: Findings,
    /// For an HTTP service, with its names not yet replaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Arc<Value>>,
    /// What each tool answers when an agent calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_results: Option<Arc<Value>>,
    #[serde(flatten)]
    pub checks: Checks,
}

keys! {
    pub(crate) struct ScriptKeys { findings, request, tool_results; checks: CheckKeys }
}

impl Script {
    pub fn read(keys: ScriptKeys, names: &mut Names) -> Self {
        let findings = keys.findings.map(read_findings).unwrap_or_default();
        Self {
            findings,
            request: checks::given(keys.request).and_then(request::read_request).map(Arc::new),
            tool_results: checks::given(keys.tool_results).and_then(read_map),
            checks: Checks::read(keys.checks, names),
        }
    }

    /// What it sends, without its checks.
    pub fn sent(&self) -> Self {
        Self { checks: Checks::default(), ..self.clone() }
    }

    /// What it sends, on one line.
    pub fn describe_sent(&self) -> Option<String> {
        let findings = (!self.findings.is_empty()).then(|| describe_findings(&self.findings));
        let request = self.request.as_deref().map(request::describe);
        let results = self.tool_results.as_ref().map(|it| format!("tool results {it}"));
        [findings, request, results].into_iter().flatten().reduce(|all, it| all + "; " + &it)
    }

    /// Each name that it, or one of its `members`, has in `{{…}}`. Those of `always` are left out,
    /// since it also holds before they have values.
    pub fn used_names(&self, members: &[Findings]) -> Vec<String> {
        let mut own = self.clone();
        own.checks.always.clear();
        let mut names = Vec::new();
        values::collect_names(&serde_json::json!([own, members]), &mut names);
        names
    }

    /// Whether a run or a person has a check by which the step can earn.
    pub fn has_check(&self) -> bool {
        self.checks.any()
    }

    pub fn has_automatic_check(&self) -> bool {
        self.checks.any_automatic()
    }

    /// Changes when what is sent or checked does, but not with the order of keys.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut canonical = self.clone();
        canonical.findings.sort_keys();
        canonical.findings.values_mut().for_each(Value::sort_all_objects);
        for sent in canonical.request.iter_mut().chain(&mut canonical.tool_results) {
            Arc::make_mut(sent).sort_all_objects();
        }
        Fingerprint::of_json(&canonical)
    }
}

fn read_map(node: Node) -> Option<Arc<Value>> {
    match node.is_map() {
        true => Some(node.json().into()),
        false => node.mismatch("a map", "write it as `key: value` pairs"),
    }
}

/// Does not change with the order of keys.
pub(crate) fn findings_fingerprint(findings: &Findings) -> Fingerprint {
    Script { findings: findings.clone(), ..Script::default() }.fingerprint()
}

pub(crate) fn read_findings(node: Node) -> Findings {
    let finding = |(name, value): (&str, Node)| {
        if value.is_blank() {
            let help = "inside `{…}` a comma ends the value, so put such a text in quotes; \
                        write `null` to send null";
            value.key().error(format!("the finding `{name}` has no value"), help);
        }
        (name.to_owned(), value.json())
    };
    if node.scalar().is_some_and(|text| !text.is_empty() && !text.contains(':')) && !node.is_null()
    {
        let help = "name each input, as in `{message: Hello}`";
        return node.mismatch("a map", help).unwrap_or_default();
    }
    node.entries().map(finding).collect()
}

/// Each member of a class, joined with the findings that are `shared`.
pub(crate) fn read_members(node: Node, shared: &Findings) -> Vec<Findings> {
    if node.is_list() && node.items().len() == 0 {
        node.error("`members` is empty", "list the findings of each member, or remove it");
    }
    node.items()
        .map(|member| shared.clone().into_iter().chain(read_findings(member)).collect())
        .collect()
}

/// The members of a class that share `findings`. A case sends the first member, so `findings`
/// become that member's.
pub(crate) fn read_class(node: Node, findings: &mut Findings) -> Vec<Findings> {
    let members = read_members(node, findings);
    *findings = members.first().cloned().unwrap_or_default();
    members
}

/// The name of the event that consists of these findings: `age = 3, fuel = diesel`.
pub(crate) fn name_findings(findings: &Findings) -> String {
    let mut pairs: Vec<_> =
        findings.iter().map(|(name, value)| format!("{name} = {}", plainly(value))).collect();
    pairs.sort();
    pairs.join(", ").trim_end().to_owned()
}

/// A value without JSON's quotes.
pub(crate) fn plainly(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => values.iter().map(plainly).collect::<Vec<_>>().join(" + "),
        value => value.to_string(),
    }
}

/// Findings on one line: `age = 3, message = "hello"`.
pub(crate) fn describe_findings(findings: &Findings) -> String {
    let pairs: Vec<_> = findings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    pairs.join(", ")
}
