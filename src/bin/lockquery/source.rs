//! Finding a lock's table, and telling the user when a live search stands in for it.

use std::cell::Cell;
use std::fmt::Display;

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
        bail!(Refusal::Usage(format!(
            "no table {wanted:.40} is built in; choose from {names}"
        )));
    };
    Ok(Some(TableFile::built_in(
        format!("the built-in table {name}"),
        bytes,
    )))
}

pub struct Tables<'a> {
    pub file: Option<&'a TableFile>,
    given: Option<Table<'a>>,
    store: Option<Store<'a>>,
    may_fall_back: bool,
    has_noted: Cell<bool>,
}

impl<'a> Tables<'a> {
    pub fn new(args: &'a Args, file: Option<&'a TableFile>) -> Result<Tables<'a>> {
        Ok(Tables {
            file,
            given: file.map(TableFile::table).transpose()?,
            store: args.store.as_deref().map(Store::at),
            may_fall_back: !args.no_fallback,
            has_noted: Cell::new(false),
        })
    }

    pub fn given(&self) -> Option<Table<'a>> {
        self.given
    }

    /// What the store has for `lock`, if there is a store.
    pub fn store_entry(&self, lock: &Lock) -> Option<Result<TableFile>> {
        self.store.map(|store| store.get(lock))
    }

    pub fn solver<'b>(
        &'b self,
        lock: Lock,
        entry: Option<&'b Result<TableFile>>,
    ) -> Result<Solver<'b>> {
        let (file, table) = match entry {
            None => (self.file, self.given),
            Some(Ok(file)) => match file.table() {
                Ok(table) => (Some(file), Some(table)),
                Err(damage) => return self.search(lock, &damage),
            },
            Some(Err(missing)) => return self.search(lock, missing),
        };
        let solver = Solver::new(lock, table);
        if let Some((file, difference)) = file.zip(solver.difference()) {
            self.fall_back(format_args!(
                "{} is for another lock: {difference}",
                file.name()
            ))?;
        }
        Ok(solver)
    }

    fn search(&self, lock: Lock, reason: &anyhow::Error) -> Result<Solver<'static>> {
        self.fall_back(format_args!("{reason:#}"))?;
        Ok(Solver::new(lock, None))
    }

    fn fall_back(&self, reason: impl Display) -> Result<()> {
        if !self.may_fall_back {
            bail!(Refusal::OtherLock(format!(
                "{reason}; without --no-fallback, it would be searched"
            )));
        }
        if !self.has_noted.replace(true) {
            console::note(format_args!("{reason}; answering by live search"));
        }
        Ok(())
    }
}
