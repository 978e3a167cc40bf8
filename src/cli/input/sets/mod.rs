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

use std::sync::{Arc, Mutex};

use anyhow::Result;

use self::groups::Groups;
use self::parser::{SetBatch, SetParser};
use self::spellings::{Run, Spellings};
use super::batch::{Batch, Span, Text};
use super::detect::{self, SetsForm};
use super::list::List;
use super::problem::Set;
use super::reader::{Parser, Reader};
use super::report::{Error, Kind, Note, Notes, Place};
use super::rules::{Columns, Rules};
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
    /// Which of the names that the user gave it was read by.
    pub found: Columns,
}

/// Reads a file of sets.
pub struct Sets<'a> {
    groups: Groups<'a>,
    /// The part of the file that is still to be read.
    rest: Option<Reader<'a, SetParser>>,
    /// What is wrong with the first line as a header. If it is no set either, that says more.
    as_header: Option<Error>,
    /// The error for a file that turns out to lack the name of `--start-column`.
    without_starts: Option<Error>,
    /// What has ended the reading. It comes after the sets that are ready.
    error: Option<anyhow::Error>,
    /// The line up to which notes are due. With none, all are.
    notes_end: Option<u64>,
}

impl<'a> Sets<'a> {
    /// Reads up to the first set.
    pub fn new(mut stream: Stream<'a>, rules: Rules<'a>) -> Result<Sets<'a>, Error> {
        let file = stream.whole();
        stream.set_no_comments(rules.no_comments);
        let form = stream.parse(Unit::HeldCase, |cursor| detect::sets(cursor, &rules))?;
        let (syntax, found) = match &form {
            SetsForm::Rows(form) => (CellSyntax::Csv, form.found),
            SetsForm::Lines { .. } => (CellSyntax::Json, Columns { start: false, ..Columns::ALL }),
        };
        let mut sets = Sets {
            groups: Groups::new(rules, syntax, found),
            rest: None,
            as_header: None,
            without_starts: rules
                .start_column
                .map(|name| file.clone().error(Kind::NoSuchStartColumn, name)),
            error: None,
            notes_end: None,
        };
        match form {
            SetsForm::Rows(form) => {
                if let Some(error) = sets.without_starts.take_if(|_| !found.start) {
                    return Err(error);
                }
                let reader = List::after(*form, stream, rules).reader;
                let outcome = gather(reader, &mut sets.groups);
                sets.end(outcome);
            }
            SetsForm::Lines { as_header } => {
                sets.rest =
                    Some(Reader::new(stream, rules, SetParser::default(), Notes::default()));
                sets.as_header = as_header;
                sets.read_until_ready();
            }
        }
        Ok(sets)
    }

    /// The notes that are due since the last call: those up to the last set or error.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.groups.notes.take_up_to(self.notes_end)
    }

    /// Takes at once all the sets of a file of rows, with their names apart. Whole sets are left to come.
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

    /// How far the reading has come, in bytes, unless it has ended.
    pub fn consumed(&self) -> Option<u64> {
        self.rest.as_ref().map(Reader::consumed)
    }

    fn read_until_ready(&mut self) {
        let mut batch = SetBatch::default();
        // Not every set need have a start. But if its key is mistyped, none may be handed out.
        while (self.groups.ready_count() == 0 || self.lacks_starts())
            && let Some(mut reader) = self.rest.take()
        {
            let has_batch = reader.read(&mut batch);
            let as_header = self.as_header.take();
            self.groups.notes.extend(reader.take_notes());
            match has_batch.map_err(|error| as_header.unwrap_or(error)) {
                Ok(true) => self.go_on(reader, &batch),
                Ok(false) => self.end(Ok(())),
                Err(error) => self.end(Err(error.into())),
            }
        }
    }

    /// Adds the `batch` that the reader has just given. After a row, it reads all the rest too.
    fn go_on(&mut self, reader: Reader<'a, SetParser>, batch: &SetBatch) {
        let mut runs = Vec::new();
        self.groups.spellings.find_runs(batch.cells(), reader.text().bytes(), &mut runs);
        match self.groups.add_objects(batch, &runs, &mut reader.text()) {
            Err(error) => self.end(Err(error.into())),
            Ok(()) if self.groups.has_rows() => {
                let outcome = gather(reader, &mut self.groups);
                self.end(outcome);
            }
            Ok(()) => self.rest = Some(reader),
        }
    }

    fn lacks_starts(&self) -> bool {
        self.without_starts.is_some() && !self.groups.has_starts
    }

    fn end(&mut self, outcome: Result<()>) {
        self.error = outcome.err();
        if self.error.is_none() {
            self.groups.close();
        }
        // An export of no rows has no keys either.
        if self.lacks_starts() && self.groups.has_content {
            self.groups.discard_ready();
            self.error = self.error.take().or(self.without_starts.take().map(Into::into));
        }
    }
}

