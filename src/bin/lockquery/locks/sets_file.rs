//! All of `--sets`, by name.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use locktable::cli::input::{NamedSet, NamesFound, Rules, Sets};
use locktable::cli::shared::{NameError, NameIndex, SetName, nearest};
use locktable::cli::{console, files};
use locktable::{Code, Lock};

use crate::args::Args;

pub struct SetsFile {
    pub name: String,
    names: NameIndex,
    /// In the order of `names`.
    sets: Vec<NamedSet>,
    /// The names that it is read by.
    pub found: NamesFound,
    /// Some set has a start of its own.
    pub gives_a_start: bool,
}

impl SetsFile {
    pub fn read(path: &Path, args: &Args, start: Code) -> Result<SetsFile> {
        let matching = args.match_names.unwrap_or_default();
        let start_column = args.start_column.as_deref();
        let rules = args.lock.rules_of_sets(&args.set_column, start_column, start);
        let rules = Rules { matching, gives_both: args.has_one_file_for_both(), ..rules };
        let mut reader = Sets::new(files::open_text(path)?, rules)?;
        let (names, sets) = reader.take_sets_of_rows();
        let found = sets.first().map_or(NamesFound::NONE, |named| named.found);
        let mut file =
            SetsFile { name: files::input_name(path), names, sets, found, gives_a_start: false };
        let outcome = reader.try_for_each(|named| file.add(named?));
        reader.take_notes().iter().for_each(console::note);
        outcome?;
        file.found.start = reader.has_starts();
        file.gives_a_start = reader.gives_a_start();
        Ok(file)
    }

    /// The name of the set that a row's `name` means, unless the file lacks it.
    pub fn find(&self, name: &SetName) -> Result<Option<&SetName>, NameError> {
        Ok(self.names.find(name)?.map(|position| &self.names.names()[position]))
    }

    pub fn lock(&self, name: &SetName) -> Result<Lock> {
        let position = self.names.find_equal(name).ok_or_else(|| self.lacks_it())?;
        Ok(self.sets[position].set.lock())
    }

    /// The error for a set that is absent.
    pub fn lacks_it(&self) -> anyhow::Error {
        anyhow!("{} lacks it", self.name)
    }

    pub fn nearest(&self, name: &SetName) -> Option<SetName> {
        nearest(name, self.names.names()).cloned()
    }

    fn add(&mut self, mut named: NamedSet) -> Result<()> {
        let place = &named.place;
        let name = named.name.take().with_context(|| {
            format!(
                "{place}: this set has no name; give it a \"name\" key, or pick another with --set-column. If the targets need a different name, give the flag twice"
            )
        })?;
        self.found = self.found | named.found;
        let position = self.names.add(name).with_context(|| place.to_string())?;
        match self.sets.get(position) {
            Some(first) => ensure!(
                first.set.is_same_lock(&named.set),
                "{place}: another lock has the name {:?} already, at {}",
                self.names.names()[position],
                first.place
            ),
            None => self.sets.push(named),
        }
        Ok(())
    }
}
