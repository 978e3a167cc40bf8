//! The flags that describe a lock and its codes, and the lock that they come to.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;

use super::console::{self, Progress};
use super::files;
use super::input::{
    self, Batch, BuiltLock, Comments, List, LockBuilder, NamesFound, Origin, Rules, Stream, Subject,
};
use crate::{Code, Lock};

#[derive(Args)]
#[command(next_help_heading = "The lock and its codes")]
pub struct LockArgs {
    /// The number of wheels, 1 to 8 [default: 4, or a given table's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub wheels: Option<u8>,

    /// The code that moves are counted from, unless a file gives it [default: all zeros, or a given
    /// table's]
    #[arg(long, value_name = "CODE")]
    pub start: Option<String>,

    /// Restore lost leading zeros: read 201 and 201.0 as 0201
    #[arg(long)]
    pub pad: bool,

    /// Take a line that begins with # for a comment, even if it could be a row or a header
    #[arg(long, conflicts_with = "no_comments")]
    pub comments: bool,

    /// Take # and // for text, so that a row or a header may begin with them
    #[arg(long)]
    pub no_comments: bool,

    /// Take the codes from this column of a CSV or TSV file, or this key or label. Given twice, a
    /// file uses the first name that it has
    #[arg(long, value_name = "NAME")]
    pub column: Vec<String>,

    /// Give this column or key no meaning, in any file. May be repeated
    #[arg(long, value_name = "NAME")]
    pub ignore_column: Vec<String>,

    /// Read quotes as RFC 4180 does, whatever a quoted cell holds
    #[arg(long)]
    pub trust_quotes: bool,
}

/// Where a list of deadends comes from.
#[derive(Clone, Copy)]
pub enum Deadends<'a> {
    /// The text of a flag.
    Argument { flag: &'static str, text: &'a str },
    /// A file, and the name of `--start-column`.
    File(&'a Path, Option<&'a str>),
}

/// What the targets of a run mean for its deadends.
#[derive(Clone, Copy, Default)]
pub struct Beside {
    /// The names that the targets may have instead.
    pub found_elsewhere: NamesFound,
    /// Both are in one file.
    pub gives_both: bool,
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
            (Some(text), _) => Ok(Rules::bare(wheels, self.pad).argument("--start", text)?),
            (None, Some(start)) if start.wheels() == wheels => Ok(start),
            (None, _) => Ok(Code::from_index(0, wheels)?),
        }
    }

    /// The rules for a text, where `start` is in use.
    pub fn rules(&self, subject: Subject, origin: Origin, start: Code) -> Rules<'_> {
        let columns = if origin == Origin::Argument { &[] } else { &self.column[..] };
        let comments = match (self.comments, self.no_comments) {
            (true, _) => Comments::Always,
            (_, true) => Comments::Never,
            _ => Comments::Likely,
        };
        Rules {
            subject,
            origin,
            start: start.index(),
            columns,
            ignored: &self.ignore_column,
            comments,
            trust_quotes: self.trust_quotes,
            ..Rules::bare(start.wheels(), self.pad)
        }
    }

    /// The rules for a file of sets, with the names given for the columns of its sets and its starts.
    pub fn rules_of_sets<'a>(
        &'a self,
        set_columns: &'a [String],
        start_column: Option<&'a str>,
        start: Code,
    ) -> Rules<'a> {
        Rules { set_columns, start_column, ..self.rules(Subject::Sets, Origin::File, start) }
    }

    /// Whether nothing but the default has set the number of wheels.
    pub fn leaves_wheels_open(&self) -> bool {
        self.wheels.is_none() && self.start.is_none()
    }

    /// The one lock of a run that reads no other file. It has this `start`, unless the deadends give one.
    pub fn read_lock(&self, deadends: Deadends<'_>, start: Code) -> Result<Lock> {
        self.read_lock_beside(deadends, start, Beside::default()).map(|(lock, _)| lock)
    }

    /// [`LockArgs::read_lock`] for a run that also reads targets. It tells which names were found here.
    pub fn read_lock_beside(
        &self,
        deadends: Deadends<'_>,
        start: Code,
        targets: Beside,
    ) -> Result<(Lock, NamesFound)> {
        let (BuiltLock { lock, own_start }, found) = self.read(deadends, start, targets)?;
        if let Some(place) = own_start.filter(|_| self.start.is_some() && lock.start() != start) {
            bail!(
                "{place}: the start here is {}, but --start gives {start}; leave that flag out, or give the column's name with --ignore-column",
                lock.start()
            );
        }
        Ok((lock, found))
    }

    /// [`LockArgs::read_lock`] for one of several sets, where `--start` is for those that give none.
    pub fn read_set(&self, deadends: Deadends<'_>, start: Code) -> Result<Lock> {
        self.read(deadends, start, Beside::default()).map(|(built, _)| built.lock)
    }

    fn read(
        &self,
        deadends: Deadends<'_>,
        start: Code,
        Beside { found_elsewhere, gives_both }: Beside,
    ) -> Result<(BuiltLock, NamesFound)> {
        let (stream, origin, file, start_column) = match deadends {
            Deadends::Argument { flag, text } => {
                (Stream::argument(flag, text), Origin::Argument, None, None)
            }
            Deadends::File(path, column) => {
                (files::open_text(path)?, Origin::File, Some(path), column)
            }
        };
        let rules = self.rules(Subject::OneLock, origin, start);
        let mut list =
            List::new(stream, Rules { start_column, found_elsewhere, gives_both, ..rules })?;
        list.expect_names()?;

        // No spinner over what the user is typing.
        let is_typed =
            file.is_none_or(|path| files::is_standard(path) && io::stdin().is_terminal());
        let _reading = (!is_typed).then(|| Progress::new("reading", None));
        let built = self.read_codes(&mut list, is_typed);
        let notes = match &built {
            Ok(_) => list.reader.take_notes(),
            Err(error) => list.reader.take_notes_before(error),
        };
        notes.iter().for_each(console::note);
        let built = built?;
        // A failed export looks the same as a lock with no deadends.
        if let Some(path) = file.filter(|_| built.lock.deadend_count() == 0 && !list.has_brackets())
        {
            let file = files::input_name(path);
            console::note(format_args!("{file} holds no codes, so there are no deadends"));
        }
        let found = NamesFound { start: built.own_start.is_some(), ..list.found() };
        Ok((built, found))
    }

    fn read_codes(&self, list: &mut List<'_>, is_typed: bool) -> Result<BuiltLock, input::Error> {
        let mut builder = LockBuilder::new(list);
        let mut batch = Batch::default();
        while list.reader.read(&mut batch)? {
            let other_wheels =
                batch.other_wheels().filter(|_| builder.is_empty() && self.leaves_wheels_open());
            if let Err(mut error) = builder.add(&batch, list.reader.text()) {
                // A last line without a line end comes in a batch of its own.
                if let Some(wheels) = other_wheels
                    && (is_typed
                        || !list.reader.read(&mut batch)?
                        || batch.other_wheels() == other_wheels)
                {
                    error.suggest_wheels(wheels);
                }
                return Err(error);
            }
        }
        builder.finish(list)
    }
}
