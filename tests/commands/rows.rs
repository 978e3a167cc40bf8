//! Records written back with their answers, and sets that are changed for one run.

use serde_json::{Value, json};

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

const APPEND: &str = "lockquery --builtin example --append moves";

#[test]
#[rustfmt::skip]
fn each_form_comes_back_with_its_answers() {
    let sandbox = Sandbox::new();
    for (flags, input, expected) in [
        ("", "Orders\n\nid,\"a\nb\",Target\n1,\"x,\"\"y\", 0202\n,,\n2,,\"0009\"", "id,\"a\nb\",Target,moves\n1,\"x,\"\"y\", 0202,6\n2,,\"0009\",1\n"),
        ("", "\u{feff}target;a;b\r\n0202\r\n0201;1;2;;\r\n", "target;a;b;moves\r\n0202;;;6\r\n0201;1;2;-1\r\n"),
        ("--pad", "Code\n202\n\"9\"\n", "Code,moves\n202,6\n\"9\",1\n"),
        ("--route", "id\ttarget\n1\t0009\n2\t0201\n", "id\ttarget\tmoves\tmoves_route\n1\t0009\t1\t0000 0009\n2\t0201\t-1\t\n"),
        ("--route --column to", "id  to\n1   0009\n", "id  to moves moves_route\n1   0009 1 \"0000 0009\"\n"),
        ("--pad", "[202, 9]", "target,moves\n0202,6\n0009,1\n"),
        ("", "target\n0202\n\"0009\n0009\"\n=\"0009\"\n", "target,moves\n0202,6\n\"\"\"0009\",1\n\"0009\"\"\",1\n=\"0009\",1\n"),
        ("", "sep=-\nid-target\n1-0202\n2-0201\n", "id-target-moves\n1-0202-6\n2-0201-\"-1\"\n"),
        ("", "id,target\n", "id,target,moves\n"),
        ("", "[{\"id\": 1e400,\n  \"target\": \"0202\"\n}]", "{\"id\": 1e400,\"target\": \"0202\",\"moves\":6}\n"),
        ("--route", "{\"target\":\"0009\"}\n{\"target\":\"0201\"}", "{\"target\":\"0009\",\"moves\":1,\"moves_route\":[\"0000\",\"0009\"]}\n{\"target\":\"0201\",\"moves\":-1,\"moves_route\":null}\n"),
    ] {
        sandbox.write("in", input);
        assert_eq!(sandbox.out(&format!("{APPEND} {flags} --targets in")), expected);
    }
}

#[test]
#[rustfmt::skip]
fn a_bad_record_stays_under_keep_going() {
    let sandbox = Sandbox::new();
    for (source, input, expected) in [
        ("--targets", "id,target\n1,02x2\n2,0202,7\n3\n4,0009\n", "id,target,moves\n1,02x2,error\n2,0202,error,7\n3,,error\n4,0009,1\n"),
        ("--targets", "0009\n=1+1\n", "target,moves\n0009,1\n\"'=1+1\",error\n"),
        ("--targets", "target\n0009\nsay \"no\n\"1\n0009", "target,moves\n0009,1\n\"say \"\"no\",error\n\"\"\"1\",error\n0009,1\n"),
        ("--targets", "{\"target\":\"0009\"}\n{}\n{\"a\n", "{\"target\":\"0009\",\"moves\":1}\n{\"moves\":\"error\"}\n{\"input\":\"{\\\"a\",\"moves\":\"error\"}\n"),
        ("--cases", "{\"id\":7,\"deadends\":[]}", "{\"id\":7,\"deadends\":[],\"moves\":\"error\"}\n"),
    ] {
        sandbox.write("in", input);
        assert_eq!(sandbox.says(&format!("{APPEND} --keep-going {source} in"), 1, "error: in:"), expected);
    }
}

#[test]
fn long_files_keep_their_order_and_their_lines_with_and_without_threads() {
    for plain in [Plain::built_in("long-maze"), Plain::random(6, 40, 1)] {
        let (sandbox, moves) = (Sandbox::with(&plain), plain.solve());
        let mut random = fastrand::Rng::with_seed(1);
        let (mut rows, mut answered) = (String::new(), String::new());
        for id in 0..60_000 {
            let (target, note) = (
                random.u32(..plain.count()),
                if id % 1000 == 0 { "\"two\nlines\"" } else { "east" },
            );
            let row = format!("{id},{note},{}", plain.text(target));
            answered += &format!("{row},{}", answers([moves[target as usize]]));
            rows += &(row + "\n");
        }
        sandbox.write("in", format!("id,note,target\n{rows}7,bad,x\n{rows}"));
        let (before, place) = (format!("id,note,target,moves\n{answered}"), ":60062: \"x\"");
        for line in [
            "lockquery -t t.lkt --targets in",
            "RUST_MIN_STACK=1000000000000000 lockquery -t t.lkt < in",
            "cat in | lockquery -t t.lkt",
        ] {
            assert!(
                sandbox.says(&format!("{line} --append moves || exit 1"), 1, place) == before,
                "{line}"
            );
            let all = sandbox.says(&format!("{line} --append moves --keep-going"), 1, place);
            assert!(all == format!("{before}7,bad,x,error\n{answered}"), "{line}");
        }
    }
}

