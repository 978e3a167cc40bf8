//! A list of codes, in batches and in constant memory.

use super::batch::{Batch, Items, RecordKind, Sink};
use super::boundary::Boundary;
use super::detect::{self, Form, ListParser};
use super::names_found::NamesFound;
use super::reader::{Parser, Reader};
use super::report::{Error, Kind, Notes, Place};
use super::rules::Rules;
use super::text::{Cursor, Step, Stream, Unit};

/// One list, whose form is known.
pub struct List<'a> {
    pub reader: Reader<'a, CodeParser>,
    /// How the records of a batch are written, if the rules ask for them.
    pub records: RecordKind,
    pub(super) found_in_opening: NamesFound,
    /// Each code comes with the name of its set.
    has_sets: bool,
    /// See [`Form::is_whole_set`].
    pub(super) is_whole_set: bool,
    pub(super) may_hold_start: Vec<String>,
}

/// The parser of a list in any form.
#[derive(Clone, PartialEq)]
pub struct CodeParser {
    form: ListParser,
    /// The next batch gets [`Batch::suggest_wheels`].
    suggests_wheels: bool,
}

impl<'a> List<'a> {
    /// Reads as far as it takes to tell the list's form.
    pub fn new(mut stream: Stream<'a>, rules: Rules<'a>) -> Result<List<'a>, Error> {
        stream.set_no_comments(rules.no_comments());
        let form = stream.parse(Unit::Record, |cursor| detect::list(cursor, &rules))?;
        Ok(List::after(form, stream, rules))
    }

    /// The list whose opening has been read from `stream`.
    pub(super) fn after(form: Form, stream: Stream<'a>, rules: Rules<'a>) -> List<'a> {
        let Form { parser, records, found, has_sets, is_whole_set, may_hold_start, notes } = form;
        let parser = CodeParser { form: parser, suggests_wheels: false };
        List {
            reader: Reader::new(stream, rules, parser, notes),
            records,
            found_in_opening: found,
            has_sets,
            is_whole_set,
            may_hold_start,
        }
    }

    /// Fails for a name that the user gave, and that is neither here nor elsewhere.
    pub fn expect_names(&self) -> Result<(), Error> {
        self.reader.rules.expect_found(self.found_in_opening, self.reader.stream.whole())
    }

    /// Fails unless each code comes with the name of its set, or there are no codes at all.
    pub fn expect_sets(&mut self) -> Result<(), Error> {
        let is_fine = self.has_sets
            || self.records == RecordKind::Codes && !self.reader.read(&mut Batch::default())?;
        is_fine.then_some(()).ok_or_else(|| self.reader.stream.whole().error(Kind::NoSetColumn, ""))
    }

    /// Has the first error suggest another `--wheels`, if all the first words would fit that.
    pub fn suggest_wheels(&mut self) {
        self.reader.parser.suggests_wheels = true;
    }

    /// Whether it has a header or keys, even if it has no codes.
    pub(super) fn has_names(&self) -> bool {
        matches!(&self.reader.parser.form, ListParser::Lone(_)) || self.records != RecordKind::Codes
    }

    /// The names in all that has been read. Later records and labels may add to those of the opening.
    pub fn found(&self) -> NamesFound {
        match &self.reader.parser.form {
            ListParser::Records(parser) => parser.found,
            ListParser::Embedded(parser) => NamesFound::of_codes(parser.read_by),
            ListParser::Lone(parser) => parser.verdict.found | self.found_in_opening,
            ListParser::Words(_) | ListParser::Rows(_) => self.found_in_opening,
        }
    }

    /// The start that a lone JSON object has given beside its list, in what has been read.
    pub(super) fn start_of_object(&self) -> Option<(u32, Place)> {
        match &self.reader.parser.form {
            ListParser::Lone(parser) => parser.verdict.start.clone(),
            _ => None,
        }
    }

    /// Whether it would show that it is empty on purpose, as `[]` does.
    pub fn has_brackets(&self) -> bool {
        match &self.reader.parser.form {
            ListParser::Embedded(parser) => parser.has_brackets(),
            other => matches!(other, ListParser::Lone(_)),
        }
    }
}

impl Parser for CodeParser {
    type Batch = Batch;

    fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        batch: &mut Batch,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<()> {
        let outcome = self.form.read(cursor, &mut Sink { rules, batch, notes });
        if self.suggests_wheels && batch.count() > 0 {
            batch.suggest_wheels();
            self.suggests_wheels = false;
        }
        outcome
    }

    fn unit(&self) -> Unit {
        match self.form {
            ListParser::Words(_) | ListParser::Embedded(_) => Unit::Code,
            ListParser::Rows(_) | ListParser::Records(_) | ListParser::Lone(_) => Unit::Record,
        }
    }

    fn boundary(&self, ahead: &[u8]) -> Boundary {
        match &self.form {
            ListParser::Words(_) | ListParser::Embedded(_) | ListParser::Lone(_) => Boundary::Words,
            ListParser::Rows(parser) => Boundary::Rows(parser.columns),
            ListParser::Records(parser) => Boundary::of_objects(parser.frames.is_in_array(), ahead),
        }
    }

    fn fork(&self) -> Option<CodeParser> {
        Some(self.clone())
    }

    fn is_in_same_state(&self, other: &CodeParser) -> bool {
        self == other
    }
}
