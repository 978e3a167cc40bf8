//! The fast path through rows of CSV. A *plain* row has a good code, with nothing around it but spaces
//! and quotes, or else affixes that the real parser has accepted. The row of a set may also have a regular
//! list. Any other row is left to that parser.
//!
//! The text is taken a segment at a time. `separators` finds where its cells end, `segment` makes rows
//! of them, and then their codes are read. Each step is a loop of its own, since a short loop keeps all
//! that it needs in registers.

use std::ops::Range;

use multiversion::multiversion;

use super::affixes::Affixes;
use super::real_quotes::RealQuotes;
use super::segment::{Segment, may_be_comment};
use super::separators::{self, CHUNK};
use super::watched_cells::{clean_even_rows, clean_uneven_rows};
use super::{RowLayout, doubts};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::limits::{LONG_RECORD, MAX_RECORD};
use crate::cli::input::report::WatchedColumn;
use crate::cli::input::rules::Subject;
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::Cursor;
use crate::cli::input::text::digits::{checked_number, load_at};
use crate::cli::input::words::regular_list;

/// A segment has the rows that begin within so many bytes. The first is short, in case its first row is not
/// plain, and each next one is twice as long.
const FIRST_SEGMENT: usize = CHUNK;
const LONGEST_SEGMENT: usize = 128 * CHUNK;

/// Room for what is found in a segment. Nothing in it changes what a text gives.
#[derive(Default)]
pub struct PlainRows {
    ends: Vec<u32>,
    rows: Vec<Record>,
    firsts: Vec<u32>,
    affixes: Option<Affixes>,
}

/// Where the plain rows end.
pub struct PlainEnd {
    pub at: usize,
    /// A long row begins there, and has not ended in the text so far.
    pub is_in_long_row: bool,
}

impl PlainRows {
    /// Takes a `cell` in which the real parser has found the code with this `index`.
    pub fn learn(&mut self, cell: &[u8], index: u32) {
        let cell = &cell[without_spaces(cell, 0..cell.len())];
        // A code in quotes alone needs no affixes, and must not displace those of other cells.
        if !matches!(cell, [b'"', inside @ .., b'"'] if inside.iter().all(u8::is_ascii_digit)) {
            self.affixes = Affixes::of(cell, index).or(self.affixes);
        }
    }

    /// Adds the plain rows from the cursor on.
    pub fn read(
        &mut self,
        cursor: &Cursor<'_>,
        columns: RowLayout,
        watched: &[WatchedColumn],
        skips_empty_lines: bool,
        sink: &mut Sink<'_>,
    ) -> PlainEnd {
        let (text, no_comments) = (cursor.bytes, sink.rules.no_comments());
        let mut start = cursor.at;
        let end_at = |at| PlainEnd { at, is_in_long_row: false };
        // Runs of spaces are one delimiter, which only the real parser knows.
        if columns.delimiter == b' ' {
            return end_at(start);
        }
        let mut len = FIRST_SEGMENT;
        // From the first quote that is out of place on, all are looked at one by one.
        let mut has_odd_quotes = false;
        loop {
            let real_quotes = has_odd_quotes
                .then(|| RealQuotes::new(start, columns.delimiter, !sink.rules.trust_quotes));
            let found = separators::find(
                &text[..text.len().min(start + MAX_RECORD + 1)],
                start..start + len,
                columns.delimiter,
                real_quotes,
                &mut self.ends,
            );
            if found.has_misplaced_quote && !has_odd_quotes {
                has_odd_quotes = true;
                continue;
            }
            let (ends, rest) = (&self.ends[..found.cells], &text[start..]);
            if found.lines == 0 {
                let is_in_long_row = (LONG_RECORD..=MAX_RECORD).contains(&rest.len())
                    && !found.has_misplaced_quote
                    && !may_be_comment(rest, no_comments);
                return PlainEnd { at: start, is_in_long_row };
            }
            // One short row gains nothing here. So a test that reads a byte at a time gets the real parser.
            let is_all_the_text =
                found.lines == 1 && ends[ends.len() - 1] as usize + 1 == text.len();
            if is_all_the_text && cursor.rest().len() < LONG_RECORD {
                return end_at(start);
            }

            let segment = Segment { text, start, ends, columns, no_comments };
            if self.rows.len() < found.lines {
                self.rows.resize(found.lines, Record::new(0..0));
            }
            let rows = &mut self.rows[..found.lines];
            let adder = Adder { segment, affixes: self.affixes, hides_lines: found.hides_lines };
            let (count, has_taken_all) = if segment.find_even_rows(rows) {
                let clean = &rows[..clean_even_rows(segment, rows, watched, sink.rules)];
                let count = adder.add(clean, |column| segment.even_cells(clean, column), sink);
                (count, count == rows.len())
            } else {
                let (len, is_all) =
                    segment.find_uneven_rows(skips_empty_lines, rows, &mut self.firsts);
                let firsts = &self.firsts;
                let clean =
                    &rows[..clean_uneven_rows(segment, &rows[..len], firsts, watched, sink.rules)];
                let count =
                    adder.add(clean, |column| segment.uneven_cells(clean, firsts, column), sink);
                sink.batch.has_short_rows = true;
                (count, is_all && count == len)
            };

            let Some(last) = rows[..count].last() else {
                return end_at(start);
            };
            start = segment.after(last);
            if !has_taken_all {
                return end_at(start);
            }
            len = (2 * len).min(LONGEST_SEGMENT);
        }
    }
}

/// Adds the rows of one segment to a batch.
#[derive(Clone, Copy)]
struct Adder<'a> {
    segment: Segment<'a>,
    affixes: Option<Affixes>,
    /// A row may span lines.
    hides_lines: bool,
}

