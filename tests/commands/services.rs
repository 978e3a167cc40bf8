//! As in a container or a service: as process 1, with few rights, and on one thread.

use std::fs;

use crate::reference::Plain;
use crate::sandbox::{Sandbox, has};

const AS_PROCESS_ONE: &str = "unshare --user --map-root-user --pid --fork env --default-signal";
/// In a user namespace of its own, even root is held to the modes of files.
const WITHOUT_RIGHTS: &str = "unshare --user";
const STRACE: &str = "strace -f -o calls";

const SIGNALS: [(&str, i32); 3] = [("HUP", 129), ("INT", 130), ("TERM", 143)];

#[test]
fn a_signal_ends_process_one_while_it_waits_for_input() {
    if !has(&format!("{AS_PROCESS_ONE} true")) {
        return;
    }
    let sandbox = Sandbox::with(&Plain::example());
    for (signal, status) in SIGNALS.into_iter().chain([("BUS", 135)]) {
        let mut talk = sandbox.talk(&format!("{AS_PROCESS_ONE} lockquery -t t.lkt"));
        assert_eq!(talk.say("0202").as_deref(), Some("6"));
        let outer = talk.child.id();
        sandbox.out(&format!("kill -{signal} $(cat /proc/{outer}/task/{outer}/children)"));
        // This closes the input, so a command that ignores the signal ends with 0.
        assert_eq!(talk.child.wait().unwrap().code(), Some(status), "{signal}");
    }
}

#[test]
fn a_signal_to_process_one_leaves_only_whole_tables() {
    if !has(&format!("{STRACE} {AS_PROCESS_ONE} true")) {
        return;
    }
    let sandbox = Sandbox::new();
    for (signal, status) in SIGNALS {
        let strace = format!("{STRACE} -e inject=write:signal={signal}:when=20");
        let build = format!("{AS_PROCESS_ONE} locktable build --sets sets --store s");
        sandbox.run(&format!("rm -rf s; seq 1000 1999 > sets; {strace} {build}")).code(status);
        assert_eq!(sandbox.out("find s -type f ! '(' -name '*.lkt' -size 2524c ')'"), "");
    }
}

#[test]
fn a_signal_ends_an_export_and_leaves_nothing_where_every_file_needs_a_name() {
    if !has(&format!("{STRACE} {AS_PROCESS_ONE} true")) {
        return;
    }
    let sandbox = Sandbox::new();
    let export = format!("{AS_PROCESS_ONE} locktable export t.lkt --format csv -o out/t.csv");
    sandbox
        .out(&format!("locktable build --wheels 6 -d '' -o t.lkt; mkdir out; {STRACE} {export}"));
    // strace counts the calls of the whole process, so `calls` tells which one to refuse.
    let calls = fs::read_to_string(sandbox.path("calls")).unwrap();
    let unnamed = calls.lines().find(|call| call.contains("O_TMPFILE")).unwrap();
    let process = unnamed.split(' ').next().unwrap();
    let mut opens =
        calls.lines().filter(|call| call.starts_with(process) && call.contains("openat("));
    let number = 1 + opens.position(|call| call == unnamed).unwrap();

    let refuse = format!("-e inject=openat:error=EOPNOTSUPP:when={number}");
    let signal = "-e inject=write:signal=TERM:when=20";
    sandbox.run(&format!("rm out/*; {STRACE} {refuse} {signal} {export}")).code(143);
    assert_eq!(sandbox.out("ls -A out; grep -c 'O_TMPFILE.*INJECTED' calls"), "1\n");
}

