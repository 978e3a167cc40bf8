//! One line of a list's opening, and how much of it looks like codes.

use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::labels::{Found, Labels, ListStart};
use crate::cli::input::rules::{Name, Origin, Rules, is_year};
use crate::cli::input::tokens::{Syntax, Token, Word};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Stands after any spaces that it begins with. Tabs stay, as they may mark empty cells.
    pub begin: Cursor<'a>,
    pub text: &'a [u8],
    pub words: usize,
    pub code_like: usize,
    /// The number of true codes, if it begins with one.
    codes: usize,
    /// It holds a code that is no year.
    pub has_code: bool,
    /// It begins with such a code, or labels one.
    pub is_no_title: bool,
    pub list: Option<ListSign>,
    /// It leaves a square or curly bracket open.
    pub is_open: bool,
    pub is_last: bool,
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
    Plain,
}

impl<'a> Line<'a> {
    pub fn empty(begin: Cursor<'a>) -> Line<'a> {
        let text = &begin.rest()[..0];
        Line {
            begin,
            text,
            words: 0,
            code_like: 0,
            codes: 0,
            has_code: false,
            is_no_title: false,
            list: None,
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
        let (mut line, depth) = (Line::empty(*cursor), labels.depth);
        let mut list = None;
        loop {
            line.text = &cursor.bytes[line.begin.at..cursor.at];
            // Without titles the first word is enough, and a script may be waiting for its answer.
            let is_clear = rules.origin != Origin::File && (line.words, line.code_like) == (1, 1);
            if is_clear
                || line.list >= Some(ListSign::Quoted)
                || cursor.at > limit && line.words > 0
            {
                return Ok(line);
            }
            match labels.next(cursor, Syntax::Source, rules)? {
                Found::List(start) => {
                    line.list = line.list.max(Some(line.sign_of(start, rules)));
                    labels.skip_list(start);
                    list = Some(start);
                }
                Found::Word { word, label, is_first } => {
                    let is_labelled = match list {
                        Some(list) if label.is_some() => list.label.is_some(),
                        // A start or a target above deadends says what it is.
                        _ => {
                            is_first
                                && label <= Some(Name::Unknown)
                                && word.text.len() >= rules.wheels.min(3)
                        }
                    };
                    line.count(word, is_labelled, list.is_some() && label.is_some(), rules);
                }
                Found::Other(Token::Open('}')) if line.text.is_empty() => {
                    line.list = Some(ListSign::Plain)
                }
                Found::Other(Token::Open(closer)) => line.is_open |= closer != ')',
                Found::Other(token @ (Token::LineEnd | Token::End)) => {
                    line.list = line
                        .list
                        .map(|sign| if labels.depth > depth { ListSign::Plain } else { sign });
                    (line.is_open, line.is_last) =
                        (line.is_open && labels.depth > depth, token == Token::End);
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

    pub fn is_underline(&self) -> bool {
        self.text.trim_ascii().iter().all(|byte| b"-=_*".contains(byte))
    }

    /// A cursor at the end of its text.
    pub fn after(&self) -> Cursor<'a> {
        let mut cursor = self.begin;
        cursor.at += self.text.len();
        cursor
    }

    fn sign_of(&self, list: ListStart, rules: &Rules<'_>) -> ListSign {
        match list.label {
            _ if rules.origin != Origin::File => ListSign::Plain,
            Some(Name::Unknown) | None if !list.is_literal => ListSign::Year,
            None if self.words > 0 => ListSign::Quoted,
            _ => ListSign::Plain,
        }
    }

    fn count(&mut self, word: Word<'_>, is_labelled: bool, is_in_list: bool, rules: &Rules<'_>) {
        let is_code = rules.parse(word.text).is_some();
        if is_code && !is_year(word.text) {
            self.has_code = true;
            self.is_no_title |= is_labelled || self.words == 0 && !is_in_list;
            self.list = self.list.max(is_in_list.then_some(ListSign::Number));
        }
        self.codes += usize::from(is_code && (self.words == 0 || self.codes > 0));
        self.code_like += usize::from(word.is_code_like());
        self.words += 1;
    }
}
