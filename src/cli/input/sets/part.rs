//! One JSON object, or one list on a line: a whole set, or a row of one.

use crate::cli::input::batch::Span;
use crate::cli::input::json::{Object, Values};
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::report::{Error, Kind, Notes};
use crate::cli::input::rules::Rules;
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::Cursor;
use crate::cli::input::whole;
use crate::cli::shared::SetName;

pub struct Part {
    /// The offset in the text where it begins.
    pub at: usize,
    pub name: Option<SetName>,
    /// There are none if its value is blank, as `null` is.
    pub deadends: Option<Vec<u32>>,
    pub start: Option<u32>,
    pub is_whole: bool,
    pub found: NamesFound,
    /// It is `[]`, which is also what an export of no rows looks like.
    pub is_empty_list: bool,
}

impl Part {
    /// The list that is all of `text`.
    pub fn of_list(text: Cursor<'_>, rules: &Rules<'_>, notes: &mut Notes) -> Result<Part, Error> {
        let deadends = whole::list_with_notes(text, rules, notes)?;
        Ok(Part::whole(text.at, None, Some(deadends)))
    }

    /// The object at the cursor, which has these `values`.
    pub fn of_object(
        cursor: &Cursor<'_>,
        values: Values,
        rules: &Rules<'_>,
    ) -> Result<Part, Error> {
        let deadends =
            whole::deadends_in_value(cursor.within(values.codes.of(cursor.bytes)), rules)?;
        let start = values.start(cursor, rules)?;
        if values.set == Span::default() && !values.is_whole_set {
            return Err(cursor.error(Kind::NoSetKey));
        }
        Ok(Part {
            at: cursor.at,
            name: CellSyntax::Json.name(values.set.of(cursor.bytes)),
            deadends,
            start,
            is_whole: values.is_whole_set,
            found: values.found,
            is_empty_list: false,
        })
    }

    /// A set for each key of the `map`.
    pub fn all_in_map(map: &Object<'_>, rules: &Rules<'_>) -> Result<Vec<Part>, Error> {
        let part = |(key, value): (&str, _)| {
            let value = map.cursor.within(value);
            let deadends = whole::deadends_in_value(value, rules)?;
            Ok(Part::whole(value.at, SetName::new(key.as_bytes()), deadends))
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
            found: NamesFound::NONE,
            is_empty_list,
        }
    }
}
