//! A file of sets that is no CSV: JSON objects, on lines or in arrays, and lists on lines.
//!
//! Each object is read by its own keys, so neither their order nor their framing makes a difference. The
//! fast path finds the members with the scanner of records, and leaves any error to the real parser.

use super::part::Part;
use crate::cli::input::batch::{Batch, Items, Span, Text};
use crate::cli::input::boundary::Boundary;
use crate::cli::input::columns::Noun;
use crate::cli::input::json::{
    Frames, KeyCache, Object, Scanner, Values, first_brace, opens_a_record,
};
use crate::cli::input::limits::{LONG_RECORD, MAX_RECORD};
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::reader::Parser;
use crate::cli::input::report::{Error, Kind, Notes};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Unit};

/// What one block of the file holds.
#[derive(Default)]
pub struct SetBatch {
    /// The rows with one code that took the fast path.
    pub rows: Batch,
    /// The names that those rows are read by.
    pub found_in_rows: NamesFound,
    /// All else, each with the number of those rows that come before it.
    pub parts: Vec<(usize, Part)>,
}

#[derive(Clone, Default, PartialEq)]
pub struct SetParser {
    frames: Frames,
    is_past_first: bool,
    keys: KeyCache,
}

impl Parser for SetParser {
    type Batch = SetBatch;

    fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        batch: &mut SetBatch,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<()> {
        loop {
            self.find_next(cursor)?;
            if !self.take_all_plain(cursor, batch, rules) {
                let begin = *cursor;
                let Some(text) = self.frames.next(cursor)? else {
                    return Ok(());
                };
                // Two reads may have shared an object, so that the fast path has seen only a part.
                let is_long_object = text.len() >= LONG_RECORD && !self.frames.is_by_lines();
                let text = begin.within(text);
                if !is_long_object || self.take_plain(&text, batch, rules).is_none() {
                    // If more text is needed, the object is read again.
                    let end = std::mem::replace(cursor, begin);
                    self.take_slowly(text, end, batch, rules, notes)?;
                    *cursor = end;
                }
            }
            self.is_past_first = true;
            cursor.context.is_mid_line = true;
        }
    }

    fn unit(&self) -> Unit {
        Unit::HeldCase
    }

    fn boundary(&self, ahead: &[u8]) -> Boundary {
        Boundary::of_objects(self.frames.is_in_array(), ahead)
    }

    fn fork(&self) -> Option<SetParser> {
        Some(self.clone())
    }

    fn is_in_same_state(&self, other: &SetParser) -> bool {
        self == other
    }
}

impl SetParser {
    /// Adds objects for as long as nothing is wrong with them, and tells whether it has added any.
    #[inline(always)]
    fn take_all_plain(
        &mut self,
        cursor: &mut Cursor<'_>,
        batch: &mut SetBatch,
        rules: &Rules<'_>,
    ) -> bool {
        let begin = cursor.at;
        if !self.frames.is_by_lines() && !self.frames.is_in_object() {
            while let Some(end) = self.take_plain(cursor, batch, rules) {
                cursor.at = end;
            }
        }
        cursor.at > begin
    }

