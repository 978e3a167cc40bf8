//! A folder of tables, each named after its set.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::cli::input::shorten;

/// In bytes. With `.lkt` it stays below the 255 that file systems allow.
const MAX_NAME: usize = 200;

/// A set's name that is fit to be a file's, and so can't lead outside a folder.
#[derive(Clone, Copy)]
pub struct TableName<'a>(&'a str);

impl<'a> TableName<'a> {
    pub fn new(name: &'a [u8]) -> Result<TableName<'a>> {
        let name = str::from_utf8(name)
            .ok()
            .context("this set's name is not UTF-8; save the file as UTF-8")?;
        ensure!(
            name.len() <= MAX_NAME,
            "this set's name is longer than the limit of {MAX_NAME} bytes"
        );
        let is_unfit = |character: char| character.is_control() || matches!(character, '/' | '\\');
        let is_plain = Path::new(name).file_name().is_some_and(|last| last == name)
            && !name.contains(is_unfit);
        ensure!(is_plain, "the name {:?} is no plain file name", shorten(name.as_bytes()));
        Ok(TableName(name))
    }

    pub fn as_str(self) -> &'a str {
        self.0
    }

    /// The path of the set's table in `folder`.
    pub fn path_in(self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.lkt", self.0))
    }

    /// The same for a table that should be there. Its name may have been saved in the other way that
    /// Unicode has for a letter such as `ö`, as macOS likes to do.
    pub fn find_in(self, folder: &Path) -> PathBuf {
        let path = self.path_in(folder);
        if self.0.is_ascii() || path.exists() {
            return path;
        }
        let spellings: [String; 2] = [self.0.nfc().collect(), self.0.nfd().collect()];
        let mut others = spellings.iter().map(|spelling| TableName(spelling).path_in(folder));
        others.find(|other| other.exists()).unwrap_or(path)
    }

    /// One spelling for both of those ways.
    pub fn normalised(self) -> String {
        self.0.nfc().collect()
    }
}
