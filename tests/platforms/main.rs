//! The commands of another platform, in what can differ there. `tests/platforms/run` runs this once
//! for each platform, with its commands behind an emulator in the folder `$PLATFORM_COMMANDS`.

mod files;
mod names;
#[allow(dead_code)]
#[path = "../support/reference.rs"]
mod reference;
mod same_results;
#[allow(dead_code)]
#[path = "../commands/sandbox.rs"]
mod sandbox;
mod windows;

use std::env;
use std::path::Path;

/// The shell line, with the other platform's commands in place of this machine's.
fn emulated(line: &str) -> String {
    let commands = env::var("PLATFORM_COMMANDS").expect("tests/platforms/run sets this");
    // Or the shell would find this machine's commands, and every test would pass.
    assert!(Path::new(&commands).join("lockquery").exists(), "{commands} has no commands");
    let quoted = line.replace('\'', r"'\''");
    format!("env PATH='{commands}':\"$PATH\" bash -e -o pipefail -c '{quoted}'")
}
