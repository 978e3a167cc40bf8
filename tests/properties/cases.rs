//! The rules for pasted cases, case by case.

use locktable::cli::input::Rules;

use crate::invariants::{Cut, read_cases};

/// Each case as `deadends>target`, and each error in angle brackets.
fn read(text: &str) -> String {
    read_by(text, Rules::bare(4, false))
}

fn read_by(text: &str, rules: Rules<'_>) -> String {
    let cases = read_cases(text.as_bytes(), rules);
    if text.len() < 1000 {
        assert_eq!(read_cases(Cut::new(text.as_bytes(), 1), rules), cases, "{text:?}");
    }
    let shown = cases.0.into_iter().map(|case| match case {
        Ok(case) => format!("{:?}>{} ", case.set.deadends, case.target.index()),
        Err(error) => format!("<{error}>"),
    });
    shown.collect()
}

#[test]
#[rustfmt::skip]
fn statements_in_any_language_and_in_html() {
    let faults: Vec<_> = [
        r#"String[] deadends2 = new String[]{"0201", "0101"}; String target2 = "0202";"#,
        r#"var one = lock{deadends: []string{"0201", "0101"}, target: "0202"}"#,
        "let deadends = strings![\"0201\", \"0101\"];\nlet target = \"0202\".to_string();",
        "const deadends: string[] = ['0201', '0101'];\nconst target: string = '0202';",
        "deadends: List[str] = [\"0201\", // 0300\n \"0101\"]\ntarget: str = \"0202\"",
        "string deadends[] = {\"0201\", \"0101\"}, target = \"0202\";",
        "$case = ['deadends' => ['0201', '0101'], 'target' => '0202'];",
        "deadends: 0201, 0101\ntarget: 0202\nIt passes the deadend: 0102.",
        "- deadends = [0201, 0101]\n- target = 0202\n- start = [0, 0, 0, 0]",
        "deadends = [0201, 0101], path = [0000, 1000], target = 0202, start = 0",
        "<pre>\n<b>Given:</b> deadends = [&quot;0201&quot;,&quot;0101&quot;], target&nbsp;= &#34;0202&#34;</pre>",
        "<p><a href=\"//x\"\n target=\"_blank\">Lock</a></p><ol start=\"2\"><li><code>deadends</code> = [<i>\"0201\"</i>, \"0101\"]<br/>target = \"0202\"",
        "for (i = 0; i<n; i++) see https://x deadends = [0201, 0101], target = 0202; if (a>b)",
        "deadends = [0201, 0101]\nfar = {target: 0}\ntarget = 0202\nfunc f(deadends: [String], target: String)\ndeadends = set(deadends)",
        "<!-- deadends = [0300], target = 0009 -->deadends = [0201, 0101], target = 0202",
        "deadends = [0201, 0101], target = 0202\nSet<String> deadends = new HashSet<>();\ndeadends := map[string]bool{}",
        "// deadends = [0300]\ndeadends = [0201, 0101] // target = 0300\ntarget = 0202",
        "// deadends = [0300], target = 0009\ndeadends = [0201, 0101], target = 0202",
        "// Input: deadends = [0201, 0101]\n// target = 0202\nfn open_lock(deadends: Vec<String>) {}",
        r#"{"deadends": ["\u0030201", "0101"], "t\u0061rget": "0\u003202"}"#,
    ].into_iter().map(|text| (text, read(text))).filter(|(_, found)| found != "[201, 101]>202 ").collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[rustfmt::skip]
fn a_doubt_is_an_error() {
    let faults: Vec<_> = [
        ("deadends = [0201] + more\ntarget = 0202", "operator"),
        ("deadends = [0201]\ndeadends += [0101]\ntarget = 0202", "operator"),
        ("deadends = more + [0201]\ntarget = 0202", "no deadends"),
        ("deadends = [0201]\n[0101]\ntarget = 0202", "a second list"),
        ("deadends: 0201, oops, 0101\ntarget: 0202", "\"oops\" is not a code"),
        ("deadends = [0201], target = \"202\"", "--pad"),
        ("deadends = [0201], targets = [0202, 0009]", "no target"),
        ("deadends = [0201], start = 2, target = 0202", "another start"),
        ("deadends = [0201], Start2: \"0 0 0 2\", target = 0202", "another start"),
        ("deadends = [0201], start = [0, 0, 0, 2], target = 0202", "another start"),
        ("deadends = [0201], start = \"00x2\", target = 0202", "another start"),
    ].into_iter().map(|(text, error)| (text, error, read(text))).filter(|(_, error, found)| !found.starts_with('<') || !found.contains(error)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_second_list_is_an_error_on_two_wheels_too() {
    let found = read_by("deadends = [01]\n[10]\ntarget = 02\n", Rules::bare(2, false));
    assert!(found.starts_with("<cases:2: a second list"), "{found}");
}

#[test]
#[rustfmt::skip]
fn parts_of_two_cases_are_never_paired() {
    for target in ["\"0002\"", "\"00x2\"", "2"] {
        for pattern in ["T\nD\n", "T\nD\n\n", "T, D\n", "T D ", "T\nexpected = 6\nD\n", "T\nB\n\n", "// T\n// D\n"] {
            let case = pattern
                .replace('T', &format!("target = {target}"))
                .replace('D', "deadends = [0001]")
                .replace('B', "deadends: 0001");
            let (cases, _) = read_cases(case.repeat(3).as_bytes(), Rules::bare(4, true));
            assert!((2..=3).contains(&cases.len()) && cases.iter().all(Result::is_err), "{case:?}: {cases:?}");
        }
    }
}

#[test]
fn a_case_that_lacks_its_deadends_spoils_no_case_that_stands_apart() {
    for next in ["\ndeadends = [0001], target = 0002", "\n\ndeadends = [0001]\ntarget = 0002"] {
        let found = read(&format!("target = 0009{next}"));
        assert_eq!(found, "<cases:1: this target has no deadends before it>[1]>2 ");
    }
}

#[test]
#[rustfmt::skip]
fn messages_name_the_line_and_the_cause() {
    for (text, message) in [
        ("{\"deadends\": [],\n \"target\": 02x}", "<cases:2: bad JSON at column 13: invalid number>"),
        ("\n{\"target\": \"0202\"}", "<cases:2: the object has no \"deadends\">"),
        ("{\"deadends\": null, \"target\": \"0202\"}", "<cases:1: the object has no \"deadends\">"),
        ("{\"deadends\": [], \"deadends\": [\"0001\"]}", r#"<cases:1: "{\"deadends\": [], \"deadends\": [\"0001\"]}" names two columns or keys that could hold the same thing; rename one of them>"#),
        ("[{\"deadends\": [], \"target\": \"0202\"}", "[]>202 <cases:1: the text is cut short: it has no closing ]>"),
        ("[{\"deadends\": [], \"target\": \"0202\"},\n7]", "[]>202 <cases:2: \"7]\" is not a JSON object>"),
        ("[\"0001\"]\n\"0002\"\n\"0003\"", "[1]>2 <cases:3: \"0003\" stands where a list of deadends should begin>"),
    ] {
        assert_eq!(read(text), message);
    }
}

#[test]
fn cases_in_comments_get_a_note_or_have_a_limit() {
    let commented = "// deadends = [0001], target = 0002\n";
    let plain = "deadends = [0003], target = 0004\n";
    for text in [format!("{commented}{plain}"), format!("{plain}{commented}")] {
        let (cases, notes) = read_cases(text.as_bytes(), Rules::bare(4, false));
        assert_eq!(cases.len(), 1);
        assert_eq!(notes, ["cases: skipped a case that stands in a // comment"]);
    }
    assert_eq!(read(&commented.repeat(100_000)), "[1]>2 ".repeat(100_000));
    assert!(read(&commented.repeat(100_001)).starts_with("<cases: more cases than the limit"));
    assert_eq!(read(&(commented.repeat(100_001) + plain)), "[3]>4 ");
}

/// The fast path takes the first array in an object, and must notice when that is not the deadends.
#[test]
fn the_deadends_of_an_object_are_those_that_a_json_parser_finds() {
    let decoys = [
        r#""old": ["0300", "0400"]"#,
        r#""more": {"deadends": ["0300","0400"]}"#,
        r#""lists": [["0300", "0400"]]"#,
        r#""note": "[0300]""#,
        r#""id": 0"#,
    ];
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let deadends: Vec<u32> = (0..random.usize(..40)).map(|_| random.u32(..10_000)).collect();
        let gap = random.choice([",", ", ", " ,"]).unwrap();
        let codes: Vec<String> = deadends.iter().map(|index| format!("\"{index:04}\"")).collect();
        // A lone code is as short as the 0 that the fast path puts in the place of its array.
        let value = match seed % 5 {
            0 => "0".to_owned(),
            _ => format!("[{}]", codes.join(gap)),
        };
        let mut members = vec![format!("\"deadends\": {value}"), r#""target": "0202""#.to_owned()];
        members.extend(decoys.iter().filter(|_| random.bool()).map(|decoy| decoy.to_string()));
        random.shuffle(&mut members);

        let text = format!("{{{}}}", members.join(", "));
        let expected = if value == "0" { vec![0] } else { deadends };
        assert_eq!(read_by(&text, Rules::bare(4, true)), format!("{expected:?}>202 "), "{text}");
    }
}
