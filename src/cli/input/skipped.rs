//! Rows under a header that give no code and no error, because they are empty or comments.

use super::batch::Sink;
use super::report::Remark;
use super::rules::{Role, Rules};
use super::text::Cursor;

/// Watches for a row that is skipped between two others, as it may be a cell that lost its code.
/// Empty rows at the end of a file are common, and deserve no note.
#[derive(Clone, Copy, PartialEq)]
pub enum SkippedRows {
    /// No row has come yet.
    AboveRows,
    /// No row has been skipped since the last good one.
    Nothing,
    /// Rows have been skipped from this line on. They get the note if another row follows.
    Since(Option<u64>),
}

impl SkippedRows {
    pub fn new(rules: &Rules<'_>) -> SkippedRows {
        match rules.role() {
            // A target that is lost right under the header shifts the answers too.
            Role::Targets => SkippedRows::Nothing,
            Role::Deadends => SkippedRows::AboveRows,
        }
    }

    /// Takes a skipped row, which stands at the cursor.
    pub fn skip(&mut self, row: &Cursor<'_>, sink: &Sink<'_>) {
        if *self == SkippedRows::Nothing && !sink.notes.has(&Remark::SkippedRow) {
            *self = SkippedRows::Since(row.line_at(row.at));
        }
    }

    /// Takes a row that gave a code or an error.
    pub fn pass_row(&mut self, cursor: &Cursor<'_>, sink: &mut Sink<'_>) {
        if let SkippedRows::Since(line) = *self {
            sink.notes.add(Remark::SkippedRow, || cursor.place_on(line));
        }
        *self = SkippedRows::Nothing;
    }
}
