//! The quick way through rows of CSV: those with all their cells, a good code, and quotes only
//! around whole cells. It stops at any other row, and leaves that to the real parser.

use multiversion::multiversion;

use super::separators::{self, CHUNK};
use super::{Columns, Keep};
use crate::cli::input::batch::{Record, Sink};
use crate::cli::input::text::Cursor;
use crate::cli::input::text::digits::{leading_digits, load, number};

/// The text is scanned a segment at a time. The first is short, in case its first row is not plain.
const SEGMENTS: std::ops::RangeInclusive<usize> = 2 * CHUNK..=128 * CHUNK;
/// A code is loaded as eight bytes, and the byte after a line end is looked at.
const MARGIN: usize = 16;

#[derive(Default)]
pub struct PlainRows {
    /// Room for the offsets of a segment's separators.
    separators: Vec<u32>,
}

impl PlainRows {
    /// Adds the plain rows from `row` on to `batch`, and gives the offset where they end.
    pub fn read(
        &mut self,
        cursor: &Cursor<'_>,
        columns: Columns,
        keep: Keep,
        sink: &mut Sink<'_>,
    ) -> usize {
        let text = cursor.bytes;
        let mut row = cursor.at;
        // Runs of spaces are one delimiter, which only the real parser knows.
        if columns.delimiter == b' ' {
            return row;
        }
        let mut len = *SEGMENTS.start();
        loop {
            let end = text.len().saturating_sub(MARGIN).clamp(row, row + len);
            let count =
                separators::find(&text[..end], row, columns.delimiter, &mut self.separators);
            let (next, rows) = take_rows(columns, keep, &self.separators[..count], text, row, sink);
            let is_stuck = rows == 0
                && (end < row + len
                    || len == *SEGMENTS.end()
                    || memchr::memchr2(b'\n', b'\r', &text[row..end]).is_some());
            if is_stuck || rows < count / columns.width {
                return next;
            }
            (row, len) = (next, (2 * len).min(*SEGMENTS.end()));
        }
    }
}

/// Takes rows as long as they are plain. It gives the offset after them, and their number.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn take_rows(
    columns: Columns,
    keep: Keep,
    separators: &[u32],
    text: &[u8],
    mut row: usize,
    sink: &mut Sink<'_>,
) -> (usize, usize) {
    let Columns { delimiter, width, code: column, .. } = columns;
    let Sink { rules, batch, .. } = sink;
    let (lens, first) = (rules.shortest()..rules.wheels + 1, batch.indices.len());
    // Writing to slices is quicker than pushing. What they don't get is taken back.
    let most = first + separators.len() / width;
    batch.indices.resize(most, 0);
    let (indices, mut count) = (&mut batch.indices[first..], 0);
    let top = row;
    for (ends, index) in separators.chunks_exact(width).zip(indices) {
        let (code, end) = (cell(ends, column, row), ends[width - 1] as usize);
        let quotes = usize::from(text[code.start] == b'"');
        let (word, len) =
            (load(&text[code.start + quotes..]), (code.end - code.start).wrapping_sub(2 * quotes));
        if !lens.contains(&len)
            || leading_digits(word) < len
            || text[end] == delimiter
            || ends[..width - 1].iter().any(|&at| text[at as usize] != delimiter)
            // A comment, or a space or a BOM before the row.
            || matches!(text[row], b'#' | b' ' | 0xef)
        {
            break;
        }
        (*index, row, count) = (number(word, len), row_after(text, end), count + 1);
    }
    batch.indices.truncate(first + count);

    let mut begin = top;
    let records = separators.chunks_exact(width).take(count).map(|ends| {
        let end = ends[width - 1] as usize;
        let begin = std::mem::replace(&mut begin, row_after(text, end));
        Record::new(if let Keep::Cells(column) = keep {
            cell(ends, column, begin)
        } else {
            begin..end
        })
    });
    if keep != Keep::Nothing {
        batch.records.extend(records);
    }
    (row, count)
}

/// Where a cell lies in the row that begins at `row`, and whose cells end at `ends`.
#[inline(always)]
fn cell(ends: &[u32], column: usize, row: usize) -> std::ops::Range<usize> {
    column.checked_sub(1).map_or(row, |before| ends[before] as usize + 1)..ends[column] as usize
}

#[inline(always)]
fn row_after(text: &[u8], end: usize) -> usize {
    if text[end] == b'\r' && text[end + 1] == b'\n' { end + 2 } else { end + 1 }
}
