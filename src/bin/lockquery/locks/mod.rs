//! Finding a table to offer to the solver, and telling the user when it searches instead.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use locktable::cli::command::Refusal;
use locktable::cli::console;
use locktable::cli::files::{Store, TableFile};
use locktable::{Lock, Solver, Table};

use crate::args::Args;

/// The lists in `data/` by name, as build.rs has turned them into tables.
static BUILTINS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

/// The one table that `--table` or `--builtin` names.
pub fn open(args: &Args) -> Result<Option<TableFile>> {
    let Some(wanted) = &args.builtin else {
        return args.table.as_deref().map(TableFile::open).transpose();
    };
    let Some((name, bytes)) = BUILTINS.iter().find(|(name, _)| name == wanted) else {
        let names: Vec<&str> = BUILTINS.iter().map(|&(name, _)| name).collect();
        let names = names.join(", ");
        bail!(Refusal::Usage(format!("no table {wanted:.40} is built in; choose from {names}")));
    };
    Ok(Some(TableFile::built_in(format!("the built-in table {name}"), bytes)))
}

pub struct Tables<'a> {
    /// The file of `--table` or `--builtin`, and its table.
    pub file: Option<&'a TableFile>,
    pub given: Option<Table<'a>>,
    store: Option<Store<'a>>,
    may_fall_back: bool,
    has_noted: AtomicBool,
}

impl<'a> Tables<'a> {
    pub fn new(args: &'a Args, file: Option<&'a TableFile>) -> Result<Tables<'a>> {
        Ok(Tables {
            file,
            given: file.map(TableFile::table).transpose()?,
            store: args.store.as_deref().map(Store::at),
            may_fall_back: !args.no_fallback,
            has_noted: AtomicBool::new(false),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.file.is_none() && self.store.is_none()
    }

    /// Lends `work` a solver for `lock`, and the file that it answers from unless it searches.
    pub fn solve<T>(
        &self,
        lock: Lock,
        work: impl FnOnce(Solver<'_>, Option<&TableFile>) -> Result<T>,
    ) -> Result<T> {
        let stored = match self.store.map(|store| store.get(&lock)).transpose() {
            Ok(stored) => stored,
            Err(missing) => self.fall_back(format!("{missing:#}")).map(|()| None)?,
        };
        let (file, table) = match stored.as_ref().map(|file| (file, file.table())) {
            Some((file, Ok(table))) => (Some(file), Some(table)),
            Some((_, Err(damage))) => {
                self.fall_back(format!("{damage:#}")).map(|()| (None, None))?
            }
            None => (self.file, self.given),
        };
        let solver = Solver::new(lock, table);
        match file.zip(solver.difference()) {
            Some((file, difference)) => {
                // A table that has changed since it was opened differs for that reason.
                file.ensure_unchanged()?;
                self.fall_back(format!("{} is for another lock: {difference}", file.name()))?;
                work(solver, None)
            }
            None => work(solver, file),
        }
    }

    fn fall_back(&self, reason: String) -> Result<()> {
        if !self.may_fall_back {
            bail!(Refusal::OtherLock(format!(
                "{reason}; without --no-fallback, it would be searched"
            )));
        }
        if !self.has_noted.swap(true, Ordering::Relaxed) {
            console::note(format_args!("{reason}; answering by live search"));
        }
        Ok(())
    }
}
