//! Tables and answers are the same, byte for byte, whatever the vector instructions and the system.

use std::fmt::Write;

use crate::emulated;
use crate::reference::Plain;
use crate::sandbox::Sandbox;

/// Runs the lines on both platforms, each in a folder with these `inputs`. They must succeed, print
/// the same and leave the same files.
#[track_caller]
fn assert_same(inputs: &[(&str, &str)], lines: &[&str]) {
    let [here, there] = [Sandbox::new(), Sandbox::new()];
    for (name, text) in inputs {
        here.write(name, text);
        there.write(name, text);
    }
    for line in lines {
        let line = format!("exec 2>&1; {line}");
        // Not `assert_eq!`, which would print megabytes.
        assert!(here.out(&line) == there.out(&emulated(&line)), "the output differs: {line}");
    }
    here.out(&format!("diff -rq . '{}' >&2", there.path("").display()));
}

#[test]
fn tables_of_every_size() {
    // From seven wheels on, a second thread helps.
    let random = [(1, 20), (2, 30), (3, 50), (4, 5), (4, 70), (5, 60), (6, 10), (7, 0)];
    let random = random.map(|(wheels, percent)| Plain::random(wheels, percent, 1));
    // Corridors need the wider entries.
    let corridors = [2, 3, 4, 5].map(Plain::corridor);
    for plain in random.iter().chain(&corridors) {
        let (wheels, start) = (plain.wheels, plain.text(plain.start));
        assert_same(
            &[("deadends.txt", &plain.lines(plain.deadends.iter().copied()))],
            &[&format!("locktable build deadends.txt --wheels {wheels} --start {start} -o t.lkt")],
        );
    }
}

#[test]
fn stored_tables_open() {
    assert_same(
        &[],
        &[
            "cp \"$PROJECT\"/tests/fixtures/v1/*.lkt .",
            "locktable verify *.lkt",
            "locktable info --json *.lkt",
        ],
    );
}

#[test]
fn exports_maps_and_seeded_output() {
    assert_same(
        &[],
        &[
            "locktable cases --seed 7 --count 20 --max-deadends 60 > suite.jsonl",
            "lockquery --cases suite.jsonl --route",
            "locktable maze --seed 7 --wheels 3 --max-deadends 20 > maze.txt",
            "cat maze.txt | locktable build - --wheels 3 -o - > t.lkt",
            "locktable map t.lkt --route 738 -o map.svg",
            "for format in c rust python js csv npy; do
                locktable export t.lkt --format $format -o lock.$format
            done",
        ],
    );
}

/// Several blocks of text, for the fast paths of the parsers and for the threads.
#[test]
fn long_files_of_targets() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut list, mut rows, mut records) = (String::new(), String::new(), String::new());
    rows.push_str("id,note,target\r\n");
    for id in 0..60_000 {
        let target = format!("{:04}", random.u32(..10_000));
        let note = if id % 1000 == 0 { "\"Tür, \"\"links\"\"\"" } else { "plain" };
        writeln!(list, "{target}").unwrap();
        write!(rows, "{id},{note},{target}\r\n").unwrap();
        writeln!(records, r#"{{"id":{id},"target":"{target}"}}"#).unwrap();
    }
    assert_same(
        &[("list.txt", &list), ("rows.csv", &rows), ("records.jsonl", &records)],
        &[
            "lockquery --builtin maze --targets list.txt",
            "lockquery --builtin long-maze < list.txt",
            "cat list.txt | lockquery -d 0001,0010",
            "RAYON_NUM_THREADS=3 lockquery --builtin maze --targets rows.csv --append moves",
            "RAYON_NUM_THREADS=3 lockquery --builtin maze --targets records.jsonl --append moves",
        ],
    );
}

#[test]
fn every_form_of_a_list() {
    assert_same(
        &[],
        &[
            "cp -r \"$PROJECT\"/tests/fixtures/inputs/same .",
            r"locktable build same/* --quiet --store store | tr '\\' /",
        ],
    );
}

#[test]
fn a_table_for_every_set() {
    assert_same(
        &[
            ("sets.csv", "set,deadend\r\nfront,0001\r\nTür 門,0002\r\nfront,0009\r\n"),
            ("orders.csv", "id,set,target\r\n1,front,0002\r\n2,Tür 門,0002\r\n3,Tür 門,0001\r\n"),
        ],
        &[
            r"locktable build --sets sets.csv --dir türen | tr '\\' /",
            "lockquery --dir türen --sets sets.csv --no-fallback --targets orders.csv --append moves",
        ],
    );
}
