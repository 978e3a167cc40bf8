//! The exports that are plain data, written as a stream.

use std::io::{self, Write};

use crate::cli::console::Progress;
use crate::cli::{print, survey};
use crate::code::Code;
use crate::table::Table;
use crate::table::format::DEADEND;

pub fn csv(table: &Table<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    out.write_all(b"code,moves\n")?;
    each_code(table, out, progress, |text, code| {
        print::code(text, code);
        text.push(b',');
        print::moves(text, table.moves_to(code));
        text.push(b'\n');
    })
}

pub fn npy(table: &Table<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    // Version 1.0: magic, the description's length, and the description, padded so that the
    // array begins at a multiple of 64 bytes.
    const DESCRIPTION_LEN: u16 = 128 - 10;
    let shape = "10, ".repeat(table.wheels());
    let description = format!("{{'descr': '<i4', 'fortran_order': False, 'shape': ({shape})}}");
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&DESCRIPTION_LEN.to_le_bytes())?;
    writeln!(
        out,
        "{description:width$}",
        width = usize::from(DESCRIPTION_LEN) - 1
    )?;
    each_code(table, out, progress, |bytes, code| {
        bytes.extend(
            table
                .moves_to(code)
                .map_or(-1, u32::cast_signed)
                .to_le_bytes(),
        );
    })
}

pub fn deadends(table: &Table<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    each_code(table, out, progress, |text, code| {
        if table.entry(code.index()) == DEADEND {
            print::code(text, code);
            text.push(b'\n');
        }
    })
}

fn each_code(
    table: &Table<'_>,
    out: &mut dyn Write,
    progress: &Progress,
    add: impl Fn(&mut Vec<u8>, Code),
) -> io::Result<()> {
    let mut bytes = Vec::new();
    for indices in survey::steps(table) {
        bytes.clear();
        indices.for_each(|index| add(&mut bytes, Code::at(index, table.wheels())));
        out.write_all(&bytes)?;
        progress.advance(1);
    }
    Ok(())
}
