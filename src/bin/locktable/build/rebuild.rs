//! Telling what a build has done to a folder that had tables before.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use locktable::cli::console;
use locktable::cli::mutex::hold;
use locktable::cli::shared::{Put, tables_in};

/// The note names this many of the tables that the input no longer has.
const NAMES_SHOWN: usize = 3;

/// What has been done for each path. A set may come twice, and then counts once.
#[derive(Default)]
pub struct Tally(Mutex<HashMap<PathBuf, Put>>);

impl Tally {
    pub fn add(&self, path: &Path, put: Put) {
        let mut done = hold(&self.0);
        let so_far = done.entry(path.to_owned()).or_insert(put);
        if put == Put::Written {
            *so_far = put;
        }
    }
}

/// The tables in a folder before a build.
pub struct EarlierTables<'a> {
    folder: &'a Path,
    paths: Vec<PathBuf>,
}

impl EarlierTables<'_> {
    pub fn in_folder(folder: &Path) -> EarlierTables<'_> {
        EarlierTables { folder, paths: tables_in(folder).collect() }
    }

    /// Gives the note, if there were any.
    pub fn tell(mut self, tally: &Tally) {
        if self.paths.is_empty() {
            return;
        }
        let done = hold(&tally.0);
        let written = done.values().filter(|&&put| put == Put::Written).count();
        self.paths.retain(|path| !done.contains_key(path));
        self.paths.sort();
        console::note(format_args!(
            "{}: {written} written, {} up to date, {} not in the input{}",
            self.folder.display(),
            done.len() - written,
            self.paths.len(),
            first_names(&self.paths)
        ));
    }
}

/// As in ` (back, cellar, front, ...)`.
fn first_names(paths: &[PathBuf]) -> String {
    let stems = paths.iter().filter_map(|path| path.file_stem());
    let mut names: Vec<_> = stems.take(NAMES_SHOWN).map(|stem| stem.to_string_lossy()).collect();
    if paths.len() > NAMES_SHOWN {
        names.push("...".into());
    }
    if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) }
}
