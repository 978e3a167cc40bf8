//! JSON objects with a code each, as JSON Lines or in an array.

use super::batch::{Batch, Layout, Record};
use super::form::Form;
use super::{Parser, source};
use crate::cli::input::MAX_RECORD;
use crate::cli::input::cursor::{Cursor, Step, Stop};
use crate::cli::input::error::Kind;
use crate::cli::input::json::{Object, Objects};
use crate::cli::input::note::Remark;
use crate::cli::input::rules::{Name, Role, Rules};
use crate::cli::input::tokens::{Syntax, Token};

pub struct Records {
    objects: Objects,
    key: String,
}

/// Picks the key by the first object, if the text is records rather than an object around a list.
pub fn recognise(top: Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Form>> {
    let mut ahead = top;
    let is_array = ahead.skip_blanks()? == Some(b'[');
    ahead.at += usize::from(is_array);
    let Some(first) = first_object(&mut ahead)? else {
        return Ok(None);
    };
    let members: Vec<_> = first.members().collect();
    let picked = rules.pick(members.iter().map(|(key, _)| key.as_bytes()));
    let is_a_record = match picked {
        Ok(Some((_, at))) if matches!(members[at].1, [b'[' | b'{', ..]) => false,
        Ok(Some((name, _))) if name <= Name::Wanted || name == Name::Codes && is_array => true,
        // A lone object with a list in it, such as `{"code": 200, "data": [...]}`, is that list.
        _ => {
            matches!(source::recognise(first.cursor, false, rules), Ok(None))
                || ahead.solid_token(Syntax::Source)? == Token::Open('}')
        }
    };
    if !is_a_record {
        return Ok(None);
    }
    let has_numbers = members.iter().any(|(_, value)| {
        !matches!(value, [b'[' | b'{', ..]) && value.iter().any(u8::is_ascii_digit)
    });
    let no_key = || if has_numbers { rules.no_column() } else { Kind::NoCodeInObject };
    let picked = picked.and_then(|picked| picked.ok_or_else(no_key));
    let (name, at) = picked.map_err(|kind| top.error_about(first.cursor.rest(), kind))?;
    first.expect_none_of(rules.appended)?;

    let records = Records { objects: Objects::default(), key: members[at].0.to_owned() };
    let mut form = Form::named(Parser::Records(records), Layout::Objects, name, &first.cursor);
    if rules.role == Role::Targets
        && name != Name::OtherRole
        && members.iter().any(|&(key, _)| key == "deadends")
    {
        form.notes.add(Remark::CasesAsTargets, &first.cursor);
    }
    Ok(Some(form))
}

/// Moves over the object that comes next, if that is JSON and no longer than a record.
fn first_object<'a>(cursor: &mut Cursor<'a>) -> Step<Option<Object<'a>>> {
    if cursor.skip_blanks()? != Some(b'{') {
        return Ok(None);
    }
    match Objects::default().next(cursor) {
        Ok(Some(text)) if text.len() <= MAX_RECORD => Ok(Object::parse(cursor.within(text)).ok()),
        Err(Stop::More) if cursor.rest().len() <= MAX_RECORD => Err(Stop::More),
        _ => Ok(None),
    }
}

impl Records {
    /// Adds to `batch` until the text ends.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        batch: &mut Batch,
    ) -> Step<()> {
        loop {
            let text = match self.objects.next(cursor) {
                Ok(None) => return Ok(()),
                Ok(Some(text)) if text.len() <= MAX_RECORD => text,
                Ok(Some(text)) => return Err(cursor.within(text).error(Kind::LongRecord).into()),
                Err(Stop::More) if cursor.rest().len() > MAX_RECORD => {
                    return Err(cursor.error(Kind::LongRecord).into());
                }
                Err(stop) => return Err(stop),
            };
            let object = Object::parse(cursor.within(text));
            if let Ok(object) = &object {
                object.expect_none_of(rules.appended)?;
            }
            batch.push(object.and_then(|object| object.code(object.require(&self.key)?, rules)));
            if !rules.appended.is_empty() {
                batch.records.push(Record::new(cursor.range_of(text)));
            }
        }
    }
}
