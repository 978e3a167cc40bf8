//! Interruption, excess, and files that are not what they seem.

use std::fs;

use crate::reference::Plain;
use crate::sandbox::{Sandbox, has};

const WRITERS: [&str; 3] = [
    "locktable build deadends.txt -o",
    "locktable export t.lkt --format c -o",
    "locktable map t.lkt -o",
];

const STRACE: &str = "strace -o /dev/null true";

/// The beginning of a line that makes system calls go wrong.
fn inject(fault: &str) -> String {
    format!("strace -f -o /dev/null -e inject={fault}")
}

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
        sandbox.says(&format!("ulimit -f 1; {writer} out"), 1, "can't write out: File too large");
        sandbox.says(&format!("{writer} /dev/full"), 1, "No space left");
        assert_eq!(sandbox.out("cat out; echo; ls -A"), "old\ndeadends.txt\nout\nt.lkt\n");
    }
}

/// Fails each system call that a write is made of, and then sends signals at it.
#[test]
fn any_interruption_leaves_the_old_file_or_the_new() {
    if !has(STRACE) {
        return;
    }
    let sandbox = Sandbox::with(&Plain::example());
    for writer in WRITERS {
        sandbox.out(&format!("{writer} new"));
        for (call, nth) in [("write", 1), ("fsync", 1), ("fsync", 2), ("/^rename", 1), ("fsync", 3)]
        {
            for (fault, status) in [("error=ENOSPC", 1), ("signal=TERM", 143), ("signal=KILL", 137)]
            {
                sandbox.write("out", "old");
                let traced = format!(
                    "{} {writer} out || exit $?",
                    inject(&format!("{call}:{fault}:when={nth}"))
                );
                sandbox.run(&traced).code(status);
                let out = sandbox.read("out");
                let is_new = out == sandbox.read("new");
                assert!(is_new || out == b"old", "{traced}");
                // The third sync is the folder's, after the renaming.
                assert!(is_new == (nth == 3) || status == 143, "{traced}");
                let left = sandbox.out("find . -name '.?*' -print -delete");
                let is_too_late = (call, status) == ("/^rename", 137);
                assert!(left.is_empty() || is_too_late, "{traced} left {left}");
            }
        }
    }
}

#[test]
fn a_signal_leaves_only_whole_tables_in_a_store() {
    if !has(STRACE) {
        return;
    }
    let sandbox = Sandbox::new();
    let build = |signal: &str| {
        let strace = inject(&format!("write:signal={signal}:when=20"));
        format!("rm -rf s; seq 1000 1999 | {strace} locktable build --sets - --store s || exit $?")
    };
    for (signal, status) in [("HUP", 129), ("INT", 130), ("TERM", 143)] {
        // A test that runs in the background or under nohup inherits ignored signals.
        sandbox.write("build", build(signal));
        sandbox.run("env --default-signal bash build").code(status);
        assert_eq!(sandbox.out("find s -type f ! '(' -name '*.lkt' -size 2524c ')'"), "");
    }
    let under_nohup = format!("trap '' HUP; {}", build("HUP"));
    assert_eq!(sandbox.out(&under_nohup).lines().count(), 1000);
}

#[test]
fn a_failed_write_ends_a_build_whose_input_stays_open() {
    for threads in [1, 4] {
        let sandbox = Sandbox::new();
        let sets = ["a", "bad"].map(|name| format!("{{\"name\": \"{name}\", \"deadends\": []}}\n"));
        sandbox.write("sets", sets.concat());
        // The build itself holds the pipe open for writing, so its input never ends.
        let line = format!(
            "mkdir -p d/bad.lkt; mkfifo pipe; exec 3<> pipe; cat sets >&3
             RAYON_NUM_THREADS={threads} locktable build --sets pipe --dir d"
        );
        assert_eq!(sandbox.says(&line, 1, "error: can't write d/bad.lkt"), "d/a.lkt\n");
    }
}

#[test]
fn no_table_is_started_after_a_failed_write() {
    let sandbox = Sandbox::new();
    let rows = String::from_iter((0..500).map(|set| format!("s{set},0001\n")));
    sandbox.write("sets", "set,deadend\n".to_owned() + &rows);
    // Each of the two builders fails at its first table, however they take turns.
    let line = "mkdir -p d/s{0,1}.lkt; RAYON_NUM_THREADS=2 locktable build --sets sets --dir d";
    assert_eq!(sandbox.says(line, 1, "can't write d/s0.lkt"), "");
    assert_eq!(sandbox.out("ls -A d"), "s0.lkt\ns1.lkt\n");
}

#[test]
fn a_write_needs_no_chmod_no_sync_and_no_room_in_the_name() {
    let sandbox = Sandbox::with(&Plain::example());
    let build = "locktable build deadends.txt -o";
    sandbox.out(&format!("{build} {0}; cmp t.lkt {0}; rm {0}", "x".repeat(255)));
    if !has(STRACE) {
        return;
    }
    for refusal in
        ["fchmod,fchown:error=EPERM", "fsync,fdatasync:error=EINVAL", "fdatasync:error=EOPNOTSUPP"]
    {
        sandbox.write("out", "old");
        let line = format!("{} {build} out; cmp t.lkt out; ls -A", inject(refusal));
        assert_eq!(sandbox.out(&line), "deadends.txt\nout\nt.lkt\n");
    }
}

