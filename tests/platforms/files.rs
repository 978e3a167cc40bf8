//! What the guarantees say of files and pipes, which rests on the system.

use crate::emulated;
use crate::reference::Plain;
use crate::sandbox::Sandbox;

#[test]
fn a_table_is_rebuilt_while_it_is_in_use() {
    for destination in ["-o doors/front.lkt", "--dir doors"] {
        let sandbox = Sandbox::new();
        sandbox.out("echo 0001 > front.txt; locktable build front.txt --dir doors");
        let mut open = sandbox.talk(&emulated("exec lockquery -t doors/front.lkt"));
        assert_eq!(open.say("0002").unwrap(), "4");

        sandbox.write("front.txt", "0002");
        sandbox.out(&emulated(&format!("locktable build front.txt {destination}")));
        assert_eq!(open.say("0002").unwrap(), "4");
        assert_eq!(sandbox.out(&emulated("lockquery -t doors/front.lkt 0002")), "-1\n");

        drop(open.child.stdin.take());
        assert!(open.child.wait().unwrap().success());
        assert_eq!(sandbox.out("ls -A doors"), "front.lkt\n");
    }
}

#[test]
fn builders_share_a_store() {
    let sandbox = Sandbox::new();
    sandbox.write("sets.jsonl", "[\"0001\"]\n".repeat(200));
    sandbox.out(&emulated(
        "export RAYON_NUM_THREADS=8
        seq 3 | xargs -P 3 -I {} locktable build --sets sets.jsonl --store store",
    ));
    assert_eq!(sandbox.out("ls -A store | wc -l"), "1\n");
    assert_eq!(sandbox.out("lockquery --store store --no-fallback -d 0001 0002"), "4\n");
}

#[test]
fn a_folder_is_not_replaced_by_a_table() {
    for destination in ["-o doors/front.lkt", "--dir doors"] {
        let sandbox = Sandbox::new();
        sandbox.out("echo 0001 > front.txt; mkdir -p doors/front.lkt");
        let build = emulated(&format!("locktable build front.txt {destination}"));
        sandbox.says(&build, 1, "can't write doors");
        assert_eq!(sandbox.out("ls -AF doors"), "front.lkt/\n");
    }
}

#[test]
fn the_input_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("front.txt", "0001");
    sandbox.says(&emulated("locktable build front.txt -o ./front.txt"), 1, "is also the input");
    assert_eq!(sandbox.read("front.txt"), b"0001");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::with(&Plain::random(5, 1, 1));
    // Each writes more than a pipe holds.
    for command in ["locktable export t.lkt --format csv", "lockquery -t t.lkt < targets.txt"] {
        let line = format!("seq -w 0 99999 > targets.txt; {command} | head -n 1");
        sandbox.run(&emulated(&line)).success().stderr("");
    }
}

#[test]
fn a_damaged_table_is_refused() {
    let sandbox = Sandbox::with(&Plain::example());
    let mut table = sandbox.read("t.lkt");
    table[1000] ^= 1;
    sandbox.write("t.lkt", table);
    assert_eq!(sandbox.says(&emulated("lockquery -t t.lkt 0202"), 1, "damaged"), "");
}
