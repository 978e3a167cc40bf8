//! What the two commands share: some flags, and how a run begins and ends.

use std::cell::Cell;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Args, Parser};
use clap_complete::Shell;

use super::console::Progress;
use super::text::{self, Column, Input, Origin, Role, Rules};
use super::{console, files};
use crate::code::Code;
use crate::lock::Lock;

/// An error with an exit status of its own. Any other is 1.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    OtherLock(String),
}

/// The run has failed, and has already said why.
#[derive(Debug, thiserror::Error)]
#[error("there were errors")]
pub struct Reported;

/// Parses the arguments, calls `run`, and turns its outcome into a message and an exit status.
pub fn main<A: Parser>(run: impl FnOnce(A) -> Result<()>) -> ExitCode {
    let outcome = match A::try_parse() {
        Ok(arguments) => run(arguments),
        Err(help) if !help.use_stderr() => files::print(help.to_string().as_bytes()),
        Err(usage) => {
            // It quotes the arguments, which may hold anything.
            for line in usage.to_string().lines() {
                let _ = writeln!(io::stderr(), "{}", console::escape(line));
            }
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) if error.is::<Reported>() => ExitCode::FAILURE,
        Err(error) => {
            console::error(format_args!("{error:#}"));
            match error.downcast_ref() {
                Some(Refusal::Usage(_)) => ExitCode::from(2),
                Some(Refusal::OtherLock(_)) => ExitCode::from(3),
                None => ExitCode::FAILURE,
            }
        }
    }
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

pub fn print_completions<A: Parser>(shell: Shell) -> Result<()> {
    let (mut command, mut script) = (A::command(), Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    files::print(&script)
}

/// Refuses a run in which two inputs would both be standard input.
pub fn share_stdin<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if inputs
        .into_iter()
        .filter(|path| files::is_standard(path))
        .count()
        > 1
    {
        bail!(Refusal::Usage(
            "only one input can come from standard input".into()
        ));
    }
    Ok(())
}

// How to read codes, and the parts of a lock other than its deadends.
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
