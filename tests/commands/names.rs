//! No set is split, missed or left stale: alike names, absent sets, and a folder's other tables.

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

/// Writes the file `sets`, with a row for each `name,deadend`.
fn write_sets(sandbox: &Sandbox, rows: &[&str]) {
    sandbox.write("sets", format!("set,deadend\n{}\n", rows.join("\n")));
}

/// Writes the file `in`, which asks each of the sets for 0002. That takes 4 moves if 0001 is a deadend.
fn write_orders(sandbox: &Sandbox, names: &[&str]) {
    sandbox.write("in", format!("set,target\n{},0002\n", names.join(",0002\n")));
}

/// A sandbox whose folder `d` has the tables of these rows.
fn with_folder(rows: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    write_sets(&sandbox, rows);
    sandbox.out("locktable build --sets sets --dir d --match-names exact");
    sandbox
}

fn files(sandbox: &Sandbox) -> String {
    sandbox.out("LC_ALL=C ls -A d | paste -s -d '|'").trim_end().to_owned()
}

#[test]
fn alike_names_among_the_sets_are_an_error_two_sets_or_one() {
    let sandbox = Sandbox::new();
    write_orders(&sandbox, &["Hall 1", "hall-01"]);
    let alike = r#": the names "Hall 1" and "hall-01" are alike; use --match-names loose"#;
    let csv = "set,deadend\nHall 1,0001\nhall-01,0009";
    let rows = r#"[{"set":"Hall 1","deadend":"0001"}, {"set":"hall-01","deadend":"0009"}]"#;
    let whole = r#"{"Hall 1": ["0001"], "hall-01": ["0009"]}"#;
    for sets in [csv, rows, whole] {
        sandbox.write("sets", sets);
        sandbox.says("rm -rf d; locktable build --sets sets --dir d -q", 1, alike);
        let query = "lockquery --sets sets --targets in";
        sandbox.says(&format!("{query} --keep-going -q"), 1, alike);
        assert_eq!(sandbox.out(&format!("{query} --match-names exact")), "4\n2\n");
        let loose = format!("{query} --match-names loose");
        if sets == whole {
            sandbox.says(&loose, 1, r#"another lock has the name "Hall 1""#);
        } else {
            assert_eq!(sandbox.out(&loose), "4\n4\n");
            sandbox.says("locktable build --sets sets --store s", 1, alike);
        }
    }
    let build = "echo 0001 | tee 'Hall 1.txt' > hall-01.txt; locktable build Hall* hall* --dir e";
    sandbox.says(build, 1, alike);
    assert_eq!(sandbox.out(&format!("{build} --match-names loose")), "e/Hall 1.lkt\n".repeat(2));
}

#[test]
fn sets_that_differ_in_an_accent_are_never_joined() {
    for (one, other) in [("Münster", "Munster"), ("Корпус И", "Корпус Й"), ("Łaz", "Laz")]
    {
        let sandbox = with_folder(&[&format!("{one},0001")]);
        let in_doubt = format!("{one:?} and {other:?} are alike, but differ in an accent");
        let build = "locktable build --sets sets --dir d --match-names loose";
        write_orders(&sandbox, &[one, other]);

        write_sets(&sandbox, &[&format!("{other},0009")]);
        sandbox.says(&format!("{build} --others keep"), 1, &in_doubt);
        assert_eq!(sandbox.out("lockquery --dir d --match-names loose < in"), "4\n4\n");

        let rows = format!("set,deadend\n{one},0001\n{other},0009");
        let whole = format!(r#"{{"{one}": ["0001"], "{other}": ["0001"]}}"#);
        for sets in [whole, rows] {
            sandbox.write("sets", sets);
            sandbox.says(&format!("{build} --others delete"), 1, &in_doubt);
            sandbox.says("lockquery --sets sets --match-names loose < in", 1, &in_doubt);
        }
        sandbox.out("locktable build --sets sets --dir d --match-names exact");
        assert_eq!(sandbox.out("lockquery --dir d --match-names loose < in"), "4\n2\n");
    }
}

#[test]
fn a_name_of_marks_alone_needs_an_exact_match() {
    let sandbox = with_folder(&["a,0001", "〃,0001"]);
    write_orders(&sandbox, &["〃"]);
    for flag in ["", "--match-names loose"] {
        sandbox.says(
            &format!("lockquery --sets sets {flag} < in"),
            1,
            "sets:3: the name \"〃\" has no",
        );
    }
    assert_eq!(sandbox.out("lockquery --sets sets --match-names exact < in"), "4\n");
    assert_eq!(sandbox.out("lockquery --dir d < in"), "4\n");
    write_sets(&sandbox, &["a,0001"]);
    sandbox.says("lockquery --sets sets --absent-as-empty < in", 1, "no letter or digit");
}

#[test]
fn a_row_s_alike_name_spoils_that_row_and_is_never_absent() {
    let sandbox = with_folder(&["007,0001"]);
    write_orders(&sandbox, &["007", "7.0", "007"]);
    for source in ["--dir d", "--sets sets", "--sets sets --dir d --absent-as-empty"] {
        let query = format!("lockquery {source} --targets in --keep-going");
        let alike = r#"in:3: no answer for the set "7.0": the names "007" and "7.0" are alike"#;
        assert_eq!(sandbox.says(&query, 1, alike), "4\nerror\n4\n");
        assert_eq!(sandbox.out(&format!("{query} --match-names loose")), "4\n4\n4\n");
    }
    sandbox.says("lockquery --dir d --match-names exact < in", 1, "can't read d/7.0.lkt");
    let absent = "lockquery --sets sets --absent-as-empty --match-names exact < in";
    assert_eq!(sandbox.out(absent), "4\n2\n4\n");
}

#[test]
fn a_name_in_another_encoding_is_never_absent() {
    let sandbox = Sandbox::new();
    let (utf8, latin1) = ("Büro".as_bytes(), &b"B\xfcro"[..]);
    for (known, asked, flags) in [
        (utf8, latin1, ""),
        (utf8, latin1, "--match-names exact"),
        (utf8, latin1, "--match-names loose"),
        (latin1, utf8, ""),
        (latin1, utf8, "--match-names loose"),
    ] {
        sandbox.write("sets", [b"set,deadend\n", known, b",0001\n"].concat());
        sandbox.write("in", [b"set,target\n", asked, b",0002\n"].concat());
        sandbox.says(&format!("lockquery --sets sets --absent-as-empty {flags} < in"), 1, "UTF-8");
    }
}

#[test]
fn an_absent_set_gets_no_guessed_start() {
    let sandbox = Sandbox::new();
    write_orders(&sandbox, &["mended"]);
    sandbox.write("rows", "set,deadend,rest\nmended,0001,0005\n");
    sandbox.out("locktable build --sets rows --start-column rest --dir d");
    sandbox.write("rows", "set,deadend,rest\nfront,0001,0000\n");
    sandbox.write("whole", r#"{"name": "front", "deadends": [], "start": "0005"}"#);
    write_sets(&sandbox, &["front,0001"]);
    for source in ["rows --start-column rest", "whole", "sets --dir d"] {
        let query = format!("lockquery --sets {source} --absent-as-empty --targets in");
        sandbox.says(&query, 1, "or use --start");
        assert_eq!(sandbox.out(&format!("{query} --start 0003")), "1\n");
    }
}

#[test]
fn loose_names_give_the_answers_of_a_plain_search_week_after_week() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(0);
    let typed = |door: usize, random: &mut fastrand::Rng| {
        let word = random.choice(["Café", "CAFÉ", "cafe\u{301}", "Ｃａｆé"]).unwrap();
        let gap = random.choice(["", " ", "  ", "-", "_0", " 00"]).unwrap();
        format!("{word}{gap}{door}{}", random.choice(["", ".0"]).unwrap())
    };
    for (week, doors) in [(0, 12), (1, 9_u64)] {
        let lock = |door| Plain { start: 0, ..Plain::random(4, 25, week * 100 + door) };
        let locks = Vec::from_iter((0..doors).map(lock));
        let mut rows = Vec::new();
        for (door, plain) in locks.iter().enumerate() {
            for &code in &plain.deadends {
                rows.push(format!("{},{}", typed(door, &mut random), plain.text(code)));
            }
        }
        random.shuffle(&mut rows);
        write_sets(&sandbox, &Vec::from_iter(rows.iter().map(String::as_str)));
        sandbox.out("locktable build --sets sets --dir d --match-names loose --others delete");
        assert_eq!(sandbox.out("ls d | wc -l"), format!("{doors}\n"));

        let solved = Vec::from_iter(locks.iter().map(Plain::solve));
        let (mut orders, mut expected) = ("set,target\n".to_owned(), Vec::new());
        for _ in 0..50_000 {
            let (door, code) = (random.usize(..locks.len()), random.usize(..10_000));
            // Only an order may leave the accent out.
            orders += &format!("{},{code:04}\n", typed(door, &mut random).replace('É', "E"));
            expected.push(solved[door][code]);
        }
        sandbox.write("in", orders);
        for source in ["--dir d", "--sets sets", "--dir d --sets sets --no-fallback"] {
            let found = sandbox.out(&format!("lockquery {source} --match-names loose < in 2>&1"));
            assert!(found == answers(expected.iter().copied()), "{source}");
        }
    }
}

#[test]
fn a_build_s_name_that_is_alike_to_a_table() {
    for source in ["--sets sets --others keep", "hall-01.txt"] {
        let sandbox = with_folder(&["Hall 1,0001"]);
        write_sets(&sandbox, &["hall-01,0002"]);
        sandbox.write("hall-01.txt", "0002");
        write_orders(&sandbox, &["Hall 1"]);
        let build = format!("locktable build {source} --dir d");
        sandbox.says(&build, 1, r#"in d: the names "Hall 1" and "hall-01" are alike"#);
        assert_eq!(sandbox.out("lockquery --dir d < in"), "4\n");
        assert_eq!(sandbox.out(&format!("{build} --match-names loose")), "d/Hall 1.lkt\n");
        assert_eq!(sandbox.out("lockquery --dir d < in"), "-1\n");
        sandbox.out(&format!("{build} --match-names exact"));
        assert_eq!(files(&sandbox), "Hall 1.lkt|hall-01.lkt");
    }
}

#[test]
fn among_stored_alike_tables_only_an_equal_name_will_do() {
    let sandbox = with_folder(&["Hall 1,0001", "hall 01,0009"]);
    write_orders(&sandbox, &["Hall 1", "hall 01", "HALL1"]);
    write_sets(&sandbox, &["HALL1,0002"]);
    for flag in ["", "--match-names loose"] {
        let query = format!("lockquery --dir d {flag} < in");
        assert_eq!(sandbox.says(&query, 1, "alike to both"), "4\n2\n");
        sandbox.says(&format!("locktable build --sets sets --dir d {flag}"), 1, "alike to both");
    }
}

#[test]
fn a_loose_name_finds_a_table_that_comes_later() {
    let sandbox = with_folder(&["front,0001"]);
    // The build below must change the folder's time, however coarse the clock.
    sandbox.out("touch -t 200001010000 d");
    let mut talk = sandbox.talk("lockquery --dir d --keep-going --match-names loose");
    let record = r#"{"set": "LATE", "target": "0002"}"#;
    assert_eq!(talk.say(record).as_deref(), Some("error"));
    sandbox.out("locktable build -d 0001 -o d/late.lkt");
    assert_eq!(talk.say(record).as_deref(), Some("4"));
}

#[test]
fn a_name_that_looks_escaped_has_a_file_of_its_own() {
    let sandbox = with_folder(&["A/B,0001"]);
    write_orders(&sandbox, &["A/B", "A%2FB"]);
    assert_eq!(sandbox.says("lockquery --dir d < in", 1, "d/A%252FB.lkt"), "4\n");
    write_sets(&sandbox, &["A%2FB,0002"]);
    sandbox.out("locktable build --sets sets --dir d --others keep");
    assert_eq!(sandbox.out("lockquery --dir d < in"), "4\n-1\n");
}

#[test]
fn other_tables_fail_a_build_after_its_own_are_written() {
    let sandbox = with_folder(&["front,0001", "mended,0001"]);
    write_sets(&sandbox, &["front,0002"]);
    write_orders(&sandbox, &["front", "mended"]);
    let build = "locktable build --sets sets --dir d";
    let message = r#"do not name: "mended"; they would go on answering, so use --others delete"#;
    assert_eq!(sandbox.says(&format!("{build} -q"), 1, message), "d/front.lkt\n");
    sandbox
        .out(&format!("{build} --others keep; echo 0001 > a.txt; locktable build a.txt --dir d"));
    assert_eq!(sandbox.out("lockquery --dir d < in"), "-1\n4\n");
    for usage in ["a.txt --dir d", "--sets sets --store d", "-d '' -o d/t.lkt"] {
        sandbox.run(&format!("locktable build {usage} --others delete")).code(2);
    }
}

#[test]
fn only_tables_are_deleted() {
    let sandbox = with_folder(&["front,0001", "mended,0002"]);
    sandbox.out(
        "cd d; echo text > foreign.lkt; : > empty.lkt; mkfifo pipe.lkt; mkdir sub.lkt
        for copy in mended.bak sub.lkt/inner.lkt ../outside.lkt ' .lkt'; do cp mended.lkt \"$copy\"; done
        ln -s ../outside.lkt link.lkt",
    );
    write_sets(&sandbox, &["front,0001"]);
    let said = sandbox.out("locktable build --sets sets --dir d --others delete 2>&1");
    let deleted = Vec::from_iter(said.lines().filter_map(|line| line.split(" deleted ").nth(1)));
    assert_eq!(deleted, ["d/link.lkt", "d/mended.lkt", "d/ .lkt"]);
    assert_eq!(files(&sandbox), "empty.lkt|foreign.lkt|front.lkt|mended.bak|pipe.lkt|sub.lkt");
    sandbox.out("locktable verify outside.lkt d/sub.lkt; locktable build --sets sets --dir d");
}

#[test]
fn nothing_is_deleted_unless_every_table_was_written() {
    let sandbox = with_folder(&["front,0003", "mended,0002"]);
    sandbox.out("mkdir d/blocked.lkt");
    let front = r#"{"name": "front", "deadends": []}"#;
    for sets in [
        "",
        "set,deadend\n",
        "[]",
        "set,deadend\nfront,0001\nback,00x2\n",
        "set,deadend\nfront,0001\nblocked,0002\n",
        &format!("{front}\n{{\"name\": \"cut"),
    ] {
        sandbox.write("sets", sets);
        sandbox.run("locktable build --sets sets --dir d --others delete").code(1);
        assert!(sandbox.path("d/mended.lkt").exists(), "{sets}");
    }
}

#[test]
fn an_input_that_names_no_table_changes_nothing() {
    let sandbox = with_folder(&["front,0001", "back,0002"]);
    let build = "locktable build --sets sets --dir d --others delete";
    let before = sandbox.out("cksum d/*");
    for sets in [
        r#"{"data": []}"#,
        r#"{"results": [], "errors": []}"#,
        "set,deadend\nNULL,NULL\n",
        r#"{"name": "Not Found", "code": "0404"}"#,
        "set,deadend\nside,0001\ntop,0002\n",
    ] {
        sandbox.write("sets", sets);
        // A table that the first wrote would vouch for the same export in the second.
        for line in [build.trim_end_matches("--others delete"), build] {
            assert_eq!(sandbox.says(line, 1, "names none of the folder's tables"), "");
        }
        assert_eq!(sandbox.out("cksum d/*"), before);
    }
    for (sets, left) in [
        (r#"{"new": [], "front": []}"#, "front.lkt|new.lkt"),
        (r#"{"side": [], "NEW": []}"#, "NEW.lkt|side.lkt"),
    ] {
        sandbox.write("sets", sets);
        sandbox.out(build);
        assert_eq!(files(&sandbox), left);
    }
    sandbox.write("sets", r#"{"Side": []}"#);
    sandbox.out(&format!("{build} --match-names exact"));
    assert_eq!(files(&sandbox), "Side.lkt");
    sandbox.write("sets", r#"{"top": []}"#);
    sandbox.out(&format!("{}; {build}", build.replace("delete", "keep")));
    assert_eq!(files(&sandbox), "top.lkt");
    // A new folder has nothing to lose.
    sandbox.write("sets", r#"{"front": []}"#);
    assert_eq!(sandbox.out(&format!("rm -r d; {build}")), "d/front.lkt\n");
}

#[test]
fn a_set_can_be_renamed_to_an_alike_name() {
    let sandbox = with_folder(&["Annex 7,0001", "annex_7,0001"]);
    for (name, flag) in [("ANNEX 7", ""), ("annex-07", ""), ("Ännex 7", "--match-names loose")] {
        write_sets(&sandbox, &[&format!("{name},0002")]);
        sandbox.out(&format!("locktable build --sets sets --dir d --others delete {flag}"));
        assert_eq!(files(&sandbox), format!("{name}.lkt"));
        assert_eq!(sandbox.out("lockquery -t d/*.lkt 0002"), "-1\n");
    }
}

#[test]
fn a_table_that_is_written_during_the_build_is_not_deleted() {
    for sets in ["set,deadend\nfront,0001", r#"{"name": "front", "deadends": ["0001"]}"#] {
        let sandbox = with_folder(&["front,0002", "mended,0002", "rewritten,0002"]);
        sandbox.write("sets", sets);
        // Opening the pipe waits until the build has opened it too.
        sandbox.out(
            "touch -t 200001010000 d/*; mkfifo export
             locktable build --sets export --dir d --others delete &
             { for name in late rewritten; do locktable build -d 0001 -o d/$name.lkt; done; cat sets; } > export
             wait $!",
        );
        assert_eq!(files(&sandbox), "front.lkt|late.lkt|rewritten.lkt");
    }
}

#[test]
fn no_pipe_in_a_folder_is_opened() {
    let sandbox = with_folder(&["front,0001"]);
    write_orders(&sandbox, &["FRONT"]);
    sandbox
        .out("mkfifo d/._pipe.lkt d/pipe.lkt; locktable build --sets sets --dir d --others delete");
    assert_eq!(sandbox.out("lockquery --dir d --match-names loose < in"), "4\n");
    for line in ["locktable info d", "locktable verify d"] {
        assert!(sandbox.says(line, 1, "d/pipe.lkt is not a regular file").contains("front"));
    }
}

#[test]
fn a_set_s_table_outlives_the_one_that_it_links_to() {
    let sandbox = with_folder(&["old,0001"]);
    write_sets(&sandbox, &["new,0001"]);
    sandbox.out("ln -s old.lkt d/new.lkt; locktable build --sets sets --dir d --others delete");
    assert_eq!(files(&sandbox), "new.lkt");
    assert_eq!(sandbox.out("lockquery -t d/new.lkt 0002"), "4\n");
}

#[test]
fn a_link_gets_a_table_of_its_own_even_if_it_is_up_to_date() {
    let sandbox = with_folder(&["front,0001"]);
    write_sets(&sandbox, &["back,0001", "front,0009"]);
    sandbox
        .out("ln -s front.lkt d/back.lkt; RAYON_NUM_THREADS=1 locktable build --sets sets --dir d");
    write_orders(&sandbox, &["back", "front"]);
    assert_eq!(sandbox.out("lockquery --dir d < in"), "4\n2\n");
}
