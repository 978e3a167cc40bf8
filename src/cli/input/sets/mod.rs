//! A file of many sets of deadends: rows of `set,deadend`, JSON objects, or a list on each line.

mod by_cell;
mod lines;
mod name;
mod rows;
mod syntax;

use std::vec;

pub use self::by_cell::ByCell;
use self::lines::SetLines;
pub use self::name::{SetName, UnfitName};
pub use self::syntax::CellSyntax;
use super::detect::{self, SetsForm};
use super::list::List;
use super::problem::Set;
use super::report::{Error, Note, Notes, Place};
use super::rules::{NamesFound, Rules};
use super::text::{Stream, Unit};
use crate::Code;

/// A set from a file of them.
#[derive(Debug, PartialEq)]
pub struct NamedSet {
    pub set: Set,
    /// Its `set` cell, or its `name` key.
    pub name: Option<SetName>,
    /// Where it begins.
    pub place: Place,
    /// Which of the names that the user gave it was read by.
    pub found: NamesFound,
}

/// Reads a file of sets.
pub struct Sets<'a> {
    remaining: Remaining<'a>,
    notes: Notes,
}

enum Remaining<'a> {
    /// These are read as they are asked for.
    Lines(Box<SetLines<'a>>),
    /// Rows come in any order, so they are all read first.
    Rows(vec::IntoIter<NamedSet>),
}

impl<'a> Sets<'a> {
    /// `start` is for the sets that have none of their own.
    pub fn new(mut stream: Stream<'a>, start: Code, rules: Rules<'a>) -> Result<Sets<'a>, Error> {
        let rules = Rules { reads_sets: true, ..rules };
        Ok(match stream.parse(Unit::HeldCase, |cursor| detect::sets(cursor, &rules))? {
            SetsForm::Rows(form) => {
                let mut list = List::after(*form, stream, rules);
                let sets = rows::gather(&mut list, start)?;
                Sets { remaining: Remaining::Rows(sets.into_iter()), notes: list.reader.notes }
            }
            SetsForm::Lines { as_header } => {
                let lines = SetLines::new(stream, start, rules, as_header);
                Sets { remaining: Remaining::Lines(Box::new(lines)), notes: Notes::default() }
            }
        })
    }

    /// The notes that have come up since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.take_new()
    }

    /// How far the reading has come, in bytes, unless it had to end before the first set.
    pub fn consumed(&self) -> Option<u64> {
        match &self.remaining {
            Remaining::Lines(lines) => Some(lines.consumed()),
            Remaining::Rows(_) => None,
        }
    }
}

impl Iterator for Sets<'_> {
    type Item = Result<NamedSet, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.remaining {
            Remaining::Lines(lines) => lines.next(&mut self.notes).transpose(),
            Remaining::Rows(sets) => sets.next().map(Ok),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.remaining {
            Remaining::Lines(_) => (0, None),
            Remaining::Rows(sets) => sets.size_hint(),
        }
    }
}
