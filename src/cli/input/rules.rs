//! What the user has said about a list, and what that makes of a word or a name.

use bstr::ByteSlice;

use super::report::{Error, Kind, Place};
use super::text::{Cursor, Syntax, Token, Word, digits, is_quote};
use crate::Code;
use crate::cli::shared::shorten;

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
    /// Targets on standard input, with a header row only: a typo taken for a title would shift the
    /// answers. A script may be waiting for the answer to each line.
    Conversation,
    /// Nothing.
    Argument,
}

/// How a text is to be read.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    pub role: Role,
    pub origin: Origin,
    pub wheels: usize,
    /// `--pad`: a code may have lost its leading zeros.
    pub pad: bool,
    /// The names given with `--column`. A text uses the first of them that it has.
    pub columns: &'a [String],
    /// Each code comes with the name of its set.
    pub reads_sets: bool,
    /// The same for `--set-column`.
    pub set_columns: &'a [String],
    /// For which of those flags another text of this run has a name.
    pub found_elsewhere: NamesFound,
    /// The name given with `--start-column`, for a file of sets.
    pub start_column: Option<&'a str>,
    /// The names that will be added to each record, if the records are to be written back.
    pub appended: &'a [String],
}

/// Whether a text has one of the names given with each flag. In a run that reads two texts, a name
/// applies to whichever has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NamesFound {
    pub column: bool,
    pub set_column: bool,
    pub start_column: bool,
}

impl NamesFound {
    pub const NONE: NamesFound =
        NamesFound { column: false, set_column: false, start_column: false };

    pub fn or(self, other: NamesFound) -> NamesFound {
        NamesFound {
            column: self.column || other.column,
            set_column: self.set_column || other.set_column,
            start_column: self.start_column || other.start_column,
        }
    }
}

/// What the name of a column, a key or a label says about its codes, from the best claim to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    /// It was given with `--column`, or for the sets with `--set-column`, after so many others.
    Given(usize),
    /// `deadends` where deadends are read, and `targets` where targets are.
    Wanted,
    /// `codes`.
    Codes,
    Unknown,
    /// The other one of `deadends` and `targets`.
    OtherRole,
    Start,
}

impl Name {
    pub fn is_given(self) -> bool {
        matches!(self, Name::Given(_))
    }

    /// Whether it is the very name of what is being read.
    pub fn is_asked_for(self) -> bool {
        matches!(self, Name::Given(_) | Name::Wanted)
    }

    /// Whether it is a name for the codes that are being read, if only a vague one.
    pub fn names_the_codes(self) -> bool {
        self.is_asked_for() || self == Name::Codes
    }

    /// Whether it says that its codes are for something else.
    pub fn names_something_else(self) -> bool {
        matches!(self, Name::OtherRole | Name::Start)
    }

    /// Whether this name has the better claim to be that of the list.
    pub fn beats(self, other: Name) -> bool {
        self < other
    }
}

/// The column or key that holds the codes, or the names of the sets.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub position: usize,
    /// Why it was picked.
    pub name: Name,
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

/// What the rules make of words.
impl Rules<'_> {
    /// For deadends or a code with nothing above them.
    pub fn bare(wheels: usize, pad: bool) -> Rules<'static> {
        Rules {
            role: Role::Deadends,
            origin: Origin::Argument,
            wheels,
            pad,
            columns: &[],
            reads_sets: false,
            set_columns: &[],
            found_elsewhere: NamesFound::NONE,
            start_column: None,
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

    /// The fewest digits that a code can have.
    #[inline]
    pub(super) fn shortest(&self) -> usize {
        if self.pad { 1 } else { self.wheels }
    }

    /// The index of the code that `text` is, if it is one.
    #[inline]
    pub(super) fn parse(&self, text: &[u8]) -> Option<u32> {
        let fits = (self.shortest()..=self.wheels).contains(&text.len());
        (fits && text.iter().all(u8::is_ascii_digit)).then(|| digits::value(text))
    }

    /// The same for a code that may stand in double quotes.
    #[inline]
    pub(super) fn parse_maybe_quoted(&self, text: &[u8]) -> Option<u32> {
        match text {
            [b'"', unquoted @ .., b'"'] => self.parse(unquoted),
            _ => self.parse(text),
        }
    }

    pub(super) fn is_code(&self, text: &[u8]) -> bool {
        self.parse(text).is_some()
    }

    /// Whether `text` is a code, or would be one under `--pad`.
    pub(super) fn is_code_if_padded(&self, text: &[u8]) -> bool {
        Rules { pad: true, ..*self }.is_code(text)
    }

    /// Whether a word among other text is long enough to be taken for a code. A number of one or two
    /// digits is more likely a count, a size or a footnote, unless the lock is that small.
    pub(super) fn is_long_enough(&self, text: &[u8]) -> bool {
        text.len() >= self.wheels.min(3)
    }

    /// The index of the code that `word` is, or why it is none.
    pub(super) fn read(&self, word: Word<'_>) -> Result<u32, Kind> {
        // Padding a part of a word would invent a code.
        let rules = Rules { pad: self.pad && !word.is_partial, ..*self };
        let unescaped = || {
            let json = word.raw.contains(&b'\\').then_some(word.raw)?;
            rules.parse(serde_json::from_slice::<String>(json).ok()?.as_bytes())
        };
        rules.parse(word.text).or_else(unescaped).ok_or_else(|| Kind::NotACode {
            wheels: self.wheels,
            is_short: !word.is_partial && self.is_code_if_padded(word.text),
            other_wheels: None,
        })
    }

    /// Whether [`Rules::only_code`] would find one.
    pub(super) fn holds_one_code(&self, text: &[u8]) -> bool {
        let nowhere = || Cursor::unplaced(text).here();
        text.iter().any(u8::is_ascii_digit) && self.only_code(text, nowhere).is_ok()
    }

    /// The one code that all of `text`, such as a cell, holds.
    pub(super) fn only_code(
        &self,
        text: &[u8],
        place: impl FnOnce() -> Place,
    ) -> Result<u32, Error> {
        if let Some(index) = self.parse_maybe_quoted(text) {
            return Ok(index);
        }
        let mut cursor = Cursor::unplaced(text);
        let mut next_token = || cursor.solid_token(Syntax::Codes(None)).ok();
        if let Some(Token::Word(word)) = next_token()
            && next_token() == Some(Token::End)
        {
            return self.read(word).map_err(|kind| place().error(kind, word.text));
        }
        Err(match text {
            b"" | b"\"\"" => place().error(Kind::EmptyString, ""),
            _ => place().error(Kind::NotOneCode, text),
        })
    }
}

