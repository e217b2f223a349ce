//! Chat transcripts and Rasa's trackers.

use serde_json::json;

use super::*;

fn user(content: impl Into<Value>) -> Value {
    json!({"role": "user", "content": content.into()})
}

fn answer() -> Value {
    json!({"role": "assistant", "content": "Here you are."})
}

fn calls(tools: &[&str]) -> Value {
    let call =
        |tool| json!({"id": format!("id-{tool}"), "function": {"name": tool, "arguments": "{}"}});
    json!({"role": "assistant", "content": null, "tool_calls": Vec::from_iter(tools.iter().map(call))})
}

/// What each step of the first session sent, and what its tools answered.
fn said(text: &str) -> Value {
    let log = read_with(text, &LogOptions { keeps_words: true, ..LogOptions::default() }).unwrap();
    log.said().next().unwrap().iter().map(|it| json!([it.text, it.results])).collect()
}

#[test]
fn every_layout_of_messages_gives_the_same_turns() {
    let first = [
        json!({"role": "system", "content": "Be brief."}),
        answer(),
        user("Hello"),
        answer(),
        user("Is it in stock?"),
        calls(&["stock", "price"]),
        calls(&["stock"]),
        answer(),
    ];
    let second = [user("Buy it"), calls(&["buy"]), user("Thanks")];
    let records =
        [json!({"messages": first, "chat_id": "a"}), json!({"messages": second, "chat_id": "b"})];
    let flat = |messages: &[Value], id: &str| {
        let mut messages = messages.to_vec();
        messages.iter_mut().for_each(|it| it["conversation_id"] = id.into());
        lines(&messages)
    };
    for (text, [a, b]) in [
        (lines(&records), ["a", "b"]),
        (json!(records).to_string(), ["a", "b"]),
        (json!({"data": records}).to_string(), ["a", "b"]),
        (flat(&first[..5], "a") + &flat(&second, "b") + &flat(&first[5..], "a"), ["a", "b"]),
        (json!([first, second]).to_string(), ["conversation-1", "conversation-2"]),
        (
            lines(&[json!({"traj": first}), json!({"traj": second})]),
            ["conversation-1", "conversation-2"],
        ),
    ] {
        let log = read(&text).unwrap();
        assert_eq!(
            sessions(&log),
            [format!("{a}: no tool price + stock"), format!("{b}: buy no answer")]
        );
        assert_warns(&log, &[]);
    }
}

#[test]
fn every_form_of_a_call_has_its_tool_and_its_result() {
    let parts = json!([{"type": "text", "text": "Where is"}, {"type": "text", "text": "my tea?"}]);
    for [call, result] in [
        [calls(&["track"]), json!({"role": "tool", "tool_call_id": "id-track", "content": "Kiel"})],
        [
            json!({"role": "assistant", "content": null, "function_call": {"name": "track", "arguments": "{}"}}),
            json!({"role": "function", "name": "track", "content": "Kiel"}),
        ],
        [
            json!({"type": "function_call", "id": "item", "call_id": "1", "name": "track"}),
            json!({"type": "function_call_output", "call_id": "1", "output": "Kiel"}),
        ],
        [
            json!({"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "track"}]}),
            user(
                json!([{"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": "Kiel"}]}]),
            ),
        ],
    ] {
        let text =
            json!({"id": "c", "input": [user(parts.clone()), call, result, answer()]}).to_string();
        assert_eq!(sessions(&read(&text).unwrap()), ["c: track"], "{text}");
        assert_eq!(said(&text), json!([["Where is\nmy tea?", {"track": "Kiel"}]]));
    }
}

#[test]
fn an_intent_has_its_wordings_and_the_calls_that_all_of_them_got() {
    let turn = |text: &str, tools: &[&str]| {
        [json!({"role": "user", "content": text, "intent": "refund"}), calls(tools)]
    };
    let turns = [
        turn("Money back", &["find", "pay"]),
        turn("Refund", &["find"]),
        turn("Refund", &["log", "find"]),
    ];
    let log = read(&json!({"messages": turns.as_flattened()}).to_string()).unwrap();
    assert_eq!(Vec::from_iter(log.events()), ["refund"]);
    assert_eq!(log.wordings(0), ["Refund", "Money back"]);
    assert_eq!(log.calls(0), ["find"]);
}

#[test]
fn what_may_be_misread_in_a_transcript_gets_a_warning() {
    let chat = |messages: &[Value]| json!({"messages": messages});
    let at = |time: u8| json!({"role": "user", "content": "x", "timestamp": time});
    let named = |text| json!({"session_id": 1, "messages": [user(text), calls(&["a"])]});
    let history = [user("Hi"), calls(&["a"]), user("More"), answer()];
    for (records, expected) in [
        (
            vec![chat(&[user(json!([{"type": "image_url"}])), calls(&["a"])])],
            "`image_url` is not read",
        ),
        (
            vec![chat(&[user("x"), json!({"role": "critic"}), calls(&["a"])])],
            "`critic` is not read",
        ),
        (vec![chat(&[user("x"), answer()])], "no turn has an intent or a call"),
        (vec![chat(&[at(2), at(1), calls(&["a"])])], "older than the one before it"),
        (vec![chat(&history[..2]), chat(&history)], "repeated in 1 conversation"),
        (vec![named("x"), named("y")], "add `--session outer.session_id`"),
    ] {
        assert_warns(&read(&lines(&records)).unwrap(), &[expected]);
    }
    let joined = read_by(&lines(&[named("x"), named("y")]), "session outer.session_id").unwrap();
    assert_eq!(sessions(&joined), ["1: a a"]);
    assert_warns(&joined, &[]);
}

#[test]
fn a_tracker_has_a_session_for_each_start_and_a_step_for_each_thing_typed() {
    let typed = |intent: Value| json!({"event": "user", "text": "t", "parse_data": {"intent": {"name": intent}}});
    let (action, event) =
        (|name| json!({"event": "action", "name": name}), |kind| json!({"event": kind}));
    let start = [action("action_session_start"), event("session_started"), action("action_listen")];
    let mut reminder = typed("remind".into());
    reminder["metadata"] = json!({"is_external": true});
    let first = [
        typed("greet".into()),
        action("utter_hi"),
        typed("nlu_fallback".into()),
        event("rewind"),
        reminder,
    ];
    let second =
        [typed(Value::Null), action("utter_a"), action("utter_b"), event("undo"), event("restart")];
    let events = [&start[..], &first, &start, &second, &start, &[typed("bye".into())]].concat();
    let tracker = json!({"latest_action": {"action_name": "action_listen"}, "events": events, "sender_id": "u"});
    let log = read(&tracker.to_string()).unwrap();
    assert_eq!(sessions(&log), ["u: greet nlu_fallback", "u#2: utter_a", "u#3: bye"]);
    assert!((0..4).all(|event| log.calls(event).is_empty()));
}
