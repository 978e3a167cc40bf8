//! The rules for files of sets, case by case.

use locktable::cli::input::{Error, Note, Origin, Rules, Sets, Stream};

use crate::invariants::Cut;
use crate::lists::DEADENDS;

const PLAIN: Rules<'_> = Rules { origin: Origin::Argument, ..DEADENDS };

/// Each set as `name[deadends]`, or the error in angle brackets; and the notes.
fn read(text: &str, rules: Rules<'_>) -> (String, String) {
    let read_from = |stream| {
        let mut sets = Sets::new(stream, rules.code(0), rules)?;
        let mut shown = String::new();
        for named in sets.by_ref() {
            let named = named?;
            shown += &String::from_utf8_lossy(&named.name.unwrap_or_default());
            shown += &format!("{:?}", named.set.deadends);
        }
        Ok((shown, sets.take_notes().iter().map(Note::to_string).collect()))
    };
    let [whole, cut] =
        [Stream::new("sets", text.as_bytes()), Stream::new("sets", Cut::new(text.as_bytes(), 1))]
            .map(|stream| {
                read_from(stream)
                    .unwrap_or_else(|error: Error| (format!("<{error}>"), String::new()))
            });
    assert_eq!(whole, cut, "{text:?}");
    whole
}

#[test]
#[rustfmt::skip]
fn forms_that_give_two_named_sets() {
    let other = Rules { set_column: Some("site"), column: Some("pin"), ..PLAIN };
    for (rules, text) in [
        (PLAIN, "set,deadend\nfront,0001\n\" 7\",0002\n front ,0009\n"),
        (other, "Site;set;deadend;Pin\nfront;a;0300;0001\n7;a;0300;0002\nfront;a;0300;0009\n"),
        (other, "set,deadend\nfront,0001\n7,0002\nfront,0009\n"),
        (PLAIN, r#"[{"name": "front", "deadends": ["0001", "0009"]}, {"name": 7, "deadends": ["0002"]}]"#),
        (PLAIN, "[\n {\n  \"name\": \"front\",\n  \"deadends\": [\n   \"0001\",\n   \"0009\"\n  ]\n },\n {\"name\": \"7\", \"deadends\": [\"0002\"]}\n]\n"),
        (PLAIN, "[{\"Set\": \"front\", \"deadends\": [\"0001\", \"0009\"]}]\n{\"set\": \"x\", \"name\": \"7\", \"deadends\": [\"0002\"]}"),
        (other, r#"[{"Site": "front", "name": "x", "pin": ["0001", "0009"]}, {"site": 7, "pin": ["0002"]}]"#),
    ] {
        assert_eq!(read(text, rules), ("front[1, 9]7[2]".to_owned(), String::new()), "{text:?}");
    }
}

#[test]
fn an_array_of_records_is_still_one_set() {
    assert_eq!(read("[{\"code\": \"0001\"}, {\"code\": \"0009\"}]\n[]\n", PLAIN).0, "[1, 9][]");
}

#[test]
fn a_first_set_may_be_longer_than_a_record() {
    let text = format!(
        "[\n{{\"deadends\": [{}\"0001\"]}},\n{{\"deadends\": []}}]",
        "\"0001\",\n".repeat(9000)
    );
    let sets = Sets::new(Stream::new("sets", text.as_bytes()), PLAIN.code(0), PLAIN).unwrap();
    assert_eq!(sets.map(|named| named.unwrap().set.deadends.len()).collect::<Vec<_>>(), [9001, 0]);
}

#[test]
#[rustfmt::skip]
fn what_is_doubtful_gets_a_note() {
    for (text, sets, note) in [
        ("set,deadend\nfront,0001\nopen,\n", "front[1]open[]", "sets:3: read this set"),
        ("set,deadend\nopen\nfront,0001\n", "open[]front[1]", "sets:2: read this set"),
        ("set,deadend,start\nfront,0001,0002\n", "front[1]", "sets:1: did not read this start"),
        ("{\"deadends\": [], \"Start\": \"0002\"}", "[]", "sets:1: did not read this start"),
    ] {
        let found = read(text, PLAIN);
        assert!(found.0 == sets && found.1.starts_with(note), "{text:?} gave {found:?}");
    }
}

#[test]
#[rustfmt::skip]
fn errors_name_the_line_and_the_way_out() {
    for (text, error) in [
        ("set,deadend\nfront,0001\nfront,\n", "<sets:3: the row has no code"),
        ("set,deadend\nfront,\nback,0001\nfront,0001\n", "<sets:2: the row has no code"),
        ("set,deadend\nfront,\nfront,\n", "<sets:3: the row has no code"),
        ("set,deadend\nfront,0001\n,0002\n", "<sets:3: the row has no name of a set"),
        ("site,deadend\nfront,0001\n", "<sets:1: \"site,deadend\" needs the columns `set` and `deadend`; for other names, use --set-column"),
        ("site,pin\nfront,0001\n", "<sets:1: \"site,pin\" needs the columns"),
        ("[{\"deadends\": []},\n{\"deadends\": []}", "<sets:2: the text is cut short"),
    ] {
        let (found, _) = read(text, PLAIN);
        assert!(found.starts_with(error), "{text:?} gave {found:?}");
    }
}
