//! Public GraphWalker and AltWalker models.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use roxmltree::Node;
use serde_json::{Value, json};

use crate::Test;
use crate::support::{Folder, Ran, assert_near};

pub const TESTS: &[Test] = &[
    ("every_graphwalker_model_is_covered_by_its_plan", every_model_is_covered),
    ("a_graphwalker_file_without_a_start_is_refused", a_file_without_a_start_is_refused),
    ("superlarge_is_covered_in_1820_steps", superlarge_is_covered_in_1820_steps),
    ("planned_cases_can_be_walked_in_the_source_files", planned_cases_can_be_walked),
];

/// The files of each model, and how many edges it has that are not blocked.
const MODELS: [(&[&str], usize); 11] = [
    (&["aw-ecommerce-checkout.json", "aw-ecommerce-navigation.json"], 17),
    (&["gw-blocked.json"], 7),
    (&["gw-login.json"], 9),
    (&["gw-petclinic.json"], 25),
    (&["gw-uc01-comment-header.json"], 12),
    (&["gw-superlarge.json"], 1_550),
    (&["yed-blocked-vertex.graphml"], 2),
    (&["yed-login-weights.graphml"], 9),
    (&["yed-login.graphml"], 9),
    (&["yed-shared-model-a.graphml", "yed-shared-model-b.graphml"], 7),
    (&["yed-shoppingcart-reqtags.graphml"], 11),
];

fn import(corpus: &Path, files: &[&str]) -> (Folder, Ran) {
    let folder = Folder::new();
    files.iter().for_each(|file| folder.copy(&corpus.join("graphwalker").join(file), file));
    let ran = folder.run_with("import -o model.json", files);
    (folder, ran)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn steps(plan: &Value) -> impl Iterator<Item = &Value> {
    list(&plan["cases"]).iter().flat_map(|case| list(&case["path"]))
}

fn every_model_is_covered(corpus: &Path) {
    for (files, edges) in MODELS {
        let plan = import(corpus, files).0.json("plan model.json --target max --time-limit 2s");
        assert_near(&plan["confidence"], 1.0);
        assert_eq!(steps(&plan).collect::<HashSet<_>>().len(), edges, "{files:?}");
    }
}

fn a_file_without_a_start_is_refused(corpus: &Path) {
    for file in ["aw-ecommerce-checkout.json", "yed-shared-model-b.graphml"] {
        import(corpus, &[file]).1.exits(2).says("no model has a start");
    }
}

fn superlarge_is_covered_in_1820_steps(corpus: &Path) {
    let (folder, _) = import(corpus, &["gw-superlarge.json"]);
    let plan = folder.json("plan model.json --must all --max-steps 100000");
    assert_eq!((steps(&plan).count(), &plan["status"]), (1_820, &json!("optimal")));
}

/// Walks each case through the files themselves, with an interpreter of its own.
fn planned_cases_can_be_walked(corpus: &Path) {
    for (files, _) in MODELS {
        let (folder, _) = import(corpus, files);
        let models = |file: &&str| {
            let text = fs::read_to_string(folder.path(file)).unwrap();
            if let Some(name) = file.strip_suffix(".graphml") {
                return vec![from_graphml(name, &text)];
            }
            let file: Value = serde_json::from_str(text.rsplit("*/").next().unwrap()).unwrap();
            list(&file["models"]).to_vec()
        };
        let models: Vec<_> = files.iter().flat_map(models).collect();
        let imported: Value = serde_json::from_str(&folder.read("model.json")).unwrap();
        let mut origins = HashMap::new();
        for (name, state) in imported["states"].as_object().unwrap() {
            for event in list(&state["events"]) {
                let default = json!(format!("{name}/{}", event["event"].as_str().unwrap()));
                origins.insert(event.get("id").cloned().unwrap_or(default), &event["origin"]);
            }
        }
        for request in ["--must all --max-steps 100000", "--target 70% --solver greedy"] {
            for case in list(&folder.json(&format!("plan model.json {request}"))["cases"]) {
                walk(&models, list(&case["path"]).iter().map(|id| origins[id]));
            }
        }
    }
}

/// A yEd file as GraphWalker's JSON, without what is blocked.
fn from_graphml(name: &str, text: &str) -> Value {
    let document = roxmltree::Document::parse(text).unwrap();
    let labelled = |tag| {
        let label = |element: Node| {
            let labels = element.descendants().filter(|it| it.tag_name().name().ends_with("Label"));
            labels.filter_map(|it| it.text()).collect::<String>()
        };
        let elements = document.descendants().filter(move |it| it.tag_name().name() == tag);
        elements.map(move |it| (it, label(it))).filter(|(_, label)| !label.contains("BLOCKED"))
    };
    let field = |pattern, label: &str| {
        Regex::new(pattern).unwrap().captures(label).map(|found| found[1].to_owned())
    };
    let vertex = |(node, label): (Node, String)| json!({"id": node.attribute("id"), "sharedState": field(r"SHARED:\s*(\w+)", &label)});
    let edge = |(edge, label): (Node, String)| {
        json!({
            "id": edge.attribute("id"),
            "sourceVertexId": edge.attribute("source"),
            "targetVertexId": edge.attribute("target"),
            "guard": field(r"\[(.*)\]", &label),
            "actions": Vec::from_iter(field("(?s)/(.*;)", &label)),
        })
    };
    let start = labelled("node").find(|(_, label)| label.trim() == "Start");
    let start = start.and_then(|(node, _)| node.attribute("id"));
    let first = labelled("edge").find(|(edge, _)| edge.attribute("source") == start);
    let actions = labelled("node").filter_map(|(_, label)| field("(?s)INIT:(.*;)", &label));
    json!({
        "name": name,
        "startElementId": first.map(|(edge, _)| edge.attribute("id")),
        "actions": actions.collect::<Value>(),
        "vertices": labelled("node").map(vertex).collect::<Value>(),
        "edges": labelled("edge").map(edge).collect::<Value>(),
    })
}

fn walk<'v>(models: &'v [Value], origins: impl Iterator<Item = &'v Value>) {
    // No two models of these files have a variable of one name.
    let mut variables = Variables::default();
    models.iter().for_each(|model| variables.run(&model["actions"]));
    let find = |all: &'v Value, id: &Value| list(all).iter().find(|it| it["id"] == *id).unwrap();
    let mut at: Option<&Value> = None;
    for origin in origins {
        let named = models.iter().find(|model| model["name"] == origin["model"]);
        let model = named.unwrap_or(&models[0]);
        let edge = find(&model["edges"], &origin["id"]);
        if let Some(at) = at {
            let source = find(&model["vertices"], &edge["sourceVertexId"]);
            let can_jump =
                at["sharedState"].is_string() && at["sharedState"] == source["sharedState"];
            assert!(std::ptr::eq(at, source) || can_jump, "{edge} does not leave {at}");
            assert!(edge["guard"].as_str().is_none_or(|it| variables.value(it) != 0), "{edge}");
        } else {
            assert_eq!(edge["id"], model["startElementId"]);
        }
        variables.run(&edge["actions"]);
        at = Some(find(&model["vertices"], &edge["targetVertexId"]));
    }
}

