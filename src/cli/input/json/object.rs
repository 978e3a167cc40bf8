//! One JSON object, through the real parser.

use std::borrow::Cow;
use std::fmt;

use bstr::ByteSlice;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::frames::nests_too_deeply;
use crate::cli::input::columns::{Meaning, Pick};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::Cursor;
use crate::cli::shared::shorten;

/// An object's keys, decoded, and the text of their values.
pub struct Object<'a> {
    /// Over the object's text.
    pub cursor: Cursor<'a>,
    members: Vec<(Decoded<'a>, &'a RawValue)>,
}

#[derive(serde::Deserialize)]
struct Decoded<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Object<'a> {
    /// Parses all that is left of `cursor`.
    pub fn parse(cursor: Cursor<'a>) -> Result<Object<'a>, Error> {
        let text = cursor.rest();
        if !text.starts_with(b"{") {
            return Err(cursor.error_about(text, Kind::NotAnObject));
        }
        if nests_too_deeply(&cursor) {
            return Err(cursor.error(Kind::DeepNesting));
        }
        // Given bytes, the parser would check each key and value for UTF-8 on its own.
        let parsed = match str::from_utf8(text) {
            Ok(text) => serde_json::from_str(text),
            Err(_) => serde_json::from_slice(text),
        };
        let Members(members) = parsed.map_err(|error| placed(&error, &cursor))?;
        Ok(Object { cursor, members })
    }

    /// Each key with the text of its value.
    pub fn members(&self) -> impl Iterator<Item = (&str, &'a [u8])> + Clone {
        self.members.iter().map(|(Decoded(key), value)| (key.as_ref(), value.get().as_bytes()))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.members().map(|(key, _)| key)
    }

    pub fn meanings(&self, rules: &Rules<'_>) -> Vec<Meaning> {
        rules.meanings(self.keys().map(str::as_bytes))
    }

    /// The key that was picked, and the text of its value.
    pub fn member(&self, pick: Pick) -> (&str, &'a [u8]) {
        self.members().nth(pick.position).expect("it was picked among these")
    }

    /// The text of the value under `key`, which must stand once and not be `null`.
    pub fn require(&self, key: &str) -> Result<&'a [u8], Error> {
        let mut values = self.members().filter(|&(found, _)| found == key).map(|(_, value)| value);
        match (values.next(), values.next()) {
            (_, Some(_)) => Err(self.cursor.here().error(Kind::TwoKeys, key)),
            (None | Some(b"null"), _) => Err(self.lacks(key)),
            (Some(value), _) => Ok(value),
        }
    }

    pub fn lacks(&self, key: &str) -> Error {
        self.cursor.error(Kind::NoKey(shorten(key.as_bytes())))
    }

    /// The error for a key that can't be picked.
    pub fn error(&self, kind: Kind) -> Error {
        match kind {
            Kind::TwoColumns => self.cursor.error_about(self.cursor.rest(), kind),
            _ => self.cursor.error(kind),
        }
    }

    /// The index of the one code that a `value` of this object holds.
    pub fn code(&self, value: &[u8], rules: &Rules<'_>) -> Result<u32, Error> {
        rules.only_code(value, || self.cursor.within(value).here())
    }

    /// Fails if the object has one of the keys that are to be `appended`.
    pub fn expect_none_of(&self, appended: &[String]) -> Result<(), Error> {
        match appended.iter().find(|new| self.keys().any(|key| key == *new)) {
            Some(taken) => Err(self.cursor.here().error(Kind::NameTaken, taken)),
            None => Ok(()),
        }
    }
}

/// Whether `text` is JSON, or the beginning of some.
pub fn is_sound_so_far(text: &[u8]) -> bool {
    // The parser takes a number that is cut off, such as `-` or `1e`, for a bad one.
    let text = text.trim_end_with(|last| "-+.eE".contains(last));
    serde_json::from_slice::<IgnoredAny>(text).err().is_none_or(|error| error.is_eof())
}

/// The parser's error, with its line counted from the top of the file rather than of the object.
fn placed(error: &serde_json::Error, object: &Cursor<'_>) -> Error {
    let cause = error.to_string().split(" at line ").take(1).collect();
    let lines_in = error.line().saturating_sub(1) as u64;
    let line = object.line_at(object.at).map(|first| first + lines_in);
    object.place_on(line).error(Kind::Json { column: error.column(), cause }, "")
}

/// Unlike a map, this keeps a key that stands twice.
struct Members<'a>(Vec<(Decoded<'a>, &'a RawValue)>);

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
