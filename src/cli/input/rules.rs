//! What the user has said about a list, and what that makes of a word.

use super::names_found::NamesFound;
pub use super::report::Role;
use super::report::{Error, Kind, Place};
use super::text::{Cursor, Syntax, Token, Word, digits};
use crate::Code;
use crate::cli::shared::Matching;

/// The only fraction that a code may have: with more zeros, `1.000` may be a thousand.
pub(super) const ZERO_FRACTION: &[u8] = b".0";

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

/// What a text is read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// The deadends of one lock, and perhaps its start.
    OneLock,
    /// Deadends with the names of their sets, and perhaps their starts.
    Sets,
    /// Whole problems.
    Cases,
    /// Deadends that stand inside one of those: in a cell, in a value or on a line.
    InnerList,
    /// Targets that all have one lock.
    Targets,
    /// Targets that each name their set.
    TargetsOfSets,
}

/// What `#` and `//` begin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comments {
    /// A comment, unless it could be a row or a header. That is an error.
    Likely,
    /// `--comments`: a comment.
    Always,
    /// `--no-comments`: nothing, as they are text.
    Never,
}

/// How a text is to be read.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    pub subject: Subject,
    pub origin: Origin,
    pub wheels: usize,
    /// The index of the start that is in use, unless the text gives one.
    pub start: u32,
    /// `--pad`: a code may have lost its leading zeros.
    pub pad: bool,
    pub comments: Comments,
    /// `--trust-quotes`: quotes that could be read in two ways are read as RFC 4180 has it.
    pub trust_quotes: bool,
    /// The names given with `--ignore-column`.
    pub ignored: &'a [String],
    /// The names given with `--column`. A text uses the first of them that it has.
    pub columns: &'a [String],
    /// The names given with `--set-column`.
    pub set_columns: &'a [String],
    /// What the other text of this run is read by. A name applies to whichever has it.
    pub found_elsewhere: NamesFound,
    /// The name given with `--start-column`, for a text that may give a start.
    pub start_column: Option<&'a str>,
    /// The run reads both its deadends and its targets from this text.
    pub gives_both: bool,
    /// `--match-names`, for the rows of a file of sets.
    pub matching: Matching,
    /// The names that will be added to each record, if the records are to be written back.
    pub appended: &'a [String],
}

/// Whether a word could be a year, which a title may hold.
pub(super) fn is_year(word: &[u8]) -> bool {
    matches!(word, [b'1', b'9', b'0'..=b'9', b'0'..=b'9'] | [b'2', b'0', b'0'..=b'9', b'0'..=b'9'])
}

impl<'a> Rules<'a> {
    /// For deadends or a code with nothing above them.
    pub fn bare(wheels: usize, pad: bool) -> Rules<'static> {
        Rules {
            subject: Subject::InnerList,
            origin: Origin::Argument,
            wheels,
            start: 0,
            pad,
            comments: Comments::Likely,
            trust_quotes: false,
            ignored: &[],
            columns: &[],
            set_columns: &[],
            matching: Matching::Strict,
            found_elsewhere: NamesFound::NONE,
            start_column: None,
            gives_both: false,
            appended: &[],
        }
    }

    /// For a list that stands inside this text: in a cell, in a value or on a line.
    pub(super) fn of_inner_list(&self) -> Rules<'a> {
        let Rules { wheels, start, pad, comments, ignored, .. } = *self;
        let subject = match self.role() {
            Role::Deadends => Subject::InnerList,
            Role::Targets => Subject::Targets,
        };
        Rules { subject, start, comments, ignored, ..Rules::bare(wheels, pad) }
    }

    #[inline]
    pub(super) fn role(&self) -> Role {
        match self.subject {
            Subject::Targets | Subject::TargetsOfSets => Role::Targets,
            _ => Role::Deadends,
        }
    }

    /// Whether each code comes with the name of its set.
    #[inline]
    pub(super) fn reads_sets(&self) -> bool {
        matches!(self.subject, Subject::Sets | Subject::TargetsOfSets)
    }

    /// Whether the text may give a start.
    #[inline]
    pub(super) fn reads_start(&self) -> bool {
        matches!(self.subject, Subject::OneLock | Subject::Sets | Subject::Cases)
    }

    #[inline]
    pub(super) fn no_comments(&self) -> bool {
        self.comments == Comments::Never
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

    /// [`Rules::parse`] for a value where a code is expected. Under `--pad` that may be `202.0`, as
    /// pandas writes a column of integers that has a blank.
    #[inline]
    pub(super) fn parse_value(&self, text: &[u8]) -> Option<u32> {
        self.parse(text)
            .or_else(|| self.parse(text.strip_suffix(ZERO_FRACTION).filter(|_| self.pad)?))
    }

    /// [`Rules::parse_value`] for one that may stand in double quotes.
    #[inline(always)]
    pub(super) fn parse_maybe_quoted(&self, text: &[u8]) -> Option<u32> {
        match text {
            [b'"', unquoted @ .., b'"'] => self.parse_value(unquoted),
            _ => self.parse_value(text),
        }
    }

    pub(super) fn is_code(&self, text: &[u8]) -> bool {
        self.parse(text).is_some()
    }

    /// Whether `text` is a code, or would be one under `--pad`.
    pub(super) fn is_code_if_padded(&self, text: &[u8]) -> bool {
        Rules { pad: true, ..*self }.parse_value(text).is_some()
    }

    /// The error for a row that gives its set another `start` than the `first`.
    #[cold]
    pub(super) fn second_start(&self, first: u32, start: u32, place: Place) -> Error {
        place.error(Kind::SecondStart(self.code(first)), self.code(start).to_string())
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
        rules.parse_value(word.text).or_else(unescaped).ok_or_else(|| Kind::NotACode {
            wheels: self.wheels,
            is_short: !word.is_partial && self.is_code_if_padded(word.text),
            has_fraction: word.text.ends_with(ZERO_FRACTION),
            other_wheels: None,
            unread: Vec::new(),
        })
    }

    /// A cursor over a whole text, such as a cell, whose errors have no place.
    pub(super) fn cursor_over<'t>(&self, text: &'t [u8]) -> Cursor<'t> {
        let mut cursor = Cursor::unplaced(text);
        cursor.context.no_comments = self.no_comments();
        cursor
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
        let mut cursor = self.cursor_over(text);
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

    /// Whether each code's record is wanted: to write it back, or for its line if its set is bad.
    pub(super) fn keeps_records(&self) -> bool {
        !self.appended.is_empty() || self.subject == Subject::TargetsOfSets
    }

    /// Whether `name` is one of those that will be added.
    #[inline]
    pub(super) fn appends(&self, name: &[u8]) -> bool {
        self.appended.iter().any(|new| new.as_bytes() == name)
    }
}
