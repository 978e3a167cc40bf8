//! The rules for lists, case by case.

use locktable::cli::input::{Comments, NamesFound, Origin, Rules, Subject};
use locktable::cli::shared::Matching;

use crate::invariants::{Cut, read_list};

pub const DEADENDS: Rules<'_> = Rules {
    subject: Subject::OneLock,
    origin: Origin::File,
    wheels: 4,
    start: 0,
    pad: false,
    comments: Comments::Likely,
    trust_quotes: false,
    ignored: &[],
    columns: &[],
    set_columns: &[],
    matching: Matching::Strict,
    start_column: None,
    gives_both: false,
    found_elsewhere: NamesFound::NONE,
    appended: &[],
};
pub const TARGETS: Rules<'_> = Rules { subject: Subject::Targets, ..DEADENDS };
const PIPE: Rules<'_> = Rules { origin: Origin::Conversation, ..TARGETS };
const ARGUMENT: Rules<'_> = Rules { origin: Origin::Argument, ..DEADENDS };
const PADDED: Rules<'_> = Rules { pad: true, ..DEADENDS };

/// The `rules` with these names given as `--column`.
pub fn with_columns(names: &[&str], rules: Rules<'static>) -> Rules<'static> {
    Rules { columns: Vec::from_iter(names.iter().map(|&name| name.to_owned())).leak(), ..rules }
}

fn new() -> Rules<'static> {
    with_columns(&["New"], DEADENDS)
}

/// The codes with a space after each and each error in angle brackets; and the notes.
pub fn read(text: &str, rules: Rules<'_>) -> (String, String) {
    let reading = read_list(text.as_bytes(), rules);
    if text.len() < 1000 {
        assert_eq!(read_list(Cut::new(text.as_bytes(), 1), rules), reading, "{text:?}");
    }
    let show = |code: Result<u32, String>| {
        code.map_or_else(|error| format!("<{error}>"), |index| format!("{index:04} "))
    };
    (reading.codes.into_iter().map(show).collect(), reading.notes.join("\n"))
}

