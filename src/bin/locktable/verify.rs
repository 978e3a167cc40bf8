use std::path::PathBuf;

use anyhow::{Result, bail};
use locktable::Lock;
use locktable::cli::command::{self, Refusal};
use locktable::cli::console::Progress;
use locktable::cli::files::{self, TableFile};
use locktable::cli::lock_args::{Deadends, LockArgs};
use locktable::cli::shared::escape;

use crate::tables;

/// Prove every entry of a table from its neighbours, without the search that built it
#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 if the table is damaged or wrong, and with 3 if it is for another lock.
Given several tables or a folder, it checks them all, and exits with 1 if any fails.

Examples:
  locktable verify lock.lkt
  locktable verify lock.lkt --deadends-file deadends.txt
  locktable verify tables")]
pub struct Args {
    /// Tables, folders of .lkt files, or - for standard input
    #[arg(required = true, value_name = "TABLE")]
    tables: Vec<PathBuf>,

    /// The deadends that the table should have; '' for none
    #[arg(short, long, value_name = "LIST")]
    deadends: Option<String>,

    /// A file of the deadends that the table should have
    #[arg(long, value_name = "FILE", conflicts_with = "deadends")]
    deadends_file: Option<PathBuf>,

    /// Take the start that the table should have from this column or key of --deadends-file
    /// [default: start]
    #[arg(long, value_name = "NAME", requires = "deadends_file", conflicts_with = "deadends")]
    start_column: Option<String>,

    #[command(flatten)]
    lock: LockArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.tables.iter().chain(&args.deadends_file);
    command::share_stdin(inputs.map(PathBuf::as_path))?;
    let verdict = |name: &str| format!("{}: every entry is right\n", escape(name));
    if let Some(path) = tables::only(&args.tables) {
        let file = TableFile::open(path)?;
        verify(args, &file)?;
        return files::print(verdict(file.name()).as_bytes());
    }
    let has_deadends = args.deadends.is_some() || args.deadends_file.is_some();
    if has_deadends || args.lock.start.is_some() || args.lock.wheels.is_some() {
        bail!(Refusal::Usage(
            "deadends, --start and --wheels are compared with one table, not with many".into()
        ));
    }
    tables::report(
        &args.tables,
        |file| verify(args, file),
        |right| Ok(right.iter().map(|(name, ())| verdict(name)).collect()),
    )
}

fn verify(args: &Args, file: &TableFile) -> Result<()> {
    let progress = Progress::new("verifying", None);
    let table = tables::examine(file, |table| table.verify().map(|()| table))?;
    drop(progress);

    let deadends_file = args.deadends_file.as_deref();
    let start = args.lock.start(Some(table.start()))?;
    let given =
        Deadends::given(args.deadends.as_deref(), deadends_file, args.start_column.as_deref());
    let given = given.map(|deadends| args.lock.read_lock(deadends, start)).transpose()?;
    // A lock with another start differs whatever its deadends are.
    let given = given.or_else(|| (start != table.start()).then(|| Lock::new(start)));
    let difference = given.and_then(|lock| lock.difference(&table));
    file.ensure_unchanged()?;
    if let Some(difference) = difference {
        bail!(Refusal::OtherLock(format!("{} is for another lock: {difference}", file.name())));
    }
    Ok(())
}
