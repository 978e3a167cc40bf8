//! The rules for files of sets, case by case.

use locktable::Code;
use locktable::cli::input::{Comments, NamedSet, Note, Rules, Sets, Stream, Subject};

use crate::invariants::Cut;
use crate::lists::{DEADENDS, with_columns};

const PLAIN: Rules<'_> = Rules { subject: Subject::Sets, ..DEADENDS };

/// Each set as `name[deadends]` or `name@start[deadends]`, or the error in angle brackets; and the notes.
fn read(text: &str, rules: Rules<'_>) -> (String, String) {
    let read_from = |stream| {
        let mut sets = Sets::new(stream, rules)?;
        let mut shown = String::new();
        for named in sets.by_ref() {
            let mut named = named?;
            named.set.deadends.sort();
            shown.extend(named.name.map(|name| format!("{name:?}").replace('"', "")));
            shown.extend((named.set.start.index() > 0).then(|| format!("@{}", named.set.start)));
            shown += &format!("{:?}", named.set.deadends);
        }
        Ok((shown, sets.take_notes().iter().map(Note::to_string).collect()))
    };
    let [whole, cut] =
        [Stream::new("sets", text.as_bytes()), Stream::new("sets", Cut::new(text.as_bytes(), 1))]
            .map(|stream| {
                read_from(stream)
                    .unwrap_or_else(|error: anyhow::Error| (format!("<{error}>"), String::new()))
            });
    assert_eq!(whole, cut, "{text:?}");
    whole
}