    /// Adds what the real parser makes of the `text` of an object or a list, after which the cursor `end` stands.
    fn take_slowly(
        &self,
        text: Cursor<'_>,
        end: Cursor<'_>,
        batch: &mut SetBatch,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<()> {
        match read_part(text, rules, notes) {
            Ok(part) => batch.push(part),
            Err(error) if self.is_past_first || self.frames.is_in_array() => {
                return Err(error.into());
            }
            Err(error) => read_map(text, end, rules)?
                .ok_or(error)?
                .into_iter()
                .for_each(|part| batch.push(part)),
        }
        batch.rows.slow_records += 1;
        Ok(())
    }

    /// Adds the next object if nothing is wrong with it, and gives the offset where it ends.
    #[inline(always)]
    fn take_plain(
        &mut self,
        cursor: &Cursor<'_>,
        batch: &mut SetBatch,
        rules: &Rules<'_>,
    ) -> Option<usize> {
        let mut scanner = Scanner::after_gap(cursor)?;
        let begin = scanner.at;
        let values = self.keys.scan(&mut scanner, cursor, None, rules)?;
        let is_named_row = !values.is_whole_set && values.set != Span::default();
        match rules.parse_maybe_quoted(values.codes.of(cursor.bytes)) {
            Some(index) if is_named_row => batch.push_row(index, values),
            _ => batch.push(Part::of_object(&cursor.moved_to(begin), values, rules).ok()?),
        }
        Some(scanner.at)
    }

    /// Moves to the next object or list, over the brackets of any array, and chooses how it ends.
    fn find_next(&mut self, cursor: &mut Cursor<'_>) -> Step<()> {
        while !self.frames.is_in_object() {
            self.frames = match (cursor.skip_blanks()?, self.frames.is_in_array()) {
                (Some(b']'), true) => Frames::spread(),
                (_, true) | (None, _) => break,
                (Some(b'['), _) if first_brace(cursor.limited_to(MAX_RECORD))?.is_some() => {
                    Frames::in_array()
                }
                (Some(b'{'), _) if opens_a_record(*cursor)? => {
                    self.frames = Frames::spread();
                    break;
                }
                _ if cursor.context.is_mid_line => {
                    return Err(cursor.error_about(cursor.line()?, Kind::NotAnObject).into());
                }
                _ => {
                    self.frames = Frames::lines();
                    break;
                }
            };
            cursor.at += 1;
        }
        Ok(())
    }
}

/// Reads all of `text`, which is an object or a list.
fn read_part(text: Cursor<'_>, rules: &Rules<'_>, notes: &mut Notes) -> Result<Part, Error> {
    // Without a colon, a text in braces is a list.
    if !(text.rest().starts_with(b"{") && text.rest().contains(&b':')) {
        return Part::of_list(text, rules, notes);
    }
    let object = Object::parse(text)?;
    let part = Part::of_object(&text, object.values(None, rules)?, rules);
    part.map_err(|error| error.suggest_start(|| object.may_hold_start(rules)))
}

/// The sets of an object such as `{"front": ["0001"], "back": []}`, if nothing comes after its `end`.
fn read_map(text: Cursor<'_>, mut end: Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Vec<Part>>> {
    match Object::parse(text).ok().filter(|object| is_map_of_sets(object, rules)) {
        Some(map) if end.skip_blanks()?.is_none() => Ok(Some(Part::all_in_map(&map, rules)?)),
        _ => Ok(None),
    }
}

/// Whether the keys are the names of sets. With a known name among them, they are more likely the
/// columns of a table.
fn is_map_of_sets(object: &Object<'_>, rules: &Rules<'_>) -> bool {
    object.members().all(|(key, value)| {
        let meaning = rules.meaning(key.as_bytes());
        let is_plural =
            meaning.noun != Noun::Ignored && matches!(&*meaning.plain, "sets" | "names");
        // As one set, `{"data": [{"set": "a", ...}, {"set": "b", ...}]}` would join them all.
        let is_list = value.starts_with(b"[") && !value.contains(&b'{');
        !meaning.is_known() && !is_plural && is_list
    })
}

impl SetBatch {
    fn push(&mut self, part: Part) {
        self.parts.push((self.rows.count(), part));
    }

    #[inline(always)]
    fn push_row(&mut self, index: u32, Values { set, start, found, .. }: Values) {
        self.found_in_rows = self.found_in_rows | found;
        let rows = &mut self.rows;
        if start != Span::default() {
            rows.starts.resize(rows.indices.len(), Span::default());
            rows.starts.push(start);
        }
        rows.indices.push(index);
        rows.sets.push(set);
    }
}

/// Any error ends the reading of sets, so a batch holds none.
impl Items for SetBatch {
    fn keeping_errors(_: usize) -> SetBatch {
        SetBatch::default()
    }

    fn clear(&mut self) {
        self.rows.clear();
        self.found_in_rows = NamesFound::NONE;
        self.parts.clear();
    }

    fn count(&self) -> usize {
        self.rows.count() + self.parts.len()
    }

    fn has_dropped_errors(&self) -> bool {
        false
    }

    fn error_lines(&mut self) -> impl Iterator<Item = &mut u64> {
        std::iter::empty()
    }

    fn line(&self, _: usize, _: &mut Text<'_>) -> Option<u64> {
        None
    }
}
