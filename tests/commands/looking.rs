//! `info`, `verify` and `map`.

use serde_json::{Value, json};

use crate::reference::Plain;
use crate::sandbox::Sandbox;

/// Changes one byte of a table, and mends its checksum.
fn forge(sandbox: &Sandbox, name: &str, at: usize, byte: u8) {
    let mut bytes = sandbox.read(name);
    bytes[at] = byte;
    let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(content).to_le_bytes();
    sandbox.write(name, bytes);
}

#[test]
fn info_agrees_with_a_plain_search_and_fits_a_screen() {
    for plain in [
        Plain::example(),
        Plain::usual([]),
        Plain::usual([0]),
        Plain::built_in("long-maze"),
        Plain::random(5, 70, 1),
    ] {
        let (sandbox, moves) = (Sandbox::with(&plain), plain.solve());
        let open = plain.solve_open();
        let detours: Vec<Option<u32>> =
            moves.iter().zip(open).map(|(moves, open)| Some((*moves)? - open?)).collect();
        let (max_moves, max_detour) =
            (*moves.iter().max().unwrap(), *detours.iter().max().unwrap());
        let first_with = |values: &[Option<u32>], wanted: Option<u32>| -> Vec<String> {
            let codes = (0..).zip(values).filter(|(_, value)| value.is_some() && **value == wanted);
            codes.take(10).map(|(code, _)| plain.text(code)).collect()
        };
        let mut histogram = vec![0; max_moves.map_or(0, |most| most as usize + 1)];
        moves.iter().flatten().for_each(|&moves| histogram[moves as usize] += 1);
        let reachable = moves.iter().flatten().count();

        let info: Value = sandbox.out("locktable info t.lkt --json").parse().unwrap();
        let expected = json!({
            "format_version": 1, "bytes": sandbox.read("t.lkt").len(), "entry_bits": sandbox.read("t.lkt")[11],
            "wheels": plain.wheels, "start": plain.text(plain.start), "deadends": plain.deadends.len(),
            "reachable": reachable, "cut_off": moves.len() - reachable - plain.deadends.len(),
            "max_moves": max_moves, "max_detour": max_detour, "farthest": first_with(&moves, max_moves),
            "most_detoured": first_with(&detours, max_detour.filter(|&most| most > 0)), "histogram": histogram,
        });
        assert_eq!(info, expected);
        assert!(sandbox.out("locktable info t.lkt").lines().count() <= 60);
    }
}

#[test]
fn verify_compares_the_lock() {
    let sandbox = Sandbox::with(&Plain::example());
    assert_eq!(
        sandbox.out("locktable verify t.lkt --deadends-file deadends.txt"),
        "t.lkt: every entry is right\n"
    );
    sandbox.says("locktable verify t.lkt -d 0201", 3, "the deadends differ");
    sandbox.says("locktable verify t.lkt --start 0001", 3, "the start differs");
}

#[test]
fn nothing_is_made_of_a_forged_table() {
    for (wheels, at) in [(4, 2000), (6, 200_000)] {
        let sandbox = Sandbox::with(&Plain::random(wheels, 0, 1));
        forge(&sandbox, "t.lkt", at, 0b1010_1010);
        for line in ["locktable verify t.lkt", "locktable export t.lkt --format c"] {
            assert_eq!(sandbox.says(line, 1, "t.lkt: the table is wrong"), "");
        }
    }
}

#[test]
fn no_map_is_drawn_of_a_forged_table() {
    // A detour where there is none, a code that is not cut off, and a deadend that is not counted.
    for (at, entries) in [(20, 0b1010_1010), (2000, 0b0101_0111), (2000, 0b0101_0100)] {
        let sandbox = Sandbox::with(&Plain::usual([]));
        forge(&sandbox, "t.lkt", at, entries);
        for flags in ["-o -", "-o t.svg", "--route 0003 -o t.svg"] {
            let line = format!("locktable map t.lkt {flags}");
            assert_eq!(sandbox.says(&line, 1, "t.lkt: the table is wrong"), "");
            assert!(!sandbox.path("t.svg").exists());
        }
    }
}

#[test]
fn info_keeps_the_order_of_its_keys() {
    assert_eq!(
        Sandbox::new().out("locktable build -d 3,7 --wheels 1 -o - | locktable info - --json"),
        concat!(
            r#"{"format_version":1,"bytes":27,"entry_bits":2,"wheels":1,"start":"0","deadends":2,"#,
            r#""reachable":5,"cut_off":3,"max_moves":2,"max_detour":0,"farthest":["2","8"],"#,
            r#""most_detoured":[],"histogram":[1,2,2]}"#,
            "\n"
        )
    );
}

/// `t.lkt`, and a folder `d` of three tables and another file.
fn with_a_folder() -> Sandbox {
    let sandbox = Sandbox::with(&Plain::example());
    sandbox.out(
        "mkdir d; cp deadends.txt d
        locktable build -d 0000 -o d/jammed.lkt
        locktable build -d '' -o d/open.lkt
        locktable build -d 3,7 --wheels 1 -o d/a.lkt",
    );
    sandbox
}

