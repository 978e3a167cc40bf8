//! One JSON object, through the real parser.

use std::borrow::Cow;
use std::fmt;

use bstr::ByteSlice;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::keys::{self, Key, Model, Values};
use super::scan::nests_too_deeply;
use super::walker::Walker;
use crate::cli::input::batch::Span;
use crate::cli::input::picks::{Picks, may_hold_start};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::{Role, Rules, Subject};
use crate::cli::input::text::{Cursor, Stop};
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

    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.members().map(|(key, _)| key.as_bytes())
    }

    /// The key at a position, and the text of its value.
    pub fn member(&self, position: usize) -> (&str, &'a [u8]) {
        self.members().nth(position).expect("it was picked among these")
    }

    /// Which of its own keys holds what. It fails if one of them is to be appended.
    pub fn pick(&self, model: Option<&Model>, rules: &Rules<'_>) -> Result<Picks, Error> {
        self.pick_beside(&[], model, rules)
    }

    pub fn values(&self, model: Option<&Model>, rules: &Rules<'_>) -> Result<Values, Error> {
        let (nested_keys, nested_values) = self.nested_codes(rules)?;
        let values = self.members().map(|(_, value)| value).chain(nested_values);
        let values = Vec::from_iter(values.map(|value| Span::new(self.cursor.range_of(value))));
        let picks = self.pick_beside(&nested_keys, model, rules)?;
        keys::check(&picks, &values, &self.cursor, rules).map(|()| Values::of(&picks, &values))
    }

    /// The names for [`Error::suggest_start`].
    pub fn may_hold_start(&self, rules: &Rules<'_>) -> Vec<String> {
        let codes = self.pick(None, rules).map(|picks| picks.codes.position);
        codes.map_or(Vec::new(), |codes| may_hold_start(&rules.meanings(self.keys()), codes, rules))
    }

    fn pick_beside(
        &self,
        nested: &[Key],
        model: Option<&Model>,
        rules: &Rules<'_>,
    ) -> Result<Picks, Error> {
        if let Some(taken) = self.keys().find(|key| rules.appends(key)) {
            return Err(self.cursor.here().error(Kind::NameTaken, taken));
        }
        let mut meanings = rules.meanings(self.keys());
        meanings.extend(nested.iter().map(|key| key.meaning(rules)));
        match keys::pick(meanings, model, rules) {
            Ok(picks) => picks.ok_or_else(|| self.lacks_codes(model, rules)),
            Err(kind) => Err(self.cursor.here().error_in_names(kind, self.cursor.rest())),
        }
    }

    /// The nested keys that hold codes and could be watched, and their values.
    fn nested_codes(&self, rules: &Rules<'_>) -> Result<(Vec<Key>, Vec<&'a [u8]>), Error> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        if rules.role() == Role::Targets || !self.cursor.rest()[1..].contains(&b'{') {
            return Ok((keys, values));
        }
        let (mut cursor, len) = (self.cursor, self.cursor.rest().len());
        let mut walker = Walker::enter(&mut cursor);
        while let Some(member) = walker.peek(&mut cursor, len).map_err(Stop::into_error)? {
            if let Some(key) = walker.watched_key(&member, rules) {
                keys.push(key);
                values.push(member.value.text);
            }
            walker.pass(&member, &mut cursor).map_err(Stop::into_error)?;
        }
        Ok((keys, values))
    }

    /// The error for an object that has no key for the codes.
    fn lacks_codes(&self, model: Option<&Model>, rules: &Rules<'_>) -> Error {
        // Only if it has a number can `--column` help.
        let is_number = |value: &[u8]| !is_nested(value) && value.iter().any(u8::is_ascii_digit);
        let wanted = rules.columns.first().map_or("deadends", String::as_str);
        let (cursor, text) = (self.cursor, self.cursor.rest());
        let error = match model {
            Some(model) => return cursor.error(Kind::NoKey(shorten(model.code.name.as_bytes()))),
            None if rules.subject == Subject::Cases => cursor.error(Kind::NoKey(wanted.to_owned())),
            None if rules.subject == Subject::Sets => {
                cursor.error(Kind::NoKeysOfSet(shorten(wanted.as_bytes())))
            }
            None if self.members().any(|(_, value)| is_number(value)) => {
                cursor.error_about(text, rules.no_column())
            }
            None => cursor.error_about(text, Kind::NoCodeInObject),
        };
        error.suggest_unwrapping(text)
    }
}

pub fn is_nested(value: &[u8]) -> bool {
    matches!(value, [b'[' | b'{', ..])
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
