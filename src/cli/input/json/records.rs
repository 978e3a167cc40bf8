//! JSON objects with a code each, as JSON Lines or in an array.
//!
//! Records take the fast path through `plain` for as long as nothing about them is unusual. The one
//! that stops it goes through the real parser, and then it is tried again. A long one that two reads
//! share is tried on the fast path once it is whole.

use std::ops::Range;

use super::keys::{Model, ModelKey};
use super::{Frames, KeyCache, Object, Scanner, Values, require};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::limits::{LONG_RECORD, MAX_OPENING, MAX_RECORD};
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::picks::Pick;
use crate::cli::input::report::{Error, Kind, Remark};
use crate::cli::input::rules::{Role, Rules, Subject};
use crate::cli::input::text::{Cursor, Step, Stop};

#[derive(Clone, PartialEq)]
pub struct RecordParser {
    pub frames: Frames,
    /// It comes from the first record that is fit for that.
    model: Option<Model>,
    /// The length of the sound records that were not.
    unfit_len: usize,
    /// The names in the deadends of one lock, so far.
    pub found: NamesFound,
    /// The set that the records of an inner list name, as it was written. They must not name a second.
    inner_set: Vec<u8>,
    keys: KeyCache,
}

/// What the real parser has found in a record.
struct Parsed {
    code: Result<u32, Error>,
    /// They are all empty if more than its code is wrong.
    values: Values,
}

impl From<Error> for Parsed {
    fn from(error: Error) -> Parsed {
        Parsed { code: Err(error), values: Values::default() }
    }
}

impl RecordParser {
    pub fn new(frames: Frames) -> RecordParser {
        RecordParser {
            frames,
            model: None,
            unfit_len: 0,
            found: NamesFound::NONE,
            inner_set: Vec::new(),
            keys: KeyCache::default(),
        }
    }

