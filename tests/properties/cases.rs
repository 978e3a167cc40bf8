//! The rules for pasted cases, case by case.

use crate::invariants::{Cut, read_cases};

/// Each case as `deadends>target`, and each error in angle brackets.
fn read(text: &str) -> String {
    let cases = read_cases(text.as_bytes(), false);
    assert_eq!(read_cases(Cut::new(text.as_bytes(), 1), false), cases, "{text:?}");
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
