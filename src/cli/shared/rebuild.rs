//! Writing the tables of some sets into a folder that may hold tables already.
//!
//! Each set claims a [`Slot`] and puts its table there. The *others* are the tables that were there
//! before, and that no set has claimed: they would go on answering with old deadends.

use std::collections::hash_map::Entry;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::alike::{Matching, NameError};
use super::identity::is_same_file;
use super::listing::{Listing, has_table_header};
use super::name::{SetName, UnfitName, fold};
use super::replace::replace_unsynced;

/// A message names this many of the others.
const NAMES_SHOWN: usize = 20;

/// What becomes of the others: `--others`, and `others` in Python.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Others {
    // The user has not said, so they are an error.
    #[default]
    #[cfg_attr(feature = "cli", value(skip))]
    Refuse,
    Keep,
    Delete,
}

pub struct Rebuild<'a> {
    folder: &'a Path,
    others: Others,
    earlier: Listing,
    /// The earlier files, by their [`folded_name`].
    earlier_by_fold: HashMap<String, Vec<PathBuf>>,
    /// The sets so far, by the [`folded_name`] of their files. Some file systems can't tell `Front` from
    /// `front`, and a folder may be copied to one, so on none may one build write both.
    sets_by_fold: HashMap<String, SetName>,
    claimed: HashSet<PathBuf>,
    /// The slots whose tables are written only when the others have been deleted.
    waiting: Vec<Slot>,
}

/// Where the table of one set goes.
#[derive(Clone)]
pub struct Slot {
    /// Its own file, and then the other spellings that the folder has of it.
    pub paths: Vec<PathBuf>,
    /// Where the table waits, if the file system takes its own file for one of the others.
    held: Option<Arc<OnceLock<Vec<u8>>>>,
}

/// Why a set gets no slot.
#[derive(Debug, thiserror::Error)]
pub enum ClaimError {
    #[error(transparent)]
    Unfit(#[from] UnfitName),
    #[error("beside the tables in {}", .0.display())]
    InDoubt(PathBuf, #[source] Box<NameError>),
    #[error(
        "the names {0:?} and {1:?} would share a file where letter case, and forms such as ² for 2, make no difference; rename one of them"
    )]
    SharedFile(SetName, SetName),
    #[error("this file system can't keep a table for {:?} beside {}; delete that, or rename the set", .0, .1.display())]
    Occupied(SetName, PathBuf),
}

#[derive(Debug, thiserror::Error)]
#[error("can't {action} {}", path.display())]
pub struct FileError {
    action: &'static str,
    pub path: PathBuf,
    pub source: io::Error,
}

/// What [`put_table`] had to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Put {
    Written,
    UpToDate,
}

