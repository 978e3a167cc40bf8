//! What only Windows has: wildcards that reach the program, devices, and `cmd`.

use crate::emulated;
use crate::reference::Plain;
use crate::sandbox::Sandbox;

#[test]
fn wildcards_in_paths_are_expanded() {
    let sandbox = Sandbox::new();
    sandbox.out("echo 0001 > front.txt; echo 0002 > back.TXT; echo no codes > ._front.txt");
    let out = |line| sandbox.out(&emulated(line));
    assert_eq!(out("locktable build '*.txt' --dir doors"), "doors\\back.lkt\ndoors\\front.lkt\n");
    assert_eq!(
        out(r"locktable verify 'doors\*.lkt'"),
        "doors\\back.lkt: every entry is right\ndoors\\front.lkt: every entry is right\n"
    );
    assert_eq!(out(r"lockquery -t 'd*\fr?nt.lkt' 0002"), "4\n");
    sandbox.says(&emulated("locktable info '*.lkt'"), 2, "*.lkt: no file matches");

    sandbox.out("mkdir .old; cp doors/back.lkt .old");
    assert_eq!(out(r"locktable verify '*\back.lkt'"), "doors\\back.lkt: every entry is right\n");
    assert_eq!(out(r"locktable verify '.o*\back.lkt'"), ".old\\back.lkt: every entry is right\n");
}

#[test]
fn nothing_else_is_taken_for_a_wildcard() {
    let sandbox = Sandbox::new();
    sandbox.out("echo 0001 > 'door[1].txt'; echo 0002 > door1.txt; touch whys");
    let out = |line| sandbox.out(&emulated(line));
    assert_eq!(out("lockquery --deadends-file 'door[1].txt' 0002"), "4\n");
    assert_eq!(out("lockquery --deadends-file 'door[1].*' 0002"), "4\n");
    assert_eq!(
        out(r#"lockquery --deadends-file '\\?\Z:'"${PWD//\//\\}"'\door1.txt' 0002"#),
        "-1\n"
    );
    assert_eq!(out("lockquery -d 0001 --append 'why?' 0002"), "target,why?\n0002,4\n");
}

#[test]
fn a_set_may_have_a_name_that_no_file_can() {
    let sandbox = Sandbox::new();
    sandbox.write("sets.csv", "set,deadend\nwhy?,0001\na|b,0002\nNUL,0003\n");
    sandbox.write("orders.csv", "set,target\nwhy?,0002\na|b,0002\nNUL,0002\n");
    sandbox.out(&emulated("locktable build --sets sets.csv --dir doors"));
    assert_eq!(sandbox.out("LC_ALL=C ls -A doors"), "%4EUL.lkt\na%7Cb.lkt\nwhy%3F.lkt\n");
    assert_eq!(sandbox.out(&emulated("lockquery --dir doors --targets orders.csv")), "4\n-1\n2\n");
}

#[test]
fn a_device_is_written_into() {
    let sandbox = Sandbox::with(&Plain::example());
    for line in [
        "locktable build deadends.txt -o NUL",
        "locktable export t.lkt --format c -o nul",
        r"locktable map t.lkt -o '\\.\NUL'",
    ] {
        assert_eq!(sandbox.out(&emulated(line)), "");
    }
    assert_eq!(sandbox.out("ls -A"), "deadends.txt\nt.lkt\n");
}

/// Through `cmd`, because Wine can't tell a program which file a Linux shell has opened for it.
#[test]
fn a_redirection_does_not_damage_the_input() {
    let sandbox = Sandbox::with(&Plain::example());
    let (rows, table) = ("id,target\r\n1,0202\r\n", sandbox.read("t.lkt"));
    sandbox.write("rows.csv", rows);
    for (line, message) in [
        ("lockquery -t t.lkt --targets rows.csv >> ROWS.csv", "rows.csv is also the output"),
        ("lockquery -t t.lkt 0202 >> t.lkt", "t.lkt is also the output"),
        ("locktable build - -o rows.csv < rows.csv", "rows.csv is also the input"),
    ] {
        sandbox.says(&emulated(&format!("cmd /c '{line}'")), 1, message);
    }
    assert_eq!((sandbox.read("rows.csv"), sandbox.read("t.lkt")), (rows.into(), table));

    sandbox.out(&emulated("cmd /c 'lockquery -t t.lkt < rows.csv >> answers.txt'"));
    assert_eq!(sandbox.read("answers.txt"), b"6\n");
}
