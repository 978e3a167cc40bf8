//! Giving each set its place in the folder of `--dir`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use locktable::Lock;
use locktable::cli::files;
use locktable::cli::input::Place;
use locktable::cli::shared::{Matching, NameIndex, Rebuild, SetName, Slot};

pub struct NamedTables<'a> {
    names: NameIndex,
    /// In the order of `names`.
    claims: Vec<Claim>,
    /// The files that this run reads, where one could be mistaken for a table's.
    inputs: Vec<&'a Path>,
    hasher: RandomState,
}

/// The first set with a name. It may come again with the same lock.
struct Claim {
    slot: Slot,
    lock_hash: u64,
    place: Place,
}

impl<'a> NamedTables<'a> {
    pub fn new(matching: Matching, inputs: impl Iterator<Item = &'a Path>) -> NamedTables<'a> {
        NamedTables {
            names: NameIndex::new(matching),
            claims: Vec::new(),
            inputs: inputs.filter(|input| files::is_named_like_a_table(input)).collect(),
            hasher: RandomState::new(),
        }
    }

    /// The slot for the table of the set at `place`, unless its name is unfit, in doubt or another lock's.
    pub fn claim(
        &mut self,
        rebuild: &mut Rebuild<'_>,
        name: Option<SetName>,
        lock: &Lock,
        place: Place,
    ) -> Result<Slot> {
        let name = name.with_context(|| {
            format!(
                "{place}: this set has no name; --dir takes it from a file's name, a `set` column, \
                 a \"name\" key, or what --set-column names"
            )
        })?;
        let position = self.names.add(name).with_context(|| place.to_string())?;
        let name = &self.names.names()[position];
        let deadends = Vec::from_iter(lock.deadends().map(|code| code.index()));
        let lock_hash = self.hasher.hash_one((lock.start(), deadends));
        if let Some(first) = self.claims.get(position) {
            ensure!(
                first.lock_hash == lock_hash,
                "{place}: another lock has the name {name:?} already, at {}",
                first.place
            );
            return Ok(first.slot.clone());
        }

        let slot = rebuild.claim(name).with_context(|| place.to_string())?;
        let is_an_input =
            |path: &&PathBuf| self.inputs.iter().any(|input| files::is_input(path, input));
        if let Some(path) = slot.paths.iter().find(is_an_input) {
            bail!("{} is also an input; choose another folder for --dir", path.display());
        }
        self.claims.push(Claim { slot: slot.clone(), lock_hash, place });
        Ok(slot)
    }
}
