//! The deadends of one case or set, whose text is in memory as a whole.

use bstr::ByteSlice;

use super::batch::{Bad, Batch, Items, Sink};
use super::detect;
use super::report::{Error, Kind, Notes, Place};
use super::rules::Rules;
use super::syntax::CellSyntax;
use super::text::{Cursor, Stop};
use super::words::{is_one_number, regular_list};
use crate::cli::shared::is_blank;

/// The codes of the list, in any form, that is all of `cursor`.
pub fn list(cursor: Cursor<'_>, rules: &Rules<'_>) -> Result<Vec<u32>, Error> {
    list_with_notes(cursor, rules, &mut Notes::default())
}

/// [`list`] for a text that may call for notes.
pub fn list_with_notes(
    mut cursor: Cursor<'_>,
    rules: &Rules<'_>,
    notes: &mut Notes,
) -> Result<Vec<u32>, Error> {
    if let Some(codes) = regular_list(cursor.rest(), rules) {
        return Ok(codes);
    }
    let rules = &rules.of_inner_list();
    let mut batch = Batch::keeping_errors(1);
    let outcome = detect::list(&mut cursor, rules).and_then(|mut form| {
        notes.merge(form.notes);
        form.parser.read(&mut cursor, &mut Sink { rules, batch: &mut batch, notes })
    });
    // A bad code comes before whatever ended the list.
    let codes = batch.into_codes()?;
    outcome.map(|()| codes).map_err(Stop::into_error)
}

/// The codes of a row of a set that has not one code, unless its cell is blank.
pub fn deadends_of_row(
    row: &Bad,
    text: &[u8],
    syntax: CellSyntax,
    rules: &Rules<'_>,
) -> Result<Option<Vec<u32>>, Error> {
    let cell = row.cell.ok_or_else(|| row.error.clone())?.of(text);
    let deadends = deadends_in_cell(cell, syntax, rules, || row.error.place.clone());
    deadends.map_err(|error| match row.error.kind {
        // It knows more of the cause.
        Kind::Backslash(_) => row.error.clone(),
        _ => error,
    })
}

/// The codes in the JSON value that is all of the cursor: an array, one code, or a list in a string.
pub fn deadends_in_value(value: Cursor<'_>, rules: &Rules<'_>) -> Result<Option<Vec<u32>>, Error> {
    match value.rest() {
        array @ [b'[', ..] if !is_blank(array) => list(value, rules).map(Some),
        cell => deadends_in_cell(cell, CellSyntax::Json, rules, || value.here()),
    }
}

fn deadends_in_cell(
    written: &[u8],
    syntax: CellSyntax,
    rules: &Rules<'_>,
    place: impl FnOnce() -> Place,
) -> Result<Option<Vec<u32>>, Error> {
    let content = syntax.content(written);
    let codes = (!is_blank(&content)).then(|| list_in_cell(&content, rules));
    codes.transpose().map_err(|error| match content.iter().any(u8::is_ascii_digit) {
        true => Error { place: place(), ..error },
        // As `none`, `N/A` and `-` are.
        false => {
            place().error(Kind::WordForNoDeadends { is_json: syntax == CellSyntax::Json }, &content)
        }
    })
}

/// The codes of the list in a spreadsheet's cell, such as `0001, 0009`. Its errors have no place.
fn list_in_cell(cell: &[u8], rules: &Rules<'_>) -> Result<Vec<u32>, Error> {
    if let Some(index) = rules.parse_value(cell) {
        return Ok(vec![index]);
    }
    if let Some(codes) = regular_list(cell, rules) {
        return Ok(codes);
    }
    let cursor = rules.cursor_over(cell);
    if matches!(cell, b"[]" | b"{}") {
        return Ok(Vec::new());
    }
    if is_one_number(cursor, rules) || is_one_split_code(cell, rules) {
        return Err(cursor.error_about(cell, Kind::Number));
    }
    match list(cursor, rules)? {
        codes if codes.is_empty() => Err(cursor.error_about(cell, Kind::NotOneCode)),
        codes => Ok(codes),
    }
}

/// Whether a cell is like `02 01` or `0 2 0 1`, of whose parts `--pad` would make several codes. Numbers
/// that have lost their zeros, as in `1,201`, are separated by more than spaces and begin with none.
fn is_one_split_code(cell: &[u8], rules: &Rules<'_>) -> bool {
    let parts = || cell.split(|byte| !byte.is_ascii_digit()).filter(|part| !part.is_empty());
    let has_only_spaces = || cell.chars().all(|mark| mark.is_ascii_digit() || mark.is_whitespace());
    rules.pad
        && !matches!(cell, [b'[' | b'{' | b'(', ..])
        && !cell.contains(&b'.')
        && parts().count() > 1
        && parts().map(<[u8]>::len).sum::<usize>() == rules.wheels
        && (has_only_spaces() || parts().any(|part| matches!(part, [b'0', _, ..])))
}
