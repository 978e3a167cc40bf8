//! Giving each set its path in the folder of `--dir`.

use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use locktable::Lock;
use locktable::cli::files::TableName;
use locktable::cli::input::{Place, folded_name};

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
        let path = name.path_in(self.folder);
        let name = name.as_str();
        let hash = self
            .hasher
            .hash_one((lock.start(), Vec::from_iter(lock.deadends().map(|code| code.index()))));
        let (first_hash, first) =
            self.taken.entry(folded_name(name)).or_insert_with(|| (hash, place.clone()));
        ensure!(
            *first_hash == hash,
            "{place}: another lock has the name {name:?} already, at {first}; letter case makes no difference"
        );

        if self.inputs.iter().any(|input| same_file::is_same_file(input, &path).unwrap_or(false)) {
            bail!("{} is also an input; choose another folder for --dir", path.display());
        }
        Ok(path)
    }
}

fn check(name: Option<&[u8]>) -> Result<TableName<'_>> {
    TableName::new(name.filter(|name| !name.is_empty()).context(
        "this set has no name; --dir takes it from a file's name, a `set` column, a \"name\" key, \
         or what --set-column names",
    )?)
}
