//! Targets in, answers out.

use serde_json::{Value, json};

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

#[test]
fn every_code_from_a_table_and_by_live_search() {
    let others = [(1, 20), (2, 30), (3, 50), (4, 70), (5, 5)]
        .map(|(wheels, percent)| Plain::random(wheels, percent, 1));
    for plain in [Plain::example(), Plain::built_in("long-maze")].into_iter().chain(others) {
        let (sandbox, moves) = (Sandbox::with(&plain), plain.solve());
        // Long enough for every fast path to take over.
        let targets = || (0..plain.count()).cycle().take(150_000);
        let expected = answers(targets().map(|code| moves[code as usize]));
        let live = format!(
            "--deadends-file deadends.txt --wheels {} --start {}",
            plain.wheels,
            plain.text(plain.start)
        );
        for gap in ["\n", "\r\n", " ,  "] {
            sandbox.write("targets.txt", plain.lines(targets()).replace('\n', gap));
            assert!(sandbox.out("lockquery -t t.lkt --targets targets.txt") == expected);
            assert!(sandbox.out(&format!("cat targets.txt | lockquery {live}")) == expected);
        }
        sandbox.write("short.txt", targets().map(|code| format!("{code}\n")).collect::<String>());
        assert!(sandbox.out("lockquery -t t.lkt --pad < short.txt") == expected);
        assert!(
            sandbox.out("lockquery -t t.lkt --format csv < targets.txt | tail -n +2 | cut -d, -f2")
                == expected
        );
    }
}

#[test]
fn every_list_in_data_is_built_in() {
    let sandbox = Sandbox::new();
    sandbox.write("all.txt", Plain::example().lines(0..10_000));
    for name in ["example", "open", "maze", "long-maze"] {
        let found = sandbox.out(&format!("lockquery --builtin {name} < all.txt"));
        assert!(found == answers(Plain::built_in(name).solve()), "{name}");
    }
    sandbox.says("lockquery --builtin nothing 0202", 2, "example, long-maze, maze, open");
}

#[test]
fn each_format_with_and_without_routes() {
    let sandbox = Sandbox::new();
    for (flags, expected) in [
        ("", "1\n-1\n0\n"),
        ("--route", "1\t0000 0009\n-1\n0\t0000\n"),
        ("--format csv", "target,moves\n0009,1\n0201,-1\n0000,0\n"),
        ("--format csv --route", "target,moves,route\n0009,1,0000 0009\n0201,-1,\n0000,0,0000\n"),
    ] {
        assert_eq!(
            sandbox.out(&format!("lockquery --builtin example {flags} 0009 0201 0000")),
            expected
        );
    }
    assert_eq!(
        sandbox.out("lockquery --builtin example --format jsonl 0202"),
        "{\"target\":\"0202\",\"moves\":6,\"source\":\"table\"}\n"
    );
    let lines = sandbox.out("lockquery -d 0201 --format jsonl --route 0009 0201");
    assert_eq!(
        lines.lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>(),
        [
            json!({"target": "0009", "moves": 1, "source": "search", "route": ["0000", "0009"]}),
            json!({"target": "0201", "moves": -1, "source": "search", "route": null}),
        ]
    );
}

#[test]
fn a_live_search_stands_in_only_when_the_lock_differs() {
    let sandbox = Sandbox::with(&Plain::example());
    sandbox
        .run("lockquery -t t.lkt --no-fallback -d 2002,1212,0102,0101,0201,0201 0202")
        .stdout("6\n")
        .stderr("");
    sandbox.run("lockquery -d '' 0202").stdout("4\n").stderr("");
    for (other, what, answer) in [
        ("-d '' 0202", "the deadends differ (5 in the table, 0 given)", "4\n"),
        ("-d 0201,0101,0103,1212,2002 0202", "the table lacks 0103", "4\n"),
        ("--start 0100 0102", "the start differs", "-1\n"),
        ("--wheels 3 -d 001 002", "the number of wheels differs", "4\n"),
    ] {
        assert_eq!(sandbox.says(&format!("lockquery -t t.lkt {other}"), 0, what), answer);
        assert_eq!(
            sandbox.out(&format!("lockquery -t t.lkt {other} 2>&1 | grep -c 'live search'")),
            "1\n"
        );
        sandbox.run(&format!("lockquery -q -t t.lkt {other}")).stdout(answer).stderr("");
        assert_eq!(
            sandbox.says(
                &format!("lockquery -t t.lkt --no-fallback --format csv {other}"),
                3,
                what
            ),
            ""
        );
    }
}

