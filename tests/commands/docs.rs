//! What the README and the manual show is what happens.

use std::fs;

use crate::sandbox::Sandbox;

/// Runs the `$` lines of a page's `console` blocks in one folder, and compares what they print.
fn assert_transcripts(page: &str) {
    let (sandbox, text) = (Sandbox::new(), fs::read_to_string(page).unwrap());
    let blocks = text
        .split("```console")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<&str> = blocks
        .flat_map(|block| block.split("\n$ ").skip(1))
        .collect();
    assert!(!steps.is_empty(), "{page} shows no commands");
    for step in steps {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let line = line.replace("cargo run --release --", "lockquery");
        let output = sandbox
            .shell(&format!("exec 2>&1; {line}"))
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).trim_end(),
            expected.trim_end(),
            "{page}: {line}"
        );
    }
}

#[test]
fn the_transcripts_are_true() {
    for page in [
        "README.md",
        "docs/commands.md",
        "docs/input.md",
        "docs/embedding.md",
        "docs/format.md",
    ] {
        assert_transcripts(page);
    }
}

#[test]
fn the_generated_files_are_current() {
    let sandbox = Sandbox::new();
    let build = "locktable build \"$PROJECT\"/data/example.txt -o -";
    sandbox.out(&format!(
        "{build} | locktable map - --route 7382 -o - | cmp - \"$PROJECT\"/docs/map.svg"
    ));
    sandbox.out(&format!(
        "{build} --start 0202 | cmp - \"$PROJECT\"/examples/to-0202.lkt"
    ));
    sandbox.out(
        "cd \"$PROJECT\"/examples; locktable export to-0202.lkt --format js | cmp - web/lock.js",
    );
}
