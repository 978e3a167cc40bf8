//! Files: reading text, mapping tables, writing atomically, and the store.

mod destination;
#[cfg(unix)]
mod exit;
#[cfg(unix)]
mod lost_page;
mod mapping;
mod signals;
mod store;
mod table_file;

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use same_file::Handle;

pub use self::destination::Destination;
pub(super) use self::signals::{
    exit_with, handle_signals, is_signal_waiting, is_writing, uninterrupted,
};
pub use self::store::Store;
pub use self::table_file::{TableFile, read_table};
use super::console;
use super::input::Stream;
use super::shared::{follow_links, is_same_file, regular_file, tables_in};

/// On Linux, these are links to the files behind the two streams.
const STDIN_LINK: &str = "/dev/stdin";
const STDOUT_LINK: &str = "/dev/stdout";

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the input at `path`.
pub fn input_name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// A text to read.
pub fn open_text(path: &Path) -> Result<Stream<'static>> {
    let name = input_name(path);
    let file = match is_standard(path) {
        true => match Handle::stdin().and_then(|stdin| stdin.as_file().try_clone()) {
            Ok(file) if metadata_if_regular(&file).is_some() => file,
            _ => return Ok(Stream::new(&name, io::stdin())),
        },
        false => File::open(path).with_context(|| format!("can't read {name}"))?,
    };
    let Some(found) = metadata_if_regular(&file) else {
        return Ok(Stream::new(&name, file));
    };
    expect_not_output(path)?;
    Stream::file(&name, file, found.len()).with_context(|| format!("can't read {name}"))
}

/// Whether standard output and standard error go to the same file, pipe or terminal.
pub fn is_output_shared() -> bool {
    // Terminals are asked first, as no two handles of a console on Windows are the same.
    if io::stdout().is_terminal() {
        return io::stderr().is_terminal();
    }
    match (Handle::stdout(), Handle::stderr()) {
        // What goes to the null device has no order.
        (Ok(output), Ok(errors)) => {
            output == errors && Handle::from_path("/dev/null").ok() != Some(output)
        }
        _ => false,
    }
}

/// Whether writing to `path` would replace the regular file of an `input`.
pub fn is_input(path: &Path, input: &Path) -> bool {
    match is_standard(input) {
        true => is_behind(Handle::stdin(), STDIN_LINK, path),
        false => is_same_file(path, input),
    }
}

/// Whether an `input` may be a file with a table's name.
pub fn is_named_like_a_table(input: &Path) -> bool {
    let file = follow_links(if is_standard(input) { STDIN_LINK.as_ref() } else { input });
    file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("lkt"))
}

/// Whether `path` is the regular file behind a standard `stream`. The `link` tells under which name that
/// was opened, which matters where each spelling has an inode of its own.
fn is_behind(stream: io::Result<Handle>, link: &str, path: &Path) -> bool {
    stream.is_ok_and(|stream| {
        metadata_if_regular(stream.as_file()).is_some()
            && (Some(stream) == regular_file(path)
                || cfg!(target_os = "linux") && is_same_file(link.as_ref(), path))
    })
}

/// Fails if an input is the regular file that standard output goes to. `>` has emptied that, and
/// `>>` would damage it or make it endless.
fn expect_not_output(input: &Path) -> Result<()> {
    let is_output = match is_standard(input) {
        true => Handle::stdin().is_ok_and(|stdin| Some(stdin) == Handle::stdout().ok()),
        false => is_behind(Handle::stdout(), STDOUT_LINK, input),
    };
    ensure!(!is_output, "{} is also the output; write to another file", input_name(input));
    Ok(())
}

/// Fails if standard output is appended to one of the tables in a `folder`, which would damage it.
pub fn expect_no_output_in(folder: &Path) -> Result<()> {
    // After `>` the file is empty, so the usual run is spared listing the folder.
    let is_filled = |output: &Handle| {
        metadata_if_regular(output.as_file()).is_some_and(|found| found.len() > 0)
    };
    if Handle::stdout().is_ok_and(|output| is_filled(&output)) {
        tables_in(folder).iter().flatten().try_for_each(|table| expect_not_output(table))?;
    }
    Ok(())
}

/// The metadata of a regular file, as opposed to a folder, a pipe or a device.
fn metadata_if_regular(file: &File) -> Option<Metadata> {
    // On Windows, `is_file` says only that it is neither a folder nor a link.
    #[cfg(windows)]
    if !winapi_util::file::typ(file).ok()?.is_disk() {
        return None;
    }
    file.metadata().ok().filter(Metadata::is_file)
}

/// Writes whole lines to standard output, at once.
pub fn print(lines: &[u8]) -> Result<()> {
    let stdout = io::stdout();
    // The bar's lock is taken first, as the thread that holds it may be the one to end the process.
    let written = console::without_bar(|| {
        signals::before_exit(|| {
            let mut stdout = stdout.lock();
            stdout.write_all(lines).and_then(|()| stdout.flush())
        })
    });
    written.context("can't write to standard output")
}

/// Ends the process as an error of `main` does, but from any thread.
pub fn exit_with_error(error: &anyhow::Error) -> ! {
    let message = console::error_line(format_args!("{error:#}"));
    console::without_bar(|| exit_with(&[&message]))
}