#[test]
fn the_new_name_must_be_new_and_stays_text() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.out(&format!("{APPEND} 0202 | lockquery --builtin open --append 'no, \"none\"'")),
        "target,moves,\"no, \"\"none\"\"\"\n0202,6,4\n"
    );
    for input in [
        "target,moves\\n0202,6",
        "moves_route,target\\n1,0202",
        "{\"target\":\"0202\",\"moves\":6}",
    ] {
        assert_eq!(sandbox.says(&format!("printf '{input}' | {APPEND} --route"), 1, "already"), "");
    }
    let later = "printf '{\"target\":\"0202\"}\\n{\"target\":\"0202\",\"moves\":6}'";
    assert_eq!(
        sandbox
            .says(&format!("{later} | {APPEND} --keep-going"), 1, ":2: \"moves\"")
            .lines()
            .count(),
        2
    );
    sandbox.says("lockquery --builtin open --append target 0202", 1, "already");
    sandbox.says("echo '[] 0202' | lockquery --append start --cases -", 1, "already");
    for flags in ["--append ''", "--append ==A1", "--append @x", "--append x --format plain"] {
        sandbox.says(&format!("lockquery --builtin open {flags} 0202"), 2, "--append");
    }
}

#[test]
fn cases_in_any_form_come_back_as_json() {
    let sandbox = Sandbox::new();
    for (case, expected) in [
        (
            r#"{"name": "one", "deadends": ["8888"], "target": "0009"}"#,
            json!({"name": "one", "deadends": ["8888"], "target": "0009", "got": 1}),
        ),
        (
            "deadends = [8888, 0001], target = 0009",
            json!({"deadends": ["8888", "0001"], "start": "0000", "target": "0009", "got": 1}),
        ),
    ] {
        let found: Value = sandbox
            .out(&format!("echo '{case}' | lockquery --cases - --append got"))
            .parse()
            .unwrap();
        assert_eq!(found, expected);
    }
}

#[test]
fn records_come_back_in_a_conversation() {
    let sandbox = Sandbox::new();
    let mut rows = sandbox.talk(APPEND);
    assert_eq!(rows.say("id,target").as_deref(), Some("id,target,moves"));
    assert_eq!(rows.say("1,0202").as_deref(), Some("1,0202,6"));
    let mut objects = sandbox.talk(APPEND);
    for key in ["0202\",\"moves\":6}", "0009\",\"moves\":1}"] {
        assert_eq!(
            objects.say(&format!("{{\"target\":\"{}\"}}", &key[..4])),
            Some(format!("{{\"target\":\"{key}"))
        );
    }
}

#[test]
fn a_set_can_be_changed_for_one_run() {
    let sandbox = Sandbox::with(&Plain::example());
    sandbox.write("all", Plain::example().lines(0..10_000));
    for (flags, deadends, is_searched) in [
        (
            "--add-deadends 0001,0009 --add-deadends 0010",
            &[201, 101, 102, 1212, 2002, 1, 9, 10][..],
            true,
        ),
        ("--remove-deadends 0102", &[201, 101, 1212, 2002], true),
        ("--add-deadends 0102 --remove-deadends 7777", &[201, 101, 102, 1212, 2002], false),
        ("-d 0001,0002 --remove-deadends 0002", &[1], true),
    ] {
        let line = format!("lockquery -t t.lkt {flags} --targets all");
        assert!(
            sandbox.out(&line) == answers(Plain::usual(deadends.iter().copied()).solve()),
            "{flags}"
        );
        sandbox.run(&format!("{line} --no-fallback")).code(if is_searched { 3 } else { 0 });
    }
    assert_eq!(sandbox.out("echo '[] 0002' | lockquery --add-deadends 0001 --cases -"), "4\n");
    sandbox.says(
        "lockquery -t t.lkt --add-deadends 0001 --remove-deadends 0001 0202",
        2,
        "0001 is in both",
    );
    sandbox.says("lockquery -t t.lkt --add-deadends 001 0202", 1, "--add-deadends: \"001\"");
}

/// Many lines are copied from ready-made text, and a few are written one by one. Both must agree.
#[test]
#[rustfmt::skip]
fn a_long_file_comes_back_as_its_records_do_alone() {
    let sandbox = Sandbox::new();
    for (flags, header, records) in [
        ("", "sep=-\r\nid-target\r\n", "1-0202\r\n2-0201\r\n"),
        ("", "sep=6\nid6target\n", "160202\n260201\n"),
        ("", "target\n", "0202\n\"0009\n"),
        ("", "id, target, x\n", " 1, \"0202\" , a\n2, 0201\n"),
        ("", "", "{\"target\":\"0202\"}\n{\"a\":[],\"target\":\"0201\"}\n"),
        ("", "", "{ \"target\": \"0202\" }\n"),
        ("", "", "{\n\"target\": \"0202\"}\n"),
        ("--pad", "", "{\"target\":9} \r\n"),
    ] {
        for name in ["m", "a-name-that-is-too-long-to-be-made-in-advance"] {
            let answer = |copies: usize| {
                sandbox.write("in", header.to_owned() + &records.repeat(copies));
                sandbox.out(&format!("lockquery --builtin example --append {name} {flags} --targets in"))
            };
            let [once, twice] = [1, 2].map(answer);
            assert!(answer(2000) == once.clone() + &twice[once.len()..].repeat(1999), "{records:?}");
        }
    }
}

