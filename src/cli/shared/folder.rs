//! A folder of tables, each named after its set.
//!
//! A table may be stored under another spelling of its name than the usual one: with its letters
//! taken apart, or with spaces at its ends, as earlier releases kept them.

use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use foldhash::HashMap;

use super::name::{SetName, UnfitName};
use super::replace::replace_unsynced;
use crate::{Table, TableError};

pub struct NamedFolder<'a> {
    path: &'a Path,
    /// For a usual file name, the files with other spellings of it. They are listed on first use.
    unusual: OnceLock<HashMap<String, Vec<PathBuf>>>,
}

impl<'a> NamedFolder<'a> {
    pub fn at(path: &'a Path) -> NamedFolder<'a> {
        NamedFolder { path, unusual: OnceLock::new() }
    }

    /// The path of the set's table, unless there is none.
    pub fn find(&self, name: &SetName) -> Result<PathBuf> {
        let usual = name.usual_file_name()?;
        let path = self.path.join(&usual);
        let Err(cause) = fs::metadata(&path) else {
            return Ok(path);
        };
        // A table may have been built under either of these since the folder was listed.
        let spellings = [name.decomposed_file_name(), name.file_name()].into_iter().flatten();
        let unlisted = spellings.filter(|other| *other != usual).map(|other| self.path.join(other));
        let mut others = unlisted.chain(self.unusual(&usual).iter().cloned());
        let other = others.find(|other| other.exists());
        other.ok_or(cause).with_context(|| format!("can't read {}", path.display()))
    }

    /// Where to write the set's table: first under this spelling, and then over every other.
    pub fn paths_to_write(&self, name: &SetName) -> Result<Vec<PathBuf>, UnfitName> {
        let own = self.path.join(name.file_name()?);
        let usual = name.usual_file_name()?;
        let mut others = self.unusual(&usual).to_vec();
        others.push(self.path.join(usual));
        others.retain(|other| *other != own && other.exists());
        Ok([own].into_iter().chain(others).collect())
    }

    fn unusual(&self, usual: &str) -> &[PathBuf] {
        let listed = self.unusual.get_or_init(|| {
            let mut by_usual: HashMap<String, Vec<PathBuf>> = HashMap::default();
            for path in tables_in(self.path) {
                let usual = SetName::of_file(&path).and_then(|name| name.usual_file_name().ok());
                if let Some(usual) = usual.filter(|usual| !path.ends_with(usual)) {
                    by_usual.entry(usual).or_default().push(path);
                }
            }
            by_usual.values_mut().for_each(|paths| paths.sort());
            by_usual
        });
        listed.get(usual).map_or(&[], Vec::as_slice)
    }
}

/// The file names that one build has given out. Some file systems can't tell `Front` from `front`, so
/// on none may two such names be for different locks.
pub struct FileNames<L> {
    /// For each [`SetName::folded_file_name`], what stands for its lock, and what messages call its set.
    taken: HashMap<String, (L, String)>,
}

impl<L: PartialEq> FileNames<L> {
    /// Takes the file name of a set, unless another `lock` has it.
    pub fn claim(
        &mut self,
        name: &SetName,
        lock: L,
        set: impl FnOnce() -> String,
    ) -> Result<(), UnfitName> {
        match self.taken.entry(name.folded_file_name()?) {
            Entry::Vacant(entry) => _ = entry.insert((lock, set())),
            Entry::Occupied(first) if first.get().0 == lock => {}
            Entry::Occupied(first) => {
                return Err(UnfitName::Taken { name: name.clone(), first: first.get().1.clone() });
            }
        }
        Ok(())
    }
}

impl<L> Default for FileNames<L> {
    fn default() -> FileNames<L> {
        FileNames { taken: HashMap::default() }
    }
}

/// What [`put_table`] had to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Put {
    Written,
    UpToDate,
}

/// Writes a table to `path`, unless exactly that is there.
pub fn put_table(path: &Path, table: &[u8]) -> io::Result<Put> {
    let has_len = fs::metadata(path).is_ok_and(|old| old.len() == table.len() as u64);
    if has_len && fs::read(path).is_ok_and(|old| old == table) {
        return Ok(Put::UpToDate);
    }
    replace_unsynced(path, table).map(|()| Put::Written)
}

/// The tables in a folder. One that can't be listed counts as empty, as it can still be used.
pub fn tables_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| is_listed_as_table(path))
}

/// Whether a file that was found in a folder is meant to be a table. Beside each file that it copies,
/// macOS may leave one with `._` before its name.
pub fn is_listed_as_table(path: &Path) -> bool {
    let may_be_from_macos =
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    path.extension().is_some_and(|ending| ending == "lkt")
        && !(may_be_from_macos && lacks_the_signature(path))
}

fn lacks_the_signature(path: &Path) -> bool {
    let mut header = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(Table::HEADER_LEN as u64).read_to_end(&mut header));
    read.is_ok_and(|len| len == 0 || Table::len_from_header(&header) == Err(TableError::NotATable))
}
