//! Tables by name.

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

#[test]
fn files_json_and_rows_give_the_same_tables() {
    let sandbox = Sandbox::new();
    sandbox.write("front, door.txt", "0001\n0009\n");
    sandbox.write("v1.2.csv", "id,deadend\n7,0002\n");
    sandbox.write("sets.jsonl", "{\"name\":\"front, door\",\"deadends\":[\"0001\",\"0009\"]}\n{\"name\":\"v1.2\",\"deadends\":[\"0002\"]}");
    sandbox.write("sets.csv", "Audit\r\n\r\nDeadend;Set;x\r\n0001;\"front, door\"\r\n0002; v1.2;\r\n0009;front, door;\r\n");
    sandbox.write("all", Plain::example().lines(0..10_000));
    for source in ["'front, door.txt' v1.2.csv", "--sets sets.jsonl", "--sets - < sets.csv"] {
        for threads in ["", "RUST_MIN_STACK=1000000000000000"] {
            let paths =
                sandbox.out(&format!("rm -rf a; {threads} locktable build {source} --dir a/b"));
            assert_eq!(paths, "a/b/front, door.lkt\na/b/v1.2.lkt\n");
            for (path, deadends) in paths.lines().zip([&[1, 9][..], &[2]]) {
                let found = sandbox.out(&format!("lockquery -t '{path}' < all"));
                assert!(
                    found == answers(Plain::usual(deadends.iter().copied()).solve()),
                    "{source}"
                );
            }
        }
    }
    assert_eq!(sandbox.out("locktable build --sets sets.csv --store s").lines().count(), 2);
    sandbox.says("locktable build sets.csv -o t.lkt", 1, "--sets");
}

