//! Whole problems: deadends, a target, and perhaps a start.

use std::collections::VecDeque;
use std::ops::Range;

use super::detect::{self, CaseParser};
use super::problem::{Case, Outcome};
use super::reader::Reader;
use super::report::{Error, Kind, Note, Notes, Place};
use super::rules::Rules;
use super::text::{Block, Cursor, Step, Stream, Unit};
use super::whole;
use crate::Code;

/// The cases in one block of text.
#[derive(Default)]
pub struct CaseBatch {
    cases: VecDeque<Pending>,
    block: Block,
}

enum Pending {
    /// JSON is parsed when the case is taken, which another thread can do.
    Object(Range<usize>, Place),
    Read(Outcome),
}

impl CaseBatch {
    /// The next case, with its text if that is JSON. `start` is for a case that has none of its own.
    pub fn take(&mut self, start: Code, rules: &Rules<'_>) -> Option<(Outcome, Option<&[u8]>)> {
        Some(match self.cases.pop_front()? {
            Pending::Read(case) => (case, None),
            Pending::Object(range, place) => {
                let cursor = Cursor::new(&self.block.buffer[..range.end], range.start, &place);
                (parse_object(cursor, start, rules), Some(&self.block.buffer[range]))
            }
        })
    }
}

fn parse_object(cursor: Cursor<'_>, start: Code, rules: &Rules<'_>) -> Result<Case, Error> {
    let (set, target) = whole::object(cursor, start, rules, |object| {
        object.expect_none_of(rules.appended)?;
        object.code(object.require("target")?, rules)
    })?;
    Ok(Case { set, target: rules.code(target) })
}

/// Reads cases in any one of their forms.
pub struct Cases<'a> {
    stream: Stream<'a>,
    start: Code,
    rules: Rules<'a>,
    parser: CaseParser,
    notes: Notes,
}

impl<'a> Cases<'a> {
    /// Reads as far as it takes to tell the form. `start` is for the cases that have none of their own.
    pub fn new(mut stream: Stream<'a>, start: Code, rules: Rules<'a>) -> Result<Cases<'a>, Error> {
        let parser = stream.parse(Unit::HeldCase, detect::cases)?;
        let is_json = matches!(parser, CaseParser::Json(_));
        if let Some(taken) = ["deadends", "start", "target"]
            .into_iter()
            .find(|key| !is_json && rules.appends(key.as_bytes()))
        {
            return Err(stream.whole().error(Kind::NameTaken, taken));
        }
        Ok(Cases { stream, start, rules, parser, notes: Notes::default() })
    }
}

impl Reader for Cases<'_> {
    type Batch = CaseBatch;

    fn read(&mut self, batch: &mut CaseBatch) -> Result<bool, Error> {
        let Cases { stream, start, rules, parser, notes } = self;
        let CaseBatch { cases, block } = batch;
        cases.clear();
        let unit =
            if matches!(parser, CaseParser::Json(_)) { Unit::HeldCase } else { Unit::PastedCase };
        stream.read_batch(block, unit, |cursor| {
            loop {
                match parser.next(cursor, *start, rules, notes) {
                    Ok(Some(case)) => cases.push_back(case),
                    stop => return (stop.map(|_| ()), !cases.is_empty()),
                }
            }
        })
    }

    fn take_notes(&mut self) -> Vec<Note> {
        self.notes.take_new()
    }

    fn consumed(&self) -> u64 {
        self.stream.consumed()
    }
}

impl CaseParser {
    fn next(
        &mut self,
        cursor: &mut Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<Option<Pending>> {
        Ok(match self {
            CaseParser::Json(objects) => objects.next(cursor)?.map(|text| {
                let range = cursor.range_of(text);
                let line = cursor.count_to(range.start);
                Pending::Object(range, cursor.place_on(line))
            }),
            CaseParser::Statement(parser) => {
                parser.next(cursor, start, rules, notes)?.map(Pending::Read)
            }
            CaseParser::Console(parser) => {
                parser.next(cursor, start, rules, notes)?.map(Pending::Read)
            }
            CaseParser::Uva(uva) => uva.next(cursor, rules)?.map(|case| Pending::Read(Ok(case))),
        })
    }
}
