//! A file of many sets of deadends: rows of `set,deadend`, JSON objects, or a list on each line.
//!
//! ```text
//! rows of CSV     ->  the parser of lists  ->  groups  ->  sets
//! anything else   ->  parser, part         ->
//! ```
//!
//! Whole sets are handed out as they come, since a script may be waiting for each table. Rows may come
//! in any order, so from the first row on, the rest of the file is read at once, on all cores.

mod groups;
mod parser;
mod part;
mod partitions;
mod spellings;

use std::mem;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use self::groups::Groups;
use self::parser::{SetBatch, SetParser};
use self::spellings::Spellings;
use super::batch::{Batch, Span, Text};
use super::detect::{self, SetsForm};
use super::list::List;
use super::names_found::NamesFound;
use super::problem::Set;
use super::reader::{Parser, Reader};
use super::report::{Error, Kind, Note, Notes, Place};
use super::rules::Rules;
use super::syntax::CellSyntax;
use super::text::{Stream, Unit};
use crate::cli::mutex::hold;
use crate::cli::pipeline::{self, Worker};
use crate::cli::shared::{NameIndex, SetName};
use crate::cli::threads;

/// A set from a file of them.
#[derive(Debug, PartialEq)]
pub struct NamedSet {
    pub set: Set,
    /// Its `set` cell, or its `name` key.
    pub name: Option<SetName>,
    /// Where it begins.
    pub place: Place,
    /// The names that it was read by.
    pub found: NamesFound,
}

/// Reads a file of sets.
pub struct Sets<'a> {
    state: State<'a>,
    groups: Groups<'a>,
    rules: Rules<'a>,
    file: Place,
    /// The notes up to the last set or error that was handed out.
    due_notes: Vec<Note>,
}

/// What comes after the sets that are ready.
enum State<'a> {
    /// More of the file, which has had only whole sets so far.
    Reading(Box<Reader<'a, SetParser>>),
    Failed(anyhow::Error),
    Ended,
}

impl<'a> Sets<'a> {
    /// Reads up to the first set.
    pub fn new(mut stream: Stream<'a>, rules: Rules<'a>) -> Result<Sets<'a>, Error> {
        let file = stream.whole();
        stream.set_no_comments(rules.no_comments());
        let form = stream.parse(Unit::HeldCase, |cursor| detect::sets(cursor, &rules))?;
        let groups = match &form {
            SetsForm::Rows(form) => Groups::new(rules, CellSyntax::Csv, form.found),
            SetsForm::Lines { .. } => Groups::new(rules, CellSyntax::Json, NamesFound::NONE),
        };
        let mut sets = Sets { state: State::Ended, groups, rules, file, due_notes: Vec::new() };
        sets.state = match form {
            SetsForm::Rows(form) => {
                sets.expect_start_column()?;
                sets.groups.may_hold_start.clone_from(&form.may_hold_start);
                sets.read_rows(List::after(*form, stream, rules).reader)
            }
            SetsForm::Lines { as_header } => {
                let reader = Reader::new(stream, rules, SetParser::default(), Notes::default());
                sets.read_batch(Box::new(reader), as_header)
            }
        };
        sets.read_until_ready();
        Ok(sets)
    }

    /// The notes that are due since the last call: those up to the last set or error.
    pub fn take_notes(&mut self) -> Vec<Note> {
        mem::take(&mut self.due_notes)
    }

    /// Takes at once all the sets of a file of rows, with the index of their names. Whole sets are left to come.
    pub fn take_sets_of_rows(&mut self) -> (NameIndex, Vec<NamedSet>) {
        self.groups.take_sets_of_rows()
    }

    /// Whether a column or key of starts has come.
    pub fn has_starts(&self) -> bool {
        self.groups.has_starts
    }

    /// Whether some set has had a start there.
    pub fn gives_a_start(&self) -> bool {
        self.groups.gives_a_start
    }

    /// How many rows or objects have missed the fast path.
    pub fn slow_records(&self) -> usize {
        self.groups.slow_records
    }

    /// How far the reading has come, in bytes, unless it has ended.
    pub fn consumed(&self) -> Option<u64> {
        match &self.state {
            State::Reading(reader) => Some(reader.consumed()),
            State::Failed(_) | State::Ended => None,
        }
    }

    fn read_until_ready(&mut self) {
        // Not every set need have a start. But if its key is mistyped, none may be handed out.
        while self.groups.ready.is_empty() || self.expect_start_column().is_err() {
            match mem::replace(&mut self.state, State::Ended) {
                State::Reading(reader) => self.state = self.read_batch(reader, None),
                end => {
                    self.state = end;
                    return;
                }
            }
        }
    }

    /// Adds the next batch, and after a row all the rest too. If the first line is neither a set nor a header,
    /// what it lacks `as_header` says more.
    fn read_batch(
        &mut self,
        mut reader: Box<Reader<'a, SetParser>>,
        as_header: Option<Error>,
    ) -> State<'a> {
        let (mut batch, mut positions) = (SetBatch::default(), Vec::new());
        let has_batch = reader.read(&mut batch);
        self.groups.notes.extend(reader.take_notes());
        match has_batch {
            Ok(true) => {}
            Ok(false) => return self.end(Ok(())),
            Err(error) => return self.end(Err(as_header.unwrap_or(error).into())),
        }
        self.groups.spellings.look_up(batch.cells(), reader.text().bytes(), &mut positions);
        match self.groups.add_objects(&mut batch, &mut positions, &mut reader.text()) {
            Err(error) => self.end(Err(error.into())),
            Ok(()) if self.groups.has_rows() => self.read_rows(*reader),
            Ok(()) => State::Reading(reader),
        }
    }

    /// Reads to the end. Any thread parses the batches and looks up their sets, and they are added to the
    /// groups in order.
    fn read_rows<P: Parser<Batch: Rows>>(&mut self, reader: Reader<'_, P>) -> State<'a> {
        let spellings = self.groups.spellings.clone();
        let gatherer = Gatherer { spellings, groups: Mutex::new(&mut self.groups) };
        let outcome = pipeline::run(reader, threads::count, || &gatherer);
        self.end(outcome)
    }

    fn end(&mut self, mut outcome: Result<()>) -> State<'a> {
        if outcome.is_ok() {
            self.groups.close();
        }
        // An export of no rows has no keys either.
        if let Err(error) = self.expect_start_column()
            && self.groups.has_content
        {
            self.groups.ready.clear();
            outcome = outcome.and(Err(error.into()));
        }
        outcome.map_or_else(State::Failed, |()| State::Ended)
    }

    /// Fails if the name of `--start-column` has not come so far.
    fn expect_start_column(&self) -> Result<(), Error> {
        match self.rules.start_column.filter(|_| !self.groups.has_starts) {
            Some(name) => Err(self.file.clone().error(Kind::NoSuchStartColumn, name)),
            None => Ok(()),
        }
    }
}

