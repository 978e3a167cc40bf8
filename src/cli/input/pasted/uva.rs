//! The input of UVa 10067, "Playing with Wheels", which has spaces between the digits of a code.
//!
//! ```text
//! 1          the number of cases
//! 0 0 0 0    a case's start
//! 0 2 0 2    its target
//! 1          the number of its deadends
//! 0 2 0 1    each of them
//! ```

use std::mem;

use crate::cli::input::problem::{Case, Set};
use crate::cli::input::report::Kind;
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token, digits};

/// Counts have at most this many digits.
const COUNT_DIGITS: usize = 9;

#[derive(Default)]
pub struct UvaParser {
    due: Part,
    cases_left: u32,
    /// The parts of a case, as far as they have been read.
    start: u32,
    target: u32,
    deadends: Vec<u32>,
}

/// What comes next.
#[derive(Clone, Copy, Default)]
enum Part {
    #[default]
    CaseCount,
    Start,
    Target,
    DeadendCount,
    Deadends {
        left: u32,
    },
}

impl UvaParser {
    /// Moves over the next case, unless the text ends. Every error ends the reading, as nothing
    /// marks where the next case begins.
    pub fn next(&mut self, cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Case>> {
        loop {
            self.due = match self.due {
                Part::CaseCount => {
                    self.cases_left = count(cursor, "the number of cases")?;
                    Part::Start
                }
                Part::Start if self.cases_left == 0 => return expect_end(cursor).map(|()| None),
                Part::Start => {
                    self.start = code(cursor, "a digit of the start", rules)?;
                    Part::Target
                }
                Part::Target => {
                    self.target = code(cursor, "a digit of the target", rules)?;
                    Part::DeadendCount
                }
                Part::DeadendCount => {
                    Part::Deadends { left: count(cursor, "the number of deadends")? }
                }
                Part::Deadends { left: 0 } => return Ok(Some(self.finish_case(rules))),
                Part::Deadends { left } => {
                    self.deadends.push(code(cursor, "a digit of a deadend", rules)?);
                    Part::Deadends { left: left - 1 }
                }
            };
        }
    }

    fn finish_case(&mut self, rules: &Rules<'_>) -> Case {
        self.cases_left -= 1;
        self.due = Part::Start;
        let set = Set { start: rules.code(self.start), deadends: mem::take(&mut self.deadends) };
        Case { set, target: rules.code(self.target) }
    }
}

fn expect_end(cursor: &mut Cursor<'_>) -> Step<()> {
    let Token::Word(word) = cursor.solid_token(Syntax::Codes(None))? else {
        return Ok(());
    };
    Err(cursor.error_about(word.text, Kind::NotUva("the end that the counts call for")).into())
}

fn count(cursor: &mut Cursor<'_>, what: &'static str) -> Step<u32> {
    cursor.skip_blanks()?;
    number_on_line(cursor, what, COUNT_DIGITS)
}

/// A code, whose digits stand on one line. If it could span lines, a wrong count would shift every
/// digit after it, unseen.
fn code(cursor: &mut Cursor<'_>, what: &'static str, rules: &Rules<'_>) -> Step<u32> {
    cursor.skip_blanks()?;
    let mut ahead = *cursor;
    let mut index = 0;
    for _ in 0..rules.wheels {
        index = index * 10 + number_on_line(&mut ahead, what, 1)?;
    }
    *cursor = ahead;
    Ok(index)
}

/// The next word of this line, which must be a number of at most so many digits.
fn number_on_line(cursor: &mut Cursor<'_>, what: &'static str, max_len: usize) -> Step<u32> {
    let is_gap =
        |token: Token<'_>| matches!(token, Token::Space | Token::Comma(_) | Token::Quotes(_));
    let mut ahead = *cursor;
    let Token::Word(word) = ahead.token_after(Syntax::Codes(None), is_gap)? else {
        return Err(cursor.error(Kind::UvaCutShort(what)).into());
    };
    *cursor = ahead;
    if word.text.len() > max_len || !word.is_number() {
        return Err(cursor.error_about(word.text, Kind::NotUva(what)).into());
    }
    Ok(digits::value(word.text))
}
