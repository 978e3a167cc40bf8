//! A file means the same as the deadends of one lock and as a file of sets, in any order of its rows.

use std::collections::BTreeSet;

use fastrand::Rng;
use locktable::cli::input::{Batch, Error, List, LockBuilder, Rules, Sets, Stream, Subject};

use crate::invariants::Cut;
use crate::lists::DEADENDS;

/// A start and the deadends.
type Lock = (u32, BTreeSet<u32>);

fn read_stream(stream: Stream<'_>, rules: Rules<'_>) -> Result<Lock, String> {
    let read = || {
        let mut list = List::new(stream, rules)?;
        let (mut builder, mut batch) = (LockBuilder::new(&list), Batch::default());
        while list.reader.read(&mut batch)? {
            builder.add(&batch, list.reader.text())?;
        }
        let lock = builder.finish(&list)?.lock;
        Ok((lock.start().index(), lock.deadends().map(|code| code.index()).collect()))
    };
    read().map_err(|error: Error| error.to_string())
}

/// The one lock of a text, or the message. It must make no difference whether the fast path is taken.
pub fn read_lock(text: &str, rules: Rules<'_>) -> Result<Lock, String> {
    let text = format!("{text}{}", "\n".repeat(200));
    let whole = read_stream(Stream::new("x", text.as_bytes()), rules);
    let cut = read_stream(Stream::new("x", Cut::new(text.as_bytes(), 1)), rules);
    assert_eq!(whole.as_ref().ok(), cut.as_ref().ok(), "{text}");
    whole
}

/// Each set with its name, unless the text is refused.
fn read_sets(text: &str, rules: Rules<'_>) -> Option<BTreeSet<(Option<Vec<u8>>, Lock)>> {
    let rules = Rules { subject: Subject::Sets, ..rules };
    let sets = Sets::new(Stream::new("x", text.as_bytes()), rules).ok()?;
    sets.map(|named| {
        let named = named.ok()?;
        let lock = (named.set.start.index(), named.set.deadends.into_iter().collect());
        Some((named.name.map(|name| name.as_bytes().to_vec()), lock))
    })
    .collect()
}

/// The names that a column may have, and its values as JSON writes them.
type Column = (&'static [&'static str], &'static [&'static str]);

