//! The table of watched columns, row for row, as columns, as keys and as labels.

use locktable::cli::input::{self, CaseBatch, Rules, Sets, Stream, Subject};

use crate::invariants::{Cut, read_list};
use crate::lists::{DEADENDS, TARGETS, with_columns};
use crate::one_lock::read_lock;

#[derive(Clone, Copy, Debug, PartialEq)]
enum File {
    Deadends,
    Sets,
    Cases,
    Targets,
}

/// The message for a text, which is empty if it is read. The fast path must agree with the real parser.
fn message(file: File, text: &str, rules: Rules<'_>) -> String {
    let padded = format!("{text}{}", "\n".repeat(200));
    let read = |scale| {
        let bytes = Cut::new(padded.as_bytes(), scale);
        match file {
            File::Deadends => read_lock(text, rules).err(),
            File::Sets => {
                let sets =
                    Sets::new(Stream::new("x", bytes), Rules { subject: Subject::Sets, ..rules });
                sets.unwrap().find_map(Result::err).map(|error| error.to_string())
            }
            File::Cases => {
                let rules = Rules { subject: Subject::Cases, ..rules };
                let mut reader = input::cases(Stream::new("x", bytes), rules).unwrap();
                let mut batch = CaseBatch::default();
                std::iter::from_fn(|| {
                    reader.read(&mut batch).map(|goes_on| goes_on.then_some(())).transpose()
                })
                .find_map(Result::err)
                .map(|error| error.to_string())
            }
            File::Targets => {
                let rules = Rules { subject: TARGETS.subject, ..rules };
                read_list(bytes, rules).codes.into_iter().find_map(Result::err)
            }
        }
    };
    assert_eq!(read(1), read(20), "{text}");
    read(1).unwrap_or_default()
}

/// The `value` under this `name`, in each form that such a file has. It stands in the last row.
fn forms(file: File, name: &str, value: &str) -> Vec<String> {
    let sound = match file {
        File::Deadends => vec![("deadend", "0001")],
        File::Sets => vec![("set", "a"), ("deadend", "0001")],
        File::Cases => vec![("deadends", "0001"), ("target", "0002")],
        File::Targets => vec![("target", "0002")],
    };
    let (names, cells): (Vec<_>, Vec<_>) = sound.iter().copied().unzip();
    let [header, row] = [&names, &cells].map(|cells| cells.join(","));
    let members =
        String::from_iter(sound.iter().map(|(key, value)| format!("{key:?}: {value:?}, ")));
    let object = |value: &str| format!("{{{members}{name:?}: {value:?}}}");

    let mut forms = vec![[object("x"), object("x"), object(value)].join("\n")];
    if file != File::Cases {
        forms.push(format!("{header},{name}\n{row},x\n{row},\"{value}\""));
    }
    // The lone object of one lock has the rules of sets, and `one_lock.rs` holds it to those.
    if file == File::Targets {
        forms.push(format!("{{\"{}s\": [\"0001\"], {name:?}: {value:?}}}", names[0]));
    }
    forms
}

#[test]
#[rustfmt::skip]
fn a_code_is_an_error_just_where_its_column_is_watched() {
    use File::{Cases, Deadends, Sets, Targets};
    let all = [Deadends, Sets, Cases, Targets];
    for (names, values, refused, way_out) in [
        (&["door_start", "lockStart", "Start Position"][..], &["1003", "003", "0003 0004", "0 0 0 3"][..], &all[..], "--start-column"),
        (&["Initial Position"], &["1003"], &[Deadends, Sets, Cases], "--start-column"),
        (&["deadend2", "more_deadends", "deadend.1"], &["1002", "[1, 322]"], &[Deadends, Sets], "a row of its own"),
        (&["", "Unnamed: 3", "Column4"], &["1002"], &[Deadends, Sets], "--ignore-column ''"),
        (&["from", "起点", "end"], &["0003", "1002, 0003"], &[Sets], "--start-column"),
        (&["from", "price"], &["1003", "03", "003", "0,5", "was 0300", "0113 496 0000", "(02) 5550 0123"], &[], ""),
        (&["start_id", "StartDate", "start time", "initial_year", "deadend_count", "target_x"], &["0003"], &[], ""),
        (&["door_start", "deadend2", ""], &["1", "25", "25.0", "[1, 2]", "2026-05-01", "09:30", "12 May", "10003", ""], &[], ""),
    ] {
        for (name, value) in names.iter().flat_map(|name| values.iter().map(move |value| (name, value))) {
            for (file, text) in all.into_iter().flat_map(|file| forms(file, name, value).into_iter().map(move |text| (file, text))) {
                let found = message(file, &text, DEADENDS);
                assert_eq!(!found.is_empty(), refused.contains(&file), "{file:?}: {text}\n{found}");
                if !found.is_empty() {
                    let parts = [&format!("under {name:?}"), way_out, "--ignore-column"];
                    assert!(parts.iter().all(|part| found.contains(part)), "{found}");
                    let ignored = &[(*name).to_owned()];
                    assert_eq!(message(file, &text, Rules { ignored, ..DEADENDS }), "", "{text}");
                }
            }
        }
    }
}

