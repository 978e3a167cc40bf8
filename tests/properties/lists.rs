//! The rules for lists, case by case.

use locktable::cli::text::{Column, Input, List, Origin, Role, Rules};

use crate::invariants::read_list;

const DEADENDS: Rules<'_> = Rules {
    role: Role::Deadend,
    origin: Origin::File,
    wheels: 4,
    pad: false,
    column: None,
};
const TARGETS: Rules<'_> = Rules {
    role: Role::Target,
    ..DEADENDS
};
const STREAM: Rules<'_> = Rules {
    origin: Origin::Stream,
    ..TARGETS
};
const PADDED: Rules<'_> = Rules {
    pad: true,
    ..DEADENDS
};
const NEW: Rules<'_> = Rules {
    column: Some(Column {
        name: "New",
        required: true,
    }),
    ..DEADENDS
};

/// The codes with a space after each, and each error in angle brackets.
fn read(text: &str, rules: Rules<'_>) -> String {
    let outcomes = read_list(text.as_bytes(), rules, true).into_iter();
    outcomes
        .map(|outcome| outcome.map_or_else(|error| format!("<{error}>"), |code| format!("{code} ")))
        .collect()
}

#[test]
fn forms_that_give_the_codes() {
    for (rules, text) in [
        (DEADENDS, "0201# note\n0101"),
        (DEADENDS, "```text\n0201\n0101\n```"),
        (DEADENDS, "•0201\n– 0101"),
        (DEADENDS, "\u{feff}0201\n\u{feff}0101\n"),
        (DEADENDS, "0201\u{2028}0101"),
        (DEADENDS, "Audit (2024)\n\n0201\n0101"),
        (DEADENDS, "2024 Q3 audit\n\n0201\n0101"),
        (DEADENDS, "Exported 2024-01-03 12:00\n\n0201\n0101"),
        (DEADENDS, "Jammed codes\n\n0201 0101"),
        (
            DEADENDS,
            "Audit 2024,,\n,,\nid,Dead ends,note\n1001,0201,\"two\nlines, 0300\"\n# 1,0400\n\n1002, 0101",
        ),
        (DEADENDS, "Deadends\n--------\n0201\n0101"),
        (DEADENDS, "Deadends\n\nid,code\n1001,0201\n1002,0101"),
        (DEADENDS, "#,code\n1001,0201\n1002,0101"),
        (DEADENDS, ",code\n0,0201\n1,=\"0101\""),
        (DEADENDS, "\tcode\n1001\t0201\n1002\t0101"),
        (DEADENDS, "target,deadend\n0202,0201\n,0101"),
        (TARGETS, "deadend,target\n0202,0201\n0303,0101"),
        (NEW, "code;new\n0300;0201\n0400;0101"),
        (NEW, "old   new\n0300  0201\n0400  0101"),
        (DEADENDS, "deadends =\n[\"0201\",\n\"0101\"]"),
        (DEADENDS, "deadends = ('0201', '0101')"),
        (DEADENDS, "deadends=(0201 0101)"),
        (DEADENDS, "id,code\n#N/A,0201\n#it's,\"odd\n\"#2\",0101\n#"),
        (DEADENDS, "#NUMBERS\n0201 #N\n0101"),
        (DEADENDS, "let d = [\"0201\".into(), \"0101\".to_owned()];"),
        (DEADENDS, "var deadends = List.of(\"0201\", \"0101\");"),
        (DEADENDS, "deadends := []string{\"0201\", \"0101\"}"),
        (DEADENDS, "string deadends[2] = {\"0201\", \"0101\"};"),
        (DEADENDS, "const D: [&str; 2] = [\"0201\", \"0101\"];"),
        (
            DEADENDS,
            "Example 1:\nInput: deadends = [\"0201\",\"0101\"], target = \"0202\"\nOutput: -1",
        ),
        (
            DEADENDS,
            "target = \"0202\"\ndeadends = [\"0201\", # was 0300\n\"0101\"]",
        ),
        (
            DEADENDS,
            r#"{"name":"lock #3 of 2024 here","tags":[],"deadends":["0201","0101"],"note":"at 0300 or so"}"#,
        ),
        (
            DEADENDS,
            "{\n\"id\":1752,\n\"date\": \"2024-01-03 12:00:00\",\n\"deadends\":\n[\"0201\",\"0101\"]}",
        ),
        (STREAM, "{\n\"targets\": [\n\"0201\",\n\"0101\"]}"),
        (STREAM, "sep=;\nid;target\n1001;0201\n1002;0101"),
        (PADDED, "[201, \"101\"]"),
    ] {
        assert_eq!(read(text, rules), "0201 0101 ", "{text:?}");
    }
}

