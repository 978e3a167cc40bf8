//! The fast path through a JSON object: it checks the text and finds the members, but decodes nothing.
//!
//! All that it accepts is JSON. At anything else, and at some rare things such as very deep nesting,
//! it gives up and leaves the object to the real parser.

use std::mem;

use wide::i8x16;

use crate::cli::input::batch::Span;
use crate::cli::input::text::Cursor;
use crate::cli::input::text::digits::{EIGHT, leading_digits};
use crate::cli::input::words::is_regular_array;
use crate::cli::shared::padded;

/// Deeper values are left to the real parser, which knows the limit.
const MAX_DEPTH: usize = 32;

/// A position in a text. Each method moves over one thing, or gives `None` if that is not there.
pub struct Scanner<'a> {
    text: &'a [u8],
    pub at: usize,
    /// A line end has been passed.
    pub spans_lines: bool,
}

/// The keys that lead into a value, between their quotes, from the innermost outwards.
pub struct Path<'a> {
    pub key: Span,
    pub outer: Option<&'a Path<'a>>,
}

/// Is shown each member inside a value, but for those that are objects. It can make the scanner give up.
pub trait Visitor: FnMut(&Path<'_>, Span) -> Option<()> {}

impl<F: FnMut(&Path<'_>, Span) -> Option<()>> Visitor for F {}

/// Where in a member of the outermost object a value stands.
#[derive(Clone, Copy, Default)]
struct Inside<'a> {
    depth: usize,
    path: Option<&'a Path<'a>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Scanner<'a> {
        Scanner { text, at, spans_lines: false }
    }

    /// A scanner at the next value of a stream, after the spaces, line ends and commas at the cursor.
    #[inline(always)]
    pub fn after_gap(cursor: &Cursor<'a>) -> Option<Scanner<'a>> {
        let is_gap = |byte: &u8| matches!(byte, b'\n' | b'\r' | b',' | b' ' | b'\t');
        let len = cursor.rest().iter().position(|byte| !is_gap(byte))?;
        Some(Scanner::new(cursor.bytes, cursor.at + len))
    }

    /// Moves over an object's opening brace or a comma, and then over a key and its colon. It gives where
    /// the key lies between its quotes, or else none if the object ends here.
    #[inline(always)]
    pub fn next_key(&mut self, is_first: bool) -> Option<Option<Span>> {
        let has_member = match is_first {
            true => self.byte(b'{').and_then(|()| self.next_solid())? != b'}',
            false => self.byte(b',').is_some(),
        };
        if !has_member {
            return self.byte(b'}').map(|()| None);
        }
        (self.next_solid()? == b'"').then_some(())?;
        let start = self.at + 1;
        self.string()?;
        let key = Span::new(start..self.at - 1);
        self.byte(b':').map(|()| Some(key))
    }

    /// Moves over any spaces, and tells whether an array or an object opens after them.
    #[inline(always)]
    pub fn is_at_bracket(&mut self) -> bool {
        matches!(self.next_solid(), Some(b'[' | b'{'))
    }

    /// Moves over the value of a member of the outermost object, and gives where it lies.
    #[inline(always)]
    pub fn next_value(&mut self, visit: &mut impl Visitor) -> Option<Span> {
        self.next_solid()?;
        let start = self.at;
        self.value(Inside::default(), visit)?;
        Some(Span::new(start..self.at))
    }

    fn object(&mut self, inside: Inside<'_>, visit: &mut impl Visitor) -> Option<()> {
        let mut is_first = true;
        while let Some(key) = self.next_key(mem::take(&mut is_first))? {
            let is_object = self.next_solid()? == b'{';
            let (start, path) = (self.at, &Path { key, outer: inside.path });
            self.value(Inside { path: Some(path), ..inside }, visit)?;
            if !is_object {
                visit(path, Span::new(start..self.at))?;
            }
        }
        Some(())
    }

    fn array(&mut self, inside: Inside<'_>, visit: &mut impl Visitor) -> Option<()> {
        // A long list of codes is checked far more quickly as a whole.
        if let [b'[', b'"', b'0'..=b'9', ..] = self.rest()
            && let Some(close) = memchr::memchr(b']', self.rest())
            && is_regular_array(&self.rest()[..=close])
        {
            self.at += close + 1;
            return Some(());
        }
        self.byte(b'[')?;
        if self.next_solid()? == b']' {
            return self.byte(b']');
        }
        loop {
            self.next_solid()?;
            self.value(inside, visit)?;
            if self.byte(b',').is_none() {
                return self.byte(b']');
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, inside: Inside<'_>, visit: &mut impl Visitor) -> Option<()> {
        match self.text.get(self.at)? {
            b'"' => self.string(),
            b'-' | b'0'..=b'9' => self.number(),
            _ => self.other_value(inside, visit),
        }
    }

    #[inline(never)]
    fn other_value(&mut self, inside: Inside<'_>, visit: &mut impl Visitor) -> Option<()> {
        let deeper = Inside { depth: inside.depth + 1, ..inside };
        match self.text[self.at] {
            b'{' if inside.depth < MAX_DEPTH => self.object(deeper, visit),
            b'[' if inside.depth < MAX_DEPTH => self.array(deeper, visit),
            _ => {
                let mut names = ["null", "true", "false"].into_iter();
                self.at += names.find(|name| self.rest().starts_with(name.as_bytes()))?.len();
                Some(())
            }
        }
    }

    #[inline(always)]
    fn string(&mut self) -> Option<()> {
        self.at += 1;
        loop {
            match self.next_special()? {
                b'"' => break,
                b'\\' => self.escape()?,
                _ => self.wide_character()?,
            }
        }
        self.at += 1;
        Some(())
    }

    /// Moves to the next quote, backslash, control character or byte beyond ASCII, and gives it.
    #[inline(always)]
    fn next_special(&mut self) -> Option<u8> {
        loop {
            let bytes = self.ahead(|bytes: [u8; 16]| i8x16::from(bytes.map(u8::cast_signed)));
            let is = |byte: u8| bytes.simd_eq(i8x16::splat(byte.cast_signed()));
            // As signed numbers, the bytes beyond ASCII are below the space too.
            let special = (is(b'"') | is(b'\\') | bytes.simd_lt(i8x16::splat(0x20))).to_bitmask();
            if special != 0 {
                self.at += special.trailing_zeros() as usize;
                return self.text.get(self.at).copied();
            }
            self.at += 16;
        }
    }

    fn escape(&mut self) -> Option<()> {
        self.at += match self.rest() {
            [_, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [_, b'u', hex @ ..] if hex.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 6,
            _ => return None,
        };
        Some(())
    }

    /// A character of UTF-8 beyond ASCII.
    fn wide_character(&mut self) -> Option<()> {
        let (character, len) = bstr::decode_utf8(self.rest());
        self.at += len;
        character.filter(|character| !character.is_ascii()).map(|_| ())
    }

    #[inline(always)]
    fn number(&mut self) -> Option<()> {
        self.skip_one_of(b"-");
        // No other digit may follow a leading zero.
        if !self.skip_one_of(b"0") {
            self.digits()?;
        }
        if self.skip_one_of(b".") {
            self.digits()?;
        }
        if self.skip_one_of(b"eE") {
            self.skip_one_of(b"+-");
            self.digits()?;
        }
        Some(())
    }

    #[inline(always)]
    fn digits(&mut self) -> Option<()> {
        let start = self.at;
        // Eight at a time, since no branch could predict the length of a number.
        loop {
            let len = leading_digits(self.ahead(u64::from_le_bytes));
            self.at += len;
            if len < EIGHT {
                return (self.at > start).then_some(());
            }
        }
    }

    /// Moves over any spaces, and then over `wanted`.
    #[inline(always)]
    fn byte(&mut self, wanted: u8) -> Option<()> {
        let is_there = self.text.get(self.at) == Some(&wanted) || self.next_solid()? == wanted;
        is_there.then(|| self.at += 1)
    }

    #[inline(always)]
    fn skip_one_of(&mut self, bytes: &[u8]) -> bool {
        let is_there =
            self.text.get(self.at).is_some_and(|byte| bytes.iter().any(|one| one == byte));
        if is_there {
            self.at += 1;
        }
        is_there
    }

    /// Moves over spaces and line ends, and gives the byte after them.
    #[inline(always)]
    fn next_solid(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.at)? {
                solid @ b'!'.. => return Some(solid),
                b' ' | b'\t' => {}
                b'\n' | b'\r' => self.spans_lines = true,
                _ => return None,
            }
            self.at += 1;
        }
    }

    /// Loads the next few bytes into a register, with zeros where the text has ended.
    #[inline(always)]
    pub fn ahead<const LEN: usize, T>(&self, load: impl Fn([u8; LEN]) -> T) -> T {
        match self.rest().first_chunk() {
            Some(&bytes) => load(bytes),
            None => load(padded(self.rest())),
        }
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_value_is_taken() {
        let values =
            ["-1.5e3", "null", r#""Größe \"\u00e9\" of some length""#, r#"[0, {"a": [true]}, {}]"#];
        for value in values {
            let text = format!("{{\"é\": {value} }}");
            let mut scanner = Scanner::new(text.as_bytes(), 0);
            let key = scanner.next_key(true).flatten().map(|key| &text[key.range()]);
            let found = scanner
                .next_value(&mut |_: &Path<'_>, _| Some(()))
                .map(|value| &text[value.range()]);
            assert_eq!((key, found), (Some("é"), Some(value)));
            assert_eq!((scanner.next_key(false), scanner.at), (Some(None), text.len()));
        }
    }
}
