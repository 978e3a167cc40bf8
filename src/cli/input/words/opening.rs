//! The first two lines of a list, which may show that it is a table with no header:
//!
//! ```text
//! 1001,0202
//! 1002,0009
//! ```

use std::ops::RangeInclusive;

use crate::cli::input::report::{Error, Kind};
use crate::cli::input::text::{Cursor, Token};

/// A table of ids and codes has so many columns. Lines of more codes are usual in a list.
const COLUMNS: RangeInclusive<usize> = 2..=3;

/// Watches the lines until it is clear whether they could be such a table.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Opening {
    /// How many codes the first line has, and its number, once it has ended.
    first: Option<(usize, Option<u64>)>,
    line: Line,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Line {
    codes: usize,
    has_comma: bool,
    /// A separator has come since the last code, as in a list that was merely wrapped.
    ends_in_separator: bool,
}

impl Opening {
    /// Takes a code, and gives the watch back unless it is over.
    pub fn after_code(mut self) -> Option<Opening> {
        self.line.codes += 1;
        self.line.ends_in_separator = false;
        (self.line.codes <= *COLUMNS.end()).then_some(self)
    }

    /// Like [`Opening::after_code`], for a `token` at the cursor that stands between codes or ends the text.
    pub fn after_gap(
        mut self,
        token: Token<'_>,
        cursor: &Cursor<'_>,
    ) -> Result<Option<Opening>, Error> {
        let line = &mut self.line;
        match token {
            _ if line.codes == 0 => {}
            Token::Comma(_) => (line.has_comma, line.ends_in_separator) = (true, true),
            // Between commas, or before a comment, a space separates nothing.
            Token::Space | Token::Comment if line.has_comma => {}
            Token::Space | Token::Comment => line.ends_in_separator = token == Token::Space,
            Token::LineEnd | Token::End => return self.after_line(cursor),
            _ => {}
        }
        Ok(Some(self))
    }

    fn after_line(self, cursor: &Cursor<'_>) -> Result<Option<Opening>, Error> {
        let Line { codes, ends_in_separator, .. } = self.line;
        match self.first {
            _ if ends_in_separator || !COLUMNS.contains(&codes) => Ok(None),
            None => {
                let first = Some((codes, cursor.line_at(cursor.at)));
                Ok(Some(Opening { first, line: Line::default() }))
            }
            Some((first_codes, line)) if first_codes == codes => {
                let kind = Kind::LikeATable { has_comments: !cursor.context.no_comments };
                Err(cursor.place_on(line).error(kind, ""))
            }
            Some(_) => Ok(None),
        }
    }
}
