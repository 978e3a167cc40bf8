//! A table for every set.

use serde_json::json;

use crate::reference::Plain;
use crate::sandbox::{Sandbox, has};

fn write_sets(sandbox: &Sandbox, count: u32) {
    let sets = (1..=count).map(|code| format!("{}\n", json!([format!("{code:04}"), "9999"])));
    sandbox.write("sets.jsonl", sets.collect::<String>());
}

#[test]
fn paths_come_in_input_order_and_equal_locks_share_one() {
    let sandbox = Sandbox::new();
    write_sets(&sandbox, 600);
    sandbox.out(
        r#"printf '\n# more\n9999 0001 0001\n[]\n{"deadends":[],"start":"1111"}' >> sets.jsonl"#,
    );
    let paths = sandbox.out("locktable build --sets sets.jsonl --store a/b");
    let paths: Vec<&str> = paths.lines().collect();
    assert_eq!((paths.len(), paths[600]), (603, paths[0]));
    for (code, path) in (1..=600).zip(&paths) {
        let bytes = sandbox.read(path);
        let table = locktable::Table::from_bytes(&bytes).unwrap();
        assert!(table.deadends().map(|code| code.index()).eq([code, 9999]));
    }
    assert_eq!(sandbox.out("ls -A a/b | wc -l").trim(), "602");
    assert_eq!(sandbox.out("lockquery --store a/b --no-fallback -d '' --start 1111 0000"), "4\n");
    assert_eq!(
        sandbox.out("echo '[0001 9999] 0002' | lockquery --store a/b --no-fallback --cases -"),
        "4\n"
    );
}

#[test]
fn a_name_is_the_digest_of_the_start_and_the_deadends() {
    let sandbox = Sandbox::with(&Plain::example());
    let path = sandbox.out("locktable build deadends.txt --store s");
    assert_eq!(path, "s/43af2647dc49055a84fdc2b1027d5fff.lkt\n");
    if has("sha256sum --version") {
        let digest = sandbox.out("{ echo 0000; sort deadends.txt; } | sha256sum");
        assert_eq!(path, format!("s/{}.lkt\n", &digest[..32]));
    }
}

#[test]
fn a_bad_entry_is_searched_around_and_then_repaired() {
    let sandbox = Sandbox::with(&Plain::example());
    let (build, query) = (
        "locktable build deadends.txt --store s",
        "lockquery --store s --deadends-file deadends.txt 0202",
    );
    let path = sandbox.out(build).trim().to_owned();
    for spoil in ["rm", ": >", "head -c 999 t.lkt >", "locktable build -d '' -o"] {
        sandbox.out(&format!("{spoil} {path}"));
        assert_eq!(sandbox.says(query, 0, "live search"), "6\n");
        sandbox.run(&format!("{query} --no-fallback")).code(3).stdout("");
        sandbox.out(build);
        sandbox.run(query).stdout("6\n").stderr("");
    }
}

#[test]
fn a_bad_set_is_named_and_the_tables_before_it_stay() {
    let sandbox = Sandbox::new();
    write_sets(&sandbox, 40);
    sandbox.out("printf '[\"02x1\"]\\n[]\\n' >> sets.jsonl");
    let paths =
        sandbox.says("locktable build --sets sets.jsonl --store s", 1, "sets.jsonl:41: \"02x1\"");
    assert_eq!((paths.lines().count(), sandbox.out("ls -A s | wc -l").trim()), (40, "40"));
}

#[test]
fn a_set_that_begins_with_a_spreadsheet_error_is_no_comment() {
    let line = "printf '0001\\n#N/A,0201\\n' | locktable build --sets - --store s";
    Sandbox::new().says(line, 1, "<stdin>:2: \"#N/A\" is not a code");
}

#[test]
fn builders_share_a_store_and_outlast_a_closed_pipe() {
    let sandbox = Sandbox::new();
    write_sets(&sandbox, 2000);
    let build = "locktable build --sets sets.jsonl --store";
    sandbox.out(&format!(
        "{build} shared > one & {build} shared > two; wait $!; cmp one two; {build} piped | true"
    ));
    assert_eq!(sandbox.out("diff -r shared piped; ls -A shared | wc -l").trim(), "2000");
}

#[test]
fn sets_stream() {
    let sandbox = Sandbox::new();
    let path = sandbox.talk("locktable build --sets - --store s").say("[\"0001\"]").unwrap();
    assert_eq!(sandbox.out(&format!("lockquery -t {path} 0002")), "4\n");
}
