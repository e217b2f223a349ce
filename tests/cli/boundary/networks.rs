use serde_json::json;

use super::examples;
use crate::support::{Folder, column};

#[test]
fn allens_figure_5_is_path_consistent_and_has_no_solution() {
    let folder = examples();
    let ran = folder.run("boundary network figure-5.yaml").exits(1);
    ran.prints("Path-consistent  yes").prints("Has a solution   no");
    let report =
        folder.run("boundary network figure-5.yaml --time-limit 0 --format json").exits(3).json();
    assert_eq!(json!([report["path_consistent"], report["has_solution"]]), json!([true, null]));
}

#[test]
fn a_part_deep_inside_is_apart_from_what_only_touches_the_whole() {
    let report = examples().json("boundary network campus.yaml");
    assert_eq!(report["edges"][3]["narrowed"], json!(["DC"]));
}

#[test]
fn a_solution_has_endpoints() {
    let folder = Folder::with(
        "n.yaml",
        "calculus: Allen\nedges: [[a, b, Meets], [c, b, d], [b, a, '> | mi']]",
    );
    let intervals = &folder.json("boundary network n.yaml")["intervals"];
    assert_eq!(
        [column(intervals, "start"), column(intervals, "end")],
        [json!([0, 1, 2]), json!([1, 4, 3])]
    );
}

#[test]
fn edges_that_clash_are_named() {
    for (edges, conflict) in
        [("[a, b, B], [b, c, B], [c, a, B]", 3), ("[a, b, B], [b, a, B]", 2), ("[a, a, B]", 2)]
    {
        let folder = Folder::with("n.yaml", &format!("calculus: allen\nedges: [{edges}]"));
        let report = folder.run("boundary network n.yaml --format json").exits(1).json();
        assert_eq!(
            json!([report["path_consistent"], report["has_solution"]]),
            json!([false, false])
        );
        assert_eq!(report["conflict"].as_array().unwrap().len(), conflict);
    }
}

#[test]
fn a_relation_between_its_nodes_is_not_taken_for_one() {
    let network = |edge| {
        let text = format!("calculus: allen\nedges: [{edge}]");
        Folder::with("n.yaml", &text).run("boundary network n.yaml")
    };
    for edge in ["[A, before, B]", "[B, m, D]", "[b, M, d]"] {
        network(edge).exits(2).says("put the relations last");
    }
    for edge in ["[A, B, D]", "[A, B, m]", "[a, b, M]", "[a, b, any]"] {
        network(edge).exits(0);
    }
}
