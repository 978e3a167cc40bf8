//! CSV and TSV: which column a header row picks, and reading that column.

use anyhow::Result;
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::MAX_ROW;
use super::input::{Input, Mistake, quote};
use super::rules::{Role, Rules, plain_name};
use crate::code::Code;

pub(super) const DELIMITERS: [u8; 3] = *b",;\t";

/// Reads rows, a cell at a time.
pub(super) struct Rows {
    parser: Reader,
    /// Between columns that are lined up with spaces, a run of them is one delimiter.
    skips_empty: bool,
    text: Vec<u8>,
    ends: Vec<usize>,
    cells: usize,
}

impl Rows {
    fn new(delimiter: u8) -> Rows {
        Rows {
            parser: ReaderBuilder::new().delimiter(delimiter).build(),
            skips_empty: delimiter == b' ',
            text: vec![0; 64],
            ends: vec![0; 8],
            cells: 0,
        }
    }

    /// The cells of one line.
    pub fn split(line: &[u8], delimiter: u8) -> Vec<Vec<u8>> {
        let mut rows = Rows::new(delimiter);
        match rows.read(&mut Input::excerpt("", 1, line)) {
            Ok(()) => rows.cells().map(<[u8]>::to_vec).collect(),
            Err(_) => Vec::new(),
        }
    }

    fn read(&mut self, input: &mut Input<'_>) -> Result<()> {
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

    fn cells(&self) -> impl Iterator<Item = &[u8]> {
        let ends = &self.ends[..self.cells];
        let bounds = [0].iter().chain(ends).zip(ends);
        let cells = bounds.map(|(&start, &end)| self.text[start..end].trim_ascii());
        cells.filter(|cell| !(self.skips_empty && cell.is_empty()))
    }
}

/// A header row, and the column that it picks.
pub(super) struct Header {
    delimiter: u8,
    pub width: usize,
    column: usize,
    /// It was picked by `--column`.
    pub by_name: bool,
}

impl Header {
    /// Reads `line` as a header, if it is one. The error is for a name that stands twice.
    pub fn find(
        line: &[u8],
        delimiters: &[u8],
        rules: &Rules<'_>,
    ) -> Result<Option<Header>, String> {
        let chosen = rules
            .column
            .map(|column| plain_name(column.name.as_bytes()));
        let rank = |cell: &[u8]| match Role::named(cell) {
            _ if chosen.as_ref() == Some(&plain_name(cell)) => Some(0),
            Some(role) if role == rules.role => Some(1),
            Some(Role::Code) => Some(2),
            other => other.map(|_| 3),
        };
        let mut candidates = Vec::new();
        // `Jammed codes` is a title, so spaces divide a header only at the user's word.
        for &delimiter in delimiters.iter().chain(rules.column.map(|_| &b' ')) {
            let cells = Rows::split(line, delimiter);
            for (column, cell) in cells.iter().enumerate() {
                if let Some(rank) = rank(cell).filter(|&rank| rank == 0 || delimiter != b' ') {
                    let header = Header {
                        delimiter,
                        width: cells.len(),
                        column,
                        by_name: rank == 0,
                    };
                    candidates.push((rank, header));
                }
            }
        }
        candidates.sort_by_key(|&(rank, _)| rank);
        let mut candidates = candidates.into_iter();
        match (candidates.next(), candidates.next()) {
            (Some((a, first)), Some((b, second)))
                if a == b && first.delimiter == second.delimiter =>
            {
                Err(format!(
                    "two columns of {} could hold the codes; give one a name of its own, and \
                     pick it with --column",
                    quote(line)
                ))
            }
            (best, _) => Ok(best.map(|(_, header)| header)),
        }
    }
}

/// The rows below a header.
pub(super) struct Columns {
    header: Header,
    rows: Rows,
}

impl Columns {
    pub fn new(header: Header) -> Columns {
        Columns {
            rows: Rows::new(header.delimiter),
            header,
        }
    }

    pub fn next(
        &mut self,
        input: &mut Input<'_>,
        rules: &Rules<'_>,
    ) -> Result<Option<Result<Code, Mistake>>> {
        while self.find_row(input)? {
            let line = input.place.line;
            self.rows.read(input)?;
            let filled = self
                .rows
                .cells()
                .enumerate()
                .filter(|(_, cell)| !cell.is_empty());
            let Some((last, _)) = filled.last() else {
                continue;
            };
            let cell = self
                .rows
                .cells()
                .nth(self.header.column)
                .unwrap_or_default();
            return Ok(Some(if last >= self.header.width {
                Err(input.mistake_on(line, "the row has more cells than the header"))
            } else if let Some(code) = rules.parse(cell) {
                Ok(code)
            } else {
                rules.only_code(&mut Input::excerpt(input.name(), line, cell))?
            }));
        }
        Ok(None)
    }

    /// Skips empty lines and comments. Other separators stay, as they may mark empty cells.
    fn find_row(&self, input: &mut Input<'_>) -> Result<bool> {
        loop {
            match input.peek(0)? {
                None => return Ok(false),
                Some(('\n' | '\r', len)) => _ = input.end_line(len),
                Some((' ' | '\u{feff}', len)) => input.advance(len),
                Some(('#', _)) => input.skip_comment()?,
                Some(_) => return Ok(true),
            }
        }
    }
}
