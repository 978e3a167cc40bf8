use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgGroup, Parser, ValueEnum};
use clap_complete::Shell;
use locktable::Code;
use locktable::cli::input::{NamesFound, Origin, Rules, Stream, Subject};
use locktable::cli::lock_args::LockArgs;
use locktable::cli::shared::{Matching, is_same_file};
use locktable::cli::{files, print};

/// Routes make the answers many times as long as the targets, so less is read at a time.
const BLOCK_LEN_FOR_ROUTES: usize = 32 * 1024;

/// Answer how few turns open a combination lock, from a table or by a live search
#[derive(Parser)]
#[command(name = "lockquery", version)]
#[command(group(
    ArgGroup::new("own_sets")
        .multiple(true)
        .conflicts_with_all(["target", "cases", "table", "builtin", "store", "deadends", "deadends_file"])
))]
#[command(group(ArgGroup::new("file_of_deadends").args(["sets", "deadends_file", "cases"]).multiple(true)))]
#[command(after_help = "\
An answer of -1 means that there is no route. The exit status is 0 when done, 1 for bad input, a bad
table or failed I/O, 2 for wrong usage, and 3 if --no-fallback meets a table for another lock.

It uses every core. For another number of threads, set RAYON_NUM_THREADS.

Examples:
  lockquery --builtin example 0202
  lockquery -t lock.lkt --route 0202 0009
  lockquery -t lock.lkt --targets orders.csv --append moves
  lockquery --dir doors --sets sets.csv --targets orders.csv --append moves
  lockquery -t lock.lkt --add-deadends 0001 0202
  lockquery -d 0201,0101,0102,1212,2002 0202
  lockquery --store tables --deadends-file deadends.txt 0202
  lockquery --cases problems.jsonl")]
pub struct Args {
    /// The codes to reach [default: those on standard input]
    #[arg(value_name = "TARGET", allow_negative_numbers = true, group = "questions")]
    pub target: Vec<String>,

    /// A file of targets, or - for standard input
    #[arg(long, value_name = "FILE", group = "questions")]
    pub targets: Option<PathBuf>,

    /// A file of whole problems, each with its own deadends and target
    #[arg(long, value_name = "FILE", group = "questions")]
    #[arg(conflicts_with_all = ["deadends", "deadends_file", "column"])]
    pub cases: Option<PathBuf>,

    /// Print completions for a shell
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<Shell>,

    /// A table from `locktable build`, or - for standard input
    #[arg(short, long, group = "source", help_heading = "Tables")]
    pub table: Option<PathBuf>,

    /// A table that is built in, such as example or open
    #[arg(long, value_name = "NAME", group = "source", help_heading = "Tables")]
    pub builtin: Option<String>,

    /// A folder from `locktable build --store`, to find the lock's table in
    #[arg(long, value_name = "DIR", group = "source", help_heading = "Tables")]
    pub store: Option<PathBuf>,

    /// A folder from `locktable build --dir`: answer each row from the table that its set names
    #[arg(long, value_name = "DIR", groups = ["source", "own_sets"], help_heading = "Tables")]
    pub dir: Option<PathBuf>,

    /// The sets that the rows name: search each whose table in --dir is missing or not up to date
    #[arg(long, value_name = "FILE", group = "own_sets", help_heading = "Tables")]
    pub sets: Option<PathBuf>,

    /// Take the names of the sets from this column or key, which may be given twice [default: set]
    #[arg(long, value_name = "NAME", requires = "own_sets", help_heading = "Tables")]
    pub set_column: Vec<String>,

    /// Take the start from this column or key of --sets, --deadends-file or --cases [default: start]
    #[arg(long, value_name = "NAME", requires = "file_of_deadends", help_heading = "Tables")]
    #[arg(conflicts_with = "deadends")]
    pub start_column: Option<String>,

    /// Whether alike names, such as Hall 1 and hall-01, are different sets (exact) or one (loose)
    #[arg(long, value_name = "HOW", requires = "own_sets", help_heading = "Tables")]
    pub match_names: Option<Matching>,

    /// Take a set that --sets lacks to have no deadends
    #[arg(long, requires = "sets", help_heading = "Tables")]
    pub absent_as_empty: bool,

