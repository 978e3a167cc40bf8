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

use super::Columns;
use super::separators::{self, CHUNK};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::Cursor;
use crate::cli::input::text::digits::{leading_digits, load, number};

/// The first segment is short, in case its first row is not plain. Each next one is twice as long.
const FIRST_SEGMENT: usize = 2 * CHUNK;
const LONGEST_SEGMENT: usize = 128 * CHUNK;
/// A code is loaded as eight bytes, and the byte after a line end is looked at.
const MARGIN: usize = 16;

#[derive(Default)]
pub struct PlainRows {
    /// Room for the ends of a segment's cells.
    ends: Vec<u32>,
}

/// The plain rows at the beginning of a segment.
struct Taken {
    count: usize,
    /// The offset of the row after them.
    next_row: usize,
}

impl PlainRows {
    /// Adds the plain rows from the cursor on, and gives the offset where they end.
    pub fn read(&mut self, cursor: &Cursor<'_>, columns: Columns, sink: &mut Sink<'_>) -> usize {
        let text = cursor.bytes;
        let mut row = cursor.at;
        // Runs of spaces are one delimiter, which only the real parser knows.
        if columns.delimiter == b' ' {
            return row;
        }
        let mut len = FIRST_SEGMENT;
        loop {
            let end = text.len().saturating_sub(MARGIN).clamp(row, row + len);
            let count = separators::find(&text[..end], row, columns.delimiter, &mut self.ends);
            let taken = take_rows(&self.ends[..count], text, row, columns, sink);

            let has_met_other_row = taken.count < count / columns.width;
            // A segment without a single row may only be too short for the first.
            let may_be_too_short = || {
                end == row + len
                    && len < LONGEST_SEGMENT
                    && memchr::memchr2(b'\n', b'\r', &text[row..end]).is_none()
            };
            if has_met_other_row || taken.count == 0 && !may_be_too_short() {
                return taken.next_row;
            }
            row = taken.next_row;
            len = (2 * len).min(LONGEST_SEGMENT);
        }
    }
}

/// Takes the rows from the offset `first_row` on, whose cells have these `ends`, while they are plain.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn take_rows(
    ends: &[u32],
    text: &[u8],
    first_row: usize,
    columns: Columns,
    sink: &mut Sink<'_>,
) -> Taken {
    let Sink { rules, batch, .. } = sink;
    // Writing to a slice is quicker than pushing. What it doesn't get is taken back.
    let first = batch.indices.len();
    batch.indices.resize(first + ends.len() / columns.width, 0);
    let mut taken = Taken { count: 0, next_row: first_row };
    for (ends, index) in ends.chunks_exact(columns.width).zip(&mut batch.indices[first..]) {
        let row = Row { text, start: taken.next_row, ends };
        let Some(code) = row.plain_code(columns, rules) else { break };
        *index = code;
        taken = Taken { count: taken.count + 1, next_row: row.next_row() };
    }
    batch.indices.truncate(first + taken.count);

    let rows = || {
        let mut next_row = first_row;
        ends.chunks_exact(columns.width).take(taken.count).map(move |ends| {
            let row = Row { text, start: next_row, ends };
            next_row = row.next_row();
            row
        })
    };
    if rules.keeps_records() {
        batch.records.extend(rows().map(|row| Record::new(row.start..row.end())));
    }
    if let Some(column) = columns.set {
        batch.sets.extend(rows().map(|row| Span::new(row.cell(column))));
    }
    taken
}

/// What is a row if it is plain.
struct Row<'a> {
    text: &'a [u8],
    start: usize,
    /// Where each of its cells ends.
    ends: &'a [u32],
}

impl Row<'_> {
    /// Its code, if it is plain.
    #[inline(always)]
    fn plain_code(&self, columns: Columns, rules: &Rules<'_>) -> Option<u32> {
        let is_delimiter = |&at: &u32| self.text[at as usize] == columns.delimiter;
        let (last, others) = self.ends.split_last()?;
        if is_delimiter(last) || !others.iter().all(is_delimiter) || self.may_be_comment() {
            return None;
        }
        let cell = self.cell(columns.code);
        self.code_in(cell.clone(), rules).or_else(|| self.code_in(self.trimmed(cell), rules))
    }

    /// Whether it begins with `#`, or with a BOM, after which one might come.
    #[inline(always)]
    fn may_be_comment(&self) -> bool {
        let mut at = self.start;
        while self.text[at] == b' ' {
            at += 1;
        }
        matches!(self.text[at], b'#' | 0xef)
    }

    /// The code that is all of a cell, perhaps in quotes. A cell's quotes come in pairs, so if digits
    /// follow the first up to the last byte, that is the second.
    #[inline(always)]
    fn code_in(&self, cell: Range<usize>, rules: &Rules<'_>) -> Option<u32> {
        let quotes = usize::from(self.text[cell.start] == b'"');
        let len = (cell.end - cell.start).wrapping_sub(2 * quotes);
        let digits = load(&self.text[cell.start + quotes..]);
        let is_code =
            (rules.shortest()..=rules.wheels).contains(&len) && leading_digits(digits) >= len;
        is_code.then(|| number(digits, len))
    }

    #[inline(always)]
    fn trimmed(&self, mut cell: Range<usize>) -> Range<usize> {
        // A separator ends the spaces, as the delimiter is never one.
        while self.text[cell.start] == b' ' {
            cell.start += 1;
        }
        while cell.end > cell.start && self.text[cell.end - 1] == b' ' {
            cell.end -= 1;
        }
        cell
    }

    #[inline(always)]
    fn cell(&self, column: usize) -> Range<usize> {
        let start = column.checked_sub(1).map_or(self.start, |last| self.ends[last] as usize + 1);
        start..self.ends[column] as usize
    }

    /// Where it ends, before its line end.
    #[inline(always)]
    fn end(&self) -> usize {
        self.ends[self.ends.len() - 1] as usize
    }

    #[inline(always)]
    fn next_row(&self) -> usize {
        let end = self.end();
        if self.text[end] == b'\r' && self.text[end + 1] == b'\n' { end + 2 } else { end + 1 }
    }
}
