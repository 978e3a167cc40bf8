//! Files as people save them.

use std::fs;

use crate::reference::Plain;
use crate::sandbox::Sandbox;

/// The paths of the samples in a folder, as a shell line has them.
pub fn samples(folder: &str) -> Vec<String> {
    let files = fs::read_dir(format!("tests/fixtures/inputs/{folder}")).unwrap();
    let paths: Vec<String> = files
        .map(|file| format!("\"$PROJECT\"/{}", file.unwrap().path().display()))
        .collect();
    assert!(paths.len() > 5);
    paths
}

#[test]
fn every_form_gives_the_same_table() {
    let sandbox = Sandbox::with(&Plain::example());
    for path in samples("same") {
        sandbox.out(&format!("locktable build {path} -o - | cmp - t.lkt"));
    }
}

#[test]
fn a_doubtful_file_is_never_misread() {
    let sandbox = Sandbox::with(&Plain::example());
    for path in samples("same-or-refused") {
        sandbox.out(&format!(
            "if locktable build {path} -o x.lkt; then cmp x.lkt t.lkt; else [ $? = 1 ]; fi"
        ));
    }
}

#[test]
fn a_mistake_is_named_and_no_table_is_written() {
    let sandbox = Sandbox::new();
    for (name, message) in [
        ("code-in-first-line.txt", "1: \"jammed 0201\""),
        ("cut-short.json", "1: the list is cut short"),
        ("five-digits.txt", "2: \"01011\""),
        ("letter-inside.txt", "3: \"01o2\""),
        ("letter-on-first-line.txt", "1: \"O201\""),
        (
            "lost-zeros.csv",
            "2: \"201\" is not a code of 4 digits; use --pad",
        ),
        (
            "numbers.json",
            "1: \"201\" is not a code of 4 digits; use --pad",
        ),
        ("prose.txt", "1: found no codes"),
        ("range.txt", "2: \"0100-0199\""),
        (
            "two-code-columns.csv",
            "1: \"old,new\" heads several columns; pick one with --column",
        ),
        ("wildcard.txt", "2: \"01**\""),
        ("workbook.xlsx", "1: this is a binary file"),
    ] {
        let line =
            format!("locktable build \"$PROJECT\"/tests/fixtures/inputs/refused/{name} -o x.lkt");
        sandbox.says(&line, 1, &format!("{name}:{message}"));
        assert!(!sandbox.path("x.lkt").exists());
    }
}

#[test]
fn skipped_titles_and_empty_files_get_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("titled.txt", "Audit 2024\n\n0001\n");
    assert_eq!(
        sandbox.says(
            "lockquery --deadends-file titled.txt 0002",
            0,
            "titled.txt:1: skipped the title \"Audit 2024\""
        ),
        "4\n"
    );
    sandbox.write("empty.csv", "id,deadend\n");
    assert_eq!(
        sandbox.says(
            "lockquery --deadends-file empty.csv 0002",
            0,
            "empty.csv holds no codes"
        ),
        "2\n"
    );
    sandbox
        .run("echo [] | lockquery --deadends-file - 0002")
        .stdout("2\n")
        .stderr("");
}

#[test]
fn a_column_may_be_meant_for_either_file_but_must_be_in_one() {
    let sandbox = Sandbox::new();
    sandbox.write("two.csv", "old,new\n0005,0001\n");
    sandbox.write("one.txt", "0002\n");
    assert_eq!(
        sandbox.out("lockquery --deadends-file two.csv --targets one.txt --column new"),
        "4\n"
    );
    assert_eq!(
        sandbox.out("lockquery --deadends-file one.txt --targets two.csv --column new"),
        "1\n"
    );
    sandbox.says(
        "lockquery --deadends-file one.txt --targets one.txt --column new",
        1,
        "--column \"new\"",
    );
}
