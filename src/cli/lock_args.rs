//! The flags that describe a lock and its codes, and the lock that they come to.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::Result;
use clap::Args;

use super::console::{self, Progress};
use super::files;
use super::input::{self, Batch, Columns, List, NamedSet, Origin, Role, Rules, Sets, Stream};
use super::shared::add_deadends;
use crate::{Code, Lock};

#[derive(Args)]
#[command(next_help_heading = "The lock and its codes")]
pub struct LockArgs {
    /// The number of wheels, 1 to 8 [default: 4, or a given table's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub wheels: Option<u8>,

    /// The code that moves are counted from [default: all zeros, or a given table's]
    #[arg(long, value_name = "CODE")]
    pub start: Option<String>,

    /// Restore lost leading zeros: read 201 and 201.0 as 0201
    #[arg(long)]
    pub pad: bool,

    /// Take # and // for text, so that a row or a header may begin with them
    #[arg(long)]
    pub no_comments: bool,

    /// Take the codes from this column of a CSV or TSV file, or this key or label. Given twice, a
    /// file uses the first name that it has
    #[arg(long, value_name = "NAME")]
    pub column: Vec<String>,
}

/// Where a list of deadends comes from.
#[derive(Clone, Copy)]
pub enum Deadends<'a> {
    /// The text of a flag.
    Argument { flag: &'static str, text: &'a str },
    /// A file, and the name of `--start-column`.
    File(&'a Path, Option<&'a str>),
}

impl<'a> Deadends<'a> {
    /// Those of `--deadends`, or else of a file.
    pub fn given(
        text: Option<&'a str>,
        file: Option<&'a Path>,
        start_column: Option<&'a str>,
    ) -> Option<Deadends<'a>> {
        let flag = "--deadends";
        text.map(|text| Deadends::Argument { flag, text })
            .or(file.map(|path| Deadends::File(path, start_column)))
    }
}

impl LockArgs {
    /// The start that the flags ask for, where a table with `table_start` fills in what they omit.
    pub fn start(&self, table_start: Option<Code>) -> Result<Code> {
        let wheels = self.wheels.map(usize::from).or(table_start.map(Code::wheels)).unwrap_or(4);
        match (&self.start, table_start) {
            (Some(text), _) => Ok(self
                .rules(Role::Deadends, Origin::Argument, wheels)
                .argument("--start", text)?),
            (None, Some(start)) if start.wheels() == wheels => Ok(start),
            (None, _) => Ok(Code::from_index(0, wheels)?),
        }
    }

    pub fn rules(&self, role: Role, origin: Origin, wheels: usize) -> Rules<'_> {
        let columns = if origin == Origin::Argument { &[] } else { &self.column[..] };
        Rules {
            role,
            origin,
            columns,
            no_comments: self.no_comments,
            ..Rules::bare(wheels, self.pad)
        }
    }

    /// The rules for a file of sets, with the names given for the columns of its sets and its starts.
    pub fn rules_of_sets<'a>(
        &'a self,
        set_columns: &'a [String],
        start_column: Option<&'a str>,
        wheels: usize,
    ) -> Rules<'a> {
        let rules = self.rules(Role::Deadends, Origin::File, wheels);
        Rules { reads_sets: true, set_columns, start_column, ..rules }
    }

    /// Whether nothing but the default has set the number of wheels.
    pub fn leaves_wheels_open(&self) -> bool {
        self.wheels.is_none() && self.start.is_none()
    }

    /// The lock with these deadends, in a run that reads no other file. It has this `start`, unless
    /// a column gives another.
    pub fn read_lock(&self, deadends: Deadends<'_>, start: Code) -> Result<Lock> {
        self.read_lock_beside(deadends, start, Columns::NONE).map(|(lock, _)| lock)
    }

    /// [`LockArgs::read_lock`] for a run in which another file may have the names `found_elsewhere`.
    /// It also tells which were found here.
    pub fn read_lock_beside(
        &self,
        deadends: Deadends<'_>,
        start: Code,
        found_elsewhere: Columns,
    ) -> Result<(Lock, Columns)> {
        let (stream, origin, start_column) = match deadends {
            Deadends::Argument { flag, text } => {
                (Stream::argument(flag, text), Origin::Argument, None)
            }
            Deadends::File(path, column) => (files::open_text(path)?, Origin::File, column),
        };
        let rules = self.rules(Role::Deadends, origin, start.wheels());
        let rules = Rules { start_column, found_elsewhere, ..rules };
        if start_column.is_some() {
            return read_rows_of_one_set(stream, start, rules);
        }
        let list = List::new(stream, rules)?;
        list.expect_names()?;
        let found = list.found;
        Ok((self.read_list(list, deadends, start)?, found))
    }

    fn read_list(&self, mut list: List<'_>, deadends: Deadends<'_>, start: Code) -> Result<Lock> {
        let file = match deadends {
            Deadends::File(path, _) => Some(path),
            Deadends::Argument { .. } => None,
        };
        // No spinner over what the user is typing.
        let is_typed =
            file.is_none_or(|path| files::is_standard(path) && io::stdin().is_terminal());
        let _reading = (!is_typed).then(|| Progress::new("reading", None));

        let lock = self.read_codes(&mut list, start, is_typed);
        let notes = match &lock {
            Ok(_) => list.reader.take_notes(),
            Err(error) => list.reader.take_notes_before(error),
        };
        notes.iter().for_each(console::note);
        let lock = lock?;
        if let Some(path) = file.filter(|_| lock.deadend_count() == 0 && !list.has_brackets()) {
            note_no_codes(&files::input_name(path));
        }
        Ok(lock)
    }

    fn read_codes(
        &self,
        list: &mut List<'_>,
        start: Code,
        is_typed: bool,
    ) -> Result<Lock, input::Error> {
        let mut lock = Lock::new(start);
        let mut batch = Batch::default();
        while list.reader.read(&mut batch)? {
            if lock.deadend_count() == 0
                && self.leaves_wheels_open()
                && batch.other_wheels().is_some()
            {
                // A last line without a line end comes in a batch of its own.
                let mut next = Batch::default();
                if is_typed
                    || !list.reader.read(&mut next)?
                    || next.other_wheels() == batch.other_wheels()
                {
                    batch.suggest_wheels();
                }
            }
            if let Some(bad) = batch.bad.drain(..).next() {
                return Err(bad.error);
            }
            add_deadends(&mut lock, &batch.indices);
        }
        Ok(lock)
    }
}

fn read_rows_of_one_set(
    stream: Stream<'_>,
    start: Code,
    rules: Rules<'_>,
) -> Result<(Lock, Columns)> {
    let mut sets = Sets::new(stream, start, rules)?;
    let only = sets.next().expect("rules that read no sets give one set, or an error");
    let notes = sets.take_notes();
    notes.iter().for_each(console::note);
    let NamedSet { set, place, found, .. } = only?;
    if set.deadends.is_empty() && notes.is_empty() {
        note_no_codes(&place.name);
    }
    rules.expect_found(found, place)?;
    Ok((set.lock(), found))
}

/// A failed export looks the same as a lock with no deadends.
fn note_no_codes(file: &str) {
    console::note(format_args!("{file} holds no codes, so there are no deadends"));
}