impl Iterator for Sets<'_> {
    type Item = Result<NamedSet>;

    fn next(&mut self) -> Option<Result<NamedSet>> {
        self.read_until_ready();
        let (next, last_line) = match self.groups.ready.pop_front() {
            Some(named) => {
                let line = named.place.line.filter(|_| !matches!(self.state, State::Ended));
                (Some(Ok(named)), line)
            }
            None if let State::Failed(error) = mem::replace(&mut self.state, State::Ended) => {
                let line = error.downcast_ref::<Error>().and_then(|error| error.place.line);
                (Some(Err(error)), line)
            }
            None => (None, None),
        };
        self.due_notes.extend(self.groups.notes.take_up_to(last_line));
        next
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.groups.ready.len() + usize::from(matches!(self.state, State::Failed(_)));
        (count, self.consumed().is_none().then_some(count))
    }
}

/// A batch of rows of sets, in CSV or in JSON.
trait Rows {
    /// The cell that names the set of each.
    fn cells(&self) -> &[Span];

    fn add_to(
        &mut self,
        groups: &mut Groups<'_>,
        positions: &mut [u32],
        text: Text<'_>,
    ) -> Result<()>;
}

impl Rows for Batch {
    fn cells(&self) -> &[Span] {
        &self.sets
    }

    fn add_to(
        &mut self,
        groups: &mut Groups<'_>,
        positions: &mut [u32],
        mut text: Text<'_>,
    ) -> Result<()> {
        Ok(groups.add_batch(self, positions, &mut text)?)
    }
}

impl Rows for SetBatch {
    fn cells(&self) -> &[Span] {
        &self.rows.sets
    }

    fn add_to(
        &mut self,
        groups: &mut Groups<'_>,
        positions: &mut [u32],
        mut text: Text<'_>,
    ) -> Result<()> {
        Ok(groups.add_objects(self, positions, &mut text)?)
    }
}

struct Gatherer<'g, 'a> {
    groups: Mutex<&'g mut Groups<'a>>,
    spellings: Arc<Spellings>,
}

impl<B: Rows> Worker<B> for &Gatherer<'_, '_> {
    /// The position of each row's set.
    type Draft = Vec<u32>;

    const ACTIVITY: &'static str = "reading sets";

    fn draft(&mut self, batch: &B, text: Text<'_>, positions: &mut Vec<u32>) {
        self.spellings.look_up(batch.cells(), text.bytes(), positions);
    }

    fn deliver(
        &mut self,
        batch: &mut B,
        text: Text<'_>,
        notes: Vec<Note>,
        positions: &mut Vec<u32>,
    ) -> Result<()> {
        let mut groups = hold(&self.groups);
        groups.notes.extend(notes);
        batch.add_to(&mut groups, positions, text)
    }
}
