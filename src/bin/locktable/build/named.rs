//! A folder of tables, each named after its set.

use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use locktable::Lock;
use locktable::cli::input::{Place, folded_name};

/// In bytes. With `.lkt` it stays below the 255 that file systems allow.
const MAX_NAME: usize = 200;

pub struct NamedTables<'a> {
    folder: &'a Path,
    /// For each [`folded_name`], a hash of its lock, and where it first came.
    taken: HashMap<String, (u64, Place)>,
    /// The files that this run reads, where one could be mistaken for a table's.
    inputs: Vec<&'a Path>,
    hasher: RandomState,
}

impl<'a> NamedTables<'a> {
    pub fn create(
        folder: &'a Path,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<NamedTables<'a>> {
        fs::create_dir_all(folder)
            .with_context(|| format!("can't create the folder {}", folder.display()))?;
        let is_like_a_table = |path: &&Path| {
            fs::canonicalize(path).is_ok_and(|real| {
                real.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lkt"))
            })
        };
        let inputs = inputs.filter(is_like_a_table).collect();
        Ok(NamedTables { folder, taken: HashMap::new(), inputs, hasher: RandomState::new() })
    }

    /// The path for the table of the set at `place`, unless its name is unfit or is another lock's.
    pub fn claim(&mut self, name: Option<&[u8]>, lock: &Lock, place: &Place) -> Result<PathBuf> {
        let name = check(name).with_context(|| place.to_string())?;
        let hash = self
            .hasher
            .hash_one((lock.start(), Vec::from_iter(lock.deadends().map(|code| code.index()))));
        let (first_hash, first) =
            self.taken.entry(folded_name(name)).or_insert_with(|| (hash, place.clone()));
        ensure!(
            *first_hash == hash,
            "{place}: another lock has the name {name:?} already, at {first}; letter case makes no difference"
        );

        let path = self.folder.join(format!("{name}.lkt"));
        if self.inputs.iter().any(|input| same_file::is_same_file(input, &path).unwrap_or(false)) {
            bail!("{} is also an input; choose another folder for --dir", path.display());
        }
        Ok(path)
    }
}

fn check(name: Option<&[u8]>) -> Result<&str> {
    let name = name.filter(|name| !name.is_empty()).context(
        "this set has no name; --dir takes it from a file's name, a \"name\" key or a `set` column",
    )?;
    let name = str::from_utf8(name)
        .ok()
        .context("this set's name is not UTF-8; save the file as UTF-8")?;
    ensure!(name.len() <= MAX_NAME, "this set's name is longer than the limit of {MAX_NAME} bytes");
    let is_plain = Path::new(name).file_name().is_some_and(|last| last == name)
        && !name
            .contains(|character: char| character.is_control() || matches!(character, '/' | '\\'));
    ensure!(is_plain, "the name {name:?} is no plain file name");
    Ok(name)
}
