//! The quick way through rows of CSV. A *plain* row has all its cells and a good code, with nothing
//! but spaces and quotes around that. Any other row is left to the real parser.
//!
//! `separators` finds where the cells of a segment of text end. If the rows are plain, each takes as
//! many of those ends as the header has columns:
//!
//! ```text
//! text   1,east,0202␊2,west,0009␊
//! ends    ^    ^    ^ ^    ^    ^
//! rows   '----------''----------'
//! ```

use std::ops::Range;

use multiversion::multiversion;

use super::separators::{self, CHUNK, Counts};
use super::{Columns, doubts};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::text::Cursor;
use crate::cli::input::text::digits::{EIGHT, checked_number, load};

/// The first segment is short, in case its first row is not plain. Each next one is twice as long.
const FIRST_SEGMENT: usize = 2 * CHUNK;
const LONGEST_SEGMENT: usize = 128 * CHUNK;
/// A code is loaded as eight bytes, and the byte after a line end is looked at.
const MARGIN: usize = 16;

/// Room for what is found in a segment.
#[derive(Default)]
pub struct PlainRows {
    ends: Vec<u32>,
    rows: Vec<Record>,
}

impl PlainRows {
    /// Adds the plain rows from the cursor on, and gives the offset where they end.
    pub fn read(&mut self, cursor: &Cursor<'_>, columns: Columns, sink: &mut Sink<'_>) -> usize {
        let text = cursor.bytes;
        let mut start = cursor.at;
        // Runs of spaces are one delimiter, which only the real parser knows.
        if columns.delimiter == b' ' {
            return start;
        }
        let mut len = FIRST_SEGMENT;
        loop {
            let end = text.len().saturating_sub(MARGIN).clamp(start, start + len);
            let found = separators::find(&text[..end], start, columns.delimiter, &mut self.ends);
            let segment = Segment { text, start, ends: &self.ends[..found.cells], columns };
            let rows = segment.take_rows(&found, &mut self.rows, sink);
            if let Some(last) = rows.last() {
                start = row_after(text, last.span.end as usize);
            }

            // A segment without a single line may only be too short for the first.
            let may_be_too_short = end == start + len && len < LONGEST_SEGMENT;
            let goes_on = match found.lines {
                0 => may_be_too_short && memchr::memchr2(b'\n', b'\r', &text[start..end]).is_none(),
                lines => rows.len() == lines,
            };
            if !goes_on {
                return start;
            }
            len = (2 * len).min(LONGEST_SEGMENT);
        }
    }
}

/// A stretch of text that begins with a row, and where its cells end.
#[derive(Clone, Copy)]
struct Segment<'a> {
    text: &'a [u8],
    start: usize,
    ends: &'a [u32],
    columns: Columns,
}

impl Segment<'_> {
    /// Adds the rows up to the first that is not plain, and gives them.
    ///
    /// Each step is a loop of its own, since a short loop keeps all that it needs in registers.
    fn take_rows<'r>(
        self,
        found: &Counts,
        room: &'r mut Vec<Record>,
        sink: &mut Sink<'_>,
    ) -> &'r [Record] {
        if room.len() < found.lines {
            room.resize(found.lines, Record::new(0..0));
        }
        let mut count = self.find_rows(&mut room[..found.lines]);
        if found.hides_lines && doubts::are_wanted(sink) {
            let needs_a_note = |row: &Record| {
                doubts::may_be_several_rows(row.span.of(self.text), self.columns, sink.rules)
            };
            count = room[..count].iter().position(needs_a_note).unwrap_or(count);
        }
        let Sink { rules, batch, .. } = sink;

        // Writing to a slice is quicker than pushing. What it doesn't get is taken back.
        let first = batch.indices.len();
        batch.indices.resize(first + count, 0);
        let lens = rules.shortest()..rules.wheels + 1;
        let count = read_codes(self, &room[..count], lens, &mut batch.indices[first..]);
        batch.indices.truncate(first + count);

        let rows = &room[..count];
        if rules.keeps_records() {
            batch.records.extend_from_slice(rows);
        }
        if let Some(column) = self.columns.set {
            batch.sets.extend(self.cells(rows, column).map(Span::new));
        }
        if let Some(column) = self.columns.start {
            batch.starts.extend(self.cells(rows, column).map(Span::new));
        }
        rows
    }

    /// Fills `rows`, which has a place for each line, until one has another number of cells or may
    /// be a comment. It gives the number filled.
    #[inline(never)]
    fn find_rows(self, rows: &mut [Record]) -> usize {
        let Columns { delimiter, width, .. } = self.columns;
        let is_delimiter = |at: &u32| self.text[*at as usize] == delimiter;
        let mut start = self.start;
        let mut count = 0;
        for (ends, row) in self.ends.chunks_exact(width).zip(&mut *rows) {
            let end = &ends[width - 1];
            if is_delimiter(end) || may_be_comment(&self.text[start..]) {
                break;
            }
            *row = Record::new(start..*end as usize);
            start = row_after(self.text, *end as usize);
            count += 1;
        }
        // If every line end is the last end of a row, none can be hidden within one.
        if count == rows.len() {
            return count;
        }
        let taken = self.ends.chunks_exact(width).take(count);
        taken.take_while(|ends| ends[..width - 1].iter().all(is_delimiter)).count()
    }

    /// Where each of the `rows` has its cell in a column.
    #[inline(always)]
    fn cells(self, rows: &[Record], column: usize) -> impl Iterator<Item = Range<usize>> {
        self.ends.chunks_exact(self.columns.width).zip(rows).map(move |(ends, row)| {
            let start = if column == 0 { row.span.start } else { ends[column - 1] + 1 };
            start as usize..ends[column] as usize
        })
    }
}

