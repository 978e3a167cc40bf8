//! One line of a list's opening, and how much of it looks like codes.

use crate::cli::input::MAX_OPENING;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::labels::{Found, Labels};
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
    pub codes: usize,
    /// It holds a code that is no year.
    pub has_code: bool,
    /// It begins with such a code, or labels one. So it is no title.
    pub shows_a_code: bool,
    pub list: Option<Certainty>,
    /// It leaves a square or curly bracket open.
    pub is_open: bool,
    pub is_last: bool,
}

/// How sure it is that a list opens on a line.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Certainty {
    /// As in `Audit [2024]`, which may be a title.
    Year,
    /// As in `Locker [1234]`, which may be a title above a header row.
    Number,
    Sure,
}

impl<'a> Line<'a> {
    /// Reads to the end of the line, or until it is clear what the line is. `top` is where the
    /// text begins.
    pub fn read(
        cursor: &mut Cursor<'a>,
        labels: &mut Labels,
        top: usize,
        rules: &Rules<'_>,
    ) -> Step<Line<'a>> {
        while let Some((' ' | '\u{feff}', len)) = cursor.character(cursor.at)? {
            cursor.at += len;
        }
        let mut line = Line {
            begin: *cursor,
            text: b"",
            words: 0,
            code_like: 0,
            codes: 0,
            has_code: false,
            shows_a_code: false,
            list: None,
            is_open: false,
            is_last: false,
        };
        let (depth, mut opened) = (labels.depth, None);
        loop {
            let end = cursor.at;
            match labels.next(cursor, Syntax::Source, rules)? {
                Found::List(list) => {
                    let is_sure = list.is_literal
                        || list.label.is_some_and(|name| name != Name::Unknown)
                        || rules.origin != Origin::File;
                    line.note_list(if is_sure { Certainty::Sure } else { Certainty::Year });
                    labels.skip_list(list);
                    opened = Some(list);
                }
                Found::Word { word, label, is_first } => {
                    let is_code = rules.parse(word.text).is_some();
                    let is_no_year = is_code && !is_year(word.text);
                    line.shows_a_code |= is_no_year
                        && match opened.take() {
                            Some(list) => list.label.is_some(),
                            None => {
                                line.words == 0
                                    || is_first && word.text.len() >= rules.wheels.min(3)
                            }
                        };
                    if is_no_year && label.is_some() && line.list.is_some() {
                        line.note_list(Certainty::Number);
                    }
                    line.has_code |= is_no_year;
                    line.count(word, is_code);
                }
                Found::Other(Token::Open(closer)) => line.is_open |= closer != ')',
                Found::Other(token @ (Token::LineEnd | Token::End)) => {
                    if labels.depth > depth && line.list.is_some() {
                        line.note_list(Certainty::Sure);
                    }
                    line.is_open &= labels.depth > depth;
                    line.is_last = token == Token::End;
                    line.text = &cursor.bytes[line.begin.at..end];
                    return Ok(line);
                }
                Found::Operator(_) | Found::Other(_) => {}
            }
            // Without titles the first word is enough, and a script may be waiting for its answer.
            let is_clear = rules.origin != Origin::File && (line.words, line.code_like) == (1, 1);
            if is_clear || line.list == Some(Certainty::Sure) || cursor.at - top > MAX_OPENING {
                line.text = &cursor.bytes[line.begin.at..cursor.at];
                return Ok(line);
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

    fn count(&mut self, word: Word<'_>, is_code: bool) {
        self.codes += usize::from(is_code && (self.words == 0 || self.codes > 0));
        self.code_like += usize::from(word.is_code_like());
        self.words += 1;
    }

    fn note_list(&mut self, certainty: Certainty) {
        self.list = self.list.filter(|&before| before > certainty).or(Some(certainty));
    }
}