/// Just the JavaScript that these files use. Reading a variable that is not set panics.
#[derive(Default)]
struct Variables(HashMap<String, i64>);

impl Variables {
    fn run(&mut self, actions: &Value) {
        let statements = list(actions).iter().flat_map(|it| it.as_str().unwrap().split(';'));
        for statement in statements.map(str::trim).filter(|it| !it.is_empty()) {
            let (name, value) = match statement.strip_suffix("++") {
                Some(name) => (name, self.value(name) + 1),
                None => statement.split_once('=').map(|(a, b)| (a, self.value(b))).unwrap(),
            };
            self.0.insert(name.trim().to_owned(), value);
        }
    }

    fn value(&self, source: &str) -> i64 {
        let sides = |sign| source.split_once(sign).map(|(a, b)| (self.value(a), self.value(b)));
        let truth = sides("||").map(|(a, b)| a + b != 0);
        let truth = truth.or_else(|| sides("&&").map(|(a, b)| a * b != 0));
        let truth = truth.or_else(|| sides("<=").map(|(a, b)| a <= b));
        let truth = truth.or_else(|| sides(">").map(|(a, b)| a > b));
        match (truth, source.trim()) {
            (Some(truth), _) => truth.into(),
            (_, word @ ("true" | "false")) => (word == "true").into(),
            (_, word) if word.starts_with('!') => (self.value(&word[1..]) == 0).into(),
            (_, word) => word.parse().unwrap_or_else(|_| self.0[word]),
        }
    }
}
