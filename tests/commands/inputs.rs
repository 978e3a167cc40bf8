//! Files as people save them.

use std::fs;

use crate::reference::Plain;
use crate::sandbox::Sandbox;

/// The paths of the samples in a folder, as a shell line has them.
pub fn samples(folder: &str) -> Vec<String> {
    let files = fs::read_dir(format!("tests/fixtures/inputs/{folder}")).unwrap();
    let paths: Vec<String> =
        files.map(|file| format!("\"$PROJECT\"/{}", file.unwrap().path().display())).collect();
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
fn each_doubtful_file_is_read_with_a_note_or_refused() {
    let sandbox = Sandbox::with(&Plain::example());
    let outcomes = [
        ("bracket-in-title.txt", 0, "1: skipped the title"),
        ("count-first.txt", 1, "1: \"5\" is not a code"),
        ("footer.txt", 1, "6: \"Exported\" is not a code"),
        ("full-width-digits.txt", 1, "1: \"０２０１\" is not a code"),
        ("html-entities.txt", 1, "1: \"[&quot;0201&quot;,"),
        ("judge-console.txt", 0, "2: skipped codes"),
        ("label-with-year.txt", 1, "1: \"Year: 2024\" mixes a number"),
        ("numbered.txt", 1, "1: \"1.\" is not a code"),
    ];
    assert_eq!(outcomes.len(), samples("same-or-refused").len());
    for (name, status, message) in outcomes {
        let path = format!("\"$PROJECT\"/tests/fixtures/inputs/same-or-refused/{name}");
        let line = format!("locktable build {path} -o x.lkt; cmp x.lkt t.lkt");
        sandbox.says(&line, status, &format!("{name}:{message}"));
    }
}

#[test]
fn every_hint_works_when_it_is_followed() {
    let sandbox = Sandbox::new();
    for (text, hint, cure) in [
        ("201\n101", "--pad", "locktable build in --pad"),
        ("201\n101", "--wheels 3", "locktable build in --wheels 3"),
        ("50505\n60606", "--wheels 5", "locktable build in --wheels 5"),
        ("old,new\n0201,0101", "--column", "locktable build in --column new"),
        ("{\"kind\": \"0201\"}", "--column", "locktable build in --column kind"),
        ("Year: 2024\n0201", "blank line", "sed 1G in | locktable build -"),
        ("0201 jammed\n", "put a #", "sed 's/ / #/' in | locktable build -"),
        ("[\"0201\"] 0101", "put a #", "sed 's/ / #/' in | locktable build -"),
        ("id,code\n#17,0201", "use --comments", "locktable build in --comments"),
        ("id,code\n# 17,0201", "use --no-comments", "locktable build in --no-comments"),
    ] {
        sandbox.write("in", text);
        sandbox.says("locktable build in -o t.lkt", 1, hint);
        sandbox.out(&format!("{cure} -o t.lkt"));
    }
}

#[test]
fn no_hint_is_given_that_would_not_work() {
    let sandbox = Sandbox::new();
    for (text, line) in [
        ("0030\n0021\n1031\n50505", "locktable build in -o t.lkt"),
        ("50505\n0030", "locktable build in -o t.lkt"),
        ("50505", "locktable build in -o t.lkt --wheels 4"),
        ("50505", "locktable build in -o t.lkt --start 0001"),
        ("50505", "lockquery --builtin open --targets in"),
        ("50505", "lockquery -d 0001 --targets in"),
        ("\"1,212\"", "locktable build in -o t.lkt --pad"),
        ("1001,0201\n1002,0101", "locktable build in -o t.lkt --no-comments"),
    ] {
        sandbox.write("in", text);
        let message = sandbox.run(line).code(1).get_output().stderr.clone();
        assert!(!String::from_utf8(message).unwrap().contains("--"), "{text:?}: {line}");
    }
}

#[test]
fn a_mistake_is_named_and_no_table_is_written() {
    let sandbox = Sandbox::new();
    for (name, message) in [
        ("code-in-first-line.txt", "1: \"jammed 0201\""),
        ("cut-short.json", "1: the text is cut short"),
        ("five-digits.txt", "2: \"01011\""),
        ("letter-inside.txt", "3: \"01o2\""),
        ("letter-on-first-line.txt", "1: \"O201\""),
        ("lost-zeros.csv", "2: \"201\" is not a code of 4 digits; use --pad"),
        ("numbers.json", "1: \"201\" is not a code of 4 digits; use --pad"),
        ("prose.txt", "1: \"Remember to list the jammed codes here.\" is no code"),
        ("range.txt", "2: \"0100-0199\""),
        (
            "two-code-columns.csv",
            "1: \"old,new\" has several columns or keys; pick one with --column",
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
        sandbox.says("lockquery --deadends-file empty.csv 0002", 0, "empty.csv holds no codes"),
        "2\n"
    );
    sandbox.run("echo [] | lockquery --deadends-file - 0002").stdout("2\n").stderr("");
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
        "\"new\" is given as the column",
    );
}

/// A second opening would lose what the writer has sent, and then wait for ever.
#[test]
fn a_named_pipe_is_opened_only_to_read_it() {
    let sandbox = Sandbox::new();
    sandbox.write("lock", "set,deadend\na,0001\n");
    sandbox.write("orders", "set,target\na,0002\n");
    sandbox.out("mkfifo pipe");
    for flag in ["--deadends-file", "--sets"] {
        for (piped, files) in [("lock", "pipe --targets orders"), ("orders", "lock --targets pipe")]
        {
            let writer = format!("timeout 20 cp {piped} pipe");
            let line = format!("{writer} & timeout 20 lockquery {flag} {files}");
            assert_eq!(sandbox.out(&line), "4\n", "{line}");
        }
    }
}
