//! The lock for each set that a row names, from `--dir`, from `--sets` or from both.

use std::collections::hash_map::Entry;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use locktable::cli::console;
use locktable::cli::files::{self, TableFile, TableName};
use locktable::cli::input::{NamedSet, NamesFound, Sets, shorten};
use locktable::cli::mutex::hold;
use locktable::{Code, Table};

use super::changes::Changes;
use super::choice::{Choice, Offer};
use crate::args::Args;

/// What answers for a set, or why its rows get an error.
type Opened = Result<&'static Choice<'static>, String>;

/// Opens each set once, when a row first names it. All threads share one.
pub struct NamedLocks<'a> {
    folder: Option<&'a Path>,
    sets: Option<SetsFile>,
    changes: &'a Changes,
    /// That of `--start`, which overrides each lock's own.
    start: Option<Code>,
    wheels: usize,
    opened: Mutex<HashMap<String, Arc<OnceLock<Opened>>>>,
    /// The large tables, which are mapped, and so could change.
    mapped: Mutex<Vec<&'static TableFile>>,
}

/// All of `--sets`.
struct SetsFile {
    name: String,
    /// By their normalised names.
    sets: HashMap<String, NamedSet>,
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
            folder: args.dir.as_deref(),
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
    pub fn get(&self, name: &[u8]) -> Opened {
        if name.is_empty() {
            return Err("no set is named here, by text or by a whole number".to_owned());
        }
        let name = TableName::new(name).map_err(|error| error.to_string())?;
        // The map is free again before the table is opened, so that threads open theirs side by side.
        let opened = Arc::clone(hold(&self.opened).entry(name.as_str().to_owned()).or_default());
        opened.get_or_init(|| self.open(name)).clone()
    }

    /// Fails if any of the tables in use has changed.
    pub fn ensure_unchanged(&self) -> Result<()> {
        hold(&self.mapped).iter().try_for_each(|file| file.ensure_unchanged())
    }

    fn open(&self, name: TableName<'_>) -> Opened {
        let choice = self.choose(name).map_err(|error| {
            format!("no answer for the set {:?}: {error:#}", shorten(name.as_str().as_bytes()))
        })?;
        // It is needed to the end of the run, so it is simply never freed.
        let choice: &Choice<'_> = Box::leak(Box::new(choice));
        if let Some(file) = choice.file().filter(|file| file.is_mapped()) {
            hold(&self.mapped).push(file);
        }
        Ok(choice)
    }

    fn choose(&self, name: TableName<'_>) -> Result<Choice<'static>> {
        let offer = || match self.folder {
            Some(folder) => Offer::from(TableFile::open_among_many(&name.find_in(folder))),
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
        let named = file.sets.get(&name.normalised());
        let mut lock = named.with_context(|| format!("{} lacks it", file.name))?.set.lock();
        if let Some(start) = self.start {
            lock.set_start(start)?;
        }
        Choice::for_lock_if(self.changes.apply(lock)?, offer(), has_right_wheels)
    }
}

impl SetsFile {
    fn read(path: &Path, args: &Args, start: Code) -> Result<SetsFile> {
        let rules = args.lock.rules_of_sets(args.set_column.as_deref(), start.wheels());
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
        // The names in rows are trimmed, so these must be too.
        let name = named.name.as_deref().unwrap_or_default().trim_ascii();
        ensure!(
            !name.is_empty(),
            "{place}: this set has no name; give it a \"name\" key, or pick another with --set-column"
        );
        self.found = self.found.or(named.found);
        let key = match TableName::new(name) {
            Ok(name) => name.normalised(),
            // It may be a row of another set, with a stray character in its name.
            Err(unfit) => {
                console::note(format_args!("{place}: skipped this set: {unfit}"));
                return Ok(());
            }
        };
        match self.sets.entry(key) {
            Entry::Occupied(first) if !first.get().set.is_same_lock(&named.set) => {
                let first = &first.get().place;
                bail!("{place}: another lock has the name {:?} already, at {first}", shorten(name));
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(entry) => _ = entry.insert(named),
        }
        Ok(())
    }
}
