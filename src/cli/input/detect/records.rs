//! Whether a text is JSON records, or else one object around a list.
//!
//! `{"code": "0201"}` is a record, but `{"codes": ["0201"]}` is an object around a list.

use super::broken;
use super::form::{Form, ListParser};
use super::lone::LoneObject;
use crate::cli::input::batch::RecordKind;
use crate::cli::input::json::{Frames, Object, RecordParser, first_brace, model_of};
use crate::cli::input::limits::{MAX_OPENING, MAX_RECORD};
use crate::cli::input::lone::Holder;
use crate::cli::input::names_found::{NamesFound, ReadBy};
use crate::cli::input::rules::{Origin, Role, Rules, Subject};
use crate::cli::input::text::{Cursor, Step, Stop, Syntax, Token};

/// The form of the JSON at the cursor, if that is what it is. The first object must begin where `top` can
/// see, and may end where only `whole` can.
pub fn recognise<'a>(top: Cursor<'a>, whole: Cursor<'a>, rules: &Rules<'_>) -> Step<Option<Form>> {
    let Some((begin, is_array)) = first_brace(top)? else {
        return Ok(None);
    };
    let [top, begin] = [top, begin].map(|cursor| cursor.as_far_as(whole));
    let mut ahead = begin;
    let text = object_text(&mut ahead)?;
    let Some(first) = text.and_then(|text| Object::parse(begin.within(text)).ok()) else {
        let frames = broken::frames_of_records(begin, text, is_array, rules)?;
        if let Some(frames) = frames {
            return Ok(Some(form(frames, rules)));
        }
        return LoneObject::at(top, whole, rules)?.map(|object| object.form(rules)).transpose();
    };
    // This waits for more text, which can stall a script, so it is asked only where it decides.
    let mut is_followed = || Step::Ok(ahead.solid_token(Syntax::Program)? == Token::Open('}'));
    let form = match LoneObject::at(top, whole, rules)? {
        Some(object) => {
            let may_be_a_record =
                matches!(object.holder, Holder::Found(_)) || is_row_of_a_set(&first, rules);
            match may_be_a_record && is_followed()? {
                true => form_by_first(&first, top, rules)?,
                false => object.form(rules)?,
            }
        }
        None if rules.subject == Subject::OneLock && !is_array && !is_followed()? => {
            form_of_only(&first, top, rules)?
        }
        None => form_by_first(&first, top, rules)?,
    };
    Ok(Some(form))
}

/// The form of the `only` record of one lock, which reads as it would in a file of sets.
fn form_of_only(only: &Object<'_>, top: Cursor<'_>, rules: &Rules<'_>) -> Step<Form> {
    let form = form_by_first(only, top, rules)?;
    match only.values(None, &Rules { subject: Subject::Sets, ..*rules }) {
        Err(error) if error.is_about_layout() => Err(error.into()),
        values => Ok(Form { is_whole_set: values.is_ok_and(|values| values.is_whole_set), ..form }),
    }
}

/// Whether it is a row of a set among the deadends of one lock. Each such row may have a list.
fn is_row_of_a_set(first: &Object<'_>, rules: &Rules<'_>) -> bool {
    rules.subject == Subject::OneLock
        && first.pick(None, rules).is_ok_and(|picks| !picks.is_whole_set())
}

/// The form of records whose keys are not known yet. The parser will check the names that were given.
fn form(frames: Frames, rules: &Rules<'_>) -> Form {
    Form {
        records: RecordKind::Objects,
        found: NamesFound { codes: ReadBy::PRESUMED, sets: ReadBy::PRESUMED, start: false },
        has_sets: rules.reads_sets(),
        ..Form::new(ListParser::Records(RecordParser::new(frames)))
    }
}

/// The form of the records from `top` on, whose `first` is sound.
fn form_by_first(first: &Object<'_>, top: Cursor<'_>, rules: &Rules<'_>) -> Step<Form> {
    let form = form(Frames::default(), rules);
    let error = match model_of(first, rules) {
        Ok(model) => {
            return Ok(Form {
                found: model.found,
                may_hold_start: first.may_hold_start(rules),
                ..form
            });
        }
        Err(error) => error,
    };
    // A bad target spoils only its own answer. In a conversation, the next may come only after that.
    let is_only_its_own = rules.role() == Role::Targets
        && !error.is_about_layout()
        && (rules.origin == Origin::Conversation || has_a_fit_record(top, rules)?);
    if is_only_its_own { Ok(form) } else { Err(error.into()) }
}

/// Whether one of the records that begin within the limit can pick the keys.
fn has_a_fit_record(top: Cursor<'_>, rules: &Rules<'_>) -> Step<bool> {
    let mut ahead = top.limited_to(MAX_OPENING + MAX_RECORD);
    let mut frames = Frames::default();
    while ahead.at - top.at < MAX_OPENING {
        let record = match frames.next(&mut ahead) {
            Ok(Some(text)) => Object::parse(ahead.within(text)),
            Err(Stop::More) => return Err(Stop::More),
            Ok(None) | Err(Stop::Failed(_)) => break,
        };
        if record.is_ok_and(|record| model_of(&record, rules).is_ok()) {
            return Ok(true);
        }
        // The next error then has fewer lines to count.
        ahead.count_to(ahead.at);
    }
    Ok(false)
}

/// Moves over the object at the cursor, if its brackets close within the limit for a record.
fn object_text<'a>(cursor: &mut Cursor<'a>) -> Step<Option<&'a [u8]>> {
    match Frames::default().next(cursor) {
        Ok(text) => Ok(text.filter(|text| text.len() <= MAX_RECORD)),
        Err(Stop::More) if cursor.rest().len() <= MAX_RECORD => Err(Stop::More),
        Err(_) => Ok(None),
    }
}
