//! Which lock is meant, and which table is offered for it.

mod by_name;
mod changes;
mod choice;
mod empty_set;
mod kept;
mod one_by_one;
mod sets_file;
mod size;

use anyhow::{Result, bail};
use locktable::cli::command::Refusal;
use locktable::cli::files::{Store, TableFile};
use locktable::{Lock, Table};

pub use self::by_name::{Meant, NamedLocks};
pub use self::changes::Changes;
pub use self::choice::{Choice, Offer};
pub use self::one_by_one::OneByOne;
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

/// Where a run finds a table for a lock.
#[derive(Clone, Copy)]
pub enum Tables<'a> {
    None,
    /// `--table` or `--builtin`.
    One(&'a TableFile, Table<'a>),
    Store(Store<'a>),
}

impl<'a> Tables<'a> {
    pub fn new(args: &'a Args, file: Option<&'a TableFile>) -> Result<Tables<'a>> {
        Ok(match (file, &args.store) {
            (Some(file), _) => Tables::One(file, file.table()?),
            (None, Some(folder)) => Tables::Store(Store::at(folder)),
            (None, None) => Tables::None,
        })
    }

    /// The table of the whole run.
    pub fn given(&self) -> Option<Table<'a>> {
        match *self {
            Tables::One(_, table) => Some(table),
            _ => None,
        }
    }

    /// Fails if that table has changed.
    pub fn ensure_unchanged(&self) -> Result<()> {
        match self {
            Tables::One(file, _) => file.ensure_unchanged(),
            _ => Ok(()),
        }
    }

    pub fn choose(&self, lock: Lock) -> Result<Choice<'a>> {
        let offer = match *self {
            Tables::None => Offer::Nothing,
            Tables::One(file, table) => Offer::Checked(file, table),
            Tables::Store(store) => Offer::from(store.get(&lock)),
        };
        Choice::for_lock(lock, offer)
    }
}
