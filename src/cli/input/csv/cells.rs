//! One row of CSV or TSV, through the real parser.

use std::ops::Range;

use bstr::ByteSlice;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::quotes::{is_one_quoted_cell, quoted_on_one_line};
use crate::cli::input::limits::{KIB, MAX_RECORD};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::text::{Cursor, Step, is_quote};

/// Parses a row at a time, and holds its cells.
pub struct CellReader {
    pub delimiter: u8,
    parser: Box<Reader>,
    /// The text of all the cells, without their quotes.
    unquoted: Vec<u8>,
    cells: Vec<Cell>,
}

struct Cell {
    /// Where it lies in `CellReader::unquoted`.
    unquoted: Range<usize>,
    /// Where it lies in the text.
    written: Range<usize>,
}

impl CellReader {
    pub fn new(delimiter: u8) -> CellReader {
        let parser = Box::new(ReaderBuilder::new().delimiter(delimiter).build());
        CellReader { delimiter, parser, unquoted: Vec::new(), cells: Vec::new() }
    }

    /// Parses the row at the cursor, which must not stand at a line end. It gives the offset where
    /// the row ends, before its line end.
    pub fn parse(&mut self, cursor: Cursor<'_>) -> Step<usize> {
        let text = &cursor.bytes[..cursor.bytes.len().min(cursor.at + MAX_RECORD + 1)];
        self.parser.reset();
        self.cells.clear();
        let mut cell = Cell { unquoted: 0..0, written: cursor.at..cursor.at };
        loop {
            // The parser knows a quote only at the very start of a cell.
            if cell.written.is_empty()
                && let [b' ' | b'\t', ..] = text[cell.written.end..]
                && let Some(quoted) = quoted_on_one_line(&text[cell.written.end..], self.delimiter)
            {
                cell.written.end += quoted.start;
            }
            if cell.written.is_empty() {
                self.copy_quoted_text(text, &mut cell);
            }
            let at = cell.written.end;
            let is_at_end = at == text.len();
            if is_at_end {
                if at - cursor.at > MAX_RECORD {
                    return Err(cursor.error(Kind::LongRecord).into());
                }
                cursor.expect_last()?;
            }
            // Told of the end, the parser would close an open quote, and hide the rows inside it.
            let input = if is_at_end { b"\n" } else { &text[at..] };
            if self.unquoted.len() == cell.unquoted.end {
                self.unquoted.resize(KIB + 2 * cell.unquoted.end, 0);
            }
            let output = &mut self.unquoted[cell.unquoted.end..];
            let (result, input_len, output_len) = self.parser.read_field(input, output);
            cell.written.end += input_len;
            cell.unquoted.end += output_len;

            match result {
                ReadFieldResult::Field { record_end } => {
                    let next = Cell {
                        unquoted: cell.unquoted.end..cell.unquoted.end,
                        written: cell.written.end..cell.written.end,
                    };
                    // The parser has taken the delimiter or the line end too.
                    let end = cell.written.end - 1;
                    cell.written.end = end;
                    // Between columns that are lined up with spaces, a run of them is one delimiter.
                    if self.delimiter != b' ' || !cell.written.is_empty() {
                        self.cells.push(cell);
                    }
                    if record_end {
                        return Ok(end);
                    }
                    cell = next;
                }
                _ if is_at_end => return Err(cursor.error(Kind::OpenQuote).into()),
                _ => {}
            }
        }
    }

    /// The fast path into a `cell` that begins with a quote. Up to the next one, the parser would only
    /// copy the text, a byte at a time.
    fn copy_quoted_text(&mut self, text: &[u8], cell: &mut Cell) {
        let [b'"', inside @ ..] = &text[cell.written.end..] else {
            return;
        };
        let len = memchr::memchr(b'"', inside).unwrap_or(0);
        let end = cell.unquoted.end + len;
        self.unquoted.resize(self.unquoted.len().max(end), 0);
        self.unquoted[cell.unquoted.end..end].copy_from_slice(&inside[..len]);
        self.parser.read_field(b"\"", &mut [0]);
        cell.written.end += 1 + len;
        cell.unquoted.end = end;
    }

    /// Fails if a stray quote in the last row has swallowed the rows below it. The sign of that is a
    /// cell that spans lines and goes on after its closing quote:
    ///
    /// ```text
    /// 1,"east,0001
    /// 2,"west",0009
    /// ```
    pub fn expect_no_stray_quote(&self, row: &Cursor<'_>) -> Result<(), Error> {
        for cell in &self.cells {
            let written = &row.bytes[cell.written.clone()];
            if written.starts_with(b"\"")
                && memchr::memchr2(b'\n', b'\r', written).is_some()
                && !is_one_quoted_cell(written.trim_ascii_end())
            {
                return Err(row.place(cell.written.start).error(Kind::StrayQuote, ""));
            }
        }
        Ok(())
    }

    /// The cells of the last row, without their quotes and the spaces around them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator {
        (0..self.cells.len()).map(|column| self.get(column))
    }

    /// One of them, which is empty if the row lacks it.
    pub fn get(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| self.unquoted[cell.unquoted.clone()].trim_ascii())
    }

    /// Where a cell lies in the text, as it was written.
    pub fn written(&self, column: usize) -> Option<Range<usize>> {
        self.cells.get(column).map(|cell| cell.written.clone())
    }

    pub fn all_written(&self) -> impl Iterator<Item = Range<usize>> {
        self.cells.iter().map(|cell| cell.written.clone())
    }

    /// The number of cells up to the last that holds anything. A spreadsheet's `=""` holds nothing.
    pub fn used(&self) -> usize {
        let is_filled =
            |cell: &[u8]| !cell.chars().all(|character| is_quote(character) || character == '=');
        self.iter().rposition(is_filled).map_or(0, |last| last + 1)
    }
}
