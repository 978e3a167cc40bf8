//! A bad word on the first line of a list, which may show that the list is really a table.

use crate::cli::input::limits::MAX_WORD;
use crate::cli::input::report::Kind;
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step};

/// What the first line could be, other than codes.
#[derive(Clone, Copy, PartialEq)]
pub enum FirstLine {
    /// Nothing, or the parser is past it.
    Ordinary,
    /// A header that names no known column, as it has only names.
    MayBeHeader,
    /// A row of a table that has no header.
    MayBeRow,
}

impl FirstLine {
    /// Adds the way out for a table to the `cause` of a bad word, which stands at the cursor.
    pub fn explain(
        self,
        cause: Kind,
        is_after_code: bool,
        cursor: Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Step<Kind> {
        if self == FirstLine::Ordinary {
            return Ok(cause);
        }
        let rest = cursor.limited_to(MAX_WORD).line()?;
        let mut cells = rest.split(|byte| b",;\t\"".contains(byte));
        Ok(if rest.contains(&b'|') {
            Kind::Bars
        } else if self == FirstLine::MayBeHeader {
            Kind::MaybeHeader { is_column_given: !rules.columns.is_empty() }
        } else if is_after_code || cells.any(|cell| rules.is_code(cell.trim_ascii())) {
            Kind::MaybeRow(Box::new(cause))
        } else {
            cause
        })
    }
}
