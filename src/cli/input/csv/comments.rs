//! A line that begins with `#`, which may be a comment, or a row whose first cell is `#17` or `# 1042`.
//!
//! | Under `set,deadend` | It is |
//! | --- | --- |
//! | `# checked in May, by the east team` | A comment, as it has no code in the codes' cell |
//! | `# 3,0001`, or `# 3,` as a set with no deadends | In doubt |
//! | `#3,anything` | In doubt, since people put a space after the `#` of a comment |

use super::{Content, Row, RowParser};
use crate::cli::input::limits::MAX_RECORD;
use crate::cli::input::report::Sign;
use crate::cli::input::rules::{Comments, Rules, Subject};
use crate::cli::input::text::{Cursor, Step, Stop, is_code_like};
use crate::cli::shared::is_blank;

impl RowParser {
    /// Looks at such a `line`, which stands at the cursor.
    pub(super) fn look_at_comment(
        &mut self,
        line: &[u8],
        cursor: Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Step<Row> {
        let line_end = cursor.at + line.len();
        let comment = |content| Ok(Row { end: line_end, content });
        if line.len() == MAX_RECORD {
            return comment(Content::LongComment);
        }
        let (is_said, is_spaced) = (rules.comments == Comments::Always, line.starts_with(b"# "));
        let delimiter = self.columns.delimiter;
        // A comment ends with its line even if a quote is open, and a script may be waiting.
        let has_code_like_cell = || line.split(|&byte| byte == delimiter).any(is_code_like);
        let may_span_lines =
            !is_said && line.contains(&b'"') && (!is_spaced || has_code_like_cell());
        let end = match self.parse(if may_span_lines { cursor } else { cursor.within(line) }) {
            Err(Stop::Failed(_)) if is_said || is_spaced || !has_code_like_cell() => {
                return comment(Content::Comment);
            }
            end => end?,
        };

        let begins_with_a_name =
            self.cells.iter().next().is_some_and(|first| self.header.has(first, rules));
        let could_be_a_row = match is_spaced {
            true => self.has_cells_of_a_row(rules),
            false => end > line_end || self.has_cells_like_a_row(rules),
        };
        if begins_with_a_name && self.is_header(cursor, end, rules)? {
            Ok(Row { end, content: Content::Header })
        } else if is_said {
            comment(Content::Comment)
        } else if could_be_a_row {
            Ok(Row { end, content: Content::CommentOrCells })
        } else if is_code_like(self.code_cell()) {
            comment(Content::CommentWithCode)
        } else {
            comment(Content::Comment)
        }
    }

    /// Whether the cells that have been parsed give a code, a start, or a set with no deadends. The first
    /// gives none, as it has the `#`.
    fn has_cells_of_a_row(&self, rules: &Rules<'_>) -> bool {
        let is_mistyped_code = |cell: &[u8]| is_code_like(cell) && cell.len() <= rules.wheels + 1;
        let has_codes = |cell| rules.holds_codes(cell, Sign::AnyNumber) || is_mistyped_code(cell);
        let has_no_deadends = self.cells.written(self.columns.code).is_some()
            && (is_blank(self.code_cell()) || matches!(self.code_cell(), b"[]" | b"{}"));
        let start = self.columns.start.filter(|&start| start > 0);
        self.columns.code > 0
            && (has_codes(self.code_cell())
                || start.is_some_and(|start| has_codes(self.cells.get(start)))
                || rules.subject == Subject::Sets && has_no_deadends)
    }

    /// Whether they have anything that looks so.
    fn has_cells_like_a_row(&self, rules: &Rules<'_>) -> bool {
        let has_cell_of_deadends = self.cells.iter().len() > self.columns.code.max(1);
        self.has_cells_of_a_row(rules)
            || is_code_like(self.code_cell())
            || self.columns.start.is_some_and(|start| is_code_like(self.cells.get(start)))
            || rules.subject == Subject::Sets && has_cell_of_deadends
    }
}
