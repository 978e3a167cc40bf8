use std::path::PathBuf;

use anyhow::{Context, Result};
use locktable::cli::export::{self, Format, Name};
use locktable::cli::files::{Output, TableFile};

/// Write a table as source code or data that needs nothing from locktable
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  locktable export lock.lkt --format c --name safe -o safe.h
  locktable export lock.lkt --format python -o lock.py
  locktable export lock.lkt --format csv | head")]
pub struct Args {
    /// The table, or - for standard input
    table: PathBuf,

    /// What to write
    #[arg(long)]
    format: Format,

    /// The lock's name in the banner, and the prefix of the names in a C header
    #[arg(long, default_value = "lock")]
    name: Name,

    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let output = Output::new(&args.output, Some(&args.table))?;
    if args.format == Format::Npy {
        crate::expect_no_terminal(&output)?;
    }
    let file = TableFile::open(&args.table)?;
    export::export(&file.table()?, args.format, &args.name, &output)
        .with_context(|| format!("can't export {}", file.name()))
}
