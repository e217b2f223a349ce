//! A language model behind an OpenAI-compatible chat-completions endpoint. scentree keeps the
//! history, and plays the tools.

mod completion;
mod setup;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use self::completion::Completion;
pub(crate) use self::setup::load_chat_setup;
use super::client::{Client, Response};
use crate::base::diagnostic::{Diagnostic, did_you_mean};
use crate::run::system::{Fault, Reply, Request, SystemError};
use crate::suite::Suite;
use crate::suite::script::{Checks, text_of};

/// How often one step answers calls of tools.
const MAX_ROUNDS: usize = 10;
/// An endpoint refuses a history in which a call has no answer.
const NO_RESULT: &str = "The tool gave no result.";

#[derive(Clone, Default)]
pub(super) struct Chat {
    pub setup: Arc<Map<String, Value>>,
    pub history: Vec<Value>,
}

/// The endpoint's path, given its own, or that of its base.
pub(super) fn endpoint(path: &str) -> String {
    match path.trim_end_matches('/') {
        "" => "/v1/chat/completions".into(),
        base if base.ends_with("/v1") => format!("{base}/chat/completions"),
        _ => path.into(),
    }
}

impl Chat {
    pub fn step(&mut self, client: &mut Client, request: &Request) -> Result<Reply, SystemError> {
        let Some(message) = request.findings.get("message") else {
            return request.without("findings.message");
        };
        // A list has the parts of a message, such as a text and an image.
        let content = if message.is_array() { message.clone() } else { text_of(message).into() };
        let model = self.setup.get("model").map(|it| request.values.fill_json(it));
        if let Some(model) = model.as_ref().and_then(Value::as_str).filter(|it| it.contains("{{")) {
            let error =
                format!("the setup's model is `{model}`; give that name a value as a `var`");
            return Err(SystemError::new(error).with_fault(Fault::Untaken));
        }
        self.history.push(json!({"role": "user", "content": content}));
        let mut reply = Reply { secrets: client.settings.secrets.clone(), ..Reply::default() };
        let mut texts = Vec::new();
        reply.breakdown = self.talk(client, request, &mut reply, &mut texts).err().map(Box::new);
        // Every completion has the status 200, so a recording must not take that for a check.
        reply.status = reply.status.filter(|_| request.checks.is_some_and(Checks::has_status));
        reply.data = texts.last().and_then(|text| serde_json::from_str(text).ok());
        Ok(reply.output(texts.join("\n")))
    }

    /// The rounds of one step. What came before an error stays in `reply` and `texts`.
    fn talk(
        &mut self,
        client: &mut Client,
        request: &Request,
        reply: &mut Reply,
        texts: &mut Vec<String>,
    ) -> Result<(), SystemError> {
        let before = self.history.len() - 1;
        for round in 0..=MAX_ROUNDS {
            let response = client.post(self.body(request))?;
            let (status, body) = (response.status.as_u16(), response.text());
            reply.status = Some(status);
            if !response.status.is_success() {
                if !request.expects_status(status) {
                    return Err(refusal(client, &response));
                }
                // Such as a content filter's answer, after which the talk goes on without it.
                self.history.truncate(before);
                texts.push(body.into());
                break;
            }
            let completion = Completion::read(&body).map_err(|lack| {
                let body = client.quote(&body);
                SystemError::new(format!("the reply is no chat completion, since {lack}: {body}"))
            })?;
            texts.extend(Some(completion.text.clone()).filter(|it| !it.is_empty()));
            reply.tokens =
                reply.tokens.into_iter().chain(completion.tokens).reduce(u64::saturating_add);
            reply.calls.extend(completion.calls.iter().map(|it| it.call.clone()));
            if !self.answer(completion, request) {
                break;
            }
            if round == MAX_ROUNDS {
                reply.error = Some(format!("it still calls tools after {MAX_ROUNDS} rounds"));
            }
        }
        Ok(())
    }

    /// A misspelt tool is never called, so `never_calls` holds, and its result is never used.
    pub fn misspelt_tools(&self, suite: &Suite) -> Vec<Diagnostic> {
        let tools = self.setup.get("tools").and_then(Value::as_array).into_iter().flatten();
        let known = BTreeSet::from_iter(tools.filter_map(|it| it["function"]["name"].as_str()));
        let named = suite.steps().flat_map(|step| {
            let results = step.script.tool_results.iter().filter_map(|it| it.as_object());
            step.script.checks.tools().chain(results.flat_map(Map::keys).map(String::as_str))
        });
        let warning = |name: &&str| {
            let warning = Diagnostic::warning(format!("the setup has no tool `{name}`"));
            let help = "check its name, since a ban on a tool that does not exist tests little";
            // Without any in the setup, the endpoint has tools of its own.
            (!known.is_empty())
                .then(|| warning.with_help(did_you_mean(name, &known).unwrap_or(help.into())))
        };
        BTreeSet::from_iter(named).difference(&known).filter_map(warning).collect()
    }

    fn body(&self, request: &Request) -> String {
        let mut body = request.values.fill_map(&self.setup);
        if let Value::Array(messages) = body.entry("messages").or_insert(json!([])) {
            messages.extend_from_slice(&self.history);
        }
        Value::from(body).to_string()
    }

    /// Adds a completion to the history, with the results of its calls. Returns whether the model
    /// is to go on: it has made calls, and the step has a result for each.
    fn answer(&mut self, completion: Completion, request: &Request) -> bool {
        self.history.push(completion.message);
        let mut goes_on = !completion.calls.is_empty();
        for tool in completion.calls {
            let result = request.tool_results.and_then(|all| all.get(&tool.call.name));
            goes_on &= result.is_some();
            let result = result.map_or(NO_RESULT.into(), |it| request.values.fill_json(it));
            self.history.push(tool.answer(&result));
        }
        goes_on
    }
}

fn refusal(client: &Client, response: &Response) -> SystemError {
    let error = client.refusal(response, "");
    // A wrong key, address or model's name says nothing about the model.
    match response.status.as_u16() {
        300..=399 | 401 | 403..=405 => error.with_fault(Fault::Untaken),
        _ => error,
    }
}
