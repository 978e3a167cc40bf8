//! Many sets of deadends: one on each line, or the rows of a CSV file of `set,deadend`.

use std::collections::HashMap;
use std::vec;

use super::cursor::{Cursor, Step};
use super::error::{Error, Place};
use super::json::{Object, Objects};
use super::lists::{self, Batch, List, Opening};
use super::note::Note;
use super::rules::Rules;
use super::stream::Stream;
use super::tokens::{Syntax, Token};
use super::{MAX_CASE, MAX_OPENING};
use crate::{Code, Lock};

/// A lock as it was written, which is much smaller than a [`Lock`] of many wheels.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub start: Code,
    /// As indices, in the order of the text and with its repeats.
    pub deadends: Vec<u32>,
}

impl Set {
    /// Parses all of `cursor` as a JSON object with `deadends` and perhaps `start`. `more` takes
    /// whatever else is wanted from the object.
    pub(super) fn from_object<T>(
        cursor: Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
        more: impl Fn(&Object<'_>) -> Result<T, Error>,
    ) -> Result<(Set, T), Error> {
        let finish = |object: &Object<'_>, deadends| {
            let own_start =
                object.get("start")?.map(|value| object.code(value, rules)).transpose()?;
            Ok((
                Set { start: own_start.map_or(start, |index| rules.code(index)), deadends },
                more(object)?,
            ))
        };
        // The JSON parser spends most of its time on the deadends. If they are regular it gets a
        // 0 in their place, and only has to confirm that this is the value of that key.
        let quickly = || {
            let text = cursor.rest();
            let (open, close) = (memchr::memchr(b'[', text)?, memchr::memchr(b']', text)?);
            let deadends = lists::regular_array(text.get(open..=close)?, rules)?;
            let shortened = [&text[..open], b"0", &text[close + 1..]].concat();
            let object = Object::parse(Cursor::unplaced(&shortened)).ok()?;
            let value = object.cursor.range_of(object.require("deadends").ok()?);
            finish(&object, deadends).ok().filter(|_| value == (open..open + 1))
        };
        quickly().map_or_else(
            || {
                let object = Object::parse(cursor)?;
                let list = cursor.within(object.require("deadends")?);
                finish(&object, lists::read_whole(list, &Rules { appended: &[], ..*rules })?)
            },
            Ok,
        )
    }

    pub fn lock(&self) -> Lock {
        let mut lock = Lock::new(self.start);
        add_deadends(&mut lock, &self.deadends);
        lock
    }

    /// Whether both come to the same lock.
    pub fn is_same_lock(&self, other: &Set) -> bool {
        // Nearly all sets that differ show it here, before anything is sorted.
        let ends = |Set { start, deadends }: &Set| {
            (
                *start,
                deadends.iter().copied().fold(u32::MAX, u32::min),
                deadends.iter().copied().fold(0, u32::max),
            )
        };
        let sorted =
            |set: &Set| set.deadends.iter().copied().collect::<std::collections::BTreeSet<u32>>();
        self == other || ends(self) == ends(other) && sorted(self) == sorted(other)
    }
}

/// Adds deadends that were read for the lock's number of wheels.
pub fn add_deadends(lock: &mut Lock, indices: &[u32]) {
    let wheels = lock.wheels();
    for &index in indices {
        let added = Code::from_index(index, wheels).and_then(|code| lock.add_deadend(code));
        added.expect("the index has no more digits than the wheels");
    }
}

/// A set from a file of them.
#[derive(Debug, PartialEq)]
pub struct NamedSet {
    pub set: Set,
    /// Its `name` key, or its `set` cell.
    pub name: Option<Vec<u8>>,
    /// Where it begins.
    pub place: Place,
}

/// Reads a file of sets.
pub struct Sets<'a> {
    form: Form<'a>,
    start: Code,
    rules: Rules<'a>,
    notes: Vec<Note>,
}

enum Form<'a> {
    Lines(Stream<'a>, Objects),
    /// Rows come in any order, so they are all read first.
    Rows(vec::IntoIter<NamedSet>),
}

