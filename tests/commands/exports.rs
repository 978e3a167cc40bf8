//! Each export, compiled or run by its own language's tools.

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers, has};

pub const STRICT_C: &str = "-Wall -Wextra -Wconversion -Wshadow -Werror -pedantic";

/// Entries of 2, 4, 8 and 16 bits, other starts, and other numbers of wheels.
fn locks() -> [Plain; 6] {
    let narrow = Plain { wheels: 2, start: 0, deadends: vec![1, 9, 10, 91, 92, 98, 99] };
    [
        Plain::example(),
        narrow,
        Plain::built_in("maze"),
        Plain::built_in("long-maze"),
        Plain::random(1, 20, 1),
        Plain::random(5, 60, 1),
    ]
}

/// A lock that needs such entries would make a slow test, so they are written from the format.
pub fn with_32_bit_entries(table: &[u8], plain: &Plain) -> Vec<u8> {
    let open = plain.solve_open();
    let entry = |(moves, open): (Option<u32>, Option<u32>)| Some(1 + (moves? - open?) / 2);
    let mut entries: Vec<u32> =
        plain.solve().into_iter().zip(open).map(|both| entry(both).unwrap_or(u32::MAX)).collect();
    plain.deadends.iter().for_each(|&code| entries[code as usize] = 0);

    let mut bytes = [&table[..11], &[32], &table[12..20]].concat();
    bytes.extend(entries.into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Nine lines that are nearly codes.
pub fn malformed(plain: &Plain) -> String {
    let short = &plain.text(0)[1..];
    let beginnings = ["", "00", "x", "-", "+", " ", "/", ":", "٣"];
    beginnings.map(|odd| format!("{odd}{short}\n")).concat()
}

/// `line` must answer every code, and then give -2 for each malformed one.
fn assert_answers(export: &str, line: &str) {
    for plain in locks() {
        let sandbox = Sandbox::with(&plain);
        if plain.wheels == 5 {
            sandbox.write("t.lkt", with_32_bit_entries(&sandbox.read("t.lkt"), &plain));
        }
        sandbox.write("codes.txt", plain.lines(0..plain.count()) + &malformed(&plain));
        sandbox.out(&format!(
            "cp \"$PROJECT\"/tests/commands/users/* .; locktable export t.lkt {export}"
        ));
        let found = sandbox.out(&format!("{line} < codes.txt"));
        assert!(
            found == answers(plain.solve()) + &"-2\n".repeat(9),
            "`{line}` on {} wheels",
            plain.wheels
        );
    }
}

fn assert_lint_free(export: &str, linter: &str) {
    for plain in [Plain::example(), Plain::random(1, 20, 1), Plain::built_in("long-maze")] {
        Sandbox::with(&plain).out(&format!("locktable export t.lkt {export}; {linter}"));
    }
}

#[test]
fn c_and_cpp() {
    let export = "--format c -o lock.h; locktable export t.lkt --format c --name other -o other.h";
    for (compiler, dialect) in [("cc", "-std=c99"), ("c++", "-x c++")] {
        if has(&format!("{compiler} --version")) {
            assert_answers(
                export,
                &format!("{compiler} {dialect} {STRICT_C} user.c -o user; ./user"),
            );
        }
    }
}

#[test]
fn a_c_export_keeps_its_names_whatever_it_is_called() {
    if has("cc --version") {
        let sandbox = Sandbox::with(&Plain::example());
        for name in ["lock", "lkt_", "LKT", "locktable", "DIGEST"] {
            let program = r#"
                #include <stdio.h>
                #include "lock.h"
                #ifdef @_MOVES_H
                static const char copy[@_wheels * @_entry_bits] = "";
                int main(void) {
                    printf("%s %zu %zu %zu ", @_start, sizeof @_start, sizeof @_entries, sizeof copy);
                    printf("%d %d %d", @_entries[0], (int)@_moves("0202"), @_table()->wheels);
                }
                #endif"#;
            sandbox.write("user.c", program.replace('@', name));
            let line = format!(
                "locktable export t.lkt --format c --name {name} -o lock.h; cc {STRICT_C} user.c; ./a.out"
            );
            assert_eq!(sandbox.out(&line), "0000 5 2500 8 85 6 4");
        }
    }
}

#[test]
fn a_c_export_may_not_take_the_names_of_the_reader() {
    let sandbox = Sandbox::with(&Plain::example());
    for name in ["lkt", "lkt_towards"] {
        let export = format!("locktable export t.lkt --name {name} --format");
        assert_eq!(sandbox.says(&format!("{export} c"), 2, "another --name"), "");
        assert!(sandbox.out(&format!("{export} python")).contains(name));
    }
}

#[test]
fn two_tables_under_one_name_do_not_compile() {
    if has("cc --version") {
        let line = "for set in 1 2; do locktable build -d 000$set -o - | locktable export - --format c; done > both.c";
        Sandbox::new().says(&format!("{line}; cc -c both.c"), 1, "another --name");
    }
}

#[test]
fn the_rust_export_needs_no_usize_wider_than_16_bits() {
    let (plain, narrow) =
        (Plain::built_in("long-maze"), r"s/usize/u16/g; s/ENTRIES\[(.*)\]/ENTRIES[(\1) as usize]/");
    let sandbox = Sandbox::with(&plain);
    sandbox.write("codes.txt", plain.lines(0..plain.count()));
    let found = sandbox.out(&format!(
        "locktable export t.lkt --format rust | sed -E '{narrow}' > lock.rs
         cp \"$PROJECT\"/tests/commands/users/user.rs .; rustc --edition 2024 user.rs; ./user < codes.txt"
    ));
    assert!(found == answers(plain.solve()));
}

#[test]
fn rust() {
    let export = "--format rust -o lock.rs";
    assert_answers(export, "rustc --edition 2024 -D warnings user.rs; ./user");
    if has("clippy-driver --version; rustfmt --version") {
        let root = "printf '#![no_std]\\npub mod lock;\\n' > lib.rs";
        let clippy =
            "clippy-driver --edition 2024 --crate-type lib -D warnings -W clippy::pedantic lib.rs";
        assert_lint_free(
            export,
            &format!("{root}; {clippy}; rustfmt --edition 2024 --check lock.rs"),
        );
    }
}

#[test]
fn python() {
    let export = "--format python -o lock.py";
    if has("python3 --version") {
        assert_answers(export, "python3 -X utf8 user.py");
    }
    if has("ruff --version; mypy --version") {
        assert_lint_free(
            export,
            "ruff check lock.py; ruff format --check lock.py; mypy --strict lock.py",
        );
    }
}

#[test]
fn javascript() {
    let export = "--format js -o lock.mjs";
    if has("node --version") {
        assert_answers(export, "node user.mjs");
    }
    if has("tsc --version") {
        assert_lint_free(
            export,
            "tsc --noEmit --strict --allowJs --checkJs --target es2020 lock.mjs",
        );
    }
}

#[test]
fn npy() {
    if has("python3 -c 'import numpy'") {
        for plain in locks() {
            let load = "import numpy; a = numpy.load('t.npy'); print(a.dtype.str, *a.shape); print(*a.flat, sep='\\n')";
            let found = Sandbox::with(&plain).out(&format!(
                "locktable export t.lkt --format npy -o t.npy; python3 -c \"{load}\""
            ));
            assert!(
                found == format!("<i4{}\n{}", " 10".repeat(plain.wheels), answers(plain.solve()))
            );
        }
    }
}

#[test]
fn csv_and_deadends() {
    for mut plain in locks() {
        let sandbox = Sandbox::with(&plain);
        let rows = (0..)
            .zip(plain.solve())
            .map(|(code, moves)| plain.text(code) + "," + &answers([moves]));
        assert!(
            sandbox.out("locktable export t.lkt --format csv")
                == "code,moves\n".to_owned() + &rows.collect::<String>()
        );
        plain.deadends.sort_unstable();
        assert!(
            sandbox.out("locktable export t.lkt --format deadends")
                == plain.lines(plain.deadends.clone())
        );
    }
}

#[test]
fn a_banner_names_the_lock_and_nothing_else() {
    let sandbox = Sandbox::with(&Plain::usual(1..=7));
    assert_eq!(
        sandbox.out("locktable export t.lkt --format python --name safe | sed -n 1,2p"),
        "# Generated by locktable for `safe`. Wheels: 4. Start: 0000.\n\
         # Deadends: 0001 0002 0003 0004 0005 and 2 more.\n"
    );
}

#[test]
fn a_name_must_be_an_identifier() {
    let sandbox = Sandbox::with(&Plain::example());
    for name in ["", "9lives", "a-b", "x(); int y", "é"] {
        assert_eq!(
            sandbox.says(
                &format!("locktable export t.lkt --format c --name '{name}'"),
                2,
                "--name"
            ),
            ""
        );
    }
}

#[test]
fn source_too_large_to_compile_is_refused() {
    let line = "locktable build -d '' --wheels 8 -o - | locktable export - --format c";
    assert_eq!(Sandbox::new().says(line, 1, "the limit for source code is 4 MiB"), "");
}