/// What the rules make of names.
impl Rules<'_> {
    /// What a [`plain_name`] says.
    pub(super) fn name(&self, plain: &str) -> Name {
        if let Some(order) =
            self.columns.iter().position(|given| plain_name(given.as_bytes()) == plain)
        {
            return Name::Given(order);
        }
        let singular = plain.strip_suffix('s').unwrap_or(plain);
        match (singular, self.role) {
            ("deadend", Role::Deadends) | ("target", Role::Targets) => Name::Wanted,
            ("deadend" | "target", _) => Name::OtherRole,
            ("code", _) => Name::Codes,
            ("start", _) => Name::Start,
            _ => Name::Unknown,
        }
    }

    /// The one of `names` that holds the codes, if any does. The error is for a tie.
    pub(super) fn pick<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<Pick>, Kind> {
        let mut picks: Vec<Pick> = names
            .enumerate()
            .map(|(position, name)| Pick { position, name: self.name(&plain_name(name)) })
            .filter(|pick| !matches!(pick.name, Name::Unknown | Name::Start))
            .collect();
        picks.sort_by_key(|pick| pick.name);
        match picks[..] {
            [first, second, ..] if first.name == second.name => Err(Kind::TwoColumns),
            _ => Ok(picks.first().copied()),
        }
    }

    /// The one of `names` that names the sets: one of `--set-column`, or else `set`.
    pub(super) fn pick_sets<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<Pick>, Kind> {
        let names: Vec<String> = names.map(plain_name).collect();
        let mut given =
            self.set_columns.iter().map(|given| plain_name(given.as_bytes())).enumerate();
        let (wanted, name) = match given.find(|(_, given)| names.contains(given)) {
            Some((order, given)) => (given, Name::Given(order)),
            None => ("set".to_owned(), Name::Wanted),
        };
        let mut positions = (0..names.len()).filter(|&position| names[position] == wanted);
        let first = positions.next();
        // Sets of deadends go by the first such column, and programs may rely on that.
        if self.reads_sets && self.role == Role::Targets && positions.next().is_some() {
            return Err(Kind::TwoColumns);
        }
        Ok(first.map(|position| Pick { position, name }))
    }

    /// Fails for a flag none of whose names has been `found`, in this text or elsewhere.
    pub fn expect_found(&self, found: NamesFound, place: Place) -> Result<(), Error> {
        let found = found.or(self.found_elsewhere);
        match (self.columns, self.set_columns) {
            ([name, ..], _) if !found.column => Err(place.error(Kind::NoSuchColumn, name)),
            (_, [name, ..]) if !found.set_column => Err(place.error(Kind::NoSuchSetColumn, name)),
            _ => Ok(()),
        }
    }

    /// The position of the one of `names` that `--start-column` means. The error is for a tie.
    pub(super) fn pick_start<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<usize>, Kind> {
        let Some(given) = self.start_column.map(|given| plain_name(given.as_bytes())) else {
            return Ok(None);
        };
        let mut matches = names.enumerate().filter(|(_, name)| plain_name(name) == given);
        match (matches.next(), matches.next()) {
            (_, Some(_)) => Err(Kind::TwoColumns),
            (first, None) => Ok(first.map(|(position, _)| position)),
        }
    }

    /// Whether a column or key that is not read seems to hold a start. In a file of sets, where one is
    /// likely, `Start Position` is enough.
    pub(super) fn is_unread_start(&self, name: &[u8]) -> bool {
        let plain = plain_name(name);
        let is_start =
            self.name(&plain) == Name::Start || self.is_for_sets() && plain.starts_with("start");
        is_start && self.start_column.is_none()
    }

    /// The same for a key of JSON. Nearly every one fails the first test, which is far quicker.
    #[inline(always)]
    pub(super) fn is_unread_start_key(&self, key: &[u8]) -> bool {
        key.first_chunk::<5>().is_some_and(|word| word.eq_ignore_ascii_case(b"start"))
            && (key.len() == 5 || self.is_for_sets())
            && self.is_unread_start(key)
    }

    /// Whether the text is a file of sets.
    fn is_for_sets(&self) -> bool {
        self.reads_sets && self.role == Role::Deadends
    }

    /// The error for columns or keys of which none is known to hold the codes.
    pub(super) fn no_column(&self) -> Kind {
        match self.columns {
            [] => Kind::NoColumnPicked,
            given => Kind::ColumnNotAmong { given: shorten(given.join(" or ").as_bytes()) },
        }
    }

    /// Whether each code's record is wanted: to write it back, or for its line if its set is bad.
    pub(super) fn keeps_records(&self) -> bool {
        !self.appended.is_empty() || self.reads_sets && self.role == Role::Targets
    }

    /// Whether `name` is one of those that will be added.
    #[inline]
    pub(super) fn appends(&self, name: &[u8]) -> bool {
        self.appended.iter().any(|new| new.as_bytes() == name)
    }
}
