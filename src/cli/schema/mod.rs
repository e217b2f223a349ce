//! `scentree schema`

use serde_json::{Map, Value, json};

use super::console;
use super::exit::{Exit, Outcome};
use crate::base::format::{Document, Syntax};

const DEFINITIONS: &[&str] = &[include_str!("definitions.yaml"), crate::methods::goals::SCHEMAS];

#[rustfmt::skip]
const KINDS: [&str; 12] = [
    "model", "suite", "results", "review", "rules", "background", "goals", "template", "boundary",
    "scenario", "network", "project",
];

/// Print the JSON Schema of a kind of file, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:
  scentree schema model > model.schema.json

Then start the model with this line, which most editors' YAML support reads:
  # yaml-language-server: $schema=model.schema.json")]
pub(super) struct Args {
    /// The kind of file
    #[arg(default_value = "model", ignore_case = true, value_parser = KINDS)]
    kind: String,
}

pub(super) fn execute(args: &Args) -> Outcome {
    let all = Document::parse("schemas".into(), DEFINITIONS.concat(), Syntax::Yaml)?.root().json();
    let kind = args.kind.to_lowercase();
    let mut schema = all[&kind].clone();
    let (mut definitions, mut needed) = (Map::new(), Vec::new());
    expand(&mut schema, &mut needed);
    while let Some(name) = needed.pop() {
        if !definitions.contains_key(&name) {
            let mut definition = all[&name].clone();
            expand(&mut definition, &mut needed);
            definitions.insert(name, definition);
        }
    }
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!(format!("scentree {kind}"));
    schema["type"] = json!("object");
    schema["definitions"] = definitions.into();
    console::print_line(format!("{schema:#}"))?;
    Ok(Exit::Done)
}

/// Spells out each `shape` and `$ref`, and notes the definitions that are referred to.
fn expand(schema: &mut Value, needed: &mut Vec<String>) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(|item| expand(item, needed)),
        Value::Object(keys) => {
            keys.values_mut().for_each(|value| expand(value, needed));
            if let Some(shape) = keys.shift_remove("shape") {
                // A key without a value, such as a last state, is null to YAML.
                keys.insert("type".into(), json!(["object", "null"]));
                keys.insert("properties".into(), shape);
                keys.insert("additionalProperties".into(), json!(false));
            }
            if let Some(Value::String(name)) = keys.shift_remove("$ref") {
                // Draft 7 ignores whatever stands beside a `$ref`.
                keys.insert("allOf".into(), json!([{"$ref": format!("#/definitions/{name}")}]));
                needed.push(name);
            }
        }
        _ => {}
    }
}
