//! The sessions, events and times of tables and of XES.

use super::*;

#[test]
fn a_sessions_column_beats_a_users() {
    for name in ["ga_session_id", "domain_sessionid", "properties.$session_id", "webSessionId"] {
        let text = format!("user_id,{name},event\nann,1,a\nann,1,b\nann,2,a\nann,2,c");
        assert_eq!(sessions(&read(&text).unwrap()), ["1: a b", "2: a c"], "{name}");
    }
    assert_eq!(sessions(&read("CaseID,ActivityID\n1,8\n1,6").unwrap()), ["1: 8 6"]);
}

#[test]
fn an_id_that_users_share_is_joined_to_the_user_if_it_is_a_time_and_else_warned_of() {
    let log = |id: &str| format!("user_id,session_id,event\nann,{id},a\nbob,{id},b\nann,{id},c");
    let joined = read(&log("1735700000")).unwrap();
    assert_eq!(sessions(&joined), ["ann+1735700000: a c", "bob+1735700000: b"]);
    assert_eq!(joined.columns().0, "user_id+session_id");
    assert_warns(&read(&log("1")).unwrap(), &["add `--session user_id+session_id`"]);
    assert_eq!(
        sessions(&read_by(&log("1"), "session user_id+session_id").unwrap()),
        ["ann+1: a c", "bob+1: b"]
    );
    // Several people work on one case, and a visit goes on after the login.
    assert_warns(&read(&log("1").replace("session_id", "case_id")).unwrap(), &[]);
    assert_warns(&read("user_id,session_id,event\n,1,a\nann,1,b").unwrap(), &[]);
}

#[test]
fn a_missing_id_is_warned_of_and_the_advice_keeps_most_rows() {
    let text = "user_id,session_id,event\nann,-1,a\nbob,-1,b\ncem,7,c\n";
    assert_warns(
        &read(text).unwrap(),
        &["keep their users apart with `--session user_id+session_id`"],
    );
    assert_warns(&read(&format!("{text}cem,7,d")).unwrap(), &["`--where 'session_id!=-1'`"]);
}

#[test]
fn a_counter_that_falls_among_equal_times_is_offered() {
    for time in ["2024-05-02", "2024-05-02T09:00:00.250"] {
        let text =
            format!("case,event,timestamp,seq\n1,c,{time},3\n1,a,2024-05-01,1\n1,b,{time},2");
        assert_warns(&read(&text).unwrap(), &["`--time timestamp+seq`"]);
        assert_eq!(sessions(&read_by(&text, "time timestamp+seq").unwrap()), ["1: a b c"]);
    }
}

#[test]
fn a_pause_ends_a_session_in_any_unit_of_time() {
    for [a, b, c] in [
        ["2025-01-01 09:00", "2025-01-01 09:30", "2025-01-01 10:01"],
        ["1735700000", "1735701800", "1735703601"],
        ["1735700000000", "1735701800000", "1735703600001"],
    ] {
        let text = format!("user,event,time\nu,c,{c}\nu#2,x,{a}\nu,a,{a}\nu,b,{b}");
        assert_eq!(sessions(&read_by(&text, "gap 30m").unwrap()), ["u: a b", "u#2#2: c", "u#2: x"]);
    }
    let text = "user,event,time\nu,a,0\nu,b,61";
    assert_refused(read_by(text, "gap 1m"), "add `--time-format %s`");
    assert_eq!(read_by(text, "gap 1m, time-format %s").unwrap().session_count(), 2);
    assert_refused(read_by("user,event\nu,a", "gap 1m"), "`--gap` needs a column of times");
}

