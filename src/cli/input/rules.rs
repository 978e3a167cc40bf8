//! What the user has said about a list, and what that makes of a word or a name.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::error::{Error, Kind, Place};
use super::tokens::{Syntax, Token, Word, is_quote};
use crate::Code;

/// What the codes of a list are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Deadends,
    Targets,
}

/// Where a list comes from, which decides what may stand above its codes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Titles and a header row.
    File,
    /// A header row only: a typo taken for a title would shift the answers.
    Conversation,
    /// Nothing.
    Argument,
}

#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    pub role: Role,
    pub origin: Origin,
    pub wheels: usize,
    pub pad: bool,
    /// The name given with `--column`.
    pub column: Option<&'a str>,
    /// The names that will be added to each record, if the records are to be written back.
    pub appended: &'a [String],
}

/// What a header, a key or a label says about its codes. The best claim to be the list comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    /// It was given with `--column`.
    Column,
    /// `deadends` where deadends are read, and `targets` where targets are.
    Wanted,
    /// `codes`.
    Codes,
    Unknown,
    /// The other one of `deadends` and `targets`.
    OtherRole,
    Start,
}

/// A name without its case and ornament: `"Dead ends":` is `deadends`.
pub(super) fn plain_name(name: &[u8]) -> String {
    let is_ornament = |mark: char| mark.is_whitespace() || is_quote(mark) || "_-*:=".contains(mark);
    name.chars().filter(|&mark| !is_ornament(mark)).flat_map(char::to_lowercase).collect()
}

/// Whether a word could be a year, which a title may hold.
pub(super) fn is_year(word: &[u8]) -> bool {
    matches!(word, [b'1', b'9', b'0'..=b'9', b'0'..=b'9'] | [b'2', b'0', b'0'..=b'9', b'0'..=b'9'])
}

impl Rules<'_> {
    /// For deadends or a code with nothing above them.
    pub fn bare(wheels: usize, pad: bool) -> Rules<'static> {
        Rules {
            role: Role::Deadends,
            origin: Origin::Argument,
            wheels,
            pad,
            column: None,
            appended: &[],
        }
    }

    /// The one code that the argument `name` holds.
    pub fn argument(&self, name: &str, text: &str) -> Result<Code, Error> {
        let place = || Place { name: name.to_owned(), line: None };
        self.only_code(text.as_bytes(), place).map(|index| self.code(index))
    }

    /// The code with an index that was read by these rules.
    #[inline]
    pub fn code(&self, index: u32) -> Code {
        Code::from_index(index, self.wheels).expect("the index has no more digits than the wheels")
    }

    /// What a [`plain_name`] says.
    pub(super) fn name(&self, plain: &str) -> Name {
        if self.column.is_some_and(|column| plain_name(column.as_bytes()) == plain) {
            return Name::Column;
        }
        match (plain.strip_suffix('s').unwrap_or(plain), self.role) {
            ("deadend", Role::Deadends) | ("target", Role::Targets) => Name::Wanted,
            ("deadend" | "target", _) => Name::OtherRole,
            ("code", _) => Name::Codes,
            ("start", _) => Name::Start,
            _ => Name::Unknown,
        }
    }

    /// The one of `names` that holds the codes, and why. The error is for a tie.
    pub(super) fn pick<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<(Name, usize)>, Kind> {
        let mut claims: Vec<_> = names.map(|name| self.name(&plain_name(name))).zip(0..).collect();
        claims.retain(|(name, _)| !matches!(name, Name::Unknown | Name::Start));
        claims.sort();
        match claims[..] {
            [(first, _), (second, _), ..] if first == second => Err(Kind::TwoColumns),
            _ => Ok(claims.first().copied()),
        }
    }

    /// The error for columns or keys of which none is known to hold the codes.
    pub(super) fn no_column(&self) -> Kind {
        match self.column {
            Some(given) => Kind::ColumnNotAmong { given: super::error::shorten(given.as_bytes()) },
            None => Kind::NoColumnPicked,
        }
    }

    /// The error for a word that may begin a header of such columns.
    pub(super) fn no_header(&self) -> Kind {
        Kind::MaybeHeader { is_column_given: self.column.is_some() }
    }

    /// Whether `name` is one of those that will be added.
    pub(super) fn appends(&self, name: &[u8]) -> bool {
        self.appended.iter().any(|new| new.as_bytes() == name)
    }

    /// The fewest digits that a code can have.
    #[inline]
    pub(super) fn shortest(&self) -> usize {
        if self.pad { 1 } else { self.wheels }
    }

    /// The index of the code that `text` is, if it is one.
    #[inline]
    pub(super) fn parse(&self, text: &[u8]) -> Option<u32> {
        let fits = (self.shortest()..=self.wheels).contains(&text.len());
        (fits && text.iter().all(u8::is_ascii_digit))
            .then(|| text.iter().fold(0, |index, digit| index * 10 + u32::from(digit - b'0')))
    }

    /// The index of the code that `word` is, or why it is none.
    pub(super) fn read(&self, word: Word<'_>) -> Result<u32, Kind> {
        let rules = Rules { pad: self.pad && !word.is_partial, ..*self };
        let unescaped = || {
            let json = word.raw.contains(&b'\\').then_some(word.raw)?;
            rules.parse(serde_json::from_slice::<String>(json).ok()?.as_bytes())
        };
        rules.parse(word.text).or_else(unescaped).ok_or_else(|| Kind::NotACode {
            wheels: self.wheels,
            is_short: !word.is_partial && Rules { pad: true, ..*self }.parse(word.text).is_some(),
            other_wheels: None,
        })
    }

    /// The one code that all of `text`, such as a cell, holds.
    pub(super) fn only_code(
        &self,
        text: &[u8],
        place: impl FnOnce() -> Place,
    ) -> Result<u32, Error> {
        let bare = text.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
        if let Some(index) = self.parse(bare.unwrap_or(text)) {
            return Ok(index);
        }
        let mut cursor = Cursor::unplaced(text);
        match [(); 2].map(|()| cursor.solid_token(Syntax::Codes(None)).ok()) {
            [Some(Token::Word(word)), Some(Token::End)] => {
                self.read(word).map_err(|kind| place().error(kind, word.text))
            }
            _ if matches!(text, b"" | b"\"\"") => Err(place().error(Kind::EmptyString, "")),
            _ => Err(place().error(Kind::NotOneCode, text)),
        }
    }
}
