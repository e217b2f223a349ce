//! `scentree import` of a tree in a spreadsheet.

use std::fs::File;
use std::io::{self, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::{Folder, assert_near, column};

fn imported(folder: &Folder, name: &str) -> Value {
    folder.run(&format!("import {name} -o model.json --force")).exits(0);
    serde_json::from_str(&folder.read("model.json")).unwrap()
}

#[test]
fn the_example_has_the_weights_of_a_hand_calculation() {
    let folder = Folder::with_example("existing");
    imported(&folder, "tree.csv");
    let nodes = &folder.json("score model.json")["nodes"];
    assert_eq!(column(nodes, "unknown"), json!([false, false, false, false, false, true]));
    // Frequency times the change in utility. `card` changes nothing, and is raised to 100 / 1000.
    let weights = [0.09, 0.85 * 10.0, 0.85 * 0.75 * 90.0, 0.85 * 0.25 * 5.0, 0.14 * 50.0, 1.0];
    (0..6).for_each(|index| assert_near(&nodes[index]["weight"], weights[index]));
}

#[test]
fn a_sheet_as_people_save_it_gives_the_clean_model() {
    let folder = Folder::with(
        "clean.csv",
        "id,parent,event,probability,utility\n1,,café,0.25,1234.5\n2,,b,0.75,\n",
    );
    let clean = imported(&folder, "clean.csv");
    let messy = b"Our tree;;\r\n\r\nUtility (EUR);Event ;Parent ID;ID;Probability [%]\r\n\
                  1.234,5; caf\xe9 ;;1;25\r\n;;;;\r\n;b;-;2;75,0 %\r\n1.234,5;Total;;;100\r\n";
    folder.write("messy.csv", messy);
    assert_eq!(imported(&folder, "messy.csv"), clean);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(2, 1, ["id", "parent", "event", "probability", "utility"]).unwrap();
    sheet.write_column(3, 1, [1, 2]).unwrap().write_column(3, 3, ["café", "b"]).unwrap();
    sheet.write_column(3, 4, [0.25, 0.75]).unwrap().write(3, 5, 1234.5).unwrap();
    workbook.save(folder.path("tree.xlsx")).unwrap();
    assert_eq!(imported(&folder, "tree.xlsx"), clean);
}

#[test]
fn a_merged_cell_stands_in_each_row_and_a_formula_needs_its_value() {
    let folder = Folder::new();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["id", "event", "parent", "utility"]).unwrap();
    for column in 0..2 {
        sheet.write_column(1, column, ["a", "b", "c", "d"]).unwrap();
    }
    sheet.merge_range(2, 2, 3, 2, "a", &Default::default()).unwrap();
    sheet.write_formula(1, 3, "=2*3").unwrap().set_formula_result(1, 3, "6");
    workbook.save(folder.path("tree.xlsx")).unwrap();
    let nodes = &imported(&folder, "tree.xlsx")["nodes"];
    assert_eq!(column(nodes, "parent"), json!([null, "a", "a", null]));
    assert_eq!(nodes[0]["utility"], 6);

    // As openpyxl saves a formula.
    let mut old = ZipArchive::new(File::open(folder.path("tree.xlsx")).unwrap()).unwrap();
    let mut new = ZipWriter::new(File::create(folder.path("bare.xlsx")).unwrap());
    for index in 0..old.len() {
        let part = old.by_index(index).unwrap();
        new.start_file(part.name().unwrap().to_string(), SimpleFileOptions::default()).unwrap();
        let text = io::read_to_string(part).unwrap().replace("</f><v>6</v>", "</f><v></v>");
        new.write_all(text.as_bytes()).unwrap();
    }
    new.finish().unwrap();
    folder.run("import bare.xlsx -o bare.yaml").exits(2).says("bare.xlsx:2:4").says("formula");
}

