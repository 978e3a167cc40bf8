//! All of `--sets`, by name.

use std::collections::hash_map::Entry;
use std::path::Path;

use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use locktable::cli::input::{Columns, NamedSet, Rules, Sets};
use locktable::cli::shared::SetName;
use locktable::cli::{console, files};
use locktable::{Code, Lock};

use crate::args::Args;

pub struct SetsFile {
    pub name: String,
    sets: HashMap<SetName, NamedSet>,
    /// Which of the names that the user gave are this file's.
    pub found: Columns,
}

impl SetsFile {
    pub fn read(path: &Path, args: &Args, start: Code) -> Result<SetsFile> {
        let start_column = args.start_column.as_deref();
        let rules = args.lock.rules_of_sets(&args.set_column, start_column, start);
        let rules = Rules { gives_both: args.has_one_file_for_both(), ..rules };
        let mut reader = Sets::new(files::open_text(path)?, rules)?;
        let mut file = SetsFile {
            name: files::input_name(path),
            sets: HashMap::default(),
            found: Columns::NONE,
        };
        file.sets.reserve(reader.size_hint().0);
        let outcome = reader.try_for_each(|named| file.add(named?));
        reader.take_notes().iter().for_each(console::note);
        outcome?;
        file.found.start = reader.has_starts();
        Ok(file)
    }

    pub fn lacks(&self, name: &SetName) -> bool {
        !self.sets.contains_key(name)
    }

    pub fn lock(&self, name: &SetName) -> Result<Lock> {
        let named = self.sets.get(name).with_context(|| {
            format!("{} lacks it; if it has no deadends, use --absent-as-empty", self.name)
        })?;
        Ok(named.set.lock())
    }

    fn add(&mut self, mut named: NamedSet) -> Result<()> {
        let place = &named.place;
        let name = named.name.take().with_context(|| {
            format!(
                "{place}: this set has no name; give it a \"name\" key, or pick another with --set-column"
            )
        })?;
        self.found = self.found.or(named.found);
        match self.sets.entry(name) {
            Entry::Occupied(first) if !first.get().set.is_same_lock(&named.set) => {
                let (name, first) = (first.key(), &first.get().place);
                bail!("{place}: another lock has the name {name:?} already, at {first}");
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(entry) => _ = entry.insert(named),
        }
        Ok(())
    }
}
