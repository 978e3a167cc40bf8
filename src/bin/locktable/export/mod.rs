//! A table in forms that need nothing from this project.

mod c;
mod data;
mod js;
mod python;
mod rust;
mod source;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use locktable::Table;
use locktable::cli::command::Refusal;
use locktable::cli::console::Progress;
use locktable::cli::files::{self, Destination};

use self::source::Name;

/// Compilers slow to a crawl on much more.
const MAX_SOURCE_ENTRY_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// A header for C99 and C++
    C,
    /// A no_std module
    Rust,
    /// A typed module
    Python,
    /// An ES module for browsers and Node
    Js,
    /// Every code and its moves
    Csv,
    /// A NumPy array with an axis for each wheel
    Npy,
    /// The deadends, one a line
    Deadends,
}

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
    if args.format == Format::C && c::clashes_with_reader(&args.name) {
        bail!(Refusal::Usage(format!(
            "the name {} clashes with the functions of the C reader; choose another --name",
            args.name
        )));
    }
    let output = Destination::new(&args.output, Some(&args.table))?;
    if args.format == Format::Npy {
        crate::expect_no_terminal(&output)?;
    }
    let owned = files::read_table(&args.table)?;
    export(&owned.table(), args.format, &args.name, &output)
        .with_context(|| format!("can't export {}", files::input_name(&args.table)))
}

fn export(table: &Table<'_>, format: Format, name: &Name, output: &Destination<'_>) -> Result<()> {
    let bytes = source::entries(table).len();
    ensure!(
        bytes <= MAX_SOURCE_ENTRY_BYTES
            || matches!(format, Format::Csv | Format::Npy | Format::Deadends),
        "its {bytes} bytes of entries are too large to compile: the limit for source code is \
         4 MiB; use --format npy, or embed the table with the library"
    );
    // An export has no checksum, and its readers trust every entry.
    table.verify()?;

    let codes = match format {
        Format::Deadends => table.deadend_count(),
        _ => 10_u32.pow(table.wheels() as u32),
    };
    let progress = match output.is_terminal() {
        true => Progress::default(),
        false => Progress::new("exporting", Some(codes.into())),
    };
    output.write(|out: &mut dyn Write| -> io::Result<()> {
        match format {
            Format::C => out.write_all(c::header(table, name).as_bytes()),
            Format::Rust => out.write_all(rust::module(table, name).as_bytes()),
            Format::Python => out.write_all(python::module(table, name).as_bytes()),
            Format::Js => out.write_all(js::module(table, name).as_bytes()),
            Format::Csv => data::csv(table, out, &progress),
            Format::Npy => data::npy(table, out, &progress),
            Format::Deadends => data::deadends(table, out, &progress),
        }
    })
}
