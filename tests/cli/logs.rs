//! `scentree learn` on transcripts, access logs and several files, and on models of earlier releases.

use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Value, json};

use crate::support::{Folder, assert_near, column};

fn yaml(folder: &Folder, name: &str) -> Value {
    serde_yaml::from_str(&folder.read(name)).unwrap()
}

/// A conversation with a turn for each text and tool. The tool may be empty.
fn chat(turns: &[(&str, &str)]) -> String {
    let messages = turns.iter().flat_map(|&(text, tool)| {
        let mut all = vec![json!({"role": "user", "content": text})];
        if !tool.is_empty() {
            let call = json!({"id": "1", "function": {"name": tool, "arguments": "{}"}});
            all.push(json!({"role": "assistant", "tool_calls": [call]}));
            all.push(
                json!({"role": "tool", "tool_call_id": "1", "content": format!("for {text}")}),
            );
        }
        all.into_iter().chain([json!({"role": "assistant", "content": "Done."})])
    });
    format!("{}\n", json!({"messages": Vec::from_iter(messages)}))
}

fn chats() -> Folder {
    let chats = [
        chat(&[("Hello", ""), ("Where is T-1?", "track")]),
        chat(&[("Hi", ""), ("Where is T-2?", "track"), ("Cancel it", "cancel")]),
        chat(&[("Hi", "")]),
    ];
    Folder::with("chats.jsonl", &chats.concat())
}

#[test]
fn a_transcript_gives_members_calls_and_real_cases_to_choose_from() {
    let folder = chats();
    folder
        .run("learn chats.jsonl -o m.yaml --suite-out real.yaml")
        .exits(0)
        .says("What users typed is copied into m.yaml and real.yaml.");
    let members = |texts: [&str; 2]| texts.map(|text| json!({"message": text}));
    assert_eq!(
        yaml(&folder, "m.yaml")["defaults"],
        json!({
            "cancel": {"calls": ["cancel"], "unreviewed": true, "findings": {"message": "Cancel it"}},
            "no tool": {"members": members(["Hi", "Hello"])},
            "track": {"calls": ["track"], "unreviewed": true, "members": members(["Where is T-1?", "Where is T-2?"])},
        })
    );
    let plan = folder.json("plan m.yaml --from real.yaml --target max -o few.yaml");
    assert_eq!(column(&plan["cases"], "id"), json!(["conversation-2"]));
    assert_eq!(
        yaml(&folder, "few.yaml")["cases"][0]["steps"][1],
        json!({
            "event": "track", "findings": {"message": "Where is T-2?"},
            "tool_results": {"track": "for Where is T-2?"}, "calls": [{"name": "track"}], "unreviewed": true,
        })
    );
}

#[test]
fn wordings_are_limited_unless_the_cases_need_them_all() {
    let texts: Vec<_> = (0..40).map(|number| format!("Order {number}")).collect();
    let folder = Folder::with(
        "c.jsonl",
        &texts.iter().map(|it| chat(&[(it, "unknown")])).collect::<String>(),
    );
    folder.write("c.jsonl", folder.read("c.jsonl") + &chat(&[("a", "unknown"), ("b", "rare")]));
    for (flags, count) in [("", 32), ("--suite-out s.yaml", 41)] {
        folder.run(&format!("learn c.jsonl -o m.yaml {flags}")).exits(0);
        let model = yaml(&folder, "m.yaml");
        assert_eq!(model["defaults"]["unknown"]["members"].as_array().unwrap().len(), count);
    }
}

#[test]
fn cases_count_where_an_event_has_too_many_wordings_to_list() {
    let rows = (0..1001).map(|number| format!("{number},ask,Question {number}\n"));
    let folder = Folder::with(
        "log.csv",
        &format!("session,event,text\n{}x,ask,\n", String::from_iter(rows)),
    );
    let ran = folder.run("learn log.csv --finding-column text -o m.yaml --suite-out s.json");
    ran.exits(0).says("the log has no text in 1 step");
    assert_eq!(yaml(&folder, "m.yaml")["defaults"], Value::Null);
    let plan = folder.json("plan m.yaml --from s.json --cases 1");
    assert_near(&plan["candidates"][1000]["gain"], 1.0);
}

#[test]
fn an_update_gives_defaults_only_to_new_names() {
    let folder = chats();
    folder.run("learn chats.jsonl -o m.yaml").exits(0);
    let mut expected = yaml(&folder, "m.yaml")["defaults"].clone();
    folder.write("new.jsonl", chat(&[("Hey", ""), ("Pay", "pay")]));
    folder
        .run("learn new.jsonl --update m.yaml --suite-out s.yaml")
        .exits(0)
        .says("the model sends something else in 1 step");
    expected["pay"] = json!({"calls": ["pay"], "unreviewed": true, "findings": {"message": "Pay"}});
    assert_eq!(yaml(&folder, "m.yaml")["defaults"], expected);
}

