//! What the user has said about a list, and turning a word into a code by that.

use super::characters::is_quote;
use super::input::Input;
use super::mistake::{Mistake, quote};
use super::tokens::{Mode, Token, Word};
use crate::code::{Code, decimal};

/// What a header or a label can call a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Deadend,
    Target,
    Code,
}

/// Where a list comes from, which decides what may stand above its codes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Titles and a header row.
    File,
    /// A header row only: a typo taken for a title would shift the answers.
    Stream,
    /// Nothing.
    Argument,
}

/// The name given with `--column`.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub name: &'a str,
    /// False where the name may be meant for another list of the same run.
    pub required: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    pub role: Role,
    pub origin: Origin,
    pub wheels: usize,
    pub pad: bool,
    pub column: Option<Column<'a>>,
}

impl Role {
    pub(super) fn named(word: &[u8]) -> Option<Role> {
        let name = plain_name(word);
        match name.strip_suffix('s').unwrap_or(&name) {
            "deadend" => Some(Role::Deadend),
            "target" => Some(Role::Target),
            "code" => Some(Role::Code),
            _ => None,
        }
    }
}

/// A name without its case and ornament: `"Dead ends":` is `deadends`.
pub(super) fn plain_name(word: &[u8]) -> String {
    let is_ornament = |mark: char| mark.is_whitespace() || is_quote(mark) || "_-*:=".contains(mark);
    String::from_utf8_lossy(word)
        .replace(is_ornament, "")
        .to_lowercase()
}

impl Rules<'_> {
    /// For a list or a code that stands alone, with nothing above it.
    pub fn bare(role: Role, wheels: usize, pad: bool) -> Rules<'static> {
        Rules {
            role,
            origin: Origin::Argument,
            wheels,
            pad,
            column: None,
        }
    }

    /// The one code that the argument `name` holds.
    pub fn argument(&self, name: &str, text: &str) -> anyhow::Result<Code> {
        Ok(self.only_code(&mut Input::argument(name, text))??)
    }

    /// The one code that all of `input`, an argument or an excerpt, holds.
    pub(super) fn only_code(&self, input: &mut Input<'_>) -> anyhow::Result<Result<Code, Mistake>> {
        let begin = input.place;
        if let Token::Word(word) = input.solid_token(Mode::BARE)? {
            let code = self.code(input, word);
            if matches!(input.solid_token(Mode::BARE)?, Token::End) {
                return Ok(code);
            }
        }
        input.place = begin;
        let mistake = input.mistake(format!("expected one code, not {}", quote(input.rest())));
        Ok(Err(mistake.about(input.rest())))
    }

    #[inline]
    pub(super) fn code(&self, input: &Input<'_>, word: Word) -> Result<Code, Mistake> {
        // Half of `"1,212"` or of `02#1` must not pass for a short code.
        let is_whole = word.opens_quote == word.closes_quote && !word.runs_into_comment;
        let rules = Rules {
            pad: self.pad && is_whole,
            ..*self
        };
        let text = input.text(word);
        rules
            .parse(text)
            .ok_or_else(|| input.mistake(self.complaint(text)).about(text))
    }

    #[inline]
    pub(super) fn parse(&self, text: &[u8]) -> Option<Code> {
        let shortest = if self.pad { 1 } else { self.wheels };
        let fits = (shortest..=self.wheels).contains(&text.len());
        (fits && text.iter().all(u8::is_ascii_digit)).then(|| Code::at(decimal(text), self.wheels))
    }

    /// Why `text` is not a code, and the way out if there is one.
    #[cold]
    fn complaint(&self, text: &[u8]) -> String {
        let (wheels, digits) = (self.wheels, text.len());
        let advice = if !text.iter().all(u8::is_ascii_digit) || digits > Code::MAX_WHEELS {
            String::new()
        } else if digits > wheels {
            format!("; for a larger lock, use --wheels {digits}")
        } else if self.pad {
            "; --pad leaves it alone, as it looks like part of a longer word".to_owned()
        } else {
            format!("; use --pad if it has lost leading zeros, or else --wheels {digits}")
        };
        format!("{} is not a code of {wheels} digits{advice}", quote(text))
    }
}
