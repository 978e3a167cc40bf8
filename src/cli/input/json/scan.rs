//! Finding where a value or a line ends, without parsing it.

use crate::cli::input::limits::MAX_NESTING;
use crate::cli::input::report::Kind;
use crate::cli::input::text::{Cursor, Step, Stop};

/// A value is scanned this many bytes at a time.
const CHUNK: usize = 64;

/// Whether the brackets of the value at the cursor nest deeper than the limit.
pub fn nests_too_deeply(cursor: &Cursor<'_>) -> bool {
    // Counting the brackets is far quicker than following them, and nearly always enough.
    let text = cursor.rest();
    let has_many = text.len() > MAX_NESTING
        && memchr::memchr2_iter(b'[', b'{', text).nth(MAX_NESTING).is_some();
    let mut scan = Scan::default();
    has_many && scan.value_len(cursor).is_err() && scan.depth == MAX_NESTING
}

/// Finds an end without going over any byte twice, however many reads the text takes.
#[derive(Clone, Default, PartialEq)]
pub struct Scan {
    /// How many bytes after the cursor have been looked at.
    seen: usize,
    depth: usize,
    within: Within,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Within {
    #[default]
    Brackets,
    String,
    /// A string, just after a backslash.
    Escape,
}

/// Shows a parser one value of any length, as if the text ended with that.
#[derive(Clone, PartialEq)]
pub enum Extent {
    Open(Scan),
    /// The value ends after so many more bytes.
    Known(usize),
}

impl Extent {
    /// For a value whose bracket or quote opens after so many bytes.
    pub fn after(len: usize) -> Extent {
        Extent::Open(Scan { seen: len, ..Scan::default() })
    }

    /// Lends the `parser` a cursor that sees no further than the value, and moves over what that has.
    pub fn lend<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        parser: impl FnOnce(&mut Cursor<'a>) -> Step<()>,
    ) -> Step<()> {
        // If the value is broken, the parser gets it as far as it is sound, and the rest fails later.
        if let Extent::Open(scan) = self
            && !matches!(scan.value_len(cursor), Err(Stop::More))
        {
            *self = Extent::Known(scan.seen);
        }
        let (mut value, left) = match self {
            Extent::Open(scan) => (*cursor, &mut scan.seen),
            Extent::Known(len) => (cursor.limited_to(*len), len),
        };
        let outcome = parser(&mut value);
        *left -= value.at - cursor.at;
        *cursor = value.as_far_as(*cursor);
        outcome
    }
}

impl Scan {
    /// The length of the line at the cursor.
    pub fn line_len(&mut self, cursor: &Cursor<'_>) -> Step<usize> {
        let unseen = &cursor.rest()[self.seen..];
        match memchr::memchr2(b'\n', b'\r', unseen) {
            Some(len) => self.seen += len,
            None => {
                self.seen += unseen.len();
                cursor.expect_last()?;
            }
        }
        Ok(self.seen)
    }

    /// The length of the value whose bracket or quote opens at the cursor.
    pub fn value_len(&mut self, cursor: &Cursor<'_>) -> Step<usize> {
        for chunk in cursor.rest()[self.seen..].chunks(CHUNK) {
            if !self.skip_plain(chunk) && self.follow(chunk, cursor)? {
                return Ok(self.seen);
            }
        }
        cursor.expect_last()?;
        Err(cursor.error(Kind::Unclosed('}')).into())
    }

    /// The fast path through a long array of codes. In a chunk with no bracket and no backslash, only
    /// the number of quotes matters. It tells whether the chunk is such a one.
    fn skip_plain(&mut self, chunk: &[u8]) -> bool {
        // With no early end, these loops are vectorised.
        let is_mark = |byte: u8| matches!(byte, b'[' | b'\\' | b']' | b'{' | b'}');
        let has_mark = chunk.iter().fold(false, |so_far, &byte| so_far | is_mark(byte));
        if has_mark || self.within == Within::Escape || self.depth == 0 {
            return false;
        }
        if chunk.iter().fold(false, |is_odd, &byte| is_odd ^ (byte == b'"')) {
            self.within =
                if self.within == Within::String { Within::Brackets } else { Within::String };
        }
        self.seen += chunk.len();
        true
    }

    /// Follows the strings and the brackets of a chunk, and tells whether the value has ended in it.
    fn follow(&mut self, chunk: &[u8], cursor: &Cursor<'_>) -> Step<bool> {
        for byte in chunk {
            self.seen += 1;
            match (self.within, byte) {
                (Within::Escape, _) | (Within::Brackets, b'"') => self.within = Within::String,
                (Within::String, b'\\') => self.within = Within::Escape,
                (Within::String, b'"') if self.depth == 0 => return Ok(true),
                (Within::String, b'"') => self.within = Within::Brackets,
                (Within::String, _) => {}
                (_, b'[' | b'{') if self.depth == MAX_NESTING => {
                    return Err(cursor.error(Kind::DeepNesting).into());
                }
                (_, b'[' | b'{') => self.depth += 1,
                (_, b']' | b'}') if self.depth <= 1 => return Ok(true),
                (_, b']' | b'}') => self.depth -= 1,
                _ => {}
            }
        }
        Ok(false)
    }
}
