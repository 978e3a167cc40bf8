//! Sets that come one at a time: a list or a JSON object on each line, or objects in a JSON array.

use super::NamedSet;
use super::syntax::CellSyntax;
use crate::Code;
use crate::cli::input::json::{Frames, Object};
use crate::cli::input::problem::Set;
use crate::cli::input::report::{Error, Notes};
use crate::cli::input::rules::{NamesFound, Rules};
use crate::cli::input::text::{Cursor, Step, Stream, Unit};
use crate::cli::input::{detect, whole};
use crate::cli::shared::SetName;

pub struct SetLines<'a> {
    stream: Stream<'a>,
    start: Code,
    rules: Rules<'a>,
    frames: Frames,
    /// What is wrong with the first line as a header. If it is no set either, that says more.
    as_header: Option<Error>,
}

impl<'a> SetLines<'a> {
    pub fn new(
        stream: Stream<'a>,
        start: Code,
        rules: Rules<'a>,
        as_header: Option<Error>,
    ) -> SetLines<'a> {
        SetLines { stream, start, rules, frames: Frames::lines(), as_header }
    }

    pub fn consumed(&self) -> u64 {
        self.stream.consumed()
    }

    pub fn next(&mut self, notes: &mut Notes) -> Result<Option<NamedSet>, Error> {
        let SetLines { stream, start, rules, frames, as_header } = self;
        let next = stream.parse(Unit::HeldCase, |cursor| {
            let Some(text) = next_text(frames, cursor, rules)? else {
                return Ok(None);
            };
            Ok(Some(read_set(cursor.within(text), *start, rules, notes)?))
        });
        let as_header = as_header.take();
        next.map_err(|error| as_header.unwrap_or(error))
    }
}

/// Moves over the text of the next set: an object of the array that is open, or else a line.
fn next_text<'a>(
    frames: &mut Frames,
    cursor: &mut Cursor<'a>,
    rules: &Rules<'_>,
) -> Step<Option<&'a [u8]>> {
    while !frames.is_in_object() {
        *frames = match cursor.skip_blanks()? {
            Some(b']') if frames.is_in_array() => Frames::lines(),
            Some(b'[') if !frames.is_in_array() && detect::is_array_of_sets(*cursor, rules)? => {
                Frames::in_array()
            }
            _ => break,
        };
        cursor.at += 1;
    }
    frames.next(cursor)
}

/// A list, or an object with `deadends`, and perhaps `start` and `name`.
fn read_set(
    text: Cursor<'_>,
    start: Code,
    rules: &Rules<'_>,
    notes: &mut Notes,
) -> Result<NamedSet, Error> {
    let place = text.here();
    // Without a colon it is a list in braces.
    let is_object = text.rest().starts_with(b"{") && text.rest().contains(&b':');
    if !is_object {
        let set = Set { start, deadends: whole::list(text, rules)? };
        return Ok(NamedSet { set, name: None, place, found: NamesFound::default() });
    }
    let (set, (name, found)) = whole::object(text, start, rules, notes, |object| {
        let name_key = object.given_key(rules.set_columns);
        let found = NamesFound {
            column: object.given_key(rules.columns).is_some(),
            set_column: name_key.is_some(),
            start_column: object.given_key(rules.start_column.as_slice()).is_some(),
        };
        Ok((name_in(object, name_key), found))
    })?;
    Ok(NamedSet { set, name, place, found })
}

fn name_in(object: &Object<'_>, given_key: Option<&str>) -> Option<SetName> {
    let key = given_key.or_else(|| object.keys().find(|&key| key == "name"));
    let key = key.or_else(|| object.given_key(&["set"]))?;
    CellSyntax::Json.name(object.get(key).ok()??)
}
