//! A folder to run whole processes in.

use std::fs;
use std::process::{Command, Stdio};

use locktable::Lock;
use tempfile::TempDir;

use crate::race::{Runner, runner};

/// A folder with `deadends.txt` and its table `t.lkt`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(lock: &Lock) -> Folder {
        let folder = Folder(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        folder.write(
            "deadends.txt",
            lock.deadends().map(|code| format!("{code}\n")).collect::<String>(),
        );
        folder.write("t.lkt", lock.build_table());
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ').map(|word| match word {
            "locktable" => env!("CARGO_BIN_EXE_locktable"),
            "lockquery" => env!("CARGO_BIN_EXE_lockquery"),
            other => other,
        });
        let mut command = Command::new(words.next().unwrap());
        // Cargo's library path would slow down the start of every process.
        command.args(words).current_dir(self.0.path()).env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn run(&self, line: &str) {
        assert!(self.command(line).stdout(Stdio::null()).status().unwrap().success(), "{line}");
    }

    /// The same, with standard output going to a new file.
    pub fn run_into(&self, line: &str, name: &str) {
        let file = fs::File::create_new(self.0.path().join(name)).unwrap();
        assert!(self.command(line).stdout(file).status().unwrap().success(), "{line}");
    }

    pub fn runner<'a>(&'a self, name: &str, line: &'a str) -> Runner<'a> {
        runner(name, 1, move || self.run(line))
    }

    pub fn has(&self, probe: &str) -> bool {
        let found = self.command(probe).output().is_ok_and(|output| output.status.success());
        if !found {
            println!("\nSkipped a benchmark, as `{probe}` fails");
        }
        found
    }
}
