//! What detection says about a list.

use crate::cli::input::batch::{RecordKind, Sink};
use crate::cli::input::columns::Rank;
use crate::cli::input::csv::RowParser;
use crate::cli::input::json::RecordParser;
use crate::cli::input::lone::LoneParser;
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::pasted::{Candidate, EmbeddedParser};
use crate::cli::input::report::{Error, Kind, Notes, Remark};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step};
use crate::cli::input::words::WordParser;

/// What the opening of a list has shown.
pub struct Form {
    pub parser: ListParser,
    pub records: RecordKind,
    pub found: NamesFound,
    /// Each code comes with the name of its set.
    pub has_sets: bool,
    /// It is one record, whose value is all the deadends of a lock.
    pub is_whole_set: bool,
    /// The names for [`Error::suggest_start`].
    pub may_hold_start: Vec<String>,
    pub notes: Notes,
}

/// The parser for each form of list.
#[derive(Clone, PartialEq)]
pub enum ListParser {
    Words(WordParser),
    Embedded(EmbeddedParser),
    Rows(RowParser),
    Records(RecordParser),
    Lone(LoneParser<ListParser>),
}

impl Form {
    pub fn new(parser: ListParser) -> Form {
        Form {
            parser,
            records: RecordKind::Codes,
            found: NamesFound::default(),
            has_sets: false,
            is_whole_set: false,
            may_hold_start: Vec::new(),
            notes: Notes::default(),
        }
    }

    /// The form of codes that were picked by a header or a label, which stands at the cursor.
    pub fn named(
        parser: ListParser,
        rank: Rank,
        cursor: &Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Result<Form, Error> {
        if rank == Rank::OtherRole {
            return Err(cursor.error(Kind::OtherRole(rules.role())));
        }
        Ok(Form { found: NamesFound::of_codes(rank.read_by()), ..Form::new(parser) })
    }

    /// The form of a text in which this is the `best` list.
    pub fn embedded(best: &Candidate<'_>, rules: &Rules<'_>) -> Result<Form, Error> {
        let parser = ListParser::Embedded(EmbeddedParser::new(best));
        let mut form = Form::named(parser, best.name, &best.begin, rules)?;
        if best.list.is_in_prose() {
            form.note(Remark::ListInProse, &best.begin);
        }
        Ok(form)
    }

    pub fn note(&mut self, remark: Remark, cursor: &Cursor<'_>) {
        self.notes.add(remark, || cursor.here());
    }
}

impl ListParser {
    /// Reads until the list ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        match self {
            ListParser::Words(parser) => parser.read(cursor, sink),
            ListParser::Embedded(parser) => parser.read(cursor, sink),
            ListParser::Rows(parser) => parser.read(cursor, sink),
            ListParser::Records(parser) => parser.read(cursor, sink),
            ListParser::Lone(parser) => parser.read(cursor, sink, ListParser::read),
        }
    }
}
