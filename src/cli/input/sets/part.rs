//! One JSON object, or one list on a line: a whole set, or a row of one.

use super::shape::Shape;
use super::syntax::CellSyntax;
use crate::cli::input::columns::{Pick, Rank, SetKeys};
use crate::cli::input::json::Object;
use crate::cli::input::report::{Error, Kind, Notes};
use crate::cli::input::rules::{Columns, Rules};
use crate::cli::input::text::Cursor;
use crate::cli::input::whole::{self, ReadArray};
use crate::cli::shared::{SetName, is_blank};

pub struct Part {
    /// The offset in the text where it begins.
    pub at: usize,
    pub name: Option<SetName>,
    /// There are none if its value is blank, as `null` is.
    pub deadends: Option<Vec<u32>>,
    pub start: Option<u32>,
    pub is_whole: bool,
    pub found: Columns,
    /// It is `[]`, which is also what an export of no rows looks like.
    pub is_empty_list: bool,
}

impl Part {
    /// Reads all of `text`. A row comes with the shape of its keys, for the rows after it.
    pub fn read(
        text: Cursor<'_>,
        is_in_array: bool,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Result<(Part, Option<Shape>), Error> {
        if !is_object(text.rest()) {
            let deadends = whole::list_with_notes(text, rules, notes)?;
            return Ok((Part::whole(text.at, None, Some(deadends)), None));
        }
        let (part, keys, shape) = whole::object(text, rules, |object, array| {
            let keys = rules.pick_in_set(&object.outline(), is_in_array);
            let keys = keys.map_err(|kind| object.error(kind))?;
            let part = Part::in_object(object, &keys, array, rules)?;
            let is_list = object.member(keys.deadends).1.starts_with(b"[");
            let shape = (!keys.is_whole && !is_list).then(|| Shape::of(object, &keys));
            Ok((Part { at: text.at, ..part }, keys, shape))
        })?;
        keys.remarks.into_iter().for_each(|remark| notes.add(remark, || text.here()));
        Ok((part, shape))
    }

    /// A set for each key of the `map`.
    pub fn all_in_map(map: &Object<'_>, rules: &Rules<'_>) -> Result<Vec<Part>, Error> {
        let part = |(key, value): (&str, _)| {
            let deadends = deadends_in(map, value, rules)?;
            Ok(Part::whole(
                map.cursor.range_of(value).start,
                SetName::new(key.as_bytes()),
                deadends,
            ))
        };
        map.members().map(part).collect()
    }

    fn whole(at: usize, name: Option<SetName>, deadends: Option<Vec<u32>>) -> Part {
        let is_empty_list = name.is_none() && deadends.as_ref().is_some_and(Vec::is_empty);
        Part {
            at,
            name,
            deadends,
            start: None,
            is_whole: true,
            found: Columns::NONE,
            is_empty_list,
        }
    }

    fn in_object(
        object: &Object<'_>,
        keys: &SetKeys,
        array: &mut ReadArray,
        rules: &Rules<'_>,
    ) -> Result<Part, Error> {
        let value = object.unique_value(keys.deadends)?;
        let deadends = match array.take(object, value) {
            Some(codes) => Some(codes),
            None => deadends_in(object, value, rules)?,
        };
        let start = match keys.start.map(|key| object.unique_value(key)).transpose()? {
            Some(value) => {
                CellSyntax::Json.start(value, rules, || object.cursor.within(value).here())?
            }
            None => None,
        };
        let name = keys.name.map(|key| object.unique_value(key)).transpose()?;
        if name.is_none() && !keys.is_whole && rules.reads_sets {
            return Err(object.error(match keys.deadends.name {
                Rank::OtherRole => Kind::NoKey("deadends".to_owned()),
                _ => Kind::NoSetKey,
            }));
        }
        let is_given = |key: Option<Pick>| key.is_some_and(|key| key.name.is_given());
        let found = Columns {
            column: keys.deadends.name.is_given(),
            set_column: is_given(keys.name),
            start_column: is_given(keys.start),
        };
        let name = name.and_then(|name| CellSyntax::Json.name(name));
        Ok(Part {
            at: object.cursor.at,
            name,
            deadends,
            start,
            is_whole: keys.is_whole,
            found,
            is_empty_list: false,
        })
    }
}

/// Without a colon, a text in braces is a list.
pub fn is_object(text: &[u8]) -> bool {
    text.starts_with(b"{") && text.contains(&b':')
}

/// The codes in a `value` of the object: an array, one code, or a list in a string.
fn deadends_in(
    object: &Object<'_>,
    value: &[u8],
    rules: &Rules<'_>,
) -> Result<Option<Vec<u32>>, Error> {
    let value = object.cursor.within(value);
    match value.rest() {
        array @ [b'[', ..] if !is_blank(array) => whole::list(value, rules).map(Some),
        cell => CellSyntax::Json.deadends(cell, rules, || value.here()),
    }
}
