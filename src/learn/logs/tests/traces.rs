//! OpenTelemetry, Jaeger and Langfuse.

use serde_json::json;

use super::*;

/// Its id is its time.
fn span(trace: &str, time: u64, name: &str, attributes: &[(&str, &str)]) -> Value {
    let pair = |(key, text): &(&str, &str)| json!({"key": key, "value": {"stringValue": text}});
    json!({
        "attributes": Vec::from_iter(attributes.iter().map(pair)),
        "name": name, "spanId": format!("{time:016x}"), "traceId": trace,
        "startTimeUnixNano": (1_735_700_000_000_000_000 + time).to_string(),
    })
}

fn batch(spans: &[Value]) -> Value {
    json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
}

#[test]
fn a_session_id_on_any_span_belongs_to_its_whole_trace() {
    let turn = |trace, time, session| {
        [span(trace, time + 1, "query", &[]), span(trace, time, "turn", &[("session.id", session)])]
    };
    let spans = [
        turn("t1", 10, "ann"),
        turn("t2", 20, "bob"),
        turn("t3", 30, "ann"),
        turn("t4", 40, "bob"),
    ];
    let text = lines(&[batch(spans.as_flattened())]);
    let expected = ["ann: turn query turn query", "bob: turn query turn query"];
    assert_eq!(sessions(&read(&text).unwrap()), expected);
    assert_eq!(sessions(&read_by(&text, "session session.id").unwrap()), expected);
    assert_eq!(read_by(&text, "session traceId").unwrap().session_count(), 4);
}

#[test]
fn a_trace_without_a_session_splits_no_others_however_late_they_come() {
    let mut spans: Vec<_> = (0..1200).map(|time| span("health", time, "ping", &[])).collect();
    let id = [("gen_ai.conversation.id", "c"), ("mcp.session.id", "other")];
    spans.extend([span("t1", 2001, "a", &id), span("t2", 2002, "b", &id[..1])]);
    let log = read(&lines(&[batch(&spans)])).unwrap();
    assert_eq!(sessions(&log)[1..], ["c: a b"]);
    assert!(log.summary().contains("names no session is one: 1 trace"), "{}", log.summary());
}

#[test]
fn the_tools_of_an_agent_are_its_events() {
    let [operation, kind] = ["gen_ai.operation.name", "openinference.span.kind"];
    for [other, named, unnamed] in [
        [
            span("t", 1, "chat", &[(operation, "chat"), ("gen_ai.tool.name", "offered")]),
            span("t", 2, "running", &[(operation, "execute_tool"), ("gen_ai.tool.name", "find")]),
            span("t", 3, "execute_tool book", &[(operation, "execute_tool")]),
        ],
        [
            span("t", 1, "chat", &[(kind, "CHAIN")]),
            span("t", 2, "Tool.run", &[(kind, "TOOL"), ("tool.name", "find")]),
            span("t", 3, "book", &[(kind, "TOOL")]),
        ],
    ] {
        let text = lines(&[batch(&[other.clone(), unnamed, named, span("u", 4, "idle", &[])])]);
        let log = read(&text).unwrap();
        assert_eq!(sessions(&log), ["t: find book"]);
        assert!(log.summary().contains("2 other spans and 1 session without a tool are left out"));
        assert_eq!(read_by(&text, "event name").unwrap().row_count(), 4);
        assert_eq!(sessions(&read(&lines(&[batch(&[other])])).unwrap()), ["t: chat"]);
    }
}

#[test]
fn lines_of_metrics_and_logs_change_nothing() {
    let spans = batch(&[span("t", 2, "b", &[("event.name", "x")]), span("t", 1, "a", &[])]);
    for key in ["resourceMetrics", "resourceLogs"] {
        let log = read(&lines(&[json!({key: [{"scope": []}]}), spans.clone()])).unwrap();
        assert_eq!(sessions(&log), ["t: a b"]);
        assert!(log.summary().ends_with(&format!("not read: `{key}`")));
    }
}

#[test]
fn a_span_has_its_own_name_and_counts_once() {
    let mut twin = span("t", 1, "greet", &[]);
    twin["spanId"] = "another".into();
    let spans =
        batch(&[span("t", 1, "greet", &[("name", "Ann")]), twin, span("t", 2, "part", &[])]);
    let log = read(&lines(&[spans.clone(), spans])).unwrap();
    assert_eq!(sessions(&log), ["t: greet greet part"]);
    assert!(log.summary().ends_with("left out: 3 repeated spans"));
}

#[test]
fn jaegers_download_is_read_with_its_tags_and_services() {
    let span = |name: &str, time: u64, process: &str, tags: Value| {
        json!({
            "traceID": "t", "spanID": name, "operationName": name, "processID": process, "tags": tags,
            "startTime": 1_735_700_000_000_000 + time, "logs": [{"timestamp": 1, "fields": []}],
        })
    };
    let tags = json!([{"key": "session.id", "type": "string", "value": "s"}]);
    let spans = [span("select", 2, "p2", json!([])), span("checkout", 1, "p1", tags)];
    let processes = json!({"p1": {"serviceName": "shop"}, "p2": {"serviceName": "db"}});
    let text =
        json!({"data": [{"traceID": "t", "spans": spans, "processes": processes}], "errors": null});
    let text = text.to_string();
    assert_eq!(sessions(&read(&text).unwrap()), ["s: checkout select"]);
    assert_eq!(sessions(&read_by(&text, "where serviceName=db").unwrap()), ["s: select"]);
}

#[test]
fn langfuses_downloads_are_read_by_their_observations() {
    let observation = |name: &str, second: u8| {
        json!({
            "id": name, "traceId": "t", "type": "SPAN", "name": name,
            "startTime": format!("2025-01-01T09:00:0{second}Z"), "createdAt": "2025-01-01T10:00:00Z",
            "input": {"messages": [{"role": "user", "content": "hi"}]},
        })
    };
    let all = [observation("reply", 3), observation("route", 1), observation("search", 2)];
    let scores = json!([{"id": "s", "traceId": "t", "name": "quality", "value": 1}]);
    let trace = json!({"id": "t", "name": "agent", "sessionId": "s", "scores": scores, "observations": all});
    for (file, session) in [
        (
            json!({"trace": {"id": "t", "name": "agent", "sessionId": null}, "observations": all}),
            "t",
        ),
        (json!({"trace": trace, "observations": all}), "s"),
        (trace.clone(), "s"),
        (json!({"data": all, "meta": {"page": 1}}), "t"),
        (json!(all), "t"),
    ] {
        let log = read(&file.to_string()).unwrap();
        assert_eq!(sessions(&log), [format!("{session}: route search reply")], "{file}");
        assert_warns(&log, &[]);
    }
}
