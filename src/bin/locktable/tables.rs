//! The tables that `info` and `verify` are given: files, and folders of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use locktable::cli::command::Reported;
use locktable::cli::console::{self, Progress};
use locktable::cli::files::{self, TableFile};
use locktable::cli::shared::tables_in;
use locktable::{Table, TableError};

/// The path, if `paths` name one table rather than several or a folder.
pub fn only(paths: &[PathBuf]) -> Option<&Path> {
    match paths {
        [path] if !is_folder(path) => Some(path),
        _ => None,
    }
}

/// What `look` finds in the table of `file`, unless the file is written to meanwhile.
pub fn examine<'a, T>(
    file: &'a TableFile,
    look: impl FnOnce(Table<'a>) -> Result<T, TableError>,
) -> Result<T> {
    let named = |table| look(table).with_context(|| file.name().to_owned());
    let found = file.table().and_then(named);
    // A change explains any other error, so it comes first.
    file.ensure_unchanged()?;
    found
}

/// Calls `look` for each table, and prints the text that `write` makes of the findings.
///
/// A bad table is reported and left out, and fails the run once the others are done.
pub fn report<T>(
    paths: &[PathBuf],
    mut look: impl FnMut(&TableFile) -> Result<T>,
    write: impl FnOnce(&[(String, T)]) -> Result<String>,
) -> Result<()> {
    let mut tables = Vec::new();
    for path in paths {
        files::expect_no_output_in(path)?;
        match list(path) {
            Ok(listed) => tables.extend(listed),
            Err(error) => tables.push(Err(error)),
        }
    }
    let count = tables.len();
    let mut findings = Vec::new();
    let progress = Progress::new("reading tables", Some(count as u64));
    for path in tables {
        let file = path.and_then(|path| TableFile::open(&path));
        match file.and_then(|file| Ok((file.name().to_owned(), look(&file)?))) {
            Ok(finding) => findings.push(finding),
            Err(error) => console::error(format_args!("{error:#}")),
        }
        progress.advance(1);
    }
    drop(progress);

    let printed = files::print(write(&findings)?.as_bytes());
    if findings.len() < count {
        // This outranks a closed pipe, which would count as success.
        bail!(Reported);
    }
    printed
}

fn is_folder(path: &Path) -> bool {
    !files::is_standard(path) && path.is_dir()
}

/// The `.lkt` files of a folder, by name, or else `path` itself.
fn list(path: &Path) -> Result<Vec<Result<PathBuf>>> {
    if !is_folder(path) {
        return Ok(vec![Ok(path.to_owned())]);
    }
    let tables = tables_in(path).with_context(|| format!("can't read {}", path.display()))?;
    ensure!(!tables.is_empty(), "{} has no .lkt files", path.display());
    let unless_special = |table: PathBuf| {
        // Opening a pipe could block.
        ensure!(table.is_file() || !table.exists(), "{} is not a regular file", table.display());
        Ok(table)
    };
    Ok(tables.into_iter().map(unless_special).collect())
}
