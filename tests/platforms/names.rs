//! Names and a folder's other tables, also where the file system ignores letter case.

use crate::emulated;
use crate::sandbox::Sandbox;

const BUILD: &str = "locktable build --sets sets.csv --dir doors";

/// A sandbox in whose folder `front` and `mended` take 4 moves to 0002, and whose sets are now these.
fn with_sets(rows: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sets.csv", "set,deadend\nfront,0001\nmended,0001\n");
    sandbox.out(BUILD);
    sandbox.write("sets.csv", format!("set,deadend\n{rows}"));
    sandbox.write("orders.csv", "set,target\nfront,0002\nFront,0002\n");
    sandbox
}

fn files(sandbox: &Sandbox) -> String {
    sandbox.out("LC_ALL=C ls -A doors")
}

fn query(flags: &str) -> String {
    emulated(&format!("lockquery --dir doors --targets orders.csv --keep-going {flags}"))
}

#[test]
fn a_name_in_another_case_is_only_alike() {
    let sandbox = with_sets("Front,0002\n");
    assert_eq!(sandbox.says(&query(""), 1, "are alike"), "4\nerror\n");
    assert_eq!(sandbox.says(&query("--match-names exact"), 1, "can't read"), "4\nerror\n");
    assert_eq!(sandbox.out(&query("--match-names loose")), "4\n4\n");
    sandbox.says(&emulated(&format!("{BUILD} --others keep")), 1, "are alike");
    assert_eq!(files(&sandbox), "front.lkt\nmended.lkt\n");
}

#[test]
fn a_table_that_was_written_under_another_case_is_not_deleted() {
    // With the same deadend the table is up to date, and is not written again.
    for (deadend, moves) in [("0002", "-1"), ("0001", "4")] {
        let sandbox = with_sets(&format!("Front,{deadend}\n"));
        sandbox.out(&emulated(&format!("{BUILD} --others delete --match-names loose")));
        assert_eq!(files(&sandbox), "front.lkt\n");
        assert_eq!(sandbox.out(&query("--match-names loose")), format!("{moves}\n{moves}\n"));

        for flag in ["", "--match-names exact"] {
            let sandbox = with_sets(&format!("Front,{deadend}\n"));
            sandbox.out(&emulated(&format!("{BUILD} --others delete {flag}")));
            assert_eq!(files(&sandbox), "Front.lkt\n");
            let answers = sandbox.says(&query("--match-names exact"), 1, "can't read");
            assert_eq!(answers, format!("error\n{moves}\n"));
        }
    }
}

#[test]
fn a_build_that_fails_leaves_the_table_of_another_case() {
    let sandbox = with_sets("Front,0002\nblocked,0001\n");
    sandbox.out("mkdir doors/blocked.lkt");
    let build = emulated(&format!("{BUILD} --others delete --match-names exact"));
    sandbox.says(&build, 1, "blocked.lkt");
    assert_eq!(sandbox.out("lockquery -t doors/front.lkt 0002"), "4\n");
}

#[test]
fn a_table_that_is_kept_is_not_written_over_under_another_case() {
    let sandbox = with_sets("Front,0002\n");
    let build = emulated(&format!("{BUILD} --others keep --match-names exact"));
    let is_built = sandbox.shell(&build).output().unwrap().status.success();
    let answers = sandbox.shell(&query("--match-names exact")).output().unwrap().stdout;
    assert_eq!(answers, if is_built { &b"4\n-1\n"[..] } else { b"4\nerror\n" });
}

#[test]
fn only_tables_are_deleted_and_only_after_a_whole_build() {
    let sandbox = with_sets("");
    sandbox.out("echo text > doors/foreign.lkt; mkdir doors/blocked.lkt");
    let delete = emulated(&format!("{BUILD} --others delete"));
    for rows in ["", "front,00x1\n", "front,0002\nblocked,0001\n"] {
        sandbox.write("sets.csv", format!("set,deadend\n{rows}"));
        sandbox.run(&delete).code(1);
    }
    sandbox.write("sets.csv", "set,deadend\nfront,0002\n");
    sandbox.says(&emulated(BUILD), 1, r#"do not name: "mended";"#);
    sandbox.says(&delete, 0, "mended.lkt");
    assert_eq!(files(&sandbox), "blocked.lkt\nforeign.lkt\nfront.lkt\n");
}

#[test]
fn a_table_that_comes_during_the_build_stays() {
    let sandbox = with_sets("");
    let mut build =
        sandbox.talk(&emulated("exec locktable build --sets - --dir doors --others delete"));
    assert!(build.say(r#"{"name": "front", "deadends": []}"#).unwrap().ends_with("front.lkt"));
    sandbox.out("locktable build -d 0001 -o doors/late.lkt");
    drop(build.child.stdin.take());
    assert!(build.child.wait().unwrap().success());
    assert_eq!(files(&sandbox), "front.lkt\nlate.lkt\n");
}

#[test]
fn a_failed_write_ends_a_build_whose_input_stays_open() {
    let sandbox = with_sets("");
    sandbox.out("mkdir doors/blocked.lkt");
    let mut build = sandbox.talk(&emulated("exec locktable build --sets - --dir doors"));
    assert_eq!(build.say(r#"{"name": "blocked", "deadends": []}"#), None);
    assert_eq!(build.child.wait().unwrap().code(), Some(1));
}
