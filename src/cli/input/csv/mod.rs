//! The rows of CSV and TSV, below a header that has picked the column with the codes.
//!
//! `plain_rows` is the fast path, which takes rows for as long as nothing about them is unusual.
//! The row that stops it goes through the real parser in `cells`, and then it is tried again.
//! `quotes` has the rule for a quote after spaces, `doubts` those for quotes with two readings,
//! `comments` the one for a line that begins with `#`, and `repeated` the one for a header that comes again.

mod affixes;
mod cells;
mod comments;
mod doubts;
mod first_row;
mod plain_rows;
mod quotes;
mod real_quotes;
mod repeated;
mod segment;
mod separators;
mod watched_cells;

use bstr::ByteSlice;

pub use self::cells::CellReader;
use self::doubts::QuoteWatch;
pub use self::doubts::hides_rows;
pub use self::first_row::first_row;
use self::plain_rows::PlainRows;
pub use self::quotes::is_one_quoted_cell;
pub use self::repeated::HeaderNames;
use self::repeated::Repeat;
use super::batch::{Record, Sink, Span};
use super::limits::MAX_RECORD;
use super::report::{Error, Kind, Remark};
use super::rules::{Comments, Rules, Subject};
use super::skipped::SkippedRows;
use super::text::{Cursor, Step, Stop, is_error_value};
use super::watched::Watched;

/// What the header says about the rows.
#[derive(Clone, Copy, PartialEq)]
pub struct RowLayout {
    pub delimiter: u8,
    /// How many there are.
    pub width: usize,
    /// The position of the one with the codes.
    pub code: usize,
    /// The position of the one that names each row's set, if those are read.
    pub set: Option<usize>,
    /// The position of the one with the starts, if those are read.
    pub start: Option<usize>,
}

pub struct RowParser {
    pub columns: RowLayout,
    header: HeaderNames,
    watched: Watched,
    skipped: SkippedRows,
    quotes: QuoteWatch,
    is_in_long_comment: bool,
    // These two hold nothing that changes what a later row gives.
    cells: CellReader,
    plain: PlainRows,
}

/// A row that the real parser has looked at.
struct Row {
    /// Where it ends, before its line end.
    end: usize,
    content: Content,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Its cells are in the `CellReader`.
    Cells,
    /// It begins with `#`, but could be a row.
    CommentOrCells,
    /// It is the header again.
    Header,
    /// Its cells hold nothing, or only quotes.
    EmptyCells,
    EmptyLine,
    Comment,
    /// A comment with something like a code in the codes' column, as in `# 0009,front`.
    CommentWithCode,
    /// A comment that is longer than any row. `Row::end` is only as far as it has been seen.
    LongComment,
}

impl RowParser {
    pub fn new(
        columns: RowLayout,
        header: HeaderNames,
        watched: Watched,
        rules: &Rules<'_>,
    ) -> RowParser {
        RowParser {
            columns,
            header,
            watched,
            skipped: SkippedRows::new(rules),
            quotes: QuoteWatch::Idle,
            is_in_long_comment: false,
            cells: CellReader::new(columns.delimiter),
            plain: PlainRows::default(),
        }
    }

    /// Reads until the text ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        loop {
            if self.is_in_long_comment {
                cursor.pass_line()?;
                cursor.pass_line_end();
                self.is_in_long_comment = false;
            }
            // Once they have had their note, nothing is left to be done about them.
            let skips_empty_lines =
                sink.notes.has(&Remark::SkippedRow) && !self.quotes.is_watching();
            let unwatched = self.quotes.unwatched(cursor);
            let plain_end =
                self.plain.read(&unwatched, self.columns, &self.watched.0, skips_empty_lines, sink);
            if plain_end.at > cursor.at {
                cursor.at = plain_end.at;
                self.skipped.pass_row(cursor, sink);
            }
            if plain_end.is_in_long_row {
                unwatched.expect_last()?;
            }

