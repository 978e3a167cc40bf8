//! Rows whose quotes may have been meant in another way than they are read. They are errors, unless
//! `--trust-quotes` is given.

use super::RowLayout;
use super::cells::CellReader;
use super::quotes::{
    after_spaced_quote, cells_of_line, closing_quote, ends_a_cell, is_one_quoted_cell, is_space,
};
use crate::cli::input::report::{Error, Kind, Quotes, Sign};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::Cursor;
use crate::cli::shared::is_blank;

const DITTO: &[u8] = b"\"";

/// The doubt about a `row` taken alone, which has these `cells` in the `text`.
pub fn in_row(
    row: &[u8],
    cells: &CellReader,
    text: &[u8],
    columns: RowLayout,
    rules: &Rules<'_>,
) -> Option<Quotes> {
    if may_be_several_rows(row, columns, rules) {
        Some(Quotes::JoinRows)
    } else if may_be_shifted(cells, text, columns, rules) {
        Some(Quotes::SplitCell)
    } else {
        may_join_cells(cells, text).then_some(Quotes::JoinCells)
    }
}

/// Whether a row spans lines, of which each would be a row on its own:
///
/// ```text
/// 2,",0101
/// 3,",0102
/// ```
#[inline]
pub fn may_be_several_rows(row: &[u8], columns: RowLayout, rules: &Rules<'_>) -> bool {
    has_delimiters_of_rows(row, columns)
        && lines(row).next().is_some_and(|first| is_row(first, columns, rules))
        && hides_rows(row, columns, rules)
}

/// A quick test that nearly every address or remark on several lines fails. The first line and the last
/// must each reach the code's column, and the last must be a whole row or hold a ditto mark.
#[inline]
fn has_delimiters_of_rows(row: &[u8], RowLayout { delimiter, width, code, .. }: RowLayout) -> bool {
    let count_in = |line: &[u8]| line.iter().filter(|&&byte| byte == delimiter).count();
    let Some(last) = memchr::memrchr2(b'\n', b'\r', row).map(|end| &row[end + 1..]) else {
        return false;
    };
    let has_ditto = || last.split(|&byte| byte == delimiter).any(|cell| cell.trim_ascii() == DITTO);
    let in_last = count_in(last);
    (in_last + 1 >= width || in_last >= code && has_ditto())
        && memchr::memchr2(b'\n', b'\r', row).is_some_and(|end| count_in(&row[..end]) >= code)
}

/// Whether each line of a row after the first would be a row. No more can be asked of a header.
pub fn hides_rows(row: &[u8], columns: RowLayout, rules: &Rules<'_>) -> bool {
    let Some(first_end) = memchr::memchr2(b'\n', b'\r', row) else {
        return false;
    };
    let mut later = lines(&row[first_end..]);
    let Some(last) = later.next_back().filter(|last| is_row(last, columns, rules)) else {
        return false;
    };
    let cells = |line| cells_of_line(line, columns.delimiter);
    let is_skipped = |line| cells(line).all(<[u8]>::is_empty) || line.starts_with(b"#");
    // An ordinary cell may well end in a short line with a code, but not in a whole row. A ditto mark
    // there is sign enough, whatever lies between.
    cells(last).any(|cell| cell == DITTO)
        || cells(last).count() >= columns.width
            && later.all(|line| is_row(line, columns, rules) || is_skipped(line))
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty())
}

/// Whether a line has a code in the right column, and nothing beyond the last.
fn is_row(line: &[u8], columns: RowLayout, rules: &Rules<'_>) -> bool {
    let mut cells = cells_of_line(line, columns.delimiter);
    let has_ditto = || cells_of_line(line, columns.delimiter).any(|cell| cell == DITTO);
    // The row of a set may have a list of deadends, or none.
    let is_of_a_set = |cell: &[u8]| {
        rules.reads_start()
            && (is_blank(cell) || rules.holds_codes(cell, Sign::Code))
            && has_ditto()
    };
    // A cell with a lone quote is the end of a quoted text, as in `see 7,0001"`.
    let is_code = |cell: &[u8]| {
        memchr::memchr_iter(b'"', cell).count().is_multiple_of(2)
            && (rules.holds_one_code(cell) || is_of_a_set(cell))
    };
    cells.nth(columns.code).is_some_and(is_code)
        && cells.skip(columns.width - columns.code - 1).all(<[u8]>::is_empty)
}

