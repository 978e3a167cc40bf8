//! Seeded property tests of the readers.

mod cases;
mod exported;
mod fast_paths;
mod invariants;
mod lists;
mod meaning;
mod one_lock;
mod pipeline;
mod quotes;
mod records;
mod rows;
mod sets;
mod watched;
mod written;

use std::fs;

use locktable::cli::input::{Origin, Rules};
use locktable::{Code, Lock};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const PIECES: &[&str] = &[
    "0201",
    "9999",
    "202",
    "7",
    "12345678",
    "O201",
    "oops",
    "deadends",
    "target",
    "code",
    "start",
    "new",
    "\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "，",
    "\u{a0}",
    "\u{feff}",
    "\"",
    "'",
    "“",
    "\\",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "=",
    ":",
    "#",
    "- ",
    ".to_string()",
    "sep=;",
    "#N/A",
    "\0",
    "\x1b",
    "{\"deadends\":[",
    "],\"target\":",
    "deadends = [",
    "target = ",
    "0 2 0 1\n",
    "1\n",
    "//",
    "+",
    "2024",
    "1,212",
    "<b>",
    "&quot;",
    "id,code\n",
    "set,deadend\n",
    "7,0201\n",
    "{\"code\":\"0201\"}",
    "deadends: ",
    "a,0201,0005,x\n",
    "{\"set\":\"b\",\"code\":\"0201\",\"x\":[{\"deadend\":7},{\"deadend\":\"0005\"}]}\n",
    "a,=\"0201\"\n",
    ", \"a, 0201\"",
    "{\"set\":\"b\",\"code\":\"0201\",\"rest\":\"0005\"}\n",
];

/// Text of the readers' own vocabulary, with stretches that repeat, as the fast paths need.
fn soup() -> impl Strategy<Value = Vec<u8>> {
    let stretch = (vec(select(PIECES), 1..5), prop_oneof![3 => Just(1), 1 => 1..80_usize]);
    let stretch = stretch.prop_map(|(pieces, times)| pieces.concat().repeat(times));
    (vec(stretch, 0..8), any::<u64>()).prop_map(|(stretches, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let vary = |byte: u8| match byte {
            _ if random.u32(..500) == 0 => random.u8(..),
            b'0'..=b'9' if seed % 2 == 0 => random.u8(b'0'..=b'9'),
            _ => byte,
        };
        stretches.concat().bytes().map(vary).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_as_a_list(text in soup()) {
        invariants::list(&text);
    }

    #[test]
    fn any_text_after_a_first_code(text in soup()) {
        invariants::list(&[b"0000\n", &text[..]].concat());
    }

    #[test]
    fn any_text_after_an_opening(text in soup(), opening in select(&["set,code\n", "[\"0000\", "][..])) {
        invariants::list(&[opening.as_bytes(), &text].concat());
    }

    #[test]
    fn any_text_as_rows_with_sets(text in soup()) {
        invariants::rows(&text);
    }

    #[test]
    fn any_text_as_cases(text in soup()) {
        invariants::cases(&text);
    }

    #[test]
    fn any_list_in_any_dress_gives_its_codes(
        indices in vec(0..10_000_u32, 1..200),
        (before, after) in select(&[
            ("", ""), ("\u{feff}deadend\r\n", "\r\n"), ("Audit 2024\n\n", "\n"), ("[", "]"),
            ("{\"id\": 1752, \"deadends\": [", "], \"target\": \"0202\"}"), ("x = vec![", ",];"),
        ][..]),
        (open, close) in select(&[("", ""), ("\"", "\""), ("‘", "’"), ("=\"", "\""), ("\\\"", "\\\"")][..]),
        gap in select(&["\n", "\r\n", "\r", " ", ", ", ";", "\t", "，", " # 1234\n", "\n- "][..]),
    ) {
        let words: Vec<String> = indices.iter().map(|index| format!("{open}{index:04}{close}")).collect();
        let text = format!("{before}{}{after}", words.join(gap));
        let rules = Rules { origin: Origin::File, ..Rules::bare(4, false) };
        let expected: Vec<_> = indices.iter().map(|&index| Ok(index)).collect();
        prop_assert_eq!(invariants::read_list(text.as_bytes(), rules).codes, expected);
    }

    #[test]
    fn any_forgery(
        wheels in 1..=3_usize,
        deadends in vec(any::<Index>(), 0..600),
        changes in vec((any::<Index>(), any::<u8>()), 0..3),
    ) {
        let count = 10_usize.pow(wheels as u32);
        let mut lock = Lock::new(Code::from_index(0, wheels).unwrap());
        for index in deadends.iter().take(count * 6 / 10) {
            lock.add_deadend(Code::from_index(index.index(count) as u32, wheels).unwrap()).unwrap();
        }
        let mut bytes = lock.build_table();
        let mut has_its_header = true;
        for (at, byte) in changes {
            has_its_header &= at.index(bytes.len()) >= 20;
            *at.get_mut(&mut bytes) = byte;
        }
        prop_assert!(invariants::table(&bytes) || !has_its_header);
    }
}

#[test]
fn every_sample_as_anything() {
    let folders =
        fs::read_dir("tests/fixtures/inputs").unwrap().map(|folder| folder.unwrap().path());
    let files: Vec<_> = folders.flat_map(|folder| fs::read_dir(folder).unwrap()).collect();
    assert!(files.len() > 50);
    for file in files {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        assert!(!invariants::table(&bytes));
        invariants::list(&bytes);
        invariants::rows(&bytes);
        invariants::cases(&bytes);
    }
}

#[test]
fn every_stored_table_with_an_entry_changed() {
    for file in fs::read_dir("tests/fixtures/v1").unwrap() {
        let mut bytes = fs::read(file.unwrap().path()).unwrap();
        assert!(invariants::table(&bytes));
        bytes[21] ^= 0b11;
        assert!(invariants::table(&bytes));
    }
}
