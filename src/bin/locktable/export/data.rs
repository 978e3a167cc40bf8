//! The exports that are plain data, written as a stream.

use std::io::{self, Write};

use locktable::Code;
use locktable::Table;
use locktable::cli::console::Progress;
use locktable::cli::print;

/// How many codes are written between two reports of progress.
const BATCH: u64 = 1 << 16;

pub fn csv(table: &Table<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    out.write_all(b"code,moves\n")?;
    write_each(table.codes(), out, progress, |text, code| {
        print::code(text, code);
        text.push(b',');
        print::moves(text, table.moves(code).ok().flatten());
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
    write_each(table.codes(), out, progress, |bytes, code| {
        bytes.extend(
            table
                .moves(code)
                .ok()
                .flatten()
                .map_or(-1, u32::cast_signed)
                .to_le_bytes(),
        );
    })
}

pub fn deadends(table: &Table<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    write_each(table.deadends(), out, progress, |text, code| {
        print::code(text, code);
        text.push(b'\n');
    })
}

fn write_each(
    codes: impl Iterator<Item = Code>,
    out: &mut dyn Write,
    progress: &Progress,
    add: impl Fn(&mut Vec<u8>, Code),
) -> io::Result<()> {
    let mut bytes = Vec::new();
    for (count, code) in (1..).zip(codes) {
        add(&mut bytes, code);
        if count % BATCH == 0 {
            out.write_all(&bytes)?;
            bytes.clear();
            progress.advance(BATCH);
        }
    }
    out.write_all(&bytes)
}