#[test]
fn an_input_that_is_also_the_output_is_refused() {
    let sandbox = Sandbox::new();
    for line in [
        "lockquery --builtin open --targets x --append m --keep-going >> x",
        "lockquery --builtin open < x >> x",
        "lockquery --deadends-file x 0202 >> link",
        "lockquery --cases x >> x",
        "locktable build --sets x --dir d >> x",
    ] {
        sandbox.out("printf 'target\\n0202\\n' > x; ln -sf x link");
        sandbox.says(line, 1, "is also the output");
        assert_eq!(sandbox.read("x"), b"target\n0202\n");
    }
    sandbox.says("lockquery --builtin open --targets x > x", 1, "x is also the output");
    sandbox.out("locktable build -d '' -o t.lkt");
    sandbox.says("lockquery -t t.lkt 0202 >> t.lkt", 1, "t.lkt is also the output");
    sandbox.says("locktable export t.lkt --format csv >> t.lkt", 1, "t.lkt is also the output");
    sandbox.out("lockquery --builtin open --targets /dev/null > /dev/null");
}

#[test]
fn a_reported_error_outlasts_a_closed_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("in", format!("0202\n02x2\n{}", "0202\n".repeat(1_000_000)));
    let line = "lockquery --builtin open --targets in --keep-going | head -n 3";
    assert_eq!(sandbox.says(line, 1, "02x2"), "4\nerror\n4\n");
}

#[test]
fn a_script_keeps_its_server_after_any_odd_record() {
    let sandbox = Sandbox::new();
    let mut talk = sandbox.talk("lockquery --builtin example --append m --keep-going");
    for (record, answer) in [
        (r#"{"error":"timeout","id":1}"#, r#"{"error":"timeout","id":1,"m":"error"}"#),
        (r#"{"code":"0202"}"#, r#"{"code":"0202","m":6}"#),
        (r#"{"code":"0202","m":1}"#, r#"{"input":"{\"code\":\"0202\",\"m\":1}","m":"error"}"#),
        (r#"{"code":"0009"}"#, r#"{"code":"0009","m":1}"#),
    ] {
        assert_eq!(talk.say(record).as_deref(), Some(answer));
    }
}

#[test]
fn joined_files_give_one_header_and_one_note_on_any_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("part", "\u{feff}id,target\n".to_owned() + &"7,0202\n".repeat(30_000));
    sandbox.out("cat part part part part part part part part > all");
    let expected = "id,target,moves\n".to_owned() + &"7,0202,6\n".repeat(240_000);
    for start in ["cat all |", "RAYON_NUM_THREADS=1 <all", "RAYON_NUM_THREADS=3 <all"] {
        assert!(sandbox.out(&format!("{start} {APPEND} 2>notes")) == expected, "{start}");
        let notes = String::from_utf8(sandbox.read("notes")).unwrap();
        assert!(
            notes.contains(":30002: skipped the header") && notes.lines().count() == 1,
            "{notes}"
        );
    }
    let line =
        format!("printf 'id,target\\n1,0202\\ntarget,id\\n0009,1002\\n' | {APPEND} --keep-going");
    assert_eq!(sandbox.says(&line, 1, "another order"), "id,target,moves\n1,0202,6\n");
}

#[test]
fn notes_come_in_the_order_of_their_lines_and_before_whatever_ends_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend\na,0001\nb,0002\n");
    sandbox.write("in", "set,note,target\n,,\na,,0102\nb,x,0002\nset,note,target\n");
    sandbox.write("list", "Title\n\n0001\n0002\n0003 x\n");
    sandbox.write("bad", "Title\nset,deadend\na,0001\na,x\n");
    sandbox.out("echo 0001 > a.txt; locktable build a.txt --dir d");
    let query = "lockquery --dir d --sets sets --targets in";
    for (line, expected) in [
        (query, &["in:2: skipped this row", "live search", "in:5: skipped the header"][..]),
        (&format!("{query} --no-fallback"), &["in:2: skipped this row", "it would be searched"]),
        ("locktable build list -o t.lkt", &["list:1: skipped the title", "list:5:"]),
        ("locktable build --sets bad --dir e", &["bad:1: skipped the title", "bad:4:"]),
    ] {
        let messages = sandbox.out(&format!("{line} 2>&1 >/dev/null || true"));
        let is_in_order = messages.lines().zip(expected).all(|(line, part)| line.contains(part));
        assert!(is_in_order && messages.lines().count() == expected.len(), "{messages}");
    }
}
