//! JSON objects with a code each, as JSON Lines or in an array.
//!
//! Records take the fast path through `plain` for as long as nothing about them is unusual. The one
//! that stops it goes through the real parser, and then it is tried again.

use std::ops::Range;

use super::plain::Scanner;
use super::{Frames, Keys, Object};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::limits::{MAX_OPENING, MAX_RECORD};
use crate::cli::input::report::{Error, Kind, Remark};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Stop};

#[derive(Clone, PartialEq)]
pub struct RecordParser {
    frames: Frames,
    /// They are picked by the first record that is fit for that.
    keys: Option<Keys>,
    /// The length of the sound records that were not.
    unfit_len: usize,
}

/// What a record holds.
struct Values {
    code: Result<u32, Error>,
    /// Where the name of its set lies in the text.
    set: Range<usize>,
}

impl From<Error> for Values {
    fn from(error: Error) -> Values {
        Values { code: Err(error), set: 0..0 }
    }
}

impl RecordParser {
    pub fn new(frames: Frames) -> RecordParser {
        RecordParser { frames, keys: None, unfit_len: 0 }
    }

    /// Reads until the text ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        loop {
            if let Some(keys) = &self.keys
                && self.frames.is_between_objects()
                && !cursor.context.is_in_comment
            {
                let may_have_start = sink.notes.has(&Remark::UnreadStart);
                while let Some(end) = self.take_plain(keys, cursor, may_have_start, sink) {
                    cursor.at = end;
                }
            }
            let Some(text) = self.next_record(cursor)? else {
                return Ok(());
            };
            let values = self.parse(cursor.within(text), sink)?;
            let record = cursor.range_of(text);
            if values.code.is_err() {
                // The next error then has fewer lines to count.
                cursor.count_to(record.start);
            }
            let spans_lines = memchr::memchr2(b'\n', b'\r', text).is_some();
            add_spans(values.set, record, spans_lines, cursor.bytes, sink);
            sink.batch.push(values.code);
        }
    }

    /// Adds the next record if it is plain, and gives the offset where it ends.
    #[inline(always)]
    fn take_plain(
        &self,
        keys: &Keys,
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
            let is_repeat = key == keys.code.as_bytes() && code.replace(value.clone()).is_some()
                || keys.is_set(key) && set.replace(value).is_some();
            let needs_a_message =
                rules.appends(key) || !may_have_start && keys.is_unread_start(key, rules);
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
        let set = match keys.set {
            Some(_) => set.filter(|set| &text[set.clone()] != b"null")?,
            None => 0..0,
        };
        add_spans(set, start..end, spans_lines, text, sink);
        sink.batch.indices.push(index);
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

    /// Parses the record that is all of `cursor`. An error ends the reading.
    fn parse(&mut self, cursor: Cursor<'_>, sink: &mut Sink<'_>) -> Step<Values> {
        let object = match Object::parse(cursor) {
            Ok(object) => object,
            Err(error) => return Ok(error.into()),
        };
        let keys = match &mut self.keys {
            Some(keys) => keys,
            None => match Keys::pick(&object, sink.rules) {
                Ok(keys) => {
                    keys.remarks.iter().for_each(|remark| sink.note(remark.clone(), &cursor));
                    self.keys.insert(keys)
                }
                Err(error) => return self.pass_unfit(error, &cursor).map(Values::from),
            },
        };
        if object.keys().any(|key| keys.is_unread_start(key.as_bytes(), sink.rules)) {
            sink.note(Remark::UnreadStart, &cursor);
        }
        Ok(values_in(&object, keys, sink.rules).unwrap_or_else(Values::from))
    }

    /// The error of a record that can't pick the keys. The advice in it is given only once.
    fn pass_unfit(&mut self, error: Error, record: &Cursor<'_>) -> Step<Error> {
        if self.unfit_len > MAX_OPENING {
            return Err(record.error(Kind::NoFitRecord).into());
        }
        let is_first = self.unfit_len == 0;
        self.unfit_len += record.rest().len();
        Ok(match error.kind {
            Kind::NoColumnPicked if !is_first => Error { kind: Kind::NoKnownKey, ..error },
            _ => error,
        })
    }
}

/// Adds where a record lies, and its set, as far as the rules ask for them.
#[inline(always)]
fn add_spans(
    set: Range<usize>,
    record: Range<usize>,
    spans_lines: bool,
    text: &[u8],
    Sink { rules, batch, .. }: &mut Sink<'_>,
) {
    if rules.reads_sets {
        batch.sets.push(Span::new(set));
    }
    if rules.keeps_records() {
        // The new key takes the place of the closing brace, and of any spaces before that.
        let ends_loosely = matches!(text[record.clone()], [.., b' ' | b'\t', _]);
        batch.has_odd_records |= spans_lines || ends_loosely;
        batch.records.push(Record::new(record));
    }
}

fn values_in(object: &Object<'_>, keys: &Keys, rules: &Rules<'_>) -> Result<Values, Error> {
    object.expect_none_of(rules.appended)?;
    let code = object.require(&keys.code).and_then(|value| object.code(value, rules));
    match keys.set.as_ref().map(|key| object.require(key)).transpose() {
        Ok(set) => Ok(Values { code, set: set.map_or(0..0, |set| object.cursor.range_of(set)) }),
        // Of two errors, that of the code is told.
        Err(error) => Err(code.err().unwrap_or(error)),
    }
}
