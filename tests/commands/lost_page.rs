//! SIGBUS: a mapped table is cut short under many threads, while another is printing.

use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use locktable::cli::files::{self, TableFile};

use crate::reference::Plain;
use crate::sandbox::Sandbox;

const READERS: usize = 4;
const LINE: &str = "a whole answer\n";
/// Far more than a pipe holds.
const LINES: usize = 200_000;

/// No command can be held at this moment, so the test runs itself again as `print_and_fault`.
#[test]
fn the_exit_waits_for_whole_lines_and_names_the_one_file() {
    if env::var_os("PRINT_AND_FAULT").is_some() {
        return print_and_fault();
    }
    let sandbox = Sandbox::with(&Plain::example());
    sandbox.out("cp t.lkt cut.lkt");
    let mut child = sandbox
        .shell("exec \"$PRINT_AND_FAULT\" --quiet the_exit_waits_for_whole_lines")
        .env("PRINT_AND_FAULT", env::current_exe().unwrap())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    assert!(stdout.by_ref().lines().any(|line| line.unwrap() == LINE.trim_end()));

    sandbox.write("cut.lkt", "");
    drop(child.stdin.take());
    while threads_in_handler(&child) < READERS {
        assert_eq!(child.try_wait().unwrap(), None, "it ended in the middle of printing");
        thread::sleep(Duration::from_millis(1));
    }

    let rest = io::read_to_string(stdout).unwrap();
    assert!(rest == LINE.repeat(LINES - 1), "{} bytes", rest.len());
    let ended = child.wait_with_output().unwrap();
    let message = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(message.starts_with("locktable: error: cut.lkt was changed in place"), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}

/// Prints, and reads `cut.lkt` on many threads once standard input ends.
fn print_and_fault() {
    let open = |name: &str| TableFile::open(Path::new(name)).unwrap();
    let mut others: Vec<TableFile> = (0..200).map(|_| open("t.lkt")).collect();
    // The next mapping takes the place of one that is gone.
    others.swap_remove(100);
    let cut = open("cut.lkt");
    thread::scope(|scope| {
        scope.spawn(|| {
            files::print(LINE.repeat(LINES).as_bytes()).unwrap();
            files::print(b"too late\n").unwrap();
        });
        scope.spawn(|| {
            loop {
                open("t.lkt");
            }
        });
        io::read_to_string(io::stdin()).unwrap();
        for _ in 0..READERS {
            scope.spawn(|| cut.table().is_ok());
        }
    });
}

/// A thread blocks a signal for as long as it handles it.
fn threads_in_handler(child: &Child) -> usize {
    let only_sigbus = format!("SigBlk:\t{:016x}", 1 << (libc::SIGBUS - 1));
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap();
    let states = threads.flat_map(|thread| fs::read_to_string(thread?.path().join("status")));
    states.filter(|state| state.contains(&only_sigbus)).count()
}

#[test]
fn a_bus_error_from_elsewhere_is_not_blamed_on_a_table() {
    let sandbox = Sandbox::with(&Plain::example());
    let mut talk = sandbox.talk("lockquery -t t.lkt");
    assert_eq!(talk.say("0202").as_deref(), Some("6"));
    sandbox.out(&format!("kill -BUS {}", talk.child.id()));
    let status = talk.child.wait().unwrap();
    assert_eq!(status.signal(), Some(libc::SIGBUS));
}
