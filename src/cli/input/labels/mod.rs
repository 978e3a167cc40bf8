//! Labels, and the lists and values that they name. Lists in source code and pasted cases both
//! find their codes through this.
//!
//! ```text
//! let deadends2: Vec<&str> = vec!["0201", "0101"];      target: 0202
//!     name    mark  type         a list                 name    a value
//! ```

mod ahead;

use self::ahead::Inside;
pub use self::ahead::begins_a_label;
use super::cursor::{Cursor, Step};
use super::rules::{Name, Rules, plain_name};
use super::tokens::{Syntax, Token, Word};

/// A type has at most this many words, as in `new String[]`. More are prose, and end the label.
const TYPE_WORDS: usize = 2;

pub enum Found<'a> {
    /// The cursor stands before its first code. Call [`Labels::close_list`] after reading it, or
    /// else [`Labels::skip_list`].
    List(ListStart),
    /// A word, the label whose value it is, and whether it is that label's first.
    Word {
        word: Word<'a>,
        label: Option<Name>,
        is_first: bool,
    },
    /// An operator that adds to a list or takes from it, as in `["0201"] + more`.
    Operator(&'a [u8]),
    Other(Token<'a>),
}

#[derive(Clone, Copy)]
pub struct ListStart {
    pub label: Option<Name>,
    /// `None` for a bare list, which runs to the next label.
    pub closer: Option<char>,
    /// Its first code is quoted, or it is empty.
    pub is_literal: bool,
    /// It follows a type or other words, rather than a mark.
    pub is_after_word: bool,
}

impl ListStart {
    /// Whether it is like the bracket in `Audit [2024]`.
    pub fn is_in_prose(self) -> bool {
        self.label.is_none() && self.is_after_word && !self.is_literal
    }
}

#[derive(Clone, Copy, Default)]
pub struct Labels {
    previous: Previous,
    /// The last word, while a mark could still make it a label.
    name: Option<Label>,
    /// The label in force.
    label: Option<Label>,
    /// How many words have come since the last mark, comma or line end.
    phrase: usize,
    /// The depth outside the list that is being skipped.
    skipped: Option<usize>,
    /// How many brackets are open.
    pub depth: usize,
    pub is_in_string: bool,
}

/// The last token that matters.
#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Nothing,
    /// A word that no space has followed. It `is_dead` if it could be half of `dead ends`.
    Name {
        is_touching: bool,
        is_dead: bool,
    },
    Mark(char),
    ListEnd,
    Other,
}

#[derive(Clone, Copy)]
struct Label {
    name: Name,
    /// Even one bare code is its list. After `Number of deadends:` or `Code:` that is doubtful.
    takes_one_code: bool,
    is_in_string: bool,
    depth: usize,
    has_value: bool,
    /// Its line has ended, so only a bullet can bring more values.
    is_suspended: bool,
}

