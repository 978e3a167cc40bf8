//! The files that people have, against what they would use instead: polars and orjson.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::commands::sets;
use crate::folder::Folder;
use crate::race::{race, runner};
use crate::scattered;

const TARGETS: usize = 5_000_000;
const SETS: usize = 300;
const OWNERS: [&str; 6] = ["east", "hq", "north", "warehouse", "lab", "shops"];

/// A folder with a table, and a Python process that has its answers in memory.
struct Arena {
    folder: Folder,
    peer: Child,
    wheels: usize,
}

impl Arena {
    fn new(wheels: usize) -> Option<Arena> {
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
        Some(Arena { folder, peer, wheels })
    }

    /// Writes the input: `header`, and a `line` for each id, owner and target.
    fn write(&self, header: &str, line: impl Fn(usize, &str, &str) -> String) {
        let mut text = header.to_owned();
        let mut random = fastrand::Rng::with_seed(0);
        for id in 0..TARGETS {
            let target: String = (0..self.wheels).map(|_| random.digit(10)).collect();
            writeln!(text, "{}", line(id, random.choice(OWNERS).unwrap(), &target)).unwrap();
        }
        self.folder.write("in", text);
    }

    fn ask(peer: &mut Child, job: &str, sink: &str) {
        peer.stdin.as_mut().unwrap().write_all(format!("{job} in {sink}\n").as_bytes()).unwrap();
        let done = BufReader::new(peer.stdout.as_mut().unwrap()).lines().next();
        assert!(done.is_some(), "the peer has stopped");
    }

    /// Races `lockquery` with these flags against a job of polars that gives the same answers.
    fn race(&mut self, title: &str, flags: &str, job: &str) {
        let line = format!("lockquery -t t.lkt --targets in {flags}");
        self.race_line(title, line.trim_end(), job);
    }

    fn race_line(&mut self, title: &str, line: &str, job: &str) {
        Arena::ask(&mut self.peer, job, "out");
        let without_quotes = |mut text: Vec<u8>| {
            text.retain(|&byte| byte != b'"');
            text
        };
        let ours = self.folder.command(line).output().unwrap().stdout;
        assert!(without_quotes(ours) == without_quotes(self.folder.read("out")), "{title}");
        let polars = runner("polars", 1, || Arena::ask(&mut self.peer, job, "/dev/null"));
        race(
            &format!("Five million targets: {title}"),
            [self.folder.runner("lockquery", line), polars],
        );
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.peer.wait().unwrap();
    }
}

pub fn rows() {
    let Some(mut arena) = Arena::new(4) else { return };
    arena.write("id,owner,target\n", |id, owner, target| format!("{id},{owner},{target}"));
    arena.race("CSV rows, written back", "--append moves", "rows");
    arena.write("\"id\",\"owner\",\"target\"\n", |id, owner, target| {
        format!("\"{id}\",\"{owner}\",\"{target}\"")
    });
    arena.race("the same with every cell quoted", "--append moves", "rows");
    arena.write("id, owner, target\n", |id, owner, target| format!("{id}, {owner}, {target}"));
    arena.race("the same with spaces after the commas", "--append moves", "spaced_rows");
}

pub fn records() {
    let Some(mut arena) = Arena::new(4) else { return };
    let members = |id, owner: &str, target: &str| {
        format!(r#""id":{id},"owner":"{owner}","target":"{target}""#)
    };
    arena.write("", |id, owner, target| format!("{{{}}}", members(id, owner, target)));
    arena.race("JSON Lines, written back", "--append moves", "records");
    arena.write("", |id, owner, target| {
        let more = format!(r#""more":{{"id":{id},"note":"said \"later\""}}"#);
        format!("{{{},{more}}}", members(id, owner, target))
    });
    arena.race("the same with a nested object", "--append moves", "records");
}

pub fn many_sets() {
    let Some(mut arena) = Arena::new(4) else { return };
    let mut sets = "set,deadend\n".to_owned();
    for set in 0..SETS {
        sets.extend(scattered(4, 500, set).deadends().map(|code| format!("site-{set},{code}\n")));
    }
    arena.folder.write("sets.csv", sets);
    arena.folder.run("locktable build --sets sets.csv --dir tables");
    for set in 0..SETS {
        arena
            .folder
            .run(&format!("locktable export tables/site-{set}.lkt --format npy -o site-{set}.npy"));
    }
    let set_of = |id: usize| fastrand::Rng::with_seed(id as u64).usize(..SETS);
    arena.write("id,set,target\n", |id, _, target| format!("{id},site-{},{target}", set_of(id)));
    let line = "lockquery --dir tables --targets in --append moves";
    arena.race_line("rows of 300 sets, written back", line, "rows_of_sets");
}

pub fn lists() {
    for wheels in [4, 6, 8] {
        let Some(mut arena) = Arena::new(wheels) else { return };
        arena.write("", |_, _, target| target.to_owned());
        arena.race(&format!("a plain list, {wheels} wheels"), "", "listed");
        if wheels == 4 {
            arena.race("the same with --format csv", "--format csv", "listed_as_csv");
            arena.write("", |_, _, target| target.parse::<u32>().unwrap().to_string());
            arena.race("the same without leading zeros", "--pad", "listed");
        }
    }
}

pub fn cases() {
    let Some(Arena { folder, peer, .. }) = &mut Arena::new(4) else { return };
    folder.write("in", sets("{\"deadends\": ", ", \"target\": \"0202\"}"));
    let orjson = runner("orjson, only parsing them", 1, || Arena::ask(peer, "cases", "-"));
    race(
        "10,000 cases of 500 deadends",
        [folder.runner("lockquery --cases", "lockquery --cases in"), orjson],
    );
}
