//! `info`, `verify` and `map`.

use serde_json::{Value, json};

use crate::reference::Plain;
use crate::sandbox::Sandbox;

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
        let detours: Vec<Option<u32>> = moves
            .iter()
            .zip(open)
            .map(|(moves, open)| Some((*moves)? - open?))
            .collect();
        let (max_moves, max_detour) =
            (*moves.iter().max().unwrap(), *detours.iter().max().unwrap());
        let first_with = |values: &[Option<u32>], wanted: Option<u32>| -> Vec<String> {
            let codes = (0..)
                .zip(values)
                .filter(|(_, value)| value.is_some() && **value == wanted);
            codes.take(10).map(|(code, _)| plain.text(code)).collect()
        };
        let mut histogram = vec![0; max_moves.map_or(0, |most| most as usize + 1)];
        moves
            .iter()
            .flatten()
            .for_each(|&moves| histogram[moves as usize] += 1);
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
    sandbox.says(
        "locktable verify t.lkt --start 0001",
        3,
        "the start differs",
    );
}

#[test]
fn nothing_is_made_of_a_forged_table() {
    for (wheels, at) in [(4, 2000), (6, 200_000)] {
        let sandbox = Sandbox::with(&Plain::random(wheels, 0, 1));
        let mut bytes = sandbox.read("t.lkt");
        bytes[at] = 0b1010_1010;
        let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(content).to_le_bytes();
        sandbox.write("t.lkt", bytes);
        for line in [
            "locktable verify t.lkt",
            "locktable export t.lkt --format c",
        ] {
            assert_eq!(sandbox.says(line, 1, "t.lkt: the table is wrong"), "");
        }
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
        let map = sandbox.out(&format!(
            "locktable map t.lkt --route {} -o -",
            plain.text(target)
        ));
        let side = if plain.wheels > 2 { 10 } else { 60 };
        let free = moves.len() - plain.deadends.len();
        assert_eq!(map.matches(&format!("h{side}v{side}h")).count(), free);
        assert_eq!(map.matches("m0 -").count(), plain.deadends.len() + 1);
        assert!(map.contains(&format!(
            "cut off ({})",
            free - moves.iter().flatten().count()
        )));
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