#[test]
#[rustfmt::skip]
fn forms_that_give_two_named_sets() {
    let other = Rules { set_columns: &["door".to_owned(), "site".to_owned()], ..with_columns(&["pin", "x"], PLAIN) };
    for (rules, text) in [
        (PLAIN, "set,deadend\nfront,0001\n\" 7\",0002\n front ,0009\n"),
        (other, "Site;set;deadend;Pin\nfront;a;no;0001\n7;a;no;0002\nfront;a;no;0009\n"),
        (PLAIN, "set,deadend\nfront\u{a0},0001\n\"7\"\u{200b},0002\n\u{feff}front,0009\n"),
        (PLAIN, "note, set, deadend\n\"a\", \"front\", 0001\nb, 7, 0002\nc, front, 0009\n"),
        (PLAIN, "set,deadends\nfront,\"0001, 0009\"\n7,0002\n"),
        (PLAIN, "set,deadends\nfront,0001;0009\n7,['0002']\nfront,[]\n"),
        (PLAIN, "set;deadends\nfront;{0001,0009}\n7;[\"0002\"]\n"),
        (PLAIN, "{\"set\":\"front\",\"deadend\":\"0001\"}\n{\"set\":7,\"deadend\":\"0002\"}\n{\"set\":\" front\",\"deadend\":\"0009\"}"),
        (PLAIN, r#"[{"set":"front","deadend":"0001","name":"x"},{"set":"7","deadend":"0002"},{"set":"front","deadend":["0009"]}]"#),
        (other, "{\n \"Site\": \"front\",\n \"pin\": \"0001 0009\"\n}\n{\"Site\": 7, \"pin\": \"0002\"}"),
        (other, "set,deadend\nfront,0001\n7,0002\nfront,0009\n"),
        (PLAIN, r#"[{"Name": "front", "Deadends": "0001,0009"}, {"NAME": 7, "deadends": "0002"}]"#),
        (PLAIN, r#"[{"name": "front", "deadends": ["0001", "0009"]}, {"name": 7, "deadends": ["0002"]}]"#),
        (PLAIN, "[\n {\n  \"name\": \"front\",\n  \"deadends\": [\n   \"0001\",\n   \"0009\"\n  ]\n },\n {\"name\": \"7\", \"deadends\": [\"0002\"]}\n]\n"),
        (PLAIN, "[{\"Set\": \"front\", \"deadends\": [\"0001\", \"0009\"]}]\n{\"set\": \"7\", \"name\": \"x\", \"code\": \"0002\"}"),
        (other, r#"[{"Site": "front", "name": "x", "pin": ["0001", "0009"]}, {"site": 7, "pin": ["0002"]}]"#),
    ] {
        assert_eq!(read(text, rules), ("front[1, 9]7[2]".to_owned(), String::new()), "{text:?}");
    }
}

#[test]
#[rustfmt::skip]
fn a_column_or_a_key_gives_each_set_its_start() {
    let rules = Rules { start_column: Some("first code"), pad: true, ..PLAIN };
    for text in [
        "set,deadend,First Code\na,1,\nb,2\na,9,=\"0005\"\na,8, 5\n",
        r#"[{"set":"a","deadend":1},{"set":"b","deadend":2,"first_code":null},{"set":"a","deadend":9,"first_code":5},{"set":"a","deadend":8,"first_code":""}]"#,
        "{\"name\":\"a\",\"deadends\":[1,9,8],\"firstCode\":5}\n{\"name\":\"b\",\"deadends\":[2]}",
    ] {
        assert_eq!(read(text, rules), ("a@0005[1, 8, 9]b[2]".to_owned(), String::new()), "{text:?}");
    }
    for (text, error) in [
        ("set,deadend,first code\na,1,5\nb,1,6\na,2,6\n", "<sets:4: \"0006\" is another start than 0005"),
        ("set,deadend,first code\na,1,May\n", "<sets:2: \"May\" is not a code"),
        ("set,deadend,First code,FirstCode\na,1,5,6\n", "names two columns"),
        ("set,deadend\na,1\n", "--start-column"),
        ("{\"set\":\"a\",\"deadend\":1}", "--start-column"),
        ("{\"name\":\"a\",\"deadends\":[1]}", "--start-column"),
        ("[1, 2]", "--start-column"),
        ("{\"deadends\":[],\"frist code\":5}", "--start-column"),
    ] {
        let (found, _) = read(text, rules);
        assert!(found.starts_with('<') && found.contains(error), "{text:?} gave {found:?}");
    }
}

#[test]
fn a_start_needs_no_flag_and_the_one_in_use_is_for_sets_that_give_none() {
    let rules = Rules { start: 7, ..PLAIN };
    for text in [
        "set,deadend,START,start_year\na,0001,0005,2024\nb,0002,,2024\n",
        r#"[{"set":"a","deadend":"0001","Start":"0005"},{"set":"b","deadend":"0002"}]"#,
        "{\"Name\":\"a\",\"deadends\":[\"0001\"],\"Start\":\"0005\"}\n{\"name\":\"b\",\"deadends\":\"0002\"}",
    ] {
        assert_eq!(read(text, rules), ("a@0005[1]b@0007[2]".to_owned(), String::new()), "{text}");
        let ignored = &["start".to_owned(), "Start Year".to_owned()];
        assert_eq!(read(text, Rules { ignored, ..rules }).0, "a@0007[1]b@0007[2]", "{text}");
    }
}

#[test]
fn a_name_beside_a_set_is_only_data_in_a_row() {
    let rules = with_columns(&["pin"], PLAIN);
    let rows = r#"{"set":"a","pin":"0001","name":"b"} {"set":"a","pin":"0002","name":"c"}"#;
    assert_eq!(read(rows, rules).0, "a[1, 2]");
    let both = r#"{"set":"a","pin":["0001"],"name":"b"}"#;
    assert!(read(both, rules).0.contains("--set-column"));
    assert_eq!(read(both, Rules { set_columns: &["name".to_owned()], ..rules }).0, "b[1]");
}

#[test]
fn the_first_key_of_a_map_may_hold_an_escaped_quote() {
    let text = "{\n \"12\\\" door\\\\\": [\"0001\"],\n \"back\": []\n}\n";
    assert_eq!(read(text, PLAIN).0, r"12\ door\\[1]back[]");
}

#[test]
fn the_keys_of_a_lone_object_of_arrays_name_the_sets() {
    let text = "{\n \"front\": [\"0001\", \"0009\"],\n \"7\": [],\n \"free\": [null]\n}\n";
    let (sets, notes) = read(text, PLAIN);
    assert_eq!(sets, "front[1, 9]7[]free[]");
    assert!(notes.starts_with("sets:4: read this set"), "{notes}");
    for text in [
        r#"{"front": ["0001"], "back": "0002"}"#,
        r#"{"front": ["0001"], "Start": ["0002"]}"#,
        r#"{"name": ["0001"], "pin": ["0002"]}"#,
        r#"{"front": ["0001"]} {"back": ["0002"]}"#,
        r#"{"deadends": []} {"back": ["0002"]}"#,
    ] {
        assert!(read(text, PLAIN).0.contains("has no \"deadends\""), "{text}");
    }
    let wrapped = r#"{"data": [{"set": "a", "deadend": "0001"}, {"set": "b", "deadend": "0002"}]}"#;
    assert!(read(wrapped, PLAIN).0.contains("jq"));
}

#[test]
fn what_a_database_writes_for_no_value_is_an_empty_cell_but_a_name() {
    let rules = Rules { start_column: Some("start"), ..PLAIN };
    for blank in ["NULL", "null", "NA", "\\N", "{NULL}", "[NULL]", "\"NULL\""] {
        let text = format!("set,deadend,start\nNULL,0001,{blank}\nNA,{blank},0005\n");
        assert_eq!(read(&text, rules).0, "NULL[1]NA@0005[]", "{blank}");
        let text = format!("set,deadend\na,0001\na,{blank}\n");
        assert!(read(&text, PLAIN).0.starts_with("<sets:3: the row has no code"), "{blank}");
    }
}

/// The sets by name, each with its start and its sorted deadends, unless the text is refused.
fn sorted_sets(text: &str, rules: Rules<'_>) -> Option<Vec<(String, Code, Vec<u32>)>> {
    let sets = Sets::new(Stream::new("sets", text.as_bytes()), rules).ok()?;
    let mut sorted = Vec::new();
    for named in sets {
        let NamedSet { mut set, name, .. } = named.ok()?;
        set.deadends.sort();
        sorted.push((format!("{:?}", name?), set.start, set.deadends));
    }
    sorted.sort();
    Some(sorted)
}

#[test]
fn rows_with_lists_and_with_single_codes_add_up_to_their_sets() {
    let random = &mut fastrand::Rng::with_seed(31);
    let names = ["a", "b", "a name that is too long to be a key by itself"];
    let styles = [
        ("\"", ",", "\""),
        ("", ";", ""),
        (" \"{", ",", "}\""),
        ("\"[\"\"", "\"\", \"\"", "\"\"]\""),
    ];
    for _ in 0..100 {
        let mut text = "set,deadends,start\n".to_owned();
        let mut expected = [const { Vec::new() }; 3];
        for row in 0..40 {
            let set = if row < 3 { row } else { random.usize(..3) };
            let count = *random.choice(&[1, 1, 2, 3, 60]).unwrap();
            let codes = Vec::from_iter((0..count).map(|_| random.u32(..10_000)));
            let (opening, gap, closing) = random.choice(styles).unwrap();
            let list = Vec::from_iter(codes.iter().map(|code| format!("{code:04}"))).join(gap);
            // Only one row of each set has its start.
            let start = if row == set { format!("000{}", set + 1) } else { String::new() };
            text += &format!("{},{opening}{list}{closing},{start}\n", names[set]);
            expected[set].extend(codes);
        }
        let sets = Sets::new(Stream::new("sets", text.as_bytes()), PLAIN).unwrap();
        expected.iter_mut().for_each(|deadends| deadends.sort());
        let found = sets.map(Result::unwrap).map(|NamedSet { name, mut set, .. }| {
            set.deadends.sort();
            (name.unwrap().as_bytes().to_vec(), set.start.index(), set.deadends)
        });
        let expected = (0..3).map(|set| (names[set].into(), set as u32 + 1, expected[set].clone()));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{text}");
    }
}

fn random_object(random: &mut fastrand::Rng) -> String {
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let mut members = vec![
        (
            pick(&["set", "set", "set", "SET", "name", "Name", "x"]),
            pick(&["\"a\"", "\"b\"", "7", "\"c\""]),
        ),
        (
            pick(&["deadend", "deadend", "deadends", "Deadends", "code", "pin"]),
            pick(&[
                "1",
                "2",
                "\"0003\"",
                "\"0004,0005\"",
                "[\"0006\",\"0007\"]",
                "[8]",
                "[]",
                "null",
            ]),
        ),
        (pick(&["start", "Start", "y", "y", "z"]), pick(&["\"0050\"", "50", "null", "60"])),
    ];
    members.truncate(random.usize(2..=3));
    if random.u8(..5) == 0 {
        members.push(("NAME", "\"a\""));
    }
    random.shuffle(&mut members);
    let members = Vec::from_iter(members.iter().map(|(key, value)| format!("\"{key}\": {value}")));
    format!("{{{}}}", members.join(", "))
}

#[test]
fn objects_give_the_same_sets_or_an_error_in_any_order_and_any_framing() {
    let random = &mut fastrand::Rng::with_seed(30);
    let pin = ["pin".to_owned()];
    let mut always_read = 0;
    for _ in 0..1500 {
        let start_column = random.bool().then_some("start");
        let columns = &pin[..random.usize(..=1)];
        let rules = Rules { pad: true, start_column, columns, ..PLAIN };
        let mut objects = Vec::from_iter((0..random.usize(1..5)).map(|_| random_object(random)));
        let mut readings = Vec::new();
        for _ in 0..6 {
            random.shuffle(&mut objects);
            // The spaces at the end let the last object take the fast path too.
            let texts = [
                objects.join("\n") + &" ".repeat(16),
                format!("[{}]", objects.join(",")),
                format!("[\n{}\n]", objects.join(",\n").replace(", ", ",\n  ")),
            ];
            let [lines, array, spread] = texts.map(|text| sorted_sets(&text, rules));
            assert!(lines == array && array == spread, "{objects:?}");
            readings.push(lines);
        }
        always_read += usize::from(readings.iter().all(Option::is_some));
        readings.retain(Option::is_some);
        readings.dedup();
        assert!(readings.len() <= 1, "{objects:?} gave {readings:?}");
    }
    assert!(always_read > 250, "only {always_read} were read in every order");
}

#[test]
fn a_cell_that_is_no_clear_list_is_an_error() {
    for cell in
        ["1,212", "201,00", "1 212", "02 01", "0 2 0 1", "02,01", "0001, jammed", "# none", "[0001"]
    {
        let (found, _) =
            read(&format!("set,deadend\na,1\na,\"{cell}\""), Rules { pad: true, ..PLAIN });
        assert!(found.starts_with("<sets:3: "), "{cell} gave {found}");
    }
}

#[test]
fn numbers_that_are_too_long_for_one_code_are_a_list_if_padded() {
    let text = "set,deadends\na,\"322,412,421\"\nb,\"1,322,412\"\nc,\"201,5\"\nd,\"794,144,1470\"";
    let padded = read(text, Rules { pad: true, ..PLAIN });
    assert_eq!(padded.0, "a[322, 412, 421]b[1, 322, 412]c[5, 201]d[144, 794, 1470]");
    assert!(read(text, PLAIN).0.contains("use --pad"));
}

#[test]
fn a_set_whose_name_begins_with_a_hash_is_no_comment() {
    for text in [
        "set,deadend\n4,0100\n#3,",
        "set,deadend\n4,0100\n# 3,",
        "set,deadend\n4,0100\n# 3,\"1002, 0003\"",
        "set,start,deadend\n4,,0100\n#Main,0000,",
    ] {
        assert!(read(text, PLAIN).0.contains("--no-comments"), "{text:?}");
        assert!(
            read(text, Rules { comments: Comments::Never, ..PLAIN }).0.starts_with("4[100]#"),
            "{text:?}"
        );
    }
    for text in ["set,deadend\n#checked\n# in May, by us\n4,0100", "deadend,set\n#checked\n0100,4"]
    {
        assert_eq!(read(text, PLAIN).0, "4[100]", "{text:?}");
    }
}

#[test]
fn a_first_set_may_be_longer_than_a_record() {
    let text = format!(
        "[\n{{\"deadends\": [{}\"0001\"]}},\n{{\"deadends\": []}}]",
        "\"0001\",\n".repeat(9000)
    );
    let sets = Sets::new(Stream::new("sets", text.as_bytes()), PLAIN).unwrap();
    assert_eq!(sets.map(|named| named.unwrap().set.deadends.len()).collect::<Vec<_>>(), [9001, 0]);
}

#[test]
#[rustfmt::skip]
fn a_set_with_no_deadend_gets_a_note() {
    for (text, sets, note) in [
        ("set,deadend\nfront,0001\nopen,\n", "front[1]open[]", "sets:3: read this set"),
        ("{\"set\":1,\"deadend\":null}", "1[]", "sets:1: read this set"),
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
        ("set,deadend\nfront,[]\nfront,\n", "<sets:3: the row has no code"),
        ("set,deadend\nfront,\nfront,[]\n", "<sets:2: the row has no code"),
        ("set,deadend\nfront,\nfront,\n", "<sets:3: the row has no code"),
        ("set,deadend\nfront,0001\n,0002\n", "<sets:3: the row has no name of a set"),
        ("site,deadend\nfront,0001\n", "<sets:1: \"site,deadend\" needs a header with the columns `set` and `deadend`; for other names, use --set-column"),
        ("site,pin\nfront,0001\n", "<sets:1: \"site,pin\" needs a header"),
        ("front,0001\nback,0002\n", "<sets:1: \"front,0001\" needs a header"),
        ("set,deadend\nopen\nfront,0001\n", "<sets:2: \"open\" is no row of a set"),
        ("set,deadend\nfront,0001\nsep=,\n", "<sets:3: \"sep=,\" is no row of a set"),
        ("set,deadend\nfront,0001\n\",0002\n\",0003\n", "<sets:3: a quoted cell holds lines"),
        ("set,by,deadend\na,\",\nb,\",0003\n", "<sets:2: a quoted cell holds lines"),
        ("set,by,deadend\na,\",0001 0002\nb,\",0003 0004\n", "<sets:2: a quoted cell holds lines"),
        ("set,deadend,Start Position\nfront,0001,0002\n", "<sets:2: \"0002\" stands under"),
        ("[{\"set\":1,\"deadend\":\"0001\",\"starting_code\":202}]", "<sets:1: \"202\" stands under"),
        ("set,target\na,0001\n", "<sets:1: these codes are named as targets"),
        ("[{\"code\": \"0001\"}, {\"code\": \"0009\"}]", "<sets:1: the object names no set"),
        ("{\"deadends\": []}\n{\"set\": 1, \"code\": \"0009\"}", "<sets:2: whole sets and rows"),
        ("{\"set\": 1, \"code\": \"0009\"}\n{\"deadends\": []}", "<sets:2: whole sets and rows"),
        ("set,deadend\n1,0001\n1.0,0002\n", "<sets:3: the names \"1\" and \"1.0\" are alike; use --match-names"),
        ("[{\"deadends\": []},\n{\"deadends\": []}", "<sets:2: the text is cut short"),
    ] {
        let (found, _) = read(text, PLAIN);
        assert!(found.starts_with(error), "{text:?} gave {found:?}");
    }
}