#[test]
fn forms_that_are_empty() {
    for text in [
        "",
        " \n",
        "# none",
        "[]",
        "[ ]",
        "deadend\n",
        "id,code\n",
        "deadends = vec![];",
        "{\"deadends\": []}",
        "String[] deadends = new String[]{};",
    ] {
        assert_eq!(read(text, DEADENDS), "", "{text:?}");
    }
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (rules, text, expected) in [
        (
            DEADENDS,
            "0201\r\n\r\n-001",
            r#"<list:3: "-001" is not a code of 4 digits>"#,
        ),
        (
            DEADENDS,
            "0201\r201",
            "<list:2: \"201\" is not a code of 4 digits; use --pad",
        ),
        (DEADENDS, "02011", "use --wheels 5"),
        (
            DEADENDS,
            "０２０１\n\n0101",
            r#"<list:1: "０２０１" is not a code"#,
        ),
        (
            DEADENDS,
            "0201, 0101, oops\n\n0102",
            r#"<list:1: "oops" is not a code"#,
        ),
        (
            DEADENDS,
            "deadend\noops\n0201",
            r#"<list:2: "oops" is not a code"#,
        ),
        (DEADENDS, "deadends: 0201 0101", "found no codes"),
        (DEADENDS, "Year: 2024\n0201", "put a blank line below it"),
        (DEADENDS, "Jammed codes\n0201 0101", "--column"),
        (DEADENDS, "old;new\n\n0201;0101", "--column"),
        (DEADENDS, "code,code\n0201,0101", "--column"),
        (
            NEW,
            "old,code\n0201,0101",
            r#"no header row names the --column "New""#,
        ),
        (
            DEADENDS,
            "code,note\n0201,0101,0102",
            "<list:2: the row has more cells",
        ),
        (
            DEADENDS,
            "id,code,note\n1,,0201",
            "<list:2: the row has no code in column 2",
        ),
        (
            DEADENDS,
            "code,note\n0201,\"a\nb\"\n0101 0102,c",
            "<list:4: expected one code",
        ),
        (
            DEADENDS,
            "code,note\n0201,\"open\n0101,x\n",
            "<list:2: a quote in this row is never closed",
        ),
        (DEADENDS, "[\"0201\"]\n[\"0101\"]", "<list:2: a second list"),
        (
            DEADENDS,
            "{\"years\": [2024], \"deadends\": []}",
            "a second list",
        ),
        (DEADENDS, "[\"0201\"] 0101", r#""0101" stands outside"#),
        (DEADENDS, "[\"0201\"], \"0101\"]", "closes no bracket"),
        (DEADENDS, "0101 [\"0201\"]", r#""0101" stands outside"#),
        (
            DEADENDS,
            "[\"0201\",\n\"0101\"",
            "<list:2: the list is cut short: it has no closing ]",
        ),
        (
            DEADENDS,
            "[\"0201\", \"#0101\"\n]",
            r##""#0101" is not a code"##,
        ),
        (
            DEADENDS,
            "{\"tags\": [], \"deadends\": \"0201\"}",
            "found no codes",
        ),
        (DEADENDS, "0\x002\x000\x001\x00", "binary"),
        (TARGETS, "deadends: list[str] = [\"0201\"]", "--cases"),
        (PADDED, "\"1,212\"", "part of a longer word"),
        (STREAM, "old,new\n0201,0101", "pick a column with --column"),
        (
            DEADENDS,
            "id,code\n#17,0201",
            "<list:2: this row begins with # but has a code",
        ),
        (
            DEADENDS,
            "code,id\n#REF!,17",
            "<list:2: \"#REF!\" is not a code",
        ),
        (
            DEADENDS,
            "deadend\n#N/A\n0201",
            "<list:2: \"#N/A\" is not a code",
        ),
        (PADDED, "02#1", "part of a longer word"),
        (
            STREAM,
            "oops\n0201",
            r#"<list:1: "oops" is not a code of 4 digits>0201 "#,
        ),
        (
            STREAM,
            "[\"oops\", \"0201\"]",
            r#"<list:1: "oops" is not a code of 4 digits>0201 "#,
        ),
        (
            STREAM,
            "target\ntarget\n0201",
            r#"<list:2: "target" is not a code of 4 digits>0201 "#,
        ),
        (
            Rules {
                origin: Origin::Argument,
                ..DEADENDS
            },
            "deadend",
            r#""deadend" is not a code"#,
        ),
    ] {
        let found = read(text, rules);
        assert!(found.contains(expected), "{text:?} gave {found}");
    }
}

#[test]
fn the_fast_lane_takes_nearly_all_of_a_regular_list() {
    for (before, gap) in [
        ("", "\n"),
        ("target\r\n", "\r\n"),
        ("[\"", "\", \""),
        ("- ", " # x\n- "),
    ] {
        let codes: String = (0..10_000)
            .map(|index| format!("{index:04}{gap}"))
            .collect();
        let text = format!("{before}{codes}]");
        let mut input = Input::new("list", text.as_bytes());
        let (mut list, mut in_lane) = (List::new(&mut input, TARGETS).unwrap(), 0);
        while list.next_code().unwrap().is_some() {
            in_lane += list.fast_lane().map_or(0, |run| run.count);
        }
        assert!(in_lane > 9_900, "{in_lane} with {gap:?}");
    }
}

#[test]
fn limits_hold_at_their_edges() {
    let below = |bytes: usize| read(&format!("{}0201", "\n".repeat(bytes)), DEADENDS);
    assert_eq!(below(64 * 1024), "0201 ");
    assert!(below(64 * 1024 + 1).contains("limit of 64 KiB"));

    let word = |bytes: usize| read(&format!("0201 {} 0101", "x".repeat(bytes)), DEADENDS);
    assert!(word(4096).ends_with("...\" is not a code of 4 digits>0101 "));
    assert!(word(4097).ends_with("limit of 4 KiB for a word>"));

    let row = |bytes: usize| {
        read(
            &format!("code,note\n0201,{}\n", "x".repeat(bytes - 6)),
            DEADENDS,
        )
    };
    assert_eq!(row(64 * 1024), "0201 ");
    assert!(row(64 * 1024 + 1).contains("limit of 64 KiB"));
}