            let mut first_cell = *cursor;
            first_cell.pass_spaces()?;
            if first_cell.rest().is_empty() {
                return Ok(());
            }
            let row = self.look_at_row(first_cell, sink.rules)?;
            let text = &cursor.bytes[first_cell.at..row.end];
            match row.content {
                Content::Cells | Content::CommentOrCells => {
                    self.take_row(&row, text, cursor, sink)?;
                    self.skipped.pass_row(cursor, sink);
                }
                Content::Header => {
                    sink.note(Remark::RepeatedHeader, cursor);
                    // Empty rows above it are at the end of a file.
                    self.skipped = SkippedRows::new(sink.rules);
                }
                Content::CommentWithCode => sink.note(Remark::SkippedRow, cursor),
                Content::Comment | Content::LongComment
                    if sink.rules.comments == Comments::Always => {}
                Content::EmptyCells
                | Content::EmptyLine
                | Content::Comment
                | Content::LongComment => self.skipped.skip(cursor, sink),
            }
            // A row that is skipped has no answer to spoil, so a doubt about it ends the reading.
            let doubt = match row.content {
                Content::Cells | Content::CommentOrCells => None,
                Content::EmptyCells => self.doubt_about_quotes(text, cursor, sink.rules),
                _ => self.quotes.look_for_close(text, self.columns, cursor),
            };
            doubt.map_or(Ok(()), Err)?;
            cursor.at = row.end;
            match row.content {
                Content::LongComment => self.is_in_long_comment = true,
                _ => cursor.pass_line_end(),
            }
        }
    }

    /// Parses the row whose first cell is at the cursor.
    fn look_at_row(&mut self, cursor: Cursor<'_>, rules: &Rules<'_>) -> Step<Row> {
        match cursor.rest() {
            [b'\n' | b'\r', ..] => return Ok(Row { end: cursor.at, content: Content::EmptyLine }),
            [b'#', ..] if !rules.no_comments() => {
                let line = cursor.limited_to(MAX_RECORD).line()?;
                let ends_a_word = |byte: &u8| [self.columns.delimiter, b' '].contains(byte);
                if !line.split(ends_a_word).next().is_some_and(is_error_value) {
                    return self.look_at_comment(line, cursor, rules);
                }
            }
            _ => {}
        }
        let end = self.parse(cursor)?;
        let content = if self.cells.used() == 0 {
            Content::EmptyCells
        } else if self.is_header(cursor, end, rules)? {
            Content::Header
        } else {
            Content::Cells
        };
        Ok(Row { end, content })
    }

    /// Whether the row from the cursor to `end`, which has been parsed, is the header again.
    fn is_header(&self, row: Cursor<'_>, end: usize, rules: &Rules<'_>) -> Step<bool> {
        // A column may be named by a number. A row with that code is still a row, as on the fast path.
        let repeat = self.header.repeat_in(&self.cells, rules);
        match repeat.filter(|_| !rules.holds_one_code(self.code_cell())) {
            Some(Repeat::Reordered) => {
                Err(row.error_about(&row.bytes[row.at..end], Kind::ReorderedHeader).into())
            }
            repeat => Ok(repeat.is_some()),
        }
    }

    fn parse(&mut self, cursor: Cursor<'_>) -> Step<usize> {
        let end = self.cells.parse(cursor).map_err(|stop| match stop {
            // The row has no end, so it is all that could be read.
            Stop::Failed(error) => {
                blame_backslash(*error, cursor.limited_to(MAX_RECORD).rest()).into()
            }
            Stop::More => Stop::More,
        })?;
        let row = &cursor.bytes[cursor.at..end];
        self.cells.expect_no_stray_quote(&cursor).map_err(|error| blame_backslash(error, row))?;
        Ok(end)
    }

    /// Adds the `row` at the cursor, which has this `text`. It fails for codes in a watched column.
    fn take_row(
        &mut self,
        row: &Row,
        text: &[u8],
        cursor: &mut Cursor<'_>,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let rules = sink.rules;
        let fault = self.fault(row, text, cursor, rules);
        let is_sound = fault.is_none();
        if is_sound {
            self.watched.expect_no_codes(
                self.cells.iter().len(),
                |column| self.cells.get(column),
                |_| cursor.here(),
                rules,
            )?;
        }
        let code = fault.map_or_else(|| self.code(cursor, rules), Err);
        if let (&Ok(index), Some(cell)) = (&code, self.cells.written(self.columns.code)) {
            self.plain.learn(&cursor.bytes[cell], index);
        }
        self.add(code.map_err(|error| blame_backslash(error, text)), is_sound, row, cursor, sink);
        Ok(())
    }

    /// What is wrong with the `row` at the cursor, whatever the cell of its code holds.
    fn fault(
        &mut self,
        row: &Row,
        text: &[u8],
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Option<Error> {
        let doubt = self.doubt_about_quotes(text, cursor, rules);
        let lacks_code = self.cells.written(self.columns.code).is_none();
        let (kind, about) = match text {
            _ if row.content == Content::CommentOrCells => (Kind::CommentOrRow, &[][..]),
            _ if self.cells.used() > self.columns.width => (Kind::LongRow, &[][..]),
            _ if doubt.is_some() => return doubt,
            // Joined files have such lines, which would pass for empty sets.
            _ if rules.subject == Subject::Sets => {
                let is_no_row = lacks_code || matches!(text, [b's', b'e', b'p', b'=', _]);
                is_no_row.then_some((Kind::NoRowOfSet, text))?
            }
            _ => lacks_code.then_some((Kind::EmptyCell(self.columns.code + 1), &[][..]))?,
        };
        Some(cursor.count_to_here().error(kind, about))
    }

    /// The error for a `row` at the cursor whose quotes have two readings.
    fn doubt_about_quotes(
        &mut self,
        row: &[u8],
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Option<Error> {
        if rules.trust_quotes || !row.contains(&b'"') {
            return None;
        }
        let RowParser { quotes, cells, columns, .. } = self;
        if let Some(error) = quotes.look_for_close(row, *columns, cursor) {
            return Some(error);
        }
        let doubt = quotes.look_for_open(row, cells, *columns, cursor);
        let doubt = doubt.or_else(|| doubts::in_row(row, cells, cursor.bytes, *columns, rules))?;
        Some(cursor.count_to_here().error(Kind::DoubtfulQuotes(doubt), ""))
    }

    /// Adds the code or the error of the row at the cursor, and its record. It `is_sound` if nothing but
    /// its code could be wrong.
    fn add(
        &self,
        code: Result<u32, Error>,
        is_sound: bool,
        row: &Row,
        cursor: &Cursor<'_>,
        sink: &mut Sink<'_>,
    ) {
        sink.batch.slow_records += 1;
        let width = self.columns.width;
        let last_cell_end = self.cells.written(width - 1).map_or(row.end, |last| last.end);
        let cell = |column| Span::new(self.cells.written(column).unwrap_or(row.end..row.end));
        if let Some(bad) = sink.batch.push(code) {
            if self.cells.used() > width {
                bad.surplus = Span::new(last_cell_end..row.end);
            } else if is_sound {
                bad.cell = Some(cell(self.columns.code));
            }
        }
        if sink.rules.keeps_records() {
            let missing_cells = width.saturating_sub(self.cells.iter().len()) as u32;
            let span = Span::new(cursor.at..last_cell_end);
            sink.batch.records.push(Record { span, missing_cells });
            sink.batch.has_short_rows |= missing_cells > 0;
        }
        sink.batch.sets.extend(self.columns.set.map(cell));
        sink.batch.starts.extend(self.columns.start.map(cell));
    }

    fn code(&self, cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Result<u32, Error> {
        match self.code_cell() {
            [] => Err(cursor.count_to_here().error(Kind::EmptyCell(self.columns.code + 1), "")),
            cell => rules.only_code(cell, || cursor.count_to_here()),
        }
    }

    fn code_cell(&self) -> &[u8] {
        self.cells.get(self.columns.code)
    }
}

/// Adds the likely cause to the error of a `row` that holds `\"`, as MySQL and Spark write a quote.
#[cold]
fn blame_backslash(error: Error, row: &[u8]) -> Error {
    match row.contains_str("\\\"") {
        true => Error { kind: Kind::Backslash(error.kind.into()), ..error },
        false => error,
    }
}

impl Clone for RowParser {
    fn clone(&self) -> RowParser {
        let cells = CellReader::new(self.columns.delimiter);
        let (header, watched) = (self.header.clone(), self.watched.clone());
        RowParser { header, watched, cells, plain: PlainRows::default(), ..*self }
    }
}

impl PartialEq for RowParser {
    fn eq(&self, other: &RowParser) -> bool {
        let RowParser {
            columns,
            header,
            watched,
            skipped,
            quotes,
            is_in_long_comment,
            cells: _,
            plain: _,
        } = self;
        *columns == other.columns
            && *header == other.header
            && *watched == other.watched
            && *skipped == other.skipped
            && *quotes == other.quotes
            && *is_in_long_comment == other.is_in_long_comment
    }
}
