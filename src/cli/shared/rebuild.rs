//! Writing the tables of some sets into a folder that may hold tables already.
//!
//! Each set claims a [`Slot`] and puts its table there. The *others* are the tables that were there
//! before the sets were read, and that no set has claimed: they would go on answering with old deadends.

use std::collections::hash_map::Entry;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};

use super::alike::{Matching, NameError};
use super::excerpt::quote_some;
use super::identity::folded_name;
use super::likeness::likeness;
use super::listing::{Listing, has_table_header, tables_in};
use super::name::{SetName, UnfitName};
use super::replace::replace_unsynced;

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
    /// Those of the earlier names, and whether any of their files is a table. Most builds need neither.
    likenesses: OnceLock<HashSet<String>>,
    has_table: OnceLock<bool>,
    /// The earlier files, by their [`folded_name`].
    earlier_by_fold: HashMap<String, Vec<PathBuf>>,
    /// When each had last been written, if the others are to be deleted.
    earlier_times: HashMap<PathBuf, SystemTime>,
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
    /// Lists the folder. That must come before the sets are read, so that a table that comes meanwhile stays.
    pub fn of(
        folder: &'a Path,
        matching: Matching,
        others: Others,
    ) -> Result<Rebuild<'a>, FileError> {
        let paths = match tables_in(folder) {
            Ok(paths) => paths,
            Err(error) if is_missing(&error) || others == Others::Keep => Vec::new(),
            Err(error) => return Err(FileError::new("list", folder, error)),
        };
        let mut earlier_by_fold: HashMap<String, Vec<PathBuf>> = HashMap::default();
        let mut earlier_times = HashMap::default();
        for path in &paths {
            earlier_by_fold.entry(folded_name(path)).or_default().push(path.clone());
            if others == Others::Delete {
                earlier_times.extend(time_written(path).map(|time| (path.clone(), time)));
            }
        }
        Ok(Rebuild {
            folder,
            others,
            earlier: Listing::of_tables(paths, matching),
            likenesses: OnceLock::new(),
            has_table: OnceLock::new(),
            earlier_by_fold,
            earlier_times,
            sets_by_fold: HashMap::default(),
            claimed: HashSet::default(),
            waiting: Vec::new(),
        })
    }

    /// Whether an input with a set of this `name` may stand for the whole folder. An empty export or an
    /// error can pass for a set, as `{"data": []}` and `{"name": "Not Found", "code": 404}` do, but it names
    /// no table. A folder with none has nothing to lose.
    pub fn is_vouched_for_by(&self, name: &SetName) -> bool {
        let names = &self.earlier.names;
        let likenesses = || names.names().iter().filter_map(likeness).collect();
        let has_table = || self.earlier.paths().any(|path| has_table_header(path).unwrap_or(true));
        names.find_equal(name).is_some()
            || likeness(name)
                .is_some_and(|own| self.likenesses.get_or_init(likenesses).contains(&own))
            || !*self.has_table.get_or_init(has_table)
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
        let occupants = self.occupants(&paths);
        let will_go = |other: &Path| {
            self.others == Others::Delete && has_table_header(other).unwrap_or(false)
        };
        if let Some(other) = occupants.iter().find(|other| !will_go(other)) {
            return Err(ClaimError::Occupied(name.clone(), other.to_path_buf()));
        }
        let held = (!occupants.is_empty()).then(Arc::default);
        self.claimed.extend(paths.iter().cloned());
        let slot = Slot { paths, held };
        if slot.held.is_some() {
            self.waiting.push(slot.clone());
        }
        Ok(slot)
    }

    /// The others, in the order of their names. A file that is no table is none of them, and nor is one
    /// that another builder has written meanwhile.
    pub fn others(&self) -> Result<Vec<&Path>, FileError> {
        let mut others = Vec::new();
        for path in self.earlier.paths().filter(|&path| !self.claimed.contains(path)) {
            match has_table_header(path) {
                Ok(true) if !self.is_rewritten(path) => others.push(path.as_path()),
                // It may be a table that goes on answering for another user.
                Err(error) if !is_missing(&error) && self.others != Others::Keep => {
                    return Err(FileError::new("read", path, error));
                }
                _ => {}
            }
        }
        Ok(others)
    }

    /// Deletes the others, and tells of each. Every slot must have got its table.
    pub fn delete_others(&self, mut on_deleted: impl FnMut(&Path)) -> Result<(), FileError> {
        for path in self.others()? {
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
        let position = match names.find_same_set(name) {
            Ok(Some(position)) => position,
            Ok(None) => return Ok(vec![own?]),
            // The set has been renamed, and the table of its old name is one of the others.
            Err(_) if self.others == Others::Delete => return Ok(vec![own?]),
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

    /// The earlier files that the first of a set's `paths` may write over, although they have other names.
    ///
    /// A path that exists but is not listed is another spelling of a listed one. Inodes can't tell which,
    /// since exfat-fuse gives each spelling its own.
    fn occupants(&self, paths: &[PathBuf]) -> Vec<&PathBuf> {
        let own = &paths[0];
        match self.earlier_by_fold.get(&folded_name(own)) {
            Some(similar) if !similar.contains(own) && own.symlink_metadata().is_ok() => {
                similar.iter().filter(|path| !paths.contains(path)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn is_rewritten(&self, path: &Path) -> bool {
        self.earlier_times.get(path).is_some_and(|&then| time_written(path) != Some(then))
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

/// Writes a table to `path`, unless exactly that is there. A symbolic link is replaced even then, since
/// what it leads to may be rebuilt or deleted.
pub fn put_table(path: &Path, table: &[u8]) -> Result<Put, FileError> {
    let has_len = fs::symlink_metadata(path)
        .is_ok_and(|old| old.is_file() && old.len() == table.len() as u64);
    if has_len && fs::read(path).is_ok_and(|old| old == table) {
        return Ok(Put::UpToDate);
    }
    replace_unsynced(path, table).map_err(|error| FileError::new("write", path, error))?;
    Ok(Put::Written)
}

/// The names of some tables for a message.
pub fn show_tables(paths: &[&Path]) -> String {
    quote_some(
        paths.iter().filter_map(|path| path.file_stem()).map(|stem| stem.to_string_lossy()),
        0,
    )
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn time_written(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|file| file.modified()).ok()
}
