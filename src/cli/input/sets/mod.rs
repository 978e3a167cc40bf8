//! A file of many sets of deadends: rows of `set,deadend`, JSON objects, or a list on each line.

mod by_cell;
mod lines;
mod rows;
mod syntax;

use std::vec;

pub use self::by_cell::ByCell;
use self::lines::SetLines;
use self::rows::Gathered;
pub use self::syntax::CellSyntax;
use super::detect::{self, SetsForm};
use super::list::List;
use super::problem::Set;
use super::report::{Error, Kind, Note, Notes, Place};
use super::rules::{NamesFound, Rules};
use super::text::{Stream, Unit};
use crate::Code;
use crate::cli::shared::SetName;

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
    /// Those that have been read. Rows come in any order, so they are all read first.
    ready: vec::IntoIter<NamedSet>,
    /// The others, which are read as they are asked for.
    lines: Option<SetLines<'a>>,
    notes: Notes,
}

impl<'a> Sets<'a> {
    /// `start` is for the sets that have none of their own.
    pub fn new(mut stream: Stream<'a>, start: Code, rules: Rules<'a>) -> anyhow::Result<Sets<'a>> {
        let rules = Rules { reads_sets: true, ..rules };
        let file = stream.whole();
        let mut has_starts = false;
        let sets = match stream.parse(Unit::HeldCase, |cursor| detect::sets(cursor, &rules))? {
            SetsForm::Rows(form) => {
                let Gathered { sets, found, notes } =
                    rows::gather(List::after(*form, stream, rules), start)?;
                has_starts = found.start_column;
                Sets { ready: sets.into_iter(), lines: None, notes }
            }
            SetsForm::Lines { as_header } => {
                let mut lines = SetLines::new(stream, start, rules, as_header);
                let (mut ready, mut notes) = (Vec::new(), Notes::default());
                // Not every set need have the key. But if it is mistyped, none may be handed out.
                while rules.start_column.is_some()
                    && !has_starts
                    && let Some(named) = lines.next(&mut notes)?
                {
                    has_starts = ready.push_mut(named).found.start_column;
                }
                Sets { ready: ready.into_iter(), lines: Some(lines), notes }
            }
        };
        match rules.start_column {
            Some(name) if !has_starts => Err(file.error(Kind::NoSuchStartColumn, name).into()),
            _ => Ok(sets),
        }
    }

    /// The notes that have come up since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.take_new()
    }

    /// How far the reading has come, in bytes, unless it had to end before the first set.
    pub fn consumed(&self) -> Option<u64> {
        self.lines.as_ref().map(SetLines::consumed)
    }
}

impl Iterator for Sets<'_> {
    type Item = Result<NamedSet, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ready.next().map(Ok).or_else(|| self.lines.as_mut()?.next(&mut self.notes).transpose())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), self.lines.is_none().then_some(self.ready.len()))
    }
}
