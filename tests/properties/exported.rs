//! Rows as other programs write them: joined files, ids that begin with `#`, and codes such as `202.0`.

use locktable::cli::input::{Comments, Origin, Rules};

use crate::lists::{DEADENDS, TARGETS, assert_all, read};

const PADDED: Rules<'_> = Rules { pad: true, ..TARGETS };
const NO_COMMENTS: Rules<'_> = Rules { comments: Comments::Never, ..TARGETS };

#[test]
#[rustfmt::skip]
fn a_header_that_comes_again_is_skipped_with_one_note() {
    let rows = [
        (TARGETS, "id,target\n1,0202\nid,target\n2,0009\nid,target\n", "list:3:"),
        (TARGETS, "\u{feff}id;target;\r\n1;0202\r\n\r\n\u{feff}\"ID\";\"Target\"\r\n2;0009\r\n", "list:4:"),
        (TARGETS, ",target\n0,0202\n,target\n0,0009\n", "list:3:"),
        (TARGETS, "#,target\n1,0202\n#,target\n2,0009\n", "list:3:"),
        (TARGETS, "target\n0202\n\n\u{feff}\"target\"\n0009\ntarget", "list:4:"),
        (DEADENDS, "Dead ends\n0202\nDead ends\n0009\n", "list:3:"),
        (NO_COMMENTS, "# id,target\n1,0202\n# id,target\n2,0009\n", "list:3:"),
    ];
    assert_all(rows, |(codes, notes), place| {
        codes == "0202 0009 " && notes.starts_with(&format!("{place} skipped the header")) && !notes.contains('\n')
    });
}

#[test]
fn a_header_in_another_order_ends_the_list() {
    for (header, later) in
        [("id,target", "target,id"), ("id,#,target", "#,target,id"), ("a,b,target", "b,a,target")]
    {
        let row = "1,".repeat(header.matches(',').count()) + "0202";
        let (codes, _) = read(&format!("{header}\n{row}\n{later}\n{row}\n"), TARGETS);
        assert!(
            codes.starts_with("0202 <list:3:") && codes.ends_with("the same order>"),
            "{codes}"
        );
    }
    // These are a bad row, a good one and a comment.
    let (codes, _) =
        read("kind,target\ntarget,\ntarget,0202\n# see,target,kind\nx,0009\n", TARGETS);
    assert!(
        codes.starts_with("<list:2: the row has no code") && codes.ends_with(">0202 0009 "),
        "{codes}"
    );
}

#[test]
#[rustfmt::skip]
fn with_no_comments_a_row_or_a_header_may_begin_with_a_mark() {
    let rows = [
        (NO_COMMENTS, "Name,target\n#1001,0202\n# 12,0009\n", ""),
        (NO_COMMENTS, "# id,target\n//7,0202\n1002,0009\n", ""),
        (NO_COMMENTS, "# target,id\n0202,1001\n0009,1002\n", ""),
        (Rules { origin: Origin::Conversation, ..NO_COMMENTS }, "#target\n0202\n0009\n", ""),
    ];
    assert_all(rows, |(codes, notes), _| codes == "0202 0009 " && notes.is_empty());
    let rows = [
        (NO_COMMENTS, "0202\n0009\n0001 # why\n", "\"#\" is not a code"),
        (NO_COMMENTS, "id,target\n1,0202 // why\n", "is not one code"),
        (TARGETS, "Name,target\n#1001,0202\n", "--no-comments"),
    ];
    assert_all(rows, |(codes, _), message| codes.contains(message));
    assert!(read("# id,target\n1001,0202\n", TARGETS).0.contains("--no-comments"));
}

#[test]
fn a_line_that_could_be_a_row_or_a_comment_needs_a_flag() {
    let comments = Rules { comments: Comments::Always, ..TARGETS };
    for first in [
        "# 1042,0202",
        "#1042,0202",
        " # hinge, \"0202\"",
        "# 7,0202,\"a\nb\"",
        "# 7,202",
        "# 7,02x2",
    ] {
        let (codes, _) = read(&format!("invoice,target,note\n{first}\n1043,0009\n"), TARGETS);
        assert!(
            codes.contains("use --comments") && codes.ends_with("use --no-comments>0009 "),
            "{codes}"
        );
    }
    for text in [
        "invoice,target\n# 1042,0202\n#7,\"0001\n1043,0009\n",
        "target\n#0202\n# x\n0009",
        "# id,code\n0009,\n",
    ] {
        assert_eq!(read(text, comments), ("0009 ".to_owned(), String::new()), "{text}");
    }
    assert_eq!(read("# id,target\n0202,0009\n", comments).0, "0202 0009 ");
    for text in [
        "id,target\n# checked in May, by the east team\n7,0009",
        "id,target\n# exported, 2026-05-01\n# 2024,\"open\n7,0009",
        "target,id\n# 0202,1001\n0009,7",
    ] {
        assert_eq!(read(text, TARGETS).0, "0009 ", "{text}");
    }
}