#[test]
fn a_model_and_a_suite_in_either_syntax_are_replaced_until_they_are_edited() {
    for syntax in ["yaml", "json"] {
        let (folder, model, suite) = (chats(), format!("m.{syntax}"), format!("s.{syntax}"));
        let learn = format!("learn chats.jsonl -o {model} --suite-out {suite}");
        folder.run(&learn).exits(0);
        folder.run(&format!("{learn} --order 2")).exits(0);
        for name in [&model, &suite] {
            folder.edit(name, "Cancel it", "Cancel that");
            folder.run(&learn).exits(2).says(&format!("will not write {name}"));
            folder.run(&format!("{learn} --force")).exits(0);
        }
        folder.edit(&model, "Cancel it", "Cancel that");
        folder.run(&format!("learn chats.jsonl --update {model}")).exits(0);
        folder.run(&learn).exits(2);
    }
}

#[test]
fn an_update_from_an_access_log_finds_a_renamed_event_by_its_request() {
    let line =
        |path| format!("10.0.0.1 - - [02/Jan/2025:09:00:00 +0000] \"GET {path} HTTP/1.1\" 200 5\n");
    let folder = Folder::with("old.log", &line("/orders/1"));
    folder.run("learn old.log -o m.yaml").exits(0);
    folder.write("m.yaml", folder.read("m.yaml").replace("GET /orders/{id}", "see an order"));
    folder.write("new.log", line("/orders/latest") + &line("/help"));
    folder.run("learn new.log --update m.yaml").exits(0);
    let model = yaml(&folder, "m.yaml");
    assert_eq!(model["states"]["start"]["events"][0]["event"], "see an order");
    assert_eq!(model["states"]["see an order"]["events"][0]["event"], "GET /help");
    assert_eq!(
        model["defaults"]["GET /help"]["request"],
        json!({"method": "GET", "path": "/help"})
    );
    folder.run("learn new.log -o m.yaml --gap 30").exits(2).says("such as `30m`");
}

#[test]
fn a_visit_that_began_before_the_log_counts_as_unknown() {
    let folder = Folder::with(
        "m.yaml",
        "
defaults:
  create: {request: {method: POST, path: /notes}, capture: {id: $.id}}
  read: {request: {path: '/notes/{{id}}'}}
start: none
states:
  none: {events: [{event: create, count: 1, to: one}]}
  one: {events: [{event: read, count: 1, to: done}]}
  done: {}
",
    );
    let line = |(visitor, request)| {
        format!("10.0.0.{visitor} - - [02/Jan/2025:09:00:00 +0000] \"{request} HTTP/1.1\" 200 5\n")
    };
    let (create, read) = ("POST /notes", "GET /notes/7");
    let rows = [(1, read), (2, "GET /tags/3"), (3, create), (3, read), (3, read), (4, create)];
    folder.write("access.log", rows.map(line).concat());
    let ran = folder.run("learn access.log --update m.yaml").exits(0);
    ran.says("a value is used before it is captured in 2 steps, first `read` at step 1");
    let states = &yaml(&folder, "m.yaml")["states"];
    let expected =
        json!([{"event": "create", "count": 2, "to": "one"}, {"unknown": true, "count": 2}]);
    assert_eq!(states["none"]["events"], expected);
    assert_eq!(states["done"]["events"][0]["event"], "read");
}

#[test]
fn several_files_are_one_log() {
    let folder = Folder::with("a.csv", "session,event,time\n1,pay,2\n2,look,1\n");
    folder.write("b.csv", "Time;Event;Session\n1;look;1\n");
    folder.write("empty.csv", "");
    let ran = folder.run("learn a.csv empty.csv b.csv a.csv -o m.yaml").exits(0);
    ran.says("Read 3 rows of 2 sessions from a.csv and 1 more file")
        .says("`--session file+session`");
    assert_eq!(
        yaml(&folder, "m.yaml")["states"]["start"]["events"],
        json!([{"event": "look", "count": 2, "to": "look"}])
    );
    assert_eq!(folder.json("learn a.csv b.csv --session file+session -o m.yaml")["sessions"], 3);

    folder.write("c.csv", "session,event\n1,look\n");
    folder
        .run("learn a.csv c.csv -o m.yaml")
        .exits(2)
        .says("lacks the column `time`")
        .says("c.csv:1");
    for name in ["x.jsonl", "y.jsonl"] {
        folder.write(name, chat(&[("Hi", "greet")]));
    }
    assert_eq!(folder.json("learn x.jsonl y.jsonl -o m.yaml")["sessions"], 2);
    folder.run("learn a.csv x.jsonl -o m.yaml").exits(2).says("another kind of log");
}