#[test]
fn modes_links_and_pipes_survive() {
    for writer in WRITERS {
        let sandbox = Sandbox::with(&Plain::example());
        assert_eq!(sandbox.out(&format!("umask 027; {writer} new; stat -c %a new")), "640\n");
        let through_link = format!(
            "mkdir sub; echo > sub/real; chmod 604 sub/real; ln -s real sub/link; {writer} sub/link"
        );
        assert_eq!(
            sandbox.out(&format!(
                "{through_link}; cmp new sub/real; stat -c %a sub/real; readlink sub/link"
            )),
            "604\nreal\n"
        );
        sandbox.out(&format!("ln -s later dangling; {writer} dangling; cmp new later"));
        sandbox.out(&format!(
            "mkfifo pipe; cat pipe > got & {writer} pipe; wait; cmp new got; test -p pipe"
        ));
        sandbox.out(&format!(
            "echo first > log; {writer} /dev/stdout >> log; {{ echo first; cat new; }} | cmp - log"
        ));
        sandbox.says(&format!("ln -s loop loop; {writer} loop"), 1, "can't write loop");
        sandbox.says(&format!("{writer} sub"), 1, "directory");
    }
}

#[test]
fn a_folder_name_never_becomes_a_file() {
    let sandbox = Sandbox::with(&Plain::example());
    let before = sandbox.out("echo kept > file; ln -s tables/ link; ls -A; cat file");
    for writer in WRITERS {
        for path in ["tables/", "tables/.", "link"] {
            sandbox.says(&format!("{writer} {path}"), 1, "names a folder");
        }
        sandbox.says(&format!("{writer} file/"), 1, "Not a directory");
    }
    assert_eq!(sandbox.out("ls -A; cat file"), before);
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
fn an_export_is_of_one_table() {
    let sandbox = Sandbox::new();
    sandbox.out("locktable build --wheels 6 -d 000001 -o t.lkt");
    sandbox.out("locktable build --wheels 6 -d 900000 -o other.lkt");
    let line = "locktable export t.lkt --format csv | { read; cp other.lkt t.lkt; grep ,-1; }";
    assert_eq!(sandbox.out(line), "000001,-1\n");
}

#[test]
fn a_table_that_is_cut_short_in_mid_batch_is_named() {
    if !has(STRACE) {
        return;
    }
    let sandbox = Sandbox::new();
    let path = sandbox.out("locktable build --wheels 6 -d '' --store s");
    let path = path.trim();
    for source in [&format!("-t {path}"), "--store s -d '' --wheels 6"] {
        // The command stops when it has just mapped the table, and has yet to read it.
        let line = format!(
            "locktable build --wheels 6 -d '' --store s > /dev/null; : > log
             strace -f -o log -P \"$(realpath {path})\" -e inject=mmap:signal=STOP lockquery {source} 999999 &
             until grep -q stopped log; do sleep 0.01; done
             : > {path}; read pid _ < log; kill -CONT $pid; wait $!"
        );
        let message = format!("{path} was changed in place");
        assert_eq!(sandbox.says(&line, 1, &message), "");
        sandbox.out("grep SIGBUS log");
    }
}

#[test]
fn a_store_that_cannot_be_read_is_not_called_empty() {
    let sandbox = Sandbox::new();
    sandbox.out("mkdir empty; ln -s loop loop");
    for (store, message) in [
        ("empty", "the store empty has no table"),
        ("loop", "can't read the store loop: Too many levels"),
    ] {
        let line = format!("lockquery --store {store} -d 0001 0002");
        assert_eq!(sandbox.says(&line, 0, message), "4\n");
    }
}

#[test]
fn a_lost_answer_is_an_error_and_a_closed_pipe_is_not() {
    let sandbox = Sandbox::with(&Plain::example());
    sandbox.says("lockquery -t t.lkt 0202 > /dev/full", 1, "can't write to standard output");
    sandbox.write("many.txt", "0202\n".repeat(1_000_000));
    sandbox.says("ulimit -f 1; lockquery -t t.lkt --targets many.txt > out", 1, "File too large");
    for line in [
        "lockquery -t t.lkt --targets many.txt",
        "locktable map t.lkt -o -",
        "locktable export t.lkt --format csv",
    ] {
        sandbox.run(&format!("{line} | head -c 1")).success().stderr("");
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
                .run(&format!("ulimit -d 262144; RAYON_NUM_THREADS=2 {reader} < <({source})"))
                .code(1);
            let message = String::from_utf8_lossy(&output.get_output().stderr);
            let causes = ["limit", "binary", "not a lock table", "\"words\" is not"];
            assert!(
                message.len() < 400 && causes.iter().any(|cause| message.contains(cause)),
                "{reader} from {source}: {message}"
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
        assert_eq!(sandbox.out(&format!("ulimit -d 32768; lockquery {lock} 00000002")), "4\n");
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
fn no_table_is_written_to_a_terminal() {
    if has("script --version") {
        let sandbox = Sandbox::with(&Plain::example());
        for line in ["build deadends.txt -o -", "export t.lkt --format npy"] {
            let shown = sandbox.says(&format!("script -qec 'locktable {line}' /dev/null"), 2, "");
            assert!(shown.starts_with("locktable: error: this output is binary"), "{shown}");
        }
    }
}

#[test]
fn progress_shows_only_on_a_terminal() {
    if has("script --version") {
        let sandbox = Sandbox::new();
        let slow = |flags| {
            format!(
                "(echo 0001; sleep 1) | RAYON_NUM_THREADS=2 locktable build {flags} --sets - --store s"
            )
        };
        assert!(
            sandbox
                .out(&format!("TERM=xterm script -qec '{}' /dev/null", slow("")))
                .contains("building")
        );
        assert!(
            !sandbox
                .out(&format!("TERM=xterm script -qec '{}' /dev/null", slow("-q")))
                .contains("building")
        );
        sandbox.run(&slow("")).success().stderr("");
    }
}