#[test]
fn findings_part_at_semicolons_outside_quotes_and_never_at_commas() {
    let folder = |findings| {
        Folder::with("tree.tsv", &format!("id\tparent\tevent\tfindings\na\t\ta\t{findings}"))
    };
    let nodes = &imported(&folder(r#"s = "a;b"; at = noon, 12:00"#), "tree.tsv")["nodes"];
    assert_eq!(nodes[0]["findings"], json!({"s": "a;b", "at": "noon, 12:00"}));
    folder("pin = 1, sum = 50").run("import tree.tsv -o m.yaml").exits(2).says("one or several");
}

#[test]
fn fractions_under_a_heading_in_percent_are_not_divided_again() {
    let folder =
        Folder::with("tree.csv", "id,parent,event,Probability %\na,0,a,0.25\nb,A,b,\nc,,c,");
    folder.run("import tree.csv -o tree.yaml").exits(0).says("0.5 is read as 50%");
    assert_eq!(
        column(&folder.json("score tree.yaml")["nodes"], "frequency"),
        json!([0.25, 0.25, 0.75])
    );
}

#[test]
fn the_root_may_have_a_row() {
    for row in ["0,,,,5", "0,,Start,100%,5", "root,,idle,1,5"] {
        let id = row.split(',').next().unwrap();
        let text = format!("id,parent,event,probability,utility\na,{id},a,1,7\n{row}");
        let folder = Folder::with("tree.csv", &text);
        assert_eq!(imported(&folder, "tree.csv")["root"], json!({"id": id, "utility": 5}));
        assert_near(&folder.json("score model.json")["total"], 2.0);
    }
}

#[test]
fn parents_may_be_written_as_programs_export_them() {
    let tree = |none: &str, one: &str| {
        let text = format!("id,parent,event\n1,{none},a\n2,{one},b\n3,{one},Unknown event");
        imported(&Folder::with("tree.csv", &text), "tree.csv")
    };
    let clean = tree("", "1");
    assert_eq!(clean["nodes"][2]["unknown"], true);
    for (none, one) in [("NULL", "1"), ("", "1.0"), ("-1.0", "1.0"), ("N/A", "1")] {
        assert_eq!(tree(none, one), clean, "{none} and {one}");
    }
    let outline = Folder::with("tree.csv", "id,parent,event\n1,,a\n1.0,1,b\n1.0.1,1.0,c");
    assert_eq!(
        column(&imported(&outline, "tree.csv")["nodes"], "parent"),
        json!([null, "1", "1.0"])
    );
}

#[test]
fn the_other_keys_fit_their_cells() {
    let text = "id\tparent\tevent\timpact\ttags\tmust\tskip\tfindings\texpect\toutput\n\
                a\t\tpay\thigh\tx, y\tX\tno\tsum = 50; note = a, b\tpaid, fraud: unclear\tthanks\n\
                b\t\tgo\t2\t\t\t\t{n: [1, 2]}\t{}\t{matches: a+}";
    let nodes = json!([
        {
            "id": "a", "event": "pay", "impact": "high", "tags": ["x", "y"], "must": true,
            "findings": {"sum": 50, "note": "a, b"},
            "expect": {"paid": "established", "fraud": "unclear"}, "output": {"contains": "thanks"},
        },
        {
            "id": "b", "event": "go", "impact": 2, "findings": {"n": [1, 2]}, "expect": {},
            "output": {"matches": "a+"},
        },
    ]);
    assert_eq!(imported(&Folder::with("tree.tsv", text), "tree.tsv")["nodes"], nodes);
}

#[test]
fn a_mistake_is_located_at_its_cell() {
    for (old, new, place, message) in [
        ("cash,pin", "cash,pni", "4:2", "did you mean `pin`?"),
        ("14%", "often", "6:4", "must be a share"),
        ("85%", "95%", "2:1", "sum to 1.09"),
        ("-50", "-5o", "6:5", "not a number"),
        ("wrong,", "cash,", "6:1", "two events have the id `cash`"),
        ("pin,card", "pin,cash", "3:2", "its own ancestor"),
        ("withdraw", "", "4:1", "`event`"),
        ("parent", "above", "1:1", "there is no column `parent`"),
    ] {
        let folder = Folder::with_example("existing");
        folder.edit("tree.csv", old, new);
        let ran = folder.run("import tree.csv -o tree.yaml").exits(2);
        ran.says(&format!("tree.csv:{place}")).says(message);
        assert!(!folder.path("tree.yaml").exists());
    }
}

#[test]
fn a_column_that_is_left_out_is_named() {
    let folder = Folder::with_example("existing");
    folder.edit("tree.csv", "probability", "probabilty");
    folder.run("import tree.csv -o tree.yaml").exits(0).says("did you mean `probability`?");
}
