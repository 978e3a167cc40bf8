//! A race between `lockquery` and a warm Python process, on one input.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ExitStatus, Stdio};

use crate::folder::Folder;
use crate::race::{race, runner};
use crate::scattered;

const OWNERS: [&str; 6] = ["east", "hq", "north", "warehouse", "lab", "shops"];

/// A folder with a table, and a Python process that has its answers in memory.
pub struct Arena {
    pub folder: Folder,
    pub peer: Child,
    wheels: usize,
    /// How many rows an input has.
    pub rows: usize,
}

impl Arena {
    pub fn new(wheels: usize, millions: usize) -> Option<Arena> {
        let folder = Folder::new(&scattered(wheels, 500, 0));
        folder.write("probe.py", "import numpy, orjson, polars");
        folder.write("peers.py", include_str!("warm_peers.py"));
        folder.has("python3 probe.py").then_some(())?;
        folder.run("locktable export t.lkt --format npy -o moves.npy");
        let peer = folder
            .command("python3 peers.py")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Some(Arena { folder, peer, wheels, rows: millions * 1_000_000 })
    }

    /// Writes the input: `header`, and a `line` for each id, owner and target.
    pub fn write(&self, header: &str, line: impl Fn(usize, &str, &str) -> String) {
        let mut text = header.to_owned();
        let mut random = fastrand::Rng::with_seed(0);
        for id in 0..self.rows {
            let target: String = (0..self.wheels).map(|_| random.digit(10)).collect();
            writeln!(text, "{}", line(id, random.choice(OWNERS).unwrap(), &target)).unwrap();
        }
        self.folder.write("in", text);
    }

    /// Writes `sets.csv`, with sets of so many deadends, and as the input rows that name them.
    pub fn write_sets(&self, count: usize, deadends: usize) {
        let mut sets = "set,deadend\n".to_owned();
        for set in 0..count {
            let lock = scattered(self.wheels, deadends, set);
            sets.extend(lock.deadends().map(|code| format!("site-{set},{code}\n")));
        }
        self.folder.write("sets.csv", sets);
        self.write("id,set,target\n", |id, _, target| {
            format!("{id},site-{},{target}", lot(id, count))
        });
    }

    pub fn ask(peer: &mut Child, job: &str, sink: &str) {
        peer.stdin.as_mut().unwrap().write_all(format!("{job} in {sink}\n").as_bytes()).unwrap();
        let done = BufReader::new(peer.stdout.as_mut().unwrap()).lines().next();
        assert!(done.is_some(), "the peer has stopped");
    }

    /// Races `lockquery` with these flags against a job of polars that gives the same answers.
    pub fn race(&mut self, title: &str, flags: &str, job: &str) {
        let line = format!("lockquery -t t.lkt --targets in {flags}");
        self.race_line(title, line.trim_end(), job);
    }

    pub fn race_line(&mut self, title: &str, line: &str, job: &str) {
        Arena::ask(&mut self.peer, job, "out");
        let without_quotes = |mut text: Vec<u8>| {
            text.retain(|&byte| byte != b'"');
            text
        };
        let ours = self.folder.command(line).output().unwrap();
        assert!(without_quotes(ours.stdout) == without_quotes(self.folder.read("out")), "{title}");
        self.time(&format!("{} targets: {title}", self.rows), line, ours.status, job);
    }

    /// Races the reading of the input as sets. The `job` writes out the deadends of `site-1`, which must
    /// give the answers that we give for that set.
    pub fn race_reading(&mut self, title: &str, job: &str) {
        Arena::ask(&mut self.peer, job, "out");
        let rows = String::from_iter((0..10_000).map(|code| format!("site-1,{code:04}\n")));
        self.folder.write("asked", format!("set,target\n{rows}"));
        let [ours, theirs] = ["--sets in", "--deadends-file out --pad"].map(|source| {
            self.folder.command(&format!("lockquery {source} --targets asked")).output().unwrap()
        });
        assert!(ours.status.success() && ours.stdout == theirs.stdout, "{title}");
        let title = format!("{} deadends: {title}", self.rows);
        self.time(&title, "lockquery --sets in --targets asked", ours.status, job);
    }

    fn time(&mut self, title: &str, line: &str, expected: ExitStatus, job: &str) {
        let lockquery = runner("lockquery", 1, || {
            let status =
                self.folder.command(line).stdout(Stdio::null()).stderr(Stdio::null()).status();
            assert_eq!(status.unwrap(), expected);
        });
        let polars = runner("polars", 1, || Arena::ask(&mut self.peer, job, "/dev/null"));
        race(title, [lockquery, polars]);
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.peer.wait().unwrap();
    }
}

/// A random number below `count` that follows from a row's id.
pub fn lot(id: usize, count: usize) -> usize {
    fastrand::Rng::with_seed(id as u64).usize(..count)
}
