//! A file of sets that is no CSV: JSON objects, on lines or in arrays, and lists on lines.
//!
//! Each object is read on its own, so their order makes no difference. After one that is a row,
//! those with the same keys take the fast path in `shape`.

use super::part::{Part, is_object};
use crate::cli::input::batch::{Batch, Items, Text};
use crate::cli::input::json::{Frames, Object, opens_a_record};
use crate::cli::input::limits::MAX_RECORD;
use crate::cli::input::reader::Parser;
use crate::cli::input::report::{Kind, Notes};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Boundary, Cursor, Step, Stop, Unit};

/// What one block of the file holds.
#[derive(Default)]
pub struct SetBatch {
    /// The rows that took the fast path.
    pub rows: Batch,
    /// All else, each with the number of those rows that come before it.
    pub parts: Vec<(usize, Part)>,
}

#[derive(Clone, Default, PartialEq)]
pub struct SetParser {
    frames: Frames,
    is_past_first: bool,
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
            self.find_next(cursor, rules)?;
            let begin = *cursor;
            let Some(text) = self.frames.next(cursor)? else {
                return Ok(());
            };
            let text = begin.within(text);
            let rows_before = batch.rows.count();
            let is_in_array = self.frames.is_in_array();
            match Part::read(text, is_in_array, rules, notes) {
                Ok((part, shape)) => {
                    batch.parts.push((rows_before, part));
                    if let Some(shape) = shape.filter(|_| !self.frames.is_by_lines()) {
                        shape.take_rows(cursor, rules, &mut batch.rows);
                    }
                }
                Err(error) if self.is_past_first || is_in_array => return Err(error.into()),
                Err(error) => {
                    // If more text is needed, the object is read again.
                    let end = std::mem::replace(cursor, begin);
                    let parts = read_map(text, end, rules)?.ok_or(error)?;
                    batch.parts.extend(parts.into_iter().map(|part| (rows_before, part)));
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

    fn boundary(&self) -> Boundary {
        Boundary::Objects
    }

    fn fork(&self) -> Option<SetParser> {
        Some(self.clone())
    }

    fn is_in_same_state(&self, other: &SetParser) -> bool {
        self == other
    }
}

impl SetParser {
    /// Moves to the next object or list, over the brackets of any array, and chooses how it ends.
    fn find_next(&mut self, cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<()> {
        while !self.frames.is_in_object() {
            self.frames = match (cursor.skip_blanks()?, self.frames.is_in_array()) {
                (Some(b']'), true) => Frames::spread(),
                (_, true) | (None, _) => break,
                (Some(b'['), _) if opens_array_of_sets(*cursor, rules)? => Frames::in_array(),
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

/// Whether the bracket at the cursor opens an array of sets, or of their rows. One that closes on its
/// line and names no set is a list of records instead: `[{"code": "0201"}, {"code": "0101"}]`.
fn opens_array_of_sets(bracket: Cursor<'_>, rules: &Rules<'_>) -> Step<bool> {
    let mut inside = bracket.moved_to(bracket.at + 1).limited_to(MAX_RECORD);
    if inside.skip_blanks()? != Some(b'{') {
        return Ok(false);
    }
    let is_of_a_set = |text: Cursor<'_>| match Object::parse(text) {
        Ok(object) => (rules.pick_in_set(&object.outline(), true))
            .is_ok_and(|keys| keys.is_whole || keys.name.is_some() || !rules.reads_sets),
        Err(_) => is_object(text.rest()),
    };
    // The first object usually settles it, with no need to wait for the end of a long line.
    match Frames::spread().next(&mut inside) {
        Err(Stop::More) => return Err(Stop::More),
        Ok(Some(first)) if !is_of_a_set(inside.within(first)) => {}
        _ => return Ok(true),
    }
    let mut line = bracket.within(bracket.line()?);
    let mut frames = Frames::default();
    loop {
        match frames.next(&mut line) {
            Ok(Some(text)) if !is_of_a_set(line.within(text)) => line.count_to(line.at),
            Ok(None) => return Ok(false),
            _ => return Ok(true),
        };
    }
}

/// The sets of an object such as `{"front": ["0001"], "back": []}`, if nothing comes after its `end`.
fn read_map(text: Cursor<'_>, mut end: Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Vec<Part>>> {
    let is_map =
        |object: &Object<'_>| rules.reads_sets && rules.are_names_of_sets(&object.outline());
    match Object::parse(text).ok().filter(is_map) {
        // As one set, `{"data": [{"set": "a", ...}, {"set": "b", ...}]}` would join them all.
        Some(map) if map.members().any(|(_, array)| array.contains(&b'{')) => {
            Err(text.error_about(text.rest(), Kind::NoCodeInObject).into())
        }
        Some(map) if end.skip_blanks()?.is_none() => Ok(Some(Part::all_in_map(&map, rules)?)),
        _ => Ok(None),
    }
}

/// Any error ends the reading of sets, so a batch holds none.
impl Items for SetBatch {
    fn keeping_errors(_: usize) -> SetBatch {
        SetBatch::default()
    }

    fn clear(&mut self) {
        self.rows.clear();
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
