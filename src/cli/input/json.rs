//! A stream of JSON objects: where each ends, and what its members are.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::MAX_NESTING;
use super::cursor::{Cursor, Step};
use super::error::{Error, Kind};
use super::rules::Rules;

/// Cuts JSON Lines, an array of objects, or objects that follow each other as jq prints them.
#[derive(Default)]
pub struct Objects {
    layout: Layout,
    /// How far the object at the cursor has been scanned.
    scan: Scan,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Layout {
    #[default]
    Unknown,
    /// The first object took one line. So each line is one, and a broken one spoils no other.
    OneALine,
    Spread,
    Array,
}

impl Objects {
    pub fn one_a_line() -> Objects {
        Objects { layout: Layout::OneALine, ..Objects::default() }
    }

    /// Moves over the next object, and gives its text. After `Stop::More`, the cursor stands before it.
    pub fn next<'a>(&mut self, cursor: &mut Cursor<'a>) -> Step<Option<&'a [u8]>> {
        let len = loop {
            match (cursor.skip_blanks()?, self.layout) {
                (None, Layout::Array) => return Err(cursor.error(Kind::Unclosed(']')).into()),
                (None, _) => return Ok(None),
                (_, Layout::OneALine) => break self.scan.line_len(cursor)?,
                (Some(b'{'), _) => break self.scan.value_len(cursor)?,
                (Some(b'['), Layout::Unknown) => self.layout = Layout::Array,
                (Some(b']'), Layout::Array) => self.layout = Layout::Spread,
                _ => {
                    let line = &cursor.rest()[..self.scan.line_len(cursor)?];
                    return Err(cursor.error_about(line, Kind::NotAnObject).into());
                }
            }
            cursor.at += 1;
        };
        let object = &cursor.rest()[..len];
        (cursor.at, self.scan) = (cursor.at + len, Scan::default());
        if self.layout == Layout::Unknown {
            let is_spread = memchr::memchr2(b'\n', b'\r', object).is_some();
            self.layout = if is_spread { Layout::Spread } else { Layout::OneALine };
        }
        Ok(Some(object.trim_ascii_end()))
    }
}

/// Finds an end without going over any byte twice, however many reads the text takes.
#[derive(Default)]
struct Scan {
    seen: usize,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Scan {
    fn line_len(&mut self, cursor: &Cursor<'_>) -> Step<usize> {
        let found = memchr::memchr2(b'\n', b'\r', &cursor.rest()[self.seen..]);
        self.seen = found.map_or(cursor.rest().len(), |more| self.seen + more);
        found.map_or_else(|| cursor.expect_last(), |_| Ok(())).map(|()| self.seen)
    }

    fn value_len(&mut self, cursor: &Cursor<'_>) -> Step<usize> {
        for byte in &cursor.rest()[self.seen..] {
            self.seen += 1;
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => self.is_escaped = *byte == b'\\',
                b'[' | b'{' if self.depth == MAX_NESTING => {
                    return Err(cursor.error(Kind::DeepNesting).into());
                }
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' if self.depth <= 1 => return Ok(self.seen),
                b']' | b'}' => self.depth -= 1,
                _ => {}
            }
        }
        cursor.expect_last()?;
        Err(cursor.error(Kind::Unclosed('}')).into())
    }
}

/// An object's keys, decoded, and the text of their values.
pub struct Object<'a> {
    /// Over the object's text.
    pub cursor: Cursor<'a>,
    members: Vec<(Key<'a>, &'a RawValue)>,
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Object<'a> {
    /// Parses all that is left of `cursor`.
    pub fn parse(cursor: Cursor<'a>) -> Result<Object<'a>, Error> {
        let text = cursor.rest();
        if !text.starts_with(b"{") {
            return Err(cursor.error_about(text, Kind::NotAnObject));
        }
        if text.len() > MAX_NESTING
            && memchr::memchr2_iter(b'[', b'{', text).nth(MAX_NESTING).is_some()
        {
            let mut scan = Scan::default();
            if scan.value_len(&cursor).is_err() && scan.depth == MAX_NESTING {
                return Err(cursor.error(Kind::DeepNesting));
            }
        }
        // Given bytes, the parser would check each key and value for UTF-8 on its own.
        let parsed = str::from_utf8(text)
            .map_or_else(|_| serde_json::from_slice(text), serde_json::from_str);
        let Members(members) = parsed.map_err(|error| {
            let cause = error.to_string().split(" at line ").take(1).collect();
            let line = cursor
                .line_at(cursor.at)
                .map(|first| first + error.line().saturating_sub(1) as u64);
            cursor.place_on(line).error(Kind::Json { column: error.column(), cause }, "")
        })?;
        Ok(Object { cursor, members })
    }

    /// Each key with the text of its value.
    pub fn members(&self) -> impl Iterator<Item = (&str, &'a [u8])> {
        self.members.iter().map(|(Key(key), value)| (key.as_ref(), value.get().as_bytes()))
    }

    /// The text of the value under `key`, unless there is none or it is `null`.
    pub fn get(&self, key: &str) -> Result<Option<&'a [u8]>, Error> {
        let mut values = self.members().filter(|&(found, _)| found == key);
        match (values.next(), values.next()) {
            (_, Some(_)) => Err(self.error(Kind::TwoKeys, key)),
            (first, None) => Ok(first.map(|(_, value)| value).filter(|&value| value != b"null")),
        }
    }

    pub fn require(&self, key: &str) -> Result<&'a [u8], Error> {
        self.get(key)?
            .ok_or_else(|| self.error(Kind::NoKey(super::error::shorten(key.as_bytes())), ""))
    }

    /// The index of the one code that a `value` of this object holds.
    pub fn code(&self, value: &[u8], rules: &Rules<'_>) -> Result<u32, Error> {
        rules.only_code(value, || self.cursor.place(self.cursor.range_of(value).start))
    }

    /// Fails if the object has one of the keys that are to be `appended`.
    pub fn expect_none_of(&self, appended: &[String]) -> Result<(), Error> {
        match appended.iter().find(|new| self.members().any(|(key, _)| key == *new)) {
            Some(taken) => Err(self.error(Kind::NameTaken, taken)),
            None => Ok(()),
        }
    }

    fn error(&self, kind: Kind, text: &str) -> Error {
        self.cursor.place(self.cursor.at).error(kind, text)
    }
}

/// Unlike a map, this keeps a key that stands twice.
struct Members<'a>(Vec<(Key<'a>, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
