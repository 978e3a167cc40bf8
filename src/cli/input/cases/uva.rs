//! The input of UVa 10067, "Playing with Wheels": a count of cases, then for each a start, a
//! target, a count of deadends and the deadends, with spaces between the digits of a code.

use super::Case;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::error::Kind;
use crate::cli::input::rules::Rules;
use crate::cli::input::set::Set;
use crate::cli::input::tokens::{Syntax, Token};

/// Counts have at most this many digits.
const COUNT_DIGITS: usize = 9;

#[derive(Default)]
pub struct Uva {
    cases_left: Option<u32>,
    /// The parts of a case, as far as they have been read.
    start: Option<u32>,
    target: Option<u32>,
    count: Option<u32>,
    deadends: Vec<u32>,
}

impl Uva {
    /// Every error here ends the reading, as nothing marks where the next case begins.
    pub fn next(&mut self, cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Case>> {
        let cases =
            once(&mut self.cases_left, || number(cursor, "the number of cases", 1, COUNT_DIGITS))?;
        if cases == 0 {
            return match cursor.solid_token(Syntax::Codes(None))? {
                Token::Word(word) => Err(cursor
                    .error_about(word.text, Kind::NotUva("the end that the counts call for"))
                    .into()),
                _ => Ok(None),
            };
        }
        let start =
            once(&mut self.start, || number(cursor, "a digit of the start", rules.wheels, 1))?;
        let target =
            once(&mut self.target, || number(cursor, "a digit of the target", rules.wheels, 1))?;
        let count =
            once(&mut self.count, || number(cursor, "the number of deadends", 1, COUNT_DIGITS))?;
        while self.deadends.len() < count as usize {
            self.deadends.push(number(cursor, "a digit of a deadend", rules.wheels, 1)?);
        }
        let Uva { deadends, .. } =
            std::mem::replace(self, Uva { cases_left: Some(cases - 1), ..Uva::default() });
        Ok(Some(Case {
            set: Set { start: rules.code(start), deadends },
            target: rules.code(target),
        }))
    }
}

fn once(part: &mut Option<u32>, read: impl FnOnce() -> Step<u32>) -> Step<u32> {
    Ok(*part.insert(part.map_or_else(read, Ok)?))
}

/// The number that so many `words` of one line spell, each of at most so many `digits`.
fn number(cursor: &mut Cursor<'_>, what: &'static str, words: usize, digits: usize) -> Step<u32> {
    cursor.skip_blanks()?;
    let (mut ahead, mut number) = (*cursor, 0);
    for _ in 0..words {
        // If a code could span lines, a wrong count would shift every digit after it, unseen.
        let is_skipped =
            |token: Token<'_>| matches!(token, Token::Space | Token::Comma(_) | Token::Quotes(_));
        let Token::Word(word) = ahead.token_after(Syntax::Codes(None), is_skipped)? else {
            return Err(cursor.error(Kind::UvaCutShort(what)).into());
        };
        let value = Rules::bare(digits, true).parse(word.text);
        number =
            number * 10 + value.ok_or_else(|| cursor.error_about(word.text, Kind::NotUva(what)))?;
    }
    *cursor = ahead;
    Ok(number)
}
