//! Each row against its own set.

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

const ORDERS: &str = "id,set,target\n1,front,0002\n2,back,0002\n3,back,0001\n";

/// A sandbox with `sets.csv`, its tables in `doors`, and `orders.csv`.
fn doors() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sets.csv", "set,deadend\nfront,0001\nback,0002\nfront,0009\n");
    sandbox.write("orders.csv", ORDERS);
    sandbox.out("locktable build --sets sets.csv --dir doors");
    sandbox
}

#[test]
fn every_source_gives_the_answers_of_a_plain_search() {
    for wheels in [2, 4, 5] {
        let sandbox = Sandbox::new();
        // Each name as CSV and as JSON write it.
        let names = [
            ("front", "\"front\""),
            ("\"a, \"\"b\"\"\"", r#""a, \"b\"""#),
            (" 17 ", "17"),
            ("größe", r#"" gr\u00f6ße""#),
        ];
        let locks: Vec<Plain> =
            (0..4).map(|seed| Plain { start: 0, ..Plain::random(wheels, 25, seed) }).collect();
        let mut sets = "set,deadend\n".to_owned();
        for ((name, _), plain) in names.iter().zip(&locks) {
            sets.extend(
                plain.deadends.iter().map(|&code| format!("{name},{}\n", plain.text(code))),
            );
        }
        sandbox.write("sets.csv", sets);
        sandbox.out(&format!("locktable build --sets sets.csv --dir doors --wheels {wheels}"));

        let solved: Vec<_> = locks.iter().map(Plain::solve).collect();
        let mut random = fastrand::Rng::with_seed(0);
        let mut rows = "Set,target\n".to_owned();
        let mut records = String::new();
        let mut expected = Vec::new();
        for _ in 0..150_000 {
            let set = random.usize(..4);
            let code = random.u32(..locks[set].count());
            let (cell, value) = names[set];
            let target = locks[set].text(code);
            rows += &format!("{cell},{target}\n");
            records += &format!("{{\"target\":\"{target}\",\"SET\":{value}}}\n");
            expected.push(solved[set][code as usize]);
        }
        sandbox.write("rows", rows);
        sandbox.write("records", records);
        for source in
            ["--dir doors", "--sets sets.csv", "--dir doors --sets sets.csv --no-fallback"]
        {
            for input in ["rows", "records"] {
                let line = format!("lockquery {source} --wheels {wheels} --targets {input} 2>&1");
                assert!(sandbox.out(&line) == answers(expected.iter().copied()), "{line}");
            }
        }
    }
}

#[test]
fn a_table_is_used_only_if_it_is_for_the_set() {
    let sandbox = doors();
    sandbox.write("now.csv", "set,deadend\nfront,0005\nback,0002\nside,0001\nhurt,0009\n");
    sandbox.write("doors/hurt.lkt", "");
    sandbox.write(
        "in",
        "set,target\nback,0002\nfront,0002\nside,0002\nhurt,0009\nback,0001\nfront,0001\n",
    );
    let query = "lockquery --dir doors --sets now.csv --targets in";
    assert_eq!(
        sandbox.out(&format!("{query} --format jsonl 2>&1 | cut -d, -f2- | tr -d '\"}}'")),
        "moves:-1,source:table\n \
         1 given); either the table or what this run read from now.csv is out of date; answering by live search\n\
         moves:2,source:search\nmoves:4,source:search\nmoves:-1,source:search\n\
         moves:1,source:table\nmoves:1,source:search\n"
    );
    assert_eq!(
        sandbox.says(&format!("{query} --no-fallback"), 3, "doors/front.lkt is for another lock"),
        "-1\n"
    );

    sandbox.write("now.csv", "set,deadend\nback,0002\n");
    assert_eq!(
        sandbox.says(query, 1, "in:3: no answer for the set \"front\": now.csv lacks it"),
        "-1\n"
    );
    sandbox.write(
        "now.csv",
        "{\"name\":\"back\",\"deadends\":[]}\n{\"name\":\"back\",\"deadends\":[\"0001\"]}",
    );
    sandbox.says(query, 1, "now.csv:2: another lock has the name \"back\" already, at now.csv:1");
    sandbox.write("now.csv", "[]");
    sandbox.says(query, 1, "now.csv:1: this set has no name");
}

#[test]
#[rustfmt::skip]
fn the_flags_of_one_table_apply_to_each_row() {
    let sandbox = doors();
    for source in ["--dir doors", "--sets sets.csv", "--dir doors --sets sets.csv"] {
        for (flags, expected) in [
            ("--add-deadends 0001", "4\n-1\n-1\n"),
            ("--remove-deadends 0001,0002", "2\n2\n1\n"),
            ("--start 0003", "1\n-1\n4\n"),
            ("--format csv", "target,moves\n0002,4\n0002,-1\n0001,1\n"),
            ("--append m --route | tail -n 2", "2,back,0002,-1,\n3,back,0001,1,0000 0001\n"),
        ] {
            assert_eq!(sandbox.out(&format!("lockquery {source} --targets orders.csv {flags}")), expected);
        }
    }
    sandbox.says("lockquery --dir doors --start 0003 --no-fallback < orders.csv", 3, "another lock");

    let mut talk = sandbox.talk("lockquery --dir doors --pad");
    assert_eq!(talk.say(r#"{"set": "front", "target": 2}"#).as_deref(), Some("4"));
    assert_eq!(talk.say(r#"{"set": "back", "target": 2}"#).as_deref(), Some("-1"));
}

#[test]
fn a_given_name_applies_to_whichever_file_has_it() {
    let sandbox = doors();
    sandbox.write("sites.csv", "site,pin\nfront,0001\nback,0002\n");
    sandbox.write("visits.csv", "site,pin\nfront,0002\nback,0002\nback,0001\n");
    let names = "--set-column site --column pin";
    for (sets, targets) in [("sites", "orders"), ("sets", "visits"), ("sites", "visits")] {
        let line = format!("lockquery --sets {sets}.csv --targets {targets}.csv {names}");
        assert_eq!(sandbox.out(&line), "4\n-1\n1\n");
    }
    let query = "lockquery --sets sets.csv --targets orders.csv";
    sandbox.says(&format!("{query} --set-column site"), 1, "\"site\" is given with --set-column");
    sandbox.says(&format!("{query} --column pin"), 1, "\"pin\" is given as the column");
    sandbox.says("lockquery --dir doors --targets visits.csv --column pin", 1, "--set-column");
    sandbox.says("echo 0202 | lockquery --dir doors", 1, "--set-column");
    assert_eq!(sandbox.out("echo '[]' | lockquery --dir doors"), "");
}

#[test]
fn a_bad_set_is_the_error_of_its_rows_alone() {
    let sandbox = doors();
    sandbox.out("cp doors/back.lkt outside.lkt; : > doors/hurt.lkt; mkfifo doors/pipe.lkt");
    sandbox.out("locktable build -d '' --wheels 5 -o doors/five.lkt");
    let outside = sandbox.path("outside").display().to_string();
    for (name, cause) in [
        ("gone", "can't read doors/gone.lkt"),
        ("hurt", "doors/hurt.lkt"),
        ("pipe", "not a regular file"),
        ("five", "--wheels 5"),
        ("../outside", "can't read doors/..%2Foutside.lkt"),
        (&outside, "%2Foutside.lkt"),
        ("a\tb", "control character"),
        ("", "no set is named"),
    ] {
        sandbox
            .write("in", format!("set,target\nfront,0002\n{name},0002\nback,0001\n{name},0009\n"));
        let line = "lockquery --dir doors --targets in --keep-going --format csv";
        assert_eq!(
            sandbox.says(line, 1, cause),
            "target,moves\n0002,4\n0002,error\n0001,1\n0009,error\n"
        );
        assert_eq!(
            sandbox.says(&format!("{line} 2>&1 > /dev/null | cut -d: -f4"), 1, ""),
            "3\n5\n"
        );
    }
    for value in ["null", "[]", "true"] {
        let line = format!(
            "echo '{{\"set\":{value},\"target\":\"0002\"}}' | lockquery --dir doors --keep-going"
        );
        assert_eq!(sandbox.says(&line, 1, "<stdin>:1:"), "error\n");
    }
    let line = "printf 'note,set,target\\n\"a\\nb\",gone,0002' | lockquery --dir doors";
    sandbox.says(line, 1, "<stdin>:2: no answer");
    sandbox.says("lockquery --dir missing < orders.csv", 1, "can't read missing");
}

#[test]
fn one_lock_and_own_sets_do_not_mix() {
    let sandbox = doors();
    for source in ["--dir doors", "--sets sets.csv"] {
        for other in [
            "-t doors/back.lkt",
            "--builtin open",
            "--store doors",
            "-d 0001",
            "--deadends-file x",
            "--cases -",
            "0202",
        ] {
            sandbox.run(&format!("lockquery {source} {other} < orders.csv")).code(2);
        }
    }
    sandbox.run("lockquery --sets - < sets.csv").code(2);
    sandbox.run("lockquery --builtin open --set-column site < orders.csv").code(2);
    sandbox.says("lockquery -t doors/back.lkt < orders.csv", 0, "--dir");
    sandbox.says(r#"echo '{"set":1,"target":"0202"}' | lockquery --builtin open"#, 0, "--dir");
}

#[test]
fn many_small_tables_need_few_open_files() {
    let sandbox = Sandbox::new();
    let rows: String = (1..1000).map(|code| format!("s{code},{code:04}\n")).collect();
    sandbox.write("sets.csv", format!("set,deadend\n{rows}"));
    sandbox.write("in", format!("set,target\n{rows}{rows}"));
    let line =
        "locktable build --sets sets.csv --dir d > /dev/null; ulimit -n 16; lockquery --dir d < in";
    assert_eq!(sandbox.out(line), "-1\n".repeat(2 * 999));
}

#[test]
fn a_table_that_changes_in_use_never_gives_a_wrong_answer() {
    for (wheels, after_change) in [(4, Some("1")), (8, None)] {
        let sandbox = Sandbox::new();
        let target = format!("{:0wheels$}", 1);
        sandbox.out(&format!("mkdir d; locktable build -d '' --wheels {wheels} -o d/a.lkt"));
        sandbox.out(&format!("locktable build -d {target} --wheels {wheels} -o other.lkt"));
        let mut talk = sandbox.talk(&format!("lockquery --dir d --wheels {wheels} 2>messages"));
        let record = format!("{{\"set\":\"a\",\"target\":\"{target}\"}}");
        assert_eq!(talk.say(&record).as_deref(), Some("1"));
        // A small table has been read, and a large one is mapped and watched.
        sandbox.out("cat other.lkt > d/a.lkt");
        assert_eq!(talk.say(&record).as_deref(), after_change);
        let messages = String::from_utf8(sandbox.read("messages")).unwrap();
        match after_change {
            Some(_) => assert_eq!(messages, ""),
            None => {
                assert!(messages.contains("d/a.lkt was changed in place"), "{messages}");
                assert_eq!(talk.child.wait().unwrap().code(), Some(1));
            }
        }
    }
}

#[test]
fn two_sheets_with_their_own_columns_starts_and_spellings_meet() {
    let sandbox = Sandbox::new();
    let spellings = [
        ["gr\u{f6}n", "gro\u{308}n\u{a0}"],
        ["\u{feff}blo\u{308}d", "bl\u{f6}d"],
        ["A/B wing", " A/B wing\u{200b}"],
        ["../up", "../up\u{3000}"],
    ];
    let locks: Vec<Plain> = (0..4).map(|seed| Plain::random(4, 20, seed)).collect();
    let mut sets = "Site,Start Position,Jammed\n".to_owned();
    let (mut orders, mut expected) = ("Door,Wanted\n".to_owned(), String::new());
    for (names, plain) in spellings.iter().zip(&locks) {
        for (at, &code) in plain.deadends.iter().enumerate() {
            let start = if at % 3 == 1 { plain.text(plain.start) } else { String::new() };
            sets += &format!("{},{start},{}\n", names[at % 2], plain.text(code));
        }
        orders.extend((0..10_000).map(|code| format!("{},{code:04}\n", names[code % 2])));
        expected += &answers(plain.solve());
    }
    sandbox.write("sets", sets);
    sandbox.write("orders", orders);

    let columns = "--set-column site --set-column door --column jammed --column wanted";
    let sets = "--sets sets --start-column 'start position'";
    assert_eq!(
        sandbox.out(&format!("locktable build {sets} --dir d {columns} 2>&1")),
        "d/gr\u{f6}n.lkt\nd/blo\u{308}d.lkt\nd/A%2FB wing.lkt\nd/..%2Fup.lkt\n"
    );
    for source in ["--dir d", sets, &format!("--dir d {sets} --no-fallback")] {
        let found = sandbox.out(&format!("lockquery {source} --targets orders {columns} 2>&1"));
        assert!(found == expected, "{source}");
    }
    sandbox.says(&format!("lockquery --sets sets --targets orders {columns}"), 1, "--start-column");
}

#[test]
fn without_a_folder_any_name_will_do() {
    let sandbox = Sandbox::new();
    for name in [&b"T\xfcr"[..], b"a\tb", &[b'x'; 300]] {
        sandbox.write("sets", [b"set,deadend\n", name, b",0001\nother,0002\n"].concat());
        sandbox.write("in", [b"set,target\n", name, b",0002\n"].concat());
        assert_eq!(sandbox.out("lockquery --sets sets < in"), "4\n");
    }
}

#[test]
fn a_missing_table_is_looked_for_again() {
    let sandbox = doors();
    let mut talk = sandbox.talk("lockquery --dir doors --keep-going");
    for (name, file) in [("late", "late"), ("sp\u{e4}t", "spa\u{308}t")] {
        let record = format!("{{\"set\":\"{name}\",\"target\":\"0002\"}}");
        assert_eq!(talk.say(&record).as_deref(), Some("error"));
        sandbox.out(&format!("locktable build -d 0001 -o doors/{file}.lkt"));
        assert_eq!(talk.say(&record).as_deref(), Some("4"));
    }
}

#[test]
fn a_set_with_no_rows_can_count_as_empty() {
    let sandbox = doors();
    sandbox.write("now.csv", "set,deadend\nfront,0001\nfront,0009\n");
    let query = "lockquery --sets now.csv --targets orders.csv";
    sandbox.says(query, 1, "the set has no deadends, use --absent-as-empty");
    for (flags, expected) in [
        ("", "4\n2\n1\n"),
        ("--dir doors --no-fallback", "4\n2\n1\n"),
        ("--add-deadends 0001", "4\n4\n-1\n"),
    ] {
        let line = format!("{query} --absent-as-empty {flags} 2>notes");
        assert_eq!(sandbox.out(&line), expected);
        let notes = String::from_utf8(sandbox.read("notes")).unwrap();
        assert!(notes.contains("took \"back\"") && notes.lines().count() == 1, "{notes}");
    }
}

#[test]
fn a_table_that_differs_from_its_set_is_not_blamed_alone() {
    let sandbox = doors();
    sandbox.write("old.csv", "set,deadend\nfront,0001\nback,0002\n");
    let query = "lockquery --dir doors --sets old.csv --targets orders.csv";
    sandbox.says(query, 0, "either the table or what this run read from old.csv is out of date");
}

#[test]
fn nothing_is_appended_to_a_table_of_the_folder() {
    let sandbox = doors();
    let table = sandbox.read("doors/back.lkt");
    for line in [
        "echo set,target | lockquery --dir doors",
        "lockquery --store doors -d 0001 0002",
        "locktable build --sets sets.csv --dir doors",
        "locktable info doors",
    ] {
        sandbox.says(&format!("{line} >> doors/back.lkt"), 1, "back.lkt is also the output");
        assert_eq!(sandbox.read("doors/back.lkt"), table);
    }
    sandbox.says("lockquery --dir doors < orders.csv > doors/front.lkt", 1, "is also the output");
    sandbox.out("echo x > doors/log; echo set,target | lockquery --dir doors >> doors/log");
}