#[test]
fn a_workbooks_durations_stay_in_order_past_a_day() {
    let (folder, mut workbook) = (Folder::new(), Workbook::new());
    let (sheet, format) = (workbook.add_worksheet(), Format::new().set_num_format("[h]:mm:ss"));
    sheet.write_row(0, 0, ["session", "event", "time"]).unwrap();
    for (row, (event, hours)) in (1..).zip([("c", 100.0), ("a", 9.5), ("b", 24.0)]) {
        sheet.write_row(row, 0, ["1", event]).unwrap();
        sheet.write_number_with_format(row, 2, hours / 24.0, &format).unwrap();
    }
    workbook.save(folder.path("log.xlsx")).unwrap();
    let ran = folder.run("learn log.xlsx -o m.yaml --suite-out s.yaml").exits(0);
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    assert_eq!(
        column(&yaml(&folder, "s.yaml")["cases"][0]["steps"], "event"),
        json!(["a", "b", "c"])
    );
}

/// Two turns of one conversation, each a trace with a tool. Only the roots name the session.
fn agents_traces(verdict: &str) -> String {
    let span = |trace: &str, time: u8, name: &str, attributes: &[[&str; 2]]| {
        let pairs = attributes
            .iter()
            .map(|[key, text]| json!({"key": key, "value": {"stringValue": text}}));
        json!({"traceId": trace, "spanId": name, "name": name, "startTimeUnixNano": time, "attributes": Vec::from_iter(pairs)})
    };
    let (root, tool) =
        ([["session.id", "s"], ["result", verdict]], [["openinference.span.kind", "TOOL"]]);
    let spans = [
        span("1", 1, "turn", &root),
        span("1", 2, "find", &tool),
        span("2", 3, "turn", &root),
        span("2", 4, "book", &tool),
    ];
    json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).to_string()
}

#[test]
fn a_model_of_an_earlier_release_has_its_log_read_as_before() {
    let event = |stage| {
        format!(
            "<event><string key='concept:name' value='job'/><string key='stage' value='{stage}'/></event>"
        )
    };
    let xes =
        format!("<log><classifier keys='stage'/><trace>{}{}</trace></log>", event("a"), event("b"));
    // Each log, and its sessions as 0.1.0 read them.
    for (log, earlier) in [
        (&*agents_traces("passed"), &["turn find", "turn book"][..]),
        (&xes, &["job job"]),
        ("user_id,ga_session_id,event\nu,1,a\nu,1,b\nu,2,c\n", &["a b c"]),
        (r#"{"session_id": 1, "name": "chat", "events": [{"event": "a"}]}"#, &["chat"]),
    ] {
        let folder = Folder::with("log", log);
        folder.write("earlier.csv", crate::learn::log_of(earlier));
        folder.run("learn earlier.csv -o m.yaml").exits(0);
        let states = yaml(&folder, "m.yaml")["states"].clone();
        let status = folder.json("status m.yaml --trace log --log log");
        assert_near(&status["log"]["sessions_tested"], 1.0);
        assert_eq!(status["log"]["sessions"], earlier.len());
        folder.run("learn log --update m.yaml").exits(0).says("defaults of earlier releases");
        assert_eq!(yaml(&folder, "m.yaml")["states"], states, "{log}");

        folder.run("learn log -o new.yaml").exits(0);
        assert_ne!(yaml(&folder, "new.yaml")["states"], states);
        assert_eq!(folder.json("learn log --update new.yaml")["update"]["added"], 0);
    }
}

#[test]
fn a_new_model_keeps_its_sessions_even_where_the_earlier_ones_would_fit_better() {
    let header = "user_id,ga_session_id,event\n";
    let folder = Folder::with("old.csv", &format!("{header}u,1,a\nu,1,b\n"));
    folder.write("new.csv", format!("{header}u,2,a\nu,3,b\n"));
    folder.run("learn old.csv -o m.yaml").exits(0);
    assert_eq!(folder.json("status m.yaml --log new.csv")["log"]["sessions"], 2);
}

#[test]
fn a_model_of_every_span_is_updated_with_every_span() {
    let folder = Folder::with("traces.json", &agents_traces("passed"));
    folder.run("learn traces.json --event name -o m.yaml").exits(0);
    let update = folder.json("learn traces.json --update m.yaml");
    assert_eq!([&update["sessions"], &update["rows"], &update["update"]["added"]], [1, 4, 0]);
}

#[test]
fn a_failure_on_a_span_beside_the_tools_still_counts() {
    let folder = Folder::with("passed.json", &agents_traces("passed"));
    folder.write("failed.json", agents_traces("failed"));
    folder.run("learn passed.json -o m.yaml").exits(0);
    assert_near(&folder.json("status m.yaml --trace failed.json")["confidence"], 0.0);
    let status = folder.json("status m.yaml --trace passed.json");
    assert_eq!(status["confidence"], status["ceiling"]);
}

#[test]
fn sessions_that_are_users_and_batches_out_of_order_are_pointed_out() {
    let log = "distinct_id,event,timestamp,batch_event_index\nann,pay,5,2\nann,start,5,1\n";
    let ran = Folder::with("log.csv", log).run("learn log.csv -o m.yaml").exits(0);
    ran.says("each user is one session; `--gap 30m`").says("--time timestamp+batch_event_index");
}
