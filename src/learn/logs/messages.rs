//! What one message of a transcript says: in OpenAI's chat and responses formats, or with
//! Anthropic's parts.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Speaker {
    User,
    Assistant,
    /// Instructions, the results of tools, and a model's reasoning.
    Other,
}

pub(super) struct Message<'m> {
    pub speaker: Speaker,
    pub text: String,
    pub intent: Option<&'m str>,
    /// The id, which may be empty, and the tool.
    pub calls: Vec<(&'m str, &'m str)>,
    /// The id of the call or else the tool, and what it answered.
    pub results: Vec<(&'m str, Value)>,
    /// The first role or kind of part that is not known.
    pub unknown: Option<&'m str>,
}

pub(super) fn is_from_user(message: &Value) -> bool {
    speaker(message) == Some(Speaker::User) && message.get("content").is_some()
}

pub(super) fn is_rasa_event(event: &Value) -> bool {
    event["event"] == "user" && event.get("parse_data").is_some()
        || event["event"] == "action" && event["name"] == "action_listen"
}

pub(super) fn intent(message: &Value) -> Option<&str> {
    let owners = [message, &message["parse_data"], &message["metadata"]];
    let names = owners.map(|it| it["intent"].as_str().or(it["intent"]["name"].as_str()));
    names.into_iter().flatten().map(str::trim).find(|name| !name.is_empty())
}

fn speaker(message: &Value) -> Option<Speaker> {
    match &*message["role"].as_str()?.trim().to_ascii_lowercase() {
        "user" | "human" => Some(Speaker::User),
        "assistant" | "ai" | "model" | "bot" | "agent" => Some(Speaker::Assistant),
        "system" | "developer" | "tool" | "function" => Some(Speaker::Other),
        _ => None,
    }
}

impl<'m> Message<'m> {
    pub fn read(value: &'m Value) -> Self {
        let (text, calls, results, unknown) = Default::default();
        let (known, role) = (speaker(value), value["role"].as_str());
        let speaker = known.unwrap_or(Speaker::Other);
        let mut message = Self { speaker, text, intent: intent(value), calls, results, unknown };
        match (known, role) {
            (None, Some(role)) => message.unknown = Some(role),
            // An item of the responses format has a part's keys, and no role.
            (None, None) => message.add_part(value),
            (Some(Speaker::Other), _) => {
                let call = text_in(value, &["tool_call_id", "name", "id"]);
                message.results.push((call, result(&value["content"])));
                // The call's id may be missing where the result has one.
                message.results.push((text_in(value, &["name"]), result(&value["content"])));
            }
            (Some(_), _) => {
                one_or_more(&value["content"]).iter().for_each(|part| message.add_part(part));
                let calls = [&value["tool_calls"], &value["function_call"]].map(one_or_more);
                calls.into_iter().flatten().for_each(|call| message.add_call(call));
            }
        }
        // Anthropic's format has the user carry the results of tools.
        if speaker == Speaker::User && !message.results.is_empty() {
            message.speaker = Speaker::Other;
        }
        message
    }

    fn add_part(&mut self, part: &'m Value) {
        match part["type"].as_str().unwrap_or_default() {
            "tool_use" | "function_call" | "custom_tool_call" => self.add_call(part),
            "tool_result" => {
                self.results.push((text_in(part, &["tool_use_id"]), result(&part["content"])))
            }
            "function_call_output" | "custom_tool_call_output" => {
                self.results.push((text_in(part, &["call_id"]), result(&part["output"])));
            }
            "thinking" | "redacted_thinking" | "reasoning" | "refusal" => {}
            kind => match part.as_str().or(part["text"].as_str()) {
                Some(text) => {
                    self.text.extend([if self.text.is_empty() { "" } else { "\n" }, text])
                }
                None => self.unknown = Some(if kind.is_empty() { "no type" } else { kind }),
            },
        }
    }

    fn add_call(&mut self, call: &'m Value) {
        let names = [&call["function"], &call["custom"], call].map(|it| text_in(it, &["name"]));
        match names.into_iter().find(|name| !name.is_empty()) {
            Some(name) => self.calls.push((text_in(call, &["call_id", "id"]), name)),
            None => self.unknown = Some("a call without a name"),
        }
    }
}

fn one_or_more(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// Under the first of the keys that has a text.
fn text_in<'v>(value: &'v Value, keys: &[&str]) -> &'v str {
    keys.iter().find_map(|key| value[key].as_str()).unwrap_or_default().trim()
}

/// A tool's answer, whose parts are joined if they are all texts.
fn result(content: &Value) -> Value {
    let texts = content.as_array().filter(|parts| !parts.is_empty());
    let texts =
        texts.and_then(|it| it.iter().map(|it| it["text"].as_str()).collect::<Option<Vec<_>>>());
    texts.map_or_else(|| content.clone(), |texts| texts.join("\n").into())
}
