//! Access logs.

use serde_json::json;

use super::*;
use crate::model::Model;

/// One visitor's requests, a second apart. Each is a method, a path and a status.
fn visit(requests: &[impl AsRef<str>]) -> String {
    let line = |(second, text): (usize, &str)| {
        let ((request, status), time) =
            (text.rsplit_once(' ').unwrap(), (second / 60, second % 60));
        format!(
            "10.0.0.1 - - [02/Jan/2025:09:{:02}:{:02} +0000] \"{request} HTTP/1.1\" {status} 5\n",
            time.0, time.1
        )
    };
    requests.iter().map(AsRef::as_ref).enumerate().map(line).collect()
}

fn steps(log: &Log) -> Vec<&str> {
    let mut steps = Vec::new();
    log.each_session(|it| steps.extend(it.steps.iter().map(|&it| log.event(it)))).unwrap();
    steps
}

#[test]
fn every_form_of_a_line_has_its_client_and_its_agent() {
    let middle = r#"[02/Jan/2025:09:00:00 -0500] "GET /a?q=\"x\" HTTP/1.1" 200"#;
    for (front, end, session) in [
        ("10.0.0.1 - -", "-", "10.0.0.1+-"),
        ("host.example - ann", r#"5 "-" "curl/8""#, "host.example+curl/8"),
        ("shop.example:443 ::1 - -", r#"5 "https://x/" "A \"b\" c" 0.01 "x""#, r#"::1+A \"b\" c"#),
        ("10.9.9.9 2001:db8::7 - -", r#"5 "-" "A \x22b" "-""#, r"2001:db8::7+A \x22b"),
        ("10.0.0.1, 10.0.0.2 - -", r#"5 "" "cut sho"#, "10.0.0.1+cut sho"),
        (r#""10.7.7.7, 10.8.8.8" 10.0.0.1 - -"#, "5", "10.0.0.1+-"),
        ("10.0.0.1 - ann lee", "5", "10.0.0.1+-"),
    ] {
        let log = read(&format!("{front} {middle} {end}")).unwrap();
        assert_eq!(sessions(&log), [format!("{session}: GET /a")]);
    }
    let table = format!("session,event,raw\n1,a,10.0.0.1 - - {}", middle.replace("\\\"", ""));
    assert_eq!(sessions(&read(&table).unwrap()), ["1: a"]);
}

#[test]
fn a_visit_is_one_agent_at_one_address_until_it_pauses() {
    let line = |time: &str, agent: &str, path: &str| {
        format!(
            "10.0.0.1 - - [02/Jan/2025:{time}] \"GET {path} HTTP/1.1\" 200 5 \"-\" \"{agent}\"\n"
        )
    };
    let text = [
        line("10:30:00 +0100", "A", "/b"),
        line("09:00:00 +0000", "A", "/a"),
        line("09:00:01 +0000", "B", "/a"),
        line("10:00:01 +0000", "A", "/c"),
    ];
    let expected = ["10.0.0.1+A: GET /a GET /b", "10.0.0.1+A#2: GET /c", "10.0.0.1+B: GET /a"];
    assert_eq!(sessions(&read(&text.concat()).unwrap()), expected);
    assert_eq!(read_by(&text.concat(), "gap 1h").unwrap().session_count(), 2);
    assert_eq!(read_by(&text.concat(), "session ip").unwrap().session_count(), 1);
}

#[test]
fn ids_are_folded_and_words_are_not() {
    for (path, route) in [
        ("/orders/17/items/o2?page=3", "/orders/{id}/items/{id}"),
        ("/v1/carts/0b9e4c1a-77aa-4a5e-9c11-5f0e2d6b8a43.json", "/v1/carts/{id}.json"),
        ("/users/ann%40example.org/keys/ufedcbab1", "/users/{id}/keys/{id}"),
        ("/cards/card_a2hdTLcfQfiXOk", "/cards/{id}"),
        ("/tickets/ORD-17;jsessionid=AB", "/tickets/{id}"),
        ("/s3/v2.1/oauth2/i18n/2fa/step1/v1beta1", "/s3/v2.1/oauth2/i18n/2fa/step1/v1beta1"),
        (r"/a/caf\xC3\xA9/{{key}}", "/a/caf%C3%A9/%7B%7Bkey%7D%7D"),
        ("http://shop.example/cart", "/cart"),
    ] {
        assert_eq!(
            steps(&read(&visit(&[format!("GET {path} 200")])).unwrap()),
            [format!("GET {route}")]
        );
    }
}

#[test]
fn a_crowd_of_rare_names_is_folded_too() {
    let letters = || ('a'..='k').flat_map(|a| ('a'..='k').map(move |b| format!("{a}{b}")));
    let mut requests: Vec<_> =
        letters().map(|name| format!("GET /users/{name}/posts 200")).collect();
    requests.extend(vec!["GET /users/search 200".to_owned(); 5]);
    let log = read(&visit(&requests)).unwrap();
    assert_eq!(Vec::from_iter(log.events()), ["GET /users/{id}/posts", "GET /users/search"]);
}

#[test]
fn what_is_no_step_is_left_out_and_counted() {
    let mut text =
        visit(&["GET /a 200", "GET /app.JS?v=2 200", "GET /robots.txt 200", "PUT /me.png 201"]);
    for request in ["-", r"\x16\x03\x01", "OPTIONS * HTTP/1.0", "CONNECT x:443 HTTP/1.1"] {
        text += &format!("10.0.0.1 - - [02/Jan/2025:09:01:00 +0000] \"{request}\" 400 0\n");
    }
    let log = read(&format!("{text}\nserver restarted\n")).unwrap();
    assert_eq!(steps(&log), ["GET /a", "PUT /me.png"]);
    assert!(log.summary().ends_with("left out: 2 requests for static files"));
    assert_warns(&log, &["a method and a path: 4 rows", "the combined format: 1 row"]);
    assert_eq!(log.warnings()[1].position(), Some((10, 1)));
    assert_eq!(read_by(&text, "event method+path").unwrap().row_count(), 4);
    assert_eq!(
        steps(&read_by(&text, "event route+status").unwrap()),
        ["GET /a+200", "PUT /me.png+201"]
    );
}

#[test]
fn hosts_and_proxies_are_pointed_out() {
    let line = |host| {
        format!(
            "{host} 10.0.0.1 - - [02/Jan/2025:09:00:00 +0000] \"GET / HTTP/1.1\" 200 5 \"-\" \"A\" \"10.7.7.7\"\n"
        )
    };
    let text = line("a.example:80") + &line("b.example:80");
    assert_warns(&read(&text).unwrap(), &["`--event host+route`", "`--session ip+forwarded+agent"]);
    let log = read_by(&text, "event host+route, session ip+forwarded+agent").unwrap();
    assert_eq!(sessions(&log), ["10.0.0.1+10.7.7.7+A: a.example:80+GET / b.example:80+GET /"]);
}

#[test]
fn only_a_route_that_can_be_sent_has_a_request() {
    let log = read(&visit(&["PUT /a/1/b/2 200", "GET /a/../b 404", "GET //b 404", "BREW /b 405"]))
        .unwrap();
    let requests: Vec<_> = (0..4).map(|event| log.request(event)).collect();
    assert_eq!(
        requests,
        [Some(json!({"method": "PUT", "path": "/a/{{id}}/b/{{id2}}"})), None, None, None]
    );
}

#[test]
fn requests_are_tied_to_a_models_events_by_path_query_status_and_state() {
    let model = Model::parse(
        "
start: out
states:
  out:
    events:
      - {event: peek, request: {path: '/notes/{{note}}'}, status: 200, count: 1, to: out}
      - {event: refused, request: {path: '/notes/{{note}}'}, status: 401, count: 1, to: out}
      - {event: log in, request: {path: /login, form: {a: b}}, count: 1, to: in}
  in:
    events:
      - {event: read, request: {path: '/notes/{{note}}'}, status: 200, count: 1, to: in}
      - {event: newest, request: {path: /notes/newest}, count: 1, to: in}
      - {event: list, request: {path: /notes}, count: 1, to: in}
      - {event: search, request: {path: /notes, query: {q: tea}}, count: 1, to: in}
      - {event: rename, request: {method: PUT, path: /me, json: {a: 1}}, count: 1, to: in}
      - {event: move, request: {method: PUT, path: /me, json: {b: 1}}, count: 1, to: in}
",
    );
    let known = Some(KnownEvents::of(&model.unwrap()).into());
    let (requests, expected): (Vec<_>, Vec<_>) = [
        ("GET /api/notes/milk 200", "peek"),
        ("GET /api/notes/milk 401", "refused"),
        ("POST /api/login 302", "log in"),
        ("GET /api/notes/milk 200", "read"),
        ("GET /api/notes/newest 200", "newest"),
        ("GET /api/notes/?page=2 200", "list"),
        ("GET /api/notes?q=rice 200", "search"),
        ("PUT /api/me 200", "move or rename"),
        ("GET /api/notes/7 500", "GET /api/notes/{id}"),
    ]
    .into_iter()
    .unzip();
    let text = visit(&[&requests[..], &["GET /api/notes/icon.png 200"]].concat());
    let log = read_with(&text, &LogOptions { known, ..LogOptions::default() }).unwrap();
    assert_eq!(steps(&log), expected);
    assert_warns(&log, &["several events fit 1 request, first `move or rename`"]);
    let new = log.find_event("GET /api/notes/{id}").unwrap();
    assert_eq!(log.request(new).unwrap()["path"], "/notes/{{id}}");
}
