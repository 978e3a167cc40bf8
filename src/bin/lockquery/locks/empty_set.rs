//! What answers under `--absent-as-empty` for every set that `--sets` lacks.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use locktable::cli::files::TableFile;
use locktable::cli::shared::{Listing, Matching};
use locktable::{Code, Lock};

use super::changes::Changes;
use super::choice::{Choice, Offer};
use super::sets_file::SetsFile;
use crate::args::Args;

pub struct EmptySet<'a> {
    choice: Arc<Choice<'static>>,
    is_start_given: bool,
    folder: Option<&'a Path>,
    /// Whether the sets have starts of their own. It is found out for the first that is absent.
    sets_have_starts: OnceLock<bool>,
}

impl<'a> EmptySet<'a> {
    pub fn new(args: &'a Args, changes: &Changes, start: Code) -> Result<EmptySet<'a>> {
        Ok(EmptySet {
            choice: Arc::new(Choice::for_lock(changes.apply(Lock::new(start))?, Offer::Nothing)?),
            is_start_given: args.lock.start.is_some(),
            folder: args.dir.as_deref(),
            sets_have_starts: OnceLock::new(),
        })
    }

    /// What answers for a set that the `file` lacks, unless its start would be a guess.
    pub fn in_place_of_absent(&self, file: &SetsFile) -> Result<&Arc<Choice<'static>>> {
        let have_starts =
            || file.found.start || self.folder.is_some_and(|folder| had_starts(folder, file));
        ensure!(
            self.is_start_given || !self.sets_have_starts.get_or_init(have_starts),
            "{} lacks it, and the sets have starts of their own; give it a row with its start, or use --start",
            file.name
        );
        Ok(&self.choice)
    }
}

/// Whether the folder has a table with a start for a set that the `file` lacks. A file can't tell that of
/// itself: an export of no rows may have no columns either.
fn had_starts(folder: &Path, file: &SetsFile) -> bool {
    let has_start = |path: &Path| {
        let opened = TableFile::open_among_many(path);
        opened.is_ok_and(|opened| opened.table().is_ok_and(|table| table.start().index() != 0))
    };
    let Listing { names, files, .. } = Listing::of(folder, Matching::Exact);
    let mut tables = names.names().iter().zip(&files);
    tables.any(|(name, paths)| !matches!(file.find(name), Ok(Some(_))) && has_start(&paths[0]))
}