impl Labels {
    /// Moves over one token. If that takes more text, it stays where it was.
    pub fn next<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Found<'a>> {
        let (labels, before) = (*self, *cursor);
        let token = match cursor.token(if self.is_in_string { Syntax::Prose } else { syntax })? {
            // Markdown's emphasis, a line that is continued, and the tip of `=>`.
            Token::Word(Word { raw: b"**" | b"__" | b"\\", .. }) => Token::Space,
            Token::Word(Word { raw: b">", .. }) if self.previous == Previous::Mark('=') => {
                Token::Space
            }
            token => token,
        };
        let found = self
            .operator(token, &cursor.bytes[before.at..cursor.at], cursor, syntax, rules)
            .and_then(|operator| match (operator, token) {
                (Some(operator), _) => Ok(operator),
                (_, Token::Word(word)) => self.word(word, before, cursor, syntax, rules),
                (_, Token::Open(closer)) => self.open(closer, cursor, rules),
                _ => Ok(self.punctuation(token)),
            });
        found.inspect_err(|_| (*self, *cursor) = (labels, before))
    }

    /// The name of the label in force.
    pub fn label(&self) -> Option<Name> {
        self.label.map(|label| label.name)
    }

    pub fn close_list(&mut self) {
        (self.previous, self.label, self.name) = (Previous::ListEnd, None, None);
    }

    /// Makes the codes of the list the later values of an unknown label.
    pub fn skip_list(&mut self, list: ListStart) {
        let unknown = Label { has_value: true, ..self.new_label(Name::Unknown) };
        (self.previous, self.label) = (Previous::Other, list.closer.is_none().then_some(unknown));
        if list.closer.is_some() {
            self.skipped.get_or_insert(self.depth);
            self.depth += 1;
        }
    }

    /// Finds the operators of `["0201"] + more`, `deadends = more + [` and `deadends += [`.
    fn operator<'a>(
        &mut self,
        token: Token<'a>,
        text: &'a [u8],
        cursor: &Cursor<'a>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Option<Found<'a>>> {
        let is_wanted = |label: Option<Label>| {
            label.is_some_and(|label| label.name <= Name::Wanted && !label.has_value)
        };
        let is_operator = match (token, text) {
            (Token::Word(_) | Token::Bullet, _) if self.previous == Previous::ListEnd => {
                self.previous = Previous::Other;
                ahead::continues_a_list(text, *cursor, syntax)?
            }
            (Token::Word(_), [.., b'+']) if is_wanted(self.label) => true,
            (Token::Word(_), [name @ .., b'+' | b'-' | b'|']) if cursor.has(cursor.at, b"=")? => {
                if name.is_empty() {
                    is_wanted(self.name)
                } else {
                    rules.name(&plain_name(name)) <= Name::Wanted
                }
            }
            _ => false,
        };
        if is_operator {
            (self.previous, self.label, self.name) = (Previous::Other, None, None);
        }
        Ok(is_operator.then_some(Found::Operator(text)))
    }

    fn punctuation<'a>(&mut self, token: Token<'a>) -> Found<'a> {
        match token {
            // `target == "0000"` is a comparison.
            Token::Mark(_) if self.previous == Previous::Mark('=') => {
                self.label = Some(self.new_label(Name::Unknown))
            }
            Token::Mark(mark) => {
                // In `deadends: List = [`, the word before the second mark is a type.
                let typed = self.label.filter(|label| mark == '=' && !label.has_value);
                let name =
                    self.name.take().filter(|name| typed.is_none() || name.name != Name::Unknown);
                self.label = name.or(typed).or(Some(self.new_label(Name::Unknown)));
                (self.previous, self.phrase) = (Previous::Mark(mark), 0);
            }
            Token::Close(_) => {
                (self.depth, self.name) = (self.depth.saturating_sub(1), None);
                self.skipped.take_if(|outside| *outside >= self.depth);
                self.label.take_if(|label| label.depth > self.depth);
                if self.previous != Previous::ListEnd {
                    self.previous = Previous::Other;
                }
            }
            Token::Comma(_) => {
                self.label.take_if(|label| {
                    !label.has_value && label.depth == self.depth && !self.is_in_string
                });
                (self.previous, self.name, self.phrase) = (Previous::Other, None, 0);
            }
            Token::LineEnd => {
                (self.is_in_string, self.name, self.phrase) = (false, None, 0);
                // A value may stand on the line below its mark.
                if !matches!(self.previous, Previous::Mark(_)) {
                    self.label = self
                        .label
                        .filter(|label| label.has_value)
                        .map(|label| Label { is_suspended: true, ..label });
                }
                if let Previous::Name { .. } = self.previous {
                    self.previous = Previous::Other;
                }
            }
            // In YAML, a list may well have one item.
            Token::Bullet => {
                self.label = self.label.map(|label| Label {
                    is_suspended: false,
                    takes_one_code: true,
                    ..label
                })
            }
            Token::Quotes(count) => self.is_in_string ^= count % 2 == 1,
            Token::Space => {
                if let Previous::Name { is_touching, .. } = &mut self.previous {
                    *is_touching = false;
                }
            }
            _ => {}
        }
        Found::Other(token)
    }

    /// Takes a word, which may be a value, the first code of a bare list, or the next label's name.
    fn word<'a>(
        &mut self,
        word: Word<'a>,
        before: Cursor<'a>,
        cursor: &mut Cursor<'a>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Found<'a>> {
        let may_be_a_value = word.is_code_like() || self.is_in_string;
        let is_first =
            matches!(self.previous, Previous::Mark(_)) && (may_be_a_value || word.opens_quote);
        let owner = self
            .label
            .filter(|label| is_first || may_be_a_value && label.has_value && !label.is_suspended);
        // In source code, a label inside a string is only text.
        if let Some(label) = owner.filter(|label| {
            is_first
                && label.name <= Name::Codes
                && (syntax == Syntax::Prose || !label.is_in_string)
        }) && ahead::opens_a_bare_list(word, label.takes_one_code, *cursor, rules)?
        {
            *cursor = before;
            return Ok(Found::List(ListStart {
                label: Some(label.name),
                closer: None,
                is_literal: false,
                is_after_word: false,
            }));
        }

        self.phrase += 1;
        self.label = match owner {
            Some(label) => Some(Label { has_value: true, ..label }),
            None => self.label.filter(|label| !label.has_value && self.phrase <= TYPE_WORDS),
        };
        if word.opens_quote != word.closes_quote {
            self.is_in_string = word.opens_quote;
        }
        self.keep_as_name(word, rules);
        Ok(match self.skipped {
            Some(_) => Found::Word { word, label: Some(Name::Unknown), is_first: false },
            None => Found::Word { word, label: owner.map(|label| label.name), is_first },
        })
    }

    fn keep_as_name(&mut self, word: Word<'_>, rules: &Rules<'_>) {
        let is_second_half = matches!(self.previous, Previous::Name { is_dead: true, .. });
        let plain = if is_second_half {
            "dead".to_owned() + &plain_name(word.text)
        } else {
            plain_name(word.text)
        };
        let stem = plain.trim_end_matches(|last: char| last.is_ascii_digit());
        let name = if rules.name(&plain) == Name::Column { Name::Column } else { rules.name(stem) };
        let stands_alone = self.phrase == 1 + usize::from(is_second_half);
        let takes_one_code = stands_alone && (name < Name::Codes || stem.ends_with('s'));
        self.name = Some(Label { takes_one_code, ..self.new_label(name) });
        // A bracket after `vec!` or `Vec<&str>` is no index.
        self.previous = match word.text {
            [.., b'!' | b'>' | b'&'] => Previous::Other,
            _ => Previous::Name { is_touching: true, is_dead: plain == "dead" },
        };
    }

    /// Takes an opening bracket, which may begin a list.
    fn open<'a>(
        &mut self,
        closer: char,
        cursor: &mut Cursor<'a>,
        rules: &Rules<'_>,
    ) -> Step<Found<'a>> {
        let label = self
            .label
            .filter(|label| !label.has_value || self.is_in_string)
            .map(|label| label.name);
        let is_expected = label.is_some_and(|name| name <= Name::Codes)
            || self.previous == Previous::Nothing && closer == ']';
        // It belongs to the word before it, as in `String[]`, `codes[5]` or `Audit (2024)`.
        let is_suffix = matches!(self.previous, Previous::Name { is_touching, .. } if is_touching || closer == ')');
        let syntax = if self.is_in_string { Syntax::Prose } else { Syntax::Source };
        let is_literal = match ahead::inside(*cursor, syntax, is_suffix, rules)? {
            Inside::TypeOrIndex(after) => {
                (*cursor, self.previous) = (after, Previous::Other);
                return Ok(Found::Other(Token::Space));
            }
            Inside::Code { is_quoted } if is_quoted || !is_suffix => is_quoted,
            // Plainly meant as the list, so its first word gets the error that it deserves.
            Inside::Element { is_quoted } if is_expected && closer == ']' && !is_suffix => {
                is_quoted
            }
            Inside::Nothing if is_expected && (closer != ')' || self.phrase == 0) => true,
            _ => {
                (self.depth, self.previous, self.name) = (self.depth + 1, Previous::Other, None);
                return Ok(Found::Other(Token::Open(closer)));
            }
        };
        let is_after_word = !matches!(self.previous, Previous::Mark(_)) && self.phrase > 0;
        Ok(Found::List(ListStart { label, closer: Some(closer), is_literal, is_after_word }))
    }

    fn new_label(&self, name: Name) -> Label {
        let Labels { is_in_string, depth, .. } = *self;
        Label {
            name,
            takes_one_code: false,
            is_in_string,
            depth,
            has_value: false,
            is_suspended: false,
        }
    }
}
