//! Finding where each object of a stream ends, without parsing it.

use super::scan::Scan;
use crate::cli::input::limits::MAX_WORD;
use crate::cli::input::report::Kind;
use crate::cli::input::text::{Cursor, Step, Syntax, Token};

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
        self.scan != Scan::default()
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
    if !ahead.has(ahead.at, b"\"")? {
        return Ok(false);
    }
    let line = &ahead.limited_to(MAX_WORD).line()?[1..];
    let mut is_escaped = false;
    let closes = |&byte: &u8| {
        let closes = !is_escaped && byte == b'"';
        is_escaped = !is_escaped && byte == b'\\';
        closes
    };
    let len = line.iter().position(closes);
    Ok(len.is_some_and(|len| line[len + 1..].trim_ascii_start().starts_with(b":")))
}
