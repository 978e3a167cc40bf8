//! A scratch folder to run shell lines in, with both commands on the path.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use assert_cmd::assert::Assert;

use crate::reference::Plain;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// One that holds `deadends.txt` and its table `t.lkt`.
    pub fn with(plain: &Plain) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("deadends.txt", plain.lines(plain.deadends.iter().copied()));
        let (wheels, start) = (plain.wheels, plain.text(plain.start));
        sandbox.out(&format!(
            "locktable build deadends.txt --wheels {wheels} --start {start} -o t.lkt"
        ));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// In the line, `$PROJECT` is the project's folder.
    pub fn shell(&self, line: &str) -> Command {
        let commands = Path::new(env!("CARGO_BIN_EXE_lockquery")).parent().unwrap();
        let mut shell = Command::new("bash");
        shell
            .args(["-e", "-o", "pipefail", "-c", line])
            .current_dir(self.0.path())
            .env("PATH", format!("{}:{}", commands.display(), env::var("PATH").unwrap()))
            .env("PROJECT", env!("CARGO_MANIFEST_DIR"))
            .env_remove("RUST_BACKTRACE");
        shell
    }

    pub fn run(&self, line: &str) -> Assert {
        assert_cmd::Command::from_std(self.shell(line)).timeout(Duration::from_secs(120)).assert()
    }

    /// The standard output of a line that must succeed.
    #[track_caller]
    pub fn out(&self, line: &str) -> String {
        String::from_utf8(self.run(line).success().get_output().stdout.clone()).unwrap()
    }

    /// Demands the exit status and a part of standard error, and returns standard output.
    #[track_caller]
    pub fn says(&self, line: &str, status: i32, message: &str) -> String {
        let output = self.run(line).code(status).get_output().clone();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(stderr.contains(message), "`{line}` said: {stderr}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn talk(&self, line: &str) -> Conversation {
        let mut shell = self.shell(&format!("exec {line}"));
        let piped = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = piped.spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Conversation { child, lines }
    }
}

/// A command that is kept open and asked line by line.
pub struct Conversation {
    pub child: Child,
    lines: Receiver<String>,
}

impl Conversation {
    /// The next line of output, or `None` if the command ends instead. It must not keep silent.
    pub fn say(&mut self, line: &str) -> Option<String> {
        // In one write: `writeln!` makes two, and the command may rightly end between them.
        let stdin = self.child.stdin.as_mut().unwrap();
        stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
        let answer = self.lines.recv_timeout(Duration::from_secs(30));
        assert_ne!(answer, Err(RecvTimeoutError::Timeout), "no answer came for {line}");
        answer.ok()
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The plain output for these answers.
pub fn answers(moves: impl IntoIterator<Item = Option<u32>>) -> String {
    moves.into_iter().map(|moves| format!("{}\n", moves.map_or(-1, i64::from))).collect()
}

/// Whether `probe` succeeds. A missing tool skips the test, except under CI, where it fails.
pub fn has(probe: &str) -> bool {
    let found = Sandbox::new().shell(probe).output().unwrap().status.success();
    assert!(found || env::var_os("CI").is_none(), "CI must provide for `{probe}`");
    if !found {
        // Not `eprintln!`, which the harness hides for a test that passes.
        let _ = writeln!(std::io::stderr(), "skipped, as `{probe}` fails");
    }
    found
}
