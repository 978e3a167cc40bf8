//! What detection says about a list.

use crate::cli::input::batch::{RecordKind, Sink};
use crate::cli::input::csv::RowParser;
use crate::cli::input::json::RecordParser;
use crate::cli::input::pasted::EmbeddedParser;
use crate::cli::input::report::{Notes, Remark};
use crate::cli::input::rules::Name;
use crate::cli::input::text::{Cursor, Step};
use crate::cli::input::words::WordParser;

/// What the opening of a list has shown.
pub struct Form {
    pub parser: ListParser,
    pub records: RecordKind,
    /// `--column` picked the codes.
    pub has_column: bool,
    pub notes: Notes,
}

/// The parser for each form of list.
pub enum ListParser {
    Words(WordParser),
    Embedded(EmbeddedParser),
    Rows(RowParser),
    Records(RecordParser),
}

impl Form {
    pub fn new(parser: ListParser) -> Form {
        Form { parser, records: RecordKind::Codes, has_column: false, notes: Notes::default() }
    }

    /// The form of codes that were picked by a header, key or label, which stands at the cursor.
    pub fn named(parser: ListParser, records: RecordKind, name: Name, cursor: &Cursor<'_>) -> Form {
        let mut form = Form { records, has_column: name == Name::Column, ..Form::new(parser) };
        if name == Name::OtherRole {
            form.note(Remark::OtherRole, cursor);
        }
        form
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
        }
    }
}
