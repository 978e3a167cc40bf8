//! A text that opens with a brace, but not with a JSON object. It may be records whose first is
//! broken, by `NaN` say. It may also be source code, or a list in lax JSON, which is read as such.

use crate::cli::input::json::{self, Frames, opens_a_record};
use crate::cli::input::limits::{MAX_RECORD, WINDOW};
use crate::cli::input::pasted::best_list;
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step};

/// How to cut the text into records, if that is what it is.
///
/// The cursor stands at the brace, and `closed` is the text up to the one that closes it, if any does.
pub fn frames_of_records(
    begin: Cursor<'_>,
    closed: Option<&[u8]>,
    is_array: bool,
    rules: &Rules<'_>,
) -> Step<Option<Frames>> {
    let first = closed.map_or(begin.limited_to(MAX_RECORD), |text| begin.within(text));
    if !opens_a_record(first)? {
        return Ok(None);
    }
    if closed.is_none() && first.rest().len() == MAX_RECORD && json::is_sound_so_far(first.rest()) {
        // A list has no limit. Any other object is a record, and the parser will say that it is too long.
        let opening = best_list(begin.limited_to(WINDOW), false, rules);
        let is_a_list =
            opening.is_ok_and(|list| list.is_some_and(|found| found.list.closer.is_some()));
        return Ok((!is_a_list).then(Frames::default));
    }
    let list = best_list(first, false, rules).ok().flatten();
    let has_brackets = list.as_ref().is_some_and(|found| found.list.closer.is_some());
    let is_that_list = list.is_some_and(|found| match opens_with_key(first) {
        true => has_brackets && found.name.is_asked_for(),
        // Source code is laid out in this way too, so only a value of the object's own is a record's.
        false => has_brackets || closed.is_none() || found.list.depth() > 1,
    });
    if is_that_list {
        return Ok(None);
    }

    // A first line that has lost a bracket or a quote must not spoil the others.
    if !is_array && is_above_a_record(first)? {
        return Ok(Some(Frames::lines()));
    }
    // Written back as a list, even a lone record would lose its other keys.
    let is_a_record = rules.keeps_records() && !has_brackets
        || closed.is_some() && opens_a_record(begin.moved_to(first.bytes.len()))?;
    Ok(is_a_record.then(Frames::default))
}

/// Whether the first key stands on the line of the brace, as it does in JSON Lines.
fn opens_with_key(object: Cursor<'_>) -> bool {
    object.rest()[1..].iter().find(|&&byte| byte != b' ') == Some(&b'"')
}

/// Whether a record begins the next line, and is no element of an array that this line opens.
fn is_above_a_record(mut ahead: Cursor<'_>) -> Step<bool> {
    let opens_an_array = ahead.line()?.trim_ascii_end().ends_with(b"[");
    ahead.pass_line()?;
    ahead.pass_blank_lines()?;
    Ok(!opens_an_array && ahead.rest().starts_with(b"{") && opens_a_record(ahead)?)
}