#[test]
fn a_time_is_read_in_the_spelling_that_the_user_gives() {
    let log = |b: &str, a: &str| format!("case,event,time\n1,b,{b}\n1,a,{a}");
    for (format, b, a, warnings) in [
        ("%d%m%Y %Hh%M", "01022025 09h00", "31012025 10h00", &[][..]),
        ("%d%m%Y", "01022025", "31012025", &[]),
        ("%F %R %z", "2025-01-01 09:00 -0100", "2025-01-01 09:30 +0000", &[]),
        ("%b %e %T", "Mar 1 09:00:00", "Feb 29 10:00:00", &["has no year"]),
    ] {
        let log = read_by(&log(b, a), &format!("time-format {format}")).unwrap();
        assert_eq!(sessions(&log), ["1: a b"], "{format}");
        assert_warns(&log, warnings);
    }
    assert_refused(read(&log("9h", "8h")), "`--time-format");
    assert_refused(read_by(&log("9h", "soon"), "time-format %Hh"), "`soon` does not fit");
}

#[test]
fn a_weekday_does_not_turn_a_date_into_a_time_of_day() {
    let text = "case,event,time\n1,b,\"Thu, 13.11.25 09:00:00\"\n1,a,\"Wed, 12.11.25 14:08:13\"";
    assert_eq!(sessions(&read(text).unwrap()), ["1: a b"]);
    assert_refused(
        read("case,event,time\n1,a,\"Mon, 12.11.25 14:08:13\""),
        "its day or its month first",
    );
    assert_refused(
        read("case,event,time\n1,a,Fri 25/01/31\n1,b,Sat 25/02/01"),
        "its year first or last",
    );
}

/// One trace, whose events are given as a name and a stage, which may be empty.
fn xes(declarations: &str, stage_key: &str, events: &[(&str, &str)]) -> String {
    let event = |&(name, stage): &(&str, &str)| {
        let stage = if stage.is_empty() {
            String::new()
        } else {
            format!("<string key='{stage_key}' value='{stage}'/>")
        };
        format!("<event><string key='concept:name' value='{name}'/>{stage}</event>")
    };
    format!(
        "<log>{declarations}<trace>{}</trace></log>",
        events.iter().map(event).collect::<String>()
    )
}

#[test]
fn a_classifier_is_used_where_names_tell_nothing_apart_and_else_offered() {
    let same = [("Claim", "New"), ("Claim", "Held"), ("Claim", "Paid")];
    for (keys, key) in [
        ("concept:name lifecycle:transition", "lifecycle:transition"),
        ("concept:name 'sub status'", "sub status"),
        ("concept:name sub status", "sub status"),
    ] {
        let others = "<global scope='event'><string key='concept:name' value='__INVALID__'/></global>\
                      <classifier keys='concept:name'/><classifier scope='trace' keys='x'/>";
        let declared = format!("{others}<classifier keys=\"{keys}\"/>");
        let log = read(&xes(&declared, key, &same)).unwrap();
        assert_eq!(sessions(&log), ["#1: Claim+New Claim+Held Claim+Paid"]);
        assert_warns(&log, &[]);
        let text = xes(&declared, key, &[("File", "New"), same[1], same[2], ("Close", "Done")]);
        assert_warns(&read(&text).unwrap(), &["tells 4 events apart, and `concept:name` only 3"]);
        assert_eq!(read_by(&text, &format!("event concept:name+{key}")).unwrap().events().len(), 4);
    }
    let text = xes("<classifier keys='org:resource'/>", "org:resource", &same);
    assert_eq!(read(&text).unwrap().events().len(), 1);
}

#[test]
fn the_advice_on_stages_drops_no_activity() {
    let key = "lifecycle:transition";
    let text = xes(
        "",
        key,
        &[
            ("cut", "start"),
            ("cut", "complete"),
            ("sew", "START"),
            ("sew", "COMPLETE"),
            ("pack", ""),
        ],
    );
    assert_warns(
        &read(&text).unwrap(),
        &[&format!("add `--where '{key}!=start' --where '{key}!=START'`")],
    );
    let log = read_by(&text, &format!("where {key}!=start, where {key}!=START")).unwrap();
    assert_eq!(sessions(&log), ["#1: cut sew pack"]);
    for events in [
        [("cut", "complete"), ("cut", "complete"), ("sew", "start")],
        [("cut", "queued"), ("cut", "start"), ("cut", "complete")],
    ] {
        assert_warns(
            &read(&xes("", key, &events)).unwrap(),
            &[&format!("add `--event concept:name+{key}`")],
        );
    }
}
