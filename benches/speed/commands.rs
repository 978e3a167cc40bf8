//! Whole processes, from start to exit, with their output thrown away.

use std::cell::Cell;
use std::fs;
use std::process::{Command, Stdio};

use locktable::{Lock, Table};
use tempfile::TempDir;

use crate::race::{Runner, best_times, race, report, runner};
use crate::scattered;

/// A folder with `deadends.txt` and its table `t.lkt`.
struct Folder(TempDir);

impl Folder {
    fn new(lock: &Lock) -> Folder {
        let folder = Folder(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        folder.write(
            "deadends.txt",
            lock.deadends().map(|code| format!("{code}\n")).collect::<String>(),
        );
        folder.write("t.lkt", lock.build_table());
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(match words.next().unwrap() {
            "locktable" => env!("CARGO_BIN_EXE_locktable"),
            "lockquery" => env!("CARGO_BIN_EXE_lockquery"),
            other => other,
        });
        // Cargo's library path would slow down the start of every process.
        command.args(words).current_dir(self.0.path()).env_remove("LD_LIBRARY_PATH");
        command
    }

    fn run(&self, line: &str) {
        assert!(self.command(line).stdout(Stdio::null()).status().unwrap().success(), "{line}");
    }

    fn runner<'a>(&'a self, name: &str, line: &'a str) -> Runner<'a> {
        runner(name, 1, move || self.run(line))
    }

    fn has(&self, probe: &str) -> bool {
        let found = self.command(probe).output().is_ok_and(|output| output.status.success());
        if !found {
            println!("\nSkipped a benchmark, as `{probe}` fails");
        }
        found
    }
}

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
            folder.runner(
                "lockquery --format csv",
                "lockquery -t t.lkt --targets targets.txt --format csv",
            ),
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
fn sets(before: &str, after: &str) -> String {
    let line = |seed| {
        let deadends: Vec<String> =
            scattered(4, 500, seed).deadends().map(|code| code.to_string()).collect();
        format!("{before}{deadends:?}{after}\n")
    };
    (0..10_000).map(line).collect()
}

pub fn cases() {
    let folder = Folder::new(&scattered(4, 0, 0));
    folder.write("cases.jsonl", sets("{\"deadends\": ", ", \"target\": \"0202\"}"));
    folder.write("parse.py", "import json\nfor line in open('cases.jsonl'): json.loads(line)");
    if folder.has("python3 --version") {
        race(
            "10,000 cases of 500 deadends",
            [
                folder.runner("lockquery --cases", "lockquery --cases cases.jsonl"),
                folder.runner("Python, only parsing them", "python3 parse.py"),
            ],
        );
    }
}

pub fn store() {
    let folder = Folder::new(&scattered(4, 0, 0));
    folder.write("sets.jsonl", sets("", ""));
    let round = Cell::new(0);
    race(
        "A new store of 10,000 sets of 500 deadends",
        [
            runner("locktable build --sets", 1, || {
                round.update(|round| round + 1);
                folder.run(&format!(
                    "locktable build -q --sets sets.jsonl --store store{}",
                    round.get()
                ));
            }),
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
