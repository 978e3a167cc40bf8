//! JSON objects with a code each, as JSON Lines or in an array.
//!
//! Records take the fast path through `plain` for as long as nothing about them is unusual. The one
//! that stops it goes through the real parser, and then it is tried again.

use std::mem;
use std::ops::Range;

use super::keys::Use;
use super::plain::Scanner;
use super::{Frames, KeyCache, Keys, Members, Object};
use crate::cli::input::batch::{Record, Sink, Span};
use crate::cli::input::columns::{Meaning, Noun, Pick, Picks, Rank};
use crate::cli::input::limits::{MAX_OPENING, MAX_RECORD};
use crate::cli::input::report::{Error, Kind, Remark};
use crate::cli::input::rules::{Role, Rules};
use crate::cli::input::text::{Cursor, Step, Stop};

#[derive(Clone, PartialEq)]
pub struct RecordParser {
    frames: Frames,
    /// They are picked by the first record that is fit for that.
    keys: Option<Keys>,
    /// The length of the sound records that were not.
    unfit_len: usize,
    /// Some record has had the key of the starts.
    pub has_start: bool,
    uses: KeyCache<Use>,
    meanings: KeyCache<Meaning>,
}

/// Where the values of a record lie in the text. One that it lacks is empty.
#[derive(Clone, Copy, Default)]
struct Spans {
    code: Span,
    set: Span,
    start: Span,
}

/// What the real parser has found in a record.
struct Values {
    code: Result<u32, Error>,
    /// They are all empty if more than its code is wrong.
    spans: Spans,
}

impl From<Error> for Values {
    fn from(error: Error) -> Values {
        Values { code: Err(error), spans: Spans::default() }
    }
}

impl RecordParser {
    pub fn new(frames: Frames) -> RecordParser {
        RecordParser {
            frames,
            keys: None,
            unfit_len: 0,
            has_start: false,
            uses: KeyCache::default(),
            meanings: KeyCache::default(),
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
            let Values { code, spans } = self.parse(cursor.within(text), sink)?;
            let record = cursor.range_of(text);
            if code.is_err() {
                // The next error then has fewer lines to count.
                cursor.count_to(record.start);
            }
            let spans_lines = memchr::memchr2(b'\n', b'\r', text).is_some();
            add_spans(spans, record, spans_lines, cursor.bytes, sink);
            if let Some(bad) = sink.batch.push(code) {
                bad.cell = Some(spans.code).filter(|&cell| cell != Span::default());
            }
        }
    }

    /// Adds the next record if it is plain, and gives the offset where it ends.
    #[inline(always)]
    fn take_plain(&mut self, cursor: &Cursor<'_>, sink: &mut Sink<'_>) -> Option<usize> {
        let (text, rules) = (cursor.bytes, sink.rules);
        let keys = self.keys.as_ref()?;
        let mut scanner = Scanner::after_gap(cursor)?;
        let begin = scanner.at;

        let mut spans = Spans::default();
        scanner.object(|key, value| {
            let span = match self.uses.get(key, || keys.use_of(key, rules)) {
                Use::Code => &mut spans.code,
                Use::Set => &mut spans.set,
                Use::Start => &mut spans.start,
                Use::Watched => return (!rules.holds_codes(&text[value])).then_some(()),
                Use::Unusual => return None,
                Use::Nothing => return Some(()),
            };
            let is_repeat = mem::replace(span, Span::new(value)) != Span::default();
            (!is_repeat).then_some(())
        })?;
        let Scanner { at: end, spans_lines, .. } = scanner;

        let is_framed = match self.frames.is_by_lines() {
            true => !spans_lines && matches!(text.get(end), Some(b'\n' | b'\r')),
            false => true,
        };
        let lacks_set = rules.reads_sets && matches!(spans.set.of(text), b"" | b"null");
        if !is_framed || lacks_set || end - begin > MAX_RECORD {
            return None;
        }
        let index = rules.parse_maybe_quoted(spans.code.of(text))?;
        self.has_start |= spans.start != Span::default();
        add_spans(spans, begin..end, spans_lines, text, sink);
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
        let rules = sink.rules;
        let keys = match &mut self.keys {
            Some(keys) => keys,
            None => match Keys::pick(&object, rules) {
                Ok(keys) => {
                    if keys.set.is_some() && rules.role == Role::Targets && !rules.reads_sets {
                        sink.note(Remark::TargetsOfSets, &cursor);
                    }
                    self.keys.insert(keys)
                }
                Err(error) => return self.pass_unfit(error, &cursor).map(Values::from),
            },
        };
        let members = Members::of(&object, &mut self.meanings, rules);
        let picks = match picks_in(&object, &members, keys, rules) {
            Ok(picks) => picks,
            Err(error) => return Ok(error.into()),
        };
        members.expect_no_watched_codes(picks, &cursor, rules)?;
        self.has_start |= rules.found(picks).start;
        Ok(values_in(&object, &members, picks, keys, rules).unwrap_or_else(Values::from))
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
}

/// Adds where a record lies, and its set and start, as far as the rules ask for them.
#[inline(always)]
fn add_spans(
    spans: Spans,
    record: Range<usize>,
    spans_lines: bool,
    text: &[u8],
    Sink { rules, batch, .. }: &mut Sink<'_>,
) {
    if rules.reads_sets {
        batch.sets.push(spans.set);
    } else if rules.reads_start {
        batch.sets.push(spans.set);
        batch.starts.push(spans.start);
    }
    if rules.keeps_records() {
        // The new key takes the place of the closing brace, and of any spaces before that.
        let ends_loosely = matches!(text[record.clone()], [.., b' ' | b'\t', _]);
        batch.has_odd_records |= spans_lines || ends_loosely;
        batch.records.push(Record::new(record));
    }
}

/// The key of the code is the first record's. Any record may bring a start, or a second set.
fn picks_in(
    object: &Object<'_>,
    members: &Members<'_>,
    keys: &Keys,
    rules: &Rules<'_>,
) -> Result<Picks, Error> {
    object.expect_none_of(rules.appended)?;
    let position = members.position(&keys.code).ok_or_else(|| object.lacks(&keys.code))?;
    let picks = rules.pick_beside(Pick { position, rank: keys.rank }, &members.meanings);
    let mut picks = picks.map_err(|kind| object.error(kind))?;
    if picks.sets.is_none() && keys.is_of_whole_sets {
        let name = members.meanings.iter().position(|meaning| meaning.noun == Noun::Name);
        picks.sets = name.map(|position| Pick { position, rank: Rank::Wanted });
    }
    Ok(picks)
}

fn values_in(
    object: &Object<'_>,
    members: &Members<'_>,
    picks: Picks,
    keys: &Keys,
    rules: &Rules<'_>,
) -> Result<Values, Error> {
    let span = |value| Span::new(object.cursor.range_of(value));
    let span_of =
        |pick: Option<Pick>| pick.map_or(Span::default(), |pick| span(members.value(pick)));
    let code = match object.require(&keys.code) {
        Err(error @ Error { kind: Kind::TwoKeys, .. }) => return Err(error),
        value => value.and_then(|value| object.code(value, rules)),
    };
    let set = match keys.set.as_ref().filter(|_| rules.reads_sets).map(|key| object.require(key)) {
        Some(Ok(set)) => span(set),
        // Of two errors, that of the code is told.
        Some(Err(error)) => return Err(code.err().unwrap_or(error)),
        None => span_of(picks.sets),
    };
    let spans = Spans { code: span_of(Some(picks.codes)), set, start: span_of(picks.start) };
    Ok(Values { code, spans })
}
