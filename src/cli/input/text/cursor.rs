//! A position in borrowed text. To look ahead, a parser copies the cursor.

use std::ops::Range;

use super::html;
use crate::cli::input::report::{Error, Kind, Place};

/// Why a parser gives no value.
pub enum Stop {
    /// It needs more text, and is to be called again once there is some.
    ///
    /// All that lies before its cursor has then been dealt with, and nothing after. So a function
    /// that takes `&mut Cursor` moves it only over what it has finished, and one that looks ahead
    /// takes a `Cursor` of its own.
    More,
    /// Reading can't go on.
    Failed(Box<Error>),
}

/// The outcome of anything that looks at text which may not have come yet.
pub type Step<T> = Result<T, Stop>;

impl Stop {
    /// For a parser that had the whole text.
    pub fn into_error(self) -> Error {
        match self {
            Stop::Failed(error) => *error,
            Stop::More => unreachable!("the cursor has the whole text"),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(Box::new(error))
    }
}

/// What the text before a cursor means for the text after it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Context {
    /// Something other than separators has come on this line.
    pub is_mid_line: bool,
    pub is_in_comment: bool,
    /// Tags and entities are understood.
    pub is_html: bool,
    /// `#` and `//` are text.
    pub no_comments: bool,
}

/// A position in the part of a text that is in memory.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub bytes: &'a [u8],
    /// An offset in `bytes`.
    pub at: usize,
    /// No text follows `bytes`.
    pub is_last: bool,
    pub context: Context,
    /// What messages call the text.
    name: &'a str,
    /// An offset whose line is known. Lines are counted from there when a message needs one.
    counted_to: usize,
    /// The line at `counted_to`. An argument has no lines.
    line: Option<u64>,
}

