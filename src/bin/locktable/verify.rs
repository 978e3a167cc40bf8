use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use locktable::Lock;
use locktable::cli::command::{self, Refusal};
use locktable::cli::console;
use locktable::cli::files::{self, TableFile};
use locktable::cli::lock_args::LockArgs;

/// Prove every entry of a table from its neighbours, without the search that built it
#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 if the table is damaged or wrong, and with 3 if it is for another lock.

Examples:
  locktable verify lock.lkt
  locktable verify lock.lkt --deadends-file deadends.txt")]
pub struct Args {
    /// The table, or - for standard input
    table: PathBuf,

    /// The deadends that the table should have; '' for none
    #[arg(short, long, value_name = "LIST")]
    deadends: Option<String>,

    /// A file of the deadends that the table should have
    #[arg(long, value_name = "FILE", conflicts_with = "deadends")]
    deadends_file: Option<PathBuf>,

    #[command(flatten)]
    lock: LockArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let deadends_file = args.deadends_file.as_deref();
    command::share_stdin(deadends_file.into_iter().chain([args.table.as_path()]))?;
    let file = TableFile::open(&args.table)?;
    let table = file.table()?;
    table.verify().with_context(|| file.name().to_owned())?;

    let start = args.lock.start(Some(table.start()))?;
    let given = args
        .lock
        .read_lock(args.deadends.as_deref(), deadends_file, start, false)?;
    file.ensure_unchanged()?;
    // A lock with another start differs whatever its deadends are.
    let given = given.or_else(|| (start != table.start()).then(|| Lock::new(start)));
    if let Some(difference) = given.and_then(|lock| lock.difference(&table)) {
        bail!(Refusal::OtherLock(format!(
            "{} is for another lock: {difference}",
            file.name()
        )));
    }
    files::print(format!("{}: every entry is right\n", console::escape(file.name())).as_bytes())
}
