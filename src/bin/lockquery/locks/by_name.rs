//! The lock for each set that a row names, from `--dir`, from `--sets` or from both.

use std::fs;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use locktable::cli::files::TableFile;
use locktable::cli::input::NamesFound;
use locktable::cli::mutex::hold;
use locktable::cli::shared::{Matching, NamedFolder, SetName, spelling_advice};
use locktable::{Code, Lock, Table};

use super::changes::Changes;
use super::choice::{Choice, Offer};
use super::empty_set::EmptySet;
use super::kept::{Kept, Opened};
use super::sets_file::SetsFile;
use crate::args::Args;

/// Opens a set when a row names it, and keeps it for the next. All threads share one.
pub struct NamedLocks<'a> {
    folder: Option<NamedFolder<'a>>,
    sets: Option<SetsFile>,
    matching: Matching,
    /// Under `--absent-as-empty`, what answers for every set that `sets` lacks.
    empty_set: Option<EmptySet<'a>>,
    changes: &'a Changes,
    /// The code of `--start`, which asks a table about another start than its own.
    start: Option<Code>,
    wheels: usize,
    kept: Mutex<Kept>,
}

/// What a row's name stands for.
pub enum Meant<'a> {
    /// The set with this name, which is the same for all its spellings.
    Set(SetName),
    /// No set, and this answers in its place.
    Absent(&'a Arc<Choice<'static>>),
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
        let matching = args.match_names.unwrap_or_default();
        let empty_set = || EmptySet::new(args, changes, start);
        Ok(NamedLocks {
            empty_set: args.absent_as_empty.then(empty_set).transpose()?,
            folder: args.dir.as_deref().map(|path| NamedFolder::at(path, matching)),
            sets,
            matching,
            changes,
            start: args.lock.start.is_some().then_some(start),
            wheels: start.wheels(),
            kept: Mutex::default(),
        })
    }

    /// The names that `--sets` is read by.
    pub fn found(&self) -> NamesFound {
        self.sets.as_ref().map_or(NamesFound::NONE, |file| file.found)
    }

    /// What a row's name stands for, or why the row gets an error.
    pub fn resolve(&self, name: &SetName) -> Result<Meant<'_>, String> {
        let meant = match (&self.sets, &self.folder) {
            (Some(file), _) => self.resolve_in(file, name),
            (None, Some(folder))
                if self.matching == Matching::Loose && self.kept().get(name).is_none() =>
            {
                folder.find(name).map(|found| Meant::Set(found.name))
            }
            // Only an equal name will do, and opening it tells if there is none.
            _ => Ok(Meant::Set(name.clone())),
        };
        meant.map_err(|error| explain(name, error))
    }

    fn resolve_in(&self, file: &SetsFile, name: &SetName) -> Result<Meant<'_>> {
        match (file.find(name)?, &self.empty_set) {
            (Some(own), _) => Ok(Meant::Set(own.clone())),
            (None, Some(empty_set)) => empty_set.in_place_of_absent(file).map(Meant::Absent),
            (None, None) => Err(file.lacks_it()),
        }
    }

    /// Whether no set has this name, or an alike one.
    pub fn is_absent(&self, name: &SetName) -> bool {
        match &self.sets {
            Some(file) => matches!(file.find(name), Ok(None)),
            None => self.folder.as_ref().is_some_and(|folder| folder.lacks(name)),
        }
    }

    /// What to do about a set that is absent. Its name is more likely mistyped than that of an empty set.
    pub fn advice_on_absent(&self, name: &SetName) -> String {
        let nearest = match &self.sets {
            Some(file) => file.nearest(name),
            None => self.folder.as_ref().and_then(|folder| folder.nearest(name)),
        };
        let mut advice = spelling_advice(nearest.as_ref());
        if self.sets.is_some() && self.empty_set.is_none() {
            advice +=
                ". Only if the name is right and the set has no deadends, use --absent-as-empty";
        }
        advice
    }

    pub fn kept(&self) -> MutexGuard<'_, Kept> {
        hold(&self.kept)
    }

    /// Opens a set that is not kept, for a batch that may be ahead of its turn. Threads can do so side by side.
    ///
    /// Nothing is kept of a set that is missing: any number of rows may name one, and its table may
    /// yet be built.
    pub fn open(&self, name: &SetName, is_ahead: bool) -> Opened {
        let explain = |error| explain(name, error);
        let lock = self.sets.as_ref().map(|file| file.lock(name)).transpose().map_err(explain)?;
        let offer = match self.folder.as_ref().map(|folder| folder.find(name)) {
            None => Offer::Nothing,
            Some(Err(missing)) if lock.is_none() => return Err(explain(missing)),
            Some(found) => {
                Offer::from(found.and_then(|found| TableFile::open_among_many(&found.path)))
            }
        };
        let opened = self.choose(lock, offer).map(Arc::new).map_err(explain);
        self.kept().add(name, opened, is_ahead)
    }

    /// Chooses for the `lock` of `--sets`, or else for the table's own.
    fn choose(&self, lock: Option<Lock>, offer: Offer<'static>) -> Result<Choice<'static>> {
        let accept = |table: &Table<'_>| self.expect_no_forgotten_flag(table);
        let Some(lock) = lock else {
            return Choice::for_own_lock(offer, self.start, self.changes, accept);
        };
        let mut choice = Choice::for_lock_if(self.changes.apply(lock)?, offer, accept)?;
        // The folder may have been rebuilt since the sets were read.
        if choice.has_other_table()
            && self.changes.is_empty()
            && let Some((reason, file)) = choice.fallback.as_mut().zip(self.sets.as_ref())
        {
            *reason += &format!(
                "; either the table or what this run read from {} is out of date",
                file.name
            );
        }
        Ok(choice)
    }

    /// Fails for a table that shows that the run lacks a flag. A live search would then answer for
    /// another lock than is meant.
    fn expect_no_forgotten_flag(&self, table: &Table<'_>) -> Result<()> {
        let (wheels, start) = (table.wheels(), table.start());
        ensure!(wheels == self.wheels, "its table has {wheels} wheels; use --wheels {wheels}");
        if let Some(file) = self.sets.as_ref().filter(|file| !file.gives_a_start) {
            ensure!(
                self.start.is_some() || start.index() == 0,
                "its table starts at {start}, but no set in {} has a start; give their column with --start-column, or one start for all with --start",
                file.name
            );
        }
        Ok(())
    }
}

fn explain(name: &SetName, error: anyhow::Error) -> String {
    format!("no answer for the set {name:?}: {error:#}")
}
