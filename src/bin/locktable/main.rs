//! The offline step: builds tables, and looks inside them.

mod build;
mod cases;
mod export;
mod info;
mod map;
mod maze;
mod tables;
mod verify;

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Parser, Subcommand};
use clap_complete::Shell;
use locktable::cli::allocator::Allocator;
use locktable::cli::command::{self, Refusal};
use locktable::cli::console;
use locktable::cli::files::Destination;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Build tables of the fewest turns that open a combination lock, and look inside them
#[derive(Parser)]
#[command(name = "locktable", version, arg_required_else_help = true)]
#[command(after_help = "\
It uses every core. For another number of threads, set RAYON_NUM_THREADS.

Examples:
  locktable build deadends.txt -o lock.lkt
  locktable build --sets sets.jsonl --store tables
  locktable info lock.lkt
  locktable export lock.lkt --format c -o lock.h
  lockquery --table lock.lkt 0202")]
struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// Drop notes and progress
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,

    /// Print completions for a shell
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    Info(info::Args),
    Verify(verify::Args),
    Export(export::Args),
    Map(map::Args),
    Maze(maze::Args),
    Cases(cases::Args),
}

fn main() -> ExitCode {
    command::main(command::arguments().map_err(point_to_lockquery), run)
}

/// Whoever tries a subcommand that doesn't exist may be looking for the other command.
fn point_to_lockquery(mut error: clap::Error) -> clap::Error {
    if error.kind() != ErrorKind::InvalidSubcommand {
        return error;
    }
    let word = error.get(ContextKind::InvalidSubcommand);
    if word.is_some_and(|word| word.to_string().contains("query")) {
        // clap takes it for a misspelling of `verify`.
        error.remove(ContextKind::SuggestedSubcommand);
    }
    let tip = "for the moves to a code, run 'lockquery', which is a command of its own";
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

fn run(args: Args) -> Result<()> {
    console::set_up("locktable", args.quiet);
    match (args.completions, args.command) {
        (Some(shell), _) => command::print_completions::<Args>(shell),
        (_, Some(Command::Build(args))) => build::run(&args),
        (_, Some(Command::Info(args))) => info::run(&args),
        (_, Some(Command::Verify(args))) => verify::run(&args),
        (_, Some(Command::Export(args))) => export::run(&args),
        (_, Some(Command::Map(args))) => map::run(&args),
        (_, Some(Command::Maze(args))) => maze::run(&args),
        (_, Some(Command::Cases(args))) => cases::run(&args),
        (_, None) => {
            bail!(Refusal::Usage("choose build, info, verify, export, map, maze or cases".into()))
        }
    }
}

/// Refuses to garble a terminal.
fn expect_no_terminal(output: &Destination<'_>) -> Result<()> {
    if output.is_terminal() {
        bail!(Refusal::Usage("this output is binary; redirect it, or name a file with -o".into()));
    }
    Ok(())
}