#[test]
fn wrong_usage_exits_with_2_and_bad_input_with_1() {
    let sandbox = Sandbox::with(&Plain::example());
    for (line, status, message) in [
        ("lockquery 0202", 2, "--table"),
        ("lockquery -t t.lkt --wheels 3 202", 2, "--deadends"),
        ("lockquery --store tables 0202", 2, "--deadends"),
        ("lockquery -t - < t.lkt", 2, "standard input"),
        ("lockquery -t t.lkt --builtin open 0202", 2, "--builtin"),
        ("locktable build -d '' --wheels 9 -o x.lkt", 2, "--wheels"),
        ("locktable build deadends.txt deadends.txt -o x.lkt", 2, "--store"),
        ("locktable build -o x.lkt", 2, "--deadends"),
        ("lockquery -t missing.lkt 0202", 1, "missing.lkt"),
        ("lockquery -t deadends.txt 0202", 1, "deadends.txt: not a lock table"),
        ("lockquery -t t.lkt --targets missing.txt", 1, "missing.txt"),
        ("lockquery -t t.lkt -001", 1, "\"-001\" is not a code"),
        ("lockquery -t t.lkt 0202 ''", 1, "empty"),
        ("lockquery -t t.lkt --start 123 0202", 1, "--start: \"123\""),
    ] {
        assert_eq!(sandbox.says(line, status, message), "");
    }
}

#[test]
fn a_bad_target_stops_the_run_after_the_answers_before_it() {
    let sandbox = Sandbox::new();
    sandbox.write("targets.txt", "0202\r\n".repeat(100_000) + "12:4\r\n0009\r\n");
    let found = sandbox.says(
        "lockquery --builtin example --targets targets.txt",
        1,
        "targets.txt:100001: \"12:4\"",
    );
    assert!(found == "6\n".repeat(100_000));
}

#[test]
fn keep_going_keeps_places_and_keeps_text_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("targets.txt", "oops\n0009\n=1+\"2\x1b\n");
    let run = |format| {
        sandbox.says(
            &format!("lockquery --builtin open --keep-going --format {format} < targets.txt"),
            1,
            "<stdin>:3:",
        )
    };
    assert_eq!(run("plain"), "error\n1\nerror\n");
    assert_eq!(run("csv"), "target,moves\noops,error\n0009,1\n\"'=1+\"\"2\\u{1b}\",error\n");
    let records: Vec<Value> = run("jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        records.iter().map(|record| record["error"].is_string()).collect::<Vec<_>>(),
        [true, false, true]
    );
}

#[test]
fn a_script_can_ask_line_by_line() {
    let sandbox = Sandbox::new();
    for (line, questions) in [
        ("lockquery --builtin example --keep-going", [("oops", "error"), ("0202", "6")]),
        ("lockquery --builtin example", [("target,note\n0202,a", "6"), ("0009,b", "1")]),
        ("lockquery -d 1 --wheels 1", [("2", "8"), ("9", "1")]),
    ] {
        let mut talk = sandbox.talk(line);
        for (question, answer) in questions {
            assert_eq!(talk.say(question).as_deref(), Some(answer), "{line}");
        }
    }
}

#[test]
fn both_commands_describe_themselves() {
    let sandbox = Sandbox::new();
    for command in [
        "lockquery",
        "locktable",
        "locktable build",
        "locktable info",
        "locktable verify",
        "locktable export",
        "locktable map",
    ] {
        let help = sandbox.out(&format!("{command} --help"));
        assert!(help.trim_end().rsplit("\n\n").next().unwrap().starts_with("Examples:"), "{help}");
    }
    for command in ["lockquery", "locktable"] {
        assert_eq!(
            sandbox.out(&format!("{command} --version")),
            format!("{command} {}\n", env!("CARGO_PKG_VERSION"))
        );
        assert!(
            sandbox
                .out(&format!("source <({command} --completions bash); complete -p {command}"))
                .contains("-F")
        );
    }
}
