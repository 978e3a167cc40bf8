//! The rows of CSV and TSV, and the column that their header has picked.

use super::batch::{Batch, Record};
use super::csv::Csv;
use super::form::Header;
use super::plain_rows::PlainRows;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::error::{Error, Kind};
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Role, Rules};
use crate::cli::input::tokens::is_error_value;

/// What the record of a row is.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Nothing,
    Rows,
    /// Its cell in this column, as it was written.
    Cells(usize),
}

pub struct Rows {
    csv: Csv,
    plain: PlainRows,
    set_column: Option<usize>,
    skipped: SkippedRows,
}

impl Rows {
    pub fn new(header: &Header<'_>, keep: Keep, rules: &Rules<'_>) -> Rows {
        let &Header { delimiter, width, column, .. } = header;
        Rows {
            csv: Csv::new(delimiter),
            plain: PlainRows { delimiter, width, column, keep, separators: Vec::new() },
            set_column: header.set_column,
            skipped: SkippedRows::new(rules),
        }
    }

    /// Keeps each row's cell in the column `set`, and tells whether there is such a column.
    pub fn keep_sets(&mut self) -> bool {
        self.plain.keep = self.set_column.map_or(Keep::Nothing, Keep::Cells);
        self.set_column.is_some()
    }

    /// Adds to `batch` until the text ends.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        batch: &mut Batch,
        notes: &mut Notes,
    ) -> Step<()> {
        loop {
            let count = batch.indices.len();
            cursor.at = self.plain.read(cursor.bytes, cursor.at, rules, batch);
            if batch.indices.len() == count {
                let mut row = *cursor;
                row.pass_spaces()?;
                if row.rest().is_empty() {
                    return Ok(());
                }
                let end = self.read_row(cursor.at, &mut row, rules, batch)?;
                if batch.indices.len() == count {
                    self.skipped.skip(&row);
                }
                *cursor = row;
                cursor.at = end;
                cursor.pass_line_end();
            }
            if batch.indices.len() > count {
                self.skipped.pass_row(cursor, notes);
            }
        }
    }

    /// Adds the row that begins at `start`, unless it is empty or a comment, and gives its end.
    /// The cursor stands after its leading spaces.
    fn read_row(
        &mut self,
        start: usize,
        row: &mut Cursor<'_>,
        rules: &Rules<'_>,
        batch: &mut Batch,
    ) -> Step<usize> {
        let PlainRows { width, column, keep, delimiter, .. } = self.plain;
        let mut is_comment = false;
        let end = match row.rest() {
            [b'\n' | b'\r', ..] => return Ok(row.at),
            [b'#', ..] => {
                let line = row.line()?;
                let first = line.split(|&byte| byte == delimiter || byte == b' ').next();
                is_comment = !first.is_some_and(is_error_value);
                // A comment may leave a quote open, so it is parsed alone.
                if is_comment
                    && (line.starts_with(b"# ") || self.csv.parse(&row.within(line)).is_err())
                {
                    return Ok(row.at + line.len());
                }
                if is_comment { row.at + line.len() } else { self.csv.parse(row)? }
            }
            _ => self.csv.parse(row)?,
        };

        let (cell, used) = (self.csv.cells().nth(column).unwrap_or_default(), self.csv.used());
        if used == 0 || is_comment && rules.parse(cell).is_none() {
            return Ok(end);
        }
        let mut place = || {
            let line = row.count_to(row.at);
            row.place_on(line)
        };
        let code: Result<u32, Error> = match cell {
            _ if is_comment => Err(place().error(Kind::CommentOrRow, "")),
            _ if used > width => Err(place().error(Kind::LongRow, "")),
            [] => Err(place().error(Kind::EmptyCell(column + 1), "")),
            _ => rules.only_code(cell, place),
        };
        batch.push(code);

        let cells = self.csv.cells().len();
        let last_end = self.csv.written(width - 1).map_or(end, |last| last.end);
        if let Some(bad) = batch.bad.last_mut().filter(|_| used > width) {
            bad.surplus = last_end..end;
        }
        batch.records.extend(match keep {
            Keep::Nothing => None,
            Keep::Rows => Some(Record {
                missing_cells: width.saturating_sub(cells) as u32,
                ..Record::new(start..last_end)
            }),
            Keep::Cells(column) => Some(Record::new(self.csv.written(column).unwrap_or(end..end))),
        });
        Ok(end)
    }
}

/// Watches for a row that is skipped between two others, as it may be a lost cell.
pub struct SkippedRows {
    is_below_a_row: bool,
    /// The line of the first row that has been skipped since.
    first: Option<Option<u64>>,
    has_noted: bool,
}

impl SkippedRows {
    pub fn new(rules: &Rules<'_>) -> SkippedRows {
        // A target that is lost right under the header shifts the answers too.
        SkippedRows { is_below_a_row: rules.role == Role::Targets, first: None, has_noted: false }
    }

    pub fn skip(&mut self, row: &Cursor<'_>) {
        if self.is_below_a_row && !self.has_noted {
            self.first.get_or_insert_with(|| row.line_at(row.at));
        }
    }

    pub fn pass_row(&mut self, cursor: &Cursor<'_>, notes: &mut Notes) {
        self.is_below_a_row = true;
        if let Some(line) = self.first.take() {
            notes.add_with(Remark::SkippedRow, || cursor.place_on(line));
            self.has_noted = true;
        }
    }
}