impl<'a> Rebuild<'a> {
    pub fn of(folder: &'a Path, matching: Matching, others: Others) -> Rebuild<'a> {
        let earlier = Listing::of(folder, matching);
        let mut earlier_by_fold: HashMap<String, Vec<PathBuf>> = HashMap::default();
        for path in earlier.paths() {
            earlier_by_fold.entry(folded_name(path)).or_default().push(path.clone());
        }
        let (sets_by_fold, claimed, waiting) = Default::default();
        Rebuild { folder, others, earlier, earlier_by_fold, sets_by_fold, claimed, waiting }
    }

    pub fn had_tables(&self) -> bool {
        !self.earlier_by_fold.is_empty()
    }

    /// The slot of a set that has none yet.
    pub fn claim(&mut self, name: &SetName) -> Result<Slot, ClaimError> {
        let paths = self.paths_of(name)?;
        match self.sets_by_fold.entry(folded_name(&paths[0])) {
            Entry::Vacant(entry) => _ = entry.insert(name.clone()),
            Entry::Occupied(first) => {
                return Err(ClaimError::SharedFile(first.get().clone(), name.clone()));
            }
        }
        let held = match self.occupant(&paths) {
            None => None,
            Some(other) if self.others == Others::Delete && has_table_header(other) => {
                Some(Arc::default())
            }
            Some(other) => return Err(ClaimError::Occupied(name.clone(), other.clone())),
        };
        self.claimed.extend(paths.iter().cloned());
        let slot = Slot { paths, held };
        if slot.held.is_some() {
            self.waiting.push(slot.clone());
        }
        Ok(slot)
    }

    /// The others, in the order of their names. A file that is no table is none of them.
    pub fn others(&self) -> Vec<&Path> {
        let unclaimed = self.earlier.paths().filter(|&path| !self.claimed.contains(path));
        unclaimed.map(PathBuf::as_path).filter(|path| has_table_header(path)).collect()
    }

    /// Deletes the others, and tells of each. Every slot must have got its table.
    pub fn delete_others(&self, mut on_deleted: impl FnMut(&Path)) -> Result<(), FileError> {
        let others = self.others();
        self.replace_links_to(&others)?;
        for path in others {
            match fs::remove_file(path) {
                // Another builder was quicker.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(FileError::new("delete", path, error)),
                Ok(()) => on_deleted(path),
            }
        }
        for slot in &self.waiting {
            let table = slot.held.as_deref().and_then(OnceLock::get);
            slot.write(table.expect("every slot has got its table"))?;
        }
        Ok(())
    }

    fn paths_of(&self, name: &SetName) -> Result<Vec<PathBuf>, ClaimError> {
        let Listing { names, files, .. } = &self.earlier;
        let own = name.file_name().map(|file| self.folder.join(file));
        let position = match names.find(name) {
            Ok(Some(position)) => position,
            Ok(None) => return Ok(vec![own?]),
            Err(doubt) => {
                own?;
                return Err(ClaimError::InDoubt(self.folder.to_owned(), doubt.into()));
            }
        };
        let stored = files[position].iter().cloned();
        if names.names()[position] != *name {
            // The table keeps its name, so that a reader always finds one, and never two.
            return Ok(stored.collect());
        }
        let own = own?;
        Ok([own.clone()].into_iter().chain(stored.filter(|path| *path != own)).collect())
    }

    /// The earlier file that the first of a set's `paths` would write over, although it has another name.
    fn occupant(&self, paths: &[PathBuf]) -> Option<&PathBuf> {
        let own = &paths[0];
        let similar = self.earlier_by_fold.get(&folded_name(own))?;
        // A file that is listed under just this name is no other.
        if similar.contains(own) {
            return None;
        }
        similar.iter().find(|path| !paths.contains(path) && is_same_file(own, path))
    }

    /// A set's table that was up to date may be a symbolic link to one of the `others`. It becomes a copy.
    fn replace_links_to(&self, others: &[&Path]) -> Result<(), FileError> {
        for link in self.claimed.iter().filter(|path| path.is_symlink()) {
            if others.iter().any(|other| is_same_file(link, other)) {
                let copied = fs::read(link).and_then(|table| replace_unsynced(link, &table));
                copied.map_err(|error| FileError::new("write", link, error))?;
            }
        }
        Ok(())
    }
}

impl Slot {
    pub fn put(&self, table: &[u8]) -> Result<Put, FileError> {
        let Some(held) = &self.held else {
            return self.write(table);
        };
        held.get_or_init(|| table.to_vec());
        Ok(Put::Written)
    }

    fn write(&self, table: &[u8]) -> Result<Put, FileError> {
        let mut done = Put::UpToDate;
        for path in &self.paths {
            if put_table(path, table)? == Put::Written {
                done = Put::Written;
            }
        }
        Ok(done)
    }
}

impl FileError {
    fn new(action: &'static str, path: &Path, source: io::Error) -> FileError {
        FileError { action, path: path.to_owned(), source }
    }
}

/// Writes a table to `path`, unless exactly that is there.
pub fn put_table(path: &Path, table: &[u8]) -> Result<Put, FileError> {
    let has_len = fs::metadata(path).is_ok_and(|old| old.len() == table.len() as u64);
    if has_len && fs::read(path).is_ok_and(|old| old == table) {
        return Ok(Put::UpToDate);
    }
    replace_unsynced(path, table).map_err(|error| FileError::new("write", path, error))?;
    Ok(Put::Written)
}

/// The names of some tables for a message, as in `"back", "cellar" and 12 more`.
pub fn show_tables(paths: &[&Path]) -> String {
    let stems = paths.iter().filter_map(|path| path.file_stem()).take(NAMES_SHOWN);
    let shown = Vec::from_iter(stems.map(|stem| format!("{stem:?}"))).join(", ");
    match paths.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Equal for two files that some file system takes for one.
fn folded_name(path: &Path) -> String {
    fold(&path.file_name().unwrap_or_default().to_string_lossy())
}