#[test]
fn info_gives_a_line_for_each_of_many_tables() {
    let sandbox = with_a_folder();
    assert_eq!(
        sandbox.out("locktable info t.lkt d"),
        "\
t.lkt:         start 0000  deadends 5  reachable  9995  cut off    0  most moves 20
d/a.lkt:       start    0  deadends 2  reachable     5  cut off    3  most moves  2
d/jammed.lkt:  start 0000  deadends 1  reachable     0  cut off 9999  most moves  -
d/open.lkt:    start 0000  deadends 0  reachable 10000  cut off    0  most moves 20
"
    );
    let each = ["d/a.lkt", "d/jammed.lkt", "d/open.lkt"].map(|path| {
        let alone = sandbox.out(&format!("locktable info {path} --json"));
        format!("{{\"path\":\"{path}\",{}", &alone[1..])
    });
    assert_eq!(sandbox.out("locktable info d --json"), each.concat());
}

#[test]
fn every_bad_table_is_named_and_the_others_are_still_read() {
    let sandbox = with_a_folder();
    assert_eq!(sandbox.out("locktable verify d t.lkt").lines().count(), 4);
    sandbox.write("d/a.lkt", "");
    forge(&sandbox, "d/open.lkt", 2000, 0);
    for cause in
        ["d/a.lkt: the table is cut short", "d/open.lkt: the table is wrong", "can't read missing"]
    {
        assert_eq!(
            sandbox.says("locktable verify d missing t.lkt", 1, cause),
            "d/jammed.lkt: every entry is right\nt.lkt: every entry is right\n"
        );
        let info = sandbox.says("locktable info d missing t.lkt", 1, cause);
        assert_eq!(info.lines().count(), 2);
    }
    sandbox.says("locktable verify d | true", 1, "d/open.lkt");
}

#[test]
fn many_tables_that_cannot_be_checked_are_refused() {
    let sandbox = with_a_folder();
    sandbox.says("mkdir e; locktable verify e", 1, "e has no .lkt files");
    sandbox.says("locktable verify d -d 0201", 2, "compared with one table");
    sandbox.says("locktable info - - < t.lkt", 2, "only one input");
    sandbox.says("locktable verify t.lkt d --start 0001", 2, "one table");
}

#[cfg(unix)]
#[test]
fn a_name_in_a_folder_stays_text() {
    let sandbox = with_a_folder();
    sandbox.write("d/\x1b[2J\n.lkt", sandbox.read("t.lkt"));
    for command in ["info", "info --json", "verify"] {
        let output = sandbox.out(&format!("locktable {command} d"));
        assert_eq!((output.lines().count(), output.find('\x1b')), (4, None));
    }
}

#[test]
fn a_map_has_a_mark_for_every_code_and_shows_the_route() {
    for plain in [
        Plain::random(1, 30, 1),
        Plain::random(2, 50, 1),
        Plain::random(3, 70, 1),
        Plain::built_in("long-maze"),
    ] {
        let (sandbox, moves) = (Sandbox::with(&plain), plain.solve());
        let (most, target) = moves.iter().copied().zip(0..).max().unwrap();
        let map = sandbox.out(&format!("locktable map t.lkt --route {} -o -", plain.text(target)));
        let side = if plain.wheels > 2 { 10 } else { 60 };
        let free = moves.len() - plain.deadends.len();
        assert_eq!(map.matches(&format!("h{side}v{side}h")).count(), free);
        assert_eq!(map.matches("m0 -").count(), plain.deadends.len() + 1);
        assert!(map.contains(&format!("cut off ({})", free - moves.iter().flatten().count())));
        assert!(map.contains(&format!("Moves: {}.", most.unwrap())));
    }
    assert!(
        Sandbox::with(&Plain::usual([0]))
            .out("locktable map t.lkt --route 0001 -o -")
            .contains("no route to 0001")
    );
    Sandbox::with(&Plain::random(5, 0, 1)).says(
        "locktable map t.lkt -o t.svg",
        1,
        "the limit for a map is 4",
    );
}

#[test]
fn a_map_with_the_name_of_another_format_gets_a_note() {
    let sandbox = Sandbox::with(&Plain::example());
    for name in ["a.svg", "a.SVG", "a", "-"] {
        sandbox.run(&format!("locktable map t.lkt -o {name}")).success().stderr("");
    }
    for name in ["a.png", "a.svg.pdf"] {
        let line = format!("locktable map t.lkt -o {name}; cmp a.svg {name}");
        sandbox.says(&line, 0, &format!("note: {name} holds SVG"));
    }
}

#[test]
fn an_unknown_subcommand_points_to_lockquery() {
    let sandbox = Sandbox::new();
    for arguments in ["query -t t.lkt 0202", "lockquery", "help query", "solve", "0202"] {
        let message = sandbox.says(&format!("locktable {arguments} 2>&1"), 2, "");
        assert!(message.contains("run 'lockquery'") && !message.contains("verify"), "{message}");
    }
    sandbox.says("locktable verfy", 2, "'verify'");
}

#[test]
fn only_a_command_that_is_given_a_table_takes_defaults_from_one() {
    let sandbox = Sandbox::new();
    for (command, flags) in [("locktable build", 0), ("locktable verify", 2), ("lockquery", 2)] {
        let help = sandbox.out(&format!("{command} --help"));
        assert_eq!(help.matches("a given table's").count(), flags, "{help}");
    }
}
