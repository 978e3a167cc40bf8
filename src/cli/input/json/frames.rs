//! Finding where each object of a stream ends, without parsing it.

use crate::cli::input::limits::{MAX_NESTING, MAX_WORD};
use crate::cli::input::report::Kind;
use crate::cli::input::text::{Cursor, Step, Syntax, Token};

/// A value is scanned this many bytes at a time.
const CHUNK: usize = 64;

/// Cuts JSON Lines, an array of objects, or objects that follow each other as jq prints them.
#[derive(Clone, Default, PartialEq)]
pub struct Frames {
    framing: Framing,
    /// How far the object at the cursor has been scanned.
    scan: Scan,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Framing {
    #[default]
    Unknown,
    /// The first object took one line. So each line is one, and a broken one spoils no other.
    Lines,
    /// Each object ends where its brackets close.
    Spread,
    /// Like `Spread`, but inside an array, which must be closed.
    Array,
}

impl Frames {
    /// Gives each line, whatever it holds.
    pub fn lines() -> Frames {
        Frames { framing: Framing::Lines, scan: Scan::default() }
    }

    /// Gives each object up to the brace that closes it, on however many lines.
    pub fn spread() -> Frames {
        Frames { framing: Framing::Spread, scan: Scan::default() }
    }

    /// Gives the objects of an array whose bracket has been passed.
    pub fn in_array() -> Frames {
        Frames { framing: Framing::Array, scan: Scan::default() }
    }

    pub fn is_by_lines(&self) -> bool {
        self.framing == Framing::Lines
    }

    pub fn is_in_array(&self) -> bool {
        self.framing == Framing::Array
    }

    /// Whether a part of the object at the cursor has been scanned.
    pub fn is_in_object(&self) -> bool {
        self.scan.seen > 0
    }

    /// Whether the next object can be taken from the text without telling these frames.
    pub fn is_between_objects(&self) -> bool {
        self.framing != Framing::Unknown && !self.is_in_object()
    }

    /// Moves over the next object, and gives its text.
    pub fn next<'a>(&mut self, cursor: &mut Cursor<'a>) -> Step<Option<&'a [u8]>> {
        let len = loop {
            match (cursor.skip_blanks()?, self.framing) {
                (None, Framing::Array) => return Err(cursor.error(Kind::Unclosed(']')).into()),
                (None, _) => return Ok(None),
                (_, Framing::Lines) => break self.scan.line_len(cursor)?,
                (Some(b'{'), _) => break self.scan.value_len(cursor)?,
                (Some(b'['), Framing::Unknown) => self.framing = Framing::Array,
                (Some(b']'), Framing::Array) => self.framing = Framing::Spread,
                _ => {
                    let line = &cursor.rest()[..self.scan.line_len(cursor)?];
                    return Err(cursor.error_about(line, Kind::NotAnObject).into());
                }
            }
            cursor.at += 1;
        };
        let object = &cursor.rest()[..len];
        cursor.at += len;
        self.scan = Scan::default();
        if self.framing == Framing::Unknown {
            let is_spread = memchr::memchr2(b'\n', b'\r', object).is_some();
            self.framing = if is_spread { Framing::Spread } else { Framing::Lines };
        }
        Ok(Some(object.trim_ascii_end()))
    }
}

/// The brace that the text opens with, if it does, and whether a bracket stands before it.
pub fn first_brace(mut ahead: Cursor<'_>) -> Step<Option<(Cursor<'_>, bool)>> {
    let is_array = ahead.skip_blanks()? == Some(b'[');
    ahead.at += usize::from(is_array);
    Ok((ahead.skip_blanks()? == Some(b'{')).then_some((ahead, is_array)))
}

/// Whether `{"key":` comes next.
pub fn opens_a_record(mut ahead: Cursor<'_>) -> Step<bool> {
    if ahead.solid_token(Syntax::Program)? != Token::Open('}') {
        return Ok(false);
    }
    ahead.skip_blanks()?;
    Ok(key_at(ahead)?.is_some())
}

/// If `"key":` comes next, the key as it is written and the place after the colon.
pub fn key_at(cursor: Cursor<'_>) -> Step<Option<(&[u8], Cursor<'_>)>> {
    if !cursor.has(cursor.at, b"\"")? {
        return Ok(None);
    }
    let line = &cursor.limited_to(MAX_WORD).line()?[1..];
    let mut is_escaped = false;
    let closes = |&byte: &u8| {
        let closes = !is_escaped && byte == b'"';
        is_escaped = !is_escaped && byte == b'\\';
        closes
    };
    let Some(len) = line.iter().position(closes) else {
        return Ok(None);
    };
    let value = line[len + 1..].trim_ascii_start().strip_prefix(b":");
    Ok(value.map(|value| (&line[..len], cursor.moved_to(cursor.range_of(value).start))))
}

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
struct Scan {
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

impl Scan {
    /// The length of the line at the cursor.
    fn line_len(&mut self, cursor: &Cursor<'_>) -> Step<usize> {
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

    /// The length of the value whose bracket opens at the cursor.
    fn value_len(&mut self, cursor: &Cursor<'_>) -> Step<usize> {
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
        if has_mark || self.within == Within::Escape {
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
