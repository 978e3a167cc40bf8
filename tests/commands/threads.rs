//! Long files on any number of threads: the same output, messages and status, in the same order.

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

/// The output with the messages in their places, and last the exit status.
fn agreed(sandbox: &Sandbox, line: &str) -> String {
    let [one, others @ ..] = [
        "RAYON_NUM_THREADS=1",
        "RAYON_NUM_THREADS=2",
        "RAYON_NUM_THREADS=7",
        "RUST_MIN_STACK=1000000000000000",
    ]
    .map(|threads| sandbox.out(&format!("{threads} {line} 2>&1 && echo 0 || echo $?")));
    assert!(others.iter().all(|other| *other == one), "{line}");
    one
}

#[test]
fn errors_and_notes_keep_their_lines_and_their_places() {
    let sandbox = Sandbox::new();
    let moves = Plain::example().solve();
    for (header, pattern) in
        [("", "$"), ("id,target\n", "\"a\n7,0001\",$"), ("", "{\"target\":\"$\"}")]
    {
        let mut random = fastrand::Rng::with_seed(0);
        let mut text = header.to_owned();
        let mut expected = String::new();
        let mut line = 1 + header.lines().count();
        for _ in 0..250_000 {
            if random.u32(..40_000) == 0 {
                text += &pattern.replace('$', "02x2");
                expected += &format!(
                    "lockquery: error: in:{line}: \"02x2\" is not a code of 4 digits\nerror\n"
                );
            } else {
                let code = random.usize(..10_000);
                text += &pattern.replace('$', &format!("{code:04}"));
                expected += &answers([moves[code]]);
            }
            text.push('\n');
            line += pattern.lines().count();
        }
        sandbox.write("in", text);
        let query = "lockquery --builtin example --targets in";
        assert!(agreed(&sandbox, &format!("{query} --keep-going")) == expected.clone() + "1\n");
        let (to_first_error, _) = expected.split_once("error\n").unwrap();
        assert!(agreed(&sandbox, query) == format!("{to_first_error}1\n"));
    }
}

#[test]
fn the_routes_of_a_live_search_do_not_depend_on_the_threads() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(0);
    // Each set comes up in a block of its own, and is still being searched in the next ones.
    let row = |at: usize| {
        format!(
            "s{},{:06},{}\n",
            at / 20_000 + random.usize(..2),
            random.u32(..1000),
            "x".repeat(10)
        )
    };
    sandbox.write("in", "set,target,note\n".to_owned() + &(0..80_000).map(row).collect::<String>());
    sandbox.write("sets", "set,deadend\ns0,000001\ns1,000010\ns2,000009\ns3,000090\ns4,\n");
    for source in ["--sets sets", "--dir none --sets sets", "-d 000001"] {
        let output =
            agreed(&sandbox, &format!("lockquery {source} --wheels 6 --route --targets in"));
        assert!(output.lines().count() > 80_000 && output.ends_with("\n0\n"));
    }
}

#[test]
fn the_note_on_a_live_search_comes_before_the_first_case_that_needs_it() {
    let sandbox = Sandbox::new();
    let case = |deadends: &str| format!("{{\"deadends\":[{deadends}],\"target\":\"0002\"}}\n");
    sandbox.write("in", case("").repeat(30_000) + &(case("\"0001\"") + &case("")).repeat(15_000));
    let output = agreed(&sandbox, "lockquery --builtin open --cases in");
    let (before, after) = output.split_once("lockquery: note:").unwrap();
    assert!(before == "2\n".repeat(30_000));
    assert!(after.split_once('\n').unwrap().1 == "4\n2\n".repeat(15_000) + "0\n");
    assert!(
        agreed(&sandbox, "lockquery --builtin open --cases in --no-fallback").ends_with("\n3\n")
    );
}

