//! A start that is part of the data.

use crate::sandbox::Sandbox;

/// With the deadend 0001, these are 1 and 5 moves from 0003, and 4 and 2 from 0000.
const QUERY: &str = "lockquery --deadends-file x 0002 0008";

#[test]
fn the_deadends_of_one_lock_give_its_start() {
    let long =
        format!(r#"{{"deadends": [{}"0001"], "start": "0003"}}"#, "\"0001\", ".repeat(400_000));
    for text in [
        "deadend,START\n0001,\n0001,0003\n",
        "deadends;start\n\"0001, 0001\";0003\n",
        "{\"deadend\":\"0001\"}\n{\"deadend\":\"0001\",\"Start\":\"0003\"}\n",
        r#"{"set":"a","deadend":["0001"],"start":"0003"} {"set":"a","deadend":[]}"#,
        "{\n \"start_year\": 2024,\n \"deadends\": [\"0001\"],\n \"start\":\n  \"0003\"\n}",
        r#"[{"start": "0003", "deadends": ["0001"]}]"#,
        &long,
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("x", text);
        for flags in ["", "--start 0003", "--start-column start"] {
            assert_eq!(sandbox.out(&format!("{QUERY} {flags} 2>&1")), "1\n5\n", "{text:.80}");
        }
        for line in [QUERY, "locktable build x -o t.lkt"] {
            sandbox.says(&format!("{line} --start 0004"), 1, "--ignore-column");
        }
        // Among files that are a set each, the flag is for those that give no start.
        sandbox.out("locktable build x --dir d --start 0004; locktable build x -o t.lkt");
        sandbox.out("cmp d/x.lkt t.lkt; locktable verify t.lkt -d 0001 --start 0003");
        sandbox.out("locktable verify t.lkt --deadends-file x");
    }
}

#[test]
fn a_row_with_only_a_start_is_a_lock_with_no_deadends() {
    let sandbox = Sandbox::new();
    for text in ["deadend,start\n,0003\n", r#"{"deadend":null,"start":"0003"}"#] {
        sandbox.write("x", text);
        assert_eq!(sandbox.says(QUERY, 0, "holds no codes"), "1\n5\n");
    }
}

#[test]
fn rows_that_disagree_are_no_one_lock() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("deadend,start\n0001,0003\n0002,0004\n", "x:3: \"0004\" is another start than 0003"),
        ("deadend,start\n0001,May\n", "--ignore-column"),
        ("deadend,start\n,0003\n0001,\n", "x:2: the row has no code"),
        ("set,deadend\na,0001\n,0002\n a ,0002\nb,0009\n", "x:5: \"b\" is another set than \"a\""),
        (
            "{\"deadend\":\"0001\",\"Set\":1}\n{\"deadend\":\"0009\",\"set\":2}",
            "x:2: \"2\" is another",
        ),
        ("{\"name\":1,\"deadends\":\"0001\"}\n{\"name\":2,\"deadends\":\"0009\"}", "--sets"),
        (r#"{"deadends":["0001"],"start":"0003"} {"deadends":["0009"]}"#, "a second list"),
        (r#"{"deadends":["0001"],"start":"0003","Start":"0004"}"#, "names two columns"),
    ] {
        sandbox.write("x", text);
        sandbox.says(QUERY, 1, message);
    }
}

#[test]
fn only_an_export_of_no_rows_may_lack_the_column_that_is_named() {
    let sandbox = Sandbox::new();
    let query = format!("{QUERY} --start-column rest");
    for text in [
        "0001\n",
        "deadend\n",
        "start,deadend\n0003,0001\n",
        r#"[{"code":"0001","start":"0003"}]"#,
        r#"{"deadends":["0001"],"start":"0003"}"#,
        r#"{"deadends":[],"rset":"1003"}"#,
    ] {
        sandbox.write("x", text);
        sandbox.says(&query, 1, "is given with --start-column");
    }
    for text in ["", "[]", "deadend,rest\n"] {
        sandbox.write("x", text);
        assert_eq!(sandbox.out(&query), "2\n2\n");
    }
}

#[test]
fn the_flag_is_for_the_sets_that_give_no_start_and_asks_a_folder_about_another() {
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend,start\na,0001,0005\nb,0001,\n");
    sandbox.write("in", "set,target\na,0005\nb,0005\n");
    sandbox.out("locktable build --sets sets --dir d --start 0003");
    for (flags, expected) in [
        ("--sets sets --start 0003", "0\n2\n"),
        ("--sets sets --start 0003 --dir d --no-fallback", "0\n2\n"),
        ("--sets sets --start 0003 --ignore-column start", "2\n2\n"),
        ("--dir d", "0\n2\n"),
        ("--dir d --start 0004", "1\n1\n"),
    ] {
        assert_eq!(sandbox.out(&format!("lockquery {flags} < in")), expected, "{flags}");
    }
}

#[test]
fn a_case_has_its_start_in_any_case_of_the_key() {
    let sandbox = Sandbox::new();
    let case = |start| format!("{{\"deadends\":[\"0001\"],{start},\"target\":\"0002\"}}\n");
    sandbox.write("x", [r#""START":"0003""#, r#""start":"""#].map(case).concat());
    assert_eq!(sandbox.out("lockquery --cases x 2>&1"), "1\n4\n");
    sandbox.write("x", [r#""start_code":"0003""#; 2].map(case).concat());
    assert_eq!(sandbox.says("lockquery --cases x --keep-going", 1, "--start-column"), "");
    assert_eq!(sandbox.out("lockquery --cases x --start-column start_code"), "1\n1\n");
    assert_eq!(sandbox.out("lockquery --cases x --ignore-column start_code"), "4\n4\n");
}

#[test]
fn a_start_among_the_targets_is_refused_unless_their_file_gives_the_lock() {
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend,start,target\na,0001,0003,0002\n");
    sandbox.write("in", "set,start,target\na,0930,0002\n");
    let way_out = "--ignore-column start --start-column start";
    sandbox.says("lockquery --sets sets --targets in", 1, way_out);
    assert_eq!(sandbox.out(&format!("lockquery --sets sets --targets in {way_out}")), "1\n");
    assert_eq!(sandbox.out("lockquery --sets sets --targets ./sets"), "1\n");
    assert_eq!(sandbox.out("lockquery --deadends-file sets --targets sets"), "1\n");
}

#[test]
fn a_file_of_sets_that_gives_no_start_does_not_overrule_a_table() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "set,target\nplain,0002\nfront,0002\n");
    sandbox.write("built", "set,deadend,start\nfront,0001,0003\nplain,0001,\n");
    sandbox.out("locktable build --sets built --dir d");
    let query = "lockquery -q --dir d --sets x --targets in";
    for text in [
        "set,deadend,from\nfront,0001,3\nplain,0001,\n",
        "set,deadend,start\nfront,0001,\nplain,0001,\n",
        r#"{"front": ["0001"], "plain": ["0001"]}"#,
    ] {
        sandbox.write("x", text);
        let message = "in:3: no answer for the set \"front\": its table starts at 0003";
        assert_eq!(sandbox.says(query, 1, message), "4\n");
        assert_eq!(sandbox.out(&format!("{query} --start 0000")), "4\n4\n");
    }
    sandbox.write("x", "set,deadend,start\nfront,0001,\nplain,0001,0003\n");
    assert_eq!(sandbox.out(query), "1\n4\n");
}
