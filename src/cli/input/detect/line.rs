//! One line of a list's opening, and how much of it looks like codes.

use crate::cli::input::columns::Rank;
use crate::cli::input::pasted::{Found, Labels, ListStart, Value};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::{Origin, Rules, is_year};
use crate::cli::input::text::{Cursor, Step, Syntax, Token};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Stands after any spaces that it begins with. Tabs stay, as they may mark empty cells.
    pub begin: Cursor<'a>,
    /// As much of it as was read.
    pub text: &'a [u8],
    pub words: usize,
    /// How many of the words look like codes.
    pub code_like: usize,
    /// How many are true codes, if the first is one.
    codes: usize,
    /// One of the words begins with a digit, as a name such as `c17` doesn't.
    has_number: bool,
    /// It holds a code that is no year.
    pub has_code: bool,
    /// It begins with such a code, or labels one that may belong in the list.
    pub is_no_title: bool,
    /// It labels a number that may be something else, as `Ticket: 4711` does.
    pub has_reference: bool,
    /// How many codes it has that are no years, and further numbers under one label.
    numbers: usize,
    /// The strongest sign on it that the list opens here.
    pub list: Option<ListSign>,
    pub start: Start,
    /// It leaves a square or curly bracket open.
    pub is_open: bool,
    /// The text ends with it.
    pub is_last: bool,
}

/// Whether a line gives a start, as `Start: 0003` and a sheet's `Start,0003` do.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    None,
    /// The last word was `start`.
    Awaited,
    /// A short number stands at this offset. With a word after it, it is a date such as `12 May`.
    Short(usize),
    Sure(usize),
}

/// A sign that the list opens on a line, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ListSign {
    /// As in `Audit [2024]`, which may be a title.
    Year,
    /// As in `Locker [1234]`, which may be a title above a header row.
    Number,
    /// As in `solve(["0201"])`, which could only be a cell otherwise.
    Quoted,
    /// As in `deadends: 0201`, `x = ["0201"]` or a lone `{`.
    Certain,
}

impl<'a> Line<'a> {
    pub fn empty(begin: Cursor<'a>) -> Line<'a> {
        Line {
            begin,
            text: &begin.rest()[..0],
            words: 0,
            code_like: 0,
            codes: 0,
            has_number: false,
            has_code: false,
            is_no_title: false,
            has_reference: false,
            numbers: 0,
            list: None,
            start: Start::None,
            is_open: false,
            is_last: false,
        }
    }

    /// Reads to the end of the line, to the offset `limit`, or until it is clear what the line is.
    pub fn read(
        cursor: &mut Cursor<'a>,
        labels: &mut Labels,
        limit: usize,
        rules: &Rules<'_>,
    ) -> Step<Line<'a>> {
        cursor.pass_spaces()?;
        let mut line = Line::empty(*cursor);
        let depth_before = labels.depth();
        let mut last_list = None;
        loop {
            line.text = &cursor.bytes[line.begin.at..cursor.at];
            // Without titles the first word is enough, and a script may be waiting for its answer.
            let is_clear = rules.origin != Origin::File && line.words == 1 && line.code_like == 1;
            if is_clear || line.opens_the_list() || cursor.at > limit && line.words > 0 {
                return Ok(line);
            }
            let token_at = cursor.at;
            let found = labels.next(cursor, Syntax::Program, rules)?;
            match found {
                Found::Word(value) => line.watch_for_start(value, token_at, rules),
                Found::List(list) if list.label == Some(Rank::Start) => {
                    line.start = Start::Sure(token_at)
                }
                _ => {}
            }
            match found {
                Found::List(list) => {
                    line.add_sign(line.sign_of(list, rules));
                    last_list = Some(list);
                }
                Found::Word(value) => line.add_word(value, last_list, rules),
                Found::Other(Token::Open('}')) if line.text.is_empty() => {
                    line.add_sign(ListSign::Certain)
                }
                Found::Other(Token::Open(closer)) => line.is_open |= closer != ')',
                Found::Other(token @ (Token::LineEnd | Token::End)) => {
                    let leaves_bracket_open = labels.depth() > depth_before;
                    if leaves_bracket_open && line.list.is_some() {
                        line.add_sign(ListSign::Certain);
                    }
                    line.is_open &= leaves_bracket_open;
                    line.is_last = token == Token::End;
                    return Ok(line);
                }
                Found::Operator(_) | Found::Other(_) => {}
            }
        }
    }

