//! The other keys of a lone JSON object around a list, such as the start in
//! `{"deadends": ["0001"], "start": "0003"}`. The object may be of any size, so it is never parsed whole.

use crate::cli::input::columns::Rank;
use crate::cli::input::limits::MAX_WORD;
use crate::cli::input::report::{Kind, Place, Watch};
use crate::cli::input::rules::Rules;
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::{Cursor, Step};
use crate::cli::shared::shorten;

#[derive(Clone, Default, PartialEq)]
pub struct OwnKeys {
    pub has_start_key: bool,
    pub start: Option<(u32, Place)>,
    /// A key like a start that holds codes, with its value. It is an error unless a start comes too.
    unread_start: Option<(String, String, Place)>,
}

impl OwnKeys {
    /// Takes the member with this `key`, whose value comes `after` it. The list's own key has the rank `codes`.
    pub fn take(
        &mut self,
        key: &[u8],
        after: Cursor<'_>,
        codes: Rank,
        rules: &Rules<'_>,
    ) -> Step<()> {
        let meaning = rules.meaning(key);
        if meaning.codes.is_given() {
            return Ok(());
        }
        if rules.reads_start && meaning.start.is_some_and(|rank| rules.is_the_start(rank)) {
            let start = CellSyntax::Json.start(value_at(after)?, rules, || after.here())?;
            if self.has_start_key {
                return Err(after.error_about(key, Kind::TwoColumns).into());
            }
            self.start = start.map(|index| (index, after.here()));
            self.has_start_key = true;
        } else if let Some(watch) = rules.watch(meaning.noun, codes, false) {
            let value = &CellSyntax::Json.content(value_at(after)?);
            match watch {
                _ if !rules.holds_codes(value) => {}
                Watch::Start if self.unread_start.is_some() => {}
                Watch::Start => {
                    self.unread_start = Some((shorten(key), shorten(value), after.here()));
                }
                _ => return Err(after.here().error(Kind::watched(key, watch), value).into()),
            }
        }
        Ok(())
    }

    /// Takes the end of the text.
    pub fn end(&mut self) -> Step<()> {
        match self.unread_start.take().filter(|_| !self.has_start_key) {
            Some((key, value, place)) => {
                Err(place.error(Kind::watched(key.as_bytes(), Watch::Start), value).into())
            }
            None => Ok(()),
        }
    }
}

/// The value that comes next, or as much of it as a word may have.
fn value_at<'a>(mut cursor: Cursor<'a>) -> Step<&'a [u8]> {
    cursor.skip_blanks()?;
    let cursor = cursor.limited_to(MAX_WORD);
    let rest = cursor.rest();
    let len = match rest {
        [b'[', ..] => memchr::memchr(b']', rest).map(|close| close + 1),
        [b'"', inside @ ..] => memchr::memchr(b'"', inside).map(|close| close + 2),
        _ => rest.iter().position(|byte| b",}\r\n".contains(byte)),
    };
    len.map_or_else(|| cursor.expect_last().map(|()| rest), |len| Ok(rest[..len].trim_ascii_end()))
}
