//! Quotes in rows that were typed by hand, case by case.

use locktable::cli::input::Rules;

use crate::invariants::{Cut, read_list};
use crate::lists::TARGETS;

/// The codes with `error` for a bad one, and the messages. It must make no difference whether the rows
/// take the fast path.
fn read(header: &str, rows: &str, trust_quotes: bool) -> (String, String) {
    let text = format!("{header}\n{rows}\n{}", "\n".repeat(200));
    let rules = Rules { columns: &["target".to_owned()], trust_quotes, ..TARGETS };
    let reading = read_list(text.as_bytes(), rules);
    assert_eq!(read_list(Cut::new(text.as_bytes(), 1), rules), reading, "{rows:?}");
    let show = |code: &Result<u32, String>| {
        code.as_ref().map_or("error".to_owned(), |index| format!("{index:04}"))
    };
    let errors = reading.codes.iter().filter_map(|code| code.clone().err());
    (
        Vec::from_iter(reading.codes.iter().map(show)).join(" "),
        errors.chain(reading.notes).collect(),
    )
}

#[test]
#[rustfmt::skip]
fn what_is_clear_is_read_in_silence() {
    for (header, rows, codes) in [
        ("id, note, target, comment", "1, \"was 0300, 0001\", 0202, ", "0202"),
        ("id, note, target, comment", "1,\t\"said \"\"no\"\", 0001\"  , 0202", "0202"),
        ("id; \"size; in mm\"; \"target\"", "1; 1200; 0202", "0202"),
        ("id, room, owner, target", "2, \", \", 0202\n3, \", west, 0001", "0202 0001"),
        ("id, size, target", "1, \"big, 0202\n2, \"small\", 0009", "0202 0009"),
        ("id, size, target", "1, 12\", 0202\n2, 24\", 0009", "0202 0009"),
        ("id, note, target, size", "1, \", 0202, 12\"", "0202"),
        ("note,size,target,year", "\"\"\"\",12\",0202,2024", "0202"),
        ("id,target,note", "7,0202,\"first line, with a comma\nsecond, 0001\"", "0202"),
        ("target,note", "0202,\"see also\n0001\"", "0202"),
        ("target,id,note", "0202,7,\"see also\n0001, and more\"", "0202"),
        ("id,target,note", "7,0202,\"a\nprose\n8,0001,b\"", "0202"),
        ("id, target, note", "1, 0202, \"\n2, 0009, \"\n3, 0001, x", "0202 0009 0001"),
        ("id, size, target, by", "1, \", 0202, \"\n2, 12\", 0009, \"\n3, \", 0001, x", "0202 0009 0001"),
        ("id, room, target", "2, \", 0202\n3, \", 0001", "0202 0001"),
    ] {
        assert_eq!(read(header, rows, false), (codes.to_owned(), String::new()), "{rows:?}");
    }
}

#[test]
#[rustfmt::skip]
fn two_readings_are_an_error_on_the_first_line_unless_quotes_are_trusted() {
    for (header, rows, trusted, error) in [
        ("id,room,target", "1,a,0009\n2,\",0101\n3,\",0102\n4,\",0103\n5,\",0104", "0009 0102 0104", "list:3: a quoted cell holds lines"),
        ("id,room,target,note", "2,\",0101,x\n\n3,b,0005\n4,\",0102", "0102", "list:2: a quoted cell holds lines"),
        ("id,room,target", "2,\",0101\nSecond floor\n4,\",0102", "0102", "list:2: a quoted cell holds lines"),
        ("id,room,target", "\"a,b\",\",=\"\"0101\"\"\n3,\",0102", "0102", "list:2: a quoted cell holds lines"),
        ("target,note", "0202,\"open\n,\n0009,fine\n0001,24\"", "0202", "list:2: a quoted cell holds lines"),
        ("id room target", "2  \"  0101\n3  \"  0102", "0102", "list:2: a quoted cell holds lines"),
        ("target,\"note", "0009,24\"\n0202,x", "0202", "list:1: a quoted cell holds lines"),
        ("id, target, note, by", "1, 0202, \"see\n2, 0001, x\", me", "0202 0001", "list:2: a later line closes"),
        ("id, target, note, by", "1, 0202, \"\n2, 0009, y\n3, 0001, x\"", "0202 0009 0001", "list:2: a later line closes"),
        ("id, target, note", "1, 0202, \"see\n2, 0001, x\"", "0202 0001", "list:2: a later line closes"),
        ("id, target, note", "1, 0202, \"\n2, 0009, \"\n3, 0001, x\"", "0202 0009 0001", "list:3: a later line closes"),
        ("id, size, target", "1, \"big, 0202\n2, \", 0009", "0202 0009", "list:2: a later line closes"),
        ("target, note", "0202, \"see also\n0001\"", "0202 0001", "list:2: a later line closes"),
        ("target, note, by", "0202, \"see\n0001,\n, \"", "0202 0001", "list:2: a later line closes"),
        ("target, size, note", "0202, \", \"\"\", \"\n0001, x\"", "0202 0001", "list:2: a lone quote"),
        ("id, note, target, comment", "1, \", 0001\", 0202, ", "0001", "list:2: a lone quote"),
    ] {
        let (codes, message) = read(header, rows, false);
        let is_refused = codes.contains("error") && message.starts_with(error);
        assert!(is_refused && message.contains("--trust-quotes"), "{rows:?} gave {codes} {message}");
        assert_eq!(read(header, rows, true), (trusted.to_owned(), String::new()), "{rows:?}");
    }
}
