//! JSON objects with a code each, as JSON Lines or in an array.

use super::batch::{Batch, Layout, Record};
use super::form::{Form, Opening};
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
pub fn recognise<'a>(top: Cursor<'a>, rules: &Rules<'_>) -> Step<Option<Form<'a>>> {
    let mut ahead = top;
    let is_array = ahead.skip_blanks()? == Some(b'[');
    ahead.at += usize::from(is_array);
    if ahead.skip_blanks()? != Some(b'{') {
        return Ok(None);
    }
    let text = match Objects::default().next(&mut ahead) {
        Ok(Some(text)) if text.len() <= MAX_RECORD => text,
        Err(Stop::More) if ahead.rest().len() <= MAX_RECORD => return Err(Stop::More),
        _ => return Ok(None),
    };
    let Ok(first) = Object::parse(ahead.within(text)) else {
        return Ok(None);
    };

    let keys = || first.members().map(|(key, _)| key.as_bytes());
    let picked = rules
        .pick(keys())
        .map(|picked| picked.and_then(|(name, at)| Some((name, first.members().nth(at)?))));
    let picked = match picked {
        Ok(Some((_, (_, [b'[' | b'{', ..])))) => return Ok(None),
        Ok(Some((name, (key, _)))) if name <= Name::Wanted => Ok(Some((name, key))),
        // A lone object with a list in it is that list.
        _ if !matches!(source::recognise(first.cursor, rules), Ok(None))
            && is_alone(ahead)?
            && !(is_array && matches!(picked, Ok(Some((Name::Codes, _))))) =>
        {
            return Ok(None);
        }
        picked => picked.map(|picked| picked.map(|(name, (key, _))| (name, key))),
    };
    let picked = picked.and_then(|picked| picked.ok_or_else(|| rules.no_column()));
    let (name, key) = picked.map_err(|kind| top.error_about(text, kind))?;
    first.expect_none_of(rules.appended)?;

    let records = Records { objects: Objects::default(), key: key.to_owned() };
    let mut opening = Opening { layout: Layout::Objects, ..Opening::new(Parser::Records(records)) };
    if rules.role == Role::Targets
        && name != Name::OtherRole
        && keys().any(|key| key == b"deadends")
    {
        opening.notes.add(Remark::CasesAsTargets, || top.place(first.cursor.at));
    }
    Ok(Some((opening.named(name, &first.cursor), top)))
}

fn is_alone(mut after: Cursor<'_>) -> Step<bool> {
    Ok(after.solid_token(Syntax::Source)? != Token::Open('}'))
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
