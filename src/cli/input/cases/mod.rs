//! Whole problems: deadends, a target, and perhaps a start.

mod pairs;
mod pasted;
mod uva;

use std::collections::VecDeque;
use std::ops::Range;

use self::pasted::Pasted;
use self::uva::Uva;
use super::cursor::{Cursor, Step, Stop};
use super::error::{Error, Kind, Place};
use super::json::Objects;
use super::note::{Note, Notes};
use super::rules::Rules;
use super::set::Set;
use super::stream::{Block, Stream};
use super::tokens::{Syntax, Token};
use super::{MAX_CASE, Reader};
use crate::Code;

/// The comments above JSON or UVa input are at most this long.
const MAX_COMMENTS: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub set: Set,
    pub target: Code,
}

/// A case, or the error that spoils it and no other.
type Outcome = Result<Case, Error>;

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
    let (set, target) = Set::from_object(cursor, start, rules, |object| {
        object.expect_none_of(rules.appended)?;
        object.code(object.require("target")?, rules)
    })?;
    Ok(Case { set, target: rules.code(target) })
}

enum Parser {
    Json(Objects),
    Pasted(Box<Pasted>),
    Uva(Uva),
}

/// Reads cases in any one of their forms.
pub struct Cases<'a> {
    stream: Stream<'a>,
    start: Code,
    rules: Rules<'a>,
    parser: Parser,
    notes: Notes,
}

impl<'a> Cases<'a> {
    /// Reads as far as it takes to tell the form. `start` is for the cases that have none of their own.
    pub fn new(mut stream: Stream<'a>, start: Code, rules: Rules<'a>) -> Result<Cases<'a>, Error> {
        let parser = stream.parse(MAX_CASE as u64, |cursor| {
            cursor.pass_blank_lines()?;
            match recognise(*cursor) {
                // So many comments can only be the headings of a statement.
                Err(Stop::More) if cursor.rest().len() > MAX_COMMENTS => {
                    Ok(Parser::Pasted(Box::new(Pasted::new(false))))
                }
                parser => parser,
            }
        })?;
        let is_json = matches!(parser, Parser::Json(_));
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
        stream.read_batch(block, MAX_CASE as u64, |cursor| {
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

impl Parser {
    fn next(
        &mut self,
        cursor: &mut Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<Option<Pending>> {
        Ok(match self {
            Parser::Json(objects) => objects.next(cursor)?.map(|text| {
                let range = cursor.range_of(text);
                let line = cursor.count_to(range.start);
                Pending::Object(range, cursor.place_on(line))
            }),
            Parser::Pasted(pasted) => pasted.next(cursor, start, rules, notes)?.map(Pending::Read),
            Parser::Uva(uva) => uva.next(cursor, rules)?.map(|case| Pending::Read(Ok(case))),
        })
    }
}

/// Tells the form from the first two tokens.
fn recognise(top: Cursor<'_>) -> Step<Parser> {
    let mut ahead = top;
    let pasted = |is_console| Parser::Pasted(Box::new(Pasted::new(is_console)));
    Ok(match ahead.solid_token(Syntax::Source)? {
        // In prose, `#` begins a heading.
        Token::End if top.rest().iter().any(|byte| b"#/".contains(byte)) => pasted(false),
        Token::End | Token::Open('}') => Parser::Json(Objects::default()),
        Token::Open(']') => match ahead.solid_token(Syntax::Source)? {
            Token::Open('}') => Parser::Json(Objects::default()),
            Token::Close(']') if ahead.skip_blanks()?.is_none() => Parser::Json(Objects::default()),
            Token::Word(word) => pasted(word.opens_quote || word.is_code_like()),
            _ => pasted(true),
        },
        Token::Word(word) if word.text.iter().all(u8::is_ascii_digit) => {
            match ahead.token_after(Syntax::Source, |token| {
                matches!(token, Token::Space | Token::Comment)
            })? {
                Token::LineEnd | Token::End => Parser::Uva(Uva::default()),
                _ => pasted(false),
            }
        }
        _ => pasted(false),
    })
}
