//! The rows and cells of CSV and TSV.

use anyhow::Result;
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::MAX_ROW;
use super::input::Input;

/// Reads a row at a time, and holds its cells.
pub(super) struct Rows {
    parser: Reader,
    pub delimiter: u8,
    text: Vec<u8>,
    ends: Vec<usize>,
    cells: usize,
}

impl Rows {
    pub fn new(delimiter: u8) -> Rows {
        Rows {
            parser: ReaderBuilder::new().delimiter(delimiter).build(),
            delimiter,
            text: vec![0; 64],
            ends: vec![0; 8],
            cells: 0,
        }
    }

    /// The cells of one line.
    pub fn split(&mut self, line: &[u8]) -> Vec<&[u8]> {
        let is_whole = self.read(&mut Input::excerpt("", 1, line)).is_ok();
        self.parser.reset();
        self.cells().filter(|_| is_whole).collect()
    }

    pub fn read(&mut self, input: &mut Input<'_>) -> Result<()> {
        let (begin, mut len) = (input.place, 0);
        self.cells = 0;
        loop {
            // The parser would close an open quote at the end, and hide the rows inside it.
            let at_end = input.rest().is_empty() && !input.fill()?;
            let bytes = if at_end { b"\n" } else { input.rest() };
            let (text, ends) = (&mut self.text[len..], &mut self.ends[self.cells..]);
            let (result, read, written, cells) = self.parser.read_record(bytes, text, ends);
            (len, self.cells) = (len + written, self.cells + cells);
            if !at_end {
                input.advance_over_lines(read);
            }
            let complaint = match result {
                _ if input.place.offset - begin.offset > MAX_ROW as u64 => {
                    "the row is longer than the limit of 64 KiB; is a quote left open?"
                }
                ReadRecordResult::InputEmpty if at_end => "a quote in this row is never closed",
                ReadRecordResult::Record | ReadRecordResult::End => return Ok(()),
                _ => {
                    self.text.resize(self.text.len().max(2 * len), 0);
                    self.ends.resize(self.ends.len().max(2 * self.cells), 0);
                    continue;
                }
            };
            return Err(input.mistake_on(begin.line, complaint).into());
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        let ends = &self.ends[..self.cells];
        let bounds = [0].iter().chain(ends).zip(ends);
        let cells = bounds.map(|(&start, &end)| self.text[start..end].trim_ascii());
        // Between columns that are lined up with spaces, a run of them is one delimiter.
        cells.filter(|cell| !(self.delimiter == b' ' && cell.is_empty()))
    }
}
