//! The rows of CSV and TSV, below a header that has picked the column with the codes.
//!
//! `plain_rows` is the quick way, which takes rows for as long as nothing about them is unusual.
//! The row that stops it goes through the real parser in `cells`, and then it is tried again.

mod cells;
mod plain_rows;
mod separators;

pub use self::cells::CellReader;
use self::plain_rows::PlainRows;
use super::batch::{Record, Sink};
use super::limits::MAX_RECORD;
use super::report::{Error, Kind, Remark};
use super::rules::Rules;
use super::skipped::SkippedRows;
use super::text::{Cursor, Step, Stop, is_code_like, is_error_value};

/// What the header says about the rows.
#[derive(Clone, Copy, PartialEq)]
pub struct Columns {
    pub delimiter: u8,
    /// How many there are.
    pub width: usize,
    /// The position of the one with the codes.
    pub code: usize,
    /// The position of the one that names each row's set.
    pub set: Option<usize>,
}

/// What the record of a row is.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Nothing,
    Rows,
    /// Its cell in this column, as it was written.
    Cells(usize),
}

pub struct RowParser {
    columns: Columns,
    keep: Keep,
    skipped: SkippedRows,
    is_in_long_comment: bool,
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
    /// It begins like a comment, and yet it has a code in the right column.
    CommentOrCells,
    /// It is empty, or a comment.
    Nothing,
    /// A comment with something like a code in the right column, as in `#2,009`, or with a
    /// cell that spans lines.
    DoubtfulComment,
    /// A comment that is longer than any row. `Row::end` is only as far as it has been seen.
    LongComment,
}

impl RowParser {
    pub fn new(columns: Columns, rules: &Rules<'_>) -> RowParser {
        RowParser {
            columns,
            keep: if rules.keeps_records() { Keep::Rows } else { Keep::Nothing },
            skipped: SkippedRows::new(rules),
            is_in_long_comment: false,
            cells: CellReader::new(columns.delimiter),
            plain: PlainRows::default(),
        }
    }

    /// Keeps each row's cell in the column `set`, and tells whether there is such a column.
    pub fn keep_sets(&mut self) -> bool {
        self.keep = self.columns.set.map_or(Keep::Nothing, Keep::Cells);
        self.columns.set.is_some()
    }

    /// Reads until the text ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        loop {
            if self.is_in_long_comment {
                cursor.pass_line()?;
                cursor.pass_line_end();
                self.is_in_long_comment = false;
            }
            let plain_end = self.plain.read(cursor, self.columns, self.keep, sink);
            if plain_end > cursor.at {
                cursor.at = plain_end;
                self.skipped.pass_row(cursor, sink);
            }

            let mut first_cell = *cursor;
            first_cell.pass_spaces()?;
            if first_cell.rest().is_empty() {
                return Ok(());
            }
            let row = self.look_at_row(first_cell, sink.rules)?;
            match row.content {
                Content::Cells | Content::CommentOrCells => {
                    self.add(&row, cursor, sink);
                    self.skipped.pass_row(cursor, sink);
                }
                Content::DoubtfulComment => sink.note(Remark::SkippedRow, cursor),
                Content::Nothing | Content::LongComment => self.skipped.skip(cursor, sink),
            }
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
            [b'\n' | b'\r', ..] => return Ok(Row { end: cursor.at, content: Content::Nothing }),
            [b'#', ..] => {
                let line = cursor.limited_to(MAX_RECORD).line()?;
                let ends_a_word = |byte: &u8| [self.columns.delimiter, b' '].contains(byte);
                if !line.split(ends_a_word).next().is_some_and(is_error_value) {
                    return self.look_at_comment(line, cursor, rules);
                }
            }
            _ => {}
        }
        let end = self.parse(cursor)?;
        let content = if self.cells.used() == 0 { Content::Nothing } else { Content::Cells };
        Ok(Row { end, content })
    }

    /// Looks at a `line` that begins with `#`, which may also be a row whose first cell is `#17`.
    fn look_at_comment(&mut self, line: &[u8], cursor: Cursor<'_>, rules: &Rules<'_>) -> Step<Row> {
        let line_end = cursor.at + line.len();
        if line.len() == MAX_RECORD {
            return Ok(Row { end: line_end, content: Content::LongComment });
        }
        // After `# ` it is certainly a comment, which ends with its line even if a quote is open.
        let is_certain = line.starts_with(b"# ");
        let end = match self.parse(if is_certain { cursor.within(line) } else { cursor }) {
            // What is no CSV and has nothing like a code can only be a comment too.
            Err(Stop::Failed(_)) if is_certain || !self.has_code_like_cell(line) => {
                return Ok(Row { end: line_end, content: Content::Nothing });
            }
            end => end?,
        };
        let content = match self.code_cell() {
            cell if !is_certain && rules.is_code(cell) => Content::CommentOrCells,
            cell if is_code_like(cell) || end > line_end => Content::DoubtfulComment,
            _ => Content::Nothing,
        };
        Ok(Row { end, content })
    }

    fn has_code_like_cell(&self, line: &[u8]) -> bool {
        line.split(|&byte| byte == self.columns.delimiter).any(is_code_like)
    }

    fn parse(&mut self, cursor: Cursor<'_>) -> Step<usize> {
        let end = self.cells.parse(cursor)?;
        self.cells.expect_no_stray_quote(&cursor)?;
        Ok(end)
    }

    /// Adds the code or the error of the row at the cursor, and its record.
    fn add(&self, row: &Row, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) {
        let width = self.columns.width;
        let last_cell_end = self.cells.written(width - 1).map_or(row.end, |last| last.end);
        sink.batch.push(self.code(row, cursor, sink.rules));
        if self.cells.used() > width
            && let Some(bad) = sink.batch.bad.last_mut()
        {
            bad.surplus = last_cell_end..row.end;
        }
        sink.batch.records.extend(match self.keep {
            Keep::Nothing => None,
            Keep::Rows => Some(Record {
                missing_cells: width.saturating_sub(self.cells.iter().len()) as u32,
                ..Record::new(cursor.at..last_cell_end)
            }),
            Keep::Cells(column) => {
                Some(Record::new(self.cells.written(column).unwrap_or(row.end..row.end)))
            }
        });
    }

    fn code(&self, row: &Row, cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Result<u32, Error> {
        let kind = match self.code_cell() {
            _ if row.content == Content::CommentOrCells => Kind::CommentOrRow,
            _ if self.cells.used() > self.columns.width => Kind::LongRow,
            [] => Kind::EmptyCell(self.columns.code + 1),
            cell => return rules.only_code(cell, || cursor.count_to_here()),
        };
        Err(cursor.count_to_here().error(kind, ""))
    }

    fn code_cell(&self) -> &[u8] {
        self.cells.iter().nth(self.columns.code).unwrap_or_default()
    }
}
