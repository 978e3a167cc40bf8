//! Many sets of deadends: one on each line, or the rows of a CSV file of `set,deadend`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::vec;

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;

use super::batch::{Batch, Record};
use super::detect::{self, Form};
use super::json::Frames;
use super::limits::MAX_OPENING;
use super::list::List;
use super::problem::Set;
use super::reader::Reader;
use super::report::{Error, Kind, Note, Notes, Place, Remark};
use super::rules::Rules;
use super::text::{Cursor, Step, Stream, Syntax, Token, Unit};
use super::whole;
use crate::Code;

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
    supply: Supply<'a>,
    start: Code,
    rules: Rules<'a>,
    notes: Vec<Note>,
}

enum Supply<'a> {
    Lines(Box<Stream<'a>>, Frames),
    /// Rows come in any order, so they are all read first.
    Rows(vec::IntoIter<NamedSet>),
}

impl<'a> Sets<'a> {
    /// `start` is for the sets that have none of their own.
    pub fn new(mut stream: Stream<'a>, start: Code, rules: Rules<'a>) -> Result<Sets<'a>, Error> {
        let (supply, notes) =
            match stream.parse(Unit::HeldCase, |cursor| read_header(cursor, &rules))? {
                Some(form) => {
                    let place = stream.whole();
                    let mut list = List::after(form, stream, rules);
                    let sets = gather(&mut list, start, &place)?;
                    let notes = [list.take_notes(), check_names(&sets)?].concat();
                    (Supply::Rows(sets.into_iter()), notes)
                }
                None => (Supply::Lines(Box::new(stream), Frames::lines()), Vec::new()),
            };
        Ok(Sets { supply, start, rules, notes })
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How far the reading has come, in bytes, unless it had to end before the first set.
    pub fn consumed(&self) -> Option<u64> {
        match &self.supply {
            Supply::Lines(stream, _) => Some(stream.consumed()),
            Supply::Rows(_) => None,
        }
    }
}

impl Iterator for Sets<'_> {
    type Item = Result<NamedSet, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.supply {
            Supply::Rows(sets) => sets.next().map(Ok),
            Supply::Lines(stream, lines) => stream
                .parse(Unit::HeldCase, |cursor| {
                    let line = lines.next(cursor)?.map(|line| cursor.within(line));
                    Ok(line.map(|line| read_line(line, self.start, &self.rules)).transpose()?)
                })
                .transpose(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.supply {
            Supply::Rows(sets) => sets.size_hint(),
            Supply::Lines(..) => (0, None),
        }
    }
}

/// A list, or an object with `deadends`, and perhaps `start` and `name`.
fn read_line(line: Cursor<'_>, start: Code, rules: &Rules<'_>) -> Result<NamedSet, Error> {
    let place = line.place(line.at);
    // Without a colon it is a list in braces.
    if !(line.rest().starts_with(b"{") && line.rest().contains(&b':')) {
        let deadends = whole::list(line, rules)?;
        return Ok(NamedSet { set: Set { start, deadends }, name: None, place });
    }
    let (set, name) = whole::object(line, start, rules, |object| {
        Ok(object.get("name").ok().flatten().and_then(|name| match name {
            [b'0'..=b'9', ..] => Some(name.to_vec()),
            _ => serde_json::from_slice(name).map(String::into_bytes).ok(),
        }))
    })?;
    Ok(NamedSet { set, name, place })
}

/// Moves over a header row with the columns `set` and `deadend`, and any titles above it.
fn read_header(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Form>> {
    cursor.pass_blank_lines()?;
    let mut ahead = *cursor;
    // A script may be waiting for the table of this line.
    if cursor.rest().len() < MAX_OPENING
        && matches!(ahead.solid_token(Syntax::Program)?, Token::Open(_))
    {
        return Ok(None);
    }
    detect::rows_of_sets(cursor, rules)
}

/// Groups the rows by their set, in the order in which the sets first come.
fn gather(list: &mut List<'_>, start: Code, file: &Place) -> Result<Vec<NamedSet>, Error> {
    let (mut sets, mut numbers, mut batch) = (Vec::new(), HashMap::new(), Batch::default());
    while list.read(&mut batch)? {
        if let Some(bad) = batch.bad.drain(..).next() {
            return Err(bad.error);
        }
        let (cell, mut indices) =
            (|record: &Record| &batch.text()[record.range()], batch.indices.iter());
        for run in batch.records.chunk_by(|one, next| cell(one) == cell(next)) {
            let name = unquoted(cell(&run[0]));
            let number = numbers.get(&*name).copied().unwrap_or(sets.len());
            if number == sets.len() {
                let (set, place) = (
                    Set { start, deadends: Vec::new() },
                    Place { line: batch.line_of(run[0]), ..file.clone() },
                );
                sets.push(NamedSet { set, name: Some(name.to_vec()), place });
                numbers.insert(name.into_owned(), number);
            }
            sets[number].set.deadends.extend(indices.by_ref().take(run.len()));
        }
    }
    Ok(sets)
}

/// Fails for rows that belong to no set, and tells of a set that a slip of the pen may have split.
fn check_names(sets: &[NamedSet]) -> Result<Vec<Note>, Error> {
    let (mut seen, mut notes) = (HashSet::new(), Notes::default());
    for NamedSet { name, place, .. } in sets {
        let name = name.as_deref().unwrap_or_default();
        if name.is_empty() {
            return Err(place.clone().error(Kind::NoSet, ""));
        }
        if !seen.insert(folded_name(name.to_str_lossy().trim_end_matches('.'))) {
            notes.add(Remark::AlikeNames, || place.clone());
        }
    }
    Ok(notes.take_new())
}

/// A name without the differences that people and file systems overlook: letter case, and how
/// Unicode spells a character.
pub fn folded_name(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).collect()
}

fn unquoted(cell: &[u8]) -> Cow<'_, [u8]> {
    match cell.trim_ascii() {
        [b'"', text @ .., b'"'] => text.trim_ascii().replace("\"\"", "\"").into(),
        text => text.into(),
    }
}
