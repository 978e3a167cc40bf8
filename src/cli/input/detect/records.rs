//! Whether a text is JSON records, and which of their keys holds the codes.
//!
//! `{"code": "0201"}` is a record, but `{"codes": ["0201"]}` is an object around a list.

use super::form::{Form, ListParser};
use super::{broken, embedded};
use crate::cli::input::batch::RecordKind;
use crate::cli::input::json::{Frames, Object, RecordParser};
use crate::cli::input::limits::{MAX_OPENING, MAX_RECORD};
use crate::cli::input::report::{Kind, Remark};
use crate::cli::input::rules::{Name, Pick, Role, Rules};
use crate::cli::input::text::{Cursor, Step, Stop, Syntax, Token};

/// The form of the records at the cursor, if that is what they are. The first one picks the key.
/// It must begin where `top` can see, and may end where only `whole` can.
pub fn recognise<'a>(top: Cursor<'a>, whole: Cursor<'a>, rules: &Rules<'_>) -> Step<Option<Form>> {
    let mut begin = top;
    let is_array = begin.skip_blanks()? == Some(b'[');
    begin.at += usize::from(is_array);
    if begin.skip_blanks()? != Some(b'{') {
        return Ok(None);
    }
    let [top, begin] = [top, begin].map(|cursor| cursor.as_far_as(whole));
    let mut ahead = begin;
    let text = object_text(&mut ahead)?;
    let Some(first) = text.and_then(|text| Object::parse(begin.within(text)).ok()) else {
        let frames = broken::frames_of_records(begin, text, is_array, rules)?;
        return frames.map(|frames| form_after_broken(top, frames, rules)).transpose();
    };
    let is_a_record = match pick_key(&first, rules) {
        Ok(Some(pick)) if is_nested(member(&first, pick).1) => false,
        Ok(Some(pick)) if pick.name.is_asked_for() || pick.name == Name::Codes && is_array => true,
        // A lone object with a list in it, such as `{"code": 200, "data": [...]}`, is that list.
        _ => {
            matches!(embedded::best_list(first.cursor, false, rules), Ok(None))
                || ahead.solid_token(Syntax::Program)? == Token::Open('}')
        }
    };
    is_a_record.then(|| form_of_records(&first, Frames::default(), rules)).transpose()
}

/// The form of records that are like `model`.
fn form_of_records(model: &Object<'_>, frames: Frames, rules: &Rules<'_>) -> Step<Form> {
    let pick = pick_key(model, rules).and_then(|pick| pick.ok_or_else(|| no_key(model, rules)));
    let about_model = |kind| model.cursor.error_about(model.cursor.rest(), kind);
    let pick = pick.map_err(about_model)?;
    model.expect_none_of(rules.appended)?;

    let sets = rules.pick_sets(model.keys().map(str::as_bytes)).map_err(about_model)?;
    let sets = sets.filter(|sets| sets.position != pick.position);
    let set_key = sets.filter(|_| rules.reads_sets).map(|sets| member(model, sets).0);
    let parser = ListParser::Records(RecordParser::new(frames, member(model, pick).0, set_key));
    let mut form = Form::named(parser, RecordKind::Objects, pick.name, &model.cursor);
    if let Some(sets) = sets {
        form.add_sets(sets, &model.cursor, rules);
    }
    let is_a_case = pick.name != Name::OtherRole && model.keys().any(|key| key == "deadends");
    if rules.role == Role::Targets && is_a_case {
        form.note(Remark::CasesAsTargets, &model.cursor);
    }
    Ok(form)
}

/// The form of records whose first is broken. The parser will report that one like any other, and
/// the first sound one picks the key.
fn form_after_broken(top: Cursor<'_>, frames: Frames, rules: &Rules<'_>) -> Step<Form> {
    let mut ahead = top.limited_to(MAX_OPENING);
    let mut later = frames.clone();
    loop {
        match later.next(&mut ahead) {
            Ok(Some(text)) => {
                if let Ok(model) = Object::parse(ahead.within(text))
                    && let Ok(form) = form_of_records(&model, frames.clone(), rules)
                {
                    return Ok(form);
                }
            }
            Err(Stop::More) => return Err(Stop::More),
            Ok(None) | Err(Stop::Failed(_)) => break,
        }
    }
    let (key, name) = match (rules.column, rules.role) {
        (Some(given), _) => (given, Name::Column),
        (None, Role::Deadends) => ("deadend", Name::Wanted),
        (None, Role::Targets) => ("target", Name::Wanted),
    };
    let set_key = rules.reads_sets.then(|| rules.set_column.unwrap_or("set"));
    let parser = ListParser::Records(RecordParser::new(frames, key, set_key));
    let mut form = Form::named(parser, RecordKind::Objects, name, &top);
    form.has_sets = rules.reads_sets;
    form.found.set_column = rules.set_column.is_some();
    Ok(form)
}

/// Moves over the object at the cursor, if its brackets close within the limit for a record.
fn object_text<'a>(cursor: &mut Cursor<'a>) -> Step<Option<&'a [u8]>> {
    match Frames::default().next(cursor) {
        Ok(text) => Ok(text.filter(|text| text.len() <= MAX_RECORD)),
        Err(Stop::More) if cursor.rest().len() <= MAX_RECORD => Err(Stop::More),
        Err(_) => Ok(None),
    }
}

fn pick_key(object: &Object<'_>, rules: &Rules<'_>) -> Result<Option<Pick>, Kind> {
    rules.pick(object.keys().map(str::as_bytes))
}

/// The key that was picked, and the text of its value.
fn member<'a>(object: &'a Object<'_>, pick: Pick) -> (&'a str, &'a [u8]) {
    object.members().nth(pick.position).expect("it was picked among these")
}

/// The error for an object with no known key. Only if it has a number can `--column` help.
fn no_key(object: &Object<'_>, rules: &Rules<'_>) -> Kind {
    let is_number = |value: &[u8]| !is_nested(value) && value.iter().any(u8::is_ascii_digit);
    match object.members().any(|(_, value)| is_number(value)) {
        true => rules.no_column(),
        false => Kind::NoCodeInObject,
    }
}

fn is_nested(value: &[u8]) -> bool {
    matches!(value, [b'[' | b'{', ..])
}