const COLUMNS: [Column; 4] = [
    (&["set", "set", "Set", "name", "Name"], &[r#""a""#, r#""a""#, r#""a""#, r#""b""#]),
    (
        &["deadend", "Deadend", "deadends", "code", "codes", "pin"],
        &[r#""0001""#, r#""0002""#, r#""0003""#, r#""0004 0005""#, r#"["0006"]"#, "[]", "null"],
    ),
    (
        &["start", "start", "START", "door_start", "note"],
        &[r#""0050""#, "null", "null", r#""0060""#],
    ),
    (&["name", "end", "note", "note", "deadend2"], &[r#""a""#, r#""c""#, "null", r#""0070""#]),
];

/// Rows of names and values. In JSON, one may have other keys than the rest.
fn random_rows(random: &mut Rng, is_json: bool) -> Vec<Vec<(&'static str, &'static str)>> {
    let columns = &COLUMNS[..random.usize(2..=COLUMNS.len())];
    let names = Vec::from_iter(columns.iter().map(|(names, _)| *random.choice(*names).unwrap()));
    let row = |_| {
        let cell = |(&usual, &(names, values)): (&&'static str, &Column)| {
            let is_odd = is_json && random.u8(..8) == 0;
            let name = if is_odd { random.choice(names).unwrap() } else { usual };
            (name, *random.choice(values).unwrap())
        };
        names.iter().zip(columns).map(cell).collect()
    };
    (0..3).map(row).collect()
}

fn as_json(rows: &[Vec<(&str, &str)>], is_array: bool) -> String {
    let objects = Vec::from_iter(rows.iter().map(|row| {
        let members = Vec::from_iter(row.iter().map(|(key, value)| format!("\"{key}\": {value}")));
        format!("{{{}}}", members.join(", "))
    }));
    if is_array { format!("[{}]", objects.join(",")) } else { objects.join("\n") }
}

fn as_csv(rows: &[Vec<(&str, &str)>]) -> String {
    let header = Vec::from_iter(rows[0].iter().map(|&(name, _)| name)).join(",");
    let line = |row: &Vec<(&str, &str)>| {
        Vec::from_iter(row.iter().map(|(_, value)| value.replace('"', "").replace("null", "")))
            .join(",")
    };
    format!("{header}\n{}", Vec::from_iter(rows.iter().map(line)).join("\n"))
}

#[test]
fn the_readings_as_one_lock_and_as_sets_agree_in_any_order_of_rows() {
    let pin = ["pin".to_owned()];
    let (mut one_set, mut two_sets) = (0, 0);
    for seed in 0..4000 {
        let random = &mut Rng::with_seed(seed);
        let form = random.u8(..3);
        let mut rows = random_rows(random, form > 0);
        rows.truncate(random.usize(1..=3));
        let has_pin = rows.concat().iter().any(|&(name, _)| name == "pin");
        let rules = Rules { columns: &pin[..usize::from(has_pin)], ..DEADENDS };

        let (mut locks, mut all_sets) = (BTreeSet::new(), BTreeSet::new());
        for _ in 0..4 {
            random.shuffle(&mut rows);
            let text = if form == 0 { as_csv(&rows) } else { as_json(&rows, form == 1) };
            let (lock, sets) = (read_lock(&text, rules), read_sets(&text, rules));
            if let (Ok(lock), Some(sets)) = (&lock, &sets) {
                let names = BTreeSet::from_iter(sets.iter().filter_map(|(name, _)| name.as_ref()));
                assert!(names.len() <= 1, "two sets were joined:\n{text}");
                if sets.len() == 1 {
                    assert_eq!(*lock, sets.first().unwrap().1, "{text}");
                    one_set += 1;
                }
            }
            two_sets += usize::from(sets.as_ref().is_some_and(|sets| sets.len() > 1));
            locks.extend(lock);
            all_sets.insert(sets);
        }
        assert!(
            locks.len() <= 1 && all_sets.len() == 1,
            "{rows:?} gave {locks:?} and {all_sets:?}"
        );
    }
    assert!(one_set > 2000 && two_sets > 1000, "{one_set} had one set, and {two_sets} more");
}

/// Keys as they are written, with the values that each may have.
const MEMBERS: [Column; 6] = [
    (
        &["deadends", "Dead ends", r"dead\u0065nds", "codes", "Jammed codes", r"T\u00fcren"],
        &[
            r#"["0001", "0002"]"#,
            "[]",
            "null",
            "[null]",
            r#""0004 0005""#,
            r#""0006""#,
            r#"[{"code": "0007"}]"#,
        ],
    ),
    (
        &["start", r"st\u0061rt", " Start ", "door start", "from"],
        &[r#""0050""#, r#""1050""#, "null", "3"],
    ),
    (&["old deadends", "codes", "Spare codes", "end"], &[r#"["0009"]"#, r#"["1009"]"#, "[]"]),
    (&["note", r#"a \"note\""#], &[r#""deadends = [0009]""#, r#""start: 0003""#, r#""]} # 0300""#]),
    (
        &["settings", "door start", "extra deadends"],
        &[
            r#"{"code": "1003"}"#,
            r#"{"zip": "0800", "tags": ["a"]}"#,
            r#"[{"a": {}}, {"st\u0061rt": "0003"}]"#,
        ],
    ),
    (&["id"], &["1752"]),
];

#[test]
fn a_lone_object_reads_as_it_does_among_sets() {
    let (mut read, mut refused) = (0, 0);
    for seed in 0..6000 {
        let random = &mut Rng::with_seed(seed);
        let mut members = vec![("name", r#""front""#)];
        for (at, (keys, values)) in MEMBERS.into_iter().enumerate() {
            if at == 0 || random.u8(..3) == 0 {
                members.push((random.choice(keys).unwrap(), random.choice(values).unwrap()));
            }
        }
        let decoded = |key| serde_json::from_str::<String>(&format!("\"{key}\"")).unwrap();
        let columns = &[decoded(members[1].0)][..usize::from(members[1].0.starts_with(['J', 'T']))];
        let others = members[2..].iter().filter(|&&(key, _)| key != members[1].0);
        let ignored = Vec::from_iter(others.map(|&(key, _)| decoded(key)));
        let ignored = &ignored[..random.usize(..=ignored.len())];
        // Beside a status `codes`, a list under an unknown key is read.
        if members[1].0 == "codes" && !members[1].1.starts_with("[\"") {
            continue;
        }
        random.shuffle(&mut members);
        let text = as_json(&[members], false).replace(", ", random.choice([", ", ",\n "]).unwrap());

        let rules = Rules { columns, ignored, ..DEADENDS };
        let as_set = read_sets(&text, rules).map(|mut sets| sets.pop_first().unwrap().1);
        let alone = read_lock(&text, rules);
        assert_eq!(alone.as_ref().ok(), as_set.as_ref(), "{text} {ignored:?}: {alone:?}");
        *if alone.is_ok() { &mut read } else { &mut refused } += 1;
    }
    assert!(read > 4000 && refused > 400, "{read} were read, and {refused} refused");
}

#[test]
fn a_lone_object_may_have_its_list_under_any_key_and_at_any_depth() {
    for text in [
        r#"{"jams": ["0001"], "start": "0003", "tags": ["bfs"]}"#,
        r#"{"code": 200, "st\u0061rt": "0003", "data": ["0001"]}"#,
        r#"{"years": [2024], "lock": {"deadends": ["0001"]}, "start": "0003"}"#,
        r#"[{"start": "0003", "Jammed deadends": ["0001"]}]"#,
        r#"{"input": "deadends = [0001]", "start": "0003"}"#,
        r#"{"start": "0003", "code": "0001", "note": "deadends = [0009]"}"#,
        r#"{"old": ["0009"], "new": ["0001"], "start": "0003"}"#,
        "Audit 4711\n\n{\"deadends\": [\"0001\",], // checked\n \"size\": NaN, \"start\": \"0003\",}",
    ] {
        let found = read_lock(text, Rules { ignored: &["old".to_owned()], ..DEADENDS });
        assert_eq!(found, Ok((3, [1].into())), "{text}");
    }
    for (text, way_out) in [
        (r#"{"data": ["0001"], "note": "deadends = [0009]"}"#, "--ignore-column"),
        (r#"{"old deadends": ["0009"], "data": ["0001"]}"#, "--ignore-column"),
        ("{\"deadends\": [\"0001\"]}\n{\"deadends\": [\"0009\"]}", "--sets"),
        (r#"{"deadends": ["0001"]} 0009"#, "outside the list"),
        (r#"{"deadends": [{"set": "a", "code": "0001"}, {"set": "b", "code": "0009"}]}"#, "jq"),
        (r#"{"deadends": [{"id": 1002, "jam": "0001"}]}"#, "jq"),
    ] {
        let found = read_lock(text, DEADENDS);
        assert!(found.as_ref().is_err_and(|error| error.contains(way_out)), "{text}: {found:?}");
    }
}

#[test]
fn a_nested_list_is_found_as_far_down_as_one_in_source_code() {
    let notes = "\"note\": \"checked\", ".repeat(6_000);
    let text = format!(r#"{{"years": [2024], "lock": {{{notes} "deadends": ["0001"]}}}}"#);
    assert_eq!(read_stream(Stream::new("x", text.as_bytes()), DEADENDS), Ok((0, [1].into())));
}

#[test]
fn the_keys_after_a_long_list_count_too() {
    let read = |key: &str, rest: &str| {
        let text = format!("{{\"{key}\": [{}\"0002\"], {rest}}}", "\"0001\", ".repeat(300_000));
        read_stream(Stream::new("x", text.as_bytes()), DEADENDS)
    };
    let years = format!("\"years\": [{}2024]", "2024, ".repeat(400_000));
    assert_eq!(read("jams", r#""st\u0061rt": "0003""#), Ok((3, [1, 2].into())));
    assert_eq!(read("deadends", &format!("{years}, \"start\": \"0003\"")), Ok((3, [1, 2].into())));
    for (key, rest, cause) in [
        ("codes", r#""deadends": ["0009"]"#, "a second list"),
        ("deadends", &years.replace("years", "more deadends"), "under \"more deadends\""),
        ("deadends", &years.replace(']', r#", {"start": 1003}]"#), "under \"years.start\""),
        ("deadends", r#"start: "0003""#, "bad JSON"),
        ("deadends", r#""note": "cut short"#, "no closing }"),
        ("deadends", &format!("\"note\": \"{}\"", "x".repeat(3 << 20)), "limit of 2 MiB"),
        (
            "deadends",
            &format!("\"start2\": \"{}0003\", ", " ".repeat(1 << 20)).repeat(33),
            "limit of 32 MiB",
        ),
    ] {
        assert!(read(key, rest).is_err_and(|error| error.contains(cause)), "{cause}");
    }
}

#[test]
fn two_named_sets_are_refused_with_the_flag_that_reads_them() {
    let values = [r#""0001""#, r#""0001,0002""#, r#"["0001"]"#, "null"];
    for key in ["deadend", "deadends", "code", "codes"] {
        for (first, second) in values.iter().flat_map(|first| values.map(|second| (first, second)))
        {
            let text = format!(
                "{{\"name\":\"a\",\"{key}\":{first}}}\n{{\"{key}\":{second},\"name\":\"b\"}}"
            );
            let found = read_lock(&text, DEADENDS);
            assert!(
                found.as_ref().is_err_and(|error| error.contains("--sets")),
                "{text} gave {found:?}"
            );
        }
    }
    for cell in ["0001", "0001 0002", ""] {
        let found = read_lock(&format!("name,deadends\na,{cell}\nb,0009"), DEADENDS);
        assert!(found.is_err_and(|error| error.contains("--sets")), "{cell}");
    }
    assert_eq!(read_lock("name,deadend\na,0001\nb,0009", DEADENDS), Ok((0, [1, 9].into())));
}

#[test]
fn a_tie_is_an_error_in_any_object_unless_a_flag_spells_one_key() {
    let [plain, tied] = [r#"{"deadend":"0001"}"#, r#"{"deadend":"0002","Deadend":"0003"}"#];
    for text in [format!("{plain}\n{tied}"), format!("{tied}\n{plain}")] {
        assert!(
            read_lock(&text, DEADENDS).is_err_and(|error| error.contains("names two")),
            "{text}"
        );
    }
    let text = r#"{"deadends":["0001"],"Deadends":["0009"],"Start":"0005","start":"0003"}"#;
    for (column, start, lock) in [("deadends", "start", (3, [1])), ("Deadends", "Start", (5, [9]))]
    {
        let rules = Rules { columns: &[column.to_owned()], start_column: Some(start), ..DEADENDS };
        assert_eq!(read_lock(text, rules), Ok((lock.0, lock.1.into())));
        assert!(read_lock(text, Rules { columns: &[], ..rules }).is_err());
        assert!(read_lock(text, Rules { start_column: None, ..rules }).is_err());
    }
}