    /// Whether the codes begin here, mistyped or not.
    pub fn holds_codes(&self) -> bool {
        self.words > 0 && (self.code_like == self.words || 2 * self.codes > self.words)
    }

    /// [`Line::holds_codes`] for a line that was cut off at the limit, and so may be a wide header.
    pub fn begins_with_codes(&self) -> bool {
        self.holds_codes() && self.has_number
    }

    /// Whether it has a list that no title would have.
    pub fn opens_the_list(&self) -> bool {
        matches!(self.list, Some(ListSign::Quoted | ListSign::Certain))
    }

    /// Whether it has a list with more than years in it.
    pub fn has_list_of_codes(&self) -> bool {
        self.list.is_some_and(|sign| sign != ListSign::Year)
    }

    pub fn is_comment(&self) -> bool {
        self.words == 0 && !self.text.trim_ascii().is_empty()
    }

    pub fn is_underline(&self) -> bool {
        self.text.trim_ascii().iter().all(|byte| b"-=_*".contains(byte))
    }

    pub fn error(&self, kind: Kind) -> Error {
        self.begin.error_about(self.text, kind)
    }

    /// A cursor at the end of its text.
    pub fn after(&self) -> Cursor<'a> {
        self.begin.moved_to(self.begin.at + self.text.len())
    }

    fn sign_of(&self, list: ListStart, rules: &Rules<'_>) -> ListSign {
        match list.label {
            _ if rules.origin != Origin::File => ListSign::Certain,
            // It becomes a `Number` if a code that is no year turns up in it.
            Some(Rank::Unknown) | None if !list.is_literal => ListSign::Year,
            None if self.words > 0 => ListSign::Quoted,
            _ => ListSign::Certain,
        }
    }

    /// Takes the next word, which stands at the offset `at`.
    fn watch_for_start(&mut self, value: Value<'_>, at: usize, rules: &Rules<'_>) {
        let text = value.word.text;
        self.start = match self.start {
            Start::Sure(_) => self.start,
            Start::Short(_) if value.word.is_number() => self.start,
            Start::Awaited
                if text.len() == rules.wheels
                    && value.word.is_number()
                    && (value.is_first || !is_year(text)) =>
            {
                Start::Sure(at)
            }
            Start::Awaited if text.len() < rules.wheels && value.word.is_number() => {
                Start::Short(at)
            }
            _ if rules.meaning(text).codes == Rank::Start => Start::Awaited,
            _ => Start::None,
        };
    }

    fn add_sign(&mut self, sign: ListSign) {
        self.list = self.list.max(Some(sign));
    }

    fn add_word(&mut self, value: Value<'_>, last_list: Option<ListStart>, rules: &Rules<'_>) {
        let text = value.word.text;
        let is_code = rules.is_code(text);
        let is_sure_code = is_code && !is_year(text);
        if is_sure_code {
            self.has_code = true;
            // The codes of a list come as the values of an unknown label.
            match last_list.filter(|_| value.label.is_some()) {
                Some(list) => {
                    self.add_sign(ListSign::Number);
                    self.is_no_title |= list.label.is_some();
                }
                None if self.words == 0 => self.is_no_title = true,
                None if !is_labelled_code(value, rules) => {}
                None if may_be_reference(value) => self.has_reference = true,
                None => self.is_no_title = true,
            }
        }
        let is_further_value = value.label.is_some() && !value.is_first && value.word.is_number();
        self.numbers += usize::from(is_sure_code || is_further_value);
        // With others beside it, the number is one of a list after all.
        self.is_no_title |= self.has_reference && self.numbers > 1;

        if is_code && (self.words == 0 || self.codes > 0) {
            self.codes += 1;
        }
        self.code_like += usize::from(value.word.is_code_like());
        self.has_number |= text.first().is_some_and(u8::is_ascii_digit);
        self.words += 1;
    }
}

/// Whether a code has a label that could make it one of the list, as in `Jammed: 0201`. A start, or
/// a target above deadends, says that it is something else.
fn is_labelled_code(value: Value<'_>, rules: &Rules<'_>) -> bool {
    value.is_first
        && !value.label.is_some_and(Rank::names_something_else)
        && rules.is_long_enough(value.word.text)
}

/// Whether a labelled code could as well be the number of a ticket or a room.
fn may_be_reference(value: Value<'_>) -> bool {
    !value.word.text.starts_with(b"0") && !value.label.is_some_and(Rank::names_the_codes)
}
