//! The tables that a folder holds, by the names of their sets.
//!
//! A stored folder may spell a name in several ways: with its letters taken apart, or with spaces at its
//! ends. It may also hold names that are alike.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::alike::{Matching, NameIndex};
use super::name::SetName;
use crate::{Table, TableError};

pub struct Listing {
    /// In the order of their files' names.
    pub names: NameIndex,
    /// For each name, its files. The first is the one that answers.
    pub files: Vec<Vec<PathBuf>>,
    /// The files whose name is blank or is not UTF-8.
    pub nameless: Vec<PathBuf>,
}

impl Listing {
    /// A folder that can't be listed counts as empty, as it can still be used.
    pub fn of(folder: &Path, matching: Matching) -> Listing {
        Listing::of_tables(tables_in(folder).unwrap_or_default(), matching)
    }

    /// That of the `paths` from [`tables_in`].
    pub fn of_tables(paths: Vec<PathBuf>, matching: Matching) -> Listing {
        let mut listing =
            Listing { names: NameIndex::new(matching), files: Vec::new(), nameless: Vec::new() };
        paths.into_iter().for_each(|path| listing.add(path));
        listing
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().flatten().chain(&self.nameless)
    }

    fn add(&mut self, path: PathBuf) {
        let Some(name) = SetName::of_table(&path) else {
            return self.nameless.push(path);
        };
        let position = self.names.add_stored(name);
        let Some(files) = self.files.get_mut(position) else {
            return self.files.push(vec![path]);
        };
        files.push(path);
        let preferred = self.names.names()[position].preferred_file_names();
        files.sort_by_key(|file| {
            preferred.iter().position(|name| file.ends_with(name)).unwrap_or(usize::MAX)
        });
    }
}

/// The files of a folder that are meant to be tables, in the order of their names.
pub fn tables_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension() == Some("lkt".as_ref()) && !is_from_macos(path));
    paths.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(paths)
}

/// Whether it is a regular file that begins as a table does.
pub(super) fn has_table_header(path: &Path) -> io::Result<bool> {
    Ok(Table::len_from_header(&read_header(path)?).is_ok())
}

/// Beside each file that it copies, macOS may leave one with `._` before its name. But a set may have
/// such a name too.
fn is_from_macos(path: &Path) -> bool {
    let lacks_the_signature = |header: Vec<u8>| {
        header.is_empty() || Table::len_from_header(&header) == Err(TableError::NotATable)
    };
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
        && read_header(path).is_ok_and(lacks_the_signature)
}

/// Anything but a regular file has none, as opening it could block.
fn read_header(path: &Path) -> io::Result<Vec<u8>> {
    let mut header = Vec::with_capacity(Table::HEADER_LEN);
    if path.is_file() {
        File::open(path)?.take(Table::HEADER_LEN as u64).read_to_end(&mut header)?;
    }
    Ok(header)
}
