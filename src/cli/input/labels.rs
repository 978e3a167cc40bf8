//! Labels, and the lists and values that they name. Lists in source code and pasted cases both
//! find their codes through this.
//!
//! ```text
//! let deadends2: Vec<&str> = vec!["0201", "0101"];      target: 0202
//!     name     mark  type         a list                name  a value
//! ```

use super::cursor::{Cursor, Step};
use super::rules::{Name, Rules, is_year, plain_name};
use super::tokens::{Syntax, Token, Word};

/// A type has at most this many words, as in `new String[]`. More are prose, and end the label.
const TYPE_WORDS: usize = 2;

pub enum Found<'a> {
    /// The cursor stands before its first code. Call [`Labels::close_list`] after reading it, or
    /// else [`Labels::skip_list`].
    List(ListStart),
    /// A word, with the label whose value it is. A label's later values follow its first.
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
    /// It has no label, and follows other words on its line, as in `Audit [2024]`.
    pub is_in_prose: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Labels {
    previous: Previous,
    /// The last word, while a mark could still make it a label.
    name: Option<Label>,
    label: Option<Label>,
    /// How many words have come since the last mark, comma or line end.
    phrase: usize,
    /// The depth outside the list that is being skipped.
    skipped: Option<usize>,
    pub depth: usize,
    pub is_in_string: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Nothing,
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
        let syntax = if self.is_in_string { Syntax::Prose } else { syntax };
        let (labels, before) = (*self, *cursor);
        let token = cursor.token(syntax)?;
        self.take(token, &before, cursor, syntax, rules)
            .inspect_err(|_| (*self, *cursor) = (labels, before))
    }

    pub fn close_list(&mut self) {
        (self.previous, self.label, self.name) = (Previous::ListEnd, None, None);
    }

    /// Makes the codes of the list the later values of an unknown label.
    pub fn skip_list(&mut self, list: ListStart) {
        match list.closer {
            Some(_) => {
                self.skipped.get_or_insert(self.depth);
                (self.depth, self.label) = (self.depth + 1, None);
            }
            None => {
                self.label =
                    self.label.map(|label| Label { name: Name::Unknown, has_value: true, ..label })
            }
        }
        self.previous = Previous::Other;
    }

    fn take<'a>(
        &mut self,
        token: Token<'a>,
        before: &Cursor<'a>,
        cursor: &mut Cursor<'a>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Found<'a>> {
        let is_direct = matches!(self.previous, Previous::Mark(_));
        if self.previous == Previous::ListEnd && matches!(token, Token::Word(_) | Token::Bullet) {
            self.previous = Previous::Other;
            let operator = &cursor.bytes[before.at..cursor.at];
            if continues_a_list(operator, *cursor, syntax)? {
                return Ok(Found::Operator(operator));
            }
        }
        match token {
            Token::Word(word) => return self.word(word, before, cursor, syntax, rules),
            Token::Open(closer) => return self.open(closer, before, cursor, syntax, rules),
            Token::Close(_) => {
                self.depth = self.depth.saturating_sub(1);
                self.skipped.take_if(|outside| *outside >= self.depth);
                self.label.take_if(|label| label.depth > self.depth);
                self.name = None;
                if self.previous != Previous::ListEnd {
                    self.previous = Previous::Other;
                }
            }
            // `target == "0000"` is a comparison.
            Token::Mark(_) if self.previous == Previous::Mark('=') => self.label = None,
            Token::Mark(mark) => {
                // In `deadends: List = [`, the word before the second mark is a type.
                let is_typed = mark == '=' && self.label.is_some_and(|label| !label.has_value);
                let name = self.name.take().filter(|name| !is_typed || name.name != Name::Unknown);
                self.label = name
                    .or(self.label.filter(|_| is_typed))
                    .or(Some(self.new_label(Name::Unknown)));
                (self.previous, self.phrase) = (Previous::Mark(mark), 0);
            }
            Token::Comma(_) => {
                self.label.take_if(|label| {
                    !label.has_value && label.depth == self.depth && !self.is_in_string
                });
                (self.previous, self.name, self.phrase) = (Previous::Other, None, 0);
            }
            Token::LineEnd => {
                (self.is_in_string, self.name, self.phrase) = (false, None, 0);
                if !is_direct {
                    self.label = self.label.filter(|label| label.has_value);
                    self.label.iter_mut().for_each(|label| label.is_suspended = true);
                }
                if let Previous::Name { .. } = self.previous {
                    self.previous = Previous::Other;
                }
            }
            Token::Bullet => self.label.iter_mut().for_each(|label| label.is_suspended = false),
            Token::Quotes(count) => self.is_in_string ^= count % 2 == 1,
            Token::Space => {
                if let Previous::Name { is_touching, .. } = &mut self.previous {
                    *is_touching = false;
                }
            }
            Token::Comment | Token::End => {}
        }
        Ok(Found::Other(token))
    }

    fn word<'a>(
        &mut self,
        word: Word<'a>,
        before: &Cursor<'a>,
        cursor: &mut Cursor<'a>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Found<'a>> {
        // Markdown's emphasis, and the tip of `=>`.
        if matches!(word.raw, b"**" | b"__")
            || word.raw == b">" && self.previous == Previous::Mark('=')
        {
            return Ok(Found::Other(Token::Space));
        }
        if self.extends_a_list(word, cursor, rules)? {
            (self.label, self.name, self.previous) = (None, None, Previous::Other);
            return Ok(Found::Operator(word.raw));
        }

        let is_code_like = word.is_code_like();
        let is_first = matches!(self.previous, Previous::Mark(_))
            && (is_code_like || word.opens_quote || self.is_in_string);
        let is_value = |label: &Label| {
            is_first
                || label.has_value && !label.is_suspended && (is_code_like || self.is_in_string)
        };
        let owner = self.label.filter(is_value);
        if let Some(label) = owner.filter(|label| is_first && label.name <= Name::Codes)
            && (syntax == Syntax::Prose && !self.is_in_string || !label.is_in_string)
            && opens_a_bare_list(word, label, *cursor, rules)?
        {
            *cursor = *before;
            return Ok(Found::List(ListStart {
                label: Some(label.name),
                closer: None,
                is_literal: false,
                is_in_prose: false,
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
        self.note_name(word, rules);
        let label = self.skipped.map(|_| Name::Unknown).or(owner.map(|label| label.name));
        Ok(Found::Word { word, label, is_first: is_first && self.skipped.is_none() })
    }

    fn note_name(&mut self, word: Word<'_>, rules: &Rules<'_>) {
        let is_second_half = matches!(self.previous, Previous::Name { is_dead: true, .. });
        let mut plain = plain_name(word.text);
        if is_second_half {
            plain.insert_str(0, "dead");
        }
        let stem = plain.trim_end_matches(|last: char| last.is_ascii_digit());
        let name = if rules.name(&plain) == Name::Column { Name::Column } else { rules.name(stem) };
        let stands_alone = self.phrase == 1 + usize::from(is_second_half);
        self.name = Some(Label {
            takes_one_code: stands_alone && (name < Name::Codes || stem.ends_with('s')),
            ..self.new_label(name)
        });
        // A bracket after `vec!` or `Vec<&str>` is no index.
        self.previous = match word.text {
            [.., b'!' | b'>' | b'&'] => Previous::Other,
            _ => Previous::Name { is_touching: true, is_dead: plain == "dead" },
        };
    }

    fn new_label(&self, name: Name) -> Label {
        Label {
            name,
            takes_one_code: false,
            is_in_string: self.is_in_string,
            depth: self.depth,
            has_value: false,
            is_suspended: false,
        }
    }

    /// Whether `word` is the operator of `deadends = more + [` or of `deadends += [`.
    fn extends_a_list(&self, word: Word<'_>, cursor: &Cursor<'_>, rules: &Rules<'_>) -> Step<bool> {
        let is_wanted = |label: Option<Label>| {
            label.is_some_and(|label| label.name <= Name::Wanted && !label.has_value)
        };
        Ok(match word.raw {
            [.., b'+'] if is_wanted(self.label) => true,
            [b'+' | b'-' | b'|'] => is_wanted(self.name) && cursor.has(cursor.at, b"=")?,
            [name @ .., b'+' | b'|'] => {
                rules.name(&plain_name(name)) <= Name::Wanted && cursor.has(cursor.at, b"=")?
            }
            _ => false,
        })
    }

    /// Tells from the first tokens in a bracket whether it is a list.
    fn open<'a>(
        &mut self,
        closer: char,
        before: &Cursor<'a>,
        cursor: &mut Cursor<'a>,
        syntax: Syntax,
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

        let mut ahead = *cursor;
        let inside = if self.is_in_string { syntax } else { Syntax::Source };
        let first = match ahead.solid_token(inside)? {
            // A spreadsheet's `="0201"`.
            Token::Mark('=') => ahead.token(inside)?,
            first => first,
        };
        let second = match first {
            Token::Word(word) if !word.opens_quote => ahead.token(syntax)?,
            _ => first,
        };
        let is_a_length = !matches!(first, Token::Word(word) if word.text.len() > 2 && rules.parse(word.text).is_some());
        // In Go a type follows its brackets: `[]string`.
        if second == Token::Close(']')
            && is_a_length
            && (is_suffix
                || ahead.character(ahead.at)?.is_some_and(|(next, _)| next.is_alphabetic()))
        {
            (*cursor, self.previous) = (ahead, Previous::Other);
            return Ok(Found::Other(Token::Space));
        }

        let is_list = match first {
            Token::Word(word) if word.is_code_like() => word.opens_quote || !is_suffix,
            // Plainly meant as the list, so its first word gets the error that it deserves.
            Token::Word(word) => {
                is_expected
                    && closer == ']'
                    && !is_suffix
                    && (word.opens_quote || second == Token::Comma(','))
            }
            Token::Close(_) => is_expected && (!is_suffix || closer == '}'),
            _ => false,
        };
        if !is_list {
            (self.depth, self.previous, self.name) = (self.depth + 1, Previous::Other, None);
            return Ok(Found::Other(Token::Open(closer)));
        }
        let is_literal = !matches!(first, Token::Word(word) if !word.opens_quote);
        let is_in_prose =
            label.is_none() && !is_literal && before.context.is_mid_line && self.phrase > 0;
        Ok(Found::List(ListStart { label, closer: Some(closer), is_literal, is_in_prose }))
    }
}

/// Whether `word`, the first after `label`, begins a list rather than being a count or a date.
fn opens_a_bare_list(
    word: Word<'_>,
    label: Label,
    mut ahead: Cursor<'_>,
    rules: &Rules<'_>,
) -> Step<bool> {
    let is_code = rules.parse(word.text).is_some();
    let is_on_own_line =
        matches!(ahead.bytes[..ahead.range_of(word.raw).start].trim_ascii_end(), [.., b'-' | b'*']);
    Ok(
        match ahead
            .token_after(Syntax::Source, |token| matches!(token, Token::Space | Token::Comma(_)))?
        {
            Token::Word(next) if next.is_code_like() => {
                word.is_code_like()
                    && (is_code
                        || rules.parse(next.text).is_some()
                        || word.text.iter().all(u8::is_ascii_digit))
            }
            Token::Word(_) if is_year(word.text) => false,
            _ => {
                is_code
                    && (is_on_own_line
                        || label.takes_one_code && word.text.len() >= rules.wheels.min(3))
            }
        },
    )
}

/// Whether `word`, the first after a list, computes with it. In `- target = ...` it does not.
fn continues_a_list(word: &[u8], mut ahead: Cursor<'_>, syntax: Syntax) -> Step<bool> {
    let mut next = || ahead.token_after(syntax, |token| token == Token::Space);
    Ok(match word {
        b"+" | b"-" | b"*" | b"|" | b"&" | b"^" | b"<<" => match next()? {
            Token::Open(_) => true,
            Token::Word(operand) if operand.is_code_like() && word != b"*" && word != b"+" => {
                operand.text.len() > 2
            }
            Token::Word(_) => match next()? {
                Token::Mark(_) => false,
                Token::Word(after) => after.raw == b"+" || word == b"+" && after.raw == b"if",
                _ => true,
            },
            _ => word == b"+",
        },
        _ => {
            word.starts_with(b"+")
                || matches!(word, b".concat" | b".plus" | b".union" | b".chain" | b".filter")
        }
    })
}

/// Whether a label such as `target:` or `Expected output =` begins at the cursor.
pub fn begins_a_label(mut ahead: Cursor<'_>) -> Step<bool> {
    for words in 0..=TYPE_WORDS + 1 {
        match ahead.token_after(Syntax::Source, |token| token == Token::Space)? {
            Token::Word(word) if !word.is_code_like() => {}
            token => return Ok(words > 0 && matches!(token, Token::Mark(_))),
        }
    }
    Ok(false)
}