impl Adder<'_> {
    /// Adds the `rows` up to the first that is not plain, and gives their number.
    #[inline(always)]
    fn add<Cells: Iterator<Item = Range<usize>>>(
        self,
        rows: &[Record],
        cells_in: impl Fn(usize) -> Cells,
        sink: &mut Sink<'_>,
    ) -> usize {
        let Segment { text, columns, .. } = self.segment;
        let mut count = rows.len();
        if self.hides_lines && !sink.rules.trust_quotes {
            let is_in_doubt =
                |row: &Record| doubts::may_be_several_rows(row.span.of(text), columns, sink.rules);
            count = rows.iter().position(is_in_doubt).unwrap_or(count);
        }

        // Writing to a slice is quicker than pushing. What it doesn't get is taken back.
        let Sink { rules, batch, .. } = sink;
        let first = batch.indices.len();
        batch.indices.resize(first + count, 0);
        let lens = rules.shortest()..rules.wheels + 1;
        let indices = &mut batch.indices[first..];
        let mut taken = read_codes(text, cells_in(columns.code), lens, self.affixes, indices);
        if taken < count && rules.subject == Subject::Sets {
            let cells = cells_in(columns.code).take(count).skip(taken);
            let contents = cells.map(|cell| CellSyntax::Csv.content(&text[cell]));
            for codes in contents.map_while(|content| regular_list(&content, rules)) {
                batch.lists.push((first + taken, codes));
                taken += 1;
            }
        }
        let count = taken;
        batch.indices.truncate(first + count);
        if rules.keeps_records() {
            batch.records.extend_from_slice(&rows[..count]);
        }
        for (column, spans) in [(columns.set, &mut batch.sets), (columns.start, &mut batch.starts)]
        {
            if let Some(column) = column {
                spans.extend(cells_in(column).take(count).map(Span::new));
            }
        }
        count
    }
}

/// Fills `indices` until a cell has no code of one of the `lens`, and gives the number filled.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn read_codes<Cells: Iterator<Item = Range<usize>>>(
    text: &[u8],
    cells: Cells,
    lens: Range<usize>,
    affixes: Option<Affixes>,
    indices: &mut [u32],
) -> usize {
    let wheels = lens.end - 1;
    let number_at = |start: usize, len| checked_number(load_at(text, start), len);
    let mut count = 0;
    for (cell, index) in cells.zip(indices) {
        let len = cell.end - cell.start;
        // The usual ways to write a code are tried first, as they take far less work.
        let usual = match len.wrapping_sub(wheels) {
            0 => number_at(cell.start, wheels),
            1 if text[cell.start] == b' ' => number_at(cell.start + 1, wheels),
            2 if text[cell.start] == b'"' => number_at(cell.start + 1, wheels),
            _ => None,
        };
        let any = || {
            let cell = without_spaces(text, cell);
            let inside = affixes.and_then(|affixes| affixes.within(text, cell.clone()));
            let digits = inside.unwrap_or_else(|| without_quotes(text, cell));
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

#[inline(always)]
fn without_spaces(text: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    while start < end && text[start] == b' ' {
        start += 1;
    }
    while end > start && text[end - 1] == b' ' {
        end -= 1;
    }
    start..end
}

#[inline(always)]
fn without_quotes(text: &[u8], cell: Range<usize>) -> Range<usize> {
    let is_quoted = text[cell.start] == b'"' && text[cell.end - 1] == b'"';
    if is_quoted { cell.start + 1..cell.end - 1 } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::input::batch::Batch;
    use crate::cli::input::report::Notes;
    use crate::cli::input::rules::Rules;

    #[test]
    fn a_zero_fraction_is_taken_once_the_real_parser_has_read_one() {
        for cell in ["9.0", "\"9.0\""] {
            let rows = format!("7,{}\n", cell.replace('9', "202")).repeat(1000);
            let text = format!("{rows}7,{}\n{}", cell.replace('0', "5"), " ".repeat(2 * CHUNK));
            let columns = RowLayout { delimiter: b',', width: 2, code: 1, set: None, start: None };
            let mut batch = Batch::default();
            let rules = &Rules::bare(4, true);
            let sink = &mut Sink { rules, batch: &mut batch, notes: &mut Notes::default() };
            let mut plain = PlainRows::default();
            plain.learn(cell.as_bytes(), 9);
            let end = plain.read(&Cursor::unplaced(text.as_bytes()), columns, &[], true, sink).at;
            assert_eq!((end, batch.indices), (rows.len(), vec![202; 1000]), "{cell}");
        }
    }

    /// A fast path that gave up on these would still give right answers, so no other test would tell.
    #[test]
    fn every_usual_row_is_taken() {
        for row in [
            "7,0202,a\n",
            "\"7\",\"0202\",\"a,\nb\"\r\n",
            " 7, 0202 , a\n",
            "7, \"0202\", \"a\"\r",
            "7,=\"0202\",a\n",
            "7,0202\n",
            "12\",0202, \"a, b\"\n",
            "\n7,0202,a,,\n",
        ] {
            let text = row.repeat(1000) + "#" + &" ".repeat(2 * CHUNK);
            let columns = RowLayout { delimiter: b',', width: 3, code: 1, set: None, start: None };
            let mut batch = Batch::default();
            let rules = &Rules::bare(4, false);
            let sink = &mut Sink { rules, batch: &mut batch, notes: &mut Notes::default() };
            let mut plain = PlainRows::default();
            plain.learn(b"=\"0009\"", 9);
            let end = plain.read(&Cursor::unplaced(text.as_bytes()), columns, &[], true, sink).at;
            assert_eq!((end, batch.indices), (1000 * row.len(), vec![202; 1000]), "{row:?}");
        }
    }
}