#[test]
fn a_zero_fraction_is_a_code_only_under_pad() {
    for [header, before, after] in [
        ["id,target\n", "7,", "\n"],
        ["id,target\n", "7,\"", "\"\n"],
        ["target\n", "", "\r\n"],
        ["", "", "\n"],
        ["", "{\"target\":", "}\n"],
    ] {
        // There are enough of them for the fast path, in which each bad one then stands.
        let text_with = |cell: &str| {
            let cells = ["202.0", "1212.0", "9"]
                .into_iter()
                .chain(["9.0"; 40])
                .chain([cell])
                .chain(["9.0"; 40]);
            header.to_owned()
                + &String::from_iter(cells.map(|cell| format!("{before}{cell}{after}")))
        };
        let codes = "0202 1212 ".to_owned() + &"0009 ".repeat(82);
        assert_eq!(read(&text_with("9.0"), PADDED), (codes, String::new()), "{header}{before}");
        assert!(
            read(&text_with("9.0"), TARGETS).0.contains("use --pad if it was saved as a number")
        );
        for bad in ["9.5", "9.00", "1.000", "1.010", ".0", "12345.0", "9.0.0", "-9.0"] {
            assert_eq!(
                read(&text_with(bad), PADDED).0.matches('<').count(),
                1,
                "{header}{before}{bad}"
            );
        }
    }
    assert!(read("target\n1,202.0\n", PADDED).0.contains("could be one number"));
}

#[test]
#[rustfmt::skip]
fn what_may_be_another_table_than_it_seems_is_an_error() {
    let rows = [
        (TARGETS, "1001,0202\n1002,0009", "<list:1: these lines could be a table"),
        (TARGETS, "\n1001, 0202, 0001 \n\n1002, 0009, 0001\n0202\n", "<list:2: these lines could be a table"),
        (Rules { origin: Origin::Conversation, ..TARGETS }, "1001 0202 # a\n1002 0009\n", "<list:1: these lines could be a table"),
        (PADDED, "\"target\"\n\"1\"\t2022\n\"2\"\t1099\n", "<list:2: these lines could be a table"),
        (TARGETS, "code,target_x,target_y\n1001,0002,0002\n", "stands under \"target_x\""),
        (DEADENDS, "{\"code\":\"1001\",\"Deadend (new)\":\"0002\"}", "stands under \"Deadend (new)\""),
        (TARGETS, "owner, target, note\n\", 1839, \"was 0300, 0001\"\n", "<list:2: a quoted cell holds a delimiter"),
    ];
    assert_all(rows, |(codes, _), error| codes.contains(error));
    let rows = [
        (TARGETS, "0201, 0101\n0102\n0001, 0002\n", ""),
        (TARGETS, "0201, 0101,\n0102, 1212\n", ""),
        (TARGETS, "0201 0101 \n0102 1212 \n", ""),
        (TARGETS, "0001 0002 0003 0004\n0001 0002 0003 0004\n", ""),
        (TARGETS, "[0201, 0101\n0102, 1212\n]", ""),
        (Rules { origin: Origin::Argument, ..TARGETS }, "1001,0202\n1002,0009", ""),
        (TARGETS, "target,target_x,code\n0002,0002,1001\n", ""),
        (TARGETS, "note,target\n\"a, b\" ,0002\n\"Big\" door,0002\n", ""),
    ];
    assert_all(rows, |(codes, notes), _| !codes.contains('<') && notes.is_empty());
}

#[test]
#[rustfmt::skip]
fn the_error_of_a_row_with_an_escaped_quote_blames_the_backslash() {
    let rows = [
        (TARGETS, "note,target\n\"say \\\"no\\\", twice\",0201\n", "more cells"),
        (TARGETS, "note,target,more\n\"say \\\"no\\\", twice\",0201\n", "is not a code"),
        (TARGETS, "note,target\n\"12\\\"\",0201\n", "never closed"),
        (TARGETS, "note,target\n\"12\\\"\",0201\n\"b\",0009\n", "a quote opens here"),
    ];
    assert_all(rows, |(codes, _), cause| codes.contains(cause) && codes.contains("a backslash escapes no quote"));
    assert!(!read("note,target\na\\b,x\n", TARGETS).0.contains("backslash"));
}
