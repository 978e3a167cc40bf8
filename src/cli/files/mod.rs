//! Files: reading text, mapping tables, writing atomically, and the store.

mod destination;
#[cfg(unix)]
mod lost_page;
mod mapping;
mod replace;
mod signals;
mod sink;
mod store;
mod table_file;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub use self::destination::Destination;
pub(super) use self::signals::survive_size_limit;
pub use self::store::{Store, put_table};
pub use self::table_file::{TableFile, read_table};
use super::console;
use super::input::Stream;

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the input at `path`.
pub fn input_name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// A text to read, and its length if it is a regular file.
pub fn open_text(path: &Path) -> Result<(Stream<'static>, Option<u64>)> {
    let name = input_name(path);
    let len =
        |file: &File| file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
    if is_standard(path) {
        let len = same_file::Handle::stdin().ok().and_then(|stdin| len(stdin.as_file()));
        return Ok((Stream::new(&name, io::stdin()), len));
    }
    let file = File::open(path).with_context(|| format!("can't read {name}"))?;
    let len = len(&file);
    Ok((Stream::new(&name, file), len))
}

/// Writes whole lines to standard output, at once.
pub fn print(lines: &[u8]) -> Result<()> {
    let written = signals::before_exit(|| {
        let mut stdout = io::stdout().lock();
        console::without_bar(|| stdout.write_all(lines).and_then(|()| stdout.flush()))
    });
    written.context("can't write to standard output")
}
