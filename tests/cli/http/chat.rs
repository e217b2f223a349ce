//! `run --chat`

use serde_json::{Value, json};

use crate::support::chat::{TOKENS, endpoint};
use crate::support::service::{Service, response};
use crate::support::{Folder, Ran, column};

const SETUP: &str =
    r#"{"model": "m", "temperature": 0, "messages": [{"role": "system", "content": "{{shop}}"}]}"#;

fn folder(cases: &str) -> Folder {
    let folder = Folder::with("s.yaml", &format!("cases: {cases}"));
    folder.write("setup.json", SETUP);
    folder
}

fn run(folder: &Folder, url: &str) -> Ran {
    folder.run(&format!("run s.yaml --chat {url} --chat-setup setup.json --var shop=tea -o r.json"))
}

#[test]
fn each_request_has_the_setup_and_the_history_of_its_case_alone() {
    let service = endpoint(|messages| format!("{{\"n\": {}}}", messages.len()).into());
    let folder = folder(
        "[{steps: [{findings: {message: a}, data: {$.n: 2}}, {findings: {message: 7}}]},
          {steps: [{findings: {message: c}, output: {contains: '2'}}]}]",
    );
    for url in
        [&service.url, &format!("{}/", service.url), &format!("{}/chat/completions", service.url)]
    {
        run(&folder, url).exits(0).prints("2 passed");
    }
    let seen = service.seen();
    assert_eq!([&seen[1].1["model"], &seen[1].1["temperature"]], [&json!("m"), &json!(0)]);
    assert_eq!(column(&seen[1].1["messages"], "content"), json!(["tea", "a", "{\"n\": 2}", "7"]));
    assert_eq!(column(&seen[2].1["messages"], "role"), json!(["system", "user"]));
}

#[test]
fn tool_results_answer_the_calls_round_by_round_and_the_tokens_add_up() {
    let service = endpoint(|messages| match messages.len() {
        2 => json!([["find", {"id": 1}], ["find", {"id": 2}]]),
        5 => json!([["pay", {}]]),
        _ => json!("Done."),
    });
    let folder = folder(
        "[{steps: [{findings: {message: go}, tool_results: {find: {at: '{{shop}}'}, pay: ok},
           calls: [{name: find, times: 2}, pay], output: {equals: Done.}}]}]",
    );
    run(&folder, &service.url).exits(0).prints("1 passed");
    let found = r#"{"at":"tea"}"#;
    let contents = column(&service.seen()[2].1["messages"], "content");
    assert_eq!(contents, json!(["tea", "go", null, found, found, null, "ok"]));
    let results: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
    assert_eq!(results["cases"][0]["steps"][0]["tokens"], 3 * TOKENS);
}

#[test]
fn a_call_without_a_result_ends_the_step_and_an_endless_one_fails_it() {
    let service = endpoint(|_| json!([["find", {}]]));
    let step = "{findings: {message: go}, calls: [{name: find, times: 1}]}";
    run(&folder(&format!("[{{steps: [{step}, {step}]}}]")), &service.url).exits(0);
    assert_eq!(service.seen().len(), 2);
    let endless =
        folder("[{steps: [{findings: {message: go}, tool_results: {find: 1}, calls: find}]}]");
    run(&endless, &service.url).exits(1).prints("it still calls tools after 10 rounds");
    assert_eq!(service.seen().len(), 2 + 11);
}

#[test]
fn what_is_no_completion_passes_no_negative_check() {
    for (status, body, verdict, text) in [
        ("200 OK", "{}", "error", "it has no `choices[0].message`"),
        ("200 OK", "data: {}", "error", "it is not JSON"),
        ("500 Oops", "{}", "error", "status 500"),
        ("401 Unauthorized", "wrong key", "unchecked", "`wrong key`"),
    ] {
        let service = Service::new(move |_| response(status, body));
        let folder = folder("[{steps: [{findings: {message: go}, never_calls: pay}]}]");
        run(&folder, &service.url).exits(3).prints(text);
        let results: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
        assert_eq!(results["cases"][0]["steps"][0]["verdict"], verdict);
    }
}

