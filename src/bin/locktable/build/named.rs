//! Giving each set its path in the folder of `--dir`.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use locktable::Lock;
use locktable::cli::input::Place;
use locktable::cli::shared::{FileNames, NamedFolder, SetName, follow_links};

pub struct NamedTables<'a> {
    folder: NamedFolder<'a>,
    /// Each with a hash of its lock.
    taken: FileNames<u64>,
    /// Each name in the spelling that came first.
    names: HashSet<SetName>,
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
            follow_links(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("lkt"))
        };
        let inputs = inputs.filter(is_like_a_table).collect();
        Ok(NamedTables {
            folder: NamedFolder::at(folder),
            taken: FileNames::default(),
            names: HashSet::new(),
            inputs,
            hasher: RandomState::new(),
        })
    }

    /// The paths for the table of the set at `place`, unless its name is unfit or is another lock's.
    /// The first is its own, and any others are earlier spellings of that.
    pub fn claim(
        &mut self,
        name: Option<SetName>,
        lock: &Lock,
        place: &Place,
    ) -> Result<Vec<PathBuf>> {
        let name = name.with_context(|| {
            format!(
                "{place}: this set has no name; --dir takes it from a file's name, a `set` column, \
                 a \"name\" key, or what --set-column names"
            )
        })?;
        let name = self.names.get(&name).cloned().unwrap_or(name);
        let paths = self.folder.paths_to_write(&name).with_context(|| place.to_string())?;

        let deadends = Vec::from_iter(lock.deadends().map(|code| code.index()));
        let hash = self.hasher.hash_one((lock.start(), deadends));
        self.taken.claim(&name, hash, || place.to_string()).with_context(|| place.to_string())?;
        self.names.insert(name);

        let is_an_input = |path: &&PathBuf| {
            self.inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false))
        };
        if let Some(path) = paths.iter().find(is_an_input) {
            bail!("{} is also an input; choose another folder for --dir", path.display());
        }
        Ok(paths)
    }
}