impl<'a> Cursor<'a> {
    /// A cursor over a whole text, at an offset whose `place` is known.
    pub fn new(bytes: &'a [u8], at: usize, place: &'a Place) -> Cursor<'a> {
        Cursor {
            bytes,
            at,
            is_last: true,
            context: Context::default(),
            name: &place.name,
            counted_to: at,
            line: place.line,
        }
    }

    /// A cursor over a whole text whose errors nobody will see.
    pub fn unplaced(bytes: &'a [u8]) -> Cursor<'a> {
        static NOWHERE: Place = Place { name: String::new(), line: None };
        Cursor::new(bytes, 0, &NOWHERE)
    }

    /// A cursor over `part` of these bytes, as if that were a whole text.
    pub fn within(&self, part: &[u8]) -> Cursor<'a> {
        let Range { start, end } = self.range_of(part);
        Cursor {
            bytes: &self.bytes[..end],
            at: start,
            is_last: true,
            context: Context { no_comments: self.context.no_comments, ..Context::default() },
            ..*self
        }
    }

    /// Where `part` of these bytes lies.
    pub fn range_of(&self, part: &[u8]) -> Range<usize> {
        let start = part.as_ptr().addr() - self.bytes.as_ptr().addr();
        start..start + part.len()
    }

    /// A copy that stands at another offset.
    pub fn moved_to(&self, at: usize) -> Cursor<'a> {
        Cursor { at, ..*self }
    }

    /// A copy that sees as much of the same text as `other` does.
    pub fn as_far_as(&self, other: Cursor<'a>) -> Cursor<'a> {
        Cursor { bytes: other.bytes, is_last: other.is_last, ..*self }
    }

    /// A copy for which the text ends after at most `len` more bytes. It bounds a look ahead.
    pub fn limited_to(&self, len: usize) -> Cursor<'a> {
        match self.bytes.get(..self.at + len) {
            Some(bytes) => Cursor { bytes, is_last: true, ..*self },
            None => *self,
        }
    }

    /// The bytes from the cursor on.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Succeeds if the bytes end where the text does.
    #[inline]
    pub fn expect_last(&self) -> Step<()> {
        if self.is_last { Ok(()) } else { Err(Stop::More) }
    }

    /// The character at an offset, and its length. A byte that is not UTF-8 is U+FFFD.
    #[inline]
    pub fn character(&self, at: usize) -> Step<Option<(char, usize)>> {
        let rest = &self.bytes[at..];
        let (character, len) = match rest.first() {
            None => return self.expect_last().map(|()| None),
            Some(b'<' | b'&') if self.context.is_html => html::decode(rest),
            Some(&ascii @ ..0x80) => (Some(ascii.into()), 1),
            Some(_) => bstr::decode_utf8(rest),
        };
        if character.is_none() && len == rest.len() {
            self.expect_last()?;
        }
        Ok(Some(character.map_or((char::REPLACEMENT_CHARACTER, 1), |found| (found, len))))
    }

    /// Whether `expected` stands at an offset.
    pub fn has(&self, at: usize, expected: &[u8]) -> Step<bool> {
        let rest = &self.bytes[at..];
        if rest.len() < expected.len() && expected.starts_with(rest) {
            self.expect_last()?;
        }
        Ok(rest.starts_with(expected))
    }

    /// The rest of the line, without its line end.
    pub fn line(&self) -> Step<&'a [u8]> {
        match memchr::memchr2(b'\n', b'\r', self.rest()) {
            Some(len) => Ok(&self.rest()[..len]),
            None => self.expect_last().map(|()| self.rest()),
        }
    }

    /// Moves to the end of the line, which may take several reads.
    pub fn pass_line(&mut self) -> Step<()> {
        let line = self.line();
        self.at += line.as_ref().map_or(self.rest().len(), |line| line.len());
        line.map(|_| ())
    }

    /// Moves over the spaces and the BOM that a line may begin with. A tab may mark an empty cell.
    pub fn pass_spaces(&mut self) -> Step<()> {
        while let Some((' ' | '\u{feff}', len)) = self.character(self.at)? {
            self.at += len;
        }
        Ok(())
    }

    /// Moves over empty lines, so that they need not be looked at again.
    pub fn pass_blank_lines(&mut self) -> Step<()> {
        while let Some(('\n' | '\r', _)) = self.character(self.at)? {
            self.pass_line_end();
        }
        Ok(())
    }

    /// Moves over the CR, LF or CRLF that stands here, if one does.
    pub fn pass_line_end(&mut self) {
        self.at += usize::from(self.rest().starts_with(b"\r"));
        self.at += usize::from(self.rest().starts_with(b"\n"));
        self.context.is_mid_line = false;
    }

    /// The number of the line that an offset is on.
    pub fn line_at(&self, at: usize) -> Option<u64> {
        let line = self.line?;
        Some(match at >= self.counted_to {
            true => line + line_ends(&self.bytes[self.counted_to..at]),
            false => line - line_ends(&self.bytes[at..self.counted_to]),
        })
    }

    /// The line at an offset, remembered so that the next count is short.
    pub fn count_to(&mut self, at: usize) -> Option<u64> {
        self.line = self.line_at(at);
        self.counted_to = at;
        self.line
    }

    /// [`Cursor::here`] for a loop that may need many places.
    pub fn count_to_here(&mut self) -> Place {
        self.count_to(self.at);
        self.here()
    }

    /// The place of the cursor, for a message.
    pub fn here(&self) -> Place {
        self.place(self.at)
    }

    /// The place of an offset.
    pub fn place(&self, at: usize) -> Place {
        self.place_on(self.line_at(at))
    }

    /// A place on a line that was counted earlier.
    pub fn place_on(&self, line: Option<u64>) -> Place {
        Place { name: self.name.to_owned(), line }
    }

    /// An error at the cursor.
    pub fn error(&self, kind: Kind) -> Error {
        self.here().error(kind, "")
    }

    /// An error about `part` of these bytes.
    pub fn error_about(&self, part: &[u8], kind: Kind) -> Error {
        self.place(self.range_of(part).start).error(kind, part)
    }
}

/// Where the second line of `text` begins.
pub fn after_line_end(text: &[u8]) -> Option<usize> {
    let end = memchr::memchr2(b'\n', b'\r', text)?;
    match text[end..] {
        [b'\r', b'\n', ..] => Some(end + 2),
        // Its LF may be yet to come.
        [b'\r'] => None,
        _ => Some(end + 1),
    }
}

/// How many lines end in `text`, be it with LF, CR or CRLF.
fn line_ends(text: &[u8]) -> u64 {
    let count = match memchr::memchr(b'\r', text) {
        None => memchr::memchr_iter(b'\n', text).count(),
        // Sums of a byte's width are what the compiler vectorises.
        Some(_) => {
            let ends = |(&before, &byte): (&u8, &u8)| {
                u8::from((byte == b'\r') | (byte == b'\n') & (before != b'\r'))
            };
            let chunks = text.chunks(128).zip(text[1..].chunks(128));
            let later = chunks
                .map(|(before, bytes)| usize::from(before.iter().zip(bytes).map(ends).sum::<u8>()));
            usize::from(ends((&0, &text[0]))) + later.sum::<usize>()
        }
    };
    count as u64
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_kind_of_line_end_counts_once() {
        assert_eq!(super::line_ends(b"\na\r\nb\rc\n\r"), 5);
        assert_eq!(super::line_ends("ab\r\n".repeat(1000).as_bytes()), 1000);
    }
}