#[test]
fn mistakes_in_the_setup_are_located_before_anything_is_sent() {
    let service = endpoint(|_| json!(""));
    let folder = folder("[{steps: [{findings: {text: go}, calls: find}]}]");
    run(&folder, &service.url).exits(3).prints("no `findings.message` to send");
    for (setup, message) in [
        (r#"{"stream": true}"#, "cannot be streamed"),
        (r#"{"system": "Be kind"}"#, "goes into `messages`"),
        (r#"{"messages": ["Be kind"]}"#, "needs a `role`"),
        ("[]", "the keys of a request"),
    ] {
        folder.write("setup.json", setup);
        run(&folder, &service.url).exits(2).says(message).says("setup.json:1:");
    }
    folder.run("run s.yaml --cmd cat --chat-setup setup.json").exits(2).says("--chat-setup");
    assert!(service.seen().is_empty());
}

#[test]
fn a_project_and_the_library_take_the_same_endpoint() {
    use scentree::{HttpSystem, RunOptions, Suite};

    let service = endpoint(|_| json!("Hello."));
    let step = "{event: greet, findings: {message: hi}, output: {equals: Hello.}}";
    let folder = folder(&format!("[{{steps: [{step}]}}]"));
    folder.write(
        "model.yaml",
        format!(
            "{{measure: risk, defaults: {{greet: {{impact: 1}}}}, root: {{events: [{step}]}}}}"
        ),
    );
    let system = format!("{{chat: '{}', chat_setup: setup.json}}", service.url);
    folder.write("scentree.yaml", format!("model: model.yaml\nsystem: {system}"));
    folder.run("plan").exits(0);
    folder.run("run").exits(0).prints("1 passed");

    let chat =
        HttpSystem::chat(&service.url).and_then(|it| it.chat_setup(folder.path("setup.json")));
    let suite = Suite::load(folder.path("s.yaml")).unwrap();
    let results = scentree::run(&suite, &mut chat.unwrap(), &RunOptions::default()).unwrap();
    assert_eq!((results.failures().count(), service.seen().len()), (0, 2));
}

#[test]
fn what_was_forbidden_before_a_later_round_broke_down_fails_and_is_not_retried() {
    let call = json!({"id": "1", "function": {"name": "pay", "arguments": "{}"}});
    let first = json!({"choices": [{"message": {"content": "LEAF50", "tool_calls": [call]}}]});
    for (check, verdict, requests) in [
        ("never_calls: pay", "failed", 2),
        ("output: {not_contains: LEAF50}", "failed", 2),
        ("other_calls: false", "failed", 2),
        ("output: {contains: Paid}, calls: [pay, thank]", "unchecked", 4),
    ] {
        let first = first.to_string();
        let service = Service::new(move |(_, body)| match body.to_string().contains("LEAF50") {
            true => response("429 Busy", ""),
            false => response("200 OK", &first),
        });
        let step = format!("{{findings: {{message: go}}, tool_results: {{pay: 1}}, {check}}}");
        let folder = folder(&format!("[{{steps: [{step}]}}]"));
        folder
            .run(&format!("run s.yaml --chat {} --retry-errors 1 -o r.json", service.url))
            .exits(3);
        let results: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
        assert_eq!(results["cases"][0]["steps"][0]["verdict"], verdict, "{check}");
        assert_eq!(service.seen().len(), requests, "{check}");
    }
}

#[test]
fn a_recording_notices_a_second_call_and_a_new_one() {
    let agent = |refunds: usize, greeting: Value| {
        endpoint(move |messages| match messages.last().unwrap()["content"].as_str() {
            Some("refund") => vec![json!(["pay", {"id": 7}]); refunds].into(),
            _ => greeting.clone(),
        })
    };
    let folder = folder(
        "[{id: a, steps: [{findings: {message: refund}}]}, {id: b, steps: [{findings: {message: hi}}]}]",
    );
    let sound = agent(1, "".into());
    folder
        .run(&format!("run s.yaml --chat {} --chat-setup setup.json --record", sound.url))
        .exits(0);
    assert!(!folder.read("s.yaml").contains("status"));
    run(&folder, &sound.url).exits(0).prints("2 passed");
    let faulty = agent(2, json!([["pay", {}]]));
    run(&folder, &faulty.url).exits(1).prints("there were 2").prints("no other calls");
}

#[test]
fn a_misspelt_tool_and_a_model_without_a_value_are_named() {
    let service = endpoint(|_| json!("Hello."));
    let folder = folder("[{steps: [{findings: {message: hi}, never_calls: [place_ordr, other]}]}]");
    folder.write(
        "setup.json",
        r#"{"model": "{{model}}", "tools": [{"function": {"name": "place_order"}}]}"#,
    );
    let ran = run(&folder, &service.url).exits(3).prints("the setup's model is `{{model}}`");
    ran.says("did you mean `place_order`?").says("has no tool `other`");
    assert!(service.seen().is_empty());
}