#[test]
fn a_bad_name_is_refused_with_its_line_and_the_tables_before_it_stay() {
    let long = format!("\"{}\"", "x".repeat(201));
    for (name, cause) in [
        (r#""a\nb""#, "control character"),
        (r#"" \u200b""#, "has no name"),
        (r#"" door""#, "already, at sets:1"),
        (r#""""#, "has no name"),
        ("null", "has no name"),
        (&long, "limit of 200 bytes"),
        (r#""Door""#, "are alike"),
    ] {
        let sandbox = Sandbox::new();
        let door = r#"{"name":"door","deadends":["0001"]}"#;
        sandbox.write("sets", format!("{door}\n{door}\n{{\"name\":{name},\"deadends\":[]}}"));
        for message in ["sets:3: ", cause] {
            assert_eq!(
                sandbox.says("locktable build --sets sets --dir d", 1, message),
                "d/door.lkt\nd/door.lkt\n"
            );
        }
        assert_eq!(
            sandbox.out("find . -type f | sort; lockquery -t d/door.lkt 0002"),
            "./d/door.lkt\n./sets\n4\n"
        );
    }
}

#[test]
fn a_bad_row_is_named() {
    let sandbox = Sandbox::new();
    for (rows, message) in [
        ("a,0001\\nb,00x1", ":3: \"00x1\""),
        ("a,0001\\na,0002\\n,0001", ":4: the row has no name"),
        ("a/b,0001\\na%%2fb,0002", ":3: the names \"a/b\" and \"a%2fb\" would share a file"),
    ] {
        sandbox.says(
            &format!("printf 'set,deadend\\n{rows}' | locktable build --sets - --dir d"),
            1,
            message,
        );
    }
    let alike = "printf 'set,deadend\\nStra\u{df}e,0001\\nSTRASSE,0002' | locktable build --sets -";
    sandbox.says(&format!("{alike} --dir e --match-names exact"), 1, "would share a file");
    let invisible = "printf 'set,deadend\\nab,0001\\na\u{200d}b,0002' | locktable build --sets -";
    sandbox.says(&format!("{invisible} --dir f --match-names exact"), 1, "would share a file");
    sandbox.out(&format!("{alike} --store s --match-names exact"));
    sandbox.says("locktable build -d 0001 --dir d", 1, "--deadends: this set has no name");
}

#[test]
fn nothing_outside_the_folder_and_no_input_is_written() {
    let sandbox = Sandbox::new();
    sandbox.out("echo 0001 | tee a.txt > b.lkt; mkdir d; ln -s ../b.lkt d/a.lkt; locktable build a.txt --dir d");
    sandbox.says("locktable build b.lkt --dir .", 1, "is also an input");
    assert_eq!(sandbox.out("cat b.lkt; lockquery -t d/a.lkt 0002"), "0001\n4\n");
}

#[test]
fn a_table_under_another_spelling_is_found_and_is_not_left_stale() {
    let sandbox = Sandbox::new();
    let old = ["d/ front .lkt", "d/front\u{a0}.lkt", "d/gro\u{308}n .lkt", "d/bl\u{f6}d.lkt"];
    for path in old {
        sandbox.out(&format!("mkdir -p d; locktable build -d 0001 -o '{path}'"));
    }
    sandbox.write("in", "set,target\nfront,0002\ngr\u{f6}n,0002\nblo\u{308}d,0002\n");
    assert_eq!(sandbox.out("lockquery --dir d < in"), "4\n4\n4\n");

    sandbox.says("locktable build --sets in --column target --dir d", 0, "0 not in the input");
    assert_eq!(sandbox.out("lockquery --dir d < in"), "-1\n-1\n-1\n");
    for path in old {
        assert_eq!(sandbox.out(&format!("lockquery -t '{path}' 0002")), "-1\n");
    }
}

#[test]
fn what_macos_leaves_in_a_folder_is_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.out("printf 'set,deadend\\na,0001\\n._b,0002' | locktable build --sets - --dir d");
    sandbox.write("d/._a.lkt", b"\0\x05\x16\x07\0\x02\0\0Mac OS X        ");
    assert_eq!(sandbox.out("locktable verify d | cut -d: -f1"), "d/._b.lkt\nd/a.lkt\n");
    sandbox.says("truncate -s 100 d/._b.lkt; locktable info d", 1, "d/._b.lkt");
}

#[test]
fn other_names_are_given_with_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("sets.csv", "Site,Pin\nfront,0001\n");
    let build = "locktable build --sets sets.csv --dir d";
    sandbox.says(build, 1, "--set-column");
    assert_eq!(sandbox.out(&format!("{build} --set-column site --column pin")), "d/front.lkt\n");

    // A misspelt name must not let the usual column be read instead.
    sandbox.write("sets.csv", "set,deadend\nfront,0001\n");
    sandbox.says(&format!("{build} --column pni"), 1, "\"pni\" is given as the column");
    sandbox.says(&format!("{build} --set-column stie"), 1, "\"stie\" is given with --set-column");
    sandbox.run("locktable build sets.csv --dir d --set-column site").code(2);
}

#[test]
fn a_rebuild_says_what_it_did() {
    let sandbox = Sandbox::new();
    let build = |sets: &str| {
        let line = |set: &str| {
            let (name, digit) = set.split_at(1);
            format!("{{\"name\":\"{name}\",\"deadends\":[\"000{digit}\"]}}\n")
        };
        sandbox.write("sets", sets.split(' ').map(line).collect::<String>());
        sandbox.out("locktable build --sets sets --dir d --others keep 2>&1 > /dev/null")
    };
    assert_eq!(build("a1 b1 c1 d1 e1 f1"), "");
    assert_eq!(
        build("a1 b2 b2 g1"),
        "locktable: note: d: 2 written, 1 up to date, 4 not in the input (\"c\", \"d\", \"e\", \"f\")\n"
    );
    assert_eq!(
        build("a1 b2 c1 d1 e1 f1 g1"),
        "locktable: note: d: 0 written, 7 up to date, 0 not in the input\n"
    );
}