    /// Exit with 3 if the table is not for the lock, rather than search
    #[arg(long, requires = "source", help_heading = "Tables")]
    pub no_fallback: bool,

    /// The deadends; '' for none [default: the table's]
    #[arg(short, long, value_name = "LIST", help_heading = "The lock and its codes")]
    pub deadends: Option<String>,

    /// A file of deadends, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "deadends")]
    #[arg(help_heading = "The lock and its codes")]
    pub deadends_file: Option<PathBuf>,

    /// Deadends to add to the table's or the given ones
    #[arg(long, value_name = "LIST", help_heading = "The lock and its codes")]
    pub add_deadends: Vec<String>,

    /// Deadends to take away from them
    #[arg(long, value_name = "LIST", help_heading = "The lock and its codes")]
    pub remove_deadends: Vec<String>,

    #[command(flatten)]
    pub lock: LockArgs,

    /// How to write each answer
    #[arg(long, default_value = "plain", help_heading = "Output")]
    pub format: Format,

    /// Write each row or record back, with its answer added under NAME
    #[arg(long, value_name = "NAME", value_parser = new_name, conflicts_with = "format", help_heading = "Output")]
    pub append: Option<String>,

    /// Add a shortest route to each answer
    #[arg(long, help_heading = "Output")]
    pub route: bool,

    /// Report a bad target or case, keep its place in the output, and go on
    #[arg(long, help_heading = "Output")]
    pub keep_going: bool,

    /// Drop notes and progress
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Plain,
    Csv,
    Jsonl,
}

fn new_name(name: &str) -> Result<String, &'static str> {
    match name.trim() {
        "" => Err("the name is empty"),
        _ if print::is_formula(name) => Err("a spreadsheet would take this name for a formula"),
        _ => Ok(name.to_owned()),
    }
}

impl Args {
    /// The names that `--append` adds to each record.
    pub fn appended(&self) -> Vec<String> {
        let route = self.append.iter().filter(|_| self.route).map(|name| format!("{name}_route"));
        self.append.iter().cloned().chain(route).collect()
    }

    /// Whether each target names its set.
    pub fn has_own_sets(&self) -> bool {
        self.dir.is_some() || self.sets.is_some()
    }

    /// Whether the file of the targets also gives the deadends, or the sets.
    pub fn has_one_file_for_both(&self) -> bool {
        let lock = self.deadends_file.as_deref().or(self.sets.as_deref());
        lock.zip(self.targets.as_deref()).is_some_and(|(lock, targets)| is_same_file(lock, targets))
    }

    /// The text of the targets.
    pub fn open_targets(&self) -> Result<Stream<'static>> {
        let Some(path) = self.questions() else {
            // Most likely an unset variable, whose missing answer would shift the others.
            let has_empty = self.target.iter().any(|target| target.trim().is_empty());
            ensure!(!has_empty, "TARGET: an argument is empty");
            return Ok(Stream::argument("TARGET", &self.target.join("\n")));
        };
        let stream = files::open_text(path)?;
        Ok(if self.route { stream.with_block_len(BLOCK_LEN_FOR_ROUTES) } else { stream })
    }

    /// How that text is read, for a lock with this `start`.
    pub fn rules_of_targets<'a>(
        &'a self,
        appended: &'a [String],
        found_elsewhere: NamesFound,
        start: Code,
    ) -> Rules<'a> {
        let origin = match self.questions() {
            None => Origin::Argument,
            Some(path) if files::is_standard(path) => Origin::Conversation,
            Some(_) => Origin::File,
        };
        let subject = if self.has_own_sets() { Subject::TargetsOfSets } else { Subject::Targets };
        Rules {
            appended,
            found_elsewhere,
            gives_both: self.has_one_file_for_both(),
            set_columns: &self.set_column,
            ..self.lock.rules(subject, origin, start)
        }
    }

    /// The file that the targets or cases come from, unless they are arguments.
    pub fn questions(&self) -> Option<&Path> {
        let file = self.cases.as_deref().or(self.targets.as_deref());
        self.target.is_empty().then(|| file.unwrap_or(Path::new("-")))
    }
}