#[test]
#[rustfmt::skip]
fn what_stands_beside_a_column_decides_too() {
    let padded = Rules { pad: true, ..DEADENDS };
    let blank = Rules { ignored: &[String::new()], ..DEADENDS };
    for (file, rules, text, under) in [
        (File::Deadends, DEADENDS, "deadend,start,door_start\n0001,0003,1003", ""),
        (File::Sets, DEADENDS, "set,deadend,start,door_start\na,0001,0003,0004", "\"door_start\""),
        (File::Sets, DEADENDS, "set,deadend,zip,name,pin\na,0001,0800,0007,0042", "\"zip\", which is not read, and more codes stand under \"pin\";"),
        (File::Sets, Rules { gives_both: true, ..DEADENDS }, "set,deadend,code\na,0001,0002", ""),
        (File::Sets, padded, ",Unnamed: 0,set,deadend\n1000,1000,a,1", ""),
        (File::Sets, blank, "set,deadend,,Column4\na,0001,1002,1003", ""),
        (File::Deadends, padded, "deadend,door_start\n1,3", "\"door_start\""),
        (File::Deadends, Rules { wheels: 2, ..DEADENDS }, "deadend,door_start\n01,13", "\"door_start\""),
        (File::Deadends, DEADENDS, "code,code2\n0001,1002", "\"code2\""),
        (File::Deadends, with_columns(&["Jam 1"], DEADENDS), "Jam 2,Jam 1\n1002,0001", "\"Jam 2\""),
        (File::Deadends, with_columns(&["Jam1", "Jam2"], DEADENDS), "{\"Jam1\":\"0001\"}\n{\"Jam1\":\"0001\",\"Jam2\":1002}", "\"Jam2\""),
        (File::Deadends, with_columns(&["Jam"], DEADENDS), "jam,Jam\n1002,0001", ""),
        (File::Deadends, with_columns(&["new"], DEADENDS), "old,new\n0009,0001", ""),
        (File::Deadends, DEADENDS, r#"{"Jammed deadends": ["0001"]}"#, ""),
        (File::Sets, padded, "set,deadend,phone\na,1,0491 570 156", ""),
        (File::Sets, DEADENDS, "set,deadend,start,end\na,0001,3,17", "\"start\""),
        (File::Cases, DEADENDS, r#"{"deadends":[],"target":"0002","start":3,"end":5}"#, "\"start\""),
        (File::Deadends, with_columns(&["new"], DEADENDS), "new,Deadend\n0001,25", "\"Deadend\""),
        (File::Targets, DEADENDS, "start,target\n,0001\n3,0002", "\"start\""),
        (File::Targets, DEADENDS, "{\"target\":\"0001\"}\n{\"target\":\"0001\",\"deadends\":[1, 9]}", "\"deadends\""),
        (File::Targets, DEADENDS, "code,target_x,target_qty\n0002,1003,25", "\"target_x\", which is not read;"),
    ] {
        let found = message(file, text, rules);
        let is_right = if under.is_empty() { found.is_empty() } else { found.contains(&format!("stands under {under}")) };
        assert!(is_right, "{text:?} gave {found:?}");
    }
}

#[test]
#[rustfmt::skip]
fn a_nested_key_is_watched_under_its_path() {
    use File::{Cases, Deadends, Sets, Targets};
    let deep = format!("\"a\": {}{{\"start\": 1003}}{}", "[".repeat(100), "]".repeat(100));
    for (member, path, refused) in [
        (r#""settings": {"start": "0003"}"#, "settings.start", &[Deadends, Sets, Cases][..]),
        (r#""lock": {"dial": {"initial\u0050os": [0, 0, 0, 3]}}"#, "lock.dial.initialPos", &[Deadends, Sets, Cases]),
        (r#""door_start": {"id": 1002, "code": 1003}"#, "door_start.code", &[Deadends, Sets, Cases]),
        (r#""log": [true, {"by": "east"}, [{"Start": "0003"}]]"#, "log.Start", &[Deadends, Sets, Cases]),
        (&deep, "a.start", &[Deadends, Sets, Cases]),
        (r#""extra_deadends": [{"code": "0002"}, {"code": "0003"}]"#, "extra_deadends.code", &[Deadends, Sets]),
        (r#""shift": {"start": "2026-05-01", "start_time": "0930", "started": 1}"#, "", &[]),
        (r#""address": {"zip": "0800", "": 1002, "note": "start: 0003"}"#, "", &[]),
    ] {
        for (file, own) in [
            (Deadends, r#""deadend": "0001""#),
            (Deadends, r#""deadends": ["0001"]"#),
            (Deadends, r#""jams": ["0001"]"#),
            (Sets, r#""set": "a", "deadend": "0001""#),
            (Sets, r#""name": "a", "deadends": ["0001"]"#),
            (Cases, r#""deadends": [], "target": "0002""#),
            (Targets, r#""target": "0002""#),
            (Targets, r#""targets": ["0002"]"#),
        ] {
            let is_lone = own.ends_with(']') && file != Sets;
            if is_lone && own.contains("jams") && member.contains(r#"": [0"#) {
                continue; // That is a second list.
            }
            let text = format!("{}{{{member}, {own}}}", format!("{{{own}}}\n").repeat(if is_lone { 0 } else { 2 }));
            let found = message(file, &text, DEADENDS);
            assert_eq!(!found.is_empty(), refused.contains(&file), "{file:?}: {text}\n{found}");
            if !found.is_empty() {
                assert!([&format!("under {path:?}"), "jq", "--ignore-column"].iter().all(|part| found.contains(part)), "{found}");
                for name in [path, path.split('.').next().unwrap()] {
                    assert_eq!(message(file, &text, Rules { ignored: &[name.to_owned()], ..DEADENDS }), "", "{text}");
                }
            }
        }
    }
    let text = r#"{"deadends": ["0001"], "shift": {"start": "0930"}, "start": "0003"}"#;
    assert_eq!(read_lock(text, DEADENDS), Ok((3, [1].into())));
    let text = r#"{"deadends": ["0001"], "settings": {"start": "0003"}}"#;
    for rules in [
        Rules { start_column: Some("settings.start"), ..DEADENDS },
        Rules { ignored: &["start".to_owned()], ..DEADENDS },
    ] {
        assert!(read_lock(text, rules).is_err_and(|error| error.contains("jq")));
    }
}

#[test]
fn a_start_beside_an_end_is_read_only_with_a_flag() {
    for form in [
        "deadend,Start,End\n0001,$,1700",
        r#"{"deadend":"0001","Start":"$","End":"1700"}"#,
        r#"{"Start":"$","deadends":["0001"],"End":"1700"}"#,
    ] {
        assert_eq!(read_lock(&form.replace('$', "2024-03-05"), DEADENDS), Ok((0, [1].into())));
        let text = form.replace('$', "0930");
        assert!(read_lock(&text, DEADENDS).is_err_and(|error| error.contains("--start-column")));
        let ignored = &["end".to_owned()];
        for rules in
            [Rules { start_column: Some("start"), ..DEADENDS }, Rules { ignored, ..DEADENDS }]
        {
            assert_eq!(read_lock(&text, rules), Ok((930, [1].into())), "{text}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn a_label_counts_as_a_column_does() {
    for (file, text, label) in [
        (File::Deadends, "{deadends: [\"0001\"], start_code: \"0005\"}", "start_code"),
        (File::Deadends, "deadends: 0001\nInitial position: 1005", "Initial position"),
        (File::Deadends, "lock_start: str = '0005'\ndeadends = ['0001']", "lock_start"),
        (File::Deadends, "deadends = [0001]\nstartPos = [0, 0, 0, 5]", "startPos"),
        (File::Deadends, "deadends = [0001]\nmore_deadends = [1002, 1003]", "more_deadends"),
        (File::Deadends, "{lock: {\"Door start pos\": \"0005\"}, deadends: [\"0001\"]}", "Door start pos"),
        (File::Deadends, "door_start: 2005\n\n0001\n0002", "door_start"),
        (File::Deadends, "Initial Position,1005\n\nid,deadend\n1,0001", "Initial Position"),
        (File::Cases, "deadends = [0001], initial = \"0005\", target = 0002", "initial"),
        (File::Targets, "deadends = [0001]\ntargets = [0002]", "deadends"),
    ] {
        let found = message(file, text, DEADENDS);
        assert!(found.contains(&format!("stands under {label:?}")), "{text:?} gave {found:?}");
        let ignored = &[label.to_owned()];
        assert_eq!(message(file, text, Rules { ignored, ..DEADENDS }), "", "{text}");
    }
    let text = "deadends = [0001]\nstart_code = 0005";
    assert_eq!(read_lock(text, Rules { start: 5, ..DEADENDS }), Ok((5, [1].into())));
    for text in [
        "deadends = [0001]\nstart_year = 2019\nstarted = 1\nstarting: 09:30\nnum_deadends = 500",
        "Deadends by door, 2024\n\n0001",
    ] {
        assert_eq!(read_lock(text, DEADENDS), Ok((0, [1].into())), "{text}");
    }
}

/// The fast path looks for leading zeros in chunks, so a code must be found wherever a chunk ends.
#[test]
fn a_code_with_a_leading_zero_is_found_at_any_offset_of_a_long_sheet() {
    for (wheels, code, cell) in [
        (4, "0201", "0003"),
        (4, "1201", "\"1002, 0003\""),
        (2, "01", "03"),
        (8, "00000001", "00000003"),
    ] {
        let rules = Rules { subject: Subject::Sets, wheels, ..DEADENDS };
        let rows = format!("100007,a,{code},2026-05-01\n").repeat(20);
        for shift in 0..140 {
            let text = format!(
                "ticket,set,deadend,found\n{rows}{},a,{code},{cell}\n{rows}",
                "x".repeat(shift)
            );
            let mut sets = Sets::new(Stream::new("x", text.as_bytes()), rules).unwrap();
            let error = sets.next().unwrap().unwrap_err().to_string();
            assert!(error.starts_with("x:22: ") && error.contains("under \"found\""), "{error}");
        }
    }
}
