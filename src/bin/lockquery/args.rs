use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use clap_complete::Shell;
use locktable::cli::lock_args::LockArgs;

use crate::style;

/// Answer how few turns open a combination lock, from a table or by a live search
#[derive(Parser)]
#[command(name = "lockquery", version)]
#[command(after_help = "\
An answer of -1 means that there is no route. The exit status is 0 when done, 1 for bad input, a bad
table or failed I/O, 2 for wrong usage, and 3 if --no-fallback meets a table for another lock.

Examples:
  lockquery --builtin example 0202
  lockquery -t lock.lkt --route 0202 0009
  lockquery -t lock.lkt --targets orders.csv --append moves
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
        _ if style::is_formula(name) => Err("a spreadsheet would take this name for a formula"),
        _ => Ok(name.to_owned()),
    }
}

impl Args {
    /// The names that `--append` adds to each record.
    pub fn appended(&self) -> Vec<String> {
        let route = self.append.iter().filter(|_| self.route).map(|name| format!("{name}_route"));
        self.append.iter().cloned().chain(route).collect()
    }

    /// The file that the targets or cases come from, unless they are arguments.
    pub fn questions(&self) -> Option<&Path> {
        let file = self.cases.as_deref().or(self.targets.as_deref());
        self.target.is_empty().then(|| file.unwrap_or(Path::new("-")))
    }
}
