mod many;

use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgGroup;
use locktable::cli::command::{self, Refusal};
use locktable::cli::console::Progress;
use locktable::cli::files::{self, Destination, Store};
use locktable::cli::lock_args::LockArgs;
use locktable::cli::text;
use locktable::{Code, Lock};

/// Search a lock once, and write its table
#[derive(clap::Args)]
#[command(group(ArgGroup::new("input").required(true)))]
#[command(group(ArgGroup::new("destination").required(true)))]
#[command(after_help = "\
Examples:
  locktable build deadends.txt -o lock.lkt
  locktable build -d 0201,0101,0102,1212,2002 -o lock.lkt
  locktable build export.csv --column jammed --pad -o lock.lkt
  locktable build -d '' --wheels 6 --start 123456 -o six.lkt
  locktable build --sets sets.jsonl --store tables")]
pub struct Args {
    /// A file of deadends, or - for standard input. With --store, any number of files
    #[arg(value_name = "FILE", group = "input")]
    files: Vec<PathBuf>,

    /// The deadends themselves; '' for none
    #[arg(short, long, value_name = "LIST", group = "input")]
    deadends: Option<String>,

    /// A file with a lock on each line: a list, or a JSON object with "deadends" and "start"
    #[arg(long, value_name = "FILE", group = "input", conflicts_with_all = ["output", "column"])]
    sets: Option<PathBuf>,

    /// The table to write, or - for standard output
    #[arg(short, long, value_name = "TABLE", group = "destination")]
    output: Option<PathBuf>,

    /// A folder to keep a table for each lock in. Their paths are printed in input order
    #[arg(long, value_name = "DIR", group = "destination")]
    store: Option<PathBuf>,

    #[command(flatten)]
    lock: LockArgs,
}

pub fn run(args: &Args) -> Result<()> {
    command::share_stdin(args.files.iter().map(PathBuf::as_path))?;
    let start = args.lock.start(None)?;
    match (&args.output, &args.store) {
        (Some(path), _) => build_one(args, start, path),
        (None, Some(folder)) => build_store(args, start, Store::create(folder)?),
        (None, None) => unreachable!("clap requires a destination"),
    }
}

fn build_one(args: &Args, start: Code, path: &Path) -> Result<()> {
    if args.files.len() > 1 {
        bail!(Refusal::Usage(
            "-o takes the table of one file; for several, use --store".into()
        ));
    }
    let input = args.files.first().map(PathBuf::as_path);
    let output = Destination::new(path, input)?;
    crate::expect_no_terminal(&output)?;

    let lock = read_lock(args, input, start)?;
    let _building = Progress::new("building", None);
    let table = lock.build_table();
    output.write(|out| out.write_all(&table))
}

fn build_store(args: &Args, start: Code, store: Store<'_>) -> Result<()> {
    let Some(path) = &args.sets else {
        let files = args.files.iter().map(|path| Some(path.as_path()));
        let inputs: Vec<_> = files.chain(args.deadends.as_ref().map(|_| None)).collect();
        let progress = Progress::new("building", Some(inputs.len() as u64));
        let locks = inputs
            .into_iter()
            .map(|file| Ok((read_lock(args, file, start)?, 1)));
        return many::build(store, locks, start.wheels(), &progress);
    };

    let (mut input, len) = files::open_text(path)?;
    let locks = iter::from_fn(|| {
        let before = input.offset();
        let line = input.next_line().transpose()?;
        let lock = line.and_then(|mut line| Ok(text::read_set(&mut line, start, args.lock.pad)?));
        Some(lock.map(|lock| (lock, input.offset() - before)))
    });
    many::build(
        store,
        locks,
        start.wheels(),
        &Progress::new("building", len),
    )
}

fn read_lock(args: &Args, file: Option<&Path>, start: Code) -> Result<Lock> {
    let lock = args
        .lock
        .read_lock(args.deadends.as_deref(), file, start, false)?;
    Ok(lock.expect("clap requires an input"))
}
