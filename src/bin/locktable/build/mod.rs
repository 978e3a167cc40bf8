mod many;
mod named;
mod orders;
mod queue;
mod tally;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::ArgGroup;
use locktable::Code;
use locktable::cli::command::{self, Refusal};
use locktable::cli::console::{self, Progress};
use locktable::cli::files::{self, Destination, Store};
use locktable::cli::lock_args::{Deadends, LockArgs};
use locktable::cli::shared::{FileError, Matching, Others, Rebuild, show_tables};

use self::named::NamedTables;
use self::orders::Order;
use self::tally::Tally;

/// Search a lock once, and write its table
#[derive(clap::Args)]
#[command(group(ArgGroup::new("input").required(true)))]
#[command(group(ArgGroup::new("destination").required(true)))]
// The other commands may take these two from a table, and their help says so.
#[command(mut_arg("wheels", |arg| arg.help("The number of wheels, 1 to 8 [default: 4]")))]
#[command(mut_arg("start", |arg| arg.help("The code that moves are counted from, unless a file gives it [default: all zeros]")))]
#[command(after_help = "\
It uses every core. For another number of threads, set RAYON_NUM_THREADS.

Examples:
  locktable build deadends.txt -o lock.lkt
  locktable build -d 0201,0101,0102,1212,2002 -o lock.lkt
  locktable build export.csv --column jammed --pad -o lock.lkt
  locktable build -d '' --wheels 6 --start 123456 -o six.lkt
  locktable build front.txt back.txt --dir tables
  locktable build --sets sets.csv --dir doors --others delete
  locktable build --sets sets.jsonl --store tables")]
pub struct Args {
    /// A file of deadends, or - for standard input. With --dir or --store, any number of files
    #[arg(value_name = "FILE", group = "input")]
    files: Vec<PathBuf>,

    /// The deadends themselves; '' for none
    #[arg(short, long, value_name = "LIST", group = "input")]
    deadends: Option<String>,

    /// Many sets: rows of set,deadend in CSV or JSON; JSON objects with "deadends"; or a list on each line
    #[arg(long, value_name = "FILE", group = "input", conflicts_with = "output")]
    sets: Option<PathBuf>,

    /// Take the names of the sets from this column or key [default: set, or in JSON name]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["files", "deadends"])]
    set_column: Vec<String>,

    /// Take the start of each set from this column or key [default: start]
    #[arg(long, value_name = "NAME", conflicts_with = "deadends")]
    start_column: Option<String>,

    /// Whether alike names, such as Hall 1 and hall-01, are different sets (exact) or one (loose)
    #[arg(long, value_name = "HOW", conflicts_with_all = ["deadends", "output"])]
    match_names: Option<Matching>,

    /// The table to write, or - for standard output
    #[arg(short, long, value_name = "TABLE", group = "destination")]
    output: Option<PathBuf>,

    /// A folder for a table of each set, under the set's name. The paths are printed in input order
    #[arg(long, value_name = "DIR", group = "destination")]
    dir: Option<PathBuf>,

    /// What to do with the tables in --dir that --sets does not name [default: end with an error]
    #[arg(long, value_name = "WHAT", conflicts_with_all = ["files", "deadends", "output", "store"])]
    others: Option<Others>,

    /// A folder for a table of each lock, under a name by which lockquery --store finds it
    #[arg(long, value_name = "DIR", group = "destination")]
    store: Option<PathBuf>,

    #[command(flatten)]
    lock: LockArgs,
}

pub fn run(args: &Args) -> Result<()> {
    command::share_stdin(args.files.iter().map(PathBuf::as_path))?;
    let start = args.lock.start(None)?;
    if let Some(path) = &args.output {
        return build_one(args, start, path);
    }
    args.dir.iter().chain(&args.store).try_for_each(|folder| files::expect_no_output_in(folder))?;

    match (&args.store, &args.dir) {
        (Some(folder), _) => build_store(args, start, folder),
        (_, Some(folder)) => build_named(args, start, folder),
        _ => unreachable!("clap requires a destination"),
    }
}

fn build_store(args: &Args, start: Code, folder: &Path) -> Result<()> {
    let (orders, total) = orders::read(args, start, None)?;
    let progress = Progress::new("building", total);
    let store = Store::create(folder)?;
    let jobs = orders.map(|order| order.map(|order| (move || store.put(&order.lock), order.steps)));
    many::build(jobs, start.wheels(), &progress)
}

fn build_named(args: &Args, start: Code, folder: &Path) -> Result<()> {
    let matching = args.match_names.unwrap_or_default();
    // Only a file of sets stands for the whole folder.
    let others = if args.sets.is_some() { args.others.unwrap_or_default() } else { Others::Keep };
    let mut rebuild = Rebuild::of(folder, matching, others).map_err(unknown_others)?;
    let (orders, total) = orders::read(args, start, (others != Others::Keep).then_some(&rebuild))?;
    let progress = Progress::new("building", total);
    fs::create_dir_all(folder)
        .with_context(|| format!("can't create the folder {}", folder.display()))?;
    let inputs = args.files.iter().chain(&args.sets).map(PathBuf::as_path);
    let mut tables = NamedTables::new(matching, inputs);
    let tally = &Tally::default();
    let jobs = orders.map(|order| {
        let Order { lock, name, place, steps } = order?;
        let mut slot = tables.claim(&mut rebuild, name, &lock, place)?;
        let job = move || {
            tally.add(&slot.paths[0], slot.put(&lock.build_table())?);
            Ok(slot.paths.swap_remove(0))
        };
        Ok((job, steps))
    });
    many::build(jobs, start.wheels(), &progress)?;
    settle_others(folder, &rebuild, others, tally)
}

/// Ends a build that has written all its tables.
fn settle_others(
    folder: &Path,
    rebuild: &Rebuild<'_>,
    others: Others,
    tally: &Tally,
) -> Result<()> {
    let left = rebuild.others().map_err(unknown_others)?;
    if others == Others::Refuse && !left.is_empty() {
        bail!(
            "{} also holds tables that these sets do not name: {}; they would go on answering, so use --others delete, or else --others keep",
            folder.display(),
            show_tables(&left)
        );
    }
    if rebuild.had_tables() {
        tally.tell(folder, &left);
    }
    if others == Others::Delete {
        rebuild.delete_others(|path| console::note(format_args!("deleted {}", path.display())))?;
    }
    Ok(())
}

fn unknown_others(error: FileError) -> anyhow::Error {
    anyhow!(
        "{error}: {}; old tables may go on answering, so mend that, or use --others keep",
        error.source
    )
}

fn build_one(args: &Args, start: Code, path: &Path) -> Result<()> {
    if args.files.len() > 1 {
        bail!(Refusal::Usage(
            "-o takes the table of one file; for several, use --dir or --store".into()
        ));
    }
    let input = args.files.first().map(PathBuf::as_path);
    let output = Destination::new(path, input)?;
    crate::expect_no_terminal(&output)?;

    let deadends = Deadends::given(args.deadends.as_deref(), input, args.start_column.as_deref())
        .expect("clap requires an input");
    let lock = args.lock.read_lock(deadends, start)?;
    let _building = Progress::new("building", None);
    let table = lock.build_table();
    output.write(|out| out.write_all(&table))
}
