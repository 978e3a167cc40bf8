//! Whole processes, from start to exit, with their output thrown away.

use std::cell::Cell;

use locktable::Table;

use crate::folder::Folder;
use crate::race::{best_times, race, report, runner};
use crate::scattered;

pub fn targets() {
    let lock = scattered(4, 500, 0);
    let (folder, bytes) = (Folder::new(&lock), lock.build_table());
    let table = Table::from_bytes(&bytes).unwrap();
    let moves = |code| table.moves(code).unwrap().map_or(-1, i64::from);
    folder.write(
        "moves.txt",
        table.codes().map(|code| format!("{code} {}\n", moves(code))).collect::<String>(),
    );
    folder.write("look-up.awk", "NR == FNR { moves[$1] = $2; next } { print moves[$1] }");
    let mut random = fastrand::Rng::with_seed(0);
    let text: String = (0..10_000_000).map(|_| format!("{:04}\n", random.u32(..10_000))).collect();
    folder.write("windows.txt", format!("target\n{text}").replace('\n', "\r\n"));
    folder.write("targets.txt", text);

    let (ours, awk) =
        ("lockquery -t t.lkt --targets targets.txt", "awk -f look-up.awk moves.txt targets.txt");
    assert!(
        folder.command(ours).output().unwrap().stdout
            == folder.command(awk).output().unwrap().stdout
    );
    race(
        "Ten million targets from a file",
        [
            folder.runner("lockquery, from a table", ours),
            folder.runner(
                "lockquery, by live search",
                "lockquery --deadends-file deadends.txt --targets targets.txt",
            ),
            folder
                .runner("lockquery, CRLF and a header", "lockquery -t t.lkt --targets windows.txt"),
            folder.runner("cat", "cat targets.txt"),
            folder.runner("awk", awk),
        ],
    );
    race(
        "One target",
        [
            folder.runner("an empty process", "/usr/bin/true"),
            folder.runner("lockquery, from a table", "lockquery -t t.lkt 0202"),
            folder
                .runner("lockquery, by live search", "lockquery --deadends-file deadends.txt 0202"),
        ],
    );
}

/// 10,000 sets of 500 deadends as Python writes JSON, each between `before` and `after`.
pub fn sets(before: &str, after: &str) -> String {
    let line = |seed| {
        let deadends: Vec<String> =
            scattered(4, 500, seed).deadends().map(|code| code.to_string()).collect();
        format!("{before}{deadends:?}{after}\n")
    };
    (0..10_000).map(line).collect()
}

pub fn whole_tables() {
    let folder = Folder::new(&scattered(8, 500, 0));
    race(
        "A whole table of eight wheels",
        [
            folder.runner("locktable info", "locktable info t.lkt"),
            folder.runner("locktable verify", "locktable verify t.lkt"),
            folder.runner("locktable build", "locktable build deadends.txt --wheels 8 -o -"),
        ],
    );
}

pub fn store() {
    let folder = Folder::new(&scattered(4, 0, 0));
    let named = |(number, set)| format!("{{\"name\": \"{number}\", \"deadends\": {set}}}\n");
    folder.write("sets.jsonl", sets("", "").lines().enumerate().map(named).collect::<String>());
    let round = Cell::new(0);
    let build = |flag| {
        folder.run(&format!("locktable build -q --sets sets.jsonl --{flag} {flag}{}", round.get()))
    };
    race(
        "New tables for 10,000 sets of 500 deadends",
        [
            runner("locktable build --store", 1, || {
                round.update(|round| round + 1);
                build("store");
            }),
            runner("locktable build --dir", 1, || build("dir")),
            runner("cp -r of the finished store", 1, || {
                folder.run(&format!("cp -r store{0} copy{0}", round.get()))
            }),
        ],
    );
}

pub fn scipy() {
    for wheels in [4, 6] {
        let lock = scattered(wheels, 500, 0);
        let (folder, bytes) = (Folder::new(&lock), lock.build_table());
        folder.write("probe.py", "import scipy");
        folder.write("peer.py", include_str!("scipy_peer.py"));
        if !folder.has("python3 probe.py") {
            return;
        }
        let output =
            folder.command(&format!("python3 peer.py {wheels} deadends.txt")).output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let figures: Vec<f64> =
            printed.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
        let table = Table::from_bytes(&bytes).unwrap();
        let total: u32 = table.codes().filter_map(|code| table.moves(code).unwrap()).sum();
        assert_eq!(figures[2], f64::from(total));

        let [ours] = best_times(&mut [runner("", 1, || lock.build_table())]);
        report(
            &format!("All moves of {wheels} wheels, 500 random deadends"),
            [
                ("Lock::build_table", ours),
                ("scipy, given the graph", figures[1]),
                ("scipy, with building the graph", figures[0]),
            ],
        );
    }
}
