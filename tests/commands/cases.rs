//! Whole problems.

use serde_json::json;

use crate::inputs::samples;
use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

#[test]
fn every_form_gives_the_same_answers() {
    let sandbox = Sandbox::new();
    for path in samples("cases") {
        assert_eq!(sandbox.out(&format!("lockquery --cases {path}")), "6\n1\n-1\n", "{path}");
    }
}

#[test]
fn cases_have_their_own_starts() {
    let (mut lines, mut uva, mut moves) = (String::new(), String::from("20\n"), Vec::new());
    for seed in 0..20 {
        let (plain, target) = (Plain::random(4, 4 * seed, seed.into()), 499 * seed);
        let deadends: Vec<String> = plain.deadends.iter().map(|&code| plain.text(code)).collect();
        let (start, target_text) = (plain.text(plain.start), plain.text(target));
        lines +=
            &format!("{}\n", json!({"start": start, "target": target_text, "deadends": deadends}));
        let spaced =
            |code: &String| code.chars().flat_map(|digit| [digit, ' ']).collect::<String>() + "\n";
        uva += &format!("\n{}{}{}\n", spaced(&start), spaced(&target_text), deadends.len());
        uva.extend(deadends.iter().map(spaced));
        moves.push(plain.solve()[target as usize]);
    }
    let sandbox = Sandbox::new();
    for text in [lines, uva] {
        sandbox.write("cases", text);
        assert_eq!(sandbox.out("lockquery --cases cases"), answers(moves.clone()));
    }
}

#[test]
fn what_is_not_part_of_a_case_is_ignored() {
    let sandbox = Sandbox::new();
    for text in [
        "1. A lock\nIf target == \"0000\", stop; deadends.length > 0.\nCase #1: deadends = [\"0001\"], target = \"0002\".",
        "def solve(deadends: list[str], target: str): ...\n**deadends:** [0001]\n**target:** 0002",
        "### deadends = [\"0001\"], target = \"0002\"",
        r#"{"meta": {"target": "0009", "note": "}\" ["}, "deadends": ["0001"], "target": "0002", "start": null}"#,
        "{\n  \"deadends\": [\n    \"0001\"\n  ],\n  \"target\": \"0002\"\n}\n",
    ] {
        sandbox.write("cases", text);
        assert_eq!(sandbox.out("lockquery --cases cases"), "4\n", "{text}");
    }
}

#[test]
fn a_broken_case_is_named() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("{\"deadends\":[\"8888\"]}", "cases:1: the object has no \"target\""),
        ("\n{\"target\":\"8888\"}", "cases:2: the object has no \"deadends\""),
        (
            "{\"deadends\":[],\"deadends\":[\"0001\"],\"target\":\"0002\"}",
            "names two columns or keys",
        ),
        (
            "[{\"target\":\"0002\",\n\"deadends\":[\n201]}]",
            "cases:3: \"201\" is not a code of 4 digits; use --pad",
        ),
        ("{\"deadends\":[],\"target\":\"0002 0003\"}", "is not one code"),
        ("[{\"deadends\":[],\"target\":\"0002\"}", "no closing ]"),
        (
            "deadends = [\"0001\"]\ndeadends = [], target = \"0009\"",
            "cases:1: these deadends have no target",
        ),
        ("target = \"0009\"", "no deadends"),
        ("deadends = [\"0003\"] + [\"0001\"], target = \"0002\"", "operator"),
        ("deadends = [], start = \"1111\", target = \"0009\"", "another start"),
        ("[\"0001\"]\n", "no target"),
        ("2\n\n0 0 0 0\n0 0 0 9\n0\n", "ends before a digit of the start"),
        ("1\n0 0 0 0\n0 0 0 9\n0\n1 1 1 1\n", "cases:5: \"1\" is not the end"),
        ("1\n0 0 0 0\n0 0 9\n1\n1 1 1 1\n", "cases:3:"),
        ("0201\n0101\n", "UVa"),
        ("Nothing to see.", "found no case"),
    ] {
        sandbox.write("cases", text);
        sandbox.says("lockquery --cases cases", 1, message);
    }
}

#[test]
fn keep_going_keeps_the_place_of_a_broken_case() {
    let sandbox = Sandbox::new();
    for text in [
        "{\"deadends\":[],\"target\":\"0001\"}\n{\"deadends\":[\"00\n{\"deadends\":[],\"target\":\"0002\"}",
        "deadends = [], target = 0001 deadends = [00x1, 0], target = 0005 deadends = [], target = 0002",
        "[]\n0001\n[\"0003\"]\n[]\n0002",
    ] {
        sandbox.write("cases", text);
        assert_eq!(
            sandbox.says("lockquery --keep-going --cases cases", 1, "error: cases:"),
            "1\nerror\n2\n"
        );
    }
}

#[test]
fn a_conversation_uses_the_table_where_it_fits() {
    let sandbox = Sandbox::with(&Plain::usual([1]));
    let mut talk = sandbox.talk("lockquery -t t.lkt --format jsonl --cases -");
    for (deadend, end) in
        [("0001", "4,\"source\":\"table\"}"), ("0009", "2,\"source\":\"search\"}")]
    {
        assert!(
            talk.say(&json!({"deadends": [deadend], "target": "0002"}).to_string())
                .unwrap()
                .ends_with(end)
        );
    }
    sandbox.says("echo '[] 0002' | lockquery -t t.lkt --no-fallback --cases -", 3, "another lock");
}

#[test]
fn cases_with_one_lock_open_its_table_once() {
    let sandbox = Sandbox::new();
    let path = sandbox.out("locktable build -d 0001,0003 --store s");
    let mut talk = sandbox.talk("lockquery --store s --no-fallback --cases -");
    let mut ask = |deadends| talk.say(&json!({"deadends": deadends, "target": "0002"}).to_string());
    assert_eq!(ask("0001 0003").as_deref(), Some("4"));
    sandbox.out(&format!("rm {path}"));
    assert_eq!(ask("0003 0001 0003").as_deref(), Some("4"));
    assert_eq!(ask("0001 0002 0003"), None);
}

#[test]
fn a_long_file_of_cases_keeps_its_order_and_its_lines() {
    let locks: Vec<_> =
        (0..7).map(|seed| Plain::random(4, 30, seed)).map(|plain| (plain.solve(), plain)).collect();
    let (mut text, mut expected) = (String::new(), String::new());
    for number in 0..400 {
        let ((moves, plain), target) = (&locks[number / 3 % 7], number * 23);
        let deadends = plain.lines(plain.deadends.iter().copied()).replace('\n', " ");
        text += &format!(
            "{}\n",
            json!({"deadends": deadends, "start": plain.text(plain.start), "target": plain.text(target as u32)})
        );
        expected += &answers([moves[target]]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("cases", format!("{text}{{}}\n{text}"));
    assert!(sandbox.says("lockquery --cases cases", 1, "cases:401: ") == expected);
    assert!(
        sandbox.says("lockquery --keep-going --cases cases", 1, "cases:401: ")
            == format!("{expected}error\n{expected}")
    );
}
