use super::{assert_shares, shop};

#[test]
fn a_verdict_on_a_row_or_a_session_counts() {
    let folder = shop();
    for (rows, confidence, failed) in [
        ("a,enter,pass a,pay,FAIL b,help,Passed", 0.4, 0.6),
        ("a,enter,error a,pay,pass", 0.0, 0.2),
        ("a,enter,pass a,pay,skipped b,help,", 0.2, 0.0),
        ("a,enter,ok a,pay,declined", 0.2, 0.0),
        // For whole sessions: on every row, on the last, or on a row of its own.
        ("a,enter,failed a,pay,failed b,help,passed", 0.2, 0.8),
        ("a,enter,failed a,pay,failed b,enter,passed", 0.2, 0.6),
        ("a,enter, a,pay,passed b,help,skipped", 0.8, 0.0),
        ("a,enter, a,pay, a,,failed b,help, b,,passed", 0.2, 0.8),
        // Only what went wrong is marked.
        ("a,enter, a,pay,error b,help,", 0.2, 0.6),
    ] {
        folder.write("t.csv", format!("test,event,Result\n{}\n", rows.replace(' ', "\n")));
        assert_shares(&folder, "--trace t.csv", confidence, failed);
    }
}

#[test]
fn a_column_with_other_content_is_named_and_not_read() {
    let folder = shop();
    folder.write("t.csv", "test,event,status,outcome\na,enter,200,pass\na,pay,402,fail\n");
    let status = folder.run("status model.yaml --trace t.csv").exits(0);
    status
        .says("`status` is not read as a verdict")
        .says("Took `outcome` for the verdict on each row");
    assert_shares(&folder, "--trace t.csv", 0.2, 0.6);
}

#[test]
fn a_verdict_follows_its_row_through_the_sort_however_late_its_key_appears() {
    let folder = shop();
    let help = (0..1_100).map(|n| format!("{{\"test\": {n}, \"event\": \"help\", \"ts\": 1}}\n"));
    let last = r#"{"test": "a", "event": "pay", "ts": 2, "step": {"status": "failed"}}
                  {"test": "a", "event": "enter", "ts": 1}"#;
    folder.write("t.jsonl", help.collect::<String>() + last);
    assert_shares(&folder, "--trace t.jsonl", 0.2, 0.6);
}

#[test]
fn the_worse_of_a_trace_and_its_test_counts() {
    let folder = shop();
    for (row, test) in [("fail", ""), ("fail", "<skipped/>"), ("pass", "<failure/>")] {
        folder.write("t.csv", format!("test,event,result\ntest_a,help,{row}\n"));
        folder.write(
            "j.xml",
            format!("<testsuite><testcase name='test_a'>{test}</testcase></testsuite>"),
        );
        assert_shares(&folder, "--trace t.csv --junit j.xml", 0.0, 0.2);
    }
}

#[test]
fn a_later_trace_closes_a_failure_only_by_passing_its_row() {
    let folder = shop();
    let write = |name, year, verdict| {
        let rows =
            format!("a,enter,pass,{year}-01-01T10:00:00Z\na,pay,{verdict},{year}-01-01T10:00:01Z");
        folder.write(name, format!("test,event,result,time\n{rows}\n"));
    };
    write("old.csv", 2020, "fail");
    for (verdict, confidence, failed) in [("skipped", 0.2, 0.6), ("pass", 0.8, 0.0)] {
        write("new.csv", 2021, verdict);
        assert_shares(&folder, "--trace new.csv --trace old.csv", confidence, failed);
    }
    // The rows' dates decide, and not which file was saved last.
    write("older.csv", 2019, "pass");
    assert_shares(&folder, "--trace old.csv --trace older.csv", 0.2, 0.6);
}
