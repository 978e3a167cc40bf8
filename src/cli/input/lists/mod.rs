//! A list of codes, in batches and in constant memory.

mod batch;
mod csv;
mod digits;
mod form;
mod plain_rows;
mod records;
mod repeats;
mod rows;
mod separators;
mod source;
mod words;

use std::mem;

pub use self::batch::{Bad, Batch, Layout, Record};
pub(super) use self::form::{Form, recognise_sets};
pub(super) use self::repeats::regular_array;
use self::rows::Rows;
pub(super) use self::words::Words;
use super::Reader;
use super::cursor::{Cursor, Step, Stop};
use super::error::{Error, Kind};
use super::note::{Note, Notes};
use super::rules::Rules;
use super::stream::Stream;

/// The parser for each form of list.
pub enum Parser {
    Words(Words),
    Source(source::Source),
    Rows(Box<Rows>),
    Records(records::Records),
}

impl Parser {
    /// Adds to `batch` until the list ends.
    fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        batch: &mut Batch,
        notes: &mut Notes,
    ) -> Step<()> {
        match self {
            Parser::Words(words) => words.read(cursor, rules, batch, notes),
            Parser::Source(source) => source.read(cursor, rules, batch, notes),
            Parser::Rows(rows) => rows.read(cursor, rules, batch, notes),
            Parser::Records(records) => records.read(cursor, rules, batch),
        }
    }
}

/// Reads one list from a stream.
pub struct List<'a> {
    stream: Stream<'a>,
    rules: Rules<'a>,
    form: Form,
}

impl<'a> List<'a> {
    /// Reads as far as it takes to tell the list's form.
    pub fn new(mut stream: Stream<'a>, rules: Rules<'a>) -> Result<List<'a>, Error> {
        let form = stream.parse(u64::MAX, |cursor| form::recognise(cursor, &rules))?;
        Ok(List::after(form, stream, rules))
    }

    /// The list whose opening has been read from `stream`.
    pub(super) fn after(form: Form, stream: Stream<'a>, rules: Rules<'a>) -> List<'a> {
        List { stream, rules, form }
    }

    /// How the records of a batch are written, if the rules ask for them.
    pub fn layout(&self) -> &Layout {
        &self.form.layout
    }

    /// Whether `--column` picked the codes.
    pub fn has_column(&self) -> bool {
        self.form.has_column
    }

    /// Fails if `--column` was given, and nothing here has that name.
    pub fn expect_column(&self) -> Result<(), Error> {
        match self.rules.column {
            Some(name) if !self.has_column() => {
                Err(self.stream.whole().error(Kind::NoSuchColumn, name))
            }
            _ => Ok(()),
        }
    }

    /// Whether it would show that it is empty on purpose, as `[]` does.
    pub fn has_brackets(&self) -> bool {
        matches!(&self.form.parser, Parser::Source(source) if !source.is_bare())
    }
}

impl Reader for List<'_> {
    type Batch = Batch;

    fn read(&mut self, batch: &mut Batch) -> Result<bool, Error> {
        batch.clear();
        let (Form { parser, notes, .. }, mut block) = (&mut self.form, mem::take(&mut batch.block));
        let outcome = self.stream.read_batch(&mut block, u64::MAX, |cursor| {
            batch.first = (cursor.at, cursor.line_at(cursor.at));
            (parser.read(cursor, &self.rules, batch, notes), !batch.indices.is_empty())
        });
        batch.block = block;
        outcome
    }

    fn take_notes(&mut self) -> Vec<Note> {
        self.form.notes.take_new()
    }

    fn consumed(&self) -> u64 {
        self.stream.consumed()
    }
}

/// The codes of the list that is all of `cursor`, such as a value in JSON.
pub(super) fn read_whole(mut cursor: Cursor<'_>, rules: &Rules<'_>) -> Result<Vec<u32>, Error> {
    if let Some(codes) = regular_array(cursor.rest(), rules) {
        return Ok(codes);
    }
    let mut batch = Batch::default();
    let outcome = form::recognise(&mut cursor, rules)
        .and_then(|mut form| form.parser.read(&mut cursor, rules, &mut batch, &mut form.notes));
    let codes = batch.into_codes()?;
    match outcome {
        Ok(()) => Ok(codes),
        Err(Stop::Failed(error)) => Err(*error),
        Err(Stop::More) => unreachable!("the cursor has the whole text"),
    }
}
