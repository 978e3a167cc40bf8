//! How a run of either command begins and ends.

#[cfg(windows)]
mod wildcards;

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Arg, Command, Parser, ValueHint};
use clap_complete::Shell;

use super::shared::escape;
use super::{console, files, shared, threads};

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

/// Parses the arguments of this run.
pub fn arguments<A: Parser>() -> Result<A, clap::Error> {
    #[cfg(windows)]
    return A::try_parse_from(wildcards::expanded_arguments(A::command())?);
    #[cfg(not(windows))]
    return A::try_parse();
}

/// Calls `run` with the parsed arguments, and turns its outcome into a message and an exit status.
pub fn main<A>(parsed: Result<A, clap::Error>, run: impl FnOnce(A) -> Result<()>) -> ExitCode {
    threads::set_up();
    files::handle_signals();
    shared::set_write_guard(shared::WriteGuard {
        run: files::uninterrupted,
        is_ending: files::is_signal_waiting,
    });
    let outcome = match parsed {
        Ok(arguments) => run(arguments),
        Err(help) if !help.use_stderr() => files::print(help.to_string().as_bytes()),
        Err(usage) => {
            // It quotes the arguments, which may hold anything.
            for line in usage.to_string().lines() {
                let _ = writeln!(io::stderr(), "{}", escape(line));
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
    /// Windows has three errors for a pipe with no reader, and `BrokenPipe` covers the other two.
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;

    error.downcast_ref::<io::Error>().is_some_and(|error| {
        error.kind() == ErrorKind::BrokenPipe
            || (cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED))
    })
}

pub fn print_completions<A: Parser>(shell: Shell) -> Result<()> {
    let mut command = with_hints(A::command());
    let mut script = Vec::new();
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    files::print(&script)
}

/// Tells the shell which values are folders, which are files, and which are neither. Left to
/// itself, bash offers files for all of them, and splits their names at spaces.
fn with_hints(command: Command) -> Command {
    let hint = |arg: Arg| {
        let is_text = arg.get_action().takes_values() && arg.get_possible_values().is_empty();
        let is_folder = arg.get_value_names().is_some_and(|names| names == ["DIR"]);
        match arg.get_value_hint() {
            ValueHint::AnyPath if is_folder => arg.value_hint(ValueHint::DirPath),
            ValueHint::AnyPath => arg.value_hint(ValueHint::FilePath),
            ValueHint::Unknown if is_text => arg.value_hint(ValueHint::Other),
            _ => arg,
        }
    };
    command.mut_args(hint).mut_subcommands(with_hints)
}

/// Refuses a run in which two inputs would both be standard input.
pub fn share_stdin<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if inputs.into_iter().filter(|path| files::is_standard(path)).count() > 1 {
        bail!(Refusal::Usage("only one input can come from standard input".into()));
    }
    Ok(())
}
