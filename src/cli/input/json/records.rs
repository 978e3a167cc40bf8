//! JSON objects with a code each, as JSON Lines or in an array.

use super::{Frames, Object};
use crate::cli::input::batch::{Record, Sink};
use crate::cli::input::limits::MAX_RECORD;
use crate::cli::input::report::{Kind, Remark};
use crate::cli::input::text::{Cursor, Step, Stop};

#[derive(Clone, PartialEq)]
pub struct RecordParser {
    frames: Frames,
    /// The key of the codes.
    key: String,
}

impl RecordParser {
    pub fn new(frames: Frames, key: &str) -> RecordParser {
        RecordParser { frames, key: key.to_owned() }
    }

    /// Reads until the text ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        let rules = sink.rules;
        while let Some(text) = self.next_record(cursor)? {
            let object = Object::parse(cursor.within(text));
            if let Ok(object) = &object {
                object.expect_none_of(rules.appended)?;
                if object.keys().any(|key| self.is_unread_start(key.as_bytes())) {
                    sink.note(Remark::UnreadStart, &object.cursor);
                }
            }
            let code = object.and_then(|object| object.code(object.require(&self.key)?, rules));
            sink.batch.push(code);
            if rules.keeps_records() {
                sink.batch.records.push(Record::new(cursor.range_of(text)));
            }
        }
        Ok(())
    }

    fn is_unread_start(&self, key: &[u8]) -> bool {
        key.eq_ignore_ascii_case(b"start") && key != self.key.as_bytes()
    }

    /// Moves over the next object and gives its text, unless that is longer than the limit.
    fn next_record<'a>(&mut self, cursor: &mut Cursor<'a>) -> Step<Option<&'a [u8]>> {
        match self.frames.next(cursor) {
            Ok(Some(text)) if text.len() > MAX_RECORD => {
                Err(cursor.within(text).error(Kind::LongRecord).into())
            }
            Err(Stop::More) if cursor.rest().len() > MAX_RECORD => {
                Err(cursor.error(Kind::LongRecord).into())
            }
            next => next,
        }
    }
}