#[test]
fn every_path_works_below_a_folder_that_may_not_be_searched() {
    if !has(&format!("{WITHOUT_RIGHTS} true")) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.out("mkdir -p closed/work");
    sandbox.write("closed/work/sets", "set,deadend\nfront,0001\n");
    let confined = |line: &str| {
        format!(
            "cd closed/work; trap 'chmod 700 ..' EXIT; chmod 0 ..; {WITHOUT_RIGHTS} sh -ec '{line}'"
        )
    };
    let long_name = "x".repeat(255);
    for (line, table) in [
        ("locktable build --sets sets --dir d", "d/front.lkt"),
        ("locktable build --sets sets --store s", "s/*.lkt"),
        ("locktable build -d 0001 -o t.lkt", "t.lkt"),
        (&format!("locktable build -d 0001 -o {long_name}"), &long_name),
    ] {
        let query = format!("{line} > /dev/null; lockquery -t {table} 0002");
        assert_eq!(sandbox.out(&confined(&query)), "4\n");
    }
    for line in [
        "locktable verify d s",
        "locktable export t.lkt --format c -o t.h; test -s t.h",
        "locktable map t.lkt -o t.svg; test -s t.svg",
        "lockquery --store s -d 0001 --no-fallback 0002",
    ] {
        sandbox.out(&confined(line));
    }

    let onto_input = "mkdir own; cp sets own/front.lkt; ln -s own/front.lkt link
                      locktable build --sets link --dir own";
    sandbox.says(&confined(onto_input), 1, "is also an input");
    sandbox.says(&confined("ulimit -f 1; locktable build -d 0002 --store s"), 1, "too large");
    assert_eq!(sandbox.out("find closed -name '.*'"), "");
}

#[test]
fn tables_that_cannot_be_seen_are_an_error_unless_they_are_kept() {
    if !has(&format!("{WITHOUT_RIGHTS} true")) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend\nfront,0001\n");
    sandbox.out("mkdir d; locktable build -d 0002 -o d/old.lkt");
    for (hide, message) in [("300 d", "can't list d"), ("0 d/old.lkt", "can't read d/old.lkt")] {
        let build = format!(
            "trap 'chmod 700 d' EXIT; chmod {hide}; {WITHOUT_RIGHTS} locktable build --sets sets --dir d"
        );
        sandbox.says(&build, 1, message);
        sandbox.says(&format!("{build} --others delete"), 1, message);
        assert_eq!(sandbox.out(&format!("{build} --others keep")), "d/front.lkt\n");
    }
}

#[test]
fn a_file_is_written_and_replaced_without_proc() {
    let without_proc = |line: &str| {
        format!("unshare --map-root-user --mount sh -ec 'mount -t tmpfs none /proc; {line}'")
    };
    if has(&without_proc("true")) {
        let builds =
            "locktable build -d 0002 -o t.lkt; chmod 640 t.lkt; locktable build -d 0001 -o t.lkt";
        let line = without_proc(builds) + "; lockquery -t t.lkt 0002; ls -A; stat -c %a t.lkt";
        assert_eq!(Sandbox::new().out(&line), "4\nt.lkt\n640\n");
    }
}

#[test]
fn one_thread_starts_no_other() {
    if !has(&format!("{STRACE} true")) || !has("script --version") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend\na,0000001\nb,0000002\n");
    sandbox.write("targets", "0202\n".repeat(200_000));
    for line in [
        "locktable build --wheels 7 -d 0000001 -o t.lkt",
        "locktable build --wheels 7 --sets sets --dir d",
        "locktable verify d",
        "locktable export t.lkt --format npy -o t.npy",
        "lockquery --wheels 7 -d 0000001 5555555",
        "lockquery --builtin open --targets targets",
    ] {
        // On a terminal, where there is progress to show too.
        let traced = format!("{STRACE} -e trace=/^clone {line} > /dev/null");
        sandbox.out(&format!("RAYON_NUM_THREADS=1 TERM=xterm script -qec '{traced}' /dev/null"));
        let calls = fs::read_to_string(sandbox.path("calls")).unwrap();
        assert!(calls.contains("exited with 0") && !calls.contains("clone"), "{line}: {calls}");
    }
}

#[test]
fn one_thread_shows_its_progress_as_it_advances() {
    if has("script --version") {
        let sets = "(echo 0001; echo 0002; sleep 1; echo 0003)";
        let build = format!("{sets} | RAYON_NUM_THREADS=1 locktable build --sets - --store s");
        let shown = Sandbox::new().out(&format!("TERM=xterm script -qec '{build}' /dev/null"));
        assert!(shown.contains("building"), "{shown}");
    }
}
