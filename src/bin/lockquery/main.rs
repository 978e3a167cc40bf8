//! The answers: from a table where it is for the lock, and by a live search where it is not.
//!
//! ```text
//! targets, cases      read a batch, and look it up through `tables`
//! answerer, style     turn the answers into text, or copy it from `ready` to a `page`
//! output, relay       write it, in order
//! ```

mod answerer;
mod args;
mod cases;
mod changes;
mod output;
mod page;
mod ready;
mod relay;
mod style;
mod tables;
mod targets;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use locktable::cli::{command, console};

use self::args::Args;
use self::changes::Changes;
use self::tables::Tables;

fn main() -> ExitCode {
    command::main(Args::try_parse(), run)
}

fn run(args: Args) -> Result<()> {
    console::set_up("lockquery", args.quiet);
    if let Some(shell) = args.completions {
        return command::print_completions::<Args>(shell);
    }
    let inputs = [args.table.as_deref(), args.deadends_file.as_deref(), args.questions()];
    command::share_stdin(inputs.into_iter().flatten())?;

    let file = tables::open(&args)?;
    let tables = Tables::new(&args, file.as_ref())?;
    let start = args.lock.start(tables.given.map(|table| table.start()))?;
    let changes = Changes::read(&args, start)?;
    match &args.cases {
        Some(path) => cases::run(&args, path, &tables, &changes, start),
        None => targets::run(&args, &tables, &changes, start),
    }
}