/// Fails with all the rows that don't hold, not only the first.
pub fn assert_all<'a>(
    rows: impl IntoIterator<Item = (Rules<'a>, &'a str, &'a str)>,
    holds: impl Fn(&(String, String), &str) -> bool,
) {
    let faults: Vec<String> = rows
        .into_iter()
        .map(|(rules, text, expected)| (read(text, rules), text, expected))
        .filter(|(found, _, expected)| !holds(found, expected))
        .map(|(found, text, _)| format!("{text:?} gave {found:?}"))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[rustfmt::skip]
fn forms_that_give_the_codes_without_a_note() {
    let rows = [
        (DEADENDS, "0201# note\n0101"),
        (DEADENDS, "0201 // was 0300\n0101"),
        (DEADENDS, "•0201\n– 0101"),
        (DEADENDS, "\u{feff}0201\n\u{feff}0101\n"),
        (DEADENDS, "0201\u{2028}0101"),
        (DEADENDS, "#NUMBERS\n0201 #N\n#2024/01\n0101"),
        (DEADENDS, "0201,,\n0101,,\n"),
        (DEADENDS, "Deadends\n\n0201\n0101\n\n"),
        (DEADENDS, "Deadends\n0201,0101"),
        (PADDED, "201,101"),
        (PADDED, "[201, \"101\"]"),
        (with_columns(&["0"], PADDED), ",0\n0,201\n1,101"),
        (with_columns(&["0"], PADDED), "0\n201\n101"),
        (ARGUMENT, "deadends: 0201 0101"),

        (DEADENDS, "#,code\n1001,0201\n1002,0101"),
        (DEADENDS, ",code\n0,0201\n1,=\"0101\""),
        (DEADENDS, "\tcode\n1001\t0201\n1002\t0101"),
        (DEADENDS, "target,deadend\n0202,0201\n,0101"),
        (DEADENDS, "Deadends\n\nid,code\n1001,0201\n1002,0101\n,\n"),
        (DEADENDS, "deadend,\"Ticket\nnumber\"\n0201,1001\n0101,1002\n"),
        (DEADENDS, "\"Ticket\r\n1234\";deadend;x\r\n1001;0201;\r\n1002;0101;\r\n"),
        (DEADENDS, "id,Note [2024],deadend\n1,see [1234],0201\n2,\"[\"\"0300\"\"]\",0101"),
        (DEADENDS, "id,deadend,1001\n1,0201,0300\n2,0101,0300"),
        (DEADENDS, "2023,2024,code,x,y\n1,2,0201\n3,4,0101"),
        (Rules { gives_both: true, ..TARGETS }, "deadend,target\n0202,0201\n0303,0101"),
        (TARGETS, "start,target,started\n09:30,0201,2026-05-01\n,0101,12 May"),
        (PADDED, "deadend\n201,101\n"),
        (PADDED, "deadend\n201 101\n"),
        (DEADENDS, "deadends:\n  - 0201\n  - 0101\nstart: 0000\n"),
        (DEADENDS, "deadends = [0201, 0101]\nstart: 09:30\nstart: 2026-05-01"),
        (new(), "code;new\n0300;0201\n0400;0101"),
        (new(), "old   new\n0300  0201\n0400  0101"),
        (PIPE, "sep=;\nid;target\n1001;0201\n1002;0101"),
        (PIPE, "\"Ticket\nnumber\",target\n1001,0201\n1002,0101"),

        (DEADENDS, r#"[{"id": 3001, "code": "0201"}, {"id": 3002, "code": "0101"}]"#),
        (DEADENDS, "{\"id\":1,\"Code\":\"0201\",\"years\":[2024]}\n{\"Code\":\"\\u0030101\"}"),
        (new(), "[\n {\n  \"new\": \"0201\",\n  \"code\": \"0300\"\n },\n {\n  \"n\\u0065w\": \"0101\"\n }\n]\n"),
        (PIPE, "{\"id\":1001,\"target\":\"0201\"}\n{\"id\":1002,\"target\":\"0101\"}\n"),
        (PADDED, "{\"deadend\": 201}\n{\"deadend\": 101}"),
        (DEADENDS, r#"["\u0030201", "0101"]"#),
        (DEADENDS, r#"{"name":"lock #3 of 2024 here","url":"https://x","tags":[],"deadends":["0201","0101"],"note":"at 0300 or so"}"#),
        (DEADENDS, "{\n\"id\":1752,\n\"date\": \"2024-01-03 12:00:00\",\n\"deadends\":\n[\"0201\",\"0101\"]}"),
        (PIPE, "{\n\"targets\": [\n\"0201\",\n\"0101\"]}"),

        (DEADENDS, "deadends: 0201, 0101\n"),
        (DEADENDS, "Dead ends = 0201\n\n0101\ntarget = 0202"),
        (DEADENDS, "target: 0202\ndeadends2: \"0201\", \"0101\""),
        (DEADENDS, "Jammed codes: 0201, 0101"),
        (DEADENDS, "deadends:\n  - \"0201\"\n  - \"0101\"\ntargets:\n  - 0202\n  - 0009"),
        (with_columns(&["start"], DEADENDS), "{\"start\":\"0201\"}\n{\"start\":\"0101\"}"),
        (new(), "new: 0201, 0101"),
        (with_columns(&["x", "new", "old"], DEADENDS), "old,new,code\n0300,0201,0300\n0400,0101,0400"),
        (with_columns(&["new", "old"], DEADENDS), "{\"old\":\"0201\",\"code\":1}\n{\"old\":\"0101\"}"),
        (DEADENDS, "deadends =\n[\"0201\",\n\"0101\"]"),
        (DEADENDS, "deadends = ('0201', '0101')"),
        (DEADENDS, "deadends = [0201, 0101]\nassert solve(deadends) == 6"),
        (DEADENDS, "Jammed codes\r[0201 0101]\r"),
        (DEADENDS, "deadends=(0201 0101)"),
        (DEADENDS, "deadends, n = [\"0201\", \"0101\"], \"two\""),
        (DEADENDS, "let d = [\"0201\".into(), \"0101\".to_owned()].map(String::from);"),
        (DEADENDS, "let deadends = Vec::from([\"0201\", \"0101\"]);"),
        (DEADENDS, "var deadends = List.of(\"0201\", \"0101\");"),
        (DEADENDS, "deadends := []string{\"0201\", \"0101\"}"),
        (DEADENDS, "deadends := [2]string{\"0201\", \"0101\"}"),
        (DEADENDS, "string deadends[1000] = {\"0201\", \"0101\"};"),
        (DEADENDS, "{\"items\": [\n{\"id\": 1},\n],\n\"deadends\": [\"0201\", \"0101\",]}"),
        (DEADENDS, "name,deadend\n\"Big\" door,0201\n\"two\nlines\" ,0101\n"),
        (DEADENDS, "string deadends[2] = {\"0201\", \"0101\"};"),
        (DEADENDS, "const D: [&str; 2] = [\"0201\", \"0101\"];"),
        (DEADENDS, "val REFUSED = listOf(\n    \"0201\", // seen in 2019\n    \"0101\"\n)\n"),
        (DEADENDS, "// deadends = [\"0300\"]\ndeadends = [\"0201\", \"0101\"]"),
        (DEADENDS, "Example 1:\nInput: deadends = [\"0201\",\"0101\"], target = \"0202\"\nOutput: -1"),
        (DEADENDS, "| deadends = [\"0201\",\"0101\"] | target = \"0202\" |"),
        (DEADENDS, "target = \"0202\"\ndeadends = [\"0201\", # was 0300\n\"0101\"]"),
    ];
    assert_all(rows.map(|(rules, text)| (rules, text, "")), |(codes, notes), _| codes == "0201 0101 " && notes.is_empty());
}

#[test]
#[rustfmt::skip]
fn forms_that_give_the_codes_with_a_note() {
    assert_all([
        (DEADENDS, "```text\n0201\n0101\n```", "list:1: skipped the title"),
        (DEADENDS, "Audit (2024)\n\n0201\n0101", "title"),
        (DEADENDS, "Audit [2024]\n\n0201\n0101", "title"),
        (DEADENDS, "2024 Q3 audit\n\n0201\n0101", "title"),
        (DEADENDS, "Year: 2024\nDeadends: 2\n\n0201\n0101", "and 1 more"),
        (DEADENDS, "Start: 12 May, start 09:30, start 2024\n\n0201\n0101", "title"),
        (DEADENDS, "Start: 0000\n\n0201\n0101", "title"),
        (DEADENDS, "See [0201, 0101]", "it has no label"),
        (DEADENDS, "Export\n\n[{\"code\":\"0201\"},{\"code\":\"0101\"}]", "title"),
        (DEADENDS, "Jammed codes\n0201，0101", "title"),
        (DEADENDS, "Report no. 4711\n\n0201\n0101", "title"),
        (DEADENDS, "Exported 2024-01-03 12:00\n\n0201\n0101", "title"),
        (DEADENDS, "Jammed codes\n\n0201 0101", "title"),
        (DEADENDS, "Jammed codes\n- 0201\n- 0101", "title"),
        (DEADENDS, "Jammed,,\n0201,,\n0101,,", "title"),
        (DEADENDS, "Deadends\n--------\n0201\n0101", "title"),
        (DEADENDS, "Locker [1234]\n\n\"id\",\"deadend\"\n\"1\",\"0201\"\n\"2\",\"0101\"\n", "title"),
        (DEADENDS, "\"Audit of\n2024\",\n,\nid,code\n1,0201\n2,0101", "title"),
        (DEADENDS, "Audit 2024,,\n,,\nid,Dead ends,note\n1001,0201,\"two\nlines, 0300\"\n# was 0400\n\n1002, 0101", "list:6: skipped this row"),
        (DEADENDS, "id,code\n#N/A,0201\n#it's,\"odd\n\"#2\",0101\n#", "list:3: skipped this row"),
        (TARGETS, "id,owner,target\r\n1,east,0201\r\n,,\r\n3,west,0101\r\n", "list:3: skipped this row"),
        (TARGETS, "target\n0201\n\"\"\n0101\n", "list:3: skipped this row"),
        (TARGETS, "0201\n\"\"\n0101\n", "list:2: skipped this row"),
        (TARGETS, "target\n0201\n#NV\n0101\n", "list:3: skipped this row"),
        (PIPE, "target\n\n0201\n0101\n", "list:2: skipped this row"),
        (DEADENDS, "code,id\n0201,1\n0101,2\n# 0300,3", "list:4: skipped this row"),
        (DEADENDS, "code\n#0300\n0201\n0101", "list:2: skipped this row"),
        (TARGETS, "target\n0201\n0101\n#0300\n", "list:4: skipped this row"),
        (DEADENDS, "id,code\n1,0201\n# say,\"no\n2,0101\n#it's,\"odd", "list:3: skipped this row"),
        (DEADENDS, "Ticket: 4711\n\n0201\n0101", "the title \"Ticket: 4711\""),
        (DEADENDS, "Room: 1204, year: 2024\nid,deadend\n1,0201\n2,0101", "title"),
        (DEADENDS, "id: 1752\nname, code\ndeadends = [0201, 0101]", "title"),
        (DEADENDS, "Ticket: 4711\ndeadend\n0201\n0101", "title"),
        (DEADENDS, r#"{"years": [2024], "deadends": ["0201", "0101"], "old": ["1300"]}"#, "skipped codes"),
        (DEADENDS, r#"{"code": 200, "data": ["0201", "0101"]}"#, "skipped codes"),
        (DEADENDS, "Audit [2024]\ndeadends = [0201, 0101]", "skipped codes"),
        (DEADENDS, "[\"0201\", \"0101\"]\n\"0202\"\n", "list:2: skipped codes"),
        (TARGETS, "codes = [\"0300\"]\ntargets = [\"0201\", \"0101\"]", "skipped codes"),
        (new(), r#"{"codes": ["1300"], "new": ["0201", "0101"]}"#, "skipped codes"),
    ], |(codes, notes), note| codes == "0201 0101 " && notes.contains(note));
}

#[test]
#[rustfmt::skip]
fn what_has_two_readings_is_an_error_that_names_the_way_out() {
    assert_all([
        (DEADENDS, "# code year\n0201 0101\n", "use --no-comments"),
        (DEADENDS, "# code,year\n0201,0101\n", "use --no-comments"),
        (DEADENDS, "id,code\n#1,300\n2,0201\n", "<list:2: this line begins with #"),
        (DEADENDS, "id,code,note\n1,0201,\n#old,,\"since\nMay,2024,see\"\n", "<list:3: this line begins with #"),
        (DEADENDS, "jammed = [0201, 0101]\ndeadends = load()", "<list:2: no codes are written after this label"),
        (DEADENDS, "id,target\n1,0201\n", "<list:1: these codes are named as targets"),
        (DEADENDS, "targets = [0201, 0101]", "<list:1: these codes are named as targets"),
        (TARGETS, "{\"deadend\":\"0201\"}\n{\"target\":\"0101\"}", "<list:1: these codes are named as deadends"),
        (PADDED, "0\n201", "--column 0"),
        (PADDED, "0,1\n201,7", "--column 0"),
        (PADDED, "1,212", "could be one number"),
        (PADDED, "deadend\n201,5", "could be one number"),
        (Rules { pad: true, ..PIPE }, "9 202\n", "could be one number"),

        (DEADENDS, "deadends: 0201\nstart: 0003", "<list:2: \"0003\" is another start than 0000"),
        (DEADENDS, "start = [0, 0, 0, 3]\ndeadends = [0201]", "<list:1: \"0003\" is another start"),
        (DEADENDS, "Start: 0003\n\n0201\n", "<list:1: \"0003\" is another start"),
        (DEADENDS, "Start: 3\nid,deadend\n1,0201\n", "<list:1: \"3\" is another start"),
        (DEADENDS, "Start,0003,by me\nid,deadend\n1,0201\n", "<list:1: \"0003\" is another start"),
        (DEADENDS, r#"{"deadends": ["0201"], start: "0003"}"#, "is another start"),
        (DEADENDS, "{'deadends': ['0201'], 'start_code': '0003'}", "give the start with --start"),
        (DEADENDS, r#"{meta: {start: "0003"}, deadends: ["0201"]}"#, "is another start"),

        (TARGETS, "Start,target\n,0201\n202,0101", "0201 <list:3: \"202\" stands under \"Start\""),
        (TARGETS, "deadends,target\n\"['0001', '0009']\",0201", "stands under \"deadends\""),
        (TARGETS, "{\"target\":\"0201\"}\n{\"target\":\"0101\",\"start\":101.0}", "0201 <list:2: \"101.0\" stands under"),
        (TARGETS, r#"{"deadends": ["0001"], "targets": ["0201"]}"#, "stands under \"deadends\""),
        (DEADENDS, r#"{"Start Position": "0003", "deadends": ["0201"]}"#, "--start-column"),
        (DEADENDS, r#"{"codes": ["0201"], "deadends_x": ["0003"]}"#, "stands under \"deadends_x\""),
        (new(), r#"{"deadends": ["0300"], "new": ["0201"]}"#, "stands under \"deadends\""),
        (DEADENDS, "Start: 1999\n\n0201\n", "<list:1: \"1999\" is another start"),
        (DEADENDS, "deadend,start,Start\n0201,,", "names two columns"),
    ], |(codes, _), error| codes.contains(error));
}

#[test]
fn a_count_through_every_code_has_no_header() {
    for wheels in [1, 2, 4, 5] {
        let count = 10_u32.pow(wheels as u32);
        let text = String::from_iter((0..count).map(|index| format!("{index}\r\n")));
        let reading = read_list(text.as_bytes(), Rules { wheels, ..PADDED });
        assert!(reading.codes.into_iter().eq((0..count).map(Ok)), "{wheels} wheels");
    }
}

#[test]
#[rustfmt::skip]
fn forms_that_are_empty() {
    let texts = [
        "", " \n", "# none", "[]", "[ ]", "deadend\n", "id,code\n", "deadends:\n", "Audit [2024]\n\ndeadend\n", "deadends = vec![];", "{\"deadends\": []}",
        "{\"years\": [2024], \"deadends\": []}", "String[] deadends = new String[]{};", "deadends := []string{}",
    ];
    assert_all(texts.map(|text| (DEADENDS, text, "")), |(codes, _), _| codes.is_empty());
}

#[test]
#[rustfmt::skip]
fn errors_are_named_with_their_line() {
    assert_all([
        (DEADENDS, "0201\r\n\r\n-001", r#"<list:3: "-001" is not a code of 4 digits>"#),
        (DEADENDS, "0201\r201", "<list:2: \"201\" is not a code of 4 digits; use --pad if it has lost leading zeros>"),
        (DEADENDS, "０２０１\n\n0101", r#"<list:1: "０２０１" is not a code"#),
        (DEADENDS, "0201, 0101, oops\n\n0102", r#"<list:1: "oops" is not a code"#),
        (DEADENDS, "deadend\noops\n0201", r#"<list:2: "oops" is not a code"#),
        (DEADENDS, "deadend\n0201 jammed\n\n0101", r#"<list:2: "jammed" is not a code"#),
        (DEADENDS, "0\x002\x000\x001\x00", "binary"),
        (PIPE, "oops\n0201", r#"<list:1: "oops" is not a code of 4 digits>0201 "#),
        (PIPE, "target\nnot known\n0201", r#"<list:2: "not known" is not a code of 4 digits>0201 "#),
        (ARGUMENT, "deadend", r#""deadend" is not a code"#),
        (PADDED, "02#1", r#""02" is not a code of 4 digits>"#),
        (DEADENDS, "deadend\n#N/A\n0201", "<list:2: \"#N/A\" is not a code"),
        (TARGETS, "target\n0202\n#SPILL!\n0009", "0202 <list:3: \"#SPILL!\" is not a code of 4 digits>0009 "),
        (DEADENDS, "0201\n#¡VALOR!\n", "#¡VALOR!"),
        (DEADENDS, "code,id\n#Н/Д,17", "<list:2: \"#Н/Д\" is not a code"),

        (DEADENDS, "Year: 2024\n0201", "put a blank line below it"),
        (DEADENDS, "0201 jammed\n0101 jammed\n\n0102", "<list:1: \"0201 jammed\" mixes codes"),
        (DEADENDS, "0201,jammed\n\n0102", "<list:1: \"0201,jammed\" mixes codes"),
        (DEADENDS, "Jammed: 0201, 0101\n\n0102", "<list:1: \"Jammed: 0201, 0101\" mixes codes"),
        (DEADENDS, "Number of deadends: 1200\n\n0102", "mixes codes"),
        (DEADENDS, "Jammed: 0201\n\n0102", "mixes codes"),
        (DEADENDS, "Jammed: 1212, 2002\n\n0102", "mixes codes"),
        (DEADENDS, "Ticket: 4711, room: 1204\n\n0102", "mixes codes"),
        (DEADENDS, "Ticket: 4711\n0102", "put a blank line below it"),
        (DEADENDS, "x = [0201]\n\n0102", "\"0102\" stands outside"),
        (DEADENDS, "deadends,0201,0101", "put the codes on lines of their own"),

        (DEADENDS, "Jammed codes\n0201 0101", "--column"),
        (DEADENDS, "old;new\n\n0201;0101", "--column"),
        (DEADENDS, "\"id\",\"note\",\"jammed\"\n\"1\",\"see [1234]\",\"0201\"\n", "--column"),
        (DEADENDS, "Combination,Year,Comment\n0201,2024,\n0101,2023,\n", "--column"),
        (DEADENDS, "Combination,Year\n0201\n0101,2023\n", "--column"),
        (DEADENDS, "id,tags,jammed\n\"1\",\"['1234']\",\"0201\"\n", "--column"),
        (DEADENDS, "Deadends\nold,new\n\n0201,0301", "--column"),
        (DEADENDS, "deadend\nsee 0201 first\n\n0101", "<list:2: \"see\" is not a code"),
        (TARGETS, "target\noops\n", "<list:2: \"oops\" is not a code"),
        (DEADENDS, "Jammed,\n0201,2024\n", "--column"),
        (DEADENDS, "jammed,\"Ticket\nnumber\"\n0201,1001\n", "--column"),
        (DEADENDS, "name,jammed\nbob,0201\n\n0102\n", "--column"),
        (PADDED, ",jammed\n0,201\n1,101\n", "--column"),
        (PIPE, "old,new\n0201,0101", "pick a column with --column"),
        (new(), "old,young\n0201,0101", r#"has no column or key "New""#),
        (DEADENDS, "code,code\n0201,0101", "rename one"),
        (DEADENDS, "code,note\n0201,0101,0102", "<list:2: the row has more cells"),
        (DEADENDS, "id,code,note\n1,,0201", "<list:2: the row has no code in column 2"),
        (DEADENDS, "code,note\n0201,\"a\nb\"\n0101 0102,c", "<list:4: \"0101 0102\" is not one code"),
        (DEADENDS, "code,note\n0201,\"open\n0101,x\n", "<list:2: a quote in this row is never closed"),
        (DEADENDS, "id,name,code\n1,\"east,0001\n2,\"west\",0009\n", "<list:2: a quote opens here"),
        (DEADENDS, "a,b,code\n\"x\ny\",\"east,0001\n2,5\" nail,0009\n", "<list:3: a quote opens here"),
        (DEADENDS, "code,\"note\n0001,\"x\"\n0002,y\n", "<list:1: a quote opens here"),
        (DEADENDS, "id,code,note\n#1,0001,\"jammed\nMay,2024,log\"\n", "<list:2: this line begins with # but could be a row"),
        (DEADENDS, "id,code,note\n#1,0001,\"jammed\nMay,2024,log\n", "<list:2: a quote in this row is never closed"),
        (DEADENDS, "id,code\n#17,0201", "<list:2: this line begins with # but could be a row"),
        (PADDED, "deadend\n1,212\n201\n", "<list:2: \"1,212\" could be one number"),
        (PADDED, "deadend\n1\u{202f}212\n", "one number"),
        (PADDED, "deadend\n1212,00\n", "one number"),
        (TARGETS, "target\n201,101\n0009", "<list:2: \"201,101\" could be one number"),
        (Rules { wheels: 6, ..PADDED }, "deadend\n201,101\n", "one number"),
        (PADDED, ",0\n0,9\n1,1212\n", "--column"),
        (DEADENDS, r#"{"data": [{"code": "0201"}]}"#, "jq"),
        (DEADENDS, "deadends = [\"0201\"] \\\n + more", "operator"),
        (PADDED, "201,0\n101,0\n", "one number"),
        (PADDED, "\"1,212\"", "one number"),

        (DEADENDS, r#"[{"id": 3001, "kind": "0201"}]"#, "--column"),
        (DEADENDS, "{\"code\": \"0201\"}\n{\"id\": 1}\n{\"code\": \"\"}", "0201 <list:2: the object has no \"code\"><list:3: an empty string is no code>"),
        (DEADENDS, r#"{"deadends": "0201 0101", "years": [2024]}"#, "is not one code"),
        (TARGETS, r#"["0202","","0009"]"#, "0202 <list:1: an empty string is no code>0009 "),
        (TARGETS, r#"["0202"," ","0009"]"#, "0202 <list:1: an empty string is no code>0009 "),
        (DEADENDS, "[\"0201\"]\n[\"0101\"]", "<list:2: a second list"),
        (DEADENDS, "a = [\"0201\"]\nb = [\"0101\"]", "<list:2: a second list"),
        (DEADENDS, "deadends = [\"0201\"]\ndeadends2 = [\"0101\"]", "<list:2: a second list"),
        (DEADENDS, "deadends = [\"0201\"]\ndeadends.append(\"0101\")", "<list:2: a second list"),
        (DEADENDS, "deadends = [\"0201\"] + \"0101\"", "operator"),
        (DEADENDS, "more = [\"0101\"]\ndeadends = list([\"0201\"])\n  + more", "operator"),
        (DEADENDS, "more = [\"0101\"]\ndeadends = more + [\"0201\"]", "<list:"),
        (DEADENDS, "more = [\"0101\"]\ndeadends = [\"0201\"].concat(more)", "operator"),
        (DEADENDS, "deadends = [\"0201\"]\ndeadends += more", "operator"),
        (DEADENDS, "deadends = {\"0201\"} | more", "operator"),
        (DEADENDS, "deadends = [*more, \"0201\"]", "\"*more\" is not a code"),
        (DEADENDS, "[\"0201\"] 0101", r#""0101" stands outside"#),
        (DEADENDS, "[\"0201\"], \"0101\"]", "closes no bracket"),
        (DEADENDS, "0101 [\"0201\"]", r#""0101" stands outside"#),
        (DEADENDS, "[\"0201\",\n\"0101\"", "<list:2: the text is cut short: it has no closing ]"),
        (DEADENDS, "[\"0201\", \"#0101\"\n]", r##""#0101" is not a code"##),
        (TARGETS, "deadends: list[str] = [\"0201\"]", "--cases"),
        (PIPE, "[\"oops\", \"0201\"]", r#"<list:1: "oops" is not a code of 4 digits>0201 "#),
    ], |(codes, _), error| codes.contains(error));
}

#[test]
#[rustfmt::skip]
fn a_table_that_is_refused_gets_a_way_out_that_works() {
    let zip = with_columns(&["zip"], PADDED);
    for (rules, text, says, (mended_rules, above)) in [
        (DEADENDS, "zip,town\n201,Aton\n0101,Beton\n", "--column", (zip, "")),
        (DEADENDS, "zip;town;state\n201;Aton;North Land\n101;Beton;North Land\n", "--column", (zip, "")),
        (DEADENDS, "0201,Aton,4.35\n0101,Beton,4.34\n", "header row above", (DEADENDS, "code,a,b\n")),
        (DEADENDS, "east\t0201\nwest\t0101\n", "header row above", (DEADENDS, "a\tcode\n")),
        (DEADENDS, "1,0201\n2,0101\n", "header row above", (DEADENDS, "id,code\n")),
        (PIPE, "1,east,0201\n2,west,0101\n", "header row above", (PIPE, "id,a,code\n")),
        (PIPE, "0201,east\n0101,west\n", "header row above", (PIPE, "code,a\n")),
        (TARGETS, "id|target\n1|0201\n2|0101\n", "sep=|", (TARGETS, "sep=|\n")),
        (TARGETS, "id | owner | target\n1 | east | 0201\n2 | west | 0101\n", "sep=|", (TARGETS, "sep=|\n")),
        (PIPE, "id|target\n1|0201\n2|0101\n", "sep=|", (PIPE, "sep=|\n")),
    ] {
        let (found, _) = read(text, rules);
        let first_error = found.split(['<', '>']).nth(1).unwrap_or_default();
        assert!(first_error.starts_with("list:1:") && first_error.contains(says), "{text:?}: {found}");
        assert_eq!(read(&format!("{above}{text}"), mended_rules).0, "0201 0101 ", "{text:?}");
    }
}

#[test]
#[rustfmt::skip]
fn a_broken_first_record_is_like_a_later_one() {
    let appended = ["moves".to_owned()];
    let append = Rules { appended: &appended, ..PIPE };
    assert_all([
        (TARGETS, "{\"target\":\"0202\",\"x\":NaN}\n{\"target\":\"0009\"}", "column 22: expected value>0009 "),
        (TARGETS, "[{\"code\":\"0202\",\"x\":NaN},\n{\"code\":\"0009\"}]", "expected value>0009 "),
        (TARGETS, "{\"code\":\"0202\"\n{\"code\":\"0009\"}\n", "EOF while parsing an object>0009 "),
        (TARGETS, "{\"code\":\"0202}\n{\"code\":\"0009\"}\n", "EOF while parsing a string>0009 "),
        (TARGETS, "{\"a\":NaN}\n{\"a\":NaN}\n", "<list:2: bad JSON at column 6: expected value>"),
        (append, "{\"target\":\"0202\",\"x\":NaN}\n", "expected value>"),
    ], |(codes, _), end| codes.starts_with("<list:1: bad JSON") && codes.ends_with(end));

    let indented = "[\n {\n  \"target\": \"0202\",\n  \"x\": NaN\n },\n {\n  \"target\": \"0009\"\n }\n]";
    assert_eq!(read(indented, TARGETS).0, "<list:4: bad JSON at column 8: expected value>0009 ");

    let long = format!("{{\"code\":\"0202\",\n{}", "{\"code\":\"0009\"}\n".repeat(20_000));
    assert!(read(&long, TARGETS).0.starts_with("<list:1: bad JSON"));
    let on_one_line = format!("[{{\"code\":NaN}}{}]", ",{\"code\":\"0009\"}".repeat(20_000));
    assert!(read(&on_one_line, TARGETS).0.starts_with("<list:1: bad JSON"));

    // None of these is a record, so no key of one is lost.
    assert_all([
        (TARGETS, "{\"target\":\"0202\",\"x\":NaN}", "0202 "),
        (append, "{\"targets\": [\"0202\",]}", "0202 "),
        (append, "{\n \"size\": 2 * 2,\n \"data\": [\"0202\"]}\n{\"a\": 1}", "0202 "),
        (append, "{\"0202\", \"0009\"}", "0202 0009 "),
    ], |(codes, _), expected| codes == expected);
}

#[test]
fn small_locks_follow_the_same_rules() {
    let two = Rules { wheels: 2, ..DEADENDS };
    assert!(read("deadends,01,10\n33,44,55\n", two).0.starts_with("<list:1:"));
    assert!(read("deadends = [01] - 10", two).0.contains("operator"));
    assert_eq!(read("string deadends[10] = {\"01\", \"02\"};", two).0, "0001 0002 ");
}

#[test]
fn a_long_file_under_unknown_names_asks_for_its_column() {
    for row in ["3000,a plain description of this row\n", "a plain description,0201\n"] {
        let (found, _) = read(&("kind,label\n".to_owned() + &row.repeat(10_000)), DEADENDS);
        assert!(found.starts_with("<list:1:") && found.contains("--column"), "{found}");
    }
}

#[test]
#[rustfmt::skip]
fn the_first_record_that_is_fit_picks_the_keys() {
    let appended = ["m".to_owned()];
    for origin in [Origin::File, Origin::Conversation] {
        let rules = Rules { origin, appended: &appended, subject: Subject::TargetsOfSets, ..TARGETS };
        let good = r#"{"set":"a","code":"0202"}"#;
        for odd in ["{}", r#"{"error":"timeout","id":1}"#, r#"{"code":"0009"}"#, r#"{"set":"a","code":"0009","m":1}"#] {
            let reading = read_list([odd, odd, good, odd, good].join("\n").as_bytes(), rules);
            let codes: Vec<_> = reading.codes.iter().map(|code| code.as_ref().ok()).collect();
            assert_eq!(codes, [None, None, Some(&202), None, Some(&202)], "{odd}");
        }
        let (found, _) = read(&"{\"id\":1,\"pin\":\"0202\"}\n".repeat(10_000), Rules { origin, ..TARGETS });
        assert_eq!(found.matches("--column").count(), 1);
        // Each record of a conversation has been answered before the limit is reached.
        assert!(if origin == Origin::File { found.matches('<').count() == 1 } else { found.contains("limit of 64 KiB") });
    }
}

/// The limit for a row or a record.
const LONGEST: usize = 2 << 20;

#[test]
fn a_long_record_is_read_wherever_it_stands() {
    let long = "a 0001 ".repeat(LONGEST / 7 - 10);
    let names = (0..100_000).map(|at| format!(",name {at}")).collect::<String>();
    let numbered = String::from_iter((0..16_000).map(|at| format!("c{at},")));
    let cells = ",".repeat(16_000);
    let (unknown, _) = read(&format!("{numbered}pin\n{cells}0201"), DEADENDS);
    assert!(unknown.contains("limit of 64 KiB") && unknown.contains("header"), "{unknown}");
    for text in [
        format!("note,code\n\"{long}\",0201\nx,0101"),
        format!("code{names}\n0201\n0101"),
        format!("{numbered}code\n{cells}0201\n{cells}0101"),
        format!("code,{}\n0201\n0101", "x".repeat(70_000)),
        format!("{{\"note\":\"{long}\",\"code\":\"0201\"}}\n{{\"code\":\"0101\"}}"),
        format!("Audit\n\n[{{\"deadend\":\"0201\",\"note\":\"{long}\"}},{{\"deadend\":\"0101\"}}]"),
    ] {
        assert_eq!(read(&text, DEADENDS).0, "0201 0101 ", "{text:.40}");
    }
    let too_long = format!("{{\"deadend\":\"0201\",\"note\":\"{long}{long}\"}}");
    assert!(read(&too_long, DEADENDS).0.starts_with("<list:1: the record is longer"));
    for number in ["-2", "1.5", "1e5", "1e+5"] {
        // The limit falls just before the last digit.
        let (before, after) = ("{\"deadend\":\"0201\",\"note\":\"", "\",\"n\":");
        let note = "x".repeat(LONGEST + 1 - before.len() - after.len() - number.len());
        let found = read(&format!("{before}{note}{after}{number}}}"), DEADENDS).0;
        assert!(found.starts_with("<list:1: the record is longer"), "{number} gave {found}");
    }
    // An object around a list is no record, and has no limit.
    let list = format!("{{\"deadends\":[{}\"0101\"]}}", "\"0201\",".repeat(400_000));
    assert_eq!(read(&list, DEADENDS).0.len(), 5 * 400_001);
}

#[test]
fn limits_hold_at_their_edges() {
    let read = |text: String| read(&text, DEADENDS).0;
    let below = |bytes: usize| read(format!("{}0201", "\n".repeat(bytes)));
    assert_eq!(below(64 * 1024), "0201 ");
    assert!(below(64 * 1024 + 1).contains("limit of 64 KiB"));

    let word = |bytes: usize| read(format!("0201\n{} 0101", "x".repeat(bytes)));
    assert!(word(4096).ends_with("...\" is not a code of 4 digits>0101 "));
    assert!(word(4097).ends_with("limit of 4 KiB for a word>"));

    let row = |bytes: usize| {
        read(format!("code,note\n0201,{}\n{}", "x".repeat(bytes - 5), " ".repeat(99)))
    };
    assert_eq!(row(LONGEST), "0201 ");
    assert!(row(LONGEST + 1).contains("limit of 2 MiB"));

    let record = |bytes: usize| {
        read(format!("{{\"code\":\"0201\"}}\n{{\"code\":\"0101\"{}}}", " ".repeat(bytes - 15)))
    };
    assert_eq!(record(LONGEST), "0201 0101 ");
    assert!(record(LONGEST + 1).contains("limit of 2 MiB"));

    assert_eq!(read(format!("0201\n#{}\n0101", " é".repeat(1 << 20))), "0201 0101 ");
    assert_eq!(read(format!("code,a\n0201,\n# {}\n0101,", "x,".repeat(1 << 21))), "0201 0101 ");
    let gap = |bytes: usize| read(format!("deadends: 0201, 0101, a{}b: 1", " ".repeat(bytes)));
    assert_eq!(gap(1_000_000), "0201 0101 ");
    assert!(gap(1_200_000).contains("limit of 1 MiB"));
}
