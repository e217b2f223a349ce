use serde_json::json;

use crate::small;
use crate::support::{Folder, assert_near, column, number};

#[test]
fn the_table_prices_the_next_point_and_marks_the_knee() {
    // 24 ÷ 50, 17 ÷ 25, 17 ÷ 10 and 19 ÷ 5 a point, against 77 ÷ 90 on average.
    crate::support::assert_text(
        &small().run("tradeoff model.yaml --at 50%,75%,85%,max").exits(0).out,
        r"
    Model: confidence against cost (risk)

    Cases  Cost (min)  Confidence  Of ceiling  Next point (min)  Mark  Adds
    ─────────────────────────────────────────────────────────────────────────────
        0           0       0.00%       0.00%              0.48
        1          24      50.00%      55.56%              0.68        deep and a
        2          41      75.00%      83.33%               1.7  knee  d
        3          58      85.00%      94.44%               3.8        rare
        4          77      90.00%     100.00%                          deep

    Each row is a plan of its own, and need not contain the row above.
    Next point is what each point of confidence costs on the way to the next row.
    Past the knee, a point costs more on average than before it.
    Each plan is proved to be the cheapest for its confidence.

    Ceiling    90.00%
    Held back  10.00% by unknown classes
    ",
    );
}

#[test]
fn the_rows_run_from_the_baseline_to_the_ceiling_and_are_what_plan_gives() {
    let folder = Folder::with_model("web-shop");
    let curve = folder.json("tradeoff model.yaml --assume payment/pay");
    let rows = curve["rows"].as_array().unwrap();
    assert_near(
        &rows[0]["confidence"],
        number(&folder.json("status model.yaml --assume payment/pay")["confidence"]),
    );
    assert_near(&rows[rows.len() - 1]["confidence"], number(&curve["ceiling"]));
    for row in rows {
        let plan = folder
            .json(&format!("plan model.yaml --assume payment/pay --target {}", row["confidence"]));
        assert_eq!(plan["cost"], row["cost"]);
    }
}

#[test]
fn adding_cases_one_at_a_time_takes_the_best_next_case() {
    let folder = small();
    // 25% is cheapest with d, but the first case worth keeping is the one through a to b.
    let costs =
        |flags| column(&folder.json(&format!("tradeoff model.yaml {flags}"))["rows"], "cost");
    assert_eq!(costs("--at 25%,60%"), json!([0.0, 17.0, 41.0]));
    assert_eq!(costs("--at 25%,60% --incremental"), json!([0.0, 24.0, 41.0]));
    assert_eq!(costs("--incremental"), json!([0.0, 24.0, 41.0, 58.0, 77.0]));
    assert_eq!(costs("--incremental --must e --at 5%,max"), json!([0.0, 17.0, 77.0]));
    let rows = &folder.json("tradeoff model.yaml --incremental")["rows"];
    assert_eq!(column(rows, "cases"), json!([0, 1, 2, 3, 4]));
    assert_near(&rows[4]["confidence"], 0.9);
}

#[test]
fn a_level_above_the_ceiling_is_refused() {
    let folder = small();
    folder.run("tradeoff model.yaml --at 50%,95%").exits(4).says("no plan reaches 95.00%");
    let csv = folder.run("tradeoff model.yaml --at 95% --of-ceiling --format csv").exits(0);
    csv.prints("cases,cost,confidence,of_ceiling,next_point,status,knee\n")
        .prints("\n4,77,0.9,1,,optimal,");
}
