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
use super::leading_zeros::to_be_checked;
use super::real_quotes::RealQuotes;
use super::segment::Segment;
use super::separators::{self, CHUNK};
use super::{RowLayout, doubts};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::report::WatchedColumn;
use crate::cli::input::rules::Subject;
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::Cursor;
use crate::cli::input::text::digits::{EIGHT, checked_number, load};
use crate::cli::input::words::regular_list;

/// The first segment is short, in case its first row is not plain. Each next one is twice as long.
const FIRST_SEGMENT: usize = 2 * CHUNK;
const LONGEST_SEGMENT: usize = 128 * CHUNK;
/// A code is loaded as eight bytes, and the byte after a line end is looked at.
const MARGIN: usize = 16;

/// Room for what is found in a segment. Nothing in it changes what a text gives.
#[derive(Default)]
pub struct PlainRows {
    ends: Vec<u32>,
    rows: Vec<Record>,
    firsts: Vec<u32>,
    affixes: Option<Affixes>,
    /// The text has had quotes that had to be looked at one by one.
    has_odd_quotes: bool,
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

    /// Adds the plain rows from the cursor on, and gives the offset where they end.
    pub fn read(
        &mut self,
        cursor: &Cursor<'_>,
        columns: RowLayout,
        watched: &[WatchedColumn],
        skips_empty_lines: bool,
        sink: &mut Sink<'_>,
    ) -> usize {
        let text = cursor.bytes;
        let mut start = cursor.at;
        // Runs of spaces are one delimiter, which only the real parser knows.
        if columns.delimiter == b' ' {
            return start;
        }
        let mut len = FIRST_SEGMENT;
        loop {
            let end = text.len().saturating_sub(MARGIN).clamp(start, start + len);
            let real_quotes = self
                .has_odd_quotes
                .then(|| RealQuotes::new(start, columns.delimiter, !sink.rules.trust_quotes));
            let found = separators::find(
                &text[..end],
                start,
                columns.delimiter,
                real_quotes,
                &mut self.ends,
            );
            self.has_odd_quotes |= found.has_misplaced_quote;
            let segment = Segment {
                text,
                start,
                ends: &self.ends[..found.cells],
                columns,
                no_comments: sink.rules.no_comments(),
            };
            if self.rows.len() < found.lines {
                self.rows.resize(found.lines, Record::new(0..0));
            }
            let rows = &mut self.rows[..found.lines];
            let is_even = segment.find_even_rows(rows);
            let watched = &to_be_checked(watched, is_even.then_some(segment), sink.rules.wheels);
            let adder =
                Adder { segment, watched, affixes: self.affixes, hides_lines: found.hides_lines };

            let (count, has_taken_all) = if is_even {
                let count = adder.add(rows, |column| segment.even_cells(rows, column), sink);
                (count, count == rows.len())
            } else {
                let (len, is_all) =
                    segment.find_uneven_rows(skips_empty_lines, rows, &mut self.firsts);
                let rows = &rows[..len];
                let count = adder.add(
                    rows,
                    |column| segment.uneven_cells(rows, &self.firsts, column),
                    sink,
                );
                sink.batch.has_short_rows = true;
                (count, is_all && count == len)
            };

            let goes_on = match rows[..count].last() {
                Some(last) => {
                    start = segment.after(last);
                    has_taken_all
                }
                // A segment without a single line may only be too short for the first.
                None => {
                    let may_be_too_short = end == start + len && len < LONGEST_SEGMENT;
                    may_be_too_short && memchr::memchr2(b'\n', b'\r', &text[start..end]).is_none()
                }
            };
            if !goes_on {
                return start;
            }
            len = (2 * len).min(LONGEST_SEGMENT);
        }
    }
}

/// Adds the rows of one segment to a batch.
#[derive(Clone, Copy)]
struct Adder<'a> {
    segment: Segment<'a>,
    /// The columns whose cells must be looked at.
    watched: &'a [&'a WatchedColumn],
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
        for column in self.watched {
            let mut cells = cells_in(column.position).take(count);
            count = cells
                .position(|cell| sink.rules.holds_codes_at(text, cell, column.sign))
                .unwrap_or(count);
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
    let number_at = |start: usize, len| checked_number(load(&text[start..start + EIGHT]), len);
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
            let end = plain.read(&Cursor::unplaced(text.as_bytes()), columns, &[], true, sink);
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
            // The first try may only find that the quotes are odd.
            let mut cursor = Cursor::unplaced(text.as_bytes());
            cursor.at = plain.read(&cursor, columns, &[], true, sink);
            let end = plain.read(&cursor, columns, &[], true, sink);
            assert_eq!((end, batch.indices), (1000 * row.len(), vec![202; 1000]), "{row:?}");
        }
    }
}
