mod conversations;
mod json;
mod requests;
mod tables;
mod traces;

use std::io::Write;

use super::time::{Kind, parse};
use super::*;

fn read_with(text: &str, options: &LogOptions) -> Result<Log, Diagnostic> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    Log::read(&[file.path()], options)
}

fn read(text: &str) -> Result<Log, Diagnostic> {
    read_with(text, &LogOptions::default())
}

/// With flags such as `session a+b, gap 30m`.
fn read_by(text: &str, flags: &str) -> Result<Log, Diagnostic> {
    let mut options = LogOptions::default();
    for (flag, value) in flags.split(", ").map(|it| it.split_once(' ').unwrap()) {
        match flag {
            "session" => options.session = Some(value.into()),
            "event" => options.event = Some(value.into()),
            "time" => options.time = Some(value.into()),
            "time-format" => options.time_format = Some(value.into()),
            "list" => options.list = Some(value.into()),
            "gap" => options.gap = Some(humantime::parse_duration(value).unwrap()),
            "where" => options.filters.push(value.parse().unwrap()),
            _ => panic!("{flag}"),
        }
    }
    read_with(text, &options)
}

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

/// Asserts that there is one warning for each text, which has it.
#[track_caller]
fn assert_warns(log: &Log, expected: &[&str]) {
    let warnings: Vec<_> = log.warnings().iter().map(Diagnostic::to_string).collect();
    let fits = warnings.iter().zip(expected).all(|(warning, text)| warning.contains(text));
    assert!(fits && warnings.len() == expected.len(), "{warnings:#?}");
}

#[track_caller]
fn assert_refused(read: Result<Log, Diagnostic>, expected: &str) {
    let error = read.err().expect("it was read").to_string();
    assert!(error.contains(expected), "{error}");
}

/// Each session as `name: event event`.
fn sessions(log: &Log) -> Vec<String> {
    let mut all = Vec::new();
    let names = |steps: &[u32]| steps.iter().map(|&it| log.event(it)).collect::<Vec<_>>();
    log.each_session(|it| all.push(format!("{}: {}", it.name, names(it.steps).join(" ")))).unwrap();
    all
}

#[test]
fn shuffled_rows_come_back_in_time_order_with_ties_as_in_the_file() {
    let mut random = fastrand::Rng::with_seed(6);
    for count in 1..80 {
        let mut rows: Vec<_> =
            (0..count).map(|event| (random.u8(..4), random.i64(-3..3) << 33, event)).collect();
        let lines = rows.iter().map(|(session, time, event)| format!("{session},{time},{event}\n"));
        let log = read(&format!("case,time,event\n{}", lines.collect::<String>())).unwrap();
        rows.sort_unstable();
        let expected = rows.chunk_by(|a, b| a.0 == b.0).map(|rows| {
            let events: Vec<_> = rows.iter().map(|row| row.2.to_string()).collect();
            format!("{}: {}", rows[0].0, events.join(" "))
        });
        let mut found = sessions(&log);
        found.sort();
        assert_eq!(found, expected.collect::<Vec<_>>());
    }
}

