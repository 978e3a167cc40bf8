//! The readers in `bindings/c` and `bindings/js`, on sound, damaged and forged tables.

use std::fs;

use crate::exports::{STRICT_C, malformed, with_32_bit_entries};
use crate::reference::Plain;
use crate::sandbox::{Sandbox, has};

/// The tables of format version 1, as its first release wrote them, and one with the widest entries.
fn fixtures() -> Vec<(Plain, Vec<u8>)> {
    let lock =
        |wheels, start, deadends: &[u32]| Plain { wheels, start, deadends: deadends.to_vec() };
    let locks = [
        ("example", Plain::example()),
        ("start-0202", lock(4, 202, &Plain::example().deadends)),
        ("one-wheel", lock(1, 0, &[3, 7])),
        ("two-wheels", lock(2, 0, &[1, 9, 10, 91, 92, 98, 99])),
        ("five-wheels", lock(5, 12345, &[12346, 12355, 54321])),
        ("maze", Plain::built_in("maze")),
        ("long-maze", Plain::built_in("long-maze")),
    ];
    let mut fixtures = Vec::from(locks.map(|(name, plain)| (plain, fixture(name))));
    let crowded = Plain::random(3, 60, 1);
    let widest = with_32_bit_entries(&Sandbox::with(&crowded).read("t.lkt"), &crowded);
    fixtures.push((crowded, widest));
    fixtures
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!("tests/fixtures/v1/{name}.lkt")).unwrap()
}

/// A table with a right checksum, whatever it holds.
fn sealed(mut content: Vec<u8>) -> Vec<u8> {
    content.extend(crc32fast::hash(&content).to_le_bytes());
    content
}

/// Runs `reader`, which `prepare` makes ready, on every kind of table.
fn assert_reads(prepare: &str, reader: &str) {
    let sandbox = Sandbox::new();
    sandbox.out(&format!("cp \"$PROJECT\"/tests/commands/users/reader.* .; {prepare}"));
    let read = |tables: &[Vec<u8>], codes: String| {
        let names: Vec<String> = (0..tables.len()).map(|at| format!("{at}.lkt")).collect();
        for (name, table) in names.iter().zip(tables) {
            sandbox.write(name, table);
        }
        sandbox.write("codes.txt", codes);
        sandbox.out(&format!("{reader} {}", names.join(" ")))
    };
    answers_as_the_plain_search(read);
    refuses_damage(read);
    survives_forgery(read);
}

fn answers_as_the_plain_search(read: impl Fn(&[Vec<u8>], String) -> String) {
    for (plain, table) in fixtures() {
        let printed = read(&[table], plain.lines(0..plain.count()) + &malformed(&plain));
        let (mut lines, moves) = (printed.lines(), plain.solve());
        let header = format!("{} {}", plain.text(plain.start), plain.wheels);
        assert_eq!(lines.next(), Some(&*header));
        for code in 0..plain.count() {
            let (facts, next) = lines.next().unwrap().rsplit_once(' ').unwrap();
            let here = moves[code as usize].map_or(-1, i64::from);
            let is_deadend = plain.deadends.contains(&code);
            assert_eq!(facts, format!("{here} {}", u8::from(is_deadend)), "{code}");
            let is_hint = |near: u32| {
                plain.text(near) == next && moves[near as usize] == Some(here as u32 - 1)
            };
            match here {
                ..=0 => assert_eq!(next, "-"),
                _ => assert!(plain.neighbours(code).into_iter().any(is_hint), "{code}"),
            }
        }
        assert!(lines.eq(["-2 -2 -2"; 9]));
    }
}

fn refuses_damage(read: impl Fn(&[Vec<u8>], String) -> String) {
    let table = fixture("two-wheels");
    let with = |at: usize, byte: u8| [&table[..at], &[byte], &table[at + 1..]].concat();
    let header_with = |at, byte| sealed(with(at, byte)[..table.len() - 4].to_vec());

    let mut damaged = vec![
        (b"0201\n".to_vec(), "not a lock table"),
        (header_with(8, 2), "upgrade"),
        (with(30, !table[30]), "checksum"),
        ([&table[..], &[0]].concat(), "damaged"),
    ];
    let fields = [(8, 0), (10, 0), (10, 9), (11, 1), (11, 3), (11, 64), (12, 100), (16, 101)];
    damaged.extend(fields.map(|(at, byte)| (header_with(at, byte), "its header")));
    for (at, byte) in table.iter().enumerate() {
        damaged.push((table[..at].to_vec(), "the table is"));
        damaged.extend((0..8).map(|bit| (with(at, byte ^ 1 << bit), "table")));
    }

    let (tables, causes): (Vec<_>, Vec<_>) = damaged.into_iter().unzip();
    let printed = read(&tables, String::new());
    assert_eq!(printed.lines().count(), causes.len());
    for (line, cause) in printed.lines().zip(causes) {
        assert!(line.starts_with("refused") && line.contains(cause), "{line}");
    }
}

/// Whatever the entries say, a hint has one move fewer, so following hints comes to an end.
fn survives_forgery(read: impl Fn(&[Vec<u8>], String) -> String) {
    let (table, mut random) = (fixture("example"), fastrand::Rng::with_seed(1));
    let forged = [2, 4, 8, 16, 32].map(|bits: u8| {
        let header = [&table[..11], &[bits], &table[12..20]].concat();
        let entries = (0..1250 * u32::from(bits)).map(|_| random.u8(..));
        sealed(header.into_iter().chain(entries).collect())
    });
    let printed = read(&forged, Plain::example().lines(0..10_000));
    let lines: Vec<Vec<&str>> = printed.lines().map(|line| line.split(' ').collect()).collect();
    assert_eq!(lines.len(), forged.len() * 10_001);
    for lines in lines.chunks(10_001).map(|lines| &lines[1..]) {
        let moves = |line: &[&str]| line[0].parse::<i64>().unwrap();
        for line in lines {
            assert!(moves(line) >= -1);
            if let Ok(next) = line[2].parse::<usize>() {
                assert_eq!(moves(&lines[next]), moves(line) - 1);
            }
        }
    }
}

#[test]
fn c_and_cpp() {
    let sanitizers = "-fsanitize=address,undefined -fno-sanitize-recover";
    for compiler in ["cc -std=c99", "c++ -x c++"] {
        if has(&format!("echo 'int main(void) {{}}' > a.c; {compiler} {sanitizers} a.c; ./a.out")) {
            let compile =
                format!("{compiler} {STRICT_C} {sanitizers} -I \"$PROJECT\"/bindings/c reader.c");
            assert_reads(&compile, "./a.out");
        }
    }
}

#[test]
fn javascript() {
    if has("node --version") {
        assert_reads("cp \"$PROJECT\"/bindings/js/locktable.js locktable.mjs", "node reader.mjs");
    }
}
