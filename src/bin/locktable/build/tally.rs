//! Telling what a build has done to a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use locktable::cli::console;
use locktable::cli::mutex::hold;
use locktable::cli::shared::{Put, show_tables};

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

    /// Gives the note, with the `others`: the tables that the input doesn't name.
    pub fn tell(&self, folder: &Path, others: &[&Path]) {
        let done = hold(&self.0);
        let written = done.values().filter(|&&put| put == Put::Written).count();
        let names = match others {
            [] => String::new(),
            _ => format!(" ({})", show_tables(others)),
        };
        console::note(format_args!(
            "{}: {written} written, {} up to date, {} not in the input{names}",
            folder.display(),
            done.len() - written,
            others.len(),
        ));
    }
}
