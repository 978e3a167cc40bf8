//! The exports that are plain data, written as a stream.

use std::io::{self, Write};

use locktable::Table;
use locktable::cli::console::Progress;
use locktable::cli::print;

/// How many codes are looked up and written at a time.
const BATCH: usize = 1 << 14;

pub fn csv(table: &Table<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    out.write_all(b"code,moves\n")?;
    let mut codes = table.codes();
    write_moves(table, out, progress, |text, batch| {
        for (&moves, code) in batch.iter().zip(&mut codes) {
            print::code(text, code);
            text.push(b',');
            print::moves(text, moves);
            text.push(b'\n');
        }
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
    writeln!(out, "{description:width$}", width = usize::from(DESCRIPTION_LEN) - 1)?;
    write_moves(table, out, progress, |bytes, batch| {
        bytes.extend(batch.iter().flat_map(|moves| moves.to_le_bytes()));
    })
}

pub fn deadends(table: &Table<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let mut deadends = table.deadends().peekable();
    let mut text = Vec::new();
    while deadends.peek().is_some() {
        text.clear();
        for code in deadends.by_ref().take(BATCH) {
            print::code(&mut text, code);
            text.push(b'\n');
        }
        out.write_all(&text)?;
        progress.advance(BATCH as u64);
    }
    Ok(())
}

/// Writes what `spell` makes of the moves for every code, in order.
fn write_moves(
    table: &Table<'_>,
    out: &mut dyn Write,
    progress: &Progress,
    mut spell: impl FnMut(&mut Vec<u8>, &[i32]),
) -> io::Result<()> {
    let count = 10_u32.pow(table.wheels() as u32);
    let mut moves = Vec::new();
    let mut bytes = Vec::new();
    for first in (0..count).step_by(BATCH) {
        let indices: Vec<u32> = (first..count).take(BATCH).collect();
        moves.resize(indices.len(), 0);
        table.moves_many(&indices, &mut moves).map_err(io::Error::other)?;
        bytes.clear();
        spell(&mut bytes, &moves);
        out.write_all(&bytes)?;
        progress.advance(indices.len() as u64);
    }
    Ok(())
}