impl Iterator for Sets<'_> {
    type Item = Result<NamedSet>;

    fn next(&mut self) -> Option<Result<NamedSet>> {
        self.read_until_ready();
        let next = self.groups.take_next().map(Ok).or_else(|| self.error.take().map(Err));
        self.notes_end = match &next {
            Some(Ok(named)) if self.rest.is_some() || self.error.is_some() => named.place.line,
            Some(Err(error)) => error.downcast_ref::<Error>().and_then(|error| error.place.line),
            _ => None,
        };
        next
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.groups.ready_count() + usize::from(self.error.is_some());
        (count, self.rest.is_none().then_some(count))
    }
}

/// Reads to the end. Any thread parses the batches and looks up their sets, and they are added to the
/// groups in order.
fn gather<P: Parser<Batch: Rows>>(reader: Reader<'_, P>, groups: &mut Groups<'_>) -> Result<()> {
    let gatherer = Gatherer { spellings: groups.spellings.clone(), groups: Mutex::new(groups) };
    pipeline::run(reader, threads::count, || &gatherer)
}

/// A batch of rows of sets, in CSV or in JSON.
trait Rows {
    /// The cell that names the set of each.
    fn cells(&self) -> &[Span];

    fn add_to(&self, groups: &mut Groups<'_>, runs: &[Run], text: Text<'_>) -> Result<(), Error>;
}

impl Rows for Batch {
    fn cells(&self) -> &[Span] {
        &self.sets
    }

    fn add_to(
        &self,
        groups: &mut Groups<'_>,
        runs: &[Run],
        mut text: Text<'_>,
    ) -> Result<(), Error> {
        groups.add_batch(self, runs, &mut text)
    }
}

impl Rows for SetBatch {
    fn cells(&self) -> &[Span] {
        &self.rows.sets
    }

    fn add_to(
        &self,
        groups: &mut Groups<'_>,
        runs: &[Run],
        mut text: Text<'_>,
    ) -> Result<(), Error> {
        groups.add_objects(self, runs, &mut text)
    }
}

struct Gatherer<'g, 'a> {
    groups: Mutex<&'g mut Groups<'a>>,
    spellings: Arc<Spellings>,
}

impl<B: Rows> Worker<B> for &Gatherer<'_, '_> {
    type Draft = Vec<Run>;

    const ACTIVITY: &'static str = "reading sets";

    fn draft(&mut self, batch: &B, text: Text<'_>, runs: &mut Vec<Run>) {
        self.spellings.find_runs(batch.cells(), text.bytes(), runs);
    }

    fn deliver(
        &mut self,
        batch: &B,
        text: Text<'_>,
        notes: Vec<Note>,
        runs: &mut Vec<Run>,
    ) -> Result<()> {
        let mut groups = hold(&self.groups);
        groups.notes.extend(notes);
        Ok(batch.add_to(&mut groups, runs, text)?)
    }
}
