//! Interruption, excess, and files that are not what they seem.

use std::fs;

use crate::reference::Plain;
use crate::sandbox::{Sandbox, has};

const WRITERS: [&str; 3] = [
    "locktable build deadends.txt -o",
    "locktable export t.lkt --format c -o",
    "locktable map t.lkt -o",
];

#[test]
fn a_damaged_table_gives_no_answer() {
    let sandbox = Sandbox::with(&Plain::example());
    for (damage, cause) in [
        ("head -c 2000 t.lkt", "2000 of 2524 bytes"),
        ("cat t.lkt t.lkt", "goes on after"),
        ("tr U V < t.lkt", "checksum"),
        (":", "0 bytes"),
    ] {
        sandbox.out(&format!("{damage} > bad.lkt"));
        for line in [
            "lockquery -t bad.lkt -d 0001 0202",
            "locktable info bad.lkt",
            "locktable verify bad.lkt",
            "locktable map bad.lkt -o -",
        ] {
            assert_eq!(sandbox.says(line, 1, "bad.lkt: the table is"), "");
        }
        sandbox.says("cat bad.lkt | lockquery -t - 0202", 1, cause);
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let sandbox = Sandbox::with(&Plain::example());
    sandbox.write("out", "old");
    for writer in WRITERS {
        sandbox.says(
            &format!("ulimit -f 1; {writer} out"),
            1,
            "can't write out: File too large",
        );
        sandbox.says(&format!("{writer} /dev/full"), 1, "No space left");
        assert_eq!(
            sandbox.out("cat out; echo; ls -A"),
            "old\ndeadends.txt\nout\nt.lkt\n"
        );
    }
}

/// Fails, and then kills at, each system call that a write is made of.
#[test]
fn any_interruption_leaves_the_old_file_or_the_new() {
    if !has("strace -o /dev/null true") {
        return;
    }
    let sandbox = Sandbox::with(&Plain::example());
    for writer in WRITERS {
        sandbox.out(&format!("{writer} new"));
        for (call, nth, is_replaced) in [
            ("fchmod", 1, false),
            ("write", 1, false),
            ("fsync", 1, false),
            ("/^rename", 1, false),
            ("fsync", 2, true),
        ] {
            for (fault, status) in [("error=ENOSPC", 1), ("signal=KILL", 137)] {
                sandbox.write("out", "old");
                let traced = format!(
                    "strace -o /dev/null -e inject={call}:{fault}:when={nth} {writer} out || exit $?"
                );
                sandbox.run(&traced).code(status);
                let expected = if is_replaced {
                    sandbox.read("new")
                } else {
                    b"old".to_vec()
                };
                assert!(sandbox.read("out") == expected, "{traced}");
                let left = sandbox.out("find . -name '.locktable-*' -print -delete");
                assert!(left.is_empty() || status != 1, "{traced} left {left}");
            }
        }
    }
}

#[test]
fn modes_links_and_pipes_survive() {
    for writer in WRITERS {
        let sandbox = Sandbox::with(&Plain::example());
        assert_eq!(
            sandbox.out(&format!("umask 027; {writer} new; stat -c %a new")),
            "640\n"
        );
        let through_link = format!(
            "mkdir sub; echo > sub/real; chmod 604 sub/real; ln -s real sub/link; {writer} sub/link"
        );
        assert_eq!(
            sandbox.out(&format!(
                "{through_link}; cmp new sub/real; stat -c %a sub/real; readlink sub/link"
            )),
            "604\nreal\n"
        );
        sandbox.out(&format!(
            "ln -s later dangling; {writer} dangling; cmp new later"
        ));
        sandbox.out(&format!(
            "mkfifo pipe; cat pipe > got & {writer} pipe; wait; cmp new got; test -p pipe"
        ));
        sandbox.out(&format!(
            "echo first > log; {writer} /dev/stdout >> log; {{ echo first; cat new; }} | cmp - log"
        ));
        sandbox.says(
            &format!("ln -s loop loop; {writer} loop"),
            1,
            "can't write loop",
        );
        sandbox.says(&format!("{writer} sub"), 1, "directory");
    }
}

#[test]
fn the_input_is_never_overwritten() {
    let sandbox = Sandbox::with(&Plain::example());
    let before = sandbox.out("ln deadends.txt hard; ln -s t.lkt soft; cksum deadends.txt t.lkt");
    for line in [
        "build deadends.txt -o ./deadends.txt",
        "build deadends.txt -o hard",
        "build - -o deadends.txt < deadends.txt",
        "export t.lkt --format csv -o soft",
        "map soft -o t.lkt",
    ] {
        sandbox.says(&format!("locktable {line}"), 1, "is also the input");
    }
    assert_eq!(sandbox.out("cksum deadends.txt t.lkt"), before);
}

#[test]
fn a_table_that_changes_under_a_reader_never_gives_a_wrong_answer() {
    for (change, answer) in [
        ("locktable build -d 5555 -o t.lkt", Some("20")),
        ("rm t.lkt", Some("20")),
        (": > t.lkt", None),
        ("echo | dd of=t.lkt bs=1 seek=100 conv=notrunc", None),
        (
            "locktable build -d 5555 -o other.lkt; touch -r t.lkt other.lkt; cp -p other.lkt t.lkt",
            None,
        ),
    ] {
        let sandbox = Sandbox::with(&Plain::usual([]));
        // So that a write changes the time, however coarse the clock.
        sandbox.out("touch -d yesterday t.lkt");
        let mut talk = sandbox.talk("lockquery -t t.lkt");
        assert_eq!(talk.say("5555").as_deref(), Some("20"));
        assert!(
            fs::read_to_string(format!("/proc/{}/maps", talk.child.id()))
                .unwrap()
                .contains("t.lkt")
        );
        sandbox.out(change);
        assert_eq!(talk.say("5555").as_deref(), answer, "{change}");
        assert!(answer.is_some() || talk.child.wait().unwrap().code() == Some(1));
    }
}

#[test]
fn a_lost_answer_is_an_error_and_a_closed_pipe_is_not() {
    let sandbox = Sandbox::with(&Plain::example());
    sandbox.says(
        "lockquery -t t.lkt 0202 > /dev/full",
        1,
        "can't write to standard output",
    );
    sandbox.write("many.txt", "0202\n".repeat(1_000_000));
    for line in [
        "lockquery -t t.lkt --targets many.txt",
        "locktable map t.lkt -o -",
        "locktable export t.lkt --format csv",
    ] {
        sandbox
            .run(&format!("{line} | head -c 1"))
            .success()
            .stderr("");
    }
}

#[test]
fn endless_input_meets_a_limit() {
    let sandbox = Sandbox::new();
    for reader in [
        "locktable build -o t.lkt -",
        "locktable build --store s --sets -",
        "lockquery --cases -",
        "lockquery --builtin open --targets /dev/stdin",
        "lockquery 0202 -t -",
    ] {
        for source in [
            "cat /dev/zero",
            "yes ''",
            "yes words",
            "yes 1 | tr -d '\\n'",
            "yes '{\"a\":' | tr -d '\\n'",
            "yes '#' | tr -d '\\n'",
        ] {
            let output = sandbox
                .run(&format!(
                    "ulimit -d 262144; RAYON_NUM_THREADS=2 {reader} < <({source})"
                ))
                .code(1);
            assert!(
                (1..400).contains(&output.get_output().stderr.len()),
                "{reader} from {source}"
            );
        }
    }
}

#[test]
fn nesting_has_a_limit() {
    let sandbox = Sandbox::new();
    let case = |depth: usize| {
        format!(
            "{{\"deadends\":[],\"target\":\"0001\",\"x\":{}{}}}\n",
            "[".repeat(depth - 1),
            "]".repeat(depth - 1)
        )
    };
    sandbox.write("cases", case(128) + &case(128) + &case(129));
    assert_eq!(
        sandbox.says(
            "lockquery --cases cases",
            1,
            "cases:3: brackets nest deeper than the limit of 128"
        ),
        "1\n1\n"
    );
}

#[test]
fn memory_stays_within_its_bounds() {
    let sandbox = Sandbox::new();
    sandbox.write("array.json", format!("[{}]", "\"0202\",".repeat(6_000_000)));
    assert_eq!(
        sandbox.out("ulimit -d 32768; lockquery --builtin open --targets array.json | wc -l"),
        "6000000\n"
    );
    sandbox.out("ulimit -d 262144; locktable build -d 00000001 --wheels 8 -o t.lkt");
    for lock in ["-t t.lkt", "-t t.lkt -d 00000001", "--wheels 8 -d 00000001"] {
        assert_eq!(
            sandbox.out(&format!("ulimit -d 32768; lockquery {lock} 00000002")),
            "4\n"
        );
    }
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let sandbox = Sandbox::new();
    for line in [
        "--builtin open $'02\\e[2J'",
        "-t $'\\e[2J' 0202",
        "--builtin $'\\e[2J' 0202",
        "--format $'\\e[2J'",
        "$'--\\e[2J'",
    ] {
        let output = sandbox.run(&format!("lockquery {line}")).failure();
        assert!(!output.get_output().stderr.contains(&0x1b), "{line}");
    }
}

#[test]
fn progress_shows_only_on_a_terminal() {
    if has("script --version") {
        let sandbox = Sandbox::new();
        let slow =
            |flags| format!("(echo 0001; sleep 1) | locktable build {flags} --sets - --store s");
        assert!(
            sandbox
                .out(&format!("TERM=xterm script -qec '{}' /dev/null", slow("")))
                .contains("building")
        );
        assert!(
            !sandbox
                .out(&format!(
                    "TERM=xterm script -qec '{}' /dev/null",
                    slow("-q")
                ))
                .contains("building")
        );
        sandbox.run(&slow("")).success().stderr("");
    }
}
