//! What the README and the manual show is what happens.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, has};

// The pages whose transcripts run programs in other languages.
const COMMANDS: &str = "docs/commands.md";
const EMBEDDING: &str = "docs/embedding.md";
const INPUT: &str = "docs/input.md";
const SETTING: &str = "docs/setting.md";

/// Runs the `$` lines of a page's `console` blocks in one folder, and returns how many there are.
/// Each must print what the page shows, and must fail exactly if it reports an error.
fn assert_transcripts(page: &Path, sandbox: &Sandbox) -> usize {
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for step in &steps {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let line = line.replace("cargo run --release --", "lockquery");
        let output = sandbox.shell(&format!("exec 2>&1; {line}")).output().unwrap();
        let is_failure = expected.contains("error") && !line.starts_with("cat ");
        let printed = String::from_utf8_lossy(&output.stdout);
        assert_eq!(
            (printed.trim_end(), output.status.success()),
            (expected.trim_end(), !is_failure),
            "{}: {line}",
            page.display()
        );
    }
    steps.len()
}

#[test]
fn the_transcripts_are_true() {
    assert!(assert_transcripts(Path::new("README.md"), &Sandbox::new()) > 0);
    let files = fs::read_dir("docs").unwrap().map(|file| file.unwrap().path());
    let pages = files.filter(|file| file.extension() == Some("md".as_ref())).filter(|page| {
        ![COMMANDS, EMBEDDING, INPUT, SETTING].map(Path::new).contains(&page.as_path())
    });
    assert!(pages.map(|page| assert_transcripts(&page, &Sandbox::new())).sum::<usize>() > 0);
}

/// A block that begins with a file's name, in a comment, is saved under that name.
fn save_programs(page: &str, sandbox: &Sandbox) {
    for block in fs::read_to_string(page).unwrap().split("```").skip(1).step_by(2) {
        let (_language, code) = block.split_once('\n').unwrap();
        if let Some(("//" | "#", name)) = code.lines().next().unwrap().split_once(' ') {
            sandbox.write(name, code);
        }
    }
}

#[test]
fn the_commands_and_the_nightly_job_run() {
    if has("sqlite3 --version") {
        let sandbox = Sandbox::new();
        save_programs(COMMANDS, &sandbox);
        assert!(assert_transcripts(Path::new(COMMANDS), &sandbox) > 0);

        let night =
            |change: &str| format!("sqlite3 site.db \"{change}\"; sh nightly.sh > /dev/null");
        let answered = || String::from_utf8(sandbox.read("answered.csv")).unwrap();
        sandbox.out(&night("UPDATE doors SET name = 'FRONT' WHERE id = 1; DELETE FROM jams"));
        assert_eq!(answered(), "id,set,target,moves\n1,front,0002,2\n2,BACK,0001,2\n");

        sandbox.out(&night("INSERT INTO doors VALUES (3, '#4', '0005'); INSERT INTO orders VALUES ('# 3', '#4', '0006')"));
        assert!(answered().ends_with(",#4,0006,1\n"));
        assert_eq!(sandbox.out("sh compare.sh sets.csv"), "id,set,target,moves,now\n");

        sandbox.out(&night("DELETE FROM orders"));
        assert_eq!(answered(), "id,set,target,moves\n");
        assert_eq!(sandbox.out("sh compare.sh sets.csv"), "id,set,target,moves,now\n");

        sandbox.says(&night("DELETE FROM doors"), 1, "has no set");
        assert_eq!(sandbox.out("LC_ALL=C ls doors"), "#4.lkt\nFRONT.lkt\nback.lkt\n");
    }
}

#[test]
fn the_examples_of_input_and_the_jq_recipe_run() {
    if has("jq --version") {
        let sandbox = Sandbox::new();
        assert!(assert_transcripts(Path::new(INPUT), &sandbox) > 0);

        // A map that jq can't convert must not pass for one whose later sets have gone.
        let page = fs::read_to_string(INPUT).unwrap();
        let recipe = page.lines().find_map(|line| line.strip_prefix("$ jq ")).unwrap();
        let rebuild = format!("jq {recipe} --others delete");
        sandbox.write("map.json", r#"{"front": {"deadends": []}, "back": {"deadends": []}}"#);
        sandbox.out(&rebuild);
        sandbox.write("map.json", r#"{"front": {"deadends": []}, "back": ["0001"]}"#);
        sandbox.says(&rebuild, 1, "has no set");
        assert_eq!(sandbox.out("ls doors"), "back.lkt\nfront.lkt\n");
    }
}

#[test]
fn the_setting_recipes_run() {
    if has("python3 --version") {
        let sandbox = Sandbox::new();
        save_programs(SETTING, &sandbox);
        assert!(assert_transcripts(Path::new(SETTING), &sandbox) > 0);
    }
}

#[test]
fn the_embedding_programs_run() {
    if !has("cc --version; node --version; npm --version; python3 --version") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .out("mkdir src examples .cargo; ln -s \"$PROJECT\" locktable; cp locktable/Cargo.lock .");
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/embedding");
    sandbox
        .write(".cargo/config.toml", format!("net.offline = true\nbuild.target-dir = {target:?}"));
    sandbox.write(".npmrc", "offline = true");
    sandbox.write("package.json", "{}");

    save_programs(EMBEDDING, &sandbox);
    assert!(assert_transcripts(Path::new(EMBEDDING), &sandbox) > 0);
}

#[test]
fn the_generated_files_are_current() {
    let sandbox = Sandbox::new();
    let build = "locktable build \"$PROJECT\"/data/example.txt -o -";
    sandbox.out(&format!(
        "{build} | locktable map - --route 7382 -o - | cmp - \"$PROJECT\"/docs/map.svg"
    ));
    sandbox.out(&format!("{build} --start 0202 | cmp - \"$PROJECT\"/examples/to-0202.lkt"));
    sandbox.out(
        "levels=\"$PROJECT\"/examples/web/levels; \"$levels\"/build; diff -x build . \"$levels\"",
    );
}
