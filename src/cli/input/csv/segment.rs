//! Telling the rows of a stretch of text apart, once it is known where its cells end.
//!
//! If the rows are *even*, each takes as many of those ends as the header has columns:
//!
//! ```text
//! text   1,east,0202␊2,west,0009␊
//! ends    ^    ^    ^ ^    ^    ^
//! rows   '----------''----------'
//! ```
//!
//! If some lack their last cells or have empty ones beyond them, each takes the ends up to a line end.

use std::ops::Range;

use super::RowLayout;
use crate::cli::input::batch::{Record, Span};

/// A stretch of text that begins with a row, and where its cells end.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub ends: &'a [u32],
    pub columns: RowLayout,
    pub no_comments: bool,
}

impl Segment<'_> {
    /// Fills `rows`, which has a place for each line, unless one of them has another number of cells
    /// or may be a comment.
    #[inline(never)]
    pub fn find_even_rows(self, rows: &mut [Record]) -> bool {
        let RowLayout { delimiter, width, .. } = self.columns;
        let mut start = self.start;
        let mut count = 0;
        for (ends, row) in self.ends.chunks_exact(width).zip(&mut *rows) {
            let end = ends[width - 1] as usize;
            if self.text[end] == delimiter || may_be_comment(&self.text[start..], self.no_comments)
            {
                break;
            }
            *row = Record::new(start..end);
            start = after_line_end(self.text, end);
            count += 1;
        }
        // If every line end is the last end of a row, none can be hidden within one.
        count == rows.len()
    }

    /// Where each of the even `rows` has its cell in a column.
    #[inline(always)]
    pub fn even_cells(self, rows: &[Record], column: usize) -> impl Iterator<Item = Range<usize>> {
        self.ends.chunks_exact(self.columns.width).zip(rows).map(move |(ends, row)| {
            let start = if column == 0 { row.span.start } else { ends[column - 1] + 1 };
            start as usize..ends[column] as usize
        })
    }

    /// Fills `rows` until a line has too many cells or may be a comment. It gives the number filled,
    /// and whether it came to the last line. `firsts` gets the position of each row's first end.
    #[inline(never)]
    pub fn find_uneven_rows(
        self,
        skips_empty_lines: bool,
        rows: &mut [Record],
        firsts: &mut Vec<u32>,
    ) -> (usize, bool) {
        let RowLayout { delimiter, width, .. } = self.columns;
        // First it holds where each line's ends stop. Nothing branches on that, as nothing could predict it.
        firsts.resize(firsts.len().max(rows.len() + 1), 0);
        let mut lines = 0;
        for (&end, stop) in self.ends.iter().zip(1..) {
            firsts[lines] = stop;
            lines += usize::from(self.text[end as usize] != delimiter);
        }

        let (mut start, mut first, mut count) = (self.start, 0, 0);
        for line in 0..lines {
            let stop = firsts[line] as usize;
            let cells = (stop - first).min(width);
            let (cells_end, line_end) = (self.ends[first + cells - 1], self.ends[stop - 1]);
            let has_only_empty_surplus = (line_end - cells_end) as usize == stop - first - cells;
            if !has_only_empty_surplus || may_be_comment(&self.text[start..], self.no_comments) {
                return (count, false);
            }
            let span = Span { start: start as u32, end: cells_end };
            rows[count] = Record { span, missing_cells: (width - cells) as u32 };
            firsts[count] = first as u32;
            count += usize::from(!skips_empty_lines || line_end as usize > start);
            (start, first) = (after_line_end(self.text, line_end as usize), stop);
        }
        (count, true)
    }

    /// Where each of the uneven `rows` has its cell in a column. One that is missing is empty.
    #[inline(always)]
    pub fn uneven_cells(
        self,
        rows: &[Record],
        firsts: &[u32],
        column: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        firsts.iter().zip(rows).map(move |(&first, row)| {
            let end_of = |column| *self.ends.get(first as usize + column).unwrap_or(&row.span.end);
            let start = if column == 0 { row.span.start } else { end_of(column - 1) + 1 };
            start.min(row.span.end) as usize..end_of(column).min(row.span.end) as usize
        })
    }

    /// The offset of the line below a row.
    pub fn after(self, row: &Record) -> usize {
        let end = row.span.end as usize;
        let surplus = self.text[end..].iter().take_while(|&&byte| byte == self.columns.delimiter);
        after_line_end(self.text, end + surplus.count())
    }
}

/// Whether a row begins with `#`, or with a BOM, after which one might come.
#[inline(always)]
pub fn may_be_comment(row: &[u8], no_comments: bool) -> bool {
    match row[0] {
        b'$'..0xef => false,
        _ => {
            let spaces = row.iter().take_while(|&&byte| byte == b' ').count();
            match row[spaces..] {
                [b'#', ..] => !no_comments,
                [0xef, 0xbb, 0xbf, ..] => true,
                _ => false,
            }
        }
    }
}

#[inline(always)]
fn after_line_end(text: &[u8], end: usize) -> usize {
    if text[end] == b'\r' && text.get(end + 1) == Some(&b'\n') { end + 2 } else { end + 1 }
}
