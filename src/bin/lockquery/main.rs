//! The answers: from a table where it is for the lock, and by a live search where it is not.
//!
//! ```text
//! targets, own_sets, cases   the three kinds of run, each of which goes through `cli::pipeline`
//! locks                      which lock is meant, and whether a table answers for it
//! write                      the text of the answers
//! output                     when that text and the messages go out
//! ```

mod args;
mod cases;
mod locks;
mod output;
mod own_sets;
mod targets;
mod write;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use locktable::cli::{command, console};

use self::args::Args;
use self::locks::{Changes, Tables};

fn main() -> ExitCode {
    command::main(Args::try_parse(), run)
}

fn run(args: Args) -> Result<()> {
    console::set_up("lockquery", args.quiet);
    if let Some(shell) = args.completions {
        return command::print_completions::<Args>(shell);
    }
    let locks = [&args.table, &args.deadends_file, &args.sets];
    let locks = locks.into_iter().filter_map(Option::as_deref);
    command::share_stdin(locks.chain(args.questions()))?;

    let file = locks::open(&args)?;
    let tables = Tables::new(&args, file.as_ref())?;
    let start = args.lock.start(tables.given().map(|table| table.start()))?;
    let changes = Changes::read(&args, start)?;
    match &args.cases {
        Some(path) => cases::run(&args, path, &tables, &changes, start),
        None if args.has_own_sets() => own_sets::run(&args, &changes, start),
        None => targets::run(&args, &tables, &changes, start),
    }
}
