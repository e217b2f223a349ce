//! Which objects of a JSON file are its rows.

use serde_json::json;

use super::*;

#[test]
fn a_list_of_events_in_each_session_is_read_wherever_the_id_stands() {
    let text = lines(&[
        json!({"session_id": "x", "name": "help desk", "events": [{"event": "ask"}, {"event": "thank"}]}),
        json!({"events": [{"event": "ask"}, {"event": "wait"}, {"event": "leave"}], "session_id": "y"}),
    ]);
    let log = read(&text).unwrap();
    assert_eq!(sessions(&log), ["x: ask thank", "y: ask wait leave"]);
    assert_warns(&log, &[]);
    assert_eq!(sessions(&read_by(&text, "where name=help desk").unwrap()), ["x: ask thank"]);
    for flags in ["event name", "list none"] {
        assert_eq!(sessions(&read_by(&text, flags).unwrap()), ["x: help desk"]);
    }
}

#[test]
fn any_wrapper_of_one_list_is_looked_into() {
    let rows = json!([{"case": 1, "event": "b", "ts": 2}, {"case": 1, "event": "a", "ts": 1}]);
    for wrapper in [
        json!({"rows": rows}),
        json!({"name": "export", "timestamp": "2025-01-01T00:00:00Z", "data": {"items": rows}, "total": 2}),
        json!({"users": [{"user_id": 1, "name": "Ann"}], "log": rows}),
        json!({"pages": [{"rows": [rows[0]]}, {"rows": [rows[1]]}]}),
        json!({"hits": {"hits": [{"_source": rows[0]}, {"_source": rows[1]}]}}),
    ] {
        assert_eq!(sessions(&read(&wrapper.to_string()).unwrap()), ["1: a b"], "{wrapper}");
    }
}

#[test]
fn a_list_without_ids_is_a_session_only_where_it_is_one_of_several() {
    let text = lines(&[json!({"id": 7, "steps": ["a", "b"]}), json!({"steps": ["c"]})]);
    assert_eq!(sessions(&read(&text).unwrap()), ["7: a b", "record-2: c"]);
    assert_refused(read(r#"{"steps": [{"name": "a"}]}"#), "which column holds the session");
}

#[test]
fn every_list_that_is_not_read_is_named() {
    let row =
        json!({"session": 1, "event": "buy", "items": [{"name": "tea"}], "x": {"tags": ["new"]}});
    let log = read(&row.to_string()).unwrap();
    assert_eq!(sessions(&log), ["1: buy"]);
    assert!(log.summary().ends_with("lists that are not read: `items`, `x.tags`"));
    let text = json!({"session": 1, "action": "export", "events": [{"event": "a"}]}).to_string();
    assert_warns(&read(&text).unwrap(), &["add `--list events`"]);
    assert_eq!(sessions(&read_by(&text, "list events").unwrap()), ["1: a"]);
    let text = json!({"session": 1, "name": "chat", "log": [{"what": "a"}]}).to_string();
    assert_warns(&read(&text).unwrap(), &["add `--list log`"]);
    let text = lines(&[json!({"id": 1, "events": ["a"]}), json!({"id": 2, "log": ["b"]})]);
    assert_warns(&read(&text).unwrap(), &["left out for want of the list: 1 row"]);
}

#[test]
fn lists_that_are_alike_are_asked_about() {
    let text = json!({"x": {"log": [{"event": "a"}]}, "y": {"log": [{"event": "b"}]}}).to_string();
    assert_refused(read(&text), "read them all with `--list '*.log'`, or name one");
    assert_eq!(sessions(&read_by(&text, "list *.log").unwrap()), ["x: a", "y: b"]);
    assert_refused(read_by(&text, "list log"), "not the name of one list");
    assert_refused(read_by("case,event\n1,a", "list log"), "only JSON has lists");
}

#[test]
fn a_list_is_found_behind_one_that_fills_the_sample() {
    let users: Vec<_> = (0..9000).map(|id| json!({"user_id": id, "name": "n"})).collect();
    let text = json!({"users": users, "events": [{"session": 1, "event": "a"}]}).to_string();
    let log = read(&text).unwrap();
    assert_eq!(sessions(&log), ["1: a"]);
    assert!(log.summary().ends_with("not read: `users`"));
}

#[test]
fn ga4s_session_is_found_among_its_parameters_and_is_its_users_own() {
    let row = |user: &str, name: &str, micros: u64| {
        let value = json!({"string_value": null, "int_value": "1735700000"});
        json!({
            "event_date": "20250101", "event_timestamp": 1_735_700_000_000_000 + micros,
            "event_name": name, "event_params": [{"key": "ga_session_id", "value": value}],
            "user_id": null, "user_pseudo_id": user,
        })
    };
    let log =
        read(&lines(&[row("p", "pay", 3), row("q", "look", 2), row("p", "look", 1)])).unwrap();
    assert_eq!(sessions(&log), ["p+1735700000: look pay", "q+1735700000: look"]);
}
