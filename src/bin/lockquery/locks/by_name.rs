//! The lock for each set that a row names, from `--dir`, from `--sets` or from both.

use std::collections::hash_map::Entry;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use locktable::cli::console;
use locktable::cli::files::{self, NamedFolder, TableFile};
use locktable::cli::input::{NamedSet, NamesFound, SetName, Sets};
use locktable::cli::mutex::hold;
use locktable::{Code, Table};

use super::changes::Changes;
use super::choice::{Choice, Offer};
use crate::args::Args;

/// What answers for a set, or why its rows get an error.
type Opened = Result<&'static Choice<'static>, String>;

/// Opens each set once, when a row first names it. All threads share one.
pub struct NamedLocks<'a> {
    folder: Option<NamedFolder<'a>>,
    sets: Option<SetsFile>,
    changes: &'a Changes,
    /// That of `--start`, which overrides each lock's own.
    start: Option<Code>,
    wheels: usize,
    opened: Mutex<HashMap<SetName, Arc<OnceLock<Opened>>>>,
    /// The large tables, which are mapped, and so could change.
    mapped: Mutex<Vec<&'static TableFile>>,
}

/// All of `--sets`.
struct SetsFile {
    name: String,
    sets: HashMap<SetName, NamedSet>,
    found: NamesFound,
}

impl<'a> NamedLocks<'a> {
    pub fn new(args: &'a Args, changes: &'a Changes, start: Code) -> Result<NamedLocks<'a>> {
        let sets =
            args.sets.as_deref().map(|path| SetsFile::read(path, args, start)).transpose()?;
        // With sets to search, a missing folder is only so many missing tables.
        if let (Some(folder), None) = (&args.dir, &sets) {
            let found = fs::metadata(folder);
            let found = found.with_context(|| format!("can't read {}", folder.display()))?;
            ensure!(
                found.is_dir(),
                "{} is no folder; for one table, use --table",
                folder.display()
            );
        }
        Ok(NamedLocks {
            folder: args.dir.as_deref().map(NamedFolder::at),
            sets,
            changes,
            start: args.lock.start.is_some().then_some(start),
            wheels: start.wheels(),
            opened: Mutex::default(),
            mapped: Mutex::default(),
        })
    }

    /// Which of the names that the user gave are those of `--sets`.
    pub fn found(&self) -> NamesFound {
        self.sets.as_ref().map(|file| file.found).unwrap_or_default()
    }

    /// What answers for the set of this name.
    pub fn get(&self, name: Option<SetName>) -> Opened {
        let name = name.ok_or("no set is named here, by text or by a whole number")?;
        // The map is free again before the table is opened, so that threads open theirs side by side.
        let opened = Arc::clone(hold(&self.opened).entry(name.clone()).or_default());
        opened.get_or_init(|| self.open(&name)).clone()
    }

    /// Fails if any of the tables in use has changed.
    pub fn ensure_unchanged(&self) -> Result<()> {
        hold(&self.mapped).iter().try_for_each(|file| file.ensure_unchanged())
    }

    fn open(&self, name: &SetName) -> Opened {
        let choice = self
            .choose(name)
            .map_err(|error| format!("no answer for the set {name:?}: {error:#}"))?;
        // It is needed to the end of the run, so it is simply never freed.
        let choice: &Choice<'_> = Box::leak(Box::new(choice));
        if let Some(file) = choice.file().filter(|file| file.is_mapped()) {
            hold(&self.mapped).push(file);
        }
        Ok(choice)
    }

    fn choose(&self, name: &SetName) -> Result<Choice<'static>> {
        let offer = || match &self.folder {
            Some(folder) => {
                let path = folder.find(name).map_err(Into::into);
                Offer::from(path.and_then(|path| TableFile::open_among_many(&path)))
            }
            None => Offer::Nothing,
        };
        let has_right_wheels = |table: &Table<'_>| {
            let found = table.wheels();
            ensure!(found == self.wheels, "its table has {found} wheels; use --wheels {found}");
            Ok(())
        };
        let Some(file) = &self.sets else {
            return Choice::for_own_lock(offer(), self.start, self.changes, has_right_wheels);
        };
        let named = file.sets.get(name);
        let mut lock = named.with_context(|| format!("{} lacks it", file.name))?.set.lock();
        if let Some(start) = self.start {
            lock.set_start(start)?;
        }
        Choice::for_lock_if(self.changes.apply(lock)?, offer(), has_right_wheels)
    }
}

impl SetsFile {
    fn read(path: &Path, args: &Args, start: Code) -> Result<SetsFile> {
        let rules =
            args.lock.rules_of_sets(&args.set_column, args.start_column.as_deref(), start.wheels());
        let mut reader = Sets::new(files::open_text(path)?, start, rules)?;
        let mut file = SetsFile {
            name: files::input_name(path),
            sets: HashMap::default(),
            found: NamesFound::default(),
        };
        for named in reader.by_ref() {
            file.add(named?)?;
        }
        reader.take_notes().iter().for_each(console::note);
        Ok(file)
    }

    fn add(&mut self, named: NamedSet) -> Result<()> {
        let place = &named.place;
        let name = named.name.clone().with_context(|| {
            format!("{place}: this set has no name; give it a \"name\" key, or pick another with --set-column")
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
