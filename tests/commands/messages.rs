//! Messages that lead to the right answer.

use crate::sandbox::Sandbox;

#[test]
fn the_first_error_for_an_absent_set_shows_the_nearest_name_on_any_thread() {
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend\nStore Room 4,0001\nStore Room 14,0001\ncellar,0009\n");
    sandbox.out("locktable build --sets sets --dir d");
    let rows = "cellar,0002\n".repeat(100_000);
    sandbox.write("in", format!("set,target\n{rows}sotre room 4,0002\n{rows}celar,0002\n{rows}"));
    for (source, threads) in [("--sets sets", 1), ("--sets sets", 3), ("--dir d", 3)] {
        let query =
            format!("RAYON_NUM_THREADS={threads} lockquery {source} --targets in --keep-going");
        let errors = sandbox.out(&format!("{query} 2>&1 >/dev/null || true"));
        let [first, second] = Vec::from_iter(errors.lines())[..] else { panic!("{errors}") };
        let (before, after) =
            first.split_once("check the spelling: the nearest name is \"Store Room 4\"").unwrap();
        assert!(!before.contains("--absent-as-empty") && !second.contains("nearest"), "{errors}");
        assert_eq!(after.contains("--absent-as-empty"), source == "--sets sets");
    }
    sandbox.write("in", "set,target\nroof,0002\n");
    sandbox.says("lockquery --sets sets --targets in", 1, "check the spelling. Only if");
}

#[test]
fn records_in_a_wrapping_object_are_refused_with_the_tool_that_takes_them_out() {
    let sandbox = Sandbox::new();
    for (flag, record) in [
        ("-d '' --targets", r#"{"id": 7, "target": "0001"}"#),
        ("0002 --deadends-file", r#"{"id": 7, "deadend": "0001"}"#),
        ("--sets", r#"{"name": "a", "deadends": ["0001"]}"#),
        ("--cases", r#"{"deadends": ["0001"], "target": "0002"}"#),
    ] {
        let records = |count| vec![record; count].join(", ");
        for text in [
            format!(r#"{{"data": [{}]}}"#, records(2)),
            format!(r#"{{"total": 2, "data": [{}]}}"#, records(2)),
            format!(r#"{{"data": [{}]}}"#, records(100_000)),
            format!(r#"{{"front": {record}, "back": {record}}}"#),
        ] {
            sandbox.write("x", text);
            sandbox.says(&format!("lockquery {flag} x < /dev/null"), 1, "with jq");
        }
    }
}

#[test]
fn the_marks_of_a_script_are_printed_and_invisible_characters_are_spelt_out() {
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend\ncellar,0009\n");
    for (name, shown) in [
        ("दिल्ली", "दिल्ली"),
        ("บ้านใหม่", "บ้านใหม่"),
        ("a\u{202e}b\u{fe0f}c\u{1b}d", r"a\u{202e}b\u{fe0f}c\u{1b}d"),
    ] {
        sandbox.write("in", format!("set,target\n{name},0002\n"));
        sandbox.says("lockquery --sets sets --targets in", 1, &format!("the set \"{shown}\""));
        sandbox.write("in", format!("id,target\n1,{name}\n"));
        sandbox.says("lockquery -d '' --targets in", 1, &format!("\"{shown}\" is not a code"));
    }
}

#[test]
fn keys_that_tie_beside_a_list_are_both_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("in", r#"{"start": "0003", "Start": "0004", "deadends": ["0001"]}"#);
    sandbox.says("locktable build in -o t.lkt", 1, "\"start,Start\" names two columns or keys");
}

#[test]
fn the_error_that_asks_for_pad_lists_the_columns_that_could_hold_the_start() {
    let sandbox = Sandbox::new();
    sandbox.write("orders", "set,target\na,0002\n");
    let (sets, one_lock) = ("--targets orders --sets", "0002 --deadends-file");
    for (text, flags) in [
        ("set,deadend,Reset Position,by\na,1,3,\n", &[sets, one_lock][..]),
        ("set,deadends,Reset Position,by\na,\"1; 9009\",3,\n", &[sets, one_lock]),
        (r#"[{"set": "a", "deadend": 1, "Reset Position": 3, "by": null}]"#, &[sets, one_lock]),
        (
            r#"{"name": "a", "deadends": [1], "target": 2, "Reset Position": 3, "by": null}"#,
            &[sets, one_lock, "--cases"],
        ),
    ] {
        sandbox.write("in", text);
        for flag in flags {
            let line = format!("lockquery {flag} in");
            sandbox.says(
                &line,
                1,
                "under \"Reset Position\", \"by\", give that name with --start-column",
            );
            let line = format!("{line} --start-column 'Reset Position'");
            assert!(!sandbox.out(&format!("{line} 2>&1 || true")).contains("--start-column"));
            assert_eq!(sandbox.out(&format!("{line} --pad")), "1\n");
        }
    }
}

#[test]
fn a_message_advises_only_what_can_help() {
    let sandbox = Sandbox::new();
    let many =
        |pattern: &str| String::from_iter((0..30).map(|at| pattern.replace('$', &at.to_string())));
    let wide = format!("set,deadend{}\na,0001{}\n", many(",start$"), many(",1003"));
    for (sets, orders, flags, advice, absent) in [
        ("set,deadend\na,N/A\n", "", "", "leave the cell empty", "--"),
        (r#"{"name": "a", "deadends": "none"}"#, "", "", "the empty list []", "--"),
        (&wide, "", "", "\"start19\" and 10 more", "start20"),
        (r#"{"name": "a", "deadends": [{"jam": "0001"}]}"#, "", "--column jam", "jq", "--column"),
        (
            "set,deadend,at,zip\na,0001,0003,0800\n",
            "",
            "--start-column at",
            "--ignore-column",
            "--start",
        ),
        ("set,deadend,at\na,0001,May\n", "", "--start-column at", "\"May\" is not a code", "--"),
        ("site,deadend\na,0001\n", "", "--set-column door", "give the flag twice", "note"),
        (
            "site,deadend\na,0001\n",
            "door,target\na,0002\n",
            "--set-column site",
            "give the flag twice",
            "note",
        ),
        (
            "set,jam\na,0001\n",
            "set,wanted\na,0002\n",
            "--column jam",
            "give the flag twice",
            "note",
        ),
    ] {
        sandbox.write("sets", sets);
        sandbox.write("orders", orders);
        let line = format!("lockquery --sets sets --targets orders {flags}");
        sandbox.says(&line, 1, advice);
        let message = sandbox.out(&format!("{line} 2>&1 || true"));
        assert!(!message.contains(absent), "{message}");
    }
}
