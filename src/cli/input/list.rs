//! A list of codes, in batches and in constant memory.

use std::mem;

use super::batch::{Batch, RecordKind, Sink};
use super::detect::{self, Form, ListParser};
use super::reader::Reader;
use super::report::{Error, Kind, Note};
use super::rules::Rules;
use super::text::{Stream, Unit};

/// Reads one list from a stream.
pub struct List<'a> {
    stream: Stream<'a>,
    rules: Rules<'a>,
    form: Form,
}

impl<'a> List<'a> {
    /// Reads as far as it takes to tell the list's form.
    pub fn new(mut stream: Stream<'a>, rules: Rules<'a>) -> Result<List<'a>, Error> {
        let form = stream.parse(Unit::Code, |cursor| detect::list(cursor, &rules))?;
        Ok(List::after(form, stream, rules))
    }

    /// The list whose opening has been read from `stream`.
    pub(super) fn after(form: Form, stream: Stream<'a>, rules: Rules<'a>) -> List<'a> {
        List { stream, rules, form }
    }

    /// How the records of a batch are written, if the rules ask for them.
    pub fn record_kind(&self) -> &RecordKind {
        &self.form.records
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
        matches!(&self.form.parser, ListParser::Embedded(parser) if parser.has_brackets())
    }
}

impl Reader for List<'_> {
    type Batch = Batch;

    fn read(&mut self, batch: &mut Batch) -> Result<bool, Error> {
        batch.clear();
        let (Form { parser, notes, .. }, mut block) = (&mut self.form, mem::take(&mut batch.block));
        let outcome = self.stream.read_batch(&mut block, Unit::Code, |cursor| {
            batch.first = (cursor.at, cursor.line_at(cursor.at));
            (
                parser.read(cursor, &mut Sink { rules: &self.rules, batch, notes }),
                !batch.indices.is_empty(),
            )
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
