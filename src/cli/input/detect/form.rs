//! What detection says about a list.

use crate::cli::input::batch::{RecordKind, Sink};
use crate::cli::input::columns::{Pick, Rank};
use crate::cli::input::csv::RowParser;
use crate::cli::input::json::RecordParser;
use crate::cli::input::pasted::EmbeddedParser;
use crate::cli::input::report::{Notes, Remark};
use crate::cli::input::rules::{Columns, Role, Rules};
use crate::cli::input::text::{Cursor, Step};
use crate::cli::input::words::WordParser;

/// What the opening of a list has shown.
pub struct Form {
    pub parser: ListParser,
    pub records: RecordKind,
    pub found: Columns,
    /// Each code comes with the name of its set.
    pub has_sets: bool,
    pub notes: Notes,
}

/// The parser for each form of list.
#[derive(Clone, PartialEq)]
pub enum ListParser {
    Words(WordParser),
    Embedded(EmbeddedParser),
    Rows(RowParser),
    Records(RecordParser),
}

impl Form {
    pub fn new(parser: ListParser) -> Form {
        Form {
            parser,
            records: RecordKind::Codes,
            found: Columns::default(),
            has_sets: false,
            notes: Notes::default(),
        }
    }

    /// The form of codes that were picked by a header or a label, which stands at the cursor.
    pub fn named(parser: ListParser, records: RecordKind, name: Rank, cursor: &Cursor<'_>) -> Form {
        let mut form = Form { records, ..Form::new(parser) };
        form.found.column = name.is_given();
        if name == Rank::OtherRole {
            form.note(Remark::OtherRole, cursor);
        }
        form
    }

    /// Takes the column of the sets, which stands at the cursor. If the rules don't read it,
    /// the user may not have meant all rows to go together.
    pub fn add_sets(&mut self, sets: Pick, cursor: &Cursor<'_>, rules: &Rules<'_>) {
        if rules.reads_sets {
            self.has_sets = true;
            self.found.set_column = sets.name.is_given();
        } else if rules.role == Role::Targets {
            self.note(Remark::TargetsOfSets, cursor);
        } else {
            self.note(Remark::SeveralSets, cursor);
        }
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
