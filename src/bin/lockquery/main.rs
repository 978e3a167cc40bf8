//! The answers: from a table where it is for the lock, and by a live search where it is not.
//!
//! Each line uses only those below it, and `tests/one_direction.rs` keeps it so:
//!
//! ```text
//! targets  own_sets  cases   for each batch: choose the locks, ask them, and hand the answers on
//! locks                      which table or search answers; which sets are kept, and which evicted
//! output                     whose turn it is; the messages, in order
//! write                      answers in, bytes out. It knows no solver and no turn
//! args                       the flags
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
use locktable::cli::allocator::Allocator;
use locktable::cli::{command, console, files};

use self::args::Args;
use self::locks::{Changes, Tables};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> ExitCode {
    command::main(command::arguments(), run)
}

fn run(args: Args) -> Result<()> {
    console::set_up("lockquery", args.quiet);
    if let Some(shell) = args.completions {
        return command::print_completions::<Args>(shell);
    }
    let locks = [&args.table, &args.deadends_file, &args.sets];
    let locks = locks.into_iter().filter_map(Option::as_deref);
    command::share_stdin(locks.chain(args.questions()))?;
    args.dir.iter().chain(&args.store).try_for_each(|folder| files::expect_no_output_in(folder))?;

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
