//! One record of CSV or TSV, through the real parser.

use std::ops::Range;

use bstr::ByteSlice;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::cli::input::MAX_RECORD;
use crate::cli::input::cursor::{Cursor, Step, Stop};
use crate::cli::input::error::Kind;
use crate::cli::input::tokens::is_quote;

/// Parses a record at a time, and holds its cells.
pub struct Csv {
    pub delimiter: u8,
    parser: Box<Reader>,
    unquoted: Vec<u8>,
    /// Where each cell lies in `unquoted`, and where in the text.
    cells: Vec<(Range<usize>, Range<usize>)>,
}

impl Csv {
    pub fn new(delimiter: u8) -> Csv {
        let parser = Box::new(ReaderBuilder::new().delimiter(delimiter).build());
        Csv { delimiter, parser, unquoted: vec![0; MAX_RECORD + 2], cells: Vec::new() }
    }

    /// Parses the record at the cursor, which must not stand at a line end. It gives the offset
    /// where the record ends, before its line end.
    pub fn parse(&mut self, cursor: &Cursor<'_>) -> Step<usize> {
        let text = &cursor.bytes[..cursor.bytes.len().min(cursor.at + MAX_RECORD)];
        let (mut at, mut len, mut begun) = (cursor.at, 0, (0, cursor.at));
        self.parser.reset();
        self.cells.clear();
        loop {
            if at == text.len() {
                if at - cursor.at == MAX_RECORD {
                    return Err(cursor.error(Kind::LongRecord).into());
                }
                cursor.expect_last()?;
            }
            // Told of the end, the parser would close an open quote, and hide the rows inside it.
            let input = if at == text.len() { b"\n" } else { &text[at..] };
            let (result, read, written) = self.parser.read_field(input, &mut self.unquoted[len..]);
            (at, len) = (at + read, len + written);
            match result {
                ReadFieldResult::Field { record_end } => {
                    // Between columns that are lined up with spaces, a run of them is one delimiter.
                    if self.delimiter != b' ' || begun.1 < at - 1 {
                        self.cells.push((begun.0..len, begun.1..at - 1));
                    }
                    if record_end {
                        return Ok(at - 1);
                    }
                    begun = (len, at);
                }
                _ if at > text.len() => return Err(Stop::from(cursor.error(Kind::OpenQuote))),
                _ => {}
            }
        }
    }

    /// The cells of the last record, without their quotes and the spaces around them.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator {
        self.cells.iter().map(|(unquoted, _)| self.unquoted[unquoted.clone()].trim_ascii())
    }

    /// Where a cell lies in the text, as it was written.
    pub fn written(&self, column: usize) -> Option<Range<usize>> {
        self.cells.get(column).map(|(_, written)| written.clone())
    }

    /// The number of cells up to the last that holds anything.
    pub fn used(&self) -> usize {
        let is_filled =
            |cell: &[u8]| !cell.chars().all(|character| is_quote(character) || character == '=');
        self.cells().rposition(is_filled).map_or(0, |last| last + 1)
    }
}
