//! The fast path through a JSON object: it checks the text and finds the members, but decodes nothing.
//!
//! All that it accepts is JSON. At anything else, and at some rare things such as very deep nesting,
//! it gives up and leaves the object to the real parser.

use std::ops::Range;

use wide::i8x16;

use crate::cli::input::text::Cursor;
use crate::cli::input::words::is_regular_array;

/// Deeper values are left to the real parser, which knows the limit.
const MAX_DEPTH: usize = 32;

/// A position in a text. Each method moves over one thing, or gives `None` if that is not there.
pub struct Scanner<'a> {
    text: &'a [u8],
    pub at: usize,
    /// A line end has been passed.
    pub spans_lines: bool,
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

    /// Moves over an object, and shows `member` each key and where its value lies.
    #[inline(always)]
    pub fn object(
        &mut self,
        member: impl FnMut(&'a [u8], Range<usize>) -> Option<()>,
    ) -> Option<()> {
        self.object_at(0, member)
    }

    #[inline(always)]
    fn object_at(
        &mut self,
        depth: usize,
        mut member: impl FnMut(&'a [u8], Range<usize>) -> Option<()>,
    ) -> Option<()> {
        self.byte(b'{')?;
        if self.next_solid()? == b'}' {
            return self.byte(b'}');
        }
        loop {
            let key = self.key()?;
            self.byte(b':')?;
            self.next_solid()?;
            let value_start = self.at;
            self.value(depth)?;
            member(key, value_start..self.at)?;
            if self.byte(b',').is_none() {
                return self.byte(b'}');
            }
        }
    }

    fn array(&mut self, depth: usize) -> Option<()> {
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
            self.value(depth)?;
            if self.byte(b',').is_none() {
                return self.byte(b']');
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Option<()> {
        match self.text.get(self.at)? {
            b'"' => self.string(),
            b'-' | b'0'..=b'9' => self.number(),
            _ => self.other_value(depth),
        }
    }

    #[inline(never)]
    fn other_value(&mut self, depth: usize) -> Option<()> {
        match self.text[self.at] {
            b'{' if depth < MAX_DEPTH => self.object_at(depth + 1, |_, _| Some(())),
            b'[' if depth < MAX_DEPTH => self.array(depth + 1),
            _ => {
                let mut names = ["null", "true", "false"].into_iter();
                self.at += names.find(|name| self.rest().starts_with(name.as_bytes()))?.len();
                Some(())
            }
        }
    }

    /// A string, and its text with any escapes.
    #[inline(always)]
    fn key(&mut self) -> Option<&'a [u8]> {
        (self.next_solid()? == b'"').then_some(())?;
        let start = self.at + 1;
        self.string()?;
        Some(&self.text[start..self.at - 1])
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
            let bytes = i8x16::from(self.rest().first_chunk::<16>()?.map(u8::cast_signed));
            let is = |byte: u8| bytes.simd_eq(i8x16::splat(byte.cast_signed()));
            // As signed numbers, the bytes beyond ASCII are below the space too.
            let special = (is(b'"') | is(b'\\') | bytes.simd_lt(i8x16::splat(0x20))).to_bitmask();
            if special != 0 {
                self.at += special.trailing_zeros() as usize;
                return Some(self.text[self.at]);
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
        let len = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += len;
        (len > 0).then_some(())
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
            let object = format!("{{\"é\": {value} }}");
            let text = object.clone() + &" ".repeat(16);
            let mut scanner = Scanner::new(text.as_bytes(), 0);
            let mut members = Vec::new();
            let outcome = scanner.object(|key, value| {
                members.push((key, &text[value]));
                Some(())
            });
            assert_eq!((outcome, scanner.at), (Some(()), object.len()), "{value}");
            assert_eq!(members, [("é".as_bytes(), value)]);
        }
    }
}
