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
         1 given); answering by live search\n\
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
        ("../outside", "no plain file name"),
        (&outside, "no plain file name"),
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
        let mut talk = sandbox.talk(&format!("lockquery --dir d --wheels {wheels}"));
        let record = format!("{{\"set\":\"a\",\"target\":\"{target}\"}}");
        assert_eq!(talk.say(&record).as_deref(), Some("1"));
        // A small table has been read, and a large one is mapped and watched.
        sandbox.out("cat other.lkt > d/a.lkt");
        assert_eq!(talk.say(&record).as_deref(), after_change);
    }
}

#[test]
fn a_name_is_found_however_unicode_spells_it() {
    let sandbox = Sandbox::new();
    sandbox.write("sets.csv", "set,deadend\ngr\u{f6}n,0001\nblo\u{308}d,0002\n");
    sandbox.write("in", "set,target\ngro\u{308}n,0002\nbl\u{f6}d,0002\n");
    sandbox.out("locktable build --sets sets.csv --dir d");
    for source in ["--dir d", "--dir d --sets sets.csv --no-fallback"] {
        assert_eq!(sandbox.out(&format!("lockquery {source} < in")), "4\n-1\n");
    }
    sandbox.out("printf 'gr\u{f6}n\\0,0009' >> sets.csv");
    sandbox.says("lockquery --sets sets.csv < in", 0, "sets.csv:4: skipped this set");
}