/// Fills `indices` until a row has no code of one of the `lens`, and gives the number filled.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn read_codes(
    segment: Segment<'_>,
    rows: &[Record],
    lens: Range<usize>,
    indices: &mut [u32],
) -> usize {
    let text = segment.text;
    let wheels = lens.end - 1;
    let number_at = |start: usize, len| checked_number(load(&text[start..start + EIGHT]), len);
    let mut count = 0;
    for (cell, index) in segment.cells(rows, segment.columns.code).zip(indices) {
        let len = cell.end - cell.start;
        // The two usual ways to write a code are tried first, as they take far less work.
        let usual = match len.wrapping_sub(wheels) {
            0 => number_at(cell.start, wheels),
            2 if text[cell.start] == b'"' => number_at(cell.start + 1, wheels),
            _ => None,
        };
        let any = || {
            let digits = digits_of_cell(text, cell);
            lens.contains(&digits.len()).then(|| number_at(digits.start, digits.len()))?
        };
        *index = match usual {
            Some(number) => number,
            None if let Some(number) = any() => number,
            None => break,
        };
        count += 1;
    }
    count
}

/// A cell without the spaces and the quotes around it.
///
/// A cell's quotes come in pairs. So if digits follow the first up to the last byte, that byte is
/// the second.
#[inline(always)]
fn digits_of_cell(text: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    // A separator ends the spaces, as the delimiter is never one.
    while text[start] == b' ' {
        start += 1;
    }
    while end > start && text[end - 1] == b' ' {
        end -= 1;
    }
    if text[start] == b'"' { start + 1..end - 1 } else { start..end }
}

/// Whether a row begins with `#`, or with a BOM, after which one might come.
#[inline(always)]
fn may_be_comment(row: &[u8]) -> bool {
    match row[0] {
        b'$'..0xef => false,
        _ => matches!(row.iter().find(|&&byte| byte != b' '), Some(b'#' | 0xef)),
    }
}

/// The offset of the row after the one that ends at `end`.
#[inline(always)]
fn row_after(text: &[u8], end: usize) -> usize {
    if text[end] == b'\r' && text[end + 1] == b'\n' { end + 2 } else { end + 1 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::input::batch::Batch;
    use crate::cli::input::report::Notes;
    use crate::cli::input::rules::Rules;

    /// A quick way that gave up on these would still give right answers, so no other test would tell.
    #[test]
    fn every_usual_row_is_taken() {
        for row in
            ["7,0202,a\n", "\"7\",\"0202\",\"a,\nb\"\r\n", " 7, 0202 , a\n", "7, \"0202\", \"a\"\r"]
        {
            let text = row.repeat(1000) + "#" + &" ".repeat(2 * CHUNK);
            let columns = Columns { delimiter: b',', width: 3, code: 1, set: None, start: None };
            let mut batch = Batch::default();
            let rules = &Rules::bare(4, false);
            let sink = &mut Sink { rules, batch: &mut batch, notes: &mut Notes::default() };
            let end = PlainRows::default().read(&Cursor::unplaced(text.as_bytes()), columns, sink);
            assert_eq!((end, batch.indices), (1000 * row.len(), vec![202; 1000]), "{row:?}");
        }
    }
}