impl<'a> Sets<'a> {
    /// `start` is for the sets that have none of their own.
    pub fn new(mut stream: Stream<'a>, start: Code, rules: Rules<'a>) -> Result<Sets<'a>, Error> {
        let (form, notes) =
            match stream.parse(MAX_CASE as u64, |cursor| read_header(cursor, &rules))? {
                Some(opening) => {
                    let place = stream.whole();
                    let mut list = List::after(opening, stream, rules);
                    (Form::Rows(gather(&mut list, start, &place)?.into_iter()), list.take_notes())
                }
                None => (Form::Lines(stream, Objects::one_a_line()), Vec::new()),
            };
        Ok(Sets { form, start, rules, notes })
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How far the reading has come, in bytes, unless it had to end before the first set.
    pub fn consumed(&self) -> Option<u64> {
        match &self.form {
            Form::Lines(stream, _) => Some(stream.consumed()),
            Form::Rows(_) => None,
        }
    }
}

impl Iterator for Sets<'_> {
    type Item = Result<NamedSet, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.form {
            Form::Rows(sets) => sets.next().map(Ok),
            Form::Lines(stream, lines) => stream
                .parse(MAX_CASE as u64, |cursor| {
                    let line = lines.next(cursor)?.map(|line| cursor.within(line));
                    Ok(line.map(|line| read_line(line, self.start, &self.rules)).transpose()?)
                })
                .transpose(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.form {
            Form::Rows(sets) => sets.size_hint(),
            Form::Lines(..) => (0, None),
        }
    }
}

/// A list, or an object with `deadends`, and perhaps `start` and `name`.
fn read_line(line: Cursor<'_>, start: Code, rules: &Rules<'_>) -> Result<NamedSet, Error> {
    let place = line.place(line.at);
    // Without a colon it is a list in braces.
    if !(line.rest().starts_with(b"{") && line.rest().contains(&b':')) {
        let deadends = lists::read_whole(line, rules)?;
        return Ok(NamedSet { set: Set { start, deadends }, name: None, place });
    }
    let (set, name) = Set::from_object(line, start, rules, |object| {
        Ok(object.get("name").ok().flatten().and_then(|name| match name {
            [b'0'..=b'9', ..] => Some(name.to_vec()),
            _ => serde_json::from_slice(name).map(String::into_bytes).ok(),
        }))
    })?;
    Ok(NamedSet { set, name, place })
}

/// Moves over a header row with the columns `set` and `deadend`, and any titles above it.
fn read_header(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Opening>> {
    cursor.pass_blank_lines()?;
    let mut ahead = *cursor;
    // A script may be waiting for the table of this line.
    if cursor.rest().len() < MAX_OPENING
        && matches!(ahead.solid_token(Syntax::Source)?, Token::Open(_))
    {
        return Ok(None);
    }
    lists::recognise_sets(cursor, rules)
}

/// Groups the rows by their set, in the order in which the sets first come.
fn gather(list: &mut List<'_>, start: Code, file: &Place) -> Result<Vec<NamedSet>, Error> {
    let (mut sets, mut numbers) = (Vec::<NamedSet>::new(), HashMap::<Vec<u8>, usize>::new());
    let (mut batch, mut last) = (Batch::default(), (Vec::new(), None));
    while list.read(&mut batch)? {
        if let Some(bad) = batch.bad.drain(..).next() {
            return Err(bad.error);
        }
        for (&index, &record) in batch.indices.iter().zip(&batch.records) {
            let cell = &batch.text()[record.range()];
            if last.1.is_none() || last.0 != cell {
                let name = unquoted(cell);
                let number = numbers.get(&*name).copied().unwrap_or_else(|| {
                    let place = Place { line: batch.line_of(record), ..file.clone() };
                    sets.push(NamedSet {
                        set: Set { start, deadends: Vec::new() },
                        name: Some(name.to_vec()),
                        place,
                    });
                    numbers.insert(name.to_vec(), sets.len() - 1);
                    sets.len() - 1
                });
                cell.clone_into(&mut last.0);
                last.1 = Some(number);
            }
            sets[last.1.unwrap_or_default()].set.deadends.push(index);
        }
    }
    Ok(sets)
}

fn unquoted(cell: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    use bstr::ByteSlice;
    match cell.trim_ascii() {
        [b'"', text @ .., b'"'] => text.trim_ascii().replace("\"\"", "\"").into(),
        text => text.into(),
    }
}
