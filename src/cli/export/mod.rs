//! A table in forms that need nothing from this project.

mod c;
mod data;
mod js;
mod python;
mod rust;
mod source;

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::ValueEnum;

pub use self::source::Name;
use super::console::Progress;
use super::files::Output;
use super::survey;
use crate::code::code_count;
use crate::table::Table;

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

pub fn export(table: &Table<'_>, format: Format, name: &Name, output: &Output<'_>) -> Result<()> {
    let bytes = source::entries(table).len();
    ensure!(
        bytes <= MAX_SOURCE_ENTRY_BYTES
            || matches!(format, Format::Csv | Format::Npy | Format::Deadends),
        "its {bytes} bytes of entries are too large to compile: the limit for source code is \
         4 MiB; use --format npy, or embed the table with the library"
    );
    // An export has no checksum, and its readers trust every entry.
    survey::verify(table)?;

    let codes = match format {
        Format::Deadends => table.deadend_count(),
        _ => code_count(table.wheels()),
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