#[test]
fn every_format_gives_the_same_sessions() {
    let span = |trace: &str, name: &str, time: u8| {
        format!(
            r#"{{"traceId":"{trace}","name":"{name}","startTimeUnixNano":"17000000000000000{time}"}}"#
        )
    };
    let export = |spans: &[String]| {
        format!(r#"{{"resourceSpans":[{{"scopeSpans":[{{"spans":[{}]}}]}}]}}"#, spans.join(","))
    };
    let spans = [span("NA", "b&", 12), span("2", "c", 13), span("NA", "a", 11)];
    let event = |name: &str, time: u8| {
        format!(
            "<event><string key='concept:name' value='{name}'><int key='concept:name' value='0'/>\
             </string><date key='time:timestamp' value='2024-01-01T00:00:0{time}Z'/></event>"
        )
    };
    let xes = format!(
        "<log><global><string key='concept:name' value='x'/></global>\
         <trace><string key='concept:name' value='NA'/>{}{}</trace>\
         <trace><string key='concept:name' value='2'/>{}</trace></log>",
        event("b&amp;", 2),
        event("a", 1),
        event("c", 3),
    );
    let objects = [
        r#"{"context":{"session_id":"NA"},"event":"b&","ts":1.5}"#,
        r#"{"event":"c","ts":3,"context":{"session_id":2},"tags":[1]}"#,
        r#"{"context":{"session_id":"NA"},"event":"a","ts":1.25}"#,
    ];
    for text in [
        "Case ID;Activity;Date;Time\nNA;b&;1.2.2024;0:05\n2;c;13.2.2024;9:00\nNA;a;31.1.2024;23:55",
        &objects.join("\n"),
        &format!("[{}]", objects.join(",\n")),
        &xes,
        &export(&spans),
        &format!("{}\n{}\n", export(&spans[..1]), export(&spans[1..])),
    ] {
        assert_eq!(sessions(&read(text).unwrap()), ["NA: a b&", "2: c"], "{text}");
    }
}

#[test]
fn spans_have_the_attributes_of_their_resource_wherever_it_stands() {
    let resource = r#""resource":{"attributes":[{"key":"session.id","value":{"intValue":"7"}}]}"#;
    let spans = |trace| {
        let span = format!(r#"{{"traceId":"{trace}","name":"{trace}","startTimeUnixNano":1}}"#);
        format!(r#""scopeSpans":[{{"spans":[{span}]}}]"#)
    };
    let (a, b) = (spans("a"), spans("b"));
    let text = format!(r#"{{"resourceSpans":[{{{resource},{a}}},{{{b},{resource}}}]}}"#);
    assert_eq!(sessions(&read(&text).unwrap()), ["7: a b"]);
}

#[test]
fn traces_that_share_a_name_or_have_none_stay_apart() {
    let trace =
        |name| format!("<trace>{name}<event><id key='concept:name' value='a'/></event></trace>");
    let named = trace("<string key='concept:name' value='t'/>");
    let log = read(&format!("<log>{named}{named}{}</log>", trace(""))).unwrap();
    assert_eq!(sessions(&log), ["t: a", "t#2: a", "#3: a"]);
}

#[test]
fn a_fault_far_into_an_xes_log_has_its_line() {
    let text = format!("<log>{}<!DOCTYPE x>", "<a/>\n".repeat(50_000));
    assert_eq!(read(&text).err().unwrap().position(), Some((50_001, 1)));
}

#[test]
fn every_spelling_of_one_moment_gives_the_same_time() {
    let time = |text| parse(text, DateOrder::Dmy).unwrap_or_else(|| panic!("{text}")).0;
    for text in [
        "2024-01-31 14:05",
        "2024-01-31T15:05:00.000+01:00",
        "2024-01-31 14:05:00,000 UTC",
        "2024-01-31 09:05:00 -0500",
        "2024/01/31 14:05:00.000",
        "20240131T140500Z",
        "31.01.2024 14:05",
        "31.01.24 14.05",
        "31-01-2024:14.05",
        "31/1/24 2:05 pm",
        "[31/Jan/2024:15:05:00 +0100]",
        "31-Jan-24 14:05",
        "Wed, 31.01.24 14:05:00",
        "Wed 31.01.24 14.05.00",
        "January 31st, 2024 at 2:05\u{202f}PM",
        "Jan 31, 2024 @ 14:05:00.000",
        "Wed, 31 Jan 2024 14:05:00 GMT",
        "Wed Jan 31 15:05:00 CET 2024",
        "Wednesday 31st of Janu 2024 7:35:00.0000000009 p.m. GMT+5:30",
        "2024-Jan-31 0:05 pm -2",
    ] {
        assert_eq!(time(text), time("2024-01-31T14:05:00Z"), "{text}");
    }
    assert!(time("1/2/24 12:05 AM") < time("1/2/24 1:05 AM"));
    assert!(time("-1.5") < time("-1.25") && time("9,5") < time("10"));
    assert_eq!(time("01.02.24"), time("2024-02-01"));
    assert_eq!(parse("9:30", DateOrder::Dmy).unwrap().1, Kind::TimeOfDay);
    for text in [
        "soon",
        "2024-02-30",
        "31/1/24 25:00",
        "1/2",
        "13:00 pm",
        "31/1/202",
        "31 Junk 24",
        "1 1224",
    ] {
        assert_eq!(parse(text, DateOrder::Dmy), None, "{text}");
    }
}

#[test]
fn day_and_month_are_told_by_the_column_or_by_the_user_and_never_guessed() {
    let text = "case,event,date\n1,a,01/02/2024\n1,b,02/01/2024\n";
    let error = read(text).err().unwrap();
    assert_eq!(error.message(), "`01/02/2024` could have its day or its month first");
    assert_eq!(error.position(), Some((2, 3)));
    let with = |row: &str| read(&format!("{text}{row}")).map(|log| sessions(&log).remove(0));
    assert_eq!(with("2,c,13/01/2024").unwrap(), "1: b a");
    assert_eq!(with("2,c,01/13/2024").unwrap(), "1: a b");
    assert_eq!(with("2,c,01/13/2024\n2,d,13/01/2024").unwrap_err().position(), Some((5, 3)));
    let options = LogOptions { dates: Some(DateOrder::Dmy), ..LogOptions::default() };
    assert_eq!(sessions(&read_with(text, &options).unwrap()), ["1: b a"]);
}

#[test]
fn filters_of_one_column_are_alternatives_and_those_of_two_must_both_hold() {
    let text = "case,event,app,ok\n1,a,x,y\n1,b,z,y\n1,c,w,y\n1,d,x,n\n";
    let filters = ["app=x", "App = z", "ok!=n"].map(|text| text.parse().unwrap()).into();
    let log = read_with(text, &LogOptions { filters, ..LogOptions::default() }).unwrap();
    assert_eq!(sessions(&log), ["1: a b"]);
}

#[test]
fn rows_without_a_name_or_a_time_are_counted_in_warnings() {
    let log = read("case,event,time\n1,c,5\n1,d,\n1,a,2\n,x,3\n1,,4\n").unwrap();
    assert_eq!(sessions(&log), ["1: a c d"]);
    let places: Vec<_> = log.warnings().iter().map(Diagnostic::position).collect();
    assert_eq!(places, [Some((5, 1)), Some((3, 3))]);
    assert!(log.warnings()[0].message().contains("2 rows"));
}

#[test]
fn a_log_that_cannot_be_read_says_why() {
    let deep = format!("<log>{}", "<a>".repeat(200));
    for (text, expected) in [
        ("who,event\n1,a", "name it with `--session`; the columns are `who`, `event`"),
        ("case,event,action\n1,a,b", "`--event`; it could be `event`, `action`"),
        ("case,event,when\n1,a,2024-01-01", "it could be `when`"),
        ("case,event,time\n1,a,1\n1,b,2024-01-01", "another kind of time"),
        ("case,event\n", "the log has no events"),
        ("[]", "the log has no events"),
        (r#"{"rows":[{"who":1,"event":"a"}]}"#, "`--session`; the columns are `who`"),
        (r#"{"case":1,"a":[{"x":1}],"b":[2]}"#, "`--event`; the columns are `x`"),
        ("{\"case\":1,\"event\":\"a\"}\n{\"case\":1,", "cut short"),
        ("{\"case\":1,\"event\":\"a\"}\n7\n", "expected an object"),
        (&format!("{{\"a\":{}{}}}", "[".repeat(999), "]".repeat(999)), "recursion limit"),
        ("<!DOCTYPE log [<!ENTITY a 'b'>]><log/>", "remove the DOCTYPE"),
        ("<log><trace>", "ends before `</log>`"),
        ("<html/>", "its root is `html`"),
        (&deep, "nested more than 100 levels"),
    ] {
        let error = read(text).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn what_may_be_miscounted_gets_a_warning() {
    for (text, expected) in [
        ("case,event\n1,Log in\n1,log_in", "`Log in` and `log_in` count as different events"),
        ("case,event,text\n1,a,\"hi\n1,b,x\n1,c,ho\"\n", "a stray quote: 2 rows"),
        ("case,event\n1,caf\u{e9}\n1,cafe\u{301}", "count as different events"),
        ("case,event\n\\N,a\nNULL,b\nNA,c", "`\\N` counts as one session: 2 rows"),
        ("case,event\n1.23457E+15,a\n1e5,a", "rounded, which merges sessions: 1 row"),
        ("case,event,time\n1,a,1.73569E+12", "`1.73569E+12` seems to be rounded"),
        ("case,event,lifecycle:transition\n1,a,start\n1,a,complete", "transition!=start'`"),
        ("case,event,time\n1,a,23:59\n1,b,00:01", "has no date"),
        ("case,event,time\n1,a,2024-01-01T10:00Z\n1,b,2024-01-01T11:00", "count as UTC"),
    ] {
        let warnings = read(text).unwrap().rows.warnings;
        assert!(warnings.len() == 1 && warnings[0].to_string().contains(expected), "{warnings:?}");
    }
    assert_eq!(read("case,event,text\n1,a,\"hi,\nho\"\n").unwrap().warnings(), []);
}

#[test]
fn rows_that_may_be_out_of_order_are_warned_of() {
    for (text, expected) in [
        ("case,event,time\n1,a,1700000000000\n1,b,1700000001", Some("another unit")),
        ("case,event,time\n1,a,5\n1,b,1700000001\n1,c,1700000002", None),
        ("case,event,Seq\n1,b,2\n1,a,1", Some("`Seq` falls within a session: 1 row")),
        ("case,event,seq\n1,a,1\n1,b,2\n2,a,1", None),
        ("case,event,seq,time\n1,b,2,1\n1,a,1,2", None),
        ("case,event,time\n1,c,5\n1,b,5\n1,a,4", Some("may be reversed: 1 row")),
        ("case,event,time\n2,b,5\n2,a,5\n1,b,4\n1,a,4", Some("may be reversed: 2 rows")),
        ("case,event,time\n1,c,6\n1,b,5\n1,a,4", None),
        ("case,event,time\n2,a,5\n2,b,5\n2,c,6\n1,a,4", None),
        ("case,step\n1,2\n1,1", None),
    ] {
        match (read(text).unwrap().warnings(), expected) {
            ([], None) => {}
            ([warning], Some(part)) => assert!(warning.message().contains(part), "{warning:?}"),
            (warnings, _) => panic!("{text}: {warnings:?}"),
        }
    }
}

#[test]
fn a_year_that_could_be_first_or_last_is_asked_for_where_it_changes_the_order() {
    let log = |a: &str, b: &str| format!("case,event,time\n1,a,\"{a}\"\n1,b,\"{b}\"");
    for (a, b) in [("25/01/31 23:59", "25/02/01 00:01"), ("25-1-31", "25-2-1")] {
        let error = read(&log(a, b)).err().unwrap();
        assert!(error.message().contains("could have its year first or last"), "{error}");
        assert!(error.help().unwrap().ends_with("add `--dates dmy` or `--dates ymd`"), "{error}");
        for (order, expected) in [(DateOrder::Ymd, "1: a b"), (DateOrder::Dmy, "1: b a")] {
            let options = LogOptions { dates: Some(order), ..LogOptions::default() };
            assert_eq!(sessions(&read_with(&log(a, b), &options).unwrap()), [expected]);
        }
    }
    for (a, b) in [
        ("14/01/25", "13/01/25"),
        ("01.02.25", "31.01.25"),
        ("01-Feb-25", "31-Jan-25"),
        ("02/01/25", "01/31/25"),
        ("01/02/99", "31/01/99"),
        ("Feb 1, 25", "Jan 31, 25"),
    ] {
        assert_eq!(sessions(&read(&log(a, b)).unwrap()), ["1: b a"], "{a}");
    }
    assert_eq!(read(&log("13/01/25", "45/01/25")).err().unwrap().position(), Some((3, 3)));
}

#[test]
fn a_time_in_two_columns_is_joined_or_asked_for() {
    let joined = |text: &str, time: &str| {
        let options = LogOptions { time: Some(time.into()), ..LogOptions::default() };
        sessions(&read_with(text, &options).unwrap())
    };
    for (names, [b, a]) in [
        ("date,time", ["2025-01-02,090100", "2025-01-01,155900"]),
        ("date,time", ["20250101,155900", "20250101,90100"]),
        ("date,time", ["02.01.2025,0001", "31.12.2024,2359"]),
        ("created,time", ["2025-01-01 10:00:05,1", "2025-01-01 10:00:00,900"]),
        ("date,hour", ["2025-01-01,11:00", "2025-01-01,10:00"]),
        ("date,hour", ["2025-01-01,11", "2025-01-01,9"]),
        ("date,hour", ["20250101,11:00", "20250101,10:00"]),
        ("Datum,Zeit", ["2025-01-02,09:00", "2025-01-01,10:00"]),
    ] {
        let text = format!("case,event,{names}\n2,c,,\n1,b,{b}\n1,a,{a}");
        let error = read(&text).err().unwrap().to_string();
        assert!(error.contains("join two with `--time DATE+TIME`"), "{error}");
        assert_eq!(joined(&text, &names.replace(',', "+")), ["2: c", "1: a b"], "{text}");
    }
    let text = "case,event,Start Date,Start Time\n1,b,2025-01-02,09:01\n1,a,2025-01-01,15:59";
    let log = read(text).unwrap();
    assert_eq!(sessions(&log), ["1: a b"]);
    assert_eq!(log.columns().2.unwrap(), "Start Date+Start Time");
    let text = "case,event,date,time\n1,b,2025-01-01,1735700001\n1,a,2025-01-01,1735700000";
    assert_eq!(sessions(&read(text).unwrap()), ["1: a b"]);
}

#[test]
fn a_filters_value_that_no_row_has_is_warned_of() {
    let warnings = |filters: &[&str]| {
        let filters = filters.iter().map(|text| text.parse().unwrap()).collect();
        let options = LogOptions { filters, ..LogOptions::default() };
        let log = read_with("case,event,bot\n1,a,False\n2,b,True", &options).unwrap();
        log.warnings()
            .iter()
            .map(|it| format!("{}: {}", it.message(), it.help().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(warnings(&["bot!=true"]), ["no row has `true` under `bot`: did you mean `True`?"]);
    let expected = "no row has `zz` under `event`: `event` has `a`, `b`";
    assert_eq!(warnings(&["event=a", "event=zz"]), [expected]);
    assert!(warnings(&["event=a", "bot!=True", "bot!="]).is_empty());
}

#[test]
fn json_integers_of_any_length_keep_their_digits() {
    for form in [r#""session":ID"#, r#""x":{"note":"\" 12345678901234567890","session":ID}"#] {
        let line = |id| format!("{{{},\"event\":\"a\"}}\n", form.replace("ID", id));
        let log = read(&["18446744073709551616", "18446744073709551617"].map(line).concat());
        assert_eq!(sessions(&log.unwrap()), ["18446744073709551616: a", "18446744073709551617: a"]);
    }
}
