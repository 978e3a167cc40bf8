//! The deadends of one case or set, whose text is in memory as a whole.

use super::batch::{Batch, Items, Sink};
use super::detect;
use super::json::Object;
use super::problem::Set;
use super::report::{Error, Kind, Notes, Remark};
use super::rules::Rules;
use super::text::{Cursor, Stop};
use super::words::{is_one_number, regular_array};
use crate::Code;

/// The codes of the list, in any form, that is all of `cursor`.
pub fn list(mut cursor: Cursor<'_>, rules: &Rules<'_>) -> Result<Vec<u32>, Error> {
    if let Some(codes) = regular_array(cursor.rest(), rules) {
        return Ok(codes);
    }
    let rules = &Rules::bare(rules.wheels, rules.pad);
    let mut batch = Batch::keeping_errors(1);
    let outcome = detect::list(&mut cursor, rules).and_then(|mut form| {
        let notes = &mut form.notes;
        form.parser.read(&mut cursor, &mut Sink { rules, batch: &mut batch, notes })
    });
    // A bad code comes before whatever ended the list.
    let codes = batch.into_codes()?;
    match outcome {
        Ok(()) => Ok(codes),
        Err(Stop::Failed(error)) => Err(*error),
        Err(Stop::More) => unreachable!("the cursor has the whole text"),
    }
}

/// The codes of the list in a spreadsheet's cell, such as `0001, 0009`. Its errors have no place.
pub fn list_in_cell(cell: &[u8], rules: &Rules<'_>) -> Result<Vec<u32>, Error> {
    let cursor = Cursor::unplaced(cell);
    if matches!(cell, b"[]" | b"{}") {
        return Ok(Vec::new());
    }
    if is_one_number(cursor, rules) {
        return Err(cursor.error_about(cell, Kind::Number));
    }
    match list(cursor, rules)? {
        codes if codes.is_empty() => Err(cursor.error_about(cell, Kind::NotOneCode)),
        codes => Ok(codes),
    }
}

/// The set in the JSON object that is all of `cursor`, which has `deadends` and perhaps its own
/// `start`. `more` takes whatever else is wanted from the object.
pub fn object<T>(
    cursor: Cursor<'_>,
    start: Code,
    rules: &Rules<'_>,
    notes: &mut Notes,
    more: impl Fn(&Object<'_>) -> Result<T, Error>,
) -> Result<(Set, T), Error> {
    let mut finish = |object: &Object<'_>, deadends| {
        let given = object.given_key(rules.start_column.as_slice());
        let own_start = object.get(given.unwrap_or("start"))?;
        // The keys of a case are exact, but one that is nearly `start` should not pass in silence.
        if own_start.is_none()
            && object.keys().any(|key| key != "start" && rules.is_unread_start_key(key.as_bytes()))
        {
            notes.add(Remark::UnreadStart, || cursor.here());
        }
        // A spreadsheet's empty cell may have become an empty string.
        let start = match own_start.filter(|&value| given.is_none() || value != b"\"\"") {
            Some(value) => rules.code(object.code(value, rules)?),
            None => start,
        };
        Ok((Set { start, deadends }, more(object)?))
    };
    if let Some(found) = with_regular_deadends(cursor.rest(), rules, &mut finish) {
        return Ok(found);
    }
    let object = Object::parse(cursor)?;
    let deadends = list(cursor.within(deadends_in(&object, rules)?), rules)?;
    finish(&object, deadends)
}

/// The text of the deadends: under the key given with `--column`, or else under `deadends`.
fn deadends_in<'a>(object: &Object<'a>, rules: &Rules<'_>) -> Result<&'a [u8], Error> {
    object.require(object.given_key(rules.columns).unwrap_or("deadends"))
}

/// The quick way through such an object. It gives up on any error, and leaves the message to the
/// slow way.
///
/// The JSON parser would spend most of its time on the deadends. If the first array is regular, the
/// parser gets a 0 in its place, and only has to confirm that this is the value of `deadends`:
///
/// ```text
/// {"deadends": ["0201", "0101"], "target": "0202"}
/// {"deadends": 0, "target": "0202"}
/// ```
fn with_regular_deadends<T>(
    text: &[u8],
    rules: &Rules<'_>,
    finish: impl FnOnce(&Object<'_>, Vec<u32>) -> Result<T, Error>,
) -> Option<T> {
    let open = memchr::memchr(b'[', text)?;
    let close = memchr::memchr(b']', text)?;
    let deadends = regular_array(text.get(open..=close)?, rules)?;

    let shortened = [&text[..open], b"0", &text[close + 1..]].concat();
    let object = Object::parse(Cursor::unplaced(&shortened)).ok()?;
    let value = object.cursor.range_of(deadends_in(&object, rules).ok()?);
    if value != (open..open + 1) {
        return None;
    }
    finish(&object, deadends).ok()
}
