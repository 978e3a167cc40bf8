//! JSON objects with a code each, as JSON Lines or in an array.
//!
//! Records go the quick way through `plain` for as long as nothing about them is unusual. The one
//! that stops it goes through the real parser, and then it is tried again.

use std::ops::Range;

use super::plain::Scanner;
use super::{Frames, Object};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::limits::MAX_RECORD;
use crate::cli::input::report::{Error, Kind, Remark};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Stop};

#[derive(Clone, PartialEq)]
pub struct RecordParser {
    frames: Frames,
    code_key: String,
    /// The key that names each record's set, if those are read.
    set_key: Option<String>,
}

/// What a good record holds.
struct Values {
    index: u32,
    /// Where the name of its set lies in the text.
    set: Range<usize>,
}

impl RecordParser {
    pub fn new(frames: Frames, code_key: &str, set_key: Option<&str>) -> RecordParser {
        RecordParser { frames, code_key: code_key.to_owned(), set_key: set_key.map(str::to_owned) }
    }

    /// Reads until the text ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        loop {
            if self.frames.is_between_objects() && !cursor.context.is_in_comment {
                let may_have_start = sink.notes.has(&Remark::UnreadStart);
                while let Some(end) = self.take_plain(cursor, may_have_start, sink) {
                    cursor.at = end;
                }
            }
            let Some(text) = self.next_record(cursor)? else {
                return Ok(());
            };
            let values = self.parse(cursor.within(text), sink)?;
            let record = cursor.range_of(text);
            if values.is_err() {
                // The next error then has fewer lines to count.
                cursor.count_to(record.start);
            }
            let spans_lines = memchr::memchr2(b'\n', b'\r', text).is_some();
            self.add(values, record, spans_lines, cursor.bytes, sink);
        }
    }

    /// Adds the next record if it is plain, and gives the offset where it ends.
    #[inline(always)]
    fn take_plain(
        &self,
        cursor: &Cursor<'_>,
        may_have_start: bool,
        sink: &mut Sink<'_>,
    ) -> Option<usize> {
        let text = cursor.bytes;
        let rules = sink.rules;
        let is_gap = |byte: &u8| matches!(byte, b'\n' | b'\r' | b',' | b' ' | b'\t');
        let start = cursor.at + cursor.rest().iter().position(|byte| !is_gap(byte))?;

        let mut code = None;
        let mut set = None;
        let mut scanner = Scanner::new(text, start);
        scanner.object(|key, value| {
            let is_repeat = key == self.code_key.as_bytes()
                && code.replace(value.clone()).is_some()
                || self.is_set_key(key) && set.replace(value).is_some();
            let needs_a_message =
                rules.appends(key) || !may_have_start && self.is_unread_start(key);
            (!is_repeat && !needs_a_message).then_some(())
        })?;
        let Scanner { at: end, spans_lines, .. } = scanner;

        let is_framed = match self.frames.is_by_lines() {
            true => !spans_lines && matches!(text.get(end), Some(b'\n' | b'\r')),
            false => true,
        };
        if !is_framed || end - start > MAX_RECORD {
            return None;
        }
        let index = rules.parse_maybe_quoted(&text[code?])?;
        let set = match self.set_key {
            Some(_) => set.filter(|set| &text[set.clone()] != b"null")?,
            None => 0..0,
        };
        self.add(Ok(Values { index, set }), start..end, spans_lines, text, sink);
        Some(end)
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

    /// Parses the record that is all of `cursor`. Only a key that is to be appended ends the reading.
    fn parse(&self, cursor: Cursor<'_>, sink: &mut Sink<'_>) -> Step<Result<Values, Error>> {
        let object = match Object::parse(cursor) {
            Ok(object) => object,
            Err(error) => return Ok(Err(error)),
        };
        object.expect_none_of(sink.rules.appended)?;
        if object.keys().any(|key| self.is_unread_start(key.as_bytes())) {
            sink.note(Remark::UnreadStart, &cursor);
        }
        Ok(self.values_in(&object, sink.rules))
    }

    fn values_in(&self, object: &Object<'_>, rules: &Rules<'_>) -> Result<Values, Error> {
        let index = object.code(object.require(&self.code_key)?, rules)?;
        let set = match &self.set_key {
            Some(key) => object.cursor.range_of(object.require(key)?),
            None => 0..0,
        };
        Ok(Values { index, set })
    }

    #[inline(always)]
    fn add(
        &self,
        values: Result<Values, Error>,
        record: Range<usize>,
        spans_lines: bool,
        text: &[u8],
        sink: &mut Sink<'_>,
    ) {
        let batch = &mut *sink.batch;
        if self.set_key.is_some() {
            batch.sets.push(Span::new(values.as_ref().map_or(0..0, |values| values.set.clone())));
        }
        if sink.rules.keeps_records() {
            // The new key takes the place of the closing brace, and of any spaces before that.
            let ends_loosely = matches!(text[record.clone()], [.., b' ' | b'\t', _]);
            batch.has_odd_records |= spans_lines || ends_loosely;
            batch.records.push(Record::new(record));
        }
        batch.push(values.map(|values| values.index));
    }

    #[inline(always)]
    fn is_set_key(&self, key: &[u8]) -> bool {
        self.set_key.as_ref().is_some_and(|set_key| key == set_key.as_bytes())
    }

    #[inline(always)]
    fn is_unread_start(&self, key: &[u8]) -> bool {
        key.eq_ignore_ascii_case(b"start")
            && key != self.code_key.as_bytes()
            && !self.is_set_key(key)
    }
}
