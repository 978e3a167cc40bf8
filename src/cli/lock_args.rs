//! The flags that describe a lock and its codes, and the lock that they come to.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::Result;
use clap::Args;

use super::console::Progress;
use super::files;
use super::text::{self, Column, Input, Origin, Role, Rules};
use crate::code::Code;
use crate::lock::Lock;

#[derive(Args)]
#[command(next_help_heading = "The lock and its codes")]
pub struct LockArgs {
    /// The number of wheels, 1 to 8 [default: 4, or a given table's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub wheels: Option<u8>,

    /// The code that moves are counted from [default: all zeros, or a given table's]
    #[arg(long, value_name = "CODE")]
    pub start: Option<String>,

    /// Restore lost leading zeros: read 201 as 0201
    #[arg(long)]
    pub pad: bool,

    /// Take the codes from this column of a CSV or TSV file
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,

    #[arg(skip)]
    column_was_found: Cell<bool>,
}

impl LockArgs {
    /// The start that the flags ask for, where a table with `table_start` fills in what they omit.
    pub fn start(&self, table_start: Option<Code>) -> Result<Code> {
        let wheels = self
            .wheels
            .map(usize::from)
            .or(table_start.map(Code::wheels))
            .unwrap_or(4);
        match (&self.start, table_start) {
            (Some(text), _) => self
                .rules(Role::Code, Origin::Argument, wheels)
                .argument("--start", text),
            (None, Some(start)) if start.wheels() == wheels => Ok(start),
            (None, _) => Ok(Code::from_index(0, wheels)?),
        }
    }

    pub fn rules(&self, role: Role, origin: Origin, wheels: usize) -> Rules<'_> {
        let name = self
            .column
            .as_deref()
            .filter(|_| origin != Origin::Argument);
        let column = name.map(|name| Column {
            name,
            required: !self.column_was_found.get(),
        });
        Rules {
            role,
            origin,
            wheels,
            pad: self.pad,
            column,
        }
    }

    /// The lock with the deadends of a list or else a file, or `None` if neither is given.
    ///
    /// With `targets_follow`, `--column` may be meant for the targets alone. If it turns out to be
    /// meant for the deadends, the targets need not have it.
    pub fn read_lock(
        &self,
        list: Option<&str>,
        file: Option<&Path>,
        start: Code,
        targets_follow: bool,
    ) -> Result<Option<Lock>> {
        let (mut input, origin) = match (list, file) {
            (Some(list), _) => (Input::argument("--deadends", list), Origin::Argument),
            (None, Some(path)) => (files::open_text(path)?.0, Origin::File),
            (None, None) => return Ok(None),
        };
        // No spinner over what the user is typing.
        let is_typed =
            file.is_none_or(|path| files::is_standard(path) && io::stdin().is_terminal());
        let _reading = (!is_typed).then(|| Progress::new("reading", None));
        let mut rules = self.rules(Role::Deadend, origin, start.wheels());
        if let Some(column) = &mut rules.column {
            column.required = !targets_follow;
        }
        let (lock, used_column) = text::read_deadends(&mut input, rules, start)?;
        self.column_was_found.set(used_column && targets_follow);
        Ok(Some(lock))
    }
}
