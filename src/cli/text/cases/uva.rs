//! The input of UVa 10067, "Playing with Wheels": a count of cases, then for each a start, a
//! target, a count of deadends and the deadends, with spaces between the digits of a code.

use anyhow::Result;

use super::{Case, Defaults, Next};
use crate::cli::text::input::Input;
use crate::cli::text::mistake::quote;
use crate::cli::text::tokens::{Mode, Token};
use crate::code::{Code, decimal};
use crate::lock::Lock;

#[derive(Default)]
pub(super) struct Uva {
    cases_left: Option<u32>,
}

impl Uva {
    /// A mistake here always ends the reading, as nothing marks where the next case begins.
    pub fn next(&mut self, input: &mut Input<'_>, defaults: &Defaults) -> Next {
        let cases = self
            .cases_left
            .map_or_else(|| number(input, "the number of cases", 9), Ok)?;
        self.cases_left = cases.checked_sub(1);
        if cases == 0 {
            return match input.next_byte()? {
                None => Ok(None),
                Some(_) => Err(input
                    .mistake("there is more here than the counts call for")
                    .into()),
            };
        }

        let wheels = defaults.start.wheels();
        let mut lock = Lock::new(code(input, "a digit of the start", wheels)?);
        let target = code(input, "a digit of the target", wheels)?;
        for _ in 0..number(input, "the number of deadends", 9)? {
            lock.add_deadend(code(input, "a digit of a deadend", wheels)?)?;
        }
        Ok(Some(Ok(Case { lock, target })))
    }
}

fn code(input: &mut Input<'_>, what: &str, wheels: usize) -> Result<Code> {
    let mut index = number(input, what, 1)?;
    let line = input.place.line;
    for _ in 1..wheels {
        index = index * 10 + number(input, what, 1)?;
    }
    // Else a wrong count would shift every digit after it, unseen.
    if input.place.line != line {
        let complaint = format!("expected {what} on this line: a code has {wheels} (see --wheels)");
        return Err(input.mistake_on(line, complaint).into());
    }
    Ok(Code::from_index(index, wheels)?)
}

fn number(input: &mut Input<'_>, what: &str, most_digits: usize) -> Result<u32> {
    let found = match input.solid_token(Mode::BARE)? {
        Token::Word(word) => match input.text(word) {
            text if text.len() <= most_digits && text.iter().all(u8::is_ascii_digit) => {
                return Ok(decimal(text));
            }
            text => quote(text),
        },
        _ => "the end".to_owned(),
    };
    Err(input
        .mistake(format!(
            "read as UVa 10067 input: expected {what}, not {found}"
        ))
        .into())
}