/// Whether a ditto mark may in truth open a cell, which would put another code in the code's column:
///
/// ```text
/// 1, ", 0001", 0202,
/// ```
fn may_be_shifted(row: &CellReader, text: &[u8], columns: RowLayout, rules: &Rules<'_>) -> bool {
    let cells = || row.all_written().map(|cell| text[cell].trim_ascii());
    let Some(ditto) = cells().take(columns.code).position(|cell| cell == DITTO) else {
        return false;
    };
    let may_close = |cell: &[u8]| cell.ends_with(DITTO) && !is_one_quoted_cell(cell);
    let Some(between) = cells().skip(ditto + 1).position(may_close) else {
        return false;
    };
    cells().skip(columns.code + between + 1).any(|cell| rules.holds_one_code(cell))
}

/// Whether a quoted cell holds a delimiter and goes on after its closing quote. Its opening quote may
/// then be a ditto mark, which has swallowed the cells after it:
///
/// ```text
/// ", 1839, "was 0300, 0001"
/// ```
fn may_join_cells(row: &CellReader, text: &[u8]) -> bool {
    let mut cells = row.all_written().map(|cell| text[cell].trim_ascii());
    cells.any(|cell| {
        cell.starts_with(DITTO) && cell.contains(&row.delimiter) && !is_one_quoted_cell(cell)
    })
}

/// Whether the quote that comes after this `text` is an inch mark, or a ditto mark after a space.
fn is_before_a_mark(text: &[u8], delimiter: u8) -> bool {
    let spaces = text.iter().rev().take_while(|&&byte| is_space(byte, delimiter)).count();
    match text[..text.len() - spaces].last() {
        Some(&last) if spaces > 0 => last == delimiter,
        last => last.is_some_and(u8::is_ascii_digit),
    }
}

/// Watches for a quote that is text, as its line doesn't close it, but that a later row closes. The two
/// could be one row, unless the first is a ditto mark, and the second is one too or is an inch mark:
///
/// ```text
/// 1, 0202, "see
/// 2, 0001, x"
/// ```
///
/// It doesn't look ahead, since a script may be waiting for the answer to the first row.
#[derive(Clone, Copy, PartialEq)]
pub enum QuoteWatch {
    Idle,
    /// A quote has been open since this line.
    Open {
        line: Option<u64>,
        is_ditto: bool,
    },
}

impl QuoteWatch {
    pub fn is_watching(&self) -> bool {
        *self != QuoteWatch::Idle
    }

    /// The part of the cursor's text whose rows it need not be shown.
    pub fn unwatched<'a>(&self, cursor: &Cursor<'a>) -> Cursor<'a> {
        let next_quote = self.is_watching().then(|| memchr::memchr(b'"', cursor.rest())).flatten();
        next_quote.map_or(*cursor, |len| cursor.limited_to(len))
    }

    /// The error for the open quote, if the `row` closes it and they may be one row.
    pub fn look_for_close(
        &mut self,
        row: &[u8],
        columns: RowLayout,
        cursor: &Cursor<'_>,
    ) -> Option<Error> {
        let QuoteWatch::Open { line, is_ditto } = *self else {
            return None;
        };
        let close = closing_quote(row)?;
        *self = QuoteWatch::Idle;
        let are_marks = is_ditto && is_before_a_mark(&row[..close], columns.delimiter);
        (!are_marks && ends_a_cell(&row[close + 1..], columns.delimiter))
            .then(|| cursor.place_on(line).error(Kind::DoubtfulQuotes(Quotes::SplitRow), ""))
    }

    /// Takes a `row`, which stands at the cursor and has these `cells`, and gives any doubt within it.
    pub fn look_for_open(
        &mut self,
        row: &[u8],
        cells: &CellReader,
        columns: RowLayout,
        cursor: &mut Cursor<'_>,
    ) -> Option<Quotes> {
        let row_end = cursor.range_of(row).end;
        let is_short = cells.iter().len() < columns.width;
        // Of two ditto marks in a row, the second could only close the first.
        let mut closed_to = 0;
        for cell in cells.all_written() {
            // In `1, ",", 0202, "x"`, a ditto mark could be closed within what is read as one cell.
            if cell.start < closed_to
                && cursor.bytes.get(closed_to..cell.end).is_some_and(|rest| rest.contains(&b'"'))
            {
                return Some(Quotes::SplitCell);
            }
            let rest = &cursor.bytes[cell.start..row_end];
            if cell.start >= closed_to
                && let Some(inside) = after_spaced_quote(rest, cells.delimiter)
            {
                match closing_quote(inside) {
                    Some(close) if ends_a_cell(&inside[close + 1..], cells.delimiter) => {
                        closed_to = cursor.range_of(inside).start + close + 1;
                    }
                    Some(_) => {}
                    None => {
                        // A lone quote is a ditto mark, unless the row breaks off with it.
                        let is_ditto = ends_a_cell(inside, cells.delimiter)
                            && !(is_short && cell.end == row_end);
                        *self = QuoteWatch::Open { line: cursor.count_to(cursor.at), is_ditto };
                    }
                }
            }
        }
        None
    }
}
