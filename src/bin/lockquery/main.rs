//! The answers: from a table where it is for the lock, and by a live search where it is not.

mod answerer;
mod args;
mod cases;
mod output;
mod ready;
mod source;
mod style;
mod targets;

use std::process::ExitCode;

use anyhow::Result;
use locktable::cli::{command, console};

use self::args::Args;
use self::source::Tables;

fn main() -> ExitCode {
    command::main(run)
}

fn run(args: Args) -> Result<()> {
    console::set_up("lockquery", args.quiet);
    if let Some(shell) = args.completions {
        return command::print_completions::<Args>(shell);
    }
    let inputs = [
        args.table.as_deref(),
        args.deadends_file.as_deref(),
        args.questions(),
    ];
    command::share_stdin(inputs.into_iter().flatten())?;

    let file = source::open(&args)?;
    let tables = Tables::new(&args, file.as_ref())?;
    let start = args.lock.start(tables.given().map(|table| table.start()))?;
    match &args.cases {
        Some(path) => cases::run(&args, path, &tables, start),
        None => targets::run(&args, &tables, start),
    }
}