#[test]
fn a_file_as_standard_input_is_read_from_where_it_stands_to_its_end() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "0009\n".to_owned() + &"0202\n".repeat(300_000));
    assert_eq!(sandbox.out("{ lockquery --builtin open | uniq; cat; } < in"), "1\n4\n");
    assert_eq!(sandbox.out("{ read -r _; lockquery --builtin open | uniq; } < in"), "4\n");
}

#[test]
fn notes_and_errors_come_in_the_order_of_their_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("sets", "set,deadend\na,0001\n");
    for above in [0, 200_000] {
        let rows = "a,x,\ngone,0202,\n\na,y,\na,0202,\"\na,0009,\"\ngone,0202,\n";
        sandbox.write("in", format!("set,target,note\n{}{rows}", "a,0202,\n".repeat(above)));
        let expected: String =
            [2, 3, 4, 5, 6, 8].map(|line| format!("{}\n", above + line)).concat();
        for input in ["lockquery --targets in", "cat in | lockquery"] {
            let line = format!("{input} --sets sets --keep-going 2>&1 > /dev/null | cut -d: -f4");
            assert_eq!(sandbox.says(&line, 1, ""), expected);
        }
    }
}

#[test]
fn routes_that_are_kept_are_those_that_are_walked() {
    let sandbox = Sandbox::new();
    let rows: Vec<String> = (0..10_000).map(|code| format!("{code},{code:04}\n")).collect();
    sandbox.write("once", format!("id,target\n{}", rows.concat()));
    sandbox.write("thrice", format!("id,target\n{}", rows.concat().repeat(3)));
    // Not all routes of the maze have room.
    for flags in ["example --append m", "example --format jsonl", "maze"] {
        let query = format!("RAYON_NUM_THREADS=1 lockquery --route --builtin {flags} --targets");
        let walked = sandbox.out(&format!("{query} once | tail -n 10000 | cksum"));
        assert_eq!(sandbox.out(&format!("{query} thrice | tail -n 10000 | cksum")), walked);
    }
}

#[test]
fn a_file_that_is_cut_short_while_it_is_read_is_an_error() {
    let sandbox = Sandbox::new();
    let utf16: Vec<u8> = "0202\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (opening, line, threads) in
        [(&b""[..], &b"0202\n"[..], 1), (b"", b"0202\n", 3), (b"\xff\xfe", &utf16, 1)]
    {
        sandbox.write("in", [opening, &line.repeat(2_000_000)].concat());
        // The answers wait for a reader, so the file is cut long before its end is read.
        let line = format!(
            "RAYON_NUM_THREADS={threads} lockquery --builtin open --targets in | {{ read -r _; truncate -s 5000002 in; uniq; }}"
        );
        assert_eq!(sandbox.says(&line, 1, "cut short"), "4\n");
    }
}

#[test]
fn a_long_file_of_sets_gives_each_set_all_of_its_rows() {
    let sandbox = Sandbox::new();
    // Each set has a wall at either side of its start, and those are the file's first and last rows.
    let walls = |code: &str| String::from_iter((0..300).map(|set| format!("s{set},{code},\n")));
    let cell = |row| if row % 7 < 5 { "5555" } else { "5555;5556" };
    let far = String::from_iter((0..200_000).map(|row| format!("s{},{},\n", row % 300, cell(row))));
    let sets = format!("set,deadend,start\n{}{far}s7,\"0010, 0090\",0000\n{far}", walls("0001"));
    sandbox.write("in", "set,target\ns0,0002\ns299,0008\ns7,0020\ns8,0020\n");
    let query = "lockquery --sets sets --start-column start --targets in";

    sandbox.write("sets", format!("{sets}{}", walls("0009")));
    assert_eq!(agreed(&sandbox, query), "4\n4\n4\n2\n0\n");
    for (row, message) in
        [("s7,5555,0003", "error: sets:400303: "), ("S7,5555,", "error: sets:400303: ")]
    {
        sandbox.write("sets", format!("{sets}{row}\n{far}"));
        assert!(agreed(&sandbox, query).contains(message), "{row}");
    }
}