    /// Reads until the text ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        loop {
            if self.frames.is_between_objects() && !cursor.context.is_in_comment {
                while let Some(end) = self.take_plain(cursor, sink) {
                    cursor.at = end;
                }
            }
            let Some(text) = self.next_record(cursor)? else {
                return Ok(());
            };
            let record = cursor.range_of(text);
            if text.len() >= LONG_RECORD
                && self.take_plain(&cursor.moved_to(record.start), sink).is_some()
            {
                continue;
            }
            let Parsed { code, values } = self.parse(cursor.within(text), sink)?;
            sink.batch.slow_records += 1;
            if code.is_err() {
                // The next error then has fewer lines to count.
                cursor.count_to(record.start);
            }
            let spans_lines = memchr::memchr2(b'\n', b'\r', text).is_some();
            self.add_values(values, record, spans_lines, cursor.bytes, sink);
            if let Some(bad) = sink.batch.push(code) {
                bad.cell = Some(values.codes).filter(|&cell| cell != Span::default());
            }
        }
    }

    /// Adds the next record if it is plain, and gives the offset where it ends.
    #[inline(always)]
    fn take_plain(&mut self, cursor: &Cursor<'_>, sink: &mut Sink<'_>) -> Option<usize> {
        let (text, rules) = (cursor.bytes, sink.rules);
        let model = self.model.as_ref()?;
        let mut scanner = Scanner::after_gap(cursor)?;
        let begin = scanner.at;
        let values = self.keys.scan(&mut scanner, cursor, Some(model), rules)?;
        let Scanner { at: end, spans_lines, .. } = scanner;

        let is_framed = match self.frames.is_by_lines() {
            true => !spans_lines && matches!(text.get(end), Some(b'\n' | b'\r')),
            false => true,
        };
        let lacks_set = rules.reads_sets() && matches!(values.set.of(text), b"" | b"null");
        if !is_framed
            || lacks_set
            || self.is_of_another_set(values, text, rules)
            || end - begin > MAX_RECORD
        {
            return None;
        }
        let index = rules.parse_maybe_quoted(values.codes.of(text))?;
        self.add_values(values, begin..end, spans_lines, text, sink);
        sink.batch.indices.push(index);
        Some(end)
    }

    /// Moves over the next object and gives its text, unless that is longer than the limit.
    fn next_record<'a>(&mut self, cursor: &mut Cursor<'a>) -> Step<Option<&'a [u8]>> {
        let too_long =
            |record: Cursor<'_>| record.error(Kind::LongRecord).suggest_unwrapping(record.rest());
        match self.frames.next(cursor) {
            Ok(Some(text)) if text.len() > MAX_RECORD => Err(too_long(cursor.within(text)).into()),
            Err(Stop::More) if cursor.rest().len() > MAX_RECORD => Err(too_long(*cursor).into()),
            next => next,
        }
    }

    /// Parses the record that is all of `cursor`. An error ends the reading.
    fn parse(&mut self, cursor: Cursor<'_>, sink: &mut Sink<'_>) -> Step<Parsed> {
        let object = match Object::parse(cursor) {
            Ok(object) => object,
            Err(error) => return Ok(error.into()),
        };
        let rules = sink.rules;
        let model = match &mut self.model {
            Some(model) => model,
            None => match model_of(&object, rules) {
                Ok(model) => {
                    if model.set.is_some() && rules.subject == Subject::Targets {
                        sink.note(Remark::TargetsOfSets, &cursor);
                    }
                    self.model.insert(model)
                }
                Err(error) => return self.pass_unfit(error, &cursor).map(Parsed::from),
            },
        };
        let values = match object.values(Some(model), rules) {
            Ok(values) => values,
            Err(error) if error.is_about_layout() => return Err(error.into()),
            Err(error) => return Ok(error.into()),
        };
        let code = require(values.codes, &model.code.name, &cursor)
            .and_then(|value| rules.only_code(value, || cursor.within(value).here()));
        if let Some(set) = model.set.as_ref().filter(|_| rules.reads_sets())
            && let Err(error) = require(values.set, &set.name, &cursor)
        {
            // Of two errors, that of the code is told.
            return Ok(code.err().unwrap_or(error).into());
        }
        if rules.subject == Subject::InnerList && self.inner_set.is_empty() {
            self.inner_set = values.set.of(cursor.bytes).to_vec();
        }
        if self.is_of_another_set(values, cursor.bytes, rules) {
            return Err(cursor.error(Kind::MayWrap(Kind::InnerSets.into())).into());
        }
        Ok(Parsed { code, values })
    }

    #[inline(always)]
    fn is_of_another_set(&self, values: Values, text: &[u8], rules: &Rules<'_>) -> bool {
        rules.subject == Subject::InnerList
            && values.set != Span::default()
            && values.set.of(text) != self.inner_set
    }

    /// The error of a record that can't pick the keys. The advice in it is given only once.
    fn pass_unfit(&mut self, error: Error, record: &Cursor<'_>) -> Step<Error> {
        if error.is_about_layout() {
            return Err(error.into());
        }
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

    /// Adds where a record lies, and its set and start, as far as the rules ask for them.
    #[inline(always)]
    fn add_values(
        &mut self,
        values: Values,
        record: Range<usize>,
        spans_lines: bool,
        text: &[u8],
        Sink { rules, batch, .. }: &mut Sink<'_>,
    ) {
        if rules.reads_sets() {
            batch.sets.push(values.set);
        } else if rules.reads_start() {
            batch.sets.push(values.set);
            batch.starts.push(values.start);
            self.found = self.found | values.found;
        }
        if rules.keeps_records() {
            // The new key takes the place of the closing brace, and of any spaces before that.
            let ends_loosely = matches!(text[record.clone()], [.., b' ' | b'\t', _]);
            batch.has_odd_records |= spans_lines || ends_loosely;
            batch.records.push(Record::new(record));
        }
    }
}

/// The model that a `record` gives to the others, if it is fit for that.
pub fn model_of(record: &Object<'_>, rules: &Rules<'_>) -> Result<Model, Error> {
    let picks = record.pick(None, rules)?;
    if rules.role() == Role::Targets {
        rules.expect_found(picks.found, record.cursor.here())?;
        if rules.reads_sets() && picks.sets.is_none() {
            return Err(record.cursor.error(Kind::NoSetColumn));
        }
    }
    let key =
        |pick: Pick| ModelKey { name: record.member(pick.position).0.to_owned(), rank: pick.rank };
    Ok(Model { code: key(picks.codes), set: picks.sets.map(key), found: picks.found })
}
